//! First networks for a goal: decision diagrams in many orders, and factored sums of products.

use itertools::Itertools;

use super::column::{self, Block, CareSet, Column, meets};
use super::goal::Goal;
use super::network::{Cell, Network, Wire};
use crate::base::Rng;

/// A network that meets the goal, from which a search sets out.
#[derive(Clone)]
pub struct Start {
    pub network: Network,
    /// What it is, in words for the report, such as "a product".
    pub origin: String,
}

/// How a function is split on one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// The input selects between two halves.
    Shannon,
    /// One half, and the input switches in how the other differs from it. The flag says which half.
    Davio(bool),
}

/// The inputs in the order in which they are split on.
type Plan = Vec<(usize, Expansion)>;

/// Builds a network, and uses a signal again wherever it has one that will do.
struct Maker<'a> {
    goal: &'a Goal,
    network: Network,
    /// The truth table of each signal.
    values: Vec<Column>,
    most_cells: usize,
    steps: u64,
}

/// The smallest diagram that a climb through orders finds in so many `steps`; `None` if each has over `most_cells`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "aarch64+neon"))]
pub fn diagram(
    goal: &Goal,
    with_xor: bool,
    most_cells: usize,
    steps: u64,
    random: &mut Rng,
) -> Option<Network> {
    let mut plan: Plan = (0..goal.inputs.len()).rev().map(|input| (input, Expansion::Shannon)).collect();
    if random.bool() {
        random.shuffle(&mut plan);
    }
    let mut best: Option<Network> = None;
    let mut spent = 0;
    let mut tried = plan.clone();
    for _ in 0..30 * plan.len().pow(2) + 1 {
        let mut maker = Maker::new(goal, best.as_ref().map_or(most_cells, |best| best.cells.len()));
        if maker.add_outputs(|maker, care_sets| maker.split(care_sets, &tried)).is_some() {
            (plan, best) = (tried, Some(maker.network));
        }
        spent += maker.steps;
        if spent > steps || plan.is_empty() {
            break;
        }
        tried = plan.clone();
        let (input, mut expansion) = tried.remove(random.usize(..plan.len()));
        if with_xor && random.bool() {
            expansion =
                [Expansion::Shannon, Expansion::Davio(false), Expansion::Davio(true)][random.usize(..3)];
        }
        tried.insert(random.usize(..plan.len()), (input, expansion));
    }
    best
}

/// For each output, the shorter of the covers of its ones and of its zeros, factored.
pub fn factored(goal: &Goal, most_cells: usize, random: &mut Rng) -> Option<Network> {
    let mut maker = Maker::new(goal, most_cells);
    maker.add_outputs(|maker, care_sets| {
        let covers = [false, true].into_iter().filter_map(|is_inverted| {
            Some((
                maker.cover(
                    &care_sets.iter().map(|care_set| care_set.inverted_if(is_inverted)).collect_vec(),
                    random,
                )?,
                is_inverted,
            ))
        });
        let (products, is_inverted) =
            covers.min_by_key(|(products, _)| products.iter().map(Vec::len).sum::<usize>())?;
        Some(maker.factor(products)?.inverted_if(is_inverted))
    })?;
    Some(maker.network)
}

const FALSE: Wire = Wire { signal: 0, is_inverted: false };

impl<'a> Maker<'a> {
    fn new(goal: &'a Goal, most_cells: usize) -> Self {
        let constants = [Block::NONE, Block::ALL].map(|constant| vec![constant; goal.blocks()]);
        let values = constants.into_iter().chain(goal.inputs.iter().cloned()).collect();
        Self { goal, network: Network::new(goal.inputs.len()), values, most_cells, steps: 0 }
    }

    fn add_outputs(&mut self, mut make: impl FnMut(&mut Self, &[CareSet]) -> Option<Wire>) -> Option<()> {
        let mut outputs = Vec::new();
        while outputs.len() < self.goal.outputs() {
            let wire = make(self, &self.goal.care_sets_after(&outputs))?;
            outputs.push(self.value(wire));
            self.network.outputs.push(wire);
        }
        Some(())
    }

    fn value(&self, wire: Wire) -> Column {
        self.values[wire.signal as usize]
            .iter()
            .map(|&block| block ^ Block::splat(wire.is_inverted))
            .collect()
    }

    fn add(&mut self, cell: Cell) -> Option<Wire> {
        if let Some(known) = self.network.cells.iter().position(|&known| known == cell) {
            return Some(Wire::plain((self.network.first_cell() + known) as u32));
        }
        let mut value = vec![Block::NONE; self.goal.blocks()];
        cell.evaluate(cell.fanins.map(|fanin| &self.values[fanin as usize][..]), &mut value);
        self.values.push(value);
        (self.network.cells.len() < self.most_cells).then(|| self.network.add(cell))
    }

    fn and(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => Some(FALSE),
            (constant, other) | (other, constant) if constant == !FALSE => Some(other),
            _ => self.add(Cell::and(&[a, b], false)),
        }
    }

    fn or(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        Some(!self.and(!a, !b)?)
    }

    fn xor(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        match (a, b) {
            (constant, other) | (other, constant) if constant.signal == 0 => {
                Some(other.inverted_if(constant.is_inverted))
            }
            _ => self.add(Cell::xor(a, b)),
        }
    }

    /// A wire that meets the care sets and reads no input but those of the plan.
    fn split(&mut self, care_sets: &[CareSet], plan: &[(usize, Expansion)]) -> Option<Wire> {
        self.steps += (100 + 10 * care_sets.len() + 8 * self.values.len()) as u64;
        let start = care_sets.iter().position(|care_set| (care_set.on | care_set.off).any()).unwrap_or(0);
        let mut known = (0..).zip(&self.values).filter_map(|(signal, value)| {
            Some(Wire { signal, is_inverted: meets(&value[start..], &care_sets[start..])? })
        });
        if let Some(wire) = known.next() {
            return Some(wire);
        }
        let (&(input, expansion), rest) = plan.split_first()?;
        let input = Wire::input(input).inverted_if(expansion == Expansion::Davio(true));
        let rows = self.value(input);
        let [low, high] = [true, false].map(|is_low| {
            care_sets
                .iter()
                .zip(&rows)
                .map(|(care_set, &rows)| care_set.within(rows ^ Block::splat(is_low)))
                .collect_vec()
        });
        if high.iter().all(|care_set| !(care_set.on | care_set.off).any())
            || low.iter().all(|care_set| !(care_set.on | care_set.off).any())
        {
            return self.split(care_sets, rest);
        }
        let when_low = self.split(&low, rest)?;
        let difference =
            high.iter().zip(self.value(when_low)).map(|(care_set, value)| care_set.xor(value)).collect_vec();
        if let Some(is_inverted) = meets(&self.values[0], &difference) {
            return self.xor(when_low, if is_inverted { input } else { FALSE });
        }
        if expansion == Expansion::Shannon {
            let when_high = self.split(&high, rest)?;
            if when_high == !FALSE || when_low == !FALSE {
                return if when_high == !FALSE {
                    self.or(input, when_low)
                } else {
                    self.or(!input, when_high)
                };
            }
            let halves = [self.and(!input, when_low)?, self.and(input, when_high)?];
            return self.or(halves[0], halves[1]);
        }
        let difference = self.split(&difference, rest)?;
        let switched = self.and(input, difference)?;
        self.xor(when_low, switched)
    }

    /// Products that cover the ones of the care sets. Each starts from a row that is still uncovered, and takes the literals of that
    /// row that rule out the most zeros.
    fn cover(&self, care_sets: &[CareSet], random: &mut Rng) -> Option<Vec<Vec<Wire>>> {
        let mut uncovered: Column = care_sets.iter().map(|care_set| care_set.on).collect();
        let mut products = Vec::new();
        while let Some(row) = { column::rows(&uncovered).next() } {
            let inputs = self.goal.inputs.iter().enumerate();
            let mut literals = inputs
                .map(|(index, input)| Wire::input(index).inverted_if(!column::get(input, row)))
                .collect_vec();
            random.shuffle(&mut literals);
            let mut within = vec![Block::ALL; care_sets.len()];
            let mut product = Vec::new();
            while within.iter().zip(care_sets).any(|(&within, care_set)| (within & care_set.off).any()) {
                let narrowed = literals
                    .iter()
                    .map(|&literal| column::combine(&within, &self.value(literal), |a, b| a & b));
                let zeros = |rows: &Column| {
                    rows.iter()
                        .zip(care_sets)
                        .map(|(&rows, care_set)| (rows & care_set.off).count())
                        .sum::<u32>()
                };
                let (index, narrower) = narrowed.enumerate().min_by_key(|(_, rows)| zeros(rows))?;
                product.push(literals.swap_remove(index));
                within = narrower;
            }
            uncovered = column::combine(&uncovered, &within, |uncovered, within| uncovered & !within);
            products.push(product);
            (products.len() <= self.most_cells / 2).then_some(())?;
        }
        Some(products)
    }

    /// A sum of products, with the commonest literal taken out again and again.
    fn factor(&mut self, mut products: Vec<Vec<Wire>>) -> Option<Wire> {
        if products.iter().any(Vec::is_empty) {
            return Some(!FALSE);
        }
        let mut sum = FALSE;
        while let Some(literal) = commonest(&products) {
            let mut quotient = products.extract_if(.., |product| product.contains(&literal)).collect_vec();
            quotient.iter_mut().for_each(|product| product.retain(|&other| other != literal));
            let quotient = self.factor(quotient)?;
            let term = self.and(literal, quotient)?;
            sum = self.or(sum, term)?;
        }
        Some(sum)
    }
}

fn commonest(products: &[Vec<Wire>]) -> Option<Wire> {
    let literals = products.iter().flatten().sorted_by_key(|wire| (wire.signal, wire.is_inverted));
    literals.dedup_with_count().max_by_key(|&(count, _)| count).map(|(_, &wire)| wire)
}
