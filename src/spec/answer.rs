//! Answers with don't-cares.

use crate::logic::bits::{self, wide_mask};

/// An answer on up to 128 output bits. A bit that is in neither mask is a don't-care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Answer {
    pub ones: u128,
    pub zeros: u128,
}

impl Answer {
    pub const ANY: Self = Self { ones: 0, zeros: 0 };

    pub fn exactly(value: u128, width: usize) -> Self {
        Self { ones: value, zeros: !value & wide_mask(width) }
    }

    /// The bits of `value` that are not as this says.
    pub fn violations(self, value: u128) -> u128 {
        self.ones & !value | self.zeros & value
    }

    pub fn admits(self, value: u128) -> bool {
        self.violations(value) == 0
    }

    pub fn care(self) -> u128 {
        self.ones | self.zeros
    }
}

/// For each of a batch of inputs, the answers among which a circuit is free to choose.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    answers: Vec<Answer>,
    /// Where the answers to each input end.
    ends: Vec<u32>,
}

impl Answers {
    /// Adds the choices for the next input.
    pub fn push(&mut self, choices: impl IntoIterator<Item = Answer>) {
        self.answers.extend(choices);
        self.ends.push(self.answers.len() as u32);
    }

    pub fn get(&self, index: usize) -> &[Answer] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.answers[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Answer]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }
}

/// An answer of any width: the outputs must equal `value` on the bits of `care`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub value: Vec<u64>,
    pub care: Vec<u64>,
}

impl Pattern {
    pub fn of(answer: Answer, width: usize) -> Self {
        let [value, care] =
            [answer.ones, answer.care()].map(|mask| bits::slice(&bits::from_u128(mask), 0, width));
        Self { value, care }
    }

    pub fn exactly(value: &[u64], width: usize) -> Self {
        Self { value: value.to_vec(), care: bits::pack(std::iter::repeat_n(true, width)) }
    }

    /// The bits of `output` that are not as this says.
    pub fn violations(&self, output: &[u64]) -> Vec<u64> {
        itertools::izip!(output, &self.value, &self.care)
            .map(|(got, value, care)| (got ^ value) & care)
            .collect()
    }
}

/// One input with all that may be answered to it, for a testbench or a builder's first trials.
#[derive(Clone, Debug)]
pub struct Trial {
    pub input: Vec<u64>,
    /// What a clocked circuit must show before the edge.
    pub before_edge: Option<Pattern>,
    /// Our own circuit gives the first.
    pub allowed: Vec<Pattern>,
    /// The index of an earlier trial that this one depends on. It applies only if the circuit gave the first allowed
    /// answer there.
    pub only_after: Option<usize>,
}

/// A counter-example.
#[derive(Clone, Debug)]
pub struct WrongAnswer {
    pub input: Vec<u64>,
    pub output: Vec<u64>,
    /// The output bits that were x or z.
    pub unknown: Vec<u64>,
    /// Empty if the specification cannot list them.
    pub allowed: Vec<Pattern>,
    /// For a clocked circuit, the right outputs before the edge, which show the state that it was in.
    pub state: Option<Vec<u64>>,
    /// Whether the answer was wrong even before the edge.
    pub before_edge: bool,
}
