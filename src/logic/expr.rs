//! Expressions over named buses.

use std::ops;
use std::sync::Arc;

use super::{mask, pack};

/// An unsigned value of a fixed width, computed from a circuit's signals.
///
/// The operators `!`, `&`, `|`, `^`, `+`, `-` and `*` work on values and on references. Both sides must
/// have the same width, which is also that of the result: arithmetic wraps. A mistake, such as unequal
/// widths, is carried along and reported by [`Builder::finish`](crate::Builder::finish).
#[derive(Clone, Debug)]
pub struct Expr {
    width: usize,
    op: Arc<Op>,
}

#[derive(Debug)]
pub enum Op {
    /// Little-endian words.
    Constant(Vec<u64>),
    /// Bits `low..` of the signal `name`, which is `whole` bits wide.
    Signal {
        name: String,
        whole: usize,
        low: usize,
    },
    Not(Expr),
    Binary(Binary, Expr, Expr),
    Reduce(Reduce, Expr),
    /// Parts side by side, the highest first.
    Concat(Vec<Expr>),
    /// The second if the first is 1, else the third.
    Select(Expr, Expr, Expr),
    Mistake(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    Equal,
    Less,
    /// Zeros enter from below. The distance may have any width.
    ShiftLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduce {
    Any,
    All,
    Parity,
}

impl Expr {
    fn new(width: usize, op: Op) -> Self {
        if width == 0 {
            return Self::mistake("a value has no bits".into());
        }
        Self { width, op: Arc::new(op) }
    }

    pub(super) fn mistake(message: String) -> Self {
        Self::new(1, Op::Mistake(message))
    }

    pub(super) fn signal(name: &str, width: usize) -> Self {
        Self::new(width, Op::Signal { name: name.into(), whole: width, low: 0 })
    }

    pub(crate) fn op(&self) -> &Op {
        &self.op
    }

    /// The expressions that this one is made of.
    pub(crate) fn operands(&self) -> Vec<&Self> {
        match self.op() {
            Op::Constant(_) | Op::Signal { .. } | Op::Mistake(_) => Vec::new(),
            Op::Not(a) | Op::Reduce(_, a) => vec![a],
            Op::Binary(_, a, b) => vec![a, b],
            Op::Concat(parts) => parts.iter().collect(),
            Op::Select(condition, a, b) => vec![condition, a, b],
        }
    }

    /// The number of bits.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number `value`, which must fit in `width` bits.
    pub fn constant(width: usize, value: u64) -> Self {
        if value > mask(width) {
            return Self::mistake(format!("{value} does not fit in {width} bits"));
        }
        let mut words = vec![0; width.div_ceil(64).max(1)];
        words[0] = value;
        Self::new(width, Op::Constant(words))
    }

    /// A constant of any width, lowest bit first.
    pub(crate) fn from_bits(bits: impl IntoIterator<Item = bool>) -> Self {
        let bits: Vec<bool> = bits.into_iter().collect();
        Self::new(bits.len(), Op::Constant(pack(bits)))
    }

    /// The parts side by side, the highest first, as in Verilog's `{a, b}`.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        Self::new(parts.iter().map(Self::width).sum(), Op::Concat(parts))
    }

    /// `width` bits from bit `low` up. Only an input or a named wire can be sliced.
    pub fn slice(&self, low: usize, width: usize) -> Self {
        match self.op() {
            _ if low.saturating_add(width) > self.width => {
                Self::mistake(format!("{width} bits from bit {low} lie outside a bus of {}", self.width))
            }
            _ if width == self.width => self.clone(),
            Op::Signal { name, whole, low: base } => {
                Self::new(width, Op::Signal { name: name.clone(), whole: *whole, low: base + low })
            }
            _ => Self::mistake("only a named signal can be sliced; name the value with `wire` first".into()),
        }
    }

    /// One bit of an input or a named wire.
    pub fn bit(&self, index: usize) -> Self {
        self.slice(index, 1)
    }

    /// Padded with zeros, or cut as by [`slice`](Self::slice), to `width` bits.
    pub fn resize(&self, width: usize) -> Self {
        if width <= self.width {
            return self.slice(0, width);
        }
        Self::concat([Self::constant(width - self.width, 0), self.clone()])
    }

    /// `yes` where this one-bit value is 1, else `no`.
    pub fn select(&self, yes: &Self, no: &Self) -> Self {
        if self.width != 1 || yes.width != no.width {
            let widths = (self.width, yes.width, no.width);
            return Self::mistake(format!("a selection needs one bit and two equal widths, not {widths:?}"));
        }
        Self::new(yes.width, Op::Select(self.clone(), yes.clone(), no.clone()))
    }

    /// One bit: whether the two are equal.
    pub fn equals(&self, other: &Self) -> Self {
        self.binary(Binary::Equal, other)
    }

    /// One bit: whether this is less than `other`.
    pub fn less_than(&self, other: &Self) -> Self {
        self.binary(Binary::Less, other)
    }

    /// One bit: whether any bit is 1.
    pub fn any(&self) -> Self {
        self.reduce(Reduce::Any)
    }

    /// A constant as wide as this value.
    pub(crate) fn like(&self, value: u64) -> Self {
        Self::constant(self.width, value)
    }

    pub(crate) fn is(&self, value: u64) -> Self {
        self.equals(&self.like(value))
    }

    /// This value where `condition` holds, else 0.
    pub(crate) fn only_if(&self, condition: &Self) -> Self {
        condition.select(self, &self.like(0))
    }

    /// A word with only bit `self` set; 0 if there is no such bit.
    pub(crate) fn one_hot(&self, width: usize) -> Self {
        Self::constant(width, 1).binary(Binary::ShiftLeft, self)
    }

    /// Whether all of the one-bit terms are 1.
    pub(crate) fn all_of(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(|a, b| a & b).unwrap_or_else(|| Self::constant(1, 1))
    }

    /// Whether any of the one-bit terms is 1. A long list stays flat, so that nothing recurses deeply.
    pub(crate) fn any_of(terms: impl IntoIterator<Item = Self>) -> Self {
        let terms: Vec<Self> = terms.into_iter().collect();
        if terms.len() > 16 {
            return Self::concat(terms).any();
        }
        terms.into_iter().reduce(|a, b| a | b).unwrap_or_else(|| Self::constant(1, 0))
    }

    pub(crate) fn reduce(&self, how: Reduce) -> Self {
        if self.width == 1 { self.clone() } else { Self::new(1, Op::Reduce(how, self.clone())) }
    }

    fn binary(&self, how: Binary, other: &Self) -> Self {
        if let Some(wrong) = [self, other].into_iter().find(|side| matches!(side.op(), Op::Mistake(_))) {
            return wrong.clone();
        }
        if how != Binary::ShiftLeft && self.width != other.width {
            return Self::mistake(format!("{how:?} of {} bits with {} bits", self.width, other.width));
        }
        let width = if matches!(how, Binary::Equal | Binary::Less) { 1 } else { self.width };
        Self::new(width, Op::Binary(how, self.clone(), other.clone()))
    }
}

impl ops::Not for &Expr {
    type Output = Expr;
    fn not(self) -> Expr {
        Expr::new(self.width, Op::Not(self.clone()))
    }
}

impl ops::Not for Expr {
    type Output = Self;
    fn not(self) -> Self {
        !&self
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $how:ident),*) => {$(
        operators!(@one $name $method $how, Expr, Expr);
        operators!(@one $name $method $how, Expr, &Expr);
        operators!(@one $name $method $how, &Expr, Expr);
        operators!(@one $name $method $how, &Expr, &Expr);
    )*};
    (@one $name:ident $method:ident $how:ident, $left:ty, $right:ty) => {
        impl ops::$name<$right> for $left {
            type Output = Expr;
            fn $method(self, other: $right) -> Expr {
                self.binary(Binary::$how, &other)
            }
        }
    };
}

operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Add add Add, Sub sub Subtract, Mul mul Multiply);
