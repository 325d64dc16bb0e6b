//! `solve`: what a board game is worth to the side that starts.

use crate::base::text::{counted, grouped};
use crate::base::{Report, Result, invalid};
use crate::designs::game::Rulebook;
use crate::host::Host;
use crate::spec::game::{Outcome, Side};
use crate::spec::strategy::{Policy, Values};
use crate::verify::playout::percent;

/// After folding. With more, the chance would take far longer than the value.
const MOST_POSITIONS_FOR_CHANCE: usize = 1 << 18;

pub fn solve(host: &dyn Host, rulebook: &Rulebook, report: &mut Report) -> Result<()> {
    let game = &rulebook.game;
    let start = game.opening(Side::Human);
    let solved = rulebook.solve(&[Side::Human], host)?;
    let worth = solved.worth(start).ok_or_else(|| invalid!("the start has no value"))?;
    let symmetries = rulebook.symmetries.len() + 1;
    let folded = if symmetries > 1 {
        format!(", or {} after folding by {symmetries} symmetries", grouped(solved.stored()))
    } else {
        String::new()
    };
    report.say(format!(
        "{}: {} positions with the human first{folded}.",
        game.title,
        grouped(solved.count())
    ));
    let value = worth.outcome.seen_by(Side::Human);
    let plies = counted(worth.plies.into(), ["ply", "plies"]);
    report.say(match value {
        Outcome::Win => format!("With perfect play the human, who starts, wins in {plies}."),
        Outcome::Draw => "With perfect play it is a draw.".into(),
        Outcome::Loss => format!("With perfect play the human, who starts, loses in {plies}."),
    });
    report.set("title", &game.title).set("positions", solved.count()).set("value", value.name());
    report.set("plies", (value != Outcome::Draw).then_some(worth.plies));
    report.set("symmetries", symmetries).set("repeats", solved.repeats());
    if solved.repeats() {
        report.say("Play can repeat a position, and endless play is a draw.");
    } else if solved.stored() <= MOST_POSITIONS_FOR_CHANCE {
        // A fraction that is too long takes nothing away from the value.
        let solution = solved.into_solution(Policy::Chance).ok();
        if let Some(chance) = solution.and_then(|solution| Some(solution.values.worth(start)?.chance)) {
            report.say(format!(
                "Against a human who starts and plays at random, the machine's chance of winning is {chance} ({}).",
                percent(chance)
            ));
            report.set("chance", chance.to_string());
        }
    }
    Ok(())
}
