use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::*;
use crate::base::Rng;
use crate::minimize::goal::Problem;
use crate::spec::Answer;

fn goal_of(inputs: usize, outputs: usize, answer: impl FnMut(u64) -> Vec<Answer>) -> Goal {
    let answers = (0..1 << inputs).map(answer).collect_vec();
    Goal::whole(&Problem::listed(inputs, outputs, (0..).zip(answers.iter().map(Vec::as_slice))).into())
}

/// The size that is proved smallest, starting from the bound that counting gives.
fn minimum(goal: &Goal, cost: Cost) -> usize {
    let mut bound = lower_bound(&goal.problem, cost);
    let network =
        raise_bound(goal, cost, &mut bound, usize::MAX, &mut Budget::new(u64::MAX), &|| false).unwrap();
    let given = network.answers(&goal.problem.rows);
    assert!(
        goal.problem
            .answers
            .iter()
            .zip(given)
            .all(|(answers, given)| answers.iter().any(|answer| answer.admits(given)))
    );
    assert!(network.cells.len() == bound && network.cells.iter().all(|cell| cost.admits(cell)));
    bound
}

/// For each two functions of three inputs that four gates can give together, the fewest that do. It tries every circuit, and
/// keeps each function in the polarity that is 0 on row 0.
fn by_trying_all(cost: Cost) -> HashMap<[u8; 2], usize> {
    let mut sizes = HashMap::new();
    let mut circuits = BTreeSet::from([BTreeSet::from([0u8, 0xAA, 0xCC, 0xF0])]);
    for size in 0..=4 {
        let mut larger = BTreeSet::new();
        for signals in &circuits {
            for (&a, &b) in itertools::iproduct!(signals, signals) {
                sizes.entry([a, b]).or_insert(size);
                for gate in [a & b, a & !b, a | b]
                    .into_iter()
                    .chain((cost == Cost::Gate).then_some(a ^ b))
                    .filter(|_| size < 4)
                {
                    larger.insert(signals.iter().copied().chain([gate]).collect::<BTreeSet<u8>>());
                }
            }
        }
        circuits = larger;
    }
    sizes
}

#[test]
fn the_minima_are_those_that_trying_every_circuit_gives() {
    for cost in [Cost::And, Cost::Gate] {
        let (sizes, mut random) = (by_trying_all(cost), Rng::with_seed(1));
        let pairs = sizes.keys().copied().sorted().collect_vec();
        for _ in 0..150 {
            let [a, b] = pairs[random.usize(..pairs.len())];
            // Some rows do not matter, and any polarity may be asked for.
            let (care, inverted) = (random.u8(..) | random.u8(..) | random.u8(..), random.u128(..4));
            let goal = goal_of(3, 2, |row| {
                let value = u128::from(a >> row & 1 | (b >> row & 1) << 1) ^ inverted;
                vec![if care >> row & 1 == 1 { Answer::exactly(value, 2) } else { Answer::ANY }]
            });
            let is_alike = |own: u8, other: u8| (own ^ other) & care == 0 || (own ^ !other) & care == 0;
            let fitting = sizes.iter().filter(|(own, _)| is_alike(own[0], a) && is_alike(own[1], b));
            assert_eq!(
                minimum(&goal, cost),
                fitting.map(|(_, &size)| size).min().unwrap(),
                "{cost:?} {a:x} {b:x} {care:x}"
            );
        }
    }
}

#[test]
fn a_choice_of_answers_and_luts_are_understood() {
    // Parity, or else the lowest input.
    let either = goal_of(4, 1, |row| {
        [row.count_ones().into(), u128::from(row)].map(|value| Answer::exactly(value & 1, 1)).into()
    });
    assert_eq!(minimum(&either, Cost::Gate), 0);
    let exact = |inputs, outputs, function: fn(u64) -> u128| {
        goal_of(inputs, outputs, |row| vec![Answer::exactly(function(row), outputs)])
    };
    assert_eq!(minimum(&exact(7, 1, |row| u128::from(row.count_ones() % 2)), Cost::Lut4), 2);
    assert_eq!(minimum(&exact(5, 1, |row| (row.count_ones() > 2).into()), Cost::Lut4), 3);
    // A LUT's complement is another LUT, and so is an input's.
    assert_eq!(
        minimum(&exact(2, 3, |row| if row == 3 { 1 } else { 2 } | u128::from(!row & 1) << 2), Cost::Lut4),
        3
    );
}

#[test]
fn a_proof_that_runs_out_of_steps_claims_nothing() {
    let adder = goal_of(3, 2, |row| vec![Answer::exactly(row.count_ones().into(), 2)]);
    let mut bound = 6;
    assert!(raise_bound(&adder, Cost::And, &mut bound, 7, &mut Budget::new(100_000), &|| false).is_none());
    assert!(raise_bound(&adder, Cost::And, &mut bound, 7, &mut Budget::new(u64::MAX), &|| true).is_none());
    assert_eq!(bound, 6);
}

#[test]
fn a_network_that_is_too_large_is_not_called_smallest() {
    let majority = goal_of(3, 1, |row| vec![Answer::exactly((row.count_ones() > 1).into(), 1)]);
    let mut bound = 0;
    let smaller = raise_bound(&majority, Cost::And, &mut bound, 5, &mut Budget::new(u64::MAX), &|| false);
    assert_eq!((bound, smaller.unwrap().cells.len()), (4, 4));
}
