//! Users' truth tables.

mod listing;
mod logisim;
mod pla;
mod polarity;
pub mod rom_lines;
mod sheet;
#[cfg(test)]
mod tests;
mod truth;

use itertools::Itertools;

pub use listing::Unlisted;

use crate::base::text::excerpt;
use crate::base::{Edition, Result};
use crate::spec::{Answer, TruthTable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedTable {
    /// The user's names, the lowest bit first.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub table: TruthTable,
}

/// What a file leaves for the user to say.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    /// How many of a CSV file's columns are inputs.
    pub inputs: Option<usize>,
    pub unlisted: Option<Unlisted>,
    pub edition: Edition,
}

pub struct Reading {
    pub named: NamedTable,
    /// How many addresses the file says nothing of.
    pub unlisted: usize,
    /// What those hold, if the user has said so or a CSV file implies it.
    pub unlisted_as: Option<Unlisted>,
    /// Each output with its level while it is inactive, the highest first. `None` if the table does not depend on
    /// those levels.
    pub idle: Option<Vec<(String, bool)>>,
}

/// A table in any of the formats, which are told apart by their content.
pub fn read(text: &str, choices: Choices, warnings: &mut Vec<String>) -> Result<Reading> {
    let mut is_sheet = false;
    let listing = if pla::recognise(text) {
        pla::read(text, choices.edition, warnings)?
    } else if truth::recognise(text) {
        truth::read(text)?
    } else if logisim::recognise(text) {
        logisim::read(text, choices.unlisted, warnings)?
    } else {
        is_sheet = true;
        sheet::read(text, choices, warnings)?
    };
    let mut reading = listing.finish(choices)?;
    if !is_sheet {
        reading.unlisted_as = choices.unlisted;
    }
    // In a spreadsheet, a dash often stands for off. The other formats say what theirs means.
    if is_sheet && choices.unlisted != Some(Unlisted::Any) {
        let way_out = ", and if they really do not matter, give --unlisted any";
        choices.edition.refuse(never_low(&reading.named).map(|complaint| complaint + way_out))?;
    } else {
        warnings.extend(never_low(&reading.named));
    }
    Ok(reading)
}

/// A complaint of the outputs that are 1 in some rows and a don't-care in the rest, so that a ROM holds nothing but ones.
/// Whole rows of don't-cares are taken as they are written, unless the table has no 0 at all.
fn never_low(named: &NamedTable) -> Option<String> {
    let rows = &named.table.rows;
    let ever_low = rows.iter().fold(0, |low, row| low | row.zeros);
    let ever_high = rows.iter().fold(0, |high, row| high | row.ones);
    let telling = rows.iter().filter(|&&row| ever_low == 0 || row != Answer::ANY);
    let always_high = telling.fold(u128::MAX, |high, row| high & row.ones);
    let outputs = named.outputs.iter().enumerate().rev();
    let names = outputs.filter(|(place, _)| (ever_low | always_high | !ever_high) >> place & 1 == 0);
    let names = names.map(|(_, name)| excerpt(name)).join(", ");
    (!names.is_empty()).then(|| {
        format!(
            "these outputs are never 0, so a ROM holds them at 1: {names}. An x or a - is a don't-care; where a line \
             must be off, write 0")
    })
}

/// Names for signals that have none, the highest first.
pub fn numbered(stem: &str, count: usize) -> Vec<String> {
    (0..count).rev().map(|place| format!("{stem}{place}")).collect()
}
