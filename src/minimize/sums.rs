//! The sum of the fewest products, for logic that has room for only a few.
//!
//! It is Quine and McCluskey's method, with Tison's way to the primes. The rows of the covering table are not listed: each is
//! added when the best cover of those before it is seen to miss it.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Cube, cover};
use crate::logic::bits;

/// A function with more primes keeps the cover that it has.
const MOST_PRIMES: usize = 600;
/// A search for the smallest cover gives up after looking at so many rows.
const SEARCH_STEPS: usize = 400_000;

/// A function with don't-cares. Each set has a bit for each of the `2^inputs` addresses.
#[derive(Clone)]
pub struct CareSets {
    pub inputs: usize,
    pub on: Vec<u64>,
    pub off: Vec<u64>,
}

impl Cube {
    /// The places of the inputs that it reads, each with the level that it asks for.
    pub fn literals(self) -> impl Iterator<Item = (usize, bool)> {
        bits::ones(self.care.into()).map(move |place| (place, self.value >> place & 1 == 1))
    }

    fn contains(self, other: Self) -> bool {
        self.care & !other.care == 0 && other.value & self.care == self.value
    }

    /// The product that bridges two which disagree in just one input.
    fn consensus(self, other: Self) -> Option<Self> {
        let opposed = (self.value ^ other.value) & self.care & other.care;
        let care = (self.care | other.care) & !opposed;
        opposed.is_power_of_two().then_some(Self { care, value: (self.value | other.value) & care })
    }

    /// One word of its truth table.
    fn word(self, index: usize) -> u64 {
        if (index as u32 ^ self.value >> 6) & self.care >> 6 != 0 {
            return 0;
        }
        let within_a_word = Self { care: self.care & 63, ..self }.literals();
        within_a_word.fold(u64::MAX, |word, (place, level)| {
            word & if level { bits::counting(place, 0) } else { !bits::counting(place, 0) }
        })
    }
}

impl CareSets {
    pub fn inverted_if(self, condition: bool) -> Self {
        if condition { Self { on: self.off, off: self.on, ..self } } else { self }
    }

    /// A quick cover of at most `limit` primes, none of which is redundant.
    pub fn irredundant(&self, limit: usize) -> Option<Vec<Cube>> {
        cover(self.inputs, &self.on, &self.off, limit)
    }

    /// The smallest cover that is found, if that has at most `limit` products.
    pub fn smallest(&self, limit: usize) -> Option<Vec<Cube>> {
        /// The quick cover is seldom so many times the smallest.
        const SLACK: usize = 2;
        let quick = self.irredundant(SLACK * limit)?;
        let smaller = quick
            .len()
            .checked_sub(1)
            .filter(|&fewer| fewer > 1)
            .and_then(|fewer| fewest(&self.primes()?, fewer.min(limit), |cubes| self.uncovered(cubes)));
        smaller.or(Some(quick)).filter(|cubes| cubes.len() <= limit)
    }

    /// The smallest cover that is found whose sum cannot glitch when one input changes, if that has at most `limit` products.
    /// It reads only the inputs in the mask `allowed`.
    pub fn hazard_free(&self, allowed: u32, limit: usize) -> Option<Vec<Cube>> {
        let quick = self.irredundant(limit)?;
        let missed = |cubes: &[Cube]| self.uncovered(cubes).or_else(|| self.hazard(cubes));
        let is_allowed = |cube: &Cube| cube.care & !allowed == 0;
        let searched = self
            .primes()
            .and_then(|primes| fewest(&primes.into_iter().filter(is_allowed).collect_vec(), limit, missed));
        searched.or_else(|| (quick.iter().all(is_allowed) && missed(&quick).is_none()).then_some(quick))
    }

    /// The cube of one address.
    fn minterm(&self, word: usize, bits: u64) -> Cube {
        let care = bits::mask(self.inputs) as u32;
        Cube { care, value: (64 * word as u32 + bits.trailing_zeros()) & care }
    }

    /// The first of the addresses in a set, given word by word, that none of the `cubes` holds.
    fn first_outside(&self, set: impl Iterator<Item = u64>, cubes: &[Cube]) -> Option<Cube> {
        let used = bits::mask(1 << self.inputs.min(6));
        set.enumerate().filter(|&(_, word)| word != 0).find_map(|(index, word)| {
            let left = cubes.iter().fold(word & used, |left, cube| left & !cube.word(index));
            (left != 0).then(|| self.minterm(index, left))
        })
    }

    fn uncovered(&self, cubes: &[Cube]) -> Option<Cube> {
        self.first_outside(self.on.iter().copied(), cubes)
    }

    /// Two neighbours in the on-set that no one of the `cubes` holds together. Between them, one product may fall before
    /// another has risen.
    fn hazard(&self, cubes: &[Cube]) -> Option<Cube> {
        (0..self.inputs).find_map(|place| {
            let neighbours = |index: usize| match place.checked_sub(6) {
                Some(shift) => self.on[index ^ 1 << shift],
                None => self.on[index] >> (1 << place) & !bits::counting(place, 0),
            };
            let pairs = self.on.iter().enumerate().map(|(index, word)| word & neighbours(index));
            let spanning = cubes.iter().copied().filter(|cube| cube.care >> place & 1 == 0).collect_vec();
            let Cube { care, value } = self.first_outside(pairs, &spanning)?;
            Some(Cube { care: care & !(1 << place), value: value & !(1 << place) })
        })
    }

    /// All primes, the shortest first; `None` if they are too many.
    fn primes(&self) -> Option<Vec<Cube>> {
        let allowed = self.off.iter().map(|off| !off).collect_vec();
        let mut primes = cover(self.inputs, &allowed, &self.off, MOST_PRIMES)?;
        for place in 0..self.inputs {
            let reading = primes.iter().filter(|cube| cube.care >> place & 1 == 1);
            let (high, low): (Vec<Cube>, Vec<Cube>) = reading.partition(|cube| cube.value >> place & 1 == 1);
            for bridge in itertools::iproduct!(&high, &low).filter_map(|(a, b)| a.consensus(*b)) {
                if !primes.iter().any(|prime| prime.contains(bridge)) {
                    primes.retain(|&prime| !bridge.contains(prime));
                    primes.push(bridge);
                }
                if primes.len() > MOST_PRIMES {
                    return None;
                }
            }
        }
        primes.sort_by_key(|cube| (cube.care.count_ones(), cube.care, cube.value));
        Some(primes)
    }
}

/// A smallest cover of at most `limit` `primes`. `missed` gives a cube that a cover leaves out, and is called until
/// it finds none.
fn fewest(primes: &[Cube], limit: usize, missed: impl Fn(&[Cube]) -> Option<Cube>) -> Option<Vec<Cube>> {
    let mut table = CoveringTable { rows: Vec::new(), steps_left: SEARCH_STEPS };
    let mut cubes = Vec::new();
    while let Some(required) = missed(&cubes) {
        let mut row = FixedBitSet::with_capacity(primes.len());
        row.extend(primes.iter().positions(|prime| prime.contains(required)));
        table
            .rows
            .insert(table.rows.partition_point(|other| other.count_ones(..) <= row.count_ones(..)), row);
        let columns = (cubes.len()..=limit).find_map(|count| table.solve(Vec::new(), count))?;
        cubes = columns.into_iter().sorted().map(|column| primes[column]).collect();
    }
    Some(cubes)
}

struct CoveringTable {
    /// For each cube that must be covered, the primes that would do. Those with the fewest come first.
    rows: Vec<FixedBitSet>,
    steps_left: usize,
}

impl CoveringTable {
    /// The `chosen` columns and at most `more` others, which meet every row.
    fn solve(&mut self, chosen: Vec<usize>, more: usize) -> Option<Vec<usize>> {
        self.steps_left = self.steps_left.checked_sub(self.rows.len())?;
        let mut open = self.rows.iter().filter(|row| !chosen.iter().any(|&column| row[column]));
        let Some(hardest) = open.next().cloned() else { return Some(chosen) };

        // Rows that share no column each need one of their own.
        let (mut taken, mut needed) = (hardest.clone(), 1);
        for row in open {
            if row.is_disjoint(&taken) {
                taken.union_with(row);
                needed += 1;
            }
        }
        if needed > more {
            return None;
        }
        hardest.ones().find_map(|column| self.solve([&chosen[..], &[column]].concat(), more - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sets(kinds: &[u8]) -> CareSets {
        let set = |kind| bits::pack(kinds.iter().map(|&own| own == kind));
        CareSets { inputs: kinds.len().ilog2() as usize, on: set(1), off: set(0) }
    }

    fn holds(cube: &Cube, address: usize) -> bool {
        address as u32 & cube.care == cube.value
    }

    fn is_right(kinds: &[u8], cubes: &[Cube]) -> bool {
        let sum = |address| cubes.iter().any(|cube| holds(cube, address));
        kinds.iter().enumerate().all(|(address, &kind)| kind == 2 || sum(address) == (kind == 1))
    }

    fn can_glitch(kinds: &[u8], cubes: &[Cube]) -> bool {
        let pairs = (0..kinds.len()).array_combinations().filter(|[a, b]| (a ^ b).is_power_of_two());
        pairs
            .filter(|&[a, b]| kinds[a] == 1 && kinds[b] == 1)
            .any(|[a, b]| !cubes.iter().any(|cube| holds(cube, a) && holds(cube, b)))
    }

    #[test]
    fn no_function_of_three_inputs_has_a_smaller_cover() {
        let cubes = itertools::iproduct!(0..8, 0..8).filter(|(care, value)| value & !care == 0);
        let cubes = cubes.map(|(care, value)| Cube { care, value }).collect_vec();
        for truth in 0..=255u8 {
            let kinds = (0..8).map(|address| truth >> address & 1).collect_vec();
            let found = sets(&kinds).smallest(8).unwrap();
            assert!(is_right(&kinds, &found));
            if let Some(fewer) = found.len().checked_sub(1) {
                assert!(!cubes.iter().copied().combinations(fewer).any(|others| is_right(&kinds, &others)));
            }
        }
    }

    #[test]
    fn covers_are_right_often_beat_the_quick_one_and_can_be_kept_from_glitching() {
        let mut rng = crate::base::Rng::with_seed(1);
        let (mut beaten, mut mended) = (0, 0);
        for inputs in (1..=8).cycle().take(160) {
            let rarity = ((1 << inputs) / 24u32).max(1) as u8;
            let kinds = (0..1 << inputs).map(|_| if rng.u8(..=rarity) == 0 { rng.u8(1..3) } else { 0 });
            let kinds = kinds.map(|kind| if inputs < 6 && kind == 2 { 0 } else { kind }).collect_vec();
            let function = sets(&kinds);
            let (smallest, steady) = (function.smallest(40).unwrap(), function.hazard_free(!0, 60).unwrap());
            assert!(is_right(&kinds, &smallest) && is_right(&kinds, &steady));
            assert!(!can_glitch(&kinds, &steady));
            beaten += usize::from(smallest.len() < function.irredundant(60).unwrap().len());
            mended += usize::from(can_glitch(&kinds, &smallest));
        }
        assert!(beaten > 0 && mended > 10, "{beaten} {mended}");
    }

    #[test]
    fn a_multiplexer_needs_a_third_term_to_be_steady() {
        let function = sets(&[0, 1, 0, 1, 0, 0, 1, 1]);
        assert_eq!(function.smallest(8).unwrap().len(), 2);
        assert_eq!(function.hazard_free(!0, 2), None);
        assert!(function.hazard_free(!0, 3).unwrap().contains(&Cube { care: 3, value: 3 }));
    }
}
