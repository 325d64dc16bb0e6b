//! Comparing two gates by their truth tables, where they depend on few sources.
//!
//! In a large array every question is a small one. A solver would still pay for the whole array each time.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::logic::bits::counting;
use crate::logic::{Graph, Literal, Node};

const MOST_SOURCES: usize = 13;
const MOST_NODES: usize = 256;

/// Whether two literals of a graph of ANDs and XORs have small cones, and are equal for all values of their sources.
pub fn are_seen_equal(graph: &Graph, pair: [Literal; 2]) -> bool {
    let Some((nodes, source_count)) = small_cone(graph, pair) else { return false };
    let words = 1 << source_count.saturating_sub(6);
    let mut columns: FxHashMap<usize, Vec<u64>> = FxHashMap::default();
    let read = |columns: &FxHashMap<usize, Vec<u64>>, literal: Literal| -> Vec<u64> {
        let inversion = u64::from(literal.is_inverted()).wrapping_neg();
        columns[&literal.node()].iter().map(|word| word ^ inversion).collect()
    };
    let mut sources = 0..;
    for node in nodes {
        let operands = |[a, b]: [Literal; 2]| read(&columns, a).into_iter().zip(read(&columns, b));
        let column = match graph.nodes()[node] {
            Node::And(inputs) => operands(inputs).map(|(a, b)| a & b).collect(),
            Node::Xor(inputs) => operands(inputs).map(|(a, b)| a ^ b).collect(),
            _ if node == Literal::FALSE.node() => vec![0; words],
            _ => {
                let source = sources.next().expect("the range has no end");
                (0..words).map(|word| counting(source, word)).collect()
            }
        };
        columns.insert(node, column);
    }
    read(&columns, pair[0]) == read(&columns, pair[1])
}

/// The nodes that the `roots` depend on, each after its operands, and how many are sources. `None` if there are many.
fn small_cone(graph: &Graph, roots: [Literal; 2]) -> Option<(BTreeSet<usize>, usize)> {
    let mut nodes = BTreeSet::new();
    let mut source_count = 0;
    let mut pending = Vec::from(roots);
    while let Some(literal) = pending.pop() {
        if nodes.insert(literal.node()) {
            let operands = graph.operands(literal.node());
            source_count += usize::from(operands.is_empty() && literal.value().is_none());
            pending.extend(operands);
        }
        if source_count > MOST_SOURCES || nodes.len() > MOST_NODES {
            return None;
        }
    }
    Some((nodes, source_count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_one_row_is_seen() {
        let mut graph = Graph::default();
        let inputs = graph.add_inputs(MOST_SOURCES);
        let as_a_tree = graph.parity(&inputs);
        let as_a_chain = inputs.iter().fold(Literal::FALSE, |sum, &input| graph.xor(sum, input));
        let in_the_last_row = graph.all(&inputs);
        let faulty = graph.xor(as_a_chain, in_the_last_row);
        assert!(are_seen_equal(&graph, [as_a_tree, as_a_chain]));
        assert!(!are_seen_equal(&graph, [as_a_tree, faulty]));
        assert!(!are_seen_equal(&graph, [in_the_last_row, Literal::FALSE]));
    }
}
