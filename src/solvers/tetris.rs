//! Triomino Tetris, after Jentsch and Nehaniv. The rules are a reconstruction from their paper.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::semigroup::{Automaton, Budget, State};
use crate::base::{Result, invalid, require};
use crate::logic::bits::mask;

/// An L is named after the place of its elbow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "UPPERCASE"))]
#[strum(serialize_all = "UPPERCASE")]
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
        match self {
            Self::V => &[0b1, 0b1, 0b1],
            Self::Sw => &[0b11, 0b01],
            Self::Se => &[0b11, 0b10],
            Self::Nw => &[0b01, 0b11],
            Self::Ne => &[0b10, 0b11],
            Self::H => &[0b111],
        }
    }

    fn width(self) -> usize {
        self.rows().iter().map(|row| row.ilog2() as usize + 1).max().unwrap_or(0)
    }
}

/// What a loss leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    /// A state of its own, which no event leaves
    #[default]
    Standard,
    /// The empty board
    Periodic,
}

/// A drop.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub piece: Piece,
    /// The leftmost column of the piece.
    pub column: usize,
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.piece, self.column)
    }
}

/// The filled cells, row by row from the bottom left; `None` once the game is over.
pub type Position = Option<u64>;

/// One bit of a word is left over, for hardware to say that the game is over.
const MOST_CELLS: usize = 63;

/// The game as an automaton. States are numbered breadth first from the empty board.
#[derive(Clone, Debug)]
pub struct StateSpace {
    pub tetris: Tetris,
    /// The board of each state.
    pub positions: Vec<Position>,
    pub automaton: Automaton,
}

impl StateSpace {
    pub fn picture(&self, state: State) -> Vec<String> {
        self.tetris.picture(self.positions[usize::from(state)])
    }
}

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
            return Err(invalid!("--size is columns x rows, such as 3x4, not {size:?}"));
        };
        require!(
            width * height <= MOST_CELLS,
            "a board has at most {MOST_CELLS} cells, not {}; choose a smaller --size",
            width * height
        );
        require!(pieces.iter().all_unique(), "--pieces names a piece twice; list each once");
        let events = pieces.iter().flat_map(|&piece| {
            (0..(width + 1).saturating_sub(piece.width())).map(move |column| Event { piece, column })
        });
        let tetris = Self { width, height, variant, events: events.collect() };
        require!(
            !tetris.events.is_empty(),
            "no piece fits a board {width} wide; widen it, or add V to --pieces"
        );
        Ok(tetris)
    }

    pub fn drop(&self, position: Position, event: Event) -> Position {
        let cells = position?;
        let full = mask(self.width);
        let mut rows = (0..self.height).map(|row| cells >> (row * self.width) & full).collect_vec();
        let piece = event.piece.rows().iter().map(|part| part << event.column);
        let blocked = (0..self.height)
            .rfind(|&bottom| rows[bottom..].iter().zip(piece.clone()).any(|(row, part)| row & part != 0));
        let bottom = blocked.map_or(0, |blocked| blocked + 1);
        if bottom + piece.len() > self.height {
            return (self.variant == Variant::Periodic).then_some(0);
        }
        for (row, part) in rows[bottom..].iter_mut().zip(piece) {
            *row |= part;
        }
        Some(
            rows.into_iter().rev().filter(|&row| row != full).fold(0, |cells, row| cells << self.width | row),
        )
    }

    pub fn explore(self, budget: &Budget) -> Result<StateSpace> {
        let mut positions = vec![Some(0)];
        let mut numbers = FxHashMap::from_iter([(Some(0), 0)]);
        let mut generators = vec![Vec::new(); self.events.len()];
        while let Some(&position) = positions.get(generators[0].len()) {
            for (images, &event) in generators.iter_mut().zip(&self.events) {
                let next = self.drop(position, event);
                images.push(*numbers.entry(next).or_insert_with(|| {
                    positions.push(next);
                    (positions.len() - 1) as State
                }));
            }
            budget.states(positions.len())?;
        }
        let event_names = self.events.iter().map(Event::to_string).collect();
        Ok(StateSpace { tetris: self, positions, automaton: Automaton { generators, event_names } })
    }

    /// The rows from the top down: `#` filled, `.` empty, and `X` throughout once the game is over.
    pub fn picture(&self, position: Position) -> Vec<String> {
        let marks = (0..self.width * self.height).map(|cell| match position {
            None => 'X',
            Some(cells) if cells >> cell & 1 == 1 => '#',
            Some(_) => '.',
        });
        marks.collect_vec().chunks(self.width).rev().map(String::from_iter).collect()
    }
}
