//! Judging a circuit by playing every game against it.

use super::coding::{Encoding, Signal};
use super::levels::Levels;
use super::playout::Playout;
use super::{Cover, Strategy, certificate, listing};
use crate::base::{Error, Report, Result};
use crate::logic::Vectors;
use crate::solvers::game::rules::Outcome;
use crate::solvers::game::{Chance, Skill};
use crate::spec::{Domain, Exploration, Interaction, Listing, Relation, Subject};

/// What can be wrong with play as a whole.
#[derive(Debug, thiserror::Error)]
pub enum Misplay {
    #[error("From the board {board}, play can end in a {} for the machine, although the position is a {}.", .reached.name(), .value.name())]
    BelowValue { board: String, reached: Outcome, value: Outcome },
    #[error("From the board {board}, which is won, the machine can circle for ever without winning.")]
    Circles { board: String },
    #[error(
        "With the {starter} first, it wins {reached} of games against random play, but {best} can be won."
    )]
    WinRate { starter: &'static str, reached: Chance, best: Chance },
    #[error("At the {skill} level with the {starter} first, no human can win, although the rules allow it.")]
    Unbeatable { skill: Skill, starter: &'static str },
    #[error("The solver is wrong about the board {board} with the {side} to move: {what}.")]
    WrongWorth { board: String, side: &'static str, what: &'static str },
}

impl From<Misplay> for Error {
    fn from(misplay: Misplay) -> Self {
        Self::fault(misplay)
    }
}

impl Interaction for Strategy {
    fn domain(&self) -> Domain<'_> {
        match self.cover {
            Cover::All => Domain::Everywhere(self),
            Cover::Reachable => Domain::Reached {
                elsewhere: (self.coding.encoding == Encoding::Byte).then_some(self as &dyn Relation),
            },
        }
    }

    fn explore(&self, subject: &mut dyn Subject, is_thorough: bool) -> Result<Exploration> {
        let strategies = self.at_each_skill();
        let playouts: Vec<Playout> = strategies
            .iter()
            .map(|strategy| Playout::new(strategy, |inputs| subject.answer(inputs)))
            .collect::<Result<_>>()?;
        subject.record(Report::of(&playouts[0].record()));

        let (mut inputs, mut parents) = (Vec::new(), Vec::new());
        for (strategy, playout) in strategies.iter().zip(&playouts) {
            inputs.push(
                strategy
                    .inputs(playout.positions().filter(|&position| self.is_asked_in(position)), is_thorough),
            );
            let first = parents.len();
            let own = (0..playout.positions().len())
                .map(|index| playout.parent(index).filter(|_| self.cover == Cover::Reachable));
            parents.extend(own.map(|parent| parent.map(|parent| first + parent)));
        }
        let reached = Vectors::of(inputs[0].width(), inputs.iter().flat_map(Vectors::iter));
        subject.require(&reached, &self.promised(&reached))?;
        for (strategy, playout) in strategies.iter().zip(&playouts) {
            strategy.require_no_other_move_half_way(subject, playout)?;
            if strategy.skill == Skill::Perfect {
                playout.check_results()
            } else {
                strategy.require_beatable(playout)
            }?;
        }
        if is_thorough {
            certificate::check(self)?;
            let levels = strategies.iter().zip(&playouts).map(|(strategy, playout)| strategy.beaten(playout));
            if self.coding.has_levels {
                subject.record(Report::of(&Levels { levels: levels.collect() }));
            }
        }
        Ok(Exploration { parents, example: self.inputs(playouts[0].sample_game(), false) })
    }

    fn listing(&self) -> Option<Listing> {
        let strategy = Self { keeps_to_lost_games: true, rests: Default::default(), ..self.clone() };
        match (self.cover, self.coding.encoding) {
            (Cover::Reachable, Encoding::Code | Encoding::Move { .. }) => {
                Some(listing::of_own_play(&strategy))
            }
            (Cover::All, Encoding::Move { .. }) => Some(listing::of_all_moves(&strategy)),
            _ => listing::of_every_input(&strategy),
        }
    }

    fn setting_bits(&self) -> usize {
        self.coding.level_bits()
    }

    /// Whether an output is wrong only in its move, and that move still keeps the position's value.
    fn is_weaker(&self, input: u64, output: u128) -> bool {
        let coding = self.coding;
        let question = coding.question(&[input]);
        let Some(position) = self.asked(question).filter(|_| question.skill == Skill::Perfect) else {
            return false;
        };
        let shown = coding.read(output, self.switch(position));
        let best = self.signals(position, 0).first().copied();
        let Some((shown @ Signal::Move(chosen), best @ Signal::Move(_))) = shown.zip(best) else {
            return false;
        };
        let with_best_move = output ^ coding.show(shown) ^ coding.show(best);
        let keeps_value = |next| self.worth(next).outcome == self.worth(position).outcome;
        self.right(question).is_some_and(|right| right.contains(&with_best_move))
            && self.game.play(position, chosen).is_some_and(keeps_value)
    }
}
