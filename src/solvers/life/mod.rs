//! Conway's Life and its kin: two states, eight neighbours, and a rule that counts them.

mod field;
mod kernel;
mod rule;
#[cfg(test)]
mod tests;

pub use field::{Edge, Field, Size};
pub use rule::Rule;

use super::cellular::affordable;
use crate::base::{Progress, Result};
use kernel::Stepper;

/// A rule on a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Universe {
    pub rule: Rule,
    pub size: Size,
    pub edge: Edge,
}

impl Universe {
    /// A field of this grid so many `generations` later.
    pub fn after(self, field: &Field, generations: u64) -> Field {
        let mut stepper = Stepper::new(self, field);
        (0..generations).for_each(|_| stepper.step());
        stepper.field()
    }

    /// The same for a run that may be long. One that would take hours is refused.
    pub fn run(self, field: &Field, generations: u64, progress: &dyn Progress) -> Result<Field> {
        /// The meter is moved after about so many cell updates.
        const LEAP_UPDATES: u64 = 1 << 26;
        let mut stepper = Stepper::new(self, field);
        let updates = stepper.updates_in_a_step();
        affordable(u128::from(updates) * u128::from(generations))?;

        let meter = progress.start("stepping", Some(generations));
        let mut left = generations;
        while left > 0 {
            let leap = left.min(LEAP_UPDATES.div_ceil(updates));
            (0..leap).for_each(|_| stepper.step());
            left -= leap;
            meter.advance(leap);
        }
        Ok(stepper.field())
    }
}

impl std::fmt::Display for Universe {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { rule, size, edge } = self;
        match edge {
            Edge::Wrap => write!(out, "{rule} on a torus of {size}"),
            Edge::Dead => write!(out, "{rule} on a grid of {size} with dead edges"),
        }
    }
}
