//! Paths as lists of positions, and where in a run one is optimal.
//!
//! From a P position every move leads to an N position, and an optimal move from there to a P position again. So a path is optimal
//! just where every second position is P, which the automaton shows as a run of ones under each.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Game, Kind, Move, Position, Variant};
use crate::base::{Result, Silent, invalid, require};
use crate::logic::bits;
use crate::solvers::cellular::{Line, Span, World, search};

/// The most rows from a path's first position to its last.
const TALLEST: i64 = 1000;

/// The positions of a path, from its start.
#[derive(Clone)]
pub struct Trail(pub Vec<Position>);

impl Variant {
    /// A position moved by some columns of the automaton and some rows.
    pub fn moved(self, position: Position, columns: i64, rows: i64) -> Position {
        let tokens = if self.kind == Kind::Takeaway { self.ahead() * rows } else { 0 };
        Position { x: position.x + columns + tokens, y: position.y + rows, ..position }
    }

    /// The move from one position to the next, be it legal or not.
    pub fn move_between(self, from: Position, to: Position) -> Move {
        match self.kind {
            Kind::Takeaway => Move::Take { tokens: from.x - to.x, matches: from.y - to.y },
            Kind::Triangle => Move::Place(to),
        }
    }

    /// Positions as they are typed, such as `7,20,5 7,18,1`. Each must follow from the one before by a move that is legal far from the end.
    pub fn parse_trail(self, text: &str) -> Result<Trail> {
        let triples = Self { kind: Kind::Triangle, ..self }.parse_moves(text);
        let triples = triples.map_err(|_| {
            invalid!("a path is a list of positions of three numbers each, such as '7,20,5 7,18,1'")
        })?;
        let positions = triples.into_iter().map(|triple| triple.from([0; 3].into())).collect_vec();
        require!(positions.len() >= 2, "a path needs at least two positions");
        for (&from, &to) in positions.iter().tuple_windows() {
            let down = from.y - to.y;
            require!(
                (1..=TALLEST).contains(&down) && (0..=TALLEST).contains(&from.size),
                "no move of up to {TALLEST} rows leads from {from} to {to}"
            );
            let far = |position| self.moved(position, 1 << 40, 0);
            let mut moves =
                self.choices(far(from), down).map(|choice| self.make_move(far(from), down, choice));
            require!(
                from.size >= self.kind.least_size() && moves.any(|chosen| chosen.from(far(from)) == far(to)),
                "no move leads from {from} to {to}; give the --larsson of the game that the path is from"
            );
        }
        require!(
            positions[0].y - positions[positions.len() - 1].y <= TALLEST,
            "a path may go down at most {TALLEST} rows"
        );
        Ok(Trail(positions))
    }
}

impl Trail {
    pub(super) fn height(&self) -> i64 {
        self.0[0].y - self.0[self.0.len() - 1].y
    }

    pub fn moves(&self, variant: Variant) -> Vec<Move> {
        self.0.iter().tuple_windows().map(|(&from, &to)| variant.move_between(from, to)).collect()
    }

    /// With its start on a `column` of the automaton and on the row `y`.
    pub(super) fn at(&self, game: &Game, column: i64, y: i64) -> Self {
        let start = self.0[0];
        Self(
            self.0
                .iter()
                .map(|&position| game.variant.moved(position, column - game.column(start), y - start.y))
                .collect(),
        )
    }
}

impl std::fmt::Display for Trail {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().map(|position| position.numbers().iter().join(",")).format(" ").fmt(out)
    }
}

impl Game {
    /// The first place at which a path is optimal, among those that start within so many `steps`: the lowest row, and there the leftmost
    /// near the centre of the colouring.
    pub fn locate(&self, trail: &Trail, steps: u64) -> Result<Option<Trail>> {
        let height = trail.height();
        let width = trail.0.iter().map(|&position| self.window(position).width() as i64).sum::<i64>()
            + height * self.variant.ahead();
        // The rows before the present one, the latest first.
        let mut rows: VecDeque<Line> = VecDeque::new();
        search::scan(self.rule(), World::Infinite(self.start()), steps, &Silent, |step, world| {
            let World::Infinite(line) = world else { return None };
            let y = step as i64;
            let spans = rows.iter().chain([line]).map(Line::span);
            let reach = spans
                .fold(line.span(), |all, span| Span::new(all.first.min(span.first), all.last.max(span.last)));
            let reach = reach.widened(width + world.fringe());
            let found = (y >= height).then(|| {
                let columns = (reach.first..=reach.last).step_by(64);
                let candidates = columns.flat_map(|first| {
                    bits::ones(self.alternating(&trail.at(self, first, y), &rows))
                        .map(move |bit| first + bit as i64)
                });
                candidates.map(|column| trail.at(self, column, y)).find(|placed| self.is_legal(placed))
            });
            rows.push_front(line.clone());
            rows.truncate(height as usize + 1);
            found.flatten()
        })
    }

    /// For a path and for the same in the next 63 columns, whether every second position is P. `rows` go back from the one under its start.
    fn alternating(&self, trail: &Trail, rows: &VecDeque<Line>) -> u64 {
        let is_p = |position: &Position| {
            let Span { first, last } = self.window(*position);
            let row = rows.get((trail.0[0].y - position.y) as usize);
            row.map_or(u64::MAX, |row| (first..=last).fold(u64::MAX, |all, x| all & row.word_at(x)))
        };
        let every_second = |first: usize| {
            trail.0.iter().skip(first).step_by(2).fold(u64::MAX, |all, position| all & is_p(position))
        };
        every_second(0) | every_second(1)
    }

    fn is_legal(&self, trail: &Trail) -> bool {
        let mut steps = trail.0.iter().zip(trail.moves(self.variant));
        steps.all(|(&from, chosen)| {
            (self.variant.kind == Kind::Triangle || from.x >= 0) && self.play(from, chosen).is_ok()
        })
    }
}
