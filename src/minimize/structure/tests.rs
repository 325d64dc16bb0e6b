use itertools::Itertools;

use super::adders::signed_digits;
use super::*;
use crate::base::Rng;
use crate::minimize::convert::convert;
use crate::minimize::cost::Cost;

/// A function of a row, whose outputs are the bits of its value. `None` is a don't-care.
type Model = Box<dyn Fn(u64) -> Option<u64>>;

/// The seed that leaves the inputs as they are.
const IN_ORDER: u64 = 99;

/// The starts for some `outputs` of a function whose inputs have been shuffled and inverted. Each must be right.
fn starts_for(inputs: usize, outputs: &[usize], model: impl Fn(u64) -> Option<u64>, seed: u64) -> Vec<Start> {
    let mut random = Rng::with_seed(seed);
    let (mut places, mut inverted) = ((0..inputs).collect_vec(), 0);
    if seed != IN_ORDER {
        random.shuffle(&mut places);
        inverted = random.u64(..1 << inputs);
    }
    let rows = (0..1u64 << inputs).filter_map(|row| {
        let value =
            model(places.iter().rev().fold(0, |word, place| word << 1 | (row ^ inverted) >> place & 1))?;
        let kept = outputs.iter().rev().fold(0, |kept, output| kept << 1 | u128::from(value >> output & 1));
        Some((row, [Answer::exactly(kept, outputs.len())]))
    });
    let rows = rows.collect_vec();
    let problem =
        Problem::listed(inputs, outputs.len(), rows.iter().map(|(row, answers)| (*row, &answers[..])));
    let starts = Table::of(&problem, 4000).unwrap().starts(400_000_000, &mut random);
    for start in &starts {
        let given = start.network.answers(&problem.rows);
        assert!(
            rows.iter().zip(given).all(|((_, [answer]), given)| answer.admits(given)),
            "{} is wrong",
            start.origin
        );
    }
    starts
}

fn size_of(starts: &[Start], origin: &str, cost: Cost) -> usize {
    let sizes = starts
        .iter()
        .filter(|start| start.origin.contains(origin))
        .map(|start| convert(&start.network, cost).cells.len());
    sizes.min().unwrap_or_else(|| {
        panic!("no {origin} among {:?}", starts.iter().map(|start| &start.origin).collect_vec())
    })
}

fn signed(value: u64, width: usize) -> i64 {
    (value << (64 - width)) as i64 >> (64 - width)
}

#[test]
fn arithmetic_is_found_whatever_its_widths_order_and_polarity() {
    for (first, second) in [(4usize, 4usize), (5, 5), (6, 3), (7, 4)] {
        let inputs = first + second;
        let binary = |operation: fn(u64, u64) -> Option<u64>| -> Model {
            Box::new(move |row| operation(row % (1 << first), row >> first))
        };
        let unary = |operation: fn(u64) -> u64| -> Model { Box::new(move |row| Some(operation(row))) };
        let cases: Vec<(&str, usize, Model)> = vec![
            ("sum", first + 1, binary(|a, b| Some(a + b))),
            ("difference", first + 1, binary(|a, b| Some(a.wrapping_sub(b)))),
            ("difference", first + 1, binary(|a, b| Some(b.wrapping_sub(a)))),
            ("comparison", 1, binary(|a, b| Some((a <= b).into()))),
            ("a product", inputs, binary(|a, b| Some(a * b))),
            (
                "a product",
                inputs,
                Box::new(move |row| Some((signed(row, first) * signed(row >> first, second)) as u64)),
            ),
            (
                "a product",
                inputs,
                Box::new(move |row| Some((signed(row, first) * (row >> first) as i64) as u64)),
            ),
            ("quotient", first, binary(|a, b| a.checked_div(b))),
            ("quotient", first, binary(|a, b| Some(a.checked_div(b).unwrap_or(u64::MAX)))),
            ("remainder", second, binary(|a, b| Some(a.checked_rem(b).unwrap_or(0)))),
            ("remainder", second, binary(|a, b| Some(a.checked_rem(b).unwrap_or(a)))),
            ("a square", 2 * inputs, unary(|a| a * a)),
            ("root", inputs.div_ceil(2), unary(u64::isqrt)),
            ("by 13", 4, unary(|a| a % 13)),
            ("with 11", inputs + 4, unary(|a| a * 11)),
        ];
        for (seed, (origin, width, model)) in (0..).zip(cases) {
            size_of(&starts_for(inputs, &(0..width).collect_vec(), &model, seed), origin, Cost::Gate);
            size_of(
                &starts_for(inputs, &(0..width).rev().step_by(2).collect_vec(), &model, seed),
                "",
                Cost::Gate,
            );
        }
    }
}

#[test]
fn the_constructions_are_as_small_as_the_textbook_s() {
    let all = |width: usize| (0..width).collect_vec();
    let sum = starts_for(14, &all(8), |row| Some(row % 128 + row / 128), 1);
    assert_eq!([Cost::Gate, Cost::And].map(|cost| size_of(&sum, "a sum,", cost)), [6 * 5 + 2, 6 * 7 + 3]);
    // 25 partial products, 15 full adders and 5 half adders.
    let product = starts_for(10, &all(10), |row| Some((row % 32) * (row / 32)), 1);
    assert_eq!(
        [Cost::Gate, Cost::And].map(|cost| size_of(&product, "a product", cost)),
        [25 + 75 + 10, 25 + 105 + 15]
    );
    // Batcher's network for eight has 19 comparators.
    let sorter = starts_for(8, &all(8), |row| Some((1 << row.count_ones()) - 1), 1);
    assert_eq!(size_of(&sorter, "sorting", Cost::And), 2 * 19);
    // Seven bits take four full adders to count.
    assert_eq!(size_of(&starts_for(7, &all(3), |row| Some(row.count_ones().into()), 1), "", Cost::Gate), 20);
}

#[test]
fn a_few_outputs_are_enough_to_know_an_operation() {
    let remainder = starts_for(12, &[1, 4], |row| Some((row % 64).checked_rem(row / 64).unwrap_or(0)), 1);
    assert!(size_of(&remainder, "remainder", Cost::Gate) < 130);
    assert!(
        size_of(&starts_for(12, &[6], |row| Some((row % 64) * (row / 64)), 1), "a product", Cost::Gate) < 125
    );
}

#[test]
fn words_that_stand_in_order_are_found_among_dont_cares() {
    type Binary = fn(u64, u64) -> u64;
    let operations: [(&str, Binary); 4] = [
        ("a product", |a, b| a * b),
        ("difference", |a, b| 64 + a - b),
        ("difference", |a, b| 64 + b - a),
        ("remainder", |a, b| b % a.max(1)),
    ];
    for (origin, operation) in operations {
        let model = |row: u64| {
            Some((row % 32, row / 32))
                .filter(|&(a, b)| (1..30).contains(&a) && b < 60)
                .map(|(a, b)| operation(a, b))
        };
        assert!(size_of(&starts_for(11, &[0, 1, 2, 3, 4, 5], model, IN_ORDER), origin, Cost::Gate) < 130);
    }
}

#[test]
fn decimal_digits_are_found_in_order() {
    let digits = |row: u64| u64::from_str_radix(&row.to_string(), 16).ok();
    for inputs in [8, 13] {
        assert!(
            size_of(&starts_for(inputs, &(0..16).collect_vec(), digits, IN_ORDER), "decimal", Cost::Gate) > 0
        );
    }
}

#[test]
fn the_rarer_operations_are_found() {
    let [a, b, c] = [0, 1, 2].map(|word| move |row: u64| row >> (4 * word) & 15);
    let cases: [(&str, usize, usize, Model); 5] = [
        ("three words", 12, 6, Box::new(move |row| Some(a(row) + b(row) + c(row)))),
        ("product and a sum", 12, 8, Box::new(move |row| Some(a(row) * b(row) + c(row)))),
        ("distance", 8, 4, Box::new(move |row| Some(a(row).abs_diff(b(row))))),
        ("greatest", 8, 4, Box::new(move |row| Some(a(row).max(b(row))))),
        (
            "signed",
            8,
            4,
            Box::new(move |row| {
                signed(a(row), 4).checked_div(signed(b(row), 4)).map(|quotient| quotient as u64)
            }),
        ),
    ];
    for (origin, inputs, outputs, model) in cases {
        size_of(&starts_for(inputs, &(0..outputs).collect_vec(), model, 1), origin, Cost::Gate);
    }
}

#[test]
fn an_alu_is_split_on_its_controls_and_its_flag_follows_from_its_result() {
    let alu = |row: u64| {
        let (a, b) = (row % 64, row / 64 % 64);
        let result = [a + b, a * b, a & b, a ^ b][row as usize >> 12] % 64;
        Some(result | u64::from(result == 0) << 6)
    };
    assert!(size_of(&starts_for(14, &(0..7).collect_vec(), alu, 1), "a product", Cost::Gate) < 250);
}

#[test]
fn one_wrong_row_is_not_taken_for_arithmetic() {
    let starts =
        starts_for(10, &[5], |row| Some(((row % 32) * (row / 32)) ^ (u64::from(row == 777) << 5)), 1);
    assert!(!starts.is_empty() && starts.iter().all(|start| !start.origin.contains("product")));
}

#[test]
fn thresholds_and_neurons_are_found_as_weighted_sums() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let weights = (0..11).map(|_| random.f64() * 3.0 - 1.0).collect_vec();
        let sum = |row: u64| crate::logic::bits::ones(row).map(|input| weights[input]).sum::<f64>();
        let middle = sum(2047) / 2.0;
        let neuron =
            starts_for(11, &[0, 1, 2], |row| Some((sum(row) - middle + 3.3).clamp(0.0, 7.0) as u64), seed);
        assert!(size_of(&neuron, "weighted", Cost::Gate) < size_of(&neuron, "diagram", Cost::Gate));
        let uneven =
            |row: u64| Some([-1.5, 0.1, 0.4].iter().filter(|&&step| sum(row) > middle + step).count() as u64);
        size_of(&starts_for(11, &[0, 1], uneven, seed), "weighted", Cost::Gate);
        size_of(&starts_for(11, &[0], |row| Some((sum(row) > middle).into()), seed), "weighted", Cost::Gate);
    }
}

#[test]
fn disjoint_blocks_and_top_gates_are_taken_apart() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let [top, left, right] = [(); 3].map(|()| random.u16(..));
        let at = |truth: u16, row: u64| u64::from(truth >> (row % 16) & 1);
        // No function of four inputs takes a diagram of over 15 gates.
        let nested = |row: u64| Some(at(top, at(left, row) | at(right, row >> 4) << 1 | row >> 8 << 2));
        assert!(size_of(&starts_for(10, &[0], nested, seed), "decomposition", Cost::Gate) <= 3 * 15);
        for gate in [u64::min, u64::max, |a, b| a ^ b] {
            let overlapping = |row: u64| Some(gate(at(left, row), at(right, row >> 3)));
            assert!(
                size_of(&starts_for(7, &[0], overlapping, seed), "decomposition", Cost::Gate) <= 2 * 15 + 1
            );
        }
    }
}

#[test]
fn every_start_for_noise_with_dont_cares_is_right() {
    let mut random = Rng::with_seed(1);
    for inputs in (1..=9).cycle().take(27) {
        let values = (0..1 << inputs)
            .map(|row| (row == 0 || random.u8(..4) > 0).then(|| random.u64(..) & random.u64(..)))
            .collect_vec();
        assert!(!starts_for(inputs, &[0, 1, 2], |row| values[row as usize], 1).is_empty());
    }
}

#[test]
fn an_inversion_in_any_basis_is_found_and_another_permutation_is_not() {
    for polynomial in [0x11B, 0x1F5] {
        let times = |a: u64, b: u64| {
            (0..8)
                .rev()
                .fold(0, |product, bit| (product << 1) ^ ((product >> 7) * polynomial) ^ ((b >> bit & 1) * a))
        };
        let inverse = |a: u64| (0..256).find(|&b| times(a, b) == 1).unwrap_or(0);
        let mixed = |a: u64| u64::from(a as u8 ^ (a as u8).rotate_left(1) ^ (a as u8).rotate_left(3) ^ 0x5A);
        let outputs = (0..8).collect_vec();
        assert!(
            size_of(&starts_for(8, &outputs, |row| Some(mixed(inverse(mixed(row)))), 1), "field", Cost::Gate)
                < 190
        );
        let swapped = |row: u64| Some(inverse(if row / 2 == 9 { row ^ 1 } else { row }));
        assert!(starts_for(8, &outputs, swapped, 1).iter().all(|start| !start.origin.contains("field")));
    }
}

#[test]
fn signed_digits_add_up_and_are_few() {
    assert!((-2000..2000).all(|number| signed_digits(number).sum::<i64>() == number));
    assert_eq!([7, 3, -15].map(|number| signed_digits(number).collect_vec()), [[-1, 8], [1, 2], [1, -16]]);
}
