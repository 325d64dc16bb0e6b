//! Golly's run-length format, for patterns of two states.

pub mod life;
pub mod line;

use std::ops::Range;

use itertools::Itertools;

use crate::base::text::{excerpt, lines};
use crate::base::{Result, invalid, require};
use crate::solvers::cellular::Row;

const LONGEST_LINE: usize = 70;

/// The first line that is no comment.
struct Header {
    line_number: usize,
    width: u64,
    height: u64,
    /// As it is written, but without spaces.
    rule: Option<String>,
}

impl Header {
    /// The `example` of a header is for complaints.
    fn read(text: &str, example: &str) -> Result<Self> {
        const RULE_KEY: &str = ",rule=";
        let (line_number, line) = lines(text, '#')
            .next()
            .ok_or_else(|| invalid!("there is no pattern; an RLE file starts like {example}"))?;
        let compact: String = line.split_whitespace().collect();
        let lower_case = compact.to_ascii_lowercase();
        let sizes = lower_case.split(RULE_KEY).next().unwrap_or_default();
        let rule = compact.get(sizes.len() + RULE_KEY.len()..).map(String::from);
        let size = |key: &str| sizes.split(',').find_map(|part| part.strip_prefix(key)?.parse::<u64>().ok());
        let (width, height) = size("x=").zip(size("y=")).ok_or_else(|| {
            invalid!("{} is not a header such as {example}", excerpt(line)).on_line(line_number)
        })?;
        // A misspelt rule would otherwise be passed over, and the usual one would run.
        let is_unknown = |part: &&str| !part.is_empty() && !part.starts_with("x=") && !part.starts_with("y=");
        if let Some(part) = sizes.split(',').find(is_unknown) {
            return Err(
                invalid!("{} has no place in a header such as {example}", excerpt(part)).on_line(line_number)
            );
        }
        Ok(Self { line_number, width, height, rule })
    }

    /// Hands each run of live cells in the `text` to `draw`, as its row and its columns. Gives the row on which it ends.
    fn read_runs(&self, text: &str, mut draw: impl FnMut(u64, Range<usize>)) -> Result<u64> {
        let mut pen = Pen::default();
        for (number, line) in lines(text, '#').skip(1) {
            for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
                if symbol == '!' {
                    return Ok(pen.row);
                }
                if let Some(columns) = pen.read(symbol, self).map_err(|error| error.on_line(number))? {
                    draw(pen.row, columns);
                }
            }
        }
        Err(invalid!(
            "the pattern has no ! at its end, so the file may be cut short; if it is whole, add one"
        ))
    }
}

/// Where the reading of a pattern has got to.
#[derive(Default)]
struct Pen {
    column: u64,
    row: u64,
    /// The number before the next symbol.
    count: Option<u64>,
    /// Whether `.` or `A` has been seen. Golly writes those for many states, among which `B` is the third.
    has_lettered_states: bool,
    has_capital_b: bool,
}

impl Pen {
    /// Gives the columns that a symbol brings to life, if any.
    fn read(&mut self, symbol: char, &Header { width, height, .. }: &Header) -> Result<Option<Range<usize>>> {
        if let Some(digit) = symbol.to_digit(10) {
            self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            return Ok(None);
        }
        self.has_lettered_states |= matches!(symbol, '.' | 'A' | 'a');
        self.has_capital_b |= symbol == 'B';
        require!(
            !(self.has_lettered_states && self.has_capital_b),
            "beside . and A, B is a third state, and only patterns of two states run"
        );
        let run = self.count.take().unwrap_or(1);
        let start = self.column;
        self.column = start.saturating_add(run);
        match symbol.to_ascii_lowercase() {
            '$' => {
                self.column = 0;
                self.row = self.row.saturating_add(run);
                Ok(None)
            }
            'b' | '.' => Ok(None),
            'o' | 'a' => {
                require!(
                    self.column <= width && self.row < height,
                    "a live cell lies outside the {width} x {height} of the header; correct the header"
                );
                Ok(Some(start as usize..self.column as usize))
            }
            _ => Err(invalid!("{symbol:?} is not part of a two-state pattern, which has b, o, $ and !")),
        }
    }
}

fn bring_to_life(words: &mut [u64], cells: Range<usize>) {
    cells.for_each(|cell| words[cell / 64] |= 1 << (cell % 64));
}

/// What follows the header in a file of these rows.
fn body(rows: &[Row]) -> String {
    let symbols = |row: &Row| {
        let dead_tail = row.cells().rev().take_while(|alive| !alive).count();
        row.cells().take(row.len() - dead_tail).map(|alive| if alive { 'o' } else { 'b' }).collect_vec()
    };
    let symbols = Itertools::intersperse(rows.iter().map(symbols), vec!['$']).flatten().chain(['!']);
    let mut text = String::new();
    let mut line_start = 0;
    for (count, symbol) in symbols.dedup_with_count() {
        let item_start = text.len();
        if count > 1 {
            text += &count.to_string();
        }
        text.push(symbol);
        if text.len() - line_start > LONGEST_LINE {
            text.insert(item_start, '\n');
            line_start = item_start + 1;
        }
    }
    text + "\n"
}
