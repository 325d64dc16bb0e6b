//! The passes that work on one window after another, each with all the don't-cares that the rest of the network leaves it.

use super::Task;
use super::anneal::{Best, anneal, temperature};
use super::editing;
use crate::base::Rng;
use crate::minimize::budget::Budget;
use crate::minimize::convert::convert;
use crate::minimize::cost::Cost;
use crate::minimize::exact::{self, Synthesis};
use crate::minimize::goal::Goal;
use crate::minimize::network::Network;
use crate::minimize::starts;
use crate::minimize::structure::Table;
use crate::minimize::window::{Shape, Window};

/// A window is annealed for so many steps times the square of its size.
const STEPS_FOR_A_PAIR_OF_CELLS: u64 = 3000;
/// The SAT solver gives up on a window after so many steps.
const MOST_SAT_STEPS: u64 = 4_000_000;
/// A new start for a window may have so many times its cells.
const MOST_GROWTH: usize = 5;

/// A way to another network for a window, given its goal and its present network.
pub struct Method {
    shape: Shape,
    find: fn(&Goal, &Network, Cost, &mut Budget, &mut Rng) -> Option<Network>,
}

/// With at most 256 rows, a move is many times quicker than in a large network.
pub const ANNEALING: Method = Method { shape: Shape { inputs: 6..=10, cells: 16..=64 }, find: annealed };
pub const RESTRUCTURING: Method = Method { shape: Shape { inputs: 4..=8, cells: 10..=40 }, find: rebuilt };
pub const SYNTHESIS: Method = Method { shape: Shape { inputs: 3..=6, cells: 3..=6 }, find: synthesised };

/// Tries a method on windows for so many `steps`. A result that is no larger is kept, so that the network wanders.
pub fn run(task: &Task, method: &Method, best: &mut Best, steps: u64, random: &mut Rng) {
    let mut budget = Budget::new(steps);
    while budget.left() > 0 && !task.is_met_by(best) {
        let before = budget.left();
        let found = Window::random(&best.network, &method.shape, &mut budget, random).and_then(|window| {
            let goal = Goal::whole(&window.problem(task.goal, &mut budget).into());
            let part = (method.find)(&goal, &window.part, task.cost, &mut budget, random)?;
            Some(Best::new(convert(&window.replaced_by(&part), task.cost), task.cost))
        });
        if let Some(found) = found.filter(|found| found.size.0 <= best.size.0) {
            *best = found;
        }
        if !(task.watcher)(before - budget.left()) {
            return;
        }
    }
}

fn annealed(
    goal: &Goal,
    start: &Network,
    cost: Cost,
    budget: &mut Budget,
    random: &mut Rng,
) -> Option<Network> {
    let mut best = Best::new(convert(start, cost), cost);
    let steps = (STEPS_FOR_A_PAIR_OF_CELLS * start.cells.len().pow(2) as u64).min(budget.left());
    budget.spend(steps);
    let task = Task { goal, cost, lower_bound: Some(0), watcher: &|_| true };
    editing::run(&task, &mut best, &mut None, steps, |editor, share, end, best| {
        anneal(editor, temperature(cost, best.network.cells.len(), 1.0, share), end, best, random);
    });
    Some(best.network)
}

/// Builds the window's function from scratch, and anneals that.
fn rebuilt(goal: &Goal, own: &Network, cost: Cost, budget: &mut Budget, random: &mut Rng) -> Option<Network> {
    const STEPS_FOR_A_START: u64 = 200_000;
    let most_cells = MOST_GROWTH * own.cells.len();
    budget.spend(STEPS_FOR_A_START)?;
    let start = match random.u8(..3) {
        0 => starts::factored(goal, most_cells, random)?,
        1 => starts::diagram(goal, random.bool(), most_cells, STEPS_FOR_A_START, random)?,
        _ => Table::of_first_answers(&goal.problem, most_cells).decomposition(budget, random)?.network,
    };
    annealed(goal, &start, cost, budget, random)
}

/// Asks for one cell fewer, and failing that for other cells that are as many.
fn synthesised(goal: &Goal, own: &Network, cost: Cost, budget: &mut Budget, _: &mut Rng) -> Option<Network> {
    [own.cells.len() - 1, own.cells.len()].into_iter().find_map(|count| {
        let steps = MOST_SAT_STEPS.min(budget.left());
        let mut share = Budget::new(steps);
        let synthesis = exact::with_cells(goal, cost, count, &mut share, &|| false);
        budget.spend(steps - share.left());
        if let Synthesis::Found(network) = synthesis { Some(network) } else { None }
    })
}
