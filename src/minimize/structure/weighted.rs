//! Functions that depend only on a weighted sum of their inputs: threshold gates, votes and the neurons of quantised networks.
//!
//! A linear program finds real weights. They are then made whole one at a time, each with as few binary digits as it can have,
//! since every digit costs a full adder.

use itertools::Itertools;
use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, SolveOutcome, Variable};

use super::adders::{Sum, signed_digits};
use super::decompose::Decomposer;
use super::function::Function;
use super::truth::Truth;
use crate::base::Rng;
use crate::logic::{Literal, bits};
use crate::minimize::budget::Budget;

/// No weight is larger, and no sum has more bits.
const LARGEST_WEIGHT: f64 = 16384.0;
const MOST_SUM_BITS: usize = 18;
/// Evenly spaced levels lie at most 2 to this power apart.
const MOST_DROPPED_BITS: u32 = 11;
/// Unevenly spaced levels each need a comparator, so there are at most so many.
const MOST_THRESHOLDS: usize = 16;
/// So many orders of the weights are tried at each spacing.
const DIVES: usize = 12;
/// What one solution of the linear program is charged.
const STEPS_IN_A_PIVOT: u64 = 20_000;
const TOLERANCE: f64 = 1e-5;

/// The outputs of a table, read as a number that rises with the sum.
pub struct Levels {
    inputs: usize,
    /// By row; `None` where it does not matter.
    of_row: Vec<Option<u32>>,
    /// The levels that occur, in order.
    occurring: Vec<u32>,
    /// The mask of the inputs that lower the level.
    falling: usize,
}

/// Where the sum passes from one level to the next.
#[derive(Clone, Copy)]
enum Spacing {
    /// At each multiple of this power of two, so that the level is the sum's high bits.
    Even(i64),
    /// The first at 0, and the others anywhere.
    Free,
}

/// A weight for each input, and then the bias. A falling input counts when it is 0.
type Weights = Vec<i64>;

impl Levels {
    /// `None` unless each input moves the number only one way. Its lowest bit is the first of the `functions`.
    pub fn of<'a>(functions: impl Iterator<Item = &'a Function> + Clone) -> Option<Self> {
        let inputs = functions.clone().next()?.wires.len();
        (functions.clone().count() < u32::BITS as usize).then_some(())?;
        let level = |row: usize| {
            let matters = functions.clone().any(|function| function.on.get(row) || function.off.get(row));
            let digits = functions
                .clone()
                .enumerate()
                .map(|(place, function)| u32::from(function.on.get(row)) << place);
            matters.then(|| digits.sum::<u32>())
        };
        let of_row = (0..1 << inputs).map(level).collect_vec();
        let mut falling = 0;
        for input in 0..inputs {
            let lows = (0..of_row.len()).filter(|row| row >> input & 1 == 0);
            let pairs = lows.filter_map(|row| of_row[row].zip(of_row[row | 1 << input]));
            let mut falls = pairs.filter(|(low, high)| low != high).map(|(low, high)| high < low).peekable();
            falling |= usize::from(falls.peek() == Some(&true)) << input;
            falls.all_equal().then_some(())?;
        }
        let occurring = of_row.iter().flatten().copied().sorted_unstable().dedup().collect_vec();
        (occurring.len() > 1).then_some(Self { inputs, of_row, occurring, falling })
    }

    /// The weights with the fewest digits that are found, the best first.
    pub fn weights(&self, budget: &mut Budget, random: &mut Rng) -> Vec<Weights> {
        let widest = Spacing::Even(1 << MOST_DROPPED_BITS);
        let is_even = self.occurring.len() > 2 && Program::solved(self, widest, budget).is_some();
        let programs = if is_even {
            let spacings = (0..=MOST_DROPPED_BITS).map(|dropped| Spacing::Even(1 << dropped));
            spacings.filter_map(|spacing| Program::solved(self, spacing, budget)).take(4).collect_vec()
        } else {
            let is_few = self.occurring.len() <= MOST_THRESHOLDS + 1;
            is_few.then(|| Program::solved(self, Spacing::Free, budget)).flatten().into_iter().collect()
        };
        let dives = itertools::iproduct!(0..DIVES, &programs);
        let found = dives.filter_map(|(_, program)| program.clone().made_whole(budget, random));
        let digits = |weights: &Weights| {
            weights[..self.inputs].iter().map(|&weight| signed_digits(weight).count()).sum::<usize>()
        };
        found.sorted_by_key(digits).unique().collect()
    }

    /// Builds the sum, and each of the `functions` from it. Fails if the sum does not decide them.
    pub fn build(
        &self,
        decomposer: &mut Decomposer,
        functions: &[Function],
        weights: &[i64],
        is_chain: bool,
    ) -> Option<Vec<Literal>> {
        let (&bias, weights) = weights.split_last()?;
        let highest = bias + weights.iter().sum::<i64>();
        let width = 1 + bits::width_for(highest.max(-bias - 1).max(0) as usize);
        (width <= MOST_SUM_BITS).then_some(())?;
        let mut sum = Sum::new(width, bias);
        for (input, &weight) in weights.iter().enumerate() {
            sum.add(functions[0].wires[input].inverted_if(self.falling >> input & 1 == 1), weight);
        }
        let wires = sum.finish(decomposer.graph, is_chain);
        let sums = self.sums(weights, bias);
        let outputs = functions.iter().map(|function| {
            let [on, off] = [&function.on, &function.off].map(|table| {
                let mut is_listed = vec![false; 1 << width];
                for row in (0..sums.len()).filter(|&row| table.get(row)) {
                    is_listed[sums[row].rem_euclid(1 << width) as usize] = true;
                }
                Truth::of_rows(width, |sum| is_listed[sum])
            });
            (!on.meets(&off)).then_some(())?;
            decomposer.build(&Function { wires: wires.clone(), on, off })
        });
        outputs.collect()
    }

    /// The sum on each row.
    fn sums<T: Copy + std::ops::Add<Output = T>>(&self, weights: &[T], bias: T) -> Vec<T> {
        let mut sums = vec![bias];
        for (input, &weight) in weights.iter().enumerate() {
            let raised = sums.iter().map(|&sum| sum + weight).collect_vec();
            sums = if self.falling >> input & 1 == 1 { [raised, sums] } else { [sums, raised] }.concat();
        }
        sums
    }
}

/// A solved linear program. It has only the rows that earlier solutions got wrong.
#[derive(Clone)]
struct Program<'a> {
    levels: &'a Levels,
    solution: Solution,
    /// The weights, and then the bias.
    unknowns: Vec<Variable>,
    /// For each level but the lowest, two variables: its least sum, and the least sum that is too large for the level
    /// below.
    floors: Vec<[Variable; 2]>,
}

fn solution(outcome: Result<SolveOutcome, microlp::Error>) -> Option<Solution> {
    outcome.ok()?.into_solution().ok()
}

impl<'a> Program<'a> {
    fn solved(levels: &'a Levels, spacing: Spacing, budget: &mut Budget) -> Option<Self> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let widest = LARGEST_WEIGHT * levels.inputs as f64;
        let mut unknowns =
            (0..levels.inputs).map(|_| problem.add_var(1.0, (0.0, LARGEST_WEIGHT))).collect_vec();
        unknowns.push(problem.add_var(0.0, (-widest, widest)));
        let steps = levels.occurring.iter().tuple_windows().enumerate();
        let floors = steps.map(|(index, (&lower, &level))| match spacing {
            Spacing::Even(step) => [level, lower + 1].map(|level| {
                let floor = (i64::from(level) * step) as f64;
                problem.add_var(0.0, (floor, floor))
            }),
            Spacing::Free => [problem.add_var(0.0, (0.0, if index == 0 { 0.0 } else { widest })); 2],
        });
        let floors = floors.collect();
        Self { levels, solution: solution(problem.solve())?, unknowns, floors }.with_wrong_rows(budget)
    }

    /// Adds the row that is furthest wrong until none is.
    fn with_wrong_rows(mut self, budget: &mut Budget) -> Option<Self> {
        let levels = self.levels;
        loop {
            budget.spend(STEPS_IN_A_PIVOT + 3 * levels.of_row.len() as u64)?;
            let values = self.unknowns.iter().map(|&unknown| self.solution.var_value(unknown)).collect_vec();
            let sums = levels.sums(&values[..levels.inputs], values[levels.inputs]);
            let floors =
                self.floors.iter().map(|pair| pair.map(|floor| self.solution.var_value(floor))).collect_vec();
            let mut worst = (TOLERANCE, None);
            for (row, (level, &sum)) in levels.of_row.iter().zip(&sums).enumerate() {
                let Some(rank) = level.and_then(|level| levels.occurring.binary_search(&level).ok()) else {
                    continue;
                };
                if rank > 0 && floors[rank - 1][0] - sum > worst.0 {
                    worst = (
                        floors[rank - 1][0] - sum,
                        Some((row, self.floors[rank - 1][0], ComparisonOp::Ge, 0.0)),
                    );
                }
                if rank < floors.len() && sum + 1.0 - floors[rank][1] > worst.0 {
                    worst = (
                        sum + 1.0 - floors[rank][1],
                        Some((row, self.floors[rank][1], ComparisonOp::Le, -1.0)),
                    );
                }
            }
            let Some((row, floor, comparison, margin)) = worst.1 else { return Some(self) };
            let counted = bits::ones((row ^ levels.falling | 1 << levels.inputs) as u64);
            let terms = counted.map(|input| (self.unknowns[input], 1.0)).chain([(floor, -1.0)]).collect_vec();
            self.solution = solution(
                self.solution.add_constraint(terms, comparison, margin).map(|(outcome, _)| outcome),
            )?;
        }
    }

    /// Fixes the weights in an order that is partly by size and partly random, and then the bias.
    fn made_whole(mut self, budget: &mut Budget, random: &mut Rng) -> Option<Weights> {
        let (&bias, weights) = self.unknowns.split_last()?;
        let rank = |&weight: &Variable| {
            ((1.0 + self.solution.var_value(weight)) * (1.0 + 8.0 * random.f64())) as u64
        };
        for unknown in weights.iter().copied().sorted_by_cached_key(rank).chain([bias]) {
            self = simple_numbers_near(self.solution.var_value(unknown)).into_iter().find_map(|number| {
                budget.spend(STEPS_IN_A_PIVOT)?;
                let solution = solution(self.solution.clone().fix_var(unknown, number as f64))?;
                Self { solution, ..self.clone() }.with_wrong_rows(budget)
            })?;
        }
        Some(self.unknowns.iter().map(|&unknown| self.solution.var_value(unknown).round() as i64).collect())
    }
}

/// For each count of digits, from the fewest, the nearest numbers above and below a value that have no more.
fn simple_numbers_near(value: f64) -> Vec<i64> {
    let [below, above] = [(value + TOLERANCE).floor() as i64, (value - TOLERANCE).ceil() as i64];
    let reach = 2 + above.abs() / 2;
    let digits = |number: i64| signed_digits(number).count();
    let nearest = (0..=digits(below).max(digits(above))).flat_map(|most| {
        let is_simple = |&number: &i64| digits(number) <= most;
        [(below - reach..=below).rev().find(is_simple), (above..=above + reach).find(is_simple)]
    });
    nearest.flatten().unique().collect()
}
