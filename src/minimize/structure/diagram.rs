//! Binary decision diagrams, in an order that Rudell's sifting has made small.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::truth::Truth;
use crate::base::Rng;
use crate::logic::{Graph, Literal};
use crate::minimize::budget::Budget;

/// The inputs from the leaves of a diagram up to its roots.
type Order = Vec<usize>;

fn in_order(tables: &[Truth], order: &[usize]) -> Vec<Truth> {
    let toggles = order.iter().map(|&input| 1 << input).collect_vec();
    tables.iter().map(|table| table.reindexed(0, &toggles)).collect()
}

/// A node serves for its complement too, so each is kept in the polarity that is 0 on row 0.
fn normal(table: Truth) -> Truth {
    if table.get(0) { !&table } else { table }
}

fn nodes(tables: &[Truth], order: &[usize], budget: &mut Budget) -> Option<usize> {
    let mut level: FxHashSet<Truth> = in_order(tables, order).into_iter().map(normal).collect();
    let mut nodes = 0;
    for _ in order {
        let halves = level.iter().map(Truth::halves).collect_vec();
        nodes += halves.iter().filter(|[low, high]| low != high).count();
        level = halves.into_iter().flatten().map(normal).collect();
    }
    budget.spend(((tables.len() << order.len()) / 3 + 60 * nodes) as u64)?;
    Some(nodes)
}

/// The inputs that most often decide an output go nearest to the roots.
pub fn by_influence(tables: &[Truth]) -> Order {
    let influence =
        |&input: &usize| tables.iter().map(|table| u64::from(table.derivative(input).count())).sum::<u64>();
    (0..tables[0].inputs()).sorted_by_cached_key(influence).collect()
}

/// Moves one input after another to its best place, until none moves or the steps run out.
pub fn sifted(tables: &[Truth], mut order: Order, budget: &mut Budget, random: &mut Rng) -> Order {
    let mut fewest = nodes(tables, &order, budget).unwrap_or(0);
    let mut inputs = order.clone();
    loop {
        let before = fewest;
        random.shuffle(&mut inputs);
        for (&input, place) in itertools::iproduct!(&inputs, 0..inputs.len()) {
            let mut tried = order.iter().copied().filter(|&other| other != input).collect_vec();
            tried.insert(place, input);
            let Some(count) = nodes(tables, &tried, budget) else { return order };
            if count < fewest {
                (order, fewest) = (tried, count);
            }
        }
        if fewest == before {
            return order;
        }
    }
}

/// A multiplexer for each node; `None` if the graph would have over `most_nodes`.
pub fn build(
    graph: &mut Graph,
    tables: &[Truth],
    order: &[usize],
    most_nodes: usize,
) -> Option<Vec<Literal>> {
    let wires = order.iter().map(|&input| graph.inputs()[input]).collect();
    let mut builder = Builder { graph, wires, known: FxHashMap::default(), most_nodes };
    in_order(tables, order).into_iter().map(|table| builder.node(table)).collect()
}

struct Builder<'a> {
    graph: &'a mut Graph,
    wires: Vec<Literal>,
    known: FxHashMap<Truth, Literal>,
    most_nodes: usize,
}

impl Builder<'_> {
    fn node(&mut self, table: Truth) -> Option<Literal> {
        let (is_inverted, table) = (table.get(0), normal(table));
        if !table.any() {
            return Some(Literal::constant(is_inverted));
        }
        if let Some(known) = self.known.get(&table) {
            return Some(known.inverted_if(is_inverted));
        }
        let [low, high] = table.halves();
        let (low, high) = (self.node(low)?, self.node(high)?);
        let literal = self.graph.mux(self.wires[table.inputs() - 1], high, low);
        self.known.insert(table, literal);
        (self.graph.nodes().len() <= self.most_nodes).then_some(literal.inverted_if(is_inverted))
    }
}
