//! SAT sweeping: gates that simulation cannot tell apart are proved equal and merged, from the inputs up.
//!
//! Each merge makes the next proof a local one. So two wide adders or multipliers that share inner signals are proved
//! equal, which a solver could not do from their outputs alone.

use rustc_hash::FxHashMap;

use super::Stop;
use super::local::are_seen_equal;
use super::sat::{Answer, Sat};
use crate::base::Rng;
use crate::logic::{Graph, Literal, Node};

/// Words of random patterns by which gates are sorted into classes.
const RANDOM_WORDS: usize = 16;
/// Words of patterns in all, times nodes: this bounds the memory, and the time spent on gates that differ after all.
const MOST_WORDS: usize = 1 << 25;
const CONFLICTS: u64 = 3000;
/// A gate is held against no more members of its class than this.
const MOST_TRIES: usize = 4;

struct Sweeper<'a> {
    sat: Sat<'a>,
    rng: Rng,
    /// For each word of 64 patterns, the value of each node of the new graph.
    patterns: Vec<Vec<u64>>,
    most_patterns: usize,
    /// By their values on the random patterns, with each literal's sign such that the first of those is 0.
    classes: FxHashMap<[u64; RANDOM_WORDS], Vec<Literal>>,
    /// The literal that stands for each gate that has been looked at.
    merged: FxHashMap<usize, Literal>,
}

/// A graph of ANDs and XORs, with the same sources and sinks and fewer gates.
pub fn swept(gates: &Graph, stop: Stop) -> Graph {
    let mut sweeper = Sweeper {
        sat: Sat::new(stop),
        rng: Rng::with_seed(110),
        patterns: vec![vec![0]; RANDOM_WORDS],
        most_patterns: MOST_WORDS / gates.nodes().len(),
        classes: FxHashMap::from_iter([([0; RANDOM_WORDS], vec![Literal::FALSE])]),
        merged: FxHashMap::default(),
    };
    gates.rebuilt(|graph, node, operands| {
        let gate = match gates.nodes()[node] {
            Node::Xor(_) => graph.xor(operands[0], operands[1]),
            _ => graph.and(operands[0], operands[1]),
        };
        if graph.operands(gate.node()).is_empty() || stop() {
            gate
        } else {
            sweeper.representative(graph, gate)
        }
    })
}

fn read(values: &[u64], literal: Literal) -> u64 {
    values[literal.node()] ^ u64::from(literal.is_inverted()).wrapping_neg()
}

/// Extends `values` to all nodes of the graph.
fn simulate(graph: &Graph, values: &mut Vec<u64>, mut source: impl FnMut(Literal) -> u64) {
    for node in values.len()..graph.nodes().len() {
        values.push(match graph.nodes()[node] {
            Node::And([a, b]) => read(values, a) & read(values, b),
            Node::Xor([a, b]) => read(values, a) ^ read(values, b),
            _ => source(Literal::of(node)),
        });
    }
}

impl Sweeper<'_> {
    fn representative(&mut self, graph: &Graph, gate: Literal) -> Literal {
        let node = gate.node();
        if !self.merged.contains_key(&node) {
            let found = self.look_for_equal(graph, Literal::of(node));
            self.merged.insert(node, found);
        }
        self.merged[&node].inverted_if(gate.is_inverted())
    }

    fn look_for_equal(&mut self, graph: &Graph, gate: Literal) -> Literal {
        for values in &mut self.patterns {
            simulate(graph, values, |_| self.rng.u64(..));
        }
        let is_flipped = read(&self.patterns[0], gate) & 1 == 1;
        let normal = gate.inverted_if(is_flipped);
        let key = std::array::from_fn(|word| read(&self.patterns[word], normal));
        let tries = if self.patterns.len() < self.most_patterns { MOST_TRIES } else { 0 };
        for _ in 0..tries {
            let learnt = &self.patterns[RANDOM_WORDS..];
            let mut class = self.classes.get(&key).into_iter().flatten().copied();
            let Some(other) = class
                .find(|&other| learnt.iter().rev().all(|values| read(values, other) == read(values, normal)))
            else {
                break;
            };
            match self.can_differ(graph, normal, other) {
                Answer::Unsatisfiable => return other.inverted_if(is_flipped),
                Answer::Satisfiable => self.learn_pattern(graph),
                Answer::Unknown => break,
            }
        }
        self.classes.entry(key).or_default().push(normal);
        gate
    }

    fn can_differ(&mut self, graph: &Graph, a: Literal, b: Literal) -> Answer {
        if are_seen_equal(graph, [a, b]) {
            return Answer::Unsatisfiable;
        }
        match self.sat.can_all_hold(graph, &[a, !b], CONFLICTS) {
            Answer::Unsatisfiable => self.sat.can_all_hold(graph, &[!a, b], CONFLICTS),
            other => other,
        }
    }

    /// Adds the solver's solution, with 63 of its neighbours, which tend to tell similar gates apart.
    fn learn_pattern(&mut self, graph: &Graph) {
        let mut values = vec![0];
        simulate(graph, &mut values, |source| match self.sat.value(source) {
            Some(value) => u64::from(value).wrapping_neg() ^ 1 << self.rng.u32(1..64),
            None => self.rng.u64(..),
        });
        self.patterns.push(values);
    }
}
