use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use proptest::prelude::*;

use super::group::{Group, product};
use super::*;
use crate::base::Silent;
use crate::seeded;
use crate::solvers::tetris::{Piece, StateSpace, Tetris, Variant};

fn budget() -> Budget<'static> {
    Budget::default()
}

fn parsed(text: &str) -> Automaton {
    Automaton::new(&serde_json::from_str::<Vec<_>>(text).unwrap(), &budget()).unwrap()
}

fn explored(size: &str, variant: Variant, pieces: &[Piece]) -> StateSpace {
    Tetris::new(size, variant, pieces).unwrap().explore(&budget()).unwrap()
}

fn tetris(size: &str, variant: Variant, pieces: &[Piece]) -> Automaton {
    explored(size, variant, pieces).automaton
}

fn automata() -> impl Strategy<Value = Automaton> {
    (2..7 as State).prop_flat_map(|states| {
        let any_map = proptest::collection::vec(0..states, usize::from(states));
        let generator = prop_oneof![any_map, Just((0..states).collect_vec()).prop_shuffle()];
        proptest::collection::vec(generator, 1..4)
            .prop_map(|generators| Automaton { generators, event_names: Vec::new() })
    })
}

/// Everything that `start` leads to.
fn closure<T: Ord + Clone>(start: impl IntoIterator<Item = T>, next: impl Fn(&T) -> Vec<T>) -> BTreeSet<T> {
    let (mut all, mut pending) = (BTreeSet::new(), start.into_iter().collect_vec());
    while let Some(item) = pending.pop() {
        if all.insert(item.clone()) {
            pending.extend(next(&item));
        }
    }
    all
}

fn all_maps(automaton: &Automaton) -> BTreeSet<Vec<State>> {
    let times = |map: &Vec<State>| {
        (0..automaton.events()).map(|event| map.iter().map(|&x| automaton.next(x, event)).collect()).collect()
    };
    closure(automaton.generators.clone(), times)
}

#[test]
fn the_known_figures_are_reproduced() {
    use Variant::{Periodic, Standard};
    let (all, reduced) = (&Piece::DEFAULT, &[Piece::V, Piece::Sw, Piece::Nw, Piece::Ne]);
    for (automaton, elements, expected) in [
        (tetris("3x3", Standard, all), Some(2056), "35 11 220 143 13"),
        (tetris("3x3", Periodic, all), Some(118_637), "34 11 365 124 12 2,2,C2 3,6,S3 4,4,C2×C2"),
        (tetris("3x4", Standard, all), Some(259_726), "153 11 3905 2624 32"),
        (
            tetris("3x4", Periodic, all),
            None,
            "152 11 13839 5659 56 2,2,C2 3,6,S3 4,2,C2 4,2,C2 4,24,S4 5,120,S5",
        ),
        (tetris("3x4", Periodic, reduced), None, "116 9 7076 2541 44 2,2,C2 3,6,S3 4,2,C2 4,24,S4 5,120,S5"),
        (parsed("[[0,1],[0,0],[1,1]]"), Some(3), "2 3 3 1 1"),
        (parsed("[[1,2,3,4,5,0]]"), Some(6), "6 1 1 1 1 6,6,C6"),
        (parsed("[[1,2,0],[1,0,2],[0,0,2]]"), Some(27), "3 3 7 2 2 2,2,C2 3,6,S3"),
        (parsed("[[1,2,3,0],[1,0,2,3],[0,0,2,3]]"), Some(256), "4 3 15 3 3 2,2,C2 3,6,S3 4,24,S4"),
        (parsed("[[0]]"), Some(1), "1 1 1 0 0"),
    ] {
        let skeleton = Skeleton::of(&automaton, &budget()).unwrap();
        let groups = holonomy_groups(&skeleton, &budget()).unwrap();
        let groups = groups.iter().map(|found| found.title().replace(['(', ')', ' '], ""));
        let figures = [
            automaton.states(),
            automaton.events(),
            skeleton.images.count,
            skeleton.classes.len(),
            skeleton.height(TOP),
        ];
        let figures = figures.map(|figure| figure.to_string());
        assert_eq!(figures.into_iter().chain(groups).join(" "), expected);
        assert_eq!(
            elements::count(
                &automaton,
                &Limits { max_elements: Some(300_000), ..Limits::default() }.budget(&Silent)
            )
            .ok(),
            elements
        );
    }
}

#[test]
fn pieces_fall_as_they_do_cell_by_cell() {
    let first = tetris("3x3", Variant::Standard, &Piece::DEFAULT);
    assert_eq!(
        (0..11).map(|event| first.next(1, event)).collect_vec(),
        [12, 13, 14, 12, 4, 12, 15, 12, 4, 12, 15]
    );
    let StateSpace { tetris: game, positions, .. } =
        explored("4x3", Variant::Standard, &[&Piece::DEFAULT[..], &[Piece::H]].concat());
    for (cells, &event) in itertools::iproduct!(positions.into_iter().flatten(), &game.events) {
        let mut filled: HashSet<(usize, usize)> =
            itertools::iproduct!(0..4, 0..3).filter(|(x, y)| cells >> (4 * y + x) & 1 == 1).collect();
        let rows = event.piece.rows();
        let mut piece = itertools::iproduct!(0..3, 0..rows.len())
            .filter(|&(x, y)| rows[y] >> x & 1 == 1)
            .map(|(x, y)| (x + event.column, y + 9))
            .collect_vec();
        while piece.iter().all(|&(x, y)| y > 0 && !filled.contains(&(x, y - 1))) {
            piece.iter_mut().for_each(|cell| cell.1 -= 1);
        }
        filled.extend(&piece);
        let full = (0..3).filter(|&y| (0..4).all(|x| filled.contains(&(x, y)))).collect_vec();
        let left = filled
            .iter()
            .filter(|(_, y)| !full.contains(y))
            .map(|&(x, y)| 1 << (4 * (y - full.iter().filter(|&&row| row < y).count()) + x));
        assert_eq!(game.drop(Some(cells), event), piece.iter().all(|&(_, y)| y < 3).then(|| left.sum()));
    }
}

#[test]
fn witnesses_permute_the_tiles_when_replayed_on_boards() {
    let StateSpace { tetris: game, positions, automaton } =
        explored("3x4", Variant::Periodic, &Piece::DEFAULT);
    let skeleton = Skeleton::of(&automaton, &budget()).unwrap();
    let groups = holonomy_groups(&skeleton, &budget()).unwrap();
    for found in &groups {
        let boards =
            |&tile: &Id| skeleton.images.sets[tile].iter().map(|&x| positions[usize::from(x)]).collect();
        let tiles: Vec<BTreeSet<_>> = found.class.tiles.iter().map(boards).collect();
        let generators = found.group.generators();
        for (word, permutation) in found.words.iter().zip(generators) {
            let play =
                |&board: &_| word.iter().fold(board, |board, &event| game.drop(board, game.events[event]));
            for (tile, &to) in tiles.iter().zip(permutation) {
                assert_eq!(tile.iter().map(play).collect::<BTreeSet<_>>(), tiles[to as usize]);
            }
        }
        let elements = closure(generators.to_vec(), |a| generators.iter().map(|b| product(a, b)).collect());
        assert_eq!(found.order, elements.len().into());
    }
    assert_eq!(groups[5].structure.factors, ["C2", "A5"]);
}

#[test]
fn groups_are_named_only_where_that_is_certain() {
    let described = |generators: Vec<Vec<u32>>| {
        let group = Group::generated(generators, &budget()).unwrap();
        let structure = structure::structure(&group).unwrap();
        format!(
            "{} {:?} {} {:?}",
            group.order(),
            structure.name,
            structure.factors.join(","),
            structure.untold
        )
    };
    let cycle = |degree: u32, from: u32, to: u32| {
        (0..degree).map(|x| if x == to { from } else { x + u32::from((from..to).contains(&x)) }).collect_vec()
    };
    assert_eq!(
        described(vec![cycle(25, 0, 24), cycle(25, 0, 1)]),
        "15511210043330985984000000 Some(\"S25\") C2,A25 None"
    );
    assert_eq!(described(vec![cycle(10, 0, 3), cycle(10, 4, 9)]), "24 Some(\"C2×C12\") C2,C2,C2,C3 None");
    assert_eq!(described(vec![cycle(4, 0, 2), cycle(4, 1, 3)]), "12 Some(\"A4\") C2,C2,C3 None");
    assert_eq!(described(vec![cycle(4, 0, 3), vec![2, 1, 0, 3]]), "8 None C2,C2,C2 None");
    // Of order 24 with an orbit of four points, but not S4.
    assert_eq!(described(vec![cycle(6, 0, 2), cycle(6, 1, 3), cycle(6, 4, 5)]), "24 None C2,C2,C2,C3 None");
    assert_eq!(
        described(vec![cycle(7, 0, 6), vec![0, 1, 4, 3, 2, 6, 5]]),
        "168 Some(\"PSL(2,7)\") PSL(2,7) None"
    );
    assert_eq!(
        described(vec![cycle(10, 0, 4), cycle(10, 0, 2), cycle(10, 5, 9), cycle(10, 5, 7)]),
        "3600 None  Some(3600)"
    );
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn counts_tiles_and_groups_agree_with_listing_every_map(automaton in automata()) {
        let (maps, skeleton) = (all_maps(&automaton), Skeleton::of(&automaton, &budget()).unwrap());
        prop_assert_eq!(elements::count(&automaton, &budget()).unwrap(), maps.len());
        let set = |id| skeleton.images.sets[id].iter().copied().collect::<BTreeSet<_>>();
        let family: BTreeSet<BTreeSet<State>> = maps.iter().map(|map| map.iter().copied().collect()).chain(set(TOP).into_iter().map(|x| [x].into())).collect();
        for class in &skeleton.classes {
            let (whole, tiles) = (set(class.members[0]), class.tiles.iter().map(|&tile| set(tile)).collect_vec());
            let inside = family.iter().filter(|other| other.is_subset(&whole) && **other != whole).collect_vec();
            let maximal = inside.iter().copied().filter(|a| inside.iter().all(|b| a == b || !a.is_subset(b)));
            prop_assert!(maximal.eq(tiles.iter().sorted()));
            let image = |set: &BTreeSet<State>, map: &[State]| set.iter().map(|&x| map[usize::from(x)]).collect::<BTreeSet<_>>();
            let actions = maps.iter().filter(|map| image(&whole, map) == whole).map(|map| tiles.iter().map(|tile| image(tile, map)).collect_vec());
            let order = holonomy::holonomy(&skeleton, class, &budget()).unwrap().map_or(1u8.into(), |found| found.order);
            prop_assert_eq!(order, actions.unique().count().max(1).into());
        }
    }

    #[test]
    fn the_cascade_emulates_and_each_level_ignores_itself_and_those_below(automaton in automata(), seed: u64) {
        let (cascade, mut rng) = (Cascade::new(Skeleton::of(&automaton, &budget()).unwrap()), crate::base::Rng::with_seed(seed));
        for start in 0..automaton.states() as State {
            let (mut state, mut coordinates) = (start, cascade.lift(start));
            for _ in 0..20 {
                prop_assert_eq!(cascade.project(&coordinates), state);
                // Another valid tuple with the same top.
                let (event, kept, mut set) = (rng.usize(..automaton.events()), rng.usize(..coordinates.len()), TOP);
                let other = cascade.levels().enumerate().map(|(at, level)| {
                    let degree = if cascade.skeleton.height(set) == level { cascade.tiles(set).len() } else { 1 };
                    let coordinate = if at < kept { coordinates[at] } else { rng.u32(..degree as u32) };
                    set = cascade.down(set, level, coordinate);
                    coordinate
                }).collect_vec();
                let ((next, actions), (other_next, other_actions)) = (cascade.step(&coordinates, event), cascade.step(&other, event));
                prop_assert_eq!(&actions[..=kept], &other_actions[..=kept]);
                prop_assert_eq!(cascade.project(&other_next), automaton.next(cascade.project(&other), event));
                (state, coordinates) = (automaton.next(state, event), next);
            }
        }
    }
}

#[test]
fn the_tiles_of_large_sets_are_the_same_by_bits_and_by_the_trie() {
    const STATES: usize = 400;
    // A saturating counter that can also lose its lowest or its odd states.
    let maps: [fn(usize) -> usize; 3] =
        [|state| (state + 100).min(STATES - 1), |state| state.max(7), |state| state & !1];
    let automaton = Automaton::new(&maps.map(|map| (0..STATES).map(map).collect()), &budget()).unwrap();
    let sets = Images::new(&automaton, &budget()).unwrap().sets;
    let bitsets = dense::Bitsets::new(&sets, STATES).unwrap();
    let trie = subsets::Trie::new(&sets);
    for id in (0..sets.len() as Id).filter(|&id| sets[id].len() > 1) {
        assert_eq!(bitsets.maximal(id, sets[id].len()), trie.maximal(id, &mut [0; STATES]));
    }
}
