//! The designs. In each, rules and solver are plain software; other files lower them and judge the result.

pub mod automaton;
pub mod cellular;
pub mod custom;
pub mod table;
pub mod tictactoe;

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Result, require};
use crate::logic::Port;
use crate::targets::fpga::serial::Shell;
use crate::targets::fpga::{Board, Fit, Io};
use crate::targets::wiring::{self, Plan, Style};
use crate::tools::{Report, note};
use crate::verify::terminal::{self, Conversation};
use crate::verify::{Subject, rehearse};

/// All that the shared verbs need to know. Only the first three methods have no default.
pub trait Design {
    /// The command's name, and the stem of the files written.
    fn name(&self) -> &str;

    /// The options with every default filled in, for the manifest.
    fn options(&self) -> Value;

    /// The whole circuit.
    fn machine(&self) -> Result<Subject>;

    /// The text of the user's own file, which is kept with the outputs so that they can be checked later.
    fn source(&self) -> Option<&str> {
        None
    }

    /// The clockless circuit that a ROM holds. Its inputs are the address, the first lowest.
    fn rom(&self) -> Result<Subject> {
        self.machine()
    }

    /// The circuit for an FPGA that has only so many pins free.
    fn on_pins(&self, _free: usize) -> Result<Subject> {
        self.machine()
    }

    /// The serial shell, and the judge of what it prints.
    fn shell(&self) -> Result<(Shell, Conversation)> {
        generic_shell(self.machine()?)
    }

    /// A board that does what [`machine`](Self::machine) does.
    fn wiring(&self, style: Style, chip: Option<&str>) -> Result<Plan> {
        let subject = self.machine()?;
        let mut plan = wiring::plan(&subject.circuit, style, chip)?;
        let (inputs, outputs) = rehearse(&subject, 16)?;
        let interface = subject.circuit.interface();
        let (from, to) = (Port::places(&interface.inputs), Port::places(&interface.outputs));
        for at in 0..inputs.len().min(10) {
            plan.trial(
                from.iter().map(|&place| inputs.bit(at, place)),
                to.iter().map(|&place| outputs.bit(at, place)),
            );
        }
        Ok(plan)
    }

    /// The way out when the design is too large for a chip or a board.
    fn smaller(&self) -> &'static str {
        "make the design smaller"
    }

    /// What else is worth saying about a finished bitstream.
    fn figures(&self, _fit: &Fit, _board: &Board, _io: Io) -> Report {
        Report::default()
    }
}

fn generic_shell(Subject { circuit, judge }: Subject) -> Result<(Shell, Conversation)> {
    Ok((Shell::generic(&circuit)?, terminal::generic(circuit.interface().clone(), judge)))
}

/// What a design is opened for. Some defaults depend on it, so that every verb works with no options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Verilog,
    Rom,
    Wiring(Style),
    Fpga(Io),
}

impl Purpose {
    /// Whether the design ends up in ROMs.
    fn burns(self) -> bool {
        matches!(self, Self::Rom | Self::Wiring(Style::Classic | Style::Minimal))
    }
}

/// A design's options, as typed and as kept in a manifest. Those not given are `None`.
pub trait Options: clap::Args + Default + Serialize + DeserializeOwned {
    const NAME: &str;

    fn open(self, purpose: Purpose) -> Result<Box<dyn Design>>;

    /// Where the path of the user's own file goes, if the design takes one.
    fn file(&mut self) -> Option<&mut Option<PathBuf>> {
        None
    }
}

fn to_json(options: &impl Serialize) -> Value {
    serde_json::to_value(options).expect("options are plain data")
}

/// How a function is written in Verilog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// A lookup table
    Rom,
    /// Minimised gates
    Logic,
}

impl Form {
    fn suiting(purpose: Purpose) -> Self {
        if purpose.burns() || purpose == Purpose::Verilog { Self::Rom } else { Self::Logic }
    }

    /// A ROM is a table, however the Verilog would have been written.
    fn choose(given: Option<Self>, purpose: Purpose) -> Self {
        if given.is_none() && Self::suiting(purpose) == Self::Logic {
            note("using --form logic, which fits in far fewer gates than --form rom");
        }
        given.filter(|_| !purpose.burns()).unwrap_or(Self::suiting(purpose))
    }
}

/// The value of a numeric option, if it lies in the stated range.
fn within(option: &str, value: usize, range: std::ops::RangeInclusive<usize>) -> Result<usize> {
    require!(
        range.contains(&value),
        "{option} must be from {} to {}, not {value}",
        range.start(),
        range.end()
    );
    Ok(value)
}
