//! A module as it has been read.

use itertools::Itertools;

use super::flaw::{Flaw, Site};
use super::syntax::Span;
use crate::logic::{Edges, Graph, Interface, Port, Reset, Simulator, Vectors, bits};

/// An input is taken for a reset by its name if that has one of these in it.
const RESET_WORDS: [&str; 6] = ["rst", "reset", "clr", "clear", "init", "preset"];

#[derive(Clone)]
pub struct Module {
    pub name: String,
    /// The ports in the order of their declaration.
    pub interface: Interface,
    /// Its outputs are the value of each output bit, then for each whether it is x or z, and then for each register
    /// whether its next value is x. A register that [is unset](Storage::is_unset) starts at 0 here.
    pub graph: Graph,
    /// One for each of the graph's registers.
    pub storage: Vec<Storage>,
    /// Where each output port gets its value.
    pub output_sites: Vec<Site>,
    /// An output that can be z.
    pub floating: Option<Site>,
    /// If there are any, the graph is not to be trusted.
    pub flaws: Vec<Flaw>,
    /// Where the modules lie that it does not use.
    pub unused: Vec<Span>,
}

/// What the Verilog says of one register bit.
#[derive(Clone, Debug)]
pub struct Storage {
    pub site: Site,
    /// Which bit of that signal it is, from the lowest.
    pub place: usize,
    /// Whether nothing gives it a value at power-up.
    pub is_unset: bool,
    /// Whether it only remembers in which order a set and a clear came, which matters between edges alone.
    pub is_between_edges: bool,
}

impl Module {
    /// The graph with the first so many outputs.
    fn first_outputs(&self, count: usize) -> Graph {
        let mut graph = self.graph.clone();
        graph.outputs.truncate(count);
        graph
    }

    /// The logic to build. It has values for the don't-cares, whichever took the fewest gates.
    pub fn gates(&self) -> Graph {
        self.first_outputs(self.interface.output_bits()).pruned()
    }

    /// The graph whose outputs are the values, and then whether each is x or z.
    pub fn with_unknowns(&self) -> Graph {
        self.first_outputs(2 * self.interface.output_bits())
    }

    pub fn unset(&self) -> Vec<bool> {
        self.storage.iter().map(|storage| storage.is_unset).collect()
    }

    /// The same module with its ports in the order of `interface`; `None` unless that has the same ones.
    pub fn ordered_as(&self, interface: &Interface) -> Option<Self> {
        let places = rearranged(&interface.inputs, &self.interface.inputs)?;
        let outputs = rearranged(&self.interface.outputs, &interface.outputs)?;
        let mut graph = self.graph.with_inputs(|graph| {
            let inputs = graph.add_inputs(places.len());
            places.iter().map(|&place| inputs[place]).collect()
        });
        for half in graph.outputs[..2 * outputs.len()].chunks_mut(outputs.len().max(1)) {
            half.copy_from_slice(&outputs.iter().map(|&place| half[place]).collect_vec());
        }
        let own = |ports: &[Port], all: &[Port]| {
            ports.iter().filter_map(|port| all.iter().find(|own| own.name == port.name)).cloned().collect()
        };
        let ordered = Interface {
            clock: self.interface.clock.clone(),
            inputs: own(&interface.inputs, &self.interface.inputs),
            outputs: own(&interface.outputs, &self.interface.outputs),
        };
        (ordered.clock == interface.clock).then(|| Self { interface: ordered, graph, ..self.clone() })
    }

    /// Has each unset register start at the value that a reset gives it.
    pub fn start_as_after_reset(&mut self) {
        let sampled = self.graph.sampled(Edges::InEveryVector);
        let mut resets = self.interface.resets().collect_vec();
        // The last one counts: an asynchronous one, and of those one that is named as a reset.
        let is_named = |place: usize| {
            Port::bits(&self.interface.inputs).nth(place).is_some_and(|(port, _)| is_named_reset(port))
        };
        resets.sort_by_key(|&(place, reset)| {
            (reset.is_asynchronous, is_named(place), std::cmp::Reverse(place))
        });
        for (place, reset) in resets {
            let forced = sampled.next_state_with(place, reset.active);
            for ((register, storage), forced) in
                self.graph.registers.iter_mut().zip(&self.storage).zip(forced)
            {
                register.initial = forced.filter(|_| storage.is_unset).unwrap_or(register.initial);
            }
        }
    }

    /// Has the unset registers that nothing gives a value in a long random run start at 0, as in an FPGA. Otherwise all
    /// that follows from them would be unknown for ever. Gives where they are.
    pub fn start_never_set_at_zero(&mut self) -> Vec<Site> {
        /// Each stretch keeps every input mostly at a level of its own.
        const STRETCHES: usize = 64;
        const CYCLES: usize = 32;
        let count = self.storage.len();
        let mut watched = self.graph.sampled(Edges::InEveryVector).tainted(&self.unset());
        watched.outputs = watched.registers[count..].iter().map(|flag| flag.now).collect();
        let mut simulator = Simulator::new(&watched, true);
        let mut rng = fastrand::Rng::with_seed(110);
        let mut never_set = self.storage.iter().positions(|storage| storage.is_unset).collect_vec();
        for _ in 0..STRETCHES {
            let biases = watched.inputs().iter().map(|_| [4, 128, 252][rng.usize(..3)]).collect_vec();
            let inputs = (0..CYCLES).map(|_| bits::pack(biases.iter().map(|&bias| rng.u8(..) < bias)));
            if !never_set.is_empty() {
                let flags = simulator.run(&Vectors::of(biases.len(), inputs)).outputs;
                never_set.retain(|&index| flags.iter().all(|flags| bits::bit(flags, index)));
            }
        }
        never_set.iter().for_each(|&index| self.storage[index].is_unset = false);
        never_set.into_iter().map(|index| self.storage[index].site.clone()).unique().collect()
    }

    /// Notes which inputs are resets. One that acts through an asynchronous control is. So is one that fixes some
    /// register's next value and is named as a reset, or that alone fixes those of all registers.
    pub(super) fn mark_resets(&mut self) {
        /// Each is tried on the whole graph.
        const MOST_CANDIDATES: usize = 64;
        let graph = &self.graph;
        let singles =
            Port::places(&self.interface.inputs).enumerate().filter(|(_, (port, _))| port.width == 1);
        let candidates = singles.take(if graph.registers.is_empty() { 0 } else { MOST_CANDIDATES });
        let stored =
            graph.registers.iter().zip(&self.storage).filter(|(_, storage)| !storage.is_between_edges);
        let controls = graph.opened(&stored.flat_map(|(register, _)| register.controls()).collect_vec());
        let moving = graph.registers.iter().map(|register| register.next.value().is_none()).collect_vec();
        let mut found = Vec::new();
        let mut unnamed = Vec::new();
        for (index, (port, place)) in candidates {
            let levels = [false, true];
            let forced = levels.map(|level| controls.sinks_with(place, level));
            // It is active at a level that makes a control so, or else at the one without which a control cannot be.
            let asserts = levels.into_iter().find(|&level| forced[usize::from(level)].contains(&Some(true)));
            let allows = levels.into_iter().find(|&level| forced[usize::from(!level)].contains(&Some(false)));
            let fixed = levels.map(|level| {
                graph
                    .next_state_with(place, level)
                    .iter()
                    .zip(&moving)
                    .filter(|(next, moves)| next.is_some() && **moves)
                    .count()
            });
            let synchronous = Reset { active: fixed[1] > fixed[0], is_asynchronous: false };
            match asserts.or(allows) {
                Some(active) => found.push((index, Reset { active, is_asynchronous: true })),
                None if fixed[0] == fixed[1] => {}
                None if is_named_reset(port) => found.push((index, synchronous)),
                None if moving.len() > 1 && fixed.contains(&moving.len()) => {
                    unnamed.push((index, synchronous))
                }
                None => {}
            }
        }
        if found.is_empty() && unnamed.len() == 1 {
            found = unnamed;
        }
        for (index, reset) in found {
            self.interface.inputs[index].reset = Some(reset);
        }
    }
}

fn is_named_reset(port: &Port) -> bool {
    RESET_WORDS.iter().any(|word| port.name.to_lowercase().contains(word))
}

/// For each bit of the ports `to`, its place among the ports `from`; `None` unless they are the same ports.
fn rearranged(from: &[Port], to: &[Port]) -> Option<Vec<usize>> {
    let ranges = to.iter().map(|wanted| {
        let (_, low) =
            Port::places(from).find(|(port, _)| port.name == wanted.name && port.width == wanted.width)?;
        Some(low..low + wanted.width)
    });
    let ranges: Vec<_> = ranges.collect::<Option<_>>()?;
    (from.len() == to.len()).then(|| ranges.into_iter().flatten().collect())
}
