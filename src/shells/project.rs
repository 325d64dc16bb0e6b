//! A top module with a pin for each bit of its ports, and the files that tell nextpnr those pins.

use itertools::Itertools;
use serde::Serialize;

use super::board::Fitting;
use super::{Board, Family};
use crate::base::text::{lines, printable};
use crate::base::{Result, invalid};
use crate::formats::verilog;
use crate::logic::{Interface, Port};

/// The last port of a top module on a board that needs some pins held high.
pub const HELD_HIGH: &str = "held_high_o";

pub struct Project {
    pub top: String,
    /// The top module's ports, without [`HELD_HIGH`].
    pub interface: Interface,
    /// The top module's ports, with [`HELD_HIGH`] if the board needs it.
    pub whole_interface: Interface,
    pub verilog: String,
    /// The pin of each port bit; the clock's comes first, if there is one.
    pub pins: Vec<Pin>,
    /// A header pin that is left over.
    pub spare: Option<Place>,
    /// The clock of the circuit and of the logic around it.
    pub logic_hz: u64,
    /// The fastest clock that a PLL makes from the board's, if it has one.
    pub pll_hz: Option<u64>,
    /// Whether its memories go into block RAM.
    pub has_memory: bool,
}

/// The electrical standard of a pin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standard {
    #[default]
    Lvcmos33,
    Lvcmos18,
    /// One wire of a pair of an HDMI socket.
    Differential,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pull {
    #[default]
    None,
    Up,
    Down,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Place {
    /// The FPGA's own pin.
    pub pin: String,
    /// Where that is on the board.
    pub header: String,
    pub pull: Pull,
    /// What is joined to it, or should be.
    pub wiring: String,
    /// Whether the board leaves no choice of pin.
    #[serde(skip)]
    pub is_fixed: bool,
    #[serde(skip)]
    pub standard: Standard,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pin {
    /// The port's bit, as Verilog names it.
    pub signal: String,
    pub label: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Pull {
    /// Towards the `level`, if the family can pull that way. An iCE40 has only pull-ups.
    pub fn towards(level: bool, family: Family) -> Self {
        match (level, family) {
            (true, _) => Self::Up,
            (false, Family::Ice40) => Self::None,
            (false, _) => Self::Down,
        }
    }
}

impl Place {
    pub fn header(header: &str, pin: &str) -> Self {
        Self { pin: pin.into(), header: header.into(), ..Self::default() }
    }

    pub fn fixed(header: &str, pin: &str) -> Self {
        Self { is_fixed: true, wiring: "On the board".into(), ..Self::header(header, pin) }
    }

    pub fn fitting(fitting: &Fitting) -> Self {
        let standard = if fitting.is_low_voltage { Standard::Lvcmos18 } else { Standard::Lvcmos33 };
        Self { standard, ..Self::fixed(&fitting.name, &fitting.pin) }
    }

    pub fn button(button: &Fitting, family: Family) -> Self {
        Self { pull: Pull::towards(!button.is_active_high(), family), ..Self::fitting(button) }
    }

    pub fn to(self, wiring: impl Into<String>) -> Self {
        Self { wiring: wiring.into(), ..self }
    }
}

impl Project {
    /// Hands out `places` to the ports' bits in their order. The Verilog is still to be written.
    pub fn new(top: &str, interface: Interface, board: &Board, places: Vec<Place>) -> Result<Self> {
        let clock = interface.is_clocked().then(|| Place::fixed("on-board clock", &board.clock));
        let held = board
            .held_high
            .iter()
            .map(|(name, pin)| Place::fixed(name, pin).to("On the board; it is held high"));
        let mut whole_interface = interface.clone();
        whole_interface.outputs.extend((held.len() > 0).then(|| Port::new(HELD_HIGH, held.len())));
        let places = itertools::chain!(clock, places, held);
        let ports = whole_interface.ports();
        let pins = Port::bits(&ports).zip(places);
        let pins = pins.map(|((port, index), place)| Pin {
            signal: port.bit_name(index),
            label: port.label(index),
            place,
        });
        let pins = pins.collect_vec();
        if let Some(Pin { place, .. }) = pins.iter().duplicates_by(|pin| &pin.place.pin).next() {
            return Err(invalid!(
                "FPGA pin {} has two uses, one of them {}; mend the board file",
                place.pin,
                place.header
            ));
        }
        Ok(Self {
            top: top.into(),
            interface,
            whole_interface,
            verilog: String::new(),
            pins,
            spare: None,
            logic_hz: board.clock_hz,
            pll_hz: None,
            has_memory: false,
        })
    }

    /// The head of the top module.
    pub fn header(&self) -> String {
        verilog::header(&self.top, &self.whole_interface)
    }

    pub fn constraints(&self, board: &Board) -> String {
        let family = board.family;
        let lines = self.pins.iter().map(|Pin { signal, place, .. }| {
            let Place { pin, header, pull, standard, .. } = place;
            // The pairs are set as in the makers' own files for the ULX3S and the Tang Nano 9K.
            let standard = match (standard, family) {
                (Standard::Lvcmos33, _) => "IO_TYPE=LVCMOS33",
                (Standard::Lvcmos18, _) => "IO_TYPE=LVCMOS18",
                (Standard::Differential, Family::Gowin) => "PULL_MODE=NONE DRIVE=8",
                (Standard::Differential, _) => "IO_TYPE=LVCMOS33D DRIVE=4",
            };
            let mode = |key: &str| match pull {
                Pull::None => String::new(),
                Pull::Up => format!(" {key}=UP"),
                Pull::Down => format!(" {key}=DOWN"),
            };
            let header = printable(header);
            match family {
                Family::Ice40 => format!("# {header}\nset_io {}{signal} {pin}\n", if *pull == Pull::Up { "-pullup yes " } else { "" }),
                Family::Ecp5 => format!(
                    "# {header}\nLOCATE COMP \"{signal}\" SITE \"{pin}\";\nIOBUF PORT \"{signal}\" {standard}{};\n",
                    mode("PULLMODE")
                ),
                Family::Gowin => format!("IO_LOC \"{signal}\" {pin};\nIO_PORT \"{signal}\" {standard}{};\n", mode("PULL_MODE")),
            }
        });
        // From this, nextpnr works out what each output of a PLL needs. On a Gowin, only the logic's own clock has paths to time.
        let (clock, mhz) = (Interface::CLOCK, board.clock_mhz());
        let frequency = self.pll_hz.and_then(|_| match family {
            Family::Ice40 => Some(format!("set_frequency {clock} {mhz}\n")),
            Family::Ecp5 => Some(format!("FREQUENCY PORT \"{clock}\" {mhz} MHZ;\n")),
            Family::Gowin => None,
        });
        lines.chain(frequency).collect()
    }

    pub fn logic_mhz(&self) -> f64 {
        self.logic_hz as f64 / 1e6
    }
}

/// Each signal of an iCE40 constraint file, with its pin and its pull. Options stand before the signal.
pub fn read_pcf(text: &str) -> Vec<Pin> {
    let statements = lines(text, '#').filter(|(_, line)| line.starts_with("set_io"));
    let pins = statements.filter_map(|(_, line)| {
        let (pin, signal) = line.split_whitespace().rev().next_tuple()?;
        let is_pulled =
            line.split_whitespace().tuple_windows().any(|words| matches!(words, ("-pullup", "yes" | "1")));
        let place = Place { pull: if is_pulled { Pull::Up } else { Pull::None }, ..Place::header("", pin) };
        Some(Pin { signal: signal.into(), label: String::new(), place })
    });
    pins.collect()
}
