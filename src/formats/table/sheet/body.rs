//! The rows below a sheet's header, as terms.

use itertools::Itertools;

use super::cell::{alternatives, cube, has_only_binary_digits, side_by_side, value};
use super::columns::{Column, Columns};
use crate::base::text::{excerpt, readable};
use crate::base::{Error, Result, invalid, require};
use crate::formats::table::listing::Term;
use crate::formats::table::polarity::{Marked, Polarity, all_off};
use crate::logic::active_low;
use crate::spec::Answer;

/// The ranges in one piece of a sheet may add this many terms.
const MOST_TERMS_FROM_RANGES: usize = 1 << 16;

/// What the cells of one column have looked like so far.
#[derive(Clone, Copy, Default)]
pub struct Looks {
    /// Some cell was 0 or 1.
    pub bit: bool,
    /// Some cell was a longer number of 0s and 1s, such as 10.
    pub binary: bool,
    /// Some cell was a decimal number with another digit.
    pub decimal: bool,
    /// Some cell was no value at all.
    pub words: bool,
}

/// Reads one piece of a sheet.
pub struct Body<'a> {
    columns: &'a Columns,
    /// The places of the cells that belong to a column or hold notes.
    is_claimed: Vec<bool>,
    /// The places of the buses and the notes, which are what [`looks`](Self::looks) is kept for.
    watched: Vec<usize>,
    /// What the cells of each watched column have looked like.
    pub looks: Vec<Looks>,
    pub terms: Vec<Term>,
    /// Whether a cell has named the lines to assert, in place of their levels.
    pub has_lists: bool,
    terms_from_ranges: usize,
}

impl Looks {
    fn see(&mut self, cell: &[u8]) {
        match cell {
            [] => {}
            [b'0' | b'1'] => self.bit = true,
            _ if has_only_binary_digits(cell) => self.binary = true,
            _ if cell.iter().all(u8::is_ascii_digit) => self.decimal = true,
            _ => self.words = self.words || value(cell, u128::BITS as usize).is_none(),
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            bit: self.bit || other.bit,
            binary: self.binary || other.binary,
            decimal: self.decimal || other.decimal,
            words: self.words || other.words,
        }
    }
}

fn cell_at<'a>(cells: &[&'a [u8]], place: usize) -> &'a [u8] {
    cells.get(place).map_or(&[], |cell| cell.trim_ascii())
}

impl<'a> Body<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        let claimed =
            columns.all().map(|column| column.place).chain(columns.notes.iter().copied()).collect_vec();
        let length = claimed.iter().max().map_or(0, |last| last + 1);
        let mut is_claimed = vec![false; length];
        claimed.into_iter().for_each(|place| is_claimed[place] = true);
        let buses = columns.all().filter(|column| column.names.len() > 1).map(|column| column.place);
        Self {
            columns,
            is_claimed,
            watched: buses.chain(columns.notes.iter().copied()).collect(),
            looks: vec![Looks::default(); length],
            terms: Vec::new(),
            has_lists: false,
            terms_from_ranges: 0,
        }
    }

    pub fn add_row(&mut self, line: usize, cells: &[&[u8]]) -> Result<()> {
        let unclaimed = (0..cells.len()).filter(|&place| self.is_claimed.get(place) != Some(&true));
        for place in unclaimed {
            require!(
                matches!(cell_at(cells, place), [] | [b'|'] | [b'#', ..]),
                "column {} has no name in the header, but holds a value; name it or clear it",
                place + 1
            );
        }
        for &place in &self.watched {
            self.looks[place].see(cell_at(cells, place));
        }
        let Columns { inputs, outputs, .. } = self.columns;
        self.has_lists = self.has_lists || gather(cells, outputs).is_err();
        if let Ok(inputs) = gather(cells, inputs) {
            self.terms.push(Term { line, inputs: cube(inputs), outputs: read_outputs(cells, outputs)? });
            return Ok(());
        }
        let choices = self.input_choices(cells)?;
        let outputs = read_outputs(cells, outputs)?;
        self.terms.extend(choices.into_iter().map(|inputs| Term { line, inputs: cube(inputs), outputs }));
        Ok(())
    }

    /// All that the inputs of a row with ranges stand for.
    fn input_choices(&mut self, cells: &[&[u8]]) -> Result<Vec<Answer>> {
        let mut choices = vec![Answer::ANY];
        for column in &self.columns.inputs {
            let cell = cell_at(cells, column.place);
            let width = column.names.len();
            let values = alternatives(cell, width)
                .ok_or_else(|| misfit(column, cell, ", or a range as 2-4 or 2..4"))?;
            require!(
                self.terms_from_ranges + choices.len() * values.len() <= MOST_TERMS_FROM_RANGES,
                "the ranges up to here stand for over {MOST_TERMS_FROM_RANGES} terms, which is the limit; use x for whole bits"
            );
            choices = itertools::iproduct!(choices, values)
                .map(|(high, low)| side_by_side(high, low, width))
                .collect();
        }
        self.terms_from_ranges += choices.len() - 1;
        Ok(choices)
    }
}

/// The values of some columns side by side, the first highest; or else the column that has none.
fn gather<'a>(cells: &[&[u8]], columns: &'a [Column]) -> std::result::Result<Answer, &'a Column> {
    columns.iter().try_fold(Answer::ANY, |high, column| {
        let width = column.names.len();
        Ok(side_by_side(high, value(cell_at(cells, column.place), width).ok_or(column)?, width))
    })
}

fn read_outputs(cells: &[&[u8]], columns: &[Column]) -> Result<Answer> {
    if columns.iter().any(Column::is_list) {
        return columns.iter().try_fold(Answer::ANY, |high, column| {
            Ok(side_by_side(
                high,
                read_list_or_value(cell_at(cells, column.place), column)?,
                column.names.len(),
            ))
        });
    }
    gather(cells, columns).or_else(|column| {
        // One cell may name the lines to assert, in place of all the others.
        let filled =
            columns.iter().map(|column| cell_at(cells, column.place)).filter(|cell| !cell.is_empty());
        match filled.exactly_one() {
            Ok(list) if columns.len() > 1 && value(list, u128::BITS as usize).is_none() => {
                asserted(list, &columns.iter().flat_map(|column| column.lines.clone()).collect_vec())
            }
            _ => Err(misfit(column, cell_at(cells, column.place), "")),
        }
    })
}

fn read_list_or_value(cell: &[u8], column: &Column) -> Result<Answer> {
    if !column.is_list() {
        return value(cell, column.names.len()).ok_or_else(|| misfit(column, cell, ""));
    }
    match cell {
        [] | [b'0' | b'-'] => asserted(b"", &column.lines),
        [b'x' | b'X'] => Ok(asserted(cell, &column.lines).unwrap_or(Answer::ANY)),
        _ => asserted(cell, &column.lines),
    }
}

/// The lines in a `list` such as `MI|CO` at their active levels, and the rest of `lines` inactive.
fn asserted(list: &[u8], lines: &[Marked]) -> Result<Answer> {
    let list = String::from_utf8_lossy(list);
    let mut active = 0u128;
    for part in list.split('|').map(str::trim).filter(|part| !part.is_empty()) {
        active |= 1 << (lines.len() - 1 - find_line(part, lines)?);
    }
    Ok(Answer::exactly(all_off(lines.iter().rev())? ^ active, lines.len()))
}

/// Where `word` is among the `lines`. Its letter case and their marks count only where they must.
fn find_line(word: &str, lines: &[Marked]) -> Result<usize> {
    // A word with a mark of active low, such as `/MI`, matches only a line that is active low.
    let bare = active_low(word).map(str::to_lowercase);
    let likenesses: [&dyn Fn(&Marked) -> bool; 4] = [
        &|line| line.name == word,
        &|line| line.name.eq_ignore_ascii_case(word),
        &|line| line.stem.to_lowercase() == word.to_lowercase(),
        &|line| line.polarity == Polarity::Low && Some(line.stem.to_lowercase()) == bare,
    ];
    let found = likenesses.iter().find_map(|is_like| lines.iter().positions(is_like).exactly_one().ok());
    found.ok_or_else(|| Error::unknown("line", word, lines.iter().map(|line| &line.name)))
}

/// The complaint about a cell that holds no value for its column. `more` is what else a bus may hold there.
fn misfit(column: &Column, cell: &[u8], more: &str) -> Error {
    let right = match column.names.len() {
        1 if value(cell, u128::BITS as usize).is_some() => {
            format!("the bus's width in its title, as in {}[3:0]", readable(&column.title))
        }
        1 => "0, 1 or x".into(),
        width => format!("a number of {width} bits as 5, 0x5, 0b0101 or 4'h5, or x{more}"),
    };
    invalid!(
        "column {} ({}) holds {}; write {right}, or start its title with # if it is for notes",
        column.place + 1,
        excerpt(&column.title),
        excerpt(&String::from_utf8_lossy(cell))
    )
}
