use proptest::prelude::*;

use super::*;
use crate::solvers::semigroup::{Automaton, Budget, Skeleton, holonomy_groups};

fn copy_in(lists: &[Vec<usize>]) -> (Automaton, Result<CopyOfA5>) {
    let budget = Budget::default();
    let automaton = Automaton::new(lists, &budget).unwrap();
    let skeleton = Skeleton::of(&automaton, &budget).unwrap();
    let copy = CopyOfA5::find(&skeleton, &holonomy_groups(&skeleton, &budget).unwrap());
    (automaton.clone(), copy)
}

/// A cycle and a swap.
fn symmetric(degree: usize) -> Vec<Vec<usize>> {
    vec![(1..degree).chain([0]).collect(), [1, 0].into_iter().chain(2..degree).collect()]
}

/// The steps of a function's program, which is run on every row.
fn steps(lists: &[Vec<usize>], inputs: usize, function: impl Fn(usize) -> bool) -> usize {
    let (automaton, copy) = copy_in(lists);
    let table = (0..1 << inputs).map(|row| Some(function(row))).collect_vec();
    let program = Program::new(&table, &copy.unwrap()).unwrap();
    for (row, value) in table.into_iter().enumerate() {
        let end =
            program.events(row, inputs).fold(program.start, |state, event| automaton.next(state, event));
        assert_eq!(Some(program.accept.contains(&end)), value, "row {row}");
    }
    program.steps.len()
}

#[test]
fn programs_are_short() {
    let five = symmetric(5);
    assert_eq!(steps(&five, 2, |row| row == 3), 4);
    assert_eq!(steps(&five, 2, |row| row != 0), 4);
    assert_eq!(steps(&five, 8, |row| row == 0b1011_0111), 64);
    assert_eq!(steps(&five, 12, |row| row.count_ones() % 2 == 1), 12);
    assert_eq!([false, true].map(|value| steps(&five, 3, |_| value)), [0, 1]);
    assert!(steps(&five, 5, |row| row.count_ones() >= 3) <= 110);
}

#[test]
fn a5_is_found_in_large_groups_and_in_other_actions() {
    // A5 on the six points of the projective line, and PSL(2,11) on twelve.
    let six = vec![vec![1, 2, 3, 4, 0, 5], vec![5, 4, 2, 3, 1, 0]];
    let twelve = vec![(1..11).chain([0, 11]).collect(), vec![11, 10, 5, 7, 8, 2, 9, 3, 4, 6, 1, 0]];
    // S5 on five pairs of states, within which a further event swaps.
    let pairs = symmetric(5)
        .iter()
        .map(|list| (0..10).map(|state| 2 * list[state / 2] + state % 2).collect())
        .collect_vec();
    for lists in [symmetric(6), symmetric(20), six, twelve, pairs] {
        steps(&lists, 3, |row| row.count_ones() >= 2);
    }
}

#[test]
fn an_automaton_without_a5_is_told_why() {
    // PSL(2,7) is simple, but its order is no multiple of 5.
    let seven = vec![(1..7).chain([0]).collect(), vec![0, 1, 4, 3, 2, 6, 5]];
    for (lists, words) in [
        (symmetric(4), "all solvable: (4, 24, S4)"),
        (vec![vec![0, 0]], "has no groups"),
        (seven, "no copy of A5"),
    ] {
        let complaint = copy_in(&lists).1.err().unwrap().to_string();
        assert!(complaint.contains(words), "{complaint}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn any_function_is_computed(inputs in 1..8usize, ones: u128, more: u128) {
        steps(&symmetric(5), inputs, |row| (ones & more) >> row & 1 == 1);
    }
}
