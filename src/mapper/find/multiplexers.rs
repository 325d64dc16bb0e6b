//! Multiplexers and buses: signals that equal some lighter signal, their leg, for each value of a few controls.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::electronics::mapped::WiredChip;
use crate::logic::Literal;
use crate::logic::chips::{ChipType, Stock};
use crate::mapper::buffers::{self, Driver};
use crate::mapper::cover::Proposal;
use crate::mapper::draft::Draft;
use crate::mapper::pool::Pool;
use crate::mapper::rows::Rows;

/// Each type, with its select lines and the multiplexers in a package.
const TYPES: [(&str, usize, usize); 3] = [("157", 1, 4), ("153", 2, 2), ("151", 3, 1)];
const MOST_CONTROLS: usize = 12;
const MOST_INPUTS_AS_CONTROLS: usize = 5;
const MOST_CONTROL_SETS: usize = 64;
/// The controls may take so many values, and those may choose among so many legs.
const MOST_CASES: usize = 32;
const MOST_LEGS: usize = 16;
/// So many of the signals that suggest a set of controls are tried with it.
const MOST_SIGNALS: usize = 256;

/// A signal with its leg in each of some cases.
#[derive(Clone)]
struct Choice {
    signal: Literal,
    legs: Vec<Literal>,
}

/// Signals that choose together. Just one of the `conditions` holds at a time, and each choice has a leg for each.
#[derive(Clone)]
struct Word {
    conditions: Vec<Literal>,
    choices: Vec<Choice>,
}

pub fn find(pool: &mut Pool, draft: &Draft, stock: Stock) -> Vec<Proposal> {
    let mut sets: IndexMap<Vec<Literal>, Vec<Literal>> = IndexMap::new();
    for (controls, signal) in selects_of_trees(pool).into_iter().chain(shared_inputs(pool, &draft.sinks())) {
        sets.entry(controls.into_iter().sorted().dedup().collect()).or_default().push(signal);
    }
    let mut proposals = Vec::new();
    for (controls, signals) in sets
        .into_iter()
        .sorted_by_key(|(controls, signals)| Reverse(signals.len() * controls.len().min(3)))
        .take(MOST_CONTROL_SETS)
    {
        let Some(cases) = cases(pool, &controls) else { continue };
        let choices = signals
            .into_iter()
            .unique()
            .take(MOST_SIGNALS)
            .filter_map(|signal| choice(pool, signal, &cases))
            .collect_vec();
        for word in words(pool, &cases, &choices) {
            proposals.extend(multiplexers(pool, &word, &controls, stock));
            proposals.extend(bus(pool, &word, &controls, stock));
        }
    }
    proposals
}

/// Splits a `driver` whose values are a choice among simpler words into one driver for each word. Its values must be
/// signals of the pool's original graph.
pub fn drivers_of_legs(pool: &mut Pool, driver: &Driver) -> Option<Vec<Driver>> {
    let values = driver.lines.iter().map(|&[value, _]| value).collect_vec();
    let sets = selects_of_trees(pool)
        .into_iter()
        .chain(shared_inputs(pool, &values))
        .filter(|(_, signal)| signal.node() == values[0].node());
    let mut found = Vec::new();
    for (controls, _) in sets.collect_vec() {
        let Some(cases) = cases(pool, &controls) else { continue };
        let Some(choices) =
            values.iter().map(|&value| choice(pool, value, &cases)).collect::<Option<Vec<Choice>>>()
        else {
            continue;
        };
        let whole =
            words(pool, &cases, &choices).into_iter().filter(|word| word.choices.len() == values.len());
        found.extend(whole.map(|word| (word, controls.clone())));
    }
    let weight = |word: &Word| {
        word.choices.iter().flat_map(|choice| &choice.legs).map(|&leg| 1 + pool.weight(leg)).sum::<u32>()
    };
    let (word, controls) = found.into_iter().min_by_key(|(word, _)| weight(word))?;

    let divisors = pool.divisors(&[&controls[..], &[driver.enable]].concat());
    let drivers = word.conditions.iter().enumerate().map(|(index, &condition)| {
        let is_on = pool.all(&[condition, driver.enable]);
        let lines = word
            .choices
            .iter()
            .zip(&driver.lines)
            .map(|(choice, &[value, pad])| [choice.legs[index].inverted_if(choice.signal != value), pad]);
        Driver { enable: pool.separator(is_on, !is_on, &divisors), lines: lines.collect() }
    });
    Some(drivers.filter(|driver| driver.enable != Literal::FALSE).collect())
}

/// The select line and the two legs of a gate that chooses between two signals.
fn as_choice(pool: &Pool, gate: Literal) -> Option<(Literal, [Literal; 2])> {
    let [first, second] = pool.as_and(gate)?.map(|side| pool.as_and(side).filter(|_| side.is_inverted()));
    let (first, second) = first.zip(second)?;
    let (own, other) = itertools::iproduct!(0..2, 0..2).find(|&(own, other)| first[own] == !second[other])?;
    Some((Literal::of(first[own].node()), [first[1 - own], second[1 - other]]))
}

/// For each gate that is the root of a tree of two-way choices: the tree's select lines, once for each depth.
fn selects_of_trees(pool: &Pool) -> Vec<(Vec<Literal>, Literal)> {
    let mut sets = Vec::new();
    for root in pool.gates() {
        let (mut selects, mut level) = (Vec::new(), vec![root]);
        loop {
            let (more, legs): (Vec<Literal>, Vec<[Literal; 2]>) =
                level.iter().filter_map(|&gate| as_choice(pool, gate)).unzip();
            selects = selects.into_iter().chain(more).unique().collect();
            if legs.is_empty() || selects.len() > MOST_CONTROLS || legs.len() > MOST_LEGS {
                break;
            }
            sets.push((selects.clone(), root));
            level = legs.into_flattened().into_iter().filter(|&leg| pool.readers(leg) == 1).collect();
        }
    }
    sets
}

/// For each sink, its first few inputs in the order in which they look like controls: those that can both raise and lower it,
/// and then those that many sinks read.
fn shared_inputs(pool: &Pool, sinks: &[Literal]) -> Vec<(Vec<Literal>, Literal)> {
    let sinks = sinks
        .iter()
        .map(|sink| Literal::of(sink.node()))
        .filter(|&sink| pool.is_gate(sink))
        .unique()
        .collect_vec();
    let readers =
        sinks.iter().flat_map(|&sink| pool.support(sink).map(move |input| (input, sink))).into_group_map();
    let mut is_binate = HashMap::new();
    for (&input, sinks) in &readers {
        let [low, high] = [Rows::NONE, Rows::ALL].map(|rows| pool.experiment(&[(input, rows)]));
        is_binate.extend(sinks.iter().map(|&sink| {
            ((input, sink), !low(sink).is_within(&high(sink)) && !high(sink).is_within(&low(sink)))
        }));
    }
    let mut sets = Vec::new();
    for &sink in &sinks {
        let by_sense = pool
            .support(sink)
            .sorted_by_key(|&input| Reverse((is_binate[&(input, sink)], readers[&input].len())))
            .collect_vec();
        let by_sharing =
            by_sense.iter().copied().sorted_by_key(|input| Reverse(readers[input].len())).collect_vec();
        for inputs in [by_sense, by_sharing] {
            sets.extend(
                (1..inputs.len().min(MOST_INPUTS_AS_CONTROLS + 1))
                    .map(|count| (inputs[..count].to_vec(), sink)),
            );
        }
    }
    sets
}

/// A product for each value that the `controls` take in the sample; `None` if they are too many.
fn cases(pool: &mut Pool, controls: &[Literal]) -> Option<Vec<Literal>> {
    let mut cases = vec![(Vec::new(), Rows::ALL)];
    for &control in controls.iter().rev() {
        let split = itertools::iproduct!(cases, [!control, control])
            .map(|((factors, rows), factor)| ([factors, vec![factor]].concat(), rows & pool.rows(factor)));
        cases = split.filter(|(_, rows)| rows.any()).collect();
        (cases.len() <= MOST_CASES).then_some(())?;
    }
    Some(cases.iter().map(|(factors, _)| pool.all(factors)).collect())
}

/// A signal with its legs, in the sense in which the fewest of those need inverters.
fn choice(pool: &Pool, signal: Literal, cases: &[Literal]) -> Option<Choice> {
    let signal = pool.natural(signal);
    let mut divisors = pool.divisors(&[signal]);
    divisors.retain(|divisor| divisor.node() != signal.node());
    let legs: Vec<Literal> = cases
        .iter()
        .map(|&case| pool.first_like(&divisors, &pool.rows(signal), &pool.rows(case)))
        .collect::<Option<_>>()?;
    let [plain, inverted] = [false, true]
        .map(|sense| legs.iter().unique().map(|leg| pool.weight(leg.inverted_if(sense))).sum::<u32>());
    let is_inverted = inverted < plain;
    Some(Choice {
        signal: signal.inverted_if(is_inverted),
        legs: legs.iter().map(|leg| leg.inverted_if(is_inverted)).collect(),
    })
}

/// Gathers choices into words that can share a multiplexer.
///
/// A choice groups the cases by which of them have the same leg. Each grouping gives two words: the choices that have
/// that very grouping, and all the choices that can do with it.
fn words(pool: &mut Pool, cases: &[Literal], choices: &[Choice]) -> Vec<Word> {
    // For each case, the index of the first case that selects the same leg.
    let grouping = |choice: &Choice| {
        choice
            .legs
            .iter()
            .map(|leg| choice.legs.iter().take_while(|&other| other != leg).count())
            .collect_vec()
    };
    let mut words = Vec::new();
    for firsts in choices.iter().map(grouping).unique() {
        let groups = firsts.iter().copied().unique().collect_vec();
        if !(2..=MOST_LEGS).contains(&groups.len()) {
            continue;
        }
        let conditions = groups.iter().map(|&group| {
            pool.any(&firsts.iter().positions(|&first| first == group).map(|case| cases[case]).collect_vec())
        });
        let conditions = conditions.collect_vec();
        let fitting = choices
            .iter()
            .filter(|choice| firsts.iter().zip(&choice.legs).all(|(&first, &leg)| choice.legs[first] == leg))
            .collect_vec();
        let alike = fitting.iter().copied().filter(|choice| grouping(choice) == firsts).collect_vec();
        for members in [alike, fitting].into_iter().dedup_by(|a, b| a.len() == b.len()) {
            let choices = members.iter().map(|choice| Choice {
                signal: choice.signal,
                legs: groups.iter().map(|&group| choice.legs[group]).collect(),
            });
            words.push(Word { conditions: conditions.clone(), choices: choices.collect() });
        }
    }
    words
}

fn multiplexers(pool: &mut Pool, word: &Word, controls: &[Literal], stock: Stock) -> Vec<Proposal> {
    let divisors = pool.divisors(controls);
    let mut variants = vec![(word.clone(), Literal::FALSE)];
    // Where every leg is 0, the chip's enable can do the work, and that may save a select line.
    let zeros = (0..word.conditions.len())
        .find(|&index| word.choices.iter().all(|choice| choice.legs[index] == Literal::FALSE));
    if let Some(index) = zeros.filter(|_| [3, 5, 9].contains(&word.conditions.len())) {
        let mut rest = word.clone();
        let is_zero = rest.conditions.remove(index);
        rest.choices.iter_mut().for_each(|choice| _ = choice.legs.remove(index));
        variants.push((rest, pool.separator(is_zero, !is_zero, &divisors)));
    }

    let mut proposals = Vec::new();
    for (word, disabled) in variants {
        let mut types = TYPES.into_iter().filter(|&(_, lines, _)| word.conditions.len() <= 1 << lines);
        let Some((chip_type, lines, units)) =
            types.find_map(|(number, lines, units)| Some((stock.get(number)?, lines, units)))
        else {
            continue;
        };
        let selects = select_lines(pool, &word.conditions, controls, &divisors, lines);
        // For each value of the select lines, the condition that holds with it.
        let places = (0..1 << lines).map(|code: usize| {
            let rows = selects.iter().enumerate().fold(Rows::ALL, |rows, (line, &select)| {
                rows & pool.rows(select).inverted_if(code >> line & 1 == 0)
            });
            word.conditions.iter().position(|&condition| (rows & pool.rows(condition)).any())
        });
        let places = places.collect_vec();
        let chips = word
            .choices
            .chunks(units)
            .map(|choices| multiplexer(chip_type, &selects, disabled, choices, &places))
            .collect_vec();
        if chips.len() > 1 && !word.choices.len().is_multiple_of(units) {
            proposals.push(chips[..chips.len() - 1].to_vec());
        }
        proposals.push(chips);
    }
    proposals
}

/// So many signals whose values tell which of the `conditions` holds: some of the `controls` if they do, and else light ones.
fn select_lines(
    pool: &mut Pool,
    conditions: &[Literal],
    controls: &[Literal],
    divisors: &[Literal],
    count: usize,
) -> Vec<Literal> {
    const MOST_CONDITIONS_SPLIT_EVERY_WAY: usize = 4;
    let tell_apart = |pool: &Pool, lines: &[Literal]| {
        let mut codes = vec![Rows::ALL];
        lines.iter().for_each(|&line| {
            codes = itertools::iproduct!(&codes, [line, !line])
                .map(|(&rows, line)| rows & pool.rows(line))
                .collect()
        });
        codes.iter().all(|&rows| {
            conditions.iter().filter(|&&condition| (rows & pool.rows(condition)).any()).count() <= 1
        })
    };
    let mut lines = controls.iter().copied().pad_using(count, |_| Literal::FALSE).collect_vec();
    let indices = 0..conditions.len();
    let splits = match conditions.len() {
        few @ ..=MOST_CONDITIONS_SPLIT_EVERY_WAY => (1..1 << (few - 1)).collect_vec(),
        _ => (0..count)
            .map(|line| {
                indices.clone().filter(|index| index >> line & 1 == 1).map(|index| 1 << index).sum::<usize>()
            })
            .collect(),
    };
    let has_own = lines
        .iter()
        .copied()
        .filter(|&line| !pool.is_gate(line))
        .combinations(count)
        .any(|lines| tell_apart(pool, &lines));
    for split in splits.into_iter().filter(|_| !has_own) {
        let [high, low] = [1, 0].map(|side| {
            pool.any(
                &indices
                    .clone()
                    .filter(|index| split >> index & 1 == side)
                    .map(|index| conditions[index])
                    .collect_vec(),
            )
        });
        lines.push(pool.separator(high, low, divisors));
    }
    let choices = lines
        .into_iter()
        .map(|line| pool.natural(line))
        .combinations(count)
        .filter(|lines| tell_apart(pool, lines));
    choices
        .min_by_key(|lines| lines.iter().map(|&line| pool.weight(line)).sum::<u32>())
        .unwrap_or_else(|| vec![Literal::FALSE; count])
}

/// `places` has the number of the leg for each value of the select lines, unless that cannot occur.
fn multiplexer(
    chip_type: &'static ChipType,
    selects: &[Literal],
    disabled: Literal,
    choices: &[Choice],
    places: &[Option<usize>],
) -> WiredChip {
    let chip = WiredChip::new(chip_type);
    let chip =
        if let [select] = selects { chip.reading("S", *select) } else { chip.reading_bus("S", selects) };
    let chip = if chip_type.has_pin("/E") { chip.reading("/E", disabled) } else { chip };
    (1..).zip(choices).fold(chip, |chip, (unit, Choice { signal, legs }): (usize, _)| {
        let legs = places.iter().map(|place| place.map_or(Literal::FALSE, |place| legs[place])).collect_vec();
        match selects.len() {
            1 => chip
                .reading(&format!("{unit}A"), legs[0])
                .reading(&format!("{unit}B"), legs[1])
                .driving(&format!("{unit}Y"), *signal),
            2 => chip
                .reading(&format!("/{unit}E"), disabled)
                .reading_bus(&format!("{unit}I"), &legs)
                .driving(&format!("{unit}Y"), *signal),
            _ => chip.reading_bus("I", &legs).driving("Y", *signal),
        }
    })
}

/// Three-state buffers that take turns, which for many wide legs are fewer than multiplexers.
fn bus(pool: &mut Pool, word: &Word, controls: &[Literal], stock: Stock) -> Option<Proposal> {
    const NARROWEST: usize = 4;
    (word.choices.len() >= NARROWEST).then_some(())?;
    let divisors = pool.divisors(controls);
    let drivers = word.conditions.iter().enumerate().map(|(index, &condition)| Driver {
        enable: !pool.separator(!condition, condition, &divisors),
        lines: word.choices.iter().map(|choice| [choice.legs[index], choice.signal]).collect(),
    });
    let drivers = drivers.collect_vec();
    buffers::chips(pool, &drivers, stock)
}
