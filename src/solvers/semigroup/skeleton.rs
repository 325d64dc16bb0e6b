//! The skeleton of an automaton: its image sets, their classes, their tiles and their heights.

use std::sync::atomic::{AtomicUsize, Ordering};

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;

use super::dense::Bitsets;
use super::interner::{Id, Interner};
use super::subsets::Trie;
use super::{Automaton, Budget, State};
use crate::base::Result;
use crate::base::text::grouped;

/// The set of all states.
pub const TOP: Id = 0;

const IMAGES_AT_A_TIME: usize = 1 << 14;
/// About how many bytes the trie and the classes will take for each set.
const LATER_BYTES: usize = 160;

/// The image sets, then the singletons that are not among them.
pub struct Images<'a> {
    pub automaton: &'a Automaton,
    pub sets: Interner,
    /// How many are image sets.
    pub count: usize,
    /// The image of each set under each event, row by row.
    next: Vec<Id>,
}

impl<'a> Images<'a> {
    pub fn new(automaton: &'a Automaton, budget: &Budget) -> Result<Self> {
        let mut images = Self { automaton, sets: Interner::default(), count: 0, next: Vec::new() };
        let states = (0..automaton.states() as State).collect_vec();
        images.sets.intern(&states);
        images.close(&|count| budget.image_sets(count), budget)?;
        images.count = images.sets.len();
        states.iter().for_each(|&state| _ = images.sets.intern(&[state]));
        images.close(&|_| Ok(()), budget)?;
        Ok(images)
    }

    fn close(&mut self, within_limit: &dyn Fn(usize) -> Result<()>, budget: &Budget) -> Result<()> {
        let events = self.automaton.events();
        let progress = budget.progress.start("finding image sets", None);
        while self.next.len() < self.sets.len() * events {
            let first = self.next.len() / events;
            let batch = first..self.sets.len().min(first + (IMAGES_AT_A_TIME / events).max(1));
            // Most images are known, and those are found on all cores. The rest are numbered in turn.
            let scratch = || FixedBitSet::with_capacity(self.automaton.states());
            let images = (batch.start * events..batch.end * events).into_par_iter().map_init(
                scratch,
                |marks, index| {
                    let image = image(
                        &self.sets[(index / events) as Id],
                        &self.automaton.generators[index % events],
                        marks,
                    );
                    self.sets.find(&image).ok_or(image)
                },
            );
            for image in images.collect::<Vec<_>>() {
                self.next.push(image.unwrap_or_else(|image| self.sets.intern(&image)));
            }
            within_limit(self.sets.len())?;
            budget.memory(self.bytes())?;
            progress.status(grouped(self.sets.len()));
        }
        Ok(())
    }

    /// The memory in use, with what the trie and the classes will take later.
    fn bytes(&self) -> usize {
        self.sets.bytes() + size_of_val(&self.next[..]) + LATER_BYTES * self.sets.len()
    }

    pub fn next(&self, set: Id, event: usize) -> Id {
        self.next[set as usize * self.automaton.events() + event]
    }

    pub fn successors(&self, set: Id) -> impl Iterator<Item = Id> {
        (0..self.automaton.events()).map(move |event| self.next(set, event))
    }

    /// The set that the states make, if it is one of these.
    pub fn find(&self, states: impl IntoIterator<Item = State>) -> Option<Id> {
        self.sets.find(&states.into_iter().sorted_unstable().dedup().collect_vec())
    }

    /// The classes of sets with two or more states, each after all that lie below it.
    pub fn classes(&self) -> Vec<Vec<Id>> {
        let size = |set: Id| self.sets[set].len();
        let mut graph = DiGraph::<(), ()>::with_capacity(self.count, 0);
        (0..self.count).for_each(|_| _ = graph.add_node(()));
        // A set never grows, so a cycle keeps to one size.
        for set in (0..self.count as Id).filter(|&set| size(set) > 1) {
            for next in self.successors(set).filter(|&next| next != set && size(next) == size(set)) {
                graph.add_edge(set.into(), next.into(), ());
            }
        }
        let members =
            |class: Vec<NodeIndex>| class.into_iter().map(|node| node.index() as Id).sorted().collect_vec();
        let classes =
            petgraph::algo::kosaraju_scc(&graph).into_iter().map(members).filter(|class| size(class[0]) > 1);
        classes.sorted_by_key(|class| size(class[0])).collect()
    }
}

/// What a `map` makes of a `set`, sorted. The `marks` are clear before and after.
fn image(set: &[State], map: &[State], marks: &mut FixedBitSet) -> Vec<State> {
    let mut image = set.iter().map(|&state| map[usize::from(state)]).collect_vec();
    if set.len() < marks.as_slice().len() / 4 {
        image.sort_unstable();
        image.dedup();
    } else {
        image.drain(..).for_each(|state| marks.insert(state.into()));
        image.extend(marks.ones().map(|state| state as State));
        marks.clear();
    }
    image
}

pub struct Class {
    /// The first is the representative.
    pub members: Vec<Id>,
    /// The tiles of the representative.
    pub tiles: Vec<Id>,
    pub height: usize,
}

pub struct Skeleton<'a> {
    pub images: Images<'a>,
    pub classes: Vec<Class>,
    /// The class of each set. A singleton has a number beyond the last class.
    class_of: Vec<u32>,
}

impl<'a> Skeleton<'a> {
    pub fn of(automaton: &'a Automaton, budget: &Budget) -> Result<Self> {
        let images = Images::new(automaton, budget)?;
        let classes = images.classes();
        Self::new(images, classes, budget)
    }

    pub fn new(images: Images<'a>, classes: Vec<Vec<Id>>, budget: &Budget) -> Result<Self> {
        let states = images.automaton.states();
        let family = Bitsets::new(&images.sets, states).ok_or_else(|| Trie::new(&images.sets));
        let progress = budget.progress.start("finding tiles", Some(classes.len() as u64));
        let bytes = AtomicUsize::new(images.bytes());
        let tile = |places: &mut Vec<u16>, members: Vec<Id>| {
            let tiles = match &family {
                Ok(bitsets) => bitsets.maximal(members[0], images.sets[members[0]].len()),
                Err(trie) => trie.maximal(members[0], places),
            };
            progress.advance(1);
            budget.memory(bytes.fetch_add(4 * tiles.capacity(), Ordering::Relaxed)).map(|()| Class {
                members,
                tiles,
                height: 0,
            })
        };
        // Large sets cost far more than small ones, so the work is dealt out in small pieces.
        let classes = classes
            .into_par_iter()
            .with_max_len(64)
            .map_init(|| vec![0; states], tile)
            .collect::<Result<_>>()?;
        let mut skeleton = Self { class_of: vec![u32::MAX; images.sets.len()], images, classes };
        for at in 0..skeleton.classes.len() {
            // The class's own members have not been given their class yet, so their height reads as 0.
            let height =
                1 + skeleton.below(&skeleton.classes[at]).map(|set| skeleton.height(set)).max().unwrap_or(0);
            skeleton.classes[at].height = height;
            skeleton.classes[at].members.iter().for_each(|&set| skeleton.class_of[set as usize] = at as u32);
        }
        Ok(skeleton)
    }

    /// The tiles of a class and the images of its members.
    pub fn below<'s>(&'s self, class: &'s Class) -> impl Iterator<Item = Id> + 's {
        class.tiles.iter().copied().chain(class.members.iter().flat_map(|&set| self.images.successors(set)))
    }

    /// `None` for a singleton.
    pub fn class(&self, set: Id) -> Option<&Class> {
        self.classes.get(self.class_of[set as usize] as usize)
    }

    pub fn height(&self, set: Id) -> usize {
        self.class(set).map_or(0, |class| class.height)
    }

    /// The edges within a class, in the order of their starts.
    pub fn edges(&self, class: &Class) -> Vec<Edge> {
        let starts = itertools::iproduct!(0..class.members.len(), 0..self.images.automaton.events());
        let edges = starts.filter_map(|(from, event)| {
            let to = class.members.binary_search(&self.images.next(class.members[from], event)).ok()?;
            Some(Edge { from, to, event })
        });
        edges.collect()
    }
}

/// An event that takes one member of a class to another. Both are given by their places among the members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub event: usize,
}

impl Edge {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, event: self.event }
    }
}

/// Walks a class of so many `members` breadth first from its representative, along `edges`, which are sorted
/// by where they start. Gives the edges that first reach each other member, in that order.
pub fn spanning_tree(members: usize, edges: &[Edge]) -> Vec<Edge> {
    let mut seen = FixedBitSet::with_capacity(members);
    seen.insert(0);
    let mut tree = Vec::new();
    let mut pending = std::collections::VecDeque::from([0]);
    while let Some(from) = pending.pop_front() {
        let leaving = edges[edges.partition_point(|edge| edge.from < from)..]
            .iter()
            .take_while(|edge| edge.from == from);
        for &edge in leaving.filter(|edge| !seen.put(edge.to)) {
            tree.push(edge);
            pending.push_back(edge.to);
        }
    }
    tree
}
