//! Expressions in Verilog's syntax.

use itertools::Itertools;

use crate::logic::bits::{bit, hex};
use crate::logic::{Binary, Expr, Op, Reduce};

pub fn show(expr: &Expr) -> String {
    match expr.op() {
        Op::Constant(words) => literal(words, expr.width()),
        Op::Code { name, .. } => (*name).into(),
        Op::Signal { name, whole, low } => slice(name, *whole, *low, expr.width()),
        Op::Not(inner) => match inner.op() {
            Op::Binary(operator @ (Binary::Equal | Binary::Less), a, b) => comparison(*operator, a, b, false),
            _ => format!("~{}", operand(inner)),
        },
        Op::Binary(operator @ (Binary::Equal | Binary::Less), a, b) => comparison(*operator, a, b, true),
        Op::Binary(operator, a, b) => {
            format!("{} {} {}", term(*operator, a), symbol(*operator), term(*operator, b))
        }
        Op::Reduce(operator, inner) => reduction(*operator, inner),
        Op::Concat(parts) => format!("{{{}}}", parts.iter().map(show).join(", ")),
        Op::Select { condition, yes, no } => {
            let otherwise = if matches!(no.op(), Op::Select { .. }) { show(no) } else { operand(no) };
            format!("{} ? {} : {otherwise}", operand(condition), operand(yes))
        }
        Op::Mistake(_) => unreachable!("a finished circuit holds no mistake"),
    }
}

/// In brackets, unless it is a single term.
pub fn operand(expr: &Expr) -> String {
    let compound = match expr.op() {
        Op::Binary(..) | Op::Reduce(..) | Op::Select { .. } => true,
        Op::Not(inner) => matches!(inner.op(), Op::Binary(Binary::Equal | Binary::Less, ..)),
        _ => false,
    };
    if compound { format!("({})", show(expr)) } else { show(expr) }
}

/// One side of `operator`.
fn term(operator: Binary, side: &Expr) -> String {
    let bitwise = matches!(operator, Binary::And | Binary::Or | Binary::Xor);
    match side.op() {
        Op::Binary(inner, ..) if *inner == operator && (bitwise || operator == Binary::Add) => show(side),
        Op::Constant(words) if bitwise => bit_pattern(words, side.width()),
        _ => operand(side),
    }
}

/// That `a` is equal to or less than `b`; or, unless it `holds`, the opposite. A constant goes on the right.
fn comparison(operator: Binary, a: &Expr, b: &Expr, holds: bool) -> String {
    let swap = matches!(a.op(), Op::Constant(_));
    let sign = match (operator, holds, swap) {
        (Binary::Equal, true, _) => "==",
        (Binary::Equal, false, _) => "!=",
        (_, true, false) => "<",
        (_, true, true) => ">",
        (_, false, false) => ">=",
        (_, false, true) => "<=",
    };
    let [left, right] = if swap { [b, a] } else { [a, b] };
    format!("{} {sign} {}", operand(left), operand(right))
}

fn reduction(operator: Reduce, inner: &Expr) -> String {
    let symbol = match operator {
        Reduce::Any => '|',
        Reduce::All => '&',
        Reduce::Parity => '^',
    };
    // Without brackets, `^~` would be another operator.
    if matches!(inner.op(), Op::Not(_)) {
        format!("{symbol}({})", show(inner))
    } else {
        format!("{symbol}{}", operand(inner))
    }
}

fn symbol(operator: Binary) -> &'static str {
    match operator {
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Equal => "==",
        Binary::Less => "<",
        Binary::ShiftLeft => "<<",
    }
}

/// A sized literal. Small values are counts, and are written in decimal; the others are patterns.
pub fn literal(words: &[u64], width: usize) -> String {
    const LARGEST_COUNT: u64 = 255;
    let small = words[0] <= LARGEST_COUNT && words[1..].iter().all(|&word| word == 0);
    if small && width > 1 { format!("{width}'d{}", words[0]) } else { bit_pattern(words, width) }
}

/// In binary, in groups of four; or in hexadecimal, if that would not fit on a line.
pub fn bit_pattern(words: &[u64], width: usize) -> String {
    const WIDEST_BINARY: usize = 64;
    if width > 1 && (0..width).all(|place| bit(words, place)) {
        return format!("{{{width}{{1'b1}}}}");
    }
    if width > WIDEST_BINARY {
        return format!("{width}'h{}", hex(words, width));
    }
    let mut text = format!("{width}'b");
    for place in (0..width).rev() {
        text.push(if bit(words, place) { '1' } else { '0' });
        if place % 4 == 0 && place > 0 {
            text.push('_');
        }
    }
    text
}

/// The `width` bits from `low` up of the signal `name`, which is `whole` bits wide.
pub fn slice(name: &str, whole: usize, low: usize, width: usize) -> String {
    match width {
        _ if width == whole => name.into(),
        1 => format!("{name}[{low}]"),
        _ => format!("{name}[{}:{low}]", low + width - 1),
    }
}
