//! Calling functions and tasks, and the variables of those and of blocks.

use std::rc::Rc;

use itertools::Itertools;

use super::Runner;
use super::scope::Entity;
use crate::hdl::draft::Nature;
use crate::hdl::syntax::tree::{Declaration, Direction, Exit, Expr, Role, Routine, Statement};
use crate::hdl::syntax::{Result, refuse};
use crate::hdl::types::Type;
use crate::hdl::value::{self, Bit, Word};

/// A call that is running.
#[derive(Clone)]
pub struct Frame {
    pub name: Rc<str>,
    /// A function's own variable.
    pub result: Option<usize>,
    /// How many exits lie outside it.
    pub first_exit: usize,
    is_automatic: bool,
}

impl<'a> Runner<'a> {
    fn declare_locally(&mut self, declarations: impl IntoIterator<Item = &'a Declaration<'a>>) -> Result<()> {
        for declaration in declarations {
            if matches!(declaration.role, Role::Net | Role::Variable) {
                self.declare_variables(declaration)?;
            } else {
                self.declare_constants(declaration, &[])?;
            }
        }
        Ok(())
    }

    /// The scope in which a block's statements run. Its variables are made the first time.
    pub fn block_scope(
        &mut self,
        block: &'a Statement<'a>,
        name: Option<&'a str>,
        declarations: &'a [Declaration<'a>],
    ) -> Result<usize> {
        if declarations.is_empty() {
            return Ok(self.scope);
        }
        let key = (std::ptr::from_ref(block).addr(), self.scope, 0);
        if !self.made_scopes.contains_key(&key) {
            let scope = self.add_scope(name.map(Into::into));
            self.made_scopes.insert(key, scope);
            self.within(scope, |runner| {
                runner.declare_locally(declarations)?;
                let is_static = runner.calls.is_empty();
                let mut statics = declarations.iter().filter(|own| is_static && own.role == Role::Variable);
                statics.try_for_each(|declaration| runner.give_values(declaration))
            })?;
        }
        let scope = self.made_scopes[&key];
        self.within(scope, |runner| runner.start_locals(declarations))?;
        Ok(scope)
    }

    /// Gives the variables of a running call their first values.
    fn start_locals(&mut self, declarations: &'a [Declaration<'a>]) -> Result<()> {
        let Some(is_automatic) = self.calls.last().map(|frame| frame.is_automatic) else { return Ok(()) };
        let variables =
            declarations.iter().filter(|own| own.role == Role::Variable && own.direction.is_none());
        for declarator in variables.flat_map(|declaration| &declaration.names) {
            let place = self.whole(self.local(declarator.name), declarator.line);
            let word = match &declarator.value {
                Some(value) if is_automatic => self.evaluate_as(value, &place.shape)?,
                Some(value) => refuse!(
                    value.line,
                    "{} gets this value only once, and not at each call; make the function automatic",
                    declarator.name
                ),
                None if is_automatic => vec![Bit::X; place.shape.width],
                None => continue,
            };
            self.write(&[place], &word, true);
        }
        Ok(())
    }

    fn local(&self, name: &str) -> usize {
        let Some(&Entity::Variable(variable)) = self.find(name) else {
            unreachable!("{name} has just been declared")
        };
        variable
    }

    /// The routine that a name leads to, and the scope of its variables for a call at the present depth.
    fn routine(&mut self, name: &'a Expr<'a>) -> Result<(&'a Routine<'a>, usize)> {
        let found = self.entity(name)?;
        // Within a function, its name is its result too.
        if let Some(Entity::Variable(_)) = found
            && let Some(outer) = self.scopes[self.scope].parent
        {
            return self.within(outer, |runner| runner.routine(name));
        }
        let Some(Entity::Routine(routine, home)) = found else {
            refuse!(name.line, "this is no function and no task")
        };
        let key = (std::ptr::from_ref(routine).addr(), home, self.calls.len());
        if !self.made_scopes.contains_key(&key) {
            let scope = self.within(home, |runner| runner.add_scope(None));
            self.scopes[scope].prefix += &format!("{}.", routine.name);
            self.calls.push(self.frame(routine, None));
            let declared = self.within(scope, |runner| {
                runner.declare_locally(routine.result.iter().chain(&routine.declarations))
            });
            self.calls.pop();
            declared?;
            self.made_scopes.insert(key, scope);
        }
        Ok((routine, self.made_scopes[&key]))
    }

    fn frame(&self, routine: &Routine, result: Option<usize>) -> Frame {
        Frame {
            name: routine.name.into(),
            result,
            first_exit: self.exits.len(),
            is_automatic: routine.is_automatic,
        }
    }

    pub fn result_shape(&mut self, name: &'a Expr<'a>) -> Result<Rc<Type>> {
        let (routine, scope) = self.routine(name)?;
        if routine.result.is_none() {
            refuse!(name.line, "{} gives no value; make it a function that does", routine.name);
        }
        let result = self.within(scope, |runner| runner.local(routine.name));
        Ok(self.draft.variables[result].shape.clone())
    }

    /// Gives a function's result, or nothing for a task.
    pub fn call(&mut self, name: &'a Expr<'a>, arguments: &'a [Expr<'a>]) -> Result<Word> {
        let (routine, scope) = self.routine(name)?;
        let ports =
            routine.declarations.iter().filter(|own| own.direction.is_some()).flat_map(|own| &own.names);
        let ports = self.within(scope, |runner| ports.map(|port| runner.local(port.name)).collect_vec());
        if ports.len() != arguments.len() {
            refuse!(name.line, "{} takes {} arguments, not {}", routine.name, ports.len(), arguments.len());
        }
        let result = routine.result.as_ref().map(|_| self.within(scope, |runner| runner.local(routine.name)));
        let mut given = Vec::new();
        for (&port, argument) in ports.iter().zip(arguments) {
            let place = self.whole(port, name.line);
            if self.draft.variables[port].direction != Some(Direction::Output) {
                given.push((self.evaluate_as(argument, &place.shape)?, place));
            }
        }
        let unset = result.map(|result| self.whole(result, name.line));
        given.extend(unset.map(|place| (vec![Bit::X; place.shape.width], place)));

        let mark = self.store.mark();
        given.into_iter().for_each(|(word, place)| self.write(&[place], &word, true));
        self.calls.push(self.frame(routine, result));
        let ran = self.within(scope, |runner| {
            runner.start_locals(&routine.declarations)?;
            runner.with_exit(Exit::Routine, name.line, |runner| runner.execute_all(&routine.statements))
        });
        let mut words = ports
            .iter()
            .chain(&result)
            .map(|&own| self.read_place(&self.whole(own, name.line)))
            .collect_vec();
        self.calls.pop();
        let mut changes = self.store.rewind(mark);
        changes.retain(|(slot, _)| self.draft.variable_of(slot.bit).nature != Nature::Local);
        self.store.apply(changes);
        ran?;

        let value = words.split_off(ports.len()).pop().unwrap_or_default();
        for (port, argument, word) in itertools::izip!(ports, arguments, words) {
            if self.draft.variables[port].direction != Some(Direction::Input) {
                let (places, shape) = self.targets(argument)?;
                self.write(
                    &places,
                    &value::resized(word, shape.width, self.draft.variables[port].shape.is_signed),
                    true,
                );
            }
        }
        Ok(value)
    }
}
