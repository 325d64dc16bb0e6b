//! The verbs of the cellular automata.

use std::path::{Path, PathBuf};

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::Verbs;
use super::dialogue::Dialogue;
use super::start::Start;
use crate::base::{Report, Result, invalid, require};
use crate::formats::{picture, rle};
use crate::host::Host;
use crate::solvers::cellular::search::{self, Period};
use crate::solvers::cellular::{FARTHEST, Row, Rule, Span, diagram, patterns};
use crate::tools::{Native, file};

#[derive(clap::Subcommand)]
pub enum Ca {
    /// Draw a space-time diagram
    Run(Run),
    /// Search a run for a string, for a period (the default), or for the step at which two starts converge
    Find(Find),
}

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    start: Start,
    /// Steps after row 0
    #[arg(long, value_name = "N", default_value_t = 32)]
    steps: u64,
    /// Give only the last row
    #[arg(long)]
    last: bool,
    /// The cells to show, both ends included; the start's first cell is 1 [default: all that can change]
    #[arg(long, value_name = "A..B", value_parser = span, allow_hyphen_values = true)]
    window: Option<Span>,
    /// Write a .png, a Golly .rle, or else text
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Find {
    /// The string to look for, or a name such as marker, Cook's halting marker
    #[arg(group = "query")]
    bits: Option<String>,
    /// Look for a period and its shift
    #[arg(long, group = "query")]
    period: bool,
    /// Look for the step from which this other start gives the same rows
    #[arg(long, value_name = "INIT", group = "query")]
    converge: Option<String>,
    #[command(flatten)]
    start: Start,
    /// Give up after so many steps
    #[arg(long, value_name = "N", default_value_t = 1000)]
    steps: u64,
}

pub fn span(text: &str) -> Result<Span> {
    let ends = text.splitn(2, "..").map(|end| end.trim().trim_start_matches('=').parse::<i64>().ok());
    let ends = ends.map(|end| end.filter(|x| x.unsigned_abs() <= 64 * FARTHEST)).collect_array();
    match ends {
        Some([Some(first), Some(last)]) if first <= last => Ok(Span::new(first, last)),
        _ => Err(invalid!("a window is A..B with A <= B, such as -10..40, and within 2^46 of 0")),
    }
}

impl Verbs for Ca {
    fn run(self, host: &Native, _dialogue: &mut Dialogue) -> Result<Report> {
        match self {
            Self::Run(run) => run.draw(host),
            Self::Find(find) => find.search(host),
        }
    }
}

impl Run {
    fn draw(self, host: &dyn Host) -> Result<Report> {
        let (rule, world) = self.start.open(host)?;
        let window = self.window.unwrap_or_else(|| diagram::light_cone(rule, &world, self.steps));
        let rows = diagram::rows(rule, world, self.steps, window, self.last, host)?;
        let saved = self.output.as_deref().map(|path| save_diagram(host, path, rule, &rows)).transpose()?;
        Ok(Report::of(&Diagram { rows, window: [window.first, window.last], steps: self.steps, saved }))
    }
}

#[derive(Serialize, Display)]
#[display("{}", saved.as_ref().map_or_else(|| rows.iter().map(Row::drawn).join("\n"), Saved::to_string))]
struct Diagram {
    rows: Vec<Row>,
    window: [i64; 2],
    steps: u64,
    #[serde(flatten)]
    saved: Option<Saved>,
}

#[derive(Serialize, Display)]
#[display("Wrote {file}: {} x {} cells.", size[0], size[1])]
pub struct Saved {
    file: String,
    #[serde(skip)]
    size: [usize; 2],
}

/// Writes rows in the format that the file's ending names.
pub fn save_diagram(host: &dyn Host, path: &Path, rule: Rule, rows: &[Row]) -> Result<Saved> {
    let bytes = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => picture::diagram(rows)?,
        Some("rle") => {
            if rule.number().is_none_or(|number| number % 2 == 1) {
                host.warn(format!("Golly cannot run {rule}; it knows only the even elementary rules"));
            }
            rle::line::write(rule, rows).into()
        }
        ending => {
            if matches!(ending, Some("jpg" | "jpeg" | "gif" | "bmp" | "svg" | "pdf")) {
                host.warn(format!("{} will hold text; for a picture, name a .png", path.display()));
            }
            rows.iter().map(|row| format!("{row}\n")).join("").into()
        }
    };
    file::write(path, &bytes)?;
    Ok(Saved { file: path.to_string_lossy().into(), size: [rows[0].len(), rows.len()] })
}

/// How a search of a run has ended.
#[derive(Serialize, Display)]
#[display("{sighting}")]
struct Search {
    found: bool,
    #[serde(flatten)]
    sighting: Sighting,
}

#[derive(Serialize, Display)]
#[serde(untagged)]
enum Sighting {
    #[display("Found {pattern} at step {step}, x = {}..{}.", x[0], x[1])]
    String {
        #[serde(skip)]
        pattern: Row,
        step: u64,
        x: [i64; 2],
    },
    #[display("The two runs agree from step {step} on.")]
    Convergence { step: u64 },
    #[display(
        "From step {step} on, the row repeats with period {period} and shift {shift:+} (rightwards is positive).{}",
        period_in_place.iter().map(|steps| format!("\nIt repeats in place after {steps} steps.")).join("")
    )]
    Period {
        step: u64,
        period: u64,
        shift: i64,
        #[serde(skip_serializing_if = "Option::is_none")]
        period_in_place: Option<u64>,
    },
    #[display("{sought}: not within {steps} steps.")]
    None {
        #[serde(skip)]
        sought: String,
        steps: u64,
    },
}

impl Find {
    fn search(self, host: &dyn Host) -> Result<Report> {
        let (rule, world) = self.start.open(host)?;
        let steps = self.steps;
        let (sought, sighting) = if let Some(bits) = &self.bits {
            require!(bits.contains(char::is_alphanumeric), "the string to look for is empty");
            let pattern = patterns::bits(bits, rule)?;
            let found = search::string(rule, world, &pattern, steps, host)?;
            (
                format!("The string {pattern}"),
                found.map(|(step, span)| Sighting::String { pattern, step, x: [span.first, span.last] }),
            )
        } else if let Some(other) = &self.converge {
            let found = search::convergence(rule, world, self.start.typed(other, rule)?, steps, host)?;
            ("Convergence".into(), found.map(|step| Sighting::Convergence { step }))
        } else {
            let found =
                search::period(rule, world, steps, host)?.map(|Period { since, steps, shift, in_place }| {
                    Sighting::Period { step: since, period: steps, shift, period_in_place: in_place }
                });
            ("A period".into(), found)
        };
        Ok(Report::of(&Search {
            found: sighting.is_some(),
            sighting: sighting.unwrap_or(Sighting::None { sought, steps }),
        }))
    }
}
