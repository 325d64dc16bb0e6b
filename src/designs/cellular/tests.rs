use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::find::{Quest, find};
use super::future::Future;
use super::row::Row;
use super::rule::Larsson;
use super::world::{World, advance};
use super::*;
use crate::logic::{Netlist, Vectors};
use crate::seeded;
use crate::verify::examine;

const RULE_110: Rule = Rule::Elementary(110);

/// One step, cell by cell, straight from the definitions.
fn plain(rule: Rule, cells: &[bool], edge: Edge) -> Vec<bool> {
    let len = cells.len() as i64;
    let a = |x: i64| (edge == Edge::Wrap || (0..len).contains(&x)) && cells[x.rem_euclid(len) as usize];
    let next = |x: i64| match rule {
        Rule::Elementary(number) => {
            number >> (4 * u8::from(a(x - 1)) + 2 * u8::from(a(x)) + u8::from(a(x + 1))) & 1 == 1
        }
        Rule::Larsson(Larsson { ahead, behind }) => {
            !(!a(x - 1) && !a(x) || (x - i64::from(behind) - 1..=x + i64::from(ahead)).all(a))
        }
    };
    (0..len).map(next).collect()
}

fn rules() -> impl Strategy<Value = Rule> {
    let larsson =
        |most: u8| (0..=most, 0..=most).prop_map(|(ahead, behind)| Rule::Larsson(Larsson { ahead, behind }));
    prop_oneof![any::<u8>().prop_map(Rule::Elementary), larsson(3), larsson(31)]
}

fn noise(seed: u64, len: usize) -> Vec<bool> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| rng.u8(..2 << (seed % 5)) != 0).collect()
}

fn world(text: &str, rule: Rule) -> World {
    World::Infinite(patterns::line(text, rule).unwrap().unwrap())
}

fn found(rule: Rule, world: World, quest: Quest) -> serde_json::Value {
    serde_json::from_str(&find(rule, world, quest, 300).unwrap().json()).unwrap()
}

#[test]
fn every_rule_agrees_with_plain_stepping_round_every_word_boundary() {
    let larssons = iproduct!([0, 1, 2, 31], [0, 1, 2, 31])
        .map(|(ahead, behind)| Rule::Larsson(Larsson { ahead, behind }));
    let widths = (0..=9)
        .flat_map(|words| [64 * words + 1, 64 * words + 63, 64 * words + 64])
        .chain(2..6)
        .collect_vec();
    for (rule, &width, edge) in
        iproduct!((0..=255).map(Rule::Elementary).chain(larssons), &widths, [Edge::Zero, Edge::Wrap])
    {
        let cells = noise(width as u64, width);
        let expected = plain(rule, &plain(rule, &cells, edge), edge);
        assert!(
            advance(rule, &cells.into_iter().collect(), edge, 2).cells().eq(expected),
            "{rule} {width} {edge:?}"
        );
    }
}

#[test]
fn tiles_and_threads_leave_no_seams() {
    for (rule, edge) in [(Rule::Elementary(30), Edge::Wrap), (Rule::Elementary(45), Edge::Zero)] {
        let cells = noise(5, 65_536 + 70);
        let expected = (0..520).fold(cells.clone(), |cells, _| plain(rule, &cells, edge));
        assert!(advance(rule, &cells.into_iter().collect(), edge, 520).cells().eq(expected));
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn long_runs_agree_with_plain_stepping(rule in rules(), width in 1..200usize, seed: u64, wrap: bool, steps in 0..600u64) {
        let (cells, edge) = (noise(seed, width), if wrap { Edge::Wrap } else { Edge::Zero });
        let expected = (0..steps).fold(cells.clone(), |cells, _| plain(rule, &cells, edge));
        prop_assert!(advance(rule, &cells.into_iter().collect(), edge, steps).cells().eq(expected));
    }

    #[test]
    fn the_line_is_exact_by_steps_by_blocks_and_when_blocks_run_out(
        rule in rules(), left in "[01]{1,70}", centre in "[01]{0,90}", right in "[01]{1,5}", steps in 0..90u64, first in -300..200i64,
    ) {
        let at = |text: &str, index: i64| text.as_bytes()[index.rem_euclid(text.len() as i64) as usize] == b'1';
        let end = centre.len() as i64;
        let cell = |x: i64| if x < 1 { at(&left, x - 1) } else if x <= end { at(&centre, x - 1) } else { at(&right, x - end - 1) };
        let span = (first, first + 140);
        let wide = future::cone(rule, span, steps);
        let last = (0..steps).fold((wide.0..=wide.1).map(cell).collect_vec(), |cells, _| plain(rule, &cells, Edge::Zero));
        let expected: Row = last.into_iter().skip((first - wide.0) as usize).take(141).collect();
        let line = patterns::line(&format!("{left}|{centre}|{right}"), rule).unwrap().unwrap();
        for budget in [0, 200, usize::MAX] {
            let mut future = Future::with_budget(rule, &line, steps, span, 0, budget);
            prop_assert_eq!(&future.window(steps, span).unwrap(), &expected);
            for (from, len) in iproduct!((0..70).step_by(9), [1, 3, 70]) {
                let zero = expected.cells().skip(from).take(len).all(|alive| !alive);
                prop_assert_eq!(future.is_zero(steps, (first + from as i64, first + (from + len) as i64 - 1)).unwrap(), zero);
            }
        }
        prop_assert_eq!(diagram::rows(rule, World::Infinite(line), steps, span, false).unwrap().pop(), Some(expected));
    }

    #[test]
    fn a_rings_period_is_the_first_repeat_up_to_rotation(number: u8, bits in "[01]{1,5}", copies in 1..30usize) {
        let (rule, len) = (Rule::Elementary(number), bits.len() * copies);
        let row = patterns::bits(&bits.repeat(copies), rule).unwrap();
        let rows = std::iter::successors(Some(row.cells().collect_vec()), |cells| Some(plain(rule, cells, Edge::Wrap))).take(40).collect_vec();
        let shifted = |a: usize, b: usize, by: i64| (0..len).all(|x| rows[b][(x as i64 + by).rem_euclid(len as i64) as usize] == rows[a][x]);
        let (b, a) = iproduct!(0..40, 0..40).find(|&(b, a)| a < b && (0..5).any(|by| shifted(a, b, by))).unwrap();
        let answer = found(rule, World::Finite(row, Edge::Wrap), Quest::Period);
        prop_assert!(answer["step"] == a && answer["period"] == b - a && shifted(a, b, answer["shift"].as_i64().unwrap()));
    }

    #[test]
    fn arrays_pass_their_judges(rule in rules(), width in 1..80usize, wrap: bool, depth in 1..4usize) {
        let array = Array { rule, width, edge: if wrap { Edge::Wrap } else { Edge::Zero }, depth };
        for Subject { circuit, judge } in [array.machine().unwrap(), array.rom().unwrap()] {
            prop_assert!(examine(&mut Netlist::new(&circuit), circuit.interface(), 128, &judge).unwrap().passed());
        }
    }

    #[test]
    fn patterns_are_read_back(rule in rules(), width in 1..200usize, seed: u32) {
        let rows: Vec<Row> = (0..3).map(|at| noise(u64::from(seed) + at, width).into_iter().collect()).collect();
        let pattern = rle::read(&rle::write(rule, &rows)).unwrap();
        prop_assert_eq!((pattern.rule.unwrap().number(), &pattern.last_row), (rule.number(), &rows[2]));
    }
}

#[test]
fn gliders_have_their_known_periods_and_shifts_and_never_show_the_marker() {
    let known = [
        (3, 2),
        (4, -2),
        (7, 0),
        (7, 0),
        (7, 0),
        (10, 2),
        (10, 2),
        (15, -4),
        (30, -8),
        (36, -4),
        (42, -14),
        (92, -18),
    ];
    for ((name, _), (period, shift)) in patterns::GLIDERS.into_iter().zip(known) {
        for (rule, sign) in [(RULE_110, 1), (Rule::Larsson("1,0".parse().unwrap()), -1)] {
            let answer = found(rule, world(name, rule), Quest::Period);
            assert!(
                answer["step"] == 0 && answer["period"] == period && answer["shift"] == sign * shift,
                "{name} {answer}"
            );
            assert_eq!(
                found(rule, world(name, rule), Quest::Bits(patterns::bits("marker", rule).unwrap()))["found"],
                false
            );
        }
    }
    let ether = found(RULE_110, world("ether", RULE_110), Quest::Period);
    assert!(ether["period"] == 1 && ether["shift"] == -4 && ether["period_in_place"] == 7, "{ether}");
}

#[test]
fn the_collision_shows_the_marker_and_leaves_an_f() {
    for (rule, init, x) in [(RULE_110, "A+e+e+C1", 29), (Rule::Elementary(124), "C1+e+e+A", 2)] {
        let marker = found(rule, world(init, rule), Quest::Bits(patterns::bits("marker", rule).unwrap()));
        assert!(marker["step"] == 41 && marker["x"][0] == x, "{marker}");
        let after = found(rule, world(init, rule), Quest::Period);
        assert!(after["step"] == 45 && after["period"] == 36, "{after}");
    }
}

#[test]
fn convergence_is_found_at_its_step() {
    let rule = Rule::Elementary(128);
    let against = |other| found(rule, world("0|1111111|0", rule), Quest::Convergence(world(other, rule)));
    assert!(against("00||0")["step"] == 4 && against("0|1111111|1")["found"] == false);
}

#[test]
fn patterns_read_as_golly_reads_them() {
    let last = |text: &str| {
        rle::read(text).map(|pattern| pattern.last_row.to_string()).unwrap_or_else(|error| error.to_string())
    };
    assert_eq!(last("#C note\nx=5,y=1,rule=W110\n2ob\no!"), "11010");
    assert_eq!(last("X = 2, Y = 4\nO3$BO!"), "01");
    assert!(last("x=1,y=1,rule=B3/S23\no!").contains("only one-dimensional"));
    assert!(last("x=1,y=1\n\n2o!").starts_with("line 3"));
}

#[test]
fn the_judge_catches_one_wrong_neighbourhood_at_any_cell() {
    let array = Array { rule: RULE_110, width: 65, edge: Edge::Wrap, depth: 1 };
    let Subject { circuit, judge } = array.machine().unwrap();
    for (cell, neighbourhood) in iproduct!([0, 31, 64], 0..8) {
        let mut row = vec![false; 65];
        let mut faulty = |inputs: &Vectors| {
            let mut outputs = Vectors::new(&circuit.interface().outputs);
            for input in inputs.iter() {
                let seen = (0..3).all(|at| row[(cell + 64 + at) % 65] == (neighbourhood >> at & 1 == 1));
                row = match input {
                    [0, ..] => vec![false; 65],
                    [_, 1, _, given @ ..] => Row::from_words(given.into(), 65).cells().collect(),
                    [_, _, 1, ..] => plain(RULE_110, &row, Edge::Wrap)
                        .iter()
                        .enumerate()
                        .map(|(at, alive)| alive ^ (seen && at == cell))
                        .collect(),
                    _ => row.clone(),
                };
                outputs.push(row.iter().copied().collect::<Row>().words());
            }
            Ok(outputs)
        };
        let report = examine(&mut faulty, circuit.interface(), 64, &judge).unwrap();
        assert!(report.to_string().contains(&format!("Cell {cell} is wrong after a step")), "{report}");
    }
}
