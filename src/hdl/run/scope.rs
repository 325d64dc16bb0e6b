//! Names, and the declarations that give them their meaning.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Runner;
use crate::hdl::draft::{Nature, Variable};
use crate::hdl::syntax::tree::{
    Base, DataType, Declaration, Declarator, Expr, Role, Routine, Selector, Term,
};
use crate::hdl::syntax::{Level, Line, Result, refuse};
use crate::hdl::types::{Bounds, Form, Size, Type};
use crate::hdl::value::{self, Bit, Word};

/// Enough for a memory of a million words of 16 bits, and the rest of a design.
const MOST_BITS: usize = 17 << 20;

#[derive(Default)]
pub struct Scope<'a> {
    pub parent: Option<usize>,
    /// What the names in it start with in messages.
    pub prefix: String,
    pub names: FxHashMap<Cow<'a, str>, Entity<'a>>,
    /// The scopes of the packages that it imports.
    pub imports: Vec<usize>,
    /// The names that its module may assign to outside `initial` blocks.
    pub assigned: Option<&'a FxHashSet<&'a str>>,
}

#[derive(Clone)]
pub enum Entity<'a> {
    Variable(usize),
    Type(Rc<Type>),
    /// A function or a task, and the index of the scope that declares it.
    Routine(&'a Routine<'a>, usize),
    Scope(usize),
}

impl<'a> Runner<'a> {
    /// A new scope within the present one.
    pub fn add_scope(&mut self, name: Option<Cow<'a, str>>) -> usize {
        let outer = &self.scopes[self.scope];
        let prefix = name.iter().fold(outer.prefix.clone(), |prefix, name| format!("{prefix}{name}."));
        self.scopes.push(Scope {
            parent: Some(self.scope),
            prefix,
            assigned: outer.assigned,
            ..Scope::default()
        });
        let scope = self.scopes.len() - 1;
        self.scopes[self.scope].names.extend(name.map(|name| (name, Entity::Scope(scope))));
        scope
    }

    pub fn find(&self, name: &str) -> Option<&Entity<'a>> {
        let mut scopes =
            std::iter::successors(Some(&self.scopes[self.scope]), |scope| Some(&self.scopes[scope.parent?]));
        scopes.find_map(|scope| {
            scope
                .names
                .get(name)
                .or_else(|| scope.imports.iter().find_map(|&package| self.scopes[package].names.get(name)))
        })
    }

    /// What a name or a path through instances and generate blocks leads to. `None` if the expression is neither.
    pub fn entity(&mut self, expr: &'a Expr<'a>) -> Result<Option<Entity<'a>>> {
        let (scope, name) = match &*expr.term {
            Term::Name(name) => match self.find(name) {
                Some(entity) => return Ok(Some(entity.clone())),
                None => refuse!(expr.line, "{name} is not declared; declare it, or check its spelling"),
            },
            Term::Packaged(package, name) => (self.package(package, expr.line)?, Cow::Borrowed(*name)),
            Term::Member(whole, name) => match self.entity(whole)? {
                Some(Entity::Scope(scope)) => (scope, Cow::Borrowed(*name)),
                _ => return Ok(None),
            },
            Term::Select(whole, Selector::Index(index)) => match self.entity(whole)? {
                Some(Entity::Scope(scope)) => (scope, Cow::Owned(self.constant(index)?.to_string())),
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        match self.scopes[scope].names.get(&name) {
            Some(entity) => Ok(Some(entity.clone())),
            None => refuse!(expr.line, "there is no {}{name}; check its spelling", self.scopes[scope].prefix),
        }
    }

    pub fn add_variable(
        &mut self,
        name: &'a str,
        line: Line,
        shape: Rc<Type>,
        nature: Nature,
    ) -> Result<usize> {
        let first_bit = self.draft.initial.len();
        if shape.width > MOST_BITS - first_bit {
            refuse!(
                line,
                "with {name}, the variables have over {MOST_BITS} bits, which is the limit; use fewer"
            );
        }
        self.draft.initial.resize(first_bit + shape.width, shape.is_two_state.then_some(Level::Zero));
        let scope = &mut self.scopes[self.scope];
        scope.names.insert(name.into(), Entity::Variable(self.draft.variables.len()));
        let name = format!("{}{name}", scope.prefix);
        self.draft.variables.push(Variable { name, line, shape, first_bit, direction: None, nature });
        Ok(self.draft.variables.len() - 1)
    }

    pub fn add_constant(&mut self, name: &'a str, line: Line, shape: Rc<Type>, value: &[Bit]) -> Result<()> {
        let variable = self.add_variable(name, line, shape, Nature::Constant)?;
        self.set_initial(variable, value)
    }

    pub fn set_initial(&mut self, variable: usize, value: &[Bit]) -> Result<()> {
        let variable = &self.draft.variables[variable];
        for (bit, value) in variable.bits().zip(value) {
            let Some(level) = value.level() else {
                refuse!(
                    variable.line,
                    "{} is given its value only once, so that must be a constant; for logic, use assign",
                    variable.name
                );
            };
            self.draft.initial[bit] = Some(level);
        }
        Ok(())
    }

    /// Declares a type, or parameters. `given` has the values that an instance gives those, with the scope they are in.
    pub fn declare_constants(
        &mut self,
        declaration: &'a Declaration<'a>,
        given: &[(&str, &'a Expr<'a>, usize)],
    ) -> Result<()> {
        let data_type = &declaration.data_type;
        let base = self.data_type(data_type)?;
        for declarator @ Declarator { name, line, .. } in &declaration.names {
            let mut shape = self.unpacked(&base, declarator)?;
            if declaration.role == Role::Typedef {
                self.scopes[self.scope].names.insert((*name).into(), Entity::Type(shape));
                continue;
            }
            let given = given.iter().find(|(own, ..)| own == name).map(|&(_, value, scope)| (value, scope));
            let Some((value, scope)) = given.or(declarator.value.as_ref().map(|value| (value, self.scope)))
            else {
                refuse!(*line, "the parameter {name} has no value; give it one");
            };
            if matches!(data_type.base, Base::Implicit)
                && data_type.dimensions.is_empty()
                && !shape.is_memory()
            {
                let size = self.within(scope, |runner| runner.size(value))?;
                shape = Rc::new(Type::of(
                    Size { is_signed: data_type.is_signed.unwrap_or(size.is_signed), ..size },
                    false,
                ));
            }
            let value = self.within(scope, |runner| runner.evaluate_as(value, &shape))?;
            self.add_constant(name, *line, shape, &value)?;
        }
        Ok(())
    }

    /// Declares nets or variables, and gives their numbers. Their values are left to the caller.
    pub fn declare_variables(&mut self, declaration: &'a Declaration<'a>) -> Result<Vec<usize>> {
        let base = self.data_type(&declaration.data_type)?;
        let mut variables = Vec::new();
        for declarator @ Declarator { name, line, .. } in &declaration.names {
            let mut shape = self.unpacked(&base, declarator)?;
            let mut direction = declaration.direction;
            // A port may be declared once for its direction and once for its type.
            if let Some(&Entity::Variable(earlier)) = self.scopes[self.scope].names.get(*name) {
                let earlier = &self.draft.variables[earlier];
                if earlier.direction.is_none() && direction.is_none() {
                    refuse!(*line, "{name} is declared twice; keep one");
                }
                let wider = if earlier.shape.width > shape.width { &earlier.shape } else { &shape };
                shape = Rc::new(Type {
                    is_signed: earlier.shape.is_signed || shape.is_signed,
                    ..Type::clone(wider)
                });
                direction = direction.or(earlier.direction);
            }
            let is_assigned =
                self.scopes[self.scope].assigned.is_some_and(|assigned| assigned.contains(name));
            let nature = match declaration.role {
                _ if !self.calls.is_empty() => Nature::Local,
                Role::Variable if !is_assigned && direction.is_none() => Nature::Constant,
                _ => Nature::Ordinary,
            };
            let variable = self.add_variable(name, *line, shape, nature)?;
            self.draft.variables[variable].direction = direction;
            variables.push(variable);
        }
        Ok(variables)
    }

    pub fn data_type(&mut self, data_type: &'a DataType<'a>) -> Result<Rc<Type>> {
        let mut shape = match &data_type.base {
            Base::Implicit => Type::scalar(false),
            Base::Integer { width: 1, is_two_state, .. } => Type::scalar(*is_two_state),
            &Base::Integer { width, is_signed, is_two_state } => {
                Type::of(Size { is_signed, ..Size::unsigned(width) }, is_two_state)
            }
            Base::Real => Type::of(Size::REAL, true),
            Base::Named(name) => match self.entity(name)? {
                Some(Entity::Type(shape)) => Type::clone(&shape),
                _ => {
                    refuse!(name.line, "syntax error: two names follow each other, and the first is no type")
                }
            },
            Base::Enum(base, labels) => Type::clone(&*self.enumeration(base, labels)?),
            Base::Struct(fields) => self.structure(fields)?,
        };
        for dimension in data_type.dimensions.iter().rev() {
            shape = Type::array(shape, self.bounds(dimension)?, true);
        }
        Ok(Rc::new(Type { is_signed: data_type.is_signed.unwrap_or(shape.is_signed), ..shape }))
    }

    fn unpacked(&mut self, element: &Rc<Type>, declarator: &'a Declarator<'a>) -> Result<Rc<Type>> {
        let mut shape = element.clone();
        for dimension in declarator.dimensions.iter().rev() {
            shape = Rc::new(Type::array(Type::clone(&shape), self.bounds(dimension)?, false));
        }
        if shape.width > MOST_BITS {
            refuse!(
                declarator.line,
                "{} has over {MOST_BITS} bits, which is the limit; use fewer",
                declarator.name
            );
        }
        Ok(shape)
    }

    pub fn bounds(&mut self, dimension: &'a Selector<'a>) -> Result<Bounds> {
        match dimension {
            Selector::Range(left, right) => {
                Ok(Bounds { left: self.constant(left)?, right: self.constant(right)? })
            }
            Selector::Index(count) => Ok(Bounds { left: 0, right: self.count(count)?.max(1) as i128 - 1 }),
            Selector::Part { start, .. } => {
                refuse!(start.line, "a declaration's range is written [left:right]")
            }
        }
    }

    /// Declares the labels, and gives their type.
    fn enumeration(&mut self, base: &'a DataType<'a>, labels: &'a [Declarator<'a>]) -> Result<Rc<Type>> {
        let is_int = matches!(base.base, Base::Implicit) && base.dimensions.is_empty();
        let shape = if is_int { Rc::new(Type::of(Size::INTEGER, true)) } else { self.data_type(base)? };
        let mut next = 0;
        for label in labels {
            let value: Word = match &label.value {
                Some(value) => self.evaluate_as(value, &shape)?,
                None => value::number(next, shape.width.min(MOST_BITS)),
            };
            next = value::integer(&value, false).unwrap_or(0).saturating_add(1);
            self.add_constant(label.name, label.line, shape.clone(), &value)?;
        }
        Ok(shape)
    }

    fn structure(&mut self, declarations: &'a [Declaration<'a>]) -> Result<Type> {
        let mut fields = Vec::new();
        for declaration in declarations {
            let base = self.data_type(&declaration.data_type)?;
            for declarator in &declaration.names {
                fields.push((declarator.name.to_owned(), self.unpacked(&base, declarator)?));
            }
        }
        Ok(Type {
            width: fields.iter().map(|(_, shape)| shape.width).sum(),
            is_signed: false,
            is_two_state: fields.iter().all(|(_, shape)| shape.is_two_state),
            form: Form::Struct(fields),
        })
    }
}
