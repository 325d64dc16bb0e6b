//! Every line of the ROM's play, as Holden drew it by hand.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Machine;
use crate::base::{Error, Result, Shortage};
use crate::designs::Form;
use crate::designs::game::spec::Strategy;
use crate::designs::game::spec::coding::{Encoding, Switch};
use crate::designs::game::spec::playout::{Line, Playout};
use crate::formats::{Files, csv, render};
use crate::logic::{Graph, bits};
use crate::solvers::game::Game;
use crate::solvers::game::rules::{Move, Outcome, Position, Side};
use crate::solvers::game::symmetry::{Symmetry, orbit};
use crate::targets::Needs;

/// With more lines than this, each position is followed only where it is first met.
const MOST_LINES: u64 = 4096;
/// A browser is slow on a longer page.
const MOST_POSITIONS: usize = 50_000;

/// A position of the machine's own play, as the page's script reads it.
#[derive(Serialize)]
struct Node {
    board: String,
    /// What each square shows.
    labels: Vec<String>,
    is_machines: bool,
    /// Whether the game has ended because the side to move has no move.
    is_stuck: bool,
    address: String,
    byte: String,
    result: &'static str,
    /// The name of each move that is played here, with the number of the node that it leads to.
    moves: IndexMap<String, usize>,
}

/// A position in which the ROM is asked: the machine is to move, or the human has just ended the game.
#[derive(Serialize)]
struct Row {
    /// The starter's letter, then the moves: `h-1-5-9`.
    id: String,
    node: usize,
    starter: &'static str,
    opening: String,
    moves: String,
    board: String,
    /// Each line of the diagram, as marks with whether they are part of the answer.
    diagram: Vec<Vec<(String, bool)>>,
    answer: String,
    address: String,
    byte: String,
    result: &'static str,
    /// Whether this line, or one that it continues, mirrors an earlier line.
    mirrored: bool,
    /// The `id` of the row where play from here is shown, if that is another.
    goes_on_at: Option<String>,
    /// The rows for the human's replies to its answer.
    branches: Vec<Row>,
}

struct Charter<'a> {
    strategy: &'a Strategy,
    symmetries: &'a [Symmetry],
    playout: Playout<'a>,
    nodes: IndexMap<Position, Node>,
    /// Whether a position that several lines of play reach is expanded under each of them, and not just under the
    /// first.
    is_tree: bool,
}

impl Row {
    /// Itself and all that branches from it.
    fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.branches.iter().flat_map(Self::all)).collect()
    }
}

/// A move as it stands in an `id`.
fn name(chosen: Move) -> String {
    chosen.to_string().replace('-', "to")
}

fn id_of(game: &Game, line: &[Position]) -> String {
    format!(
        "{}-{}",
        &line[0].to_move.name()[..1],
        game.moves_along(line).into_iter().map(|(_, chosen)| name(chosen)).join("-")
    )
}

impl<'a> Charter<'a> {
    fn new(strategy: &'a Strategy, rom: &Graph, symmetries: &'a [Symmetry]) -> Result<Self> {
        let playout = Playout::new(strategy, |inputs| Ok(rom.evaluate(inputs)))?;
        let needed = playout.positions().len();
        if needed > MOST_POSITIONS {
            let shortage = Shortage::Limit { needed, resource: "positions on a page", limit: MOST_POSITIONS };
            return Err(Error::from(shortage).hint("use move or play for this game"));
        }
        let addresses = strategy.inputs(playout.positions(), false);
        let data = rom.evaluate(&addresses);
        let hex = |words: &[u64], width: usize| format!("0x{}", bits::hex(words, width).to_uppercase());
        let nodes = playout.positions().enumerate().map(|(index, position)| {
            let game = &strategy.game;
            let played = playout.successors(index).collect_vec();
            let mut moves = game.moves_among(position, &played);
            if position.to_move == Side::Machine {
                moves = moves.into_iter().unique_by(|&(_, next)| next).collect();
            }
            let moves =
                moves.into_iter().filter_map(|(chosen, next)| Some((chosen, playout.index_of(next)?)));
            let node = Node {
                board: game.spell(position.board),
                labels: game.cells().map(|cell| game.squares.label(position.board, cell)).collect(),
                is_machines: position.to_move == Side::Machine,
                is_stuck: game.is_stuck(position),
                address: hex(addresses.get(index), addresses.width()),
                // Spare data lines stay erased.
                byte: hex(
                    &[data.get(index)[0] | !bits::mask(data.width())],
                    data.width().next_multiple_of(8),
                ),
                result: strategy.game.outcome(position).map_or("", Outcome::name),
                moves: moves.sorted().map(|(chosen, next)| (name(chosen), next)).collect(),
            };
            (position, node)
        });
        let nodes = nodes.collect();
        let is_tree = playout.games().is_some_and(|games| games <= MOST_LINES);
        Ok(Self { strategy, symmetries, playout, nodes, is_tree })
    }

    fn successors(&self, position: Position) -> Vec<Position> {
        self.nodes[&position]
            .moves
            .values()
            .filter_map(|&next| Some(*self.nodes.get_index(next)?.0))
            .unique()
            .collect()
    }

    /// The row of a `line` of play if the line ends where the ROM is asked; otherwise the next rows below it.
    fn rows_from(&self, line: &[Position], mirrored: bool) -> Vec<Row> {
        let position = line[line.len() - 1];
        let node = self.playout.index_of(position).unwrap_or_default();
        let is_row = line.len() > 1 && position.to_move == Side::Machine;
        // A human's extra turns may go round in circles.
        let is_extra_turn =
            !is_row && line.iter().rev().nth(1).is_some_and(|before| before.to_move == Side::Human);
        if is_extra_turn && !self.is_tree && line[..line.len() - 1].contains(&position) {
            return Vec::new();
        }
        // An answer is followed along the shortest line to its question, even if it leads to a board that is known.
        let first =
            (is_row && !self.is_tree).then(|| self.playout.path_to(node)).filter(|first| first != line);
        let mut branches = Vec::new();
        let mut seen = Vec::new();
        for next in self.successors(position).into_iter().filter(|_| first.is_none()) {
            branches
                .extend(self.rows_from(&[line, &[next]].concat(), mirrored || seen.contains(&next.board)));
            seen.extend(orbit(self.symmetries, next.board));
        }
        if !is_row {
            return branches;
        }
        let row = self.row(line, node, mirrored, branches);
        let goes_on_at = first
            .filter(|first| row.result.is_empty() && first.len() > 1)
            .map(|first| id_of(&self.strategy.game, &first));
        vec![Row { goes_on_at, ..row }]
    }

    fn row(&self, line: &[Position], node: usize, mirrored: bool, branches: Vec<Row>) -> Row {
        let game = &self.strategy.game;
        let (starter, position) = (line[0].to_move, line[line.len() - 1]);
        let moves = game.moves_along(line);
        let reply =
            self.successors(position).into_iter().next().filter(|_| !self.strategy.is_opening(position));
        let after = reply.unwrap_or(position);
        let (columns, rows) = game.extent();
        let labels = &self.nodes[&after].labels;
        let width = labels.iter().map(String::len).max().unwrap_or(1);
        let mut diagram = vec![vec![(" ".repeat(width), false); columns]; rows];
        for (label, before, &(column, row)) in
            itertools::izip!(labels, &self.nodes[&position].labels, &game.points)
        {
            diagram[row as usize][column as usize] = (format!("{label:>width$}"), label != before);
        }
        let Node { board, address, byte, .. } = &self.nodes[&position];
        Row {
            id: id_of(game, line),
            node,
            starter: starter.name(),
            opening: Line::notation(&moves[..1]),
            moves: Line::notation(&moves),
            board: board.clone(),
            diagram,
            answer: reply.and_then(|next| game.move_to(position, next)).iter().join(""),
            address: address.clone(),
            byte: byte.clone(),
            result: self.nodes[&after].result,
            mirrored,
            goes_on_at: None,
            branches,
        }
    }
}

/// The files for a machine's ROM, and the number of their rows.
pub fn charts(machine: &Machine, symmetries: &[Symmetry]) -> Result<(Files, usize)> {
    let (rom, strategy) = &Machine { form: Form::Rom, ..machine.clone() }.circuit(Needs::ROMS)?;
    let Strategy { game, coding, .. } = strategy;
    let charter = Charter::new(strategy, &Graph::of(rom), symmetries)?;
    let roots = Side::BOTH.map(|starter| charter.rows_from(&[game.opening(starter)], false));
    let values = json!({
        "title": game.title,
        "instructions": game.instructions.iter().flat_map(|words| words.lines()).collect_vec(),
        "cells": game.size(),
        "lines": game.squares.line_count(),
        "has_only_pieces": game.squares.has_only_pieces(),
        "has_levels": coding.has_levels,
        "has_symmetries": !symmetries.is_empty(),
        "prospects": strategy.prospects(),
        "script": include_str!("charts.js"),
        "extent": game.extent(),
        "has_flags": coding.encoding == Encoding::Byte,
        "code_bits": coding.code_bits(),
        "lifts": coding.shows_from,
        "passes_turn": coding.switch == Switch::Turn,
        "is_tree": charter.is_tree,
        "game": {"nodes": charter.nodes.values().collect_vec(), "points": game.points},
        "charts": roots.iter().flat_map(|rows| rows.chunk_by(|a, b| a.opening == b.opening)).collect_vec(),
    });
    let html = render("charts.html", include_str!("charts.html"), &values)?;
    let rows = roots.iter().flatten().flat_map(Row::all).collect_vec();
    let lines = rows.iter().map(|row| {
        // A spreadsheet would read 4-7 as a date.
        let answer = row.answer.replace('-', " to ");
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
    });
    let table = csv(["starter", "moves", "board", "answer", "address", "byte", "result", "mirrored"], lines);
    Ok(([("charts.html".into(), html.into()), ("charts.csv".into(), table)].into(), rows.len()))
}
