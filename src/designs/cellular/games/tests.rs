use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::rules::{Position, Search};
use super::*;
use crate::designs::cellular::diagram;
use crate::designs::cellular::world::World;
use crate::logic::{Netlist, Vectors};
use crate::seeded;
use crate::verify::examine;

fn game(kind: Kind, larsson: &str, init: &str) -> Game {
    Setting { larsson: larsson.parse().ok(), init: Some(init.into()) }.game(kind).unwrap()
}

fn moves(game: &Game, position: Position) -> String {
    game.winning_moves(position).unwrap().into_iter().map(|chosen| game.show(chosen)).join(" ")
}

const LINES: &str = "[01]{1,3}\\|[01]{0,6}1{0,6}[01]{0,4}\\|[01]{1,3}";

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_theorem_and_the_search_agree_on_all_winning_moves(larsson in "[0-3],[0-3]", init in LINES) {
        for (kind, least_x, least_last) in [(Kind::Takeaway, 0, 1), (Kind::Triangle, -4, 0)] {
            let mut search = Search::new(game(kind, &larsson, &init));
            for position in iproduct!(least_x..30, 0..6, least_last..4).map(Position::from) {
                prop_assert_eq!(search.game.winning_moves(position).unwrap(), search.winning_moves(position), "{:?}", position);
            }
        }
    }

    #[test]
    fn the_game_gives_the_automaton_back(larsson in "[0-2],[0-2]", init in LINES) {
        let mut search = Search::new(game(Kind::Takeaway, &larsson, &init));
        let (start, ahead) = (search.game.start(), search.game.parameters().0);
        let rows = diagram::rows(Rule::Larsson(search.game.larsson), World::Infinite(start.clone()), 5, (0, 20), false).unwrap();
        for (x, y) in iproduct!(0..=20, 1..=5) {
            let zero = start.is_zero((x - y, x)) || (1..=y).any(|v| search.is_p([x + ahead * v, v, y + 1 - v]));
            prop_assert_eq!(rows[y as usize].get(x as usize), !zero);
        }
    }

    #[test]
    fn players_pass_their_judge(larsson in "[0-3],[0-3]", init in proptest::option::of(LINES), cells in 1..9usize, rows in 1..6usize) {
        for kind in [Kind::Takeaway, Kind::Triangle] {
            let Game { larsson, line, .. } = game(kind, &larsson, init.as_deref().unwrap_or("0"));
            let player = Player { kind, larsson, line: init.as_ref().map(|_| line), cells, rows, options: Value::Null };
            let Subject { circuit, judge } = player.machine().unwrap();
            let report = examine(&mut Netlist::new(&circuit), circuit.interface(), 1 << 13, &judge).unwrap();
            prop_assert!(report.passed(), "{}", report);
        }
    }
}

#[test]
fn tall_runs_of_zeros_are_measured_as_in_the_whole_diagram() {
    for (larsson, init) in [("0,0", "0||1"), ("0,0", "1|0|1"), ("2,1", "0|1101|1")] {
        let game = game(Kind::Triangle, larsson, init);
        let start = World::Infinite(game.start());
        let rows = diagram::rows(Rule::Larsson(game.larsson), start, 3000, (-10, 2500), false).unwrap();
        for y in [67, 100, 250, 3000] {
            let height = |u: i64| {
                rows[..y as usize].iter().rev().take_while(|row| !row.get((u + 10) as usize)).count()
            };
            let (first, last) = game.window([2400, y, 2400]);
            let runs = (first..=last).map(|u| (u, height(u) as i64)).filter(|&(_, m)| m > 0);
            let expected = runs.map(|(u, m)| [u, y - m, m - 1]).collect_vec();
            assert_eq!(game.winning_moves([2400, y, 2400]).unwrap(), expected);
        }
    }
}

#[test]
fn the_worked_examples_hold() {
    let pascal = game(Kind::Takeaway, "0,0", "0||1");
    assert_eq!([moves(&pascal, [4, 5, 3]), moves(&pascal, [3, 4, 1])], ["", "(1,1)"]);
    assert_eq!(moves(&game(Kind::Takeaway, "0,0", "1||1"), [1, 1, 1]), "(1,1)");
    let heap = game(Kind::Takeaway, "1,0", "0|0110100111|0");
    assert_eq!(
        [[10, 3, 1], [10, 3, 2], [9, 4, 1]].map(|position| moves(&heap, position)),
        ["", "(3,1)", "(2,2) (3,2)"]
    );
    let optimal = |path| heap.path([9, 4, 1], path).unwrap().passed();
    assert_eq!(
        [None, Some("2,2 0,1 0,1"), Some("0,1"), Some("9,1")].map(optimal),
        [true, true, false, false]
    );
    let triangles = game(Kind::Triangle, "1,0", "0|0110100111|0");
    assert_eq!([moves(&triangles, [7, 3, 0]), moves(&triangles, [7, 3, 1])], ["", "(5,2,0)"]);
    let wide = game(Kind::Takeaway, "2,1", "0|11111011111|0");
    assert_eq!([moves(&wide, [11, 2, 1]), moves(&wide, [11, 1, 1])], ["(0,1)", ""]);
}

#[test]
fn the_rule_60_game_is_pascals_triangle_even_far_down() {
    let pascal = game(Kind::Takeaway, "0,0", "0||1");
    for (x, y, previous) in iproduct!(0..12, (1..20).chain([100_001, 1 << 30, (1 << 30) + 1]), 1..4) {
        // By Lucas's theorem, C(n, k) is odd exactly if k's bits are among n's.
        let lost = x > previous && (y == 1 || (x - previous - 1..x).all(|k| k & (y - 2) == k));
        assert_eq!(pascal.winning_moves([x, y, previous]).unwrap().is_empty(), lost, "{x} {y} {previous}");
    }
}

/// The outcomes of supercritical heaps with so many matches, by search.
fn outcomes(search: &mut Search, y: i64, first: i64) -> Vec<bool> {
    iproduct!(first..first + 40, 1..4).map(|(x, previous)| search.is_p([x, y, previous])).collect()
}

#[test]
fn games_converge_when_their_automata_do() {
    // The two agree from row 1 on.
    let [mut a, mut b] = ["0|00000000001101|0", "1|11111111110010|1"]
        .map(|init| Search::new(game(Kind::Takeaway, "0,0", init)));
    assert_ne!(outcomes(&mut a, 1, 4), outcomes(&mut b, 1, 4));
    for y in 2..8 {
        assert_eq!(outcomes(&mut a, y, y + 3), outcomes(&mut b, y, y + 3));
    }
    // Conversely, automata that never meet give different outcomes within every γ + Γ + 2 rows.
    let mut c = Search::new(game(Kind::Takeaway, "0,0", "0|00000000001111|0"));
    for y in 1..7 {
        assert!((y..y + 2).any(|y| outcomes(&mut a, y, y + 3) != outcomes(&mut c, y, y + 3)));
    }
}

#[test]
fn a_periodic_automaton_makes_a_periodic_game() {
    let mut search = Search::new(game(Kind::Takeaway, "1,0", &format!("e|{}F|e", "e+".repeat(4))));
    for y in 1..4 {
        let early = outcomes(&mut search, y, 45);
        assert!(
            early.contains(&true)
                && early == outcomes(&mut search, y + 36, 85)
                && early != outcomes(&mut search, y + 36, 84)
        );
    }
    let far = 36 * 27_777_777;
    for x in 45..85 {
        assert_eq!(
            search.game.winning_moves([x + far / 36 * 40, 20 + far, 2]).unwrap().is_empty(),
            search.is_p([x, 20, 2])
        );
    }
}

#[test]
fn the_judge_catches_a_wrong_bit_in_any_output() {
    for kind in [Kind::Takeaway, Kind::Triangle] {
        let player = Player {
            kind,
            larsson: "1,0".parse().unwrap(),
            line: None,
            cells: 4,
            rows: 3,
            options: Value::Null,
        };
        let Subject { circuit, judge } = player.machine().unwrap();
        for port in 0..circuit.interface().outputs.len() {
            let mut faulty = |inputs: &Vectors| {
                let mut outputs = Netlist::new(&circuit).run(inputs);
                let stride = outputs.get(0).len();
                outputs
                    .words_mut()
                    .chunks_mut(stride)
                    .filter(|output| output[0] == 1)
                    .for_each(|output| output[port] ^= 1);
                Ok(outputs)
            };
            assert!(!examine(&mut faulty, circuit.interface(), 1 << 12, &judge).unwrap().passed());
        }
    }
}
