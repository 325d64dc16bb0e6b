//! From a circuit to the 74-series chips that a person would pick.
//!
//! The circuit starts as glue alone. Finders look for counters, registers, adders and so on by what its signals do on a
//! sample, and propose chips for them. Those that save room are proved and taken. The minimiser then works on the glue that
//! is left. That is done several times, more or less eagerly and once with gates alone, and the fewest packages win.

mod buffers;
mod compose;
mod cover;
mod draft;
mod find;
mod flip_flops;
mod glue;
mod pool;
mod proof;
mod reachable;
mod resubstitute;
mod rows;
mod sharing;
#[cfg(test)]
mod tests;
mod tries;

use std::collections::HashMap;

use itertools::Itertools;

use crate::base::{Result, Shortage, invalid};
use crate::electronics::mapped::Mapped;
use crate::host::Host;
use crate::logic::chips::Stock;
use crate::logic::{BitName, Graph, Labelled, Literal, PadBit};
use crate::spec::Spec;
use crate::verify::{is_quickly_proved, require_right_to_build};
use compose::Composed;
use cover::CHIP;
use draft::Draft;
use reachable::Invariant;

/// The largest factor by which the minimiser is expected to shrink glue below its estimate: with few inputs, and with
/// many.
const MOST_SHRINKING: [i32; 2] = [5, 2];
const FEW_INPUTS: usize = 20;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The circuit, with its pads open. Its registers' initial values are its start state.
    pub logic: &'a Labelled,
    /// What it must do from power-up.
    pub spec: &'a Spec,
    pub pads: &'a [PadBit],
    pub has_power_on_reset: bool,
    pub stock: Stock,
    pub effort: Option<u32>,
    /// The circuit as chips, if a long search has been spent on that.
    pub known: Option<&'a Mapped>,
    /// A mapping of more chips than this would be of no use, so the job may fail at once if it cannot expect fewer.
    pub most_chips: Option<usize>,
}

pub struct Mapping {
    pub mapped: Mapped,
    /// The signals that equal a register or a wire of the circuit, each with whether it is the complement of that.
    pub names: HashMap<Literal, (BitName, bool)>,
}

/// The fewest chips that are found for a job. They have been checked against its specification.
pub fn map(host: &dyn Host, job: &Job) -> Result<Mapping> {
    let graph = &job.logic.graph;
    let gates = as_gates(graph);
    let has_start = job.has_power_on_reset || job.spec.interface.resets().next().is_some();
    let invariants = if has_start && gates.nodes().len() <= tries::MOST_NODES {
        reachable::invariants(&with_controls(&gates, graph.outputs.len()))
    } else {
        Vec::new()
    };
    let (mut mapped, mut composed) = fewest_chips(host, job, &gates, &invariants)?;
    // A board that counts on its invariants is harder to prove, and without a power-on reset they may not hold.
    if !invariants.is_empty() && !is_quickly_proved(job.spec, &composed.graph, !job.has_power_on_reset) {
        (mapped, composed) = fewest_chips(host, job, &gates, &[])?;
    }
    require_right_to_build(job.spec, &composed.graph)?;
    Ok(Mapping { mapped, names: composed.names(job.logic) })
}

/// Plain registers, buffers and gates alone, for a circuit whose real work ROMs do. The job's specification is not asked.
pub fn map_plainly(host: &dyn Host, job: &Job) -> Result<Mapping> {
    let draft =
        buffers::with_pads(Draft::new(job, &as_gates(&job.logic.graph), &[]), job.pads, job.stock).remove(0);
    let (mapped, composed) = finished(host, job, &flip_flops::with_plain_registers(&draft, job.stock)?)?;
    Ok(Mapping { mapped, names: composed.names(job.logic) })
}

/// Clockless chips and their glue as one graph. The circuit has so many `inputs`.
pub fn flattened(mapped: &Mapped, inputs: usize) -> Result<Graph> {
    let mut circuit = Graph::default();
    circuit.add_inputs(inputs);
    Ok(Composed::of(mapped, &circuit, &[]).ok_or_else(|| invalid!("the chips lie in a loop"))?.graph)
}

/// A graph as ANDs and XORs, with the controls of its registers as its last outputs.
fn as_gates(graph: &Graph) -> Graph {
    let mut graph = graph.clone();
    graph.outputs.extend(graph.controls());
    graph.to_gates()
}

/// Those controls back on the registers. The graph has so many `outputs` of its own.
fn with_controls(gates: &Graph, outputs: usize) -> Graph {
    let mut graph = gates.clone();
    for (register, pins) in
        graph.registers.iter_mut().zip(graph.outputs.split_off(outputs).into_iter().tuples())
    {
        (register.clear, register.set) = pins;
    }
    graph
}

fn fewest_chips(
    host: &dyn Host,
    job: &Job,
    gates: &Graph,
    invariants: &[Invariant],
) -> Result<(Mapped, Composed)> {
    let mut best: Option<(usize, (Mapped, Composed))> = None;
    if let Some(known) = job.known.filter(|_| job.stock == Stock::ALL) {
        let composed = Composed::of(known, &job.logic.graph, job.pads).expect("known chips lie in no loop");
        // A search of the usual length would not do better.
        if job.effort.is_none() {
            return Ok((known.clone(), composed));
        }
        best = Some((known.count(job.stock)?, (known.clone(), composed)));
    }
    let mut failure = None;
    for draft in tries::drafts(job, gates, invariants)? {
        let most_chips = best.as_ref().map(|(count, _)| count.saturating_sub(1)).or(job.most_chips);
        let least = least_chips(job, &draft);
        if let Some(limit) = most_chips.filter(|&limit| least > limit) {
            failure.get_or_insert(Shortage::Limit { needed: least, resource: "chips", limit }.into());
            continue;
        }
        match finished(host, job, &draft).and_then(|mapping| Ok((mapping.0.count(job.stock)?, mapping))) {
            Ok(found) if best.as_ref().is_none_or(|(count, _)| found.0 < *count) => best = Some(found),
            Ok(_) => {}
            Err(error) => failure = Some(error),
        }
    }
    best.map(|(_, mapping)| mapping).ok_or_else(|| failure.expect("there is always a draft of gates alone"))
}

/// The fewest chips that a draft can be expected to come to.
fn least_chips(job: &Job, draft: &Draft) -> usize {
    let chips = cover::whole_chips(draft.mapped.chips.iter());
    let gates = cover::room_of_glue(draft);
    let shrinking = MOST_SHRINKING[usize::from(job.logic.graph.sources().len() > FEW_INPUTS)];
    // Gates alone always have their try against other chips, unless they are too wide for the minimiser to see whole.
    let is_owed_a_try =
        draft.mapped.chips.is_empty() && job.most_chips.is_none() && shrinking == MOST_SHRINKING[0];
    chips + if is_owed_a_try { usize::from(gates > 0) } else { (gates / shrinking / CHIP) as usize }
}

fn finished(host: &dyn Host, job: &Job, draft: &Draft) -> Result<(Mapped, Composed)> {
    let graph = &job.logic.graph;
    let mut draft = draft.clone();
    find::join_halves(&mut draft.mapped.chips);
    buffers::absorb(&mut draft.mapped, job.stock)?;
    let compose = |mut mapped: Mapped| {
        drop_unread_outputs(&mut mapped, draft.inputs);
        Composed::of(&mapped, graph, job.pads).map(|composed| (mapped, composed))
    };
    // With no chips, the glue is the whole circuit, and has all the freedom that its specification leaves.
    let is_all_glue = draft.mapped.chips.is_empty() && job.pads.is_empty();
    let mapped = match job.known {
        Some(known) if is_all_glue => {
            Mapped::of_gates(&glue::searched(host, job, job.spec, &flattened(known, graph.inputs().len())?))
        }
        None if is_all_glue => Mapped::of_gates(&glue::in_gates(host, job, job.spec, graph)?),
        _ => glue::finish(host, job, &draft)?,
    };
    // The search does not know what the chips do, and may have fed one's output back to it.
    match compose(mapped) {
        Some(mapping) => Ok(mapping),
        None => compose(glue::finish(host, &Job { effort: Some(0), ..*job }, &draft)?).ok_or_else(|| {
            invalid!("the chips that were found lie in a loop; try another --effort, or --style classic")
        }),
    }
}

/// Leaves open each output that nothing reads, unless it shows a bit of the state or is one of the first so many `inputs`, a pad.
fn drop_unread_outputs(mapped: &mut Mapped, inputs: usize) {
    let is_read = mapped.glue.cone(&mapped.sinks());
    for chip in &mut mapped.chips {
        let state_pins = (0..chip.holds.len()).map(|bit| chip.state_pin(bit)).collect_vec();
        chip.outputs.retain(|(pin, signal)| {
            is_read[signal.node()]
                || state_pins.contains(pin)
                || mapped.glue.inputs()[..inputs].contains(signal)
        });
    }
    mapped.chips.retain(|chip| !chip.outputs.is_empty() || !chip.holds.is_empty());
}
