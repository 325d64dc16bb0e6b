//! Judging an array by the software automaton.

use std::rc::Rc;

use itertools::Itertools;

use super::Array;
use super::row::Row;
use super::world::advance;
use crate::error::Result;
use crate::logic::Vectors;
use crate::verify::{Exam, Judge};

/// The widest neighbourhood of which every value is tried.
const WIDEST_WINDOW: usize = 12;

impl Array {
    pub(super) fn after(self, row: &Row, steps: u64) -> Row {
        advance(self.rule, row, self.edge, steps * self.depth as u64)
    }

    fn complaint(self, before: &Row, action: &str, expected: &Row, output: &[u64]) -> Option<String> {
        (expected.words() != output).then(|| {
            let got = Row::from_words(output.into(), self.width);
            let at = (0..self.width).find(|&at| got.get(at) != expected.get(at)).unwrap_or(0);
            let first = at.saturating_sub(32);
            let [before, expected, got] = [before, expected, &got].map(|row| Row::gather(first as i64, (self.width - first).min(64), |x| row.word_at(x)));
            format!("Cell {at} is wrong after {action}. From cell {first} on:\n  before:   {before}\n  expected: {expected}\n  got:      {got}")
        })
    }

    /// Rows that show each cell every value of its `size` neighbours. Those at the seam of a ring get theirs
    /// from a second set, whose own seam is in the middle.
    fn windows(self, size: usize) -> impl Iterator<Item = Row> {
        let width = self.width;
        itertools::iproduct!([0, width / 2], 0..1usize << size).map(move |(seam, value)| {
            (0..width).map(|at| value >> ((at + seam) % width % size) & 1 == 1).collect()
        })
    }

    /// For neighbourhoods too wide for that: a single zero among ones at every place, and every short window.
    fn sparse(self, size: usize) -> impl Iterator<Item = Row> {
        let holes = (0..=size).map(move |hole| (0..self.width).map(|at| at % (size + 1) != hole).collect());
        holes.chain(self.windows(4))
    }
}

pub fn step(array: Array) -> Judge {
    Rc::new(move |exam| {
        let inputs = exam.sweep();
        exam.check(&inputs, |input, output| {
            let row = Row::from_words(input.into(), array.width);
            array.complaint(&row, "a step", &array.after(&row, 1), output)
        })
    })
}

/// Reset (active low), load and step.
type Controls = [u64; 3];
const RESET: Controls = [0, 1, 1];
const LOAD: Controls = [1, 1, 0];
const STEP: Controls = [1, 0, 1];
const HOLD: Controls = [1, 0, 0];

pub fn registered(array: Array) -> Judge {
    Rc::new(move |exam| {
        let (width, budget) = (array.width, exam.budget);
        let spread = array.rule.reach().0 + array.rule.reach().1;
        let size = [array.depth * spread + 1, spread + 1]
            .into_iter()
            .find(|&size| size <= WIDEST_WINDOW && 2 << size <= budget / 4);
        exam.exhaustive = width <= 16.max(2 * size.unwrap_or(0)).min(20) && 4 << width <= budget;
        let rows: Box<dyn Iterator<Item = Row>> = match size {
            _ if exam.exhaustive => {
                Box::new((0..1 << width).map(|number| Row::from_words(vec![number], width)))
            }
            Some(size) => Box::new(array.windows(size)),
            None => Box::new(array.sparse(spread + 1)),
        };
        let covered = exam.exhaustive || size.is_some_and(|size| width >= 2 * size);
        exam.report.set("every_neighbourhood", covered).say(match (exam.exhaustive, covered) {
            (true, _) => "Every row is loaded, held and stepped; seeded runs follow.",
            (_, true) => "Every cell sees every neighbourhood; seeded runs with load, hold and reset follow.",
            _ => {
                "Each cell sees a sample of its neighbourhoods; seeded runs with load, hold and reset follow."
            }
        });
        for batch in &rows.chunks(1024) {
            let other = |row: &Row| row.cells().map(|alive| !alive).collect::<Row>();
            run(
                array,
                exam,
                batch
                    .flat_map(|row| [(LOAD, row.clone()), (HOLD, other(&row)), (STEP, other(&row))])
                    .collect(),
            )?;
        }
        // Long runs, then a busier mixture of all eight settings of the controls.
        let length = (budget / 8).min((1 << 24) / (width * array.depth)).min(1 << 14);
        for calm in [512, 2] {
            let vector = |at: usize| {
                let controls = if at == 0 {
                    LOAD
                } else if exam.rng.usize(..calm) == 0 {
                    [0; 3].map(|_| exam.rng.u64(..2))
                } else {
                    STEP
                };
                (controls, Row::from_words(exam.random(width), width))
            };
            let script = (0..length).map(vector).collect();
            run(array, exam, script)?;
        }
        Ok(())
    })
}

/// Resets the array and plays a script to it.
fn run(array: Array, exam: &mut Exam, script: Vec<(Controls, Row)>) -> Result<()> {
    let mut row = Row::from_words(Vec::new(), array.width);
    let vectors = std::iter::once((RESET, row.clone()))
        .chain(script)
        .map(|(controls, row)| [&controls, row.words()].concat());
    let inputs = Vectors::of(&exam.interface.inputs, vectors);
    exam.check(&inputs, |input, output| {
        let (action, expected) = match input {
            [0, ..] => ("a reset", Row::from_words(Vec::new(), array.width)),
            [_, 1, _, given @ ..] => ("a load", Row::from_words(given.into(), array.width)),
            [_, _, 1, ..] => ("a step", array.after(&row, 1)),
            _ => ("a hold", row.clone()),
        };
        let before = std::mem::replace(&mut row, expected);
        array.complaint(&before, action, &row, output)
    })
}
