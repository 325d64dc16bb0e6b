//! The games that a rules file can describe, as tables of cells.

use indexmap::IndexSet;
use itertools::Itertools;

use super::Symmetry;
use crate::logic::bits;
use crate::solvers::game::rules::{Board, Outcome, Rules, Side};

/// Sets of cells are masks, and a table that a game does not use is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoardGame {
    pub points: Vec<(u32, u32)>,
    pub start: Board,
    /// A piece may be placed on the first empty cell of any of these. A column is one stack, and so is a single cell.
    pub stacks: Vec<Vec<u64>>,
    /// A side places only while it has fewer pieces on the board.
    pub pieces: u32,
    /// For the human and for the machine.
    pub seats: [Seat; 2],
    pub lines: Vec<u64>,
    /// By cell, those that a chain of pieces may go on to.
    pub neighbours: Vec<u64>,
    pub endings: Endings,
}

/// What differs between the two sides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seat {
    /// By cell, where a piece may go if that is empty.
    pub steps: Vec<u64>,
    /// By cell, where a piece may take an opposing one.
    pub captures: Vec<u64>,
    pub far_row: u64,
    /// The two that are to be joined.
    pub borders: [u64; 2],
}

/// How a game can end. Each result is that of the side that has just moved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Endings {
    pub line: Option<Outcome>,
    pub reach: Option<Outcome>,
    pub connect: Option<Outcome>,
    pub stuck: Option<Outcome>,
}

impl Rules for BoardGame {
    fn points(&self) -> Vec<(u32, u32)> {
        self.points.clone()
    }

    fn start(&self) -> Board {
        self.start
    }

    fn moves(&self, board: Board, mover: Side, boards: &mut Vec<Board>) {
        let own = board.of(mover);
        let other = board.of(mover.other());
        let empty = !board.occupied();
        if !self.stacks.is_empty() && own.count_ones() < self.pieces {
            let tops = self.stacks.iter().filter_map(|stack| stack.iter().find(|&cell| cell & empty != 0));
            boards.extend(tops.map(|cell| board.with(mover, own | cell)));
            return;
        }
        let Seat { steps, captures, .. } = &self.seats[mover as usize];
        for from in bits::ones(own) {
            let within_reach = |table: &[u64]| table.get(from).copied().unwrap_or(0);
            for to in bits::ones(within_reach(steps) & empty | within_reach(captures) & other) {
                boards.push(
                    board.with(mover, own ^ (1 << from | 1 << to)).with(mover.other(), other & !(1 << to)),
                );
            }
        }
    }

    fn ending(&self, board: Board, mover: Side) -> Option<Outcome> {
        let own = board.of(mover);
        let seat = &self.seats[mover as usize];
        let Endings { line, reach, connect, stuck } = self.endings;
        line.filter(|_| self.lines.iter().any(|line| line & !own == 0))
            .or_else(|| reach.filter(|_| own & seat.far_row != 0))
            .or_else(|| connect.filter(|_| self.joins(own, seat.borders)))
            .or_else(|| stuck.filter(|_| self.is_stuck(board, mover.other())))
    }
}

impl BoardGame {
    fn joins(&self, pieces: u64, [first, second]: [u64; 2]) -> bool {
        let mut reached = 0;
        let mut fresh = pieces & first;
        while fresh != 0 {
            reached |= fresh;
            fresh = bits::ones(fresh).fold(0, |near, cell| near | self.neighbours[cell]) & pieces & !reached;
        }
        reached & second != 0
    }

    fn is_stuck(&self, board: Board, side: Side) -> bool {
        let mut boards = Vec::new();
        self.moves(board, side, &mut boards);
        boards.is_empty()
    }

    /// Whether play can come to a side that has no move while a square is still empty. Of a game that is too large to search, it
    /// is taken that it can.
    pub fn may_get_stuck(&self) -> bool {
        const MOST_POSITIONS: usize = 1 << 20;
        let cells = self.points.len() as u32;
        if !self.stacks.is_empty() && self.pieces >= cells {
            return false;
        }
        let mut positions: IndexSet<(Board, Side)> = Side::BOTH.map(|side| (self.start, side)).into();
        let mut boards = Vec::new();
        for index in 0..MOST_POSITIONS {
            let Some(&(board, mover)) = positions.get_index(index) else { return false };
            self.moves(board, mover, &mut boards);
            if boards.is_empty() && board.occupied().count_ones() < cells {
                return true;
            }
            let open = boards.drain(..).filter(|&next| self.ending(next, mover).is_none());
            positions.extend(open.map(|next| (next, mover.other())));
        }
        true
    }

    /// The turns and reflections that leave the start and every rule as they are.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let unmoved = self.moved(&Symmetry::new((0..self.points.len()).collect()));
        let mut symmetries = Symmetry::of_points(&self.points);
        symmetries.retain(|symmetry| self.moved(symmetry) == unmoved);
        symmetries
    }

    /// The rules after the cells have been moved, with every list sorted whose order means nothing.
    fn moved(&self, symmetry: &Symmetry) -> Self {
        let set = |cells: &u64| symmetry.apply_to_mask(*cells);
        let by_cell = |table: &Vec<u64>| {
            let entries = table.iter().enumerate().map(|(cell, cells)| (set(&(1 << cell)), set(cells)));
            entries.sorted().map(|(_, cells)| cells).collect()
        };
        let seats = self.seats.each_ref().map(|seat| {
            let mut borders = seat.borders.each_ref().map(set);
            borders.sort_unstable();
            Seat {
                steps: by_cell(&seat.steps),
                captures: by_cell(&seat.captures),
                far_row: set(&seat.far_row),
                borders,
            }
        });
        Self {
            points: Vec::new(),
            start: symmetry.apply(self.start),
            stacks: self.stacks.iter().map(|stack| stack.iter().map(set).collect()).sorted().collect(),
            seats,
            lines: self.lines.iter().map(set).sorted().dedup().collect(),
            neighbours: by_cell(&self.neighbours),
            ..*self
        }
    }
}
