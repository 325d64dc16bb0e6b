//! Panels: the headers, switches and lamps through which a person works a board.

pub mod ports;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The positions of a rotary switch.
pub const ROTARY_POSITIONS: usize = 12;

/// How a board game's pieces come in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Sensing {
    /// Two pins of a header for each square
    #[default]
    Header,
    /// A centre-off switch for each square
    Switches,
    /// Magnets and Hall sensors, with a spinning wheel and a sounder, and no switch at all
    Hall,
}

/// A part's reference and the number of one of its pins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terminal(pub String, pub usize);

/// How an input port is set.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    /// A header pin for each bit, lowest first.
    Pins(Vec<Terminal>),
    /// The switch whose position is the port's value, or the sensor that it puts a piece on.
    Switch(String),
    /// The switch or the sensor of each cell. Two ports share them: the first puts an X there, and the second an O.
    Cells(Vec<String>),
    /// The counter that has stopped at the port's value.
    Counter(String),
}

/// Where an output bit shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lamp {
    pub led: String,
    /// A header pin that carries it too.
    pub pin: Option<Terminal>,
}

/// The board from outside. It is worked by parts and pins, never by nets, so it holds however the wires run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Panel {
    /// One for each input port, the clock first.
    pub controls: Vec<Control>,
    /// One for each output bit.
    pub lamps: Vec<Lamp>,
    /// The ROMs, in the order of their images.
    pub roms: Vec<String>,
    /// How many positions of a rotary wheel are wired, unless there is one for each opening.
    pub wheel_positions: Option<usize>,
    /// The opening at each of those positions, unless they simply come in turn.
    pub wheel_openings: Option<[u8; ROTARY_POSITIONS]>,
    /// The value at which a spinning counter starts again after its highest.
    pub wheel_restart: usize,
    /// It sounds while the machine has won.
    pub sounder: Option<String>,
    /// Whether no input may float while the input headers are unplugged.
    pub has_pull_downs: bool,
    /// Whether the board must be in its start state when the power has come on.
    pub has_power_on_reset: bool,
    /// The references of the parts in each block of the circuit, by its title.
    pub blocks: IndexMap<String, Vec<String>>,
    /// Paragraphs for the guide: how this board works and how to feed it.
    pub notes: Vec<String>,
    /// For the guide too: the names that the design gives to the signals on some nets, by the names of those.
    pub signals: IndexMap<String, String>,
}

impl Panel {
    /// The lamps of a panel with so many `squares`, and so many `others` beside those: the lamps that show where a piece
    /// is lifted, if it has any; those that show where it is put; and the others.
    pub fn lamps_on_squares(&self, squares: usize, others: usize) -> [&[Lamp]; 3] {
        let (on_squares, rest) = self.lamps.split_at(self.lamps.len() - others);
        let (from, to) = on_squares.split_at(on_squares.len() - squares);
        [from, to, rest]
    }

    /// The parts that a board cannot do without.
    pub fn references(&self) -> impl Iterator<Item = &String> {
        let controls = self.controls.iter().flat_map(|control| match control {
            Control::Pins(pins) => pins.iter().map(|Terminal(header, _)| header).collect(),
            Control::Switch(part) | Control::Counter(part) => vec![part],
            Control::Cells(parts) => parts.iter().collect(),
        });
        controls.chain(self.lamps.iter().map(|lamp| &lamp.led)).chain(&self.roms).chain(&self.sounder)
    }
}

/// The nets between a panel and the circuit that it serves, in the order of that circuit's ports.
pub struct Socket {
    pub inputs: Vec<super::Net>,
    pub outputs: Vec<super::Net>,
    /// GND if there is no clock.
    pub clock: super::Net,
    /// It is low for a while after power-up, and then high. VCC if there is no clock.
    pub is_powered: super::Net,
}
