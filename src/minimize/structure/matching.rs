//! Boolean matching: whether one function is another with its inputs exchanged or inverted, and perhaps its output inverted.
//!
//! Counts that no inversion changes narrow down the order of the inputs. The inversions are then tried one by one.

use itertools::Itertools;

use super::truth::Truth;
use crate::minimize::budget::Budget;

/// So many orders that the counts allow are tried. There are more only where the inputs are nearly symmetric.
const MOST_ORDERS: usize = 24;

/// For each input of the model, the target's input that feeds it, and whether that is inverted first.
pub type Feeds = Vec<(usize, bool)>;

pub fn matching(target: &Truth, model: &Truth, budget: &mut Budget) -> Option<Feeds> {
    let inputs = target.inputs();
    budget.spend(target.steps() * 8 * inputs as u64)?;
    let [own, theirs] =
        [target, model].map(|table| (0..inputs).map(|input| table.derivative(input)).collect_vec());
    let influences = |derivatives: &[Truth]| derivatives.iter().map(Truth::count).sorted().collect_vec();
    if influences(&own) != influences(&theirs) {
        return None;
    }
    budget.spend(target.steps() * 12 * inputs.pow(2) as u64)?;
    let mut orders = Vec::new();
    extend_order(&mut Vec::new(), &pair_counts(&own), &pair_counts(&theirs), &mut orders, budget);
    orders.into_iter().find_map(|order| {
        budget.spend(4 << inputs)?;
        let ordered = target.reindexed(0, &order.iter().map(|&input| 1 << input).collect_vec());
        let inverted = inversions(&ordered, model)?;
        Some(
            order.into_iter().enumerate().map(|(place, input)| (input, inverted >> place & 1 == 1)).collect(),
        )
    })
}

/// For each two inputs: on how many rows both decide the value, and on how many the second changes whether the first does.
type PairCounts = Vec<Vec<[u32; 2]>>;

fn pair_counts(derivatives: &[Truth]) -> PairCounts {
    let of_first = |first: &Truth| {
        let seconds = derivatives.iter().enumerate();
        seconds.map(|(input, second)| [(first & second).count(), first.derivative(input).count()]).collect()
    };
    derivatives.iter().map(of_first).collect()
}

/// Collects the `orders` that begin as `order` does, and in which the target's counts are the model's.
fn extend_order(
    order: &mut Vec<usize>,
    target: &PairCounts,
    model: &PairCounts,
    orders: &mut Vec<Vec<usize>>,
    budget: &mut Budget,
) {
    let place = order.len();
    if place == model.len() {
        return orders.push(order.clone());
    }
    for input in 0..target.len() {
        if orders.len() == MOST_ORDERS || budget.spend(10).is_none() {
            return;
        }
        let is_free = !order.contains(&input);
        order.push(input);
        if is_free && order.iter().zip(&model[place]).all(|(&other, &counts)| target[input][other] == counts)
        {
            extend_order(order, target, model, orders, budget);
        }
        order.pop();
    }
}

/// The mask of the inputs to invert, so that the target is the model or its complement.
fn inversions(target: &Truth, model: &Truth) -> Option<usize> {
    // Each row that has refuted one mask is tried first on the later ones.
    let mut witnesses = Vec::new();
    (0..1usize << model.inputs()).find(|&mask| {
        let differs = |row: usize| target.get(row ^ mask) != model.get(row);
        if witnesses.iter().any(|&row| differs(row) != differs(0)) {
            return false;
        }
        let flipped =
            crate::logic::bits::ones(mask as u64).fold(target.clone(), |table, input| table.flipped(input));
        let scattered_start = mask.reverse_bits() >> (usize::BITS as usize - model.inputs());
        let witness = (&flipped ^ model).inverted_if(differs(0)).one_from(scattered_start);
        witnesses.extend(witness);
        witness.is_none()
    })
}
