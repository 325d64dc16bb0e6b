//! Bit-sliced stepping, with the vector instructions chosen at run time and bands of rows shared among threads.
//!
//! The field lies in one array of words, inside a halo: a word at each end of each row, and a row above and below. The
//! halo holds what lies beyond the edges. So every word finds its neighbours at the same distances, and one loop serves all.

use rayon::prelude::*;

use super::{Edge, Field, Rule, Universe};
use crate::logic::bits::{bit, mask};
use crate::solvers::cellular::Row;

/// A band has about so many words. A smaller field is not worth sharing among threads.
const BAND_WORDS: usize = 1 << 14;
/// A step of a smaller field takes as long as one of so many words.
const FEWEST_WORDS_IN_EFFECT: usize = 32;

pub struct Stepper {
    universe: Universe,
    /// The words of a row, with its two of the halo.
    stride: usize,
    now: Vec<u64>,
    next: Vec<u64>,
}

impl Stepper {
    pub fn new(universe: Universe, field: &Field) -> Self {
        assert_eq!(field.size(), universe.size, "a field fills its grid");
        let stride = universe.size.width.div_ceil(64) + 2;
        let mut now = vec![0; stride * (universe.size.height + 2)];
        for (words, row) in now[stride..].chunks_exact_mut(stride).zip(field.rows()) {
            words[1..stride - 1].copy_from_slice(row.words());
            fill_ends(universe, words);
        }
        let mut stepper = Self { universe, stride, next: vec![0; now.len()], now };
        stepper.fill_top_and_bottom();
        stepper
    }

    /// The work of a step, in cell updates.
    pub fn updates_in_a_step(&self) -> u64 {
        64 * (self.stride * self.universe.size.height).max(FEWEST_WORDS_IN_EFFECT) as u64
    }

    pub fn field(&self) -> Field {
        let rows = self.now.chunks_exact(self.stride).skip(1).take(self.universe.size.height);
        Field::of_rows(
            rows.map(|words| Row::from_words(words[1..].into(), self.universe.size.width)).collect(),
        )
    }

    pub fn step(&mut self) {
        let Self { universe, stride, ref now, ref mut next } = *self;
        let band_words = BAND_WORDS.next_multiple_of(stride);
        let step_band = |(index, band): (usize, &mut [u64])| {
            step_rows(universe.rule, &now[index * band_words..][..band.len() + 2 * stride], stride, band);
            band.chunks_exact_mut(stride).for_each(|row| fill_ends(universe, row));
        };
        let rows = &mut next[stride..][..stride * universe.size.height];
        if rows.len() > band_words {
            rows.par_chunks_mut(band_words).enumerate().for_each(step_band);
        } else {
            step_band((0, rows));
        }
        std::mem::swap(&mut self.now, &mut self.next);
        self.fill_top_and_bottom();
    }

    /// With dead edges, these two rows are never written.
    fn fill_top_and_bottom(&mut self) {
        if self.universe.edge == Edge::Wrap {
            let last = self.stride * self.universe.size.height;
            self.now.copy_within(last..last + self.stride, 0);
            self.now.copy_within(self.stride..2 * self.stride, last + self.stride);
        }
    }
}

/// Puts what lies beyond the two ends of a row next to them, and clears the rest of its halo.
fn fill_ends(universe: Universe, row: &mut [u64]) {
    let end = 64 + universe.size.width;
    let [first, last] = [64, end - 1].map(|cell| u64::from(universe.edge == Edge::Wrap && bit(row, cell)));
    row[0] = last << 63;
    row[row.len() - 1] = 0;
    row[end / 64] = row[end / 64] & mask(end % 64) | first << (end % 64);
}

/// The next generation of some rows. `now` has those, and one more above and below.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn step_rows(rule: Rule, now: &[u64], stride: usize, next: &mut [u64]) {
    // With the rule as a constant, most of the choice by the count is compiled away.
    if rule == Rule::CONWAY {
        step_words(Rule::CONWAY, now, stride, next);
    } else {
        step_words(rule, now, stride, next);
    }
}

#[inline(always)]
fn step_words(rule: Rule, now: &[u64], stride: usize, next: &mut [u64]) {
    let count = next.len() - 2;
    let next = &mut next[1..][..count];
    let above = Strip::new(now, count);
    let own = Strip::new(&now[stride..], count);
    let below = Strip::new(&now[2 * stride..], count);
    let outcomes = Outcomes::of(rule);
    for (at, next) in next.iter_mut().enumerate() {
        let [west, cells, east] = own.around(at);
        let [above_ones, above_twos] = add(above.around(at));
        let [below_ones, below_twos] = add(below.around(at));
        let [ones, carried_twos] = add([above_ones, below_ones, west ^ east]);
        let [twos, fours] = add([above_twos, below_twos, west & east]);
        let carried_fours = twos & carried_twos;
        let neighbours = [ones, twos ^ carried_twos, fours ^ carried_fours, fours & carried_fours];
        *next = outcomes.choose(cells, neighbours);
    }
}

/// Some words, with the word before each and the word after it.
struct Strip<'a>([&'a [u64]; 3]);

impl<'a> Strip<'a> {
    #[inline(always)]
    fn new(words: &'a [u64], count: usize) -> Self {
        Self([&words[..count], &words[1..][..count], &words[2..][..count]])
    }

    /// The western neighbours of a word's cells, the cells themselves, and their eastern neighbours.
    #[inline(always)]
    fn around(&self, at: usize) -> [u64; 3] {
        let [before, own, after] = self.0;
        [own[at] << 1 | before[at] >> 63, own[at], own[at] >> 1 | after[at] << 63]
    }
}

/// A full adder in each bit: the sum, and the carry.
#[inline(always)]
fn add([a, b, c]: [u64; 3]) -> [u64; 2] {
    [a ^ b ^ c, a & b | (a ^ b) & c]
}

/// For each count of live neighbours, what becomes of a dead cell and of a live one, as whole words.
struct Outcomes([[u64; 2]; Rule::NEIGHBOURS + 1]);

impl Outcomes {
    #[inline(always)]
    fn of(rule: Rule) -> Self {
        let word = |is_alive: bool, count: usize| u64::from(rule.next(is_alive, count)).wrapping_neg();
        Self(std::array::from_fn(|count| [word(false, count), word(true, count)]))
    }

    /// What becomes of some `cells`, given the four bits of the counts of their neighbours.
    #[inline(always)]
    fn choose(&self, cells: u64, [ones, twos, fours, eights]: [u64; 4]) -> u64 {
        let select = |by: u64, no: u64, yes: u64| no ^ by & (no ^ yes);
        let with = |count: usize| select(cells, self.0[count][0], self.0[count][1]);
        let pair = |count: usize| select(ones, with(count), with(count + 1));
        let below_eight = select(fours, select(twos, pair(0), pair(2)), select(twos, pair(4), pair(6)));
        select(eights, below_eight, with(8))
    }
}
