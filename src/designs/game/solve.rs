//! What a board game is worth to the side that starts.

use std::fmt;

use serde::Serialize;

use super::Rulebook;
use super::spec::playout::Odds;
use crate::base::text::{counted, grouped};
use crate::base::{Progress, Result, invalid};
use crate::solvers::game::rules::{Outcome, Side};
use crate::solvers::game::{Policy, Values};

/// After folding by symmetry. With more, the chance would take far longer than the value.
const MOST_POSITIONS_FOR_CHANCE: usize = 1 << 18;

/// With the human first.
#[derive(Serialize)]
pub struct GameValue {
    title: String,
    positions: usize,
    /// The positions that are left after folding by symmetry.
    #[serde(skip)]
    folded: usize,
    symmetries: usize,
    /// For the human.
    value: Outcome,
    /// `None` for a draw.
    plies: Option<u32>,
    /// Whether play can repeat a position.
    repeats: bool,
    /// The machine's, against random play.
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<Odds>,
}

impl Rulebook {
    pub fn value(&self, progress: &dyn Progress) -> Result<GameValue> {
        let start = self.game.opening(Side::Human);
        let solved = self.solve(&[Side::Human], progress)?;
        let worth = solved.worth(start).ok_or_else(|| invalid!("the start has no value"))?;
        let has_chance = !solved.repeats() && solved.stored() <= MOST_POSITIONS_FOR_CHANCE;
        Ok(GameValue {
            title: self.game.title.clone(),
            positions: solved.count(),
            folded: solved.stored(),
            symmetries: self.symmetries.len() + 1,
            value: worth.outcome.seen_by(Side::Human),
            plies: (worth.outcome != Outcome::Draw).then_some(worth.plies),
            repeats: solved.repeats(),
            // A fraction that is too long takes nothing away from the value.
            chance: has_chance
                .then(|| Some(Odds(solved.into_solution(Policy::Chance).ok()?.values.worth(start)?.chance)))
                .flatten(),
        })
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {} positions with the human first", self.title, grouped(self.positions))?;
        if self.symmetries > 1 {
            write!(out, ", or {} after folding by {} symmetries", grouped(self.folded), self.symmetries)?;
        }
        let ends = if self.value == Outcome::Win { "wins" } else { "loses" };
        match self.plies.map(|plies| counted(plies.into(), ["ply", "plies"])) {
            Some(plies) => writeln!(out, ".\nWith perfect play the human, who starts, {ends} in {plies}.")?,
            None => writeln!(out, ".\nWith perfect play it is a draw.")?,
        }
        if self.repeats {
            writeln!(out, "Play can repeat a position, and endless play is a draw.")?;
        }
        if let Some(chance) = self.chance {
            let percent = chance.percent();
            writeln!(
                out,
                "Against a human who starts and plays at random, the machine's chance of winning is {chance} ({percent})."
            )?;
        }
        Ok(())
    }
}
