//! The values that small groups of registers can have. The others are don't-cares, as 10 to 15 are for a decimal digit.

use indexmap::IndexSet;
use itertools::Itertools;
use petgraph::graphmap::DiGraphMap;

use crate::logic::{Edges, Graph, Literal, bits};
use crate::prover::sat::{Answer, Sat};

const MOST_BITS: usize = 10;
/// A group with more values is not followed to its end.
const MOST_VALUES: usize = 256;
const CONFLICTS: u64 = 2000;

/// From power-up on, these registers only ever spell one of these values, the first lowest.
pub struct Invariant {
    pub registers: Vec<usize>,
    pub values: Vec<u64>,
}

impl Invariant {
    /// The level of the bit at a place, if it only ever has one.
    fn level(&self, place: usize) -> Option<bool> {
        self.values.iter().map(|value| value >> place & 1 == 1).all_equal_value().ok()
    }

    /// The registers that never change, each with its level.
    pub fn constants(&self) -> impl Iterator<Item = (usize, bool)> {
        self.registers
            .iter()
            .enumerate()
            .filter_map(|(place, &register)| Some((register, self.level(place)?)))
    }

    pub fn without_constants(&self) -> Self {
        let places = (0..self.registers.len()).filter(|&place| self.level(place).is_none()).collect_vec();
        let narrowed =
            |value: &u64| places.iter().rev().fold(0, |narrow, place| narrow << 1 | value >> place & 1);
        Self {
            registers: places.iter().map(|&place| self.registers[place]).collect(),
            values: self.values.iter().map(narrowed).collect(),
        }
    }
}

/// A group while its values are being collected.
struct Group {
    registers: Vec<usize>,
    /// The present and the next state.
    states: [Vec<Literal>; 2],
    values: IndexSet<u64>,
    /// For both states, whether it has one of the values. Both are 1 once the group has been given up.
    is_known: [Literal; 2],
}

impl Group {
    fn add(&mut self, graph: &mut Graph, value: u64) {
        self.values.insert(value);
        for (is_known, state) in self.is_known.iter_mut().zip(&self.states) {
            let is_value = graph.holds(state, value);
            *is_known = graph.or(*is_known, is_value);
        }
        if self.values.len() == MOST_VALUES.min(1 << self.registers.len()) {
            self.is_known = [Literal::TRUE; 2];
        }
    }
}

/// Each group starts with its initial value, and gains values until no edge can lead from those that are known to another.
/// The graph is of ANDs and XORs.
pub fn invariants(graph: &Graph) -> Vec<Invariant> {
    let mut graph = graph.sampled(Edges::UnlessIdle);
    let mut groups = Vec::new();
    for registers in groups_of(&graph) {
        let own = registers.iter().map(|&register| graph.registers[register]).collect_vec();
        let states = [
            own.iter().map(|register| register.now).collect(),
            own.iter().map(|register| register.next).collect(),
        ];
        let mut group = Group { registers, states, values: IndexSet::new(), is_known: [Literal::FALSE; 2] };
        group.add(&mut graph, bits::pack(own.iter().map(|register| register.initial))[0]);
        groups.push(group);
    }

    let mut sat = Sat::new(&|| false);
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for index in 0..groups.len() {
            while groups[index].is_known[1] != Literal::TRUE {
                let asked = groups
                    .iter()
                    .map(|group| group.is_known[0])
                    .chain([!groups[index].is_known[1]])
                    .collect_vec();
                let group = &mut groups[index];
                match sat.can_all_hold(&graph, &asked, CONFLICTS) {
                    Answer::Unsatisfiable => break,
                    Answer::Satisfiable => {
                        let value = sat.vector(&group.states[1])[0];
                        assert!(!group.values.contains(&value), "the solver was asked for a new value");
                        group.add(&mut graph, value);
                    }
                    Answer::Unknown => group.is_known = [Literal::TRUE; 2],
                }
                has_grown = true;
            }
        }
    }
    let bounded = groups.into_iter().filter(|group| group.is_known[0] != Literal::TRUE);
    bounded
        .map(|group| Invariant { registers: group.registers, values: group.values.into_iter().collect() })
        .collect()
}

/// The groups of registers whose reachable states are searched: all of them if they are few, and else each small set
/// that depends on itself.
fn groups_of(graph: &Graph) -> Vec<Vec<usize>> {
    let count = graph.registers.len();
    let mut groups = vec![(0..count).collect_vec()];
    if count > MOST_BITS {
        let mut feeds: DiGraphMap<usize, ()> = DiGraphMap::new();
        for (reader, register) in graph.registers.iter().enumerate() {
            let cone = graph.cone(&[register.next]);
            feeds.extend(
                graph.registers.iter().positions(|read| cone[read.now.node()]).map(|read| (read, reader)),
            );
        }
        groups = petgraph::algo::kosaraju_scc(&feeds);
    }
    groups.retain(|group| (2..=MOST_BITS).contains(&group.len()));
    groups
}
