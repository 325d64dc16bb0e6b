//! Asking the machine for a move, and playing against it in the terminal.

use itertools::Itertools;
use serde_json::json;

use super::games::{Game, Question, percent};
use super::rules::{Board, Player, Square, Status};
use super::{image, judge, solver};
use crate::designs::Design;
use crate::error::{Error, Result, bad};
use crate::targets::verilog;
use crate::tools::{Dialogue, Report};
use crate::verify::Device;
use crate::verify::verilator::Model;

pub fn advise(board: Board) -> Result<Report> {
    let choices = solver::choices(board);
    let Some(square) = image::reply(board) else {
        return Err(match board.outcome() {
            Some(outcome) => bad!(
                "the game on {board} is over, a {} for the machine; give an unfinished board",
                outcome.name()
            ),
            None => bad!("on {board} O is a piece ahead, so it is the human's turn; add an X"),
        });
    };
    let best = solver::best(board).collect_vec();
    let mut report = Report::default();
    report.say(board.drawing()).say("square  value  chance of winning against random play");
    for choice in choices {
        let (value, chance) = (choice.worth.value.name(), choice.worth.chance);
        let line = format!(
            "{:6}  {value:5}  {:7} {:>8}  {}",
            choice.square.number(),
            chance.to_string(),
            percent(chance),
            if choice.best { "best" } else { "" }
        );
        report.say(line.trim_end());
    }
    report.say(if board == Board::EMPTY {
        "On the empty board the wheel decides.".into()
    } else {
        format!("The machine plays {square}.")
    });
    let facts = choices.iter().map(
        |c| json!({"square": c.square, "value": c.worth.value.name(), "chance": c.worth.chance.to_string()}),
    );
    report.set("square", square).set("best", best).set("squares", facts.collect_vec());
    Ok(report)
}

/// One game. The machine is the solver, or else `simulated` in Verilator.
pub fn play(
    dialogue: &mut Dialogue,
    starter: Player,
    wheel: u64,
    simulated: Option<&dyn Design>,
) -> Result<Report> {
    let mut reply: Box<dyn FnMut(Board) -> Result<Option<Square>>> = match simulated {
        None => {
            Box::new(|board| Ok(if board == Board::EMPTY { Square::new(wheel) } else { image::reply(board) }))
        }
        Some(design) => {
            let circuit = design.machine()?.circuit;
            let model = Model::new(
                "tictactoe.v".as_ref(),
                verilog::emit(&circuit),
                circuit.name(),
                circuit.interface(),
            );
            let mut simulator = model.start()?;
            Box::new(move |board| {
                let outputs =
                    simulator.run(&judge::pose(&model.interface, [Question { starter, board, wheel }]))?;
                Ok(judge::square(outputs.get(0), wheel))
            })
        }
    };
    let mut game = Game { starter, moves: Vec::new() };
    dialogue.say("You are X. The squares are 1 to 9 in reading order.");
    while let (board, Status::ToMove(player)) = (game.board(), game.board().status(starter)) {
        if player == Player::Machine {
            let square = reply(board)?
                .ok_or_else(|| Error::Fault(format!("The circuit gives no move on {board}.")))?;
            dialogue.say(format!("The machine plays {square}."));
            game.moves.push(square);
            continue;
        }
        dialogue.say(board.drawing());
        let read = |line: &str| {
            board
                .free()
                .find(|square| square.to_string() == line)
                .ok_or_else(|| bad!("Pick a free square: {}.", board.free().join(" ")))
        };
        let Some(square) = dialogue.ask("Your move", read) else { break };
        game.moves.push(square);
    }
    let (mut report, outcome) = (Report::default(), game.board().outcome());
    report.say(game.board().drawing());
    report.say(outcome.map_or("The game is unfinished.", |outcome| outcome.news()));
    report
        .set("moves", &game.moves)
        .set("board", game.board().to_string())
        .set("outcome", outcome.map(|outcome| outcome.name()));
    Ok(report)
}
