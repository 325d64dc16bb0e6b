//! The maximal proper subsets of a set within a large family, found through a trie.

use itertools::Itertools;
use rayon::prelude::*;

use super::State;
use super::interner::{Id, Interner};
use crate::logic::bits::wide_mask;

const NO_SET: Id = Id::MAX;

/// The sets below a node are those that start with the states on the way to it.
#[derive(Clone, Copy)]
struct Node {
    /// The AND of the signatures of all sets below this node.
    shared: u64,
    /// The set that ends here, if any.
    set: Id,
    /// Its children end where those of the next node start.
    first_child: u32,
}

pub struct Trie<'a> {
    sets: &'a Interner,
    /// Breadth first, and one more that ends the children of the last.
    nodes: Vec<Node>,
    /// For each node of the trie, the state on the branch that leads to it.
    branches: Vec<State>,
}

fn signature(set: &[State]) -> u64 {
    set.iter().fold(0, |bits, state| bits | 1 << (state % 64))
}

impl<'a> Trie<'a> {
    /// The sets are sorted lists.
    pub fn new(sets: &'a Interner) -> Self {
        let mut trie = Self { sets, nodes: Vec::new(), branches: vec![0] };
        let mut order: Vec<Id> = (0..sets.len() as Id).collect();
        order.par_sort_unstable_by_key(|&id| &sets[id]);
        let mut waiting = std::collections::VecDeque::from([(&order[..], 0)]);
        while let Some((below, depth)) = waiting.pop_front() {
            let (own, longer) = below.split_at(usize::from(sets[below[0]].len() == depth));
            trie.nodes.push(Node {
                shared: own.first().map_or(u64::MAX, |&id| signature(&sets[id])),
                set: own.first().copied().unwrap_or(NO_SET),
                first_child: trie.branches.len() as u32,
            });
            for child in longer.chunk_by(|&a, &b| sets[a][depth] == sets[b][depth]) {
                trie.branches.push(sets[child[0]][depth]);
                waiting.push_back((child, depth + 1));
            }
        }
        trie.nodes.push(Node { shared: 0, set: NO_SET, first_child: trie.branches.len() as u32 });
        for at in (0..trie.branches.len()).rev() {
            trie.nodes[at].shared = trie
                .children(at)
                .fold(trie.nodes[at].shared, |shared, child| shared & trie.nodes[child].shared);
        }
        trie
    }

    fn children(&self, node: usize) -> std::ops::Range<usize> {
        self.nodes[node].first_child as usize..self.nodes[node + 1].first_child as usize
    }

    /// The sets that are maximal among the proper subsets of the set `id`, the largest first. `places` has a 0 for each state.
    pub fn maximal(&self, id: Id, places: &mut [u16]) -> Vec<Id> {
        let set = &self.sets[id];
        // Each state's place in the set, counted from 1; 0 for the others.
        (1..).zip(set).for_each(|(place, &state)| places[usize::from(state)] = place);
        let mut search = Search { trie: self, set, outside: !signature(set), places, tiles: Vec::new() };
        search.run();
        let tiles = search.tiles.iter().map(|&(id, _)| id);
        let tiles =
            tiles.sorted_unstable_by_key(|&id| (std::cmp::Reverse(self.sets[id].len()), id)).collect();
        set.iter().for_each(|&state| places[usize::from(state)] = 0);
        tiles
    }
}

/// A walk through the trie, depth first and with the earliest branch first. It meets a set after all its supersets, so one that
/// lies in no tile so far is a tile.
struct Search<'a> {
    trie: &'a Trie<'a>,
    set: &'a [State],
    outside: u64,
    places: &'a [u16],
    /// Each with a bit for the place of each of its states, counted round and round.
    tiles: Vec<(Id, u128)>,
}

/// A node on the way down.
struct Visit {
    node: usize,
    /// A mask of the states on the path to this node, by their places in the set.
    way: u128,
    /// How many states of the set have been passed, and the first child that is still to be looked at.
    passed: usize,
    child: usize,
}

impl Search<'_> {
    fn run(&mut self) {
        let Trie { nodes, sets, .. } = self.trie;
        let mut visits = vec![Visit { node: 0, way: 0, passed: 0, child: nodes[0].first_child as usize }];
        while let Some(visit) = visits.last_mut() {
            if let Some(deeper) = self.next_child(visit) {
                visits.push(deeper);
                continue;
            }
            let (id, way) = (nodes[visit.node].set, visit.way);
            visits.pop();
            let holds = |&(tile, places): &(Id, u128)| {
                way & !places == 0 && (self.is_exact() || is_within(&sets[id], &sets[tile]))
            };
            if id != NO_SET && visits.len() < self.set.len() && !self.tiles.iter().any(holds) {
                self.tiles.push((id, way));
            }
        }
    }

    /// Whether each place has a bit of its own.
    fn is_exact(&self) -> bool {
        self.set.len() <= u128::BITS as usize
    }

    /// The next child below which a new tile may lie.
    fn next_child(&self, visit: &mut Visit) -> Option<Visit> {
        let Trie { nodes, branches, .. } = self.trie;
        let end = nodes[visit.node + 1].first_child as usize;
        while visit.child < end && visit.passed < self.set.len() {
            let wanted = self.set[visit.passed];
            if branches[visit.child] < wanted {
                visit.child += branches[visit.child..end].partition_point(|&state| state < wanted);
                continue;
            }
            let child = visit.child;
            visit.child += 1;
            let place = usize::from(self.places[usize::from(branches[child])]);
            if place == 0 {
                visit.passed +=
                    self.set[visit.passed..].iter().take_while(|&&state| state < branches[child]).count();
                continue;
            }
            visit.passed = place;
            if self.is_exact() {
                let most = visit.way | wide_mask(self.set.len()) & u128::MAX << (place - 1);
                if self.tiles.iter().any(|&(_, places)| most & !places == 0) {
                    return None;
                }
            }
            if nodes[child].shared & self.outside == 0 {
                let way = visit.way | 1u128.rotate_left(place as u32 - 1);
                return Some(Visit {
                    node: child,
                    way,
                    passed: place,
                    child: nodes[child].first_child as usize,
                });
            }
        }
        None
    }
}

/// Both are sorted.
fn is_within(part: &[State], whole: &[State]) -> bool {
    part.iter().all(|state| whole.binary_search(state).is_ok())
}
