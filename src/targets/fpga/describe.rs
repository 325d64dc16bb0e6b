//! What the user is told of a bitstream.

use serde_json::json;

use super::flow::Fit;
use crate::base::{Report, Result};
use crate::formats::render;
use crate::shells::project::{Pin, Project};
use crate::shells::{Connection, Io};
use crate::targets::Throughput;

pub fn fit(project: &Project, fit: &Fit, Connection { board, io, .. }: &Connection, report: &mut Report) {
    let Fit { luts, flip_flops, top_mhz, delay_ns } = fit;
    report.say(format!(
        "{} on the {}: {luts} of {} LUTs, {flip_flops} flip-flops.",
        project.top, board.title, board.luts
    ));
    report.set("board", &board.title).set("io", io).set("luts", luts).set("flip_flops", flip_flops);
    if let Some(mhz) = top_mhz {
        report
            .say(format!("It runs at up to {mhz} MHz; the board's clock is {} MHz.", board.clock_mhz()))
            .set("top_mhz", mhz);
    }
    if !project.interface.is_clocked() {
        report.say("It is clockless: synthesis left no flip-flop, latch, RAM or loop.");
    }
    if let Some(ns) = delay_ns {
        report.say(format!("The longest delay is {ns} ns.")).set("delay_ns", ns);
    }
}

pub fn throughput(
    throughput: Throughput,
    fit: &Fit,
    Connection { board, io, .. }: &Connection,
    report: &mut Report,
) {
    /// Placement needs slack.
    const USABLE_PERCENT: usize = 95;
    let Throughput { cells, updates, widest } = throughput;
    let rate = updates as f64 * fit.top_mhz.unwrap_or(0.0) * 1e6;
    report.say(format!("{cells} cells: {rate:.3e} cell updates per second at the top frequency."));
    report.set("cells", cells).set("cell_updates_per_second", rate.round() as u64);
    if let (Some(widest), Io::Serial) = (widest, io) {
        // About half of the shell's flip-flops share no LUT, and take room of their own.
        let shell = fit.luts.saturating_sub(cells) + fit.flip_flops.saturating_sub(cells) / 2;
        let room = (board.luts * USABLE_PERCENT / 100).saturating_sub(shell);
        let limit = if room > widest { format!(", though --width stops at {widest}") } else { String::new() };
        report.say(format!("The board has room for about {room} cells{limit}.")).set("cells_per_board", room);
    }
}

/// Tells of the pins and of the `usage`, and gives the page that says what to wire where.
pub fn pins(
    design: &str,
    project: &Project,
    usage: &[String],
    Connection { board, .. }: &Connection,
    report: &mut Report,
) -> Result<String> {
    for paragraph in usage {
        report.say(paragraph);
    }
    for Pin { signal, label, place } in &project.pins {
        report.say(format!("  {signal:18} {label:14} FPGA pin {:4} {}", place.pin, place.header));
    }
    report.set("pins", &project.pins);
    let voltage =
        "the FPGA's pins are 3.3 V and not 5 V tolerant; put a level shifter between them and 74HCT logic";
    let uses_headers = project.pins.iter().any(|pin| !pin.place.is_fixed);
    let cautions: Vec<&str> =
        [voltage].into_iter().chain(board.caution.as_deref().filter(|_| uses_headers)).collect();
    for &caution in &cautions {
        report.warn(caution);
    }
    let values = json!({"design": design, "board": board.title, "usage": usage, "cautions": cautions, "pins": project.pins});
    render("pins.html", include_str!("pins.html"), &values)
}
