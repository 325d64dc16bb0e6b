//! Both games solved by running the automaton, by Larsson's theorems.

use itertools::Itertools;

use super::{Game, Kind, Move, Position};
use crate::base::{Result, Silent, require};
use crate::solvers::cellular::{Future, Line, Row, Rule, Span, WIDEST_ROW, World, diagram};

/// This many of the last rows are kept. Few runs of zeros are taller.
const RECENT: u64 = 64;

/// Some rows of the automaton, and for each the columns whose position is P.
pub struct Map {
    pub automaton: Vec<Row>,
    pub p_positions: Vec<Row>,
}

/// A 0 of a row, with the length of the unbroken run of zeros from there back towards row 0.
struct Zero {
    x: i64,
    height: i64,
}

impl Game {
    /// The automaton that the game emulates.
    pub fn rule(&self) -> Rule {
        Rule::Larsson(self.variant.larsson)
    }

    /// Its row 0.
    pub fn start(&self) -> Line {
        if self.variant.kind == Kind::Takeaway { self.line.cut() } else { self.line.clone() }
    }

    /// The automaton's column that a position stands on.
    pub fn column(&self, position: Position) -> i64 {
        if self.variant.kind == Kind::Takeaway {
            position.x - self.variant.ahead() * position.y
        } else {
            position.x
        }
    }

    /// The cells of row y - 1 that are all 1 exactly if the position is P.
    pub fn window(&self, position: Position) -> Span {
        let column = self.column(position);
        let length = position.size + 1 - self.variant.kind.least_size();
        Span::new(column - length - self.variant.behind(), column + self.variant.ahead())
    }

    /// Every winning move, in order. There is none exactly if the position is P.
    pub fn winning_moves(&self, position: Position) -> Result<Vec<Move>> {
        let Position { x, y, .. } = position;
        if y == 0 {
            return Ok(Vec::new());
        }
        let zeros = zeros(self.rule(), &self.start(), y as u64 - 1, self.window(position))?;
        let winning = zeros.into_iter().map(|zero| {
            let choice = match self.variant.kind {
                Kind::Takeaway => x.min(x - zero.x - self.variant.ahead() * (y - zero.height)),
                Kind::Triangle => zero.x,
            };
            self.variant.make_move(position, zero.height, choice)
        });
        Ok(winning.sorted().dedup().collect())
    }

    /// Rows 0 to `steps` within `span`, for positions of one `size`.
    pub fn map(&self, span: Span, steps: u64, size: i64) -> Result<Map> {
        let origin = Position { x: 0, y: 0, size };
        self.variant.admit(origin, 0)?;
        require!(span.width() <= WIDEST_ROW / 4, "the window is too wide to draw");
        let window = self.window(origin);
        let seen = Span::new(span.first + window.first, span.last + window.last);
        let wide = diagram::rows(self.rule(), World::Infinite(self.start()), steps, seen, false, &Silent)?;
        let mut map = Map { automaton: Vec::new(), p_positions: Vec::new() };
        for (y, row) in (0..).zip(&wide) {
            map.automaton.push(Row::gather(-window.first, span.width(), |at| row.word_at(at)));
            let lost = match y {
                0 => vec![true; span.width()],
                _ => all_ones(&wide[y as usize - 1], window.width()),
            };
            // A heap cannot have fewer than no tokens.
            let least = if self.variant.kind == Kind::Takeaway {
                self.column(Position { x: 0, y, size })
            } else {
                i64::MIN
            };
            map.p_positions
                .push((span.first..).zip(lost).map(|(column, lost)| lost && column >= least).collect());
        }
        Ok(map)
    }
}

/// For each place where `length` cells of a row start, whether they are all 1.
fn all_ones(row: &Row, length: usize) -> Vec<bool> {
    let runs = row.cells().scan(0, |run, alive| {
        *run = if alive { *run + 1 } else { 0 };
        Some(*run)
    });
    runs.skip(length - 1).map(|run| run >= length).collect()
}

/// The zeros within a span of row `y`.
fn zeros(rule: Rule, start: &Line, y: u64, span: Span) -> Result<Vec<Zero>> {
    let mut future = Future::new(rule, start, y, span);
    let recent = RECENT.min(y);
    let wide = span.causes(rule, recent);
    // As a line of its own, the wide span starts at x = 1.
    let mut line = Line::on_zeros(future.window(y - recent, wide)?);
    let mut rows = Vec::new();
    for step in 0..=recent {
        line.advance(rule, step.min(1), None);
        rows.push(line.window(span.shifted(1 - wide.first)));
    }
    let mut found = Vec::new();
    let mut height = None;
    for (index, x) in (span.first..=span.last).enumerate() {
        let seen = rows.iter().rev().take_while(|row| !row.get(index)).count() as u64;
        // Zeros side by side belong to one triangle, and so have one height.
        height = match height {
            _ if seen == 0 => None,
            None if seen > recent => Some(tall(&mut future, x, y, seen)?),
            _ => height.or(Some(seen)),
        };
        found.extend(height.map(|height| Zero { x, height: height as i64 }));
    }
    Ok(found)
}

/// The height of the run of zeros that ends at `x` on row `y`, which is known to be `least` or more. It is m
/// or more exactly if the row m - 1 earlier has m zeros ending at `x`.
fn tall(future: &mut Future, x: i64, y: u64, mut least: u64) -> Result<u64> {
    let mut most = y + 1;
    while least < most {
        let m = (least + most).div_ceil(2);
        if future.is_zero(y + 1 - m, Span::new(x + 1 - m as i64, x))? { least = m } else { most = m - 1 }
    }
    Ok(least)
}
