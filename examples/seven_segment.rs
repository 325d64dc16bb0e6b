//! A seven-segment decoder from a spreadsheet's CSV, wired up and verified.

use std::path::Path;

use ludogate::{Design, Report, Result, Style};

/// Writes the board into `folder`, and simulates it.
pub fn run(folder: &Path) -> Result<Report> {
    let table = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/seven_segment.csv");
    let decoder = Design::built_in(["table", table])?;
    print!("{}", decoder.wiring(Style::Classic, Some("28C256"), folder)?);
    decoder.verify(folder)
}

fn main() -> Result<()> {
    run(Path::new("build/seven_segment")).map(|report| print!("{report}"))
}
