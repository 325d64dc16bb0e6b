//! Synthesized netlists and iCE40 bitstreams, turned back into Verilog that Verilator can run.

use std::collections::HashMap;

use itertools::Itertools;

use crate::error::{Error, Result, bad, require};
use crate::logic::{Interface, Port};
use crate::targets::fpga::{Board, Family};
use crate::targets::verilog::header;
use crate::tools::cache::Scratch;
use crate::tools::program::{ICEBOX_VLOG, ICEUNPACK, NEXTPNR_ECP5, NEXTPNR_HIMBAECHEL, NEXTPNR_ICE40, YOSYS};
use crate::tools::text::lines;

/// A netlist with the vendor's cell models, which come with Yosys, put in place of its cells.
pub fn with_cell_models(netlist: &str, top: &str, family: Family) -> Result<String> {
    // The models must be those of the Yosys that made the netlist.
    let placer = [NEXTPNR_ICE40, NEXTPNR_ECP5, NEXTPNR_HIMBAECHEL][family as usize].find();
    let yosys = placer.map_or_else(|_| YOSYS.find(), |placer| YOSYS.find_beside(&placer))?;
    let scratch = Scratch::new()?;
    scratch.write("netlist.v", netlist)?;
    let script = format!(
        "read_verilog -defer +/{}/cells_sim.v; read_verilog netlist.v; hierarchy -top {top}; proc; \
         flatten -wb; opt_expr; opt_clean; splitnets; opt_clean; write_verilog -noattr flat.v",
        family.name()
    );
    yosys.run(scratch.path(), ["-q", "-p", &script])?;
    scratch.read_text("flat.v")
}

/// What a bitstream does, as a module `top` whose ports are on the pins that `pcf` gives them.
pub fn decompile(
    bitstream: &[u8],
    pcf: &str,
    board: &Board,
    top: &str,
    interface: &Interface,
) -> Result<String> {
    require!(
        board.family == Family::Ice40,
        "only iCE40 bitstreams can be decompiled; use --level gate for the {}",
        board.title
    );
    let (unpacker, decompiler) = (ICEUNPACK.find()?, ICEBOX_VLOG.find()?);
    let words = lines(pcf, '#').map(|(_, line)| line.split_whitespace().collect_vec());
    let pins: HashMap<&str, &str> =
        words.filter_map(|words| words.last_chunk().map(|&[signal, pin]| (signal, pin))).collect();
    let ports = interface.ports();
    let place = |(port, at): (&Port, usize)| {
        let signal = port.bit_name(at);
        let pin = pins.get(&*signal).filter(|pin| pin.chars().all(|c| c.is_ascii_alphanumeric()));
        pin.map(|&pin| (signal.clone(), pin)).ok_or_else(|| bad!("the constraints give no pin for {signal}"))
    };
    let places: Vec<(String, &str)> = Port::bits(&ports).map(place).try_collect()?;

    let scratch = Scratch::new()?;
    scratch.write("design.bin", bitstream)?;
    // Ports are named after their pins: the decompiler leaves out unused bits of buses and trips on options.
    scratch.write("pins.pcf", places.iter().map(|(_, pin)| format!("set_io pad_{pin} {pin}\n")).join(""))?;
    let (unpacked, log) = unpacker.attempt(scratch.path(), ["design.bin", "design.asc"])?;
    if !unpacked {
        return Err(Error::Fault(format!("The bitstream is damaged: {}", log.trim())));
    }
    let chip = decompiler
        .run(scratch.path(), ["-n", "chip", "-s", "-d", &board.package, "-p", "pins.pcf", "design.asc"])?;
    let chip = chip.rfind("endmodule").map_or(&*chip, |end| &chip[..end]);
    let declaration = chip.lines().find(|line| line.starts_with("module chip")).unwrap_or("");
    let present = declaration.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect_vec();
    let used = places.iter().filter(|(_, pin)| present.contains(&&*format!("pad_{pin}")));
    let connections = used.map(|(signal, pin)| format!(".pad_{pin}({signal})")).join(", ");
    let wrapped =
        format!("{chip}endmodule\n{}  chip chip ({connections});\nendmodule\n", header(top, interface));
    with_cell_models(&wrapped, top, Family::Ice40)
}
