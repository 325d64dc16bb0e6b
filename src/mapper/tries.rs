//! Several tries at covering a circuit with chips. An estimate cannot tell how gates will fall into packages, so each chooses in its own way.

use itertools::Itertools;
use rayon::prelude::*;

use super::cover::{self, CHIP, Heuristic};
use super::draft::Draft;
use super::reachable::Invariant;
use super::{Job, buffers, find, flip_flops, sharing};
use crate::base::Result;
use crate::logic::Graph;
use crate::logic::chips::Stock;
use crate::prover::{self, sweep};

/// In a circuit of more nodes, no chips are looked for but plain registers.
pub const MOST_NODES: usize = 30_000;
/// The node limit where a rival board exists, so that only a mapping of a few chips would be of use.
const MOST_NODES_WITH_A_RIVAL: usize = 6000;
/// Where the glue takes no more room than this, it is quickly searched and one gate may decide, so ties are broken in more ways.
const MOST_ROOM_FOR_SHUFFLES: i32 = 2 * CHIP;
const MOST_NODES_FOR_SHUFFLES: usize = 300;
const SHUFFLES: u64 = 4;
const SWEEP_STEPS: u64 = 1 << 18;

/// Different drafts, in each of which every bit has its chip. One is of gates alone.
pub fn drafts(job: &Job, gates: &Graph, invariants: &[Invariant]) -> Result<Vec<Draft>> {
    // A circuit that comes with the result of a long search is not searched again, unless an effort was asked for.
    let is_settled = job.known.is_some() && job.effort.is_none();
    let most_nodes = if job.most_chips.is_some() { MOST_NODES_WITH_A_RIVAL } else { MOST_NODES };
    let is_searched = gates.nodes().len() <= most_nodes && !is_settled;
    let start = Draft::new(job, gates, invariants);
    let starts = buffers::with_pads(if is_searched { swept(start) } else { start }, job.pads, job.stock);
    let nodes = starts[0].mapped.glue.nodes().len();
    let tried = |heuristics: Vec<Heuristic>| -> Vec<Result<Draft>> {
        let pairs = itertools::iproduct!(&starts, heuristics).collect_vec();
        pairs.into_par_iter().flat_map(|(start, heuristic)| covered(start, job.stock, heuristic)).collect()
    };

    let mut tries = if is_searched { tried(first_heuristics(job, nodes)) } else { Vec::new() };
    let has_little_glue = tries
        .iter()
        .flatten()
        .any(|draft| (1..=MOST_ROOM_FOR_SHUFFLES).contains(&cover::room_of_glue(draft)));
    tries.push(flip_flops::with_plain_registers(&starts[0], job.stock));
    if tries.iter().all(Result::is_err) {
        return tries.into_iter().collect();
    }
    let smallest_first = tries.into_iter().flatten().sorted_by_cached_key(cover::room);
    let mut drafts = smallest_first.unique_by(|draft| (types(draft), cover::room(draft))).collect_vec();
    if has_little_glue && nodes <= MOST_NODES_FOR_SHUFFLES {
        let shuffled = tried(shuffled_heuristics(job)).into_iter().flatten();
        drafts.extend(shuffled.filter(|draft| cover::room_of_glue(draft) <= MOST_ROOM_FOR_SHUFFLES));
    }
    Ok(drafts
        .into_iter()
        .unique_by(|draft| (types(draft), draft.mapped.glue.nodes().to_vec(), draft.sinks()))
        .collect())
}

fn heuristic(job: &Job, least_saving: i32) -> Heuristic {
    Heuristic {
        least_saving,
        is_thrifty: false,
        seed: None,
        most_chips: job.most_chips.unwrap_or(usize::MAX),
    }
}

/// The heuristics to try first. Large glue gets only two, to save time.
fn first_heuristics(job: &Job, nodes: usize) -> Vec<Heuristic> {
    let mut heuristics = vec![heuristic(job, 0), Heuristic { is_thrifty: true, ..heuristic(job, CHIP / 2) }];
    if nodes <= cover::MOST_NODES_OF_SMALL_GLUE {
        heuristics.extend([-CHIP / 3, CHIP, 2 * CHIP].map(|least_saving| heuristic(job, least_saving)));
    }
    heuristics
}

fn shuffled_heuristics(job: &Job) -> Vec<Heuristic> {
    let pairs = itertools::iproduct!(0..SHUFFLES, [CHIP, 2 * CHIP]);
    pairs.map(|(seed, least_saving)| Heuristic { seed: Some(seed), ..heuristic(job, least_saving) }).collect()
}

fn types(draft: &Draft) -> Vec<&'static str> {
    draft.mapped.chips.iter().map(|chip| chip.chip_type.number).sorted().collect()
}

/// The draft with its equal signals merged.
fn swept(draft: Draft) -> Draft {
    draft.transformed(|glue| sweep::swept(&glue, &prover::after_steps(SWEEP_STEPS))).transformed(|glue| glue)
}

/// What one try makes of a draft that has no chips but for its pads: as it is, and with buses that registers share, if they can.
fn covered(start: &Draft, stock: Stock, heuristic: Heuristic) -> Vec<Result<Draft>> {
    let with_words = cover::with_proposals(start.clone(), find::REGISTERS, stock, heuristic);
    match flip_flops::with_plain_registers(&with_words, stock) {
        Ok(with_bits) => {
            let with_buses = sharing::with_shared_buses(&with_bits).map(swept);
            let drafts = std::iter::once(with_bits).chain(with_buses);
            drafts.map(|draft| Ok(cover::with_proposals(draft, find::LOGIC, stock, heuristic))).collect()
        }
        Err(error) => vec![Err(error)],
    }
}
