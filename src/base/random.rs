//! Seeded randomness that is the same on every machine, so that a browser writes the same bytes as the command line.

use std::ops::{Deref, DerefMut, RangeBounds};

/// fastrand's generator. That draws a `usize` in another way where one has 32 bits, so here it is always drawn as a `u64`.
#[derive(Clone, Debug)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A hash of some words, all of whose 64 bits are well mixed.
    #[inline]
    pub fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
        words.into_iter().fold(0, |hash, word| Self::with_seed(hash ^ word).u64(..))
    }

    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    #[inline]
    pub fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let [start, end] =
            [range.start_bound(), range.end_bound()].map(|bound| bound.map(|&index| index as u64));
        self.0.u64((start, end)) as usize
    }

    #[inline]
    pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        let count = Some(items.len()).filter(|&count| count > 0)?;
        items.nth(self.usize(..count))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|place| items.swap(place, self.usize(..=place)));
    }

    /// Up to `count` of some items, by reservoir sampling.
    pub fn choose_multiple<T>(&mut self, items: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
        let mut chosen = Vec::new();
        for (place, item) in items.into_iter().enumerate() {
            if place < count {
                chosen.push(item);
            } else if let Some(replaced) = chosen.get_mut(self.usize(..=place)) {
                *replaced = item;
            }
        }
        chosen
    }
}

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
