//! Barrington's construction: any Boolean function as a program over an automaton's events.
//!
//! Words of events permute a few states as the group A5 does. A program multiplies elements of that group, each of
//! which is chosen by one input. The product is the identity where the function is 0, and moves the start where it is 1.

mod a5;
mod compile;
mod copy;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use serde::Serialize;

pub use copy::CopyOfA5;

use super::semigroup::State;
use crate::base::Result;

pub const MOST_STEPS: usize = 1 << 16;

/// A Boolean function, by the number whose bits are its inputs. The first input is the highest bit. `None` is a don't-care.
pub type Function = [Option<bool>];

#[derive(Serialize)]
pub struct Program {
    pub steps: Vec<Step>,
    pub start: State,
    /// The states in which a run ends if the function is 1.
    pub accept: Vec<State>,
}

/// The events to play if an input is 0, and those if it is 1.
#[derive(Clone, Serialize)]
pub struct Step {
    pub input: usize,
    pub zero: Vec<usize>,
    pub one: Vec<usize>,
}

impl Step {
    /// The events that this step plays on one `row` of a function. `inputs` is the number of the function's inputs.
    pub fn word(&self, row: usize, inputs: usize) -> &[usize] {
        if row >> (inputs - 1 - self.input) & 1 == 1 { &self.one } else { &self.zero }
    }
}

impl Program {
    /// With the don't-cares all 0 or all 1, whichever is shorter.
    pub fn new(function: &Function, copy: &CopyOfA5) -> Result<Self> {
        let fillings =
            [false, true].map(|free| function.iter().map(|value| value.unwrap_or(free)).collect_vec());
        let programs = fillings.iter().dedup().map(|table| compile::compile(table));
        let factors = programs
            .min_by_key(|program| program.as_ref().map_or(usize::MAX, Vec::len))
            .unwrap_or(Ok(Vec::new()))?;
        let steps = factors.into_iter().map(|compile::Factor { input, elements }| {
            let [zero, one] = elements.map(|element| copy.word(element).to_vec());
            Step { input, zero, one }
        });
        let (start, accept) = copy.start_and_images(compile::result());
        Ok(Self { steps: steps.collect(), start, accept })
    }

    /// All the events that are played on a row.
    pub fn events(&self, row: usize, inputs: usize) -> impl Iterator<Item = usize> {
        self.steps.iter().flat_map(move |step| step.word(row, inputs)).copied()
    }
}
