//! Finding arithmetic in a table, whatever the order and the polarity of its inputs and whichever outputs it keeps.
//!
//! One output is matched against every output of every [`Operation`] with as many inputs. That tells where the words are, so
//! the table's other outputs can then be looked up among the operation's.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::decompose::Decomposer;
use super::function::Function;
use super::in_order;
use super::matching::{Feeds, matching};
use super::operations::{Operation, Style};
use super::truth::Truth;
use crate::logic::{Graph, Literal, bits};
use crate::minimize::budget::Budget;

/// An output with fewer inputs is left to the search.
const FEWEST_INPUTS: usize = 5;
/// One output may be that of several operations, of which so many are kept.
const MOST_READINGS: usize = 3;
const OUTPUTS_MATCHED_ANYWAY: usize = 8;
/// So many operations that fit a sample of one output are tried on every row.
const MOST_CANDIDATES: usize = 8;
/// The most control inputs of an ALU. They are chosen from one more candidate than this.
const MOST_CONTROLS: usize = 4;

/// For each number of inputs, the operations' outputs by their [`Truth::minority`]. It is filled as it is needed.
#[derive(Default)]
pub struct Catalogue(FxHashMap<usize, FxHashMap<u32, Vec<(Operation, usize)>>>);

/// The outputs of a table as far as they have been built.
pub struct Built {
    pub outputs: Vec<Option<Literal>>,
    pub operations: Vec<Operation>,
}

/// An operation with the table's inputs on it, and the table's outputs that it then gives.
struct Reading {
    operation: Operation,
    feeds: Feeds,
    given: Vec<Given>,
}

impl Reading {
    /// `None` if it gives none of the `functions` but constants.
    fn of(operation: Operation, feeds: Feeds, functions: &[Function], budget: &mut Budget) -> Option<Self> {
        let results = tables(operation, functions[0].wires.len(), &feeds, budget)?;
        let given =
            functions.iter().enumerate().filter(|(_, function)| function.on.any() && function.off.any());
        let given = given.filter_map(|(output, function)| {
            let mut results = results.iter().enumerate();
            results.find_map(|(result, table)| {
                Some(Given { output, result, is_inverted: function.polarity_of(table)? })
            })
        });
        let given = given.collect_vec();
        (!given.is_empty()).then_some(Self { operation, feeds, given })
    }
    fn gives(&self, output: usize) -> bool {
        self.given.iter().any(|given| given.output == output)
    }
}

/// An output of the table that is a result of an operation.
#[derive(Clone, Copy)]
struct Given {
    output: usize,
    result: usize,
    is_inverted: bool,
}

/// The tables of an operation's outputs, where it reads the `feeds` among so many `inputs`.
fn tables(operation: Operation, inputs: usize, feeds: &Feeds, budget: &mut Budget) -> Option<Vec<Truth>> {
    let mut graph = Graph::default();
    let wires = graph.add_inputs(inputs);
    graph.outputs = operation.build(&mut graph, &fed(&wires, feeds), Style::First);
    budget.spend(graph.nodes().len() as u64 * (40 + (1 << inputs >> 8)))?;
    Some(Truth::of_graph(&graph))
}

fn fed(wires: &[Literal], feeds: &Feeds) -> Vec<Literal> {
    feeds.iter().map(|&(input, is_inverted)| wires[input].inverted_if(is_inverted)).collect()
}

impl Catalogue {
    /// The operations of which some output is the `target`, each with how it is fed.
    fn find(&mut self, target: &Truth, budget: &mut Budget) -> Vec<(Operation, Feeds)> {
        let inputs = target.inputs();
        let in_order = (0..inputs).map(|input| (input, false)).collect_vec();
        let by_minority = self.0.entry(inputs).or_insert_with(|| {
            let mut by_minority: FxHashMap<u32, Vec<(Operation, usize)>> = FxHashMap::default();
            for operation in Operation::all(inputs) {
                for (output, table) in
                    tables(operation, inputs, &in_order, budget).iter().flatten().enumerate()
                {
                    // An output that lacks an input is one of a narrower operation.
                    if (0..inputs).all(|input| table.flipped(input) != *table) {
                        by_minority.entry(table.minority()).or_default().push((operation, output));
                    }
                }
            }
            by_minority
        });
        let candidates = by_minority.get(&target.minority()).map_or(&[][..], Vec::as_slice);
        let found = candidates.chunk_by(|a, b| a.0 == b.0).filter_map(|candidates| {
            let operation = candidates[0].0;
            let models = tables(operation, inputs, &in_order, budget)?;
            let feeds =
                candidates.iter().find_map(|&(_, output)| matching(target, &models[output], budget))?;
            Some((operation, feeds))
        });
        found.take(MOST_READINGS).collect()
    }

    /// The readings that matching the widest of some `functions` leads to. One output may fit in several ways, as a remainder
    /// does with its inputs exchanged, so a few are matched even if they are given already.
    fn readings(&mut self, functions: &[Function], budget: &mut Budget) -> Vec<Reading> {
        // Don't-cares are taken as 0, which is also one of the answers to a division by 0.
        let narrow = functions
            .iter()
            .map(|function| Function::exactly(function.wires.clone(), function.on.clone()).on_its_support());
        // A product of literals is the output of many operations, and tells of none.
        let telling = narrow
            .enumerate()
            .filter(|(_, (narrow, support))| support.len() >= FEWEST_INPUTS && !narrow.on.is_product());
        let telling = telling.sorted_by_key(|(_, (_, support))| Reverse(support.len())).collect_vec();
        let used =
            telling.iter().flat_map(|(_, (_, support))| support).copied().sorted().dedup().collect_vec();
        let mut readings: Vec<Reading> = Vec::new();
        for (rank, (output, (narrow, support))) in telling.iter().enumerate() {
            if readings.iter().any(|reading| telling.iter().all(|&(output, _)| reading.gives(output))) {
                break;
            }
            if rank >= OUTPUTS_MATCHED_ANYWAY && readings.iter().any(|reading| reading.gives(*output)) {
                continue;
            }
            let matched = self.find(&narrow.on, budget).into_iter().map(|(operation, feeds)| {
                (
                    operation,
                    feeds.into_iter().map(|(input, is_inverted)| (support[input], is_inverted)).collect(),
                )
            });
            let mut found: Vec<(Operation, Feeds)> = matched.collect();
            // Of all the ways in which an output fits, the order that the inputs stand in is the likeliest to fit the others.
            let is_worth_a_look = if functions[*output].has_dont_cares() {
                found.is_empty()
            } else {
                !found.is_empty() && rank == 0
            };
            if is_worth_a_look && rank < OUTPUTS_MATCHED_ANYWAY {
                found.extend(in_order::candidates(&functions[*output], &used, budget));
            }
            readings.extend(
                found
                    .into_iter()
                    .take(MOST_CANDIDATES)
                    .filter_map(|(operation, feeds)| Reading::of(operation, feeds, functions, budget)),
            );
        }
        readings
    }

    /// Builds those of some `functions` of the same signals that are arithmetic, and those that follow from these.
    pub fn build(
        &mut self,
        decomposer: &mut Decomposer,
        functions: &[Function],
        style: Style,
    ) -> Option<Built> {
        let wires = &functions.first()?.wires;
        let mut built = Built { outputs: vec![None; functions.len()], operations: Vec::new() };
        let mut results = Vec::new();
        decomposer.budget.spend((functions.len() as u64) << wires.len().saturating_sub(1))?;
        let mut readings = self.readings(functions, decomposer.budget);
        while let Some(best) = readings.iter().position_min_by_key(|reading| Reverse(reading.given.len())) {
            let Reading { operation, feeds, given } = readings.remove(best);
            let literals = operation.build(decomposer.graph, &fed(wires, &feeds), style);
            let tables = tables(operation, wires.len(), &feeds, decomposer.budget)?;
            for Given { output, result, is_inverted } in given {
                built.outputs[output] = Some(literals[result].inverted_if(is_inverted));
                results.push((literals[result], tables[result].clone()));
            }
            built.operations.push(operation);
            readings
                .iter_mut()
                .for_each(|reading| reading.given.retain(|given| built.outputs[given.output].is_none()));
            readings.retain(|reading| !reading.given.is_empty());
        }
        for (output, function) in built.outputs.iter_mut().zip(functions) {
            let flag = output.is_none().then(|| of_results(function, &results, decomposer.budget)).flatten();
            *output = output.or_else(|| decomposer.build(&flag?));
        }
        Some(built)
    }
}

/// A function in terms of some `results`, if those decide it, as they do a zero flag or the segments of a display.
fn of_results(function: &Function, results: &[(Literal, Truth)], budget: &mut Budget) -> Option<Function> {
    let inputs = function.wires.len();
    (1..inputs).contains(&results.len()).then_some(())?;
    let mut values = vec![None; 1 << results.len()];
    for row in (0..1 << inputs).filter(|&row| function.on.get(row) || function.off.get(row)) {
        budget.spend(results.len() as u64)?;
        let result =
            results.iter().rev().fold(0, |result, (_, table)| result << 1 | usize::from(table.get(row)));
        let value = function.on.get(row);
        (*values[result].get_or_insert(value) == value).then_some(())?;
    }
    let [on, off] =
        [true, false].map(|value| Truth::of_rows(results.len(), |result| values[result] == Some(value)));
    Some(Function { wires: results.iter().map(|&(literal, _)| literal).collect(), on, off })
}

/// Sets of inputs that may choose an operation, the smallest first. Such an input greatly changes how much the others matter.
pub fn likely_controls(functions: &[Function], budget: &mut Budget) -> Option<Vec<Vec<usize>>> {
    let inputs = functions.first()?.wires.len();
    let lines = (0..inputs).map(|input| Truth::input(inputs, input)).collect_vec();
    let mut changes = vec![0; inputs];
    for (function, other) in itertools::iproduct!(functions, 0..inputs) {
        budget.spend(function.on.steps() * 3 * inputs as u64)?;
        let deciding = function.on.derivative(other);
        let influence = deciding.count();
        for (change, line) in changes.iter_mut().zip(&lines) {
            *change += u64::from(influence.abs_diff(2 * (&deciding & line).count()));
        }
    }
    let most_first = (0..inputs).sorted_by_key(|&input| Reverse(changes[input]));
    let most = MOST_CONTROLS.min(inputs.saturating_sub(FEWEST_INPUTS + 1));
    Some(
        most_first.take(MOST_CONTROLS + 1).powerset().filter(|set| (1..=most).contains(&set.len())).collect(),
    )
}

/// The row in which only some `controls` may be 1, and spell a `number`.
pub fn row_of(controls: &[usize], number: usize) -> usize {
    bits::ones(number as u64).map(|place| 1 << controls[place]).sum()
}
