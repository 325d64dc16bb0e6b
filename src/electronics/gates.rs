//! A graph that has been mapped to 74-series gates, wired up on a board.

use std::collections::BTreeMap;

use itertools::Itertools;

pub use super::packing::gate_types;

use super::checks::FAN_OUT;
use super::packing::{Cell, Wired, pack};
use super::panels::Socket;
use super::{Board, Net, registers};
use crate::base::{Result, invalid};
use crate::logic::chips::{ChipType, Gate, Operator};
use crate::logic::{Graph, Literal, Node};
use crate::minimize::MULTIPLEXER;

/// The gate that serves as a buffer, with one input tied low.
const BUFFER: Gate = Gate { operator: Operator::Or, inputs: 2, inverts: false };

/// How many chips [`place`] takes for a graph.
pub fn count_chips(graph: &Graph) -> Result<usize> {
    let mut board = Board::default();
    let (inputs, outputs) = (board.nets("IN", graph.inputs().len()), board.nets("OUT", graph.outputs.len()));
    place(&mut board, graph, &Socket { inputs, outputs, clock: Net::GND, is_powered: Net::VCC })?;
    Ok(board.netlist.chips().count())
}

/// Adds `graph`, whose every node is a LUT that equals one of our gates, a multiplexer or a decoder's output. Gives the net of
/// each output: the socket's if a gate of its own drives it, else a rail, an input or an earlier output.
pub fn place(board: &mut Board, graph: &Graph, socket: &Socket) -> Result<Vec<Net>> {
    let (sources, nets) = place_logic(board, graph, &socket.inputs, &socket.outputs)?;
    let next = graph.registers.iter().map(|register| nets[&register.next]).collect_vec();
    let state = graph.registers.iter().map(|register| nets[&register.now]).collect_vec();
    registers::add(board, graph, socket, &next, &state)?;
    Ok(sources)
}

/// As [`place`], but without the registers. Gives the net of every signal too.
pub fn place_logic(
    board: &mut Board,
    graph: &Graph,
    inputs: &[Net],
    outputs: &[Net],
) -> Result<(Vec<Net>, BTreeMap<Literal, Net>)> {
    let mut nets = BTreeMap::from([(Literal::FALSE, Net::GND), (Literal::TRUE, Net::VCC)]);
    nets.extend(graph.inputs().iter().copied().zip(inputs.iter().copied()));
    let sources: Vec<Net> = graph
        .outputs
        .iter()
        .zip(outputs)
        .map(|(&literal, &net)| *nets.entry(literal).or_insert(net))
        .collect();
    let live = graph.cone(&graph.sinks());
    for literal in graph.sources().into_iter().chain(live.ones().map(Literal::of)) {
        let name = format!("N{}", nets.len());
        nets.entry(literal).or_insert_with(|| board.net(&name));
    }
    let mut gates = Vec::new();
    for node in live.ones().filter(|&node| !graph.operands(node).is_empty()) {
        let inputs = graph.operands(node).iter().map(|input| nets.get(input).copied()).collect::<Option<_>>();
        let (cell, inputs) = cell_of(&graph.nodes()[node])
            .zip(inputs)
            .ok_or_else(|| invalid!("node {node} is no 74HCT gate"))?;
        gates.push(Wired { cell, inputs, output: nets[&Literal::of(node)] });
    }
    let next = graph.registers.iter().map(|register| nets[&register.next]).collect_vec();
    share_loads(board, &mut gates, &next);
    for (kind, pins) in pack(gates, &[&next[..], &sources].concat())? {
        board.place(kind, pins)?;
    }
    Ok((sources, nets))
}

/// The type of chip whose gate a node is.
pub fn type_of(node: &Node) -> Option<(&'static ChipType, Gate)> {
    let Node::Lut(lut) = node else { return None };
    gate_types().find(|(_, gate)| gate.inputs == lut.inputs().len() && gate.truth() == lut.truth)
}

fn cell_of(node: &Node) -> Option<Cell> {
    let Node::Lut(lut) = node else { return None };
    let is_low_on_one_row = lut.inputs().len() == 3 && lut.truth.count_ones() == 7;
    match type_of(node) {
        Some((_, gate)) => Some(Cell::Gate(gate)),
        None if is_low_on_one_row => Some(Cell::Decoded(lut.truth.trailing_ones() as usize)),
        None => (lut.inputs().len() == 3 && lut.truth == MULTIPLEXER & 0xFF).then_some(Cell::Multiplexer),
    }
}

/// Buffers every net that has too many loads, counting the register inputs `next`. One load is left over for
/// whatever the caller adds.
fn share_loads(board: &mut Board, gates: &mut Vec<Wired>, next: &[Net]) {
    let register_loads = next.iter().counts();
    loop {
        // By net: the gate and the input of each load.
        let mut loads: BTreeMap<Net, Vec<[usize; 2]>> = BTreeMap::new();
        for (index, gate) in gates.iter().enumerate() {
            for (input, &net) in gate.inputs.iter().enumerate() {
                loads.entry(net).or_default().push([index, input]);
            }
        }
        loads.retain(|net, loads| {
            !net.is_rail()
                && loads.len() > 1
                && loads.len() + register_loads.get(net).unwrap_or(&0) >= FAN_OUT
        });
        if loads.is_empty() {
            return;
        }
        for (net, loads) in loads {
            let output = board.net_beside(net, "copy");
            for &[gate, input] in loads.iter().take(FAN_OUT - 1) {
                gates[gate].inputs[input] = output;
            }
            gates.push(Wired { cell: Cell::Gate(BUFFER), inputs: vec![net, Net::GND], output });
        }
    }
}
