//! What a synthesized netlist takes of its FPGA.

use petgraph::graphmap::DiGraphMap;

use crate::base::Result;
use crate::host::yosys::json::{Bit, Cell, Direction, Module};
use crate::verify::Fault;

/// The starts of the names of the cells that have no memory, in every family.
const STATELESS: [&str; 12] =
    ["SB_LUT4", "SB_CARRY", "LUT", "CCU2C", "PFUMX", "L6MUX21", "MUX2", "ALU", "IBUF", "OBUF", "GND", "VCC"];

/// The cells that drive a pad or let it float. What is read there may come from outside, so no loop is followed through them.
const PAD_DRIVERS: [&str; 3] = ["$_TBUF_", "TBUF", "IOBUF"];

/// Four-input lookup tables, counting those inside adder cells.
pub fn luts(module: &Module) -> usize {
    let sizes = module.cells.values().map(|cell| match &*cell.kind {
        "CCU2C" => 2,
        kind => usize::from(kind == "SB_LUT4" || kind == "ALU" || kind.starts_with("LUT")),
    });
    sizes.sum()
}

pub fn flip_flops(module: &Module) -> usize {
    module.cells.values().filter(|cell| cell.kind.contains("DFF") || cell.kind == "TRELLIS_FF").count()
}

/// Fails if there is a flip-flop, latch, RAM or loop.
pub fn prove_clockless(module: &Module) -> Result<()> {
    let mut graph = DiGraphMap::<usize, ()>::new();
    for cell in module.cells.values().filter(|cell| !PAD_DRIVERS.contains(&&*cell.kind)) {
        if !STATELESS.iter().any(|kind| cell.kind.starts_with(kind)) {
            return Err(Fault::NotClockless(cell.kind.clone()).into());
        }
        graph.extend(itertools::iproduct!(nets(cell, Direction::Input), nets(cell, Direction::Output)));
    }
    petgraph::algo::toposort(&graph, None).map(drop).map_err(|_| Fault::NotClockless("loop".into()).into())
}

fn nets(cell: &Cell, direction: Direction) -> Vec<usize> {
    cell.ports(direction)
        .flatten()
        .filter_map(|bit| if let Bit::Net(net) = bit { Some(*net) } else { None })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::programs::YOSYS;
    use crate::host::{Host, Workspace};
    use crate::tools::Native;

    #[test]
    fn the_clockless_proof_catches_flip_flops_and_latches() {
        for (body, complaint) in [
            ("always @* y = a ^ b;", None),
            ("always @(posedge a) y <= b;", Some("SB_DFF")),
            // A latch as the lookup table that it becomes, since newer versions of Yosys refuse to infer one.
            (
                "wire q; SB_LUT4 #(.LUT_INIT(16'hD8D8)) l(.I0(a), .I1(b), .I2(q), .I3(1'b0), .O(q)); always @* y = q;",
                Some("loop"),
            ),
        ] {
            let host: &dyn Host = &Native::default();
            let mut work = Workspace::new(host);
            work.write("t.v", format!("module t(input a, b, output reg y); {body} endmodule"));
            work.run(&host.find(YOSYS).unwrap(), ["-q", "-p", "synth_ice40 -top t -json t.json", "t.v"])
                .unwrap();
            match prove_clockless(&Module::parse(work.read("t.json").unwrap()).unwrap()) {
                Ok(()) => assert_eq!(complaint, None),
                Err(error) => assert!(error.to_string().contains(complaint.unwrap()), "{error}"),
            }
        }
    }
}
