//! Any circuit as 74HCT gates: Yosys and ABC map it, and we pack the gates into packages.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use rayon::prelude::*;

use super::checks::FAN_OUT;
use super::{GND, Plan, VCC, bus, is_rail};
use crate::error::{Error, Result, require};
use crate::logic::{Circuit, Port};
use crate::targets::fpga::netlist::{Bit, Module};
use crate::targets::verilog;
use crate::tools::cache::Scratch;
use crate::tools::program::YOSYS;

/// Past this, a board is refused rather than listed.
const MOST_CHIPS: usize = 2000;

struct Type {
    part: &'static str,
    per_package: usize,
    inputs: usize,
    /// In ABC's genlib notation.
    function: &'static str,
    /// The level at which a spare input changes nothing.
    idle: &'static str,
    /// The types whose work a spare gate of this type can do, with its other inputs idle.
    covers: &'static [&'static str],
}

const fn gate(
    part: &'static str,
    per_package: usize,
    inputs: usize,
    function: &'static str,
    idle: &'static str,
    covers: &'static [&'static str],
) -> Type {
    Type { part, per_package, inputs, function, idle, covers }
}

/// A type comes before all that it covers.
const TYPES: [Type; 11] = [
    gate("74HCT20", 2, 4, "!(A*B*C*D)", VCC, &["74HCT10", "74HCT00", "74HCT04"]),
    gate("74HCT21", 2, 4, "A*B*C*D", VCC, &["74HCT11", "74HCT08"]),
    gate("74HCT10", 3, 3, "!(A*B*C)", VCC, &["74HCT00", "74HCT04"]),
    gate("74HCT11", 3, 3, "A*B*C", VCC, &["74HCT08"]),
    gate("74HCT27", 3, 3, "!(A+B+C)", GND, &["74HCT02", "74HCT04"]),
    gate("74HCT00", 4, 2, "!(A*B)", VCC, &["74HCT04"]),
    gate("74HCT02", 4, 2, "!(A+B)", GND, &["74HCT04"]),
    gate("74HCT86", 4, 2, "A*!B+!A*B", VCC, &["74HCT04"]),
    gate("74HCT08", 4, 2, "A*B", VCC, &[]),
    gate("74HCT32", 4, 2, "A+B", GND, &[]),
    gate("74HCT04", 6, 1, "!A", GND, &[]),
];

/// The gate that serves as a buffer, with one input idle.
const BUFFER: &str = "74HCT32";
const REGISTER: &str = "$_DFF_P_";

/// ABC's scripts for the least area. Which is best depends on the circuit, so several are tried.
const QUICK: [&str; 2] = ["strash; dch; amap -m", "strash; &get -n; &dch; &nf -R 10000; &put"];
/// These also use the don't-cares between gates, which is too slow for more than `SMALL` gates.
const THOROUGH: [&str; 2] = [
    "strash; dc2; &get -n; &dch; &nf -R 10000; &put; mfs3 -ae",
    "strash; dch; amap -m; mfs3 -a; strash; &get -n; &dch; &nf -R 10000; &put; mfs3 -a; strash; &get -n; &nf -R 10000 -C 32; &put; mfs3 -ae",
];
const SMALL: usize = 600;

struct Gate {
    kind: String,
    inputs: Vec<String>,
    output: String,
}

/// Adds the circuit to a board, reading the nets `inputs`. Gives the net of each output: the one in
/// `outputs` if a gate of its own drives it, else a rail, an input or an earlier output.
pub fn place(
    plan: &mut Plan,
    circuit: &Circuit,
    inputs: &[String],
    outputs: &[String],
    clock: &str,
) -> Result<Vec<String>> {
    let module = map(circuit)?;
    let interface = circuit.interface();
    let bits =
        |ports: &[Port]| ports.iter().flat_map(|port| module.ports[&port.name].bits.clone()).collect_vec();
    let mut nets: HashMap<Bit, String> =
        bits(&interface.inputs).into_iter().zip(inputs.iter().cloned()).collect();
    nets.extend(
        [("0", GND), ("x", GND), ("1", VCC)]
            .map(|(constant, rail)| (Bit::Constant(constant.into()), rail.into())),
    );
    let claim = |(bit, net): (Bit, &String)| nets.entry(bit).or_insert_with(|| net.clone()).clone();
    let sources = bits(&interface.outputs).into_iter().zip(outputs).map(claim).collect_vec();
    let mut gates = Vec::new();
    for cell in module.cells.values() {
        let mut net = |pin: &str| {
            let (bit, number) = (cell.connections.get(pin)?.first()?, nets.len());
            Some(nets.entry(bit.clone()).or_insert_with(|| plan.net(&format!("N{number}"))).clone())
        };
        let pins: &[&str] = if cell.kind == REGISTER { &["D"] } else { &["A", "B", "C", "D"] };
        let inputs = pins.iter().filter_map(|pin| net(pin)).collect();
        let kind = if cell.kind == REGISTER { REGISTER } else { cell.kind.trim_start_matches('G') };
        gates.push(Gate {
            kind: kind.into(),
            inputs,
            output: net("Y").or_else(|| net("Q")).unwrap_or_default(),
        });
    }
    share_loads(plan, &mut gates);
    pack(plan, gates, clock)?;
    Ok(sources)
}

/// The mapping that fills the fewest packages.
fn map(circuit: &Circuit) -> Result<Module> {
    let (yosys, scratch, top) = (YOSYS.find()?, Scratch::new()?, circuit.name());
    scratch.write("design.v", verilog::emit(circuit))?;
    // Areas are twelfths of a package.
    let entry = |name: &str, area: usize, function: &str| {
        format!("GATE {name} {area} Y={function}; PIN * UNKNOWN 1 999 1 0 1 0\n")
    };
    let library = TYPES
        .iter()
        .map(|kind| entry(&format!("G{}", kind.part), 12 / kind.per_package, kind.function))
        .join("");
    scratch.write(
        "gates.genlib",
        format!("GATE ZERO 0 Y=CONST0;\nGATE ONE 0 Y=CONST1;\n{}{library}", entry("BUF", 3, "A")),
    )?;
    let flatten = format!(
        "read_verilog design.v; synth -flatten -noabc -nofsm -top {top}; delete t:$scopeinfo; dfflegalize -cell {REGISTER} x; write_rtlil flat.il"
    );
    yosys.run(scratch.path(), ["-q", "-p", &flatten])?;
    scratch.write("wires.v", "module BUF(input A, output Y); assign Y = A; endmodule\nmodule ZERO(output Y); assign Y = 0; endmodule\nmodule ONE(output Y); assign Y = 1; endmodule\n")?;
    let attempt = |(at, script): (usize, &&str)| {
        let script = script.replace("; ", ";").replace(' ', ",");
        let commands = format!(
            "read_rtlil flat.il; abc -genlib gates.genlib -script +{script}; techmap -map wires.v; opt_clean -purge; write_json {at}.json"
        );
        yosys.run(scratch.path(), ["-q", "-p", &commands])?;
        Module::parse(&scratch.read(&format!("{at}.json"))?, top)
    };
    let mut mappings: Vec<Module> = QUICK.par_iter().enumerate().map(attempt).collect::<Result<_>>()?;
    if mappings[0].cells.len() <= SMALL {
        // They give up on some circuits, which costs only a chip or two.
        mappings.par_extend(THOROUGH.par_iter().enumerate().flat_map(attempt));
    }
    let area = |module: &Module| -> usize {
        let share = |kind: &str| {
            TYPES.iter().find(|known| kind.ends_with(known.part)).map_or(3, |known| 24 / known.per_package)
        };
        module.cells.values().map(|cell| share(&cell.kind)).sum()
    };
    let best = mappings.into_iter().min_by_key(area).expect("there is a script");
    let chips = area(&best).div_ceil(24);
    require!(
        chips <= MOST_CHIPS,
        "this needs about {chips} chips of gates, and the limit is {MOST_CHIPS}; use --style classic"
    );
    Ok(best)
}

/// Buffers every net that has too many loads. One load is left over for whatever the caller adds.
fn share_loads(plan: &mut Plan, gates: &mut Vec<Gate>) {
    loop {
        let mut loads: BTreeMap<String, Vec<(usize, usize)>> = BTreeMap::new();
        for (at, gate) in gates.iter().enumerate() {
            gate.inputs
                .iter()
                .enumerate()
                .for_each(|(pin, net)| loads.entry(net.clone()).or_default().push((at, pin)));
        }
        loads.retain(|net, loads| !is_rail(net) && loads.len() >= FAN_OUT);
        if loads.is_empty() {
            return;
        }
        for (net, loads) in loads {
            let output = plan.net(&format!("{net} copy"));
            loads[..FAN_OUT - 1].iter().for_each(|&(gate, pin)| gates[gate].inputs[pin].clone_from(&output));
            gates.push(Gate { kind: BUFFER.into(), inputs: vec![net], output });
        }
    }
}

/// Fills packages type by type; the spare gates of a last package take on simpler gates.
fn pack(plan: &mut Plan, gates: Vec<Gate>, clock: &str) -> Result<()> {
    let mut waiting = gates.into_iter().into_group_map_by(|gate| gate.kind.clone());
    for kind in &TYPES {
        let mut own = waiting.remove(kind.part).unwrap_or_default();
        for simpler in kind.covers {
            let spare = own.len().next_multiple_of(kind.per_package) - own.len();
            let others = waiting.entry((*simpler).into()).or_default();
            own.extend(others.drain(others.len().saturating_sub(spare)..));
        }
        for package in own.chunks(kind.per_package) {
            let pins = (1..).zip(package).flat_map(|(number, gate): (usize, &Gate)| {
                let inputs = gate.inputs.iter().map(String::as_str).pad_using(kind.inputs, |_| kind.idle);
                "ABCD"
                    .chars()
                    .zip(inputs)
                    .chain([('Y', &*gate.output)])
                    .map(move |(pin, net)| (format!("{number}{pin}"), net))
            });
            plan.chip(kind.part, pins)?;
        }
    }
    let flip_flops = waiting.remove(REGISTER).unwrap_or_default();
    let (next, state): (Vec<_>, Vec<_>) =
        flip_flops.into_iter().map(|gate| (gate.inputs.concat(), gate.output)).unzip();
    registers(plan, &next, &state, clock)?;
    match waiting.values().flatten().next() {
        Some(gate) => Err(Error::Tool(format!("Yosys left a {} cell, which is no 74HCT gate", gate.kind))),
        None => Ok(()),
    }
}

/// 74HCT574s that copy `next` to `state` when `clock` rises.
pub fn registers(plan: &mut Plan, next: &[String], state: &[String], clock: &str) -> Result<()> {
    // Buffering the clock would skew it.
    require!(
        state.len() <= 8 * FAN_OUT,
        "this has {} register bits, and one clock drives at most {}",
        state.len(),
        8 * FAN_OUT
    );
    for (next, state) in next.chunks(8).zip(state.chunks(8)) {
        plan.chip("74HCT574", bus("D", next).chain(bus("Q", state)).chain([("CP".into(), clock.into())]))?;
    }
    Ok(())
}
