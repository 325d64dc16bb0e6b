//! Verilog's four values on a graph, and its operators on them, as IEEE 1364 defines them.

use itertools::Itertools;

use super::syntax::Level;
use super::syntax::tree::{Gate, Matching};
use crate::logic::{Graph, Literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bit {
    /// While the bit is unknown, this is whatever takes the fewest gates.
    pub value: Literal,
    /// Whether it is x or z.
    pub unknown: Literal,
    /// Whether it is z.
    pub floating: Literal,
}

/// The lowest bit first.
pub type Word = Vec<Bit>;

impl Bit {
    pub const ZERO: Self = Self::known(Literal::FALSE);
    pub const ONE: Self = Self::known(Literal::TRUE);
    pub const X: Self = Self::unless(Literal::TRUE, Literal::FALSE);
    pub const Z: Self = Self { floating: Literal::TRUE, ..Self::X };

    pub const fn known(value: Literal) -> Self {
        Self::unless(Literal::FALSE, value)
    }

    /// It is x while `unknown` holds.
    pub const fn unless(unknown: Literal, value: Literal) -> Self {
        Self { value, unknown, floating: Literal::FALSE }
    }

    pub fn of(level: Level) -> Self {
        match level {
            Level::Zero => Self::ZERO,
            Level::One => Self::ONE,
            Level::X => Self::X,
            Level::Z => Self::Z,
        }
    }

    /// Its level, if it is a constant.
    pub fn level(self) -> Option<Level> {
        Some(match self.unknown.value()? {
            true if self.floating.value()? => Level::Z,
            true => Level::X,
            false if self.value.value()? => Level::One,
            false => Level::Zero,
        })
    }

    pub fn inverted(self) -> Self {
        Self::unless(self.unknown, !self.value)
    }
}

pub fn number(value: i128, width: usize) -> Word {
    (0..width).map(|place| Bit::known(Literal::constant(value >> place.min(127) & 1 == 1))).collect()
}

/// The value of a constant with no x or z, if it fits.
pub fn integer(word: &[Bit], is_signed: bool) -> Option<i128> {
    let is_negative = is_signed && word.last()?.value == Literal::TRUE;
    word.iter().rev().try_fold(-i128::from(is_negative), |sum, bit| {
        let digit = bit.value.value().filter(|_| bit.unknown == Literal::FALSE)?;
        sum.checked_mul(2).map(|sum| sum + i128::from(digit))
    })
}

pub fn resized(mut word: Word, width: usize, is_signed: bool) -> Word {
    let padding = word.last().copied().filter(|_| is_signed).unwrap_or(Bit::ZERO);
    word.resize(width, padding);
    word
}

pub fn values(word: &[Bit]) -> Vec<Literal> {
    word.iter().map(|bit| bit.value).collect()
}

fn known_unless(unknown: Literal, values: Vec<Literal>) -> Word {
    values.into_iter().map(|value| Bit::unless(unknown, value)).collect()
}

pub fn any_unknown(graph: &mut Graph, word: &[Bit]) -> Literal {
    word.iter().fold(Literal::FALSE, |any, bit| graph.or(any, bit.unknown))
}

fn either_unknown(graph: &mut Graph, a: &[Bit], b: &[Bit]) -> Literal {
    let [a, b] = [a, b].map(|word| any_unknown(graph, word));
    graph.or(a, b)
}

/// Whether a bit is certainly 1, which is when an `if` takes its first branch.
pub fn is_one(graph: &mut Graph, bit: Bit) -> Literal {
    graph.and(bit.value, !bit.unknown)
}

pub fn gate(graph: &mut Graph, gate: Gate, a: Bit, b: Bit) -> Bit {
    let either = graph.or(a.unknown, b.unknown);
    match gate {
        Gate::Xor => Bit::unless(either, graph.xor(a.value, b.value)),
        Gate::Or => self::gate(graph, Gate::And, a.inverted(), b.inverted()).inverted(),
        Gate::And if either == Literal::FALSE => Bit::known(graph.and(a.value, b.value)),
        Gate::And => {
            let [a_may_be_one, b_may_be_one] = [a, b].map(|bit| graph.or(bit.value, bit.unknown));
            Bit::unless(graph.all(&[a_may_be_one, b_may_be_one, either]), graph.and(a.value, b.value))
        }
    }
}

pub fn reduce(graph: &mut Graph, operator: Gate, word: &[Bit]) -> Bit {
    let neutral = if operator == Gate::And { Bit::ONE } else { Bit::ZERO };
    word.iter().fold(neutral, |sum, &bit| gate(graph, operator, sum, bit))
}

/// `yes` where a `condition` that is never x holds, else `no`.
pub fn mux(graph: &mut Graph, condition: Literal, yes: Bit, no: Bit) -> Bit {
    let value = match (yes.unknown, no.unknown) {
        (Literal::TRUE, _) => no.value,
        (_, Literal::TRUE) => yes.value,
        _ => graph.mux(condition, yes.value, no.value),
    };
    let unknown = graph.mux(condition, yes.unknown, no.unknown);
    Bit { value, unknown, floating: graph.mux(condition, yes.floating, no.floating) }
}

pub fn select(graph: &mut Graph, condition: Literal, yes: &[Bit], no: &[Bit]) -> Word {
    yes.iter().zip(no).map(|(&yes, &no)| mux(graph, condition, yes, no)).collect()
}

/// `condition ? yes : no`. An x as the condition leaves the bits on which both sides agree.
pub fn conditional(graph: &mut Graph, condition: Bit, yes: Bit, no: Bit) -> Bit {
    let chosen = mux(graph, condition.value, yes, no);
    let differ = gate(graph, Gate::Xor, yes, no);
    let may_differ = graph.or(differ.value, differ.unknown);
    let unknown = graph.mux(condition.unknown, may_differ, chosen.unknown);
    Bit { value: chosen.value, unknown, floating: graph.and(chosen.floating, !condition.unknown) }
}

pub fn equal(graph: &mut Graph, matching: Matching, a: &[Bit], b: &[Bit]) -> Bit {
    let differences = a.iter().zip(b).rev().map(|(&a, &b)| differs(graph, matching, a, b)).collect_vec();
    reduce(graph, Gate::Or, &differences).inverted()
}

fn differs(graph: &mut Graph, matching: Matching, a: Bit, b: Bit) -> Bit {
    let plain = gate(graph, Gate::Xor, a, b);
    let ignored = match matching {
        Matching::Plain => return plain,
        Matching::Wildcard => return gate(graph, Gate::And, plain, Bit::known(!b.unknown)),
        Matching::IgnoringX => return Bit::known(is_one(graph, plain)),
        Matching::IgnoringZ => graph.or(a.floating, b.floating),
        Matching::Exact => Literal::FALSE,
    };
    let reasons = [is_one(graph, plain), graph.xor(a.unknown, b.unknown), graph.xor(a.floating, b.floating)];
    let is_unlike = graph.any(&reasons);
    Bit::known(graph.and(is_unlike, !ignored))
}

/// Arithmetic that gives all x if any bit of an operand is x.
pub fn arithmetic(
    graph: &mut Graph,
    operator: fn(&mut Graph, &[Literal], &[Literal]) -> Vec<Literal>,
    a: &[Bit],
    b: &[Bit],
) -> Word {
    known_unless(either_unknown(graph, a, b), operator(graph, &values(a), &values(b)))
}

pub fn less(graph: &mut Graph, a: &[Bit], b: &[Bit], is_signed: bool) -> Bit {
    let [left, right] = [a, b].map(|word| {
        let mut bus = values(word);
        bus.last_mut().into_iter().for_each(|sign| *sign = sign.inverted_if(is_signed));
        bus
    });
    Bit::unless(either_unknown(graph, a, b), graph.less(&left, &right))
}

/// Moves a word up if it `rises`, or else down, and lets in `fill`.
pub fn shift(graph: &mut Graph, mut word: Word, distance: &[Bit], rises: bool, fill: Bit) -> Word {
    for (place, digit) in distance.iter().enumerate().filter(|(_, digit)| digit.value != Literal::FALSE) {
        let step = 2usize.saturating_pow(place as u32);
        let sources = (0..word.len())
            .map(|index| if rises { index.checked_sub(step) } else { index.checked_add(step) });
        let moved = sources
            .map(|source| source.and_then(|source| word.get(source).copied()).unwrap_or(fill))
            .collect_vec();
        word = select(graph, digit.value, &moved, &word);
    }
    let unknown = any_unknown(graph, distance);
    word.into_iter().map(|bit| mux(graph, unknown, Bit::X, bit)).collect()
}

fn negated_if(graph: &mut Graph, condition: Literal, bus: &[Literal]) -> Vec<Literal> {
    let negative = graph.subtract(&Literal::number(0, bus.len()), bus);
    graph.select(condition, &negative, bus)
}

/// The quotient, rounded towards 0, and the remainder. Both are x if the divisor is 0.
pub fn divide(graph: &mut Graph, a: &[Bit], b: &[Bit], is_signed: bool) -> [Word; 2] {
    let signs = [a, b].map(|word| word.last().filter(|_| is_signed).map_or(Literal::FALSE, |top| top.value));
    let dividend = negated_if(graph, signs[0], &values(a));
    let divisor = negated_if(graph, signs[1], &values(b));
    let (quotient, remainder) = graph.divide(&dividend, &divisor);
    let reasons = [either_unknown(graph, a, b), !graph.any(&values(b))];
    let unknown = graph.any(&reasons);
    let is_negative = graph.xor(signs[0], signs[1]);
    [(is_negative, quotient), (signs[0], remainder)]
        .map(|(sign, bus)| known_unless(unknown, negated_if(graph, sign, &bus)))
}

/// `signs` says whether the base and the exponent are signed.
pub fn power(graph: &mut Graph, base: &[Bit], exponent: &[Bit], signs: [bool; 2]) -> Word {
    let [zero, one] = [0, 1].map(|value| Literal::number(value, base.len()));
    let digits = values(exponent);
    let significant = digits.iter().rposition(|&digit| digit != Literal::FALSE).map_or(0, |top| top + 1);
    let (mut product, mut square) = (one.clone(), values(base));
    for &digit in &digits[..significant] {
        let factor = graph.select(digit, &square, &one);
        product = graph.multiply(&product, &factor);
        square = graph.multiply(&square, &square);
    }
    // A negative exponent leaves 1 and -1 their powers, makes x of 0, and makes 0 of all else.
    let is_negative = digits.last().copied().filter(|_| signs[1]).unwrap_or(Literal::FALSE);
    let is_minus_one = if signs[0] { graph.all(&values(base)) } else { Literal::FALSE };
    let is_one = graph.equal(&values(base), &one);
    let vanishes = graph.all(&[is_negative, !is_one, !is_minus_one]);
    let is_zero = graph.equal(&values(base), &zero);
    let reasons = [graph.and(is_negative, is_zero), either_unknown(graph, base, exponent)];
    known_unless(graph.any(&reasons), graph.select(vanishes, &zero, &product))
}
