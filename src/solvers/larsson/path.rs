//! Paths through a game. A path is optimal if every move is legal, and every move from an N position reaches
//! a P position.

use super::rules::Illegal;
use super::{Game, Move, Position};
use crate::base::Result;
use crate::solvers::cellular::FARTHEST;

/// The most matches or rows of a game that is played out.
pub const LONGEST_GAME: i64 = 5_000;

pub struct Path {
    pub steps: Vec<Step>,
    /// What is wrong with the last move, if the path is not optimal.
    pub flaw: Option<Flaw>,
}

pub struct Step {
    pub position: Position,
    /// Whether the player to move loses.
    pub is_p: bool,
    pub chosen: Option<Move>,
}

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("is illegal: {0}")]
    Illegal(Illegal),
    #[error("throws the win away; {better} keeps it")]
    Blunder { better: Move },
}

impl Game {
    /// A winning move if there is one, else the move that draws the game out most.
    pub fn best_move(&self, position: Position) -> Result<Option<Move>> {
        Ok(self.preferred(position, &self.winning_moves(position)?))
    }

    fn preferred(&self, position: Position, winning: &[Move]) -> Option<Move> {
        winning.first().copied().or_else(|| self.moves(position).next())
    }

    /// The `given` moves, judged as far as they are optimal; or else an optimal path to the end of the game.
    pub fn path(&self, mut position: Position, given: Option<&[Move]>) -> Result<Path> {
        let most_rows = if given.is_some() { FARTHEST as i64 } else { LONGEST_GAME };
        let mut steps = Vec::new();
        loop {
            self.variant.admit(position, most_rows)?;
            let winning = self.winning_moves(position)?;
            let chosen = match given {
                Some(given) => given.get(steps.len()).copied(),
                None => self.preferred(position, &winning),
            };
            steps.push(Step { position, is_p: winning.is_empty(), chosen });
            let Some(chosen) = chosen else { return Ok(Path { steps, flaw: None }) };
            let flaw = match self.play(position, chosen) {
                Err(why) => Flaw::Illegal(why),
                Ok(_) if !winning.is_empty() && !winning.contains(&chosen) => {
                    Flaw::Blunder { better: winning[0] }
                }
                Ok(next) => {
                    position = next;
                    continue;
                }
            };
            return Ok(Path { steps, flaw: Some(flaw) });
        }
    }
}
