//! The front panel of a board of chips: the shell through which a person works it.

use serde_json::Value;

use super::trials;
use crate::base::{Result, require};
use crate::electronics::decoders::Decoder;
use crate::electronics::panels::{Panel, Sensing, Socket, ports};
use crate::electronics::pcb::Legends;
use crate::electronics::{Board, Net};
use crate::logic::{Graph, Port};
use crate::spec::Spec;

pub trait FrontPanel: Send + Sync {
    /// What the board is called on its pages.
    fn title(&self) -> &str;

    /// How its inputs are set on a printed board, unless something else is asked for.
    fn printed_sensing(&self) -> Sensing {
        Sensing::Header
    }

    /// Adds its parts to a board, around those that `add_core` adds for the circuit.
    fn build(&self, board: &mut Board, choices: Choices, add_core: &AddCore) -> Result<()>;

    /// What a board must do from its controls to its lamps, once it has been `built`.
    fn spec(&self, built: &Panel) -> Spec;

    fn legends(&self) -> Legends;

    /// The first things to try on a finished board, whose circuit is `graph`.
    fn trials(&self, graph: &Graph, board: &Board) -> Result<Vec<Step>>;

    /// A sentence that sets the current of a board beside that of its model, if it has one.
    fn comparison(&self, _built: &Panel) -> Option<&'static str> {
        None
    }

    /// The values from which the guide draws a playing field, if it has one.
    fn picture(&self, _board: &Board) -> Option<Value> {
        None
    }
}

/// What the user has chosen of a panel.
#[derive(Clone, Copy)]
pub struct Choices {
    pub sensing: Sensing,
    pub decoder: Decoder,
    pub is_minimal: bool,
}

/// Adds the circuit itself between the nets of a socket, and gives the net that carries each of its outputs.
pub type AddCore<'a> = dyn Fn(&mut Board, &Socket, Drive) -> Result<Vec<Net>> + 'a;

/// How a ROM's outputs reach the panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drive {
    Direct,
    /// They get nets of their own, since a ROM is too weak for an LED.
    Buffered,
}

/// One thing to try on a finished board.
pub struct Step {
    /// What to do.
    pub set: String,
    /// What should light.
    pub lit: String,
    /// The inputs that it raises.
    pub raised: Vec<Net>,
    /// The numbers of the lamps that it lights.
    pub lamps: Vec<usize>,
}

/// The panel of any circuit: its inputs on a header, and its outputs on LEDs.
pub struct Headers {
    pub title: String,
    pub spec: Spec,
}

impl FrontPanel for Headers {
    fn title(&self) -> &str {
        &self.title
    }

    fn build(&self, board: &mut Board, choices: Choices, add_core: &AddCore) -> Result<()> {
        const ONLY: &str = "only tic-tac-toe and other board games have";
        require!(!choices.is_minimal, "{ONLY} a minimal style; use --style classic or gates");
        require!(choices.sensing == Sensing::Header, "{ONLY} pieces to sense; use --panel header");
        let socket = ports::add_inputs(board, &self.spec.interface)?;
        let sources = add_core(board, &socket, Drive::Buffered)?;
        ports::add_outputs(board, &socket, &sources)
    }

    fn spec(&self, built: &Panel) -> Spec {
        if built.has_power_on_reset { self.spec.started() } else { self.spec.clone() }
    }

    fn legends(&self) -> Legends {
        Legends { field: None, lamps: Port::labels(&self.spec.interface.outputs) }
    }

    fn trials(&self, graph: &Graph, board: &Board) -> Result<Vec<Step>> {
        Ok(trials::steps(&self.spec(&board.panel), graph, board))
    }
}
