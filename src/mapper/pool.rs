//! The signals of a graph, each with its values on a sample. The sample suggests what a signal does, and a SAT solver decides.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::rows::{ROWS, Rows, WORDS};
use crate::base::Rng;
use crate::logic::{Graph, Literal, Node};
use crate::prover::sat::{Answer, Sat};
use crate::prover::{self, Decision};

/// The sample starts with so many words in which each input is as often 0 as 1, and as many in which each keeps mostly to one level.
const RANDOM_WORDS: usize = 12;
/// The rest is given over to the solver's counter-examples. Each takes so many rows: itself, and neighbours of it.
const ROWS_FOR_AN_EXAMPLE: usize = 8;
/// A signal that takes one of its values on fewer rows gets an example at the start.
const FEWEST_ROWS: u32 = 4;
const MOST_FIRST_EXAMPLES: usize = 160;
const CONFLICTS: u64 = 2000;
const PROOF_STEPS: u64 = 1 << 18;

pub struct Pool {
    /// ANDs and XORs, to which more are added as questions need them.
    graph: Graph,
    /// The graph as it was given.
    given: Graph,
    /// It is 1 for the inputs that can occur, and so on every row. Nothing is asked about any others.
    care: Literal,
    values: Vec<Rows>,
    /// For each node, twice the number of gates that it would take if it shared none.
    weights: Vec<u32>,
    /// For each node that was given, how many gates and outputs read it.
    readers: Vec<u32>,
    /// For each node that was given, the places of the inputs that it reads.
    supports: Vec<FixedBitSet>,
    sat: Sat<'static>,
    rng: Rng,
    examples: usize,
}

/// The values that some inputs can have together.
pub struct Choice {
    pub inputs: Vec<Literal>,
    pub values: Vec<u64>,
}

impl Pool {
    /// For a clockless graph whose inputs may be anything. The first row has them all at 0.
    pub fn new(graph: Graph) -> Self {
        Self::within(graph, Literal::TRUE, &[])
    }

    /// `care` must hold wherever the inputs of each of the `choices` have one of its values.
    pub fn within(graph: Graph, care: Literal, choices: &[Choice]) -> Self {
        let mut readers = vec![0; graph.nodes().len()];
        let mut supports = vec![FixedBitSet::with_capacity(graph.inputs().len()); graph.nodes().len()];
        graph.inputs().iter().enumerate().for_each(|(place, input)| supports[input.node()].insert(place));
        for node in 0..graph.nodes().len() {
            for operand in graph.operands(node) {
                readers[operand.node()] += 1;
                supports[node] = &supports[node] | &supports[operand.node()];
            }
        }
        graph.outputs.iter().for_each(|output| readers[output.node()] += 1);

        let (sat, rng) = (Sat::new(&|| false), Rng::with_seed(110));
        let mut pool = Self {
            given: graph.clone(),
            graph,
            care,
            values: Vec::new(),
            weights: Vec::new(),
            readers,
            supports,
            sat,
            rng,
            examples: 0,
        };
        pool.catch_up();
        for Choice { inputs, values } in choices {
            let chosen = (0..ROWS).map(|_| values[pool.rng.usize(..values.len())]).collect_vec();
            for (bit, input) in inputs.iter().enumerate() {
                pool.values[input.node()] =
                    Rows::from_fn(|row| chosen[row] >> bit & 1 == 1).inverted_if(input.is_inverted());
            }
        }
        (0..WORDS).filter(|_| !choices.is_empty()).for_each(|word| pool.settle(word));
        pool.add_rare_rows();
        pool
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The gates that were given, each after those that it reads.
    pub fn gates(&self) -> impl DoubleEndedIterator<Item = Literal> {
        (0..self.given.nodes().len()).filter(|&node| !self.given.operands(node).is_empty()).map(Literal::of)
    }

    pub fn is_gate(&self, signal: Literal) -> bool {
        !self.graph.operands(signal.node()).is_empty()
    }

    /// The two operands of an AND, or of its complement.
    pub fn as_and(&self, signal: Literal) -> Option<[Literal; 2]> {
        if let Node::And(pair) = self.graph.nodes()[signal.node()] { Some(pair) } else { None }
    }

    pub fn readers(&self, signal: Literal) -> u32 {
        self.readers.get(signal.node()).copied().unwrap_or(1)
    }

    /// The inputs that a signal which was given reads.
    pub fn support(&self, signal: Literal) -> impl Iterator<Item = Literal> + Clone {
        self.supports[signal.node()].ones().collect_vec().into_iter().map(|place| self.graph.inputs()[place])
    }

    pub fn reads(&self, signal: Literal, input: Literal) -> bool {
        !self.supports[signal.node()].is_disjoint(&self.supports[input.node()])
    }

    /// A measure of what it takes to build. An input takes nothing, and its complement half as much as a gate.
    pub fn weight(&self, signal: Literal) -> u32 {
        self.weights[signal.node()]
            + u32::from(signal.is_inverted() && signal.value().is_none() && !self.is_gate(signal))
    }

    pub fn rows(&self, signal: Literal) -> Rows {
        self.values[signal.node()].inverted_if(signal.is_inverted())
    }

    /// A signal or its complement, whichever is 0 on the first row. Sums, choices and the like have this sense.
    pub fn natural(&self, signal: Literal) -> Literal {
        signal.inverted_if(self.values[signal.node()].has(0) != signal.is_inverted())
    }

    /// The first of some `signals`, or its complement, that has the value `wanted` on the rows of `care`.
    pub fn first_like(&self, signals: &[Literal], wanted: &Rows, care: &Rows) -> Option<Literal> {
        signals.iter().find_map(|signal| {
            Some(Literal::of(signal.node()).inverted_if(self.values[signal.node()].follows(wanted, care)?))
        })
    }

    /// The constant, and every signal that the `roots` are made of. The lightest come first.
    pub fn divisors(&self, roots: &[Literal]) -> Vec<Literal> {
        let cone = self.graph.cone(roots).into_ones().filter(|&node| node != 0);
        std::iter::once(0).chain(cone.sorted_by_key(|&node| self.weights[node])).map(Literal::of).collect()
    }

    /// Adds gates.
    pub fn build<T>(&mut self, add: impl FnOnce(&mut Graph) -> T) -> T {
        let added = add(&mut self.graph);
        self.catch_up();
        added
    }

    pub fn all(&mut self, signals: &[Literal]) -> Literal {
        self.build(|graph| graph.all(signals))
    }

    pub fn any(&mut self, signals: &[Literal]) -> Literal {
        self.build(|graph| graph.any(signals))
    }

    pub fn equal(&mut self, a: &[Literal], b: &[Literal]) -> Literal {
        self.build(|graph| graph.equal(a, b))
    }

    /// What a signal that was given becomes while each of the `fixed` inputs, or complements of inputs, is 1.
    pub fn cofactor(&mut self, signal: Literal, fixed: &[Literal]) -> Literal {
        let level = |input: Literal| {
            fixed
                .iter()
                .find(|fixed| fixed.node() == input.node())
                .map_or(input, |&fixed| Literal::constant(fixed == input))
        };
        let sources = self.given.inputs().iter().copied().map(level).collect_vec();
        let cofactor = self.graph.embed_cone(&self.given, &sources, &[signal])[0];
        self.catch_up();
        cofactor
    }

    /// The condition on the other inputs under which `signal` copies `input`.
    pub fn passes(&mut self, signal: Literal, input: Literal) -> Literal {
        let [high, low] = [input, !input].map(|fixed| self.cofactor(signal, &[fixed]));
        self.all(&[high, !low])
    }

    /// The rows of each signal that was given, if some inputs had the `forced` rows in place of their own.
    pub fn experiment(&self, forced: &[(Literal, Rows)]) -> impl Fn(Literal) -> Rows + use<> {
        let mut values = self.values[..self.given.nodes().len()].to_vec();
        forced.iter().for_each(|&(input, rows)| values[input.node()] = rows.inverted_if(input.is_inverted()));
        for gate in self.gates() {
            values[gate.node()] = evaluate(self.given.nodes()[gate.node()], |operand| {
                values[operand.node()].inverted_if(operand.is_inverted())
            });
        }
        move |signal| values[signal.node()].inverted_if(signal.is_inverted())
    }

    /// The gates that change whenever a signal does, on the first rows.
    pub fn followers(&self, signal: Literal) -> Vec<Literal> {
        let first_rows = |node: usize| crate::logic::bits::to_u128(&self.values[node].0);
        let first = signal.node();
        let mut changes = vec![0; self.given.nodes().len() - first];
        changes[0] = u128::MAX;
        for node in first + 1..self.given.nodes().len() {
            let change =
                |operand: &Literal| operand.node().checked_sub(first).map_or(0, |index| changes[index]);
            if self.given.operands(node).iter().any(|operand| change(operand) != 0) {
                let changed = |operand: Literal| {
                    first_rows(operand.node())
                        ^ change(&operand)
                        ^ u128::from(operand.is_inverted()).wrapping_neg()
                };
                changes[node - first] = evaluate(self.given.nodes()[node], changed) ^ first_rows(node);
            }
        }
        changes
            .iter()
            .positions(|&change| change == u128::MAX)
            .skip(1)
            .map(|index| Literal::of(first + index))
            .collect()
    }

    /// Whether the `signals` can all be 1 together; true if that cannot be settled. If they can, the sample then has such a row.
    pub fn can_hold(&mut self, signals: &[Literal]) -> bool {
        signals.iter().fold(Rows::ALL, |rows, &signal| rows & self.rows(signal)).any()
            || self.add_example(signals)
    }

    pub fn can_differ(&mut self, a: Literal, b: Literal, care: Literal) -> bool {
        a != b && (self.can_hold(&[care, a, !b]) || self.can_hold(&[care, !a, b]))
    }

    fn add_example(&mut self, signals: &[Literal]) -> bool {
        let asked = [signals, &[self.care]].concat();
        let example = match self.sat.can_all_hold(&self.graph, &asked, CONFLICTS) {
            Answer::Unsatisfiable => return false,
            Answer::Satisfiable => self.sat.vector(self.graph.inputs()),
            Answer::Unknown => {
                let goal = self.all(&asked);
                match prover::satisfy(&self.graph, goal, &prover::after_steps(PROOF_STEPS)) {
                    Decision::Holds => return false,
                    Decision::Open => return true,
                    Decision::Refuted(found) => found.get(0).to_vec(),
                }
            }
        };
        self.learn(&example, &asked);
        true
    }

    /// Puts an example in place of the oldest, as far as it concerns the inputs that the `asked` signals read.
    fn learn(&mut self, example: &[u64], asked: &[Literal]) {
        const FIRST_ROW: usize = 64 * 2 * RANDOM_WORDS;
        let row = FIRST_ROW + self.examples * ROWS_FOR_AN_EXAMPLE % (ROWS - FIRST_ROW);
        let (word, place) = (row / 64, row % 64);
        self.examples += 1;

        let cone = self.graph.cone(asked);
        let inputs = self.graph.inputs().iter().enumerate().filter(|(_, input)| cone[input.node()]);
        let levels = inputs
            .map(|(index, input)| {
                (input.node(), u64::from(crate::logic::bits::bit(example, index)).wrapping_neg())
            })
            .collect_vec();
        let restore = |values: &mut [Rows], rows: u64| {
            levels.iter().for_each(|&(node, level)| {
                values[node].0[word] = values[node].0[word] & !rows | level & rows
            });
        };
        restore(&mut self.values, crate::logic::bits::mask(ROWS_FOR_AN_EXAMPLE) << place);
        for neighbour in 1..ROWS_FOR_AN_EXAMPLE {
            self.rng
                .choice(&levels)
                .into_iter()
                .for_each(|&(node, _)| self.values[node].0[word] ^= 1 << (place + neighbour));
        }
        self.settle(word);
        let impossible = !self.rows(self.care).0[word];
        if impossible != 0 {
            restore(&mut self.values, impossible);
            self.settle(word);
        }
    }

    fn add_rare_rows(&mut self) {
        let signals = self.gates().rev().flat_map(|gate| [gate, !gate]).collect_vec();
        let mut tries = 0;
        for signal in signals {
            if tries < MOST_FIRST_EXAMPLES && self.rows(signal).count() < FEWEST_ROWS {
                tries += 1;
                self.add_example(&[signal]);
            }
        }
    }

    /// Works out one word of every gate again.
    fn settle(&mut self, word: usize) {
        for (node, &kind) in self
            .graph
            .nodes()
            .iter()
            .enumerate()
            .filter(|(_, kind)| matches!(kind, Node::And(_) | Node::Xor(_)))
        {
            self.values[node].0[word] = evaluate(kind, |operand| {
                self.values[operand.node()].0[word] ^ u64::from(operand.is_inverted()).wrapping_neg()
            });
        }
    }

    /// Gives values and weights to the nodes that have none yet.
    fn catch_up(&mut self) {
        for node in self.values.len()..self.graph.nodes().len() {
            let (rows, weight) = match self.graph.nodes()[node] {
                Node::False => (Rows::NONE, 0),
                Node::Source => (random_rows(&mut self.rng), 0),
                gate => {
                    let operands =
                        self.graph.operands(node).iter().map(|operand| self.weights[operand.node()]);
                    (evaluate(gate, |operand| self.rows(operand)), (2 + operands.sum::<u32>()).min(1 << 24))
                }
            };
            self.values.push(rows);
            self.weights.push(weight);
        }
    }
}

fn evaluate<T: std::ops::BitAnd<Output = T> + std::ops::BitXor<Output = T>>(
    gate: Node,
    value: impl Fn(Literal) -> T,
) -> T {
    match gate {
        Node::And([a, b]) => value(a) & value(b),
        Node::Xor([a, b]) => value(a) ^ value(b),
        other => unreachable!("{other:?} is no gate"),
    }
}

fn random_rows(rng: &mut Rng) -> Rows {
    let mut rows = Rows(std::array::from_fn(|word| {
        let [a, b, c] = [(); 3].map(|()| rng.u64(..));
        match (word / RANDOM_WORDS, rng.u8(..3)) {
            (1, 0) => a & b & c,
            (1, 1) => a | b | c,
            _ => a,
        }
    }));
    rows.0[0] &= !1;
    rows
}
