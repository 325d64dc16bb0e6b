//! The solver is not trusted. The worth that it gives each position must follow, by the rules, from the worths
//! of the next ones. Since distances must fall, that leaves only the true worths.

use rayon::prelude::*;

use super::explore::Misplay;
use crate::base::Result;
use crate::designs::game::spec::Strategy;
use crate::solvers::game::rules::{Outcome, Position, Side, Status};
use crate::solvers::game::{Chance, Worth};

pub fn check(strategy: &Strategy) -> Result<()> {
    let positions = strategy.values.positions();
    let starts = Side::BOTH.map(|starter| strategy.game.opening(starter));
    let left_out =
        starts.into_iter().find(|&start| !strategy.knows(start)).map(|start| (start, "it is left out"));
    let wrong =
        positions.par_iter().filter_map(|&position| Some((position, mistake(strategy, position)?))).min();
    let Some((position, what)) = left_out.or(wrong).or_else(|| unreachable(strategy, positions, starts))
    else {
        return Ok(());
    };
    Err(Misplay::WrongWorth {
        board: strategy.game.spell(position.board),
        side: position.to_move.name(),
        what,
    }
    .into())
}

fn mistake(strategy: &Strategy, position: Position) -> Option<&'static str> {
    let claimed = strategy.worth(position);
    let right = match strategy.game.status(position) {
        Status::Over(outcome) => {
            Worth { outcome, plies: 0, chance: u128::from(outcome == Outcome::Win).into() }
        }
        Status::Open(moves) => {
            match moves.iter().map(|&next| strategy.values.worth(next)).collect::<Option<Vec<_>>>() {
                Some(worths) => from_moves(strategy, position, &worths),
                None => return Some("a position that follows it is left out"),
            }
        }
    };
    if claimed.outcome != right.outcome {
        Some("its value is not the best among its moves")
    } else if claimed.plies != right.plies {
        Some("its distance from the end does not follow from its moves")
    } else if claimed.chance != right.chance && strategy.policy.uses_chance() {
        Some("its chance of winning does not follow from its moves")
    } else {
        None
    }
}

/// The worth of a position whose moves have the given `worths`.
fn from_moves(strategy: &Strategy, position: Position, worths: &[Worth]) -> Worth {
    let mover = position.to_move;
    // The mover likes a quick win best, and a slow loss better than a quick one.
    let liking = |worth: &&Worth| match worth.outcome.seen_by(mover) {
        Outcome::Win => (Outcome::Win, -i64::from(worth.plies)),
        other => (other, worth.plies.into()),
    };
    let best = worths.iter().max_by_key(liking).expect("an open position has a move");
    let chance = match mover {
        _ if !strategy.policy.uses_chance() => Chance::ZERO,
        Side::Human => worths.iter().map(|worth| worth.chance).sum::<Chance>() / worths.len() as u128,
        Side::Machine => strategy
            .best(position)
            .into_iter()
            .map(|next| strategy.worth(next).chance)
            .max()
            .unwrap_or_default(),
    };
    Worth {
        outcome: best.outcome,
        plies: if best.outcome == Outcome::Draw { 0 } else { best.plies + 1 },
        chance,
    }
}

/// A position that is listed although no play leads to it.
fn unreachable(
    strategy: &Strategy,
    listed: Vec<Position>,
    starts: [Position; 2],
) -> Option<(Position, &'static str)> {
    let mut unseen: rustc_hash::FxHashSet<Position> = listed.into_iter().collect();
    let mut pending = starts.to_vec();
    while let Some(position) = pending.pop() {
        if unseen.remove(&position) {
            pending.extend(strategy.game.successors(position));
        }
    }
    unseen.into_iter().min().map(|position| (position, "no play leads to it"))
}
