//! A table that is too wide for one ROM, spread over several.
//!
//! An encoder reads some of the inputs, and gives just enough lines to tell apart the cases that the rest must know.
//! If the last table is still too wide, its highest lines choose among banks.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::logic::Table;
use crate::logic::bits::{self, mask, width_for};

/// With more rows, only neighbouring inputs are tried together.
const MOST_ROWS_SEARCHED: usize = 1 << 16;
/// With more inputs than this too, only neighbouring inputs are tried together.
const MOST_INPUTS_SEARCHED: usize = 22;
/// The hash of a case in which the table lists nothing.
const NO_ROWS: u64 = 0;

/// The size of the ROM that is to be used.
#[derive(Clone, Copy)]
pub struct Rom {
    pub address_bits: usize,
    pub data_bits: usize,
}

/// A table with the line that is on each of its address bits, the lowest first. The inputs are the first lines, and each
/// encoder's outputs follow in turn.
pub struct Stage {
    pub lines: Vec<usize>,
    pub table: Table,
}

pub struct Spread {
    pub encoders: Vec<Stage>,
    pub last: Stage,
}

/// Some address bits that one encoder might read, with how many cases they have.
#[derive(Clone, Copy)]
struct Group {
    bits: u64,
    cases: usize,
}

impl Rom {
    /// How many hold a table, side by side and in banks.
    fn count_for(self, address_bits: usize, width: usize) -> usize {
        width.div_ceil(self.data_bits).saturating_mul(1 << address_bits.saturating_sub(self.address_bits))
    }
}

impl Spread {
    /// Takes as few ROMs as it can find a way to, and of equally few, the way with the fewest banks.
    pub fn new(whole: Stage, rom: Rom) -> Self {
        let (mut encoders, mut lasts) = steps(whole, rom);
        let count = |used: usize| {
            let stages = encoders[..used].iter().chain([&lasts[used]]);
            stages
                .map(|stage| rom.count_for(stage.lines.len(), stage.table.width()))
                .fold(0, usize::saturating_add)
        };
        let used = (0..lasts.len()).rev().min_by_key(|&used| count(used)).unwrap_or(0);
        encoders.truncate(used);
        Self { encoders, last: lasts.swap_remove(used) }
    }

    /// With as many encoders as bring the last table nearer to one ROM.
    pub fn narrowest(whole: Stage, rom: Rom) -> Self {
        let (encoders, mut lasts) = steps(whole, rom);
        Self { last: lasts.swap_remove(encoders.len()), encoders }
    }

    pub fn count(&self, rom: Rom) -> usize {
        self.encoders
            .iter()
            .chain([&self.last])
            .map(|stage| rom.count_for(stage.lines.len(), stage.table.width()))
            .sum()
    }
}

/// Adds one encoder after another until the table fits a ROM. Gives the encoders, and the remaining table before the
/// first and after each.
fn steps(whole: Stage, rom: Rom) -> (Vec<Stage>, Vec<Stage>) {
    let inputs = whole.lines.len();
    let mut encoders: Vec<Stage> = Vec::new();
    let mut lasts = vec![whole];
    while let Some(last) = lasts.last().filter(|last| last.lines.len() > rom.address_bits) {
        let Some(group) = best_group(last, rom) else { break };
        let first_line = inputs + encoders.iter().map(|encoder| encoder.table.width()).sum::<usize>();
        let (encoder, rest) = split(last, group.bits, first_line);
        encoders.push(encoder);
        lasts.push(rest);
    }
    (encoders, lasts)
}

impl Group {
    fn code_bits(self) -> usize {
        width_for(self.cases - 1)
    }

    fn saved(self) -> usize {
        (self.bits.count_ones() as usize).saturating_sub(self.code_bits())
    }
}

/// The bits of `value` that are set in `chosen`, side by side.
fn gather(value: u64, chosen: u64) -> u64 {
    if (chosen >> chosen.trailing_zeros().min(63)).wrapping_add(1).is_power_of_two() {
        return (value & chosen) >> chosen.trailing_zeros().min(63);
    }
    bits::ones(chosen).enumerate().fold(0, |gathered, (place, bit)| gathered | (value >> bit & 1) << place)
}

/// For each value of the address bits in `group`, a hash of what the table does with the others.
fn behaviours(table: &Table, group: u64) -> Vec<u64> {
    let mut hashes = vec![NO_ROWS; 1 << group.count_ones()];
    for &(address, value) in table.rows() {
        let row = crate::base::Rng::hash([address & !group, value as u64, (value >> u64::BITS) as u64]);
        let hash = &mut hashes[gather(address, group) as usize];
        *hash = hash.wrapping_add(row);
    }
    hashes
}

fn measure(table: &Table, bits: u64) -> Group {
    let mut hashes = behaviours(table, bits);
    let values = hashes.len();
    hashes.retain(|&hash| hash != NO_ROWS);
    hashes.sort_unstable();
    let has_unlisted = hashes.len() < values;
    Group { bits, cases: hashes.into_iter().dedup().count() + usize::from(has_unlisted) }
}

/// The group that saves the most lines for each ROM of its encoder, if any saves one.
fn best_group(stage: &Stage, rom: Rom) -> Option<Group> {
    let width = stage.lines.len();
    let windows =
        (2..=rom.address_bits).flat_map(|size| (0..=width - size).map(move |low| mask(size) << low));
    let mut groups: Vec<Group> =
        windows.collect_vec().into_par_iter().map(|bits| measure(&stage.table, bits)).collect();
    // Lines often belong together in twos, as the two of a cell do, so a group grows by two at a time.
    let mut grown = 0u64;
    while stage.table.rows().len() <= MOST_ROWS_SEARCHED
        && width <= MOST_INPUTS_SEARCHED
        && grown.count_ones() as usize + 2 <= rom.address_bits
    {
        let step = if grown == 0 { 4.min(rom.address_bits) } else { 2 };
        let additions = bits::ones(mask(width) & !grown)
            .combinations(step)
            .map(|added| added.iter().fold(grown, |bits, bit| bits | 1 << bit));
        let best = additions
            .collect_vec()
            .into_par_iter()
            .map(|bits| measure(&stage.table, bits))
            .min_by_key(|group| (group.cases, group.bits))?;
        grown = best.bits;
        groups.push(best);
    }
    let needed = width - rom.address_bits;
    let merit =
        |group: &Group| group.saved().min(needed) as f64 / group.code_bits().div_ceil(rom.data_bits) as f64;
    groups
        .into_iter()
        .filter(|group| group.saved() > 0)
        .max_by(|a, b| merit(a).total_cmp(&merit(b)).then(b.cases.cmp(&a.cases)))
}

/// The encoder of the address bits in `group`, whose outputs are the lines from `first_line`, and what is left to do.
fn split(stage: &Stage, group: u64, first_line: usize) -> (Stage, Stage) {
    let behaviours = behaviours(&stage.table, group);
    // The commonest case of a sparse table gets the code 0, so that its encoder is sparse too.
    let mut numbers: FxHashMap<u64, u64> =
        behaviours.contains(&NO_ROWS).then_some((NO_ROWS, 0)).into_iter().collect();
    let codes = behaviours.into_iter().map(|hash| {
        let fresh = numbers.len() as u64;
        *numbers.entry(hash).or_insert(fresh)
    });
    let codes = codes.collect_vec();
    let code_bits = width_for(numbers.len() - 1);
    let others = mask(stage.lines.len()) & !group;
    let lines = |chosen: u64| bits::ones(chosen).map(|bit| stage.lines[bit]);
    let encoder = Table::new(code_bits, 0, (0..).zip(codes.iter().map(|&code| code.into())));
    let rows = stage.table.rows().iter().map(|&(address, value)| {
        (gather(address, others) << code_bits | codes[gather(address, group) as usize], value)
    });
    let rest = Table::new(stage.table.width(), stage.table.rest(), rows);
    (
        Stage { lines: lines(group).collect(), table: encoder },
        Stage { lines: (first_line..first_line + code_bits).chain(lines(others)).collect(), table: rest },
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn answer(spread: &Spread, inputs: usize, address: u64) -> u128 {
        let mut lines = (0..inputs).map(|bit| address >> bit & 1).collect_vec();
        let read = |stage: &Stage, lines: &[u64]| {
            stage.table.get(stage.lines.iter().rev().fold(0, |address, &line| address << 1 | lines[line]))
        };
        for encoder in &spread.encoders {
            let code = read(encoder, &lines);
            lines.extend((0..encoder.table.width()).map(|bit| (code >> bit & 1) as u64));
        }
        read(&spread.last, &lines)
    }

    proptest! {
        #![proptest_config(crate::seeded(24))]

        #[test]
        fn a_function_of_two_counts_needs_no_banks(half in 0..1024u64, seed: u64) {
            let function = |address: u64| {
                let counts = [half, !half].map(|bits| u64::from((address & bits).count_ones()));
                u128::from(crate::base::Rng::with_seed(seed ^ (counts[0] * 16 + counts[1])).u8(..))
            };
            let rom = Rom { address_bits: 8, data_bits: 8 };
            let table = Table::new(8, 0, (0..1024).map(|address| (address, function(address))));
            let spread = Spread::new(Stage { lines: (0..10).collect(), table }, rom);
            prop_assert!((0..1024).all(|address| answer(&spread, 10, address) == function(address)));
            prop_assert!(spread.count(rom) <= 3);
        }
    }
}
