//! The machine's chance of winning against a human who plays at random, as exact fractions.

use itertools::Itertools;
use num_traits::{CheckedAdd, CheckedDiv};

use super::Solved;
use super::solution::best_moves;
use crate::base::text::grouped;
use crate::base::{Result, invalid, require};
use crate::solvers::game::rules::{Outcome, Position, Side, Status};
use crate::solvers::game::{Chance, Policy, Values};

/// The most positions, after folding by symmetry. Each takes about 100 bytes and two microseconds.
const MOST_POSITIONS: usize = 1 << 22;
const WAY_OUT: &str = "give --ties free, which needs no chances";

/// Play must be unable to repeat a position.
pub fn add(solved: &mut Solved, policy: Policy) -> Result<()> {
    require!(
        solved.stored() <= MOST_POSITIONS,
        "this game has {} positions after folding by symmetry, and chances of winning are worked out for at most {}; {WAY_OUT}",
        grouped(solved.stored()),
        grouped(MOST_POSITIONS)
    );
    let game = solved.graph.game.clone();
    // Each position is met twice: first to put its successors on the stack, and then, with its status, after them.
    let mut stack = Side::BOTH.map(|starter| (game.opening(starter), None)).to_vec();
    while let Some((position, successors)) = stack.pop() {
        let Some(id) = solved.graph.find(position).filter(|id| !solved.chances.contains_key(id)) else {
            continue;
        };
        let chance = match successors.ok_or_else(|| game.status(position)) {
            Err(Status::Over(outcome)) => u128::from(outcome == Outcome::Win).into(),
            Err(Status::Open(successors)) => {
                stack.push((position, Some(successors.clone())));
                stack.extend(successors.into_iter().map(|next| (next, None)));
                continue;
            }
            Ok(successors) => from_moves(solved, policy, position, successors)
                .ok_or_else(|| invalid!("a chance of winning is a fraction of over 128 bits; {WAY_OUT}"))?,
        };
        solved.chances.insert(id, chance);
    }
    Ok(())
}

fn from_moves(
    solved: &Solved,
    policy: Policy,
    position: Position,
    successors: Vec<Position>,
) -> Option<Chance> {
    let chance = |next: Position| solved.worth(next).map(|worth| worth.chance);
    if position.to_move == Side::Machine {
        return best_moves(&solved.graph.game, solved, policy, position).into_iter().filter_map(chance).max();
    }
    let chances = successors.into_iter().filter_map(chance).collect_vec();
    let sum = chances.iter().try_fold(Chance::ZERO, |sum, chance| sum.checked_add(chance))?;
    sum.checked_div(&(chances.len() as u128).into())
}
