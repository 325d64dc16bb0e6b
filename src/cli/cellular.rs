//! The verbs of the cellular automata.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Verbs;
use super::dialogue::Dialogue;
use super::start::Start;
use crate::base::{Report, Result, invalid, require};
use crate::formats::{picture, rle};
use crate::host::Host;
use crate::solvers::cellular::search::{self, Period};
use crate::solvers::cellular::{FARTHEST, Row, Rule, Span, diagram, patterns};
use crate::tools::{Native, folder};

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
    fn run(self, host: &Native, _dialogue: &mut Dialogue, report: &mut Report) -> Result<()> {
        match self {
            Self::Run(run) => run.draw(host, report),
            Self::Find(find) => find.search(host, report),
        }
    }
}

impl Run {
    fn draw(self, host: &dyn Host, report: &mut Report) -> Result<()> {
        let (rule, world) = self.start.open(host, report)?;
        let window = self.window.unwrap_or_else(|| diagram::light_cone(rule, &world, self.steps));
        let rows = diagram::rows(rule, world, self.steps, window, self.last, host)?;
        match &self.output {
            Some(path) => save_diagram(path, rule, &rows, report)?,
            None => _ = report.say(rows.iter().map(Row::drawn).join("\n")),
        }
        report.set("rows", rows).set("window", [window.first, window.last]).set("steps", self.steps);
        Ok(())
    }
}

/// Writes rows in the format that the file's ending names.
pub fn save_diagram(path: &Path, rule: Rule, rows: &[Row], report: &mut Report) -> Result<()> {
    let bytes = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => picture::diagram(rows)?,
        Some("rle") => {
            if rule.number().is_none_or(|number| number % 2 == 1) {
                report.warn(format!("Golly cannot run {rule}; it knows only the even elementary rules"));
            }
            rle::write(rule, rows).into()
        }
        ending => {
            if matches!(ending, Some("jpg" | "jpeg" | "gif" | "bmp" | "svg" | "pdf")) {
                report.warn(format!("{} will hold text; for a picture, name a .png", path.display()));
            }
            rows.iter().map(|row| format!("{row}\n")).join("").into()
        }
    };
    folder::write_file(path, &bytes)?;
    report
        .say(format!("Wrote {}: {} x {} cells.", path.display(), rows[0].len(), rows.len()))
        .set("file", path.to_string_lossy());
    Ok(())
}

impl Find {
    fn search(self, host: &dyn Host, report: &mut Report) -> Result<()> {
        let (rule, world) = self.start.open(host, report)?;
        let steps = self.steps;
        let missed = if let Some(bits) = &self.bits {
            require!(bits.contains(char::is_alphanumeric), "the string to look for is empty");
            let pattern = patterns::bits(bits, rule)?;
            if let Some((step, Span { first, last })) = search::string(rule, world, &pattern, steps, host)? {
                report
                    .say(format!("Found {pattern} at step {step}, x = {first}..{last}."))
                    .set("found", true)
                    .set("step", step)
                    .set("x", [first, last]);
                return Ok(());
            }
            format!("The string {pattern}")
        } else if let Some(other) = &self.converge {
            if let Some(step) = search::convergence(rule, world, self.start.typed(other, rule)?, steps, host)?
            {
                report
                    .say(format!("The two runs agree from step {step} on."))
                    .set("found", true)
                    .set("step", step);
                return Ok(());
            }
            "Convergence".into()
        } else {
            if let Some(period) = search::period(rule, world, steps, host)? {
                describe_period(period, report);
                return Ok(());
            }
            "A period".into()
        };
        report.say(format!("{missed}: not within {steps} steps.")).set("found", false).set("steps", steps);
        Ok(())
    }
}

fn describe_period(Period { since, steps, shift, in_place }: Period, report: &mut Report) {
    report.say(format!("From step {since} on, the row repeats with period {steps} and shift {shift:+} (rightwards is positive)."));
    report.set("found", true).set("step", since).set("period", steps).set("shift", shift);
    if let Some(in_place) = in_place {
        report.say(format!("It repeats in place after {in_place} steps.")).set("period_in_place", in_place);
    }
}
