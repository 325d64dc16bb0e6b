//! Sums of single bits, from which all the arithmetic is built. A bus lists its lowest bit first.

use std::collections::VecDeque;

use crate::logic::{Graph, Literal};

/// The sum and the carry. They take five gates, or seven ANDs, since the exclusive ors share two with the carry.
pub fn full_adder(graph: &mut Graph, mut terms: [Literal; 3]) -> [Literal; 2] {
    terms.sort_by_key(|term| term.value().is_none());
    let [first, second, third] = terms;
    let differ = graph.xor(first, second);
    let sum = graph.xor(differ, third);
    if first == Literal::TRUE {
        return [sum, graph.or(second, third)];
    }
    let (generated, propagated) = (graph.and(first, second), graph.and(differ, third));
    [sum, graph.or(generated, propagated)]
}

/// The sum of two buses of one width, with the carry out as its highest bit.
pub fn ripple(graph: &mut Graph, a: &[Literal], b: &[Literal], mut carry: Literal) -> Vec<Literal> {
    let mut bits = Vec::new();
    for (&a, &b) in a.iter().zip(b) {
        let [sum, next] = full_adder(graph, [a, b, carry]);
        bits.push(sum);
        carry = next;
    }
    bits.push(carry);
    bits
}

/// A sum of bits with weights, modulo a power of two.
pub struct Sum {
    /// The bits of weight 1, those of weight 2, and so on.
    columns: Vec<VecDeque<Literal>>,
    constant: i64,
}

impl Sum {
    pub fn new(width: usize, constant: i64) -> Self {
        Self { columns: vec![VecDeque::new(); width], constant }
    }

    pub fn add(&mut self, bit: Literal, weight: i64) {
        for digit in signed_digits(weight) {
            // -bit = !bit - 1
            self.constant += digit.min(0);
            if let Some(column) = self.columns.get_mut(digit.trailing_zeros() as usize) {
                column.push_back(bit.inverted_if(digit < 0));
            }
        }
    }

    /// Adds a `bus` times a `factor`.
    pub fn add_bus(&mut self, bus: &[Literal], factor: i64) {
        bus.iter().enumerate().for_each(|(place, &bit)| self.add(bit, factor << place));
    }

    /// Compresses each column by full adders: in a chain, or else in a tree.
    pub fn finish(self, graph: &mut Graph, is_chain: bool) -> Vec<Literal> {
        let mut carries = Vec::new();
        let mut bus = Vec::new();
        for (place, mut column) in self.columns.into_iter().enumerate() {
            column.extend(carries.drain(..));
            column.retain(|&bit| bit != Literal::FALSE);
            if self.constant >> place & 1 == 1 {
                column.push_front(Literal::TRUE);
            }
            if column.len().is_multiple_of(2) {
                column.push_front(Literal::FALSE);
            }
            while column.len() > 1 {
                let terms = std::array::from_fn(|_| column.pop_front().expect("a column has an odd length"));
                let [sum, carry] = full_adder(graph, terms);
                column.insert(if is_chain { 0 } else { column.len() }, sum);
                carries.push(carry);
            }
            bus.push(column[0]);
        }
        bus
    }
}

/// The fewest powers of two, each with a sign, that add up to a number; the lowest first.
pub fn signed_digits(mut number: i64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let power = (number != 0).then(|| 1 << number.trailing_zeros())?;
        let odd = number / power;
        let digit = if odd.abs() <= 3 { odd.signum() * power } else { (2 - odd.rem_euclid(4)) * power };
        number -= digit;
        Some(digit)
    })
}
