//! Asking a SAT solver for a network of exactly so many cells.
//!
//! Each cell has variables for its fanins and for its truth table, as in Knuth's TAOCP 7.2.2.2. A row of the problem gets its
//! clauses only when a solution has been wrong on it.

use std::sync::atomic::{AtomicU64, Ordering};

use batsat::Lit;
use itertools::Itertools;

use crate::minimize::budget::Budget;
use crate::minimize::column;
use crate::minimize::cost::Cost;
use crate::minimize::goal::Goal;
use crate::minimize::graphs::cell_of;
use crate::minimize::network::{CONSTANTS, MOST_FANINS, Network, Signal, Wire};
use crate::prover::Stop;
use crate::prover::sat::{self, Sat, UNLIMITED};
use crate::spec::Answer;

/// What one decision of the solver is charged, for each cell and each row that it has been given.
const STEPS_IN_A_DECISION: u64 = 50;

pub enum Synthesis {
    Found(Network),
    /// No smallest network has so many cells.
    Impossible,
    /// The steps ran out, or the user has stopped it.
    Unknown,
}

/// One variable for each candidate, of which exactly one holds. The candidates are the inputs and then the cells.
type Choice = Vec<Lit>;

struct CellVariables {
    /// In ascending order.
    fanins: Vec<Choice>,
    truth: Vec<Lit>,
}

struct OutputVariables {
    /// One more candidate, the last, is the constant 0.
    source: Choice,
    is_inverted: Lit,
}

struct Encoding<'a> {
    sat: Sat<'a>,
    inputs: usize,
    always: Lit,
    cells: Vec<CellVariables>,
    outputs: Vec<OutputVariables>,
}

/// A network of `count` cells that meets a goal with no steering. The cost is not that of chips.
pub fn with_cells(goal: &Goal, cost: Cost, count: usize, budget: &mut Budget, stop: Stop) -> Synthesis {
    assert!(!goal.is_steered() && !cost.is_chips(), "no clauses describe steering or packages");
    let (spent, price, most) = (AtomicU64::new(0), AtomicU64::new(0), budget.left());
    let is_over = || spent.fetch_add(price.load(Ordering::Relaxed), Ordering::Relaxed) >= most || stop();
    let mut encoding = Encoding::new(goal, cost, count, &is_over);
    let synthesis = loop {
        price.fetch_add(STEPS_IN_A_DECISION * (1 + count as u64), Ordering::Relaxed);
        let steps_in_a_row = (count + goal.outputs()) * (100 * (encoding.inputs + count) + goal.blocks());
        spent.fetch_add(steps_in_a_row as u64, Ordering::Relaxed);
        match if is_over() { sat::Answer::Unknown } else { encoding.sat.solve(&[], UNLIMITED) } {
            sat::Answer::Unsatisfiable => break Synthesis::Impossible,
            sat::Answer::Unknown => break Synthesis::Unknown,
            sat::Answer::Satisfiable => {}
        }
        let network = encoding.network();
        let wrong = goal.wrong_rows(&network.simulate(&goal.inputs, goal.blocks()));
        let Some(place) = column::rows(&wrong).last() else { break Synthesis::Found(network) };
        let row = goal.rows[place] as usize;
        encoding.add_row(goal.problem.rows[row], goal.problem.answers.get(row));
    };
    budget.spend(spent.load(Ordering::Relaxed));
    synthesis
}

/// The literal that says that a variable has a value.
fn is(variable: Lit, value: bool) -> Lit {
    if value { variable } else { !variable }
}

impl<'a> Encoding<'a> {
    fn new(goal: &Goal, cost: Cost, count: usize, stop: Stop<'a>) -> Self {
        let inputs = goal.inputs.len();
        let mut sat = Sat::new(stop);
        let always = sat.fresh();
        sat.add_clause([always]);
        let mut encoding = Self { sat, inputs, always, cells: Vec::new(), outputs: Vec::new() };
        // A LUT that needs fewer fanins has more that it ignores.
        let fanins = if cost == Cost::Lut4 { MOST_FANINS.min(inputs) } else { 2 };
        for index in 0..count {
            let cell = CellVariables {
                fanins: (0..fanins).map(|_| encoding.choice(inputs + index)).collect(),
                truth: (0..1 << fanins).map(|_| encoding.sat.fresh()).collect(),
            };
            encoding.cells.push(cell);
        }
        for _ in 0..goal.outputs() {
            let output = OutputVariables {
                source: encoding.choice(inputs + count + 1),
                is_inverted: encoding.sat.fresh(),
            };
            if !cost.inverts_freely() {
                encoding.sat.add_clause([!output.is_inverted, output.source[inputs + count]]);
            }
            encoding.outputs.push(output);
        }
        encoding.require_order();
        encoding.require_readers();
        if cost.inverts_freely() {
            encoding.require_proper_gates(cost);
        }
        encoding
    }

    fn choice(&mut self, candidates: usize) -> Choice {
        let choice = (0..candidates).map(|_| self.sat.fresh()).collect_vec();
        self.sat.add_clause(choice.iter().copied());
        choice.iter().array_combinations().for_each(|[&a, &b]| self.sat.add_clause([!a, !b]));
        choice
    }

    /// Any network can be written with each cell's fanins in order, and with its cells in the order of their last fanins.
    fn require_order(&mut self) {
        let from = |choice: &Choice, first: usize| choice.iter().copied().skip(first).collect_vec();
        for (lower, higher) in self.cells.iter().flat_map(|cell| cell.fanins.iter().tuple_windows()) {
            for candidate in 0..lower.len() {
                self.sat.add_clause([vec![!lower[candidate]], from(higher, candidate + 1)].concat());
                self.sat.add_clause([&[!higher[candidate]], &lower[..candidate]].concat());
            }
        }
        for (cell, next) in self.cells.iter().tuple_windows() {
            let ([.., before, last], [.., next_before, next_last]) = (&cell.fanins[..], &next.fanins[..])
            else {
                return;
            };
            for candidate in 0..last.len() {
                self.sat.add_clause([vec![!last[candidate]], from(next_last, candidate)].concat());
                for (lower, &is_before) in before[..candidate].iter().enumerate() {
                    let tie = vec![!last[candidate], !next_last[candidate], !is_before];
                    self.sat.add_clause([tie, from(next_before, lower)].concat());
                }
            }
        }
    }

    /// A smallest network has no cell that nothing reads.
    fn require_readers(&mut self) {
        for candidate in self.inputs..self.inputs + self.cells.len() {
            let choices = self
                .cells
                .iter()
                .flat_map(|cell| &cell.fanins)
                .chain(self.outputs.iter().map(|output| &output.source));
            self.sat.add_clause(choices.filter_map(|choice| choice.get(candidate).copied()));
        }
    }

    /// With inversion free, each gate may give 0 for two 0s. In a smallest network none is a constant or a wire, and none need
    /// read both a gate and a fanin of that gate.
    fn require_proper_gates(&mut self, cost: Cost) {
        let excluded: &[u8] =
            if cost == Cost::And { &[0b0000, 0b1010, 0b1100, 0b0110] } else { &[0b0000, 0b1010, 0b1100] };
        for (index, cell) in self.cells.iter().enumerate() {
            self.sat.add_clause([!cell.truth[0]]);
            for truth in excluded {
                self.sat.add_clause((1..4).map(|row| is(cell.truth[row], truth >> row & 1 == 0)));
            }
            for (reader, fanin) in itertools::iproduct!(&self.cells[index + 1..], &cell.fanins) {
                for (candidate, &is_fanin) in fanin.iter().enumerate() {
                    self.sat.add_clause([
                        !is_fanin,
                        !reader.fanins[0][candidate],
                        !reader.fanins[1][self.inputs + index],
                    ]);
                }
            }
        }
    }

    fn add_row(&mut self, row: u64, answers: &[Answer]) {
        let sat = &mut self.sat;
        let mut values = (0..self.inputs).map(|input| is(self.always, row >> input & 1 == 1)).collect_vec();
        for cell in &self.cells {
            let fanins = cell.fanins.iter().map(|choice| chosen(sat, choice, &values)).collect_vec();
            let value = sat.fresh();
            for (pattern, &entry) in cell.truth.iter().enumerate() {
                let differs =
                    fanins.iter().enumerate().map(|(place, &fanin)| is(fanin, pattern >> place & 1 == 0));
                sat.add_clause(differs.clone().chain([!entry, value]));
                sat.add_clause(differs.chain([entry, !value]));
            }
            values.push(value);
        }
        values.push(!self.always);
        let sources = self.outputs.iter().map(|output| chosen(sat, &output.source, &values)).collect_vec();
        let is_given = answers.iter().map(|_| sat.fresh()).collect_vec();
        sat.add_clause(is_given.iter().copied());
        for ((answer, &is_given), place) in
            itertools::iproduct!(answers.iter().zip(&is_given), 0..sources.len())
        {
            if answer.care() >> place & 1 == 1 {
                let is_as_asked = is(sources[place], answer.ones >> place & 1 == 1);
                sat.add_clause([!is_given, is_as_asked, self.outputs[place].is_inverted]);
                sat.add_clause([!is_given, !is_as_asked, !self.outputs[place].is_inverted]);
            }
        }
    }

    /// The last solution.
    fn network(&self) -> Network {
        let wire = |choice: &Choice| {
            let candidate =
                choice.iter().position(|&variable| self.sat.holds(variable)).expect("a clause asks for one");
            let is_constant = candidate == self.inputs + self.cells.len();
            Wire::plain(if is_constant { 0 } else { (CONSTANTS + candidate) as Signal })
        };
        let mut network = Network::new(self.inputs);
        for cell in &self.cells {
            let truth = cell
                .truth
                .iter()
                .rev()
                .fold(0, |truth, &entry| truth << 1 | u16::from(self.sat.holds(entry)));
            network.add(cell_of(&cell.fanins.iter().map(wire).collect_vec(), truth));
        }
        let outputs = self
            .outputs
            .iter()
            .map(|output| wire(&output.source).inverted_if(self.sat.holds(output.is_inverted)));
        network.outputs = outputs.collect();
        network
    }
}

/// A variable that has the value of whichever candidate is chosen.
fn chosen(sat: &mut Sat, choice: &Choice, values: &[Lit]) -> Lit {
    let result = sat.fresh();
    for (&is_chosen, &value) in choice.iter().zip(values) {
        sat.add_clause([!is_chosen, !value, result]);
        sat.add_clause([!is_chosen, value, !result]);
    }
    result
}
