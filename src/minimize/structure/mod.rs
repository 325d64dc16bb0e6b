//! Starts that find the structure of a bare table. A search can polish a circuit, but seldom comes upon another plan.

mod adders;
mod decompose;
mod diagram;
mod function;
mod in_order;
mod matching;
mod operations;
mod sbox;
#[cfg(test)]
mod tests;
mod truth;
mod weighted;
mod words;

use itertools::Itertools;
use rayon::prelude::*;

use super::budget::Budget;
use super::goal::Problem;
use super::graphs::network_of;
use super::starts::Start;
use crate::base::Rng;
use crate::logic::{Graph, Literal};
use crate::spec::{Answer, TruthTable};
use decompose::Decomposer;
use function::Function;
use operations::{Operation, Style};
use truth::Truth;
use weighted::Levels;
use words::Catalogue;

/// A table that lists fewer than one row in so many is mostly don't-cares, which hide its structure.
const SPARSEST: usize = 8;
const FEWEST_OUTPUTS_OF_AN_ALU: usize = 4;
/// So many sets of weights are built.
const WEIGHTED_SUMS: usize = 2;
const MOST_STEPS_OF_SIFTING: u64 = 400_000_000;

/// A table's outputs as functions of the inputs of a graph.
pub struct Table {
    /// It has the inputs and nothing else.
    graph: Graph,
    functions: Vec<Function>,
    /// No start may have more nodes.
    most_nodes: usize,
}

type Finder = fn(&Table, &mut Budget, &mut Rng) -> Vec<Start>;

impl Table {
    /// `None` unless the problem is a function that a table can hold.
    pub fn of(problem: &Problem, most_nodes: usize) -> Option<Self> {
        let is_function =
            problem.steering.is_none() && problem.answers.iter().all(|answers| answers.len() == 1);
        let fits = (1..=TruthTable::MOST_INPUTS).contains(&problem.inputs) && problem.outputs > 0;
        (is_function && fits && problem.rows.len() * SPARSEST >= 1 << problem.inputs)
            .then(|| Self::of_first_answers(problem, most_nodes))
    }

    /// The function that gives each row its first answer.
    pub fn of_first_answers(problem: &Problem, most_nodes: usize) -> Self {
        let mut rows = vec![Answer::ANY; 1 << problem.inputs];
        for (&row, answers) in problem.rows.iter().zip(problem.answers.iter()) {
            rows[row as usize] = answers[0];
        }
        let mut graph = Graph::default();
        let wires = graph.add_inputs(problem.inputs);
        let functions = (0..problem.outputs).map(|output| Function {
            wires: wires.clone(),
            on: Truth::of_rows(problem.inputs, |row| rows[row].ones >> output & 1 == 1),
            off: Truth::of_rows(problem.inputs, |row| rows[row].zeros >> output & 1 == 1),
        });
        Self { functions: functions.collect(), graph, most_nodes }
    }

    /// Every start that is found. Each kind of structure is looked for in at most so many `steps`.
    pub fn starts(&self, steps: u64, random: &mut Rng) -> Vec<Start> {
        let finders: [Finder; 5] =
            [Self::arithmetic, Self::weighted_sums, Self::sbox, Self::decompositions, Self::diagrams];
        let runs = finders.map(|finder| (finder, random.fork()));
        runs.into_par_iter()
            .flat_map_iter(|(finder, mut random)| finder(self, &mut Budget::new(steps), &mut random))
            .collect()
    }

    pub fn decomposition(&self, budget: &mut Budget, random: &mut Rng) -> Option<Start> {
        self.start(budget, random, |decomposer| {
            let outputs = self.functions.iter().map(|function| decomposer.build(function));
            Some((outputs.collect::<Option<_>>()?, "a decomposition".into()))
        })
    }

    /// The start whose outputs `build` gives, with the words for it.
    fn start(
        &self,
        budget: &mut Budget,
        random: &mut Rng,
        build: impl FnOnce(&mut Decomposer) -> Option<(Vec<Literal>, String)>,
    ) -> Option<Start> {
        let mut graph = self.graph.clone();
        let (outputs, origin) = build(&mut Decomposer::new(&mut graph, self.most_nodes, budget, random))?;
        graph.outputs = outputs;
        Some(Start { network: network_of(&graph), origin })
    }

    fn decompositions(&self, budget: &mut Budget, random: &mut Rng) -> Vec<Start> {
        let found = (0..4).map_while(|_| self.decomposition(budget, random));
        found.k_smallest_by_key(2, |start| start.network.cells.len()).collect()
    }

    /// One sifted from the order of the inputs' influence, and one from their own.
    fn diagrams(&self, budget: &mut Budget, random: &mut Rng) -> Vec<Start> {
        let tables = self.functions.iter().map(|function| function.on.clone()).collect_vec();
        let first_orders = [diagram::by_influence(&tables), (0..self.graph.inputs().len()).collect()];
        let steps = budget.left().min(MOST_STEPS_OF_SIFTING) / 2;
        let orders =
            first_orders.map(|order| diagram::sifted(&tables, order, &mut Budget::new(steps), random));
        let starts = orders.iter().filter_map(|order| {
            let mut graph = self.graph.clone();
            graph.outputs = diagram::build(&mut graph, &tables, order, self.most_nodes)?;
            Some(Start { network: network_of(&graph), origin: "a sifted decision diagram".into() })
        });
        starts.collect()
    }

    fn sbox(&self, _budget: &mut Budget, random: &mut Rng) -> Vec<Start> {
        let graphs = (0..2).map_while(|_| sbox::build(&self.functions, random));
        graphs
            .map(|graph| Start {
                network: network_of(&graph),
                origin: "an inversion in a finite field".into(),
            })
            .collect()
    }

    fn weighted_sums(&self, budget: &mut Budget, random: &mut Rng) -> Vec<Start> {
        let Some(levels) =
            Levels::of(self.functions.iter()).or_else(|| Levels::of(self.functions.iter().rev()))
        else {
            return Vec::new();
        };
        let found = levels.weights(&mut Budget::new(budget.left() / 2), random);
        let starts = found.iter().take(WEIGHTED_SUMS).enumerate().filter_map(|(index, weights)| {
            self.start(budget, random, |decomposer| {
                Some((
                    levels.build(decomposer, &self.functions, weights, index % 2 == 1)?,
                    "a weighted sum".into(),
                ))
            })
        });
        starts.collect()
    }

    /// One operation in each style, or else the smallest ALUs.
    fn arithmetic(&self, budget: &mut Budget, random: &mut Rng) -> Vec<Start> {
        let mut catalogue = Catalogue::default();
        let mut in_styles = |controls: &[usize], budget: &mut Budget| {
            let starts = [Style::First, Style::Second].into_iter().map_while(|style| {
                self.start(budget, random, |decomposer| self.alu(decomposer, &mut catalogue, controls, style))
            });
            starts.collect_vec()
        };
        let plain = in_styles(&[], budget);
        if !plain.is_empty() || self.functions.len() < FEWEST_OUTPUTS_OF_AN_ALU {
            return plain;
        }
        let likely = words::likely_controls(&self.functions, budget).unwrap_or_default();
        let alus = likely.iter().flat_map(|controls| in_styles(controls, budget));
        alus.k_smallest_by_key(2, |start| start.network.cells.len()).collect()
    }

    /// Multiplexers on some `controls`, over what is left for each of their values. Fails if none of that is arithmetic.
    fn alu(
        &self,
        decomposer: &mut Decomposer,
        catalogue: &mut Catalogue,
        controls: &[usize],
        style: Style,
    ) -> Option<(Vec<Literal>, String)> {
        let settings = 1 << controls.len();
        let mask = words::row_of(controls, settings - 1);
        let cofactors = |setting: usize| {
            self.functions
                .iter()
                .map(move |function| function.cofactor(mask, words::row_of(controls, setting)))
        };
        let built = (0..settings)
            .map(|setting| catalogue.build(decomposer, &cofactors(setting).collect_vec(), style));
        let built: Vec<words::Built> = built.collect::<Option<_>>()?;
        let operations: Vec<Operation> = built.iter().flat_map(|built| built.operations.clone()).collect();
        // Some cofactor of almost any table has one output that looks like arithmetic.
        let is_arithmetic = |built: &words::Built| {
            let given = built.outputs.iter().flatten().filter(|output| output.value().is_none()).count();
            controls.is_empty() || given >= FEWEST_OUTPUTS_OF_AN_ALU.max(built.outputs.len() / 2)
        };
        built.iter().any(|built| !built.operations.is_empty() && is_arithmetic(built)).then_some(())?;
        let results = built.iter().enumerate().map(|(setting, built)| {
            let outputs = built.outputs.iter().zip(cofactors(setting));
            outputs.map(|(output, function)| output.or_else(|| decomposer.build(&function))).collect()
        });
        let results: Vec<Vec<Literal>> = results.collect::<Option<_>>()?;
        let lines = controls.iter().map(|&input| self.graph.inputs()[input]).collect_vec();
        let outputs = (0..self.functions.len())
            .map(|output| decomposer.graph.pick(&lines, &|setting| results[setting as usize][output]));
        Some((outputs.collect(), operations.iter().map(Operation::to_string).unique().join(" and ")))
    }
}
