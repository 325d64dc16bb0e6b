//! Triomino Tetris, after Jentsch and Nehaniv. The rules are a reconstruction from their paper.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::rules::{Automaton, State};
use crate::error::{Result, bad, require};
use crate::logic::mask;

/// An L is named after the place of its elbow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize)]
#[value(rename_all = "UPPER")]
#[serde(rename_all = "UPPERCASE")]
pub enum Piece {
    V,
    Sw,
    Se,
    Nw,
    Ne,
    H,
}

impl Piece {
    pub const DEFAULT: [Self; 5] = [Self::V, Self::Sw, Self::Se, Self::Nw, Self::Ne];

    /// Row masks from the bottom up, bit 0 leftmost.
    pub fn rows(self) -> &'static [u64] {
        [&[1, 1, 1][..], &[3, 1], &[3, 2], &[1, 3], &[2, 3], &[7]][self as usize]
    }

    fn width(self) -> usize {
        self.rows().iter().map(|row| row.ilog2() as usize + 1).max().unwrap_or(0)
    }
}

/// What a loss leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    /// A state of its own, which no event leaves
    #[default]
    Standard,
    /// The empty board
    Periodic,
}

/// A piece, and its leftmost column.
#[derive(Clone, Copy, Debug)]
pub struct Event(pub Piece, pub usize);

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", format!("{:?}", self.0).to_uppercase(), self.1)
    }
}

/// The filled cells, row by row from the bottom left; `None` once the game is over.
pub type Position = Option<u64>;

#[derive(Clone, Debug)]
pub struct Tetris {
    pub width: usize,
    pub height: usize,
    variant: Variant,
    pub events: Vec<Event>,
}

impl Tetris {
    pub fn new(size: &str, variant: Variant, pieces: &[Piece]) -> Result<Self> {
        let numbers = size
            .split(['x', 'X', '×'])
            .map(|number| number.trim().parse::<u8>().ok().filter(|&number| number > 0));
        let Some((Some(width), Some(height))) = numbers.map(|number| number.map(usize::from)).collect_tuple()
        else {
            return Err(bad!("--size is columns x rows, such as 3x4, not {size:?}"));
        };
        require!(
            width * height <= 63,
            "a board has at most 63 cells, not {}; choose a smaller --size",
            width * height
        );
        require!(pieces.iter().all_unique(), "--pieces names a piece twice; list each once");
        let events = pieces.iter().flat_map(|&piece| {
            (0..(width + 1).saturating_sub(piece.width())).map(move |column| Event(piece, column))
        });
        let tetris = Self { width, height, variant, events: events.collect() };
        require!(
            !tetris.events.is_empty(),
            "no piece fits a board {width} wide; widen it, or add V to --pieces"
        );
        Ok(tetris)
    }

    pub fn drop(&self, position: Position, Event(piece, column): Event) -> Position {
        let (cells, full) = (position?, mask(self.width));
        let row = |at: usize| if at < self.height { cells >> (at * self.width) & full } else { 0 };
        let hits =
            |bottom: usize| (bottom..).zip(piece.rows()).any(|(at, part)| row(at) & part << column != 0);
        let rest = (0..self.height).rfind(|&bottom| hits(bottom)).map_or(0, |blocked| blocked + 1);
        if rest + piece.rows().len() > self.height {
            return (self.variant == Variant::Periodic).then_some(0);
        }
        let part = |at: usize| {
            at.checked_sub(rest).and_then(|at| piece.rows().get(at)).map_or(0, |part| part << column)
        };
        let kept = (0..self.height).rev().map(|at| row(at) | part(at)).filter(|&row| row != full);
        Some(kept.fold(0, |cells, row| cells << self.width | row))
    }

    /// The positions that can be reached, numbered breadth first from the empty board.
    pub fn automaton(self, limits: &Limits) -> Result<Automaton> {
        let (mut positions, mut numbers) = (vec![Some(0)], FxHashMap::from_iter([(Some(0), 0)]));
        let mut generators = vec![Vec::new(); self.events.len()];
        while let Some(&position) = positions.get(generators[0].len()) {
            for (images, &event) in generators.iter_mut().zip(&self.events) {
                let next = self.drop(position, event);
                images.push(*numbers.entry(next).or_insert_with(|| {
                    positions.push(next);
                    (positions.len() - 1) as State
                }));
            }
            limits.states(positions.len())?;
        }
        Ok(Automaton { generators, game: Some((self, positions)) })
    }

    /// The rows from the top down: `#` filled, `.` empty, and `X` throughout once the game is over.
    pub fn picture(&self, position: Position) -> Vec<String> {
        let mark = |cell: usize| position.map_or('X', |cells| if cells >> cell & 1 == 1 { '#' } else { '.' });
        (0..self.height)
            .rev()
            .map(|row| (0..self.width).map(|column| mark(row * self.width + column)).collect())
            .collect()
    }
}
