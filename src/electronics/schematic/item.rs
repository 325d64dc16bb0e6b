//! The pieces that a block is arranged from: a unit, a chain of small parts, or the parts that hang on a wire.

use std::collections::HashMap;

use itertools::Itertools;

use super::element::{CAPTION, Element, Instance, Label, Supply};
use super::symbol::{PinType, Shape, SymbolPin, fans_out};
use super::{Circuit, GRID, TEXT, UnitId, numbered};
use crate::electronics::drawing::{DOWN, LEFT, Point, Pose, RIGHT, Text, UP, point, round_up};
use crate::electronics::{Kind, Net};

/// Fewer lines than this are not drawn as a bus.
const NARROWEST_BUS: usize = 4;

#[derive(Clone, Default)]
pub struct Item {
    pub elements: Vec<Element>,
    /// Where wires are still to be joined.
    pub ports: Vec<Port>,
    /// How much of a drawing's room it takes, in gates.
    pub weight: usize,
}

#[derive(Clone)]
pub struct Port {
    pub signal: Signal,
    pub at: Point,
    pub flow: Flow,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    Net(Net),
    /// A bus, named by its label, such as `X[1..9]`.
    Bus(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// On the left.
    In,
    /// On the right.
    Out,
    /// On a wire that passes.
    Through,
}

/// A unit with two pins, and whether it is turned so that its second pin comes first.
#[derive(Clone, Copy)]
struct Link {
    id: UnitId,
    is_reversed: bool,
}

/// The units of one block, with the pins that each net has among them.
struct Block<'a> {
    circuit: &'a Circuit<'a>,
    pins: HashMap<Net, Vec<(UnitId, &'a SymbolPin)>>,
}

pub fn items(circuit: &Circuit, units: &[UnitId]) -> Vec<Item> {
    let pins = units.iter().flat_map(|&id| circuit.unit(id).pins.iter().map(move |pin| (id, pin)));
    let pins = pins.filter_map(|(id, pin)| Some((circuit.net(id.part, pin.number)?, (id, pin))));
    let block = Block { circuit, pins: pins.into_group_map() };
    let (small, large): (Vec<UnitId>, Vec<UnitId>) =
        units.iter().partition(|&&id| circuit.unit(id).shape == Shape::TwoPins);
    let mut small = small.iter().map(|&id| Link { id, is_reversed: false }).collect_vec();
    let mut items = Vec::new();
    for &id in &large {
        let feedback = small.extract_if(.., |&mut link| block.feeds_back(link, id)).next();
        items.push(block.unit(id, feedback));
    }
    let hanging = small.extract_if(.., |&mut link| block.hangs(link)).collect_vec();
    while !small.is_empty() {
        items.push(block.chain(&block.take_chain(&mut small)));
    }
    block.add_hanging(&hanging, &mut items);
    items
}

/// The length of wire that a label needs under it.
pub fn room_for(name: &str) -> i32 {
    round_up(name.chars().count() as i32 * TEXT + TEXT / 2, GRID)
}

impl Flow {
    pub fn outwards(self) -> Point {
        if self == Self::In { LEFT } else { RIGHT }
    }
}

impl Link {
    fn reversed(self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self }
    }
}

impl Item {
    pub fn shift(&mut self, by: Point) {
        self.elements.iter_mut().for_each(|element| element.shift(by));
        self.ports.iter_mut().for_each(|port| port.at = port.at + by);
    }

    /// A port with nothing but a global label, to which a wire can be led.
    pub fn exit(net: Net, name: &str) -> Self {
        let port = Port { signal: Signal::Net(net), at: Point::default(), flow: Flow::In };
        let label = Label { name: name.into(), at: RIGHT * GRID, outwards: RIGHT, is_global: true };
        Self {
            elements: vec![Element::Wire([port.at, label.at]), Element::Label(label)],
            ports: vec![port],
            weight: 0,
        }
    }

    /// Draws a wire from a port to the name of its net. The port moves to the end of that wire.
    pub fn label(&mut self, port: usize, name: &str, is_global: bool, length: i32) {
        let Port { at, flow, .. } = self.ports[port];
        let outwards = flow.outwards();
        let end = at + outwards * length;
        self.elements.push(Element::Wire([at, end]));
        self.elements.push(Element::Label(Label { name: name.into(), at: end, outwards, is_global }));
        self.ports[port].at = end;
    }

    /// Ends a pin in a cross, a power symbol or a port.
    fn end_pin(&mut self, net: Option<Net>, at: Point, outwards: Point) {
        match net {
            None => self.elements.push(Element::Open(at)),
            Some(net) if net.is_rail() => {
                self.elements.push(Element::Supply(Supply { is_ground: net == Net::GND, at, outwards }));
            }
            Some(net) => {
                let flow = if outwards == LEFT { Flow::In } else { Flow::Out };
                self.ports.push(Port { signal: Signal::Net(net), at, flow });
            }
        }
    }

    /// Gathers neighbouring pins, each with the name of its net, into a bus. The wires are `length` long.
    fn end_in_bus(&mut self, pins: &[(&SymbolPin, &str)], length: i32) {
        let outwards = pins[0].0.outwards;
        let mut spine = Vec::new();
        for (index, &(pin, name)) in pins.iter().enumerate() {
            let at = pin.end + outwards * length;
            // The last one turns up, which keeps the bus clear of the next pin's label.
            let entry = at + (outwards + if index + 1 == pins.len() { UP } else { DOWN }) * (GRID / 2);
            let label = Label { name: name.into(), at, outwards, is_global: false };
            self.elements.extend([
                Element::Wire([pin.end, at]),
                Element::Label(label),
                Element::BusEntry([at, entry]),
            ]);
            spine.push(entry);
        }
        let fork = spine[0] + DOWN * (GRID / 2);
        spine.insert(1, fork);
        self.elements.extend(spine.into_iter().dedup().tuple_windows().map(|(a, b)| Element::Bus([a, b])));
        let [(stem, first), (_, last)] =
            [0, pins.len() - 1].map(|end| numbered(pins[end].1).unwrap_or_default());
        let name = format!("{stem}[{first}..{last}]");
        let at = fork + outwards * (room_for(&name) + GRID / 2);
        let label = Label { name: name.clone(), at, outwards, is_global: false };
        self.elements.extend([Element::Bus([fork, at]), Element::Label(label)]);
        self.ports.push(Port {
            signal: Signal::Bus(name),
            at,
            flow: if outwards == LEFT { Flow::In } else { Flow::Out },
        });
    }
}

impl Block<'_> {
    /// The nets on its first and its second pin.
    fn ends(&self, link: Link) -> [Option<Net>; 2] {
        let pins = &self.circuit.unit(link.id).pins;
        if link.is_reversed { [1, 0] } else { [0, 1] }
            .map(|end| self.circuit.net(link.id.part, pins[end].number))
    }

    fn pins_on(&self, net: Net) -> impl Iterator<Item = (Shape, &SymbolPin)> {
        self.pins[&net].iter().map(|&(id, pin)| (self.circuit.unit(id).shape, pin))
    }

    /// Whether a small part joins a gate's output to one of its inputs.
    fn feeds_back(&self, link: Link, gate: UnitId) -> bool {
        let unit = self.circuit.unit(gate);
        let meets = |side: Point| {
            let nets = unit
                .pins
                .iter()
                .filter(|pin| pin.outwards == side)
                .filter_map(|pin| self.circuit.net(gate.part, pin.number));
            nets.filter(|net| !net.is_rail()).any(|net| self.ends(link).contains(&Some(net)))
        };
        unit.shape == Shape::Gate && meets(LEFT) && meets(RIGHT)
    }

    /// Whether a small part stands upright: between the rails, or between one and a busy net at a gate.
    fn hangs(&self, link: Link) -> bool {
        let is_busy =
            |net: Net| self.pins[&net].len() > 2 && self.pins_on(net).any(|(shape, _)| shape == Shape::Gate);
        match self.ends(link) {
            [Some(a), Some(b)] if a.is_rail() => b.is_rail() || is_busy(b),
            [Some(a), Some(b)] => b.is_rail() && is_busy(a),
            _ => false,
        }
    }

    fn instance(&self, id: UnitId, pose: Pose, [reference, value]: [Point; 2]) -> Element {
        let [reference, value] =
            [(self.circuit.reference(id), reference), (self.circuit.value(id.part), value)]
                .map(|(words, centre)| Text::new(words, centre, TEXT));
        Element::Symbol(Instance { part: id.part, unit: id.unit, pose, reference, value })
    }

    /// A gate, a box, a switch or a header. A part that gives it `feedback` lies above it.
    fn unit(&self, id: UnitId, feedback: Option<Link>) -> Item {
        let unit = self.circuit.unit(id);
        let weight = match unit.shape {
            Shape::Box => 3,
            Shape::Gate => 1,
            _ => 0,
        };
        let mut item = Item {
            elements: vec![self.instance(id, Pose::default(), unit.fields)],
            ports: Vec::new(),
            weight,
        };
        if let Some(caption) = self.circuit.captions.get(&self.circuit.netlist.parts[id.part].reference) {
            let corner = unit.bounds().min + point(GRID, -3 * GRID);
            item.elements.push(Element::Note(Text::beyond(caption, corner, RIGHT, CAPTION)));
        }
        let name = |pin: &SymbolPin| {
            self.circuit.net(id.part, pin.number).map_or("", |net| self.circuit.netlist.name(net))
        };
        let pins = unit
            .pins
            .iter()
            .filter(|pin| pin.pin_type != PinType::NoConnect)
            .map(|pin| (pin, name(pin)))
            .collect_vec();
        let kind = self.circuit.netlist.parts[id.part].kind;
        let has_buses = |side: Point| match unit.shape {
            Shape::Box => side == LEFT || !fans_out(kind),
            _ => kind.is_driven_header(),
        };
        let is_local = |pin: &SymbolPin| {
            self.circuit.net(id.part, pin.number).is_some_and(|net| !self.circuit.is_global(net))
        };
        let runs = pins.chunk_by(|&(a, a_name), &(b, b_name)| {
            let follows =
                numbered(a_name).is_some_and(|(stem, number)| b_name == format!("{stem}{}", number + 1));
            follows && b.end == a.end + DOWN * GRID && is_local(a) && is_local(b) && has_buses(a.outwards)
        });
        for run in runs {
            if run.len() >= NARROWEST_BUS {
                item.end_in_bus(run, room_for(run[run.len() - 1].1));
            } else {
                run.iter().for_each(|(pin, _)| {
                    item.end_pin(self.circuit.net(id.part, pin.number), pin.end, pin.outwards)
                });
            }
        }
        // Wires to an output header would have to cross those to the lamps.
        if kind.is_driven_header() {
            for index in 0..item.ports.len() {
                if let Signal::Net(net) = item.ports[index].signal {
                    let length = pins.iter().map(|(_, name)| room_for(name)).fold(GRID, i32::max);
                    item.label(index, self.circuit.netlist.name(net), self.circuit.is_global(net), length);
                }
            }
            item.ports.clear();
        }
        if let Some(link) = feedback {
            let output = unit.pins.last().and_then(|pin| self.circuit.net(id.part, pin.number));
            let mut above = self.chain(&[if self.ends(link)[0] == output { link.reversed() } else { link }]);
            above.shift(UP * 3 * GRID);
            item.elements.extend(above.elements);
            item.ports.extend(above.ports);
        }
        item
    }

    /// Takes the first of the `small` parts and all that lie in series with it, in the order in which signals run.
    fn take_chain(&self, small: &mut Vec<Link>) -> Vec<Link> {
        let mut chain = vec![small.remove(0)];
        let turn_round =
            |chain: &mut Vec<Link>| *chain = chain.iter().rev().map(|link| link.reversed()).collect();
        let is_joint =
            |net: &Net| !net.is_rail() && !self.circuit.is_global(*net) && self.pins[net].len() == 2;
        for _ in 0..2 {
            while let Some(joint) = self.ends(chain[chain.len() - 1])[1].filter(is_joint)
                && let Some(link) =
                    small.extract_if(.., |&mut link| self.ends(link).contains(&Some(joint))).next()
            {
                chain.push(if self.ends(link)[0] == Some(joint) { link } else { link.reversed() });
            }
            turn_round(&mut chain);
        }
        let [first, last] = [self.ends(chain[0])[0], self.ends(chain[chain.len() - 1])[1]];
        // A lamp only shows its signal, so it always comes after that.
        let is_lamp = chain.iter().any(|link| self.circuit.netlist.parts[link.id.part].kind == Kind::Led);
        let is_backwards = if is_lamp {
            first.is_some_and(Net::is_rail)
        } else {
            self.rank_from_left(first) > self.rank_from_left(last)
        };
        if is_backwards {
            turn_round(&mut chain);
        }
        chain
    }

    /// A net's rank from left to right in a drawing: nets that are driven in this block, nets from other blocks, the
    /// rails, and last nets that only go to inputs.
    fn rank_from_left(&self, net: Option<Net>) -> u8 {
        let is_on = |net: Net, side: Point| {
            self.pins_on(net).any(|(shape, pin)| shape != Shape::TwoPins && pin.outwards == side)
        };
        match net.filter(|net| !net.is_rail()) {
            Some(net) if is_on(net, RIGHT) => 0,
            Some(net) if is_on(net, LEFT) => 3,
            Some(_) => 1,
            None => 2,
        }
    }

    /// Small parts in a row, the first centred on the origin.
    fn chain(&self, links: &[Link]) -> Item {
        let mut item = Item::default();
        let mut at = LEFT * 2 * GRID;
        item.end_pin(self.ends(links[0])[0], at, LEFT);
        for (index, &link) in links.iter().enumerate() {
            if let Some(joint) = self.ends(link)[0].filter(|_| index > 0) {
                let name = self.circuit.netlist.name(joint);
                let end = at + RIGHT * room_for(name);
                let label = Label { name: name.into(), at: end, outwards: RIGHT, is_global: false };
                item.elements.extend([Element::Wire([at, end]), Element::Label(label)]);
                at = end;
            }
            let id = link.id;
            let centre = at + RIGHT * 2 * GRID;
            // The reference and the value share a line, which is centred above the part.
            let [reference, value] = [self.circuit.reference(id), self.circuit.value(link.id.part)]
                .map(|words| words.len() as i32 + 1);
            // A long line moves to the right, away from the label before it.
            let overhang = ((reference + value) * TEXT / 2 - 5 * GRID / 2).max(0);
            let fields =
                [-value, reference].map(|letters| centre + point(letters * TEXT / 2 + overhang, -2400));
            item.elements.push(self.instance(
                id,
                Pose::new(centre, if link.is_reversed { 2 } else { 0 }),
                fields,
            ));
            at = centre + RIGHT * 2 * GRID;
        }
        item.end_pin(self.ends(links[links.len() - 1])[1], at, RIGHT);
        item
    }

    /// Adds an item for the upright parts on each net, and one for each that lies between the rails.
    fn add_hanging(&self, links: &[Link], items: &mut Vec<Item>) {
        // The first pin is the one on the wire, and the second that on the rail.
        let facing = |&link: &Link| {
            let [first, second] = self.ends(link);
            if first == Some(Net::GND) || second.is_some_and(|net| !net.is_rail()) {
                link.reversed()
            } else {
                link
            }
        };
        let sorted = links.iter().map(facing).sorted_by_key(|&link| self.ends(link)).collect_vec();
        let share_a_wire =
            |a: &Link, b: &Link| self.ends(*a)[0] == self.ends(*b)[0] && self.ends(*a)[1] != self.ends(*b)[1];
        for pair in sorted.chunk_by(share_a_wire) {
            let mut item = Item::default();
            let net = self.ends(pair[0])[0];
            let wire = Point::default();
            pair.iter().for_each(|&link| self.hang(link, net.is_some_and(Net::is_rail), &mut item));
            item.end_pin(net, wire, UP);
            if let Some(port) = item.ports.first_mut() {
                let mut others = items.iter().flat_map(|other| &other.ports);
                if others.any(|other| other.signal == port.signal && other.flow == Flow::Out) {
                    port.flow = Flow::Through;
                }
            }
            items.push(item);
        }
    }

    /// Draws a part from the origin up to the supply or down to ground.
    fn hang(&self, link: Link, is_between_rails: bool, item: &mut Item) {
        let rail = self.ends(link)[1];
        let outwards = if rail == Some(Net::GND) { DOWN } else { UP };
        let start = outwards * if is_between_rails { 0 } else { GRID };
        let centre = start + outwards * 2 * GRID;
        let id = link.id;
        let fields = [(self.circuit.reference(id), -TEXT), (self.circuit.value(link.id.part), TEXT)]
            .map(|(words, y)| Text::beyond(words, centre + point(1800, y), RIGHT, TEXT).centre);
        // One quarter turn puts pin 1 at the bottom.
        let turns = if (outwards == UP) == link.is_reversed { 3 } else { 1 };
        item.elements.extend((!is_between_rails).then_some(Element::Wire([Point::default(), start])));
        item.elements.push(self.instance(id, Pose::new(centre, turns), fields));
        item.end_pin(rail, centre + outwards * 2 * GRID, outwards);
    }
}
