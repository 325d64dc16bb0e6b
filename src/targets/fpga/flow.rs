//! Synthesis, placement and packing.

use std::path::Path;

use itertools::Itertools;

use super::netlist::Module;
use super::{Board, Family, Project, gates_file};
use crate::error::{Result, bad, require};
use crate::tools::cache::Scratch;
use crate::tools::folder::Files;
use crate::tools::program::{self, Program};
use crate::tools::warn;

/// How a design came out on a board.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub luts: usize,
    pub flip_flops: usize,
    /// For a clocked design, the highest clock frequency.
    pub top_mhz: Option<f64>,
    /// For a clockless one, the longest delay from pin to pin.
    pub delay_ns: Option<f64>,
}

/// A program and its arguments. File names are relative, since YoWASP's tools see only their own folder.
type Step = (Program, Vec<String>);

fn steps(design: &str, project: &Project, board: &Board) -> Result<[Step; 3]> {
    let Board { family, device, package, .. } = board;
    let (constraints, bitstream) = (family.constraints(design), family.bitstream(design));
    // Block RAM is clocked, so it cannot hold a clockless table. Wide LUTs only cost area here.
    let (options, placer, placing, packer, packing) = match family {
        Family::Ice40 => (
            "-nobram",
            program::NEXTPNR_ICE40,
            format!("--{device} --package {package} --pcf {constraints} --asc placed.asc"),
            program::ICEPACK,
            format!("placed.asc {bitstream}"),
        ),
        Family::Ecp5 => (
            "-nobram -nolutram -nowidelut -nodsp",
            program::NEXTPNR_ECP5,
            format!("--{device} --package {package} --lpf {constraints} --textcfg placed.cfg"),
            program::ECPPACK,
            format!("--compress placed.cfg {bitstream}"),
        ),
        Family::Gowin => (
            "-nobram -nolutram -nowidelut",
            program::NEXTPNR_HIMBAECHEL,
            format!("--device {device} --vopt family={package} --vopt cst={constraints} --write placed.json"),
            program::GOWIN_PACK,
            format!("-d {package} --sspi_as_gpio -o {bitstream} placed.json"),
        ),
    };
    let placer = placer.find()?;
    // A new Yosys leaves notes on the hierarchy as cells, which an old nextpnr tries to place.
    let script = format!(
        "read_verilog {design}.v; synth_{} {options} -top {}; delete t:$scopeinfo; write_json netlist.json; \
         write_verilog -noattr {}",
        family.name(),
        project.top,
        gates_file(design)
    );
    let placing = format!(
        "{placing} --json netlist.json --seed 1 --freq {} --timing-allow-fail",
        board.clock_hz as f64 / 1e6
    );
    let words = |line: String| line.split(' ').map(String::from).collect();
    let synthesis = (program::YOSYS.find_beside(&placer)?, vec!["-q".into(), "-p".into(), script]);
    let packing = (packer.find_beside(&placer)?, words(packing));
    Ok([synthesis, (placer, words(placing)), packing])
}

/// Makes the bitstream, with all that is needed to check it and to make it again. A circuit that is too
/// slow for the board's clock gets its clock from a spare header pin, if there is one.
pub fn run(design: &str, project: &mut Project, board: &Board) -> Result<(Files, Fit)> {
    let steps = steps(design, project, board)?;
    let [synthesis, placing, packing] = &steps;
    let scratch = Scratch::new()?;
    let (source, constraints) = (format!("{design}.v"), board.family.constraints(design));
    scratch.write(&source, &project.verilog)?;
    scratch.write("flow.sh", script(&steps))?;

    synthesis.0.run(scratch.path(), &synthesis.1)?;
    let netlist = Module::parse(&scratch.read("netlist.json")?, &project.top)?;
    let (luts, flip_flops, clocked) = (netlist.luts(), netlist.flip_flops(), project.interface.clocked);
    if !clocked {
        netlist.prove_clockless()?;
    }
    let (title, room) = (&board.title, board.luts);
    require!(
        luts.max(flip_flops) <= room,
        "this needs {luts} LUTs and {flip_flops} flip-flops, but the {title} has {room} of each"
    );

    let place = |project: &Project| {
        scratch.write(&constraints, project.constraints(board.family))?;
        let (placed, log) = placing.0.attempt(scratch.path(), &placing.1)?;
        if !placed {
            return Err(crowded(&log, board).unwrap_or_else(|| placing.0.failure(&log)));
        }
        let top_mhz = last_figure(&log, "Max frequency for clock", " MHz").filter(|_| clocked);
        Ok(Fit {
            luts,
            flip_flops,
            top_mhz,
            delay_ns: last_figure(&log, "Max delay", " ns").filter(|_| !clocked),
        })
    };
    let (mut fit, clock) = (place(project)?, board.clock_hz as f64 / 1e6);
    if let Some(mhz) = fit.top_mhz.filter(|&mhz| mhz < clock) {
        let slow = format!(
            "this takes {luts} LUTs and runs at up to {mhz} MHz, but the {title}'s clock is {clock} MHz"
        );
        let spare = project
            .spare
            .take()
            .ok_or_else(|| bad!("{slow}; with --io pins, a spare pin can bring a slower clock"));
        (project.pins[0].header, project.pins[0].pin) = spare?;
        warn(format_args!("{slow}, so give it a slower one on {}", project.pins[0].header));
        fit = place(project)?;
    }

    packing.0.run(scratch.path(), &packing.1)?;
    let kept = [source, constraints, gates_file(design), board.family.bitstream(design), "flow.sh".into()];
    let files = kept.into_iter().map(|name| scratch.read(&name).map(|bytes| (name, bytes))).try_collect()?;
    Ok((files, fit))
}

/// The number before `unit` on the last line about `topic`; the earlier ones are estimates.
fn last_figure(log: &str, topic: &str, unit: &str) -> Option<f64> {
    let line = log.lines().rfind(|line| line.contains(topic))?;
    line.split_once(unit)?.0.rsplit(' ').next()?.parse().ok()
}

/// Explains a failure of nextpnr if it comes from a full chip or from the board file.
fn crowded(log: &str, board: &Board) -> Option<crate::Error> {
    let usage = log.lines().filter_map(|line| {
        let (kind, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (used, rest) = counts.split_once('/')?;
        Some((
            kind.trim(),
            used.trim().parse::<usize>().ok()?,
            rest.split_whitespace().next()?.parse::<usize>().ok()?,
        ))
    });
    let full = usage.filter(|&(_, _, room)| room > 100).find(|&(_, used, room)| used * 10 > room * 9);
    let full = full.map(|(kind, used, room)| {
        bad!("this needs {used} of the {}'s {room} cells ({kind}) and cannot be placed", board.title)
    });
    let pin = || {
        log.lines()
            .find(|line| line.contains("does not have a pin named") || line.contains("Unsupported package"))
    };
    full.or_else(|| pin().map(|line| bad!("the board file does not match its device: {line}")))
}

fn script(steps: &[Step]) -> String {
    let line = |(program, arguments): &Step| {
        let quoted = arguments
            .iter()
            .map(|word| if word.contains(' ') { format!("'{word}'") } else { word.clone() })
            .join(" ");
        let found = program.tool.alias.filter(|&alias| program.path.ends_with(alias));
        format!("\"${{{}:-{}}}\" {quoted}\n", program.tool.variable, found.unwrap_or(program.tool.name))
    };
    let head = "#!/bin/sh\n# Makes the bitstream again, without ludogate: sh flow.sh\nset -eu\ncd \"$(dirname \"$0\")\"\n";
    head.to_owned() + &steps.iter().map(line).join("")
}

/// Sends the bitstream in `folder` to the board.
pub fn upload(loader: &Program, design: &str, board: &Board, folder: &Path) -> Result<()> {
    loader.run(folder, ["-b", &board.loader, &board.family.bitstream(design)]).map(drop)
}
