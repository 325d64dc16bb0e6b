//! One clock cycle in three values, and the two graphs that the search makes of it.

use itertools::Itertools;

use crate::logic::{Graph, Literal};
use crate::prover::resets::Reset;

/// Signals in three values. Where one is unknown, its value means nothing.
struct Ternary {
    values: Vec<Literal>,
    unknown: Vec<Literal>,
}

impl Ternary {
    /// The signals that are `known`, followed by so many that are not.
    fn new(known: &[Literal], unknown: usize) -> Self {
        Self {
            values: [known, &vec![Literal::FALSE; unknown]].concat(),
            unknown: [vec![Literal::FALSE; known.len()], vec![Literal::TRUE; unknown]].concat(),
        }
    }
}

/// Its registers are those of the control, and then those of the pipeline.
pub struct Cycle {
    /// From the inputs and the registers to the alarm and the registers. On each side the values come first, and then
    /// the flags of those that are unknown.
    logic: Graph,
    pub input_bits: usize,
    pub control_bits: usize,
    pub pipeline_bits: usize,
}

/// What comes of a [`Cycle`].
struct Outcome {
    may_alarm: Literal,
    is_control_unknown: Literal,
    next: Ternary,
}

impl Cycle {
    /// `control` and `pipeline` share the numbers of the graph's registers between them.
    pub fn new(graph: &Graph, control: &[usize], pipeline: &[usize]) -> Self {
        let input_bits = graph.inputs().len();
        let order = [control, pipeline].concat();
        // Only a register can be given a flag, so each source becomes one.
        let mut stored = Graph::default();
        let mut sources = graph.sources();
        for place in (0..input_bits).chain(order.iter().map(|index| input_bits + index)) {
            sources[place] = stored.add_register(false);
        }
        let next = order.iter().map(|&index| graph.registers[index].next);
        let sinks = [graph.outputs[0]].into_iter().chain(next).collect_vec();
        stored.outputs = stored.embed_cone(graph, &sources, &sinks);
        let flagged = stored.tainted(&vec![false; sources.len()]);
        let logic = flagged.opened(&flagged.outputs);
        Self { logic, input_bits, control_bits: control.len(), pipeline_bits: pipeline.len() }
    }

    fn add_to(&self, graph: &mut Graph, inputs: &Ternary, state: &Ternary) -> Outcome {
        let sources = [&inputs.values[..], &state.values, &inputs.unknown, &state.unknown].concat();
        let sinks = graph.embed(&self.logic, &sources);
        let (values, unknown) = sinks.split_at(sinks.len() / 2);
        let next = Ternary { values: values[1..].to_vec(), unknown: unknown[1..].to_vec() };
        Outcome {
            may_alarm: graph.or(values[0], unknown[0]),
            is_control_unknown: graph.any(&next.unknown[..self.control_bits]),
            next,
        }
    }

    /// A cycle with known inputs and an unknown pipeline: from the inputs and the control, to whether the search
    /// fails there, and the next control.
    pub fn stepping(&self) -> Graph {
        let mut graph = Graph::default();
        let inputs = Ternary::new(&graph.add_inputs(self.input_bits), 0);
        let state = Ternary::new(&graph.add_inputs(self.control_bits), self.pipeline_bits);
        let Outcome { may_alarm, is_control_unknown, next } = self.add_to(&mut graph, &inputs, &state);
        let fails = graph.or(may_alarm, is_control_unknown);
        graph.outputs = [&[fails], &next.values[..self.control_bits]].concat();
        graph.pruned()
    }

    /// A cycle with unknown inputs: from the registers' values and the pipeline's flags, to the next ones. It stands
    /// still where it cannot go on without the inputs. It does not follow the `resets`, but heeds an alarm that one raises.
    pub fn coasting(&self, resets: &[Reset]) -> Graph {
        let mut graph = Graph::default();
        let values = graph.add_inputs(self.control_bits + self.pipeline_bits);
        let unknown =
            [vec![Literal::FALSE; self.control_bits], graph.add_inputs(self.pipeline_bits)].concat();
        let state = Ternary { values, unknown };
        let mut inputs = Ternary::new(&[], self.input_bits);
        let may_alarm = self.add_to(&mut graph, &inputs, &state).may_alarm;
        for reset in resets {
            inputs.values[reset.place] = reset.inactive();
            inputs.unknown[reset.place] = Literal::FALSE;
        }
        let Outcome { is_control_unknown, next, .. } = self.add_to(&mut graph, &inputs, &state);
        let halts = graph.or(may_alarm, is_control_unknown);
        let now = graph.inputs().to_vec();
        graph.outputs =
            graph.select(halts, &now, &[&next.values, &next.unknown[self.control_bits..]].concat());
        graph.pruned()
    }
}
