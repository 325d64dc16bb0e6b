//! Every possible game against a machine. Only the rules are used here, not the solver.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_rational::Ratio;

use super::rules::{Board, Outcome, Player, Square, Status};
use crate::error::Result;
use crate::tools::{Report, grouped};

/// All that the machine is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub starter: Player,
    pub board: Board,
    pub wheel: u64,
}

/// The ways in which a position is reached.
#[derive(Clone)]
struct Ways {
    count: u64,
    /// Against a human who picks at random, with a fair wheel.
    chance: Ratio<u32>,
    example: Vec<Square>,
}

/// A game from its start.
#[derive(Clone, Debug)]
pub struct Game {
    pub starter: Player,
    pub moves: Vec<Square>,
}

impl Game {
    pub fn turns(&self) -> impl Iterator<Item = (Player, Square)> {
        [self.starter, self.starter.other()].into_iter().cycle().zip(self.moves.iter().copied())
    }

    pub fn board(&self) -> Board {
        self.turns().fold(Board::EMPTY, |board, (player, square)| board.with(player, square))
    }

    /// `X1 O5 X9`.
    pub fn notation(&self) -> String {
        self.turns().map(|(player, square)| format!("{}{square}", ['X', 'O'][player as usize])).join(" ")
    }
}

#[derive(Default)]
pub struct Record {
    pub games: u64,
    pub losses: u64,
    /// Games in which the machine names no free square on its turn.
    pub stalls: u64,
    /// By starter.
    pub wins: [Ratio<u32>; 2],
    pub shortest_loss: Option<Game>,
    pub shortest_stall: Option<Game>,
}

/// Plays all games at once, move by move. `ask` is shown every position met, whoever is to move.
pub fn play(mut ask: impl FnMut(&[Question]) -> Result<Vec<Option<Square>>>) -> Result<Record> {
    let start = |starter, wheel, share| {
        (
            Question { starter, board: Board::EMPTY, wheel },
            Ways { count: 1, chance: Ratio::new(1, share), example: Vec::new() },
        )
    };
    let mut level: BTreeMap<_, _> =
        (1..=9).map(|wheel| start(Player::Machine, wheel, 9)).chain([start(Player::Human, 1, 1)]).collect();
    let mut record = Record::default();
    while !level.is_empty() {
        let answers = ask(&level.keys().copied().collect_vec())?;
        for ((Question { starter, board, .. }, ways), answer) in
            std::mem::take(&mut level).into_iter().zip(answers)
        {
            let (player, squares) = match board.status(starter) {
                Status::ToMove(Player::Human) => (Player::Human, board.free().collect_vec()),
                Status::ToMove(Player::Machine) => {
                    (Player::Machine, board.free().filter(|&free| Some(free) == answer).collect())
                }
                _ => (starter, Vec::new()),
            };
            if squares.is_empty() {
                record.end(starter, board.outcome(), &ways);
            }
            for &square in &squares {
                let next = level.entry(Question { starter, board: board.with(player, square), wheel: 1 });
                let next = next.or_insert_with(|| Ways {
                    count: 0,
                    chance: 0.into(),
                    example: [&ways.example[..], &[square]].concat(),
                });
                next.count += ways.count;
                next.chance += ways.chance / squares.len() as u32;
            }
        }
    }
    Ok(record)
}

impl Record {
    fn end(&mut self, starter: Player, outcome: Option<Outcome>, ways: &Ways) {
        self.games += ways.count;
        let (count, shortest) = match outcome {
            Some(Outcome::Win) => return self.wins[starter as usize] += ways.chance,
            Some(Outcome::Draw) => return,
            Some(Outcome::Loss) => (&mut self.losses, &mut self.shortest_loss),
            None => (&mut self.stalls, &mut self.shortest_stall),
        };
        *count += ways.count;
        shortest.get_or_insert_with(|| Game { starter, moves: ways.example.clone() });
    }

    pub fn report(&self) -> Report {
        let mut report = Report::default();
        let verdict = if self.losses + self.stalls == 0 {
            "unbeaten".into()
        } else {
            format!("{} with no move made", grouped(self.stalls))
        };
        report.say(format!(
            "Every possible game: {} games, {} losses, {verdict}.",
            grouped(self.games),
            grouped(self.losses)
        ));
        report.set("games", self.games).set("losses", self.losses).set("stalls", self.stalls);
        for (starter, wins) in Player::BOTH.into_iter().zip(self.wins) {
            report.say(format!(
                "Wins against random play, {} first: {wins} ({}).",
                starter.name(),
                percent(wins)
            ));
            report.set(&format!("wins_{}_first", starter.name()), wins.to_string());
        }
        let shortest = [
            ("loss", "that beats it", &self.shortest_loss),
            ("stall", "in which it makes no move", &self.shortest_stall),
        ];
        if let Some((key, what, game)) =
            shortest.into_iter().find_map(|(key, what, game)| Some((key, what, game.as_ref()?)))
        {
            report.say(format!(
                "The shortest game {what}, {} first: {}\n{}",
                game.starter.name(),
                game.notation(),
                game.board().drawing()
            ));
            report.set(
                &format!("shortest_{key}"),
                serde_json::json!({"starter": game.starter.name(), "moves": game.moves}),
            );
        }
        report
    }
}

pub fn percent(chance: Ratio<u32>) -> String {
    format!("{:.2} %", 100.0 * f64::from(*chance.numer()) / f64::from(*chance.denom()))
}
