//! Any circuit as 74-series gates, by Yosys and ABC.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::FORGET_KEEPING;
use super::json::{Bit, Cell, Module};
use crate::base::Result;
use crate::formats::{aiger, verilog};
use crate::host::programs::{Program, ToolError, YOSYS, YOSYS_ABC};
use crate::host::{Host, Workspace};
use crate::logic::chips::{Gate, Operator, Stock};
use crate::logic::{Circuit, Graph, Interface, Literal, Lut, Port};

/// ABC's scripts for the least area. Which is best depends on the circuit, so several are tried.
const QUICK: [&str; 2] = ["strash; dch; amap -m", "strash; &get -n; &dch; &nf -R 10000; &put"];
/// These also use the don't-cares between gates, which is too slow for more than [`SMALL`] gates.
const THOROUGH: [&str; 2] = [
    "strash; dc2; &get -n; &dch; &nf -R 10000; &put; mfs3 -ae",
    "strash; dch; amap -m; mfs3 -a; strash; &get -n; &dch; &nf -R 10000; &put; mfs3 -a; strash; &get -n; &nf -R 10000 -C 32; &put; mfs3 -ae",
];
const SMALL: usize = 600;
/// The area of a chip, which 2, 3, 4 or 6 gates share evenly.
pub const CHIP_AREA: usize = 12;

/// Roughly how many chips a graph's logic takes. This is seconds' work where [`to_gates`] takes minutes.
pub fn estimate_chips(host: &dyn Host, graph: &Graph) -> Result<usize> {
    let mut work = Workspace::new(host);
    work.write("design.aig", aiger::write(graph, &[]));
    work.write("gates.genlib", library());
    let abc = host.find(YOSYS_ABC)?;
    let script = "read_library gates.genlib; read design.aig; balance; rewrite; amap -m; print_stats";
    let log = work.run(&abc, ["-c", script])?;
    let area = log
        .split_once("area =")
        .and_then(|(_, rest)| rest.trim_start().split('.').next()?.parse::<usize>().ok());
    Ok(area.ok_or_else(|| abc.failure(&log))?.div_ceil(CHIP_AREA))
}

/// A clockless circuit as a graph of LUTs, each of which is one of our gates, with its area.
pub fn to_gates(host: &dyn Host, circuit: &Circuit) -> Result<(Graph, usize)> {
    let yosys = host.find(YOSYS)?;
    let mut work = Workspace::new(host);
    work.write("design.v", verilog::file([circuit])?);
    work.write("gates.genlib", library());
    work.write("luts.v", as_luts());
    let top = circuit.name();
    let flatten = format!(
        "read_verilog design.v; {FORGET_KEEPING}; synth -flatten -noabc -nofsm -top {top}; delete t:$scopeinfo; \
         write_rtlil flat.il"
    );
    work.run(&yosys, ["-q", "-p", &flatten])?;
    let mut mappings: Vec<Graph> =
        QUICK.par_iter().map(|script| map(&yosys, work.clone(), circuit, script)).collect::<Result<_>>()?;
    if mappings[0].nodes().len() <= SMALL {
        // The thorough scripts fail on some circuits. That is ignored, since it costs only a chip or two.
        mappings
            .par_extend(THOROUGH.par_iter().flat_map(|script| map(&yosys, work.clone(), circuit, script)));
    }
    let best = mappings.into_iter().map(|graph| (area(&graph), graph)).min_by_key(|(area, _)| *area);
    Ok(best.map(|(area, graph)| (graph, area)).unwrap_or_default())
}

fn map(yosys: &Program, mut work: Workspace, circuit: &Circuit, script: &str) -> Result<Graph> {
    let script = script.replace("; ", ";").replace(' ', ",");
    let commands = format!(
        "read_rtlil flat.il; abc -genlib gates.genlib -script +{script}; techmap -map luts.v; setundef -zero; \
         opt_clean -purge; write_json mapped.json"
    );
    work.run(yosys, ["-q", "-p", &commands])?;
    let graph = import(&Module::parse(work.read("mapped.json")?)?, circuit.interface());
    Ok(graph.ok_or_else(|| ToolError::BadOutput { tool: YOSYS, cause: "it is not all gates".into() })?)
}

/// `None` unless the netlist has these ports, and only LUTs between them.
fn import(netlist: &Module, interface: &Interface) -> Option<Graph> {
    let bits_of = |ports: &[Port]| {
        let buses = ports.iter().map(|port| Some(&netlist.ports.get(&port.name)?.bits[..]));
        Some(buses.collect::<Option<Vec<_>>>()?.concat())
    };
    let mut graph = Graph::default();
    let mut literals: HashMap<Bit, Literal> =
        [false, true].map(|level| (Bit::Constant(level), Literal::constant(level))).into();
    literals.extend(bits_of(&interface.inputs)?.into_iter().zip(graph.add_inputs(interface.input_bits())));
    let luts = netlist.cells.values().filter(|cell| cell.kind == "$lut");
    let drivers: HashMap<Bit, &Cell> = luts.map(|cell| (cell.port("Y")[0], cell)).collect();
    let outputs = bits_of(&interface.outputs)?;
    let mut pending = outputs.iter().rev().copied().collect_vec();
    while let Some(&net) = pending.last() {
        if literals.contains_key(&net) {
            pending.pop();
            continue;
        }
        let cell = drivers.get(&net)?;
        if let Some(&missing) = cell.port("A").iter().find(|input| !literals.contains_key(input)) {
            pending.push(missing);
        } else {
            let inputs = cell.port("A").iter().map(|input| literals[input]).collect_vec();
            literals.insert(net, graph.lut(Lut::new(&inputs, cell.number("LUT") as u16)));
        }
    }
    graph.outputs = outputs.iter().map(|output| literals[output]).collect();
    Some(graph)
}

fn area(graph: &Graph) -> usize {
    let gates = graph
        .cone(&graph.sinks())
        .into_ones()
        .filter_map(|node| crate::electronics::gates::type_of(&graph.nodes()[node]));
    gates.map(|(chip_type, _)| CHIP_AREA / chip_type.outputs()).sum()
}

/// Our gates in ABC's genlib notation.
fn library() -> String {
    let mut text = String::from("GATE ZERO 0 Y=CONST0;\nGATE ONE 0 Y=CONST1;\n");
    let gates = Stock::ALL.gates().map(|(chip_type, gate)| {
        (format!("G{}", chip_type.number), CHIP_AREA / chip_type.outputs(), formula(gate))
    });
    for (name, area, formula) in gates.chain([("BUF".into(), CHIP_AREA / 4, "A".into())]) {
        text += &format!("GATE {name} {area} Y={formula}; PIN * UNKNOWN 1 999 1 0 1 0\n");
    }
    text
}

fn formula(gate: Gate) -> String {
    let mut inputs = "ABCD".chars().take(gate.inputs);
    let plain = match gate.operator {
        Operator::And => inputs.join("*"),
        Operator::Or => inputs.join("+"),
        Operator::Xor => "A*!B+!A*B".into(),
    };
    if gate.inverts { format!("!({plain})") } else { plain }
}

/// Rules that turn each gate of the library into a cell that the importer knows.
fn as_luts() -> String {
    let mut text = String::from(
        "module BUF(input A, output Y); assign Y = A; endmodule\n\
         module ZERO(output Y); assign Y = 0; endmodule\n\
         module ONE(output Y); assign Y = 1; endmodule\n",
    );
    for (chip_type, gate) in Stock::ALL.gates() {
        let inputs = "ABCD"[..gate.inputs].chars().rev().join(", ");
        text += &format!(
            "module G{}(input {inputs}, output Y); \\$lut #(.WIDTH({}), .LUT({}'d{})) g (.A({{{inputs}}}), .Y(Y)); endmodule\n",
            chip_type.number,
            gate.inputs,
            1 << gate.inputs,
            gate.truth()
        );
    }
    text
}
