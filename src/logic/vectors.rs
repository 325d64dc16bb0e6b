//! Batches of values on a circuit's inputs or outputs.

use super::bits::{self, mask};

/// Vectors of one width, one after another. A vector holds all ports side by side, the first lowest, so
/// with up to 64 bits it is simply the address or the data of a ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vectors {
    width: usize,
    /// Words in each vector.
    stride: usize,
    words: Vec<u64>,
}

impl Vectors {
    pub fn new(width: usize) -> Self {
        Self::zeros(width, 0)
    }

    pub fn zeros(width: usize, count: usize) -> Self {
        let stride = width.div_ceil(64).max(1);
        Self { width, stride, words: vec![0; stride * count] }
    }

    pub fn of<V: AsRef<[u64]>>(width: usize, vectors: impl IntoIterator<Item = V>) -> Self {
        let mut all = Self::new(width);
        for vector in vectors {
            all.push(vector.as_ref());
        }
        all
    }

    /// One vector for each number, cut to a `width` of at most 64.
    pub fn from_numbers(width: usize, numbers: impl IntoIterator<Item = u64>) -> Self {
        assert!(width <= 64, "a number holds at most 64 bits");
        Self { width, stride: 1, words: numbers.into_iter().map(|number| number & mask(width)).collect() }
    }

    pub fn random(width: usize, count: usize, rng: &mut crate::base::Rng) -> Self {
        Self::of(width, (0..count).map(|_| bits::random(rng, width)))
    }

    /// Adds a vector, padded with zeros or cut to whole words as needed.
    pub fn push(&mut self, vector: &[u64]) {
        let end = self.words.len() + self.stride;
        self.words.extend_from_slice(vector);
        self.words.resize(end, 0);
    }

    /// The vectors with the numbers in `range`.
    pub fn range(&self, range: std::ops::Range<usize>) -> Self {
        Self { words: self.words[range.start * self.stride..range.end * self.stride].to_vec(), ..*self }
    }

    /// Each vector's `width` bits from bit `low` up.
    pub fn field(&self, low: usize, width: usize) -> Self {
        if self.stride == 1 {
            return Self::from_numbers(width, self.words.iter().map(|word| word.unbounded_shr(low as u32)));
        }
        Self::of(width, self.iter().map(|vector| bits::slice(vector, low, width)))
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn stride(&self) -> usize {
        self.stride
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.stride)
    }

    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, u64> {
        self.words.chunks_exact_mut(self.stride)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }
}
