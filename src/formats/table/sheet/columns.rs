//! What a sheet's header says of its columns.

use itertools::Itertools;

use super::cell::is_comment;
use super::rows::is_gap;
use crate::base::text::excerpt;
use crate::base::{Result, invalid, require};
use crate::formats::table::Choices;
use crate::formats::table::polarity::{Marked, marks};
use crate::logic::active_low;
use crate::spec::TruthTable;

const MOST_COLUMNS: usize = TruthTable::MOST_INPUTS + TruthTable::MOST_OUTPUTS;

pub struct Column {
    /// Its place among the cells.
    pub place: usize,
    pub title: String,
    /// One for each bit, the highest first.
    pub names: Vec<String>,
    /// The same with their marks, if it is an output.
    pub lines: Vec<Marked>,
}

pub struct Columns {
    pub inputs: Vec<Column>,
    pub outputs: Vec<Column>,
    /// The places of the columns whose titles start with `#`.
    pub notes: Vec<usize>,
}

impl Column {
    /// Whether its title lists lines, such as `HLT|/MI|CO`, and its cells those to assert.
    pub fn is_list(&self) -> bool {
        self.title.contains('|') && self.names.len() > 1
    }
}

pub fn names(columns: &[Column]) -> Vec<String> {
    columns.iter().flat_map(|column| column.names.clone()).collect()
}

/// The names of a column's bits: one, or those of a bus such as `op[3:0]` or Logisim's `op[3..0]`.
pub fn bit_names(title: &str) -> Result<Vec<String>> {
    let Some((name, [first, last])) = bus(title) else { return Ok(vec![title.into()]) };
    require!(
        (first.abs_diff(last) as usize) < TruthTable::MOST_OUTPUTS,
        "the bus {} is wider than 128 bits, the most that a table has",
        excerpt(title)
    );
    // A mark of active low stays at the end of the name.
    let stem = active_low(name).filter(|stem| name.starts_with(stem)).unwrap_or(name);
    let mark = &name[stem.len()..];
    let numbers =
        (0..=first.abs_diff(last)).map(|step| if first > last { first - step } else { first + step });
    Ok(numbers.map(|number| format!("{stem}{number}{mark}")).collect())
}

/// The name of a bus, and the numbers of its first and last bits.
fn bus(title: &str) -> Option<(&str, [u32; 2])> {
    let (name, range) = title.strip_suffix(']')?.rsplit_once('[')?;
    let (first, last) = range.split_once(':').or(range.split_once(".."))?;
    Some((name.trim(), [first.trim().parse().ok()?, last.trim().parse().ok()?]))
}

impl Columns {
    pub fn new(titles: &[String], Choices { inputs, edition, .. }: Choices) -> Result<Self> {
        let has_bar = titles.iter().any(|title| title == "|");
        let mut columns = Vec::new();
        let mut notes = Vec::new();
        let mut divide = None;
        for (place, title) in titles.iter().enumerate() {
            if is_comment(title.as_bytes()) {
                notes.push(place);
            } else if !is_gap(title) {
                columns.extend(columns_at(titles, place, has_bar)?);
            } else if !columns.is_empty() && (title == "|" || !has_bar) {
                divide.get_or_insert(columns.len());
            }
            require!(
                columns.len() <= MOST_COLUMNS,
                "there are over {MOST_COLUMNS} columns, and a table has at most 20 inputs and 128 outputs"
            );
        }
        let count = columns.len();
        let inputs = inputs.or(divide.filter(|&divide| divide < count)).ok_or_else(|| {
            invalid!("nothing shows where the outputs start; put an empty or | column before them, or give --inputs N")
        })?;
        require!(
            (1..count).contains(&inputs),
            "--inputs must be from 1 to {}, since there are {count} columns",
            count.saturating_sub(1)
        );
        let mut outputs = columns.split_off(inputs);
        let mut lines = marks(&names(&outputs), edition).into_iter();
        for column in &mut outputs {
            column.lines = lines.by_ref().take(column.names.len()).collect();
        }
        Ok(Self { inputs: columns, outputs, notes })
    }

    pub fn all(&self) -> impl Iterator<Item = &Column> {
        self.inputs.iter().chain(&self.outputs)
    }
}

/// The column whose title is at `place`; or one for each bit, where Logisim has spread a bus over several.
fn columns_at(titles: &[String], place: usize, has_bar: bool) -> Result<Vec<Column>> {
    let title = &titles[place];
    let lines = title.split('|').map(str::trim).collect_vec();
    if lines.len() > 2 && !lines.contains(&"")
        || lines.len() == 2 && titles.last() == Some(title) && !lines.contains(&"")
    {
        return Ok(vec![Column {
            place,
            title: title.clone(),
            names: lines.into_iter().map(String::from).collect(),
            lines: Vec::new(),
        }]);
    }
    let names = bit_names(title)?;
    let following = titles.get(place + 1..place + names.len());
    if has_bar && title.contains("..") && following.is_some_and(|titles| titles.iter().all(String::is_empty))
    {
        let bits = (place..).zip(names);
        return Ok(bits
            .map(|(place, name)| Column { place, title: name.clone(), names: vec![name], lines: Vec::new() })
            .collect());
    }
    Ok(vec![Column { place, title: title.clone(), names, lines: Vec::new() }])
}
