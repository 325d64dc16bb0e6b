//! Counters: chains of bits in which each toggles when all before it are full.

use std::cmp::Reverse;

use itertools::Itertools;

use super::registers::{whole_and_trimmed, wiping_input};
use crate::electronics::mapped::{Held, WiredChip};
use crate::logic::Literal;
use crate::logic::chips::{ChipType, Stock};
use crate::mapper::cover::Proposal;
use crate::mapper::draft::{Bit, Draft};
use crate::mapper::flip_flops::{Stored, holding, values};
use crate::mapper::pool::Pool;
use crate::mapper::rows::{ROWS, Rows};

const WIDTH: usize = 4;

pub fn find(pool: &mut Pool, draft: &Draft, stock: Stock) -> Vec<Proposal> {
    let mut starts = draft.bits.iter().map(|bit| (bit, pool.passes(bit.next, !bit.now))).collect_vec();
    starts.retain(|&(_, toggles)| pool.can_hold(&[toggles]));
    starts.sort_by_key(|&(_, toggles)| Reverse(pool.rows(toggles).count()));

    let mut proposals = Vec::new();
    for counts_down in [false, true] {
        let mut chained: Vec<usize> = Vec::new();
        for &(first, toggles) in &starts {
            if chained.contains(&first.register) {
                continue;
            }
            let chain = chain(pool, draft, first, toggles, counts_down);
            if chain.len() == 1 {
                continue;
            }
            chained.extend(chain.iter().map(|bit| bit.register));
            // A count down is a count up of the complement.
            let word = chain.iter().map_while(|bit| bit.stored(counts_down)).collect_vec();
            let word = word.chunk_by(|a, b| a.clear == b.clear).next().filter(|word| word.len() > 1);
            for (chip_type, word) in
                ["161", "163"].into_iter().filter_map(|number| stock.get(number).zip(word))
            {
                proposals.extend(up_counters(pool, chip_type, word).into_iter().flat_map(whole_and_trimmed));
            }
            proposals.extend(stock.get("191").and_then(|chip_type| up_down_counter(pool, chip_type, &chain)));
        }
    }
    proposals
}

/// The chain that starts at a bit, found by experiment. With the chain so far full, the next bit is the one that most often
/// toggles with the last, and keeps still when that is emptied.
fn chain(pool: &mut Pool, draft: &Draft, first: &Bit, toggles: Literal, counts_down: bool) -> Vec<Bit> {
    // The sample may have few rows on which the first bit toggles. More are made by copying those, with an eighth of
    // the state bits flipped.
    let seeds = pool.rows(toggles).iter().cycle().take(ROWS).collect_vec();
    let mut rng = crate::base::Rng::with_seed(110);
    let inputs =
        pool.graph().inputs().iter().filter(|input| pool.readers(**input) > 0 && !seeds.is_empty()).map(
            |&input| {
                let own = pool.rows(input);
                let is_state = draft.bits.iter().any(|bit| bit.now.node() == input.node());
                let noise = Rows(std::array::from_fn(|_| {
                    if is_state { rng.u64(..) & rng.u64(..) & rng.u64(..) } else { 0 }
                }));
                (input, Rows::from_fn(|row| own.has(seeds[row])) ^ noise)
            },
        );
    let mut forced = inputs.collect_vec();

    let mut chain = vec![*first];
    loop {
        let last = chain[chain.len() - 1];
        let is_full = last.now.inverted_if(counts_down);
        let [empty, full] = [Rows::NONE, Rows::ALL].map(|rows| {
            forced.push((is_full, rows));
            pool.experiment(&forced)
        });
        let toggled = |values: &dyn Fn(Literal) -> Rows, bit: &Bit| values(bit.now) ^ values(bit.next);
        let counting = toggled(&empty, &last) & toggled(&full, &last);
        let others = draft.bits.iter().filter(|bit| chain.iter().all(|own| own.register != bit.register));
        let scores =
            others.map(|bit| (bit, (counting & toggled(&full, bit) & !toggled(&empty, bit)).count()));
        let Some((&next, 1..)) = scores.min_by_key(|&(_, score)| Reverse(score)) else { return chain };
        // The chain ends if the carry into the next bit cannot occur. A decimal digit, for one, never reaches 15.
        let carries = chain.iter().map(|bit| bit.now).chain([!next.now, next.next]);
        if !pool.can_hold(&carries.map(|level| level.inverted_if(counts_down)).collect_vec()) {
            return chain;
        }
        chain.push(next);
    }
}

/// Cascades of 161s or of 163s. Whatever the word does beside counting and holding, it is loaded or wiped with.
fn up_counters(pool: &mut Pool, chip_type: &'static ChipType, word: &[Stored]) -> Vec<Proposal> {
    let (now, next) = values(word);
    let wiped = match chip_type.number {
        "161" => Literal::FALSE,
        _ => match wiping_input(pool, &next).filter(|_| word[0].clear == Literal::FALSE) {
            Some(input) => input,
            None => return Vec::new(),
        },
    };
    let divisors = pool.divisors(&next);
    let counted = pool.build(|graph| graph.add(&now, &Literal::number(1, now.len())));
    let [holds, counts] = [&now, &counted].map(|value| pool.equal(&next, value));

    let must_load = pool.all(&[!holds, !counts, !wiped]);
    let data = next.iter().map(|&next| pool.simplified(next, must_load)).collect_vec();
    let may_load = pool.equal(&next, &data);
    let must_not_load = pool.all(&[!may_load, !wiped]);
    let loads = !pool.separator(must_not_load, must_load, &divisors);
    let [must_count, must_hold] = [counts, holds].map(|mode| pool.all(&[mode, !loads, !wiped]));
    let enable = pool.separator(must_count, must_hold, &divisors);

    // CET goes into the carry and CEP does not, so either order may give a carry that the design needs.
    let [first, second] = pool.factors(enable);
    let cascades = [[first, second], [second, first]].into_iter().filter_map(|[parallel, mut trickle]| {
        let chips = word.chunks(WIDTH).zip(data.chunks(WIDTH)).map(|(word, data)| {
            let mut chip = holding(chip_type, word)?
                .reading_bus("D", data)
                .reading("/PE", !loads)
                .reading("CEP", parallel)
                .reading("CET", trickle);
            if chip_type.number == "163" {
                chip = chip.reading("/MR", !wiped);
            }
            if word.len() == WIDTH {
                let carry = pool.all(&[&values(word).0[..], &[trickle]].concat());
                trickle = pool.existing(carry);
                chip.outputs.extend(pool.is_gate(trickle).then(|| ("TC".into(), trickle)));
            }
            Some(chip)
        });
        chips.collect()
    });
    cascades.collect()
}

/// A cascade of 191s, for a word that only ever counts or holds. Their load acts at once, and so serves as the reset.
fn up_down_counter(pool: &mut Pool, chip_type: &'static ChipType, word: &[Bit]) -> Option<Proposal> {
    let resets = word.iter().map(|bit| bit.stored_somehow().map(|stored| stored.clear));
    let reset = resets.into_iter().all_equal_value().ok()??;
    let (now, next): (Vec<Literal>, Vec<Literal>) = word.iter().map(|bit| (bit.now, bit.next)).unzip();
    let one = Literal::number(1, now.len());
    let values = pool.build(|graph| [now.clone(), graph.add(&now, &one), graph.subtract(&now, &one)]);
    let [holds, rises, falls] = values.map(|value| pool.equal(&next, &value));
    if pool.can_hold(&[!holds, !rises, !falls]) {
        return None;
    }
    let divisors = pool.divisors(&next);
    let down = pool.separator(falls, rises, &divisors);
    let mut enable = !pool.separator(holds, !holds, &divisors);
    let chips = word.chunks(WIDTH).map(|bits| {
        let now = bits.iter().map(|bit| bit.now).collect_vec();
        let start = bits.iter().map(|bit| Literal::constant(bit.set != Literal::FALSE)).collect_vec();
        let holds = bits.iter().map(|bit| Held { register: bit.register, is_inverted: false }).collect();
        let mut chip =
            WiredChip { holds, ..WiredChip::new(chip_type) }.reading("/PL", !reset).reading_bus("D", &start);
        chip = chip.reading("/CE", !enable).reading("DOWN", down).driving_bus("Q", &now);
        if bits.len() == WIDTH {
            let is_at_end = pool.equal(&now, &[!down; WIDTH]);
            let is_at_end = pool.existing(is_at_end);
            enable = pool.all(&[enable, is_at_end]);
            chip.outputs.extend(pool.is_gate(is_at_end).then(|| ("TC".into(), is_at_end)));
        }
        chip
    });
    Some(chips.collect())
}
