//! The netlists that Yosys writes as JSON.

use std::collections::BTreeMap;

use petgraph::graphmap::DiGraphMap;
use serde::Deserialize;

use crate::error::{Error, Result};

/// A net by number, or one of the constants "0", "1" and "x".
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub enum Bit {
    Net(usize),
    Constant(String),
}

#[derive(Debug, Deserialize)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    port_directions: BTreeMap<String, String>,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Debug, Deserialize)]
pub struct Bus {
    pub bits: Vec<Bit>,
}

#[derive(Debug, Deserialize)]
pub struct Module {
    pub ports: BTreeMap<String, Bus>,
    pub cells: BTreeMap<String, Cell>,
}

/// The cells of the three families that have no memory.
const STATELESS: [&str; 12] =
    ["SB_LUT4", "SB_CARRY", "LUT", "CCU2C", "PFUMX", "L6MUX21", "MUX2", "ALU", "IBUF", "OBUF", "GND", "VCC"];

impl Module {
    pub fn parse(json: &[u8], top: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            modules: BTreeMap<String, Module>,
        }
        let file = serde_json::from_slice::<File>(json).map_err(|cause| cause.to_string());
        let module =
            file.and_then(|mut file| file.modules.remove(top).ok_or(format!("it has no module {top}")));
        module.map_err(|cause| Error::Tool(format!("cannot read the netlist from Yosys: {cause}")))
    }

    /// Four-input lookup tables, counting those inside adder cells.
    pub fn luts(&self) -> usize {
        let size = |cell: &Cell| match &*cell.kind {
            "CCU2C" => 2,
            kind => usize::from(kind == "SB_LUT4" || kind == "ALU" || kind.starts_with("LUT")),
        };
        self.cells.values().map(size).sum()
    }

    pub fn flip_flops(&self) -> usize {
        self.cells.values().filter(|cell| cell.kind.contains("DFF") || cell.kind == "TRELLIS_FF").count()
    }

    /// Fails if there is a flip-flop, latch, RAM or loop.
    pub fn prove_clockless(&self) -> Result<()> {
        let mut graph = DiGraphMap::<usize, ()>::new();
        for cell in self.cells.values() {
            if !STATELESS.iter().any(|kind| cell.kind.starts_with(kind)) {
                return Err(Error::Fault(format!(
                    "the circuit should be clockless, but synthesis made a {}",
                    cell.kind
                )));
            }
            let nets = |direction: &'static str| {
                let ports = cell
                    .connections
                    .iter()
                    .filter(move |(port, _)| cell.port_directions.get(*port).is_some_and(|d| d == direction));
                ports
                    .flat_map(|(_, bits)| bits)
                    .filter_map(|bit| if let Bit::Net(net) = bit { Some(*net) } else { None })
            };
            graph.extend(itertools::iproduct!(nets("input"), nets("output")));
        }
        let order = petgraph::algo::toposort(&graph, None);
        order
            .map(drop)
            .map_err(|_| Error::Fault("the circuit should be clockless, but synthesis made a loop".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::{cache::Scratch, program::YOSYS};

    #[test]
    fn the_clockless_proof_catches_flip_flops_and_latches() {
        for (body, complaint) in [
            ("always @* y = a ^ b;", None),
            ("always @(posedge a) y <= b;", Some("SB_DFF")),
            ("always @* if (a) y = b;", Some("loop")),
        ] {
            let scratch = Scratch::new().unwrap();
            scratch.write("t.v", format!("module t(input a, b, output reg y); {body} endmodule")).unwrap();
            YOSYS
                .find()
                .unwrap()
                .run(scratch.path(), ["-q", "-p", "synth_ice40 -top t -json t.json", "t.v"])
                .unwrap();
            match Module::parse(&scratch.read("t.json").unwrap(), "t").unwrap().prove_clockless() {
                Ok(()) => assert_eq!(complaint, None),
                Err(error) => assert!(error.to_string().contains(complaint.unwrap()), "{error}"),
            }
        }
    }
}
