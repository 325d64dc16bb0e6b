//! A few neighbouring cells of a network, which can be taken out, minimised by themselves and put back.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::column::{self, Block, Column};
use super::goal::{Goal, Problem};
use super::network::{CONSTANTS, Network, Signal, Wire};
use crate::base::Rng;
use crate::logic::bits;
use crate::spec::Answer;

/// With up to so many outputs, every way of changing them is tried. With more, only some are tried, each alone.
const MOST_OUTPUTS_TOGETHER: usize = 4;
const MOST_CHANGES: usize = 1 << MOST_OUTPUTS_TOGETHER;
/// A row keeps so many answers, since each slows the search.
const MOST_ANSWERS: usize = 4;

/// The limits from which those of each window are drawn. There are at most 16 inputs and 128 cells.
pub struct Shape {
    pub inputs: RangeInclusive<usize>,
    pub cells: RangeInclusive<usize>,
}

/// None of its inputs depends on any of its cells, so each output may come to read each input.
pub struct Window<'a> {
    whole: &'a Network,
    pub inputs: Vec<Signal>,
    /// In order.
    cells: Vec<Signal>,
    /// The cells that are read from outside.
    pub outputs: Vec<Signal>,
    /// The cells as a network of their own.
    pub part: Network,
}

/// The cells below a `root`, and the signals that they read. The signal that adds the fewest others is opened up first.
fn cut(
    whole: &Network,
    root: Signal,
    most_inputs: usize,
    most_cells: usize,
    random: &mut Rng,
) -> [IndexSet<Signal>; 2] {
    let (mut cone, mut leaves) = (IndexSet::new(), IndexSet::from([root]));
    while cone.len() < most_cells {
        let openings = leaves.iter().filter_map(|&leaf| {
            let is_new = |fanin: &Signal| {
                *fanin as usize >= CONSTANTS && !cone.contains(fanin) && !leaves.contains(fanin)
            };
            let new = whole.cell(leaf)?.fanins().iter().copied().filter(is_new).collect_vec();
            (leaves.len() + new.len() <= most_inputs + 1).then_some((leaf, new))
        });
        let Some((leaf, new)) = openings.min_by_key(|(_, new)| 4 * new.len() + random.usize(..6)) else {
            break;
        };
        leaves.swap_remove(&leaf);
        leaves.extend(new);
        cone.insert(leaf);
    }
    [cone, leaves]
}

impl<'a> Window<'a> {
    /// The cells below a random one, and those beside and above it that need no other input.
    pub fn random(whole: &'a Network, shape: &Shape, budget: &mut Budget, random: &mut Rng) -> Option<Self> {
        budget.spend(2000 + 30 * whole.signals() as u64)?;
        let (most_inputs, most_cells) =
            (random.usize(shape.inputs.clone()), random.usize(shape.cells.clone()));
        let root = random.choice(whole.first_cell() as Signal..whole.signals() as Signal)?;
        let [cone, leaves] = cut(whole, root, most_inputs, random.usize(most_cells / 2..=most_cells), random);
        let feeds_a_leaf = whole.cone(leaves.iter().copied());
        let mut is_available = vec![false; whole.signals()];
        [0, 1].iter().chain(&cone).chain(&leaves).for_each(|&signal| is_available[signal as usize] = true);
        let mut is_within = vec![false; whole.signals()];
        let mut room = most_cells - cone.len();
        for (signal, cell) in whole.numbered().filter(|&(signal, _)| !feeds_a_leaf[signal as usize]) {
            let is_in_cone = is_available[signal as usize];
            if is_in_cone || room > 0 && cell.fanins().iter().all(|&fanin| is_available[fanin as usize]) {
                room -= usize::from(!is_in_cone);
                is_available[signal as usize] = true;
                is_within[signal as usize] = true;
            }
        }
        let window = Self::of(whole, &is_within);
        (window.cells.len() > 1 && (1..=most_inputs).contains(&window.inputs.len())).then_some(window)
    }

    /// The window of the cells that are marked. No other cell may lie between two of them.
    pub fn of(whole: &'a Network, is_within: &[bool]) -> Self {
        let mut is_read = vec![false; whole.signals()];
        whole.outputs.iter().for_each(|wire| is_read[wire.signal as usize] = true);
        let (mut cells, mut inputs) = (Vec::new(), IndexSet::new());
        for (signal, cell) in whole.numbered() {
            if is_within[signal as usize] {
                cells.push(signal);
                inputs.extend(
                    cell.fanins()
                        .iter()
                        .filter(|&&fanin| fanin as usize >= CONSTANTS && !is_within[fanin as usize]),
                );
            } else {
                cell.fanins().iter().for_each(|&fanin| is_read[fanin as usize] = true);
            }
        }
        let inputs: Vec<Signal> = inputs.into_iter().collect();
        let outputs = cells.iter().copied().filter(|&signal| is_read[signal as usize]).collect_vec();
        let mut part = Network::new(inputs.len());
        let mut names = whole.own_names();
        inputs.iter().enumerate().for_each(|(place, &input)| names[input as usize] = Wire::input(place));
        for (signal, cell) in whole.numbered().filter(|&(signal, _)| is_within[signal as usize]) {
            names[signal as usize] = part.add(cell.renamed(&names));
        }
        part.outputs = outputs.iter().map(|&output| names[output as usize]).collect();
        Self { whole, inputs, cells, outputs, part }
    }

    /// The whole network with another `part` in the window's place.
    pub fn replaced_by(&self, part: &Network) -> Network {
        let whole = self.whole;
        let mut is_placed = whole.cone(self.inputs.iter().copied());
        let mut joined = Network::new(whole.inputs);
        let mut names = whole.own_names();
        for (signal, cell) in whole.numbered().filter(|&(signal, _)| is_placed[signal as usize]) {
            names[signal as usize] = joined.add(cell.renamed(&names));
        }
        let inputs = self.inputs.iter().map(|&input| names[input as usize]).collect_vec();
        for (&output, wire) in self.outputs.iter().zip(joined.embed(part, &inputs)) {
            names[output as usize] = wire;
        }
        self.cells.iter().for_each(|&signal| is_placed[signal as usize] = true);
        for (signal, cell) in whole.numbered().filter(|&(signal, _)| !is_placed[signal as usize]) {
            names[signal as usize] = joined.add(cell.renamed(&names));
        }
        joined.outputs = whole.outputs.iter().map(|wire| wire.renamed(&names)).collect();
        joined
    }

    /// What the window must do for the whole network to meet a `goal`. A pattern that never stands on its inputs is a
    /// don't-care, and on the others it may give any outputs that leave the whole right.
    pub fn problem(&self, goal: &Goal, budget: &mut Budget) -> Problem {
        let changes: Vec<u128> = match self.outputs.len() {
            count @ ..=MOST_OUTPUTS_TOGETHER => (0..1 << count).collect(),
            count => [0].into_iter().chain((0..count).map(|place| 1 << place)).take(MOST_CHANGES).collect(),
        };
        let steps_in_a_change =
            goal.blocks() * (self.whole.signals() + Block::ROWS / 4) + 20 * self.whole.signals();
        budget.spend(((4 + changes.len()) * steps_in_a_change) as u64);
        let patterns = self.patterns(goal);
        let outputs = self.whole.simulate(&goal.inputs, goal.blocks());
        let relevant =
            goal.reached(|index, block| outputs[index][block]).expect("the network meets the goal");
        // For each pattern of the window's inputs, a mask of the harmless `changes`; 0 if the pattern never occurs.
        let mut harmless = vec![0u32; 1 << self.inputs.len()];
        column::rows(&relevant)
            .for_each(|row| harmless[usize::from(patterns[row])] = bits::mask(changes.len()) as u32);
        for (index, &change) in changes.iter().enumerate().skip(1) {
            let harmed = column::combine(&self.harmed_rows(change, goal, &outputs), &relevant, |a, b| a & b);
            column::rows(&harmed).for_each(|row| harmless[usize::from(patterns[row])] &= !(1 << index));
        }

        let rows =
            (0..harmless.len() as u64).filter(|&pattern| harmless[pattern as usize] != 0).collect_vec();
        budget.spend((rows.len() * (60 + 4 * self.outputs.len())) as u64);
        let mut cubes: FxHashMap<u32, Vec<Answer>> = FxHashMap::default();
        let answers = rows.iter().zip(self.part.answers(&rows)).map(|(&pattern, value)| {
            let harmless = harmless[pattern as usize];
            let cubes = cubes.entry(harmless).or_insert_with(|| {
                self.cubes_of(&bits::ones(harmless.into()).map(|index| changes[index]).collect_vec())
            });
            let changed = cubes.iter().map(|cube| Answer {
                ones: (cube.ones ^ value) & cube.care(),
                zeros: (cube.zeros ^ value) & cube.care(),
            });
            changed.collect_vec()
        });
        let answers = answers.collect_vec();
        Problem::listed(
            self.inputs.len(),
            self.outputs.len(),
            rows.into_iter().zip(answers.iter().map(Vec::as_slice)),
        )
    }

    /// What stands on its inputs in each row of a goal.
    fn patterns(&self, goal: &Goal) -> Vec<u16> {
        let outputs = self.inputs.iter().copied().map(Wire::plain).collect();
        let columns =
            Network { outputs, ..self.whole.clone() }.pruned().simulate(&goal.inputs, goal.blocks());
        let mut patterns = vec![0; goal.blocks() * Block::ROWS];
        for (place, values) in columns.iter().enumerate() {
            column::rows(values).for_each(|row| patterns[row] |= 1 << place);
        }
        patterns
    }

    /// The rows on which it does harm to invert the outputs in the mask `change`. `present` are the whole network's outputs.
    fn harmed_rows(&self, change: u128, goal: &Goal, present: &[Column]) -> Column {
        let mut part = self.part.clone();
        for (place, output) in part.outputs.iter_mut().enumerate() {
            *output = output.inverted_if(change >> place & 1 == 1);
        }
        let outputs = self.replaced_by(&part).simulate(&goal.inputs, goal.blocks());
        if !goal.is_steered() {
            return goal.wrong_rows(&outputs);
        }
        // Another answer, even a right one, may lead to rows that have not mattered so far.
        let differences =
            outputs.iter().zip(present).map(|(new, old)| column::combine(new, old, |a, b| a ^ b));
        differences
            .fold(vec![Block::NONE; goal.blocks()], |any, rows| column::combine(&any, &rows, |a, b| a | b))
    }

    /// Some `changes` of the outputs as a few answers with don't-cares. The first answer admits the first change.
    fn cubes_of(&self, changes: &[u128]) -> Vec<Answer> {
        let mut cubes: Vec<Answer> = Vec::new();
        for &change in changes {
            if cubes.len() == MOST_ANSWERS || cubes.iter().any(|cube| cube.admits(change)) {
                continue;
            }
            let mut cube = Answer::exactly(change, self.outputs.len());
            for bit in (0..self.outputs.len()).map(|place| 1u128 << place) {
                if changes.iter().all(|&member| !cube.admits(member) || changes.contains(&(member ^ bit))) {
                    cube = Answer { ones: cube.ones & !bit, zeros: cube.zeros & !bit };
                }
            }
            cubes.push(cube);
        }
        cubes
    }
}
