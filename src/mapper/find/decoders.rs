//! Decoders: signals that are each 1 for one value of the same few inputs, under the same condition.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::electronics::mapped::WiredChip;
use crate::logic::Literal;
use crate::logic::chips::{ChipType, Stock};
use crate::mapper::cover::Proposal;
use crate::mapper::draft::Draft;
use crate::mapper::pool::Pool;
use crate::mapper::rows::ROWS;

/// Each type, with its address lines and the stems of its address and output pins.
const TYPES: [(&str, usize, [&str; 2]); 3] =
    [("138", 3, ["A", "/Y"]), ("238", 3, ["A", "Y"]), ("139", 2, ["1A", "/1Y"])];

/// A signal, with the level that each of some inputs has whenever it is 1.
struct Term {
    signal: Literal,
    levels: Vec<bool>,
}

/// What enables one decoder: the inputs that must be 1, and one further condition.
type Enables = (Vec<Literal>, Literal);

pub fn find(pool: &mut Pool, _draft: &Draft, stock: Stock) -> Vec<Proposal> {
    let mut families: IndexMap<Vec<Literal>, Vec<Term>> = IndexMap::new();
    for signal in pool
        .gates()
        .flat_map(|gate| [gate, !gate])
        .filter(|&signal| (1..ROWS as u32 / 2).contains(&pool.rows(signal).count()))
    {
        let ones = pool.rows(signal);
        let implied =
            pool.support(signal).filter_map(|input| Some((input, !pool.rows(input).follows(&ones, &ones)?)));
        let (inputs, levels) = implied.unzip();
        families.entry(inputs).or_default().push(Term { signal, levels });
    }

    let mut proposals = Vec::new();
    for ((inputs, terms), (number, lines, stems)) in itertools::iproduct!(&families, TYPES) {
        let Some(chip_type) = stock.get(number).filter(|_| inputs.len() >= 2 && terms.len() >= 2) else {
            continue;
        };
        // The address lines are the inputs on which the terms differ most.
        let variety = |&place: &usize| {
            [false, true]
                .map(|level| terms.iter().filter(|term| term.levels[place] == level).count())
                .into_iter()
                .min()
        };
        let address = (0..inputs.len())
            .sorted_by_key(|place| Reverse(variety(place)))
            .take(lines)
            .sorted()
            .collect_vec();
        let mut banks: IndexMap<Enables, Vec<(usize, Literal)>> = IndexMap::new();
        for Term { signal, levels } in terms {
            let implied =
                inputs.iter().zip(levels).map(|(input, level)| input.inverted_if(!level)).collect_vec();
            let rest = pool.cofactor(*signal, &implied);
            let rest = if rest.value().is_some() { rest } else { pool.existing(rest) };
            let enables = implied
                .iter()
                .enumerate()
                .filter(|(place, _)| !address.contains(place))
                .map(|(_, &enable)| enable)
                .collect();
            let number =
                address.iter().rev().fold(0, |number, &place| 2 * number + usize::from(levels[place]));
            banks.entry((enables, rest)).or_default().push((number, *signal));
        }
        let address = address.iter().map(|&place| inputs[place]).collect_vec();
        for ((mut enables, rest), outputs) in banks.into_iter().filter(|(_, outputs)| outputs.len() >= 2) {
            enables.extend((rest != Literal::TRUE).then_some(rest));
            let mut chip = WiredChip::new(chip_type).reading_bus(stems[0], &address);
            for (number, signal) in outputs.into_iter().unique_by(|&(number, _)| number) {
                chip = chip
                    .driving(&format!("{}{number}", stems[1]), signal.inverted_if(stems[1].starts_with('/')));
            }
            proposals.extend(with_enables(pool, &chip, enables).into_iter().map(|chip| vec![chip]));
        }
    }
    proposals
}

/// Ways to share out the `conditions` among a decoder's enables. One that has no pin of its own sense takes gates.
fn with_enables(pool: &mut Pool, chip: &WiredChip, mut conditions: Vec<Literal>) -> Vec<WiredChip> {
    const MOST_WAYS: usize = 4;
    let whole = pool.all(&conditions);
    let whole = pool.existing(whole);
    if is_half_a_chip(chip) {
        return vec![chip.clone().reading("/1E", !whole)];
    }
    let mut ways = vec![chip.clone().reading("E3", Literal::TRUE).reading("/E1", !whole)];
    for _ in 0..conditions.len().min(MOST_WAYS) {
        let mut left = conditions.clone();
        let mut take = |is_inverted: bool| {
            left.extract_if(.., |condition| condition.is_inverted() == is_inverted).next()
        };
        let mut pins = [take(false), take(true), take(true)];
        let free = pins.iter().position(Option::is_none).unwrap_or(2);
        pins[free] = Some(pool.all(&left.into_iter().chain(pins[free]).collect_vec()));
        let [high, first_low, second_low] = pins.map(|pin| pin.unwrap_or(Literal::TRUE));
        ways.push(chip.clone().reading("E3", high).reading("/E1", !first_low).reading("/E2", !second_low));
        conditions.rotate_left(1);
    }
    ways
}

/// Whether a chip is a 139 whose second decoder is still free.
pub fn is_half_a_chip(chip: &WiredChip) -> bool {
    chip.chip_type == ChipType::numbered("139") && chip.inputs.iter().all(|(pin, _)| pin != "/2E")
}

/// Puts each two such into one package.
pub fn join_halves(chips: &mut Vec<WiredChip>) {
    let halves = chips.extract_if(.., |chip| is_half_a_chip(chip)).collect_vec();
    for pair in halves.chunks(2) {
        let mut chip = pair[0].clone();
        let as_second = |(pin, signal): &(String, Literal)| (pin.replacen('1', "2", 1), *signal);
        chip.inputs.extend(pair[1..].iter().flat_map(|other| &other.inputs).map(as_second));
        chip.outputs.extend(pair[1..].iter().flat_map(|other| &other.outputs).map(as_second));
        chips.push(chip);
    }
}
