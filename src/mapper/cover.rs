//! Choosing among the chips that the finders propose, by the room that each saves.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::draft::Draft;
use super::pool::Pool;
use super::{compose, find, proof};
use crate::electronics::mapped::WiredChip;
use crate::logic::chips::Stock;
use crate::logic::{Graph, Literal};

/// Room is counted in these parts of a chip.
pub const CHIP: i32 = 24;
const GATE: i32 = CHIP / 4;
const INVERTER: i32 = CHIP / 6;
const REGISTER_BIT: i32 = CHIP / 8;
const MOST_ROUNDS: usize = 8;
/// Weighing a proposal is a walk over the glue. So a finder's proposals times the glue's nodes are kept to this, but for a few.
const MOST_WEIGHING: usize = 1 << 17;
const FEWEST_WEIGHED: usize = 24;
/// Glue of more nodes than this is large. On large glue, a further round is run only if the last removed at least a
/// fifth of it.
pub const MOST_NODES_OF_SMALL_GLUE: usize = 1000;
const LEAST_SHARE_OF_A_ROUND: usize = 5;

/// Chips that are taken or left together. Their pins are signals of a pool, and each output is the signal that it would equal.
pub type Proposal = Vec<WiredChip>;

/// Looks for chips that could do a part of a draft's work.
pub type Finder = fn(&mut Pool, &Draft, Stock) -> Vec<Proposal>;

/// How one try chooses.
#[derive(Clone, Copy)]
pub struct Heuristic {
    /// The least room that a proposal must save.
    pub least_saving: i32,
    /// Whether proposals rank by what each of their chips saves, and not by what they save in all.
    pub is_thrifty: bool,
    /// What shuffles the proposals that save equally much. With none, they stay in the order in which their finder likes them.
    pub seed: Option<u64>,
    /// It is given up once it has more chips than this.
    pub most_chips: usize,
}

impl Heuristic {
    /// Whether a draft with `more` chips has too many.
    fn is_spent(self, draft: &Draft, more: &[WiredChip]) -> bool {
        whole_chips(draft.mapped.chips.iter().chain(more)) > self.most_chips
    }
}

/// How many of some chips are sure to take a package each. Halves may yet be joined, and buffers absorbed.
pub fn whole_chips<'a>(chips: impl Iterator<Item = &'a WiredChip>) -> usize {
    chips.filter(|chip| !find::is_half_a_chip(chip) && !chip.chip_type.can_float()).count()
}

/// The draft with every proposal that saves enough, in rounds, since one chip may uncover another.
pub fn with_proposals(mut draft: Draft, finders: &[Finder], stock: Stock, heuristic: Heuristic) -> Draft {
    let mut pool = draft.pool();
    for _ in 0..MOST_ROUNDS {
        let nodes = draft.mapped.glue.nodes().len();
        let count = (MOST_WEIGHING / nodes).max(FEWEST_WEIGHED);
        let mut proposals =
            finders.iter().flat_map(|finder| widest(finder(&mut pool, &draft, stock), count)).collect_vec();
        if let Some(seed) = heuristic.seed {
            crate::base::Rng::with_seed(seed).shuffle(&mut proposals);
        }
        let (chips, has_learnt) = choose(&mut pool, &draft, proposals, heuristic);
        let has_grown = !chips.is_empty();
        if has_grown {
            draft = draft.with_chips(pool.graph(), chips);
        }
        let left = draft.mapped.glue.nodes().len();
        let is_slow = left > MOST_NODES_OF_SMALL_GLUE.max(nodes - nodes / LEAST_SHARE_OF_A_ROUND);
        if !has_grown && !has_learnt || is_slow || heuristic.is_spent(&draft, &[]) {
            break;
        }
        if has_grown {
            pool = draft.pool();
        }
    }
    draft
}

/// At most so many proposals: those that give the most signals.
fn widest(mut proposals: Vec<Proposal>, count: usize) -> Vec<Proposal> {
    if proposals.len() > count {
        proposals.sort_by_cached_key(|chips| Reverse(claims(chips).count()));
        proposals.truncate(count);
    }
    proposals
}

/// Chooses the best proposals that do not clash, and gives their chips. The flag says whether a failed proof has
/// added a row to the sample, so that another try may do better.
fn choose(
    pool: &mut Pool,
    draft: &Draft,
    proposals: Vec<Proposal>,
    heuristic: Heuristic,
) -> (Vec<WiredChip>, bool) {
    let least_saving = heuristic.least_saving;
    // A chip's logic may glitch, so none may stand before a reset.
    let clean = pool.graph().cone(&draft.asynchronous_sinks());
    let is_allowed =
        |proposal: &Proposal| claims(proposal).all(|signal| !clean[signal.node()] || !pool.is_gate(signal));
    let Some(mut room) = room_with(pool.graph(), draft, &[]) else { return (Vec::new(), false) };
    let ranked = proposals.into_iter().filter(is_allowed).filter_map(|proposal| {
        let saving = room - room_with(pool.graph(), draft, &proposal)?;
        // Proposals for registers compete for the same bits, so they are ranked by their saving per bit.
        let bits: usize = proposal.iter().map(|chip| chip.holds.len()).sum();
        let sharers = if bits == 0 && heuristic.is_thrifty { proposal.len() } else { bits };
        (saving >= least_saving).then_some((CHIP * saving / sharers.max(1) as i32, proposal))
    });

    let (mut taken, mut has_learnt) = (Vec::new(), false);
    for (_, proposal) in ranked.sorted_by_key(|&(merit, _)| Reverse(merit)) {
        if heuristic.is_spent(draft, &taken) {
            break;
        }
        let both = [&taken[..], &proposal].concat();
        let left = room_with(pool.graph(), draft, &both)
            .filter(|left| room - left >= least_saving && !clash(&taken, &proposal));
        let Some(left) = left else { continue };
        if compose::order(pool.graph(), draft.inputs, draft.mapped.chips.iter().chain(&both)).is_none() {
            continue;
        }
        if proof::holds(pool, draft, &proposal) {
            (taken, room) = (both, left);
        } else {
            has_learnt = true;
        }
    }
    (taken, has_learnt)
}

fn claims(chips: &[WiredChip]) -> impl Iterator<Item = Literal> {
    chips.iter().flat_map(|chip| &chip.outputs).map(|&(_, signal)| signal)
}

/// Whether two sets of chips give the same signal, or hold the same bit.
fn clash(first: &[WiredChip], second: &[WiredChip]) -> bool {
    let [signals, others] =
        [first, second].map(|chips| claims(chips).map(Literal::node).collect::<HashSet<_>>());
    let [bits, other_bits] = [first, second].map(|chips| {
        chips.iter().flat_map(|chip| &chip.holds).map(|held| held.register).collect::<HashSet<_>>()
    });
    !signals.is_disjoint(&others) || !bits.is_disjoint(&other_bits)
}

/// An estimate of a draft's room.
pub fn room(draft: &Draft) -> i32 {
    room_with(&draft.mapped.glue, draft, &[]).expect("with no new chip, every signal can be had")
}

/// The part of that which its glue takes.
pub fn room_of_glue(draft: &Draft) -> i32 {
    room(draft) - draft.mapped.chips.iter().map(room_of_chip).sum::<i32>()
}

fn room_of_chip(chip: &WiredChip) -> i32 {
    if find::is_half_a_chip(chip) { CHIP / 2 } else { CHIP }
}

/// A draft's room with some more `chips`, whose pins are signals of `graph`. `None` if one of those would be of no use, or would
/// hide a bit that is read.
fn room_with(graph: &Graph, draft: &Draft, chips: &[WiredChip]) -> Option<i32> {
    let givers = chips.iter().enumerate().flat_map(|(index, chip)| {
        chip.outputs.iter().map(move |&(_, signal)| (signal.node(), (index, signal)))
    });
    let givers: HashMap<usize, Vec<(usize, Literal)>> = givers.into_group_map();
    let is_held =
        |register: usize| chips.iter().flat_map(|chip| &chip.holds).any(|held| held.register == register);
    let (held, waiting): (Vec<_>, Vec<_>) = draft.bits.iter().partition(|bit| is_held(bit.register));
    // Whether a signal is the complement of what a pin or an input gives.
    let needs_inverter = |signal: Literal| match givers.get(&signal.node()) {
        Some(givers) => givers[0].1 != signal,
        None => signal.is_inverted() && signal.value().is_none() && graph.operands(signal.node()).is_empty(),
    };
    let pins = |chip: &WiredChip| chip.inputs.iter().map(|&(_, signal)| signal).collect_vec();

    let mut is_used = chips.iter().map(|chip| !chip.holds.is_empty()).collect_vec();
    let mut pending = draft.mapped.sinks();
    pending.extend(waiting.iter().flat_map(|bit: &&super::draft::Bit| [bit.next, !bit.clear, !bit.set]));
    pending.extend(chips.iter().filter(|chip| !chip.holds.is_empty()).flat_map(pins));
    let mut inverted: HashSet<usize> =
        pending.iter().filter(|&&signal| needs_inverter(signal)).map(|signal| signal.node()).collect();
    let (mut seen, mut gates) = (FixedBitSet::with_capacity(graph.nodes().len()), 0);
    while let Some(signal) = pending.pop() {
        if seen.put(signal.node()) {
            continue;
        }
        let read = match givers.get(&signal.node()) {
            Some(givers) => givers
                .iter()
                .filter(|&&(index, _)| !std::mem::replace(&mut is_used[index], true))
                .flat_map(|&(index, _)| pins(&chips[index]))
                .collect(),
            None => graph.operands(signal.node()).to_vec(),
        };
        let is_gate = !givers.contains_key(&signal.node()) && !read.is_empty();
        gates += i32::from(is_gate);
        // A NOR takes two complements as they are.
        if !is_gate || !read.iter().all(|&operand| needs_inverter(operand)) {
            inverted.extend(
                read.iter().filter(|&&operand| needs_inverter(operand)).map(|operand| operand.node()),
            );
        }
        pending.extend(read);
    }

    let hides_a_read_bit =
        held.iter().any(|bit| seen[bit.now.node()] && !givers.contains_key(&bit.now.node()));
    let packages: i32 = draft.mapped.chips.iter().chain(chips).map(room_of_chip).sum();
    (is_used.iter().all(|&is_used| is_used) && !hides_a_read_bit).then(|| {
        packages + GATE * gates + INVERTER * inverted.len() as i32 + REGISTER_BIT * waiting.len() as i32
    })
}
