//! A finite grid, and the cells on it.

use std::fmt;
use std::str::FromStr;

use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::base::text::{excerpt, grouped};
use crate::base::{Error, Result, invalid, require};
use crate::logic::bits;
use crate::solvers::cellular::Row;

/// What lies beyond the edges of a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    /// The opposite edge, as on a torus
    #[default]
    Wrap,
    /// Cells that are always dead
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, SerializeDisplay, DeserializeFromStr)]
#[display("{width}x{height}")]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

/// The cells of a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// From the top. There is at least one, and all are equally long.
    rows: Vec<Row>,
}

impl Size {
    const LONGEST_SIDE: u64 = 1 << 16;
    const MOST_CELLS: u64 = 1 << 30;

    /// Fails unless a grid may have this size.
    pub fn checked(width: u64, height: u64) -> Result<Self> {
        require!(width > 0 && height > 0, "a grid of {width}x{height} has no cells; give at least 1x1");
        require!(
            width.max(height) <= Self::LONGEST_SIDE && width * height <= Self::MOST_CELLS,
            "{width}x{height} is too large: the limit is {} on a side and {} cells in all; take a smaller one",
            grouped(Self::LONGEST_SIDE),
            grouped(Self::MOST_CELLS)
        );
        Ok(Self { width: width as usize, height: height as usize })
    }

    pub fn cells(self) -> usize {
        self.width * self.height
    }

    pub fn holds(self, other: Self) -> bool {
        other.width <= self.width && other.height <= self.height
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split(['x', 'X', '×']).map(|side| side.trim().parse::<u64>()).collect_array() {
            Some([Ok(width), Ok(height)]) => Self::checked(width, height),
            _ => Err(invalid!("{} is no size; write the width and the height, as in 160x120", excerpt(text))),
        }
    }
}

impl Field {
    pub fn of_rows(rows: Vec<Row>) -> Self {
        assert!(rows.iter().map(Row::len).all_equal_value().is_ok(), "a field is a rectangle");
        Self { rows }
    }

    /// A field whose cells are alive where `is_alive(column, row)` holds.
    pub fn of(size: Size, is_alive: impl Fn(usize, usize) -> bool) -> Self {
        let row = |row: usize| (0..size.width).map(|column| is_alive(column, row)).collect();
        Self::of_rows((0..size.height).map(row).collect())
    }

    /// Half of the cells are alive, on average.
    pub fn noise(size: Size, seed: u64) -> Self {
        let mut rng = crate::base::Rng::with_seed(seed);
        let rows = (0..size.height).map(|_| Row::from_words(bits::random(&mut rng, size.width), size.width));
        Self::of_rows(rows.collect())
    }

    pub fn size(&self) -> Size {
        Size { width: self.rows[0].len(), height: self.rows.len() }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn is_alive(&self, column: usize, row: usize) -> bool {
        self.rows[row].get(column)
    }

    /// All cells, row by row from the top left.
    pub fn cells(&self) -> impl Iterator<Item = bool> {
        self.rows.iter().flat_map(Row::cells)
    }

    pub fn population(&self) -> u64 {
        self.rows.iter().flat_map(Row::words).map(|word| u64::from(word.count_ones())).sum()
    }

    /// Whether about half of the cells are alive, and about half differ from the one before. Noise fails this only by
    /// a chance of six standard deviations.
    pub fn may_be_noise(&self) -> bool {
        let cells = self.size().cells() as f64;
        let changes = self.cells().dedup().count() as u64;
        [self.population(), changes]
            .iter()
            .all(|&count| (count as f64 - cells / 2.0).abs() <= 3.0 * cells.sqrt())
    }

    /// This field on an empty grid of a `size` that has room for it, with its top left cell at `[left, top]`.
    pub fn placed(&self, size: Size, [left, top]: [usize; 2]) -> Self {
        let own = self.size();
        assert!(size.holds(Size { width: left + own.width, height: top + own.height }), "no cell is cut off");
        let rows = (0..size.height).map(|row| {
            let own = row.checked_sub(top).and_then(|row| self.rows.get(row));
            Row::gather(-(left as i64), size.width, |first| own.map_or(0, |own| own.word_at(first)))
        });
        Self::of_rows(rows.collect())
    }
}

/// A line for each row, with `#` alive and `.` dead.
impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(out, "{}", row.drawn()))
    }
}
