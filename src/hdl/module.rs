//! A module as it has been read.

use itertools::Itertools;

use super::States;
use super::flaw::{Flaw, Site};
use super::syntax::Span;
use crate::logic::{
    BitName, Edges, Graph, Interface, Labelled, Literal, Pad, Port, Reset, Simulator, Vectors, bits,
};

/// An input is taken for a reset by its name if that has one of these in it.
const RESET_WORDS: [&str; 6] = ["rst", "reset", "clr", "clear", "init", "preset"];

#[derive(Clone)]
pub struct Module {
    pub name: String,
    /// The ports in the order of their declaration.
    pub interface: Interface,
    /// The module's gates. Its pads are open, and a register that [is unset](Storage::is_unset) starts at 0. The
    /// outputs are, in order:
    ///
    /// - the value of each output bit;
    /// - for each output bit, whether it is x or z;
    /// - for each output bit, whether it is z;
    /// - for each register, whether its next value is x;
    /// - the value of each of the `wires`.
    pub graph: Graph,
    /// One for each of the graph's registers.
    pub storage: Vec<Storage>,
    /// Where each output port gets its value.
    pub output_sites: Vec<Site>,
    /// The first of its pads, with the line of its first z.
    pub floating: Option<Site>,
    pub wires: Vec<BitName>,
    pub states: Vec<States>,
    /// If there are any, the graph is not to be trusted.
    pub flaws: Vec<Flaw>,
    /// Where the modules lie that it does not use.
    pub unused: Vec<Span>,
}

/// What the Verilog says of one register bit.
#[derive(Clone, Debug)]
pub struct Storage {
    /// The variable that is assigned, and where.
    pub site: Site,
    /// Among the bits of that variable.
    pub place: usize,
    /// The best of its names, which may be that of a port or a wire that carries it.
    pub name: BitName,
    /// Whether nothing gives it a value at power-up.
    pub is_unset: bool,
    /// Whether it only remembers in which order a set and a clear came, which matters between edges alone.
    pub is_between_edges: bool,
}

impl Module {
    /// For each bit of the pads, whether it is driven.
    pub fn enables(&self) -> Vec<Literal> {
        let floats = &self.graph.outputs[2 * self.interface.output_bits()..];
        self.interface.pads().iter().map(|pad| !floats[pad.output]).collect()
    }

    /// For each register, whether its next value is x.
    pub fn next_unknowns(&self) -> &[Literal] {
        &self.graph.outputs[3 * self.interface.output_bits()..][..self.storage.len()]
    }

    /// The logic to build, with its pads open. It has values for the don't-cares, whichever took the fewest gates.
    pub fn labelled(&self) -> Labelled {
        let width = self.interface.output_bits();
        let mut graph = self.graph.clone();
        let wires = graph.outputs.split_off(graph.outputs.len() - self.wires.len());
        graph.outputs.truncate(width);
        graph.outputs.extend(self.enables());
        let live = graph.live_registers();

        // A register that only tracks unknown values is not built, so a don't-care that depends on one is dropped.
        let mut needs_dead = vec![false; graph.nodes().len()];
        for (index, register) in graph.registers.iter().enumerate() {
            needs_dead[register.now.node()] = live.binary_search(&index).is_err();
        }
        for node in 0..needs_dead.len() {
            needs_dead[node] |= graph.operands(node).iter().any(|operand| needs_dead[operand.node()]);
        }
        let unknowns = self.graph.outputs[width..2 * width].iter();
        let dont_cares =
            unknowns.map(|&unknown| if needs_dead[unknown.node()] { Literal::FALSE } else { unknown });

        let count = graph.outputs.len();
        graph.outputs.extend(dont_cares.chain(wires));
        let mut graph = graph.with_registers(&live);
        let wires = self.wires.iter().cloned().zip(graph.outputs.split_off(count + width)).collect();
        Labelled {
            dont_cares: graph.outputs.split_off(count),
            graph,
            wires,
            registers: live.iter().map(|&index| self.storage[index].name.clone()).collect(),
            unset: live.iter().positions(|&index| self.storage[index].is_unset).collect(),
        }
    }

    /// The same without its names.
    pub fn gates(&self) -> Graph {
        self.labelled().graph.pruned()
    }

    /// The graph with its pads closed. Its outputs are the values, and then whether each is x or z.
    pub fn with_unknowns(&self) -> Graph {
        let mut graph = self.with_closed_pads();
        graph.outputs.truncate(2 * self.interface.output_bits());
        graph
    }

    /// The whole graph with its pads closed. A pad that floats has the level from outside, and so is neither x nor z.
    pub fn with_closed_pads(&self) -> Graph {
        let (width, pads, enables) = (self.interface.output_bits(), self.interface.pads(), self.enables());
        let mut graph = self.graph.clone();
        for (pad, &enable) in pads.iter().zip(&enables) {
            graph.outputs[width + pad.output] = graph.and(graph.outputs[width + pad.output], enable);
            graph.outputs[2 * width + pad.output] = Literal::FALSE;
        }
        graph.closed_at(&pads, &enables)
    }

    pub fn unset(&self) -> Vec<bool> {
        self.storage.iter().map(|storage| storage.is_unset).collect()
    }

    /// The same module with its ports in the order of `interface`; `None` unless that has the same ones. Which outputs count
    /// as three-state ones is for `interface` to say, since the text declares them as it does any other.
    pub fn ordered_as(&self, interface: &Interface) -> Option<Self> {
        let is_declared = |port: &&Port| port.pad != Some(Pad::ThreeState);
        let [wanted, own] =
            [interface, &self.interface].map(|ports| ports.inputs.iter().filter(is_declared).count());
        if wanted != own
            || interface.outputs.len() != self.interface.outputs.len()
            || interface.clock != self.interface.clock
        {
            return None;
        }
        let mut places = Vec::new();
        for port in &self.interface.inputs {
            let found = if is_declared(&port) { Some(find_like(&interface.inputs, port)?.1) } else { None };
            places.extend((0..port.width).map(|bit| found.map(|low| low + bit)));
        }
        let mut graph = self.graph.with_inputs(|graph| {
            let inputs = graph.add_inputs(interface.input_bits());
            places.iter().map(|place| place.map_or(Literal::FALSE, |place| inputs[place])).collect()
        });

        let outputs: Vec<(&Port, usize)> = interface
            .outputs
            .iter()
            .map(|port| find_like(&self.interface.outputs, port))
            .collect::<Option<_>>()?;
        let places = outputs.iter().flat_map(|&(port, low)| low..low + port.width).collect_vec();
        for rail in graph.outputs[..3 * places.len()].chunks_mut(places.len().max(1)) {
            rail.copy_from_slice(&places.iter().map(|&place| rail[place]).collect_vec());
        }
        let inputs = interface
            .inputs
            .iter()
            .map(|port| find_like(&self.interface.inputs, port).map_or(port, |(own, _)| own).clone());
        let outputs = outputs
            .iter()
            .zip(&interface.outputs)
            .map(|(&(own, _), port)| Port { pad: port.pad, ..own.clone() });
        let interface = Interface {
            clock: interface.clock.clone(),
            inputs: inputs.collect(),
            outputs: outputs.collect(),
        };
        Some(Self { interface, graph, ..self.clone() })
    }

    /// Has each unset register start at the value that a reset gives it.
    pub fn start_as_after_reset(&mut self) {
        let sampled = self.graph.sampled(Edges::InEveryVector);
        let mut resets = self.interface.resets().collect_vec();
        // The resets are sorted so that the preferred one is last: asynchronous before synchronous, and then one that
        // is named as a reset.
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
        /// The random stimulus has so many stretches. In each, every input keeps mostly to one level.
        const STRETCHES: usize = 64;
        const CYCLES: usize = 32;
        let count = self.storage.len();
        let mut watched = self.graph.sampled(Edges::InEveryVector).tainted(&self.unset());
        watched.outputs = watched.registers[count..].iter().map(|flag| flag.now).collect();
        let mut simulator = Simulator::new(&watched, true);
        let mut rng = crate::base::Rng::with_seed(110);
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
        /// The most inputs that are tested for being a reset. Each test walks the whole graph.
        const MOST_CANDIDATES: usize = 64;
        let graph = &self.graph;
        let singles = Port::places(&self.interface.inputs)
            .enumerate()
            .filter(|(_, (port, _))| port.width == 1 && port.pad.is_none());
        let candidates = singles.take(if graph.registers.is_empty() { 0 } else { MOST_CANDIDATES });
        let stored =
            graph.registers.iter().zip(&self.storage).filter(|(_, storage)| !storage.is_between_edges);
        let controls = graph.opened(&stored.flat_map(|(register, _)| register.controls()).collect_vec());
        let moving = graph.registers.iter().map(|register| register.next.value().is_none()).collect_vec();
        let all = moving.iter().filter(|&&moves| moves).count();
        let mut found = Vec::new();
        let mut unnamed = Vec::new();
        for (index, (port, place)) in candidates {
            let levels = [false, true];
            let forced = levels.map(|level| controls.sinks_with(place, level));
            // The active level is the one that forces a control to 1. Failing that, it is the opposite of the level
            // that forces a control to 0.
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
                None if all > 1 && fixed.contains(&all) => unnamed.push((index, synchronous)),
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

/// The one of the `ports` that is declared as `wanted` is, with the place of its lowest bit.
fn find_like<'a>(ports: &'a [Port], wanted: &Port) -> Option<(&'a Port, usize)> {
    let declaration = |port: &Port| (port.width, port.pad == Some(Pad::Inout));
    Port::places(ports).find(|(port, _)| port.name == wanted.name && declaration(port) == declaration(wanted))
}
