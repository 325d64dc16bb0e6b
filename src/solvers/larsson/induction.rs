//! Both games solved from their rules alone, row by row from the end. No automaton is used here.
//!
//! The colours are literals of a graph. With constants every gate folds away and the outcomes are plain truth
//! values; with inputs they are circuits, which a prover can hold a player against.

use super::{Kind, Move, Position, Variant};
use crate::logic::{Graph, Literal};
use crate::solvers::cellular::Span;

/// The positions that a player must know: x from 0 to `most_x`, and y and the size up to `most_y`.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub most_x: i64,
    pub most_y: i64,
}

/// For each position that those within some bounds can lead to, whether moving there wins.
pub struct Outcomes {
    variant: Variant,
    bounds: Bounds,
    /// By y, then x from the first of [`columns`](Self::columns), then size.
    rows: Vec<Vec<Literal>>,
}

impl Outcomes {
    /// `black` gives the colour at each x.
    pub fn new(variant: Variant, bounds: Bounds, graph: &mut Graph, black: &dyn Fn(i64) -> Literal) -> Self {
        let mut outcomes = Self { variant, bounds, rows: Vec::new() };
        for y in 0..=bounds.most_y {
            let row = match variant.kind {
                _ if y == 0 => outcomes.last_row(graph, black),
                Kind::Takeaway => outcomes.takeaway_row(graph, y),
                Kind::Triangle => outcomes.triangle_row(graph, y),
            };
            outcomes.rows.push(row);
        }
        outcomes
    }

    /// Whether a move that arrives at `position` is legal and leaves the opponent lost. Above row 0, that is
    /// simply whether the position is P.
    pub fn wins(&self, position: Position) -> Literal {
        let column = position.x - self.columns(position.y).first;
        self.rows[position.y as usize][(column * (self.bounds.most_y + 1) + position.size) as usize]
    }

    /// With constant colours, the winning moves of a position within the bounds.
    pub fn winning_moves(&self, from: Position) -> impl Iterator<Item = Move> {
        self.variant.candidates(from).filter(move |chosen| self.wins(chosen.from(from)) == Literal::TRUE)
    }

    /// The values of x that play can reach on row `y`.
    pub fn columns(&self, y: i64) -> Span {
        let Bounds { most_x, most_y } = self.bounds;
        let descent = most_y - y;
        match self.variant.kind {
            Kind::Takeaway => Span::new(0, most_x),
            // A move goes left by at most h + Γ + 1. Every h but the first is at most the rows that an earlier move
            // went down.
            Kind::Triangle if descent == 0 => Span::new(0, most_x),
            Kind::Triangle => Span::new(
                -most_y - descent * (self.variant.behind() + 1),
                most_x + descent * self.variant.ahead(),
            ),
        }
    }

    /// On row 0 no move is left, so every legal arrival wins.
    fn last_row(&self, graph: &mut Graph, black: &dyn Fn(i64) -> Literal) -> Vec<Literal> {
        let columns = self.columns(0);
        let mut row = Vec::new();
        for (x, size) in itertools::iproduct!(columns.first..=columns.last, 0..=self.bounds.most_y) {
            let covered = self.variant.must_be_white(Position { x, y: 0, size });
            let colours: Vec<Literal> = (covered.first..=covered.last).rev().map(black).collect();
            row.push(!graph.any(&colours));
        }
        row
    }

    /// The take-away game's positions with `y` matches. A larger `size` allows one more token for each number of
    /// matches, so only that move is added.
    fn takeaway_row(&self, graph: &mut Graph, y: i64) -> Vec<Literal> {
        let mut row = Vec::new();
        for x in 0..=self.bounds.most_x {
            let mut can_win = Literal::FALSE;
            for size in 0..=self.bounds.most_y {
                let from = Position { x, y, size };
                for matches in 1..=y {
                    let choices = self.variant.choices(from, matches);
                    let new = if size == 0 { *choices.start() } else { *choices.end() };
                    for tokens in new..=*choices.end() {
                        can_win = graph.or(can_win, self.wins(Move::Take { tokens, matches }.from(from)));
                    }
                }
                row.push(!can_win);
            }
        }
        row
    }

    /// Each step in h lengthens the sensor by one cell.
    fn triangle_row(&self, graph: &mut Graph, y: i64) -> Vec<Literal> {
        let below = self.columns(y - 1);
        let mut winning_apexes = Vec::new();
        for x in below.first..=below.last {
            let triangles: Vec<Literal> =
                (0..y).map(|size| self.wins(Position { x, y: y - 1 - size, size })).collect();
            winning_apexes.push(graph.any(&triangles));
        }
        let columns = self.columns(y);
        let mut row = Vec::new();
        for x in columns.first..=columns.last {
            let mut can_win = Literal::FALSE;
            for size in 0..=self.bounds.most_y {
                let sensor = self.variant.choices(Position { x, y, size }, 1);
                let last_new = if size == 0 { *sensor.end() } else { *sensor.start() };
                // A sensor that reaches further left belongs to a triangle that play cannot place.
                for apex in below.first.max(*sensor.start())..=last_new {
                    can_win = graph.or(can_win, winning_apexes[(apex - below.first) as usize]);
                }
                row.push(!can_win);
            }
        }
        row
    }
}
