//! Deciding whether a graph's one output, its alarm, can ever be 1.
//!
//! The graph is mostly a miter: a circuit beside its specification, with an alarm for any difference. No one method
//! settles all of those, so the cheap ones go first. Trying every case settles small ones. Merging equal registers and
//! gates settles two copies of one machine at any width; a graph that may be too large for that is searched meanwhile.
//! What is left goes to property-directed reachability. Beside that, a three-valued search settles pipelines, and then
//! a long simulation looks for a fault that lies too deep.

mod bounded;
mod combinational;
mod correspondence;
mod large;
mod local;
mod pipelines;
mod reachability;
mod resets;
pub mod sat;
mod simulation;
pub mod states;
pub mod sweep;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use itertools::Either;

pub use bounded::shortest;
pub use combinational::{looping_pad, satisfy};
pub use simulation::random_runs;

use crate::logic::{Graph, Literal, Vectors};
use states::Search;

/// Says whether it is time to give up. It is asked often.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// The states are searched one by one before anything else if that takes no more gate evaluations than this.
const QUICK_SEARCH: usize = 1 << 29;
/// A graph of more nodes is mostly tables, and merging its registers may never end.
const MOST_NODES_SURELY_MERGED: usize = 1 << 16;
const MOST_TRANSITIONS: usize = 1 << 25;

#[derive(Debug)]
pub enum Decision {
    /// The alarm is 0 for every input, in every state that can be reached.
    Holds,
    /// Inputs, one for each clock cycle from power-up, at the last of which the alarm is 1.
    Refuted(Vectors),
    /// It was time to give up.
    Open,
}

/// A [`Stop`] that gives up after about so many steps of the solver, and so at the same point on any machine.
pub fn after_steps(steps: u64) -> impl Fn() -> bool + Sync {
    let taken = AtomicU64::new(0);
    move || taken.fetch_add(1, Ordering::Relaxed) >= steps
}

impl Decision {
    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Open) { other() } else { self }
    }
}

/// Whether the first output of a graph with no asynchronous controls can be 1.
pub fn decide(graph: &Graph, stop: Stop) -> Decision {
    assert!(!graph.has_controls(), "asynchronous controls must be lowered first");
    let graph = graph.pruned();
    if graph.registers.is_empty() {
        return satisfy(&graph, graph.outputs[0], stop);
    }
    search(&graph, QUICK_SEARCH / graph.nodes().len(), stop)
        .or_else(|| random_runs(&graph.to_gates()).or_else(|| decide_merged(&graph, stop)))
}

fn decide_merged(graph: &Graph, stop: Stop) -> Decision {
    let merged = match merged_or_decided(graph, stop) {
        Either::Left(merged) => merged,
        Either::Right(decision) => return decision,
    };
    if let Decision::Holds = satisfy(&merged, merged.outputs[0], stop) {
        return Decision::Holds;
    }
    search(&merged, MOST_TRANSITIONS, stop)
        .or_else(|| race(&sweep::swept(&merged.to_gates(), stop).pruned(), stop))
}

/// Merges the registers. A large graph is searched meanwhile, in case that ends first.
fn merged_or_decided(graph: &Graph, stop: Stop) -> Either<Graph, Decision> {
    if graph.nodes().len() <= MOST_NODES_SURELY_MERGED {
        return Either::Left(correspondence::merged(graph, stop));
    }
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let searching = scope.spawn(|| {
            let decision = large::decide(graph, &|| is_over.load(Ordering::Relaxed));
            is_over.fetch_or(!matches!(decision, Decision::Open), Ordering::Relaxed);
            decision
        });
        let merged = correspondence::merged(graph, &|| is_over.load(Ordering::Relaxed) || stop());
        is_over.store(true, Ordering::Relaxed);
        match searching.join().expect("searching does not panic") {
            Decision::Open => Either::Left(merged),
            decision => Either::Right(decision),
        }
    })
}

fn search(graph: &Graph, limit: usize, stop: Stop) -> Decision {
    match states::search(graph, states::initial_state(graph), limit.min(MOST_TRANSITIONS), Some(stop)) {
        Search::Complete(_) => Decision::Holds,
        Search::Alarm(inputs) => Decision::Refuted(Vectors::from_numbers(graph.inputs().len(), inputs)),
        Search::TooMany => Decision::Open,
    }
}

/// Runs the slow methods on two threads, until one has an answer.
fn race(gates: &Graph, stop: Stop) -> Decision {
    if gates.outputs[0] == Literal::FALSE {
        return Decision::Holds;
    }
    let is_decided = AtomicBool::new(false);
    let run = |method: fn(&Graph, Stop) -> Decision| {
        let decision = method(gates, &|| is_decided.load(Ordering::Relaxed) || stop());
        is_decided.fetch_or(!matches!(decision, Decision::Open), Ordering::Relaxed);
        decision
    };
    std::thread::scope(|scope| {
        let simulated = scope.spawn(|| run(pipelines::decide).or_else(|| run(simulation::held_inputs)));
        run(reachability::decide).or_else(|| simulated.join().expect("simulating does not panic"))
    })
}
