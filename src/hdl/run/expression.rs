//! The values of expressions.

use itertools::Itertools;

use super::Runner;
use super::real;
use super::scope::Entity;
use crate::hdl::flaw::Flaw;
use crate::hdl::syntax::tree::{Binary, Expr, Gate, Matching, Number, Sizing, Term, Unary};
use crate::hdl::syntax::{Level, Line, Result, refuse};
use crate::hdl::types::{Form, Size, Type};
use crate::hdl::value::{self, Bit, Word, resized};
use crate::logic::{Graph, Literal};

/// A multiplier or a divider takes gates by the square of its width.
const WIDEST_PRODUCT: usize = 1024;
const WIDEST_POWER: usize = 128;

impl<'a> Runner<'a> {
    /// An expression's value at its own width, and whether it is signed. A real is rounded.
    pub fn evaluate_alone(&mut self, expr: &'a Expr<'a>) -> Result<(Word, bool)> {
        let size = self.size(expr)?;
        Ok((self.evaluate_in(expr, size, size.width)?, size.is_signed))
    }

    /// What a variable of some type would hold if the expression were assigned to it.
    pub fn evaluate_as(&mut self, expr: &'a Expr<'a>, shape: &Type) -> Result<Word> {
        if let Term::Pattern(entries) = &*expr.term {
            return self.pattern(expr.line, entries, shape);
        }
        if matches!(shape.form, Form::Real) {
            return Ok(real::to_word(self.evaluate_real(expr)?));
        }
        let size = self.size(expr)?;
        let mut word = self.evaluate_in(expr, size, shape.width)?;
        word.truncate(shape.width);
        if shape.is_two_state {
            word =
                word.into_iter().map(|bit| Bit::known(value::is_one(&mut self.draft.graph, bit))).collect();
        }
        Ok(word)
    }

    /// The value of an expression of some `size`, in a context that is at least `width` bits wide.
    fn evaluate_in(&mut self, expr: &'a Expr<'a>, size: Size, width: usize) -> Result<Word> {
        if size.is_real {
            return Ok(value::number(self.evaluate_real(expr)?.round() as i128, width));
        }
        self.evaluate(expr, Size { width: size.width.max(width), ..size })
    }

    fn truth(&mut self, expr: &'a Expr<'a>) -> Result<Bit> {
        if self.size(expr)?.is_real {
            return Ok(Bit::known(Literal::constant(self.evaluate_real(expr)? != 0.0)));
        }
        let (word, _) = self.evaluate_alone(expr)?;
        Ok(value::reduce(&mut self.draft.graph, Gate::Or, &word))
    }

    /// Whether an `if` on the expression takes its first branch, which it does not for an x.
    pub fn condition(&mut self, expr: &'a Expr<'a>) -> Result<Literal> {
        let truth = self.truth(expr)?;
        Ok(value::is_one(&mut self.draft.graph, truth))
    }

    /// An expression's value in a `context` that is at least as wide as it is.
    pub fn evaluate(&mut self, expr: &'a Expr<'a>, context: Size) -> Result<Word> {
        let word = match &*expr.term {
            Term::Number(number) => return Ok(self.literal(expr.line, number, context)),
            Term::Name(_) | Term::Packaged(..) | Term::Member(..) | Term::Select(..) => self.read(expr)?,
            Term::Unary(operator, operand) => self.unary(*operator, operand, context)?,
            Term::Binary(operator, a, b) => self.binary(*operator, a, b, context)?,
            Term::Conditional(condition, yes, no) => self.conditional(condition, [yes, no], context)?,
            Term::Concat(parts) => {
                let words: Vec<Word> =
                    parts.iter().map(|part| Ok(self.evaluate_alone(part)?.0)).collect::<Result<_>>()?;
                words.into_iter().rev().flatten().collect()
            }
            Term::Repeat(count, part) => self.evaluate_alone(part)?.0.repeat(self.count(count)?),
            Term::Call(name, arguments) => self.call(name, arguments)?,
            Term::System(name, arguments) => self.system_function(expr.line, name, arguments)?,
            Term::Cast(target, operand) => {
                let shape = self.cast_shape(target, operand)?;
                self.evaluate_as(operand, &shape)?
            }
            Term::Inside(operand, set) => {
                let hits: Word = set.iter().map(|member| self.is_member(operand, member)).try_collect()?;
                vec![value::reduce(&mut self.draft.graph, Gate::Or, &hits)]
            }
            Term::Real(_) | Term::Pattern(_) | Term::Between(..) | Term::Type(_) => {
                refuse!(expr.line, "a number or a signal is needed here")
            }
        };
        Ok(resized(word, context.width, context.is_signed))
    }

    fn literal(&mut self, line: Line, number: &Number, context: Size) -> Word {
        if number.bits.contains(&Level::Z) {
            self.draft.floating.get_or_insert(line);
        }
        let is_open = matches!(number.bits.last(), Some(Level::X | Level::Z));
        let repeats_top =
            context.is_signed || number.sizing == Sizing::Fill || number.sizing == Sizing::Unsized && is_open;
        resized(number.bits.iter().copied().map(Bit::of).collect(), context.width, repeats_top)
    }

    fn unary(&mut self, operator: Unary, operand: &'a Expr<'a>, context: Size) -> Result<Word> {
        Ok(match operator {
            Unary::Plus => self.evaluate(operand, context)?,
            Unary::Complement => self.evaluate(operand, context)?.into_iter().map(Bit::inverted).collect(),
            Unary::Minus => {
                let word = self.evaluate(operand, context)?;
                value::arithmetic(
                    &mut self.draft.graph,
                    Graph::subtract,
                    &value::number(0, context.width),
                    &word,
                )
            }
            Unary::Not => vec![self.truth(operand)?.inverted()],
            Unary::Reduce(gate) => {
                let (word, _) = self.evaluate_alone(operand)?;
                vec![value::reduce(&mut self.draft.graph, gate, &word)]
            }
        })
    }

    fn binary(&mut self, operator: Binary, a: &'a Expr<'a>, b: &'a Expr<'a>, context: Size) -> Result<Word> {
        self.spend(a.line)?;
        let widest = match operator {
            Binary::Logical(gate) => return Ok(vec![self.logical(gate, a, b)?]),
            Binary::Less | Binary::Equal(_) => return Ok(vec![self.compare(operator, a, b)?]),
            Binary::Multiply | Binary::Divide | Binary::Remainder => WIDEST_PRODUCT,
            Binary::Power => WIDEST_POWER,
            _ => usize::MAX,
        };
        if context.width > widest {
            refuse!(a.line, "this operator may have up to {widest} bits, not {}; use fewer", context.width);
        }
        let left = self.evaluate(a, context)?;
        let (right, is_right_signed) = match operator {
            Binary::ShiftLeft | Binary::ShiftRight { .. } | Binary::Power => self.evaluate_alone(b)?,
            _ => (self.evaluate(b, context)?, context.is_signed),
        };
        let graph = &mut self.draft.graph;
        Ok(match operator {
            Binary::Bitwise(gate) => {
                left.iter().zip(right).map(|(&a, b)| value::gate(graph, gate, a, b)).collect()
            }
            Binary::Add => value::arithmetic(graph, Graph::add, &left, &right),
            Binary::Subtract => value::arithmetic(graph, Graph::subtract, &left, &right),
            Binary::Multiply => value::arithmetic(graph, Graph::multiply, &left, &right),
            Binary::Divide | Binary::Remainder => {
                let [quotient, remainder] = value::divide(graph, &left, &right, context.is_signed);
                if operator == Binary::Divide { quotient } else { remainder }
            }
            Binary::Power if right.len() > WIDEST_POWER => {
                refuse!(b.line, "an exponent may have up to {WIDEST_POWER} bits")
            }
            Binary::Power => value::power(graph, &left, &right, [context.is_signed, is_right_signed]),
            Binary::ShiftLeft => value::shift(graph, left, &right, true, Bit::ZERO),
            Binary::ShiftRight { keeps_sign } => {
                let fill =
                    left.last().copied().filter(|_| keeps_sign && context.is_signed).unwrap_or(Bit::ZERO);
                value::shift(graph, left, &right, false, fill)
            }
            Binary::Logical(_) | Binary::Less | Binary::Equal(_) => unreachable!("these give one bit"),
        })
    }

    /// The right side is not looked at if the left is a constant that settles the matter.
    fn logical(&mut self, gate: Gate, a: &'a Expr<'a>, b: &'a Expr<'a>) -> Result<Bit> {
        let left = self.truth(a)?;
        if left == if gate == Gate::And { Bit::ZERO } else { Bit::ONE } {
            return Ok(left);
        }
        let right = self.truth(b)?;
        Ok(value::gate(&mut self.draft.graph, gate, left, right))
    }

    fn compare(&mut self, operator: Binary, a: &'a Expr<'a>, b: &'a Expr<'a>) -> Result<Bit> {
        let size = self.size(a)?.with(self.size(b)?);
        if size.is_real {
            let (a, b) = (self.evaluate_real(a)?, self.evaluate_real(b)?);
            return Ok(Bit::known(Literal::constant(if operator == Binary::Less { a < b } else { a == b })));
        }
        let (left, right) = (self.evaluate(a, size)?, self.evaluate(b, size)?);
        let Binary::Equal(matching) = operator else {
            return Ok(value::less(&mut self.draft.graph, &left, &right, size.is_signed));
        };
        if matching == Matching::Plain {
            self.check_comparable(a, b);
            self.check_comparable(b, a);
        }
        Ok(value::equal(&mut self.draft.graph, matching, &left, &right))
    }

    /// Notes the flaw of comparing a signal with a number that has an x or a z, where neither is a wildcard.
    pub fn check_comparable(&mut self, signal: &Expr, other: &Expr) {
        if let Term::Number(number) = &*other.term
            && number.bits.iter().any(|bit| matches!(bit, Level::X | Level::Z))
        {
            let site = self.draft.site(signal.roots().first().unwrap_or(&"a value"), other.line);
            self.draft.flaws.insert(Flaw::ComparedWithUnknown(site));
        }
    }

    pub fn is_member(&mut self, operand: &'a Expr<'a>, member: &'a Expr<'a>) -> Result<Bit> {
        let Term::Between(low, high) = &*member.term else {
            return self.compare(Binary::Equal(Matching::Wildcard), operand, member);
        };
        let (is_below, is_above) =
            (self.compare(Binary::Less, operand, low)?, self.compare(Binary::Less, high, operand)?);
        Ok(value::gate(&mut self.draft.graph, Gate::Or, is_below, is_above).inverted())
    }

    fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        [yes, no]: [&'a Expr<'a>; 2],
        context: Size,
    ) -> Result<Word> {
        let condition = self.truth(condition)?;
        if let Some(level @ (Level::Zero | Level::One)) = condition.level() {
            return self.evaluate(if level == Level::One { yes } else { no }, context);
        }
        let pairs = self.evaluate(yes, context)?.into_iter().zip(self.evaluate(no, context)?);
        Ok(pairs.map(|(yes, no)| value::conditional(&mut self.draft.graph, condition, yes, no)).collect())
    }

    fn pattern(
        &mut self,
        line: Line,
        entries: &'a [(Option<Expr<'a>>, Expr<'a>)],
        shape: &Type,
    ) -> Result<Word> {
        let members: Vec<(String, &Type)> = match &shape.form {
            Form::Array { bounds, element, .. } => (0..bounds.count())
                .rev()
                .map(|position| (bounds.index(position).to_string(), &**element))
                .collect(),
            Form::Struct(fields) => fields.iter().map(|(name, field)| (name.clone(), &**field)).collect(),
            Form::Scalar | Form::Real => refuse!(line, "a pattern needs an array or a struct to fill"),
        };
        let mut by_key = rustc_hash::FxHashMap::default();
        for (position, (key, value)) in entries.iter().enumerate() {
            let key = match key {
                None if entries.len() == members.len() => members[position].0.clone(),
                None => {
                    refuse!(line, "this pattern has {} values for {} places", entries.len(), members.len())
                }
                Some(key) => match *key.term {
                    Term::Name(name) if name == "default" || matches!(shape.form, Form::Struct(_)) => {
                        name.into()
                    }
                    _ => self.constant(key)?.to_string(),
                },
            };
            by_key.insert(key, value);
        }
        let mut word = Word::new();
        for (key, member) in members.into_iter().rev() {
            word.extend(match (by_key.get(&key), by_key.get("default")) {
                (None, Some(_)) if member.is_memory() || matches!(member.form, Form::Struct(_)) => {
                    refuse!(line, "give {key} a pattern of its own; a default cannot fill it here")
                }
                (Some(value), _) | (None, Some(value)) => self.evaluate_as(value, member)?,
                (None, None) => refuse!(line, "this pattern gives {key} no value; add it, or a default"),
            });
        }
        Ok(word)
    }

    fn system_function(&mut self, line: Line, name: &str, arguments: &'a [Expr<'a>]) -> Result<Word> {
        let number = match (name, arguments) {
            ("$signed" | "$unsigned", [operand]) => return Ok(self.evaluate_alone(operand)?.0),
            ("$countones" | "$onehot" | "$onehot0" | "$isunknown" | "$clog2", [operand]) => {
                let (word, _) = self.evaluate_alone(operand)?;
                return Ok(counted(&mut self.draft.graph, name, &word));
            }
            ("$lookup", [_, address]) => {
                let (table, (address, _)) = (self.table(line, arguments)?, self.evaluate_alone(address)?);
                let unknown = value::any_unknown(&mut self.draft.graph, &address);
                let data = self.draft.graph.look_up(&value::values(&address), &table);
                return Ok(data.into_iter().map(|bit| Bit::unless(unknown, bit)).collect());
            }
            ("$rtoi", [operand]) => self.evaluate_real(operand)?.trunc() as i128,
            ("$bits", [operand]) => match self.entity(operand)? {
                Some(Entity::Type(shape)) => shape.width as i128,
                _ => self.size(operand)?.width as i128,
            },
            ("$size" | "$left" | "$right" | "$high" | "$low", [operand]) => {
                let Form::Array { bounds, .. } = self.shape(operand)?.form else {
                    refuse!(line, "{name} needs an array")
                };
                match name {
                    "$size" => bounds.count() as i128,
                    "$left" => bounds.left,
                    "$right" => bounds.right,
                    "$high" => bounds.left.max(bounds.right),
                    _ => bounds.left.min(bounds.right),
                }
            }
            _ => refuse!(line, "{name} with these arguments cannot be built; work the value out in Verilog"),
        };
        Ok(value::number(number, Size::INTEGER.width))
    }
}

/// The system functions that count the bits of a word.
fn counted(graph: &mut Graph, name: &str, word: &[Bit]) -> Word {
    let width = Size::INTEGER.width;
    let unknown = value::any_unknown(graph, word);
    let mut count = Literal::number(0, width);
    if name == "$clog2" {
        let below = graph.subtract(&value::values(word), &Literal::number(1, word.len()));
        let is_zero = !graph.any(&value::values(word));
        for (digits, &bit) in (1..).zip(&below) {
            let counts = graph.and(bit, !is_zero);
            count = graph.select(counts, &Literal::number(digits, width), &count);
        }
        return count.into_iter().map(|bit| Bit::unless(unknown, bit)).collect();
    }
    for &bit in word {
        let is_one = value::is_one(graph, bit);
        count = graph.add_with_carry(&count, &Literal::number(0, width), is_one).0;
    }
    let result = match name {
        "$isunknown" => vec![unknown],
        "$onehot" => vec![graph.holds(&count, 1)],
        "$onehot0" => vec![!graph.any(&count[1..])],
        _ => count,
    };
    result.into_iter().map(Bit::known).collect()
}
