//! The holonomy group of each class, with the words that realise it.

use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::group::{Group, Permutation, first_moved, product};
use super::skeleton::{Edge, spanning_tree};
use super::structure::{Structure, structure};
use super::{Budget, Class, Id, Images, Skeleton, State};
use crate::base::Result;

pub struct Holonomy<'a> {
    pub class: &'a Class,
    /// It permutes the representative's tiles.
    pub group: Group,
    /// For each generator of the group, a sequence of events that permutes the tiles in that way.
    pub words: Vec<Vec<usize>>,
    pub order: BigUint,
    pub structure: Structure,
}

impl Holonomy<'_> {
    /// `(degree, order, name)`.
    pub fn title(&self) -> String {
        format!(
            "({}, {}, {})",
            self.class.tiles.len(),
            self.order,
            self.structure.name.as_deref().unwrap_or("unnamed")
        )
    }
}

/// The groups that are not trivial, by degree and then by order.
pub fn holonomy_groups<'a>(skeleton: &'a Skeleton, budget: &Budget) -> Result<Vec<Holonomy<'a>>> {
    let _working = budget.progress.start("finding groups", None);
    let found = skeleton.classes.par_iter().filter_map(|class| holonomy(skeleton, class, budget).transpose());
    let mut groups: Vec<Holonomy> = found.collect::<Result<_>>()?;
    groups.sort_by_key(|found| (found.class.tiles.len(), found.order.clone()));
    Ok(groups)
}

/// A word between the representative and a member.
#[derive(Clone, Default)]
struct Way {
    /// What it does to the states, each by its place in its set.
    map: Permutation,
    length: usize,
    /// The member next nearer to the representative, and the event between the two.
    nearer: usize,
    event: usize,
}

/// `None` if the group is trivial. Each edge within the class gives a loop: out from the representative, along
/// the edge, and home. These generate the group; the shortest that are needed are kept.
pub(super) fn holonomy<'a>(
    skeleton: &Skeleton,
    class: &'a Class,
    budget: &Budget,
) -> Result<Option<Holonomy<'a>>> {
    let images = &skeleton.images;
    let edges = skeleton.edges(class);
    if edges.is_empty() {
        return Ok(None);
    }
    // Each member has two maps, to and from the representative, of four bytes for each state.
    budget.memory(2 * 4 * class.members.len() * images.sets[class.members[0]].len())?;
    let [out, home] = ways(images, class, &edges);
    let tile_numbers: Vec<(Id, u32)> = class.tiles.iter().copied().zip(0..).sorted().collect();
    let mut group = Group::generated([], budget)?;
    let mut words = Vec::new();
    let mut seen = FxHashSet::default();
    for &edge in edges.iter().sorted_by_key(|edge| out[edge.from].length + home[edge.to].length) {
        let map = product(&product(&out[edge.from].map, &along(images, class, edge)), &home[edge.to].map);
        let is_new = first_moved(&map).is_some() && seen.insert(map.clone());
        if is_new && group.add(on_tiles(images, class, &tile_numbers, &map))? {
            let outward = events(&out, edge.from).into_iter().rev();
            words.push(outward.chain([edge.event]).chain(events(&home, edge.to)).collect());
        }
    }
    if words.is_empty() {
        return Ok(None);
    }
    Ok(Some(Holonomy { class, words, order: group.order(), structure: structure(&group)?, group }))
}

/// For each member, a shortest way out to it from the representative, and a shortest way home.
fn ways(images: &Images, class: &Class, edges: &[Edge]) -> [Vec<Way>; 2] {
    let mut out = vec![Way::default(); class.members.len()];
    out[0].map = (0..images.sets[class.members[0]].len() as u32).collect();
    let mut home = out.clone();
    for edge @ Edge { from, to, event } in spanning_tree(out.len(), edges) {
        let map = product(&out[from].map, &along(images, class, edge));
        out[to] = Way { map, length: out[from].length + 1, nearer: from, event };
    }
    let backwards = edges.iter().map(|edge| edge.reversed()).sorted().collect_vec();
    for edge @ Edge { from, to, event } in
        spanning_tree(home.len(), &backwards).into_iter().map(Edge::reversed)
    {
        let map = product(&along(images, class, edge), &home[to].map);
        home[from] = Way { map, length: home[to].length + 1, nearer: to, event };
    }
    [out, home]
}

/// The events of a member's way, starting at that member's end.
fn events(ways: &[Way], member: usize) -> Vec<usize> {
    let steps = std::iter::successors(Some(&ways[member]), |way| Some(&ways[way.nearer]));
    steps.take(ways[member].length).map(|way| way.event).collect()
}

fn place(set: &[State], state: State) -> usize {
    set.partition_point(|&other| other < state)
}

/// What an edge does to the states, each by its place in its set.
fn along(images: &Images, class: &Class, edge: Edge) -> Permutation {
    let [from, to] = [edge.from, edge.to].map(|member| &images.sets[class.members[member]]);
    from.iter().map(|&state| place(to, images.automaton.next(state, edge.event)) as u32).collect()
}

/// What a permutation of the representative's states does to its tiles, whose numbers are sorted by set.
fn on_tiles(images: &Images, class: &Class, numbers: &[(Id, u32)], map: &Permutation) -> Permutation {
    let states = &images.sets[class.members[0]];
    let moved = class.tiles.iter().map(|&tile| {
        let image =
            images.find(images.sets[tile].iter().map(|&state| states[map[place(states, state)] as usize]));
        numbers[numbers.partition_point(|&(tile, _)| Some(tile) < image)].1
    });
    moved.collect()
}
