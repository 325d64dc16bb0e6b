//! A logic probe on every pin of a board's chips.

use itertools::Itertools;
use serde::Serialize;

use super::writer::probed_pins;
use crate::electronics::{Kind, Netlist};
use crate::logic::{Graph, Vectors, bits};

pub struct Probe {
    /// Its outputs are values, and then whether each is x or z. Each half ends with the pins and one spare bit.
    graph: Graph,
    netlist: Netlist,
}

/// What a board's pins show for one input.
#[derive(Default, Serialize)]
pub struct Reading {
    /// The names of the nets on which some chip has a 1.
    pub high_nets: Vec<String>,
    pub roms: Vec<RomReading>,
}

#[derive(Serialize)]
pub struct RomReading {
    pub name: String,
    pub address: u64,
    pub data: u64,
}

impl Probe {
    pub(super) fn new(graph: Graph, netlist: Netlist) -> Self {
        Self { graph, netlist }
    }

    /// `input` is a vector of the circuit's own inputs. The supply has come up.
    pub fn read(&self, input: &[u64]) -> Reading {
        let outputs = self.graph.evaluate(&Vectors::of(self.graph.inputs().len(), [input]));
        let (outputs, width) = (outputs.get(0), self.graph.outputs.len() / 2);
        let first = width - 1 - probed_pins(&self.netlist).count();
        let is_high = |place: usize| bits::bit(outputs, place) && !bits::bit(outputs, width + place);
        let high_pins = probed_pins(&self.netlist).zip(first..).filter(|&(_, place)| is_high(place));
        let high_pins = high_pins.map(|(pin, _)| pin).collect_vec();

        let roms = self.netlist.parts.iter().filter(|part| matches!(part.kind, Kind::Rom(_))).map(|rom| {
            let number_on = |bus: char| {
                let own = high_pins.iter().filter(|(part, _)| part.reference == rom.reference);
                own.filter_map(|(_, pin)| pin.name.strip_prefix(bus)?.parse::<u32>().ok())
                    .map(|line| 1 << line)
                    .sum()
            };
            RomReading {
                name: format!("{} ({})", rom.reference, rom.kind),
                address: number_on('A'),
                data: number_on('D'),
            }
        });
        let nets = high_pins.iter().filter_map(|(_, pin)| pin.net).filter(|net| !net.is_rail()).unique();
        Reading { high_nets: nets.map(|net| self.netlist.name(net).into()).collect(), roms: roms.collect() }
    }
}
