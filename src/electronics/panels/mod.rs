//! Panels: the headers, switches and lamps through which a person works a board.

pub mod clock;
pub mod ports;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The positions of a rotary switch.
pub const ROTARY_POSITIONS: usize = 12;

/// How a person sets a board's inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Sensing {
    /// A header, with a pin for each bit; for a board game, two for each square
    #[default]
    Header,
    /// A switch for each bit; for a board game, a centre-off switch for each square
    Switches,
    /// For a board game: magnets and Hall sensors, with a spinning wheel and a sounder, and no switch at all
    Hall,
    /// Every port on a header, with no lamps, buffers or pulls: a module for a larger machine
    None,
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
    /// The switch or the sensor of each bit, lowest first. The bits that share one are its position in binary, those of an earlier port lower.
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
    /// Whether it lights while that pin is low.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_active_low: bool,
    #[serde(default)]
    pub colour: Colour,
}

/// The colours of LED that drop about 2 V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Colour {
    #[default]
    Red,
    Yellow,
    Green,
}

impl Colour {
    /// The colour that a word in a signal's name asks for, or else red.
    pub fn named_in(label: &str) -> Self {
        let label = label.to_lowercase();
        let named = label.split(|letter: char| !letter.is_alphabetic()).find_map(|word| match word {
            "red" => Some(Self::Red),
            "yellow" | "amber" | "orange" => Some(Self::Yellow),
            "green" => Some(Self::Green),
            _ => None,
        });
        named.unwrap_or_default()
    }
}

impl Lamp {
    /// One whose bit is on no header.
    pub fn alone(led: String, colour: Colour) -> Self {
        Self { led, pin: None, is_active_low: false, colour }
    }
}

/// The board from outside. It is worked by parts and pins, never by nets, so it holds however the wires run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Panel {
    /// One for each input port, the clock first.
    pub controls: Vec<Control>,
    /// One for each output bit, and then one for each of the `state_lamps`. A module has none.
    pub lamps: Vec<Lamp>,
    /// The header pin of each output bit, if there are no lamps.
    #[serde(default)]
    pub outputs: Vec<Terminal>,
    /// The labels of the register bits that have lamps of their own.
    #[serde(default)]
    pub state_lamps: Vec<String>,
    /// The switch that lets the clock's oscillator run, in its position 1.
    #[serde(default)]
    pub run_switch: Option<String>,
    /// What chips do in the design, by their references.
    #[serde(default)]
    pub captions: IndexMap<String, String>,
    /// For each register whose states have names, a line for each state.
    #[serde(default)]
    pub states: IndexMap<String, Vec<String>>,
    /// The ROMs, in the order of their images.
    pub roms: Vec<String>,
    /// The GALs, in the order of their JEDEC files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gals: Vec<String>,
    /// How many positions of a rotary wheel are wired, unless there is one for each opening.
    pub wheel_positions: Option<usize>,
    /// The opening at each position of the wheel; `None` if the openings simply follow in order.
    pub wheel_openings: Option<[u8; ROTARY_POSITIONS]>,
    /// The value at which a spinning counter starts again after its highest.
    pub wheel_restart: usize,
    /// It sounds when the machine has won.
    pub sounder: Option<String>,
    /// Whether that tone must end by itself.
    #[serde(default)]
    pub has_short_tone: bool,
    /// How many pieces with magnets a game needs: Xs or counters, and Os.
    #[serde(default)]
    pub magnets: [usize; 2],
    /// Whether the board must survive a reversed supply and the ringing of its cable.
    #[serde(default)]
    pub has_protected_supply: bool,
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

    /// Whether it is a game's, which has a wheel of one kind or the other.
    pub fn has_playing_side(&self) -> bool {
        self.wheel_positions.is_some() || self.wheel().is_some()
    }

    /// The colour of the LED with this reference.
    pub fn colour(&self, led: &str) -> Colour {
        self.lamps.iter().find(|lamp| lamp.led == led).map(|lamp| lamp.colour).unwrap_or_default()
    }

    /// The counter that spins as a game's wheel, if one does.
    pub fn wheel(&self) -> Option<&String> {
        if let Some(Control::Counter(counter)) = self.controls.last() { Some(counter) } else { None }
    }

    /// The parts that a board cannot do without.
    pub fn references(&self) -> impl Iterator<Item = &String> {
        let controls = self.controls.iter().flat_map(|control| match control {
            Control::Pins(pins) => pins.iter().map(|Terminal(header, _)| header).collect(),
            Control::Switch(part) | Control::Counter(part) => vec![part],
            Control::Cells(parts) => parts.iter().collect(),
        });
        let outputs = self
            .lamps
            .iter()
            .map(|lamp| &lamp.led)
            .chain(self.outputs.iter().map(|Terminal(header, _)| header));
        itertools::chain!(controls, outputs, &self.roms, &self.gals, &self.sounder, &self.run_switch)
    }
}

/// The nets between a panel and the circuit that it serves, in the order of that circuit's ports. A pad has one net on both sides.
pub struct Socket {
    pub inputs: Vec<super::Net>,
    pub outputs: Vec<super::Net>,
    /// GND if there is no clock.
    pub clock: super::Net,
    /// It is low for a while after power-up, and then high. VCC if there is no power-on reset.
    pub is_powered: super::Net,
}

/// The nets of a circuit that has been added to a board.
pub struct Core {
    /// The net that really carries each output: the socket's if it has a driver of its own, else a rail, an input or an earlier output.
    pub outputs: Vec<super::Net>,
    /// The register bits that are on pins.
    pub state: Vec<StateBit>,
}

pub struct StateBit {
    /// Its number among the circuit's registers.
    pub register: usize,
    pub label: String,
    pub net: super::Net,
    /// Whether the net is low while the bit is 1.
    pub is_inverted: bool,
}
