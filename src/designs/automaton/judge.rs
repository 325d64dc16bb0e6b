//! Judging either form by the automaton's own transitions.

use std::rc::Rc;

use itertools::Itertools;

use super::rules::{Automaton, State};
use crate::error::Result;
use crate::logic::Vectors;
use crate::tools::grouped;
use crate::verify::{Exam, Judge};

/// Reset (active low), valid and event.
type Input = [u64; 3];
const RESET: Input = [0, 1, 0];

fn after(automaton: &Automaton, state: State, input: &[u64]) -> State {
    match *input {
        [0, ..] => 0,
        [_, 1, event] if (event as usize) < automaton.events() => automaton.next(state, event as usize),
        _ => state,
    }
}

fn run(automaton: &Automaton, exam: &mut Exam, script: &[Input]) -> Result<()> {
    let (ports, mut state) = (&exam.interface.inputs, 0);
    exam.check(&Vectors::of(ports, script), |input, output| {
        let before = state;
        state = after(automaton, before, input);
        (output[0] != u64::from(state)).then(|| {
            format!(
                "In state {before} with {}:\n  expected: state {state}\n  got:      state {}",
                Exam::describe(ports, input),
                output[0]
            )
        })
    })
}

/// The states that reset leads to, nearest first, and for each the state and event before it.
fn reachable(automaton: &Automaton) -> (Vec<State>, Vec<Option<(State, usize)>>) {
    let (mut order, mut parents) = (vec![0], vec![None; automaton.states()]);
    for at in 0.. {
        let Some(&state) = order.get(at) else { break };
        for event in 0..automaton.events() {
            let next = automaton.next(state, event);
            if next != 0 && parents[usize::from(next)].is_none() {
                parents[usize::from(next)] = Some((state, event));
                order.push(next);
            }
        }
    }
    (order, parents)
}

/// A cascade has many coordinates for one state, so trying every state does not exhaust it.
pub fn machine(automaton: Rc<Automaton>, flat: bool) -> Judge {
    Rc::new(move |exam| {
        let (numbers, (order, parents)) = (1u64 << exam.interface.inputs[2].width, reachable(&automaton));
        // In each state: a hold and an event for every number, and a reset.
        let inputs = itertools::iproduct!(0..2, 0..numbers)
            .map(|(valid, event)| [1, valid, event])
            .chain([RESET])
            .collect_vec();
        let (mut tried, mut script) = (vec![0; automaton.states()], Vec::new());
        for &goal in &order {
            while tried[usize::from(goal)] < inputs.len() && script.len() < exam.budget {
                let back = std::iter::successors(parents[usize::from(goal)], |&(state, _)| {
                    parents[usize::from(state)]
                });
                script.push(RESET);
                script.extend(back.map(|(_, event)| [1, 1, event as u64]).collect_vec().into_iter().rev());
                let mut state = goal;
                // Go on from wherever that leads, while there is something new to try.
                while let Some(input) =
                    inputs.get(tried[usize::from(state)]).filter(|_| script.len() < exam.budget)
                {
                    tried[usize::from(state)] += 1;
                    script.push(*input);
                    state = after(&automaton, state, input);
                }
            }
        }
        let complete = order.iter().all(|&state| tried[usize::from(state)] == inputs.len());
        exam.exhaustive = complete && flat;
        let (which, count) = (if complete { "Every" } else { "A sample of each" }, grouped(order.len()));
        exam.report.say(format!(
            "{which} event in each of the {count} states that reset leads to, then seeded runs."
        ));
        exam.report.set("every_transition", complete);
        run(&automaton, exam, &script)?;
        // A run that has got stuck, as in a lost game, starts again; one that loses seldom goes deeper.
        let stuck = |state: State| (0..automaton.events()).all(|event| automaton.next(state, event) == state);
        let (mut script, mut state) = (vec![RESET], 0);
        for _ in 0..exam.budget / 8 {
            let mut pick = || {
                [
                    u64::from(exam.rng.u16(..1000) > 0 && !stuck(state)),
                    u64::from(exam.rng.u8(..16) > 0),
                    exam.rng.u64(..numbers),
                ]
            };
            let (first, second) = (pick(), pick());
            let next = after(&automaton, state, &first);
            let input = if next == 0 || stuck(next) { second } else { first };
            state = after(&automaton, state, &input);
            script.push(input);
        }
        run(&automaton, exam, &script)
    })
}

pub fn table(automaton: Rc<Automaton>) -> Judge {
    Rc::new(move |exam| {
        let inputs = exam.sweep();
        exam.check(&inputs, |input, output| {
            let state = (input[1] < automaton.states() as u64).then_some(input[1] as State)?;
            let next = after(&automaton, state, &[1, 1, input[0]]);
            (output[0] != u64::from(next)).then(|| {
                format!("Event {} in state {state} should give {next}, not {}.", input[0], output[0])
            })
        })
    })
}
