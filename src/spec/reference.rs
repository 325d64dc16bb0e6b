//! A model that a circuit must equal.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Pattern;
use crate::logic::{Edges, Graph, Literal, bits};

#[derive(Clone)]
pub struct Reference {
    /// Its outputs are the value of each output bit, then for each whether it is a don't-care at present.
    pub graph: Graph,
    /// An input that takes a clocked model back to its first state, if there is one.
    pub reset: Option<Vec<u64>>,
    /// For a model with asynchronous controls, the same graph with an input for [vectors with no edge](Edges::UnlessIdle).
    pub pulsed: Option<Graph>,
    /// Whether the last input of its graph is that one.
    pub has_idle_input: bool,
    /// How many of the graph's last registers only say whether the others have been given values since power-up.
    pub unset_flags: usize,
    /// Whether it has registers that nothing ever sets, which are taken to start at 0. The circuit under test is then
    /// allowed the same.
    pub assumes_zeros: bool,
}

impl Reference {
    /// A model whose graph says which outputs are don't-cares.
    pub fn new(graph: Graph) -> Self {
        Self { graph, reset: None, pulsed: None, has_idle_input: false, unset_flags: 0, assumes_zeros: false }
    }

    /// A clockless model with no don't-cares.
    pub fn exact(mut graph: Graph) -> Self {
        graph.outputs.resize(2 * graph.outputs.len(), Literal::FALSE);
        Self::new(graph)
    }

    /// A clocked model whose first input is a reset, active low. Until that has met an edge, anything may show.
    pub fn after_reset(mut graph: Graph) -> Self {
        let state_bits = graph.registers.len();
        let started = graph.add_register(false);
        let next = graph.or(started, !graph.inputs()[0]);
        graph.set_next(state_bits, &[next]);
        graph.outputs.resize(2 * graph.outputs.len(), !started);
        Self { reset: Some(vec![0; graph.inputs().len().div_ceil(64)]), ..Self::new(graph) }
    }

    /// A model whose `unset` registers may come up with any value. What depends on that is a don't-care too.
    pub fn with_unset(graph: &Graph, unset: &[bool]) -> Self {
        let lowered = |edges: Edges| {
            let mut tainted = graph.sampled(edges).tainted(unset);
            let flags = tainted.outputs.split_off(graph.outputs.len());
            let width = flags.len() / 2;
            for place in 0..width {
                tainted.outputs[width + place] =
                    tainted.any(&[tainted.outputs[width + place], flags[place], flags[width + place]]);
            }
            tainted
        };
        let pulsed = graph.has_controls().then(|| lowered(Edges::UnlessIdle));
        Self { pulsed, unset_flags: unset.len(), ..Self::new(lowered(Edges::InEveryVector)) }
    }

    /// The same model for hardware that is in its start state as soon as it has power.
    pub fn started(&self) -> Self {
        let mut started = self.clone();
        for graph in std::iter::once(&mut started.graph).chain(&mut started.pulsed) {
            let first_flag = graph.registers.len() - self.unset_flags;
            graph.registers[first_flag..].iter_mut().for_each(|flag| flag.initial = false);
            self.reset.iter().for_each(|reset| graph.start_after(reset));
        }
        started
    }

    /// The same model, but anything may show until one of the widest `resets` has met an edge. Each is the place of an
    /// input with its active level. `None` if there is no reset, or if every register has a value at power-up.
    pub fn once_reset(&self, resets: &[(usize, bool)]) -> Option<Self> {
        let flags = &self.graph.registers[self.graph.registers.len() - self.unset_flags..];
        if resets.is_empty() || !flags.iter().any(|flag| flag.initial) {
            return None;
        }
        let resets = self.widest(resets);
        let width = self.output_bits();
        let waiting_for_reset = |graph: &Graph, no_edge: Literal| {
            let mut graph = graph.clone();
            let asserted = resets.iter().map(|&(place, active)| graph.inputs()[place].inverted_if(!active));
            let is_asserted = graph.any(&asserted.collect::<Vec<_>>());
            let is_reset = graph.and(is_asserted, !no_edge);
            let is_waiting = graph.add_register(true);
            let next = graph.and(is_waiting, !is_reset);
            graph.set_next(graph.registers.len() - 1, &[next]);
            for place in width..2 * width {
                graph.outputs[place] = graph.or(graph.outputs[place], is_waiting);
            }
            graph
        };
        let pulsed = self
            .pulsed
            .as_ref()
            .map(|graph| waiting_for_reset(graph, graph.inputs()[graph.inputs().len() - 1]));
        Some(Self {
            graph: waiting_for_reset(&self.graph, Literal::FALSE),
            pulsed,
            reset: self.reset.clone(),
            unset_flags: self.unset_flags + 1,
            ..*self
        })
    }

    /// Leaves out a reset that sets only some of the registers that another sets, as the clear of one counter does.
    fn widest(&self, resets: &[(usize, bool)]) -> Vec<(usize, bool)> {
        let set_by = |&(place, active): &(usize, bool)| -> BTreeSet<usize> {
            self.graph.next_state_with(place, active).iter().positions(Option::is_some).collect()
        };
        let sets = resets.iter().map(set_by).collect_vec();
        let is_widest =
            |own: &BTreeSet<usize>| !sets.iter().any(|other| own != other && own.is_subset(other));
        resets.iter().zip(&sets).filter(|(_, own)| is_widest(own)).map(|(&reset, _)| reset).collect()
    }

    /// Its graph with an input for vectors with no edge.
    pub fn with_idle_input(&self) -> Graph {
        self.pulsed.clone().unwrap_or_else(|| self.graph.sampled(Edges::UnlessIdle))
    }

    pub fn output_bits(&self) -> usize {
        self.graph.outputs.len() / 2
    }

    /// What one vector of the graph's outputs asks of a circuit.
    pub fn pattern(&self, outputs: &[u64]) -> Pattern {
        let width = self.output_bits();
        let mut pattern =
            Pattern { value: bits::slice(outputs, 0, width), care: bits::slice(outputs, width, width) };
        for (index, (value, care)) in pattern.value.iter_mut().zip(&mut pattern.care).enumerate() {
            *care = !*care & bits::mask(width - 64 * index);
            *value &= *care;
        }
        pattern
    }

    /// Whether `got` is as one vector of the graph's outputs asks. If `got_width` is twice the number of
    /// outputs, its upper half says which of them are x or z.
    pub fn admits(&self, outputs: &[u64], got: &[u64], got_width: usize) -> bool {
        let width = self.output_bits();
        (0..width).step_by(64).all(|low| {
            let rest = width - low;
            let unknown = if got_width > width { bits::field(got, width + low, rest) } else { 0 };
            let wrong = bits::field(got, low, rest) ^ bits::field(outputs, low, rest) | unknown;
            wrong & !bits::field(outputs, width + low, rest) == 0
        })
    }
}
