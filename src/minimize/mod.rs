//! From a specification to the cheapest circuit.

mod budget;
mod column;
mod convert;
mod cost;
mod cover;
mod editor;
mod exact;
mod gates;
mod goal;
mod graphs;
mod luts;
mod network;
mod passes;
pub mod patterns;
mod problems;
mod search;
pub mod spread;
mod starts;
pub mod stored;
mod structure;
mod sums;
#[cfg(test)]
mod tests;
mod wide;
mod window;

pub use cost::{Cost, MULTIPLEXER};
pub use cover::{Cube, cover};
pub use sums::CareSets;

use std::sync::Arc;

use crate::base::Progress;
use crate::logic::{Graph, Table};
use crate::spec::{Answer, Spec};
use convert::convert;
use goal::Problem;
use network::Network;
use search::Found;
use starts::Start;

/// One unit of effort, which is about a tenth of a second on two cores.
pub const STEPS_IN_AN_EFFORT: u64 = 50_000_000;
/// When minimising is part of another job, a circuit of fewer gates than this gets less effort: by the square of its
/// size, down to a sixteenth.
const GATES_FOR_FULL_EFFORT: u64 = 100;
/// A search that was asked for goes by the smallest network so far: one of fewer wires gets less in proportion, down to a sixteenth.
const WIRES_FOR_FULL_EFFORT: u64 = 240;
/// A larger circuit is left as it is.
pub const MOST_GATES: usize = 100_000;
/// The words for the start that the caller gives.
pub const OWN_CIRCUIT: &str = "the design's own circuit";

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub cost: Cost,
    pub steps: u64,
    pub seed: u64,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The circuit is a part of some other work.
    OnTheWay,
    /// The circuit is what the user has asked for, so Ctrl-C ends only the search and not the program.
    Smallest,
    /// The same, and then so many more steps go into raising the lower bound.
    Proof { steps: u64 },
}

impl Purpose {
    /// The share of the `steps` that is worth spending on a network of this size.
    fn steps_for(self, steps: u64, network: &Network) -> u64 {
        let wires: u64 = network.cells.iter().map(|cell| u64::from(cell.count)).sum();
        let share = wires.clamp(WIRES_FOR_FULL_EFFORT / 16, WIRES_FOR_FULL_EFFORT);
        if self == Self::OnTheWay { steps } else { steps / WIRES_FOR_FULL_EFFORT * share }
    }
}

pub struct Minimized {
    pub graph: Graph,
    /// The start that led to it, in words, such as "a product".
    pub origin: String,
    /// No circuit that meets the specification is smaller.
    pub lower_bound: usize,
}

impl Request {
    /// The search on the way to a board, a bitstream or Verilog; `None` if the `effort` that was asked for is 0.
    pub fn on_the_way(cost: Cost, effort: Option<u32>) -> Option<Self> {
        const USUAL_EFFORT: u32 = 20;
        let steps = u64::from(effort.unwrap_or(USUAL_EFFORT)) * STEPS_IN_AN_EFFORT;
        (steps > 0).then_some(Self { cost, steps, seed: 1, purpose: Purpose::OnTheWay })
    }

    /// The request for a circuit that has so many `gates` of its own.
    fn for_own(self, gates: usize) -> Self {
        let share = (gates as u64).clamp(GATES_FOR_FULL_EFFORT / 4, GATES_FOR_FULL_EFFORT).pow(2);
        let steps = if self.purpose == Purpose::OnTheWay {
            self.steps / GATES_FOR_FULL_EFFORT.pow(2) * share
        } else {
            self.steps
        };
        Self { steps, ..self }
    }
}

/// A circuit that meets a specification, made of the cells that the cost counts. `own` is one that meets it already, and the result
/// has the same registers and is no larger. It is up to the caller to check it. `None` if `own` is too large to work on.
pub fn minimize(spec: &Spec, own: &Graph, request: Request, progress: &dyn Progress) -> Option<Minimized> {
    if let Some(problem) = Problem::asked_by(spec, own) {
        return minimize_problem(Some(problem), own, request, progress);
    }
    // The specification may allow other answers than those of `own`, so no bound that the search finds holds for it.
    let found = minimize_problem(Problem::computed_by(own), own, request, progress)?;
    let lower_bound = Problem::sampled(spec).map_or(0, |problem| exact::lower_bound(&problem, request.cost));
    Some(Minimized { lower_bound, ..found })
}

/// Fixed chips that work beside some logic. Each graph reads the specification's inputs.
pub struct Helpers {
    /// What the chips give the logic, as inputs after the specification's.
    pub given: Graph,
    /// What the logic must give the chips, as outputs after the specification's.
    pub needed: Graph,
}

/// As [`minimize`], for the logic that is `own` to a circuit with some `helpers`. `whole` is that circuit.
pub fn minimize_beside(
    spec: &Spec,
    whole: &Graph,
    helpers: &Helpers,
    own: &Graph,
    request: Request,
    progress: &dyn Progress,
) -> Option<Graph> {
    let problem = Problem::asked_by(spec, whole)?.beside(helpers);
    minimize_problem(Some(problem), own, request, progress).map(|found| found.graph)
}

/// With no `problem`, or with one that is too large, the function of `own` is kept.
fn minimize_problem(
    problem: Option<Problem>,
    own: &Graph,
    request: Request,
    progress: &dyn Progress,
) -> Option<Minimized> {
    let start = start_of(own);
    let gates = Cost::Gate.of(&convert(&start.network, Cost::Gate)).0;
    let request = request.for_own(gates);
    let mut progress = progress.start("minimising", Some(request.steps));
    if request.purpose != Purpose::OnTheWay {
        progress.allow_stop();
    }
    let watcher = |steps: u64| {
        progress.advance(steps);
        !progress.is_stopped()
    };
    let counted = problem.as_ref().map_or(0, |problem| exact::lower_bound(problem, request.cost));
    let whole = problem.and_then(|problem| search::search(problem, &start, request, &watcher));
    let Found { best, lower_bound } = whole.or_else(|| {
        let network =
            (gates <= MOST_GATES).then(|| wide::minimize(&start.network, request, counted, &watcher))?;
        Some(Found { best: Start { network, ..start }, lower_bound: counted })
    })?;
    Some(Minimized {
        graph: graphs::graph_of(&best.network, request.cost, own),
        origin: best.origin,
        lower_bound,
    })
}

fn start_of(own: &Graph) -> Start {
    Start { network: graphs::network_of(own), origin: OWN_CIRCUIT.into() }
}

/// The same circuit in the cells that the cost counts, with no search.
pub fn in_cells(own: &Graph, cost: Cost) -> Graph {
    graphs::graph_of(&convert(&graphs::network_of(own), cost), cost, own)
}

/// A circuit that gives the values of some `rows`, each of which is an address and a value, and anything at other addresses.
pub fn minimize_rows(inputs: usize, outputs: usize, rows: &[(u64, u128)], request: Request) -> Graph {
    let answers: Vec<[Answer; 1]> =
        rows.iter().map(|&(_, value)| [Answer::exactly(value, outputs)]).collect();
    let problem = Problem::listed(
        inputs,
        outputs,
        rows.iter().zip(&answers).map(|(&(address, _), answer)| (address, &answer[..])),
    );
    let mut own = Graph::default();
    let address = own.add_inputs(inputs);
    own.outputs = own.look_up(&address, &Arc::new(Table::new(outputs, 0, rows.iter().copied())));
    let found = search::search(problem, &start_of(&own), request, &|_| true);
    found.map_or(own.clone(), |found| graphs::graph_of(&found.best.network, request.cost, &own))
}
