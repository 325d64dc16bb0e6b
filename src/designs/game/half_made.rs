//! What a ROM shows while its move is being made for it.

use std::collections::BTreeMap;

use super::Machine;
use super::spec::MOST_POSITIONS_GUIDED;
use super::spec::coding::Switch;
use super::tables::WIDEST_WHOLE;
use crate::base::Result;
use crate::solvers::game::rules::{Board, Move, Side};

/// A table that is spread over several ROMs gets no rows for half-made moves if those would be more than this.
const MOST_ROWS_IF_SPREAD: usize = 1 << 13;

/// A board that is no position of the game, and on which it is clear which move is being made.
pub struct HalfMade {
    /// The number on the input for the level.
    pub level: u64,
    pub board: Board,
    /// The lamps that are still of use; `None` once the move has been made.
    pub rest: Option<Move>,
}

pub fn boards(machine: &Machine) -> Result<Vec<HalfMade>> {
    if machine.coding.switch != Switch::Turn || machine.solution.values.count() > MOST_POSITIONS_GUIDED {
        return Ok(Vec::new());
    }
    let mut boards = Vec::new();
    for (level, one) in machine.by_level() {
        boards.extend(
            rests(&one)?.into_iter().filter_map(|(board, rest)| Some(HalfMade { level, board, rest: rest? })),
        );
    }
    let is_free = machine.address_bits() <= WIDEST_WHOLE;
    Ok(if is_free || boards.len() <= MOST_ROWS_IF_SPREAD { boards } else { Vec::new() })
}

/// For each board that shows while a move is half made, what is left of that move. The outer `None` means that
/// several moves pass through the board and disagree; the inner one, that nothing is left.
fn rests(machine: &Machine) -> Result<BTreeMap<Board, Option<Option<Move>>>> {
    let (solution, game) = (&machine.solution, &machine.solution.game);
    let mut rests = BTreeMap::new();
    for position in machine.answered()?.into_iter().filter(|position| position.to_move == Side::Machine) {
        let played = if solution.is_opening(position) {
            solution.openings()
        } else {
            solution.reply(position).into_iter().collect()
        };
        for (chosen, next) in
            played.into_iter().filter_map(|next| Some((game.move_to(position, next)?, next)))
        {
            for between in game
                .on_the_way(position, chosen, next)
                .into_iter()
                .filter(|&between| !solution.knows(between))
            {
                let value = |board: Board, cell| game.squares.value(board, cell);
                let from =
                    chosen.from.filter(|&from| value(between.board, from) == value(position.board, from));
                let rest = (between.board != next.board).then_some(Move { from, ..chosen });
                let agreed = rests.entry(between.board).or_insert(Some(rest));
                *agreed = agreed.filter(|&other| other == rest);
            }
        }
    }
    Ok(rests)
}
