//! Real numbers, which serve for parameters and for filling tables. They must be constants.

use std::f64;

use super::Runner;
use crate::hdl::syntax::tree::{Binary, Expr, Term, Unary};
use crate::hdl::syntax::{Result, refuse};
use crate::hdl::types::Size;
use crate::hdl::value::{self, Word};

fn function_of_one(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "$itor" => std::convert::identity,
        "$ln" => f64::ln,
        "$log10" => f64::log10,
        "$exp" => f64::exp,
        "$sqrt" => f64::sqrt,
        "$floor" => f64::floor,
        "$ceil" => f64::ceil,
        "$sin" => f64::sin,
        "$cos" => f64::cos,
        "$tan" => f64::tan,
        "$asin" => f64::asin,
        "$acos" => f64::acos,
        "$atan" => f64::atan,
        "$sinh" => f64::sinh,
        "$cosh" => f64::cosh,
        "$tanh" => f64::tanh,
        _ => return None,
    })
}

fn function_of_two(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "$pow" => f64::powf,
        "$atan2" => f64::atan2,
        "$hypot" => f64::hypot,
        _ => return None,
    })
}

pub fn gives_real(system_function: &str) -> bool {
    function_of_one(system_function).is_some() || function_of_two(system_function).is_some()
}

pub fn to_word(real: f64) -> Word {
    value::number(real.to_bits().into(), Size::REAL.width)
}

impl<'a> Runner<'a> {
    pub fn evaluate_real(&mut self, expr: &'a Expr<'a>) -> Result<f64> {
        if !self.size(expr)?.is_real {
            let (word, is_signed) = self.evaluate_alone(expr)?;
            return Ok(constant(expr, &word, is_signed)? as f64);
        }
        Ok(match &*expr.term {
            Term::Real(real) => *real,
            Term::Unary(Unary::Plus, operand) => self.evaluate_real(operand)?,
            Term::Unary(Unary::Minus, operand) => -self.evaluate_real(operand)?,
            Term::Binary(operator, a, b) => {
                let (a, b) = (self.evaluate_real(a)?, self.evaluate_real(b)?);
                match operator {
                    Binary::Add => a + b,
                    Binary::Subtract => a - b,
                    Binary::Multiply => a * b,
                    Binary::Divide => a / b,
                    Binary::Power => a.powf(b),
                    _ => refuse!(expr.line, "this operator does not take a real; round it with $rtoi first"),
                }
            }
            Term::Conditional(condition, yes, no) => {
                let holds = self.evaluate_real(condition)? != 0.0;
                self.evaluate_real(if holds { yes } else { no })?
            }
            Term::System(name, arguments) => {
                match (&arguments[..], function_of_one(name), function_of_two(name)) {
                    ([a], Some(function), _) => function(self.evaluate_real(a)?),
                    ([a, b], _, Some(function)) => function(self.evaluate_real(a)?, self.evaluate_real(b)?),
                    _ => refuse!(expr.line, "{name} does not take these arguments"),
                }
            }
            Term::Unary(..) => {
                refuse!(expr.line, "this operator does not take a real; round it with $rtoi first")
            }
            _ => {
                f64::from_bits(
                    constant(expr, &self.evaluate(expr, Size::unsigned(Size::REAL.width))?, false)? as u64,
                )
            }
        })
    }
}

fn constant(expr: &Expr, word: &Word, is_signed: bool) -> Result<i128> {
    let Some(number) = value::integer(word, is_signed) else {
        refuse!(
            expr.line,
            "a real can be worked out only from constants; fill a table with it in an initial block"
        );
    };
    Ok(number)
}
