//! A lower bound from the inputs that each output must read, and from the outputs that must differ.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::minimize::cost::Cost;
use crate::minimize::goal::Problem;
use crate::minimize::network::MOST_FANINS;
use crate::spec::Answer;

/// Any rows give a true bound, so no more are looked at.
const MOST_ROWS: usize = 1 << 16;
/// No package of gates, multiplexers, decoders or parity has more.
const MOST_INPUTS_OF_A_CHIP: usize = 9;
const MOST_OUTPUTS_OF_A_CHIP: usize = 8;

/// No network that solves the problem is smaller.
pub fn lower_bound(problem: &Problem, cost: Cost) -> usize {
    let forced = forced_rows(problem);
    let supports = supports(problem, &forced);
    // An output that needs two inputs needs a cell.
    let needy = (0..problem.outputs).filter(|&output| supports[output].count_ones() > 1).collect_vec();
    let inputs_read = needy.iter().fold(0, |all, &output| all | supports[output]).count_ones() as usize;
    let distinct = distinct_outputs(
        needy.iter().copied().sorted_by_key(|&output| supports[output].count_zeros()),
        &forced,
    );
    if cost.is_chips() {
        return inputs_read
            .div_ceil(MOST_INPUTS_OF_A_CHIP)
            .max(distinct.len().div_ceil(MOST_OUTPUTS_OF_A_CHIP));
    }
    // A cell joins its fanins into one signal, so it leaves this many fewer.
    let joined = if cost == Cost::Lut4 { MOST_FANINS - 1 } else { 1 };
    let for_all = inputs_read.saturating_sub(needy.len()).div_ceil(joined);
    // With the outputs sorted by support, take the k widest. The first of them in the network needs enough cells to
    // join its inputs, and each of the others is one more cell.
    let for_widest = distinct
        .iter()
        .enumerate()
        .map(|(wider, &output)| wider + (supports[output].count_ones() as usize - 1).div_ceil(joined));
    for_widest.fold(for_all, usize::max)
}

/// The rows that every solution must answer, each with what all its answers have in common.
fn forced_rows(problem: &Problem) -> FxHashMap<u64, Answer> {
    let indices = match &problem.steering {
        Some(steering) => steering.first_rows.iter().map(|&row| row as usize).collect_vec(),
        None => (0..problem.rows.len().min(MOST_ROWS)).collect(),
    };
    let common = |a: Answer, b: Answer| Answer { ones: a.ones & b.ones, zeros: a.zeros & b.zeros };
    let forced = |index: usize| {
        Some((problem.rows[index], problem.answers.get(index).iter().copied().reduce(common)?))
    };
    indices.into_iter().filter_map(forced).collect()
}

/// For each output, the mask of the inputs that change it somewhere by themselves.
fn supports(problem: &Problem, forced: &FxHashMap<u64, Answer>) -> Vec<u64> {
    let changed_by = (0..problem.inputs).map(|input| {
        let changes =
            forced.iter().filter_map(|(row, own)| Some(own.ones & forced.get(&(row ^ 1 << input))?.zeros));
        changes.fold(0, |all, outputs| all | outputs)
    });
    let changed_by = changed_by.collect_vec();
    let support = |output: usize| {
        changed_by.iter().rev().fold(0, |mask, outputs| mask << 1 | (outputs >> output & 1) as u64)
    };
    (0..problem.outputs).map(support).collect()
}

/// The `outputs` that can be neither an earlier output nor its complement.
fn distinct_outputs(outputs: impl Iterator<Item = usize>, forced: &FxHashMap<u64, Answer>) -> Vec<usize> {
    let mut distinct: Vec<usize> = Vec::new();
    for output in outputs {
        let (mut agreeing, mut differing) = (0u128, 0u128);
        for answer in forced.values().filter(|answer| answer.care() >> output & 1 == 1) {
            let [same, other] = if answer.ones >> output & 1 == 1 {
                [answer.ones, answer.zeros]
            } else {
                [answer.zeros, answer.ones]
            };
            (agreeing, differing) = (agreeing | same, differing | other);
        }
        if distinct.iter().all(|earlier| (agreeing & differing) >> earlier & 1 == 1) {
            distinct.push(output);
        }
    }
    distinct
}
