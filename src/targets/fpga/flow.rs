//! Synthesis, placement and packing.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::usage;
use crate::base::{Error, Result, Shortage, invalid};
use crate::formats::Files;
use crate::host::programs::{self, Program};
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

impl Flow {
    fn new(host: &dyn Host, design: &str, top: &str, board: &Board) -> Result<Self> {
        let Board { family, device, package, .. } = board;
        let constraints = family.constraints(design);
        let bitstream = family.bitstream(design);
        let (placer, placing) = match family {
            Family::Ice40 => (
                programs::NEXTPNR_ICE40,
                format!("--{device} --package {package} --pcf {constraints} --asc placed.asc"),
            ),
            Family::Ecp5 => (
                programs::NEXTPNR_ECP5,
                format!("--{device} --package {package} --lpf {constraints} --textcfg placed.cfg"),
            ),
            Family::Gowin => (
                programs::NEXTPNR_HIMBAECHEL,
                format!(
                    "--device {device} --vopt family={package} --vopt cst={constraints} --write placed.json"
                ),
            ),
        };
        let (packer, packing) = match family {
            Family::Ice40 => (programs::ICEPACK, format!("placed.asc {bitstream}")),
            Family::Ecp5 => (programs::ECPPACK, format!("--compress placed.cfg {bitstream}")),
            Family::Gowin => {
                (programs::GOWIN_PACK, format!("-d {package} --sspi_as_gpio -o {bitstream} placed.json"))
            }
        };
        let placer = host.find(placer)?;
        let yosys = host.find_beside(programs::YOSYS, &placer)?;
        let packer = host.find_beside(packer, &placer)?;
        let common = format!("--json netlist.json --seed 1 --freq {} --timing-allow-fail", board.clock_mhz());
        Ok(Self {
            synthesis: Step {
                program: yosys,
                arguments: vec!["-q".into(), "-p".into(), synthesis_script(design, top, *family)],
            },
            placing: Step::new(placer, &format!("{placing} {common}")),
            packing: Step::new(packer, &packing),
        })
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
            Fit { top_mhz: last_figure(&log, "Max frequency for clock", " MHz"), ..fit }
        } else {
            Fit { delay_ns: last_figure(&log, "Max delay", " ns"), ..fit }
        })
    }

    /// Places and routes what synthesis has left in `work`, and gives nextpnr's log.
    fn place(&self, work: &mut Workspace, design: &str, project: &Project, board: &Board) -> Result<String> {
        work.write(&board.family.constraints(design), project.constraints(board.family));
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

fn synthesis_script(design: &str, top: &str, family: Family) -> String {
    // Block RAM is clocked, so it cannot hold a clockless table. Wide LUTs only cost area here.
    let options = match family {
        Family::Ice40 => "-nobram",
        Family::Ecp5 => "-nobram -nolutram -nowidelut -nodsp",
        Family::Gowin => "-nobram -nolutram -nowidelut",
    };
    // A new Yosys leaves notes on the hierarchy as cells, which an old nextpnr tries to place.
    format!(
        "read_verilog {design}.v; synth_{} {options} -top {top}; {FORGET_KEEPING}; flatten; opt_clean; \
         delete t:$scopeinfo; write_json netlist.json; \
         write_verilog -noattr {}",
        family.name(),
        netlist_file(design)
    )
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
    let flow = Flow::new(host, design, &projects[0].top, board)?;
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
        if placed.iter().any(|(fit, ..)| fit.top_mhz.is_none_or(|mhz| mhz >= board.clock_mhz())) {
            break;
        }
    }
    let speed = |(fit, ..): &(Fit, _, _)| fit.top_mhz.unwrap_or(0.0);
    let fastest = placed.iter().position_max_by(|a, b| speed(a).total_cmp(&speed(b))).unwrap_or(0);
    let (mut fit, mut project, mut work) = placed.swap_remove(fastest);
    if let Some(top_mhz) = fit.top_mhz.filter(|&mhz| mhz < board.clock_mhz()) {
        let slow = Shortage::Speed { top_mhz, board: board.title.clone(), clock_mhz: board.clock_mhz() };
        let Some(spare) = project.spare.take() else {
            return Err(Error::from(slow).hint("with --io pins, a spare pin can bring a slower clock"));
        };
        host.warn(format!(
            "{slow}, so give it a slower one on {}, which slows any --rate as much",
            spare.header
        ));
        project.pins[0].place = spare.to(format!("A clock of at most {top_mhz} MHz"));
        fit.top_mhz =
            last_figure(&flow.place(&mut work, design, &project, board)?, "Max frequency for clock", " MHz");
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

/// The number before `unit` on the last line about `topic`; the earlier ones are estimates.
fn last_figure(log: &str, topic: &str, unit: &str) -> Option<f64> {
    let line = log.lines().rfind(|line| line.contains(topic))?;
    line.split_once(unit)?.0.rsplit(' ').next()?.parse().ok()
}

/// Explains a failure of nextpnr if the chip's logic is over nine tenths full.
fn crowded(log: &str, board: &Board) -> Option<Error> {
    /// Pads, clock buffers and the like are fewer than this.
    const LEAST_LOGIC_CELLS: usize = 100;
    log.lines().find_map(|line| {
        let (_, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (needed, rest) = counts.split_once('/')?;
        let needed: usize = needed.trim().parse().ok()?;
        let available: usize = rest.split_whitespace().next()?.parse().ok()?;
        let is_full = available > LEAST_LOGIC_CELLS && needed * 10 > available * 9;
        let resource = "cells and room to route them";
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
