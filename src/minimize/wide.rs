//! Minimising a network whose truth table is too large to hold, or that has too many cells to be edited whole.
//!
//! It is cut into slices, which threads work on side by side. In a slice, one window after another is taken as a problem of
//! its own. The window keeps its function, and each cell within it has the don't-cares that the others leave.

use itertools::Itertools;
use rayon::prelude::*;

use super::Request;
use super::budget::Budget;
use super::convert::convert;
use super::cost::Cost;
use super::goal::{Goal, Problem};
use super::network::{Network, Signal, Wire};
use super::passes::{Chain, Pass, Task, Watcher};
use super::starts::Start;
use super::window::{Shape, Window};
use crate::base::Rng;

const SHAPE: Shape = Shape { inputs: 5..=11, cells: 16..=96 };
const MOST_CELLS_IN_A_SLICE: usize = 1000;
/// The slices are cut anew for each round, so that no seam stays.
const ROUNDS: u64 = 6;
/// A window gets at most so many steps times the square of its size. It gets fewer if the steps would not go round.
const STEPS_FOR_A_PAIR_OF_CELLS: u64 = 6000;
/// The steps of a round are meant to take each cell into so many windows.
const VISITS: u64 = 4;

/// The result is no larger than `own`. The search ends early once it has come down to the `lower_bound`.
pub fn minimize(own: &Network, request: Request, lower_bound: usize, watcher: Watcher) -> Network {
    let cost = request.cost;
    let mut seeds = Rng::with_seed(request.seed);
    let mut best = convert(own, cost);
    let steps = request.purpose.steps_for(request.steps, &best) / ROUNDS;
    let mut network = own.clone();
    for round in 0..ROUNDS {
        if cost.of(&best).0 <= lower_bound {
            break;
        }
        // Counting gates first finds the exclusive ors and the shared terms, which the other costs hide.
        let counted = if round < ROUNDS / 3 { Cost::Gate } else { cost };
        network = convert(&in_slices(&convert(&network, counted), counted, steps, watcher, &mut seeds), cost);
        if cost.of(&network) <= cost.of(&best) {
            best = network.clone();
        } else if counted == cost {
            network = best.clone();
        }
    }
    best
}

fn in_slices(network: &Network, cost: Cost, steps: u64, watcher: Watcher, seeds: &mut Rng) -> Network {
    let order = depth_first(network, seeds);
    let mut slices = Vec::new();
    let mut rest = &order[..];
    while !rest.is_empty() {
        // A slice's size is random, so even a small network is usually cut in two.
        let most = MOST_CELLS_IN_A_SLICE.min(order.len());
        let (slice, later) = rest.split_at(seeds.usize(most.div_ceil(2)..=most).min(rest.len()));
        slices.push((slice, seeds.fork()));
        rest = later;
    }
    let parts = slices.into_par_iter().with_max_len(1).map(|(slice, mut random)| {
        let mut is_within = vec![false; network.signals()];
        slice.iter().for_each(|&signal| is_within[signal as usize] = true);
        let Window { inputs, outputs, part, .. } = Window::of(network, &is_within);
        (inputs, outputs, in_windows(part, cost, steps / order.len() as u64, watcher, &mut random))
    });
    let parts: Vec<(Vec<Signal>, Vec<Signal>, Network)> = parts.collect();
    let mut joined = Network::new(network.inputs);
    let mut names = network.own_names();
    for (inputs, outputs, part) in parts {
        let inputs = inputs.iter().map(|&input| names[input as usize]).collect_vec();
        for (output, wire) in outputs.into_iter().zip(joined.embed(&part, &inputs)) {
            names[output as usize] = wire;
        }
    }
    joined.outputs = network.outputs.iter().map(|wire| wire.renamed(&names)).collect();
    joined
}

/// The cells in an order that has each after its fanins and keeps neighbours together.
fn depth_first(network: &Network, random: &mut Rng) -> Vec<Signal> {
    let mut order = Vec::new();
    let mut is_placed = vec![false; network.signals()];
    is_placed[..network.first_cell()].fill(true);
    let mut waiting = network.outputs.iter().rev().map(|wire: &Wire| wire.signal).collect_vec();
    while let Some(signal) = waiting.pop() {
        let Some(cell) = network.cell(signal).filter(|_| !is_placed[signal as usize]) else { continue };
        match random.choice(cell.fanins().iter().filter(|&&fanin| !is_placed[fanin as usize]).collect_vec()) {
            Some(&fanin) => waiting.extend([signal, fanin]),
            None => {
                is_placed[signal as usize] = true;
                order.push(signal);
            }
        }
    }
    order
}

fn in_windows(
    mut network: Network,
    cost: Cost,
    steps_for_a_cell: u64,
    watcher: Watcher,
    random: &mut Rng,
) -> Network {
    let mut budget = Budget::new(steps_for_a_cell * network.cells.len() as u64);
    while budget.left() > 0 && watcher(0) {
        let Some(window) = Window::random(&network, &SHAPE, &mut budget, random) else { continue };
        let cells = window.part.cells.len() as u64;
        let steps = cells * (STEPS_FOR_A_PAIR_OF_CELLS * cells).min(steps_for_a_cell / VISITS);
        budget.spend(steps + (100 << window.part.inputs));
        let goal = Goal::whole(&own_function(&window.part).into());
        let task = Task { goal: &goal, cost, lower_bound: Some(0), watcher };
        let mut chain =
            Chain::new(&task, &Start { network: window.part.clone(), origin: String::new() }, random);
        let pass = if random.u8(..4) == 0 { Pass::Restructuring } else { Pass::Annealing };
        chain.run_pass(&task, pass, steps, random);
        let found = convert(&window.replaced_by(&chain.best.network), cost);
        if cost.of(&found).0 <= cost.of(&network).0 {
            network = found;
        }
    }
    network
}

/// The problem that only a network's own function solves.
fn own_function(network: &Network) -> Problem {
    let rows = (0..1 << network.inputs).collect_vec();
    Problem::of_table(network.inputs, network.outputs.len(), network.answers(&rows))
}
