//! The holonomy group of a class, with the words that realise it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::group::{Group, Permutation, first_moved, product};
use super::interner::Id;
use super::limits::Limits;
use super::rules::State;
use super::skeleton::{Class, Skeleton, spanning_tree};
use crate::error::Result;

pub struct Holonomy {
    /// It permutes the representative's tiles.
    pub group: Group,
    /// For each of its generators, a sequence of events that does that to the tiles.
    pub words: Vec<Vec<usize>>,
}

/// A word between the representative and a member.
#[derive(Clone, Default)]
struct Way {
    /// What it does to the states, each by its place in its set.
    map: Permutation,
    length: usize,
    /// The member next nearer to the representative, and the event between the two.
    via: (usize, usize),
}

/// `None` if the group is trivial. Each edge within the class gives a loop: out from the representative, along
/// the edge, and home. These generate the group; the shortest that are needed are kept.
pub fn holonomy(skeleton: &Skeleton, class: &Class, limits: &Limits) -> Result<Option<Holonomy>> {
    let (images, edges, count) = (&skeleton.images, skeleton.edges(class), class.members.len());
    let (states, set) = (&images.sets[class.members[0]], |member: usize| &images.sets[class.members[member]]);
    if edges.is_empty() {
        return Ok(None);
    }
    limits.memory(8 * count * states.len())?;
    let place = |within: &[State], state: State| within.partition_point(|&other| other < state);
    let along = |from: usize, to: usize, event: usize| -> Permutation {
        set(from).iter().map(|&state| place(set(to), images.automaton.next(state, event)) as u32).collect()
    };
    let mut out = vec![Way::default(); count];
    out[0].map = (0..states.len() as u32).collect();
    let mut home = out.clone();
    for (from, to, event) in spanning_tree(count, &edges) {
        out[to] = Way {
            map: product(&out[from].map, &along(from, to, event)),
            length: out[from].length + 1,
            via: (from, event),
        };
    }
    for (to, from, event) in
        spanning_tree(count, &edges.iter().map(|&(from, to, event)| (to, from, event)).sorted().collect_vec())
    {
        home[from] = Way {
            map: product(&along(from, to, event), &home[to].map),
            length: home[to].length + 1,
            via: (to, event),
        };
    }
    let events = |ways: &[Way], member: usize| {
        let steps = std::iter::successors(Some(ways[member].via), |&(nearer, _)| Some(ways[nearer].via));
        steps.take(ways[member].length).map(|(_, event)| event).collect_vec()
    };
    let tiles: Vec<(Id, u32)> = class.tiles.iter().copied().zip(0..).sorted().collect();
    let (mut found, mut seen) =
        (Holonomy { group: Group::generated([], limits)?, words: Vec::new() }, FxHashSet::default());
    for &(from, to, event) in edges.iter().sorted_by_key(|&&(from, to, _)| out[from].length + home[to].length)
    {
        let map = product(&product(&out[from].map, &along(from, to, event)), &home[to].map);
        let moved = |&tile: &Id| {
            let image = images
                .find(images.sets[tile].iter().map(|&state| states[map[place(states, state)] as usize]));
            tiles[tiles.partition_point(|&(tile, _)| Some(tile) < image)].1
        };
        if first_moved(&map).is_some()
            && seen.insert(map.clone())
            && found.group.add(class.tiles.iter().map(moved).collect())?
        {
            found
                .words
                .push(events(&out, from).into_iter().rev().chain([event]).chain(events(&home, to)).collect());
        }
    }
    Ok(Some(found).filter(|found| !found.words.is_empty()))
}
