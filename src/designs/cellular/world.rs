//! What an automaton runs on: a finite row, or the infinite line with a periodic background on each side.

use serde::{Deserialize, Serialize};

use super::kernel::{evolve, stride};
use super::row::Row;
use super::rule::Rule;

/// The places from the first to the second, both included. Cell 0 of a row is at x = 1.
pub type Span = (i64, i64);

/// What lies beyond the ends of a finite row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    /// Cells that are always 0
    Zero,
    /// The other end
    #[default]
    Wrap,
}

/// A finite row some steps later.
pub fn advance(rule: Rule, row: &Row, edge: Edge, steps: u64) -> Row {
    let leap = |row: &Row, steps: u64| {
        let words = match edge {
            Edge::Zero => evolve(rule, steps, 0, row.words().len(), Some(row.len()), |at| row.word_at(at)),
            Edge::Wrap => evolve(rule, steps, 0, row.words().len(), None, |at| row.cyclic_word_at(at)),
        };
        Row::from_words(words, row.len())
    };
    (0..steps / stride(rule)).fold(leap(row, steps % stride(rule)), |row, _| leap(&row, stride(rule)))
}

/// A doubly infinite string.
#[derive(Clone, Debug)]
pub struct Line {
    /// Left of the centre, the cell at x is this row's cell x, counted round and round.
    pub left: Row,
    pub right: Row,
    /// Where the centre starts.
    start: i64,
    centre: Row,
}

impl Line {
    /// `L|C|R`: C at x = 1.., copies of R after it, and copies of L before it. L and R are not empty.
    pub fn new(left: &Row, centre: Row, right: &Row) -> Self {
        let phased = |row: &Row, start: i64| Row::gather(-start, row.len(), |at| row.cyclic_word_at(at));
        Self { left: phased(left, 1), right: phased(right, 1 + centre.len() as i64), start: 1, centre }
    }

    pub fn on_zeros(centre: Row) -> Self {
        let zero = Row::from_iter([false]);
        Self::new(&zero, centre, &zero)
    }

    /// A line that has not been stepped, with every cell at x <= 0 set to 0.
    pub fn cut(&self) -> Self {
        Self { left: Row::from_iter([false]), ..self.clone() }
    }

    /// Outside this, there is only background.
    pub fn span(&self) -> Span {
        (self.start, self.start + self.centre.len() as i64 - 1)
    }

    /// The 64 cells from `x` on.
    #[inline]
    pub fn word_at(&self, x: i64) -> u64 {
        let below = |bound: i64| crate::logic::mask((bound - x).clamp(0, 64) as usize);
        let (left, right) = (below(self.start), !below(self.span().1 + 1));
        let side = |row: &Row, share: u64| if share == 0 { 0 } else { row.cyclic_word_at(x) & share };
        side(&self.left, left) | self.centre.word_at(x - self.start) | side(&self.right, right)
    }

    pub fn window(&self, (first, last): Span) -> Row {
        Row::gather(first, (last - first + 1).max(0) as usize, |x| self.word_at(x))
    }

    /// Whether a span, however long, holds only zeros.
    pub fn is_zero(&self, (first, last): Span) -> bool {
        let (start, end) = self.span();
        // One period of a background says it all.
        let (before, after) = (last.min(start - 1), first.max(end + 1));
        let left = (first.max(before - self.left.len() as i64), before);
        let right = (after, last.min(after + self.right.len() as i64));
        [left, (first.max(start), last.min(end)), right].into_iter().all(|span| self.window(span).is_zero())
    }

    /// Takes steps. Only the cells in `wanted` will be right, which saves work; `None` wants them all.
    pub fn advance(&mut self, rule: Rule, mut steps: u64, wanted: Option<Span>) {
        let (left, right) = (rule.reach().0 as i64, rule.reach().1 as i64);
        while steps > 0 {
            let leap = steps.min(stride(rule));
            steps -= leap;
            let (mut first, mut last) =
                (self.start - right * leap as i64, self.span().1 + left * leap as i64);
            if let Some((low, high)) = wanted {
                let cone = (low - left * steps as i64, high + right * steps as i64);
                (first, last) = (first.clamp(cone.0, cone.1 + 1), last.clamp(cone.0 - 1, cone.1));
            }
            let words = evolve(rule, leap, first, ((last - first + 1) as usize).div_ceil(64), None, |x| {
                self.word_at(x)
            });
            (self.left, self.right) =
                (advance(rule, &self.left, Edge::Wrap, leap), advance(rule, &self.right, Edge::Wrap, leap));
            // Words that are only background are dropped, so a glider costs the same for ever.
            let differs = |side: &Row, at: usize| words[at] != side.cyclic_word_at(first + 64 * at as i64);
            let from = (0..words.len()).find(|&at| differs(&self.left, at)).unwrap_or(words.len());
            let to = (from..words.len()).rfind(|&at| differs(&self.right, at)).map_or(from, |at| at + 1);
            (self.start, self.centre) =
                (first + 64 * from as i64, Row::from_words(words[from..to].into(), 64 * (to - from)));
        }
    }
}

#[derive(Clone, Debug)]
pub enum World {
    Finite(Row, Edge),
    Infinite(Line),
}

impl World {
    pub fn advance(&mut self, rule: Rule, steps: u64) {
        match self {
            Self::Finite(row, edge) => *row = advance(rule, row, *edge, steps),
            Self::Infinite(line) => line.advance(rule, steps, None),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Finite(row, _) => (1, row.len() as i64),
            Self::Infinite(line) => line.span(),
        }
    }

    pub fn window(&self, (first, last): Span) -> Row {
        let len = (last - first + 1).max(0) as usize;
        match self {
            Self::Finite(row, Edge::Zero) => Row::gather(first - 1, len, |at| row.word_at(at)),
            Self::Finite(row, Edge::Wrap) => Row::gather(first - 1, len, |at| row.cyclic_word_at(at)),
            Self::Infinite(line) => line.window((first, last)),
        }
    }

    /// How far beyond its span one must look to have seen all of the background.
    pub fn fringe(&self) -> i64 {
        match self {
            Self::Finite(..) => 0,
            Self::Infinite(line) => (line.left.len() + line.right.len()) as i64,
        }
    }
}
