//! What carries a picture from the FPGA to the monitor: its pins, its clocks and its Verilog.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::pll::Pll;
use crate::base::{Error, Result, Shortage, invalid, require};
use crate::formats::render;
use crate::shells::project::{Place, Standard};
use crate::shells::{Board, Connection, Family, Io};
use crate::verify::monitor::Signal;

const PIXEL_HZ: f64 = 25_175_000.0;
/// The pins of a Pmod socket that carry signals.
const SOCKET_PINS: [usize; 8] = [1, 2, 3, 4, 7, 8, 9, 10];

/// What turns the FPGA's pins into a monitor's signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Pmod {
    /// Tiny VGA, in one socket
    #[default]
    Tiny,
    /// Digilent's Pmod VGA, in two
    Digilent,
    /// The iCEBreaker's 12-bit DVI Pmod, in two, for an HDMI cable
    Dvi,
}

#[derive(Clone, Copy)]
pub enum Link {
    /// It runs from the board's own clock.
    Vga(Pmod),
    /// The PLL makes the pixel clock.
    DviPmod(Pll),
    /// The PLL makes five times the pixel clock.
    Hdmi(Pll),
}

/// A line of the picture in dots, from the start of its sync pulse.
#[derive(Serialize)]
pub struct Line {
    dot_cycles: u64,
    sync_end: usize,
    left: usize,
    right: usize,
    end: usize,
}

impl Line {
    /// A dot is two of the mode's pixels; without a PLL, as near to that as the board's clock allows.
    pub fn of(connection: &Connection) -> Self {
        let cycles_in_a_pixel = match (connection.io, connection.pmod) {
            (Io::Hdmi, _) => 1.0,
            (_, Pmod::Dvi) => 0.5,
            _ => connection.board.clock_hz as f64 / PIXEL_HZ,
        };
        let dot_cycles = (2.0 * cycles_in_a_pixel).round().max(1.0);
        let dots = |pixels: f64| (pixels * cycles_in_a_pixel / dot_cycles).round() as usize;
        let left = dots(144.0);
        Self {
            dot_cycles: dot_cycles as u64,
            sync_end: dots(96.0),
            left,
            right: left + dots(640.0),
            end: dots(800.0),
        }
    }

    pub fn visible(&self) -> usize {
        self.right - self.left
    }
}

impl Link {
    /// Fails unless the board can drive what the connection asks for.
    pub fn of(Connection { board, io, pmod, .. }: &Connection) -> Result<Self> {
        const SLOWEST_HZ: u64 = 10_000_000;
        let title = &board.title;
        let pll = |wanted_hz: f64| {
            Pll::find(board.family, board.clock_hz, wanted_hz).ok_or_else(|| {
                invalid!(
                    "from {} MHz, the {title}'s PLL cannot come within 0.5 % of the pixel clock; use --io video with a VGA Pmod",
                    board.clock_mhz()
                )
            })
        };
        match (io, pmod) {
            (Io::Hdmi, _) => {
                require!(
                    !board.hdmi.is_empty() && board.family != Family::Ice40,
                    "the {title} has no HDMI socket that ludogate can drive; use --board tangnano9k or ulx3s, or on an iCEBreaker --io video --pmod dvi"
                );
                pll(5.0 * PIXEL_HZ).map(Self::Hdmi)
            }
            (_, Pmod::Dvi) => {
                require!(
                    board.family == Family::Ice40 && board.pmods.len() >= 2,
                    "the DVI Pmod needs an iCE40 with two Pmod sockets, which the {title} is not; use --board icebreaker, or --io hdmi on a board with that socket"
                );
                pll(PIXEL_HZ).map(Self::DviPmod)
            }
            _ => {
                require!(
                    board.clock_hz >= SLOWEST_HZ,
                    "a picture needs a clock of at least 10 MHz; use --io serial"
                );
                Ok(Self::Vga(*pmod))
            }
        }
    }

    /// As the template knows it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vga(_) => "vga",
            Self::DviPmod(_) => "dvi",
            Self::Hdmi(_) => "hdmi",
        }
    }

    pub fn signal(self, board: &Board) -> Signal {
        match self {
            Self::Vga(pmod) => Signal::Vga { colour_bits: if pmod == Pmod::Tiny { 2 } else { 4 } },
            Self::DviPmod(_) => Signal::Parallel,
            Self::Hdmi(_) => Signal::Tmds { has_negatives: board.family == Family::Gowin },
        }
    }

    /// The frequency of the PLL's fastest output, if there is a PLL.
    pub fn pll_hz(self, board: &Board) -> Option<u64> {
        match self {
            Self::Vga(_) => None,
            Self::DviPmod(pll) | Self::Hdmi(pll) => Some(pll.output_hz(board.clock_hz)),
        }
    }

    /// The clock of the design and of all that draws it.
    pub fn logic_hz(self, board: &Board) -> u64 {
        match self {
            Self::Vga(_) => board.clock_hz,
            Self::DviPmod(pll) => pll.output_hz(board.clock_hz) / 2,
            Self::Hdmi(pll) => pll.output_hz(board.clock_hz) / 5,
        }
    }

    /// For each bit of its signal.
    pub fn places(self, board: &Board) -> Result<Vec<Place>> {
        match self {
            Self::Vga(pmod) => pmod.places(board),
            Self::DviPmod(_) => Pmod::Dvi.places(board),
            Self::Hdmi(_) => {
                let lanes = ["blue", "green", "red", "clock"].iter().zip(&board.hdmi);
                let wires = itertools::iproduct!(0..self.signal(board).ports().len(), lanes);
                let places = wires.map(|(wire, (lane, pins))| Place {
                    standard: Standard::Differential,
                    ..Place::fixed(&format!("HDMI socket, {lane} {}", ["+", "-"][wire]), &pins[wire])
                });
                Ok(places.collect())
            }
        }
    }

    /// The modules that it needs beside the top one.
    pub fn verilog(self, board: &Board) -> Result<String> {
        let (pll, encoders) = match self {
            Self::Vga(_) => return Ok(String::new()),
            Self::DviPmod(pll) => (pll, ""),
            Self::Hdmi(pll) => (pll, include_str!("../../../rtl/video/hdmi.v")),
        };
        let template = match board.family {
            Family::Ice40 => include_str!("../../../rtl/video/ice40.v.jinja"),
            Family::Ecp5 => include_str!("../../../rtl/video/ecp5.v.jinja"),
            Family::Gowin => include_str!("../../../rtl/video/gowin.v.jinja"),
        };
        let values = json!({
            "pll": pll,
            "output_shift": pll.output_divider.ilog2(),
            "filter_range": pll.filter_range(board.clock_hz),
            "has_pll_pad": board.has_pll_pad,
            "package": board.package,
            "clock_mhz": board.clock_mhz().to_string(),
        });
        Ok(encoders.to_owned() + &render("link.v", template, &values)?)
    }
}

impl Pmod {
    /// For each bit of its signal, the plug and the pin. The colours come first, each from its lowest bit.
    fn pins(self) -> Vec<(usize, usize)> {
        let runs: &[(usize, &[usize])] = match self {
            Self::Tiny => &[(0, &[7, 1, 8, 2, 9, 3, 10, 4])],
            Self::Digilent => &[(0, &[1, 2, 3, 4]), (1, &[1, 2, 3, 4]), (0, &[7, 8, 9, 10]), (1, &[7, 8])],
            Self::Dvi => &[(0, &[8, 2, 7, 1]), (0, &[10, 4, 9, 3]), (1, &[3, 8, 7, 1]), (1, &[4, 10, 9, 2])],
        };
        runs.iter().flat_map(|&(plug, pins)| pins.iter().map(move |&pin| (plug, pin))).collect()
    }

    fn plug_name(self, plug: usize) -> String {
        match self {
            Self::Tiny => "the Tiny VGA Pmod".into(),
            Self::Digilent => format!("J{} of the Pmod VGA", plug + 1),
            Self::Dvi => "the 12-bit DVI Pmod".into(),
        }
    }

    /// In the board's sockets if it has enough, and else on wires from its header pins.
    fn places(self, board: &Board) -> Result<Vec<Place>> {
        let pins = self.pins();
        if pins.iter().all(|&(plug, _)| plug < board.pmods.len()) {
            let places = pins.iter().map(|&(plug, number)| {
                let socket = &board.pmods[plug];
                let pin = &socket.pins[SOCKET_PINS.partition_point(|&other| other < number)];
                Place::fixed(&format!("{} pin {number}", socket.name), pin)
                    .to(format!("Plug in {}", self.plug_name(plug)))
            });
            return Ok(places.collect());
        }
        let is_free = |pin: &String| {
            itertools::chain!(&board.buttons, &board.arrows, &board.leds).all(|fitting| fitting.pin != *pin)
        };
        let free = board.pins.iter().filter(|(_, pin)| is_free(pin)).collect_vec();
        if free.len() < pins.len() {
            let holder = format!("the {}", board.title);
            let shortage = Shortage::Room {
                needed: pins.len(),
                resource: "pins for the Pmod",
                holder,
                available: free.len(),
            };
            return Err(Error::from(shortage).hint("use --pmod tiny, or list more pins in a board file"));
        }
        let wires = pins.iter().zip(free).map(|(&(plug, number), (header, pin))| {
            Place::header(header, pin).to(format!("A wire to pin {number} of {}", self.plug_name(plug)))
        });
        Ok(wires.collect())
    }
}
