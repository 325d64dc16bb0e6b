//! The inputs that give some registers the same values from every state, at which a search may then start.

use crate::logic::{Graph, Literal, bits};

pub struct Reset {
    /// Among the inputs.
    pub place: usize,
    pub active: bool,
    /// The values of the registers that it sets.
    pub leads_to: Vec<u64>,
}

impl Reset {
    /// The inputs that set all the `registers` with these numbers.
    pub fn all(graph: &Graph, registers: &[usize]) -> Vec<Self> {
        let at = |place: usize, active: bool| {
            let next = graph.next_state_with(place, active);
            let values: Vec<bool> = registers.iter().map(|&index| next[index]).collect::<Option<_>>()?;
            Some(Self { place, active, leads_to: bits::pack(values) })
        };
        (0..graph.inputs().len()).filter_map(|place| at(place, false).or_else(|| at(place, true))).collect()
    }

    pub fn inactive(&self) -> Literal {
        Literal::constant(!self.active)
    }
}

/// Whether registers that only the `resets` can change keep the alarm at 0 until then.
pub fn is_silent_until_reset(graph: &Graph, resets: &[Reset]) -> bool {
    let mut scratch = Graph::default();
    let inputs = scratch.add_inputs(graph.inputs().len());
    let mut state = scratch.add_inputs(graph.registers.len());
    let mut without_resets = inputs.clone();
    for reset in resets {
        without_resets[reset.place] = reset.inactive();
    }
    let next = scratch.embed(graph, &[&without_resets[..], &state].concat()).split_off(graph.outputs.len());
    for (now, next, register) in itertools::izip!(&mut state, next, &graph.registers) {
        if *now == next {
            *now = Literal::constant(register.initial);
        }
    }
    scratch.embed(graph, &[inputs, state].concat())[0] == Literal::FALSE
}
