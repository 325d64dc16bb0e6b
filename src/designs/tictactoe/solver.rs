//! The best moves in every position, with exact chances.

use std::sync::LazyLock;

use itertools::Itertools;
use num_rational::Ratio;
use rustc_hash::FxHashMap;

use super::rules::{Board, Outcome, Player, Square};

pub type Chance = Ratio<u32>;

/// What a position is worth to the machine. The greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Worth {
    /// The outcome under perfect play.
    pub value: Outcome,
    /// The chance of winning against a human who picks uniformly among the empty squares.
    pub chance: Chance,
}

/// A move open to the machine.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub square: Square,
    pub worth: Worth,
    pub best: bool,
}

type Choices = FxHashMap<Board, Vec<Choice>>;

static CHOICES: LazyLock<Choices> = LazyLock::new(|| {
    let mut known = Choices::default();
    machine_moves(Board::EMPTY, &mut known);
    human_moves(Board::EMPTY, &mut known);
    known
});

/// Every move of the machine on `board`; none unless it can be the machine's turn.
pub fn choices(board: Board) -> &'static [Choice] {
    CHOICES.get(&board).map_or(&[], Vec::as_slice)
}

/// The best moves, lowest square first.
pub fn best(board: Board) -> impl Iterator<Item = Square> {
    choices(board).iter().filter(|choice| choice.best).map(|choice| choice.square)
}

fn finished(board: Board) -> Option<Worth> {
    board.outcome().map(|value| Worth { value, chance: Chance::from(u32::from(value == Outcome::Win)) })
}

fn human_moves(board: Board, known: &mut Choices) -> Worth {
    finished(board).unwrap_or_else(|| {
        let replies =
            board.free().map(|square| machine_moves(board.with(Player::Human, square), known)).collect_vec();
        Worth {
            value: replies.iter().fold(Outcome::Win, |worst, reply| worst.min(reply.value)),
            chance: replies.iter().map(|reply| reply.chance).sum::<Chance>() / replies.len() as u32,
        }
    })
}

fn machine_moves(board: Board, known: &mut Choices) -> Worth {
    finished(board).unwrap_or_else(|| {
        if !known.contains_key(&board) {
            let choices = rank(board, known);
            known.insert(board, choices);
        }
        let best = known[&board].iter().filter(|choice| choice.best).map(|choice| choice.worth);
        best.max().expect("an unfinished game has a move")
    })
}

fn rank(board: Board, known: &mut Choices) -> Vec<Choice> {
    let moves = board.free().map(|square| (square, human_moves(board.with(Player::Machine, square), known)));
    let moves = moves.collect_vec();
    let lost = moves.iter().all(|(_, worth)| worth.value == Outcome::Loss);
    let completes = |player: Player, square: Square| board.with(player, square).has_line(player);
    // Win at once, else take the best worth. A lost position only asks for a block.
    let merit = |&(square, worth): &(Square, Worth)| {
        if lost {
            (completes(Player::Human, square), None)
        } else {
            (completes(Player::Machine, square), Some(worth))
        }
    };
    let top = moves.iter().map(merit).max();
    moves
        .iter()
        .map(|entry| Choice { square: entry.0, worth: entry.1, best: Some(merit(entry)) == top })
        .collect()
}
