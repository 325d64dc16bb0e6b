//! A network with the value of every signal, in which one cell at a time is given another function.
//!
//! A cell is first *opened*: its value is inverted and all that follows is simulated again. The rows on which some output then
//! goes wrong are its care set. Any function that equals the old one on those rows may take its place.

use super::column::{self, Block, CareSet, Column, SparseRows};
use super::cost::{Cost, Tally};
use super::goal::Goal;
use super::network::{CONSTANTS, Cell, Network, Signal, Wire};

pub struct Editor {
    pub goal: Goal,
    pub cost: Cost,
    pub tally: Tally,
    pub blocks: usize,
    pub first_cell: usize,
    /// By signal. The entries of constants, inputs and unused signals mean nothing.
    pub cells: Vec<Cell>,
    /// By signal: how many cells and outputs read it.
    pub readers: Vec<u32>,
    /// By signal: its value, and then its value with the open cell inverted.
    values: Vec<Block>,
    /// The cells in use, each after its fanins.
    pub order: Vec<Signal>,
    unused: Vec<Signal>,
    outputs: Vec<Wire>,
    /// The open cell and all that follow from it, in order and as a mark on each.
    followers: Vec<Signal>,
    follows: Vec<bool>,
    /// The outputs that depend on the open cell.
    suspects: Vec<usize>,
    /// The signals that the open cell may read.
    pub divisors: Vec<Signal>,
    /// What the open cell must be.
    pub care_sets: Vec<CareSet>,
    /// The cells that have been drafted to feed it, each after its fanins.
    drafts: Vec<Signal>,
    scratch: Column,
    /// Room for a proposer to work in.
    pub sparse_rows: SparseRows,
    /// A measure of the time spent so far that is the same on every machine.
    pub steps: u64,
}

impl Editor {
    /// The network must meet the goal, and have only cells that the cost admits.
    pub fn new(network: &Network, goal: Goal, cost: Cost) -> Self {
        let (blocks, first_cell) = (goal.blocks(), network.first_cell());
        let mut editor = Self {
            goal,
            cost,
            tally: Tally::new(cost),
            blocks,
            first_cell,
            cells: Vec::new(),
            readers: Vec::new(),
            values: Vec::new(),
            order: Vec::new(),
            unused: Vec::new(),
            outputs: network.outputs.clone(),
            followers: Vec::new(),
            follows: Vec::new(),
            suspects: Vec::new(),
            divisors: Vec::new(),
            care_sets: vec![CareSet::default(); blocks],
            drafts: Vec::new(),
            scratch: vec![Block::NONE; blocks],
            sparse_rows: Vec::new(),
            steps: 0,
        };
        editor.load(network);
        editor
    }

    /// Starts again from another network, or from the same one after the goal has grown.
    pub fn load(&mut self, network: &Network) {
        self.blocks = self.goal.blocks();
        self.care_sets.resize(self.blocks, CareSet::default());
        self.scratch.resize(self.blocks, Block::NONE);
        self.tally = Tally::new(self.cost);
        self.outputs.clone_from(&network.outputs);
        self.cells = vec![Cell::copy_of(Wire::default()); self.first_cell];
        self.readers = vec![1; self.first_cell];
        self.follows = vec![false; self.first_cell];
        self.unused.clear();
        self.followers.clear();
        self.values.clear();
        self.values.extend(
            [Block::NONE, Block::ALL]
                .into_iter()
                .flat_map(|constant| std::iter::repeat_n(constant, 2 * self.blocks)),
        );
        self.values.extend(self.goal.inputs.iter().flat_map(|input| input.iter().chain(input)));
        for &cell in &network.cells {
            self.draft(cell);
        }
        for index in 0..self.outputs.len() {
            self.read(self.outputs[index].signal);
        }
        self.order = std::mem::take(&mut self.drafts);
        self.free_unread();
        if let Some(reached) = self.goal.reached(|index, block| self.output(index, block, false)) {
            self.goal.relevant = reached;
        }
    }

    pub fn network(&self) -> Network {
        let mut network = Network::new(self.first_cell - CONSTANTS);
        let mut names: Vec<Signal> = (0..self.cells.len() as Signal).collect();
        for &signal in &self.order {
            let cell = self.cells[signal as usize];
            names[signal as usize] =
                network.add(Cell { fanins: cell.fanins.map(|fanin| names[fanin as usize]), ..cell }).signal;
        }
        network.outputs =
            self.outputs.iter().map(|&wire| Wire { signal: names[wire.signal as usize], ..wire }).collect();
        network
    }

    #[inline(always)]
    pub fn value(&self, signal: Signal) -> &[Block] {
        &self.values[2 * signal as usize * self.blocks..][..self.blocks]
    }

    /// Where a signal's value starts, with the open cell `inverted` or as it is.
    #[inline(always)]
    fn start(&self, signal: Signal, inverted: bool) -> usize {
        (2 * signal as usize + usize::from(inverted && self.follows[signal as usize])) * self.blocks
    }

    #[inline(always)]
    fn output(&self, index: usize, block: usize, inverted: bool) -> Block {
        let Wire { signal, is_inverted } = self.outputs[index];
        self.values[self.start(signal, inverted) + block] ^ Block::splat(is_inverted)
    }

    /// Works out the value of a cell, and puts it where `start` says.
    #[inline(always)]
    fn evaluate(&mut self, cell: &Cell, inverted: bool, start: usize) {
        let fanin = |place: usize| self.start(cell.fanins[place], inverted);
        let starts = [fanin(0), fanin(1), fanin(2), fanin(3)];
        let (before, rest) = self.values.split_at_mut(start);
        let (own, after) = rest.split_at_mut(self.blocks);
        let from = |other: usize| {
            if other < start { &before[other..] } else { &after[other - start - self.blocks..] }
        };
        cell.evaluate([from(starts[0]), from(starts[1]), from(starts[2]), from(starts[3])], own);
        self.steps += 4 + self.blocks as u64 * u64::from(cell.count) / 2;
    }

    /// Opens the cell at a place in the order.
    #[inline(always)]
    pub fn open(&mut self, place: usize) -> Signal {
        let (root, blocks) = (self.order[place], self.blocks);
        for signal in self.followers.drain(..) {
            self.follows[signal as usize] = false;
        }
        self.follows[root as usize] = true;
        self.followers.push(root);
        self.divisors.clear();
        self.divisors.extend(0..self.first_cell as Signal);
        self.divisors.extend_from_slice(&self.order[..place]);
        let start = self.start(root, false);
        for block in start..start + blocks {
            self.values[block + blocks] = !self.values[block];
        }
        for place in place + 1..self.order.len() {
            let signal = self.order[place];
            let cell = self.cells[signal as usize];
            if cell.fanins.iter().fold(false, |any, &fanin| any | self.follows[fanin as usize]) {
                self.follows[signal as usize] = true;
                self.followers.push(signal);
                self.evaluate(&cell, true, self.start(signal, true));
            } else {
                self.divisors.push(signal);
            }
        }
        self.suspects.clear();
        self.suspects.extend(
            (0..self.outputs.len()).filter(|&index| self.follows[self.outputs[index].signal as usize]),
        );
        let mut wrong = std::mem::take(&mut self.scratch);
        self.goal.find_wrong(
            #[inline(always)]
            |index, block| self.output(index, block, true),
            &self.suspects,
            &mut wrong,
        );
        for (block, care_set) in self.care_sets.iter_mut().enumerate() {
            let (care, value) = (wrong[block] & self.goal.relevant[block], self.values[start + block]);
            *care_set = CareSet { on: care & value, off: care & !value };
        }
        self.scratch = wrong;
        self.steps += (40 + self.order.len() + (3 + self.suspects.len()) * blocks) as u64;
        root
    }

    /// Adds a cell that nothing reads yet. It stays only if the next [`replace`](Self::replace) needs it.
    #[inline(always)]
    pub fn draft(&mut self, cell: Cell) -> Signal {
        let signal = self.unused.pop().unwrap_or_else(|| self.grow());
        self.cells[signal as usize] = cell;
        self.evaluate(&cell, false, self.start(signal, false));
        self.drafts.push(signal);
        signal
    }

    #[cold]
    fn grow(&mut self) -> Signal {
        self.cells.push(self.cells[0]);
        self.readers.push(0);
        self.follows.push(false);
        self.values.resize(2 * self.cells.len() * self.blocks, Block::NONE);
        self.cells.len() as Signal - 1
    }

    #[inline(always)]
    pub fn drop_drafts(&mut self) {
        self.unused.append(&mut self.drafts);
    }

    /// Counts one more reader of a signal, which brings its cell into use if it was not.
    fn read(&mut self, signal: Signal) {
        self.readers[signal as usize] += 1;
        if self.readers[signal as usize] == 1 {
            self.attach(self.cells[signal as usize]);
        }
    }

    fn attach(&mut self, cell: Cell) {
        self.tally.count(&cell, 1);
        cell.fanins().iter().for_each(|&fanin| self.read(fanin));
    }

    fn detach(&mut self, cell: Cell) {
        self.tally.count(&cell, -1);
        for &fanin in cell.fanins() {
            self.readers[fanin as usize] -= 1;
            if self.readers[fanin as usize] == 0 {
                self.detach(self.cells[fanin as usize]);
            }
        }
    }

    /// Puts a cell that meets the care sets in place of the open one, unless the energy would rise by more than `allowance`.
    #[inline(always)]
    pub fn replace(&mut self, cell: Cell, allowance: f32) -> bool {
        let root = self.followers[0];
        let (old, energy) = (self.cells[root as usize], self.tally.energy());
        self.attach(cell);
        self.detach(old);
        self.steps += 30;
        if cell == old || self.tally.energy() > energy + allowance || !self.adopt_values(&cell) {
            self.attach(old);
            self.detach(cell);
            self.drop_drafts();
            return false;
        }
        self.cells[root as usize] = cell;
        self.order.clear();
        self.order.extend_from_slice(&self.divisors[self.first_cell..]);
        self.order.append(&mut self.drafts);
        self.order.extend_from_slice(&self.followers);
        if let Some(wire) = cell.copied().filter(|wire| !wire.is_inverted || self.cost.inverts_freely()) {
            self.bypass(root, wire);
        }
        self.free_unread();
        self.steps += self.order.len() as u64;
        true
    }

    /// Updates the values of the open cell and its followers for its new function. Gives `false` if the new answers
    /// would lead an interaction to a row on which the network is wrong.
    #[inline(always)]
    fn adopt_values(&mut self, cell: &Cell) -> bool {
        let (root, blocks) = (self.followers[0], self.blocks);
        let start = self.start(root, false);
        let mut changed = std::mem::take(&mut self.scratch);
        self.evaluate(cell, false, start + blocks);
        for (block, changed) in changed.iter_mut().enumerate() {
            *changed = self.values[start + block] ^ self.values[start + blocks + block];
        }
        let is_safe = !self.goal.is_steered() || self.steer(&changed);
        if is_safe && column::any(&changed) {
            for &signal in &self.followers {
                let (own, inverted) =
                    self.values[2 * signal as usize * blocks..][..2 * blocks].split_at_mut(blocks);
                for ((own, &inverted), &changed) in own.iter_mut().zip(&*inverted).zip(&changed) {
                    *own = changed.select(inverted, *own);
                }
            }
            self.steps += (self.followers.len() * (2 + blocks)) as u64;
        }
        self.scratch = changed;
        is_safe
    }

    /// Follows the interaction again if the `changed` rows alter an answer that matters. Gives whether all rows that
    /// it then reaches are right.
    fn steer(&mut self, changed: &[Block]) -> bool {
        let output = |index: usize, block: usize| {
            changed[block].select(self.output(index, block, true), self.output(index, block, false))
        };
        let differs = |(&index, block): (&usize, usize)| {
            ((output(index, block) ^ self.output(index, block, false)) & self.goal.relevant[block]).any()
        };
        if !itertools::iproduct!(&self.suspects, 0..self.blocks).any(differs) {
            return true;
        }
        let reached = self.goal.reached(output);
        self.steps += 1000 * self.blocks as u64;
        reached.map(|reached| self.goal.relevant = reached).is_some()
    }

    /// Has all that read a buffer or an inverter read its wire instead.
    fn bypass(&mut self, copy: Signal, wire: Wire) {
        for index in 1..self.followers.len() {
            let signal = self.followers[index] as usize;
            let mut cell = self.cells[signal];
            for place in 0..cell.fanins().len() {
                if cell.fanins[place] == copy {
                    cell.reconnect(place, wire);
                }
            }
            // The cost may forbid the result, as when two address lines of a decoder would become one signal.
            if cell != self.cells[signal] && self.cost.admits(&cell) {
                self.attach(cell);
                self.detach(self.cells[signal]);
                self.cells[signal] = cell;
            }
        }
        for index in 0..self.outputs.len() {
            if self.outputs[index].signal == copy {
                self.outputs[index] = wire.inverted_if(self.outputs[index].is_inverted);
                self.read(wire.signal);
                self.detach(Cell::copy_of(Wire::plain(copy)));
            }
        }
    }

    #[inline(always)]
    fn free_unread(&mut self) {
        let Self { order, readers, unused, .. } = self;
        order.retain(|&signal| {
            let is_read = readers[signal as usize] > 0;
            if !is_read {
                unused.push(signal);
            }
            is_read
        });
    }
}
