//! What a network must answer, first as rows and then as columns of bits.

use std::sync::Arc;

use itertools::Itertools;

use super::column::{self, Block, CareSet, Column};
use crate::spec::{Answer, Answers, Steering};

/// The inputs that matter, with what may be answered to each. Any other input may get any answer.
pub struct Problem {
    /// The number of input bits, at most 64.
    pub inputs: usize,
    /// The number of output bits, at most 128.
    pub outputs: usize,
    pub rows: Vec<u64>,
    pub answers: Answers,
    pub steering: Option<Steering>,
}

/// Some of a problem's rows, as columns.
#[derive(Clone)]
pub struct Goal {
    pub problem: Arc<Problem>,
    /// The problem's number for each row. Those with the most answers come first.
    pub rows: Vec<u32>,
    pub inputs: Vec<Column>,
    /// The rows that matter.
    pub relevant: Column,
    /// The first answer of each row, the second of those that have one, and so on.
    choices: Vec<Choice>,
    /// With steering, the place here of each of the problem's rows.
    places: Vec<u32>,
}

#[derive(Clone)]
struct Choice {
    /// The rows that offer this answer. The column ends with the last block that has any.
    offered: Column,
    /// For each output, the care sets of this answer.
    care_sets: Vec<Vec<CareSet>>,
}

impl Goal {
    pub fn whole(problem: &Arc<Problem>) -> Self {
        Self::of(problem, (0..problem.rows.len() as u32).collect())
    }

    pub fn of(problem: &Arc<Problem>, mut rows: Vec<u32>) -> Self {
        // In a random order, the first block already rules most signals out.
        crate::base::Rng::with_seed(0).shuffle(&mut rows);
        rows.sort_by_key(|&row| std::cmp::Reverse(problem.answers.get(row as usize).len()));
        let mut goal = Self {
            problem: problem.clone(),
            rows: Vec::new(),
            inputs: vec![vec![Block::NONE]; problem.inputs],
            relevant: vec![Block::NONE],
            choices: vec![Choice::new(problem.outputs)],
            places: Vec::new(),
        };
        rows.iter().for_each(|&row| goal.push(row, problem.answers.get(row as usize)));
        if problem.steering.is_some() {
            goal.places = (0..rows.len() as u32).sorted_by_key(|&place| rows[place as usize]).collect();
        }
        goal
    }

    /// Adds a row of the problem, with some of its answers.
    pub fn push(&mut self, row: u32, answers: &[Answer]) {
        let place = self.rows.len();
        let blocks = place / Block::ROWS + 1;
        self.rows.push(row);
        let input = self.problem.rows[row as usize];
        for (bit, column) in self.inputs.iter_mut().enumerate() {
            column.resize(blocks, Block::NONE);
            if input >> bit & 1 == 1 {
                column::set(column, place);
            }
        }
        self.relevant.resize(blocks, Block::NONE);
        column::set(&mut self.relevant, place);
        self.choices.resize_with(self.choices.len().max(answers.len()), || Choice::new(self.problem.outputs));
        for (Choice { offered, care_sets }, answer) in self.choices.iter_mut().zip(answers) {
            offered.resize(blocks, Block::NONE);
            column::set(offered, place);
            for (bit, care_sets) in care_sets.iter_mut().enumerate() {
                care_sets.resize(blocks, CareSet::default());
                let CareSet { on, off } = &mut care_sets[blocks - 1];
                for (mask, block) in [(answer.ones, on), (answer.zeros, off)] {
                    if mask >> bit & 1 == 1 {
                        column::set(std::slice::from_mut(block), place % Block::ROWS);
                    }
                }
            }
        }
    }

    pub fn blocks(&self) -> usize {
        self.relevant.len()
    }

    pub fn outputs(&self) -> usize {
        self.problem.outputs
    }

    pub fn is_steered(&self) -> bool {
        self.problem.steering.is_some()
    }

    /// Finds the rows on which the outputs are wrong, whether those rows matter or not. `output` gives one block of one
    /// output. Where a row has only one answer, only the `suspects` among the outputs are looked at.
    #[inline(always)]
    pub fn find_wrong(
        &self,
        output: impl Fn(usize, usize) -> Block,
        suspects: &[usize],
        wrong: &mut [Block],
    ) {
        let chosen = self.choices.get(1).map_or(0, |second| second.offered.len());
        wrong[..chosen].fill(Block::ALL);
        wrong[chosen..].fill(Block::NONE);
        for Choice { offered, care_sets } in &self.choices {
            for (block, &offered) in offered.iter().enumerate().take(chosen) {
                let mut missed = !offered;
                for (index, care_sets) in care_sets.iter().enumerate() {
                    missed = missed | output(index, block).select(care_sets[block].off, care_sets[block].on);
                }
                wrong[block] = wrong[block] & missed;
            }
        }
        for &index in suspects {
            for (block, care_set) in self.choices[0].care_sets[index].iter().enumerate().skip(chosen) {
                wrong[block] = wrong[block] | output(index, block).select(care_set.off, care_set.on);
            }
        }
    }

    /// The rows that matter and on which the outputs are wrong.
    #[inline(always)]
    pub fn wrong_rows(&self, outputs: &[Column]) -> Column {
        let mut wrong = vec![Block::NONE; self.blocks()];
        self.find_wrong(|index, block| outputs[index][block], &(0..outputs.len()).collect_vec(), &mut wrong);
        column::combine(&wrong, &self.relevant, |wrong, relevant| wrong & relevant)
    }

    /// The answer that the outputs give on a row, with its number among that row's; `None` if they are wrong there.
    pub fn given(&self, place: usize, output: impl Fn(usize, usize) -> Block) -> Option<(usize, Answer)> {
        let mut value = 0;
        for index in 0..self.outputs() {
            value |=
                u128::from(column::get(&[output(index, place / Block::ROWS)], place % Block::ROWS)) << index;
        }
        self.problem
            .answers
            .get(self.rows[place] as usize)
            .iter()
            .copied()
            .find_position(|answer| answer.admits(value))
    }

    /// The rows that these outputs lead to; `None` if they are wrong on one of those.
    pub fn reached(&self, output: impl Fn(usize, usize) -> Block + Copy) -> Option<Column> {
        let Some(Steering { first_rows, next_rows }) = &self.problem.steering else {
            return Some(self.relevant.clone());
        };
        let mut reached = vec![Block::NONE; self.blocks()];
        let mut waiting = first_rows.clone();
        while let Some(row) = waiting.pop() {
            let place = self.places[row as usize] as usize;
            if !column::get(&reached, place) {
                column::set(&mut reached, place);
                waiting.extend(&next_rows[row as usize][self.given(place, output)?.0]);
            }
        }
        Some(reached)
    }

    /// What the next output must be, given the values of the `earlier` ones.
    pub fn care_sets_after(&self, earlier: &[Column]) -> Vec<CareSet> {
        let mut care_sets = self.relevant.iter().map(|&rows| CareSet { on: rows, off: rows }).collect_vec();
        for Choice { offered, care_sets: own } in &self.choices {
            for (block, &offered) in offered.iter().enumerate() {
                let misses = earlier
                    .iter()
                    .zip(own)
                    .map(|(value, own)| value[block].select(own[block].off, own[block].on));
                let closed = misses.fold(!offered, |closed, miss| closed | miss);
                let next = own[earlier.len()][block];
                care_sets[block] = CareSet {
                    on: care_sets[block].on & (closed | next.on),
                    off: care_sets[block].off & (closed | next.off),
                };
            }
        }
        care_sets
    }
}

impl Choice {
    fn new(outputs: usize) -> Self {
        Self { offered: vec![Block::NONE], care_sets: vec![vec![CareSet::default()]; outputs] }
    }
}
