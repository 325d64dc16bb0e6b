//! Shells that draw a circuit on a VGA monitor, and are worked with the board's buttons.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Board;
use super::project::{Place, Project};
use super::scene::{Grid, Scene, banner_rows};
use super::serial::{RECEIVER, bit_cycles, serial_input};
use crate::base::{Error, Result, Shortage, require};
use crate::formats::{render, verilog};
use crate::logic::bits::width_for;
use crate::logic::{Circuit, Interface};
use crate::verify::Task;
use crate::verify::monitor::{Hookup, Viewer};

/// The pins of a Pmod socket that carry signals.
const SOCKET_PINS: [usize; 8] = [1, 2, 3, 4, 7, 8, 9, 10];
const MOST_LEDS: usize = 2;

/// What turns the FPGA's pins into a VGA signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Pmod {
    /// Tiny VGA, in one socket
    #[default]
    Tiny,
    /// Digilent's Pmod VGA, in two
    Digilent,
}

/// The part of a video shell that belongs to a design.
#[derive(Clone)]
pub struct Screen {
    /// The Verilog that goes inside the top module, as a template; `rtl/video/top.v.jinja` says what it must drive.
    pub body: &'static str,
    /// The template's values, as `design`.
    pub values: Value,
    pub scene: Scene,
    pub controls: [Control; 3],
    /// The modules that the body uses beside the unit's circuit.
    pub helpers: Vec<Circuit>,
    pub viewer: Arc<dyn Viewer>,
}

/// What a button and its key do.
#[derive(Clone, Copy)]
pub struct Control {
    /// The wire on which the body gets it.
    pub wire: &'static str,
    pub key: char,
    pub purpose: &'static str,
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
    /// A dot is as near as the clock allows to two of the mode's pixels.
    pub fn at(clock_hz: u64) -> Self {
        const PIXEL_HZ: f64 = 25_175_000.0;
        let dot_cycles = (2.0 * clock_hz as f64 / PIXEL_HZ).round().max(1.0);
        let dots = |pixels: f64| (pixels * clock_hz as f64 / PIXEL_HZ / dot_cycles).round() as usize;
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

impl Pmod {
    fn colour_bits(self) -> usize {
        if self == Self::Tiny { 2 } else { 4 }
    }

    /// For the bits of red, green and blue, each from its lowest, and then for the two syncs: the plug and the pin.
    fn pins(self) -> Vec<(usize, usize)> {
        match self {
            Self::Tiny => [7, 1, 8, 2, 9, 3, 10, 4].map(|pin| (0, pin)).into(),
            Self::Digilent => {
                let runs: [(usize, &[usize]); 4] =
                    [(0, &[1, 2, 3, 4]), (1, &[1, 2, 3, 4]), (0, &[7, 8, 9, 10]), (1, &[7, 8])];
                runs.iter().flat_map(|&(plug, pins)| pins.iter().map(move |&pin| (plug, pin))).collect()
            }
        }
    }

    /// In the board's sockets if it has enough, and else on wires from its header pins.
    fn places(self, board: &Board) -> Result<Vec<Place>> {
        let pins = self.pins();
        let name = |plug: usize| {
            if self == Self::Tiny {
                "the Tiny VGA Pmod".into()
            } else {
                format!("J{} of the Pmod VGA", plug + 1)
            }
        };
        if pins.iter().all(|&(plug, _)| plug < board.pmods.len()) {
            let places = pins.iter().map(|&(plug, number)| {
                let socket = &board.pmods[plug];
                let pin = &socket.pins[SOCKET_PINS.partition_point(|&other| other < number)];
                Place::fixed(&format!("{} pin {number}", socket.name), pin)
                    .to(format!("Plug in {}", name(plug)))
            });
            return Ok(places.collect());
        }
        let is_free =
            |pin: &String| board.buttons.iter().chain(&board.leds).all(|fitting| fitting.pin != *pin);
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
            Place::header(header, pin).to(format!("A wire to pin {number} of {}", name(plug)))
        });
        Ok(wires.collect())
    }
}

impl Screen {
    fn hookup(&self, board: &Board, pmod: Pmod) -> Hookup {
        Hookup {
            clock_hz: board.clock_hz,
            dots: self.scene.dots,
            colour_bits: pmod.colour_bits(),
            buttons: board
                .buttons
                .iter()
                .take(self.controls.len())
                .map(|button| button.is_active_high())
                .collect(),
            leds: board.leds.iter().take(MOST_LEDS).map(|led| led.is_active_high()).collect(),
            keys: self.controls.map(|control| control.key),
        }
    }

    pub fn task(&self, board: &Board, pmod: Pmod) -> Task {
        Task::Show { viewer: self.viewer.clone(), hookup: self.hookup(board, pmod) }
    }

    /// How to work it on a board.
    pub fn usage(&self, board: &Board) -> String {
        let lines = self.controls.iter().enumerate().map(|(number, Control { key, purpose, .. })| {
            let button =
                board.buttons.get(number).map_or(String::new(), |button| format!("{} or ", button.name));
            let key = if *key == ' ' { "the space bar".into() } else { format!("the key {key}") };
            format!("{button}{key} {purpose}")
        });
        format!("Keys go to the board's serial port, at 115200 baud. To play: {}.", lines.format("; "))
    }

    /// The shell around `circuit`.
    pub fn project(&self, circuit: &Circuit, board: &Board, pmod: Pmod) -> Result<Project> {
        const SLOWEST_HZ: u64 = 10_000_000;
        require!(board.clock_hz >= SLOWEST_HZ, "a picture needs a clock of at least 10 MHz; use --io serial");
        let hookup = self.hookup(board, pmod);
        let interface = Interface {
            clock: Some(Interface::CLOCK.into()),
            inputs: hookup.inputs(),
            outputs: hookup.outputs(),
        };
        let buttons = board.buttons.iter().zip(&self.controls);
        let buttons = buttons.map(|(button, control)| {
            Place::button(button, board.family).to(format!("On the board; it {}", control.purpose))
        });
        let leds = board.leds.iter().zip(["runs", "has stopped"]);
        let leds = leds.map(|(led, state)| {
            Place::fitting(led).to(format!("On the board; it is lit while the design {state}"))
        });
        let places = itertools::chain!([serial_input(board)], buttons, pmod.places(board)?, leds);
        let mut project =
            Project::new(&format!("{}_video", circuit.name()), interface, board, places.collect())?;

        let bit = |port: &str, count: usize, index: usize| {
            if count > 1 { format!("{port}[{index}]") } else { port.into() }
        };
        let buttons = (0..self.controls.len()).map(|index| match hookup.buttons.get(index) {
            Some(is_high) => {
                format!("{}{}", if *is_high { "" } else { "!" }, bit("button_i", hookup.buttons.len(), index))
            }
            None => "1'b0".into(),
        });
        let leds = hookup
            .leds
            .iter()
            .enumerate()
            .map(|(index, &is_high)| if is_high == (index == 1) { "stopped" } else { "!stopped" });
        let Scene { grid, banners, dots } = &self.scene;
        let grids =
            [("", *grid)].into_iter().chain(banners.first().map(|_| ("text_", Grid::of_banner(*dots))));
        let mut values = json!({
            "header": project.header(),
            "held": board.held_high.len(),
            "clock_hz": board.clock_hz,
            "cycles": bit_cycles(board)?,
            "line": Line::at(board.clock_hz),
            "colour_bits": pmod.colour_bits(),
            "controls": self.controls.map(|control| control.wire),
            "keys": hookup.keys,
            "buttons": buttons.collect_vec(),
            "leds": leds.collect_vec(),
            "grid": grid,
            "grids": grids.collect_vec(),
            "banner_bits": width_for(banners.len().saturating_sub(1)),
            "banners": banners.iter().map(|words| banner_rows(words)).collect_vec(),
            "design": self.values,
        });
        values["body"] = render("body.v", self.body, &values)?.into();
        project.verilog = [
            &render("top.v", include_str!("../../rtl/video/top.v.jinja"), &values)?,
            include_str!("../../rtl/video/beam.v"),
            include_str!("../../rtl/video/controls.v"),
            RECEIVER,
            &verilog::file([circuit].into_iter().chain(&self.helpers))?,
        ]
        .concat();
        Ok(project)
    }
}
