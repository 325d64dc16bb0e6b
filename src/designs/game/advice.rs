//! What each of the machine's moves on a board is worth.

use std::fmt;

use super::spec::playout::Odds;
use crate::base::{Result, invalid, require};
use crate::solvers::game::rules::{Board, Move, Outcome, Position, Side};
use crate::solvers::game::{Solution, Worth};

pub struct Advice {
    /// Of the position, for the machine.
    pub value: Outcome,
    pub moves: Vec<RatedMove>,
    /// The move that the machine plays; `None` where the wheel decides.
    reply: Option<Move>,
    uses_chance: bool,
    drawing: String,
}

pub struct RatedMove {
    pub chosen: Move,
    /// What it leaves.
    pub board: Board,
    pub worth: Worth,
    is_best: bool,
}

/// The position on a board, if the machine can be asked for a move there.
fn asked(solution: &Solution, text: &str) -> Result<Position> {
    let game = &solution.game;
    let board = game.parse_board(text)?;
    let spelt = game.spell(board);
    let mut turns = [Side::Machine, Side::Human].into_iter().map(|to_move| Position { board, to_move });
    let position = turns.find(|&position| solution.knows(position)).ok_or_else(|| {
        invalid!(
            "impossible board: no game leads to {spelt}; players take turns, and play stops after a line or another ending"
        )
    })?;
    if let Some(outcome) = game.outcome(position) {
        return Err(invalid!(
            "the game on {spelt} is over, a {} for the machine; give an unfinished board",
            outcome.name()
        ));
    }
    require!(
        position.to_move == Side::Machine,
        "on {spelt} it can only be the human's turn; make a move for X"
    );
    Ok(position)
}

impl Advice {
    /// For the board that `text` spells.
    pub fn new(solution: &Solution, text: &str) -> Result<Self> {
        let game = &solution.game;
        let position = asked(solution, text)?;
        let best = solution.best_moves(position);
        let moves = game.successors(position).into_iter().filter_map(|next| {
            let (chosen, worth) = position.move_to(next).zip(solution.values.worth(next))?;
            Some(RatedMove { chosen, board: next.board, worth, is_best: best.contains(&next) })
        });
        Ok(Self {
            value: solution.values.worth(position).expect("a position that is asked is known").outcome,
            moves: moves.collect(),
            reply: solution
                .reply(position)
                .filter(|_| position.board != game.start)
                .and_then(|next| position.move_to(next)),
            uses_chance: solution.policy.uses_chance(),
            drawing: game.draw(position.board),
        })
    }

    pub fn best(&self) -> impl Iterator<Item = &RatedMove> {
        self.moves.iter().filter(|rated| rated.is_best)
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let last_column =
            if self.uses_chance { "chance of winning against random play" } else { "plies to the end" };
        writeln!(out, "{}\nsquare  value  {last_column}", self.drawing)?;
        let width = self.moves.iter().map(|rated| rated.worth.chance.to_string().len()).fold(7, usize::max);
        for RatedMove { chosen, worth, is_best, .. } in &self.moves {
            let prospect = match worth.outcome {
                _ if self.uses_chance => {
                    format!("{:width$} {:>8}", worth.chance.to_string(), Odds(worth.chance).percent())
                }
                Outcome::Draw => "     ".into(),
                _ => format!("{:<5}", worth.plies + 1),
            };
            let mark = if *is_best { "best" } else { "" };
            let row = format!("{:>6}  {:5}  {prospect}  {mark}", chosen.to_string(), worth.outcome.name());
            writeln!(out, "{}", row.trim_end())?;
        }
        match self.reply {
            Some(reply) => writeln!(out, "The machine plays {reply}."),
            None => writeln!(out, "On the first board the wheel decides."),
        }
    }
}
