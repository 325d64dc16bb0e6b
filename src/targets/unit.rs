//! Where designs and targets meet: what a target needs, and the unit that a design answers with.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::fpga::serial::Shell;
use super::fpga::video::Screen;
use crate::base::Report;
use crate::formats::Files;
use crate::logic::{Circuit, Graph};
use crate::spec::Spec;
use crate::verify::Task;

/// A circuit with its specification.
pub struct Unit {
    /// The design's name, which is the stem of the files.
    pub name: String,
    pub circuit: Circuit,
    pub spec: Spec,
    /// The design's own shell, if a terminal was asked for and it has one.
    pub shell: Option<Shell>,
    /// Its picture, if a monitor was asked for and it has one.
    pub screen: Option<Screen>,
    /// The input that lets a clocked circuit take a step, if it has one. A step that is not taken must change nothing.
    pub step_port: Option<String>,
    /// The design's options with every default filled in, for the manifest.
    pub options: Value,
    pub sources: Sources,
    /// What the design adds to the JSON of every verb.
    pub facts: Vec<(&'static str, Value)>,
    /// The way out when it is too large for a chip or a board.
    pub smaller: &'static str,
    pub throughput: Option<Throughput>,
    /// Whether its circuit is only long sums of products, which are no better to read than what the minimiser makes of them.
    pub is_shapeless: bool,
    /// The same behaviour in 74HCT gates, if a long search has been spent on that.
    pub best_chips: Option<Graph>,
}

/// The user's own files.
#[derive(Clone, Default)]
pub struct Sources {
    /// They are kept with the outputs, so that those can be checked later.
    pub copies: Files,
    /// Where they were read.
    pub paths: Vec<PathBuf>,
}

/// What a target asks of a design. Some defaults follow from it, so that every verb works with no options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub fabric: Fabric,
    pub ports: Ports,
}

/// What the circuit will be made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fabric {
    /// It stays Verilog.
    Text,
    /// Only its truth table matters.
    Roms,
    /// Gates or LUTs, of which fewer are better.
    Gates,
}

/// What the circuit's ports will be joined to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ports {
    /// Nothing, so it may have as many as it likes.
    Free,
    /// Nothing, and only the part that is worth minimising is wanted: of a game, the strategy.
    Core,
    /// The pins of bare ROMs. It has no clock, and its inputs are the address, the first lowest.
    Address,
    /// A panel of switches and lamps. A game's answer goes to a decoder, or with `turn_logic` to the chips
    /// that tell whose turn it is.
    Panel { turn_logic: bool },
    /// An FPGA's header pins.
    Pins { free: usize },
    /// A shell on a serial terminal.
    Terminal,
    /// A shell on a monitor, whose lines have so many dots.
    Video { dots: usize },
}

/// The work that an array of equal cells does in one clock cycle.
#[derive(Clone, Copy, Debug)]
pub struct Throughput {
    pub cells: usize,
    pub updates: usize,
    /// The most cells that the design offers, if each takes just one LUT.
    pub widest: Option<usize>,
}

impl Ports {
    /// The dots in a line, if it is a monitor.
    pub fn dots(self) -> Option<usize> {
        if let Self::Video { dots } = self { Some(dots) } else { None }
    }
}

impl Needs {
    /// The circuit as the design itself would have it.
    pub const NONE: Self = Self { fabric: Fabric::Text, ports: Ports::Free };
}

impl Unit {
    pub fn new(name: &str, circuit: Circuit, spec: Spec) -> Self {
        Self {
            name: name.into(),
            circuit,
            spec,
            shell: None,
            screen: None,
            step_port: None,
            options: json!({}),
            sources: Sources::default(),

            facts: Vec::new(),
            smaller: "make the design smaller",
            throughput: None,
            is_shapeless: false,
            best_chips: None,
        }
    }

    /// Passes on what the design has to say.
    pub fn introduce(&self, report: &mut Report) {
        for (key, value) in &self.facts {
            report.set(key, value);
        }
    }

    /// Whether its signals have names that the user gave them.
    pub fn is_users(&self) -> bool {
        !self.sources.copies.is_empty() && self.spec.strategy().is_none()
    }

    /// What hardware that was made from it must do.
    pub fn task(&self) -> Task {
        Task::Meet(self.spec.clone())
    }
}
