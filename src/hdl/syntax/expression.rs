//! Parsing expressions. Operators that are others in disguise, such as `>=` and `~&`, are spelt out here.

use super::parser::Parser;
use super::token::Kind;
use super::tree::{Binary, Expr, Gate, Matching, Number, Selector, Term, Unary};
use super::{Result, refuse};

/// How tightly `<` and `inside` bind.
const RELATION: u8 = 7;

/// A binary operator as it is written.
#[derive(Clone, Copy)]
pub struct Operator {
    precedence: u8,
    binary: Binary,
    is_swapped: bool,
    /// What is then done to the result.
    negation: Option<Unary>,
}

impl Operator {
    pub fn of(sign: &str) -> Option<Self> {
        let (precedence, binary) = match sign {
            "||" => (1, Binary::Logical(Gate::Or)),
            "&&" => (2, Binary::Logical(Gate::And)),
            "|" => (3, Binary::Bitwise(Gate::Or)),
            "^" | "~^" | "^~" => (4, Binary::Bitwise(Gate::Xor)),
            "&" => (5, Binary::Bitwise(Gate::And)),
            "==" | "!=" => (6, Binary::Equal(Matching::Plain)),
            "===" | "!==" => (6, Binary::Equal(Matching::Exact)),
            "==?" | "!=?" => (6, Binary::Equal(Matching::Wildcard)),
            "<" | "<=" | ">" | ">=" => (RELATION, Binary::Less),
            "<<" | "<<<" => (8, Binary::ShiftLeft),
            ">>" | ">>>" => (8, Binary::ShiftRight { keeps_sign: sign == ">>>" }),
            "+" => (9, Binary::Add),
            "-" => (9, Binary::Subtract),
            "*" => (10, Binary::Multiply),
            "/" => (10, Binary::Divide),
            "%" => (10, Binary::Remainder),
            "**" => (11, Binary::Power),
            _ => return None,
        };
        let negation = match sign {
            "~^" | "^~" => Some(Unary::Complement),
            "!=" | "!==" | "!=?" | "<=" | ">=" => Some(Unary::Not),
            _ => None,
        };
        Some(Self { precedence, binary, is_swapped: matches!(sign, ">" | "<="), negation })
    }

    pub fn apply<'a>(self, left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
        let line = left.line;
        let (first, second) = if self.is_swapped { (right, left) } else { (left, right) };
        let plain = Expr::new(line, Term::Binary(self.binary, first, second));
        self.negation.into_iter().fold(plain, |plain, negation| Expr::new(line, Term::Unary(negation, plain)))
    }
}

impl<'a> Parser<'a, '_> {
    pub fn expression(&mut self) -> Result<Expr<'a>> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.accept("?") {
                return Ok(condition);
            }
            let yes = parser.expression()?;
            parser.expect(":")?;
            Ok(Expr::new(condition.line, Term::Conditional(condition, yes, parser.expression()?)))
        })
    }

    pub fn bracketed(&mut self) -> Result<Expr<'a>> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")")?;
        Ok(inner)
    }

    /// Operands joined by operators that bind more tightly than `outer`.
    fn binary(&mut self, outer: u8) -> Result<Expr<'a>> {
        let mut left = self.unary()?;
        loop {
            if outer < RELATION && self.accept("inside") {
                self.expect("{")?;
                left = Expr::new(left.line, Term::Inside(left, self.list("}", Self::value_or_range)?));
            } else if let Some(operator) = Operator::of(self.peek()).filter(|next| next.precedence > outer) {
                self.advance();
                left = operator.apply(left, self.nested(|parser| parser.binary(operator.precedence))?);
            } else {
                return Ok(left);
            }
            self.deepen()?;
        }
    }

    pub fn value_or_range(&mut self) -> Result<Expr<'a>> {
        let line = self.line();
        if self.peek() != "[" {
            return self.expression();
        }
        let Selector::Range(low, high) = self.selector()? else {
            refuse!(line, "write a range as [low:high]")
        };
        Ok(Expr::new(line, Term::Between(low, high)))
    }

    fn unary(&mut self) -> Result<Expr<'a>> {
        let line = self.line();
        let operators: &[Unary] = match self.peek() {
            "+" => &[Unary::Plus],
            "-" => &[Unary::Minus],
            "~" => &[Unary::Complement],
            "!" => &[Unary::Not],
            "&" => &[Unary::Reduce(Gate::And)],
            "|" => &[Unary::Reduce(Gate::Or)],
            "^" => &[Unary::Reduce(Gate::Xor)],
            "~&" => &[Unary::Reduce(Gate::And), Unary::Not],
            "~|" => &[Unary::Reduce(Gate::Or), Unary::Not],
            "~^" | "^~" => &[Unary::Reduce(Gate::Xor), Unary::Not],
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(operators
            .iter()
            .fold(operand, |operand, &operator| Expr::new(line, Term::Unary(operator, operand))))
    }

    /// A value with all that selects from it, calls it or casts to it. This is also the form of a target.
    pub fn postfix(&mut self) -> Result<Expr<'a>> {
        let mut value = self.primary()?;
        loop {
            let line = value.line;
            let term = if self.peek() == "[" {
                Term::Select(value, self.selector()?)
            } else if self.accept(".") {
                if self.ahead(1).is("(") {
                    return self.unsupported("in place of a method, write a case statement or a function");
                }
                Term::Member(value, self.name()?)
            } else if matches!(*value.term, Term::Name(_) | Term::Packaged(..)) && self.accept("(") {
                Term::Call(value, self.list(")", Self::expression)?)
            } else if self.peek() == "'" && self.ahead(1).is("(") {
                self.advance();
                Term::Cast(value, self.bracketed()?)
            } else {
                return Ok(value);
            };
            value = Expr::new(line, term);
            self.deepen()?;
        }
    }

    pub fn selector(&mut self) -> Result<Selector<'a>> {
        self.expect("[")?;
        let first = self.expression()?;
        let rises = self.peek() == "+:";
        let selector = if self.accept(":") {
            Selector::Range(first, self.expression()?)
        } else if self.accept_any(&["+:", "-:"]) {
            Selector::Part { start: first, width: self.expression()?, rises }
        } else {
            Selector::Index(first)
        };
        self.expect("]")?;
        Ok(selector)
    }

    /// A name, perhaps within a package.
    pub fn reference(&mut self) -> Result<Expr<'a>> {
        let line = self.line();
        let name = self.name()?;
        Ok(Expr::new(
            line,
            if self.accept("::") { Term::Packaged(name, self.name()?) } else { Term::Name(name) },
        ))
    }

    fn primary(&mut self) -> Result<Expr<'a>> {
        let token = self.ahead(0);
        let line = token.line;
        let term = match (token.kind, self.peek()) {
            _ if self.is_name(token) => return self.reference(),
            (_, "(") => return self.bracketed(),
            (_, "{") => return self.concatenation(),
            (_, "'") if self.ahead(1).is("{") => self.pattern()?,
            (Kind::Decimal, _) if self.ahead(1).kind == Kind::Based => {
                Term::Number(Number::based(line, Some(self.advance().text), self.advance().text)?)
            }
            (Kind::Decimal, _) => Term::Number(Number::decimal(self.advance().text)),
            (Kind::Based, _) => Term::Number(Number::based(line, None, self.advance().text)?),
            (Kind::Fill, _) => Term::Number(Number::fill(self.advance().text)),
            (Kind::Text, _) => Term::Number(Number::text(self.advance().text)),
            (Kind::Real, _) => Term::Real(self.advance().text.replace('_', "").parse().unwrap_or(f64::NAN)),
            (Kind::System, _) => {
                self.advance();
                Term::System(
                    token.text,
                    if self.accept("(") { self.list(")", Self::expression)? } else { Vec::new() },
                )
            }
            _ if self.is_at_type_keyword() => Term::Type(self.data_type()?),
            _ => return self.unexpected("a value"),
        };
        Ok(Expr::new(line, term))
    }

    fn concatenation(&mut self) -> Result<Expr<'a>> {
        let line = self.advance().line;
        if matches!(self.peek(), "<<" | ">>") {
            refuse!(line, "a streaming operator cannot be built; use a for loop");
        }
        let mut parts = self.separated(Self::expression)?;
        let term = if parts.len() == 1 && self.peek() == "{" {
            Term::Repeat(parts.remove(0), self.nested(Self::concatenation)?)
        } else {
            Term::Concat(parts)
        };
        self.expect("}")?;
        Ok(Expr::new(line, term))
    }

    fn pattern(&mut self) -> Result<Term<'a>> {
        self.expect("'")?;
        self.expect("{")?;
        let entries = self.list("}", |parser| {
            let line = parser.line();
            let first = if parser.accept("default") {
                Expr::new(line, Term::Name("default"))
            } else {
                parser.expression()?
            };
            Ok(if parser.accept(":") { (Some(first), parser.expression()?) } else { (None, first) })
        });
        Ok(Term::Pattern(entries?))
    }
}
