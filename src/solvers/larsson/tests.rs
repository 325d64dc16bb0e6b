use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::*;
use crate::base::Silent;
use crate::logic::{Graph, Literal};
use crate::seeded;
use crate::solvers::cellular::{Larsson, Line, Rule, Span, World, diagram, patterns};

fn game(kind: Kind, larsson: &str, init: &str) -> Game {
    let larsson = larsson.parse().unwrap();
    Game {
        variant: Variant { kind, larsson },
        line: patterns::colouring(init, Rule::Larsson(larsson)).unwrap(),
    }
}

fn moves(game: &Game, position: [i64; 3]) -> String {
    game.winning_moves(position.into()).unwrap().iter().join(" ")
}

/// A plain search of the game tree.
struct Search {
    game: Game,
    lost: std::collections::HashMap<Position, bool>,
}

impl Search {
    fn new(game: Game) -> Self {
        Self { game, lost: Default::default() }
    }

    fn is_p(&mut self, position: impl Into<Position>) -> bool {
        let position = position.into();
        if !self.lost.contains_key(&position) {
            let moves = self.game.moves(position).collect_vec();
            let lost = !moves.into_iter().any(|chosen| self.is_p(chosen.from(position)));
            self.lost.insert(position, lost);
        }
        self.lost[&position]
    }

    fn winning_moves(&mut self, position: Position) -> Vec<Move> {
        let moves = self.game.moves(position).collect_vec();
        moves.into_iter().filter(|chosen| self.is_p(chosen.from(position))).sorted().collect()
    }
}

const LINES: &str = "[01]{1,3}\\|[01]{0,6}1{0,6}[01]{0,4}\\|[01]{1,3}";

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_theorem_and_the_search_agree_on_all_winning_moves(larsson in "[0-3],[0-3]", init in LINES) {
        for (kind, least_x, least_last) in [(Kind::Takeaway, 0, 1), (Kind::Triangle, -4, 0)] {
            let mut search = Search::new(game(kind, &larsson, &init));
            for position in iproduct!(least_x..30, 0..6, least_last..4).map(|numbers| Position::from(<[i64; 3]>::from(numbers))) {
                prop_assert_eq!(search.game.winning_moves(position).unwrap(), search.winning_moves(position), "{:?}", position);
            }
        }
    }

    #[test]
    fn the_game_gives_the_automaton_back(larsson in "[0-2],[0-2]", init in LINES) {
        let mut search = Search::new(game(Kind::Takeaway, &larsson, &init));
        let start = search.game.start();
        let ahead = search.game.variant.ahead();
        let rows = diagram::rows(search.game.rule(), World::Infinite(start.clone()), 5, Span::new(0, 20), false, &Silent).unwrap();
        for (x, y) in iproduct!(0..=20, 1..=5) {
            let zero = start.is_zero(Span::new(x - y, x)) || (1..=y).any(|v| search.is_p([x + ahead * v, v, y + 1 - v]));
            prop_assert_eq!(rows[y as usize].get(x as usize), !zero);
        }
    }

    #[test]
    fn induction_and_the_search_agree_on_all_winning_moves(larsson in "[0-3],[0-3]", init in LINES, most_y in 1..6i64) {
        for kind in [Kind::Takeaway, Kind::Triangle] {
            let game = game(kind, &larsson, &init);
            let black = |x| Literal::constant(game.line.cell(x));
            let outcomes = Outcomes::new(game.variant, Bounds { most_x: 14, most_y }, &mut Graph::default(), &black);
            let mut search = Search::new(game.clone());
            for (x, y, size) in iproduct!(0..=14, 0..=most_y, kind.least_size()..=most_y) {
                let position = Position { x, y, size };
                prop_assert_eq!(outcomes.winning_moves(position).sorted().collect_vec(), search.winning_moves(position));
                prop_assert!(y == 0 || outcomes.wins(position) == Literal::constant(search.is_p(position)));
            }
        }
    }
}

#[test]
fn tall_runs_of_zeros_are_measured_as_in_the_whole_diagram() {
    for (larsson, init) in [("0,0", "0||1"), ("0,0", "1|0|1"), ("2,1", "0|1101|1")] {
        let game = game(Kind::Triangle, larsson, init);
        let start = World::Infinite(game.start());
        let rows = diagram::rows(game.rule(), start, 3000, Span::new(-10, 2500), false, &Silent).unwrap();
        for y in [67, 100, 250, 3000] {
            let height = |u: i64| {
                rows[..y as usize].iter().rev().take_while(|row| !row.get((u + 10) as usize)).count()
            };
            let position = Position { x: 2400, y, size: 2400 };
            let Span { first, last } = game.window(position);
            let runs = (first..=last).map(|u| (u, height(u) as i64)).filter(|&(_, m)| m > 0);
            let expected =
                runs.map(|(x, m)| Move::Place(Position { x, y: y - m, size: m - 1 })).collect_vec();
            assert_eq!(game.winning_moves(position).unwrap(), expected);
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
    let optimal = |path: Option<&str>| {
        let given = path.map(|text| heap.variant.parse_moves(text).unwrap());
        heap.path([9, 4, 1].into(), given.as_deref()).unwrap().flaw.is_none()
    };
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
        assert_eq!(
            pascal.winning_moves([x, y, previous].into()).unwrap().is_empty(),
            lost,
            "{x} {y} {previous}"
        );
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
        assert!(early.contains(&true));
        assert_eq!(early, outcomes(&mut search, y + 36, 85));
        assert_ne!(early, outcomes(&mut search, y + 36, 84));
    }
    let far = 36 * 27_777_777;
    for x in 45..85 {
        assert_eq!(
            search.game.winning_moves([x + far / 36 * 40, 20 + far, 2].into()).unwrap().is_empty(),
            search.is_p([x, 20, 2])
        );
    }
}

#[test]
fn a_path_is_located_where_playing_it_from_every_place_first_finds_it_optimal() {
    let mut rng = crate::base::Rng::with_seed(1);
    for kind in [Kind::Takeaway, Kind::Triangle].repeat(40) {
        let variant = Variant { kind, larsson: Larsson { ahead: rng.u8(..3), behind: rng.u8(..2) } };
        let game = Game { variant, line: Line::on_zeros((0..12).map(|_| rng.bool()).collect()) };
        let mut positions = vec![Position { x: 100, y: 30, size: rng.i64(1..3) }];
        for _ in 0..rng.usize(1..5) {
            let from = positions[positions.len() - 1];
            let moves = variant.candidates(from).take(8).collect_vec();
            positions.push(rng.choice(moves).unwrap().from(from));
        }
        let trail = Trail(positions);
        let first_row = (trail.height()..=16).find(|&y| {
            (-60..80).map(|column| trail.at(&game, column, y)).any(|placed| {
                game.path(placed.0[0], Some(&placed.moves(variant))).is_ok_and(|path| path.flaw.is_none())
            })
        });
        assert_eq!(
            game.locate(&trail, 16).unwrap().map(|found| found.0[0].y),
            first_row,
            "{variant:?} {trail}"
        );
    }
}
