//! Folding constants as expressions are made, so that the Verilog says only what matters.

use super::bits::{self, bit};
use super::{Binary, Expr, Graph, Literal, Op, Reduce, lower};

/// A simpler expression with the same value, if there is one. The operands are folded already.
pub(super) fn simpler(expr: &Expr) -> Option<Expr> {
    match expr.op() {
        Op::Not(operand) => not(operand),
        Op::Binary(operator, a, b) => binary(*operator, a, b),
        Op::Reduce(operator, operand) => reduce(*operator, operand),
        Op::Concat(parts) => Some(concat(parts)),
        Op::Select { condition, yes, no } => select(condition, yes, no),
        Op::Constant(_) | Op::Code { .. } | Op::Signal { .. } | Op::Mistake(_) => None,
    }
}

/// The bits of a constant, the lowest first.
fn constant_bits(expr: &Expr) -> Option<impl Iterator<Item = bool>> {
    let Op::Constant(words) = expr.op() else { return None };
    Some((0..expr.width()).map(|place| bit(words, place)))
}

fn is_zero(expr: &Expr) -> bool {
    expr.number() == Some(0)
}

fn is_all_ones(expr: &Expr) -> bool {
    constant_bits(expr).is_some_and(|mut bits| bits.all(|set| set))
}

fn not(operand: &Expr) -> Option<Expr> {
    match operand.op() {
        Op::Not(inner) => Some(inner.clone()),
        _ => Some(Expr::from_bits(constant_bits(operand)?.map(|set| !set))),
    }
}

fn binary(operator: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    if let Some((a, b)) = constant_bits(a).zip(constant_bits(b)) {
        // Gates on constants are constants, so a graph does the arithmetic.
        let [a, b] = [a, b].map(|bits| bits.map(Literal::constant).collect::<Vec<_>>());
        let result = lower::binary(&mut Graph::default(), operator, &a, &b);
        return Some(Expr::from_bits(result.into_iter().map(|literal| literal == Literal::TRUE)));
    }
    match operator {
        Binary::Subtract | Binary::ShiftLeft => is_zero(b).then(|| a.clone()),
        Binary::Less => (is_zero(b) || is_all_ones(a)).then(|| Expr::constant(1, 0)),
        _ => commutative(operator, a, b).or_else(|| commutative(operator, b, a)),
    }
}

/// The result of an operator whose sides may be swapped, if the value of `constant` makes it simple.
fn commutative(operator: Binary, other: &Expr, constant: &Expr) -> Option<Expr> {
    let zero = is_zero(constant);
    let all_ones = is_all_ones(constant);
    match operator {
        Binary::And | Binary::Multiply if zero => Some(constant.clone()),
        Binary::Or | Binary::Xor | Binary::Add if zero => Some(other.clone()),
        Binary::And if all_ones => Some(other.clone()),
        Binary::Or if all_ones => Some(constant.clone()),
        Binary::Xor if all_ones => Some(!other),
        Binary::Multiply if constant.number() == Some(1) => Some(other.clone()),
        Binary::Equal if other.width() == 1 && all_ones => Some(other.clone()),
        Binary::Equal if other.width() == 1 && zero => Some(!other),
        _ => None,
    }
}

fn reduce(operator: Reduce, operand: &Expr) -> Option<Expr> {
    if operand.width() == 1 {
        return Some(operand.clone());
    }
    let ones = constant_bits(operand)?.filter(|&set| set).count();
    Some(Expr::from_bits([match operator {
        Reduce::Any => ones > 0,
        Reduce::All => ones == operand.width(),
        Reduce::Parity => ones % 2 == 1,
    }]))
}

fn select(condition: &Expr, yes: &Expr, no: &Expr) -> Option<Expr> {
    if let Some(value) = condition.number() {
        return Some(if value == 1 { yes.clone() } else { no.clone() });
    }
    match (yes.width(), yes.number(), no.number()) {
        (_, Some(a), Some(b)) if a == b => Some(yes.clone()),
        (1, _, Some(0)) => Some(condition & yes),
        (1, _, Some(_)) => Some(!condition | yes),
        (1, Some(0), _) => Some(!condition & no),
        (1, Some(_), _) => Some(condition | no),
        _ => None,
    }
}

fn concat(parts: &[Expr]) -> Expr {
    let mut merged: Vec<Expr> = Vec::new();
    let flat = parts.iter().flat_map(|part| match part.op() {
        Op::Concat(inner) => &inner[..],
        _ => std::slice::from_ref(part),
    });
    for part in flat {
        match merged.last_mut().and_then(|higher| Some((adjoined(higher, part)?, higher))) {
            Some((both, higher)) => *higher = both,
            None => merged.push(part.clone()),
        }
    }
    match &merged[..] {
        [only] => only.clone(),
        _ => Expr::raw(merged.iter().map(Expr::width).sum(), Op::Concat(merged)),
    }
}

/// Two constants, or two neighbouring slices of one signal, as one.
fn adjoined(higher: &Expr, lower: &Expr) -> Option<Expr> {
    let op = match (higher.op(), lower.op()) {
        (Op::Constant(high), Op::Constant(low)) => {
            Op::Constant(bits::join([(low, lower.width()), (high, higher.width())]))
        }
        (Op::Signal { name: other, low: above, .. }, Op::Signal { name, whole, low })
            if name == other && *above == low + lower.width() =>
        {
            Op::Signal { name: name.clone(), whole: *whole, low: *low }
        }
        _ => return None,
    };
    Some(Expr::raw(higher.width() + lower.width(), op))
}
