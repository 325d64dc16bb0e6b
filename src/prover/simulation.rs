//! Looking for an alarm by simulating 64 runs side by side. This finds faults that lie too deep for a solver.

use super::{Decision, Stop};
use crate::base::Rng;
use crate::logic::{Graph, Literal, Node, Vectors, bits};

/// Nearly three seconds of a 12 MHz clock. The inputs of so many cycles must fit in memory.
const MOST_HELD_WORDS: usize = 1 << 25;
/// Random runs take about this many gate evaluations.
const RANDOM_WORK: usize = 1 << 25;

/// A graph of ANDs and XORs at work.
struct Runs<'a> {
    gates: &'a Graph,
    values: Vec<u64>,
    next: Vec<u64>,
}

impl<'a> Runs<'a> {
    fn new(gates: &'a Graph) -> Self {
        let next =
            gates.registers.iter().map(|register| u64::from(register.initial).wrapping_neg()).collect();
        Self { gates, values: vec![0; gates.nodes().len()], next }
    }

    fn read(&self, literal: Literal) -> u64 {
        self.values[literal.node()] ^ u64::from(literal.is_inverted()).wrapping_neg()
    }

    /// One clock cycle. Gives the number of a run in which the alarm is raised.
    fn step(&mut self, inputs: &[u64]) -> Option<u32> {
        let gates = self.gates;
        for (input, &value) in gates.inputs().iter().zip(inputs) {
            self.values[input.node()] = value;
        }
        for (register, &value) in gates.registers.iter().zip(&self.next) {
            self.values[register.now.node()] = value;
        }
        for (node, gate) in gates.nodes().iter().enumerate() {
            match *gate {
                Node::And([a, b]) => self.values[node] = self.read(a) & self.read(b),
                Node::Xor([a, b]) => self.values[node] = self.read(a) ^ self.read(b),
                _ => {}
            }
        }
        for (index, register) in gates.registers.iter().enumerate() {
            self.next[index] = self.read(register.next);
        }
        let alarms = self.read(gates.outputs[0]);
        (alarms != 0).then(|| alarms.trailing_zeros())
    }
}

fn vector_of(inputs: &[u64], run: u32) -> Vec<u64> {
    bits::pack(inputs.iter().map(|input| input >> run & 1 == 1))
}

/// In each run, about half of the inputs keep mostly to one level, so that a reset need not spoil it.
pub fn random_runs(gates: &Graph) -> Decision {
    const MOST_CYCLES: usize = 2048;
    let mut rng = Rng::with_seed(110);
    let habits: Vec<[u64; 2]> = gates.inputs().iter().map(|_| [rng.u64(..), rng.u64(..)]).collect();
    let mut runs = Runs::new(gates);
    let mut history: Vec<Vec<u64>> = Vec::new();
    for _ in 0..MOST_CYCLES.min(RANDOM_WORK / gates.nodes().len()) {
        let inputs = habits.iter().map(|&[is_steady, level]| {
            let seldom = (0..5).fold(u64::MAX, |all, _| all & rng.u64(..));
            level ^ (is_steady & seldom | !is_steady & rng.u64(..))
        });
        history.push(inputs.collect());
        if let Some(run) = runs.step(&history[history.len() - 1]) {
            let vectors = history.iter().map(|inputs| vector_of(inputs, run));
            return Decision::Refuted(Vectors::of(habits.len(), vectors));
        }
    }
    Decision::Open
}

/// In each run the inputs stand still after the first cycle, as those of a timer do after its reset.
pub fn held_inputs(gates: &Graph, stop: Stop) -> Decision {
    const CYCLES_BETWEEN_LOOKS: usize = 256;
    let width = gates.inputs().len();
    let mut rng = Rng::with_seed(110);
    let held: Vec<u64> = (0..width).map(|_| rng.u64(..)).collect();
    let first: Vec<u64> = held.iter().map(|held| !held).collect();
    let mut runs = Runs::new(gates);
    for cycle in 0..MOST_HELD_WORDS / width.div_ceil(64).max(1) {
        if cycle % CYCLES_BETWEEN_LOOKS == 0 && stop() {
            break;
        }
        if let Some(run) = runs.step(if cycle == 0 { &first } else { &held }) {
            let [first, held] = [&first, &held].map(|inputs| vector_of(inputs, run));
            let vectors = std::iter::once(&first).chain(std::iter::repeat_n(&held, cycle));
            return Decision::Refuted(Vectors::of(width, vectors));
        }
    }
    Decision::Open
}
