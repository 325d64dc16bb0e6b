//! Trials for a testbench: inputs, each with all that may be answered.

use super::playout::Playout;
use super::{Checker, QUICK};
use crate::base::Result;
use crate::logic::{Edges, Graph, Simulator};
use crate::spec::strategy::Cover;
use crate::spec::{Spec, Trial};

/// A game's testbench has its nearest positions, up to this many.
const MOST_POSITIONS: usize = 4096;

/// Checks a graph as [`require_right`](super::require_right) does, and gives what was asked.
pub fn trials(spec: &Spec, graph: &Graph) -> Result<Vec<Trial>> {
    let graph = graph.sampled(Edges::InEveryVector);
    let mut simulator = Simulator::new(&graph, spec.interface.is_clocked());
    let mut checker = Checker::new(spec, &mut simulator, QUICK);
    checker.trials = Some(Vec::new());
    checker.run()?;
    let mut trials = checker.trials.take().unwrap_or_default();
    let Some(strategy) = spec.strategy() else { return Ok(trials) };
    // The first trials are the positions of the playout, in its order.
    let playout = Playout::new(strategy, |inputs| Ok(graph.evaluate(inputs)))?;
    let positions = playout.positions().len();
    if strategy.cover == Cover::Reachable {
        for (index, trial) in trials.iter_mut().enumerate().take(positions) {
            trial.only_after = playout.parent(index);
        }
    }
    trials.drain(MOST_POSITIONS.min(positions)..positions);
    Ok(trials)
}
