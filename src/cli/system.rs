//! The commands that belong to no design.

use itertools::Itertools;
use serde_json::json;

use super::Verbs;
use super::dialogue::Dialogue;
use crate::base::{Report, Result};
use crate::electronics::CHIPS;
use crate::electronics::logic_chips::{LogicChip, TYPES};
use crate::host::programs::TOOLS;
use crate::shells::Board;
use crate::tools::{Native, cache};

#[derive(clap::Subcommand)]
pub enum System {
    /// Show each outside tool's path and version, and how to install it
    Doctor,
    /// List the FPGA boards
    Boards,
    /// List the ROMs and the logic chips
    Chips,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

impl Verbs for System {
    fn run(self, host: &Native, _dialogue: &mut Dialogue, report: &mut Report) -> Result<()> {
        match self {
            Self::Doctor => doctor(host, report),
            Self::Boards => boards(host, report)?,
            Self::Chips => chips(report),
            Self::Completions { shell } => completions(shell, report),
        }
        Ok(())
    }
}

fn doctor(host: &Native, report: &mut Report) {
    let mut facts = Vec::new();
    for tool in TOOLS {
        report.say(format!("{} (for {}; {})", tool.name, tool.purpose, tool.install));
        let mut fact = json!({"name": tool.name, "variable": tool.variable, "install": tool.install, "path": null, "version": null, "problem": null});
        match host.runner(tool).and_then(|runner| Ok((runner.version()?, runner.program.path))) {
            Ok((version, path)) => {
                report.say(format!("  {}  {}", path.display(), version.as_deref().unwrap_or("")).trim_end());
                fact["path"] = json!(path.to_string_lossy());
                fact["version"] = json!(version);
            }
            Err(problem) => {
                report.say(format!("  MISSING: {problem}"));
                fact["problem"] = json!(problem.to_string());
            }
        }
        facts.push(fact);
    }
    let root = cache::root();
    report.say(format!(
        "Simulation models are cached in {}, up to {} MiB; it is safe to delete.",
        root.display(),
        cache::limit_mebibytes()
    ));
    report.set("tools", facts).set("cache", root.to_string_lossy());
}

fn boards(host: &Native, report: &mut Report) -> Result<()> {
    let mut facts = Vec::new();
    report.say("name        board          family   LUTs  free pins  clock");
    for name in Board::names() {
        let board = Board::find(host, name)?;
        let Board { title, family, luts, pins, clock_hz, .. } = &board;
        report.say(format!(
            "{name:11} {title:14} {:6} {luts:6} {:10}  {} MHz",
            family.name(),
            pins.len(),
            board.clock_mhz()
        ));
        facts.push(json!({"name": name, "title": title, "family": family, "luts": luts, "pins": pins.len(), "clock_hz": clock_hz}));
    }
    report.set("boards", facts);
    Ok(())
}

fn chips(report: &mut Report) {
    report.say("ROM           KiB  address lines  data lines  pins  names in minipro");
    for chip in CHIPS.iter() {
        let pins = chip.pin_names().count();
        report.say(format!(
            "{:12} {:4} {:14} {:11} {pins:5}  {}",
            chip.name,
            chip.size() / 1024,
            chip.address_bits(),
            chip.data_bits(),
            chip.minipro.join(", ")
        ));
    }
    report.say("\nLogic");
    let logic = TYPES.iter().map(|chip_type| LogicChip::hct(chip_type).to_string()).collect_vec();
    for (name, chip_type) in logic.iter().zip(TYPES) {
        report.say(format!("{name:12} {}", chip_type.what));
    }
    let roms = CHIPS.iter().map(|chip| json!({"name": chip.name, "bytes": chip.size(), "address_bits": chip.address_bits(), "data_bits": chip.data_bits(), "minipro": chip.minipro}));
    report.set("chips", roms.collect_vec()).set("logic", logic);
}

fn completions(shell: clap_complete::Shell, report: &mut Report) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::command(), "ludogate", &mut script);
    let script = String::from_utf8_lossy(&script);
    report.say(script.trim_end()).set("script", script);
}
