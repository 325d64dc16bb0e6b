//! Synthesized netlists and iCE40 bitstreams, turned back into Verilog that stands alone.

use std::collections::HashMap;

use itertools::Itertools;

use super::Fault;
use crate::base::Result;
use crate::formats::verilog::header;
use crate::host::programs::{ICEBOX_COLBUF, ICEBOX_VLOG, ICEUNPACK, Job, YOSYS};
use crate::host::{Host, Workspace};
use crate::logic::{Interface, Pad};

/// The FPGA that a bitstream should be for.
pub struct Ice40<'a> {
    /// The board's title.
    pub board: &'a str,
    /// As nextpnr names them.
    pub device: &'a str,
    pub package: &'a str,
    /// The pin that is wired straight to a PLL, if the board's clock is on one.
    pub pll_pad: Option<&'a str>,
}

/// Yosys leaves its own three-state driver for nextpnr to place, and its model of Gowin's pad reads into the wrong port.
const PAD_MODELS: &str = r"
module \$_TBUF_ (input A, E, output Y); assign Y = E ? A : 1'bz; endmodule
module IOBUF (input I, OEN, output O, inout IO); assign IO = OEN ? 1'bz : I; assign O = IO; endmodule
";

/// A netlist with the cell models of `family`, which come with Yosys, put in place of its cells. Those that have a module
/// among the `own_models` are left as they are.
pub fn with_cell_models(
    host: &dyn Host,
    netlist: &str,
    top: &str,
    family: &str,
    own_models: &str,
) -> Result<String> {
    let yosys = host.find(YOSYS)?;
    let mut work = Workspace::new(host);
    work.write("netlist.v", [netlist, PAD_MODELS].concat());
    work.write("own.v", own_models);
    // Without `memory_share`, each block RAM has 256 writes in a cycle, of which all but 16 are never enabled.
    let script = format!(
        "read_verilog -defer +/{family}/cells_sim.v; read_verilog -lib own.v; read_verilog netlist.v; \
         hierarchy -check -top {top}; proc; \
         flatten -wb; opt_expr -keepdc; opt_clean; memory_share -nosat -nowiden; splitnets; opt_clean; write_verilog -noattr flat.v"
    );
    let run = work.attempt(&yosys.job(["-q", "-p", &script]))?;
    match run.log.lines().find(|line| line.contains("ERROR")) {
        _ if run.succeeded => work.read_text("flat.v"),
        Some(complaint) if !complaint.contains("cells_sim.v") => {
            Err(Fault::Unsynthesizable(complaint.into()).into())
        }
        _ => Err(yosys.failure(&run.log)),
    }
}

/// What a bitstream does, as a module `top` of iCE40 cells. `pins` has each port's bit with its FPGA pin, and so
/// many of them must have `pull_ups`.
pub fn decompile(
    host: &dyn Host,
    bitstream: &[u8],
    fpga: &Ice40,
    pins: &[(String, String)],
    pull_ups: usize,
    top: &str,
    interface: &Interface,
) -> Result<String> {
    let unpacker = host.find(ICEUNPACK)?;
    let decompiler = host.find(ICEBOX_VLOG)?;
    let mut work = Workspace::new(host);
    work.write("design.bin", bitstream);
    let unpacking = work.attempt(&unpacker.job(["design.bin", "design.asc"]))?;
    if !unpacking.succeeded {
        return Err(Fault::DamagedBitstream(unpacking.log.trim().into()).into());
    }
    let unpacked = work.read_text("design.asc")?;
    if check_die(&unpacked, fpga)? != "1k" {
        work.write("design.asc", with_input_enables_inverted(&unpacked));
    }
    if interface.is_clocked() {
        check_column_buffers(&mut work)?;
    }
    // Ports are named after their pins: the decompiler leaves out unused bits of buses and trips on options.
    work.write("pins.pcf", pins.iter().map(|(_, pin)| format!("set_io pad_{pin} {pin}\n")).join(""));
    // -R checks that the input buffers are on.
    let options = ["-n", "chip", "-s", "-R", "-d", fpga.package, "-p", "pins.pcf", "design.asc"];
    let decompiling = work.attempt(&Job { stdout: Some("chip.v"), ..decompiler.job(options) })?;
    if !decompiling.succeeded {
        let cause = decompiling.log.lines().last().unwrap_or("");
        return Err(match cause {
            _ if decompiling.log.contains("iocells_inbufs") => {
                Fault::BadPins("the input buffer of a pin that is used is off".into()).into()
            }
            _ if cause.starts_with("AssertionError") => {
                Fault::DamagedBitstream("it cannot be decompiled".into()).into()
            }
            _ => decompiler.failure(&decompiling.log),
        });
    }
    let chip = with_pll_on_its_pad(&work.read_text("chip.v")?, fpga.pll_pad);
    let verilog = wrapped(&chip, pins, top, interface)?;
    let found = pins.len().saturating_sub(pins_without_pull_ups(&unpacked));
    if found < pull_ups {
        return Err(
            Fault::BadPins(format!("{pull_ups} of them need pull-ups, but only {found} have them")).into()
        );
    }
    Ok(verilog)
}

/// The wire from a PLL's own pad is no part of the routing, so the decompiler leaves that input open.
fn with_pll_on_its_pad(chip: &str, pll_pad: Option<&str>) -> String {
    let lines = chip.lines().map(|line| match pll_pad {
        Some(pin) if line.trim_start().starts_with(".PACKAGEPIN(") => format!("  .PACKAGEPIN(pad_{pin}),\n"),
        _ => format!("{line}\n"),
    });
    lines.collect()
}

/// Every pad is pulled up unless a bit of its I/O tile says otherwise: `B6[2]` for one pad, and `B1[3]` for the other.
fn pins_without_pull_ups(unpacked: &str) -> usize {
    let lines = unpacked.lines().collect_vec();
    let headings = lines.iter().positions(|line| line.starts_with(".io_tile"));
    let bits = itertools::iproduct!(headings, [(6, 2), (1, 3)]);
    bits.filter(|&(heading, (row, column))| lines[heading + 1 + row].as_bytes()[column] == b'1').count()
}

/// A clock reaches a column of tiles only through a buffer, which the decompiler takes for granted.
fn check_column_buffers(work: &mut Workspace) -> Result<()> {
    let checker = work.host.find(ICEBOX_COLBUF)?;
    let log = work.attempt(&checker.job(["-c", "design.asc"]))?.log;
    match log.lines().find(|line| line.starts_with("Missing driver")) {
        Some(line) => {
            Err(Fault::DamagedBitstream(format!("a global signal does not reach all that use it. {line}"))
                .into())
        }
        None => Ok(()),
    }
}

/// The decompiler takes the bits that switch the input buffers on as active low, which they are only on the
/// 1k die. They are `B6[3]` and `B9[3]` of each I/O tile, whose rows follow its heading.
fn with_input_enables_inverted(unpacked: &str) -> String {
    let mut lines = unpacked.lines().map(String::from).collect_vec();
    for heading in unpacked.lines().positions(|line| line.starts_with(".io_tile")) {
        for row in [6, 9] {
            let line = &mut lines[heading + 1 + row];
            line.replace_range(3..4, if &line[3..4] == "0" { "1" } else { "0" });
        }
    }
    lines.join("\n") + "\n"
}

/// The die that an unpacked bitstream is for. Fails unless it is that of the board's FPGA.
fn check_die(unpacked: &str, fpga: &Ice40) -> Result<&'static str> {
    let found = unpacked.lines().find_map(|line| line.strip_prefix(".device ")).unwrap_or("unknown").trim();
    let die = match fpga.device {
        "lp384" => "384",
        "lp1k" | "hx1k" => "1k",
        "up3k" | "up5k" => "5k",
        "u1k" | "u2k" | "u4k" => "u4k",
        _ => "8k",
    };
    let expected = format!("{} ({die})", fpga.device);
    if found == die {
        Ok(die)
    } else {
        Err(Fault::WrongDie { found: found.into(), board: fpga.board.into(), expected }.into())
    }
}

/// The decompiled `chip`, inside a module with the design's own ports.
fn wrapped(chip: &str, pins: &[(String, String)], top: &str, interface: &Interface) -> Result<String> {
    let declaration = chip.lines().find_map(|line| line.strip_prefix("module chip")).unwrap_or("");
    let ports = interface.directed_ports();
    let signals = ports.iter().flat_map(|(direction, port)| {
        (0..port.width).map(move |index| (port.bit_name(index), (*direction, port.pad)))
    });
    let signals: HashMap<String, (&str, Option<Pad>)> = signals.collect();
    // Synthesis makes a plain input or output of a pad that is never or always driven.
    let may_be = |signal: &str, direction: &str| {
        signals
            .get(signal)
            .is_some_and(|&(own, pad)| pad.is_some() || (own == "input") == (direction == "input"))
    };
    let mut connections = Vec::new();
    let mut pads = Vec::new();
    for port in declaration.trim_matches([' ', '(', ')', ';']).split(", ").filter(|port| !port.is_empty()) {
        let (direction, pad) = port.split_once(' ').unwrap_or(("", port));
        pads.push((direction, pad));
        let signal =
            pins.iter().find(|(_, pin)| pad.strip_prefix("pad_") == Some(pin)).map(|(signal, _)| signal);
        match signal {
            Some(signal) if may_be(signal, direction) => connections.push(format!(".{pad}({signal})")),
            Some(signal) => {
                return Err(Fault::BadPins(format!("the pin of {signal} is an {direction}")).into());
            }
            None if direction == "input" => {}
            None => {
                return Err(Fault::BadPins(format!("it drives {pad}, which the design does not use")).into());
            }
        }
    }
    // The decompiler declares each port again as a wire, which Verilog allows only after a bare list of names.
    let directions = pads.iter().map(|(direction, pad)| format!("{direction} {pad};")).join(" ");
    let bare = format!("module chip ({}); {directions}", pads.iter().map(|(_, pad)| pad).join(", "));
    let chip = chip.rfind("endmodule").map_or(chip, |end| &chip[..end]).replacen(
        &format!("module chip{declaration}"),
        &bare,
        1,
    );
    Ok(format!(
        "{chip}endmodule\n{}  chip chip ({});\nendmodule\n",
        header(top, interface),
        connections.join(", ")
    ))
}
