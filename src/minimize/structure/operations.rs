//! The operations on words that are looked for in a table, each with a good circuit.
//!
//! Inputs and outputs are matched in either polarity. So a sum also stands for a difference and for a comparison, signed or not.

use derive_more::Display;
use itertools::Itertools;

use super::adders::{Sum, full_adder, ripple};
use crate::logic::{Graph, Literal, bits};

/// Odd constants up to this are tried as factors and as divisors. An even one only moves the bits.
const LARGEST_CONSTANT: u8 = 31;

/// An arithmetic operation. Its number is the width of its first operand, unless the variant says otherwise.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum Operation {
    #[display("a sum, difference or comparison")]
    Sum(usize, Carry),
    #[display("a sum of three words")]
    SumOfThree,
    #[display("the distance, least or greatest of two words")]
    Distance,
    #[display("a product")]
    Product(usize, [Sign; 2]),
    /// Two factors of this width, and an addend.
    #[display("a product and a sum")]
    ProductAndSum(usize),
    #[display("a square")]
    Square(Sign),
    #[display("a quotient or remainder")]
    Division(usize),
    #[display("a signed quotient or remainder")]
    SignedDivision,
    #[display("a square root")]
    Root,
    #[display("a product with {_0}")]
    Times(u8),
    #[display("a quotient or remainder by {_0}")]
    Over(u8),
    /// The lowest bit of the number goes straight through, so it is no input.
    #[display("decimal digits")]
    Decimal,
    #[display("a sorting network")]
    Sorter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carry {
    Constant(bool),
    /// The last input.
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    TwosComplement,
}

impl Sign {
    /// Each bit of a bus with its weight.
    fn weighted(self, bus: &[Literal]) -> Vec<(Literal, i64)> {
        let is_negative = |place: usize| self == Self::TwosComplement && place + 1 == bus.len();
        let weight = |place: usize| if is_negative(place) { -1 << place } else { 1 << place };
        bus.iter().enumerate().map(|(place, &bit)| (bit, weight(place))).collect()
    }
}

impl Operation {
    /// All that have so many inputs. Where two give the same output, the first has the smaller circuit.
    pub fn all(inputs: usize) -> Vec<Self> {
        let signs = [Sign::Unsigned, Sign::TwosComplement];
        let longer_widths = |total: usize| total.div_ceil(2)..total - 1;
        let constants = (3..=LARGEST_CONSTANT).step_by(2);
        let mut all = vec![Self::Sorter];
        for carry in [Carry::Constant(false), Carry::Constant(true), Carry::Input] {
            all.extend(
                longer_widths(inputs - usize::from(carry == Carry::Input))
                    .map(|width| Self::Sum(width, carry)),
            );
        }
        all.push(Self::Root);
        for sign in signs {
            all.push(Self::Square(sign));
            all.extend(
                itertools::iproduct!(signs, longer_widths(inputs))
                    .map(|(other, width)| Self::Product(width, [sign, other])),
            );
        }
        all.extend((2..inputs - 1).map(Self::Division));
        all.extend(
            inputs.is_multiple_of(2).then_some([Self::Distance, Self::SignedDivision]).into_iter().flatten(),
        );
        all.extend(inputs.is_multiple_of(3).then_some(Self::SumOfThree));
        all.extend((2..inputs.div_ceil(2)).map(Self::ProductAndSum));
        all.extend(constants.flat_map(|constant| [Self::Times(constant), Self::Over(constant)]));
        all.push(Self::Decimal);
        all
    }

    /// Every output that it may be asked for. The `style` chooses among circuits, and changes no output.
    pub fn build(self, graph: &mut Graph, inputs: &[Literal], style: Style) -> Vec<Literal> {
        let mut sum = Sum::new(2 * inputs.len() + 1, 0);
        match self {
            Self::Sum(width, carry) => {
                let (operands, carry) = match carry {
                    Carry::Constant(value) => (inputs, Literal::constant(value)),
                    Carry::Input => (&inputs[..inputs.len() - 1], inputs[inputs.len() - 1]),
                };
                return ripple(graph, &operands[..width], &padded(&operands[width..], width), carry);
            }
            Self::SumOfThree => inputs.chunks(inputs.len() / 3).for_each(|word| sum.add_bus(word, 1)),
            Self::Distance => return distance(graph, inputs.split_at(inputs.len() / 2)),
            Self::Product(width, signs) => add_product(graph, &mut sum, inputs.split_at(width), signs),
            Self::ProductAndSum(width) => {
                let (factors, addend) = inputs.split_at(2 * width);
                sum.add_bus(addend, 1);
                add_product(graph, &mut sum, factors.split_at(width), [Sign::Unsigned; 2]);
            }
            Self::Square(sign) => add_square(graph, &mut sum, inputs, sign),
            Self::Division(width) => return division(graph, inputs.split_at(width), style),
            Self::SignedDivision => return signed_division(graph, inputs.split_at(inputs.len() / 2), style),
            Self::Root => return root(graph, inputs, style),
            Self::Times(factor) => sum.add_bus(inputs, factor.into()),
            Self::Over(divisor) => return by_constant(graph, inputs, divisor, style).concat(),
            Self::Decimal => return decimal(graph, &[&[Literal::FALSE], inputs].concat(), style),
            Self::Sorter => return sorted(graph, inputs),
        }
        let width = match self {
            Self::Times(factor) => inputs.len() + bits::width_for(factor.into()),
            Self::Square(_) => 2 * inputs.len(),
            _ => inputs.len(),
        };
        sum.finish(graph, style == Style::Second)[..width].to_vec()
    }
}

/// Most operations have two circuits, which lead the search to different places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Adders in trees, and subtractions that are undone by exclusive ors.
    First,
    /// Adders in chains, and subtractions that are undone by multiplexers.
    Second,
}

fn padded(bus: &[Literal], width: usize) -> Vec<Literal> {
    bus.iter().copied().pad_using(width, |_| Literal::FALSE).collect()
}

fn add_product(graph: &mut Graph, sum: &mut Sum, (a, b): (&[Literal], &[Literal]), signs: [Sign; 2]) {
    for ((a, a_weight), (b, b_weight)) in itertools::iproduct!(signs[0].weighted(a), signs[1].weighted(b)) {
        sum.add(graph.and(a, b), a_weight * b_weight);
    }
}

/// Each product of two bits is taken once, with twice its weight. A bit's square and its product with the next lower bit lie
/// in one column, and need no adder.
fn add_square(graph: &mut Graph, sum: &mut Sum, bus: &[Literal], sign: Sign) {
    let bits = sign.weighted(bus);
    for (place, &(bit, weight)) in bits.iter().enumerate() {
        let mut lower = bits[..place].to_vec();
        match lower.pop_if(|_| weight > 0) {
            Some((neighbour, _)) => {
                sum.add(graph.and(bit, !neighbour), weight * weight);
                sum.add(graph.and(bit, neighbour), 2 * weight * weight);
            }
            None => sum.add(bit, weight * weight),
        }
        lower
            .into_iter()
            .for_each(|(other, other_weight)| sum.add(graph.and(bit, other), 2 * weight * other_weight));
    }
}

/// Whether `b` is at most `a`, and `a` less `b` if it is, else `a`. The second may be wider.
fn subtract_if_it_fits(
    graph: &mut Graph,
    a: &[Literal],
    b: &[Literal],
    style: Style,
) -> (Literal, Vec<Literal>) {
    let b = padded(b, a.len());
    let mut borrow = Literal::FALSE;
    let mut changes = Vec::new();
    for (&a, &b) in a.iter().zip(&b) {
        changes.push(graph.xor(b, borrow));
        [_, borrow] = full_adder(graph, [b, borrow, !a]);
    }
    let is_too_wide = b[a.len()..].iter().rev().fold(Literal::FALSE, |any, &bit| graph.or(any, bit));
    let fits = graph.and(!borrow, !is_too_wide);
    let rest = a.iter().zip(changes).map(|(&a, change)| match style {
        Style::First => {
            let change = graph.and(change, fits);
            graph.xor(a, change)
        }
        Style::Second => {
            let difference = graph.xor(a, change);
            graph.mux(fits, difference, a)
        }
    });
    (fits, rest.collect())
}

/// The quotient and the remainder, by restoring division. A divisor of 0 gives all ones, and the low bits of the dividend.
fn divide(graph: &mut Graph, dividend: &[Literal], divisor: &[Literal], style: Style) -> [Vec<Literal>; 2] {
    let (mut quotient, mut remainder) = (Vec::new(), Vec::new());
    for &bit in dividend.iter().rev() {
        let (fits, rest) = subtract_if_it_fits(graph, &[&[bit], &remainder[..]].concat(), divisor, style);
        quotient.insert(0, fits);
        remainder = rest;
        remainder.truncate(divisor.len());
    }
    [quotient, remainder]
}

/// Some `results`, then the same with 0 and with all ones for a `divisor` of 0.
fn with_each_answer_to_zero(graph: &mut Graph, results: &[Literal], divisor: &[Literal]) -> Vec<Literal> {
    let is_zero = !divisor.iter().rev().fold(Literal::FALSE, |any, &bit| graph.or(any, bit));
    let cleared = results.iter().map(|&bit| graph.and(bit, !is_zero)).collect_vec();
    let set = results.iter().map(|&bit| graph.or(bit, is_zero)).collect_vec();
    [results, &cleared, &set].concat()
}

fn division(graph: &mut Graph, (dividend, divisor): (&[Literal], &[Literal]), style: Style) -> Vec<Literal> {
    let results = divide(graph, dividend, divisor, style).concat();
    with_each_answer_to_zero(graph, &results, divisor)
}

/// It rounds towards 0, as Verilog and C do.
fn signed_division(
    graph: &mut Graph,
    (dividend, divisor): (&[Literal], &[Literal]),
    style: Style,
) -> Vec<Literal> {
    let signs = [dividend, divisor].map(|bus| bus[bus.len() - 1]);
    let magnitudes = [negated_if(graph, dividend, signs[0]), negated_if(graph, divisor, signs[1])];
    let [quotient, remainder] = divide(graph, &magnitudes[0], &magnitudes[1], style);
    let signs_differ = graph.xor(signs[0], signs[1]);
    let results = [negated_if(graph, &quotient, signs_differ), negated_if(graph, &remainder, signs[0])];
    with_each_answer_to_zero(graph, &results.concat(), divisor)
}

/// Negating inverts the bits above the lowest one.
fn negated_if(graph: &mut Graph, bus: &[Literal], condition: Literal) -> Vec<Literal> {
    let mut has_seen_one = Literal::FALSE;
    let bits = bus.iter().map(|&bit| {
        let inverts = graph.and(condition, has_seen_one);
        has_seen_one = graph.or(has_seen_one, bit);
        graph.xor(bit, inverts)
    });
    bits.collect()
}

fn distance(graph: &mut Graph, (a, b): (&[Literal], &[Literal])) -> Vec<Literal> {
    let difference = ripple(graph, a, &Literal::complement(b), Literal::TRUE);
    let is_less = !difference[a.len()];
    let distance = negated_if(graph, &difference[..a.len()], is_less);
    [distance, graph.select(is_less, a, b), graph.select(is_less, b, a)].concat()
}

/// The root, rounded down, and what is left over. It takes two bits at a time, as on paper.
fn root(graph: &mut Graph, bus: &[Literal], style: Style) -> Vec<Literal> {
    let (mut root, mut remainder) = (Vec::new(), Vec::new());
    for pair in bus.chunks(2).rev() {
        let trial = [&[Literal::TRUE, Literal::FALSE], &root[..]].concat();
        let (fits, rest) = subtract_if_it_fits(graph, &[pair, &remainder].concat(), &trial, style);
        root.insert(0, fits);
        remainder = rest;
        // The remainder is at most twice the root.
        remainder.truncate(root.len() + 1);
    }
    [root, remainder].concat()
}

fn by_constant(graph: &mut Graph, bus: &[Literal], divisor: u8, style: Style) -> [Vec<Literal>; 2] {
    divide(graph, bus, &Literal::number(divisor.into(), bits::width_for(divisor.into())), style)
}

/// Four bits for each digit, the lowest first.
fn decimal(graph: &mut Graph, bus: &[Literal], style: Style) -> Vec<Literal> {
    let (mut digits, mut rest) = (Vec::new(), bus.to_vec());
    while rest.len() > 3 {
        let [mut tens, remainder] = by_constant(graph, &rest[1..], 5, style);
        digits.extend([&rest[..1], &remainder].concat());
        tens.truncate(rest.len() - 3);
        rest = tens;
    }
    [digits, rest].concat()
}

/// The bits in order, the ones first, by Batcher's odd-even merge sort.
fn sorted(graph: &mut Graph, bus: &[Literal]) -> Vec<Literal> {
    if bus.len() < 2 {
        return bus.to_vec();
    }
    let (a, b) = bus.split_at(bus.len() / 2);
    let (a, b) = (sorted(graph, a), sorted(graph, b));
    merged(graph, &a, &b)
}

fn merged(graph: &mut Graph, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
    let mut bus = match (a, b) {
        ([], only) | (only, []) => return only.to_vec(),
        (&[a], &[b]) => return vec![graph.or(a, b), graph.and(a, b)],
        _ => {
            let [even, odd] = [0, 1].map(|first| {
                let [a, b] = [a, b].map(|bus| bus.iter().copied().skip(first).step_by(2).collect_vec());
                merged(graph, &a, &b)
            });
            even.into_iter().interleave(odd).collect_vec()
        }
    };
    for pair in bus[1..].chunks_exact_mut(2) {
        (pair[0], pair[1]) = (graph.or(pair[0], pair[1]), graph.and(pair[0], pair[1]));
    }
    bus
}
