//! Sums of products for functions that have many inputs but matter on few rows, as a game's do.
//!
//! A product grows by the literal that best tells the ones from the zeros (Quinlan's FOIL gain) until it covers no
//! zero, and then drops the literals that it can do without.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

/// An input, and the value that it must have.
pub type Condition = (usize, bool);

pub struct Patterns {
    pub products: Vec<Vec<Condition>>,
    /// Whether the products cover the zeros, and not the ones.
    pub is_inverted: bool,
}

/// Some rows, as the words of a column that hold any, each with its number.
type Rows = Vec<(usize, usize)>;

impl Patterns {
    /// `inputs` has a column for each input. No row among the `ones` may have the same inputs as one among the `zeros`.
    pub fn new(inputs: &[FixedBitSet], ones: &FixedBitSet, zeros: &FixedBitSet) -> Self {
        let (plain, inverted) = rayon::join(|| cover(inputs, ones, zeros), || cover(inputs, zeros, ones));
        let size = |products: &[Vec<Condition>]| products.iter().map(Vec::len).sum::<usize>();
        let is_inverted = size(&inverted) < size(&plain);
        Self { products: if is_inverted { inverted } else { plain }, is_inverted }
    }

    /// The pattern's value on each row. `rows` is the length of each of the `inputs`' columns.
    pub fn column(&self, inputs: &[FixedBitSet], rows: usize) -> FixedBitSet {
        let mut column = FixedBitSet::with_capacity(rows);
        column.insert_range(..);
        let all = rows_of(&column);
        column.clear();
        for product in &self.products {
            for (word, bits) in matching(inputs, &all, product) {
                column.as_mut_slice()[word] |= bits;
            }
        }
        if self.is_inverted {
            column.toggle_range(..);
        }
        column
    }
}

fn rows_of(column: &FixedBitSet) -> Rows {
    column.as_slice().iter().copied().enumerate().filter(|&(_, bits)| bits != 0).collect()
}

/// The `rows` that meet all `conditions`.
fn matching<'a>(
    inputs: &'a [FixedBitSet],
    rows: &'a Rows,
    conditions: &'a [Condition],
) -> impl Iterator<Item = (usize, usize)> + 'a {
    rows.iter().filter_map(|&(word, bits)| {
        let bits = conditions.iter().try_fold(bits, |bits, &(input, value)| {
            let column = inputs[input].as_slice()[word];
            Some(bits & if value { column } else { !column }).filter(|&bits| bits != 0)
        });
        Some((word, bits?))
    })
}

fn cover(inputs: &[FixedBitSet], ones: &FixedBitSet, zeros: &FixedBitSet) -> Vec<Vec<Condition>> {
    let zeros = rows_of(zeros);
    let all_zeros = Census::of(inputs, &zeros);
    let mut uncovered = ones.clone();
    let mut products = Vec::new();
    while !uncovered.is_clear() {
        let wanted = rows_of(&uncovered);
        let mut product = Vec::new();
        let (mut ones_left, mut zeros_left, mut census) = (wanted.clone(), zeros.clone(), all_zeros.clone());
        while !zeros_left.is_empty() {
            let condition = best_condition(&Census::of(inputs, &ones_left), &census);
            ones_left = matching(inputs, &ones_left, &[condition]).collect();
            zeros_left = matching(inputs, &zeros_left, &[condition]).collect();
            census = Census::of(inputs, &zeros_left);
            product.push(condition);
        }
        for index in (0..product.len()).rev() {
            let condition = product.remove(index);
            if matching(inputs, &zeros, &product).next().is_some() {
                product.insert(index, condition);
            }
        }
        for (word, bits) in matching(inputs, &wanted, &product) {
            uncovered.as_mut_slice()[word] &= !bits;
        }
        products.push(product.into_iter().sorted().collect());
    }
    products
}

/// How many rows there are, and on how many of them each input is 1.
#[derive(Clone)]
struct Census {
    rows: u32,
    ones: Vec<u32>,
}

impl Census {
    fn of(inputs: &[FixedBitSet], rows: &Rows) -> Self {
        Self {
            rows: rows.iter().map(|(_, bits)| bits.count_ones()).sum(),
            ones: inputs.iter().map(|column| count_within(column.as_slice(), rows)).collect(),
        }
    }

    fn meeting(&self, (input, value): Condition) -> u32 {
        if value { self.ones[input] } else { self.rows - self.ones[input] }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+popcnt", "aarch64+neon"))]
fn count_within(column: &[usize], rows: &[(usize, usize)]) -> u32 {
    rows.iter().map(|&(word, bits)| (column[word] & bits).count_ones()).sum()
}

fn best_condition(ones: &Census, zeros: &Census) -> Condition {
    let purity = |ones: u32, zeros: u32| (f64::from(ones) / f64::from(ones + zeros)).ln();
    let before = purity(ones.rows, zeros.rows);
    let conditions = itertools::iproduct!((0..ones.ones.len()).rev(), [false, true]);
    let gains = conditions.filter_map(|condition| {
        let (kept_ones, kept_zeros) = (ones.meeting(condition), zeros.meeting(condition));
        let is_progress = kept_ones > 0 && kept_zeros < zeros.rows;
        is_progress.then(|| (condition, f64::from(kept_ones) * (purity(kept_ones, kept_zeros) - before)))
    });
    gains.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a one and a zero differ in some input").0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn column(rows: &[u64], holds: impl Fn(u64) -> bool) -> FixedBitSet {
        let mut column = FixedBitSet::with_capacity(rows.len());
        column.extend(rows.iter().positions(|&row| holds(row)));
        column
    }

    proptest! {
        #![proptest_config(crate::seeded(16))]

        #[test]
        fn two_products_are_found_again_from_a_sample_and_noise_is_fitted(seed: u64) {
            let mut rng = crate::base::Rng::with_seed(seed);
            let rows = (0..1500).map(|_| rng.u64(..1 << 40)).unique().collect_vec();
            let inputs = (0..40).map(|input| column(&rows, |row| row >> input & 1 == 1)).collect_vec();
            let fit = |function: fn(u64) -> bool| {
                let ones = column(&rows, function);
                let patterns = Patterns::new(&inputs, &ones, &column(&rows, |row| !function(row)));
                assert_eq!(patterns.column(&inputs, rows.len()), ones);
                patterns.products.into_iter().sorted().collect_vec()
            };
            let expected = [[(0, true), (1, true), (2, true)], [(37, true), (38, false), (39, true)]];
            prop_assert_eq!(fit(|row| row & 7 == 7 || row >> 37 == 5), expected);
            fit(|row| row % 7 < 3);
        }
    }
}
