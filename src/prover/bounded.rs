//! Bounded model checking: the shortest run that raises an alarm.

use super::sat::{Answer, Sat, UNLIMITED};
use super::states::{self, Search};
use super::{MOST_TRANSITIONS, Stop};
use crate::logic::{Graph, Literal, Vectors};

/// No more of a graph is unrolled than fits in so many nodes.
const MOST_NODES: usize = 1 << 21;

/// The shortest run that raises a graph's alarm, if one of at most `cycles` is found before it is time to stop.
pub fn shortest(graph: &Graph, cycles: usize, stop: Stop) -> Option<Vectors> {
    let graph = graph.pruned();
    let width = graph.inputs().len();
    match states::search(&graph, states::initial_state(&graph), MOST_TRANSITIONS >> 3, Some(stop)) {
        Search::Alarm(inputs) => Some(Vectors::from_numbers(width, inputs)),
        Search::Complete(_) => None,
        Search::TooMany => unroll(&graph.to_gates(), cycles, stop),
    }
}

fn unroll(gates: &Graph, cycles: usize, stop: Stop) -> Option<Vectors> {
    let mut unrolled = Graph::default();
    let mut sat = Sat::new(stop);
    let mut state: Vec<Literal> =
        gates.registers.iter().map(|register| Literal::constant(register.initial)).collect();
    let mut inputs = Vec::new();
    for _ in 0..cycles.min(MOST_NODES / gates.nodes().len()) {
        inputs.push(unrolled.add_inputs(gates.inputs().len()));
        let mut outputs = unrolled.embed(gates, &[&inputs[inputs.len() - 1][..], &state].concat());
        state = outputs.split_off(gates.outputs.len());
        match sat.can_all_hold(&unrolled, &outputs[..1], UNLIMITED) {
            Answer::Satisfiable => {
                return Some(Vectors::of(
                    gates.inputs().len(),
                    inputs.iter().map(|inputs| sat.vector(inputs)),
                ));
            }
            Answer::Unsatisfiable => {}
            Answer::Unknown => break,
        }
    }
    None
}
