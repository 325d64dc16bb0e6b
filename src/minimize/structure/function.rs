//! One output to be built: a function with don't-cares, of some signals of a graph.

use itertools::Itertools;

use super::truth::Truth;
use crate::logic::Literal;

#[derive(Clone)]
pub struct Function {
    /// The signal on each input of the tables.
    pub wires: Vec<Literal>,
    /// The rows that must be 1. This is also the function with every don't-care at 0.
    pub on: Truth,
    /// The rows that must be 0.
    pub off: Truth,
}

impl Function {
    /// With no don't-cares.
    pub fn exactly(wires: Vec<Literal>, on: Truth) -> Self {
        Self { wires, off: !&on, on }
    }

    /// Another function of the same signals.
    pub fn with(&self, on: Truth, off: Truth) -> Self {
        Self { wires: self.wires.clone(), on, off }
    }

    pub fn inverted_if(&self, condition: bool) -> Self {
        if condition { self.with(self.off.clone(), self.on.clone()) } else { self.clone() }
    }

    pub fn has_dont_cares(&self) -> bool {
        self.off != !&self.on
    }

    /// Whether a table must be inverted to give this function; `None` if it gives it in neither polarity.
    pub fn polarity_of(&self, table: &Truth) -> Option<bool> {
        [false, true].into_iter().find(|&is_inverted| {
            let [ones, zeros] = if is_inverted { [&self.off, &self.on] } else { [&self.on, &self.off] };
            !table.meets(zeros) && !(!table).meets(ones)
        })
    }

    /// With some `inputs`, given as a mask, held as they are in a `row`.
    pub fn cofactor(&self, inputs: usize, row: usize) -> Self {
        self.with(self.on.cofactor(inputs, row), self.off.cofactor(inputs, row))
    }

    /// The function without the inputs that it can do without, of which the lowest go first. Also gives the places of
    /// the inputs that are left.
    pub fn on_its_support(&self) -> (Self, Vec<usize>) {
        let (mut on, mut off) = (self.on.clone(), self.off.clone());
        let mut support = Vec::new();
        for input in 0..self.wires.len() {
            let merged = on.exists(1 << input);
            if merged.meets(&off) {
                support.push(input);
            } else {
                (on, off) = (merged, off.exists(1 << input));
            }
        }
        if support.len() < self.wires.len() {
            let toggles = support.iter().map(|&input| 1 << input).collect_vec();
            (on, off) = (on.reindexed(0, &toggles), off.reindexed(0, &toggles));
        }
        (Self { wires: support.iter().map(|&input| self.wires[input]).collect(), on, off }, support)
    }
}

/// A table of the inputs at the places in `support`, as a table of all `inputs`.
pub fn widened(table: &Truth, support: &[usize], inputs: usize) -> Truth {
    let toggle = |input: usize| support.iter().position(|&own| own == input).map_or(0, |place| 1 << place);
    table.reindexed(0, &(0..inputs).map(toggle).collect_vec())
}
