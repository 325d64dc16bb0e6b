//! The commands that belong to no design.

use itertools::Itertools;
use serde_json::json;

use crate::error::Result;
use crate::targets::fpga::Board;
use crate::targets::rom::CHIPS;
use crate::targets::wiring::LOGIC;
use crate::tools::program::TOOLS;
use crate::tools::{Report, cache};

pub fn doctor() -> Report {
    let (mut report, mut facts) = (Report::default(), Vec::new());
    for tool in TOOLS {
        let found = tool.find().and_then(|program| Ok((program.version()?, program.path)));
        report.say(format!("{} (for {}; {})", tool.name, tool.purpose, tool.install));
        report.say(match &found {
            Ok((version, path)) => {
                format!("  {}  {}", path.display(), version.as_deref().unwrap_or("")).trim_end().to_owned()
            }
            Err(problem) => format!("  MISSING: {problem}"),
        });
        let (version, path) =
            found.as_ref().ok().map(|(version, path)| (version.clone(), path.to_string_lossy())).unzip();
        let problem = found.as_ref().err().map(ToString::to_string);
        facts.push(json!({"name": tool.name, "variable": tool.variable, "path": path, "version": version, "install": tool.install, "problem": problem}));
    }
    report.say(format!("Simulation models are cached in {}; it is safe to delete.", cache::root().display()));
    report.set("tools", facts).set("cache", cache::root().to_string_lossy());
    report
}

pub fn boards() -> Result<Report> {
    let (mut report, mut facts) = (Report::default(), Vec::new());
    report.say("name        board          family   LUTs  free pins  clock");
    for name in Board::names() {
        let Board { title, family, luts, pins, clock_hz, .. } = Board::find(name)?;
        report.say(format!(
            "{name:11} {title:14} {:6} {luts:6} {:10}  {} MHz",
            family.name(),
            pins.len(),
            clock_hz as f64 / 1e6
        ));
        facts.push(json!({"name": name, "title": title, "family": family, "luts": luts, "pins": pins.len(), "clock_hz": clock_hz}));
    }
    report.set("boards", facts);
    Ok(report)
}

pub fn chips() -> Report {
    let mut report = Report::default();
    report.say("ROM           KiB  address lines  pins  names in minipro");
    for chip in CHIPS {
        let (size, pins) = (chip.size() / 1024, chip.pins.split(' ').count());
        report.say(format!(
            "{:12} {size:4} {:14} {pins:5}  {}",
            chip.name,
            chip.address_bits,
            chip.minipro.join(", ")
        ));
    }
    report.say("\nLogic");
    LOGIC.iter().for_each(|part| _ = report.say(format!("{:12} {}", part.name, part.what)));
    let roms = CHIPS.iter().map(|chip| json!({"name": chip.name, "bytes": chip.size(), "address_bits": chip.address_bits, "minipro": chip.minipro}));
    report.set("chips", roms.collect_vec()).set("logic", LOGIC.iter().map(|part| part.name).collect_vec());
    report
}

pub fn completions(shell: clap_complete::Shell, mut command: clap::Command) -> Report {
    let (mut report, mut script) = (Report::default(), Vec::new());
    clap_complete::generate(shell, &mut command, "ludogate", &mut script);
    let script = String::from_utf8_lossy(&script);
    report.say(script.trim_end()).set("script", script);
    report
}
