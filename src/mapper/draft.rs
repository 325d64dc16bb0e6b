//! A mapping in the making. Each chip that is taken on cuts its part out of the glue.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::Job;
use super::pool::{Choice, Pool};
use super::reachable::Invariant;
use crate::electronics::mapped::{Mapped, WiredChip};
use crate::logic::{Graph, Literal, Node};

#[derive(Clone)]
pub struct Draft {
    pub mapped: Mapped,
    /// How many of the glue's inputs are the circuit's own.
    pub inputs: usize,
    /// The register bits that have no chip yet.
    pub bits: Vec<Bit>,
    pub invariants: Vec<Known>,
}

/// A register bit. `now` is an input of the glue, and the controls take the power-on reset in.
#[derive(Clone, Copy)]
pub struct Bit {
    pub register: usize,
    pub now: Literal,
    pub next: Literal,
    pub clear: Literal,
    pub set: Literal,
}

/// An invariant in terms of the glue's signals: the `state` only ever takes one of the `values`.
#[derive(Clone)]
pub struct Known {
    pub state: Vec<Literal>,
    pub values: Vec<u64>,
    /// The care condition. Where it is 0, the state has none of those values, so the logic may do anything.
    pub matters: Literal,
}

impl Draft {
    /// All in glue, which has the enables of the pads as its last outputs. `gates` is the job's graph as ANDs and XORs, with
    /// the controls of its registers after its own outputs.
    pub fn new(job: &Job, gates: &Graph, invariants: &[Invariant]) -> Self {
        let mut glue = Graph::default();
        let inputs = glue.add_inputs(gates.inputs().len());
        let power = glue.add_inputs(1)[0];
        let is_powered = if job.has_power_on_reset { power } else { Literal::TRUE };
        let mut state = glue.add_inputs(gates.registers.len());
        invariants
            .iter()
            .flat_map(Invariant::constants)
            .for_each(|(register, level)| state[register] = Literal::constant(level));
        glue.outputs = glue.embed(gates, &[&inputs[..], &state].concat());
        let next = glue.outputs.split_off(gates.outputs.len());
        let controls = glue.outputs.split_off(job.logic.graph.outputs.len());

        let bits = itertools::izip!(0.., &state, next, controls.into_iter().tuples()).map(
            |(register, &now, next, (clear, set))| {
                let initial = gates.registers[register].initial;
                let [clear, set] = [(clear, !initial), (set, initial)].map(|(control, gives_initial)| {
                    glue.mux(is_powered, control, Literal::constant(gives_initial))
                });
                Bit { register, now, next, clear, set }
            },
        );
        let bits = bits
            .filter(|bit| bit.now.value().is_none())
            .sorted_by_key(|bit| job.logic.registers.get(bit.register).map(|name| (&name.word, name.place)))
            .collect();

        // Without a power-on reset, the circuit's own must work from any state. One that acts at once needs no logic for that.
        let resets = job
            .spec
            .interface
            .resets()
            .filter(|(_, reset)| !job.has_power_on_reset && !reset.is_asynchronous)
            .map(|(place, reset)| inputs[place].inverted_if(!reset.active));
        let is_reset = glue.any(&resets.collect_vec());
        let invariants =
            invariants.iter().map(Invariant::without_constants).map(|Invariant { registers, values }| {
                let state = registers.iter().map(|&register| state[register]).collect_vec();
                let is_reachable = glue.pick(&state, &|value| Literal::constant(values.contains(&value)));
                Known { matters: glue.or(is_reachable, is_reset), state, values }
            });
        let invariants = invariants.collect();
        Self { mapped: Mapped { glue, chips: Vec::new() }, inputs: inputs.len(), bits, invariants }
    }

    fn signals_mut(&mut self) -> impl Iterator<Item = &mut Literal> {
        let bits =
            self.bits.iter_mut().flat_map(|bit| [&mut bit.now, &mut bit.next, &mut bit.clear, &mut bit.set]);
        let invariants =
            self.invariants.iter_mut().flat_map(|known| known.state.iter_mut().chain([&mut known.matters]));
        self.mapped.signals_mut().chain(bits).chain(invariants)
    }

    /// The same draft in the glue that `change` makes. That is given a graph whose outputs are all the signals that are named.
    pub fn transformed(mut self, change: impl FnOnce(Graph) -> Graph) -> Self {
        let signals = self.signals_mut().map(|signal| *signal).collect_vec();
        let mut glue = change(self.mapped.glue.opened(&signals));
        self.signals_mut().zip_eq(&glue.outputs).for_each(|(signal, &new)| *signal = new);
        glue.outputs = std::mem::take(&mut self.mapped.glue.outputs);
        self.mapped.glue = glue;
        self
    }

    /// All that the glue must make.
    pub fn sinks(&self) -> Vec<Literal> {
        self.mapped
            .sinks()
            .into_iter()
            .chain(self.bits.iter().flat_map(|bit| [bit.next, bit.clear, bit.set]))
            .collect()
    }

    /// The sinks that must not glitch, since they act without the clock.
    pub fn asynchronous_sinks(&self) -> Vec<Literal> {
        let pins = self.mapped.chips.iter().flat_map(|chip| {
            chip.inputs.iter().filter(|(pin, _)| chip.chip_type.logic().is_asynchronous(pin))
        });
        pins.map(|&(_, signal)| signal).chain(self.bits.iter().flat_map(|bit| [bit.clear, bit.set])).collect()
    }

    /// The pool of its glue. While there are bits with no chip, that knows which states cannot occur.
    pub fn pool(&self) -> Pool {
        let mut graph = self.mapped.glue.clone();
        graph.outputs = self.sinks();
        if self.bits.is_empty() {
            return Pool::new(graph);
        }
        let care = graph.all(&self.invariants.iter().map(|known| known.matters).collect_vec());
        let choices = self
            .invariants
            .iter()
            .map(|known| Choice { inputs: known.state.clone(), values: known.values.clone() });
        Pool::within(graph, care, &choices.collect_vec())
    }

    /// Takes on `chips` whose pins are signals of `graph`, which is the glue with more gates. Each signal that an output equals
    /// becomes a new input.
    pub fn with_chips(&self, graph: &Graph, chips: Vec<WiredChip>) -> Self {
        let mut glue = Graph::default();
        let mut cut: HashMap<usize, Literal> = graph
            .inputs()
            .iter()
            .map(|input| input.node())
            .zip(glue.add_inputs(graph.inputs().len()))
            .collect();
        for &(_, signal) in chips.iter().flat_map(|chip| &chip.outputs).unique_by(|(_, signal)| signal.node())
        {
            cut.insert(signal.node(), glue.add_inputs(1)[0].inverted_if(signal.is_inverted()));
        }
        let mut names = Vec::new();
        for (node, &kind) in graph.nodes().iter().enumerate() {
            names.push(match (cut.get(&node), kind) {
                (Some(&input), _) => input,
                (None, Node::And([a, b])) => glue.and(a.renamed(&names), b.renamed(&names)),
                (None, Node::Xor([a, b])) => glue.xor(a.renamed(&names), b.renamed(&names)),
                (None, _) => Literal::FALSE,
            });
        }
        let mut draft = self.clone();
        let held: HashSet<usize> =
            chips.iter().flat_map(|chip| &chip.holds).map(|held| held.register).collect();
        draft.bits.retain(|bit| !held.contains(&bit.register));
        draft.mapped.chips.extend(chips);
        draft.signals_mut().for_each(|signal| *signal = signal.renamed(&names));
        glue.outputs = std::mem::take(&mut draft.mapped.glue.outputs);
        draft.mapped.glue = glue;
        draft.transformed(|glue| glue)
    }
}
