//! Measures Life beside Golly's QuickLife, and the largest array that each FPGA board holds. `scripts/bench` runs it.
//! Given names, it measures only those of `golly` and the boards. The ULX3S is measured only if it is named.

mod program;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use program::{Result, ludogate};

const SIDE: u32 = 4096;
const RULES: [&str; 4] = ["B3/S23", "B36/S23", "B3678/S34678", "B2/S"];
const GENERATIONS: u32 = 500;
/// Its array takes most of an hour to build.
const SLOW_BOARD: &str = "ulx3s";
/// Each fills seven eighths of its board or more.
const ARRAYS: [(&str, &str); 4] =
    [("icestick", "11x10"), ("icebreaker", "24x24"), ("tangnano9k", "30x30"), (SLOW_BOARD, "96x96")];

fn seconds(job: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    job()?;
    Ok(start.elapsed().as_secs_f64())
}

fn life(folder: &Path, options: &str) -> Result<()> {
    ludogate(folder, &format!("life run {options}").split(' ').collect::<Vec<_>>()).map(drop)
}

fn golly(folder: &Path, generations: u32) -> Result<()> {
    let options = format!("-q -q -M 4000 -a QuickLife -m {generations} -o golly.rle start.rle");
    let run = Command::new("bgolly").args(options.split(' ')).current_dir(folder).output()?;
    if run.status.success() { Ok(()) } else { Err("bgolly failed".into()) }
}

/// Both times are of whole processes, which read the first generation and write the last.
fn beside_golly(folder: &Path) -> Result<()> {
    println!("| Rule | ludogate | QuickLife | Ratio |\n|---|--:|--:|--:|");
    for rule in RULES {
        life(folder, &format!("--rule {rule} --size {SIDE}x{SIDE} --steps 0 -o start.rle"))?;
        let ours =
            seconds(|| life(folder, &format!("--pattern start.rle --steps {GENERATIONS} -o ours.rle")))?;
        let theirs = seconds(|| golly(folder, GENERATIONS))?;
        // Golly saves the box round the live cells, which on such a torus is all of it.
        life(folder, "--pattern golly.rle --steps 0 -o theirs.rle")?;
        if std::fs::read(folder.join("ours.rle"))? != std::fs::read(folder.join("theirs.rle"))? {
            return Err(format!("Golly ends with other cells under {rule}").into());
        }
        println!("| {rule} | {ours:.2} s | {theirs:.1} s | {:.0} |", theirs / ours);
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted =
        |name: &str| names.is_empty() && name != SLOW_BOARD || names.iter().any(|wanted| wanted == name);
    if is_wanted("golly") {
        beside_golly(folder.path())?;
    }
    println!("\n| Board | Array | LUT4s | MHz | Cell updates a second |\n|---|---|--:|--:|--:|");
    for (board, size) in ARRAYS.into_iter().filter(|(board, _)| is_wanted(board)) {
        let report = ludogate(
            folder.path(),
            &["life", "fpga", "--board", board, "--size", size, "--timeout", "10000"],
        )?;
        let rate = report["cell_updates_per_second"].as_f64().ok_or("the report has no rate")? / 1e9;
        println!("| {board} | {size} | {} | {} | {rate:.0} G |", report["luts"], report["top_mhz"]);
    }
    Ok(())
}
