//! A search of the states of a machine that takes many cycles over each step, and has a pipeline.
//!
//! A pipeline may hold a long history of inputs that will never matter, which makes for too many states to list. So a
//! state is named by its control alone: the registers whose values feed back to themselves. The other registers are
//! taken to be unknown, in a three-valued simulation. A state is listed only where the machine looks at its inputs.
//! From there it *coasts*, with the inputs unknown too, until it looks again, and meanwhile the pipeline fills.
//!
//! That covers every real run and more. So it can show that the alarm stays 0, but never that it rises.

mod cycle;

use itertools::{Itertools, iproduct};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::resets::{Reset, is_silent_until_reset};
use super::{Decision, Stop, after_steps};
use crate::logic::{Graph, Vectors, bits};
use cycle::Cycle;

/// Every value of the inputs is tried in each listed state.
const MOST_INPUT_BITS: usize = 12;
/// About this many transitions are evaluated at a time.
const BATCH: usize = 1 << 18;
/// This bounds the memory that the listed states take.
const MOST_TRANSITIONS: usize = 1 << 22;
/// Cycles simulated one after another. A machine that needs more is a timer, which other methods suit better.
const MOST_CYCLES: u64 = 1 << 14;

/// The values of the control's registers.
type Control = Vec<u64>;

/// The answer is never a refutation.
pub fn decide(graph: &Graph, stop: Stop) -> Decision {
    let (control, pipeline) = control_and_pipeline(graph);
    if pipeline.is_empty() || graph.inputs().len() > MOST_INPUT_BITS {
        return Decision::Open;
    }
    let resets = Reset::all(graph, &control);
    let mut starts = resets.iter().map(|reset| reset.leads_to.clone()).collect_vec();
    if !is_silent_until_reset(graph, &resets) {
        starts.push(bits::pack(control.iter().map(|&index| graph.registers[index].initial)));
    }
    let cycle = Cycle::new(graph, &control, &pipeline);
    let is_too_deep = after_steps(MOST_CYCLES);
    let stop: Stop = &|| is_too_deep() || stop();
    let search = Search { stepping: cycle.stepping(), coasting: cycle.coasting(&resets), cycle, stop };
    if search.is_silent_from(starts) { Decision::Holds } else { Decision::Open }
}

/// The numbers of the registers that lie on a loop, and of those that do not.
fn control_and_pipeline(graph: &Graph) -> (Vec<usize>, Vec<usize>) {
    let into_gates = (0..graph.nodes().len())
        .flat_map(|node| graph.operands(node).iter().map(move |operand| (operand.node(), node)));
    let into_registers = graph.registers.iter().map(|register| (register.next.node(), register.now.node()));
    let wires = into_gates.chain(into_registers).map(|(from, to)| (from as u32, to as u32));
    let mut is_on_loop = vec![false; graph.nodes().len()];
    for component in kosaraju_scc(&DiGraph::<(), ()>::from_edges(wires)) {
        component.iter().for_each(|node| is_on_loop[node.index()] = component.len() > 1);
    }
    (0..graph.registers.len()).partition(|&index| {
        let register = &graph.registers[index];
        is_on_loop[register.now.node()] || register.next.node() == register.now.node()
    })
}

struct Search<'a> {
    cycle: Cycle,
    stepping: Graph,
    coasting: Graph,
    stop: Stop<'a>,
}

impl Search<'_> {
    /// Whether all that follows the `waiting` states has been covered, with no alarm.
    fn is_silent_from(&self, mut waiting: Vec<Control>) -> bool {
        let mut listed = FxHashSet::from_iter(waiting.clone());
        let mut coasted_from = FxHashSet::default();
        while !waiting.is_empty() {
            if listed.len() > MOST_TRANSITIONS >> self.cycle.input_bits || (self.stop)() {
                return false;
            }
            let batch = waiting.split_off(waiting.len().saturating_sub(BATCH >> self.cycle.input_bits));
            let Some(mut stepped) = self.step(&batch) else { return false };
            stepped.retain(|control| coasted_from.insert(control.clone()));
            let Some(halted) = self.coast(&stepped) else { return false };
            waiting.extend(halted.into_iter().filter(|control| listed.insert(control.clone())));
        }
        true
    }

    /// The control after each input in each of these states. `None` if one is unknown, or the alarm may rise.
    fn step(&self, controls: &[Control]) -> Option<Vec<Control>> {
        let Cycle { input_bits, control_bits, .. } = self.cycle;
        let sources = iproduct!(controls, 0..1u64 << input_bits)
            .map(|(control, input)| bits::join([(&[input][..], input_bits), (control, control_bits)]));
        let sinks = self.stepping.evaluate(&Vectors::of(input_bits + control_bits, sources));
        sinks
            .iter()
            .map(|sinks| (!bits::bit(sinks, 0)).then(|| bits::slice(sinks, 1, control_bits)))
            .collect()
    }

    /// The controls at which these states come to a halt. `None` if it is time to give up first.
    fn coast(&self, controls: &[Control]) -> Option<Vec<Control>> {
        let Cycle { control_bits, pipeline_bits, .. } = self.cycle;
        let width = self.coasting.inputs().len();
        let unknown = bits::pack(vec![true; pipeline_bits]);
        let starts = controls.iter().map(|control| {
            bits::join([(&control[..], control_bits), (&[], pipeline_bits), (&unknown, pipeline_bits)])
        });
        let mut moving = Vectors::of(width, starts);
        let mut halted = Vec::new();
        while !(self.stop)() {
            let mut moved = Vectors::new(width);
            for (now, next) in moving.iter().zip(self.coasting.evaluate(&moving).iter()) {
                if next == now { halted.push(bits::slice(now, 0, control_bits)) } else { moved.push(next) }
            }
            if moved.is_empty() {
                return Some(halted);
            }
            moving = moved;
        }
        None
    }
}
