//! The machine's choice of move. The specification works the best moves out again for itself.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::solvers::game::rules::{Move, Outcome, Position, Side};
use crate::solvers::game::{Game, LostGames, Policy, Skill, Values, Worth};

/// A game with the worth of every position, and the machine's choice in each.
#[derive(Clone)]
pub struct Solution {
    pub game: Game,
    pub values: Arc<dyn Values>,
    pub policy: Policy,
    pub skill: Skill,
    /// Empty for perfect play.
    pub lost_games: Arc<LostGames>,
}

impl Solution {
    /// Whether play can reach a position.
    pub fn knows(&self, position: Position) -> bool {
        self.values.worth(position).is_some()
    }

    /// The positions that the best moves of the machine's skill lead to, in the order of the moves.
    pub fn best_moves(&self, position: Position) -> Vec<Position> {
        match self.skill {
            Skill::Perfect => best_moves(&self.game, &*self.values, self.policy, position),
            _ => self.weak_moves(position),
        }
    }

    /// Whether the wheel decides in a position. A weak machine opens as it makes any move.
    pub fn is_opening(&self, position: Position) -> bool {
        self.skill == Skill::Perfect && position == self.game.opening(Side::Machine)
    }

    /// Where any move leads that a circuit may make: the wheel's or a best one.
    pub fn choices(&self, position: Position) -> Vec<Position> {
        if self.is_opening(position) { self.openings() } else { self.best_moves(position) }
    }

    /// The positions among which the wheel chooses.
    pub fn openings(&self) -> Vec<Position> {
        let policy = if self.policy.uses_chance() { Policy::Any } else { self.policy };
        best_moves(&self.game, &*self.values, policy, self.game.opening(Side::Machine))
    }

    /// Where the machine's move leads, if it has one to make. Of equally good moves it takes the first that wins
    /// soonest or loses latest. [`Policy::ChanceOrBlock`] takes the very first, as the released ROMs do.
    pub fn reply(&self, position: Position) -> Option<Position> {
        if position.to_move == Side::Human || !self.knows(position) {
            return None;
        }
        if self.skill != Skill::Perfect {
            return self.weak_reply(position);
        }
        self.best_moves(position).into_iter().min_by_key(|&next| match self.values.worth(next) {
            _ if self.policy == Policy::ChanceOrBlock => 0,
            Some(Worth { outcome: Outcome::Win, plies, .. }) => i64::from(plies),
            other => other.map_or(0, |worth| -i64::from(worth.plies)),
        })
    }

    /// The machine's move, if it has one. The `wheel` picks among the openings, from 0 and round again.
    pub fn machine_move(&self, position: Position, wheel: usize) -> Option<Move> {
        let next = if self.is_opening(position) {
            let openings = self.openings();
            *openings.get(wheel.checked_rem(openings.len())?)?
        } else {
            self.reply(position)?
        };
        self.game.move_to(position, next)
    }

    /// The positions that the machine's own play leads to, the nearest first.
    pub fn own_play(&self) -> Vec<Position> {
        self.reached(|position| self.reply(position).into_iter().collect())
    }

    /// The positions that any choice among the best moves leads to.
    pub fn any_best_play(&self) -> Vec<Position> {
        self.reached(|position| self.best_moves(position))
    }

    fn reached(&self, replies: impl Fn(Position) -> Vec<Position>) -> Vec<Position> {
        let mut positions: IndexSet<Position> = Side::BOTH.map(|starter| self.game.opening(starter)).into();
        let mut done = 0;
        while let Some(&position) = positions.get_index(done) {
            positions.extend(match position.to_move {
                Side::Human => self.game.successors(position),
                Side::Machine if self.is_opening(position) => self.openings(),
                Side::Machine => replies(position),
            });
            done += 1;
        }
        positions.into_iter().collect()
    }
}

pub(super) fn best_moves(
    game: &Game,
    values: &dyn Values,
    policy: Policy,
    position: Position,
) -> Vec<Position> {
    let moves = game.successors(position).into_iter().filter_map(|next| Some((next, values.worth(next)?)));
    let moves = moves.collect_vec();
    let lost = moves.iter().all(|(_, worth)| worth.outcome == Outcome::Loss);
    let best = if lost && policy == Policy::ChanceOrBlock {
        let threats = game.threats(position.board);
        moves.into_iter().max_set_by_key(|(next, _)| next.board.o & threats != 0)
    } else {
        moves.into_iter().max_set_by_key(|(_, worth)| {
            let is_won = worth.outcome == Outcome::Win;
            let must_hurry = is_won && policy == Policy::Nearer;
            (
                is_won && worth.plies == 0,
                worth.outcome,
                must_hurry.then_some(std::cmp::Reverse(worth.plies)),
                policy.uses_chance().then_some(worth.chance),
            )
        })
    };
    best.into_iter().map(|(next, _)| next).collect()
}
