//! Shift registers: chains of bits in which each takes the one before it, all at the same times.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::electronics::mapped::WiredChip;
use crate::logic::Literal;
use crate::logic::chips::{ChipType, Stock};
use crate::mapper::cover::Proposal;
use crate::mapper::draft::Draft;
use crate::mapper::flip_flops::{Stored, holding, values, width};
use crate::mapper::pool::Pool;
use crate::mapper::rows::Rows;

const SHORTEST: usize = 3;

/// What a chain does at an edge. Just one of the four conditions holds.
struct Modes {
    holds: Literal,
    rises: Literal,
    falls: Literal,
    loads: Literal,
    /// What comes in at the first bit when it rises, and at the last when it falls.
    serial: [Literal; 2],
    data: Vec<Literal>,
}

pub fn find(pool: &mut Pool, draft: &Draft, stock: Stock) -> Vec<Proposal> {
    let bits = draft.bits.iter().filter_map(|bit| bit.stored_somehow()).collect_vec();
    let mut proposals = Vec::new();
    for chain in chains(pool, &bits) {
        let modes = Modes::of(pool, &chain);
        let types = ["164", "166", "194"].into_iter().filter_map(|number| stock.get(number));
        proposals.extend(types.filter_map(|chip_type| cascade(pool, chip_type, &chain, &modes)));
    }
    proposals
}

fn chains(pool: &Pool, bits: &[Stored]) -> Vec<Vec<Stored>> {
    // For each shift condition, given as rows of the sample: a map from each bit to the bit that takes its value.
    let mut links: IndexMap<Rows, IndexMap<usize, usize>> = IndexMap::new();
    for (from, giver) in bits.iter().enumerate() {
        let [low, high] = [Rows::NONE, Rows::ALL].map(|rows| pool.experiment(&[(giver.now, rows)]));
        for (to, taker) in
            bits.iter().enumerate().filter(|&(to, taker)| to != from && taker.clear == giver.clear)
        {
            let passes = high(taker.next) & !low(taker.next);
            if passes.any() {
                links.entry(passes).or_default().entry(from).or_insert(to);
            }
        }
    }
    let mut chains = Vec::new();
    for mut links in links.into_values() {
        // A ring has no bit that takes from none, and is cut anywhere.
        while let Some(&first) =
            links.keys().find(|&from| !links.values().contains(from)).or(links.keys().next())
        {
            let chain = std::iter::successors(Some(first), |from| links.shift_remove(from)).unique();
            chains.push(chain.map(|index| bits[index]).collect_vec());
        }
    }
    chains.retain(|chain| chain.len() >= SHORTEST);
    chains
}

impl Modes {
    fn of(pool: &mut Pool, chain: &[Stored]) -> Self {
        let (_, next) = values(chain);
        let [rises, holds, falls] = [0, 1, 2].map(|from| pool.passes(chain[1].next, chain[from].now));
        let loads = pool.all(&[!holds, !rises, !falls]);
        let serial = [pool.simplified(next[0], rises), pool.simplified(next[next.len() - 1], falls)];
        Self {
            holds,
            rises,
            falls,
            loads,
            serial,
            data: next.iter().map(|&next| pool.simplified(next, loads)).collect(),
        }
    }
}

fn cascade(
    pool: &mut Pool,
    chip_type: &'static ChipType,
    chain: &[Stored],
    modes: &Modes,
) -> Option<Proposal> {
    let Modes { holds, rises, falls, loads, serial, data } = modes;
    let (now, next) = values(chain);
    let width = width(chip_type);
    let divisors = pool.divisors(&next);
    let is_ragged = !chain.len().is_multiple_of(width);
    let mut control = |modes: &[Literal]| {
        let is_high = pool.any(modes);
        pool.separator(is_high, !is_high, &divisors)
    };
    let controls = match chip_type.number {
        "164" if control(&[*rises]) == Literal::TRUE => vec![("DSB", Literal::TRUE)],
        "166" if control(&[*holds, *falls]) == Literal::FALSE && !is_ragged => {
            vec![("/PE", control(&[*rises]))]
        }
        "194" if control(&[*falls]) == Literal::FALSE || !is_ragged => {
            vec![("S0", control(&[*rises, *loads])), ("S1", control(&[*falls, *loads]))]
        }
        _ => return None,
    };
    let chips = chain.chunks(width).enumerate().map(|(index, word)| {
        let first = index * width;
        let before = first.checked_sub(1).map_or(serial[0], |place| now[place]);
        let after = now.get(first + width).filter(|_| pool.rows(*falls).any()).copied().unwrap_or(serial[1]);
        let chip = controls
            .iter()
            .fold(holding(chip_type, word)?, |chip: WiredChip, &(pin, signal)| chip.reading(pin, signal));
        Some(match chip_type.number {
            "164" => chip.reading("DSA", before),
            "166" => chip.reading("DS", before).reading_bus("D", &data[first..][..word.len()]),
            _ => chip
                .reading("DSR", before)
                .reading("DSL", after)
                .reading_bus("D", &data[first..][..word.len()]),
        })
    });
    chips.collect()
}
