//! Dropping the registers that do not matter.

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
        let mut graph = Self::default();
        let mut sources = graph.add_inputs(self.inputs().len());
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
