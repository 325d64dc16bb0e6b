//! Dropping the registers that do not matter, and changing or fixing a graph's inputs.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Graph, Literal, Register};

impl Graph {
    /// For each node, whether any of `roots` depends on it over any number of clock cycles.
    pub fn influence(&self, roots: &[Literal]) -> FixedBitSet {
        let mut registers: Vec<Option<&Register>> = vec![None; self.nodes().len()];
        for register in &self.registers {
            registers[register.now.node()] = Some(register);
        }
        let mut within = FixedBitSet::with_capacity(self.nodes().len());
        let mut pending = roots.to_vec();
        while let Some(literal) = pending.pop() {
            if !within.put(literal.node()) {
                pending.extend(self.operands(literal.node()));
                if let Some(register) = registers[literal.node()] {
                    pending.extend(register.controls().chain([register.next]));
                }
            }
        }
        within
    }

    /// The graph with only the registers that have these numbers, in their order. The others read as 0.
    pub fn with_registers(&self, kept: &[usize]) -> Self {
        self.rewired(|graph| graph.add_inputs(self.inputs().len()), kept)
    }

    /// The graph with other inputs. `inputs` adds those to the new graph, and gives what stands for each of the old.
    pub fn with_inputs(&self, inputs: impl FnOnce(&mut Self) -> Vec<Literal>) -> Self {
        self.rewired(inputs, &(0..self.registers.len()).collect_vec())
    }

    /// Each sink's value, if it is a constant while the input at `place` has this `level`.
    pub fn sinks_with(&self, place: usize, level: bool) -> Vec<Option<bool>> {
        let mut graph = Self::default();
        let mut sources = graph.add_inputs(self.sources().len());
        sources[place] = Literal::constant(level);
        graph.embed(self, &sources).into_iter().map(Literal::value).collect()
    }

    /// The same for the registers' next values alone.
    pub fn next_state_with(&self, place: usize, level: bool) -> Vec<Option<bool>> {
        self.sinks_with(place, level).split_off(self.outputs.len())
    }

    fn rewired(&self, inputs: impl FnOnce(&mut Self) -> Vec<Literal>, kept: &[usize]) -> Self {
        let mut graph = Self::default();
        let mut sources = inputs(&mut graph);
        sources.resize(self.sources().len(), Literal::FALSE);
        for &index in kept {
            sources[self.inputs().len() + index] = graph.add_register(self.registers[index].initial);
        }
        let registers = kept.iter().map(|&index| &self.registers[index]);
        let pins = registers.flat_map(|register| [register.next, register.clear, register.set]);
        graph.outputs =
            graph.embed_cone(self, &sources, &self.outputs.iter().copied().chain(pins).collect_vec());
        let pins = graph.outputs.split_off(self.outputs.len());
        for (register, pins) in graph.registers.iter_mut().zip(pins.into_iter().tuples()) {
            (register.next, register.clear, register.set) = pins;
        }
        graph
    }

    /// The numbers of the registers that an output depends on.
    pub fn live_registers(&self) -> Vec<usize> {
        let live = self.influence(&self.outputs);
        self.registers.iter().positions(|register| live[register.now.node()]).collect()
    }

    /// The graph without the gates and registers that no output depends on.
    pub fn pruned(&self) -> Self {
        self.with_registers(&self.live_registers())
    }
}
