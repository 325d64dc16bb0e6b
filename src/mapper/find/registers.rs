//! Words that keep their value at the same times, or are wiped by the same input.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::logic::Literal;
use crate::logic::chips::{Function, Stock};
use crate::mapper::cover::Proposal;
use crate::mapper::draft::Draft;
use crate::mapper::flip_flops::{Stored, register, values, width};
use crate::mapper::pool::Pool;
use crate::mapper::rows::Rows;

/// The chips that can hold a word, in order of preference: first for a word with no asynchronous reset, then for a
/// word with one.
const TYPES: [&[&str]; 2] = [&["173", "377", "161", "163", "194"], &["161", "173", "194"]];
const DEEPEST_PATH: usize = 32;

pub fn find(pool: &mut Pool, draft: &Draft, stock: Stock) -> Vec<Proposal> {
    let bits = draft.bits.iter().filter_map(|bit| bit.stored_somehow()).collect_vec();
    let mut proposals = Vec::new();
    let buffers = draft.mapped.chips.iter().filter(|chip| chip.chip_type.function == Function::Buffer);
    let buffered = buffers.flat_map(|chip| &chip.inputs).map(|&(_, signal)| signal).collect_vec();
    for (holds, word) in words(pool, &bits) {
        let mut own = with_enable(pool, &word, holds, stock);
        // The 194 is left out for a word that feeds a bus: it may save an inverter, but the three-state 173 may save
        // the whole buffer.
        if stock.has("173") && buffered.contains(&word[0].now) {
            own.retain(|chips| chips[0].chip_type.number != "194");
        }
        proposals.extend(own);
    }
    if stock.has("163") {
        let unreset = bits.into_iter().filter(|bit| bit.clear == Literal::FALSE);
        let wiped = unreset
            .filter_map(|bit| Some((wiping_input(pool, &[bit.next])?, bit)))
            .sorted_by_key(|&(input, _)| input)
            .collect_vec();
        for word in wiped.chunk_by(|a, b| a.0 == b.0).flat_map(|word| word.chunks(4)) {
            proposals.extend(with_enable(
                pool,
                &word.iter().map(|&(_, bit)| bit).collect_vec(),
                Literal::FALSE,
                stock,
            ));
        }
    }
    proposals
}

/// An input, or the complement of one, while which all of some values are 0.
pub fn wiping_input(pool: &Pool, values: &[Literal]) -> Option<Literal> {
    let are_zero = values.iter().fold(Rows::ALL, |rows, &value| rows & !pool.rows(value));
    let inputs = pool.support(values[0]).flat_map(|input| [!input, input]);
    inputs.into_iter().find(|&input| pool.rows(input).any() && pool.rows(input).is_within(&are_zero))
}

/// The words, each with the condition under which it holds. A way of holding counts only if several bits have it, since
/// otherwise it is an accident of the data, as when 0 is added.
fn words(pool: &mut Pool, bits: &[Stored]) -> Vec<(Literal, Vec<Stored>)> {
    let ways = bits.iter().map(|bit| ways_of_holding(pool, bit)).collect_vec();
    let sharers = ways.iter().flat_map(|ways| ways.iter().map(|&way| pool.rows(way)).unique()).counts();
    let mut words: IndexMap<(Literal, Rows), (Literal, Vec<Stored>)> = IndexMap::new();
    for (&bit, mut ways) in bits.iter().zip(ways) {
        ways.retain(|&way| pool.rows(way).any() && sharers[&pool.rows(way)] > 1);
        let holds = pool.any(&ways);
        words.entry((bit.clear, pool.rows(holds))).or_insert((holds, Vec::new())).1.push(bit);
    }
    words.into_values().filter(|(holds, word)| *holds != Literal::FALSE && word.len() > 1).collect()
}

/// Candidate hold conditions for a bit: the exact one under which it keeps its value, and one for each multiplexer
/// path that feeds its value back.
fn ways_of_holding(pool: &mut Pool, bit: &Stored) -> Vec<Literal> {
    let mut ways = vec![pool.passes(bit.next, bit.now)];
    let mut paths = vec![(bit.next, Vec::new())];
    while let Some((signal, sides)) = paths.pop() {
        if signal == bit.now {
            ways.push(pool.all(&sides));
        } else if let Some([a, b]) = pool
            .as_and(signal)
            .filter(|_| sides.len() < DEEPEST_PATH && (sides.is_empty() || pool.readers(signal) == 1))
        {
            let onward = [(a, b), (b, a)].into_iter().filter(|&(operand, _)| pool.reads(operand, bit.now));
            paths.extend(onward.map(|(operand, side)| {
                (operand.inverted_if(signal.is_inverted()), [&sides[..], &[side]].concat())
            }));
        }
    }
    ways
}

/// A proposal for each type of chip that can take a word which keeps its value while `holds` is 1.
fn with_enable(pool: &mut Pool, word: &[Stored], holds: Literal, stock: Stock) -> Vec<Proposal> {
    let (now, next) = values(word);
    let changes = !pool.equal(&now, &next);
    let holds = pool.all(&[holds, !changes]);
    let divisors = pool.divisors(&next);
    let pins = |pool: &mut Pool, wiped: Literal| {
        let must_load = pool.all(&[changes, !wiped]);
        let keeps = pool.all(&[holds, !wiped]);
        let holds = pool.separator(keeps, must_load, &divisors);
        let loads = pool.all(&[!holds, !wiped]);
        (next.iter().map(|&next| pool.simplified(next, loads)).collect_vec(), holds, wiped)
    };
    let plain = pins(pool, Literal::FALSE);
    let wiping =
        wiping_input(pool, &next).filter(|_| word[0].clear == Literal::FALSE).map(|wiped| pins(pool, wiped));

    let mut proposals = Vec::new();
    for chip_type in
        TYPES[usize::from(word[0].clear != Literal::FALSE)].iter().filter_map(|number| stock.get(number))
    {
        let (data, holds, wiped) = wiping.as_ref().filter(|_| chip_type.number == "163").unwrap_or(&plain);
        let parts = word.chunks(width(chip_type)).zip(data.chunks(width(chip_type)));
        let chips: Option<Proposal> =
            parts.map(|(word, data)| register(chip_type, word, data, *holds, *wiped)).collect();
        proposals.extend(chips.into_iter().flat_map(whole_and_trimmed));
    }
    proposals
}

/// A cascade, and the same without its last chip if that has a single bit.
pub fn whole_and_trimmed(chips: Proposal) -> Vec<Proposal> {
    let trimmed = chips
        .split_last()
        .filter(|(last, rest)| last.holds.len() == 1 && !rest.is_empty())
        .map(|(_, rest)| rest.to_vec());
    std::iter::once(chips).chain(trimmed).collect()
}
