//! Where designs and targets meet: what a target needs, and the unit that a design answers with.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use crate::base::{Error, Report};
use crate::electronics::mapped::Mapped;
use crate::electronics::panels::Sensing;
use crate::formats::Files;
use crate::logic::{Circuit, Graph, Labelled};
use crate::shells::Shell;
use crate::shells::panel::FrontPanel;
use crate::spec::Spec;
use crate::verify::Task;

/// A circuit with its specification.
pub struct Unit {
    /// The design's name, which is the stem of the files.
    pub name: String,
    pub circuit: Circuit,
    pub spec: Spec,
    pub shell: Shell,
    pub origin: Origin,
    pub advice: Advice,
}

/// What a unit was made from, for its manifest and its report.
#[derive(Default)]
pub struct Origin {
    /// The design's options, with every default filled in.
    pub options: serde_json::Map<String, Value>,
    pub sources: Sources,
    /// What the design adds to the JSON of every verb.
    pub facts: Report,
    /// Whether the user has named its signals, and will look for those names in a report.
    pub has_users_names: bool,
}

/// What a design knows that helps a target. Nothing here changes what the circuit must do.
#[derive(Default)]
pub struct Advice {
    /// The way out when it is too large for a chip or a board.
    pub if_too_large: Option<&'static str>,
    /// Whether its table may be spread over ROMs that read different address lines.
    pub may_spread: bool,
    /// Whether its Verilog is only long sums of products, and so reads no worse once it is minimised.
    pub is_unreadable: bool,
    /// The same behaviour in 74HCT chips, if a long search has been spent on that.
    pub in_chips: Option<Mapped>,
    /// The circuit in the very gates or LUTs that an earlier search left, from which another can go on.
    pub cells: Option<Graph>,
    /// The circuit's logic with the user's own names in it, if the circuit has lost those.
    pub labelled: Option<Labelled>,
    pub throughput: Option<Throughput>,
}

/// The user's own files.
#[derive(Clone, Default)]
pub struct Sources {
    /// Copies of the user's files. They are kept with the outputs, so that the outputs can be checked later.
    pub copies: Files,
    /// Where each was read, with the checksum of its text at that time.
    pub checksums: Vec<(PathBuf, String)>,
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
    /// Nothing, and only the part that is worth minimising is wanted, such as a player's choice of move.
    Core,
    /// The pins of bare ROMs. It has no clock, and its inputs are the address, the first lowest.
    Address,
    /// A front panel. With `turn_logic`, chips of the panel may do a part of the circuit's work.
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

impl Needs {
    /// The circuit as the design itself would have it.
    pub const NONE: Self = Self { fabric: Fabric::Text, ports: Ports::Free };
    /// The same on the pins of bare chips of logic.
    pub const GATES: Self = Self { fabric: Fabric::Gates, ports: Ports::Free };
    /// Its table on bare ROMs.
    pub const ROMS: Self = Self { fabric: Fabric::Roms, ports: Ports::Address };
}

impl Origin {
    pub fn new(options: &impl Serialize, sources: Sources) -> Self {
        let Ok(Value::Object(options)) = serde_json::to_value(options) else {
            unreachable!("options are a plain struct")
        };
        Self { options, sources, ..Self::default() }
    }
}

impl Unit {
    pub fn new(name: &str, circuit: Circuit, spec: Spec) -> Self {
        assert_eq!(
            circuit.interface().output_bits(),
            spec.interface.output_bits(),
            "a specification covers every output"
        );
        Self {
            name: name.into(),
            circuit,
            spec,
            shell: Shell::Generic,
            origin: Origin::default(),
            advice: Advice::default(),
        }
    }

    pub fn panel(&self, sensing: Sensing) -> Arc<dyn FrontPanel> {
        self.shell.panel(&self.circuit, &self.spec, sensing)
    }

    /// Its logic, whose registers start as they are after its reset.
    pub fn logic(&self) -> Cow<'_, Labelled> {
        let mut logic = self
            .advice
            .labelled
            .as_ref()
            .map_or_else(|| Cow::Owned(Labelled::of(&self.circuit)), Cow::Borrowed);
        if let Some(reset) = self.spec.reference().and_then(|reference| reference.reset.as_ref()) {
            logic.to_mut().graph.start_after(reset);
        }
        logic
    }

    /// The way out when it is too large.
    pub fn if_too_large(&self) -> &'static str {
        self.advice.if_too_large.unwrap_or("make the design smaller")
    }

    /// Adds that way out to an error, if the error is about its size.
    pub fn explain_shortage(&self, error: Error) -> Error {
        if error.is_too_large() { error.hint(self.if_too_large()) } else { error }
    }

    /// What hardware that was made from it must do.
    pub fn task(&self) -> Task {
        Task::Meet(self.spec.clone())
    }
}
