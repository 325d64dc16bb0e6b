//! Miters: graphs whose one output, the alarm, is 1 when a netlist is not as its specification asks.

use itertools::Itertools;

use super::Netlist;
use crate::logic::{Graph, Literal};
use crate::spec::{Behaviour, Reference, Spec};

/// The miter for one way of coming up: as the netlist's graph says. `None` if the specification has no form as a graph.
///
/// What shows after an edge is what shows before the next if the inputs stay, so one comparison serves for both.
pub fn plain(spec: &Spec, netlist: &Graph) -> Option<Graph> {
    assert_eq!(
        netlist.inputs().len(),
        spec.interface.input_bits(),
        "the netlist has the specification's inputs"
    );
    let mut miter = Graph::default();
    let inputs = miter.add_inputs(spec.interface.input_bits());
    let mut outputs = miter.instantiate(netlist, &inputs);
    let width = spec.interface.output_bits();
    let mut wrong = outputs.split_off(2 * width);
    let (values, unknowns) = outputs.split_at(width);
    if let Behaviour::Reference(reference) = &spec.behaviour {
        let asked = miter.instantiate(&reference.graph, &inputs);
        let (right, free) = asked.split_at(width);
        let unequal = miter.bitwise(Graph::xor, values, right);
        let unlike = miter.bitwise(Graph::or, &unequal, unknowns);
        wrong.extend(miter.bitwise(Graph::and, &unlike, &Literal::complement(free)));
    } else {
        let allowed = miter.instantiate(&spec.relation()?.monitor()?, &[&inputs, values].concat());
        wrong.extend(unknowns.iter().chain([&!allowed[0]]));
    }
    miter.outputs = vec![miter.any(&wrong)];
    Some(miter)
}

/// The same miter for every way of coming up. It has one more input for each of the `unset` registers, after the others,
/// whose value in the first cycle is what that register holds then. The netlist's registers are the miter's first.
pub fn from_any_start(miter: &Graph, unset: &[usize]) -> Graph {
    assert_eq!(miter.outputs.len(), 1, "a miter's only output is its alarm");
    let mut graph = Graph::default();
    let inputs = graph.add_inputs(miter.inputs().len());
    let starts = graph.add_inputs(unset.len());
    let mut state = miter.registers.iter().map(|register| graph.add_register(register.initial)).collect_vec();
    let is_first = graph.add_register(true);
    for (&index, start) in unset.iter().zip(starts) {
        state[index] = graph.mux(is_first, start, state[index]);
    }
    graph.outputs = graph.embed(miter, &[inputs, state].concat());
    let next = [graph.outputs.split_off(1), vec![Literal::FALSE]].concat();
    graph.set_next(0, &next);
    graph
}

/// The same miter, checked both before and after each clock edge.
pub fn at_both_moments(miter: &Graph) -> Graph {
    let mut graph = miter.clone();
    let after = miter.inputs().iter().copied().chain(miter.registers.iter().map(|register| register.next));
    let later = graph.embed_cone(miter, &after.collect_vec(), &miter.outputs);
    graph.outputs = vec![graph.or(miter.outputs[0], later[0])];
    graph
}

/// A miter whose alarm is raised if an output that matters might depend on how the netlist came up, as far as a
/// three-valued simulation can tell.
pub fn of_unknowns(reference: &Reference, netlist: &Netlist) -> Graph {
    let unset = netlist.storage.iter().map(|storage| storage.is_unset).collect_vec();
    let mut miter = Graph::default();
    let inputs = miter.add_inputs(netlist.graph.inputs().len());
    let flags =
        miter.instantiate(&netlist.graph.tainted(&unset), &inputs).split_off(netlist.graph.outputs.len());
    with_alarm(miter, reference, &flags)
}

/// A cheaper miter than [`of_unknowns`]: it takes every output to be unknown until the input at `place` has had this
/// `level`.
pub fn of_missed_reset(reference: &Reference, netlist: &Netlist, place: usize, level: bool) -> Graph {
    let mut miter = Graph::default();
    let inputs = miter.add_inputs(netlist.graph.inputs().len());
    let is_waiting = miter.add_register(true);
    let next = miter.and(is_waiting, inputs[place].inverted_if(level));
    miter.set_next(0, &[next]);
    // A mishap is no matter of power-up alone, and is not asked about before the reset either.
    with_alarm(miter, reference, &vec![is_waiting; 2 * reference.output_bits()])
}

/// Sets a miter's alarm. `flags` has a signal for each output of the netlist, which is 1 while that may depend on the
/// power-up state.
fn with_alarm(mut miter: Graph, reference: &Reference, flags: &[Literal]) -> Graph {
    let width = reference.output_bits();
    let inputs = miter.inputs().to_vec();
    let free = miter.instantiate(&reference.graph, &inputs).split_off(width);
    let cares = Literal::complement(&free);
    let cares_at_all = miter.any(&cares);
    let cares = cares.iter().chain(&cares).copied().chain(std::iter::repeat(cares_at_all));
    let doubts = flags.iter().zip(cares).map(|(&flag, cares)| miter.and(flag, cares)).collect_vec();
    miter.outputs = vec![miter.any(&doubts)];
    miter
}
