//! Bitstreams for open FPGA boards, through Yosys and nextpnr.

mod board;
mod flow;
pub mod netlist;
pub mod serial;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use board::{Board, Family};
pub use flow::{Fit, run, upload};

use crate::error::{Result, require};
use crate::logic::{Circuit, Interface, Port};
use crate::targets::verilog;
use crate::tools::text::printable;

/// How a circuit meets the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Io {
    /// The bare circuit on header pins
    Pins,
    /// In a shell that talks to a terminal at 115200 baud
    #[default]
    Serial,
}

/// A top module, with a pin for each bit of its ports.
pub struct Project {
    pub top: String,
    pub interface: Interface,
    pub verilog: String,
    /// The clock's first, if there is one.
    pub pins: Vec<Pin>,
    /// A header pin that is left over: where it is, and which FPGA pin.
    spare: Option<(String, String)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pin {
    /// The port's bit, as Verilog names it.
    pub signal: String,
    pub label: String,
    /// The FPGA's own pin.
    pub pin: String,
    /// Where that is on the board.
    pub header: String,
}

impl Project {
    /// The bare circuit on the board's header pins. A clock is the board's own.
    pub fn pins(circuit: &Circuit, board: &Board) -> Result<Self> {
        let interface = circuit.interface().clone();
        let (needed, free) = (interface.input_bits() + interface.output_bits(), board.pins.len());
        require!(
            needed <= free,
            "this needs {needed} pins, but the {} has {free}; use --io serial",
            board.title
        );
        Ok(Self::new(circuit.name(), interface, verilog::emit(circuit), board, board.pins.clone()))
    }

    fn new(
        top: &str,
        interface: Interface,
        verilog: String,
        board: &Board,
        places: Vec<(String, String)>,
    ) -> Self {
        let clock = interface.clocked.then(|| ("on-board clock".to_owned(), board.clock.clone()));
        let ports = interface.ports();
        let mut places = clock.into_iter().chain(places);
        let pins = Port::bits(&ports).zip(&mut places);
        let pins = pins.map(|((port, at), (header, pin))| Pin {
            signal: port.bit_name(at),
            label: port.label(at),
            pin,
            header,
        });
        Self { top: top.into(), pins: pins.collect(), spare: places.next(), interface, verilog }
    }

    /// The file that tells nextpnr the pins.
    fn constraints(&self, family: Family) -> String {
        let line = |Pin { signal, pin, header, .. }: &Pin| {
            let header = printable(header);
            match family {
                Family::Ice40 => format!("# {header}\nset_io {signal} {pin}\n"),
                Family::Ecp5 => format!(
                    "LOCATE COMP \"{signal}\" SITE \"{pin}\";\nIOBUF PORT \"{signal}\" IO_TYPE=LVCMOS33;\n"
                ),
                Family::Gowin => {
                    format!("IO_LOC \"{signal}\" {pin};\nIO_PORT \"{signal}\" IO_TYPE=LVCMOS33;\n")
                }
            }
        };
        self.pins.iter().map(line).join("")
    }
}

impl Family {
    /// The name that Yosys gives the family.
    pub fn name(self) -> &'static str {
        ["ice40", "ecp5", "gowin"][self as usize]
    }

    pub fn bitstream(self, design: &str) -> String {
        format!("{design}.{}", ["bin", "bit", "fs"][self as usize])
    }

    pub fn constraints(self, design: &str) -> String {
        format!("{design}.{}", ["pcf", "lpf", "cst"][self as usize])
    }
}

/// The file that holds a design's synthesized netlist.
pub fn gates_file(design: &str) -> String {
    format!("{design}_gates.v")
}
