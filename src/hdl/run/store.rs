//! What a running process has assigned so far, and the merging of what its branches assign.

use itertools::{EitherOrBoth, Itertools};

use crate::hdl::value::{self, Bit};
use crate::logic::{Graph, Literal};

/// Each bit has a slot for `=` and one for `<=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub bit: usize,
    pub is_blocking: bool,
}

/// What a slot holds, `when` it has been assigned to at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub bit: Bit,
    pub when: Literal,
}

/// The slots that some statements have changed, in their order.
pub type Changes = Vec<(Slot, Written)>;

#[derive(Default)]
pub struct Store {
    /// For `<=` and for `=`, by bit. They grow as needed.
    slots: [Vec<Written>; 2],
    /// What each change has replaced.
    journal: Vec<(Slot, Written)>,
    /// The conditions under which the running statement is reached, each with the journal's length when it was met.
    branches: Vec<(Literal, usize)>,
}

impl Written {
    pub const NEVER: Self = Self { bit: Bit::X, when: Literal::FALSE };

    /// What it holds, or else `old`.
    pub fn over(self, graph: &mut Graph, old: Bit) -> Bit {
        match self.when.value() {
            Some(true) => self.bit,
            Some(false) => old,
            None => value::mux(graph, self.when, self.bit, old),
        }
    }

    pub fn mux(graph: &mut Graph, condition: Literal, yes: Self, no: Self) -> Self {
        let bit = match (yes.when, no.when) {
            _ if condition == Literal::TRUE => yes.bit,
            (Literal::FALSE, _) => no.bit,
            (_, Literal::FALSE) => yes.bit,
            _ => value::mux(graph, condition, yes.bit, no.bit),
        };
        Self { bit, when: graph.mux(condition, yes.when, no.when) }
    }
}

impl Store {
    pub fn get(&self, slot: Slot) -> Written {
        self.slots[usize::from(slot.is_blocking)].get(slot.bit).copied().unwrap_or(Written::NEVER)
    }

    fn put(&mut self, slot: Slot, written: Written) {
        let slots = &mut self.slots[usize::from(slot.is_blocking)];
        slots.resize(slots.len().max(slot.bit + 1), Written::NEVER);
        slots[slot.bit] = written;
    }

    pub fn apply(&mut self, changes: impl IntoIterator<Item = (Slot, Written)>) {
        for (slot, written) in changes {
            let old = self.get(slot);
            if old != written {
                self.journal.push((slot, old));
                self.put(slot, written);
            }
        }
    }

    /// Assigns to a slot, under a `condition`.
    pub fn write(&mut self, graph: &mut Graph, slot: Slot, bit: Bit, condition: Literal) {
        let written = Written::mux(graph, condition, Written { bit, when: Literal::TRUE }, self.get(slot));
        self.apply([(slot, written)]);
    }

    /// The present moment, for [`rewind`](Self::rewind).
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    /// Undoes all changes since a mark, and gives them.
    pub fn rewind(&mut self, mark: usize) -> Changes {
        let slots = self.journal[mark..].iter().map(|&(slot, _)| slot).sorted_unstable().dedup();
        let changes = slots.map(|slot| (slot, self.get(slot))).collect();
        while self.journal.len() > mark
            && let Some((slot, old)) = self.journal.pop()
        {
            self.put(slot, old);
        }
        changes
    }

    /// The changes of `yes` where the `condition` holds, and else those of `no`.
    pub fn merge(&self, graph: &mut Graph, condition: Literal, yes: &Changes, no: &Changes) -> Changes {
        let pairs = yes.iter().merge_join_by(no, |a, b| a.0.cmp(&b.0)).map(|pair| match pair {
            EitherOrBoth::Both(&(slot, yes), &(_, no)) => (slot, yes, no),
            EitherOrBoth::Left(&(slot, yes)) => (slot, yes, self.get(slot)),
            EitherOrBoth::Right(&(slot, no)) => (slot, self.get(slot), no),
        });
        pairs.map(|(slot, yes, no)| (slot, Written::mux(graph, condition, yes, no))).collect()
    }

    /// What follows happens only under this `condition`, until the branch is closed.
    pub fn open_branch(&mut self, condition: Literal) {
        self.branches.push((condition, self.mark()));
    }

    pub fn conditions(&self) -> impl ExactSizeIterator<Item = Literal> {
        self.branches.iter().map(|&(condition, _)| condition)
    }

    /// Closes all but the first `kept` branches.
    pub fn close_branches(&mut self, graph: &mut Graph, kept: usize) {
        for (condition, mark) in self.branches.split_off(kept).into_iter().rev() {
            let changes = self.rewind(mark);
            self.apply(self.merge(graph, condition, &changes, &Changes::new()));
        }
    }
}
