//! Shells that draw a circuit on a monitor, and are worked with the board's buttons.

mod link;
mod pll;
pub mod scene;

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

pub use link::{Line, Link, Pmod};

use super::board::Fitting;
use super::project::{Place, Project};
use super::serial::{RECEIVER, bit_cycles, serial_input};
use super::{Board, Connection};
use crate::base::Result;
use crate::formats::{render, verilog};
use crate::logic::bits::width_for;
use crate::logic::{Circuit, Interface};
use crate::verify::Task;
use crate::verify::monitor::{Hookup, Signal, Switch, Viewer};
use scene::{Grid, Scene, banner_rows};

const MOST_LEDS: usize = 2;
/// Up, down, left and right: the wire on which the body gets each, and the last letter that a terminal sends for it.
const ARROWS: [(&str, char); 4] = [("go_up", 'a'), ("go_down", 'b'), ("go_left", 'd'), ("go_right", 'c')];

/// The part of a video shell that belongs to a design.
#[derive(Clone)]
pub struct Screen {
    /// The Verilog that goes inside the top module, as a template; `rtl/video/top.v.jinja` says what it must drive.
    pub body: &'static str,
    /// The template's values, as `design`.
    pub values: Value,
    pub scene: Scene,
    pub controls: [Control; 3],
    /// What the four arrows do, if the body has a use for them.
    pub arrows: Option<&'static str>,
    /// Whether the body has memories for block RAM.
    pub has_memory: bool,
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

/// A control on one board.
struct Wired<'a> {
    control: Control,
    button: Option<&'a Fitting>,
    is_arrow: bool,
}

impl Wired<'_> {
    fn switch(&self) -> Switch {
        let key = self.control.key;
        Switch {
            keys: if self.is_arrow { format!("\x1b[{}", key.to_ascii_uppercase()) } else { key.into() },
            button: self.button.map(Fitting::is_active_high),
        }
    }
}

impl Screen {
    /// Its own controls have the board's first buttons, but for any that is in use as an arrow. The arrows follow.
    fn wired<'a>(&self, board: &'a Board) -> Vec<Wired<'a>> {
        let arrows = self.arrows.iter().cartesian_product(ARROWS.into_iter().zip(&board.arrows));
        let arrows = arrows.map(|(&purpose, ((wire, key), button))| Wired {
            control: Control { wire, key, purpose },
            button: Some(button),
            is_arrow: true,
        });
        let arrows = arrows.collect_vec();
        let is_free = |button: &&Fitting| {
            arrows.iter().flat_map(|arrow| arrow.button).all(|arrow| arrow.pin != button.pin)
        };
        let own = self.controls.iter().enumerate().map(|(number, &control)| Wired {
            control,
            button: board.buttons.get(number).filter(is_free),
            is_arrow: false,
        });
        own.collect_vec().into_iter().chain(arrows).collect()
    }

    fn hookup(&self, board: &Board, link: Link) -> Hookup {
        Hookup {
            signal: link.signal(board),
            clock_hz: link.pll_hz(board).unwrap_or(board.clock_hz),
            dots: self.scene.dots,
            controls: self.wired(board).iter().map(Wired::switch).collect(),
            leds: board.leds.iter().take(MOST_LEDS).map(Fitting::is_active_high).collect(),
        }
    }

    pub fn task(&self, board: &Board, link: Link) -> Task {
        Task::Show { viewer: self.viewer.clone(), hookup: self.hookup(board, link) }
    }

    /// How to work it on a board.
    pub fn usage(&self, board: &Board) -> String {
        let (arrows, own): (Vec<Wired>, Vec<Wired>) =
            self.wired(board).into_iter().partition(|wired| wired.is_arrow);
        let arrows =
            arrows.first().map(|arrow| format!("an arrow button or arrow key {}", arrow.control.purpose));
        let own = own.iter().map(|Wired { control: Control { key, purpose, .. }, button, .. }| {
            let button =
                button.map_or(String::new(), |button| format!("{} or ", button.name.replace("The ", "the ")));
            let key = if *key == ' ' { "the space bar".into() } else { format!("the key {key}") };
            format!("{button}{key} {purpose}")
        });
        format!(
            "Keys go to the board's serial port, at 115200 baud. To play: {}.",
            arrows.into_iter().chain(own).format("; ")
        )
    }

    /// The shell around `circuit`.
    pub fn project(&self, circuit: &Circuit, connection: &Connection, link: Link) -> Result<Project> {
        let board = &connection.board;
        let hookup = self.hookup(board, link);
        let interface = Interface {
            clock: Some(Interface::CLOCK.into()),
            inputs: hookup.inputs(),
            outputs: hookup.outputs(),
        };
        let mut project = Project {
            logic_hz: link.logic_hz(board),
            pll_hz: link.pll_hz(board),
            has_memory: self.has_memory,
            ..Project::new(
                &format!("{}_{}", circuit.name(), connection.io),
                interface,
                board,
                self.places(board, link)?,
            )?
        };
        let mut values = self.template_values(&project, connection, link)?;
        values["body"] = render("body.v", self.body, &values)?.into();
        project.verilog = [
            &render("top.v", include_str!("../../../rtl/video/top.v.jinja"), &values)?,
            include_str!("../../../rtl/video/beam.v"),
            include_str!("../../../rtl/video/controls.v"),
            RECEIVER,
            &link.verilog(board)?,
            &verilog::file([circuit].into_iter().chain(&self.helpers))?,
        ]
        .concat();
        Ok(project)
    }

    /// For each bit of the top module's ports, after its clock.
    fn places(&self, board: &Board, link: Link) -> Result<Vec<Place>> {
        let buttons = self.wired(board).into_iter().filter_map(|Wired { control, button, .. }| {
            Some(Place::button(button?, board.family).to(format!("On the board; it {}", control.purpose)))
        });
        let leds = board.leds.iter().zip(["runs", "has stopped"]);
        let leds = leds.map(|(led, state)| {
            Place::fitting(led).to(format!("On the board; it is lit while the design {state}"))
        });
        Ok(itertools::chain!([serial_input(board)], buttons, link.places(board)?, leds).collect())
    }

    fn template_values(&self, project: &Project, connection: &Connection, link: Link) -> Result<Value> {
        let board = &connection.board;
        let (wired, hookup) = (self.wired(board), self.hookup(board, link));
        let mut button_bits = hookup
            .inputs()
            .into_iter()
            .skip(1)
            .flat_map(|port| (0..port.width).map(move |bit| port.bit_name(bit)));
        let pressed = hookup.controls.iter().map(|switch| {
            let button = switch.button.and_then(|is_high| Some((is_high, button_bits.next()?)));
            button.map_or("1'b0".into(), |(is_high, bit)| if is_high { bit } else { format!("!{bit}") })
        });
        let leds = hookup.leds.iter().zip([false, true]);
        let leds = leds
            .map(|(&is_high, means_stopped)| if is_high == means_stopped { "stopped" } else { "!stopped" });
        let Scene { grid, banners, dots } = &self.scene;
        let grids =
            [("", *grid)].into_iter().chain(banners.first().map(|_| ("text_", Grid::of_banner(*dots))));
        Ok(json!({
            "header": project.header(),
            "held": board.held_high.len(),
            "clock_hz": board.clock_hz,
            "cycles": bit_cycles(project.logic_hz)?,
            "line": Line::of(connection),
            "link": link.name(),
            "has_two_colour_bits": hookup.signal == Signal::Vga { colour_bits: 2 },
            "signal_ports": hookup.signal.ports(),
            "has_arrows": wired.iter().any(|wired| wired.is_arrow),
            "controls": wired.iter().map(|wired| wired.control.wire).collect_vec(),
            "keys": wired.iter().map(|wired| wired.control.key).collect_vec(),
            "buttons": pressed.collect_vec(),
            "leds": leds.collect_vec(),
            "grid": grid,
            "grids": grids.collect_vec(),
            "banner_bits": width_for(banners.len().saturating_sub(1)),
            "banners": banners.iter().map(|words| banner_rows(words)).collect_vec(),
            "design": self.values,
        }))
    }
}
