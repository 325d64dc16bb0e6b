//! Lower bounds, and proofs that a network is a smallest one.

mod counting;
mod synthesis;
#[cfg(test)]
mod tests;

pub use counting::lower_bound;
pub use synthesis::{Synthesis, with_cells};

use super::budget::Budget;
use super::cost::Cost;
use super::goal::Goal;
use super::network::Network;
use crate::prover::Stop;

/// The clauses grow with the cube of the number of cells, and no proof of this size has been seen to end.
const MOST_CELLS: usize = 32;

/// Raises a lower `bound` one cell at a time, for as long as the steps last, up to the `size` of a known network. Gives a
/// smaller network if it comes upon one, which is then a smallest.
pub fn raise_bound(
    goal: &Goal,
    cost: Cost,
    bound: &mut usize,
    size: usize,
    budget: &mut Budget,
    stop: Stop,
) -> Option<Network> {
    while *bound < size.min(MOST_CELLS) && can_synthesise(goal, cost) {
        match with_cells(goal, cost, *bound, budget, stop) {
            Synthesis::Found(network) => return Some(network),
            Synthesis::Impossible => *bound += 1,
            Synthesis::Unknown => break,
        }
    }
    None
}

pub fn can_synthesise(goal: &Goal, cost: Cost) -> bool {
    !goal.is_steered() && !cost.is_chips()
}
