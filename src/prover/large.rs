//! A search of the states of a large graph, in which each transition takes long. It leaves out the states before the first
//! reset, and tries only one of any inputs that do the same.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::resets::{Reset, is_silent_until_reset};
use super::{Decision, MOST_TRANSITIONS, Stop, search};
use crate::logic::{Graph, Literal, Table, Vectors, bits};

/// The graph is copied for each value of its inputs, and the copies share what gates they can.
const MOST_INPUT_BITS: usize = 8;
const MOST_NODES_COPIED: usize = 1 << 23;

pub fn decide(graph: &Graph, stop: Stop) -> Decision {
    let Some(inputs) = distinct_inputs(graph, stop) else { return Decision::Open };
    let input_bits = graph.inputs().len();
    let rows = (0..).zip(inputs.iter().map(|&input| u128::from(input)));
    let by_number = Arc::new(Table::new(input_bits, 0, rows));
    let mut narrowed = graph.with_inputs(|narrowed| {
        let number = narrowed.add_inputs(bits::width_for(inputs.len() - 1));
        narrowed.look_up(&number, &by_number)
    });
    let reset = starting_reset(graph);
    if let Some(reset) = &reset {
        for (index, register) in narrowed.registers.iter_mut().enumerate() {
            register.initial = bits::bit(&reset.leads_to, index);
        }
    }
    match search(&narrowed, MOST_TRANSITIONS, stop) {
        Decision::Refuted(numbers) => {
            let first = reset.map(|reset| u64::from(reset.active) << reset.place);
            let rest = numbers.iter().map(|number| by_number.get(number[0]) as u64);
            Decision::Refuted(Vectors::from_numbers(input_bits, first.into_iter().chain(rest)))
        }
        decision => decision,
    }
}

/// One of each set of inputs that leave the same gates between the registers. `None` if they cannot be compared.
fn distinct_inputs(graph: &Graph, stop: Stop) -> Option<Vec<u64>> {
    let input_bits = graph.inputs().len();
    if !(1..=MOST_INPUT_BITS).contains(&input_bits) {
        return None;
    }
    let mut copies = Graph::default();
    let state = copies.add_inputs(graph.registers.len());
    let mut seen = FxHashSet::default();
    let mut distinct = Vec::new();
    for input in 0..1u64 << input_bits {
        if copies.nodes().len() > MOST_NODES_COPIED || stop() {
            return None;
        }
        let sinks = copies.embed(graph, &[&Literal::number(input.into(), input_bits)[..], &state].concat());
        distinct.extend(seen.insert(sinks).then_some(input));
    }
    Some(distinct)
}

/// A reset of all the registers, before which the alarm cannot rise.
fn starting_reset(graph: &Graph) -> Option<Reset> {
    let resets = Reset::all(graph, &(0..graph.registers.len()).collect_vec());
    resets.into_iter().find(|reset| is_silent_until_reset(graph, std::slice::from_ref(reset)))
}
