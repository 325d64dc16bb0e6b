//! GALs, which are chips of programmable sums of products.
//!
//! A [`Program`] is written to fuses, and a [`Circuitry`] is read from them. The two have no table in common, so that a slip
//! in either shows when a file is verified.

mod circuitry;
mod mode;
mod placing;
mod program;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use itertools::Itertools;

pub use circuitry::{Circuitry, Macrocell, Product, Source};
pub use mode::{Mode, PinSet};
pub use placing::add;
pub use program::{Equation, Program, Term};

use crate::base::text::excerpt;
use crate::base::{Result, invalid};
use crate::logic::{Interface, Port};

/// The pin on which a chip with registers takes its clock.
pub const CLOCK_PIN: usize = 1;
/// While this pin is low, the registers of a 16V8 drive theirs.
pub const OUTPUT_ENABLE_PIN: usize = 11;
/// The longest way from pin to pin in the slowest grade that is still made, the -15.
pub const DELAY_NS: u32 = 15;
pub const SETUP_NS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Architecture {
    #[strum(to_string = "16V8")]
    V8,
    #[strum(to_string = "22V10")]
    V10,
}

/// A maker's part.
#[derive(Debug, PartialEq, Eq)]
pub struct GalChip {
    /// The chip's marking, without its speed and its package.
    pub name: &'static str,
    pub architecture: Architecture,
}

/// The first of each architecture is still made, and is the default. minipro knows each by this name.
pub static GAL_CHIPS: [GalChip; 14] = {
    const fn chip(name: &'static str, architecture: Architecture) -> GalChip {
        GalChip { name, architecture }
    }
    use Architecture::{V8, V10};
    [
        chip("ATF16V8B", V8),
        chip("ATF16V8BQ", V8),
        chip("ATF16V8C", V8),
        chip("GAL16V8", V8),
        chip("GAL16V8A", V8),
        chip("GAL16V8B", V8),
        chip("GAL16V8C", V8),
        chip("GAL16V8D", V8),
        chip("ATF22V10C", V10),
        chip("ATF22V10CQZ", V10),
        chip("GAL22V10", V10),
        chip("GAL22V10B", V10),
        chip("GAL22V10C", V10),
        chip("GAL22V10D", V10),
    ]
};

/// What a pin carries. Pins with the same signal are joined by wire.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    Clock,
    /// By its place among the circuit's input bits.
    Input(usize),
    /// An index among the design's output bits. A three-state pad counts as an output.
    Output(usize),
    /// A register or an inner node that is no port, by a name that no port has.
    Inner(String),
}

/// A chip with its part of a circuit.
#[derive(Clone)]
pub struct Gal {
    pub chip: &'static GalChip,
    pub program: Program,
    /// By pin number.
    pub signals: BTreeMap<usize, Signal>,
    /// The circuit's register bits that its pins show at all times.
    pub state: Vec<ShownBit>,
}

#[derive(Clone, Copy)]
pub struct ShownBit {
    pub register: usize,
    pub pin: usize,
    pub is_inverted: bool,
}

impl Architecture {
    /// The smaller one first.
    pub const ALL: [Self; 2] = [Self::V8, Self::V10];

    pub fn usual_chip(self) -> &'static GalChip {
        GAL_CHIPS.iter().find(|chip| chip.architecture == self).expect("each architecture has a chip")
    }

    /// From pin 1 on.
    pub fn pin_names(self) -> &'static str {
        match self {
            Self::V8 => {
                "I1/CLK I2 I3 I4 I5 I6 I7 I8 I9 GND I11/OE IO12 IO13 IO14 IO15 IO16 IO17 IO18 IO19 VCC"
            }
            Self::V10 => {
                "I1/CLK I2 I3 I4 I5 I6 I7 I8 I9 I10 I11 GND I13 IO14 IO15 IO16 IO17 IO18 IO19 IO20 IO21 IO22 IO23 VCC"
            }
        }
    }

    pub fn pins(self) -> usize {
        match self {
            Self::V8 => 20,
            Self::V10 => 24,
        }
    }

    pub fn macrocells(self) -> usize {
        self.pins() / 2 - 2
    }

    /// The product terms of its widest macrocell.
    pub fn most_terms(self) -> usize {
        match self {
            Self::V8 => 8,
            Self::V10 => 16,
        }
    }

    /// `GND` or `VCC`, if a pin is one of those.
    pub fn rail_on(self, pin: usize) -> Option<&'static str> {
        [(self.pins() / 2, "GND"), (self.pins(), "VCC")]
            .into_iter()
            .find(|rail| rail.0 == pin)
            .map(|rail| rail.1)
    }
}

impl GalChip {
    /// By an architecture such as `22V10`, or by a marking such as `ATF22V10C-15PU`, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self> {
        let upper = name.trim().to_uppercase();
        let usual = Architecture::ALL.into_iter().find(|architecture| architecture.to_string() == upper);
        let marked =
            GAL_CHIPS.iter().filter(|chip| upper.starts_with(chip.name)).max_by_key(|chip| chip.name.len());
        usual.map(Architecture::usual_chip).or(marked).ok_or_else(|| {
            let markings = GAL_CHIPS.iter().map(|chip| chip.name).join(", ");
            invalid!("{} is no GAL that is known here; give 16V8, 22V10 or one of {markings}", excerpt(name))
        })
    }

    /// The command that writes a file into it, or else reads it out into that.
    pub fn minipro_command(&self, writes: bool, file: &str) -> String {
        // Without the suffix, minipro leaves out the last fuses of Microchip's 22V10.
        let part =
            if self.name.starts_with("ATF22") { format!("'{}(UES)'", self.name) } else { self.name.into() };
        format!("minipro -p {part} {} {file}", if writes { "-w" } else { "-r" })
    }
}

/// What each of a circuit's pins is called. No two names are the same.
pub struct PinNames(Vec<(Signal, String)>);

impl PinNames {
    pub fn of(interface: &Interface) -> Self {
        let clock = interface.clock.iter().map(|name| (Signal::Clock, name.clone()));
        let inputs = Port::bits(&interface.inputs).enumerate().filter(|(_, (port, _))| port.pad.is_none());
        let inputs = inputs.map(|(place, (port, index))| (Signal::Input(place), port.declared_name(index)));
        let outputs = Port::bits(&interface.outputs).enumerate();
        let outputs =
            outputs.map(|(place, (port, index))| (Signal::Output(place), port.declared_name(index)));
        let mut names = Self(Vec::new());
        for (signal, mut name) in itertools::chain!(clock, inputs, outputs) {
            while names.0.iter().any(|(_, taken)| *taken == name) {
                name += "_out";
            }
            names.0.push((signal, name));
        }
        names
    }

    /// The clock, the inputs and the outputs.
    pub fn ports(&self) -> impl Iterator<Item = (&Signal, &str)> {
        self.0.iter().map(|(signal, name)| (signal, name.as_str()))
    }

    pub fn name<'a>(&'a self, signal: &'a Signal) -> &'a str {
        match signal {
            Signal::Inner(name) => name,
            _ => self.ports().find(|(own, _)| *own == signal).expect("every port has a name").1,
        }
    }

    /// The reverse of [`name`](Self::name).
    pub fn signal(&self, name: &str) -> Signal {
        let port = self.ports().find(|&(_, own)| own == name);
        port.map_or_else(|| Signal::Inner(name.into()), |(signal, _)| signal.clone())
    }
}
