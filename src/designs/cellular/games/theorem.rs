//! Both games solved by running the automaton, by Larsson's theorems.

use itertools::Itertools;

use super::rules::{Game, Kind, Move, Position};
use crate::designs::cellular::future::{Future, cone};
use crate::designs::cellular::row::Row;
use crate::designs::cellular::rule::Rule;
use crate::designs::cellular::world::{Line, Span};
use crate::error::Result;

/// This many of the last rows are kept. Few runs of zeros are taller.
const RECENT: u64 = 64;

impl Game {
    /// Row 0 of the automaton that the game emulates.
    pub fn start(&self) -> Line {
        if self.kind == Kind::Takeaway { self.line.cut() } else { self.line.clone() }
    }

    /// The cells of row y - 1 that are all 1 exactly if the position is P.
    pub fn window(&self, [x, y, last]: Position) -> Span {
        let (ahead, behind) = self.parameters();
        match self.kind {
            Kind::Takeaway => (x - ahead * y - last - behind, x - ahead * y + ahead),
            Kind::Triangle => (x - last - behind - 1, x + ahead),
        }
    }

    /// Every winning move, in order. There is none exactly if the position is P.
    pub fn winning_moves(&self, position: Position) -> Result<Vec<Move>> {
        let [x, y, _] = position;
        if y == 0 {
            return Ok(Vec::new());
        }
        let zeros = zeros(Rule::Larsson(self.larsson), &self.start(), y as u64 - 1, self.window(position))?;
        let winning = zeros.into_iter().map(|(u, m)| match self.kind {
            Kind::Takeaway => [x.min(x - u - self.parameters().0 * (y - m)), m, 0],
            Kind::Triangle => [u, y - m, m - 1],
        });
        Ok(winning.sorted().dedup().collect())
    }
}

/// Each 0 of a span of row `y`, with the length of the unbroken run of zeros from there back towards row 0.
fn zeros(rule: Rule, start: &Line, y: u64, span: Span) -> Result<Vec<(i64, i64)>> {
    let mut future = Future::new(rule, start, y, span);
    let recent = RECENT.min(y);
    let wide = cone(rule, span, recent);
    // As a line of its own, the wide span starts at x = 1.
    let mut line = Line::on_zeros(future.window(y - recent, wide)?);
    let row = |step: u64| {
        line.advance(rule, step.min(1), None);
        line.window((span.0 - wide.0 + 1, span.1 - wide.0 + 1))
    };
    let rows: Vec<Row> = (0..=recent).map(row).collect();
    let (mut found, mut height) = (Vec::new(), None);
    for (at, u) in (span.0..=span.1).enumerate() {
        let seen = rows.iter().rev().take_while(|row| !row.get(at)).count() as u64;
        // Zeros side by side belong to one triangle, and so have one height.
        height = match height {
            _ if seen == 0 => None,
            None if seen > recent => Some(tall(&mut future, u, y, seen)?),
            _ => height.or(Some(seen)),
        };
        found.extend(height.map(|height| (u, height as i64)));
    }
    Ok(found)
}

/// The height of a run that is known to be `least` or more. It is m or more exactly if the row m - 1 earlier
/// has m zeros ending at u.
fn tall(future: &mut Future, u: i64, y: u64, mut least: u64) -> Result<u64> {
    let mut most = y + 1;
    while least < most {
        let m = (least + most).div_ceil(2);
        if future.is_zero(y + 1 - m, (u + 1 - m as i64, u))? { least = m } else { most = m - 1 }
    }
    Ok(least)
}
