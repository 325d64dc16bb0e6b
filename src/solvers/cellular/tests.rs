use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::*;
use crate::base::Silent;
use crate::seeded;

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
    let mut rng = crate::base::Rng::with_seed(seed);
    (0..len).map(|_| rng.u8(..2 << (seed % 5)) != 0).collect()
}

fn world(text: &str, rule: Rule) -> World {
    World::Infinite(patterns::line(text, rule).unwrap().unwrap())
}

fn period(rule: Rule, world: World) -> search::Period {
    search::period(rule, world, 300, &Silent).unwrap().unwrap()
}

fn marker(rule: Rule, init: &str) -> Option<(u64, Span)> {
    search::string(rule, world(init, rule), &patterns::bits("marker", rule).unwrap(), 300, &Silent).unwrap()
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
        let span = Span::new(first, first + 140);
        let wide = span.causes(rule, steps);
        let last = (0..steps).fold((wide.first..=wide.last).map(cell).collect_vec(), |cells, _| plain(rule, &cells, Edge::Zero));
        let expected: Row = last.into_iter().skip((first - wide.first) as usize).take(141).collect();
        let line = patterns::line(&format!("{left}|{centre}|{right}"), rule).unwrap().unwrap();
        for budget in [0, 200, usize::MAX] {
            let mut future = Future::with_budget(rule, &line, steps, span, 0, budget);
            prop_assert_eq!(&future.window(steps, span).unwrap(), &expected);
            for (from, len) in iproduct!((0..70).step_by(9), [1, 3, 70]) {
                let zero = expected.cells().skip(from).take(len).all(|alive| !alive);
                prop_assert_eq!(future.is_zero(steps, Span::new(first + from as i64, first + (from + len) as i64 - 1)).unwrap(), zero);
            }
        }
        prop_assert_eq!(diagram::rows(rule, World::Infinite(line), steps, span, false, &Silent).unwrap().pop(), Some(expected));
    }

    #[test]
    fn a_rings_period_is_the_first_repeat_up_to_rotation(number: u8, bits in "[01]{1,5}", copies in 1..30usize) {
        let (rule, len) = (Rule::Elementary(number), bits.len() * copies);
        let row = patterns::bits(&bits.repeat(copies), rule).unwrap();
        let rows = std::iter::successors(Some(row.cells().collect_vec()), |cells| Some(plain(rule, cells, Edge::Wrap))).take(40).collect_vec();
        let shifted = |a: usize, b: usize, by: i64| (0..len).all(|x| rows[b][(x as i64 + by).rem_euclid(len as i64) as usize] == rows[a][x]);
        let (b, a) = iproduct!(0..40, 0..40).find(|&(b, a)| a < b && (0..5).any(|by| shifted(a, b, by))).unwrap();
        let period = period(rule, World::Finite(row, Edge::Wrap));
        prop_assert_eq!([period.since, period.steps], [a as u64, (b - a) as u64]);
        prop_assert!(shifted(a, b, period.shift));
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
    for ((name, _), (steps, shift)) in patterns::GLIDERS.into_iter().zip(known) {
        for (rule, sign) in [(RULE_110, 1), (Rule::Larsson("1,0".parse().unwrap()), -1)] {
            let expected = search::Period { since: 0, steps, shift: sign * shift, in_place: None };
            assert_eq!(period(rule, world(name, rule)), expected, "{name}");
            assert_eq!(marker(rule, name), None, "{name}");
        }
    }
    let ether = period(RULE_110, world("ether", RULE_110));
    assert_eq!(ether, search::Period { since: 0, steps: 1, shift: -4, in_place: Some(7) });
}

#[test]
fn the_collision_shows_the_marker_and_leaves_an_f() {
    for (rule, init, x) in [(RULE_110, "A+e+e+C1", 29), (Rule::Elementary(124), "C1+e+e+A", 2)] {
        assert_eq!(marker(rule, init), Some((41, Span::new(x, x + 13))));
        let after = period(rule, world(init, rule));
        assert_eq!([after.since, after.steps], [45, 36]);
    }
}

#[test]
fn convergence_is_found_at_its_step() {
    let rule = Rule::Elementary(128);
    for (other, step) in [("00||0", Some(4)), ("0|1111111|1", None)] {
        assert_eq!(
            search::convergence(rule, world("0|1111111|0", rule), world(other, rule), 300, &Silent).unwrap(),
            step
        );
    }
}
