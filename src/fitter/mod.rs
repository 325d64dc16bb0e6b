//! From a circuit to the fewest GALs.
//!
//! Each output and each register gets a cell, which is a sum of products. If every sum can be made straight from the inputs and the
//! registers, and one chip holds them all, that is the answer. Otherwise gates of the circuit become inner nodes, and annealing
//! moves cells between chips, and splits and collapses them, until no chip is overloaded.

mod anneal;
mod collapse;
mod fixed;
mod load;
mod logic;
mod partition;
mod programs;
mod sum;

use itertools::Itertools;
use rayon::prelude::*;

pub use fixed::{PinChoice, choices_by_signal};
pub use programs::Fit;

use crate::base::text::grouped;
use crate::base::{Error, Progress, Result, Shortage, invalid};
use crate::electronics::gal::{Architecture, GalChip, PinNames};
use crate::electronics::mapped::Mapped;
use crate::logic::{Labelled, Literal};
use crate::mapper::flattened;
use crate::minimize::{Cost, Request, minimize};
use crate::spec::Spec;
use collapse::Limits;
use fixed::FixedPins;
use logic::{Logic, Root};
use partition::{Partition, Rules};
use sum::Sums;

pub const MOST_GALS: usize = 64;
/// Logic of more gates is not broken into inner nodes.
const MOST_GATES: usize = 30_000;
/// Of all the starts, so many are annealed.
const STARTS_ANNEALED: usize = 2;
const USUAL_EFFORT: u32 = 20;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The circuit, with its pads open. Its registers' initial values are its start state.
    pub logic: &'a Labelled,
    pub spec: &'a Spec,
    /// Whether all registers must come up in the start state, even those that the specification leaves to a reset.
    pub comes_up_started: bool,
    /// `None` for the smallest that will do.
    pub chip: Option<&'static GalChip>,
    pub pins: &'a [PinChoice],
    pub effort: Option<u32>,
    /// The same circuit in other gates, if a long search has been spent on that.
    pub known: Option<&'a Mapped>,
}

/// The fewest and smallest chips that are found for a job. It is up to the caller to check them.
pub fn fit(progress: &dyn Progress, job: &Job) -> Result<Fit> {
    let names = PinNames::of(&job.spec.interface);
    let logic = Logic::of(job, &names)?;
    let fixed = FixedPins::new(job.pins, &names, &logic)?;
    let rules = usable_architectures(job, &logic, &fixed)?
        .into_iter()
        .map(|architecture| Rules { logic: &logic, fixed: &fixed, architecture })
        .collect_vec();
    let finished = |rules: Rules, partition: &Partition| programs::of(rules, partition, job.chip, &names);

    let flat = rules.iter().filter_map(|&rules| Some((rules, Partition::flat(rules)?))).collect_vec();
    if let Some((rules, partition)) = flat.iter().find(|(_, partition)| partition.fits()) {
        return Ok(finished(*rules, partition));
    }
    let (&largest, smaller) = rules.split_last().expect("some architecture is usable");
    let structures = structures(progress, job, largest)?;
    let (logic, partition) = search(progress, job, largest, &structures)?;
    // Whoever chooses pins has a socket in mind, and does not want a second chip for that.
    let is_one_if_free = || fit(progress, &Job { pins: &[], ..*job }).is_ok_and(|free| free.gals.len() == 1);
    if partition.chips.len() > 1 && !job.pins.is_empty() && is_one_if_free() {
        let complaint = flat.last().and_then(|(rules, partition)| partition.complaint(*rules));
        let complaint = complaint.unwrap_or("the inner nodes find no pins".into());
        return Err(invalid!("{complaint}; it fits one chip if you leave out or move some of --pin"));
    }
    let is_worth_a_try = |rules: &&Rules| {
        partition.chips.len() == 1
            && partition.macrocells() <= rules.architecture.macrocells()
            && rules.least_chips() == 1
    };
    for &rules in smaller.iter().filter(is_worth_a_try) {
        if let Ok((logic, partition)) = search(progress, job, rules, &structures)
            && partition.chips.len() == 1
        {
            return Ok(finished(Rules { logic: &logic, ..rules }, &partition));
        }
    }
    Ok(finished(Rules { logic: &logic, ..largest }, &partition))
}

/// The architectures that have what the circuit and its fixed pins need, the smaller first.
fn usable_architectures(job: &Job, logic: &Logic, fixed: &FixedPins) -> Result<Vec<Architecture>> {
    let asked = job.chip.map_or(Architecture::ALL.into(), |chip| vec![chip.architecture]);
    let (usable, mut refusals): (Vec<Architecture>, Vec<Error>) = asked
        .into_iter()
        .map(|architecture| {
            logic.require_resets_of(architecture).and(fixed.require_on(architecture)).map(|()| architecture)
        })
        .partition_result();
    refusals.pop().filter(|_| usable.is_empty()).map_or(Ok(usable), Err)
}

/// The circuit in its own gates, and in any others that may fall into fewer cells.
fn structures(progress: &dyn Progress, job: &Job, rules: Rules) -> Result<Vec<Logic>> {
    let gates = rules.logic.gates();
    if gates > MOST_GATES {
        let shortage =
            Shortage::Limit { needed: gates, resource: "gates for inner nodes", limit: MOST_GATES };
        return Err(Error::from(shortage).at(hardest(rules)));
    }
    let interface = &job.spec.interface;
    let request =
        Request::on_the_way(Cost::Gate, job.effort.map(|effort| effort / 2).or(Some(USUAL_EFFORT / 2)));
    let minimised = request
        .filter(|_| !interface.is_clocked() && !interface.has_pads() && job.known.is_none())
        .and_then(|request| minimize(job.spec, &job.logic.graph, request, progress))
        .map(|found| found.graph);
    let known = job.known.map(|known| flattened(known, job.logic.graph.inputs().len())).transpose()?;
    let others = known.iter().chain(&minimised).map(|graph| rules.logic.with_outputs_of(graph));
    Ok([rules.logic.clone()].into_iter().chain(others).collect())
}

/// The partition with the fewest chips that annealing finds from any of the `structures`, and the logic that it is of.
fn search(
    progress: &dyn Progress,
    job: &Job,
    rules: Rules,
    structures: &[Logic],
) -> Result<(Logic, Partition)> {
    let _working = progress.start("fitting", None);
    let starts = Limits::for_starts(rules.architecture).into_iter().flat_map(|limits| {
        let in_sums = rules.logic.with_long_sums_in_groups_of(limits.terms);
        structures.iter().cloned().chain(in_sums).map(move |logic| (logic, limits))
    });
    let packed = starts.collect_vec().into_par_iter().map(|(logic, limits)| {
        let rules = Rules { logic: &logic, ..rules };
        let cells = collapse::cells(&logic, rules.architecture, limits)?;
        require_few_enough(cells.len().div_ceil(2 * rules.architecture.macrocells()), cells.len(), rules)?;
        let partition = Partition::packed(rules, cells);
        Ok((logic, partition))
    });
    let (packed, mut refusals): (Vec<(Logic, Partition)>, Vec<Error>) =
        packed.collect::<Vec<Result<_>>>().into_iter().partition_result();

    let likeliest = packed.into_iter().sorted_by_key(|(_, partition)| partition.rank()).take(STARTS_ANNEALED);
    let annealed = likeliest.collect_vec().into_par_iter().map(|(logic, start)| {
        let partition =
            anneal::fewest_chips(Rules { logic: &logic, ..rules }, start, job.effort.unwrap_or(USUAL_EFFORT));
        (logic, partition)
    });
    let best = annealed
        .collect::<Vec<_>>()
        .into_iter()
        .min_by_key(|(_, partition)| (!partition.fits(), partition.chips.len(), partition.cost_with_delay()));
    let (logic, partition) = best.ok_or_else(|| refusals.remove(0))?;
    let rules = Rules { logic: &logic, ..rules };
    require_few_enough(partition.chips.len(), partition.macrocells(), rules)?;
    match partition.complaint(rules) {
        Some(complaint) => {
            Err(invalid!("{complaint}; leave out or move some of --pin, or give a greater --effort"))
        }
        None => Ok((logic, partition)),
    }
}

fn require_few_enough(chips: usize, macrocells: usize, rules: Rules) -> Result<()> {
    if chips <= MOST_GALS {
        return Ok(());
    }
    let needed = chips.max(macrocells.div_ceil(rules.architecture.macrocells()));
    Err(Error::from(Shortage::Limit { needed, resource: "GALs", limit: MOST_GALS }).at(hardest(rules)))
}

/// Says which sum is furthest from fitting a macrocell, or else how many macrocells are needed.
fn hardest(Rules { logic, architecture, .. }: Rules) -> String {
    /// Products are counted up to so many.
    const COUNTED: usize = 2000;
    let mut sums = Sums::new(logic, architecture);
    let (most_reads, most_terms) = (sums.limits.reads, sums.limits.terms);
    let support = |root: &Root| logic.support(root.value);
    let mut by_support =
        logic.roots.iter().sorted_by_cached_key(|root| (support(root).len(), root.role)).rev();
    let Some(root) = by_support.find(|root| sums.flat_cell(root).is_none()) else {
        let (count, macrocells) = (logic.least_macrocells(), architecture.macrocells());
        return format!(
            "the outputs and registers need {} pins with macrocells, and a {architecture} has {macrocells}",
            grouped(count)
        );
    };
    let (name, leaves) = (logic.name(root.role), support(root));
    if leaves.len() > most_reads {
        return format!(
            "{name} needs {} pins for what it reads, and a {architecture} has {most_reads}",
            leaves.len()
        );
    }
    let function = logic.care_sets(root.value, Literal::FALSE, &leaves);
    let counts = [false, true].map(|inverts| function.clone().inverted_if(inverts).irredundant(COUNTED));
    let count =
        counts.iter().flatten().map(Vec::len).min().map_or(format!("over {}", grouped(COUNTED)), grouped);
    format!("{name} needs {count} product terms, and no pin of a {architecture} has more than {most_terms}")
}
