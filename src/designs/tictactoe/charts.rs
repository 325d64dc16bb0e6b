//! Every line of the ROM's play, as Holden drew it by hand.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::games::Game;
use super::image;
use super::rules::{Board, Player, Square, Status};
use crate::error::Result;
use crate::tools::folder::Files;
use crate::tools::{csv, render};

/// A position in which the ROM is asked: the machine is to move, or the human has just ended the game.
#[derive(Serialize)]
struct Row {
    starter: &'static str,
    opening: String,
    moves: String,
    board: String,
    answer: Option<Square>,
    address: String,
    byte: String,
    result: &'static str,
    /// Whether this line, or one that it continues, mirrors an earlier line.
    mirrored: bool,
}

fn walk(game: &Game, mirrored: bool, rows: &mut Vec<Row>) {
    let board = game.board();
    let status = board.status(game.starter);
    let human_moved = game.turns().last().is_some_and(|(player, _)| player == Player::Human);
    if human_moved {
        let answer = image::reply(board);
        let outcome = answer.map_or(board, |square| board.with(Player::Machine, square)).outcome();
        rows.push(Row {
            starter: game.starter.name(),
            opening: game.notation()[..2].into(),
            moves: game.notation(),
            board: board.to_string(),
            answer,
            address: format!("0x{:05X}", board.address()),
            byte: format!("0x{:02X}", image::byte(board)),
            result: outcome.map_or("", |outcome| outcome.name()),
            mirrored,
        });
    }
    let Status::ToMove(player) = status else { return };
    let mut seen = Vec::new();
    for square in image::continuations(board, player) {
        let next = board.with(player, square);
        walk(
            &Game { moves: [&game.moves[..], &[square]].concat(), ..*game },
            mirrored || seen.contains(&next),
            rows,
        );
        seen.extend(next.symmetries());
    }
}

/// The page's clickable boards, by their anchors: each position in which the human moves or the game is over.
fn pages() -> BTreeMap<String, serde_json::Value> {
    let anchor = |starter: Player, board: Board| format!("{}{}", &starter.name()[..1], board.address());
    let mut pages = BTreeMap::new();
    for starter in Player::BOTH {
        for board in image::reached(starter) {
            let (player, words) = match board.status(starter) {
                Status::ToMove(Player::Human) => (Some(Player::Human), "Your move."),
                Status::ToMove(Player::Machine) if board == Board::EMPTY => {
                    (Some(Player::Machine), "Pick the wheel's opening.")
                }
                Status::Over(outcome) => (None, outcome.news()),
                _ => continue,
            };
            let cell = |square: Square| {
                let link = player.filter(|_| board.piece(square) == '.').map(|player| {
                    let next = board.with(player, square);
                    let answer = image::reply(next).filter(|_| player == Player::Human);
                    anchor(starter, answer.map_or(next, |answer| next.with(Player::Machine, answer)))
                });
                json!({"piece": board.piece(square), "link": link, "number": square})
            };
            let cells = Square::all().map(cell).collect_vec();
            pages.insert(anchor(starter, board), json!({"cells": cells, "words": words}));
        }
    }
    pages
}

/// The files, and the number of rows.
pub fn charts() -> Result<(Files, usize)> {
    let mut rows = Vec::new();
    Player::BOTH.into_iter().for_each(|starter| walk(&Game { starter, moves: Vec::new() }, false, &mut rows));
    let charts = rows.chunk_by(|a, b| a.opening == b.opening).collect_vec();
    let html = render(
        "charts.html",
        include_str!("charts.html"),
        &json!({"charts": charts, "pages": pages().into_iter().collect_vec()}),
    )?;
    let line = |row: &Row| {
        let answer = row.answer.map(|square| square.to_string()).unwrap_or_default();
        [
            row.starter,
            &row.moves,
            &row.board,
            &answer,
            &row.address,
            &row.byte,
            row.result,
            &row.mirrored.to_string(),
        ]
        .map(String::from)
    };
    let table = csv(
        ["starter", "moves", "board", "answer", "address", "byte", "result", "mirrored"],
        rows.iter().map(line),
    );
    Ok(([("charts.html".into(), html.into()), ("charts.csv".into(), table)].into(), rows.len()))
}
