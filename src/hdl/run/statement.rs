//! Running statements.

use itertools::Itertools;

use super::store::{Changes, Slot};
use super::{MOST_EXITS, Runner};
use crate::hdl::draft::Nature;
use crate::hdl::syntax::tree::{Action, Exit, Expr, Statement, Term};
use crate::hdl::syntax::{Line, Result, refuse};
use crate::hdl::types::{Size, Type};
use crate::hdl::value::{self, Bit};
use crate::logic::Literal;
use crate::prover::{self, Decision};

/// A loop whose end depends on signals is unrolled up to so many times.
const MOST_OPEN_PASSES: usize = 1024;
/// The solver's steps for showing that a loop has ended.
const PROOF_STEPS: u64 = 1 << 20;

impl<'a> Runner<'a> {
    /// Makes the first variable, whose bits tell which [`exits`](Runner::exits) have been taken.
    pub fn reserve_exit_bits(&mut self) -> Result<()> {
        self.add_variable(
            "",
            Line::default(),
            Type::of(Size::unsigned(MOST_EXITS), true).into(),
            Nature::Local,
        )
        .map(drop)
    }

    pub fn execute(&mut self, statement: &'a Statement<'a>) -> Result<()> {
        let line = statement.line;
        self.spend(line)?;
        match &*statement.action {
            Action::Nothing => Ok(()),
            Action::Block { name, declarations, statements } => {
                let scope = self.block_scope(statement, *name, declarations)?;
                self.within(scope, |runner| match name {
                    Some(name) => {
                        runner.with_exit(Exit::Named(name), line, |runner| runner.execute_all(statements))
                    }
                    None => runner.execute_all(statements),
                })
            }
            Action::Assign { target, value, is_blocking } => {
                let (places, shape) = self.targets(target)?;
                self.note_named_values(&places, value);
                let word = self.evaluate_as(value, &shape)?;
                self.write(&places, &word, *is_blocking);
                Ok(())
            }
            Action::If(condition, yes, no) => self.execute_if(condition, yes, no),
            Action::Case(case) => self.execute_case(case),
            Action::Loop { condition, body, step, is_certain } => {
                self.execute_loop(body, Some(step), |runner, pass| {
                    if pass == 0 && *is_certain { Ok(Literal::TRUE) } else { runner.condition(condition) }
                })
            }
            Action::Repeat(count, body) => {
                let (count, is_signed) = self.evaluate_alone(count)?;
                let width = count.len().max(Size::INTEGER.width) + 1;
                let count = value::resized(count, width, is_signed);
                self.execute_loop(body, None, |runner, pass| {
                    let goes_on = value::less(
                        &mut runner.draft.graph,
                        &value::number(pass as i128, width),
                        &count,
                        true,
                    );
                    Ok(value::is_one(&mut runner.draft.graph, goes_on))
                })
            }
            Action::Call(call) => match &*call.term {
                Term::System(name, arguments) => self.read_memory_file(line, name, arguments),
                Term::Call(name, arguments) => self.call(name, arguments).map(drop),
                _ => self.call(call, &[]).map(drop),
            },
            Action::Leave(exit, result) => self.leave(line, *exit, result.as_ref()),
            Action::Delayed(_) if self.is_initial => {
                refuse!(
                    line,
                    "a delay in an initial block cannot be built; if this is a testbench, name the design with --top"
                )
            }
            Action::Delayed(statement) => self.execute(statement),
        }
    }

    pub fn execute_all(&mut self, statements: &'a [Statement<'a>]) -> Result<()> {
        let outer = self.store.conditions().len();
        for statement in statements {
            self.execute(statement)?;
            if !self.go_on_unless_left() {
                break;
            }
        }
        self.store.close_branches(&mut self.draft.graph, outer);
        Ok(())
    }

    /// What a statement would change.
    pub fn changes(&mut self, statement: &'a Statement<'a>) -> Result<Changes> {
        let mark = self.store.mark();
        self.execute(statement)?;
        Ok(self.store.rewind(mark))
    }

    fn execute_if(
        &mut self,
        condition: &'a Expr<'a>,
        yes: &'a Statement<'a>,
        no: &'a Statement<'a>,
    ) -> Result<()> {
        let condition = self.condition(condition)?;
        if let Some(holds) = condition.value() {
            return self.execute(if holds { yes } else { no });
        }
        let (yes, no) = (self.changes(yes)?, self.changes(no)?);
        self.store.apply(self.store.merge(&mut self.draft.graph, condition, &yes, &no));
        Ok(())
    }

    /// `goes_on` gives the condition for each pass, from 0.
    fn execute_loop(
        &mut self,
        body: &'a Statement<'a>,
        step: Option<&'a Statement<'a>>,
        goes_on: impl Fn(&mut Self, usize) -> Result<Literal>,
    ) -> Result<()> {
        self.with_exit(Exit::Loop, body.line, |runner| {
            let outer = runner.store.conditions().len();
            let mut next_look = 8;
            for pass in 0.. {
                match goes_on(runner, pass)? {
                    Literal::FALSE => break,
                    Literal::TRUE => {}
                    condition => runner.store.open_branch(condition),
                }
                if runner.store.conditions().len() - outer >= next_look {
                    next_look *= 2;
                    if runner.is_unreachable() {
                        break;
                    } else if next_look > MOST_OPEN_PASSES {
                        refuse!(body.line, "this loop may go round over {MOST_OPEN_PASSES} times, or never end; give it a constant bound");
                    }
                }
                runner.with_exit(Exit::Pass, body.line, |runner| runner.execute(body))?;
                if !runner.go_on_unless_left() {
                    break;
                }
                step.into_iter().try_for_each(|step| runner.execute(step))?;
            }
            runner.store.close_branches(&mut runner.draft.graph, outer);
            Ok(())
        })
    }

    fn is_unreachable(&mut self) -> bool {
        let is_reached = self.draft.graph.all(&self.store.conditions().collect_vec());
        matches!(
            prover::satisfy(&self.draft.graph, is_reached, &prover::after_steps(PROOF_STEPS)),
            Decision::Holds
        )
    }

    /// Does some work that a statement within it may leave.
    pub fn with_exit(
        &mut self,
        exit: Exit<'a>,
        line: Line,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let depth = self.exits.len();
        if depth == MOST_EXITS {
            refuse!(
                line,
                "calls or loops lie within each other over {MOST_EXITS} deep; a function may call itself without end"
            );
        }
        self.exits.push(exit);
        self.set_left(depth, Bit::ZERO);
        let done = work(self);
        self.set_left(depth, Bit::ZERO);
        self.exits.pop();
        done
    }

    fn set_left(&mut self, depth: usize, is_left: Bit) {
        self.store.write(
            &mut self.draft.graph,
            Slot { bit: depth, is_blocking: true },
            is_left,
            Literal::TRUE,
        );
    }

    /// The indices of the exits that belong to the running function, or to the process outside any function.
    fn own_exits(&self) -> std::ops::Range<usize> {
        self.calls.last().map_or(0, |frame| frame.first_exit)..self.exits.len()
    }

    /// Has what follows happen only where no exit has been taken. Says whether that can be at all.
    fn go_on_unless_left(&mut self) -> bool {
        let flags = self
            .own_exits()
            .map(|bit| self.store.get(Slot { bit, is_blocking: true }).bit.value)
            .collect_vec();
        let is_left = self.draft.graph.any(&flags);
        if is_left.value().is_none() {
            self.store.open_branch(!is_left);
            self.own_exits().for_each(|depth| self.set_left(depth, Bit::ZERO));
        }
        is_left != Literal::TRUE
    }

    fn leave(&mut self, line: Line, mut exit: Exit<'a>, result: Option<&'a Expr<'a>>) -> Result<()> {
        let frame = self.calls.last().cloned();
        if let Some((result, variable)) = result.zip(frame.as_ref().and_then(|frame| frame.result)) {
            let place = self.whole(variable, line);
            let word = self.evaluate_as(result, &place.shape)?;
            self.write(&[place], &word, true);
        }
        if frame.is_some_and(|frame| exit == Exit::Named(&frame.name)) {
            exit = Exit::Routine;
        }
        let Some(depth) = self.own_exits().rfind(|&depth| self.exits[depth] == exit) else {
            refuse!(line, "this statement does not lie within what it would leave");
        };
        self.set_left(depth, Bit::ONE);
        Ok(())
    }
}
