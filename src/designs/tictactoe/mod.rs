//! The clockless tic-tac-toe machine, after Hugo Holden's static computer.

pub mod audit;
pub mod charts;
mod circuit;
pub mod derive;
mod games;
mod image;
mod judge;
pub mod play;
mod rules;
mod shell;
mod solver;
#[cfg(test)]
mod tests;
mod wiring;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use rules::{Board, Player};

use super::{Design, Form, Purpose, to_json};
use crate::error::Result;
use crate::targets::fpga::serial::Shell;
use crate::targets::wiring::{Plan, Style};
use crate::verify::terminal::Conversation;
use crate::verify::{Subject, rehearse};

/// The boards on which the machine is promised to be right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cover {
    /// Every pattern of the sensors
    #[default]
    All,
    /// Only boards that the machine's own play leads to, as in Holden's table
    Reachable,
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Options {
    /// How the strategy is written [default: rom; for FPGAs and gates, logic]
    #[arg(long, ignore_case = true)]
    form: Option<Form>,
    /// The boards that are answered [default: all]
    #[arg(long, ignore_case = true)]
    cover: Option<Cover>,
}

impl super::Options for Options {
    const NAME: &str = "tictactoe";

    fn open(self, purpose: Purpose) -> Result<Box<dyn Design>> {
        Ok(Box::new(Machine {
            form: Form::choose(self.form, purpose),
            cover: self.cover.unwrap_or_default(),
        }))
    }
}

#[derive(Clone, Copy, Serialize)]
struct Machine {
    form: Form,
    cover: Cover,
}

impl Design for Machine {
    fn name(&self) -> &str {
        "tictactoe"
    }

    fn options(&self) -> Value {
        to_json(self)
    }

    fn machine(&self) -> Result<Subject> {
        Ok(Subject { circuit: circuit::machine(*self)?, judge: judge::machine(self.cover) })
    }

    fn rom(&self) -> Result<Subject> {
        Ok(Subject { circuit: circuit::rom(self.cover)?, judge: judge::rom(self.cover) })
    }

    fn on_pins(&self, free: usize) -> Result<Subject> {
        let whole = self.machine()?;
        if whole.circuit.interface().input_bits() + whole.circuit.interface().output_bits() <= free {
            return Ok(whole);
        }
        Ok(Subject { circuit: circuit::coded(*self)?, judge: judge::machine(self.cover) })
    }

    fn shell(&self) -> Result<(Shell, Conversation)> {
        Ok((shell::shell(circuit::machine(*self)?), std::rc::Rc::new(shell::converse)))
    }

    fn wiring(&self, style: Style, chip: Option<&str>) -> Result<Plan> {
        rehearse(&self.machine()?, 256)?;
        wiring::plan(*self, style, chip)
    }

    fn smaller(&self) -> &'static str {
        match self.form {
            Form::Rom => "--form logic is the smallest",
            Form::Logic => "--cover reachable is the smallest",
        }
    }
}
