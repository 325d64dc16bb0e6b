//! A schematic drawn from a netlist: titled blocks, with wires and buses within each and labels between them.

mod arrange;
mod cluster;
pub mod element;
mod item;
mod sheets;
pub mod symbol;
mod wires;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::board::SUPPLY_BLOCK;
use super::drawing::{Point, RIGHT, Rect, Text, point};
use super::panels::Panel;
use super::{Kind, Net, Netlist};
use element::{CAPTION, Element};
pub use sheets::{Drawing, PAGE};
use symbol::{Shape, Symbol, Unit};

/// Pins and wires lie on this grid.
pub const GRID: i32 = 2540;
/// The height of most text.
pub const TEXT: i32 = 1270;

pub struct Schematic {
    /// The symbol of each part of the netlist.
    pub symbols: Vec<Symbol>,
    pub paper: Point,
    pub sheets: Vec<Vec<Element>>,
    /// The same drawings, in smaller frames that a printer can print.
    pub pages: Vec<Drawing>,
}

/// One unit of a part's symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct UnitId {
    part: usize,
    unit: usize,
}

/// What is being drawn.
struct Circuit<'a> {
    netlist: &'a Netlist,
    symbols: &'a [Symbol],
    /// By reference.
    captions: &'a IndexMap<String, String>,

    /// The names of the nets that may reach several sheets.
    globals: HashSet<String>,
}

impl Schematic {
    /// No net of the netlist may have just one pin.
    pub fn draw(netlist: &Netlist, panel: &Panel) -> Self {
        let symbols = netlist.parts.iter().map(Symbol::of).collect_vec();
        let mut circuit =
            Circuit { netlist, symbols: &symbols, captions: &panel.captions, globals: HashSet::new() };
        let blocks = circuit.blocks(panel);
        let mut tries = 0;
        loop {
            let of_blocks = blocks.iter().map(|(&title, units)| (title.to_owned(), circuit.drawings(units)));
            let of_states = panel
                .states
                .iter()
                .map(|(register, lines)| (format!("States of {register}"), circuit.list(lines)));
            let drawings = of_blocks.chain(of_states).collect_vec();
            let frames_within = |room: Point| {
                drawings
                    .iter()
                    .flat_map(|(title, own)| sheets::frames(&circuit, title, own, room))
                    .collect_vec()
            };
            let frames = frames_within(sheets::LARGEST_FRAME);
            let (paper, sheets) = sheets::sheets(&frames);
            let crossing = shared_labels(sheets.iter());
            if crossing.is_empty() {
                // A frame has a border and a title.
                let pages = sheets::pages(frames_within(PAGE - point(3, 5) * GRID));
                return Self { symbols, paper, sheets, pages };
            }
            // Global labels change a frame's size, which may move it to another sheet. If that goes on, all are made global
            // that could ever need it.
            tries += 1;
            circuit.globals.extend(if tries < 4 {
                crossing
            } else {
                shared_labels(frames.iter().map(|frame| &frame.elements))
            });
        }
    }

    /// The part of the paper that a picture needs: room for the fullest sheet, a border and a title block.
    pub fn picture_size(&self) -> Point {
        let corners = self.sheets.iter().flatten().filter_map(|element| match element {
            Element::Frame(frame, _) => Some(frame.max),
            _ => None,
        });
        Rect::around(corners.chain([point(50, 0) * GRID])).max + point(6, 14) * GRID
    }
}

/// The local labels that stand in more than one of these places.
fn shared_labels<'a>(places: impl Iterator<Item = &'a Vec<Element>>) -> Vec<String> {
    let names = places.flat_map(|elements| {
        let local = elements.iter().filter_map(|element| match element {
            Element::Label(label) if !label.is_global => Some(&label.name),
            _ => None,
        });
        local.unique()
    });
    names.duplicates().cloned().collect()
}

/// A name such as `X12` as its stem and its number.
fn numbered(name: &str) -> Option<(&str, usize)> {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number: usize = name[stem.len()..].parse().ok()?;
    (name == format!("{stem}{number}")).then_some((stem, number))
}

impl<'a> Circuit<'a> {
    fn unit(&self, id: UnitId) -> &'a Unit {
        &self.symbols[id.part].units[id.unit]
    }

    fn net(&self, part: usize, pin: usize) -> Option<Net> {
        self.netlist.parts[part].net(pin)
    }

    fn is_global(&self, net: Net) -> bool {
        self.globals.contains(self.netlist.name(net))
    }

    /// With the unit's letter, if the part has several.
    fn reference(&self, id: UnitId) -> String {
        let letter = ('A'..).nth(id.unit).filter(|_| self.symbols[id.part].units.len() > 1);
        self.netlist.parts[id.part].reference.chars().chain(letter).collect()
    }

    fn value(&self, part: usize) -> String {
        self.netlist.parts[part].kind.value()
    }

    fn bounds(&self, elements: &[Element]) -> Rect {
        Rect::union(elements.iter().flat_map(|element| element.extents(self.symbols)))
    }

    /// The units of each block, by its title.
    fn blocks(&self, panel: &'a Panel) -> IndexMap<&'a str, Vec<UnitId>> {
        const SPARE: &str = "Unused";
        let listed = panel
            .blocks
            .iter()
            .flat_map(|(title, parts)| parts.iter().map(move |part| (part.as_str(), title.as_str())));
        let titles: HashMap<&str, &str> = listed.collect();
        let unlisted = if titles.is_empty() { "Circuit" } else { "Added parts" };
        let title_of = |reference: &str| titles.get(reference).copied().unwrap_or(unlisted);
        let order = panel.blocks.keys().map(String::as_str).filter(|&title| title != SUPPLY_BLOCK);
        let mut blocks: IndexMap<&str, Vec<UnitId>> =
            order.chain([unlisted, SPARE, SUPPLY_BLOCK]).map(|title| (title, Vec::new())).collect();
        let opened = self.netlist.with_networks_opened();
        let pins = opened.pins_by_net();
        for (index, part) in self.netlist.parts.iter().enumerate() {
            for (number, unit) in self.symbols[index].units.iter().enumerate() {
                let mut signals =
                    unit.pins.iter().filter_map(|pin| part.net(pin.number)).filter(|net| !net.is_rail());
                let id = UnitId { part: index, unit: number };
                let title = match signals.next_back() {
                    None if unit.shape == Shape::Gate || matches!(part.kind, Kind::Network(_)) => SPARE,
                    None => SUPPLY_BLOCK,
                    // A comparator is drawn with the resistors on its output.
                    Some(output) if part.kind == Kind::Comparators => {
                        let resistor = pins[output.index()]
                            .iter()
                            .find(|(other, _)| matches!(other.kind, Kind::Resistor { .. }));
                        title_of(&resistor.map_or(part, |&(other, _)| other).reference)
                    }
                    Some(_) if matches!(part.kind, Kind::Network(_)) => title_of(&self.reference(id)),
                    Some(_) => title_of(&part.reference),
                };
                blocks.entry(title).or_default().push(id);
            }
        }
        blocks
    }

    /// Lines of text in columns.
    fn list(&self, lines: &[String]) -> Vec<Drawing> {
        const LINES_IN_A_COLUMN: usize = 16;
        let columns = lines.chunks(LINES_IN_A_COLUMN).map(|lines| {
            let notes = (0..)
                .zip(lines)
                .map(|(row, line)| Element::Note(Text::beyond(line, point(0, row * GRID), RIGHT, CAPTION)));
            Drawing::new(self, notes.collect())
        });
        columns.collect()
    }

    fn drawings(&self, units: &[UnitId]) -> Vec<Drawing> {
        let clusters = cluster::clusters(item::items(self, units));
        clusters.par_iter().map(|items| Drawing::new(self, arrange::draw(self, items))).collect()
    }
}
