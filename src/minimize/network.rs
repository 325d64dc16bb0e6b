//! Networks of small cells: what the search works on.

use super::column::{self, Block, Column};
use crate::logic::bits;

/// A constant, an input or a cell, by number. The constants 0 and 1 come first, and then the inputs.
pub type Signal = u32;
pub const CONSTANTS: usize = 2;
pub const MOST_FANINS: usize = 4;

/// A signal or its complement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire {
    pub signal: Signal,
    pub is_inverted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Bit `k` of `negated` says that fanin `k` is inverted first. With one fanin it is a buffer or an inverter.
    And {
        negated: u8,
        inverts: bool,
    },
    Xor {
        inverts: bool,
    },
    /// Bit `k` is the output when the fanins spell `k`, the first lowest.
    Table(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Those beyond `count` are the constant 0.
    pub fanins: [Signal; MOST_FANINS],
    pub count: u8,
    pub function: Function,
}

/// Each cell reads only signals before its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    pub inputs: usize,
    pub cells: Vec<Cell>,
    pub outputs: Vec<Wire>,
}

impl Wire {
    pub fn plain(signal: Signal) -> Self {
        Self { signal, is_inverted: false }
    }

    pub fn input(index: usize) -> Self {
        Self::plain((CONSTANTS + index) as Signal)
    }

    pub fn inverted_if(self, condition: bool) -> Self {
        Self { is_inverted: self.is_inverted != condition, ..self }
    }

    /// What it is called in another network, given that for each signal.
    pub fn renamed(self, names: &[Self]) -> Self {
        names[self.signal as usize].inverted_if(self.is_inverted)
    }
}

impl std::ops::Not for Wire {
    type Output = Self;
    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

impl Cell {
    #[inline(always)]
    pub fn new(signals: impl IntoIterator<Item = Signal>, function: Function) -> Self {
        let mut cell = Self { fanins: [0; MOST_FANINS], count: 0, function };
        for signal in signals {
            cell.fanins[usize::from(cell.count)] = signal;
            cell.count += 1;
        }
        cell
    }

    #[inline(always)]
    pub fn and(wires: &[Wire], inverts: bool) -> Self {
        let negated = wires.iter().rev().fold(0, |negated, wire| negated << 1 | u8::from(wire.is_inverted));
        Self::new(wires.iter().map(|wire| wire.signal), Function::And { negated, inverts })
    }

    pub fn xor(a: Wire, b: Wire) -> Self {
        Self::new([a.signal, b.signal], Function::Xor { inverts: a.is_inverted != b.is_inverted })
    }

    /// A buffer or an inverter.
    pub fn copy_of(wire: Wire) -> Self {
        Self::and(&[Wire::plain(wire.signal)], wire.is_inverted)
    }

    /// The wire that it only passes on, if it is a buffer or an inverter.
    pub fn copied(&self) -> Option<Wire> {
        let Function::And { negated, inverts } = self.function else { return None };
        (self.count == 1).then_some(Wire { signal: self.fanins[0], is_inverted: (negated == 1) != inverts })
    }

    #[inline(always)]
    pub fn fanins(&self) -> &[Signal] {
        &self.fanins[..self.count.into()]
    }

    /// Has it read `wire` in place of fanin `place`.
    pub fn reconnect(&mut self, place: usize, wire: Wire) {
        self.fanins[place] = wire.signal;
        match &mut self.function {
            _ if !wire.is_inverted => {}
            Function::And { negated, .. } => *negated ^= 1 << place,
            Function::Xor { inverts } => *inverts ^= true,
            Function::Table(truth) => {
                *truth = (0..16).map(|row| (*truth >> (row ^ 1 << place) & 1) << row).sum()
            }
        }
    }

    /// The cell in another network, given the wire there for each signal.
    pub fn renamed(&self, names: &[Wire]) -> Self {
        let mut cell = *self;
        self.fanins()
            .iter()
            .enumerate()
            .for_each(|(place, &fanin)| cell.reconnect(place, names[fanin as usize]));
        cell
    }

    /// As for [`Function::Table`], on all sixteen rows.
    pub fn truth(&self) -> u16 {
        let rows = (0..16u16).map(|row| {
            let used = row & ((1 << self.count) - 1);
            let value = match self.function {
                Function::And { negated, inverts } => {
                    (used ^ u16::from(negated) == (1 << self.count) - 1) != inverts
                }
                Function::Xor { inverts } => (used.count_ones() == 1) != inverts,
                Function::Table(truth) => truth >> used & 1 == 1,
            };
            u16::from(value) << row
        });
        rows.sum()
    }

    /// Works out its value, given those of all four of its fanins.
    #[inline(always)]
    pub fn evaluate(&self, [a, b, c, d]: [&[Block]; MOST_FANINS], value: &mut [Block]) {
        let length = value.len();
        let (a, b, c, d) = (&a[..length], &b[..length], &c[..length], &d[..length]);
        match self.function {
            Function::And { negated, inverts } => {
                // A fanin that is not used is 0, and so must be negated.
                let negated = negated | u8::MAX << self.count;
                let flip = |place: u8| Block::splat(negated >> place & 1 == 1);
                let (flips, inverts) = ([flip(0), flip(1), flip(2), flip(3)], Block::splat(inverts));
                if self.count <= 2 {
                    for index in 0..length {
                        value[index] = (a[index] ^ flips[0]) & (b[index] ^ flips[1]) ^ inverts;
                    }
                } else {
                    for index in 0..length {
                        let low = (a[index] ^ flips[0]) & (b[index] ^ flips[1]);
                        value[index] = low & (c[index] ^ flips[2]) & (d[index] ^ flips[3]) ^ inverts;
                    }
                }
            }
            Function::Xor { inverts } => {
                for index in 0..length {
                    value[index] = a[index] ^ b[index] ^ Block::splat(inverts);
                }
            }
            Function::Table(truth) => {
                for index in 0..length {
                    let of_two = [Block::NONE, !a[index], a[index], Block::ALL];
                    let pair = |row: usize| of_two[usize::from(truth >> row & 3)];
                    let low =
                        c[index].select(b[index].select(pair(6), pair(4)), b[index].select(pair(2), pair(0)));
                    let high = c[index]
                        .select(b[index].select(pair(14), pair(12)), b[index].select(pair(10), pair(8)));
                    value[index] = d[index].select(high, low);
                }
            }
        }
    }
}

impl Network {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, cells: Vec::new(), outputs: Vec::new() }
    }

    pub fn first_cell(&self) -> usize {
        CONSTANTS + self.inputs
    }

    pub fn add(&mut self, cell: Cell) -> Wire {
        self.cells.push(cell);
        Wire::plain((self.first_cell() + self.cells.len() - 1) as Signal)
    }

    pub fn signals(&self) -> usize {
        self.first_cell() + self.cells.len()
    }

    /// The cell that drives a signal, unless that is a constant or an input.
    pub fn cell(&self, signal: Signal) -> Option<&Cell> {
        (signal as usize).checked_sub(self.first_cell()).map(|index| &self.cells[index])
    }

    /// Each cell with its signal, in order.
    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (Signal, &Cell)> {
        (self.first_cell() as Signal..self.signals() as Signal).zip(&self.cells)
    }

    /// For each signal, whether it is one of the `roots` or feeds any.
    pub fn cone(&self, roots: impl IntoIterator<Item = Signal>) -> Vec<bool> {
        let mut is_within = vec![false; self.signals()];
        roots.into_iter().for_each(|root| is_within[root as usize] = true);
        for (signal, cell) in self.numbered().rev() {
            if is_within[signal as usize] {
                cell.fanins().iter().for_each(|&fanin| is_within[fanin as usize] = true);
            }
        }
        is_within
    }

    /// Without the cells that no output depends on.
    pub fn pruned(&self) -> Self {
        let is_needed = self.cone(self.outputs.iter().map(|wire| wire.signal));
        let mut pruned = Self::new(self.inputs);
        let mut names = self.own_names();
        for (signal, cell) in self.numbered().filter(|&(signal, _)| is_needed[signal as usize]) {
            names[signal as usize] = pruned.add(cell.renamed(&names));
        }
        pruned.outputs = self.outputs.iter().map(|wire| wire.renamed(&names)).collect();
        pruned
    }

    /// The wire of each signal, from which a renaming starts.
    pub fn own_names(&self) -> Vec<Wire> {
        (0..self.signals() as Signal).map(Wire::plain).collect()
    }

    /// Adds the cells of another network, with some wires in place of its inputs. Gives its outputs.
    pub fn embed(&mut self, other: &Self, inputs: &[Wire]) -> Vec<Wire> {
        let mut names: Vec<Wire> = [0, 1].map(Wire::plain).iter().chain(inputs).copied().collect();
        for cell in &other.cells {
            names.push(self.add(cell.renamed(&names)));
        }
        other.outputs.iter().map(|wire| wire.renamed(&names)).collect()
    }

    /// The network with so many `inputs`, and with some of their `wires` in place of its own.
    pub fn fed_by(&self, inputs: usize, wires: impl Iterator<Item = Wire>) -> Self {
        let mut network = Self::new(inputs);
        network.outputs = network.embed(self, &wires.collect::<Vec<Wire>>());
        network
    }

    /// The outputs for each of some inputs.
    pub fn answers(&self, rows: &[u64]) -> Vec<u128> {
        let blocks = rows.len().div_ceil(Block::ROWS);
        let mut inputs = vec![vec![Block::NONE; blocks]; self.inputs];
        for (place, &row) in rows.iter().enumerate() {
            bits::ones(row).for_each(|bit| column::set(&mut inputs[bit], place));
        }
        let outputs = self.simulate(&inputs, blocks);
        let answer = |place: usize| {
            outputs.iter().rev().fold(0, |value, output| value << 1 | u128::from(column::get(output, place)))
        };
        (0..rows.len()).map(answer).collect()
    }

    /// The value of each output. It goes a few blocks at a time, so that all signals stay in the processor's cache.
    pub fn simulate(&self, inputs: &[Column], blocks: usize) -> Vec<Column> {
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "aarch64+neon"))]
        fn with_vector_instructions(network: &Network, inputs: &[Column], blocks: usize) -> Vec<Column> {
            network.simulate_in_chunks(inputs, blocks)
        }
        with_vector_instructions(self, inputs, blocks)
    }

    #[inline(always)]
    fn simulate_in_chunks(&self, inputs: &[Column], blocks: usize) -> Vec<Column> {
        const CHUNK: usize = 8;
        let mut values = vec![[Block::NONE; CHUNK]; self.first_cell() + self.cells.len()];
        values[1] = [Block::ALL; CHUNK];
        let mut outputs = vec![Column::with_capacity(blocks); self.outputs.len()];
        for start in (0..blocks).step_by(CHUNK) {
            let length = CHUNK.min(blocks - start);
            for (value, input) in values[CONSTANTS..].iter_mut().zip(inputs) {
                value[..length].copy_from_slice(&input[start..][..length]);
            }
            for (index, cell) in self.cells.iter().enumerate() {
                let (earlier, own) = values.split_at_mut(self.first_cell() + index);
                let fanin = |place: usize| &earlier[cell.fanins[place] as usize][..];
                cell.evaluate([fanin(0), fanin(1), fanin(2), fanin(3)], &mut own[0]);
            }
            for (column, wire) in outputs.iter_mut().zip(&self.outputs) {
                column.extend(
                    values[wire.signal as usize][..length]
                        .iter()
                        .map(|&block| block ^ Block::splat(wire.is_inverted)),
                );
            }
        }
        outputs
    }
}
