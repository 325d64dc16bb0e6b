//! The states of a clocked graph, found by trying every input in each, and runs that visit them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Stop;
use crate::logic::{Graph, Vectors, bits};

/// About this many transitions are evaluated at a time.
const BATCH: usize = 1 << 15;

/// States are numbered breadth first from 0. An input is the number that its bits spell.
pub struct StateGraph {
    input_bits: usize,
    /// By state, then by input.
    next: Vec<u32>,
    /// For each state but the first, the state and the input that first led to it.
    parents: Vec<(u32, u64)>,
    /// The input that leads back to state 0 from anywhere, if there is one.
    reset: Option<u64>,
}

/// How a search of the states has ended.
pub enum Search {
    Complete(StateGraph),
    /// The inputs that lead from the first state to one in which the alarm is raised, and raise it.
    Alarm(Vec<u64>),
    TooMany,
}

/// Searches from the registers' values in `start`, through at most `limit` transitions. As part of a `proof`, it
/// stops when that says so, or as soon as the graph's first output is 1.
pub fn search(graph: &Graph, start: Vec<u64>, limit: usize, proof: Option<Stop>) -> Search {
    let input_bits = graph.inputs().len();
    let state_bits = graph.registers.len();
    if input_bits > limit.max(1).ilog2() as usize {
        return Search::TooMany;
    }
    let mut states: IndexSet<Vec<u64>, FxBuildHasher> = IndexSet::from_iter([start]);
    let mut found = StateGraph { input_bits, next: Vec::new(), parents: Vec::new(), reset: None };
    let mut work = 0;
    while found.len() < states.len() {
        let batch = found.len()..states.len().min(found.len() + (BATCH >> input_bits).max(1));
        // A batch costs at least a block of the simulator's, however few of its lanes are used.
        work += (batch.len() << input_bits).max(512);
        if work.max(states.len() << input_bits) > limit.max(512) || proof.is_some_and(|stop| stop()) {
            return Search::TooMany;
        }
        let transitions = itertools::iproduct!(batch, 0..1u64 << input_bits);
        let sources = transitions
            .clone()
            .map(|(state, input)| bits::join([(&[input][..], input_bits), (&states[state], state_bits)]));
        let sinks = graph.evaluate(&Vectors::of(input_bits + state_bits, sources));
        for ((state, input), sinks) in transitions.zip(sinks.iter()) {
            if proof.is_some() && bits::bit(sinks, 0) {
                return Search::Alarm(found.path_to(state).into_iter().chain([input]).collect());
            }
            let (next, is_new) = states.insert_full(bits::slice(sinks, graph.outputs.len(), state_bits));
            found.next.push(next as u32);
            found.parents.extend(is_new.then_some((state as u32, input)));
        }
    }
    Search::Complete(found)
}

/// The registers' values at power-up.
pub fn initial_state(graph: &Graph) -> Vec<u64> {
    bits::pack(graph.registers.iter().map(|register| register.initial))
}

impl StateGraph {
    /// The states that a graph can reach after the input `reset`, unless there are over `limit` transitions.
    pub fn of(graph: &Graph, reset: Option<&Vec<u64>>, limit: usize) -> Option<Self> {
        let [input_bits, state_bits] = [graph.inputs().len(), graph.registers.len()];
        let mut start = initial_state(graph);
        if let Some(reset) = reset {
            let sources = Vectors::of(
                input_bits + state_bits,
                [bits::join([(reset, input_bits), (&start, state_bits)])],
            );
            start = bits::slice(graph.evaluate(&sources).get(0), graph.outputs.len(), state_bits);
        }
        match search(graph, start, limit, None) {
            Search::Complete(found) => Some(Self { reset: reset.map(|reset| reset[0]), ..found }),
            Search::Alarm(_) | Search::TooMany => None,
        }
    }

    pub fn len(&self) -> usize {
        self.next.len() >> self.input_bits
    }

    fn next(&self, state: usize, input: u64) -> usize {
        self.next[(state << self.input_bits) + input as usize] as usize
    }

    /// The shortest inputs that lead from state 0 to `state`.
    fn path_to(&self, mut state: usize) -> Vec<u64> {
        let mut path = Vec::new();
        while let Some(&(parent, input)) = state.checked_sub(1).map(|index| &self.parents[index]) {
            path.push(input);
            state = parent as usize;
        }
        path.reverse();
        path
    }

    /// Runs that try every input in every state, as far as `budget` vectors go, and whether that is all.
    pub fn tour(&self, budget: usize) -> (Vec<Vectors>, bool) {
        let inputs = 1u64 << self.input_bits;
        let mut tried = vec![0; self.len()];
        let mut legs = Vec::new();
        let mut length = 0;
        for goal in 0..self.len() {
            while tried[goal] < inputs && length < budget {
                let mut leg: Vec<u64> = self.reset.into_iter().chain(self.path_to(goal)).collect();
                let mut state = goal;
                // Go on from wherever that leads, while there is something new to try.
                while tried[state] < inputs && length + leg.len() < budget {
                    let input = self.nth_input(tried[state]);
                    tried[state] += 1;
                    leg.push(input);
                    state = self.next(state, input);
                }
                length += leg.len().max(1);
                legs.push(leg);
            }
        }
        (self.runs(legs), tried.iter().all(|&count| count == inputs))
    }

    /// All inputs in an order that starts with the first bit high, since that bit is often a reset.
    fn nth_input(&self, index: u64) -> u64 {
        let mixed = index << 1 | index >> self.input_bits.saturating_sub(1);
        !mixed & bits::mask(self.input_bits)
    }

    /// Random runs of about `length` vectors in all. Of two inputs they take the one that leads somewhere new,
    /// so as to go deep, and they start again where they are stuck.
    pub fn walks(&self, length: usize, rng: &mut crate::base::Rng) -> Vec<Vectors> {
        const LONGEST_LEG: usize = 4096;
        /// With no reset, each leg needs a fresh power-up, which costs a simulator far more than a vector does.
        const MOST_POWER_UPS: usize = 256;
        let inputs = 0..1u64 << self.input_bits;
        let is_stuck: Vec<bool> = (0..self.len())
            .map(|state| inputs.clone().all(|input| [0, state].contains(&self.next(state, input))))
            .collect();
        let mut legs = Vec::new();
        let mut left = length;
        while left > 0 && (self.reset.is_some() || legs.len() < MOST_POWER_UPS) {
            let mut leg: Vec<u64> = self.reset.into_iter().collect();
            let mut state = 0;
            while leg.len() < LONGEST_LEG.min(left) && (!is_stuck[state] || leg.len() < 2) {
                let choices = [0; 4].map(|_| rng.u64(inputs.clone()));
                let onward = choices.into_iter().find(|&input| {
                    let next = self.next(state, input);
                    next != 0 && next != state && !is_stuck[next]
                });
                let input = onward.unwrap_or(choices[0]);
                state = self.next(state, input);
                leg.push(input);
            }
            left = left.saturating_sub(leg.len().max(1));
            legs.push(leg);
        }
        self.runs(legs)
    }

    /// Legs that start with a reset make one run. Without a reset, each is a run from power-up.
    fn runs(&self, legs: Vec<Vec<u64>>) -> Vec<Vectors> {
        let legs = if self.reset.is_some() { vec![legs.concat()] } else { legs };
        legs.into_iter().map(|leg| Vectors::from_numbers(self.input_bits, leg)).collect()
    }
}
