//! A circuit as chips with gates between them, and adding that to a board.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::packing::Package;
use super::panels::{Core, Socket, StateBit};
use super::{Board, Kind, Net, gates};
use crate::base::Result;
use crate::logic::chips::{ChipType, Function, LogicChip, Stock};
use crate::logic::{BitName, Graph, Literal};

/// Chips that work on words, and the glue between them.
#[derive(Clone)]
pub struct Mapped {
    /// The gates between the chips, with no registers.
    ///
    /// - Inputs: the circuit's, then one that is 1 once the power is on, then the signals that the chips drive.
    /// - Outputs: the circuit's. The output for a three-state pad is that pad's own input.
    pub glue: Graph,
    pub chips: Vec<WiredChip>,
}

/// A chip with the signal on each pin that is used. Its clock is implied, and its other inputs are low.
#[derive(Clone, Debug)]
pub struct WiredChip {
    pub chip_type: &'static ChipType,
    pub inputs: Vec<(String, Literal)>,
    /// Each is an input of the glue, which three-state outputs may share.
    pub outputs: Vec<(String, Literal)>,
    /// What the bits of its state are, from the lowest. It may have more.
    pub holds: Vec<Held>,
}

/// One of a circuit's register bits, in a chip.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    pub register: usize,
    pub is_inverted: bool,
}

/// What things are called on the board.
#[derive(Default)]
pub struct Naming<'a> {
    /// The block in which the chips are drawn.
    pub title: &'a str,
    /// The name of each of the circuit's register bits.
    pub registers: &'a [BitName],
    /// For signals of the glue: the designer's name, and whether the signal is the complement of the wire with that
    /// name.
    pub wires: HashMap<Literal, (BitName, bool)>,
}

impl WiredChip {
    pub fn new(chip_type: &'static ChipType) -> Self {
        Self { chip_type, inputs: Vec::new(), outputs: Vec::new(), holds: Vec::new() }
    }

    pub fn reading(mut self, pin: &str, signal: Literal) -> Self {
        self.inputs.push((pin.into(), signal));
        self
    }

    /// Joins the pins `stem0`, `stem1` and so on.
    pub fn reading_bus(self, stem: &str, signals: &[Literal]) -> Self {
        signals
            .iter()
            .enumerate()
            .fold(self, |chip, (line, &signal)| chip.reading(&format!("{stem}{line}"), signal))
    }

    pub fn driving(mut self, pin: &str, signal: Literal) -> Self {
        self.outputs.push((pin.into(), signal));
        self
    }

    pub fn driving_bus(self, stem: &str, signals: &[Literal]) -> Self {
        signals
            .iter()
            .enumerate()
            .fold(self, |chip, (line, &signal)| chip.driving(&format!("{stem}{line}"), signal))
    }

    pub fn input(&self, pin: &str) -> Literal {
        self.inputs.iter().find(|(name, _)| name == pin).map_or(Literal::FALSE, |&(_, signal)| signal)
    }

    pub fn output(&self, pin: &str) -> Option<Literal> {
        self.outputs.iter().find(|(name, _)| name == pin).map(|&(_, signal)| signal)
    }

    /// The pin that shows a bit of its state.
    pub fn state_pin(&self, bit: usize) -> String {
        if self.chip_type.has_pin("1Q") { format!("{}Q", bit + 1) } else { format!("Q{bit}") }
    }

    fn package(&self, nets: &BTreeMap<Literal, Net>) -> Package {
        let mut pins = self.inputs.iter().map(|(name, signal)| (name.clone(), nets[signal])).collect_vec();
        // The two halves of a 74 have a clock pin each.
        let clocks = ["CP", "1CP", "2CP"].into_iter().filter(|name| self.chip_type.has_pin(name));
        pins.extend(clocks.take(self.holds.len()).map(|name| (name.into(), Net::GND)));
        (Kind::Logic(LogicChip::hct(self.chip_type)), pins)
    }
}

impl Mapped {
    /// All that the glue must make: the circuit's outputs, and then the inputs of each chip.
    pub fn sinks(&self) -> Vec<Literal> {
        let pins = self.chips.iter().flat_map(|chip| &chip.inputs).map(|&(_, signal)| signal);
        self.glue.outputs.iter().copied().chain(pins).collect()
    }

    /// Every signal of the glue that it names.
    pub fn signals_mut(&mut self) -> impl Iterator<Item = &mut Literal> {
        let pins = self.chips.iter_mut().flat_map(|chip| chip.inputs.iter_mut().chain(&mut chip.outputs));
        self.glue.outputs.iter_mut().chain(pins.map(|(_, signal)| signal))
    }

    /// Glue alone, from a clockless graph.
    pub fn of_gates(graph: &Graph) -> Self {
        let mut glue = graph.clone();
        glue.add_inputs(1);
        Self { glue, chips: Vec::new() }
    }

    /// How many chips [`place`](Self::place) takes.
    pub fn count(&self, stock: Stock) -> Result<usize> {
        let mut board = Board::of_stock(stock);
        let (inputs, outputs) =
            (board.nets("IN", self.glue.inputs().len()), board.nets("OUT", self.glue.outputs.len()));
        let socket = Socket { inputs, outputs, clock: board.net("CLOCK"), is_powered: Net::VCC };
        self.place(&mut board, &socket, &Naming::default())?;
        Ok(board.netlist.chips().count())
    }

    /// Adds it to a board. Each node of the glue must be a part of a chip, and no signal may be inverted.
    pub fn place(&self, board: &mut Board, socket: &Socket, naming: &Naming) -> Result<Core> {
        let nets = self.nets(board, socket, naming);
        let live =
            self.glue.cone(&self.sinks()).into_ones().filter(|&node| !self.glue.operands(node).is_empty());
        let mut gates = live.map(|node| gates::wired(&self.glue, node, &nets)).collect_vec();
        let mut packages = self.chips.iter().map(|chip| chip.package(&nets)).collect_vec();
        let mut loads = packages.iter_mut().flat_map(|(_, pins)| pins).map(|(_, net)| net).collect_vec();
        gates::share_loads(board, &mut gates, &mut loads);
        gates.extend(gates::clock_tree(board, socket.clock, &mut packages)?);

        let outputs = self.glue.outputs.iter().map(|output| nets[output]).collect_vec();
        let needed = packages
            .iter()
            .flat_map(|(_, pins)| pins)
            .map(|&(_, net)| net)
            .chain(outputs.clone())
            .collect_vec();
        let mut state = Vec::new();
        board.begin(naming.title);
        for (chip, (kind, inputs)) in self.chips.iter().zip(packages) {
            let reference = board.place(
                kind,
                inputs
                    .into_iter()
                    .chain(chip.outputs.iter().map(|(name, signal)| (name.clone(), nets[signal]))),
            )?;
            board.panel.captions.extend(caption(chip, naming).map(|caption| (reference, caption)));
            for (bit, &Held { register, is_inverted }) in chip.holds.iter().enumerate() {
                let net = chip
                    .output(&chip.state_pin(bit))
                    .map(|signal| nets[&signal])
                    .filter(|net| !socket.inputs.contains(net));
                let label = naming.registers.get(register).map(BitName::label).unwrap_or_default();
                state.extend(net.map(|net| StateBit { register, label, net, is_inverted }));
            }
        }
        board.begin("Gates");
        gates::add(board, gates, &needed)?;
        state.sort_by_key(|bit| naming.registers.get(bit.register).map(|name| (&name.word, name.place)));
        Ok(Core { outputs, state })
    }

    /// The net of each signal that is used. An output takes the socket's net, unless its signal already has one.
    fn nets(&self, board: &mut Board, socket: &Socket, naming: &Naming) -> BTreeMap<Literal, Net> {
        let mut nets = BTreeMap::from([(Literal::FALSE, Net::GND), (Literal::TRUE, Net::VCC)]);
        nets.extend(
            self.glue.inputs().iter().copied().zip(socket.inputs.iter().copied().chain([socket.is_powered])),
        );
        for (&output, &net) in self.glue.outputs.iter().zip(&socket.outputs) {
            nets.entry(output).or_insert(net);
        }
        let driven = self.chips.iter().flat_map(|chip| &chip.outputs).map(|&(_, signal)| signal);
        let mut unnamed = 0;
        for signal in driven.chain(self.glue.cone(&self.sinks()).ones().map(Literal::of)) {
            nets.entry(signal).or_insert_with(|| match naming.wires.get(&signal) {
                Some((name, false)) => board.net(&name.label()),
                Some((name, true)) => board.net(&format!("{} N", name.label())),
                None => board.net(&self.control_name(signal, naming).unwrap_or_else(|| {
                    unnamed += 1;
                    format!("N{unnamed}")
                })),
            });
        }
        nets
    }

    /// A name such as `PC_LOAD_N`, for a signal that goes to control pins of one kind.
    fn control_name(&self, signal: Literal, naming: &Naming) -> Option<String> {
        let readers = self.chips.iter().flat_map(|chip| {
            let pins = chip.inputs.iter().filter(|&&(_, own)| own == signal);
            pins.filter_map(move |(pin, _)| Some((chip, purpose(chip.chip_type.function, pin)?)))
        });
        let (chips, purposes): (Vec<&WiredChip>, Vec<&str>) = readers.unzip();
        let purpose = purposes.into_iter().all_equal_value().ok()?;
        let word =
            chips.into_iter().flat_map(|chip| bits_of(chip, naming)).map(|name| &name.word).all_equal_value();
        Some(word.map_or(purpose.into(), |word| format!("{word} {purpose}")))
    }
}

/// What a control pin is for.
fn purpose(function: Function, pin: &str) -> Option<&'static str> {
    Some(match (function, pin) {
        (_, "/MR" | "/1RD" | "/2RD") => "clear n",
        (_, "MR") => "clear",
        (_, "/1SD" | "/2SD") => "set n",
        (_, "/PE" | "/PL") | (Function::Register, "/E" | "/E1") => "load n",
        (_, "CEP" | "CET") => "count",
        (_, "/CE") => "count n",
        (_, "DOWN") => "down",
        (_, "S") => "select",
        (_, "S0") => "select0",
        (_, "S1") => "select1",
        (_, "S2") => "select2",
        _ if pin.contains("OE") => "drive n",
        _ => return None,
    })
}

/// The named bits that a chip holds, or else those that it gives.
fn bits_of<'a>(chip: &'a WiredChip, naming: &'a Naming) -> impl Iterator<Item = &'a BitName> {
    let held = chip.holds.iter().filter_map(|held| naming.registers.get(held.register));
    let given = chip
        .outputs
        .iter()
        .filter(|_| chip.holds.is_empty())
        .filter_map(|(_, signal)| naming.wires.get(signal));
    held.chain(given.map(|(name, _)| name))
}

/// What a chip holds or gives in the design, such as `pc[3:0]`; `None` if nothing that it holds or gives has a name.
fn caption(chip: &WiredChip, naming: &Naming) -> Option<String> {
    let words =
        bits_of(chip, naming).sorted_by_key(|name| (&name.word, name.place)).chunk_by(|name| &name.word);
    let names =
        words.into_iter().map(|(word, bits)| match bits.filter_map(|bit| bit.place).collect_vec()[..] {
            [] => word.clone(),
            [only] => format!("{word}[{only}]"),
            ref places @ [low, .., high] if high - low + 1 == places.len() => format!("{word}[{high}:{low}]"),
            ref places => format!("{word}[{}]", places.iter().rev().format(",")),
        });
    Some(names.collect_vec().join(", ")).filter(|names| !names.is_empty())
}
