//! A board in the making: its parts, its ROM images, and how a person works it.

use std::collections::HashMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::parts::{Kind, Role};
use super::schematic::{GND, Part, Pin, Schematic, VCC, header_role};
use crate::error::Result;
use crate::logic::Names;
use crate::targets::rom::Chip;

/// With a 2 V LED on 5 V this gives 3 mA, within what a standard output guarantees.
pub const LED_RESISTOR: Kind = Kind::Resistor(1000);

/// A part's reference and one of its pins.
pub type Terminal = (String, usize);

/// How an input port is set.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    /// A header pin for each bit, lowest first.
    Pins(Vec<Terminal>),
    /// The switch whose position is the port's value.
    Switch(String),
}

/// Where an output bit shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lamp {
    pub led: String,
    /// A header pin that carries it too.
    pub pin: Option<Terminal>,
}

/// The board from outside. It names parts and pins, never nets, so it holds however the wires run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Panel {
    /// One for each input port, the clock first.
    pub controls: Vec<Control>,
    /// One for each output bit.
    pub lamps: Vec<Lamp>,
    /// The ROMs, in the order of their images.
    pub roms: Vec<String>,
}

pub struct Plan {
    pub schematic: Schematic,
    pub panel: Panel,
    pub images: Vec<Vec<u8>>,
    /// Paragraphs for the guide: how this board works and how to feed it.
    pub notes: Vec<String>,
    /// First things to try: what to set, and what should light.
    pub trials: Vec<(String, String)>,
    names: Names,
    counts: HashMap<&'static str, usize>,
}

impl Plan {
    /// A board with a supply and nothing else.
    pub fn new() -> Self {
        let (schematic, panel, images, notes, trials, counts) = Default::default();
        let mut plan =
            Self { schematic, panel, images, notes, trials, names: Names::reserving([VCC, GND]), counts };
        plan.place(Kind::PowerHeader, [(VCC, VCC), (GND, GND)]);
        plan.place(Kind::Capacitor(10_000), [("1", VCC), ("2", GND)]);
        plan
    }

    /// A new net, named after `text`.
    pub fn net(&mut self, text: &str) -> String {
        self.names.fresh(text).to_uppercase()
    }

    /// Adds a part, given the nets on its pins by name, and gives its reference. A chip gets its supply and
    /// a decoupling capacitor; its other inputs are tied so that it is enabled and reads.
    pub fn place(
        &mut self,
        kind: Kind,
        nets: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> String {
        let nets: HashMap<String, String> =
            nets.into_iter().map(|(pin, net)| (pin.as_ref().into(), net.as_ref().into())).collect();
        let pin = |(number, (name, role)): (usize, (&str, Role))| {
            let idle = match role {
                Role::Power => VCC,
                Role::Input if name == "/PGM" || name == "/WE" => VCC,
                Role::Ground | Role::Input | Role::Clock => GND,
                Role::Output | Role::Open | Role::Passive => "",
            };
            Pin { number, name: name.into(), role, net: nets.get(name).map_or(idle, String::as_str).into() }
        };
        let reference = self.add(kind, (1..).zip(kind.pins()).map(pin).collect());
        if kind.is_chip() {
            self.place(Kind::Capacitor(100), [("1", VCC), ("2", GND)]);
        }
        reference
    }

    pub fn chip(
        &mut self,
        name: &str,
        nets: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<String> {
        Ok(self.place(Kind::named(name)?, nets))
    }

    pub fn rom(&mut self, chip: &'static Chip, address: &[String], data: &[String], image: Vec<u8>) {
        let reference = self.place(Kind::Rom(chip), bus("A", address).chain(bus("D", data)));
        self.panel.roms.push(reference);
        self.images.push(image);
    }

    /// Brings nets to headers, each of which ends with the supply, and gives the pin of each.
    pub fn header(&mut self, kind: Kind, nets: &[String]) -> Vec<Terminal> {
        let mut terminals = Vec::new();
        for nets in nets.chunks(32) {
            let pin = |(number, net): (usize, &str)| Pin {
                number,
                name: net.into(),
                role: header_role(kind, net),
                net: net.into(),
            };
            let pins = (1..).zip(nets.iter().map(String::as_str).chain([VCC, GND])).map(pin).collect_vec();
            let reference = self.add(kind, pins);
            terminals.extend((1..=nets.len()).map(|number| (reference.clone(), number)));
        }
        terminals
    }

    /// An LED that lights while `net` is high. Gives its reference.
    pub fn lamp(&mut self, net: &str) -> String {
        let anode = self.net(&format!("{net} LED"));
        self.place(LED_RESISTOR, [("1", net), ("2", &anode)]);
        self.place(Kind::Led, [("A", &*anode), ("K", GND)])
    }

    /// An LED that lights while `net` is low. Gives its reference.
    pub fn low_lamp(&mut self, net: &str) -> String {
        let anode = self.net(&format!("{net} LED"));
        self.place(LED_RESISTOR, [("1", VCC), ("2", &anode)]);
        self.place(Kind::Led, [("A", &*anode), ("K", net)])
    }

    /// Adds a trial for a board whose inputs are all on headers.
    pub fn trial(&mut self, inputs: impl Iterator<Item = bool>, outputs: impl Iterator<Item = bool>) {
        let net =
            |(reference, pin): &Terminal| self.schematic.part(reference).map_or("", |part| part.net(*pin));
        let (mut pins, mut press) = (Vec::new(), String::new());
        for control in &self.panel.controls {
            match control {
                Control::Pins(terminals) => pins.extend(terminals),
                Control::Switch(button) => press = format!(",\nthen press {button}"),
            }
        }
        let high = pins.into_iter().zip(inputs).filter(|(_, high)| *high).map(|(pin, _)| net(pin)).join(" ");
        let lit = self.panel.lamps.iter().zip(outputs).filter(|(_, lit)| *lit);
        let lit =
            lit.map(|(lamp, _)| format!("{} ({})", lamp.led, lamp.pin.as_ref().map_or("", net))).join(", ");
        let set = if high.is_empty() { "all low".into() } else { format!("{high} high, the rest low") };
        self.trials.push((set + &press, if lit.is_empty() { "none".into() } else { lit }));
    }

    fn add(&mut self, kind: Kind, pins: Vec<Pin>) -> String {
        let count = self.counts.entry(kind.letter()).and_modify(|count| *count += 1).or_insert(1);
        let reference = format!("{}{count}", kind.letter());
        self.schematic.parts.push(Part { reference: reference.clone(), kind, pins });
        reference
    }
}

/// Pairs the pins `prefix0`, `prefix1`, ... with nets.
pub fn bus<'a>(prefix: &'a str, nets: &'a [String]) -> impl Iterator<Item = (String, String)> + 'a {
    nets.iter().enumerate().map(move |(at, net)| (format!("{prefix}{at}"), net.clone()))
}
