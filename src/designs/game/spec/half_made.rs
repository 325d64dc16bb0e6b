//! What may show while a person makes the machine's move for it, on a board that is no position of the game.

use rustc_hash::FxHashMap;

use super::Strategy;
use super::coding::{Encoding, Question, Signal, Switch};
use super::playout::Playout;
use crate::base::Result;
use crate::logic::bits;
use crate::solvers::game::rules::{Board, Move, Position, Side};
use crate::spec::{Answer, Answers, Subject};

/// In a game of more positions, such a board must show a fault.
pub const MOST_POSITIONS_GUIDED: usize = 1 << 16;

/// For each board that shows while a move is half made, the signals that would finish some right move.
pub type Rests = FxHashMap<Board, Vec<Signal>>;

impl Strategy {
    /// What the sensors show on the way to `next`, unless play can reach that too, each with what is left of the move.
    pub fn half_made(&self, position: Position, chosen: Move, next: Position) -> Vec<(Position, Signal)> {
        if self.coding.switch != Switch::Turn {
            return Vec::new();
        }
        let squares = &self.coding.squares;
        let with_rest = |between: Position| {
            let is_lifted = chosen.from.is_some_and(|from| {
                squares.value(between.board, from) != squares.value(position.board, from)
            });
            match chosen {
                _ if between.board == next.board => (between, Signal::Wait),
                Move { to, .. } if is_lifted => (between, Signal::Move(Move { from: None, to })),
                _ => (between, Signal::Move(chosen)),
            }
        };
        self.game
            .on_the_way(position, chosen, next)
            .into_iter()
            .filter(|&between| !self.knows(between))
            .map(with_rest)
            .collect()
    }

    /// What may show in place of a fault, for a question that stands for no position.
    pub fn rests_on(&self, question: Question) -> &[Signal] {
        if self.coding.switch != Switch::Turn
            || !question.switch
            || self.values.count() > MOST_POSITIONS_GUIDED
        {
            return &[];
        }
        let rests = self.rests[self.skill as usize].get_or_init(|| self.all_rests());
        rests.get(&question.board).map_or(&[], Vec::as_slice)
    }

    fn all_rests(&self) -> Rests {
        let mut rests = Rests::default();
        for position in
            self.values.positions().into_iter().filter(|position| position.to_move == Side::Machine)
        {
            for (chosen, next) in self.game.moves_among(position, &self.choices(position)) {
                for (between, rest) in self.half_made(position, chosen, next) {
                    let known = rests.entry(between.board).or_default();
                    known.extend((!known.contains(&rest)).then_some(rest));
                }
            }
        }
        rests
    }

    /// While a move of the machine's own play is half made, the lamps must show a fault, nothing, that move or the rest of it.
    pub(super) fn require_no_other_move_half_way(
        &self,
        subject: &mut dyn Subject,
        playout: &Playout,
    ) -> Result<()> {
        if self.coding.switch != Switch::Turn
            || !matches!(self.coding.encoding, Encoding::Lamps(_) | Encoding::Code)
        {
            return Ok(());
        }
        let width = self.coding.output_bits();
        let asked = playout.positions().enumerate().filter(|(_, position)| position.to_move == Side::Machine);
        let outputs = subject.answer(&self.inputs(asked.clone().map(|(_, position)| position), false))?;
        let (mut boards, mut allowed) = (Vec::new(), Answers::default());
        for ((index, position), output) in asked.zip(outputs.iter()) {
            let shown = bits::to_u128(output) & bits::wide_mask(width);
            let played = playout.successors(index).filter_map(|next| match self.coding.read(shown, true) {
                Some(Signal::Move(chosen)) if !self.is_opening(position) => Some((chosen, next)),
                _ => Some((self.game.move_to(position, next)?, next)),
            });
            for (between, rest) in played.flat_map(|(chosen, next)| self.half_made(position, chosen, next)) {
                boards.push(between);
                let outputs = [Signal::Fault, Signal::Wait, rest].map(|signal| self.coding.show(signal));
                allowed.push(outputs.into_iter().chain([shown]).map(|output| Answer::exactly(output, width)));
            }
        }
        if boards.is_empty() { Ok(()) } else { subject.require(&self.inputs(boards, false), &allowed) }
    }
}
