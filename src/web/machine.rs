//! What has been made, read back from its files and worked by its switches.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::order::Made;
use crate::base::{Result, invalid};
use crate::electronics::panels::{Colour, Control};
use crate::electronics::{Kind, Netlist};
use crate::formats::Files;
use crate::host::Host;
use crate::logic::{Device, Graph, Interface, Port, Vectors, bits};
use crate::solvers::game::{Game, Skill};
use crate::targets::wiring::Record;
use crate::verify::bench::{Probe, Reading, RomReading};
use crate::verify::{Form, Task};

/// A count of more bits has a second hexadecimal dial.
const DIAL_BITS: usize = 4;

pub struct Machine {
    circuit: Circuit,
    interface: Interface,
    switches: Vec<Switch>,
}

/// The circuit that was read back. In each graph, the design's own outputs come first.
enum Circuit {
    Copper(Graph, Box<Probe>),
    Fuses(Graph),
    /// ROMs, with their images by file name.
    Images(Box<dyn Device>, Files),
}

/// What the page draws of a machine.
#[derive(Serialize)]
pub struct Front {
    switches: Vec<Switch>,
    /// One for each output.
    lamps: Vec<Lamp>,
    board: Option<Drawings>,
}

#[derive(Clone, Serialize)]
struct Switch {
    /// Its part, on a board.
    reference: Option<String>,
    label: String,
    /// What each position is called.
    positions: Vec<String>,
    start: usize,
    is_on_a_square: bool,
    /// The inputs that it sets, the lowest first.
    #[serde(skip)]
    inputs: Vec<usize>,
    /// The number that its first position puts on those.
    #[serde(skip)]
    first: usize,
}

#[derive(Serialize)]
struct Lamp {
    reference: Option<String>,
    label: String,
    colour: Colour,
    is_on_a_square: bool,
}

#[derive(Serialize)]
struct Drawings {
    /// It has both sides of the board, with the names of the parts and of the nets.
    guide: String,
    schematic: String,
    /// The references of the parts on each net.
    nets: IndexMap<String, Vec<String>>,
}

#[derive(Serialize)]
pub struct Lights {
    lit: Vec<bool>,
    #[serde(flatten)]
    reading: Reading,
}

impl Machine {
    pub fn open(host: &dyn Host, made: &Made) -> Result<(Self, Front)> {
        let _working = host.start("reading the files back", None);
        let dut = (made.read_back)(host, &made.folder, &made.unit)?;
        let Task::Meet(spec) = dut.task else { unreachable!("the page makes no shell") };
        let interface = spec.interface;
        let (circuit, front) = match dut.form {
            Form::Board(bench) => {
                let probe = Box::new(bench.probe()?);
                (Circuit::Copper(bench.netlist.graph, probe), Front::of_board(made, &interface)?)
            }
            Form::Gates(netlist) => (Circuit::Fuses(netlist.graph), Front::of_bare_chips(&interface)),
            Form::Device(device) => {
                let images = made.folder.files.iter().filter(|(name, _)| name.ends_with(".bin"));
                let images = images.map(|(name, bytes)| (name.clone(), bytes.clone())).collect();
                (Circuit::Images(device, images), Front::of_bare_chips(&interface))
            }
            Form::Verilog(_) | Form::SimulatedShell(_) => unreachable!("the page makes no Verilog"),
        };
        Ok((Self { circuit, interface, switches: front.switches.clone() }, front))
    }

    /// What shows with each switch at one of its `positions`.
    pub fn set(&mut self, positions: &[usize]) -> Result<Lights> {
        let mut levels = vec![false; self.interface.input_bits()];
        for (switch, &position) in self.switches.iter().zip(positions) {
            for (bit, &input) in switch.inputs.iter().enumerate() {
                levels[input] = (switch.first + position) >> bit & 1 == 1;
            }
        }
        let inputs = Vectors::of(levels.len(), [bits::pack(levels.iter().copied())]);
        let (outputs, reading) = match &mut self.circuit {
            Circuit::Copper(graph, probe) => (graph.evaluate(&inputs), probe.read(inputs.get(0))),
            Circuit::Fuses(graph) => (graph.evaluate(&inputs), Reading::default()),
            Circuit::Images(device, images) => {
                let outputs = device.run(&inputs)?.outputs;
                // A table's inputs are its ROMs' address.
                let address = inputs.get(0)[0];
                let roms = images.iter().map(|(name, image)| RomReading {
                    name: name.clone(),
                    address,
                    data: image[address as usize].into(),
                });
                let reading = Reading { roms: roms.collect(), ..Reading::default() };
                (outputs, reading)
            }
        };
        let lit = (0..self.interface.output_bits()).map(|output| bits::bit(outputs.get(0), output));
        Ok(Lights { lit: lit.collect(), reading })
    }
}

impl Front {
    fn of_bare_chips(interface: &Interface) -> Self {
        let switches = Port::labels(&interface.inputs).into_iter().enumerate();
        let lamps = Port::labels(&interface.outputs).into_iter().map(|label| Lamp {
            reference: None,
            colour: Colour::named_in(&label),
            label,
            is_on_a_square: false,
        });
        Self {
            switches: switches.map(|(input, label)| Switch::numbered(label, vec![input])).collect(),
            lamps: lamps.collect(),
            board: None,
        }
    }

    fn of_board(made: &Made, interface: &Interface) -> Result<Self> {
        let record: Record = made.folder.record()?;
        let netlist = record.read_wire_list(&made.folder)?;
        let legends = made.unit.panel(record.sensing).legends(&record.panel);
        let on_squares = record.panel.lamps.len() - legends.lamps.len();
        let of_squares = Port::labels(&interface.outputs).into_iter().take(on_squares).map(|label| {
            let square = label.trim_start_matches(char::is_alphabetic);
            format!("{} square {square}", if label.starts_with("from") { "From" } else { "To" })
        });
        let labels = of_squares.chain(legends.lamps);
        let lamps = record.panel.lamps.iter().zip(labels).enumerate().map(|(number, (lamp, label))| Lamp {
            reference: Some(lamp.led.clone()),
            label,
            colour: lamp.colour,
            is_on_a_square: number < on_squares,
        });
        let nets = netlist.connections().into_iter().map(|(net, pins)| {
            (netlist.name(net).into(), pins.iter().map(|(part, _)| part.reference.clone()).unique().collect())
        });
        let board = Drawings {
            guide: made.folder.text("guide.html")?.into(),
            schematic: made.folder.text("schematic.svg")?.into(),
            nets: nets.collect(),
        };
        Ok(Self {
            switches: switches(made, &record, &netlist, interface)?,
            lamps: lamps.collect(),
            board: Some(board),
        })
    }
}

impl Switch {
    /// A switch with a position for every number that its `inputs` can spell.
    fn numbered(label: String, inputs: Vec<usize>) -> Self {
        let positions = (0..1 << inputs.len()).map(|number: usize| number.to_string()).collect();
        Self { reference: None, label, positions, start: 0, is_on_a_square: false, inputs, first: 0 }
    }
}

/// Those of a board, with a game's pieces at their start.
fn switches(made: &Made, record: &Record, netlist: &Netlist, interface: &Interface) -> Result<Vec<Switch>> {
    let mut inputs_of: IndexMap<&String, Vec<usize>> = IndexMap::new();
    for ((port, low), control) in Port::places(&interface.inputs).zip(&record.panel.controls) {
        for bit in 0..port.width {
            let reference = match control {
                Control::Switch(reference) => reference,
                Control::Cells(references) => &references[bit],
                Control::Pins(_) | Control::Counter(_) => {
                    return Err(invalid!("this board has no switch for {}", port.name));
                }
            };
            inputs_of.entry(reference).or_default().push(low + bit);
        }
    }
    let labels = Port::labels(&interface.inputs);
    let switches = inputs_of.into_iter().map(|(reference, inputs)| {
        let switch = Switch {
            reference: Some(reference.clone()),
            ..Switch::numbered(labels[inputs[0]].clone(), inputs)
        };
        match (&made.game, netlist.part(reference)) {
            (Some(game), Some(part)) => of_a_game(switch, part.kind, game, record),
            _ => switch,
        }
    });
    Ok(switches.collect())
}

/// A switch of this `kind` with the names that a game gives it and its positions.
fn of_a_game(switch: Switch, kind: Kind, game: &Game, record: &Record) -> Switch {
    let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
    let Some(line) = game.squares.lines().get(switch.inputs[0]).copied() else {
        let (label, positions, first) = match kind {
            Kind::Rotary => (
                "Wheel",
                (1..=record.panel.wheel_positions.unwrap_or(1)).map(|stop| stop.to_string()).collect(),
                1,
            ),
            Kind::CentreOff => ("Level", Skill::ALL.map(|skill| skill.to_string()).into(), 0),
            _ if switch.label.contains("turn") => ("Whose turn", words(&["yours", "the machine's"]), 0),
            _ => ("Who starts", words(&["you", "the machine"]), 0),
        };
        return Switch { label: label.into(), positions, first, ..switch };
    };
    let sensed = game.squares.sensed(game.start);
    let start =
        switch.inputs.iter().rev().fold(0, |start, &input| start << 1 | (sensed >> input & 1) as usize);
    let positions = match kind {
        Kind::CentreOff => words(&[".", "X", "O"]),
        Kind::Switch => words(&[".", "#"]),
        _ => switch.positions,
    };
    let label = format!("Square {}{}", line.cell, if line.bit >= DIAL_BITS { ", sixteens" } else { "" });
    Switch { label, positions, start, is_on_a_square: true, ..switch }
}
