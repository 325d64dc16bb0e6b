//! Finding arithmetic in a table with don't-cares, which spoil the counts that [`matching`](super::matching) goes by.
//!
//! People keep the bits of a word together. So the inputs are tried as they stand, from each one on and in either direction.

use itertools::Itertools;

use super::function::Function;
use super::matching::Feeds;
use super::operations::{Operation, Style};
use crate::base::Rng;
use crate::logic::{Graph, Literal, Node};
use crate::minimize::budget::Budget;

/// The operations, each with how it is fed, of which some output agrees with a `function` on 64 of its rows. They read all
/// of some `inputs`.
pub fn candidates(function: &Function, inputs: &[usize], budget: &mut Budget) -> Vec<(Operation, Feeds)> {
    // The even rows are ones of the function, and the odd rows zeros.
    const WANTED: u64 = 0x5555_5555_5555_5555;
    let mut random = Rng::with_seed(1);
    let sides = [&function.on, &function.off].into_iter().cycle().take(64);
    let rows: Option<Vec<usize>> =
        sides.map(|side| side.one_from(random.usize(..1 << side.inputs()))).collect();
    let Some(rows) = rows else { return Vec::new() };
    let column = |input: usize| rows.iter().rev().fold(0, |word, row| word << 1 | (row >> input & 1) as u64);
    let columns = (0..function.wires.len()).map(column).collect_vec();
    let mut found = Vec::new();
    for operation in Operation::all(inputs.len()) {
        let mut graph = Graph::default();
        let wires = graph.add_inputs(inputs.len());
        let outputs = operation.build(&mut graph, &wires, Style::First);
        let agrees = |feeds: &Feeds| {
            let values = simulated(
                &graph,
                feeds
                    .iter()
                    .map(|&(input, is_inverted)| if is_inverted { !columns[input] } else { columns[input] }),
            );
            outputs.iter().any(|output| [WANTED, !WANTED].contains(&values[output.node()]))
        };
        let feeds = arrangements(operation, inputs);
        if budget.spend((feeds.len() * graph.nodes().len()) as u64).is_none() {
            break;
        }
        found.extend(feeds.into_iter().filter(agrees).map(|feeds| (operation, feeds)));
    }
    found
}

/// A sum is also tried with either operand inverted, which makes it a difference.
fn arrangements(operation: Operation, inputs: &[usize]) -> Vec<Feeds> {
    let inverted_places = match operation {
        Operation::Sum(width, _) => vec![0..0, 0..width, width..inputs.len()],
        _ => vec![0..0; 1],
    };
    let orders = [inputs.to_vec(), inputs.iter().rev().copied().collect()];
    let all =
        itertools::iproduct!(&orders, 0..inputs.len(), &inverted_places).map(|(order, first, inverted)| {
            (0..order.len())
                .map(|place| (order[(first + place) % order.len()], inverted.contains(&place)))
                .collect()
        });
    all.collect()
}

/// The value of each node of a graph of ANDs and exclusive ors, on 64 rows.
fn simulated(graph: &Graph, mut inputs: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::with_capacity(graph.nodes().len());
    for node in graph.nodes() {
        let value =
            |literal: Literal| values[literal.node()] ^ u64::from(literal.is_inverted()).wrapping_neg();
        values.push(match *node {
            Node::False => 0,
            Node::Source => inputs.next().expect("each input is fed"),
            Node::And([a, b]) => value(a) & value(b),
            Node::Xor([a, b]) => value(a) ^ value(b),
            Node::Lut(_) | Node::Data { .. } => unreachable!("operations are built of gates"),
        });
    }
    values
}
