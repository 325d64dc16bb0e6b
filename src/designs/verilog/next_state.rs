//! A state machine as a table for bare ROMs, whose user supplies the register.

use itertools::Itertools;

use super::machine::Machine;
use crate::hdl::Module;
use crate::host::Host;
use crate::logic::{Edges, Graph, Literal, Port};

/// How the machine gets into its start state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// All zeros in the register is that state.
    Cleared,
    /// An input brings it there.
    Reset,
}

/// Takes out the registers. What they hold becomes the highest input, and what they would take the highest output.
///
/// If no input brings back the start state and the bits `may_be_inverted`, those that start at 1 are, so that a cleared
/// register will do.
pub fn open(machine: &mut Machine, may_be_inverted: bool, host: &dyn Host) -> Start {
    let has_reset = machine.can_be_reset() && machine.module.interface.resets().next().is_some();
    let start = if has_reset { Start::Reset } else { Start::Cleared };
    let module = &mut machine.module;
    let order = stored_bits(module);
    let is_inverted =
        |index: usize| may_be_inverted && start == Start::Cleared && module.graph.registers[index].initial;
    let label = |index: usize| {
        let storage = &module.storage[index];
        format!(
            "{}{}[{}]",
            if is_inverted(index) { "/" } else { "" },
            storage.name.word,
            storage.name.place.unwrap_or(0)
        )
    };
    let labels = order.iter().map(|&index| label(index)).collect_vec();
    let inverted = order.iter().filter(|&&index| is_inverted(index)).map(|&index| label(index)).join(", ");
    let advice = match start {
        Start::Reset => {
            "an edge while its reset input is active starts it, whatever the register holds".into()
        }
        Start::Cleared if inverted.is_empty() => {
            "the register must be cleared at power-up, as a 74HCT273 can be".into()
        }
        Start::Cleared => format!(
            "the register must be cleared at power-up, as a 74HCT273 can be. For that, the bits that start at 1 are stored inverted: {inverted}"
        ),
    };
    host.note(format!(
        "the state is on the highest address lines, and the next state on the highest data lines; {advice}"
    ));
    let forced = order.iter().filter(|&&index| module.graph.registers[index].controls().next().is_some());
    if let Some(sites) = forced
        .map(|&index| &module.storage[index].site)
        .unique()
        .map(ToString::to_string)
        .reduce(|all, site| all + ", " + &site)
    {
        host.note(format!(
            "the asynchronous reset of {sites} must go to your register's own clear or set pins too, since a ROM holds no state; wiring and pcb do that"
        ));
    }

    module.graph = opened(module, &order, is_inverted);
    module.storage.clear();
    module.wires.clear();
    module.interface.clock = None;
    let next_labels = labels.iter().map(|label| format!("next {label}")).collect();
    module.interface.inputs.push(Port { labels, ..Port::new(&machine.names.fresh("state_i"), order.len()) });
    module
        .interface
        .outputs
        .push(Port { labels: next_labels, ..Port::new(&machine.names.fresh("next_o"), order.len()) });
    start
}

/// The numbers of the registers that need address lines, from the lowest line.
fn stored_bits(module: &Module) -> Vec<usize> {
    let needed = module.graph.influence(&module.graph.outputs[..module.interface.output_bits()]);
    let stored = module.storage.iter().enumerate().filter(|&(index, storage)| {
        needed[module.graph.registers[index].now.node()] && !storage.is_between_edges
    });
    stored
        .sorted_by_key(|(_, storage)| (&storage.name.word, storage.name.place))
        .map(|(index, _)| index)
        .collect()
}

/// The next-state logic as a clockless graph. Its outputs come in three parts: the values of the outputs and the next
/// state, a don't-care flag for each, and a z flag for each, which is always 0.
fn opened(module: &Module, order: &[usize], is_inverted: impl Fn(usize) -> bool) -> Graph {
    let width = module.interface.output_bits();
    let mut closed = module.graph.clone();
    closed.outputs.truncate(2 * width);
    for (register, &unknown) in module.graph.registers.iter().zip(module.next_unknowns()) {
        let is_free = closed.all(&[unknown, !register.clear, !register.set]);
        closed.outputs.push(is_free);
    }
    let closed = closed.sampled(Edges::InEveryVector);
    let mut graph = Graph::default();
    let inputs = graph.add_inputs(module.interface.input_bits());
    let mut state = vec![Literal::FALSE; closed.registers.len()];
    for (&index, line) in order.iter().zip(graph.add_inputs(order.len())) {
        state[index] = line.inverted_if(is_inverted(index));
    }
    let sinks = graph.embed(&closed, &[inputs, state].concat());
    let (next_unknowns, next) = sinks[2 * width..].split_at(closed.registers.len());
    graph.outputs = itertools::chain!(
        sinks[..width].iter().copied(),
        order.iter().map(|&index| next[index].inverted_if(is_inverted(index))),
        sinks[width..2 * width].iter().copied(),
        order.iter().map(|&index| next_unknowns[index]),
        std::iter::repeat_n(Literal::FALSE, width + order.len()),
    )
    .collect();
    graph
}
