//! Bit-sliced stepping, with the vector instructions chosen at run time.
//!
//! A long row is cut into tiles that fit the first-level cache. Each tile gets a margin on both sides and then
//! runs hundreds of steps alone; the margins go wrong from the outside in, and are thrown away.

use rayon::prelude::*;

use super::rule::Rule;
use crate::logic::mask;

/// Words in a tile. Two tiles with their margins are 17 KiB.
const TILE: usize = 1024;
/// The widest margin, in words.
const MARGIN: usize = 8;
/// Less work than this, in word updates, is not worth sharing among threads.
const PARALLEL: u64 = 1 << 18;

/// The most steps that [`evolve`] can take at once.
pub fn stride(rule: Rule) -> u64 {
    rule.steps_within(64 * MARGIN)
}

/// The cells from `first` on, `steps` steps after the row whose words `source` gives. With `walls`, the
/// cells outside `0..walls` are held at 0; `first` is then 0.
pub fn evolve(
    rule: Rule,
    steps: u64,
    first: i64,
    words: usize,
    walls: Option<usize>,
    source: impl Fn(i64) -> u64 + Sync,
) -> Vec<u64> {
    let (left, right) = rule.reach();
    let margin = (steps as usize * left.max(right)).div_ceil(64) + 1;
    let mut result = vec![0; words];
    let run = |(index, tile): (usize, &mut [u64])| {
        let start = (index * TILE) as i64 - margin as i64;
        // Whole vectors of eight words are stepped, between two words that are only read.
        let length = (tile.len() + 2 * margin - 2).next_multiple_of(8) + 2;
        let mut store = vec![0; 2 * length + 16];
        let aligned = store[1..].as_ptr().align_offset(64).min(7);
        let (mut now, rest) = store[aligned..].split_at_mut(length);
        let mut next = &mut rest[6..][..length];
        now.iter_mut().zip(start..).for_each(|(word, at)| *word = source(first + 64 * at));
        let edges =
            walls.map(|len| [(-1, 0), ((len / 64) as i64, mask(len % 64)), ((len / 64) as i64 + 1, 0)]);
        let edges: Vec<_> = edges
            .into_iter()
            .flatten()
            .map(|(at, kept)| ((at - start) as usize, kept))
            .filter(|edge| edge.0 < length)
            .collect();
        for _ in 0..steps {
            step(rule, now, next);
            edges.iter().for_each(|&(at, kept)| next[at] &= kept);
            std::mem::swap(&mut now, &mut next);
        }
        tile.copy_from_slice(&now[margin..][..tile.len()]);
    };
    if steps * words as u64 >= PARALLEL {
        result.par_chunks_mut(TILE).enumerate().for_each(run);
    } else {
        result.chunks_mut(TILE).enumerate().for_each(run);
    }
    result
}

/// One step of all words but the first and the last.
fn step(rule: Rule, now: &[u64], next: &mut [u64]) {
    macro_rules! table {
        ($($high:literal)*) => { [$(table!(@row $high: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),*] };
        (@row $high:literal: $($low:literal)*) => { [$(elementary::<{ 16 * $high + $low }>),*] };
    }
    type Step = fn(&[u64], &mut [u64]);
    /// A loop compiled for its own rule is nearly twice as fast as one that is given the rule's bits.
    static ELEMENTARY: [[Step; 16]; 16] = table!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    match rule.number() {
        Some(number) => ELEMENTARY.as_flattened()[usize::from(number)](now, next),
        None => larsson(rule.reach(), now, next),
    }
}

/// The words to the left, the words themselves and those to the right, and where their successors go.
#[inline(always)]
fn neighbours<'a>(now: &'a [u64], next: &'a mut [u64]) -> ([&'a [u64]; 3], &'a mut [u64]) {
    let count = now.len() - 2;
    ([&now[..count], &now[1..][..count], &now[2..][..count]], &mut next[1..][..count])
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn elementary<const NUMBER: u8>(now: &[u64], next: &mut [u64]) {
    let ([before, own, after], next) = neighbours(now, next);
    let terms = const { terms(NUMBER) };
    for at in 0..next.len() {
        let (left, right) = (own[at] << 1 | before[at] >> 63, own[at] >> 1 | after[at] << 63);
        let (a, b) = (terms[0] ^ right & terms[1], terms[2] ^ right & terms[3]);
        let (c, d) = (terms[4] ^ right & terms[5], terms[6] ^ right & terms[7]);
        next[at] = (a ^ own[at] & b) ^ left & (c ^ own[at] & d);
    }
}

/// The coefficients, as whole words, of a rule written as an exclusive-or of products.
const fn terms(mut form: u8) -> [u64; 8] {
    form ^= (form & 0x55) << 1;
    form ^= (form & 0x33) << 2;
    form ^= (form & 0x0F) << 4;
    let (mut terms, mut at) = ([0; 8], 0);
    while at < 8 {
        terms[at] = (form as u64 >> at & 1).wrapping_neg();
        at += 1;
    }
    terms
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn larsson((left, right): (usize, usize), now: &[u64], next: &mut [u64]) {
    let ([before, own, after], next) = neighbours(now, next);
    let count = next.len();
    next.copy_from_slice(own);
    for by in 1..=left.min(63) {
        (0..count).for_each(|at| next[at] &= own[at] << by | before[at] >> (64 - by));
    }
    for by in 1..=right.min(63) {
        (0..count).for_each(|at| next[at] &= own[at] >> by | after[at] << (64 - by));
    }
    (0..count).for_each(|at| next[at] = !next[at] & (own[at] | own[at] << 1 | before[at] >> 63));
}

/// The middle 64 of 128 cells after some steps, in which nothing may travel over 32 cells.
pub fn middle(rule: Rule, steps: u64, low: u64, high: u64) -> u64 {
    let (mut now, mut next) = (&mut [0, low, high, 0], &mut [0; 4]);
    for _ in 0..steps {
        step(rule, now, next);
        std::mem::swap(&mut now, &mut next);
    }
    now[1] >> 32 | now[2] << 32
}
