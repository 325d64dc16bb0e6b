//! The far future of a line: by memoised blocks while they pay, and by plain stepping when they do not.

use std::collections::BTreeMap;

use super::blocks::Blocks;
use super::kernel::stride;
use super::row::Row;
use super::rule::Rule;
use super::world::{Line, Span};
use crate::base::{Result, require};

/// The largest step count, and the largest distance from x = 0.
pub const FARTHEST: u64 = 1 << 40;
/// The most cell updates of plain stepping: some minutes' work.
const MOST_UPDATES: u128 = 1 << 46;
/// The most entries that blocks may take: about 400 MB.
const MOST_ENTRIES: usize = 7 << 20;
/// Plain stepping does about this many updates in the time of four entries.
const UPDATES_PER_ENTRY: u128 = 100_000;
/// After so many strides, plain stepping drops the cells that can no longer reach the span.
const STRIDES_IN_A_LEAP: u64 = 16;
/// The most lines that are kept for plain stepping to go on from.
const MOST_KNOWN: usize = 64;

pub fn affordable(updates: u128) -> Result<()> {
    require!(
        updates <= MOST_UPDATES,
        "this takes {:.1e} cell updates, and the limit is {:.1e}; ask for fewer steps",
        updates as f64,
        MOST_UPDATES as f64
    );
    Ok(())
}

/// Answers for a span at a last step, and for all that it depends on.
pub struct Future {
    rule: Rule,
    steps: u64,
    span: Span,
    /// An upper bound on the cell updates that plain stepping would take.
    updates: u128,
    blocks: Option<Blocks>,
    /// Lines by their step, from which plain stepping can go on.
    known: BTreeMap<u64, Line>,
}

impl Future {
    pub fn new(rule: Rule, line: &Line, steps: u64, span: Span) -> Self {
        let spread = (rule.left() + rule.right()) as u128;
        let mean_width = span.width().min(line.span().width()) as u128 + spread * u128::from(steps) / 2;
        let updates = u128::from(steps) * (mean_width + (line.left.len() + line.right.len()) as u128);
        let entries = (updates / UPDATES_PER_ENTRY).min(MOST_ENTRIES as u128) as usize;
        Self::with_budget(rule, line, steps, span, updates, entries)
    }

    pub(super) fn with_budget(
        rule: Rule,
        line: &Line,
        steps: u64,
        span: Span,
        updates: u128,
        budget: usize,
    ) -> Self {
        let blocks = Blocks::new(rule, line, steps, span.causes(rule, steps), budget);
        Self { rule, steps, span, updates, blocks, known: [(0, line.clone())].into() }
    }

    pub fn window(&mut self, step: u64, span: Span) -> Result<Row> {
        match self.blocks.as_mut().and_then(|blocks| blocks.words(step, span)) {
            Some(words) => Ok(Row::from_words(words, span.width())),
            None => Ok(self.stepped(step)?.window(span)),
        }
    }

    pub fn is_zero(&mut self, step: u64, span: Span) -> Result<bool> {
        match self.blocks.as_mut().and_then(|blocks| blocks.is_zero(step, span)) {
            Some(zero) => Ok(zero),
            None => Ok(self.stepped(step)?.is_zero(span)),
        }
    }

    fn stepped(&mut self, step: u64) -> Result<&Line> {
        self.blocks = None;
        affordable(self.updates).map_err(|error| error.at("the pattern is too irregular to jump ahead"))?;
        let (mut now, mut line) = self
            .known
            .range(..=step)
            .next_back()
            .map(|(&now, line)| (now, line.clone()))
            .expect("step 0 is known");
        while now < step {
            let leap = (step - now).min(STRIDES_IN_A_LEAP * stride(self.rule));
            now += leap;
            line.advance(self.rule, leap, Some(self.span.causes(self.rule, self.steps - now)));
        }
        if self.known.len() > MOST_KNOWN {
            self.known.split_off(&1);
        }
        Ok(self.known.entry(step).or_insert(line))
    }
}
