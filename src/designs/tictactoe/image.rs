//! What the ROM holds for each board.

use std::collections::BTreeSet;

use super::rules::{Board, Outcome, Player, Square, Status};
use super::{Cover, solver};
use crate::logic::Table;

/// The codes on D3-D0 other than a square's number.
pub const WHEEL: u64 = 0;
pub const WON: u64 = 10;
pub const DRAW: u64 = 11;
pub const LOST: u64 = 12;
pub const WAITING: u64 = 13;
pub const NO_ANSWER: u64 = 15;

/// The data line that is 1 if the board cannot arise with the human first.
pub const NOT_HUMAN_FIRST: usize = 4;
/// The same for the machine first.
pub const NOT_MACHINE_FIRST: usize = 5;
/// The data line that is 1 until the game is over.
pub const PLAYING: usize = 6;

/// The ROM's move: ties go to the lowest square.
pub fn reply(board: Board) -> Option<Square> {
    solver::best(board).next()
}

/// The byte of a legal board.
pub fn byte(board: Board) -> u8 {
    let code = match board.outcome() {
        Some(Outcome::Win) => WON,
        Some(Outcome::Draw) => DRAW,
        Some(Outcome::Loss) => LOST,
        None if board == Board::EMPTY => WHEEL,
        None => reply(board).map_or(WAITING, |square| square.number().into()),
    };
    let impossible = |starter| u8::from(board.status(starter) == Status::Impossible);
    code as u8
        | impossible(Player::Human) << NOT_HUMAN_FIRST
        | impossible(Player::Machine) << NOT_MACHINE_FIRST
        | u8::from(board.outcome().is_none()) << PLAYING
}

/// The squares that can be taken next in the ROM's own play.
pub fn continuations(board: Board, player: Player) -> Vec<Square> {
    if player == Player::Machine && board != Board::EMPTY {
        reply(board).into_iter().collect()
    } else {
        board.free().collect()
    }
}

/// The boards of the ROM's own play with one starter.
pub fn reached(starter: Player) -> BTreeSet<Board> {
    let (mut boards, mut pending) = (BTreeSet::new(), vec![Board::EMPTY]);
    while let Some(board) = pending.pop() {
        if let (true, Status::ToMove(player)) = (boards.insert(board), board.status(starter)) {
            pending.extend(continuations(board, player).into_iter().map(|square| board.with(player, square)));
        }
    }
    boards
}

pub fn table(cover: Cover) -> Table {
    let boards: Vec<Board> = match cover {
        Cover::All => Board::legal().collect(),
        Cover::Reachable => Player::BOTH.into_iter().flat_map(reached).collect(),
    };
    let rows = boards.into_iter().map(|board| (board.address(), byte(board).into()));
    Table::new(8, Table::erased(8), rows)
        .annotate(|address, byte| format!("{} {}", Board::at(address), meaning(byte as u8)))
}

pub fn meaning(byte: u8) -> String {
    match u64::from(byte & 15) {
        WHEEL => "the wheel opens".into(),
        WON => "won".into(),
        DRAW => "draw".into(),
        LOST => "lost".into(),
        WAITING => "human's turn".into(),
        square @ 1..=9 => format!("play {square}"),
        _ => "no answer".into(),
    }
}
