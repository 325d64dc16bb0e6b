//! Parts and the nets on their pins, and `wiring.csv`, which lists them.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::parts::{Kind, Role};
use crate::error::{Result, bad, require};
use crate::tools::text::{excerpt, on_line};

pub const VCC: &str = "VCC";
pub const GND: &str = "GND";

const COLUMNS: [&str; 5] = ["net", "ref", "part", "pin", "pin_name"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    pub number: usize,
    pub name: String,
    pub role: Role,
    /// Empty if nothing is connected.
    pub net: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub reference: String,
    pub kind: Kind,
    /// From pin 1 on.
    pub pins: Vec<Pin>,
}

impl Part {
    /// The net on a pin; empty if there is none, or no such pin.
    pub fn net(&self, number: usize) -> &str {
        self.pins.get(number.wrapping_sub(1)).map_or("", |pin| &pin.net)
    }

    /// A pin as it is found on the bench: `U3 pin 12 (4A)`.
    pub fn spot(&self, pin: &Pin) -> String {
        format!("{} pin {} ({})", self.reference, pin.number, pin.name)
    }

    /// The inputs on which an output depends at once, without a clock edge in between.
    pub fn feeding<'a>(&'a self, output: &'a Pin) -> impl Iterator<Item = &'a Pin> {
        let gate = |pin: &Pin| pin.name.chars().next().filter(char::is_ascii_digit);
        let wanted =
            if self.pins.iter().any(|pin| pin.role == Role::Clock) { Role::Clock } else { Role::Input };
        self.pins.iter().filter(move |pin| pin.role == wanted && gate(pin) == gate(output))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schematic {
    pub parts: Vec<Part>,
}

/// The pins on each net.
pub type Nets<'a> = BTreeMap<&'a str, Vec<(&'a Part, &'a Pin)>>;

pub fn is_rail(net: &str) -> bool {
    net == VCC || net == GND
}

/// The role of a signal header's pin.
pub fn header_role(kind: Kind, name: &str) -> Role {
    match name {
        VCC => Role::Power,
        GND => Role::Ground,
        _ if kind == Kind::InputHeader => Role::Output,
        _ => Role::Passive,
    }
}

impl Schematic {
    pub fn nets(&self) -> Nets<'_> {
        let mut nets = Nets::new();
        for (part, pin) in self.pins().filter(|(_, pin)| !pin.net.is_empty()) {
            nets.entry(&pin.net).or_default().push((part, pin));
        }
        nets
    }

    pub fn pins(&self) -> impl Iterator<Item = (&Part, &Pin)> {
        self.parts.iter().flat_map(|part| part.pins.iter().map(move |pin| (part, pin)))
    }

    pub fn chips(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.kind.is_chip())
    }

    pub fn part(&self, reference: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.reference == reference)
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let row = |(part, pin): (&Part, &Pin)| {
            [
                pin.net.clone(),
                part.reference.clone(),
                part.kind.name(),
                pin.number.to_string(),
                pin.name.clone(),
            ]
        };
        crate::tools::csv(COLUMNS, self.pins().map(row))
    }

    /// Rows may come in any order. A pin that has no row is not connected.
    pub fn from_csv(text: &str) -> Result<Self> {
        let header = crate::tools::text::lines(text, '#').next().map_or("", |(_, line)| line);
        let delimiter = header.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .comment(Some(b'#'))
            .delimiter(delimiter);
        let mut rows = reader
            .from_reader(text.as_bytes())
            .into_records()
            .flatten()
            .filter(|row| !row.as_slice().is_empty());
        let header = rows.next().unwrap_or_default();
        let columns = COLUMNS.map(|name| header.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
        require!(!columns.contains(&None), "the first row must name the columns {}", COLUMNS.join(","));
        let (mut schematic, mut places) = (Self::default(), HashMap::new());
        for row in rows {
            let cells = columns.map(|column| column.and_then(|at| row.get(at)).unwrap_or("").to_uppercase());
            let line = row.position().map_or(0, |position| position.line() as usize);
            schematic.connect(&mut places, cells).map_err(on_line(line))?;
        }
        Ok(schematic)
    }

    fn connect(
        &mut self,
        places: &mut HashMap<String, usize>,
        [net, reference, part, pin, name]: [String; 5],
    ) -> Result<()> {
        let kind = Kind::named(&part)?;
        let plain = reference.starts_with(char::is_alphabetic)
            && reference.chars().all(|c| c.is_ascii_alphanumeric());
        require!(plain, "{} is not a reference such as U1", excerpt(&reference));
        let place = *places.entry(reference.clone()).or_insert_with(|| {
            let pins = (1..).zip(kind.pins()).map(|(number, (name, role))| Pin {
                number,
                name: name.into(),
                role,
                net: String::new(),
            });
            self.parts.push(Part { reference: reference.clone(), kind, pins: pins.collect() });
            self.parts.len() - 1
        });
        let part = &mut self.parts[place];
        require!(
            part.kind == kind,
            "{reference} is a {} here, but a {} before",
            kind.name(),
            part.kind.name()
        );
        let header = matches!(kind, Kind::InputHeader | Kind::OutputHeader);
        let count = if header { 40 } else { part.pins.len() };
        let number = pin.parse().ok().filter(|number| (1..=count).contains(number));
        let number: usize =
            number.ok_or_else(|| bad!("{reference} has pins 1 to {count}, not {}", excerpt(&pin)))?;
        let blank = |number| Pin { number, name: String::new(), role: Role::Passive, net: String::new() };
        part.pins.extend((part.pins.len() + 1..=number).map(blank).collect_vec());
        let pin = &mut part.pins[number - 1];
        require!(
            pin.net.is_empty() || pin.net == net,
            "{reference} pin {number} is on {net} here, but on {} before",
            pin.net
        );
        pin.net = net;
        if header {
            (pin.role, pin.name) = (header_role(kind, &name), name);
        }
        Ok(())
    }
}
