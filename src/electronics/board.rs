//! A board in the making: its parts, its ROM images, and how a person works it.

use std::collections::HashMap;

use super::gal::Gal;
use super::panels::{Panel, Terminal};
use super::rom_chips::HIGH_TO_READ;
use super::{Chip, Kind, Net, Netlist, Part, Pin, Role};
use crate::base::{Error, Result, require};
use crate::logic::Names;
use crate::logic::chips::Stock;

/// With a 2 V LED on 5 V this gives 3 mA, within what a standard output guarantees.
const LED_RESISTOR: u32 = 1000;
/// Twenty inputs that each leak 1 uA move a pulled net by only 0.2 V.
const PULL: u32 = 10_000;
const DECOUPLING: Kind = Kind::nanofarads(100);
/// With the two supply pins, a header then fits a strip of 40.
const MOST_HEADER_SIGNALS: usize = 32;

pub const SUPPLY_BLOCK: &str = "Supply";

pub struct Board {
    pub netlist: Netlist,
    pub panel: Panel,
    /// The image of each of the panel's ROMs.
    pub images: Vec<Vec<u8>>,
    /// One for each of the panel's GALs, unless it was read back from a folder.
    pub gals: Vec<Gal>,
    /// The types of logic chip that it may have.
    pub stock: Stock,
    names: Names,
    /// The title of the block that parts are being added to.
    block: String,
    /// How many references there are with each letter.
    counts: HashMap<&'static str, usize>,
}

impl Default for Board {
    fn default() -> Self {
        Self {
            netlist: Netlist::default(),
            panel: Panel::default(),
            images: Vec::new(),
            gals: Vec::new(),
            stock: Stock::ALL,
            names: Names::reserving(["VCC", "GND"]),
            counts: HashMap::new(),
            block: SUPPLY_BLOCK.into(),
        }
    }
}

impl Board {
    pub fn of_stock(stock: Stock) -> Self {
        Self { stock, ..Self::default() }
    }

    /// A board to which nothing more is added.
    pub fn finished(netlist: Netlist, panel: Panel, images: Vec<Vec<u8>>) -> Self {
        Self { netlist, panel, images, ..Self::default() }
    }

    /// Has the parts that follow belong to the block with this title.
    pub fn begin(&mut self, title: &str) {
        self.block = title.into();
    }

    /// A new net, named after `text`.
    pub fn net(&mut self, text: &str) -> Net {
        self.netlist.net(&self.names.fresh(text).to_uppercase())
    }

    /// A new net for the signal that the design calls `name`.
    pub fn signal_net(&mut self, name: &str) -> Net {
        let net = self.net(name);
        self.panel.signals.insert(self.netlist.name(net).into(), name.into());
        net
    }

    /// A new net that carries the same signal as another, and is named after it with `suffix` added.
    pub fn copy_of(&mut self, net: Net, suffix: &str) -> Net {
        let copy = self.net_beside(net, suffix);
        let signal = self.signal(net).map(|name| (self.netlist.name(copy).to_owned(), name.to_owned()));
        self.panel.signals.extend(signal);
        copy
    }

    /// The first net that carries a signal.
    pub fn net_of_signal(&self, name: &str) -> Option<Net> {
        self.netlist.nets().find(|&net| self.signal(net) == Some(name))
    }

    pub fn signal(&self, net: Net) -> Option<&str> {
        self.panel.signals.get(self.netlist.name(net)).map(String::as_str)
    }

    /// New nets named `stem0`, `stem1`, ...
    pub fn nets(&mut self, stem: &str, count: usize) -> Vec<Net> {
        (0..count).map(|index| self.net(&format!("{stem}{index}"))).collect()
    }

    /// A new net named after another, with `suffix` added.
    pub fn net_beside(&mut self, net: Net, suffix: &str) -> Net {
        self.net(&format!("{} {suffix}", self.netlist.name(net)))
    }

    /// Adds a part, given the nets on its pins by name, and gives its reference. A chip gets its supply and
    /// a decoupling capacitor; the inputs that are not named are tied so that it is enabled and reads.
    pub fn place(
        &mut self,
        kind: Kind,
        nets: impl IntoIterator<Item = (impl AsRef<str>, Net)>,
    ) -> Result<String> {
        if let Some(chip_type) = kind.chip_type() {
            require!(
                self.stock.holds(chip_type),
                "this board needs a {kind} for its block {:?}; add {} to --only",
                self.block,
                chip_type.number
            );
        }
        let mut part = Part::new(String::new(), kind);
        for pin in &mut part.pins {
            pin.net = idle_net(pin);
        }
        for (name, net) in nets {
            let name = name.as_ref();
            let Some(pin) = part.pins.iter_mut().find(|pin| pin.name == name) else {
                return Err(Error::unknown("pin", name, part.pins.iter().map(|pin| &pin.name)).at(kind));
            };
            pin.net = Some(net);
        }
        let reference = self.add(part);
        if kind.needs_decoupling() {
            self.in_order(DECOUPLING, &[Net::VCC, Net::GND]);
        }
        Ok(reference)
    }

    /// Adds the HCT chip of a type such as `"00"`.
    pub fn chip(
        &mut self,
        number: &str,
        nets: impl IntoIterator<Item = (impl AsRef<str>, Net)>,
    ) -> Result<String> {
        self.place(Kind::hct(number)?, nets)
    }

    /// Adds a part, given the nets on its pins from pin 1 on.
    pub fn in_order(&mut self, kind: Kind, nets: &[Net]) -> String {
        let mut part = Part::new(String::new(), kind);
        for (pin, &net) in part.pins.iter_mut().zip(nets) {
            pin.net = Some(net);
        }
        self.add(part)
    }

    pub fn resistor(&mut self, ohms: u32, a: Net, b: Net) -> String {
        self.in_order(Kind::Resistor { ohms }, &[a, b])
    }

    pub fn diode(&mut self, anode: Net, cathode: Net) -> String {
        self.in_order(Kind::Diode, &[cathode, anode])
    }

    /// Holds a net low while nothing drives it.
    pub fn pull_down(&mut self, net: Net) {
        self.resistor(PULL, net, Net::GND);
    }

    /// The nets that are held low so.
    pub fn pulled_down(&self) -> Vec<Net> {
        self.netlist.parts.iter().filter_map(held_low_by).collect()
    }

    /// Gives a net's pull-down fewer `ohms`.
    pub fn stiffen_pull_down(&mut self, net: Net, ohms: u32) {
        for part in self.netlist.parts.iter_mut().filter(|part| held_low_by(part) == Some(net)) {
            part.kind = Kind::Resistor { ohms };
        }
    }

    /// Holds a net high while nothing drives it.
    pub fn pull_up(&mut self, net: Net) {
        self.resistor(PULL, Net::VCC, net);
    }

    /// Adds a ROM. If it has a net to `select` it, it drives its outputs only while that is low.
    pub fn rom(
        &mut self,
        chip: &'static Chip,
        address: &[Net],
        data: &[Net],
        select: Option<Net>,
        image: Vec<u8>,
    ) -> Result<()> {
        let select = select.map(|net| ("/CE".to_owned(), net));
        let reference = self.place(Kind::Rom(chip), bus("A", address).chain(bus("D", data)).chain(select))?;
        self.panel.roms.push(reference);
        self.images.push(image);
        Ok(())
    }

    /// Brings nets to headers, each of which ends with the supply, and gives the pin of each.
    pub fn header(&mut self, kind: Kind, nets: &[Net]) -> Vec<Terminal> {
        self.header_for(kind, nets, nets)
    }

    /// The same, with each pin named after one of the `namesakes`.
    pub fn header_for(&mut self, kind: Kind, namesakes: &[Net], nets: &[Net]) -> Vec<Terminal> {
        const SUPPLY: [Net; 2] = [Net::VCC, Net::GND];
        let mut terminals = Vec::new();
        for (namesakes, nets) in namesakes.chunks(MOST_HEADER_SIGNALS).zip(nets.chunks(MOST_HEADER_SIGNALS)) {
            let pins = itertools::izip!(1.., namesakes.iter().chain(&SUPPLY), nets.iter().chain(&SUPPLY))
                .map(|(number, &namesake, &net)| {
                    let name = self.netlist.name(namesake);
                    Pin { number, name: name.into(), role: kind.role(name), net: Some(net) }
                });
            let reference = self.add(Part { pins: pins.collect(), ..Part::new(String::new(), kind) });
            terminals.extend((1..=nets.len()).map(|number| Terminal(reference.clone(), number)));
        }
        terminals
    }

    /// An LED that lights while `net` is high. Gives its reference.
    pub fn lamp(&mut self, net: Net) -> String {
        let anode = self.net_beside(net, "LED");
        self.resistor(LED_RESISTOR, net, anode);
        self.in_order(Kind::Led, &[Net::GND, anode])
    }

    /// An LED that lights while `net` is low. Gives its reference.
    pub fn low_lamp(&mut self, net: Net) -> String {
        let anode = self.net_beside(net, "LED");
        self.resistor(LED_RESISTOR, Net::VCC, anode);
        self.in_order(Kind::Led, &[net, anode])
    }

    fn add(&mut self, mut part: Part) -> String {
        let letter = part.kind.letter();
        let count = self.counts.entry(letter).or_default();
        *count += 1;
        part.reference = format!("{letter}{count}");
        self.panel.blocks.entry(self.block.clone()).or_default().push(part.reference.clone());
        self.netlist.parts.push(part);
        format!("{letter}{count}")
    }
}

/// The net that a part pulls down, if it is such a resistor.
fn held_low_by(part: &Part) -> Option<Net> {
    part.net(1).filter(|_| part.kind == Kind::Resistor { ohms: PULL } && part.net(2) == Some(Net::GND))
}

/// Where a pin goes unless something else is said.
fn idle_net(pin: &Pin) -> Option<Net> {
    match pin.role {
        Role::Power => Some(Net::VCC),
        Role::Input if HIGH_TO_READ.contains(&&*pin.name) => Some(Net::VCC),
        Role::Ground | Role::Input | Role::Clock => Some(Net::GND),
        Role::Output | Role::Bidirectional | Role::Open | Role::Passive => None,
    }
}

/// Pairs the pins `prefix0`, `prefix1`, ... with nets.
pub fn bus<'a>(prefix: &'a str, nets: &'a [Net]) -> impl Iterator<Item = (String, Net)> + 'a {
    nets.iter().enumerate().map(move |(index, &net)| (format!("{prefix}{index}"), net))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_pin_is_refused() {
        let refusal = Board::default().chip("574", [("CLK", Net::VCC)]).unwrap_err();
        assert!(refusal.to_string().starts_with("74HCT574: unknown pin \"CLK\""), "{refusal}");
    }
}
