//! A game on a serial terminal, and a player who tries it out.

use std::collections::HashSet;
use std::sync::Arc;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Machine, logic};
use crate::base::{Report, Result, require};
use crate::designs::game::spec::Strategy;
use crate::designs::game::spec::coding::Switch;
use crate::logic::Circuit;
use crate::logic::bits::width_for;
use crate::shells::serial::{Console, field};
use crate::solvers::game::rules::{Board, Cell, Game, Move, Outcome, Position, Side};
use crate::verify::Coverage;
use crate::verify::terminal::{Session, Terminal, expect};

/// The key of each cell. There is none for n, which starts a new game, nor for those that look like pieces.
const KEYS: &str = "123456789abcdefghijklmpqrstuvwy";
const GAMES: usize = 10;
/// A game that goes on for longer is given up.
const MOST_TURNS: usize = 12;
const GREETING: &str = "\nWho starts? h: you (X), m: me (O)\n";
const MINE: &str = "My move:";

/// What the shell prints.
struct Screens {
    game: Game,
    lifts: bool,
}

fn key(cell: Cell) -> char {
    KEYS.as_bytes()[cell.index()].into()
}

fn keys(chosen: Move) -> String {
    chosen.from.into_iter().chain([chosen.to]).map(key).collect()
}

fn verdict(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Loss => "You win.\n",
        Outcome::Draw => "A draw.\n",
        Outcome::Win => "I win.\n",
    }
}

impl Screens {
    /// If pieces move, the keys stand beside the board, since a piece hides its own.
    fn board(&self, symbol: impl Fn(Cell) -> char) -> String {
        let width = 2 * self.game.extent().0;
        let [marks, legend] =
            [self.game.lay_out(|cell| symbol(cell).into()), self.game.lay_out(|cell| key(cell).into())];
        let rows = marks.lines().zip(legend.lines()).map(|(marks, legend)| {
            let marks = marks.replacen("    ", " ", 1);
            if self.lifts { format!("{marks:width$}{legend}\n") } else { marks + "\n" }
        });
        format!("\n{}", rows.format(""))
    }

    fn showing(&self, board: Board) -> String {
        self.board(|cell| if board.occupied() & cell.mask() == 0 { key(cell) } else { board.mark(cell) })
    }

    fn question(&self) -> String {
        let last = key(Cell::at(self.game.size() - 1));
        let range = if last.is_ascii_digit() { format!("1-{last}") } else { format!("1-9, a-{last}") };
        format!("Your move? {range}{}, n: new game\n", if self.lifts { " (from, then to)" } else { "" })
    }

    fn refusal(&self) -> &'static str {
        if self.lifts { "That is no move.\n" } else { "Pick a free square.\n" }
    }
}

/// What any shell needs to keep a game's board.
pub struct Keeper {
    /// The values that the shell's Verilog template needs.
    pub values: Value,
    pub legality: Circuit,
}

impl Keeper {
    pub fn new(machine: &Machine, whole: &Circuit) -> Result<Self> {
        require_plain_moves(machine)?;
        let Machine { coding, solution, .. } = machine;
        let openings = solution.openings().len();
        let values = json!({
            "top": whole.name(),
            "cells": coding.cells,
            "openings": openings,
            "wheel_bits": width_for(openings),
            "switch_port": coding.switch.port(),
            "passes_turn": coding.switch == Switch::Turn,
            "to_port": coding.to_port,
            "lifts": coding.shows_from,
            "start_x": solution.game.start.x,
            "start_o": solution.game.start.o,
        });
        Ok(Self { values, legality: logic::legality(machine, &format!("{}_legal", whole.name()))? })
    }
}

/// The shell around `whole`, which is a machine's circuit from its sensors to its lamps.
pub fn shell(machine: &Machine, whole: &Circuit) -> Result<Console> {
    let coding = machine.coding;
    let game = &machine.solution.game;

    let screens = Screens { game: game.clone(), lifts: coding.shows_from };
    let messages = [
        ("Greeting", GREETING),
        ("Board", &screens.board(|cell| field(cell.index()))),
        ("Won", verdict(Outcome::Win)),
        ("Lost", verdict(Outcome::Loss)),
        ("Draw", verdict(Outcome::Draw)),
        ("Fault", "Fault.\n"),
        ("Mine", MINE),
        ("Yours", &screens.question()),
        ("Refusal", screens.refusal()),
    ];
    let messages = messages.map(|(name, text)| (name, text.into())).into();
    let Keeper { mut values, legality } = Keeper::new(machine, whole)?;
    values["keys"] = json!(KEYS[..coding.cells].chars().collect_vec());
    values["square_bits"] = width_for(coding.cells - 1).into();
    Ok(Console {
        body: include_str!("../../../rtl/serial/game.v.jinja"),
        values,
        messages,
        helpers: vec![legality],
        usage: "press h to start or m to let the machine start, then the keys of the squares to move",
        session: Arc::new(Player { strategy: machine.strategy(coding.encoding), screens }),
    })
}

/// The shell moves the pieces itself, and knows only of a capture on the cell where a piece lands.
fn require_plain_moves(machine: &Machine) -> Result<()> {
    let game = &machine.solution.game;
    for position in machine.solution.any_best_play() {
        let mover = position.to_move;
        let is_plain = |next: &Position| {
            next.board.of(mover.other()) == position.board.of(mover.other()) & !next.board.of(mover)
        };
        require!(
            game.successors(position).iter().all(is_plain),
            "a move on {} changes more than two squares, which a shell cannot follow; use --io pins",
            game.spell(position.board)
        );
    }
    Ok(())
}

/// All that a human can enter into a shell as a whole move, and that the rules forbid.
pub fn illegal_moves(strategy: &Strategy, position: Position) -> Vec<Move> {
    let game = &strategy.game;
    let is_lifted = |cell: &Cell| strategy.coding.shows_from && position.board.x & cell.mask() != 0;
    let origins = game.cells().filter(is_lifted).map(Some).chain([None]);
    let moves = itertools::iproduct!(origins, game.cells()).map(|(from, to)| Move { from, to });
    let whole = moves.filter(|tried| tried.from.is_some() || !is_lifted(&tried.to));
    whole.filter(|&tried| game.play(position, tried).is_none()).collect()
}

/// Plays whole games with either starter, some careless and some perfect, with bad keys among the moves.
struct Player {
    strategy: Strategy,
    screens: Screens,
}

#[derive(Serialize, Display)]
#[display("Played {games} whole games over the UART, bad keys included.")]
struct Played {
    games: usize,
}

fn expect_greeting(screen: &str) -> Result<()> {
    expect(screen.ends_with(&GREETING[1..]), "to be asked who starts", screen)
}

impl Session for Player {
    fn run(&self, terminal: &mut Terminal) -> Result<Coverage> {
        expect_greeting(&terminal.press("")?)?;
        expect_greeting(&terminal.press("5")?)?;
        terminal.press("H")?;
        expect_greeting(&terminal.press("n")?)?;
        let mut openings = HashSet::new();
        for number in 0..GAMES {
            let starter = Side::BOTH[number % 2];
            let pause = terminal.rng.usize(..100);
            terminal.wait(pause)?;
            let opening = self.play(terminal, starter, number % 4 >= 2)?;
            openings.extend((starter == Side::Machine).then_some(opening));
        }
        self.expect_variety(terminal, openings)?;
        terminal.findings.append(Report::of(&Played { games: GAMES }));
        Ok(Coverage::Sampled)
    }
}

impl Player {
    /// Fails if the machine always opens alike. A few openings can be alike by chance, so more games are started first.
    fn expect_variety(&self, terminal: &mut Terminal, mut seen: HashSet<Board>) -> Result<()> {
        const MOST_TRIES: usize = 30;
        let wanted = self.strategy.openings().len().min(2);
        for _ in 0..MOST_TRIES {
            if seen.len() < wanted {
                let pause = terminal.rng.usize(..100);
                terminal.wait(pause)?;
                let start = self.strategy.game.opening(Side::Machine);
                seen.insert(self.after_reply(start, &terminal.press("m")?)?.board);
                terminal.press("n")?;
            }
        }
        expect(seen.len() >= wanted, "the wheel to vary the opening", "the same opening every time")
    }

    /// One game. Gives the board on which the human first had to move.
    fn play(&self, terminal: &mut Terminal, starter: Side, perfectly: bool) -> Result<Board> {
        let game = &self.strategy.game;
        let mut screen = terminal.press(&starter.name()[..1])?;
        let mut position = self.after_reply(game.opening(starter), &screen)?;
        let opening = position.board;
        for _ in 0..MOST_TURNS.max(game.size()) {
            if game.outcome(position).is_some() {
                break;
            }
            expect(screen.ends_with(&self.screens.question()), "to be asked for a move", &screen)?;
            self.press_bad_keys(terminal, position)?;
            let moves = game.successors(position).into_iter();
            let moves = moves.min_set_by_key(|&next| perfectly.then(|| self.strategy.worth(next).outcome));
            let next = moves[terminal.rng.usize(..moves.len())];
            screen = terminal.press(&position.move_to(next).map(keys).unwrap_or_default())?;
            position = self.after_reply(next, &screen)?;
        }
        match game.outcome(position).map(verdict) {
            Some(verdict) => expect(screen.contains(verdict), verdict.trim_end(), &screen)?,
            None => screen = terminal.press("n")?,
        }
        expect_greeting(&screen).map(|()| opening)
    }

    /// A move that is not legal, or a key that is no cell's.
    fn press_bad_keys(&self, terminal: &mut Terminal, position: Position) -> Result<()> {
        let typed = match terminal.rng.choice(illegal_moves(&self.strategy, position)) {
            Some(illegal) if terminal.rng.bool() => keys(illegal),
            _ => ["0", ":", "x", "\r"][terminal.rng.usize(..4)].into(),
        };
        let screen = terminal.press(&typed)?;
        expect(screen == self.screens.refusal(), &format!("the keys {typed:?} to be refused"), &screen)
    }

    /// The screen must show `position` and then, if it is the machine's turn, the board after a best move.
    fn after_reply(&self, position: Position, screen: &str) -> Result<Position> {
        let strategy = &self.strategy;
        let first = self.screens.showing(position.board);
        let spelt = strategy.game.spell(position.board);
        if position.to_move == Side::Human || strategy.game.outcome(position).is_some() {
            let is_shown = screen.starts_with(&first) && !screen.contains(MINE);
            return expect(is_shown, &format!("the board {spelt}"), screen).map(|()| position);
        }
        let allowed =
            if strategy.is_opening(position) { strategy.openings() } else { strategy.best(position) };
        let is_shown = |next: &Position| {
            screen.starts_with(&format!("{first}{MINE}{}", self.screens.showing(next.board)))
        };
        let next = allowed.iter().copied().find(is_shown);
        let squares = allowed.iter().filter_map(|&next| position.move_to(next)).join(" or ");
        expect(next.is_some(), &format!("the board {spelt}, then a move to {squares}"), screen)?;
        Ok(next.unwrap_or(position))
    }
}
