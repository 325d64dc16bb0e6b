//! Dividing a block's items into drawings that are small enough to follow, each joined by wires.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::DfsPostOrder;

use super::item::{Flow, Item, Signal};

/// The most gates in one drawing. A box counts for several.
const HEAVIEST: usize = 14;

/// Groups the items into drawings. A drawing grows from one item back along what feeds that item, and then forwards.
pub fn clusters(items: Vec<Item>) -> Vec<Vec<Item>> {
    let flow = flow_graph(&items);
    let sharing = bus_sharers(&items);
    let mut owners: Vec<Option<usize>> = vec![None; items.len()];
    for seed in in_order_of_flow(&flow).into_iter().rev() {
        let (mut feeding, mut fed) = (VecDeque::from([seed]), VecDeque::new());
        let mut weight = 0;
        while let Some(index) = feeding.pop_front().or_else(|| fed.pop_front()) {
            if owners[index].is_none() && weight + items[index].weight <= HEAVIEST {
                owners[index] = Some(seed);
                weight += items[index].weight;
                feeding.extend(flow.neighbors_directed(index, petgraph::Incoming));
                fed.extend(flow.neighbors(index));
                fed.extend(items[index].ports.iter().filter_map(|port| sharing.get(&port.signal)).flatten());
            }
        }
    }
    let mut clusters: indexmap::IndexMap<Option<usize>, Vec<Item>> = indexmap::IndexMap::new();
    for (item, owner) in items.into_iter().zip(owners) {
        clusters.entry(owner).or_default().push(item);
    }
    clusters.into_values().collect()
}

fn bus_sharers(items: &[Item]) -> HashMap<Signal, Vec<usize>> {
    let ports = items
        .iter()
        .enumerate()
        .flat_map(|(index, item)| item.ports.iter().map(move |port| (port.signal.clone(), index)));
    ports.filter(|(signal, _)| matches!(signal, Signal::Bus(_))).into_group_map()
}

/// An edge from each item to those that belong to the right of it.
pub fn flow_graph(items: &[Item]) -> DiGraphMap<usize, ()> {
    let mut graph = DiGraphMap::new();
    let mut ports = Vec::new();
    for (index, item) in items.iter().enumerate() {
        graph.add_node(index);
        ports.extend(item.ports.iter().map(|port| (&port.signal, index, port.flow)));
    }
    ports.sort_by_key(|&(signal, ..)| signal);
    for shared in ports.chunk_by(|a, b| a.0 == b.0) {
        for (&(_, from, early), &(_, to, late)) in itertools::iproduct!(shared, shared) {
            let is_before =
                matches!((early, late), (Flow::Out, Flow::Through | Flow::In) | (Flow::Through, Flow::In));
            if is_before && from != to {
                graph.add_edge(from, to, ());
            }
        }
    }
    graph
}

/// Each item comes before those that it feeds, except where a loop closes.
pub fn in_order_of_flow(flow: &DiGraphMap<usize, ()>) -> Vec<usize> {
    let mut order = Vec::new();
    let mut search = DfsPostOrder::empty(flow);
    for start in
        flow.nodes().sorted_by_key(|&node| flow.neighbors_directed(node, petgraph::Incoming).next().is_some())
    {
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(flow)));
    }
    order.reverse();
    order
}
