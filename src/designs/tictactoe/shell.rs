//! The game on a serial terminal, and a player who tries it out.

use std::collections::HashSet;

use itertools::Itertools;

use super::rules::{Board, Player, Square, Status};
use super::solver;
use crate::error::Result;
use crate::logic::Circuit;
use crate::targets::fpga::serial::{Shell, field};
use crate::verify::Exam;
use crate::verify::terminal::{Terminal, expect};

const GAMES: usize = 10;

pub fn shell(machine: Circuit) -> Shell {
    let rows =
        (0..3).map(|row| format!(" {}\n", (0..3).map(|column| field(3 * row + column)).join(" "))).join("");
    let messages = [
        ("Greeting", "\nWho starts? h: you (X), m: me (O)\n"),
        ("Board", &format!("\n{rows}")),
        ("Won", "I win.\n"),
        ("Lost", "You win.\n"),
        ("Draw", "A draw.\n"),
        ("Fault", "Fault.\n"),
        ("Mine", "My move:"),
        ("Yours", "Your move? 1-9, n: new game\n"),
        ("Refusal", "Pick a free square.\n"),
    ];
    Shell {
        body: include_str!("../../../rtl/serial/tictactoe.v.jinja"),
        values: serde_json::Value::Null,
        messages: messages.map(|(name, text)| (name, text.into())).into(),
        circuits: vec![machine],
        usage: "press h to start or m to let the machine start, then 1 to 9 to move",
    }
}

/// The boards on a screen, on which an empty square shows its number.
fn boards(screen: &str) -> Vec<Option<Board>> {
    let marks =
        screen.lines().filter(|line| line.starts_with(' ')).flat_map(str::split_whitespace).collect_vec();
    let board = |marks: &[&str]| {
        let dotted = Square::all()
            .zip(marks)
            .map(|(square, &mark)| if mark == square.to_string() { "." } else { mark });
        dotted.collect::<String>().parse().ok()
    };
    marks.chunks(9).map(board).collect()
}

/// Whole games with either starter, some careless and some perfect, with bad keys among the moves.
pub fn converse(terminal: &mut Terminal, exam: &mut Exam) -> Result<()> {
    let asks_who = |screen: &str| {
        expect(
            screen.trim_end().lines().last().is_some_and(|line| line.starts_with("Who starts")),
            "to be asked who starts",
            screen,
        )
    };
    for keys in ["", "5"] {
        asks_who(&terminal.press(exam, keys)?)?;
    }
    terminal.press(exam, "H")?;
    asks_who(&terminal.press(exam, "n")?)?;
    let mut openings = HashSet::new();
    for game in 0..GAMES {
        let (starter, perfect) = (Player::BOTH[game % 2], game % 4 >= 2);
        let pause = exam.rng.usize(..100);
        terminal.wait(exam, pause)?;
        let (mut board, mut key) = (Board::EMPTY, starter.name()[..1].to_owned());
        let (outcome, screen) = loop {
            let screen = terminal.press(exam, &key)?;
            board = after_reply(board, starter, &screen)?;
            if board.x == 0 && board.o != 0 {
                openings.insert(board);
            }
            if let Some(outcome) = board.outcome() {
                break (outcome, screen);
            }
            expect(screen.contains("Your move"), "to be asked for a move", &screen)?;
            let taken = Square::all().find(|&square| board.piece(square) != '.');
            let bad = taken.filter(|_| exam.rng.bool()).map_or_else(
                || ["0", ":", "x", "\r"][exam.rng.usize(..4)].into(),
                |square| square.to_string(),
            );
            let screen = terminal.press(exam, &bad)?;
            expect(screen == "Pick a free square.\n", &format!("the key {bad:?} to be refused"), &screen)?;
            let squares = if perfect {
                solver::best(Board { x: board.o, o: board.x }).collect_vec()
            } else {
                board.free().collect()
            };
            let square = squares[exam.rng.usize(..squares.len())];
            (board, key) = (board.with(Player::Human, square), square.to_string());
        };
        let verdict = ["You win", "A draw", "I win"][outcome as usize];
        expect(screen.contains(verdict), verdict, &screen)?;
        asks_who(&screen)?;
    }
    expect(openings.len() > 1, "the wheel to vary the opening", "the same opening every time")?;
    exam.report
        .say(format!("Played {GAMES} whole games over the UART, bad keys included."))
        .set("games", GAMES);
    Ok(())
}

/// The screen must show `board` and then, if it is the machine's turn, the board after a best move.
fn after_reply(board: Board, starter: Player, screen: &str) -> Result<Board> {
    let shown = boards(screen);
    if board.status(starter) != Status::ToMove(Player::Machine) {
        return expect(shown == [Some(board)], &format!("the board {board}"), screen).map(|()| board);
    }
    let squares =
        if board == Board::EMPTY { board.free().collect_vec() } else { solver::best(board).collect() };
    let next = squares
        .iter()
        .map(|&square| board.with(Player::Machine, square))
        .find(|&next| shown == [Some(board), Some(next)]);
    expect(
        next.is_some(),
        &format!("the board {board}, then a move to {}", squares.iter().join(" or ")),
        screen,
    )?;
    Ok(next.unwrap_or(board))
}
