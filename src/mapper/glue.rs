//! What is left between the chips, as few packages of gates as a search finds.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::Job;
use super::draft::Draft;
use crate::base::{Result, Shortage};
use crate::electronics::mapped::Mapped;
use crate::host::Host;
use crate::host::yosys::mapping::{self, CHIP_AREA};
use crate::logic::{Circuit, Graph, Interface, Literal, Lut, Node, Port};
use crate::minimize::{Cost, Request, in_cells, minimize};
use crate::spec::{Behaviour, Reference, Spec};

/// Past this, a board is refused rather than listed.
const MOST_CHIPS: usize = 2000;
/// Logic of more nodes than this is mapped by Yosys first: where a search follows, and where none does.
const MOST_NODES_SEARCHED_ALONE: usize = 150;
const MOST_NODES_LEFT_ALONE: usize = 32;
/// The search is told of the states that cannot occur only if it then has no more inputs than this.
const MOST_INPUTS_WITH_INVARIANTS: usize = 16;

/// Packages of the job's stock. If that cannot make every function, it may still make what is needed, and packing will tell.
pub fn cost(job: &Job) -> Cost {
    Cost::of_stock(job.stock).unwrap_or_else(Cost::chips)
}

/// Clockless `logic` that meets a specification, as gates of chips.
pub fn in_gates(host: &dyn Host, job: &Job, spec: &Spec, logic: &Graph) -> Result<Graph> {
    let most_nodes = if job.effort == Some(0) { MOST_NODES_LEFT_ALONE } else { MOST_NODES_SEARCHED_ALONE };
    let gates = logic.to_gates();
    let start = if gates.nodes().len() - gates.inputs().len() > most_nodes {
        by_yosys(host, logic, &gates)?
    } else {
        gates
    };
    Ok(searched(host, job, spec, &start))
}

/// The smaller of some `logic` in the job's stock, and what a search makes of it.
pub fn searched(host: &dyn Host, job: &Job, spec: &Spec, logic: &Graph) -> Graph {
    let count = |graph: &Graph| Mapped::of_gates(graph).count(job.stock).unwrap_or(usize::MAX);
    let start = in_cells(logic, cost(job));
    let request = Request::on_the_way(cost(job), job.effort).filter(|_| count(&start) > 0);
    let found = request.and_then(|request| minimize(spec, &start, request, host)).map(|found| found.graph);
    found.filter(|found| count(found) <= count(&start)).unwrap_or(start)
}

fn by_yosys(host: &dyn Host, logic: &Graph, gates: &Graph) -> Result<Graph> {
    refuse_hopeless(host, gates)?;
    let (graph, area) =
        mapping::to_gates(host, &Circuit::from_graph("glue", "", &interface_of(logic), logic)?)?;
    match area.div_ceil(CHIP_AREA) {
        needed if needed > MOST_CHIPS => {
            Err(Shortage::Limit { needed, resource: "chips", limit: MOST_CHIPS }.into())
        }
        _ => Ok(graph),
    }
}

/// Refuses at once a graph that a careful mapping would not bring within the limit either.
fn refuse_hopeless(host: &dyn Host, gates: &Graph) -> Result<()> {
    /// A careful mapping of a large circuit saves less than this share of the estimate.
    const MOST_SAVED: f64 = 0.3;
    /// No chip holds fewer two-input gates than this.
    const GATES_IN_A_CHIP: usize = 4;
    if gates.nodes().len() > GATES_IN_A_CHIP * MOST_CHIPS {
        let needed = mapping::estimate_chips(host, gates)?;
        if needed as f64 * (1.0 - MOST_SAVED) > MOST_CHIPS as f64 {
            return Err(Shortage::Limit {
                needed,
                resource: "chips, by a quick estimate",
                limit: MOST_CHIPS,
            }
            .into());
        }
    }
    Ok(())
}

fn interface_of(logic: &Graph) -> Interface {
    Interface::clockless(
        vec![Port::new("sources", logic.inputs().len())],
        vec![Port::new("sinks", logic.outputs.len())],
    )
}

/// A draft in which every bit has its chip, with its glue as gates of chips.
///
/// Gates that a search has chosen may glitch, so those before an asynchronous pin keep the structure that they were written in.
pub fn finish(host: &dyn Host, job: &Job, draft: &Draft) -> Result<Mapped> {
    let old = &draft.mapped.glue;
    let mut glue = Graph::default();
    let inputs = glue.add_inputs(old.inputs().len());
    let mut names: HashMap<Literal, Literal> = old.inputs().iter().copied().zip(inputs.clone()).collect();
    names.extend([Literal::FALSE, Literal::TRUE].map(|constant| (constant, constant)));

    let clean = draft
        .asynchronous_sinks()
        .into_iter()
        .filter(|sink| !names.contains_key(sink))
        .unique()
        .collect_vec();
    names.extend(clean.iter().copied().zip(glue.embed(&in_cells(&old.opened(&clean), cost(job)), &inputs)));
    let sinks =
        draft.mapped.sinks().into_iter().filter(|sink| !names.contains_key(sink)).unique().collect_vec();
    if !sinks.is_empty() {
        let (places, spec, logic) = problem(draft, &sinks);
        let gates = in_gates(host, job, &spec, &logic)?;
        names.extend(
            sinks
                .into_iter()
                .zip(glue.embed(&gates, &places.iter().map(|&place| inputs[place]).collect_vec())),
        );
    }

    let mut mapped = draft.mapped.clone();
    mapped.signals_mut().for_each(|signal| *signal = names[signal]);
    glue.outputs = std::mem::take(&mut mapped.glue.outputs);
    mapped.glue = glue;
    Ok(with_inverted_outputs(mapped))
}

/// The places of the glue's inputs that some `sinks` need, what those must be, and their logic on just those inputs.
fn problem(draft: &Draft, sinks: &[Literal]) -> (Vec<usize>, Spec, Graph) {
    let glue = &draft.mapped.glue;
    let support = |roots: &[Literal]| {
        let cone = glue.cone(roots);
        glue.inputs().iter().positions(|input| cone[input.node()]).collect_vec()
    };
    let is_on_a_pin = |signal: &Literal| {
        draft
            .mapped
            .chips
            .iter()
            .flat_map(|chip| &chip.outputs)
            .any(|(_, output)| output.node() == signal.node())
    };
    let mut conditions = Vec::new();
    for known in draft.invariants.iter().filter(|known| known.state.iter().all(is_on_a_pin)) {
        if support(&[sinks, &conditions, &[known.matters]].concat()).len() <= MOST_INPUTS_WITH_INVARIANTS {
            conditions.push(known.matters);
        }
    }
    let places = support(&[sinks, &conditions].concat());
    let narrowed = |roots: &[Literal]| {
        glue.opened(roots).with_inputs(|graph| {
            let inputs = (0..glue.inputs().len())
                .map(|place| if places.contains(&place) { graph.add_inputs(1)[0] } else { Literal::FALSE });
            inputs.collect()
        })
    };

    let mut reference = narrowed(&[sinks, &conditions].concat());
    let conditions = reference.outputs.split_off(sinks.len());
    let is_impossible = !reference.all(&conditions);
    // Drivers must not meet even in a state that should not occur.
    let pins = draft.mapped.chips.iter().flat_map(|chip| &chip.inputs);
    let enables = pins.filter(|(pin, _)| pin.contains("OE")).map(|&(_, signal)| signal).collect_vec();
    reference
        .outputs
        .extend(sinks.iter().map(|sink| if enables.contains(sink) { Literal::FALSE } else { is_impossible }));
    let logic = narrowed(sinks);
    (
        places.clone(),
        Spec::new(interface_of(&logic), Behaviour::Reference(Arc::new(Reference::new(reference)))),
        logic,
    )
}

/// Takes out each inverter on an output whose chip has the complement on another pin.
fn with_inverted_outputs(mut mapped: Mapped) -> Mapped {
    let mut complements = HashMap::new();
    for chip in &mut mapped.chips {
        for (pin, signal) in chip
            .outputs
            .clone()
            .into_iter()
            .filter(|(pin, _)| chip.chip_type.has_pin(&format!("/{pin}")))
            .collect_vec()
        {
            complements.insert(Node::Lut(Lut::new(&[signal], 0b01)), mapped.glue.inputs().len());
            chip.outputs.push((format!("/{pin}"), mapped.glue.add_inputs(1)[0]));
        }
    }
    let signals = mapped.signals_mut().map(|signal| *signal).collect_vec();
    let mut old = mapped.glue.clone();
    old.outputs = signals;
    let mut glue =
        old.rebuilt(|graph, node, operands| match (complements.get(&old.nodes()[node]), old.nodes()[node]) {
            (Some(&place), _) => graph.inputs()[place],
            (None, Node::Lut(lut)) => graph.lut(Lut::new(operands, lut.truth)),
            (None, other) => unreachable!("{other:?} is no part of a chip"),
        });
    mapped.signals_mut().zip_eq(&glue.outputs).for_each(|(signal, &new)| *signal = new);
    glue.outputs = std::mem::take(&mut mapped.glue.outputs);
    mapped.glue = glue;
    mapped
}
