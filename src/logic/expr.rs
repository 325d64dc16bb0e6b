//! Expressions over named buses.

use std::ops;
use std::sync::Arc;

use super::bits::{self, mask};
use super::{Mistake, fold};

/// A longer list of terms stays flat, so that nothing recurses deeply.
const LONGEST_CHAIN: usize = 20;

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
    /// Its words, the lowest first.
    Constant(Vec<u64>),
    /// A constant that the Verilog calls by `name`.
    Code {
        name: &'static str,
        value: u64,
    },
    /// The bits from `low` up of the signal `name`, which is `whole` bits wide.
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
    /// `yes` where the one bit of `condition` is 1, else `no`.
    Select {
        condition: Expr,
        yes: Expr,
        no: Expr,
    },
    Mistake(Mistake),
}

/// The operands are unsigned and equally wide, and the result wraps at that width. A comparison gives one bit.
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

/// One bit from all those of a word: their OR, their AND or their exclusive OR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduce {
    Any,
    All,
    Parity,
}

impl Expr {
    /// The expression just as it is given.
    pub(super) fn raw(width: usize, op: Op) -> Self {
        if width == 0 {
            return Mistake::NoBits.into_expr();
        }
        Self { width, op: Arc::new(op) }
    }

    /// The expression with its constants folded, or the first mistake among its operands.
    fn new(width: usize, op: Op) -> Self {
        let expr = Self::raw(width, op);
        let mistaken = expr.operands().into_iter().find(|operand| operand.is_mistake()).cloned();
        mistaken.or_else(|| fold::simpler(&expr)).unwrap_or(expr)
    }

    pub(super) fn signal(name: &str, width: usize) -> Self {
        Self::raw(width, Op::Signal { name: name.into(), whole: width, low: 0 })
    }

    pub(crate) fn op(&self) -> &Op {
        &self.op
    }

    fn is_mistake(&self) -> bool {
        matches!(self.op(), Op::Mistake(_))
    }

    /// The expressions that this one is made of.
    pub(crate) fn operands(&self) -> Vec<&Self> {
        match self.op() {
            Op::Constant(_) | Op::Code { .. } | Op::Signal { .. } | Op::Mistake(_) => Vec::new(),
            Op::Not(a) | Op::Reduce(_, a) => vec![a],
            Op::Binary(_, a, b) => vec![a, b],
            Op::Concat(parts) => parts.iter().collect(),
            Op::Select { condition, yes, no } => vec![condition, yes, no],
        }
    }

    /// The number of bits.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Its value, if it is a constant below 2^64.
    pub(crate) fn number(&self) -> Option<u64> {
        match self.op() {
            Op::Constant(words) if words[1..].iter().all(|&word| word == 0) => Some(words[0]),
            _ => None,
        }
    }

    /// The number `value`, which must fit in `width` bits.
    pub fn constant(width: usize, value: u64) -> Self {
        if value > mask(width) {
            return Mistake::DoesNotFit { value, width }.into_expr();
        }
        let mut words = vec![value];
        words.resize(width.div_ceil(64), 0);
        Self::raw(width, Op::Constant(words))
    }

    /// A constant that becomes the `localparam` `name`.
    pub(crate) fn code(name: &'static str, width: usize, value: u64) -> Self {
        Self::raw(width, Op::Code { name, value })
    }

    /// A constant of any width, lowest bit first.
    pub(crate) fn from_bits(bits: impl IntoIterator<Item = bool>) -> Self {
        let bits: Vec<bool> = bits.into_iter().collect();
        Self::raw(bits.len(), Op::Constant(bits::pack(bits)))
    }

    /// The parts side by side, the highest first, as in Verilog's `{a, b}`.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        Self::new(parts.iter().map(Self::width).sum(), Op::Concat(parts))
    }

    /// `width` bits from bit `low` up. Only an input or a named wire can be sliced.
    pub fn slice(&self, low: usize, width: usize) -> Self {
        match self.op() {
            Op::Mistake(_) => self.clone(),
            _ if low.saturating_add(width) > self.width => {
                Mistake::OutsideBus { low, width, whole: self.width }.into_expr()
            }
            _ if width == self.width => self.clone(),
            Op::Signal { name, whole, low: base } => {
                Self::raw(width, Op::Signal { name: name.clone(), whole: *whole, low: base + low })
            }
            Op::Constant(words) => Self::raw(width, Op::Constant(bits::slice(words, low, width))),
            _ => Mistake::SliceOfUnnamed.into_expr(),
        }
    }

    /// One bit of an input or a named wire.
    pub fn bit(&self, index: usize) -> Self {
        self.slice(index, 1)
    }

    /// Each bit of a named signal, the lowest first.
    pub(crate) fn bits(&self) -> Vec<Self> {
        (0..self.width).map(|index| self.bit(index)).collect()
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
        if let Some(mistaken) = [self, yes, no].into_iter().find(|operand| operand.is_mistake()) {
            return mistaken.clone();
        }
        if self.width != 1 || yes.width != no.width {
            return Mistake::UnequalChoices { condition: self.width, yes: yes.width, no: no.width }
                .into_expr();
        }
        Self::new(yes.width, Op::Select { condition: self.clone(), yes: yes.clone(), no: no.clone() })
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

    pub(crate) fn shifted_left(&self, distance: &Self) -> Self {
        self.binary(Binary::ShiftLeft, distance)
    }

    /// Whether all of the one-bit terms are 1.
    pub(crate) fn all_of(terms: impl IntoIterator<Item = Self>) -> Self {
        let terms: Vec<Self> = terms.into_iter().collect();
        if terms.len() > LONGEST_CHAIN {
            return Self::concat(terms).reduce(Reduce::All);
        }
        terms.into_iter().fold(Self::constant(1, 1), |all, term| all & term)
    }

    /// Whether any of the one-bit terms is 1.
    pub(crate) fn any_of(terms: impl IntoIterator<Item = Self>) -> Self {
        let terms: Vec<Self> = terms.into_iter().collect();
        if terms.len() > LONGEST_CHAIN {
            return Self::concat(terms).any();
        }
        terms.into_iter().fold(Self::constant(1, 0), |any, term| any | term)
    }

    pub(crate) fn reduce(&self, operator: Reduce) -> Self {
        Self::new(1, Op::Reduce(operator, self.clone()))
    }

    fn binary(&self, operator: Binary, other: &Self) -> Self {
        let unequal = operator != Binary::ShiftLeft && self.width != other.width;
        if unequal && !self.is_mistake() && !other.is_mistake() {
            return Mistake::UnequalOperands { operator, left: self.width, right: other.width }.into_expr();
        }
        let width = if matches!(operator, Binary::Equal | Binary::Less) { 1 } else { self.width };
        Self::new(width, Op::Binary(operator, self.clone(), other.clone()))
    }
}

impl Mistake {
    fn into_expr(self) -> Expr {
        Expr::raw(1, Op::Mistake(self))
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
    ($($name:ident $method:ident $operator:ident),*) => {$(
        operators!(@one $name $method $operator, Expr, Expr);
        operators!(@one $name $method $operator, Expr, &Expr);
        operators!(@one $name $method $operator, &Expr, Expr);
        operators!(@one $name $method $operator, &Expr, &Expr);
    )*};
    (@one $name:ident $method:ident $operator:ident, $left:ty, $right:ty) => {
        impl ops::$name<$right> for $left {
            type Output = Expr;

            fn $method(self, other: $right) -> Expr {
                self.binary(Binary::$operator, &other)
            }
        }
    };
}

operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Add add Add, Sub sub Subtract, Mul mul Multiply);
