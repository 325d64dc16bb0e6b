//! Truth tables whose rows count up from 0, so that inputs can be fixed, inverted and exchanged.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::logic::{Graph, bits};

/// So many inputs pick the bit within a word.
const WORD_INPUTS: usize = 6;

/// A function with one output. Input `i` is bit `i` of the row. A table of under 64 rows is repeated to fill its word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Truth {
    inputs: usize,
    words: Vec<u64>,
}

impl Truth {
    fn of_words(inputs: usize, word: impl FnMut(usize) -> u64) -> Self {
        Self { inputs, words: (0..1 << inputs.saturating_sub(WORD_INPUTS)).map(word).collect() }
    }

    pub fn of_rows(inputs: usize, value: impl Fn(usize) -> bool) -> Self {
        let last_row = (1 << inputs) - 1;
        Self::of_words(inputs, |word| {
            (0..64).map(|bit| u64::from(value((64 * word + bit) & last_row)) << bit).sum()
        })
    }

    pub fn constant(inputs: usize, value: bool) -> Self {
        Self::of_words(inputs, |_| u64::from(value).wrapping_neg())
    }

    /// The function that is just one of its inputs.
    pub fn input(inputs: usize, input: usize) -> Self {
        Self::of_words(inputs, |word| bits::counting(input, word))
    }

    /// The table of each output of a clockless graph.
    pub fn of_graph(graph: &Graph) -> Vec<Self> {
        graph.columns().into_iter().map(|words| Self { inputs: graph.inputs().len(), words }).collect()
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// What one operation on the whole table costs.
    pub fn steps(&self) -> u64 {
        8 + self.words.len() as u64 / 4
    }

    pub fn get(&self, row: usize) -> bool {
        bits::bit(&self.words, row)
    }

    pub fn any(&self) -> bool {
        self.words.iter().any(|&word| word != 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(own, other)| own & other != 0)
    }

    /// The number of ones, with the repeats of a short table.
    pub fn count(&self) -> u32 {
        count_ones(&self.words)
    }

    /// The number of ones or of zeros, whichever is less.
    pub fn minority(&self) -> u32 {
        let ones = self.count();
        ones.min(64 * self.words.len() as u32 - ones)
    }

    /// Whether one row differs from all others.
    pub fn is_product(&self) -> bool {
        self.minority() == 1 << WORD_INPUTS.saturating_sub(self.inputs)
    }

    /// The first row with a one, counting on from the word of row `start` and round again.
    pub fn one_from(&self, start: usize) -> Option<usize> {
        let mut indices = (0..self.words.len()).map(|offset| (start / 64 + offset) % self.words.len());
        let index = indices.find(|&index| self.words[index] != 0)?;
        let bit = (self.words[index].rotate_right(start as u32).trailing_zeros() as usize + start) % 64;
        Some((64 * index + bit) % (1 << self.inputs))
    }

    pub fn inverted_if(&self, condition: bool) -> Self {
        if condition { !self } else { self.clone() }
    }

    /// `yes` on its own ones, and `no` on its zeros.
    pub fn select(&self, yes: &Self, no: &Self) -> Self {
        no ^ &(self & &(yes ^ no))
    }

    /// The function with one input inverted.
    pub fn flipped(&self, input: usize) -> Self {
        if let Some(place) = input.checked_sub(WORD_INPUTS) {
            return Self::of_words(self.inputs, |index| self.words[index ^ 1 << place]);
        }
        let (high, distance) = (bits::counting(input, 0), 1 << input);
        let words = self.words.iter().map(|word| (word & high) >> distance | (word & !high) << distance);
        Self { inputs: self.inputs, words: words.collect() }
    }

    /// The rows on which inverting an input changes the value.
    pub fn derivative(&self, input: usize) -> Self {
        self ^ &self.flipped(input)
    }

    /// The function with some `inputs`, given as a mask, quantified away: 1 where any values of theirs give 1.
    pub fn exists(&self, inputs: usize) -> Self {
        bits::ones(inputs as u64).fold(self.clone(), |table, input| &table | &table.flipped(input))
    }

    /// The function with some `inputs`, given as a mask, held as they are in a `row`. It keeps its number of inputs.
    pub fn cofactor(&self, inputs: usize, row: usize) -> Self {
        bits::ones(inputs as u64).fold(self.clone(), |table, input| {
            let agrees = Self::input(self.inputs, input).inverted_if(row >> input & 1 == 0);
            agrees.select(&table, &table.flipped(input))
        })
    }

    /// The functions of the other inputs that are left where the highest is 0, and where it is 1.
    pub fn halves(&self) -> [Self; 2] {
        let inputs = self.inputs - 1;
        [0, 1].map(|half| {
            let words = match self.words.len() {
                1 => self.cofactor(1 << inputs, half << inputs).words,
                length => self.words[half * length / 2..][..length / 2].to_vec(),
            };
            Self { inputs, words }
        })
    }

    /// The table after a change of inputs. New row 0 is the row `origin`, and new input `i` inverts the inputs in the mask
    /// `toggles[i]`. That drops, adds, exchanges and merges inputs.
    pub fn reindexed(&self, origin: usize, toggles: &[usize]) -> Self {
        let toggled = |row: usize| {
            let used = bits::ones(row as u64).filter_map(|input| toggles.get(input));
            used.fold(0, |mask, toggle| mask ^ toggle)
        };
        let within_a_word: [usize; 64] = std::array::from_fn(toggled);
        Self::of_words(toggles.len(), |word| {
            let first = origin ^ toggled(64 * word);
            within_a_word.iter().rev().fold(0, |word, offset| word << 1 | u64::from(self.get(first ^ offset)))
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+popcnt", "aarch64+neon"))]
fn count_ones(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

macro_rules! bitwise {
    ($name:ident, $method:ident) => {
        impl $name for &Truth {
            type Output = Truth;
            fn $method(self, other: Self) -> Truth {
                assert_eq!(self.inputs, other.inputs);
                let words = self.words.iter().zip(&other.words).map(|(own, other)| own.$method(other));
                Truth { inputs: self.inputs, words: words.collect() }
            }
        }
    };
}

bitwise!(BitAnd, bitand);
bitwise!(BitOr, bitor);
bitwise!(BitXor, bitxor);

impl Not for &Truth {
    type Output = Truth;
    fn not(self) -> Truth {
        Truth { inputs: self.inputs, words: self.words.iter().map(|word| !word).collect() }
    }
}
