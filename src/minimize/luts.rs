//! Other ways to make an open cell as a LUT. Any signals will do on which no row that must be 1 looks like one that must be 0.

use super::column::{Block, CareSet, meets};
use super::editor::Editor;
use super::gates::some_divisor;
use super::network::{CONSTANTS, Cell, Function, MOST_FANINS, Signal, Wire};
use crate::base::Rng;

/// The probabilities that a proposal keeps fewer than three fanins, replaces a fanin by that cell's own fanins, or
/// takes an unrelated signal.
const NARROW_CHANCE: f32 = 0.3;
const OPENING_CHANCE: f32 = 0.4;
const STRANGER_CHANCE: f32 = 0.4;

#[derive(Default)]
pub struct Proposer {
    /// The care sets for each pattern of the fanins that have been chosen, one pattern after another.
    classes: Vec<CareSet>,
    /// What a new LUT must be.
    inner: Vec<CareSet>,
    pool: Vec<Signal>,
}

/// Up to three fanins, with the patterns of theirs on which the care sets have a 1 and those on which they have a 0.
struct Support {
    signals: [Signal; MOST_FANINS],
    count: usize,
    ones: u16,
    zeros: u16,
}

impl Support {
    fn mixed(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        crate::logic::bits::ones((self.ones & self.zeros).into())
    }

    /// Builds the LUT. A pattern of the support that has both 1s and 0s is decided by the `last` fanin, whose mask
    /// says where it is inverted. Don't-cares are filled at random.
    fn cell(&self, last: Option<(Signal, u16)>, random: &mut Rng) -> Cell {
        let patterns = 1 << self.count;
        let (mixed, mask) = (self.ones & self.zeros, (1u16 << patterns) - 1);
        let inverted = last.map_or(0, |(_, inverted)| inverted);
        let mut half = |where_mixed: u16| {
            (self.ones & !mixed | where_mixed & mixed | random.u16(..) & !(self.ones | self.zeros)) & mask
        };
        let truth = half(inverted) | if last.is_some() { half(!inverted) << patterns } else { 0 };
        let cell = Cell::new(
            self.signals[..self.count].iter().copied().chain(last.map(|(signal, _)| signal)),
            Function::Table(truth),
        );
        match (cell.count, truth) {
            (0, _) => Cell::copy_of(Wire::plain(truth.into())),
            (1, 0b01 | 0b10) => Cell::copy_of(Wire { signal: cell.fanins[0], is_inverted: truth == 0b01 }),
            _ => cell,
        }
    }
}

impl Proposer {
    /// A cell that meets the care sets, which may read a new LUT if it is to `grow`.
    #[inline(always)]
    pub fn propose(
        &mut self,
        editor: &mut Editor,
        root: Signal,
        grow: bool,
        random: &mut Rng,
    ) -> Option<Cell> {
        self.fill_pool(editor, root, random);
        let count = if random.f32() < NARROW_CHANCE { random.usize(..3) } else { 3 }.min(self.pool.len());
        let care_sets = std::mem::take(&mut editor.care_sets);
        let support = self.split(editor, &care_sets, 0..count);
        editor.care_sets = care_sets;
        if let Some(cell) = self.complete(editor, &support, random) {
            return Some(cell);
        }
        grow.then_some(())?;
        // The new LUT may have either sense in each mixed pattern. It takes that in which it is most like a fanin that was left out.
        let blocks = editor.blocks;
        let model = *self.pool.get(count)?;
        let mut inverted = 0;
        self.inner.clear();
        self.inner.resize(blocks, CareSet::default());
        for pattern in support.mixed() {
            let class = &self.classes[pattern * blocks..][..blocks];
            let votes = class.iter().zip(editor.value(model)).take(2).map(|(care_set, &value)| {
                value.select(care_set.off, care_set.on).count() as i32
                    - value.select(care_set.on, care_set.off).count() as i32
            });
            let is_inverted = votes.sum::<i32>() > 0;
            inverted |= u16::from(is_inverted) << pattern;
            for (inner, care_set) in self.inner.iter_mut().zip(class) {
                let CareSet { on, off } = care_set.inverted_if(is_inverted);
                *inner = CareSet { on: inner.on | on, off: inner.off | off };
            }
        }
        while self.pool.len() < count + 3 {
            self.pool.push(if random.bool() {
                self.pool[random.usize(..self.pool.len())]
            } else {
                some_divisor(editor, root, random)
            });
        }
        let inner = std::mem::take(&mut self.inner);
        let inner_support = self.split(editor, &inner, count..count + 3);
        self.inner = inner;
        let cell = self.complete(editor, &inner_support, random)?;
        Some(support.cell(Some((editor.draft(cell), inverted)), random))
    }

    /// Lists the signals from which the fanins are taken: the present ones in a random order, perhaps with one opened up into its
    /// own fanins, or with an unrelated signal among them.
    #[inline(always)]
    fn fill_pool(&mut self, editor: &Editor, root: Signal, random: &mut Rng) {
        let pool = &mut self.pool;
        pool.clear();
        pool.extend_from_slice(editor.cells[root as usize].fanins());
        random.shuffle(pool);
        let mut extra = [0; MOST_FANINS];
        if random.f32() < OPENING_CHANCE {
            if let Some(opened) = pool.pop_if(|&mut signal| signal as usize >= editor.first_cell) {
                extra = editor.cells[opened as usize].fanins;
            }
        } else if random.f32() < STRANGER_CHANCE {
            extra[0] = some_divisor(editor, root, random);
        }
        for signal in extra {
            if signal as usize >= CONSTANTS && !pool.contains(&signal) {
                pool.push(signal);
            }
        }
        random.shuffle(pool);
    }

    /// Divides the care sets by the patterns of some signals of the pool.
    #[inline(always)]
    fn split(
        &mut self,
        editor: &mut Editor,
        care_sets: &[CareSet],
        chosen: std::ops::Range<usize>,
    ) -> Support {
        let blocks = editor.blocks;
        let mut support = Support { signals: [0; MOST_FANINS], count: 0, ones: 0, zeros: 0 };
        self.classes.resize(8 * blocks, CareSet::default());
        self.classes[..blocks].copy_from_slice(care_sets);
        for &signal in &self.pool[chosen] {
            if support.signals.contains(&signal) {
                continue;
            }
            let (lows, highs) = self.classes.split_at_mut(blocks << support.count);
            for (low, high) in lows.chunks_exact_mut(blocks).zip(highs.chunks_exact_mut(blocks)) {
                for ((low, high), &value) in low.iter_mut().zip(high).zip(editor.value(signal)) {
                    (*low, *high) = (low.within(!value), low.within(value));
                }
            }
            support.signals[support.count] = signal;
            support.count += 1;
        }
        for (pattern, class) in self.classes.chunks_exact(blocks).take(1 << support.count).enumerate() {
            let (on, off) = class.iter().fold((Block::NONE, Block::NONE), |(on, off), care_set| {
                (on | care_set.on, off | care_set.off)
            });
            support.ones |= u16::from(on.any()) << pattern;
            support.zeros |= u16::from(off.any()) << pattern;
        }
        editor.steps += 40 + ((3 * blocks as u64) << support.count);
        support
    }

    /// The LUT of a support, with one more divisor if it needs one.
    #[inline(always)]
    fn complete(&self, editor: &mut Editor, support: &Support, random: &mut Rng) -> Option<Cell> {
        if support.ones & support.zeros == 0 {
            return Some(support.cell(None, random));
        }
        let blocks = editor.blocks;
        let (early, late) =
            editor.divisors[CONSTANTS..].split_at(random.usize(..editor.divisors.len() - CONSTANTS));
        editor.steps += (3 * editor.divisors.len() + 2 * blocks) as u64;
        'divisors: for &signal in late.iter().chain(early) {
            let mut inverted = 0;
            for pattern in support.mixed() {
                match meets(editor.value(signal), &self.classes[pattern * blocks..][..blocks]) {
                    Some(is_inverted) => inverted |= u16::from(is_inverted) << pattern,
                    None => continue 'divisors,
                }
            }
            return Some(support.cell(Some((signal, inverted)), random));
        }
        None
    }
}
