//! The whole search: many chains from different starts, of which the better half goes on after each round.
//!
//! Each run has its own seed and its own count of steps, so the result does not depend on how many threads there are.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::budget::Budget;
use super::convert::convert;
use super::cost::Cost;
use super::goal::{Goal, Problem};
use super::network::{Network, Wire};
use super::passes::{Chain, Pass, Task, Watcher};
use super::starts::{self, Start};
use super::structure::Table;
use super::{Purpose, Request, exact};
use crate::base::Rng;

/// No start is made that has more cells. With 2^13 rows, an editor then holds 8 MiB of values.
const MOST_CELLS: usize = 4000;
/// A start with so many times the cells of another would not catch up.
const MOST_HANDICAP: usize = 6;
/// The first round has at least so many chains, and so many of them start afresh.
const FEWEST_CHAINS: usize = 10;
const FRESH_CHAINS: usize = 4;
/// The first round takes a fifth of the steps. Each later one has so many chains, and so many sixteenths of the rest.
const LATER_ROUNDS: [(usize, u64); 6] = [(6, 2), (4, 2), (4, 2), (2, 2), (2, 3), (2, 5)];
/// A chain from another start than the best one's is favoured if it is at most so many times as large.
const CATCHING_UP: f64 = 1.35;
/// The best chain goes on twice, once so much hotter and once so much cooler.
const HEAT_STEP: f32 = 1.3;
/// With more blocks of rows than this, a diagram or a sum of products would take too long to make.
const MOST_BLOCKS_FOR_STARTS: usize = 256;
/// However small the effort, a search that was asked for has so many steps to find a table's structure in.
const STRUCTURE_STEPS_FOR_A_ROW: u64 = 2500;
/// A proof is tried unasked for a network of up to so many cells.
const MOST_CELLS_FOR_A_QUICK_PROOF: usize = 7;

pub struct Found {
    /// The smallest network, with the words for the start that led to it.
    pub best: Start,
    pub lower_bound: usize,
}

/// The smallest network that is found. It is no larger than `own`, which must be right. `None` if no start is small enough.
pub fn search(problem: Problem, own: &Start, request: Request, watcher: Watcher) -> Option<Found> {
    let inputs = problem.inputs;
    let (problem, kept) = problem.narrowed();
    let places = (0..inputs).map(|input| kept.binary_search(&input).map_or(Wire::plain(0), Wire::input));
    let own = Start { network: own.network.fed_by(kept.len(), places), origin: own.origin.clone() };
    let mut found = search_narrowed(problem, &own, request, watcher)?;
    found.best.network = found.best.network.fed_by(inputs, kept.into_iter().map(Wire::input));
    Some(found)
}

fn search_narrowed(problem: Problem, own: &Start, request: Request, watcher: Watcher) -> Option<Found> {
    let Request { cost, mut steps, seed, purpose } = request;
    let goal = Goal::whole(&problem.into());
    let mut seeds = Rng::with_seed(seed);
    let per_row = if purpose == Purpose::OnTheWay { 0 } else { STRUCTURE_STEPS_FOR_A_ROW };
    let structure_steps = (steps / 8).max(per_row * goal.problem.rows.len() as u64);
    let mut known = Table::of(&goal.problem, MOST_CELLS)
        .map_or(Vec::new(), |table| table.starts(structure_steps, &mut seeds));
    known.push(own.clone());
    let contest = |cost: Cost, steps: u64| Contest {
        goal: &goal,
        cost,
        steps,
        purpose,
        lower_bound: exact::lower_bound(&goal.problem, cost),
        watcher,
    };
    if cost != Cost::Gate {
        // Counting gates first finds the exclusive ors and the shared terms, which the other costs hide.
        let in_gates = contest(Cost::Gate, steps / 5).run(&known, &mut seeds)?;
        known.push(in_gates);
        steps -= steps / 5;
    }
    let mut last = contest(cost, steps);
    let mut best = last.run(&known, &mut seeds)?;
    if let Purpose::Proof { steps } = purpose {
        best = last.prove(cost.of(&best.network).0, &mut Budget::new(steps)).unwrap_or(best);
    }
    Some(Found { best, lower_bound: last.lower_bound })
}

/// So many of some `chains`, which come in order of size. A start that settles quickly need not end best, so the leader of each
/// kind of start goes before the others.
fn survivors(chains: Vec<Chain>, count: usize) -> Vec<Chain> {
    let most = chains[0].best.size.0 as f64 * CATCHING_UP;
    let mut origins = HashSet::new();
    let (leaders, others): (Vec<Chain>, Vec<Chain>) = chains
        .into_iter()
        .partition(|chain| chain.best.size.0 as f64 <= most && origins.insert(chain.origin.clone()));
    leaders.into_iter().chain(others).take(count).collect()
}

/// The search for one cost.
struct Contest<'a> {
    goal: &'a Goal,
    cost: Cost,
    steps: u64,
    lower_bound: usize,
    purpose: Purpose,
    watcher: Watcher<'a>,
}

impl<'a> Contest<'a> {
    fn task(&self) -> Task<'a> {
        let Self { goal, cost, watcher, .. } = *self;
        // Gates that are left over in a package are of use to the rest of a board.
        let ends_at_bound = !cost.is_chips() || self.purpose != Purpose::OnTheWay;
        Task { goal, cost, lower_bound: ends_at_bound.then_some(self.lower_bound), watcher }
    }

    /// The share of the `steps` that is worth spending on a network. The watcher is told of the rest.
    fn steps_for(&self, steps: u64, network: &Network) -> u64 {
        let share = self.purpose.steps_for(steps, network);
        (self.watcher)(steps - share);
        share
    }

    /// The smallest network of all rounds, and of those that are `known`.
    fn run(&mut self, known: &[Start], seeds: &mut Rng) -> Option<Start> {
        let cost = self.cost;
        let known = known
            .iter()
            .map(|start| Start { network: convert(&start.network, cost), origin: start.origin.clone() });
        let known = known.sorted_by_cached_key(|start| cost.of(&start.network)).collect_vec();
        let mut chains = self.first_round(&known, seeds);
        chains.sort_by_key(|chain| chain.best.size);
        let steps = self.steps_for(self.steps - self.steps / 5, &chains.first()?.best.network);
        let mut proof_budget = Budget::new(steps / 8);
        for (count, sixteenths) in LATER_ROUNDS {
            let size = chains[0].best.size.0;
            if size <= MOST_CELLS_FOR_A_QUICK_PROOF
                && let Some(start) = self.prove(size, &mut proof_budget)
            {
                return Some(start);
            }
            let task = self.task();
            if task.is_met_by(&chains[0].best) {
                break;
            }
            chains = survivors(chains, count - 1);
            let cooler = chains[0].cooler(HEAT_STEP);
            chains.push(cooler);
            let steps = steps / 16 * sixteenths / chains.len() as u64;
            let runs: Vec<(&mut Chain, Rng)> = chains.iter_mut().map(|chain| (chain, seeds.fork())).collect();
            runs.into_par_iter()
                .with_max_len(1)
                .for_each(|(chain, mut random)| chain.run(&task, steps, &mut random));
            chains.sort_by_key(|chain| chain.best.size);
        }
        let Chain { best, origin, .. } = chains.swap_remove(0);
        [Start { network: best.network, origin }]
            .into_iter()
            .chain(known)
            .min_by_key(|start| cost.of(&start.network))
    }

    /// Each of the `known` networks, the smallest first, starts a chain. The other chains start afresh.
    fn first_round(&self, known: &[Start], seeds: &mut Rng) -> Vec<Chain> {
        let (task, goal) = (self.task(), self.goal);
        let most_cells = MOST_CELLS.min(MOST_HANDICAP * known[0].network.cells.len());
        let known = known.iter().filter(|start| start.network.cells.len() <= most_cells).collect_vec();
        if let Some(chain) = known
            .first()
            .map(|start| Chain::new(&task, start, seeds))
            .filter(|chain| task.is_met_by(&chain.best))
        {
            return vec![chain];
        }
        let has_fresh_starts = goal.blocks() <= MOST_BLOCKS_FOR_STARTS;
        let count =
            if has_fresh_starts { FEWEST_CHAINS.max(known.len() + FRESH_CHAINS) } else { known.len().max(1) }
                .next_multiple_of(2);
        let steps =
            known.first().map_or(self.steps / 5, |start| self.steps_for(self.steps / 5, &start.network))
                / count as u64;
        let runs: Vec<(usize, Rng)> = (0..count).map(|index| (index, seeds.fork())).collect();
        let chains = runs.into_par_iter().with_max_len(1).filter_map(|(index, mut random)| {
            let fresh = match index.checked_sub(known.len()).filter(|_| has_fresh_starts) {
                None => None,
                Some(0) => starts::factored(goal, most_cells, &mut random)
                    .map(|network| (network, "a sum of products")),
                Some(fresh) => {
                    let with_xor = self.cost == Cost::Gate && fresh % 2 == 0;
                    starts::diagram(goal, with_xor, most_cells, steps / 8, &mut random)
                        .map(|network| (network, "a decision diagram"))
                }
            };
            let fresh = fresh.map(|(network, origin)| Start { network, origin: origin.into() });
            let start = fresh.as_ref().or_else(|| known.get(index % known.len().max(1)).copied())?;
            let mut chain = Chain::new(&task, start, &mut random);
            chain.run_pass(&task, Pass::Annealing, steps - steps / 8, &mut random);
            Some(chain)
        });
        chains.collect()
    }

    /// Raises the lower bound towards the `size` of a known network. Gives a smaller network if it comes upon one.
    fn prove(&mut self, size: usize, budget: &mut Budget) -> Option<Start> {
        let is_stopped = || !(self.watcher)(0);
        let network =
            exact::raise_bound(self.goal, self.cost, &mut self.lower_bound, size, budget, &is_stopped)?;
        Some(Start { network: convert(&network, self.cost), origin: "exact synthesis".into() })
    }
}
