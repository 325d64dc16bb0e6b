//! The width and the sign that an expression has by itself (IEEE 1364, 5.4 and 5.5), and the values of constants.

use std::rc::Rc;

use super::Runner;
use super::real;
use super::scope::Entity;
use crate::hdl::syntax::tree::{Base, Binary, DataType, Expr, Term, Unary};
use crate::hdl::syntax::{Result, refuse};
use crate::hdl::types::{Size, Type};
use crate::hdl::value;

/// No value but a whole memory is wider.
const WIDEST: usize = 1 << 22;

impl<'a> Runner<'a> {
    pub fn size(&mut self, expr: &'a Expr<'a>) -> Result<Size> {
        let size = match &*expr.term {
            Term::Number(number) => Size { is_signed: number.is_signed, ..Size::unsigned(number.bits.len()) },
            Term::Real(_) => Size::REAL,
            Term::Name(_) | Term::Packaged(..) | Term::Member(..) | Term::Select(..) => {
                return Ok(self.shape(expr)?.size());
            }
            Term::Unary(Unary::Plus | Unary::Minus | Unary::Complement, operand) => self.size(operand)?,
            Term::Unary(..)
            | Term::Inside(..)
            | Term::Binary(Binary::Logical(_) | Binary::Less | Binary::Equal(_), ..) => Size::BIT,
            Term::Binary(Binary::ShiftLeft | Binary::ShiftRight { .. }, left, _) => self.size(left)?,
            Term::Binary(Binary::Power, base, exponent) => {
                if self.size(exponent)?.is_real {
                    Size::REAL
                } else {
                    self.size(base)?
                }
            }
            Term::Binary(_, a, b) | Term::Conditional(_, a, b) | Term::Between(a, b) => {
                self.size(a)?.with(self.size(b)?)
            }
            Term::Concat(parts) => {
                Size::unsigned(parts.iter().map(|part| Ok(self.size(part)?.width)).sum::<Result<_>>()?)
            }
            Term::Repeat(count, part) => {
                Size::unsigned(self.count(count)?.saturating_mul(self.size(part)?.width))
            }
            Term::Call(name, _) => self.result_shape(name)?.size(),
            Term::Cast(target, operand) => self.cast_shape(target, operand)?.size(),
            Term::System(name @ ("$signed" | "$unsigned"), arguments) if arguments.len() == 1 => {
                Size { is_signed: *name == "$signed", ..self.size(&arguments[0])? }
            }
            Term::System("$lookup", arguments) => Size::unsigned(self.table(expr.line, arguments)?.width()),
            Term::System("$onehot" | "$onehot0" | "$isunknown", _) => Size::BIT,
            Term::System(name, _) => {
                if real::gives_real(name) {
                    Size::REAL
                } else {
                    Size::INTEGER
                }
            }
            Term::Type(data_type) => self.data_type(data_type)?.size(),
            Term::Pattern(_) => {
                refuse!(expr.line, "a pattern such as '{{a, b}} can only be assigned as a whole")
            }
        };
        if size.width > WIDEST {
            refuse!(expr.line, "this value has over {WIDEST} bits, which is the limit; use fewer");
        }
        Ok(size)
    }

    /// The type that `target'(operand)` has.
    pub fn cast_shape(&mut self, target: &'a Expr<'a>, operand: &'a Expr<'a>) -> Result<Rc<Type>> {
        let size = match &*target.term {
            &Term::Type(DataType { base: Base::Implicit, is_signed: Some(is_signed), .. }) => {
                Size { is_signed, ..self.size(operand)? }
            }
            Term::Type(data_type) => return self.data_type(data_type),
            _ => match self.entity(target)? {
                Some(Entity::Type(shape)) => return Ok(shape),
                _ => Size { is_signed: self.size(operand)?.is_signed, ..Size::unsigned(self.count(target)?) },
            },
        };
        Ok(Rc::new(Type::of(size, false)))
    }

    /// The value of an expression that must be a constant.
    pub fn constant(&mut self, expr: &'a Expr<'a>) -> Result<i128> {
        let (word, is_signed) = self.evaluate_alone(expr)?;
        let Some(number) = value::integer(&word, is_signed).and_then(|number| i64::try_from(number).ok())
        else {
            refuse!(
                expr.line,
                "a constant is needed here; for a moving part of a vector, write [start +: width]"
            );
        };
        Ok(number.into())
    }

    /// The value of a constant expression that must not be negative, such as a width.
    pub fn count(&mut self, expr: &'a Expr<'a>) -> Result<usize> {
        let number = self.constant(expr)?;
        let Ok(count @ 0..=WIDEST) = usize::try_from(number) else {
            refuse!(expr.line, "a width or a count must be from 0 to {WIDEST}, not {number}");
        };
        Ok(count)
    }
}
