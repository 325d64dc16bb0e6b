//! Whether a signal can be 1, if the inputs and the registers may hold anything.

use super::sat::{Answer, Sat, UNLIMITED};
use super::{Decision, Stop, sweep};
use crate::base::Rng;
use crate::logic::{Graph, Interface, Literal, Port, Vectors, bits};

/// A truth table of up to so many sources fits in memory.
const MOST_TABULATED: usize = 28;
/// It is worked out at once if that takes no more gate evaluations than this.
const QUICK_TABLE: u128 = 1 << 33;
/// Otherwise the solver has a try first, and with more than this many, it is on its own.
const SLOW_TABLE: u128 = 1 << 41;
const QUICK_CONFLICTS: u64 = 2000;
/// A graph with more nodes is a table in disguise, on which a solver does badly.
const MOST_NODES_TRIED: usize = 20_000;

/// A refutation is one vector of the graph's [sources](Graph::sources).
pub fn satisfy(graph: &Graph, goal: Literal, stop: Stop) -> Decision {
    if goal == Literal::FALSE {
        return Decision::Holds;
    }
    let cone = graph.cone(&[goal]);
    let mut narrow = Graph::default();
    let sources = graph.sources().into_iter();
    let sources: Vec<Literal> = sources
        .map(|source| if cone[source.node()] { narrow.add_inputs(1)[0] } else { Literal::FALSE })
        .collect();
    narrow.outputs = narrow.embed_cone(graph, &sources, &[goal]);
    match find(&narrow, stop) {
        Decision::Refuted(found) => {
            let mut values = (0..found.width()).map(|place| bits::bit(found.get(0), place));
            let vector =
                sources.iter().map(|&source| source != Literal::FALSE && values.next() == Some(true));
            Decision::Refuted(Vectors::of(sources.len(), [bits::pack(vector)]))
        }
        other => other,
    }
}

/// A pad of an open graph whose level may depend on itself. `enables` say when the graph drives each bit.
pub fn looping_pad<'a>(graph: &Graph, interface: &'a Interface, enables: &[Literal]) -> Option<&'a Port> {
    const STEPS: u64 = 1 << 22;
    let pads = interface.pads();
    let loops = graph.pad_loops(&pads, enables);
    let can_loop =
        |&alarm: &Literal| !matches!(satisfy(&loops, alarm, &super::after_steps(STEPS)), Decision::Holds);
    let pad = pads[loops.outputs.iter().position(can_loop)?];
    Port::bits(&interface.outputs).nth(pad.output).map(|(port, _)| port)
}

/// Whether the output can be 1, of a clockless graph that uses all of its inputs.
fn find(graph: &Graph, stop: Stop) -> Decision {
    let width = graph.inputs().len();
    let work = if width <= MOST_TABULATED { (graph.nodes().len() as u128) << width } else { u128::MAX };
    if work <= QUICK_TABLE {
        return tabulate(graph);
    }
    sample(graph).or_else(|| {
        let gates = graph.to_gates();
        if work <= SLOW_TABLE && gates.nodes().len() > MOST_NODES_TRIED {
            return tabulate(graph);
        }
        solve(&gates, QUICK_CONFLICTS, stop).or_else(|| {
            let swept = sweep::swept(&gates, stop);
            if work <= SLOW_TABLE {
                solve(&swept, QUICK_CONFLICTS, stop).or_else(|| tabulate(graph))
            } else {
                solve(&swept, UNLIMITED, stop)
            }
        })
    })
}

fn tabulate(graph: &Graph) -> Decision {
    let width = graph.inputs().len();
    let column = &graph.columns()[0];
    match column.iter().position(|&word| word != 0) {
        Some(word) => {
            let row = 64 * word as u64 + u64::from(column[word].trailing_zeros());
            Decision::Refuted(Vectors::from_numbers(width, [row]))
        }
        None => Decision::Holds,
    }
}

fn sample(graph: &Graph) -> Decision {
    const VECTORS: usize = 2048;
    let inputs = Vectors::random(graph.inputs().len(), VECTORS, &mut Rng::with_seed(110));
    let found = graph.evaluate(&inputs).words().iter().position(|&output| output == 1);
    found.map_or(Decision::Open, |index| Decision::Refuted(inputs.range(index..index + 1)))
}

fn solve(gates: &Graph, conflicts: u64, stop: Stop) -> Decision {
    let mut sat = Sat::new(stop);
    match sat.can_all_hold(gates, &gates.outputs, conflicts) {
        Answer::Satisfiable => {
            Decision::Refuted(Vectors::of(gates.inputs().len(), [sat.vector(gates.inputs())]))
        }
        Answer::Unsatisfiable => Decision::Holds,
        Answer::Unknown => Decision::Open,
    }
}
