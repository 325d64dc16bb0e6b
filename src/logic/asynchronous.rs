//! Asynchronous set and clear: lowering them for a check, and carrying them past tools that know only gates.

use itertools::Itertools;

use super::{Graph, Literal, Register};

/// When the clock of a sampled graph rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    InEveryVector,
    /// The graph gets one more input, the last. In a vector in which that is 1 the clock stays low, so a reset can
    /// come and go between two edges.
    UnlessIdle,
}

impl Register {
    /// The register's `clear` and `set`, as far as it has them.
    pub fn controls(&self) -> impl Iterator<Item = Literal> + use<> {
        [self.clear, self.set].into_iter().filter(|&control| control != Literal::FALSE)
    }
}

impl Graph {
    pub fn has_controls(&self) -> bool {
        self.registers.iter().any(|register| register.controls().next().is_some())
    }

    /// The `clear` and then the `set` of each register in turn.
    pub fn controls(&self) -> Vec<Literal> {
        self.registers.iter().flat_map(|register| [register.clear, register.set]).collect()
    }

    pub fn sinks_and_controls(&self) -> Vec<Literal> {
        self.sinks().into_iter().chain(self.registers.iter().flat_map(Register::controls)).collect()
    }

    /// A graph with the same registers but no controls, which shows what this one does once each vector has settled.
    pub fn sampled(&self, edges: Edges) -> Self {
        if edges == Edges::InEveryVector && !self.has_controls() {
            return self.clone();
        }
        let mut graph = Self::default();
        let inputs = graph.add_inputs(self.inputs().len());
        let idle = if edges == Edges::UnlessIdle { graph.add_inputs(1)[0] } else { Literal::FALSE };
        let stored = self.registers.iter().map(|register| graph.add_register(register.initial)).collect();
        let before = graph.settled(self, &inputs, stored);
        graph.outputs = graph.embed(self, &[&inputs[..], &before].concat());
        let next = graph.outputs.split_off(self.outputs.len());
        let next = graph.select(idle, &before, &next);
        // A control that the edge itself releases has still overruled that edge.
        let next = graph.forced(self, &[&inputs[..], &before].concat(), &next);
        let after = graph.settled(self, &inputs, next);
        graph.set_next(0, &after);
        graph
    }

    /// Keeps of each register only the control that gives its initial value, and has its value masked for the other. That
    /// is the same as long as the other lasts over a clock edge.
    pub fn with_only_initial_controls(&self) -> Self {
        let mut masked = self.clone();
        let mut kept = Vec::new();
        for (index, &Register { clear, set, initial, .. }) in self.registers.iter().enumerate() {
            let clear = masked.and(clear, !set);
            let register = &mut masked.registers[index];
            (register.clear, register.set) =
                if initial { (clear, Literal::FALSE) } else { (Literal::FALSE, set) };
            kept.push(if initial { set } else { clear });
        }
        masked.outputs.extend(kept);
        let mut graph = masked.sampled(Edges::InEveryVector);
        let kept = graph.outputs.split_off(self.outputs.len());
        for (register, control) in graph.registers.iter_mut().zip(kept) {
            *if register.initial { &mut register.set } else { &mut register.clear } = control;
        }
        graph
    }

    /// The `state` of `other` once its controls have acted. One register may release or assert another's control.
    fn settled(&mut self, other: &Self, inputs: &[Literal], mut state: Vec<Literal>) -> Vec<Literal> {
        for _ in 0..other.control_depth() {
            state = self.forced(other, &[inputs, &state].concat(), &state);
        }
        state
    }

    /// `values`, but for those that a control of `other` overrules.
    fn forced(&mut self, other: &Self, sources: &[Literal], values: &[Literal]) -> Vec<Literal> {
        let controls = self.embed_cone(other, sources, &other.controls());
        let pairs = controls.into_iter().tuples().zip(values);
        pairs
            .map(|((clear, set), &value)| {
                let cleared = self.and(value, !clear);
                self.or(cleared, set)
            })
            .collect()
    }

    /// The length of the longest chain of registers in which each resets the next. It is capped, since such a chain
    /// can be a loop.
    fn control_depth(&self) -> usize {
        const LONGEST: usize = 4;
        let mut chain =
            self.registers.iter().filter(|register| register.controls().next().is_some()).collect_vec();
        let mut depth = 0;
        while !chain.is_empty() && depth < LONGEST {
            depth += 1;
            let cone = self.cone(&chain.iter().flat_map(|register| register.controls()).collect_vec());
            chain.retain(|register| cone[register.now.node()]);
        }
        depth
    }

    /// The logic between the registers: a clockless graph from the [sources](Self::sources) to the `sinks`.
    pub fn opened(&self, sinks: &[Literal]) -> Self {
        let mut graph = Self::default();
        let sources = graph.add_inputs(self.sources().len());
        graph.outputs = graph.embed_cone(self, &sources, sinks);
        graph
    }

    /// The same registers and controls around other `logic`, which has as many sources and sinks.
    pub fn with_logic(&self, logic: &Self) -> Self {
        let mut graph = self.clone();
        graph.outputs = graph.embed(logic, &self.sources());
        let next = graph.outputs.split_off(self.outputs.len());
        graph.set_next(0, &next);
        graph.with_inputs(|graph| graph.add_inputs(self.inputs().len()))
    }

    /// The same behaviour, with the registers for which `is_inverted` holds storing the complements of their values.
    pub fn with_inverted_storage(&self, is_inverted: impl Fn(usize) -> bool) -> Self {
        let mut graph = Self::default();
        let mut sources = graph.add_inputs(self.inputs().len());
        for (index, register) in self.registers.iter().enumerate() {
            sources.push(
                graph.add_register(register.initial != is_inverted(index)).inverted_if(is_inverted(index)),
            );
        }
        graph.outputs = graph.embed(self, &sources);
        let next = graph.outputs.split_off(self.outputs.len());
        let controls = graph.embed_cone(self, &sources, &self.controls());
        for (index, (next, (clear, set))) in next.into_iter().zip(controls.into_iter().tuples()).enumerate() {
            let register = &mut graph.registers[index];
            register.next = next.inverted_if(is_inverted(index));
            (register.clear, register.set) = if is_inverted(index) { (set, clear) } else { (clear, set) };
        }
        graph
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::{Simulator, Vectors};

    /// A bit that toggles, and is cleared by the input.
    fn toggle() -> Graph {
        let mut graph = Graph::default();
        let clear = graph.add_inputs(1)[0];
        let now = graph.add_register(false);
        graph.registers[0].next = !now;
        graph.registers[0].clear = clear;
        graph.outputs = vec![now];
        graph
    }

    #[test]
    fn a_pulse_between_two_edges_is_kept() {
        let [run, pulse, rest] = [0b00, 0b11, 0b10];
        let graph = toggle().sampled(Edges::UnlessIdle);
        let response =
            Simulator::new(&graph, true).run(&Vectors::from_numbers(2, [run, rest, pulse, rest, run]));
        assert_eq!(response.before_edge.unwrap().words(), [0, 1, 0, 0, 0]);
        assert_eq!(response.outputs.words(), [1, 1, 0, 0, 1]);
    }

    #[test]
    fn the_edge_that_releases_a_control_is_overruled() {
        let mut graph = toggle();
        let released = graph.add_register(false);
        graph.registers[1].next = Literal::TRUE;
        graph.registers[0].clear = !released;
        let graph = graph.sampled(Edges::InEveryVector);
        assert_eq!(Simulator::new(&graph, true).run(&Vectors::zeros(1, 3)).outputs.words(), [0, 1, 0]);
    }
}
