//! A board game against the machine, in the terminal.

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::dialogue::{Dialogue, Match, Starter};
use crate::base::{Error, Report, Result, invalid, within};
use crate::designs::game::Machine;
use crate::designs::game::spec::Strategy;
use crate::designs::game::spec::coding::Signal;
use crate::formats::verilog;
use crate::host::source::Source;
use crate::host::{Host, Model};
use crate::logic::{Device, Vectors, bits};
use crate::solvers::game::Solution;
use crate::solvers::game::rules::{Move, Outcome, Position, Side};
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
    /// Play against the Verilog, simulated in Verilator
    #[arg(long)]
    simulate: bool,
}

/// `machine` gives that of the `solution`, which is needed only for `--simulate`.
pub fn play(
    host: &dyn Host,
    solution: Solution,
    machine: impl FnOnce() -> Result<Machine>,
    how: Play,
    dialogue: &mut Dialogue,
) -> Result<Report> {
    let positions = 1..=solution.openings().len();
    let wheel =
        within("--wheel", how.wheel.unwrap_or_else(|| fastrand::usize(positions.clone())), positions)?;
    let circuit = how.simulate.then(|| Simulated::new(host, &machine()?)).transpose()?;
    let game = &solution.game;
    let position = game.opening(if how.first == Starter::Human { Side::Human } else { Side::Machine });
    dialogue.say(format!("You are X. The squares are:\n{}\n", game.lay_out(|cell| cell.to_string())));
    let mut table = Table { solution, circuit, wheel, position, moves: Vec::new() };
    dialogue.play(&mut table).map(|()| Report::of(&table.result()))
}

/// The machine's Verilog, running in Verilator.
struct Simulated {
    simulation: Box<dyn Device>,
    strategy: Strategy,
}

impl Simulated {
    fn new(host: &dyn Host, machine: &Machine) -> Result<Self> {
        let (circuit, strategy) = machine.circuit(Needs::NONE)?;
        let source = Source::new(format!("{}.v", circuit.name()).as_ref(), verilog::file([&circuit])?);
        Ok(Self {
            simulation: host.simulate(&Model::new(source, circuit.name(), circuit.interface()))?,
            strategy,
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
}

impl Table {
    fn reply(&mut self) -> Result<Option<Move>> {
        let position = self.position;
        match &mut self.circuit {
            Some(circuit) => circuit.reply(position, self.wheel),
            None if position.board == self.solution.game.start => {
                Ok(position.move_to(self.solution.openings()[self.wheel - 1]))
            }
            None => Ok(self.solution.reply(position).and_then(|next| position.move_to(next))),
        }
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
        while self.solution.game.outcome(self.position).is_none() {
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
        let legal = self
            .solution
            .game
            .successors(self.position)
            .into_iter()
            .filter_map(|next| self.position.move_to(next))
            .collect_vec();
        let typed =
            line.split(|mark: char| !mark.is_ascii_digit()).filter(|number| !number.is_empty()).join("-");
        let chosen = legal.iter().copied().find(|chosen| chosen.to_string() == typed);
        chosen
            .and_then(|chosen| self.make(chosen))
            .map(drop)
            .ok_or_else(|| invalid!("Pick one of: {}.", legal.iter().join(" ")))
    }
}
