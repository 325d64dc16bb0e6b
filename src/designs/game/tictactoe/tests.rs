use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::designs::game::tests::{Claims, claims, fault_of};

use crate::logic::{Graph, Vectors};
use crate::minimize::{Cost, Purpose, Request, stored};
use crate::solvers::game::Chance;
use crate::solvers::game::Game;
use crate::solvers::game::rules::{Board, Outcome, Position, Side};
use crate::targets::{Fabric, Ports};
use crate::verify::{Checker, THOROUGH, require_right};

const PORTS: [Ports; 3] = [Ports::Free, Ports::Pins { free: 24 }, Ports::Address];

fn asked(text: &str) -> Position {
    Position {
        board: crate::solvers::game::squares::Squares::of_pieces(SQUARES).parse(text).unwrap(),
        to_move: Side::Machine,
    }
}

/// Plain minimax, written without the solver.
fn minimax(game: &Game, position: Position) -> Outcome {
    let values = game.successors(position).into_iter().map(|next| minimax(game, next));
    let best = if position.to_move == Side::Machine { values.max() } else { values.min() };
    best.or_else(|| game.outcome(position)).unwrap()
}

/// The fault that is found in a ROM which was made from a solution, and is held to that same solution.
fn fault_with(plant: impl Fn(&mut Claims)) -> String {
    let mut machine = machine(Form::Rom, Cover::All).unwrap();
    let mut claims = claims(&machine.solution);
    plant(&mut claims);
    machine.solution.values = Arc::new(claims);
    fault_of(&machine.unit(Needs { fabric: Fabric::Text, ports: Ports::Free }).unwrap())
}

#[test]
fn the_counts_of_boards_are_the_known_ones() {
    let solution = solution().unwrap();
    let positions = solution.values.positions();
    assert_eq!(positions.len(), 2 * 5478);
    assert_eq!(positions.iter().unique_by(|position| position.board).count(), 8533);
    let asked = positions.into_iter().filter(|&position| solution.reply(position).is_some()).collect_vec();
    assert_eq!(asked.len(), 4520);
    assert_eq!(
        asked
            .iter()
            .filter(|&&position| solution.values.worth(position).unwrap().outcome == Outcome::Loss)
            .count(),
        632
    );
    // 301 with the human first, and with the machine first 616 and the empty board.
    assert_eq!(
        solution.own_play().into_iter().filter(|&position| solution.reply(position).is_some()).count(),
        301 + 617
    );
}

#[test]
fn values_agree_with_plain_minimax() {
    let solution = solution().unwrap();
    for (&position, worth) in
        claims(&solution).iter().filter(|(position, _)| position.board.occupied().count_ones() > 2)
    {
        assert_eq!(worth.outcome, minimax(&solution.game, position), "{position:?}");
    }
}

#[test]
fn the_win_rates_are_the_known_ones() {
    let Solution { game, values, .. } = solution().unwrap();
    assert_eq!(values.worth(game.opening(Side::Human)).unwrap().chance, Chance::new(866, 945));
    let openings = game.successors(game.opening(Side::Machine));
    assert_eq!(
        [0, 1, 4].map(|square| values.worth(openings[square]).unwrap().chance.to_string()),
        ["191/192", "379/384", "95/96"]
    );
}

#[test]
fn the_trap_is_met_by_an_edge_and_a_lost_game_by_a_block() {
    let solution = solution().unwrap();
    for (board, squares) in [("X...O...X", "2 4 6 8"), ("XX.XO..O.", "3 7"), ("XX.OO.X..", "6")] {
        let best = solution.best_moves(asked(board));
        assert_eq!(solution.game.moves_to(asked(board), &best).iter().join(" "), squares);
    }
}

#[test]
fn a_solver_that_walks_into_the_trap_fails_although_the_circuit_agrees_with_it() {
    let trapped = Position { to_move: Side::Human, ..asked("X.O.O...X") };
    let fault = fault_with(|claims| {
        let worth = claims.get_mut(&trapped).unwrap();
        worth.outcome = Outcome::Draw;
        worth.chance = Chance::ONE;
    });
    assert!(fault.contains("can end in a loss"), "{fault}");
}

#[test]
fn a_solver_that_never_loses_but_wins_too_seldom_fails() {
    let fault = fault_with(|claims| {
        for worth in claims.values_mut().filter(|worth| worth.outcome == Outcome::Draw) {
            worth.chance = Chance::ZERO;
        }
    });
    assert!(fault.contains("its chance of winning does not follow from its moves"), "{fault}");
}

#[test]
fn every_circuit_meets_its_specification() {
    for (form, cover, ports) in
        itertools::iproduct!([Form::Rom, Form::Logic], [Cover::All, Cover::Reachable], PORTS)
    {
        let unit = machine(form, cover).unwrap().unit(Needs { fabric: Fabric::Text, ports }).unwrap();
        let graph = Graph::of(&unit.circuit);
        let mut device = |inputs: &Vectors| Ok(graph.evaluate(inputs).into());
        let mut checker = Checker::new(&unit.spec, &mut device, THOROUGH);
        checker.run().unwrap();
        let findings = checker.findings.to_string();
        assert!(
            findings.contains("866/945") && findings.contains("107/108"),
            "{form:?} {cover:?} {findings}"
        );
    }
}

#[test]
fn one_wrong_bit_on_one_pattern_is_caught() {
    let machine = machine(Form::Logic, Cover::All).unwrap();
    let patterns =
        [asked("X...O...X").board, asked("XXXOO....").board, Board::default(), Board { x: 511, o: 3 }];
    for (ports, pattern) in itertools::iproduct!(PORTS, patterns) {
        let unit = machine.unit(Needs { fabric: Fabric::Text, ports }).unwrap();
        let graph = Graph::of(&unit.circuit);
        let mut faulty = |inputs: &Vectors| {
            let mut outputs = graph.evaluate(inputs);
            for index in
                inputs.words().iter().positions(|input| input % (1 << 18) == holden::address(pattern))
            {
                outputs.words_mut()[index] ^= 1;
            }
            Ok(outputs.into())
        };
        let fault = Checker::new(&unit.spec, &mut faulty, THOROUGH).run().unwrap_err().to_string();
        assert!(fault.contains(&machine.solution.game.spell(pattern)), "{fault}");
    }
}

#[test]
fn a_search_from_the_kept_gates_is_repeatable_right_and_no_larger() {
    for (cover, cost) in
        [(Cover::All, Cost::Lut4), (Cover::Reachable, Cost::Lut4), (Cover::Reachable, Cost::chips())]
    {
        let request = Request { cost, steps: 100_000_000, seed: 1, purpose: Purpose::OnTheWay };
        let text = gates::derive(cover, request, &Silent).unwrap();
        assert_eq!(text, gates::derive(cover, request, &Silent).unwrap());
        let kept = stored::write(&gates::best_luts(cover).unwrap());
        assert!(cost.is_chips() || text.lines().count() <= kept.lines().count(), "{text}");
    }
}

#[test]
fn the_counter_counts() {
    let inputs = Vectors::from_numbers(counter::MACHINE_INPUTS, (0..1 << 19).step_by(37));
    let [sums, parities] =
        [Cover::All, Cover::Reachable].map(|cover| counter::helpers(cover).unwrap().given.evaluate(&inputs));
    for (&input, &sum, &parity) in itertools::izip!(inputs.words(), sums.words(), parities.words()) {
        let [x, empty] =
            [input, !(input | input >> 9)].map(|squares| u64::from((squares & 511).count_ones()));
        assert_eq!([sum, parity], [(2 * x + empty + (input >> 18) + 3) % 16, empty % 2]);
    }
}

#[test]
fn a_strategy_that_steers_is_wrong_off_its_own_path() {
    let everywhere = machine(Form::Logic, Cover::All)
        .unwrap()
        .unit(Needs { fabric: Fabric::Text, ports: Ports::Core })
        .unwrap();
    for (cover, is_right) in [(Cover::All, true), (Cover::Reachable, false)] {
        assert_eq!(
            require_right(&everywhere.spec, &gates::best_luts(cover).unwrap(), THOROUGH).is_ok(),
            is_right
        );
    }
}

#[test]
fn the_released_rom_needs_its_own_policy() {
    let rulebook = rulebook().unwrap();
    let by_chance = rulebook.solution(Policy::Chance, &Silent).unwrap();
    let strict = Machine::new(PRESET, &rulebook, by_chance, Form::Rom, Cover::All).unwrap();
    let released = machine(Form::Rom, Cover::All).unwrap().unit(Needs::ROMS).unwrap();
    let spec = strict.unit(Needs::ROMS).unwrap().spec;
    assert!(require_right(&spec, &Graph::of(&released.circuit), THOROUGH).is_err());
}
