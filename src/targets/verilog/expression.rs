//! Expressions in Verilog's syntax.

use itertools::Itertools;

use crate::logic::{Binary, Expr, Op, Reduce, hex};

pub fn show(expr: &Expr) -> String {
    match expr.op() {
        Op::Constant(words) => literal(words, expr.width()),
        Op::Signal { name, whole, low } => slice(name, *whole, *low, expr.width()),
        Op::Not(a) if matches!(a.op(), Op::Not(_)) => format!("~({})", show(a)),
        Op::Not(a) => format!("~{}", operand(a)),
        Op::Binary(how, a, b) => {
            let chains = matches!(how, Binary::And | Binary::Or | Binary::Xor | Binary::Add);
            let side = |side: &Expr| match side.op() {
                Op::Binary(inner, ..) if chains && inner == how => show(side),
                _ => operand(side),
            };
            format!("{} {} {}", side(a), symbol(*how), side(b))
        }
        Op::Reduce(how, a) => {
            let symbol = match how {
                Reduce::Any => '|',
                Reduce::All => '&',
                Reduce::Parity => '^',
            };
            if matches!(a.op(), Op::Not(_)) {
                format!("{symbol}({})", show(a))
            } else {
                format!("{symbol}{}", operand(a))
            }
        }
        Op::Concat(parts) => format!("{{{}}}", parts.iter().map(show).join(", ")),
        Op::Select(condition, yes, no) => {
            let otherwise = if matches!(no.op(), Op::Select(..)) { show(no) } else { operand(no) };
            format!("{} ? {} : {otherwise}", operand(condition), operand(yes))
        }
        Op::Mistake(_) => unreachable!("a finished circuit holds no mistake"),
    }
}

fn operand(expr: &Expr) -> String {
    match expr.op() {
        Op::Binary(..) | Op::Reduce(..) | Op::Select(..) => format!("({})", show(expr)),
        _ => show(expr),
    }
}

fn symbol(how: Binary) -> &'static str {
    match how {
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

/// A sized literal: decimal if it is small, else hexadecimal.
pub fn literal(words: &[u64], width: usize) -> String {
    match words {
        [bit] if width == 1 => format!("1'b{bit}"),
        [low, rest @ ..] if *low < 4096 && rest.iter().all(|&word| word == 0) => format!("{width}'d{low}"),
        _ => format!("{width}'h{}", hex(words, width)),
    }
}

pub fn slice(name: &str, whole: usize, low: usize, width: usize) -> String {
    match width {
        _ if width == whole => name.into(),
        1 => format!("{name}[{low}]"),
        _ => format!("{name}[{}:{low}]", low + width - 1),
    }
}
