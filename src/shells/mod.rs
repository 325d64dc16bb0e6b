//! Shells, the stage between a design and a target: whatever joins a circuit's ports to a person.
//!
//! A design may bring its own [`Shell`]. One that does not gets a generic one, wherever there is one.

mod board;
mod breadboard;
mod paced;
pub mod panel;
pub mod project;

pub mod serial;
mod trials;
pub mod video;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use board::{Board, Family};

use crate::base::{Result, invalid};
use crate::electronics::panels::Sensing;
use crate::logic::Circuit;
use crate::spec::Spec;
use crate::verify::Task;
use crate::verify::terminal::BAUD;
use breadboard::Breadboard;
use panel::{FrontPanel, Headers, MachineView};
use project::Project;
use serial::Console;
use video::{Link, Pmod, Screen};

/// What a design brings for the shell that a target has asked for.
#[derive(Clone, Default)]
pub enum Shell {
    #[default]
    Generic,
    /// The generic shell, with the name of the input that lets a clocked circuit take a step. While that input is 0,
    /// nothing may change.
    Stepped(String),
    Serial(Console),
    Video(Screen),
    Panel(Arc<dyn FrontPanel>),
    /// The generic shell, with the facts about a user's module that a board can show.
    Machine(MachineView),
}

/// How a circuit meets the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Io {
    /// The bare circuit on header pins
    Pins,
    /// In a shell that talks to a terminal at 115200 baud
    #[default]
    Serial,
    /// On a monitor through a Pmod, with the board's buttons
    Video,
    /// On a monitor through the board's own HDMI socket
    Hdmi,
}

impl Io {
    pub(crate) fn has_picture(self) -> bool {
        matches!(self, Self::Video | Self::Hdmi)
    }
}

/// How a circuit is joined to an FPGA board.
#[derive(Serialize, Deserialize)]
pub struct Connection {
    #[serde(deserialize_with = "Board::deserialize_checked")]
    pub board: Board,
    pub io: Io,
    pub pmod: Pmod,
    /// On pins, in steps per second. Without one, a clocked circuit has its inputs straight from the pins.
    pub rate: Option<u32>,
}

/// A shell that has been fitted to an FPGA board.
pub struct Fitted<'a> {
    connection: &'a Connection,
    kind: Kind,
}

enum Kind {
    Pins(Breadboard),
    Serial(Console),
    Video(Screen, Link),
}

impl Shell {
    pub fn step_port(&self) -> Option<&str> {
        if let Self::Stepped(port) = self { Some(port) } else { None }
    }

    /// The front panel on a board of chips, for a circuit that meets `spec`. A module has none of the design's own.
    pub fn panel(&self, circuit: &Circuit, spec: &Spec, sensing: Sensing) -> Arc<dyn FrontPanel> {
        let machine = if let Self::Machine(machine) = self { Some(machine.clone()) } else { None };
        let title = match (&machine, circuit.name()) {
            (Some(machine), _) => &machine.name,
            (None, "table") => "your truth table",
            (None, name) => name,
        }
        .to_owned();
        match self {
            Self::Panel(panel) if sensing != Sensing::None => panel.clone(),
            _ => Arc::new(Headers { title, spec: spec.clone(), machine }),
        }
    }

    /// The shell on an FPGA board, around a circuit that meets `spec`.
    pub fn fit<'a>(&self, circuit: &Circuit, spec: &Spec, connection: &'a Connection) -> Result<Fitted<'a>> {
        let kind = match (connection.io, self) {
            (Io::Pins, _) => {
                Kind::Pins(Breadboard::new(circuit, self.step_port(), &connection.board, connection.rate)?)
            }
            (Io::Serial, Self::Serial(console)) => Kind::Serial(console.clone()),
            (Io::Serial, _) => Kind::Serial(Console::generic(circuit.name(), spec.clone(), None)?),
            (Io::Video | Io::Hdmi, Self::Video(screen)) => Kind::Video(screen.clone(), Link::of(connection)?),
            (Io::Video | Io::Hdmi, _) => {
                return Err(invalid!(
                    "only ca, life, tictactoe, game and tetris have a picture; use --io serial or pins"
                ));
            }
        };
        Ok(Fitted { connection, kind })
    }
}

impl Fitted<'_> {
    /// The top module around a `circuit`, with its pins.
    pub fn project(&self, circuit: &Circuit) -> Result<Project> {
        let board = &self.connection.board;
        match &self.kind {
            Kind::Pins(breadboard) => breadboard.project(circuit, board),
            Kind::Serial(console) => console.project(circuit, board),
            Kind::Video(screen, link) => screen.project(circuit, self.connection, *link),
        }
    }

    /// What the top module must do, if the circuit within it must meet `spec`.
    pub fn task(&self, spec: &Spec) -> Task {
        let board = &self.connection.board;
        match &self.kind {
            Kind::Pins(breadboard) => Task::Meet(paced::spec(spec, breadboard)),
            Kind::Serial(console) => {
                Task::Converse { session: console.session.clone(), clock_hz: board.clock_hz }
            }
            Kind::Video(screen, link) => screen.task(board, *link),
        }
    }

    /// Paragraphs on how to use it.
    pub fn usage(&self, circuit: &Circuit) -> Vec<String> {
        match &self.kind {
            Kind::Pins(breadboard) => {
                let pace = breadboard.step_port().zip(self.connection.rate).map(|(port, rate)| {
                    format!("It takes a step when {port} rises, and {rate} in a second while that stays high; --rate changes this.")
                });
                [circuit.about().replace('\n', " ")].into_iter().chain(pace).collect()
            }
            Kind::Serial(console) => {
                vec![format!("Open the board's serial port at {BAUD} baud, and {}.", console.usage)]
            }
            Kind::Video(screen, _) => vec![screen.usage(&self.connection.board)],
        }
    }
}
