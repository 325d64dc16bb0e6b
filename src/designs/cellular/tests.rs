use proptest::prelude::*;

use super::*;
use crate::logic::{Graph, Response, Simulator, Vectors, bits};
use crate::spec::Behaviour;
use crate::verify::{Checker, QUICK, THOROUGH, require_right};

fn arrays() -> impl Strategy<Value = Array> {
    let larsson = (0..5u8, 0..5u8).prop_map(|(ahead, behind)| Rule::Larsson(Larsson { ahead, behind }));
    let rules = prop_oneof![any::<u8>().prop_map(Rule::Elementary), larsson];
    let edges = prop_oneof![Just(Edge::Wrap), Just(Edge::Zero)];
    (rules, 1..80usize, edges, 1..4usize).prop_map(|(rule, width, edge, depth)| Array {
        rule,
        width,
        edge,
        depth,
    })
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn the_specification_is_the_software_automaton(array in arrays(), seed: u64) {
        let Behaviour::Reference(reference) = spec::step(array).behaviour else { unreachable!() };
        let rows = Vectors::random(array.width, 20, &mut crate::base::Rng::with_seed(seed));
        for (row, next) in rows.iter().zip(reference.graph.evaluate(&rows).iter()) {
            let expected = array.after(&Row::from_words(row.into(), array.width), 1);
            prop_assert_eq!(reference.pattern(next).value, expected.words());
        }
    }

    #[test]
    fn arrays_meet_their_specifications(array in arrays()) {
        require_right(&spec::step(array), &Graph::of(&circuit::step(array).unwrap()), QUICK).unwrap();
        require_right(&spec::registered(array), &Graph::of(&circuit::registered(array).unwrap()), 8 * QUICK).unwrap();
    }
}

#[test]
fn one_wrong_neighbourhood_is_caught_at_any_cell() {
    let array = Array { rule: Rule::Elementary(110), width: 70, edge: Edge::Wrap, depth: 1 };
    let spec = spec::registered(array);
    let graph = Graph::of(&circuit::registered(array).unwrap());
    for (cell, neighbourhood) in itertools::iproduct!([0, 1, 35, 63, 64, 69], 0..8) {
        let mut simulator = Simulator::new(&graph, true);
        let mut faulty = |inputs: &Vectors| {
            let Response { mut outputs, before_edge } = simulator.run(inputs);
            for (input, before, after) in
                itertools::izip!(inputs.iter(), before_edge.as_ref().unwrap().iter(), outputs.iter_mut())
            {
                let seen = bits::pack([69, 0, 1].map(|offset| bits::bit(before, (cell + offset) % 70)));
                if input[0] & 7 == 0b101 && seen == [neighbourhood] {
                    after[cell / 64] ^= 1 << (cell % 64);
                }
            }
            Ok(Response { outputs, before_edge })
        };
        let fault = Checker::new(&spec, &mut faulty, THOROUGH).run().unwrap_err().to_string();
        assert!(fault.starts_with(&format!("Cell {cell} is wrong after a step")), "{fault}");
    }
}
