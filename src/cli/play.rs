//! A board game against the machine, in the terminal.

use std::collections::HashSet;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::dialogue::{Dialogue, Match, Starter};
use crate::base::{Error, Report, Result, invalid, within};
use crate::designs::game::Machine;
use crate::designs::game::advice::hint;
use crate::designs::game::spec::Strategy;
use crate::designs::game::spec::coding::Signal;
use crate::formats::verilog;
use crate::host::source::Source;
use crate::host::{Host, Model};
use crate::logic::{Device, Vectors, bits};
use crate::solvers::game::rules::{Move, Outcome, Position, Side};
use crate::solvers::game::{Skill, Solution};
use crate::targets::Needs;

#[derive(clap::Args)]
#[group(skip)]
pub struct Play {
    /// Who starts
    #[arg(long, default_value = "human")]
    first: Starter,
    /// Which of the machine's openings the wheel stops on, from 1 [default: at random]
    #[arg(long, value_name = "N")]
    wheel: Option<usize>,
    /// How well the machine plays
    #[arg(long, default_value = "perfect")]
    skill: Skill,
    /// Play against the Verilog, simulated in Verilator
    #[arg(long)]
    simulate: bool,
}

/// Plays a solved game in the terminal. `machine` builds its circuit, with levels if its argument is true, and is
/// called only for `--simulate`.
pub fn play(
    host: &dyn Host,
    solution: &Solution,
    machine: impl FnOnce(bool) -> Result<Machine>,
    how: Play,
    dialogue: &mut Dialogue,
) -> Result<Report> {
    let positions = 1..=solution.openings().len();
    let wheel =
        within("--wheel", how.wheel.unwrap_or_else(|| fastrand::usize(positions.clone())), positions)?;
    let circuit = how
        .simulate
        .then(|| Simulated::new(host, &machine(how.skill != Skill::Perfect)?, how.skill))
        .transpose()?;
    let game = &solution.game;
    let position = game.opening(if how.first == Starter::Human { Side::Human } else { Side::Machine });
    game.instructions.iter().for_each(|words| dialogue.say(words));
    let side = if game.squares.has_only_pieces() { "You are X. " } else { "" };
    dialogue.say(format!(
        "{side}The squares are:\n{}\nType u to undo a move, or h for a hint.\n",
        game.lay_out(|cell| cell.to_string())
    ));
    let mut table = Table {
        solution: solution.at(how.skill),
        circuit,
        wheel,
        position,
        moves: Vec::new(),
        earlier: Vec::new(),
    };
    dialogue.play(&mut table).map(|()| Report::of(&table.result()))
}

/// The machine's Verilog, running in Verilator.
struct Simulated {
    simulation: Box<dyn Device>,
    strategy: Strategy,
}

impl Simulated {
    fn new(host: &dyn Host, machine: &Machine, skill: Skill) -> Result<Self> {
        let (circuit, strategy) = machine.circuit(Needs::NONE)?;
        let source = Source::new(format!("{}.v", circuit.name()).as_ref(), verilog::file([&circuit])?);
        Ok(Self {
            simulation: host.simulate(&Model::new(source, circuit.name(), circuit.interface()))?,
            strategy: strategy.at(skill),
        })
    }

    fn reply(&mut self, position: Position, wheel: usize) -> Result<Option<Move>> {
        let coding = self.strategy.coding;
        let question = self.strategy.question(position, wheel as u64);
        let response =
            self.simulation.run(&Vectors::of(coding.interface().input_bits(), [coding.input(question)]))?;
        let signal = coding.read(bits::to_u128(response.outputs.get(0)), question.switch);
        Ok(if let Some(Signal::Move(chosen)) = signal { Some(chosen) } else { None })
    }
}

#[derive(Serialize, Display)]
#[display("{drawing}\n{}", outcome.map_or("The game is unfinished.", Outcome::news))]
struct Played {
    moves: Vec<Move>,
    board: String,
    /// For the machine.
    outcome: Option<Outcome>,
    #[serde(skip)]
    drawing: String,
}

/// A game in progress.
struct Table {
    solution: Solution,
    /// The opponent, unless that is the solver.
    circuit: Option<Simulated>,
    wheel: usize,
    position: Position,
    moves: Vec<Move>,
    /// Each position in which the human has moved, with how many moves had led to it.
    earlier: Vec<(Position, usize)>,
}

impl Table {
    fn reply(&mut self) -> Result<Option<Move>> {
        let (position, solution) = (self.position, &self.solution);
        match &mut self.circuit {
            Some(circuit) => circuit.reply(position, self.wheel),
            None => Ok(solution.machine_move(position, self.wheel - 1)),
        }
    }

    fn undo(&mut self) -> Result<()> {
        let (position, moves) =
            self.earlier.pop().ok_or_else(|| invalid!("There is no move of yours to undo."))?;
        self.position = position;
        self.moves.truncate(moves);
        Ok(())
    }

    /// Makes a move, if it is legal.
    fn make(&mut self, chosen: Move) -> Option<Move> {
        self.position = self.solution.game.play(self.position, chosen)?;
        self.moves.push(chosen);
        Some(chosen)
    }

    fn result(self) -> Played {
        let (game, board) = (&self.solution.game, self.position.board);
        Played {
            moves: self.moves,
            board: game.spell(board),
            outcome: game.outcome(self.position),
            drawing: game.draw(board),
        }
    }
}

impl Match for Table {
    fn advance(&mut self, dialogue: &mut Dialogue) -> Result<Option<&'static str>> {
        let mut met = HashSet::new();
        while self.solution.game.outcome(self.position).is_none() {
            if !met.insert(self.position) {
                dialogue.say("The machine takes extra turns without end, and endless play is a draw.");
                break;
            }
            let board = self.position.board;
            if self.position.to_move == Side::Human {
                dialogue.say(self.solution.game.draw(board));
                return Ok(Some("Your move"));
            }
            let chosen = self.reply()?.and_then(|chosen| self.make(chosen));
            let chosen = chosen.ok_or_else(|| {
                Error::Fault(format!(
                    "The circuit gives no legal move on {}.",
                    self.solution.game.spell(board)
                ))
            })?;
            dialogue.say(format!("The machine plays {chosen}."));
        }
        Ok(None)
    }

    fn answer(&mut self, line: &str) -> Result<()> {
        match line {
            "u" | "undo" => return self.undo(),
            // A hint is no move, so the question is asked again.
            "h" | "hint" | "?" => return Err(Error::invalid(hint(&self.solution, self.position))),
            _ => {}
        }
        let legal =
            self.solution.game.moves(self.position).into_iter().map(|(chosen, _)| chosen).collect_vec();
        let typed =
            line.split(|mark: char| !mark.is_ascii_digit()).filter(|number| !number.is_empty()).join("-");
        let chosen = legal.iter().copied().find(|chosen| chosen.to_string() == typed);
        let chosen = chosen.ok_or_else(|| invalid!("Pick one of: {}.", legal.iter().join(" ")))?;
        self.earlier.push((self.position, self.moves.len()));
        self.make(chosen);
        Ok(())
    }
}
