//! A library user's closure as a specification.

use crate::logic::{Interface, Port};

/// It is given the inputs and the outputs, each port starting on a new word, and says whether they go together.
pub type Predicate = dyn Fn(&[u64], &[u64]) -> bool + Send + Sync;

pub fn accepts(predicate: &Predicate, interface: &Interface, input: &[u64], output: &[u64]) -> bool {
    predicate(&by_ports(&interface.inputs, input), &by_ports(&interface.outputs, output))
}

fn by_ports(ports: &[Port], vector: &[u64]) -> Vec<u64> {
    Port::split(ports, vector).flat_map(|(_, words)| words).collect()
}
