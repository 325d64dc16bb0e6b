//! What an array must do, from the rule's definition; and rows that are worth trying on it.

use std::sync::Arc;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::Array;
use crate::base::{Report, Rng};
use crate::designs::array::{HOLD, LOAD, STEP, action, script};
use crate::logic::{Graph, Interface, Literal, Port, bits};
use crate::solvers::cellular::{Edge, Row, Rule};
use crate::spec::{Behaviour, Hints, Reference, Spec, Stimulus, WrongAnswer};

/// The widest neighbourhood of which every value is tried.
const WIDEST_WINDOW: usize = 12;

/// One step, with no clock.
pub fn step(array: Array) -> Spec {
    let mut graph = Graph::default();
    let row = graph.add_inputs(array.width);
    graph.outputs = next_row(&mut graph, array, row);
    let interface =
        Interface::clockless(vec![Port::new("row_i", array.width)], vec![Port::new("row_o", array.width)]);
    Spec::new(interface, Behaviour::Reference(Arc::new(Reference::exact(graph)))).with_hints(Step(array))
}

/// The row in a register that can be cleared, loaded, stepped and held.
pub fn registered(array: Array) -> Spec {
    array.register().spec(|graph, row| next_row(graph, array, row)).with_hints(Registered(array))
}

fn next_row(graph: &mut Graph, array: Array, mut row: Vec<Literal>) -> Vec<Literal> {
    let width = array.width as i64;
    for _ in 0..array.depth {
        let cells = (0..width).map(|x| {
            let seen = array.rule.offsets().map(|offset| match array.edge {
                Edge::Zero if !(0..width).contains(&(x + offset)) => Literal::FALSE,
                _ => row[(x + offset).rem_euclid(width) as usize],
            });
            next_cell(graph, array.rule, &seen.collect_vec())
        });
        row = cells.collect();
    }
    row
}

/// A cell's next value as gates. `seen` is its neighbourhood from left to right.
fn next_cell(graph: &mut Graph, rule: Rule, seen: &[Literal]) -> Literal {
    match rule {
        // Wolfram's numbering has the left neighbour as its highest bit.
        Rule::Elementary(number) => graph.function(&[seen[2], seen[1], seen[0]], number.into()),
        Rule::Larsson(_) => {
            let both_zero = graph.and(!seen[rule.left() - 1], !seen[rule.left()]);
            let all_one = graph.all(seen);
            !graph.or(both_zero, all_one)
        }
    }
}

impl Array {
    /// Where a row differs from the right one, with the cells around that place.
    fn complaint(self, before: &[u64], action: &str, wrong: &WrongAnswer) -> Option<String> {
        let rows = [before, &wrong.allowed.first()?.value, &wrong.output]
            .map(|words| Row::from_words(words.into(), self.width));
        let cell = (0..self.width).find(|&cell| rows[1].get(cell) != rows[2].get(cell))?;
        let first = cell.saturating_sub(32);
        let [before, expected, got] =
            rows.map(|row| Row::gather(first as i64, (self.width - first).min(64), |x| row.word_at(x)));
        Some(format!(
            "Cell {cell} is wrong after {action}. From cell {first} on:\n  before:   {before}\n  expected: {expected}\n  got:      {got}"
        ))
    }

    /// Rows that show each cell every value of its `size` neighbours. Those at the seam of a ring get theirs
    /// from a second set, whose own seam is in the middle.
    fn windows(self, size: usize) -> Vec<Row> {
        let width = self.width;
        let rows = itertools::iproduct!([0, width / 2], 0..1usize << size);
        rows.map(|(seam, value)| {
            (0..width).map(|cell| value >> ((cell + seam) % width % size) & 1 == 1).collect()
        })
        .collect()
    }

    /// Test rows for a neighbourhood too wide to try every value: a single zero among ones at every place, and every short window.
    fn holes(self, size: usize) -> Vec<Row> {
        let holes = (0..=size).map(|hole| (0..self.width).map(|cell| cell % (size + 1) != hole).collect());
        holes.chain(self.windows(4)).collect()
    }
}

struct Step(Array);

impl Hints for Step {
    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        self.0.complaint(&wrong.input, "a step", wrong)
    }
}

struct Registered(Array);

impl Hints for Registered {
    fn stimulus(&self, budget: usize, rng: &mut Rng) -> Option<Stimulus> {
        /// The seeded runs are cut to about this many updates of a cell by one neighbour.
        const MOST_WORK: usize = 1 << 23;
        let array @ Array { rule, width, depth, .. } = self.0;
        let spread = rule.left() + rule.right();
        let sizes = [depth * spread + 1, spread + 1];
        let size = sizes.into_iter().find(|&size| size <= WIDEST_WINDOW && 2 << size <= budget / 4);
        let every_row = width < 2 * size.unwrap_or(0) && 4 << width <= budget;
        let mut rows = match size {
            _ if every_row => (0..1 << width).map(|number| Row::from_words(vec![number], width)).collect(),
            Some(size) => array.windows(size),
            None => array.holes(spread + 1),
        };
        let length = (MOST_WORK / (width * depth * spread)).min(budget / 8).clamp(4, 1 << 14);
        if size.is_none() {
            rows.truncate(length);
        }
        // While a row is held and stepped, its complement waits on the inputs.
        let visits = rows.iter().flat_map(|row| {
            let other = bits::pack(row.cells().map(|alive| !alive));
            [(LOAD, row.words().to_vec()), (HOLD, other.clone()), (STEP, other)]
        });
        let mut batches = vec![script(width, visits)];
        // Long runs, then a busier mixture of all eight settings of the controls.
        for one_in in [512, 2] {
            let steps = (0..length).map(|index| match index {
                0 => (LOAD, bits::random(rng, width)),
                _ => (if rng.usize(..one_in) == 0 { rng.u64(..8) } else { STEP }, bits::random(rng, width)),
            });
            batches.push(script(width, steps));
        }
        let complete = every_row || size.is_some_and(|size| width >= 2 * size);
        Some(Stimulus { batches, reach: Some(Report::of(&Neighbourhoods { every_neighbourhood: complete })) })
    }

    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        self.0.complaint(wrong.state.as_ref()?, action(&wrong.input), wrong)
    }
}

#[derive(Serialize, Display)]
#[display("{}; seeded runs with load, hold and reset follow.", if *every_neighbourhood { "Every cell sees every neighbourhood" } else { "Each cell sees a sample of its neighbourhoods" })]
struct Neighbourhoods {
    every_neighbourhood: bool,
}
