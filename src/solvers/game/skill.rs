//! Play that a child can beat. A machine with no memory has it as another table.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::rules::{Outcome, Position, Side};
use super::{Policy, Solution};

/// How well the machine plays. Its number is the level on a circuit's input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Skill {
    /// It never gives away a win or a draw
    #[default]
    Perfect,
    /// It takes a win in one, and looks one reply ahead
    Middle,
    /// It takes a win in one, and no more
    Easy,
}

/// The machine's moves in some games that it loses. While it keeps to them, it can be beaten.
pub type LostGames = FxHashMap<Position, Position>;

impl Skill {
    pub const ALL: [Self; 3] = [Self::Perfect, Self::Middle, Self::Easy];
}

impl Solution {
    /// The machine of a skill. Whoever starts, a weak one loses some game if its promise lets it.
    pub fn at(&self, skill: Skill) -> Self {
        let mut solution = Self { skill, lost_games: Arc::default(), ..self.clone() };
        for starter in Side::BOTH.into_iter().filter(|_| skill != Skill::Perfect) {
            let by_habit =
                solution.lost_game(starter, |position| solution.reply(position).into_iter().collect());
            let game =
                by_habit.or_else(|| solution.lost_game(starter, |position| solution.best_moves(position)));
            let moves = game.into_iter().flatten().tuple_windows();
            Arc::make_mut(&mut solution.lost_games)
                .extend(moves.filter(|(position, _)| position.to_move == Side::Machine));
        }
        solution
    }

    /// The positions of a shortest game that the machine loses with some of these `replies`.
    fn lost_game(&self, starter: Side, replies: impl Fn(Position) -> Vec<Position>) -> Option<Vec<Position>> {
        pathfinding::prelude::bfs(
            &self.game.opening(starter),
            |&position| {
                if position.to_move == Side::Human {
                    self.game.successors(position)
                } else {
                    replies(position)
                }
            },
            |&position| self.game.outcome(position) == Some(Outcome::Loss),
        )
    }

    /// Where the moves lead among which a weak machine chooses.
    pub(super) fn weak_moves(&self, position: Position) -> Vec<Position> {
        if let Some(&next) = self.lost_games.get(&position) {
            return vec![next];
        }
        let game = &self.game;
        let is_lost = |position: Position| game.outcome(position) == Some(Outcome::Loss);
        let is_risky = |next: Position| {
            is_lost(next) || next.to_move == Side::Human && game.successors(next).into_iter().any(is_lost)
        };
        let plies_to_win = |position: Position| {
            self.values.worth(position).filter(|worth| worth.outcome == Outcome::Win).map(|worth| worth.plies)
        };
        let dawdles = |next: Position| {
            self.policy == Policy::Nearer
                && plies_to_win(next).is_some_and(|plies| Some(plies) >= plies_to_win(position))
        };
        game.successors(position).into_iter().max_set_by_key(|&next| {
            (
                game.outcome(next) == Some(Outcome::Win),
                !dawdles(next),
                self.skill == Skill::Easy || !is_risky(next),
            )
        })
    }

    /// One of those, which depends only on the board.
    pub(super) fn weak_reply(&self, position: Position) -> Option<Position> {
        let moves = self.weak_moves(position);
        let noise = crate::base::Rng::with_seed(position.board.x ^ position.board.o.rotate_left(32)).u32(..);
        moves.get((noise as usize).checked_rem(moves.len())?).copied()
    }
}
