//! Following what is unknown at power-up through a graph, as a three-valued simulator does.

use itertools::Itertools;

use super::{Graph, Literal, Node};

impl Graph {
    /// The same graph with a flag beside each output and register, which is 1 while its value may depend on how the
    /// `unset` registers came up. The flags follow the outputs and the registers, in the same order.
    pub fn tainted(&self, unset: &[bool]) -> Self {
        assert!(!self.has_controls(), "asynchronous controls must be lowered first");
        let mut graph = self.clone();
        let mut flags = vec![Literal::FALSE; self.nodes().len()];
        for (register, &is_unset) in self.registers.iter().zip_eq(unset) {
            flags[register.now.node()] = graph.add_register(is_unset);
        }
        for node in self.cone(&self.sinks()).ones() {
            flags[node] = match self.nodes()[node] {
                Node::False | Node::Source => continue,
                Node::And([a, b]) => {
                    let may_be_one = [a, b].map(|operand| graph.or(operand, flags[operand.node()]));
                    let either = graph.or(flags[a.node()], flags[b.node()]);
                    graph.all(&[may_be_one[0], may_be_one[1], either])
                }
                Node::Xor(_) | Node::Lut(_) | Node::Data { .. } => {
                    graph.any(&self.operands(node).iter().map(|operand| flags[operand.node()]).collect_vec())
                }
            };
        }
        graph.outputs.extend(self.outputs.iter().map(|output| flags[output.node()]));
        let next = self.registers.iter().map(|register| flags[register.next.node()]).collect_vec();
        graph.set_next(self.registers.len(), &next);
        graph
    }
}
