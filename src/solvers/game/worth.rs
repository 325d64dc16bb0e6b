//! What a solver claims of each position, and how a machine chooses by that.

use num_rational::Ratio;

use super::rules::{Outcome, Position};

pub type Chance = Ratio<u128>;

/// What a position is worth to the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worth {
    /// The outcome under perfect play.
    pub outcome: Outcome,
    /// How many moves are left if the winner hurries and the loser delays; 0 for a draw.
    pub plies: u32,
    /// The chance of winning against a human who picks each legal move equally often; 0 where that is not used.
    pub chance: Chance,
}

/// A solver's claims about every position that play can reach.
pub trait Values: Send + Sync {
    /// `None` if play cannot reach the position.
    fn worth(&self, position: Position) -> Option<Worth>;

    /// How many positions there are.
    fn count(&self) -> usize;

    fn positions(&self) -> Vec<Position>;
}

/// How the machine chooses among moves that keep the value of a position. It always wins at once if it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Play can repeat a position, so a won position must come nearer to its end with every move.
    Nearer,
    /// Any of them, since play cannot repeat a position.
    Any,
    /// One with the best chance against a random human.
    Chance,
    /// The best chance against a random human, but in a lost position any move that blocks a threat, or any move if there is none.
    ChanceOrBlock,
}

impl Policy {
    pub fn uses_chance(self) -> bool {
        matches!(self, Self::Chance | Self::ChanceOrBlock)
    }
}
