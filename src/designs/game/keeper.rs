//! What any shell needs to keep a game's board: which of the human's moves are legal, and what each move does.

use itertools::Itertools;
use serde_json::{Value, json};

use super::logic::{open_for, require_few};
use super::patterns::Learner;
use super::spec::coding::Switch;
use super::{Machine, Sensing};
use crate::base::{Result, invalid};
use crate::logic::bits::width_for;
use crate::logic::{Circuit, Expr};
use crate::solvers::game::Game;
use crate::solvers::game::rules::{Cell, Move, Position, Side};
use crate::solvers::game::squares::{COUNTER_STATES, Content, MOST_STATES, Squares};

pub struct Keeper {
    /// The values that the shell's Verilog template needs.
    pub values: Value,
    pub helpers: Vec<Circuit>,
}

/// How a person enters a move into a shell: a square to lift from, if there is one, and then the square of the move.
#[derive(Clone)]
pub struct Entry {
    game: Game,
    lifts: bool,
    has_plain_moves: bool,
}

/// A module that reads the board and a move, whose squares are one-hot.
struct MoveReader {
    module: Sensing,
    from: Option<Expr>,
    to: Expr,
}

impl Keeper {
    pub fn new(machine: &Machine, whole: &Circuit) -> Result<Self> {
        let Machine { coding, solution, has_plain_moves, .. } = machine;
        let (squares, openings) = (coding.squares, solution.openings().len());
        let counters = squares.cells().filter(|&cell| squares.states(cell) == COUNTER_STATES);
        let values = json!({
            "top": whole.name(),
            "cells": coding.cells(),
            "openings": openings,
            "wheel_bits": width_for(openings),
            "switch_port": coding.switch.port(),
            "passes_turn": coding.switch == Switch::Turn,
            "to_port": coding.to_port,
            "lifts": coding.shows_from,
            "has_levels": coding.has_levels,
            "has_plain_moves": has_plain_moves,
            "has_only_pieces": squares.has_only_pieces(),
            "has_counts": squares.content == Content::Counts,
            "lines": squares.line_count(),
            "counters": counters.map(Cell::mask).sum::<u64>(),
            "values": values_in_verilog(&squares),
            "start_x": solution.game.start.x,
            "start_o": solution.game.start.o,
        });
        let played = machine
            .at_each_skill()
            .iter()
            .flat_map(|one| one.solution.any_best_play())
            .unique()
            .collect_vec();
        let asked = open_for(Side::Human, &solution.game, &played);
        let mut helpers = vec![legality(machine, &asked)?];
        if !has_plain_moves {
            let all_moves = asked.iter().map(|&position| (position, solution.game.successors(position)));
            helpers.push(consequences(machine, Side::Human, all_moves.collect())?);
            helpers.push(consequences(machine, Side::Machine, own_moves(machine))?);
        }
        Ok(Self { values, helpers })
    }
}

/// Each square's value, from the shell's register `board_q`. All are as wide as any can be.
fn values_in_verilog(squares: &Squares) -> Vec<String> {
    let widest = width_for(MOST_STATES - 1);
    let places = squares.by_square(&(0..squares.line_count()).collect_vec());
    let value = |places: &Vec<usize>| match (places.first().zip(places.last()), widest - places.len()) {
        (None, _) => format!("{widest}'d0"),
        (Some((low, high)), 0) => format!("board_q[{high}:{low}]"),
        (Some((low, high)), padding) => format!("{{{padding}'d0, board_q[{high}:{low}]}}"),
    };
    places.iter().map(value).collect()
}

/// Each position in which the machine can be asked at some level, with where its moves there may lead.
fn own_moves(machine: &Machine) -> Vec<(Position, Vec<Position>)> {
    let of_one = |Machine { solution, .. }: Machine| {
        let asked = open_for(Side::Machine, &solution.game, &solution.any_best_play());
        asked.into_iter().map(move |position| (position, solution.choices(position)))
    };
    machine.at_each_skill().into_iter().flat_map(of_one).collect()
}

impl MoveReader {
    fn new(machine: &Machine, job: &str, about: &str) -> Self {
        let mut module = Sensing::of(machine, job, about);
        let from = machine.coding.shows_from.then(|| module.builder.input("from_i", machine.coding.cells()));
        let to = module.builder.input("to_i", machine.coding.cells());
        Self { module, from, to }
    }
}

/// Whether the human may make a move, in the positions that are `asked`.
fn legality(machine: &Machine, asked: &[Position]) -> Result<Circuit> {
    let game = &machine.solution.game;
    require_few(asked)?;
    let legal = asked
        .iter()
        .map(|&position| game.moves(position).into_iter().map(|(chosen, _)| chosen).collect_vec())
        .collect_vec();
    for (position, moves) in asked.iter().zip(&legal) {
        let is_also_lifted =
            |placed: &&Move| placed.from.is_none() && moves.iter().any(|other| other.from == Some(placed.to));
        if let Some(Move { to, .. }) = moves.iter().find(is_also_lifted) {
            return Err(invalid!(
                "on {}, square {to} is a whole move and also starts another, which a shell cannot tell apart; give both a from, or use --io pins",
                game.spell(position.board)
            ));
        }
    }
    let about = "Whether the human may move from one square to another. Both are one-hot, and from_i is 0 for a new piece.";
    let MoveReader { mut module, from, to } = MoveReader::new(machine, "legal", about);
    let mut learner = Learner::new(&module, machine, asked);
    let (mut terms, mut lifts) = (Vec::new(), Vec::new());
    for &chosen in legal.iter().flatten().unique().sorted() {
        let name = format!("may_{}", chosen.to_string().replace('-', "_to_"));
        let (may, _) = learner.learn(&mut module.builder, &name, |row| Some(legal[row].contains(&chosen)));
        lifts.extend(chosen.from.map(|cell| to.bit(cell.index()) & &may));
        let lifted =
            from.iter().map(|from| chosen.from.map_or_else(|| !from.any(), |cell| from.bit(cell.index())));
        terms.push(Expr::all_of(lifted.chain([to.bit(chosen.to.index()), may])));
    }
    module.builder.output("legal_o", Expr::any_of(terms));
    if from.is_some() && !machine.has_plain_moves {
        module.builder.comment("Whether some move starts on the square of to_i.");
        module.builder.output("lifts_o", Expr::any_of(lifts));
    }
    module.builder.finish()
}

/// What the moves of one `side` leave. It is right in some positions, for the moves that lead to the successors beside each.
fn consequences(machine: &Machine, side: Side, played: Vec<(Position, Vec<Position>)>) -> Result<Circuit> {
    let game = &machine.solution.game;
    let rows = played.into_iter().flat_map(|(position, successors)| {
        game.moves_among(position, &successors)
            .into_iter()
            .map(move |(chosen, next)| (position, chosen, next))
    });
    let (positions, moves, successors): (Vec<Position>, Vec<Move>, Vec<Position>) =
        rows.unique().multiunzip();
    require_few(&positions)?;
    let about = format!(
        "The sensor lines after a legal move of the {}, and whether that side then moves again.",
        side.name()
    );
    let MoveReader { mut module, from, to } =
        MoveReader::new(machine, &format!("after_{}", side.name()), &about);
    let mut learner = Learner::new(&module, machine, &positions);
    for cell in game.cells() {
        learner.add_learnt(to.bit(cell.index()), learner.rows(|row| moves[row].to == cell));
        if let Some(from) = &from {
            learner.add_learnt(from.bit(cell.index()), learner.rows(|row| moves[row].from == Some(cell)));
        }
    }
    let change =
        |row: usize| game.squares.sensed(positions[row].board) ^ game.squares.sensed(successors[row].board);
    let changes = (0..game.squares.line_count()).map(|line| {
        learner
            .learn(&mut module.builder, &format!("changes{line}"), |row| Some(change(row) >> line & 1 == 1))
            .0
    });
    let changes = Expr::concat(changes.collect_vec().into_iter().rev());
    module.builder.output("board_o", module.word() ^ changes);
    if machine.coding.switch == Switch::Turn {
        let (again, _) =
            learner.learn(&mut module.builder, "again", |row| Some(successors[row].to_move == side));
        module.builder.output("again_o", again);
    }
    module.builder.finish()
}

impl Entry {
    pub fn of(machine: &Machine) -> Self {
        Self {
            game: machine.solution.game.clone(),
            lifts: machine.coding.shows_from,
            has_plain_moves: machine.has_plain_moves,
        }
    }

    /// Whether picking a square begins a move from there.
    pub fn lifts(&self, position: Position, cell: Cell) -> bool {
        if self.has_plain_moves {
            self.lifts && position.board.x & cell.mask() != 0
        } else {
            self.game.moves(position).iter().any(|(chosen, _)| chosen.from == Some(cell))
        }
    }

    /// The illegal moves that a human could enter in full in a position.
    pub fn illegal_moves(&self, position: Position) -> Vec<Move> {
        let lifted = self.game.cells().filter(|&cell| self.lifts(position, cell)).collect_vec();
        let origins = lifted.iter().copied().map(Some).chain([None]);
        let moves = itertools::iproduct!(origins, self.game.cells()).map(|(from, to)| Move { from, to });
        let whole = moves.filter(|tried| tried.from.is_some() || !lifted.contains(&tried.to));
        whole.filter(|&tried| self.game.play(position, tried).is_none()).collect()
    }
}
