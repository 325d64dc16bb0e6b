//! Between the gate graph and the minimiser's networks. Registers are opened: each is an input and an output.

use itertools::Itertools;

use super::cost::Cost;
use super::network::{Cell, Function, Network, Wire};
use crate::logic::{Graph, Literal, Lut, Node};

pub fn network_of(graph: &Graph) -> Network {
    if !graph.lookups().is_empty() {
        return network_of(&graph.to_gates());
    }
    let (sources, sinks) = (graph.sources(), graph.sinks());
    let mut network = Network::new(sources.len());
    let mut wires = vec![Wire::default(); graph.nodes().len()];
    for (index, source) in sources.iter().enumerate() {
        wires[source.node()] = Wire::input(index);
    }
    let wire_of =
        |wires: &[Wire], literal: &Literal| wires[literal.node()].inverted_if(literal.is_inverted());
    for node in graph.cone(&sinks).ones() {
        let fanins = graph.operands(node).iter().map(|operand| wire_of(&wires, operand)).collect_vec();
        wires[node] = network.add(match graph.nodes()[node] {
            Node::And(_) => Cell::and(&fanins, false),
            Node::Xor(_) => Cell::xor(fanins[0], fanins[1]),
            Node::Lut(lut) => cell_of(&fanins, lut.truth),
            Node::False | Node::Source | Node::Data { .. } => continue,
        });
    }
    network.outputs = sinks.iter().map(|sink| wire_of(&wires, sink)).collect();
    network
}

/// A function of some wires, as a gate if it is one.
pub fn cell_of(fanins: &[Wire], truth: u16) -> Cell {
    let rows = 1 << fanins.len();
    let only_row = |value: bool| (0..rows).filter(|row| (truth >> row & 1 == 1) == value).exactly_one().ok();
    let gate = [false, true].into_iter().find_map(|inverts| Some((only_row(!inverts)?, inverts)));
    let function = match (fanins.len(), truth & 0b1111, gate) {
        (1, _, Some((row, _))) => Function::And { negated: 0, inverts: row == 0 },
        (2.., _, Some((row, inverts))) => Function::And { negated: !row & (rows - 1), inverts },
        (2, 0b0110 | 0b1001, _) => Function::Xor { inverts: truth & 1 == 1 },
        // The table of three fanins is repeated for the fourth, as [`MULTIPLEXER`](super::MULTIPLEXER) is.
        (3, ..) => Function::Table(truth & 0xFF | truth << 8),
        _ => Function::Table(truth),
    };
    let mut cell = Cell::new(fanins.iter().map(|wire| wire.signal), function);
    fanins.iter().enumerate().for_each(|(place, &wire)| cell.reconnect(place, wire));
    cell
}

/// The graph with the inputs and the registers of `like`. Where inversion is not free, each cell becomes a LUT.
pub fn graph_of(network: &Network, cost: Cost, like: &Graph) -> Graph {
    let mut graph = Graph::default();
    let mut literals = vec![Literal::FALSE, Literal::TRUE];
    literals.extend(graph.add_inputs(network.inputs - like.registers.len()));
    literals.extend(like.registers.iter().map(|register| graph.add_register(register.initial)));
    for cell in &network.cells {
        let fanins = cell.fanins().iter().map(|&fanin| literals[fanin as usize]).collect_vec();
        literals.push(match (cell.copied(), cell.function) {
            (Some(wire), _) if !wire.is_inverted => fanins[0],
            _ if !cost.inverts_freely() => graph.lut(Lut::new(&fanins, cell.truth())),
            (_, Function::And { negated, inverts }) => {
                let factors = (0..)
                    .zip(fanins)
                    .map(|(place, fanin): (u8, Literal)| fanin.inverted_if(negated >> place & 1 == 1));
                graph.all(&factors.collect_vec()).inverted_if(inverts)
            }
            (_, Function::Xor { inverts }) => graph.parity(&fanins).inverted_if(inverts),
            (_, Function::Table(truth)) => graph.function(&fanins, truth.into()),
        });
    }
    graph.outputs = network
        .outputs
        .iter()
        .map(|wire| literals[wire.signal as usize].inverted_if(wire.is_inverted))
        .collect();
    let next = graph.outputs.split_off(graph.outputs.len() - like.registers.len());
    graph.set_next(0, &next);
    graph
}
