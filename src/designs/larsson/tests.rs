use proptest::prelude::*;

use super::*;
use crate::host::InMemory;
use crate::logic::{Graph, Vectors, bits};
use crate::verify::{Checker, QUICK, THOROUGH, require_right};

fn units(larsson: &str, init: Option<String>, max_x: usize, max_y: usize) -> [Unit; 2] {
    let game = GameOptions { larsson: Some(larsson.parse().unwrap()), init };
    let [max_x, max_y] = [max_x, max_y].map(Some);
    [
        Takeaway { game: game.clone(), max_x, max_y }.unit(&InMemory::default(), Needs::NONE),
        Triangle { game, max_x, max_y }.unit(&InMemory::default(), Needs::NONE),
    ]
    .map(Result::unwrap)
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn players_meet_their_specifications(
        larsson in "[0-3],[0-3]", init in proptest::option::of("[01]{1,3}\\|[01]{0,9}\\|[01]{1,3}"), max_x in 1..9usize, max_y in 1..6usize,
    ) {
        for unit in units(&larsson, init, max_x, max_y) {
            require_right(&unit.spec, &Graph::of(&unit.circuit), 64 * QUICK).unwrap();
        }
    }

    #[test]
    fn the_monitor_allows_just_the_listed_answers(larsson in "[0-2],[0-2]", max_x in 1..7usize, max_y in 1..5usize, seed: u64) {
        let mut rng = crate::base::Rng::with_seed(seed);
        for unit in units(&larsson, None, max_x, max_y) {
            let relation = unit.spec.relation().unwrap();
            let [inputs, outputs] = [unit.spec.interface.input_bits(), unit.spec.interface.output_bits()];
            let asked = Vectors::random(inputs, 200, &mut rng);
            let mut cases = Vectors::new(inputs + outputs);
            let mut expected = Vec::new();
            for (input, answers) in asked.iter().zip(relation.allowed(&asked).iter()) {
                for output in answers.iter().flat_map(|answer| [answer.ones, answer.ones ^ 1 << rng.usize(..outputs)]) {
                    cases.push(&bits::join([(input, inputs), (&[output as u64], outputs)]));
                    expected.push(u64::from(answers.iter().any(|answer| answer.admits(output))));
                }
            }
            let allowed = relation.monitor().unwrap().evaluate(&cases);
            prop_assert_eq!(allowed.words(), expected);
        }
    }
}

#[test]
fn a_wrong_bit_in_any_output_is_caught() {
    for unit in units("1,0", None, 5, 3) {
        let graph = Graph::of(&unit.circuit);
        for place in 0..graph.outputs.len() {
            let mut faulty = |inputs: &Vectors| {
                let mut outputs = graph.evaluate(inputs);
                outputs.words_mut()[1234] ^= 1 << place;
                Ok(outputs.into())
            };
            let fault = Checker::new(&unit.spec, &mut faulty, THOROUGH).run().unwrap_err();
            assert!(fault.to_string().contains("expected"), "{place}: {fault}");
        }
    }
}
