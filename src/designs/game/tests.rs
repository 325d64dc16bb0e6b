use itertools::Itertools;
use proptest::prelude::*;
use rustc_hash::FxHashMap;

use super::*;
use crate::base::Silent;
use crate::designs::game::spec::coding::{Encoding, Signal};
use crate::host::InMemory;
use crate::logic::{Graph, Vectors, bits};
use crate::solvers::game::rules::{Board, Outcome, Position, Status};
use crate::solvers::game::{Values, Worth};
use crate::targets::{Fabric, Ports};
use crate::verify::{Checker, THOROUGH, require_right};

/// A solver's claims as a plain list, into which faults can be planted.
pub type Claims = FxHashMap<Position, Worth>;

impl Values for Claims {
    fn worth(&self, position: Position) -> Option<Worth> {
        self.get(&position).copied()
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn positions(&self) -> Vec<Position> {
        self.keys().copied().collect()
    }
}

pub fn claims(solution: &Solution) -> Claims {
    solution
        .values
        .positions()
        .into_iter()
        .map(|position| (position, solution.values.worth(position).unwrap()))
        .collect()
}

pub fn solution(name: &str) -> Solution {
    Rulebook::built_in(name).unwrap().solution(Policy::Chance, &Silent).unwrap()
}

fn unit(solution: Solution, form: Form, cover: Cover, ports: Ports) -> Unit {
    let fabric = if ports == Ports::Address { Fabric::Roms } else { Fabric::Text };
    machine(solution, form, cover).unit(Needs { fabric, ports }).unwrap()
}

pub fn machine(solution: Solution, form: Form, cover: Cover) -> Machine {
    Machine::new(PRESET, &Rulebook::of_game(solution.game.clone()), solution, form, cover).unwrap()
}

/// The fault that is found in a machine which was made from a solution, and is held to that same solution.
pub fn fault_of(unit: &Unit) -> String {
    require_right(&unit.spec, &Graph::of(&unit.circuit), THOROUGH).unwrap_err().to_string()
}

pub fn fault_with(name: &str, plant: impl Fn(&Game, &mut Claims)) -> String {
    let solution = solution(name);
    let mut claims = claims(&solution);
    plant(&solution.game, &mut claims);
    fault_of(&unit(Solution { values: Arc::new(claims), ..solution }, Form::Rom, Cover::All, Ports::Address))
}

/// The outcome for the machine and the plies of every position, by looking one ply further in each round. It has
/// no folding, no order and no scores.
pub fn by_deepening(game: &Game) -> FxHashMap<Position, (Outcome, u32)> {
    let starts = Side::BOTH.map(|starter| game.opening(starter));
    let positions = starts
        .iter()
        .flat_map(|&start| pathfinding::prelude::bfs_reach(start, |&position| game.successors(position)));
    let mut values: FxHashMap<_, _> =
        positions.map(|position| (position, (game.outcome(position).unwrap_or(Outcome::Draw), 0))).collect();
    for plies in 1.. {
        let decided = values.iter().filter(|(_, (outcome, _))| *outcome == Outcome::Draw).filter_map(
            |(&position, _)| {
                let Status::Open(successors) = game.status(position) else { return None };
                let outcomes = successors.iter().map(|next| values[next].0);
                let best = if position.to_move == Side::Machine { outcomes.max() } else { outcomes.min() };
                best.filter(|&best| best != Outcome::Draw).map(|best| (position, (best, plies)))
            },
        );
        let decided = decided.collect_vec();
        if decided.is_empty() {
            break;
        }
        values.extend(decided);
    }
    values
}

fn any_rules() -> impl proptest::strategy::Strategy<Value = String> {
    let pick = |choices: &'static [&'static str]| proptest::sample::select(choices);
    let board = pick(&[
        "'3x2'",
        "'2x3'\nstart = 'OO .. XX'",
        "'3x2'\nstart = 'O.. ..X'",
        "'4x2'\nstart = 'O..O X..X'",
    ]);
    let reach = || pick(&["'edges'", "'anywhere'", "[[0, 1]]", "[[1, 0], [-1, 1]]", "[[-1, 1], [1, 1]]"]);
    let ending = || pick(&["'win'", "'loss'", "'draw'"]);
    let keys = [
        ("pieces", pick(&["1", "2", "3"])),
        ("moves.place", pick(&["'anywhere'", "'drop'"])),
        ("moves.step", reach()),
        ("moves.capture", reach()),
        ("end.line", ending()),
        ("end.reach", ending()),
        ("end.connect", ending()),
        ("end.stuck", ending()),
    ];
    let lines = keys.map(|(key, value)| {
        proptest::option::of(value).prop_map(move |value| value.map(|value| format!("{key} = {value}")))
    });
    (board, pick(&["'hex'", "'king'", "'orthogonal'"]), pick(&["2", "3"]), lines).prop_map(
        |(board, edges, line, lines)| {
            format!("grid = {board}\nedges = {edges}\nline = {line}\n{}", lines.iter().flatten().join("\n"))
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn any_rules_are_solved_rightly_and_give_right_machines(text in any_rules()) {
        let rulebook = rules::read(&text, Edition::First, &mut Vec::new()).and_then(|file| Rulebook::of_file(file, "", Sources::default()));
        prop_assume!(rulebook.is_ok());
        let solution = rulebook.unwrap().solution(Policy::Chance, &Silent).unwrap();
        let found: FxHashMap<_, _> = claims(&solution).into_iter().map(|(position, worth)| (position, (worth.outcome, worth.plies))).collect();
        prop_assert_eq!(solution.values.count(), found.len());
        prop_assert_eq!(found, by_deepening(&solution.game));
        for (form, cover) in itertools::iproduct!([Form::Rom, Form::Logic], [Cover::All, Cover::Reachable]) {
            let unit = unit(solution.clone(), form, cover, Ports::Pins { free: 0 });
            require_right(&unit.spec, &Graph::of(&unit.circuit), THOROUGH).unwrap();
        }
    }
}

#[test]
fn every_encoding_of_the_small_games_meets_its_specification() {
    let ports = [Ports::Free, Ports::Core, Ports::Pins { free: 0 }, Ports::Address];
    for name in ["hexapawn", "pong-hau-ki", "tapatan", "hex"] {
        let solution = solution(name);
        for (form, cover, ports) in
            itertools::iproduct!([Form::Rom, Form::Logic], [Cover::All, Cover::Reachable], ports)
        {
            let unit = unit(solution.clone(), form, cover, ports);
            let checked = require_right(&unit.spec, &Graph::of(&unit.circuit), 1 << 15);
            assert!(checked.is_ok(), "{name} {form:?} {cover:?} {ports:?}: {checked:?}");
        }
    }
}

#[test]
fn a_search_past_a_limit_stops_and_says_how_far_it_got() {
    let Rulebook { game, symmetries, .. } = Rulebook::built_in("connect4").unwrap();
    let limits = Limits { positions: 100, ..Limits::USUAL };
    let complaint = solve(game, symmetries, &[Side::Human], limits, &Silent).err().unwrap().to_string();
    assert!(
        complaint.contains(
            "limit of 100 positions after folding by symmetry, 3 plies from the start and after the moves of 73 positions"
        ),
        "{complaint}"
    );
}

#[test]
fn each_kind_of_wrong_claim_of_the_solver_is_caught() {
    let start = |game: &Game| game.opening(Side::Human);
    let fault = fault_with("tapatan", |game, claims| claims.get_mut(&start(game)).unwrap().plies = 11);
    assert!(fault.contains("its distance from the end does not follow"), "{fault}");
    let fault =
        fault_with("hexapawn", |game, claims| claims.get_mut(&start(game)).unwrap().outcome = Outcome::Draw);
    assert!(fault.contains("its value is not the best among its moves"), "{fault}");
    let fault =
        fault_with("tapatan", |game, claims| claims.get_mut(&start(game)).unwrap().outcome = Outcome::Draw);
    assert!(fault.contains("can end in a loss"), "{fault}");
    let fault = fault_with("pong-hau-ki", |game, claims| {
        let lone = Position { board: Board { x: 1, o: 0 }, to_move: Side::Machine };
        claims.insert(lone, Worth { outcome: Outcome::Loss, ..claims[&start(game)] });
    });
    assert!(fault.contains("The solver is wrong about the board X...."), "{fault}");
}

#[test]
fn a_strategy_that_keeps_a_won_position_but_circles_fails() {
    // This solver takes Tapatan for a game that cannot repeat, and prefers the slowest win.
    let solution = solution("tapatan");
    let mut slow = claims(&solution);
    for worth in slow.values_mut().filter(|worth| worth.outcome == Outcome::Win && worth.plies > 0) {
        worth.plies = 100 - worth.plies;
    }
    let circling = Solution { values: Arc::new(slow), policy: Policy::Any, ..solution.clone() };
    let circling = unit(circling, Form::Rom, Cover::All, Ports::Address);
    let fault = fault_of(&circling);
    assert!(fault.contains("the machine can circle for ever"), "{fault}");
    // The same circuit fails against the true solution too.
    let spec = unit(solution, Form::Rom, Cover::All, Ports::Address).spec;
    let fault = fault_of(&Unit { spec, ..circling });
    assert!(fault.contains("expected: square"), "{fault}");
}

#[test]
fn a_half_made_move_may_keep_its_lamps_but_light_no_others() {
    let machine = machine(solution("hexapawn"), Form::Rom, Cover::Reachable);
    let (unit, strategy) = (machine.unit(Needs::NONE).unwrap(), machine.strategy(machine.coding.encoding));
    assert!(matches!(strategy.coding.encoding, Encoding::Lamps(_)));
    let asked =
        Position { board: strategy.game.squares.parse("OOO .X. X.X").unwrap(), to_move: Side::Machine };
    let graph = Graph::of(&unit.circuit);
    let shown = bits::to_u128(graph.evaluate(&strategy.inputs([asked], false)).get(0));
    let Some(Signal::Move(chosen)) = strategy.coding.read(shown, true) else { panic!() };
    let lifted = Board { o: asked.board.o & !chosen.from.unwrap().mask(), ..asked.board };
    for (lamps, passes) in [(shown, true), (0, true), (shown >> 1, false)] {
        let mut device = |inputs: &Vectors| {
            let mut outputs = graph.evaluate(inputs);
            for index in inputs.iter().positions(|input| strategy.coding.question(input).board == lifted) {
                outputs.words_mut()[index] = lamps as u64;
            }
            Ok(outputs.into())
        };
        assert_eq!(Checker::new(&unit.spec, &mut device, THOROUGH).run().is_ok(), passes);
    }
}

#[test]
fn rules_whose_moves_lamps_cannot_show_are_refused() {
    struct TwoAtOnce;
    impl Rules for TwoAtOnce {
        fn points(&self) -> Vec<(u32, u32)> {
            vec![(0, 0), (1, 0)]
        }
        fn start(&self) -> Board {
            Board::default()
        }
        fn moves(&self, board: Board, mover: Side, boards: &mut Vec<Board>) {
            boards.extend((board.occupied() == 0).then(|| board.with(mover, 3)));
        }
        fn ending(&self, _board: Board, _mover: Side) -> Option<Outcome> {
            None
        }
    }
    let refusal = Rulebook::of_rules("Two", Arc::new(TwoAtOnce))
        .unwrap()
        .unit(&InMemory::default(), Needs::NONE)
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("lamps cannot tell the moves on .. apart"), "{refusal}");
}
