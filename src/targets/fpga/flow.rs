//! Synthesis, placement and packing.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::usage;
use crate::base::{Error, Result, Shortage, invalid};
use crate::formats::Files;
use crate::host::programs::{self, Program, Tool};
use crate::host::yosys::FORGET_KEEPING;
use crate::host::yosys::json::Module;
use crate::host::{Host, Workspace};
use crate::shells::project::Project;
use crate::shells::{Board, Family};

/// How a design came out on a board.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Fit {
    pub luts: usize,
    pub flip_flops: usize,
    /// For a clocked design, the highest clock frequency.
    pub top_mhz: Option<f64>,
    /// For a clockless one, the longest delay from pin to pin.
    pub delay_ns: Option<f64>,
}

/// A program and its arguments. File names are relative, since YoWASP's tools see only their own folder.
struct Step {
    program: Program,
    arguments: Vec<String>,
}

struct Flow {
    synthesis: Step,
    placing: Step,
    packing: Step,
}

/// The file that holds a design's synthesized netlist.
pub fn netlist_file(design: &str) -> String {
    format!("{design}_gates.v")
}

impl Step {
    /// No word of `line` holds a space.
    fn new(program: Program, line: &str) -> Self {
        Self { program, arguments: line.split(' ').map(String::from).collect() }
    }

    fn run(&self, work: &mut Workspace) -> Result<String> {
        work.run(&self.program, &self.arguments)
    }

    /// As a line of a shell script, in which a variable can name another program.
    fn line(&self) -> String {
        let Program { tool, path } = &self.program;
        let name = tool.alias.filter(|&alias| path.ends_with(alias)).unwrap_or(tool.name);
        let mut words = self
            .arguments
            .iter()
            .map(|word| if word.contains(' ') { format!("'{word}'") } else { word.clone() });
        format!("\"${{{}:-{name}}}\" {}\n", tool.variable, words.join(" "))
    }
}

/// The programs of a family's flow.
struct Toolchain {
    yosys: Program,
    placer: Program,
    packer: Program,
}

impl Toolchain {
    fn placer_and_packer(family: Family) -> [&'static Tool; 2] {
        match family {
            Family::Ice40 => [programs::NEXTPNR_ICE40, programs::ICEPACK],
            Family::Ecp5 => [programs::NEXTPNR_ECP5, programs::ECPPACK],
            Family::Gowin => [programs::NEXTPNR_HIMBAECHEL, programs::GOWIN_PACK],
        }
    }

    fn installed(host: &dyn Host, family: Family) -> Result<Self> {
        let [placer, packer] = Self::placer_and_packer(family);
        let placer = host.find(placer)?;
        Ok(Self {
            yosys: host.find_beside(programs::YOSYS, &placer)?,
            packer: host.find_beside(packer, &placer)?,
            placer,
        })
    }

    /// By their usual names, whether or not they are installed.
    fn named(family: Family) -> Self {
        let [placer, packer] = Self::placer_and_packer(family);
        let [yosys, placer, packer] =
            [programs::YOSYS, placer, packer].map(|tool| Program { tool, path: tool.name.into() });
        Self { yosys, placer, packer }
    }
}

impl Flow {
    fn new(
        Toolchain { yosys, placer, packer }: Toolchain,
        design: &str,
        project: &Project,
        board: &Board,
    ) -> Self {
        let Board { family, device, package, .. } = board;
        let constraints = family.constraints(design);
        let bitstream = family.bitstream(design);
        let placing = match family {
            Family::Ice40 => format!("--{device} --package {package} --pcf {constraints} --asc placed.asc"),
            Family::Ecp5 => {
                format!("--{device} --package {package} --lpf {constraints} --textcfg placed.cfg")
            }
            Family::Gowin => format!(
                "--device {device} --vopt family={package} --vopt cst={constraints} --write placed.json"
            ),
        };
        let packing = match family {
            Family::Ice40 => format!("placed.asc {bitstream}"),
            Family::Ecp5 => format!("--compress placed.cfg {bitstream}"),
            Family::Gowin => format!("-d {package} --sspi_as_gpio -o {bitstream} placed.json"),
        };
        let common =
            format!("--json netlist.json --seed 1 --freq {} --timing-allow-fail", project.logic_mhz());
        Self {
            synthesis: Step {
                program: yosys,
                arguments: vec!["-q".into(), "-p".into(), synthesis_script(design, project, *family)],
            },
            placing: Step::new(placer, &format!("{placing} {common}")),
            packing: Step::new(packer, &packing),
        }
    }

    fn script(&self) -> String {
        let head = "#!/bin/sh\n# Makes the bitstream again, without ludogate: sh flow.sh\nset -eu\ncd \"$(dirname \"$0\")\"\n";
        head.to_owned() + &[&self.synthesis, &self.placing, &self.packing].map(Step::line).concat()
    }

    /// Places a synthesized `netlist`, and says how it has come out.
    fn fit(
        &self,
        netlist: &Module,
        work: &mut Workspace,
        design: &str,
        project: &Project,
        board: &Board,
    ) -> Result<Fit> {
        let fit = measure(netlist, project, board)?;
        let log = self.place(work, design, project, board)?;
        Ok(if project.interface.is_clocked() {
            Fit { top_mhz: top_frequency(&log, project), ..fit }
        } else {
            Fit { delay_ns: last_figure(&log, "Max delay", " ns"), ..fit }
        })
    }

    /// Places and routes what synthesis has left in `work`, and gives nextpnr's log.
    fn place(&self, work: &mut Workspace, design: &str, project: &Project, board: &Board) -> Result<String> {
        work.write(&board.family.constraints(design), project.constraints(board));
        let Step { program, arguments } = &self.placing;
        let run = work.attempt(&program.job(arguments))?;
        if run.succeeded {
            return Ok(run.log);
        }
        Err(crowded(&run.log, board)
            .or_else(|| misdescribed(&run.log))
            .unwrap_or_else(|| program.failure(&run.log)))
    }
}

fn synthesis_script(design: &str, project: &Project, family: Family) -> String {
    // Block RAM is clocked, so it cannot hold a clockless table. Wide LUTs only cost area here.
    let no_ram = if project.has_memory { "" } else { " -nobram" };
    let options = match family {
        Family::Ice40 => "",
        Family::Ecp5 => " -nolutram -nowidelut -nodsp",
        Family::Gowin => " -nolutram -nowidelut",
    };
    let top = &project.top;
    // A new Yosys leaves notes on the hierarchy as cells, which an old nextpnr tries to place.
    format!(
        "read_verilog {design}.v; synth_{}{no_ram}{options} -top {top}; {FORGET_KEEPING}; flatten; opt_clean; \
         delete t:$scopeinfo; write_json netlist.json; \
         write_verilog -noattr {}",
        family.name(),
        netlist_file(design)
    )
}

/// The Verilog, the constraints and the script that makes a bitstream of them. No tool is run or looked for.
pub fn sources(design: &str, project: &Project, board: &Board) -> Files {
    let flow = Flow::new(Toolchain::named(board.family), design, project, board);
    Files::from([
        (format!("{design}.v"), project.verilog.clone().into()),
        (board.family.constraints(design), project.constraints(board).into()),
        ("flow.sh".into(), flow.script().into()),
    ])
}

/// Makes the bitstream, with all that is needed to check it and to make it again. A circuit that is too
/// slow for the board's clock gets its clock from a spare header pin, if there is one.
///
/// The `projects` are ways to write the same circuit. All are synthesized, and the one with the fewest LUTs that is fast enough is made.
pub fn run(
    host: &dyn Host,
    design: &str,
    projects: Vec<Project>,
    board: &Board,
) -> Result<(Project, Files, Fit)> {
    let flow = Flow::new(Toolchain::installed(host, board.family)?, design, &projects[0], board);
    let clock_mhz = projects[0].logic_mhz();
    let source = format!("{design}.v");
    let synthesized = projects.into_par_iter().map(|project| {
        let mut work = Workspace::new(host);
        work.write(&source, project.verilog.clone());
        work.write("flow.sh", flow.script());
        flow.synthesis.run(&mut work)?;
        Ok((Module::parse(work.read("netlist.json")?)?, project, work))
    });
    let mut synthesized: Vec<(Module, Project, Workspace)> = synthesized.collect::<Result<_>>()?;
    synthesized.sort_by_key(|(netlist, ..)| usage::luts(netlist));
    let mut placed = Vec::new();
    for (netlist, project, mut work) in synthesized {
        match flow.fit(&netlist, &mut work, design, &project, board) {
            Ok(fit) => placed.push((fit, project, work)),
            Err(error) if placed.is_empty() || !error.is_too_large() => return Err(error),
            Err(_) => break,
        }
        if placed.iter().any(|(fit, ..)| fit.top_mhz.is_none_or(|mhz| mhz >= clock_mhz)) {
            break;
        }
    }
    let speed = |(fit, ..): &(Fit, _, _)| fit.top_mhz.unwrap_or(0.0);
    let fastest = placed.iter().position_max_by(|a, b| speed(a).total_cmp(&speed(b))).unwrap_or(0);
    let (mut fit, mut project, mut work) = placed.swap_remove(fastest);
    if let Some(top_mhz) = fit.top_mhz.filter(|&mhz| mhz < clock_mhz) {
        let slow = Shortage::Speed { top_mhz, board: board.title.clone(), clock_mhz };
        let Some(spare) = project.spare.take() else {
            return Err(Error::from(slow).hint("with --io pins, a spare pin can bring a slower clock"));
        };
        host.warn(format!(
            "{slow}, so give it a slower one on {}, which slows any --rate as much",
            spare.header
        ));
        project.pins[0].place = spare.to(format!("A clock of at most {top_mhz} MHz"));
        fit.top_mhz = top_frequency(&flow.place(&mut work, design, &project, board)?, &project);
    }
    flow.packing.run(&mut work)?;
    let family = board.family;
    let kept = [
        source,
        family.constraints(design),
        netlist_file(design),
        family.bitstream(design),
        "flow.sh".into(),
    ];
    let files =
        kept.into_iter().map(|name| work.read(&name).map(|bytes| (name, bytes.to_vec()))).try_collect()?;
    Ok((project, files, fit))
}

/// The size of a synthesized netlist. Fails if it cannot fit, or has memory that it should not have.
fn measure(netlist: &Module, project: &Project, board: &Board) -> Result<Fit> {
    if !project.interface.is_clocked() {
        usage::prove_clockless(netlist)?;
    }
    let fit = Fit {
        luts: usage::luts(netlist),
        flip_flops: usage::flip_flops(netlist),
        top_mhz: None,
        delay_ns: None,
    };
    for (needed, resource) in [(fit.luts, "LUTs"), (fit.flip_flops, "flip-flops")] {
        if needed > board.luts {
            return Err(Shortage::Room {
                needed,
                resource,
                holder: format!("the {}", board.title),
                available: board.luts,
            }
            .into());
        }
    }
    Ok(fit)
}

/// The highest frequency of the logic's own clock at which every clock meets its timing, since all keep their ratios.
fn top_frequency(log: &str, project: &Project) -> Option<f64> {
    // The lines are like `Max frequency for clock 'clk': 53.94 MHz (PASS at 12.56 MHz)`, and the earlier ones are estimates.
    let figures = log.lines().filter_map(|line| {
        let (clock, figures) = line.split_once("Max frequency for clock")?.1.rsplit_once("': ")?;
        let (reached, needed) =
            figures.split_whitespace().filter_map(|word| word.parse::<f64>().ok()).collect_tuple()?;
        Some((clock.trim(), reached / needed))
    });
    let margins: HashMap<&str, f64> = figures.collect();
    let narrowest = margins.into_values().min_by(f64::total_cmp)?;
    Some((narrowest * project.logic_mhz() * 100.0).round() / 100.0)
}

/// The number before `unit` on the last line about `topic`; the earlier ones are estimates.
fn last_figure(log: &str, topic: &str, unit: &str) -> Option<f64> {
    let line = log.lines().rfind(|line| line.contains(topic))?;
    line.split_once(unit)?.0.rsplit(' ').next()?.parse().ok()
}

/// Explains a failure of nextpnr if the chip's logic is over nine tenths full, or it has too few block RAMs.
fn crowded(log: &str, board: &Board) -> Option<Error> {
    /// Pads, clock buffers and the like are fewer than this.
    const LEAST_LOGIC_CELLS: usize = 100;
    const BLOCK_RAMS: [&str; 3] = ["ICESTORM_RAM", "DP16KD", "BSRAM"];
    log.lines().find_map(|line| {
        let (kind, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (needed, rest) = counts.split_once('/')?;
        let needed: usize = needed.trim().parse().ok()?;
        let available: usize = rest.split_whitespace().next()?.parse().ok()?;
        let (is_full, resource) = if BLOCK_RAMS.contains(&kind.trim()) {
            (needed > available, "block RAMs")
        } else {
            (available > LEAST_LOGIC_CELLS && needed * 10 > available * 9, "cells and room to route them")
        };
        is_full.then(|| {
            Shortage::Room { needed, resource, holder: format!("the {}", board.title), available }.into()
        })
    })
}

/// Explains a failure of nextpnr if it comes from the board file.
fn misdescribed(log: &str) -> Option<Error> {
    /// How nextpnr puts it for each family.
    const COMPLAINTS: [&[&str]; 4] = [
        &["does not have a pin named"],
        &["does not exist for package"],
        &["Pin ", " not found"],
        &["Unsupported package"],
    ];
    let line = log
        .lines()
        .find(|line| COMPLAINTS.iter().any(|words| words.iter().all(|word| line.contains(word))))?;
    Some(invalid!("the board file does not match its device: {line}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Interface;

    #[test]
    fn the_clock_with_the_narrowest_margin_after_routing_sets_the_top_frequency() {
        let board = Board::parse("extends = 'ulx3s'").unwrap();
        let project =
            Project::new("top", Interface::clockless(Vec::new(), Vec::new()), &board, Vec::new()).unwrap();
        let log = "Info: Max frequency for clock 'bit_clk': 50.00 MHz (FAIL at 125.00 MHz)\n\
                   Info: Max frequency for clock     'clk': 90.00 MHz (PASS at 25.00 MHz)\n\
                   Warning: Max frequency for clock 'bit_clk': 100.00 MHz (FAIL at 125.00 MHz)\n";
        assert_eq!(top_frequency(log, &project), Some(20.0));
    }
}
