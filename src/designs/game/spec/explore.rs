//! Judging a circuit by playing every game against it.

use super::coding::{Encoding, Signal};
use super::playout::Playout;
use super::{Cover, Strategy, certificate, listing};
use crate::base::{Error, Report, Result};
use crate::logic::bits;
use crate::solvers::game::Chance;
use crate::solvers::game::rules::Outcome;
use crate::spec::{Answer, Answers, Domain, Exploration, Interaction, Listing, Relation, Subject};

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
        let playout = Playout::new(self, |inputs| subject.answer(inputs))?;
        subject.record(Report::of(&playout.record()));
        let reached =
            self.inputs(playout.positions().filter(|&position| self.is_asked_in(position)), is_thorough);
        subject.require(&reached, &self.promised(&reached))?;
        if self.cover == Cover::Reachable
            && matches!(self.coding.encoding, Encoding::Lamps(_) | Encoding::Code)
        {
            self.require_no_other_move_half_way(subject, &playout)?;
        }
        playout.check_results()?;
        if is_thorough {
            certificate::check(self)?;
        }
        let parents = (0..playout.positions().len())
            .map(|index| playout.parent(index).filter(|_| self.cover == Cover::Reachable));
        Ok(Exploration { parents: parents.collect(), example: self.inputs(playout.sample_game(), false) })
    }

    fn listing(&self) -> Option<Listing> {
        match (self.cover, self.coding.encoding) {
            (Cover::Reachable, Encoding::Code | Encoding::Move { .. }) => Some(listing::of_own_play(self)),
            (Cover::All, Encoding::Move { .. }) => Some(listing::of_all_moves(self)),
            _ => None,
        }
    }

    /// It is right but for its move, and that move keeps the position's value.
    fn is_weaker(&self, input: u64, output: u128) -> bool {
        let coding = self.coding;
        let question = coding.question(&[input]);
        let Some(position) = self.asked(question) else { return false };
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

impl Strategy {
    /// While a move is half made, the lamps must show a fault, nothing, or still that move.
    fn require_no_other_move_half_way(&self, subject: &mut dyn Subject, playout: &Playout) -> Result<()> {
        let pairs = playout.half_made();
        if pairs.is_empty() {
            return Ok(());
        }
        let [between, before] = [0, 1].map(|index| self.inputs(pairs.iter().map(|pair| pair[index]), false));
        let width = self.coding.output_bits();
        let mut allowed = Answers::default();
        for shown in subject.answer(&before)?.iter() {
            let outputs = [
                self.coding.show(Signal::Fault),
                self.coding.show(Signal::Wait),
                bits::to_u128(shown) & bits::wide_mask(width),
            ];
            allowed.push(outputs.map(|output| Answer::exactly(output, width)));
        }
        subject.require(&between, &allowed)
    }
}
