//! A sheet as rows of cells, and which of them is the header.

use itertools::Itertools;

use super::cell::{alternatives, is_comment, value};
use crate::base::{Edition, Result, invalid};

/// The header must be among so many first rows.
const PREAMBLE: usize = 50;

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// Where the text after it starts.
    pub end: usize,
}

pub struct Header {
    pub row: Row,
    pub delimiter: u8,
    /// A row above it that might have been the header too.
    pub rival_line: Option<usize>,
}

/// Whether a row whose text starts so holds anything but a comment.
pub fn has_content<'a>(cells: impl IntoIterator<Item = &'a [u8]>) -> bool {
    let first = cells.into_iter().map(<[u8]>::trim_ascii).find(|cell| !cell.is_empty());
    first.is_some_and(|cell| !is_comment(cell))
}

pub fn is_gap(cell: &str) -> bool {
    cell.is_empty() || cell == "|"
}

/// The rows that hold anything.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut record = csv::ByteRecord::new();
    std::iter::from_fn(move || {
        while reader.read_byte_record(&mut record).ok()? {
            if has_content(&record) {
                // A record's position is before any empty lines that lead up to it.
                let start = record.position()?;
                let empty_lines =
                    text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
                let cells =
                    record.iter().map(|cell| String::from_utf8_lossy(cell).trim().trim_matches('"').into());
                let end = reader.position().byte() as usize;
                return Some(Row { line: start.line() as usize + empty_lines, cells: cells.collect(), end });
            }
        }
        None
    })
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(String::as_str).filter(|cell| !is_gap(cell))
    }

    /// Which cells are filled.
    fn shape(&self) -> Vec<usize> {
        self.cells.iter().positions(|cell| !is_gap(cell)).collect()
    }

    /// Whether it could be the header of a row below it: it names each cell of that, and parts inputs from outputs there.
    /// A title over each group of columns repeats itself, as a header cannot.
    fn could_head(&self, below: &Self) -> bool {
        let (own, other) = (self.shape(), below.shape());
        let first_gap = |shape: &[usize]| {
            shape.iter().tuple_windows().find(|&(&left, &right)| right > left + 1).map(|(&left, _)| left)
        };
        self.filled().all_unique()
            && other.iter().all(|place| own.contains(place))
            && (own == other || first_gap(&own).is_some() && first_gap(&other).is_some())
    }

    fn is_all_values(&self) -> bool {
        self.filled().all(is_value)
    }

    /// Whether the row holds values, and not names. It needs at least one number, since a column may well be named x.
    fn is_mostly_values(&self) -> bool {
        let numbers =
            self.filled().filter(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-')).count();
        let values = self.filled().filter(|cell| is_value(cell)).count();
        numbers > 0 && values > 0 && 2 * numbers.max(values) >= self.filled().count()
    }

    fn has_number(&self) -> bool {
        self.filled().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()) && is_value(cell))
    }

    /// Whether a row that looks like a header could be mistyped values, as with the letter O for 0.
    fn is_suspect(&self) -> bool {
        let has_only_look_alikes = self.filled().all(|cell| cell.chars().all(|c| "OoIilLHhxX-".contains(c)));
        self.has_number() || has_only_look_alikes || !self.filled().all_unique()
    }
}

fn is_value(cell: &str) -> bool {
    value(cell.as_bytes(), u128::BITS as usize).is_some()
        || alternatives(cell.as_bytes(), u64::BITS as usize).is_some()
}

/// The header, under the delimiter that gives it and the row below it the most cells.
pub fn find_header(text: &str, edition: Edition) -> Result<Header> {
    let headers = b",;\t".iter().filter_map(|&delimiter| header(text, delimiter, edition));
    let best = headers.max_by_key(|Header { row, delimiter, .. }| {
        let below = rows(&text[row.end..], *delimiter).next();
        (below.map(|below| below.cells.len().min(row.cells.len())), row.cells.len())
    });
    let is_hashed =
        |line: &str| line.trim_start_matches('"').starts_with('#') && line.contains([',', ';', '\t']);
    let above = best.as_ref().map_or(PREAMBLE, |header| header.row.line);
    let hashed = text.lines().take(above).position(is_hashed).map(|index| index + 1);
    match (best, hashed) {
        (Some(header), None) => Ok(header),
        (Some(header), _) if edition == Edition::First || !header.row.has_number() => Ok(header),
        (_, Some(line)) => Err(invalid!(
            "line {line} starts with #, which makes it a comment, so there is no header row; for a line that is active low, start its title with /, and move a column of notes to the right"
        )),
        (None, None) => Err(invalid!(
            "there is no header row that names the columns, such as a,b,,sum; nor is this a PLA, .truth, Logisim, BLIF or AIGER file"
        )),
    }
}

/// The last row of names before the values begin.
fn header(text: &str, delimiter: u8, edition: Edition) -> Option<Header> {
    let mut above: Vec<Row> = Vec::new();
    for row in rows(text, delimiter).take(PREAMBLE).filter(|row| row.filled().count() > 1) {
        if row.is_all_values() || row.is_mostly_values() && !above.is_empty() {
            break;
        }
        above.push(row);
    }
    let mut row = above.pop()?;
    let is_data = |earlier: &Row, row: &Row| {
        earlier.shape() == row.shape() && row.is_suspect()
            || edition == Edition::Present
                && earlier.could_head(row)
                && (row.is_suspect() || row.filled().any(is_value))
    };
    // The first row of microcode need not name each line that a later one does, so any row above may be the header.
    while let Some(place) = above
        .iter()
        .rposition(|earlier| is_data(earlier, &row))
        .filter(|&place| edition == Edition::Present || place + 1 == above.len())
    {
        row = above.drain(place..).next()?;
    }
    let rival = above.iter().rfind(|earlier| earlier.could_head(&row));
    Some(Header { rival_line: rival.map(|rival| rival.line), row, delimiter })
}
