//! Matching registers: those that are always equal, opposite or constant are merged.
//!
//! This is van Eijk's induction. All registers start in one class, with their signs chosen so that all are 0 at
//! power-up. Assuming that each equals the first of its class, any state in which their next values differ splits the
//! class. What is left when no such state exists holds for ever.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Decision, Stop, satisfy};
use crate::base::Rng;
use crate::logic::{Graph, Literal, Vectors, bits};

/// For each register, the first of its class; `None` for the class of the constant.
type Leaders = Vec<Option<usize>>;

/// A graph that behaves the same from power-up, with fewer registers.
pub fn merged(graph: &Graph, stop: Stop) -> Graph {
    let mut rng = Rng::with_seed(110);
    let mut leaders: Leaders = vec![None; graph.registers.len()];
    while !stop() {
        let (mut assumed, next) = assuming(graph, &leaders);
        let leaders_next = leaders.iter().map(|leader| leader.map_or(Literal::FALSE, |leader| next[leader]));
        let is_kept = assumed.equal(&next, &leaders_next.collect_vec());
        let step = assumed.opened(&next);
        let mut refined = split(&leaders, &step.evaluate(&patterns(step.inputs().len(), &mut rng)));
        if refined == leaders {
            refined = match satisfy(&assumed, !is_kept, stop) {
                Decision::Holds => return assumed.pruned(),
                Decision::Refuted(state) => split(&leaders, &step.evaluate(&state)),
                Decision::Open => break,
            };
        }
        leaders = refined;
    }
    graph.clone()
}

/// Assumes the classes to be right. Gives the graph with one register for each class, and each old register's next
/// value, inverted if it starts at 1.
fn assuming(graph: &Graph, leaders: &Leaders) -> (Graph, Vec<Literal>) {
    let mut assumed = Graph::default();
    let mut sources = assumed.add_inputs(graph.inputs().len());
    let mut stored: Vec<Literal> = Vec::new();
    for (index, leader) in leaders.iter().enumerate() {
        stored.push(match *leader {
            None => Literal::FALSE,
            Some(leader) if leader == index => assumed.add_register(false),
            Some(leader) => stored[leader],
        });
    }
    let signed = |values: &[Literal]| {
        values
            .iter()
            .zip(&graph.registers)
            .map(|(value, register)| value.inverted_if(register.initial))
            .collect_vec()
    };
    sources.extend(signed(&stored));
    assumed.outputs = assumed.embed(graph, &sources);
    let next = signed(&assumed.outputs.split_off(graph.outputs.len()));
    let own = (0..leaders.len()).filter(|&index| leaders[index] == Some(index));
    assumed.set_next(0, &own.map(|index| next[index]).collect_vec());
    (assumed, next)
}

/// Random states. Some are mostly ones or mostly zeros, which carry or borrow far up a counter.
fn patterns(width: usize, rng: &mut Rng) -> Vectors {
    let biases = [128, 128, 32, 224, 8, 248].into_iter().cycle().take(192);
    Vectors::of(width, biases.map(|bias| bits::pack((0..width).map(|_| rng.u8(..) < bias))))
}

/// The classes that are left, given vectors of the registers' next values.
fn split(leaders: &Leaders, next: &Vectors) -> Leaders {
    let column = |index: usize| bits::pack(next.iter().map(|vector| bits::bit(vector, index)));
    let constant = vec![0; next.len().div_ceil(64)];
    let mut classes = FxHashMap::from_iter([((None, constant), None)]);
    let members = leaders.iter().enumerate();
    members.map(|(index, &leader)| *classes.entry((leader, column(index))).or_insert(Some(index))).collect()
}
