use itertools::Itertools;

use super::goal::Problem;
use super::network::Network;
use super::passes::{Chain, Pass, Task};
use super::*;
use crate::base::Rng;
use crate::logic::{Vectors, bits};
use crate::spec::Answer;

fn request(cost: Cost, steps: u64) -> Request {
    Request { cost, steps, seed: 1, purpose: Purpose::Smallest }
}

/// The search's result on some rows, as the gate graph's own simulator runs it. It must give one of each row's answers.
fn solved(inputs: usize, outputs: usize, rows: &[(u64, Vec<Answer>)], cost: Cost, steps: u64) -> Network {
    let problem = || Problem::listed(inputs, outputs, rows.iter().map(|(row, answers)| (*row, &answers[..])));
    let start = starts::factored(&goal::Goal::whole(&problem().into()), 9999, &mut Rng::with_seed(1));
    let start = Start { network: start.unwrap(), origin: String::new() };
    let Found { best: Start { network, .. }, lower_bound } =
        search::search(problem(), &start, request(cost, steps), &|_| true).unwrap();
    assert!(lower_bound <= cost.of(&network).0);
    assert!(
        network.cells.iter().all(|cell| cost.admits(cell) || cell.copied().is_some()),
        "{cost:?}: {network:?}"
    );
    let graph = graphs::graph_of(&network, cost, &Graph::default());
    let given = graph.evaluate(&Vectors::from_numbers(inputs, rows.iter().map(|&(row, _)| row)));
    for ((row, answers), given) in rows.iter().zip(given.iter()) {
        assert!(
            answers.iter().any(|answer| answer.admits(bits::to_u128(given))),
            "{cost:?} is wrong on row {row}"
        );
    }
    network
}

#[test]
fn random_relations_are_met_at_every_cost() {
    let mut random = Rng::with_seed(1);
    for (inputs, &cost) in
        itertools::iproduct!([1, 2, 3, 3, 4, 4, 5, 6, 9], &[Cost::And, Cost::Gate, Cost::Lut4, Cost::chips()])
    {
        let mut answer = |_| {
            let [value, care] = [random.u128(..8), random.u128(..8) | random.u128(..8)];
            Answer { ones: value & care, zeros: !value & care }
        };
        let rows = (0..1 << inputs).map(|row| (row, (0..=row % 3).map(&mut answer).collect())).collect_vec();
        solved(inputs, 3, &rows, cost, 3_000_000);
    }
}

#[test]
fn known_minima_are_reached() {
    let full_adder =
        (0..8u64).map(|row| (row, vec![Answer::exactly(row.count_ones().into(), 2)])).collect_vec();
    for (cost, size) in [(Cost::And, 7), (Cost::Gate, 5), (Cost::Lut4, 2), (Cost::chips(), 2)] {
        assert_eq!(cost.of(&solved(3, 2, &full_adder, cost, 10_000_000)).0, size, "{cost:?}");
    }
}

#[test]
fn a_free_choice_is_taken_where_it_is_cheapest() {
    // Each row allows a random answer, or else its own two lowest bits.
    let mut random = Rng::with_seed(1);
    let rows = (0..64).map(|row| {
        (row, [random.u128(..4), u128::from(row) % 4].map(|value| Answer::exactly(value, 2)).into())
    });
    assert_eq!(solved(6, 2, &rows.collect_vec(), Cost::Gate, 100_000_000).cells.len(), 0);
}

#[test]
fn a_sparse_problem_may_have_sixty_four_inputs() {
    let mut random = Rng::with_seed(1);
    let rows = (0..500)
        .map(|_| random.u64(..))
        .map(|row| (row, vec![Answer::exactly((row >> 63 & row >> 7 & 1 ^ row >> 40 & 1).into(), 1)]));
    assert_eq!(solved(64, 1, &rows.collect_vec(), Cost::Gate, 50_000_000).cells.len(), 2);
}

#[test]
fn rows_that_the_sample_lacks_are_not_forgotten() {
    let rows = (0..1 << 15).map(|row| (row, vec![Answer::exactly((row == 12345 || row % 4 == 3).into(), 1)]));
    assert_eq!(solved(15, 1, &rows.collect_vec(), Cost::And, 20_000_000).cells.len(), 14);
}

#[test]
fn a_wide_network_is_minimised_in_windows() {
    let mut graph = Graph::default();
    let inputs = graph.add_inputs(80);
    graph.outputs = graph.add(&inputs[..40], &inputs[40..]);
    let wasteful = graph.to_ands();
    let found =
        wide::minimize(&graphs::network_of(&wasteful), request(Cost::Gate, 200_000_000), 0, &|_| true);
    assert!(found.cells.len() <= 5 * 40, "{}", found.cells.len());
    let vectors = Vectors::random(80, 5000, &mut Rng::with_seed(1));
    assert_eq!(graphs::graph_of(&found, Cost::Gate, &graph).evaluate(&vectors), graph.evaluate(&vectors));
}

/// A wasteful network for a random relation, of which each row allows one or two answers.
fn wasteful(inputs: usize, random: &mut Rng) -> (goal::Goal, Start) {
    let mut answer = |row: u64| Answer::exactly(u128::from(row * 3 / 2 + random.u64(..16) / 15) % 8, 3);
    let rows = (0..1 << inputs).map(|row| (0..=row % 2).map(|_| answer(row)).collect_vec()).collect_vec();
    let goal =
        goal::Goal::whole(&Problem::listed(inputs, 3, (0..).zip(rows.iter().map(Vec::as_slice))).into());
    let network = starts::factored(&goal, 9999, random).unwrap();
    (goal, Start { network, origin: String::new() })
}

#[test]
fn each_pass_gains_by_itself_and_stays_right() {
    let mut random = Rng::with_seed(1);
    for (pass, cost) in itertools::iproduct!(Pass::ALL, [Cost::And, Cost::Gate, Cost::Lut4, Cost::chips()]) {
        if pass == Pass::Synthesis && cost.is_chips() {
            continue;
        }
        let (goal, start) = wasteful(6, &mut random);
        let task = Task { goal: &goal, cost, lower_bound: None, watcher: &|_| true };
        let mut chain = Chain::new(&task, &start, &mut random);
        let before = chain.best.size.0;
        chain.run_pass(&task, pass, 60_000_000, &mut random);
        let given = chain.best.network.answers(&goal.problem.rows);
        assert!(
            goal.problem
                .answers
                .iter()
                .zip(given)
                .all(|(answers, given)| answers.iter().any(|answer| answer.admits(given)))
        );
        assert!(chain.best.size.0 < before, "{pass:?} leaves {before} at the cost {cost:?}");
    }
}

#[test]
fn a_window_knows_what_cannot_occur_and_what_cannot_be_seen() {
    // The window is the exclusive or. Its inputs are never both 1, and it is not seen unless one of them is.
    let mut network = Network::new(2);
    let [a, b] = [0, 1].map(network::Wire::input);
    let [only_a, only_b, either] = [([a, !b], false), ([!a, b], false), ([!a, !b], true)]
        .map(|(wires, inverts)| network.add(network::Cell::and(&wires, inverts)));
    let xor = network.add(network::Cell::xor(only_a, only_b));
    let is_seen = network.add(network::Cell::and(&[either, a], false));
    network.outputs = vec![network.add(network::Cell::and(&[xor, is_seen], false))];
    let is_within = (0..network.signals()).map(|signal| signal == xor.signal as usize).collect_vec();
    let answers =
        network.answers(&[0, 1, 2, 3]).into_iter().map(|value| [Answer::exactly(value, 1)]).collect_vec();
    let goal =
        goal::Goal::whole(&Problem::listed(2, 1, (0..).zip(answers.iter().map(|answer| &answer[..]))).into());
    let problem = window::Window::of(&network, &is_within).problem(&goal, &mut budget::Budget::new(1));
    assert_eq!(problem.rows, [0b00, 0b01]);
    assert_eq!(problem.answers.iter().collect_vec(), [[Answer::exactly(0, 1)], [Answer::exactly(1, 1)]]);
}

#[test]
fn a_search_ends_once_it_is_known_to_be_optimal() {
    let parity =
        (0..1024u64).map(|row| (row, vec![Answer::exactly((row.count_ones() % 2).into(), 1)])).collect_vec();
    assert_eq!(solved(10, 1, &parity, Cost::Gate, 1 << 50).cells.len(), 9);
}
