//! A circuit's ports, and batches of values on them.

use serde::{Deserialize, Serialize};

use super::{bit, mask};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    pub width: usize,
    /// What people call each bit, lowest first; empty if the port's own name will do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
}

impl Port {
    pub fn new(name: &str, width: usize) -> Self {
        Self { name: name.into(), width, labels: Vec::new() }
    }

    /// One bit as Verilog and constraint files name it.
    pub fn bit_name(&self, index: usize) -> String {
        if self.width == 1 { self.name.clone() } else { format!("{}[{index}]", self.name) }
    }

    /// One bit as a person at the bench names it.
    pub fn label(&self, index: usize) -> String {
        let stem = self.name.strip_suffix("_i").or(self.name.strip_suffix("_o")).unwrap_or(&self.name);
        match self.labels.get(index) {
            Some(label) => label.clone(),
            None if self.width == 1 => stem.into(),
            None => format!("{stem}{index}"),
        }
    }

    /// Every bit of `ports` in turn, each port from its lowest bit up.
    pub fn bits(ports: &[Self]) -> impl Iterator<Item = (&Self, usize)> {
        ports.iter().flat_map(|port| (0..port.width).map(move |index| (port, index)))
    }

    /// Where each of those bits lies in a vector.
    pub fn places(ports: &[Self]) -> Vec<usize> {
        let mut start = 0;
        let mut places = Vec::new();
        for port in ports {
            places.extend(start..start + port.width);
            start += port.width.next_multiple_of(64);
        }
        places
    }

    /// The words of each port in a vector.
    pub fn split<'a>(
        ports: &'a [Self],
        mut vector: &'a [u64],
    ) -> impl Iterator<Item = (&'a Self, &'a [u64])> {
        ports.iter().map(move |port| {
            let (words, rest) = vector.split_at(port.width.div_ceil(64));
            vector = rest;
            (port, words)
        })
    }
}

/// What a circuit looks like from outside.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    /// Whether there is also an input `clk_i`. It rises once in each vector, after the inputs have been
    /// applied and before the outputs are read.
    pub clocked: bool,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

impl Interface {
    pub const CLOCK: &str = "clk_i";
    pub const RESET: &str = "rst_ni";

    pub fn input_bits(&self) -> usize {
        self.inputs.iter().map(|port| port.width).sum()
    }

    pub fn output_bits(&self) -> usize {
        self.outputs.iter().map(|port| port.width).sum()
    }

    /// The clock if there is one, the inputs, then the outputs.
    pub fn ports(&self) -> Vec<Port> {
        [self.clock_and_inputs(), self.outputs.clone()].concat()
    }

    /// The inputs, after the clock if there is one.
    pub fn clock_and_inputs(&self) -> Vec<Port> {
        self.clocked.then(|| Port::new(Self::CLOCK, 1)).into_iter().chain(self.inputs.clone()).collect()
    }
}

/// Values for a list of ports, one vector after another. In a vector each port starts on a new word, so
/// with ports of up to 64 bits, word `k` is simply the value of port `k`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vectors {
    stride: usize,
    words: Vec<u64>,
}

impl Vectors {
    pub fn new(ports: &[Port]) -> Self {
        Self::zeros(ports, 0)
    }

    pub fn zeros(ports: &[Port], count: usize) -> Self {
        let stride = ports.iter().map(|port| port.width.div_ceil(64)).sum();
        Self { stride, words: vec![0; stride * count] }
    }

    pub fn of<V: AsRef<[u64]>>(ports: &[Port], vectors: impl IntoIterator<Item = V>) -> Self {
        let mut all = Self::new(ports);
        vectors.into_iter().for_each(|vector| all.push(vector.as_ref()));
        all
    }

    /// One vector for each number, whose bits are dealt to the ports, the first port lowest.
    pub fn from_numbers(ports: &[Port], numbers: impl IntoIterator<Item = u64>) -> Self {
        let mut all = Self::new(ports);
        for mut number in numbers {
            for port in ports {
                all.words.push(number & mask(port.width));
                number = number.checked_shr(port.width as u32).unwrap_or(0);
            }
        }
        all
    }

    /// The reverse of [`from_numbers`](Self::from_numbers), for one vector.
    pub fn number(ports: &[Port], vector: &[u64]) -> u64 {
        ports.iter().zip(vector).rev().fold(0, |number, (port, value)| number << port.width | value)
    }

    pub fn push(&mut self, vector: &[u64]) {
        assert_eq!(vector.len(), self.stride, "a vector has one value for each port");
        self.words.extend_from_slice(vector);
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    pub fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    pub fn bit(&self, index: usize, place: usize) -> bool {
        bit(self.get(index), place)
    }

    /// Sets a bit that was clear, if `value` says so.
    pub fn raise(&mut self, index: usize, place: usize, value: bool) {
        self.words[index * self.stride + place / 64] |= u64::from(value) << (place % 64);
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.stride)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }
}
