//! What an automaton runs on: a finite row, or the infinite line with a periodic background on each side.

use serde::{Deserialize, Serialize};

use super::kernel::{evolve, stride};
use super::row::Row;
use super::rule::Rule;
use crate::logic::bits::mask;

/// The places from `first` to `last`, both included. Cell 0 of a row is at x = 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: i64,
    pub last: i64,
}

impl Span {
    pub fn new(first: i64, last: i64) -> Self {
        Self { first, last }
    }

    pub fn width(self) -> usize {
        (self.last - self.first + 1).max(0) as usize
    }

    pub fn shifted(self, by: i64) -> Self {
        Self::new(self.first + by, self.last + by)
    }

    /// With `margin` more cells on each side.
    pub fn widened(self, margin: i64) -> Self {
        Self::new(self.first - margin, self.last + margin)
    }

    /// The cells on which these depend, `steps` steps earlier.
    pub fn causes(self, rule: Rule, steps: u64) -> Self {
        Self::new(
            self.first - rule.left() as i64 * steps as i64,
            self.last + rule.right() as i64 * steps as i64,
        )
    }

    /// The cells that depend on these, `steps` steps later.
    pub fn effects(self, rule: Rule, steps: u64) -> Self {
        Self::new(
            self.first - rule.right() as i64 * steps as i64,
            self.last + rule.left() as i64 * steps as i64,
        )
    }
}

/// What lies beyond the ends of a finite row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    let start = leap(rule, row, edge, steps % stride(rule));
    (0..steps / stride(rule)).fold(start, |row, _| leap(rule, &row, edge, stride(rule)))
}

/// The same, for no more steps than one stride.
fn leap(rule: Rule, row: &Row, edge: Edge, steps: u64) -> Row {
    let words = match edge {
        Edge::Zero => evolve(rule, steps, 0, row.words().len(), Some(row.len()), |at| row.word_at(at)),
        Edge::Wrap => evolve(rule, steps, 0, row.words().len(), None, |at| row.cyclic_word_at(at)),
    };
    Row::from_words(words, row.len())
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
        Span::new(self.start, self.start + self.centre.len() as i64 - 1)
    }

    /// The 64 cells from `x` on.
    #[inline]
    pub fn word_at(&self, x: i64) -> u64 {
        let in_left = mask((self.start - x).clamp(0, 64) as usize);
        let in_right = !mask((self.span().last + 1 - x).clamp(0, 64) as usize);
        let mut word = self.centre.word_at(x - self.start);
        for (background, share) in [(&self.left, in_left), (&self.right, in_right)] {
            if share != 0 {
                word |= background.cyclic_word_at(x) & share;
            }
        }
        word
    }

    pub fn cell(&self, x: i64) -> bool {
        self.word_at(x) & 1 == 1
    }

    pub fn window(&self, span: Span) -> Row {
        Row::gather(span.first, span.width(), |x| self.word_at(x))
    }

    /// Whether a span, however long, holds only zeros.
    pub fn is_zero(&self, span: Span) -> bool {
        let centre = self.span();
        // One period of a background says it all.
        let before = span.last.min(centre.first - 1);
        let after = span.first.max(centre.last + 1);
        let parts = [
            Span::new(span.first.max(before - self.left.len() as i64), before),
            Span::new(span.first.max(centre.first), span.last.min(centre.last)),
            Span::new(after, span.last.min(after + self.right.len() as i64)),
        ];
        parts.into_iter().all(|part| self.window(part).is_zero())
    }

    /// Takes steps. Only the cells in `wanted` will be right, which saves work; `None` wants them all.
    pub fn advance(&mut self, rule: Rule, mut steps: u64, wanted: Option<Span>) {
        while steps > 0 {
            let leap = steps.min(stride(rule));
            steps -= leap;
            let mut span = self.span().effects(rule, leap);
            if let Some(needed) = wanted.map(|wanted| wanted.causes(rule, steps)) {
                span.first = span.first.clamp(needed.first, needed.last + 1);
                span.last = span.last.clamp(needed.first - 1, needed.last);
            }
            let words = evolve(rule, leap, span.first, span.width().div_ceil(64), None, |x| self.word_at(x));
            self.left = advance(rule, &self.left, Edge::Wrap, leap);
            self.right = advance(rule, &self.right, Edge::Wrap, leap);
            self.set_centre(span.first, &words);
        }
    }

    /// Makes `words`, which start at `first`, the centre. Those that are only background are dropped, so that
    /// a glider costs the same for ever.
    fn set_centre(&mut self, first: i64, words: &[u64]) {
        let differs =
            |side: &Row, index: usize| words[index] != side.cyclic_word_at(first + 64 * index as i64);
        let from = (0..words.len()).find(|&index| differs(&self.left, index)).unwrap_or(words.len());
        let to =
            (from..words.len()).rfind(|&index| differs(&self.right, index)).map_or(from, |index| index + 1);
        self.start = first + 64 * from as i64;
        self.centre = Row::from_words(words[from..to].into(), 64 * (to - from));
    }
}

/// A background turned so that its cell 0 lies at x = 0, if a copy of `row` is to begin at `start`.
fn phased(row: &Row, start: i64) -> Row {
    Row::gather(-start, row.len(), |at| row.cyclic_word_at(at))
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
            Self::Finite(row, _) => Span::new(1, row.len() as i64),
            Self::Infinite(line) => line.span(),
        }
    }

    pub fn window(&self, span: Span) -> Row {
        match self {
            Self::Finite(row, Edge::Zero) => Row::gather(span.first - 1, span.width(), |at| row.word_at(at)),
            Self::Finite(row, Edge::Wrap) => {
                Row::gather(span.first - 1, span.width(), |at| row.cyclic_word_at(at))
            }
            Self::Infinite(line) => line.window(span),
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
