//! A user's module as a state machine, and the changes to its ports that fit it to a panel, pins or a terminal.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::Edition;
use crate::designs::Form;
use crate::designs::table::circuit::circuit;
use crate::formats::table::rom_lines::{ADDRESS_STEMS, DATA_STEMS, asked_lines};
use crate::formats::table::{NamedTable, numbered};
use crate::hdl::Module;
use crate::host::Host;
use crate::logic::{Edges, Graph, Interface, Literal, Names, Port, Register, Vectors, bits, is_identifier};
use crate::spec::{Behaviour, Reference, Spec, TruthTable};
use crate::targets::Fabric;
use crate::verify::audit::allowed;

/// Sums of products are tried for a module with up to this many inputs.
const MOST_INPUTS_FOR_SUMS: usize = 14;

pub struct Machine {
    /// The name of the module that is written: the user's, if that is a plain identifier.
    pub name: String,
    pub module: Module,
    /// The names that are taken.
    pub names: Names,
    /// Whether it has registers that nothing ever sets, which start at 0.
    assumes_zeros: bool,
}

impl Machine {
    pub fn new(mut module: Module, host: &dyn Host) -> Self {
        let ports = module.interface.ports();
        let mut names =
            Names::reserving(ports.iter().map(|port| port.name.as_str()).chain([Interface::CLOCK]));
        let is_free = is_identifier(&module.name) && ports.iter().all(|port| port.name != module.name);
        let name = if is_free { module.name.clone() } else { names.fresh(&module.name) };
        if !is_free {
            host.note(format!("the module {:?} is called {name} here", module.name));
        }
        let never_set = module.start_never_set_at_zero();
        if !never_set.is_empty() {
            let sites = never_set.iter().take(5).join(", ");
            host.note(format!("with no initial value and no reset, these start at 0: {sites}"));
        }
        let mut machine = Self { name, module, names, assumes_zeros: !never_set.is_empty() };
        machine.rename_awkward_ports(host);
        machine
    }

    pub fn spec(&self) -> Spec {
        self.spec_showing(&[])
    }

    /// The specification with one more output for each of the register bits that have these labels.
    pub fn spec_showing(&self, labels: &[String]) -> Spec {
        let mut graph = self.module.with_unknowns();
        let mut interface = self.module.interface.clone();
        let mut unknowns = graph.outputs.split_off(interface.output_bits());
        let mut names = self.names.clone();
        for label in labels {
            if let Some(index) = self.module.storage.iter().position(|storage| storage.name.label() == *label)
            {
                interface
                    .outputs
                    .push(Port { labels: vec![label.clone()], ..Port::new(&names.fresh(label), 1) });
                graph.outputs.push(graph.registers[index].now);
                unknowns.push(Literal::FALSE);
            }
        }
        graph.outputs.extend(unknowns);
        let reference = Reference {
            assumes_zeros: self.assumes_zeros,
            ..Reference::with_unset(&graph, &self.module.unset())
        };
        Spec::new(interface, Behaviour::Reference(Arc::new(reference)))
    }

    /// The logic, with values for the don't-cares: erased bits in a ROM, and otherwise whatever takes fewer gates.
    pub fn gates(&self, fabric: Fabric) -> Graph {
        if self.module.interface.has_pads() {
            return self.module.gates();
        }
        let mut graph = self.module.with_unknowns();
        let unknowns = graph.outputs.split_off(self.module.interface.output_bits());
        if fabric == Fabric::Roms && graph.registers.is_empty() {
            graph.outputs = graph.bitwise(Graph::or, &graph.outputs.clone(), &unknowns);
            return graph;
        }
        let has_dont_cares = unknowns.iter().any(|&unknown| unknown != Literal::FALSE);
        let own = self.module.gates();
        let sums = (has_dont_cares && fabric == Fabric::Gates).then(|| self.sums_of_products()).flatten();
        sums.filter(|sums| sums.to_gates().nodes().len() < own.to_gates().nodes().len()).unwrap_or(own)
    }

    fn sums_of_products(&self) -> Option<Graph> {
        let interface = &self.module.interface;
        if interface.is_clocked()
            || interface.input_bits() > MOST_INPUTS_FOR_SUMS
            || interface.output_bits() > TruthTable::MOST_OUTPUTS
        {
            return None;
        }
        let rows = allowed(&self.spec()).iter().map(|answers| answers[0]).collect();
        let [inputs, outputs] =
            [numbered("in", interface.input_bits()), numbered("out", interface.output_bits())];
        circuit("sums", &NamedTable { inputs, outputs, table: TruthTable { rows } }, Form::Logic)
            .ok()
            .as_ref()
            .map(Graph::of)
    }

    /// Puts the first port highest, as in a concatenation, unless the ports are all named as a ROM's lines.
    pub fn order_for_roms(&mut self, edition: Edition) {
        let mut interface = self.module.interface.clone();
        for (ports, stems) in [(&mut interface.inputs, ADDRESS_STEMS), (&mut interface.outputs, DATA_STEMS)] {
            ports.reverse();
            let are_lines = edition == Edition::Present && ports.iter().all(|port| port.width == 1);
            if let Some(lines) = asked_lines(ports.iter().map(|port| &port.name), stems).filter(|_| are_lines)
            {
                *ports = lines
                    .into_iter()
                    .zip(ports.clone())
                    .sorted_by_key(|&(line, _)| line)
                    .map(|(_, port)| port)
                    .collect();
            }
        }
        self.reorder(&interface);
    }

    /// Has the asynchronous controls act only when a vector is applied, for hardware that is given one vector at a time.
    pub fn lower_controls(&mut self) {
        self.module.graph = self.module.graph.sampled(Edges::InEveryVector);
        for reset in self.module.interface.inputs.iter_mut().flat_map(|port| &mut port.reset) {
            reset.is_asynchronous = false;
        }
    }

    /// Makes the machine fit for hardware whose registers come up with any value. It adds a reset input if no input
    /// restores the initial values, or if an input is `needed` and it has none.
    pub fn make_restartable(&mut self, needed: bool, host: &dyn Host) {
        let lacks_input = needed && self.module.interface.inputs.is_empty();
        if lacks_input || !self.can_be_reset() {
            let name = self.names.fresh(Interface::RESET);
            host.note(format!("the input {name} is added: a clock edge while it is 0 gives the registers their initial values"));
            self.add_control(Port::own_reset(&name), |register| Literal::constant(register.initial));
        }
        self.module.start_as_after_reset();
        self.module.storage.iter_mut().for_each(|storage| storage.is_unset = true);
    }

    /// Adds an input without which an edge changes nothing, and gives its name.
    pub fn add_enable(&mut self) -> String {
        let name = self.names.fresh("step_i");
        self.add_control(Port::new(&name, 1), |register| register.now);
        name
    }

    /// Adds an input of one bit as the first port. While it is 0, each register takes what `otherwise` gives.
    fn add_control(&mut self, port: Port, otherwise: fn(&Register) -> Literal) {
        let graph = &mut self.module.graph;
        let control = graph.add_inputs(1)[0];
        let next = graph
            .registers
            .clone()
            .iter()
            .map(|old| graph.mux(control, old.next, otherwise(old)))
            .collect_vec();
        graph.set_next(0, &next);
        self.module.interface.inputs.push(port);
        let mut interface = self.module.interface.clone();
        interface.inputs.rotate_right(1);
        self.reorder(&interface);
    }

    fn reorder(&mut self, interface: &Interface) {
        self.module = self.module.ordered_as(interface).expect("the ports are the same");
    }

    fn rename_awkward_ports(&mut self, host: &dyn Host) {
        let Interface { clock, inputs, outputs } = &mut self.module.interface;
        let is_clockless = clock.is_none();
        let ports = inputs.iter_mut().chain(outputs).map(|port| &mut port.name);
        let is_awkward =
            |name: &&mut String| !is_identifier(name) || is_clockless && **name == Interface::CLOCK;
        // A pad is listed twice.
        let mut plain_names = HashMap::new();
        for name in clock.iter_mut().chain(ports).filter(is_awkward) {
            let plain = plain_names.entry(name.clone()).or_insert_with(|| self.names.fresh(name));
            host.note(format!("the port {name:?} is called {plain} here"));
            name.clone_from(plain);
        }
    }

    /// Whether some input, at one edge and from any state, gives each register that has an initial value that value.
    pub fn can_be_reset(&self) -> bool {
        let count = self.module.storage.len();
        let graph = self.module.graph.sampled(Edges::InEveryVector).tainted(&vec![true; count]);
        let width = graph.inputs().len();
        let unknown_state = (0..2 * count).map(|index| index >= count);
        let candidates = itertools::iproduct!([false, true], 0..=width).map(|(level, odd_one)| {
            bits::pack((0..width).map(|place| level != (place == odd_one)).chain(unknown_state.clone()))
        });
        let results = graph.evaluate(&Vectors::of(graph.sources().len(), candidates));
        results.iter().any(|sinks| {
            let next = |index: usize| bits::bit(sinks, graph.outputs.len() + index);
            let mut started = (0..count).filter(|&index| !self.module.storage[index].is_unset);
            started.all(|index| !next(count + index) && next(index) == graph.registers[index].initial)
        })
    }
}
