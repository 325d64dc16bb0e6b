//! Running a program of events on every row of its function.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Fault;
use crate::base::text::grouped;
use crate::base::{Result, invalid, require};
use crate::logic::{Device, Vectors, bits};
use crate::solvers::barrington::{Function, Program};
use crate::solvers::semigroup::{Automaton, State};

/// The most work of a replay: the function's rows times the program's steps.
const MOST_STEPS: usize = 1 << 29;
const MOST_CYCLES: usize = 1 << 25;

fn inputs_of(function: &Function) -> usize {
    function.len().ilog2() as usize
}

fn judge(function: &Function, row: usize, accepts: bool) -> Result<()> {
    if function[row].is_some_and(|value| value != accepts) {
        return Err(Fault::WrongProgram {
            inputs: format!("{row:0width$b}", width = inputs_of(function)),
            accepts,
        }
        .into());
    }
    Ok(())
}

/// Replays a program by the automaton's own rules, which `play` applies to its positions. `position` gives that of a state.
pub fn by_rules<P: Copy + Eq + Hash>(
    program: &Program,
    function: &Function,
    position: impl Fn(State) -> P,
    play: impl Fn(P, usize) -> P,
) -> Result<()> {
    require!(
        function.len() * program.steps.len() <= MOST_STEPS,
        "a program of {} steps is too long to replay on {} rows; give a function of fewer inputs",
        grouped(program.steps.len()),
        grouped(function.len())
    );
    let inputs = inputs_of(function);
    let mut positions = vec![position(program.start); function.len()];
    for step in &program.steps {
        // The rows pass through only a few positions, so each word is played once from each.
        let mut ends = FxHashMap::default();
        for (row, position) in positions.iter_mut().enumerate() {
            let word = step.word(row, inputs);
            let key = (*position, std::ptr::eq(word, &step.one[..]));
            *position = *ends
                .entry(key)
                .or_insert_with(|| word.iter().fold(*position, |position, &event| play(position, event)));
        }
    }
    let accept = program.accept.iter().map(|&state| position(state)).collect_vec();
    positions.iter().enumerate().try_for_each(|(row, end)| judge(function, row, accept.contains(end)))
}

/// Replays a program on the `automaton`'s circuit, whose inputs are the reset, `valid_i` and the event. Gives the number of clock cycles.
pub fn on_circuit(
    program: &Program,
    function: &Function,
    automaton: &Automaton,
    device: &mut dyn Device,
) -> Result<usize> {
    const RESET: u64 = 0b00;
    const VALID: u64 = 0b11;
    let successors = |&state: &State| (0..automaton.events()).map(move |event| automaton.next(state, event));
    let way = pathfinding::prelude::bfs(&0, successors, |&state| state == program.start).ok_or_else(|| {
        invalid!("the program starts in state {}, which the circuit cannot reach from state 0; leave out --simulate", program.start)
    })?;
    let lead_in = way
        .iter()
        .tuple_windows()
        .filter_map(|(from, &to)| successors(from).position(|next| next == to))
        .collect_vec();
    let inputs = inputs_of(function);
    let longest: usize = program.steps.iter().map(|step| step.zero.len().max(step.one.len())).sum();
    require!(
        function.len() * longest <= MOST_CYCLES,
        "this would take over {} clock cycles; leave out --simulate",
        grouped(MOST_CYCLES)
    );
    let width = 2 + bits::width_for(automaton.events() - 1);
    let mut cycles = 0;
    for row in 0..function.len() {
        let events = lead_in.iter().copied().chain(program.events(row, inputs));
        let vectors = Vectors::from_numbers(
            width,
            [RESET].into_iter().chain(events.map(|event| (event as u64) << 2 | VALID)),
        );
        let end = device.run(&vectors)?.outputs.get(vectors.len() - 1)[0];
        judge(function, row, program.accept.iter().any(|&state| u64::from(state) == end))?;
        cycles += vectors.len();
    }
    Ok(cycles)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Response;
    use crate::solvers::barrington::CopyOfA5;
    use crate::solvers::semigroup::{Budget, Skeleton, holonomy_groups};
    use crate::solvers::tetris::{Piece, Tetris, Variant};

    #[test]
    fn a_wrong_drop_is_caught_by_the_rules_and_on_a_circuit() {
        let budget = Budget::default();
        let space = Tetris::new("3x4", Variant::Periodic, &Piece::DEFAULT).unwrap().explore(&budget).unwrap();
        let skeleton = Skeleton::of(&space.automaton, &budget).unwrap();
        let copy = CopyOfA5::find(&skeleton, &holonomy_groups(&skeleton, &budget).unwrap()).unwrap();
        let function = [false, false, false, true].map(Some);
        let mut program = Program::new(&function, &copy).unwrap();
        assert!(program.start == 0 && program.steps.iter().all(|step| step.one.len() <= 14));
        let mut circuit = |inputs: &Vectors| -> Result<Response> {
            let states = inputs.words().iter().scan(0, |state, &input| {
                *state = if input & 1 == 0 { 0 } else { space.automaton.next(*state, input as usize >> 2) };
                Some(u64::from(*state))
            });
            Ok(Vectors::from_numbers(8, states).into())
        };
        for is_right in [true, false] {
            let drop = |board, event: usize| space.tetris.drop(board, space.tetris.events[event]);
            assert_eq!(
                by_rules(&program, &function, |state| space.positions[usize::from(state)], drop).is_ok(),
                is_right
            );
            assert_eq!(on_circuit(&program, &function, &space.automaton, &mut circuit).is_ok(), is_right);
            let last = program.steps[3].one.last_mut().unwrap();
            *last = (*last + 1) % space.automaton.events();
        }
    }
}
