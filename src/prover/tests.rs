use std::collections::HashSet;

use super::*;
use crate::base::Rng;
use crate::logic::{Simulator, bits};

const NEVER: Stop = &|| false;

fn random_machine(rng: &mut Rng) -> Graph {
    let mut graph = Graph::default();
    let mut signals = graph.add_inputs(2);
    signals.extend((0..6).map(|_| graph.add_register(rng.bool())));
    let mut pick = |signals: &[Literal]| signals[rng.usize(..signals.len())].inverted_if(rng.bool());
    for gate in 0..18 {
        let (a, b) = (pick(&signals), pick(&signals));
        signals.push(if gate % 4 == 0 { graph.xor(a, b) } else { graph.and(a, b) });
    }
    let next: Vec<Literal> = (0..6).map(|_| pick(&signals)).collect();
    graph.set_next(0, &next);
    let state: Vec<Literal> = (0..4).map(|_| pick(&signals[2..8])).collect();
    graph.outputs = vec![graph.all(&state)];
    graph
}

/// The length of the shortest run that raises the alarm, by plain flooding.
fn by_flooding(graph: &Graph) -> Option<usize> {
    let sinks = graph.evaluate(&Vectors::from_numbers(8, 0..256));
    let mut states = HashSet::from([states::initial_state(graph)[0]]);
    (1..=64).find(|_| {
        let rows: Vec<u64> =
            states.iter().flat_map(|state| &sinks.words()[4 * *state as usize..][..4]).copied().collect();
        states = rows.iter().map(|row| row >> 1).collect();
        rows.iter().any(|row| row & 1 == 1)
    })
}

fn raises(graph: &Graph, run: &Vectors) -> bool {
    Simulator::new(graph, true).run(run).before_edge.unwrap().words().last() == Some(&1)
}

#[test]
fn every_method_agrees_with_flooding_on_random_machines() {
    let mut rng = Rng::with_seed(1);
    let mut refuted = 0;
    for _ in 0..1500 {
        let graph = random_machine(&mut rng);
        let length = by_flooding(&graph);
        refuted += usize::from(length.is_some());
        for decision in [decide(&graph, NEVER), reachability::decide(&graph, NEVER)] {
            match decision {
                Decision::Holds => assert_eq!(length, None),
                Decision::Refuted(run) => assert!(raises(&graph, &run)),
                Decision::Open => panic!("nothing asked it to stop"),
            }
        }
        assert_eq!(by_flooding_merged(&graph), length);
        assert_eq!(shortest(&graph, 64, NEVER).map(|run| run.len()), length);
    }
    assert!((300..1200).contains(&refuted), "{refuted}");
}

fn by_flooding_merged(graph: &Graph) -> Option<usize> {
    let mut merged = sweep::swept(&correspondence::merged(graph, NEVER), NEVER);
    while merged.registers.len() < 6 {
        merged.add_register(false);
    }
    by_flooding(&merged)
}

/// Two counters of 40 bits, of which one is stored inverted and skips from `skipped` to 0.
fn counters(skipped: Option<u64>) -> Graph {
    let mut graph = Graph::default();
    let enable = graph.add_inputs(1)[0];
    let up: Vec<Literal> = (0..40).map(|_| graph.add_register(false)).collect();
    let down: Vec<Literal> = (0..40).map(|_| graph.add_register(true)).collect();
    let step = [&[enable], &Literal::number(0, 39)[..]].concat();
    let (more, less) = (graph.add(&up, &step), graph.subtract(&down, &step));
    let skips = skipped.map_or(Literal::FALSE, |value| graph.holds(&up, value));
    let more = graph.select(skips, &Literal::number(0, 40), &more);
    graph.set_next(0, &[more, less].concat());
    graph.outputs = vec![!graph.equal(&up, &Literal::complement(&down))];
    graph
}

#[test]
fn wide_counters_are_proved_refuted_or_left_open() {
    assert!(matches!(decide(&counters(None), NEVER), Decision::Holds));
    let Decision::Refuted(run) = decide(&counters(Some(300_000)), NEVER) else { panic!() };
    assert!(raises(&counters(Some(300_000)), &run));
    assert!(matches!(decide(&counters(Some(1 << 38)), &after_steps(20_000)), Decision::Open));
}

/// A random machine whose first input resets some registers, or all. Its alarm may wait for a reset, or depend on an input.
fn random_machine_with_reset(rng: &mut Rng) -> Graph {
    let mut graph = random_machine(rng);
    let reset = graph.inputs()[0].inverted_if(rng.bool());
    for index in 0..5 + usize::from(rng.bool()) {
        let next = graph.mux(reset, Literal::constant(rng.bool()), graph.registers[index].next);
        if rng.u8(..8) > 0 {
            graph.set_next(index, &[next]);
        }
    }
    if rng.bool() {
        let started = graph.registers[5].now;
        let next = graph.or(started, reset);
        graph.set_next(5, &[next]);
        graph.outputs = vec![graph.and(graph.outputs[0], started)];
    }
    let heeded = [Literal::TRUE, reset, graph.inputs()[1]][rng.usize(..3)];
    graph.outputs = vec![graph.and(graph.outputs[0], heeded)];
    graph
}

#[test]
fn the_searches_that_heed_resets_agree_with_flooding() {
    let mut rng = Rng::with_seed(2);
    let (mut pipelines_held, mut refuted) = (0, 0);
    for round in 0..8000 {
        let graph =
            if round % 4 == 0 { random_machine(&mut rng) } else { random_machine_with_reset(&mut rng) };
        let length = by_flooding(&graph);
        refuted += usize::from(length.is_some());
        if let Decision::Holds = pipelines::decide(&graph, &after_steps(200)) {
            assert_eq!(length, None, "round {round}");
            pipelines_held += 1;
        }
        match large::decide(&graph, NEVER) {
            Decision::Holds => assert_eq!(length, None, "round {round}"),
            Decision::Refuted(run) => {
                assert!(raises(&graph, &run) && Some(run.len()) == length, "round {round}")
            }
            Decision::Open => panic!("nothing asked it to stop"),
        }
    }
    assert!(pipelines_held > 2000 && refuted > 1000, "{pipelines_held} {refuted}");
}

/// While it is idle, it copies an input to a bit that feeds 70 stages. Once started it holds that bit for `wait` cycles,
/// in the last of which the last stage must equal it. The first input is a reset.
fn slow_copier(wait: u128) -> Graph {
    let mut graph = Graph::default();
    let [running, start, given] = graph.add_inputs(3)[..] else { unreachable!() };
    let held = graph.add_register(false);
    let stages: Vec<Literal> = (0..70).map(|_| graph.add_register(false)).collect();
    let left: Vec<Literal> = (0..7).map(|_| graph.add_register(false)).collect();
    let is_busy = graph.any(&left);
    let fewer = graph.subtract(&left, &Literal::number(1, 7));
    let loaded = graph.select(start, &Literal::number(wait, 7), &Literal::number(0, 7));
    let next_left = graph.select(is_busy, &fewer, &loaded);
    let next = [&[graph.mux(is_busy, held, given), held], &stages[..69], &next_left].concat();
    let next = graph.select(running, &next, &Literal::number(0, 78));
    graph.set_next(0, &next);
    let (is_read, differs) = (graph.holds(&left, 1), graph.xor(held, stages[69]));
    graph.outputs = vec![graph.and(is_read, differs)];
    graph
}

#[test]
fn a_pipeline_is_proved_only_if_it_is_read_once_it_is_full() {
    assert!(matches!(pipelines::decide(&slow_copier(71), NEVER), Decision::Holds));
    let too_soon = slow_copier(70);
    assert!(matches!(pipelines::decide(&too_soon, NEVER), Decision::Open));
    let Decision::Refuted(run) = decide(&too_soon, NEVER) else { panic!() };
    assert!(raises(&too_soon, &run));
}

#[test]
fn the_one_wrong_input_of_a_wide_adder_is_found() {
    let mut graph = Graph::default();
    let (a, b) = (graph.add_inputs(64), graph.add_inputs(64));
    let sum = graph.add(&a, &b);
    let other = graph.subtract(&Literal::complement(&b), &a);
    let differs = !graph.equal(&sum, &Literal::complement(&other));
    assert!(matches!(satisfy(&graph, differs, NEVER), Decision::Holds));
    let needle = [graph.holds(&a, 0xBFE0_01C0_FFEE), graph.holds(&sum, 7)];
    let needle = graph.all(&needle);
    let goal = graph.or(differs, needle);
    let Decision::Refuted(found) = satisfy(&graph, goal, NEVER) else { panic!() };
    assert_eq!(bits::field(found.get(0), 0, 64), 0xBFE0_01C0_FFEE);
}
