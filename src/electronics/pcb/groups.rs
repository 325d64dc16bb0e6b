//! Parts that are placed as one: a chip with its capacitor, a bank of resistors, a header with its legends.

use std::collections::HashMap;

use itertools::Itertools;

use super::font::printable;
use super::footprint::{Footprint, PITCH};
use super::{CELL, LETTER, Placed};
use crate::electronics::catalogue::Mount;
use crate::electronics::drawing::{DOWN, LEFT, Mark, Point, Pose, RIGHT, Rect, Text, UP, point, round_up};
use crate::electronics::panels::{Colour, Panel};
use crate::electronics::purchases::surface_product;
use crate::electronics::{Kind, Net, Netlist, Part, Role};

/// A longer name is cut at its start, since its end tells it from its neighbours.
const LONGEST_LEGEND: usize = 20;

#[derive(Clone, Default)]
pub struct Group {
    pub parts: Vec<Placed>,
    /// The group's silkscreen marks, which are all on the front.
    pub legends: Vec<Mark>,
    /// Each chip and its capacitor, by their places in the netlist.
    pub decoupled: Vec<[usize; 2]>,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Site {
    /// Anywhere, and either way round.
    #[default]
    Free,
    /// Anywhere, but facing the player.
    Facing,
    TopEdge,
    BottomEdge,
    /// At the bottom edge with no margin, so that a plug can reach it.
    Flush,
}

/// The parts that are in no group yet.
pub struct Stock<'a> {
    pub netlist: &'a Netlist,
    pub panel: &'a Panel,
    mount: Mount,
    /// Their places in the netlist, by reference.
    left: HashMap<&'a str, usize>,
}

impl Group {
    /// The board's title as a group, at the top or the bottom edge, whichever the `others` leave more room on.
    pub fn title(words: &str, others: &[Self]) -> Self {
        let taken = |site: &Site| {
            let there = others.iter().filter(|other| {
                other.site == *site || [other.site, *site] == [Site::Flush, Site::BottomEdge]
            });
            there.map(|other| other.bounds().size().x).sum::<i32>()
        };
        Self {
            site: std::cmp::min_by_key(Site::TopEdge, Site::BottomEdge, taken),
            ..Self::heading(words, 3 * LETTER / 2)
        }
    }

    /// A title's first words, in letters of this height.
    pub fn heading(title: &str, height: i32) -> Self {
        Self {
            legends: vec![Mark::Text(Text::new(shortened(title), Point::default(), height))],
            ..Self::default()
        }
    }

    /// A whole title, as a heading for each of its lines.
    pub fn headings(title: &str, height: i32) -> Vec<Self> {
        let (mut rest, mut lines) = (printable(title).trim().to_owned(), Vec::new());
        while !rest.is_empty() {
            let line = first_line(&rest);
            rest = rest[line.len()..].trim_start().into();
            lines.push(Self::heading(&line, height));
        }
        lines
    }

    pub fn has_holes(&self) -> bool {
        self.parts.iter().any(|placed| placed.footprint.has_holes())
    }

    /// On the routing grid.
    pub fn bounds(&self) -> Rect {
        let parts = self.parts.iter().map(|placed| placed.pose.apply_to_rect(placed.footprint.bounds()));
        Rect::union(parts.chain(self.legends.iter().map(|mark| mark.bounds().grown(100)))).on_grid(CELL)
    }

    pub fn posed(&self, pose: Pose) -> Self {
        let parts =
            self.parts.iter().map(|placed| Placed { pose: placed.pose.within(pose), ..placed.clone() });
        Self {
            parts: parts.collect(),
            legends: self.legends.iter().map(|mark| mark.posed(pose)).collect(),
            decoupled: self.decoupled.clone(),
            site: self.site,
        }
    }

    /// Takes in another group, moved `by` so much.
    pub fn add(&mut self, other: &Self, by: Point) {
        let moved = other.posed(Pose::at(by));
        self.parts.extend(moved.parts);
        self.legends.extend(moved.legends);
        self.decoupled.extend(moved.decoupled);
    }

    /// Adds a legend that starts at `edge` and lies from there in `direction`.
    pub fn write(&mut self, words: &str, edge: Point, direction: Point) {
        self.legends.push(Mark::Text(Text::beyond(legend(words), edge, direction, LETTER)));
    }

    /// The same group, with a line of text below it.
    pub fn captioned(mut self, caption: &str) -> Self {
        let parts =
            Rect::union(self.parts.iter().map(|placed| placed.pose.apply_to_rect(placed.footprint.bounds())));
        let below = Rect::union(self.legends.iter().map(Mark::bounds).chain([parts])).max.y + LETTER;
        self.legends.push(Mark::Text(Text::new(printable(caption), point(parts.centre().x, below), LETTER)));
        self
    }
}

/// A title's first words, as many as fit a legend. A longer word is cut.
fn first_line(title: &str) -> String {
    let start: String = title.chars().take(LONGEST_LEGEND + 1).collect();
    match start.rsplit_once(' ') {
        _ if start.chars().count() <= LONGEST_LEGEND => start,
        Some((words, _)) => words.into(),
        None => start.chars().take(LONGEST_LEGEND).collect(),
    }
}

/// A title's first line, to stand by itself.
fn shortened(title: &str) -> String {
    let whole = printable(title);
    let line = first_line(&whole);
    if line == whole { line } else { line.trim_end_matches([',', ':']).into() }
}

fn legend(words: &str) -> String {
    printable(words).chars().tail(LONGEST_LEGEND).collect()
}

impl<'a> Stock<'a> {
    pub fn new(netlist: &'a Netlist, panel: &'a Panel, mount: Mount) -> Self {
        let left = netlist.parts.iter().enumerate().map(|(index, part)| (&*part.reference, index)).collect();
        Self { netlist, panel, mount, left }
    }

    /// A group of one part, on the origin. It is empty if there is no such part left.
    pub fn take(&mut self, reference: &str) -> Group {
        let placed = self.left.remove(reference).map(|part| Placed {
            part,
            footprint: self.footprint(&self.netlist.parts[part]),
            pose: Pose::default(),
        });
        Group { parts: placed.into_iter().collect(), ..Group::default() }
    }

    fn footprint(&self, part: &Part) -> Footprint {
        let mount =
            if surface_product(part, self.panel, self.mount).is_some() { Mount::Smd } else { Mount::Through };
        let mut footprint = Footprint::of(part, mount);
        if part.kind == Kind::Led {
            footprint.value.words = match self.panel.colour(&part.reference) {
                Colour::Red => "RED",
                Colour::Yellow => "YEL",
                Colour::Green => "GRN",
            }
            .into();
        }
        footprint
    }

    pub fn parts(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<&'a Part> {
        self.netlist
            .parts
            .iter()
            .filter(|part| self.left.contains_key(&*part.reference) && is_wanted(part.kind))
            .collect()
    }

    /// The same as [`take`](Self::take), but a chip or a sensor comes with a capacitor at its supply pin. That of a
    /// sensor is on the back, out of the way of the lid.
    pub fn take_decoupled(&mut self, reference: &str) -> Group {
        let mut group = self.take(reference);
        let Some(Placed { part, footprint, .. }) = group.parts.first().cloned() else { return group };
        let chip = &self.netlist.parts[part];
        let supply = chip.pins.iter().rfind(|pin| pin.role == Role::Power && pin.name == "VCC");
        // The capacitor that was made for a chip follows it in the list.
        let (before, after) = self.netlist.parts.split_at(part);
        let capacitor = after
            .iter()
            .chain(before)
            .find(|other| other.decouples() && self.left.contains_key(&*other.reference));
        let Some((supply, capacitor)) = supply.zip(capacitor).filter(|_| chip.kind.needs_decoupling()) else {
            return group;
        };
        let pin = footprint.pads[supply.number - 1].anchor;
        let (towards, pose) = match chip.kind {
            Kind::Sensor => (DOWN, Pose { is_flipped: self.panel.has_playing_side(), ..Pose::turned(2) }),
            _ if supply.number == chip.pins.len() => (UP, Pose::turned(0)),
            _ if pin.x == 0 => (LEFT, Pose::turned(1)),
            _ => (RIGHT, Pose::turned(3)),
        };
        let mut beside = self.take(&capacitor.reference);
        let own = &mut beside.parts[0];
        // Turn the capacitor so that its supply pad is on the right, and keep its texts above it.
        if capacitor.net(1) == Some(Net::VCC) {
            own.pose.turns = 2;
            let centre = own.footprint.centre();
            for text in [&mut own.footprint.reference, &mut own.footprint.value] {
                text.centre = centre * 2 - text.centre;
            }
        }
        let own = Placed { pose: own.pose.within(pose), ..own.clone() };
        let supply_pad =
            own.pads(self.netlist).find(|&(_, net)| net == Some(Net::VCC)).map_or(pin, |(pad, _)| pad.anchor);
        let places = (1..).map(|cells| pin + towards * cells * CELL - supply_pad);
        let is_clear = |&by: &Point| {
            own.pose.apply_to_rect(own.footprint.bounds()).moved(by).overlap(footprint.bounds()) == 0
        };
        let by = { places }.find(is_clear).expect("there is room far enough away");
        group.decoupled.push([part, own.part]);
        group.add(&Group { parts: vec![own], ..Group::default() }, by);
        group
    }

    /// Everything that is left, in groups. No bank of small parts has more than `longest_bank`.
    pub fn into_groups(mut self, longest_bank: usize) -> Vec<Group> {
        let mut groups = Vec::new();
        for part in self.parts(Kind::needs_decoupling) {
            groups.push(self.take_decoupled(&part.reference));
        }
        groups.extend(self.headers());
        groups.extend(self.inlets());
        let blocks = self
            .panel
            .blocks
            .values()
            .enumerate()
            .flat_map(|(block, parts)| parts.iter().map(move |part| (part, block)));
        let blocks: HashMap<&String, usize> = blocks.collect();
        let bank_of = |part: &&Part| (blocks.get(&part.reference).copied(), part.kind.letter());
        let small = self.parts(|kind| matches!(kind, Kind::Resistor { .. } | Kind::Diode));
        for (_, parts) in &small.into_iter().sorted_by_key(bank_of).chunk_by(bank_of) {
            let parts = parts.collect_vec();
            let length = parts.len().div_ceil(parts.len().div_ceil(longest_bank));
            groups.extend(parts.chunks(length).map(|parts| self.bank(parts)));
        }
        for part in self.parts(|_| true) {
            groups.push(self.take(&part.reference));
        }
        groups
    }

    fn bank(&mut self, parts: &[&Part]) -> Group {
        let mut bank = Group::default();
        let mut depth = 0;
        for part in parts {
            let own = self.take(&part.reference);
            bank.add(&own, DOWN * depth);
            depth += round_up(own.parts[0].footprint.courtyard.size().y, PITCH);
        }
        bank
    }

    /// The USB sockets that are left.
    pub fn inlets(&mut self) -> Vec<Group> {
        let sockets = self.parts(|kind| kind == Kind::Usb).into_iter();
        sockets.map(|part| Group { site: Site::Flush, ..self.take(&part.reference) }).collect()
    }

    /// The headers that are left, each at an edge, with its pins' names on the inner side.
    pub fn headers(&mut self) -> Vec<Group> {
        let headers =
            self.parts(|kind| kind.is_signal_header() || kind == Kind::PowerHeader).into_iter().map(|part| {
                let (site, inwards) = if part.kind == Kind::InputHeader {
                    (Site::TopEdge, DOWN)
                } else {
                    (Site::BottomEdge, UP)
                };
                let mut group = Group { site, ..self.take(&part.reference) };
                for (pad, pin) in group.parts[0].footprint.pads.clone().into_iter().zip(&part.pins) {
                    group.write(
                        if pin.role == Role::Power { "+5V" } else { &pin.name },
                        pad.at + inwards * 2000,
                        inwards,
                    );
                }
                group
            });
        headers.collect()
    }

    /// A switch with what its first and its last contact mean. A toggle's lever points away from the contact that it closes.
    pub fn toggle(&mut self, reference: &str, [first, last]: [&str; 2]) -> Group {
        let mut group = self.take(reference);
        group.write(first, RIGHT * 4700, RIGHT);
        group.write(last, LEFT * 4700, LEFT);
        group
    }

    /// The power switches that are left.
    pub fn power_switches(&mut self) -> Vec<Group> {
        let switches = self.parts(|kind| kind == Kind::PowerSwitch).into_iter().map(|part| {
            let legends = if part.net(1) == Some(Net::VCC) { ["ON", "OFF"] } else { ["OFF", "ON"] };
            self.toggle(&part.reference, legends).captioned("POWER")
        });
        switches.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_title_loses_no_letter() {
        let lines = |title: &str| -> Vec<String> {
            let marks = Group::headings(title, LETTER).into_iter().flat_map(|line| line.legends);
            marks
                .filter_map(
                    |mark| if let Mark::Text(text) = mark { Some(text.words.to_uppercase()) } else { None },
                )
                .collect()
        };
        assert_eq!(lines("Grandma Rosalind, and the Frogs"), ["GRANDMA ROSALIND,", "AND THE FROGS"]);
        assert_eq!(lines(&"W".repeat(45)), ["W".repeat(20), "W".repeat(20), "W".repeat(5)]);
        assert_eq!(lines("Nim"), ["NIM"]);
    }
}
