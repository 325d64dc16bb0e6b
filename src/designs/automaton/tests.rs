use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::host::InMemory;
use crate::logic::Graph;
use crate::solvers::semigroup::Budget;
use crate::verify::{QUICK, require_right};

const BUDGET: usize = 16 * QUICK;

fn unit(lists: &[Vec<usize>], form: Form, needs: Needs) -> Unit {
    let shape = Shape { form: Some(form), limits: Limits::default() };
    shape
        .unit(&InMemory::default(), "a", &Automaton::new(lists, &Budget::default()).unwrap(), needs, "")
        .unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn both_forms_meet_the_specification(lists in (2..7usize).prop_flat_map(|states| vec(vec(0..states, states), 1..4))) {
        for (form, needs) in [(Form::Flat, Needs::NONE), (Form::Cascade, Needs::NONE), (Form::Flat, Needs::ROMS)] {
            let unit = unit(&lists, form, needs);
            require_right(&unit.spec, &Graph::of(&unit.circuit), BUDGET).unwrap();
        }
        let shape = Shape { form: Some(Form::Cascade), limits: Limits::default() };
        let automaton = Automaton::new(&lists, &Budget::default()).unwrap();
        let unit = shape.timed_unit(&InMemory::default(), "a", &automaton, Needs::NONE, Timing::Pipelined, "").unwrap();
        require_right(&unit.spec, &Graph::of(&unit.circuit), BUDGET).unwrap();
    }
}

#[test]
fn a_pipelined_cascade_waits_for_the_registers_in_its_deep_tables() {
    let shape = Shape { form: Some(Form::Cascade), limits: Limits::default() };
    let all_maps = [vec![1, 2, 3, 4, 5, 0], vec![1, 0, 2, 3, 4, 5], vec![0, 0, 2, 3, 4, 5]];
    let automaton = Automaton::new(&all_maps, &Budget::default()).unwrap();
    let unit =
        shape.timed_unit(&InMemory::default(), "a", &automaton, Needs::NONE, Timing::Pipelined, "").unwrap();
    assert!(crate::formats::verilog::file([&unit.circuit]).unwrap().contains("partial_q"));
    require_right(&unit.spec, &Graph::of(&unit.circuit), BUDGET).unwrap();
}

#[test]
fn every_single_wrong_transition_is_caught() {
    let right = vec![vec![1, 2, 3, 4, 0], vec![0, 0, 2, 2, 4], vec![1, 0, 2, 3, 4]];
    for (event, state, needs) in itertools::iproduct!(0..3, 0..5, [Needs::NONE, Needs::ROMS]) {
        let mut wrong = right.clone();
        wrong[event][state] = (wrong[event][state] + 1) % 5;
        let graph = Graph::of(&unit(&wrong, Form::Flat, needs).circuit);
        let fault =
            require_right(&unit(&right, Form::Flat, needs).spec, &graph, BUDGET).unwrap_err().to_string();
        assert!(fault.to_lowercase().contains(&format!("in state {state} ")), "{fault}");
    }
}
