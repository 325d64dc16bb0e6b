//! The part of GAP's language in which people write generators.

use std::collections::HashMap;

use itertools::Itertools;

use super::tokens::{Token, tokens};
use super::transformation::Transformation;
use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid, require};
use crate::solvers::semigroup::{Automaton, Budget};

const DEEPEST_NESTING: usize = 32;
/// No automaton has more states, so no list of images is longer.
const LONGEST_LIST: usize = 1 << 16;

#[derive(Clone)]
enum Value {
    Number(i64),
    Numbers(Vec<i64>),
    Transformation(Transformation),
    List(Vec<Transformation>),
    /// A semigroup, a monoid or a group, by its generators.
    Generated(Vec<Transformation>),
}

struct Statement {
    line: usize,
    value: Value,
    /// Whether a later statement has made use of it.
    is_used: bool,
}

struct Parser<'a> {
    tokens: &'a [Token],
    next: usize,
    depth: usize,
    budget: &'a Budget<'a>,
    statements: Vec<Statement>,
    /// The statement that last gave each variable its value.
    variables: HashMap<&'a str, usize>,
    /// Every transformation that was written out, in the order of the text.
    written: Vec<Transformation>,
}

/// The generators of the last semigroup that `code` makes; or, if it makes none, all that it lists.
pub fn read(code: &str, budget: &Budget, warnings: &mut Vec<String>) -> Result<Vec<Transformation>> {
    let tokens = tokens(code);
    let mut parser = Parser {
        tokens: &tokens,
        next: 0,
        depth: 0,
        budget,
        statements: Vec::new(),
        variables: HashMap::new(),
        written: Vec::new(),
    };
    while parser.next < tokens.len() {
        parser.statement(warnings)?;
    }
    let results = parser.statements.iter().filter(|statement| !statement.is_used);
    let generated = parser
        .statements
        .iter()
        .filter(|statement| matches!(statement.value, Value::Generated(_)))
        .collect_vec();
    let chosen = match generated[..] {
        [] => {
            results.flat_map(|statement| statement.value.transformations().unwrap_or_default()).collect_vec()
        }
        [.., last] => last.value.transformations().unwrap_or_default(),
    };
    if let [_, .., last] = generated[..] {
        warnings
            .push(format!("there are several semigroups, and only the one on line {} is read", last.line));
    }
    check_count(chosen.len())?;
    // Events are numbered as they are written, in whichever order their variables are listed later.
    Ok(if chosen.iter().counts() == parser.written.iter().counts() { parser.written } else { chosen })
}

fn check_count(generators: usize) -> Result<()> {
    const MOST: usize = Automaton::MOST_EVENTS;
    require!(generators <= MOST, "there are over {MOST} generators, which is the limit");
    Ok(())
}

impl Value {
    fn transformations(&self) -> Option<Vec<Transformation>> {
        match self {
            Self::Transformation(one) => Some(vec![one.clone()]),
            Self::List(all) | Self::Generated(all) => Some(all.clone()),
            Self::Number(_) | Self::Numbers(_) => None,
        }
    }

    fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// The transformations among `values` and in their lists, if they hold nothing else.
fn flattened(values: &[Value]) -> Option<Vec<Transformation>> {
    Some(values.iter().map(Value::transformations).collect::<Option<Vec<_>>>()?.concat())
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.next + ahead).map_or("", |token| &token.text)
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        self.next += usize::from(is_next);
        is_next
    }

    /// The complaint about the term that starts at token `start`.
    fn complaint(&self, start: usize, cause: &str) -> Error {
        let start = start.min(self.tokens.len() - 1);
        let term = self.tokens[start..].iter().take(40).map(|token| &token.text).join("");
        invalid!("line {}: {} {cause}", self.tokens[start].line, excerpt(&term))
    }

    fn misread(&self, start: usize) -> Error {
        self.complaint(start, "is not like Transformation([2,3,1]) or (1,2,3), with points from 1")
    }

    fn statement(&mut self, warnings: &mut Vec<String>) -> Result<()> {
        if self.take(";") || self.take(",") {
            return Ok(());
        }
        let start = self.next;
        let line = self.tokens[start].line;
        let variable = (self.peek(1) == ":=").then(|| self.peek(0));
        self.next += if variable.is_some() { 2 } else { 0 };
        match self.product() {
            Ok(value) => {
                self.variables.extend(variable.map(|name| (name, self.statements.len())));
                self.statements.push(Statement { line, value, is_used: false });
                check_count(self.statements.len() / 4)
            }
            Err(error) => {
                let words =
                    self.tokens[start..].iter().take_while(|token| token.line == line && token.text != ";");
                let words = &self.tokens[start..start + words.count()];
                if variable.is_some() || may_hold_generators(words) {
                    return Err(error);
                }
                warnings.push(self.complaint(start, "makes no generator, and is skipped").to_string());
                self.next = start + words.len();
                Ok(())
            }
        }
    }

    fn product(&mut self) -> Result<Value> {
        let start = self.next;
        self.depth += 1;
        let mut product = if self.depth > DEEPEST_NESTING {
            Err(self.complaint(start, "is nested too deeply"))
        } else {
            self.power()
        };
        while product.is_ok() && self.take("*") {
            product = match (product, self.power()) {
                (Ok(Value::Transformation(first)), Ok(Value::Transformation(second))) => {
                    Ok(Value::Transformation(first.then(&second)))
                }
                (_, second) => second.and(Err(self.misread(start))),
            };
        }
        self.depth -= 1;
        product
    }

    fn power(&mut self) -> Result<Value> {
        let start = self.next;
        let base = self.term()?;
        if !self.take("^") {
            return Ok(base);
        }
        let power = match (base, self.term()?) {
            (Value::Transformation(base), Value::Number(exponent)) => base.power(exponent),
            (Value::Transformation(base), Value::Transformation(by)) => {
                by.power(-1).map(|back| back.then(&base).then(&by))
            }
            _ => None,
        };
        power.map(Value::Transformation).ok_or_else(|| self.misread(start))
    }

    fn term(&mut self) -> Result<Value> {
        let start = self.next;
        let sign = if self.take("-") { -1 } else { 1 };
        let word = self.peek(0);
        self.next += 1;
        let value = match (word, word.parse::<i64>()) {
            (_, Ok(number)) => Some(Value::Number(sign * number)),
            _ if sign < 0 => None,
            ("[", _) => self.list()?,
            ("(", _) => self.cycles()?,
            _ if word.eq_ignore_ascii_case("IdentityTransformation") => self.write(&[], &[])?,
            _ if self.variables.contains_key(word) => {
                let statement = &mut self.statements[self.variables[word]];
                statement.is_used = true;
                Some(statement.value.clone())
            }
            _ if self.take("(") => self.call(start)?,
            _ => None,
        };
        value.ok_or_else(|| self.misread(start))
    }

    /// Values with commas between them.
    fn values(&mut self) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        let mut generators = 0;
        while ![")", "]"].contains(&self.peek(0)) {
            let value = self.product()?;
            generators += value.transformations().map_or(0, |all| all.len());
            check_count(generators)?;
            values.push(value);
            if !self.take(",") {
                break;
            }
        }
        Ok(values)
    }

    /// What follows `[`: a list, or a range such as `[1..5]` or `[5,4..1]`.
    fn list(&mut self) -> Result<Option<Value>> {
        let values = self.values()?;
        let numbers: Option<Vec<i64>> = values.iter().map(Value::number).collect();
        let list = match numbers {
            Some(numbers) if self.take("..") => {
                let last = self.product()?.number();
                let span = numbers.first().zip(last).map_or(0, |(first, last)| first.abs_diff(last));
                let points = span.saturating_add(1);
                require!(
                    points <= LONGEST_LIST as u64,
                    "a range spans {points} points, and the limit is {LONGEST_LIST}; use fewer states"
                );
                last.and_then(|last| range(&numbers, last)).map(Value::Numbers)
            }
            Some(numbers) => Some(Value::Numbers(numbers)),
            None => flattened(&values).map(Value::List),
        };
        Ok(list.filter(|_| self.take("]")))
    }

    /// What follows `(`: a permutation such as `(1,2)(3,4)`, or a term in brackets.
    fn cycles(&mut self) -> Result<Option<Value>> {
        let mut points = Vec::new();
        let mut images = Vec::new();
        loop {
            let mut values = self.values()?;
            if !self.take(")") {
                return Ok(None);
            }
            let Some(cycle) = values
                .iter()
                .map(Value::number)
                .collect::<Option<Vec<i64>>>()
                .filter(|cycle| cycle.len() != 1)
            else {
                return Ok(values.pop().filter(|_| values.is_empty() && points.is_empty()));
            };
            images.extend(cycle.iter().cycle().skip(1).take(cycle.len()));
            points.extend(cycle);
            if !self.take("(") {
                return self.write(&points, &images);
            }
        }
    }

    /// What follows the name of a function, which is token `start`, and its `(`.
    fn call(&mut self, start: usize) -> Result<Option<Value>> {
        let arguments = self.values()?;
        if !self.take(")") {
            return Ok(None);
        }
        let function = self.tokens[start].text.to_lowercase();
        Ok(match (function.as_str(), &arguments[..]) {
            ("transformation" | "permlist", [Value::Numbers(images)]) => {
                self.write(&(1..=images.len() as i64).collect_vec(), images)?
            }
            (
                "transformation" | "transformationlistlist",
                [Value::Numbers(points), Value::Numbers(images)],
            ) => self.write(points, images)?,
            ("transformation" | "permlist" | "transformationlistlist", _) => None,
            ("astransformation", [Value::Transformation(one)]) => Some(Value::Transformation(one.clone())),
            ("semigroup" | "semigroupbygenerators" | "group" | "groupbygenerators", _) => {
                flattened(&arguments).map(Value::Generated)
            }
            ("monoid" | "monoidbygenerators", _) => flattened(&arguments).map(|mut generators| {
                // A monoid holds the identity. It is added unless a generator is a permutation, some power of which
                // is the identity.
                if !generators.iter().any(Transformation::is_permutation) {
                    generators.push(Transformation::default());
                }
                Value::Generated(generators)
            }),
            _ => {
                return Err(self.complaint(
                    start,
                    "is no function that can be read here; have GAP print its generators",
                ));
            }
        })
    }

    /// Makes the transformation that sends `points` to `images`, and records it as written. `None` if a point is
    /// below 1.
    fn write(&mut self, points: &[i64], images: &[i64]) -> Result<Option<Value>> {
        let from_zero = |list: &[i64]| {
            list.iter().map(|point| usize::try_from(point - 1).ok()).collect::<Option<Vec<usize>>>()
        };
        let Some((points, images)) = from_zero(points).zip(from_zero(images)) else { return Ok(None) };
        self.budget.states(points.iter().chain(&images).max().map_or(1, |highest| highest + 1))?;
        let transformation = Transformation::new(&points, &images);
        self.written.extend(transformation.clone());
        Ok(transformation.map(Value::Transformation))
    }
}

/// The range that starts with one or two numbers, and ends with `last`.
fn range(start: &[i64], last: i64) -> Option<Vec<i64>> {
    let (first, step) = match *start {
        [first] => (first, 1),
        [first, second] => (first, second.checked_sub(first)?),
        _ => return None,
    };
    let steps = last.checked_sub(first)?.checked_div(step)?;
    (first + steps * step == last).then(|| (0..=steps).map(|count| first + count * step).collect())
}

/// Whether a statement that cannot be read might define generators, and so must not be skipped. A title, `Size(S)`
/// and `LoadPackage("semigroups")` cannot.
fn may_hold_generators(words: &[Token]) -> bool {
    let has_call_that_makes = words.iter().tuple_windows().any(|(word, next)| {
        let name = word.text.to_lowercase();
        next.text == "("
            && ["transformation", "group", "monoid", "add", "append"].iter().any(|part| name.contains(part))
            && !name.starts_with("is")
    });
    let has_points = words
        .iter()
        .tuple_windows()
        .any(|(open, next)| ["(", "["].contains(&&*open.text) && next.text.parse::<i64>().is_ok());
    has_call_that_makes || has_points || !words[0].is_word()
}
