//! A graph's registers on a board, with their power-on reset and their asynchronous controls.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::checks::FAN_OUT;
use super::panels::Socket;
use super::{Board, Net, bus, gates};
use crate::base::{Result, Shortage};
use crate::logic::chips::{Gate, Operator};
use crate::logic::{Graph, Literal, Lut, Node};

const REGISTER_BITS: usize = 8;
const FLIP_FLOPS_IN_A_CHIP: usize = 2;

/// Adds chips that copy `next` to `state` when the clock rises. Each of the graph's registers must start at 0.
///
/// A bit that is only ever cleared goes into a 74HCT273, and one that can be set into a 74HCT74. The controls come from
/// gates of their own, since a ROM's outputs glitch, and so may gates that a search has chosen.
pub fn add(board: &mut Board, graph: &Graph, socket: &Socket, next: &[Net], state: &[Net]) -> Result<()> {
    assert!(
        graph.registers.iter().all(|register| !register.initial),
        "a bit that starts at 1 is stored inverted"
    );
    if graph.registers.is_empty() {
        return Ok(());
    }
    board.begin("Registers");
    let pins = control_nets(board, graph, socket, state)?;
    let mut by_clear: IndexMap<Net, Vec<usize>> = IndexMap::new();
    let mut settable = Vec::new();
    for (index, &[clear_n, set_n]) in pins.iter().enumerate() {
        if set_n == Net::VCC {
            by_clear.entry(clear_n).or_default().push(index)
        } else {
            settable.push(index)
        }
    }
    let registers = by_clear
        .iter()
        .flat_map(|(&clear_n, bits)| bits.chunks(REGISTER_BITS).map(move |bits| (clear_n, bits)))
        .collect_vec();
    // Buffering the clock would skew it.
    let clock_pins = registers.len() + settable.len();
    if clock_pins > FAN_OUT {
        let (needed, limit) = (REGISTER_BITS * clock_pins, REGISTER_BITS * FAN_OUT);
        return Err(Shortage::Limit { needed, resource: "register bits on one clock", limit }.into());
    }
    for (clear_n, bits) in registers {
        let [next, state] = [next, state].map(|nets| bits.iter().map(|&index| nets[index]).collect_vec());
        let controls = [("CP".into(), socket.clock), ("/MR".into(), clear_n)];
        board.chip("273", bus("D", &next).chain(bus("Q", &state)).chain(controls))?;
    }
    for bits in settable.chunks(FLIP_FLOPS_IN_A_CHIP) {
        let halves = (1..).zip(bits).flat_map(|(half, &index): (usize, _)| {
            let [clear_n, set_n] = pins[index];
            let nets = [
                ("", "D", next[index]),
                ("", "Q", state[index]),
                ("", "CP", socket.clock),
                ("/", "RD", clear_n),
                ("/", "SD", set_n),
            ];
            nets.map(|(bar, name, net)| (format!("{bar}{half}{name}"), net))
        });
        // A spare half is held clear, and so must not be set too.
        board.chip("74", std::iter::once(("/2SD".into(), Net::VCC)).chain(halves))?;
    }
    Ok(())
}

/// For each register, the nets that clear it and that set it, both active low.
fn control_nets(board: &mut Board, graph: &Graph, socket: &Socket, state: &[Net]) -> Result<Vec<[Net; 2]>> {
    let mut logic = graph.opened(&graph.controls());
    let is_powered = logic.add_inputs(1)[0];
    let controls = std::mem::take(&mut logic.outputs).into_iter().tuples();
    let pins = controls
        .map(|(clear, set)| [logic.and(is_powered, !clear), !logic.and(is_powered, set)])
        .collect_vec();
    logic.outputs = pins.iter().flatten().copied().unique().collect();
    let inputs = [&socket.inputs[..], state, &[socket.is_powered]].concat();
    let names = board.nets("RESET_N", logic.outputs.len());
    let nets = gates::place_logic(board, &in_gates(&logic.to_gates()), &inputs, &names)?.0;
    let nets: HashMap<Literal, Net> = logic.outputs.iter().copied().zip(nets).collect();
    Ok(pins.into_iter().map(|pair| pair.map(|pin| nets[&pin])).collect())
}

/// A graph of ANDs and XORs as one of 74-series gates, with its structure kept.
fn in_gates(logic: &Graph) -> Graph {
    let mut graph = Graph::default();
    let mut made: HashMap<Literal, Literal> =
        logic.inputs().iter().copied().zip(graph.add_inputs(logic.inputs().len())).collect();
    made.extend([Literal::FALSE, Literal::TRUE].map(|constant| (constant, constant)));
    graph.outputs =
        logic.outputs.iter().map(|&output| gate_for(logic, output, &mut graph, &mut made)).collect();
    graph
}

fn gate_for(
    logic: &Graph,
    literal: Literal,
    graph: &mut Graph,
    made: &mut HashMap<Literal, Literal>,
) -> Literal {
    if let Some(&known) = made.get(&literal) {
        return known;
    }
    let inverts = literal.is_inverted();
    let (operator, inverts, operands) = match logic.nodes()[literal.node()] {
        Node::And([a, b]) if a.is_inverted() && b.is_inverted() => (Operator::Or, !inverts, vec![!a, !b]),
        Node::And(pair) => (Operator::And, inverts, pair.into()),
        Node::Xor(pair) if !inverts => (Operator::Xor, false, pair.into()),
        _ => (Operator::And, true, vec![!literal]),
    };
    let inputs = operands.into_iter().map(|operand| gate_for(logic, operand, graph, made)).collect_vec();
    let gate = graph.lut(Lut::new(&inputs, Gate { operator, inputs: inputs.len(), inverts }.truth()));
    made.insert(literal, gate);
    gate
}
