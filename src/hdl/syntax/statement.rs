//! Parsing the statements of `always` and `initial` blocks, functions and tasks.

use super::expression::Operator;
use super::parser::Parser;
use super::token::Kind;
use super::tree::{Action, Case, Declarator, Exit, Expr, Matching, Number, Statement, Term};
use super::{Line, Result, refuse};

fn one<'a>(line: Line) -> Expr<'a> {
    Expr::new(line, Term::Number(Number::decimal("1")))
}

fn sequence(statements: Vec<Statement>) -> Action {
    Action::Block { name: None, declarations: Vec::new(), statements }
}

impl<'a> Parser<'a, '_> {
    pub fn statement(&mut self) -> Result<Statement<'a>> {
        let line = self.line();
        Ok(Statement::new(line, self.nested(Self::action)?))
    }

    pub fn statements_until(&mut self, end: &str) -> Result<Vec<Statement<'a>>> {
        let statements =
            std::iter::from_fn(|| (!self.accept(end)).then(|| self.statement())).collect::<Result<_>>()?;
        self.label()?;
        Ok(statements)
    }

    fn action(&mut self) -> Result<Action<'a>> {
        let line = self.line();
        if self.is_name(self.ahead(0)) && self.ahead(1).is(":") {
            self.skip_past(":")?;
        }
        // `unique` and `priority` are only hints to a synthesizer. A simulator gives the same values without them.
        self.accept_any(&["unique", "unique0", "priority"]);
        let action = match self.peek() {
            "begin" => return self.block(),
            "if" => return self.conditional(),
            "case" | "casez" | "casex" => return Ok(Action::Case(self.case(Self::statement)?)),
            "for" => return self.for_loop(),
            "while" | "forever" | "repeat" => return self.plain_loop(),
            "assert" | "assume" | "cover" => return self.skip_assertion().map(|()| Action::Nothing),
            "#" => return self.skip_delay().and_then(|()| self.statement()).map(Action::Delayed),
            "@" | "wait" | "fork" => {
                return self.unsupported("a block may wait only at its start; use a state machine");
            }
            "assign" | "deassign" | "force" | "release" => {
                return self.unsupported("within a block, write just the assignment");
            }
            "foreach" => return self.unsupported("use a for loop"),
            ";" => Action::Nothing,
            "do" => {
                self.advance();
                let body = self.statement()?;
                self.expect("while")?;
                Action::Loop {
                    condition: self.bracketed()?,
                    body,
                    step: Statement::new(line, Action::Nothing),
                    is_certain: true,
                }
            }
            "return" | "break" | "continue" | "disable" => self.leave()?,
            _ if self.ahead(0).kind == Kind::System && !self.ahead(0).text.starts_with("$readmem") => {
                return self.skip_past(";").map(|()| Action::Nothing);
            }
            _ => self.assignment()?,
        };
        self.expect(";")?;
        Ok(action)
    }

    fn block(&mut self) -> Result<Action<'a>> {
        self.advance();
        let name = self.label()?;
        Ok(Action::Block {
            name,
            declarations: self.declarations()?,
            statements: self.statements_until("end")?,
        })
    }

    fn conditional(&mut self) -> Result<Action<'a>> {
        let line = self.advance().line;
        let condition = self.bracketed()?;
        let yes = self.statement()?;
        let no = if self.accept("else") { self.statement()? } else { Statement::new(line, Action::Nothing) };
        Ok(Action::If(condition, yes, no))
    }

    pub fn case<Body>(&mut self, body: fn(&mut Self) -> Result<Body>) -> Result<Case<'a, Body>> {
        let matching = match self.advance().text {
            "casez" => Matching::IgnoringZ,
            "casex" => Matching::IgnoringX,
            _ => Matching::Exact,
        };
        let selector = self.bracketed()?;
        let matching = if self.accept("inside") { Matching::Wildcard } else { matching };
        let mut case = Case { matching, selector, arms: Vec::new(), default: None };
        while !self.accept("endcase") {
            let line = self.line();
            if self.accept("default") {
                self.accept(":");
                if case.default.replace(body(self)?).is_some() {
                    refuse!(line, "this case has a second default; keep one");
                }
            } else {
                case.arms.push((self.list(":", Self::value_or_range)?, body(self)?));
            }
        }
        Ok(case)
    }

    fn for_loop(&mut self) -> Result<Action<'a>> {
        let line = self.advance().line;
        self.expect("(")?;
        let mut counters = self.is_at_declaration().then(|| self.declaration_head()).transpose()?;
        let mut statements = self.list(";", |parser| {
            let declarator =
                Declarator { name: parser.ahead(0).text, line, dimensions: Vec::new(), value: None };
            counters.iter_mut().for_each(|counters| counters.names.push(declarator.clone()));
            Ok(Statement::new(line, parser.assignment()?))
        })?;
        let condition = if self.peek() == ";" { one(line) } else { self.expression()? };
        self.expect(";")?;
        let steps = self.list(")", |parser| Ok(Statement::new(line, parser.assignment()?)))?;
        let step = Statement::new(line, sequence(steps));
        statements.push(Statement::new(
            line,
            Action::Loop { condition, body: self.statement()?, step, is_certain: false },
        ));
        Ok(Action::Block { name: None, declarations: counters.into_iter().collect(), statements })
    }

    fn plain_loop(&mut self) -> Result<Action<'a>> {
        let keyword = self.advance();
        let condition = if keyword.is("forever") { one(keyword.line) } else { self.bracketed()? };
        let body = self.statement()?;
        if keyword.is("repeat") {
            return Ok(Action::Repeat(condition, body));
        }
        Ok(Action::Loop {
            condition,
            body,
            step: Statement::new(keyword.line, Action::Nothing),
            is_certain: false,
        })
    }

    fn leave(&mut self) -> Result<Action<'a>> {
        let exit = match self.advance().text {
            "return" => Exit::Routine,
            "break" => Exit::Loop,
            "continue" => Exit::Pass,
            _ => Exit::Named(self.name()?),
        };
        Ok(Action::Leave(
            exit,
            (exit == Exit::Routine && self.peek() != ";").then(|| self.expression()).transpose()?,
        ))
    }

    /// An assignment or a call, without its semicolon.
    pub fn assignment(&mut self) -> Result<Action<'a>> {
        let prefix = matches!(self.peek(), "++" | "--").then(|| self.advance().text);
        let target = self.nested(Self::postfix)?;
        let sign = prefix.unwrap_or(self.peek());
        if sign == ";" {
            if let Term::Call(_, arguments) = &*target.term {
                arguments.iter().for_each(|argument| self.note_assigned(argument));
            }
            return Ok(Action::Call(target));
        }
        let is_step = matches!(sign, "++" | "--");
        let is_plain = matches!(sign, "=" | "<=");
        let operator =
            if is_step { Operator::of(&sign[1..]) } else { sign.strip_suffix('=').and_then(Operator::of) };
        if operator.is_none() && !is_plain {
            return self.unexpected("\"=\" or \"<=\"");
        }
        if prefix.is_none() {
            self.advance();
        }
        self.note_assigned(&target);
        self.skip_delay()?;
        let mut value = if is_step { one(target.line) } else { self.expression()? };
        if let Some(operator) = operator.filter(|_| !is_plain) {
            value = operator.apply(target.clone(), value);
        }
        Ok(Action::Assign { target, value, is_blocking: sign != "<=" })
    }

    /// A delay changes when a value comes, but not what it settles to.
    pub fn skip_delay(&mut self) -> Result<()> {
        if self.accept("#") {
            if self.advance().is("(") {
                return self.skip_past(")");
            }
            if matches!(self.ahead(0).text, "ms" | "us" | "ns" | "ps") && !self.ahead(1).is(";") {
                self.advance();
            }
        }
        Ok(())
    }

    pub fn skip_assertion(&mut self) -> Result<()> {
        self.advance();
        self.accept_any(&["property", "final"]);
        self.expect("(")?;
        self.skip_past(")")?;
        if self.peek() != "else" {
            self.statement()?;
        }
        self.accept("else").then(|| self.statement()).transpose().map(drop)
    }
}
