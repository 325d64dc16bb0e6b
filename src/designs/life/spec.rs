//! What the hardware must do, from the rule by which the software runs; and fields that are worth trying on it.

use std::sync::Arc;

use itertools::Itertools;

use super::Setting;
use super::circuit::PORTS;
use crate::base::Rng;
use crate::designs::array::{LOAD, STEP, action, script};
use crate::logic::{Graph, Interface, Literal, Port, bits};
use crate::solvers::life::{Edge, Rule, Size, Universe};
use crate::spec::{Behaviour, Hints, Reference, Spec, Stimulus, WrongAnswer};

/// The place of a cell itself among the nine that it sees.
const MIDDLE: usize = 4;

fn clockless(inputs: Vec<Port>, output: Port, graph: Graph) -> Spec {
    Spec::new(
        Interface::clockless(inputs, vec![output]),
        Behaviour::Reference(Arc::new(Reference::exact(graph))),
    )
}

pub fn cell(rule: Rule) -> Spec {
    let mut graph = Graph::default();
    let seen = graph.add_inputs(PORTS.len());
    graph.outputs = vec![next_cell(&mut graph, rule, seen)];
    clockless(PORTS.map(|name| Port::new(name, 1)).into(), Port::new("next_o", 1), graph)
}

/// One generation, with no clock.
pub fn step(universe: Universe) -> Spec {
    let count = universe.size.cells();
    let mut graph = Graph::default();
    let cells = graph.add_inputs(count);
    graph.outputs = next_field(&mut graph, universe, &cells);
    clockless(vec![Port::new("cells_i", count)], Port::new("cells_o", count), graph)
        .with_hints(Step(universe.size))
}

pub fn registered(setting: &Setting) -> Spec {
    let universe = setting.universe;
    setting
        .register()
        .spec(|graph, cells| next_field(graph, universe, &cells))
        .with_hints(Registered(universe.size))
}

fn next_field(graph: &mut Graph, Universe { rule, size, edge }: Universe, cells: &[Literal]) -> Vec<Literal> {
    let [width, height] = [size.width, size.height].map(|side| side as i64);
    let at = |x: i64, y: i64| match edge {
        Edge::Dead if !(0..width).contains(&x) || !(0..height).contains(&y) => Literal::FALSE,
        _ => cells[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize],
    };
    let next = itertools::iproduct!(0..height, 0..width).map(|(y, x)| {
        let seen = itertools::iproduct!(y - 1..=y + 1, x - 1..=x + 1).map(|(y, x)| at(x, y));
        next_cell(graph, rule, seen.collect())
    });
    next.collect()
}

/// A cell's next value as a decision diagram, which shares nothing with the adders of the circuit.
fn next_cell(graph: &mut Graph, rule: Rule, mut seen: Vec<Literal>) -> Literal {
    let own = seen.remove(MIDDLE);
    // Entry n is the outcome if n of the neighbours that have not been looked at yet are alive.
    let outcomes = (0..=Rule::NEIGHBOURS).map(|count| {
        let [survives, is_born] = [true, false].map(|is_alive| Literal::constant(rule.next(is_alive, count)));
        graph.mux(own, survives, is_born)
    });
    let mut outcomes = outcomes.collect_vec();
    for neighbour in seen {
        outcomes = outcomes
            .iter()
            .tuple_windows()
            .map(|(&dead, &alive)| graph.mux(neighbour, alive, dead))
            .collect();
    }
    outcomes[0]
}

/// Which cell is wrong, with the cells around it `before` the `action`.
fn complaint(size: Size, before: &[u64], action: &str, wrong: &WrongAnswer) -> Option<String> {
    let expected = &wrong.allowed.first()?.value;
    let cell = (0..size.cells()).find(|&cell| bits::bit(expected, cell) != bits::bit(&wrong.output, cell))?;
    let (column, row) = (cell % size.width, cell / size.width);
    let around = |middle: usize, side: usize| middle.saturating_sub(2)..side.min(middle + 3);
    let [before, expected, got] = [before, expected, &wrong.output].map(|cells| {
        let mark = |x: usize, y: usize| if bits::bit(cells, y * size.width + x) { '#' } else { '.' };
        around(row, size.height).map(|y| around(column, size.width).map(|x| mark(x, y)).join("")).join(" ")
    });
    Some(format!(
        "The cell in column {column} of row {row} is wrong after {action}. The rows around it:\n  \
         before:   {before}\n  expected: {expected}\n  got:      {got}"
    ))
}

struct Step(Size);

impl Hints for Step {
    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        complaint(self.0, &wrong.input, "a step", wrong)
    }
}

struct Registered(Size);

impl Hints for Registered {
    /// Fields of noise that each run for a few generations, and then a mixture of all settings of the controls.
    fn stimulus(&self, budget: usize, rng: &mut Rng) -> Option<Stimulus> {
        /// Each batch is cut to about this many updates of a cell.
        const MOST_WORK: usize = 1 << 20;
        const GENERATIONS: usize = 8;
        let Size { width, height } = self.0;
        let round = height + GENERATIONS;
        let length = (MOST_WORK / self.0.cells()).min(budget / 4).min(1 << 14).max(round);
        let mut batch = |controls: &dyn Fn(usize, &mut Rng) -> u64| {
            script(width, (0..length).map(|index| (controls(index, rng), bits::random(rng, width))))
        };
        let runs = batch(&|index, _| if index % round < height { LOAD } else { STEP });
        let mixture = batch(&|_, rng| if rng.bool() { rng.u64(..8) } else { LOAD });
        Some(Stimulus { batches: vec![runs, mixture], reach: None })
    }

    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        complaint(self.0, wrong.state.as_ref()?, action(&wrong.input), wrong)
    }
}
