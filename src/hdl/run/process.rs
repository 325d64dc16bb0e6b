//! Running each process once, and noting what it drives and what it reads.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Runner;
use super::hierarchy::{Outside, Process};
use super::place::Place;
use super::scope::Entity;
use super::store::{Changes, Slot, Written};
use crate::hdl::draft::{Driver, Meaning, Nature};
use crate::hdl::flaw::Flaw;
use crate::hdl::syntax::tree::{Direction, Expr, Statement, Term, Trigger};
use crate::hdl::syntax::{Line, Result, refuse};
use crate::hdl::types::{Size, Type};
use crate::hdl::value::{self, Bit, Word};
use crate::logic::Literal;

/// A bit that the running process has read before it had assigned to it.
#[derive(Clone, Copy)]
pub struct Reading {
    pub placeholder: Bit,
    pub line: Line,
}

/// What a process has assigned to one bit.
pub struct Assigned {
    pub bit: usize,
    pub blocking: Written,
    pub nonblocking: Written,
}

/// What makes a clockless process run again.
enum Sensitivity {
    Everything,
    /// The variables that it reads outside functions and tasks.
    Star,
    Bits(FxHashSet<usize>),
}

impl<'a> Runner<'a> {
    pub fn run_processes(&mut self) -> Result<()> {
        let mut processes = std::mem::take(&mut self.processes);
        processes.sort_by_key(|(_, process)| !matches!(process, Process::Initial(_)));
        for (number, (scope, process)) in processes.into_iter().enumerate() {
            self.scope = scope;
            self.readings = Default::default();
            self.listened = Default::default();
            match process {
                Process::Initial(body) => self.run_initial(body)?,
                Process::Always(Trigger::Edges(edges), body) => self.run_clocked(number, edges, body)?,
                Process::Always(trigger, body) => self.run_clockless(trigger, body)?,
                Process::Assign(target, value) => {
                    let (places, shape) = self.targets(target)?;
                    self.run_assign(&places, &shape, value)?;
                }
                Process::Drive(variable, value) => {
                    let place = self.whole(variable, value.line);
                    let shape = place.shape.clone();
                    self.run_assign(&[place], &shape, value)?;
                }
                Process::Connect { ports, outside } => self.run_connection(&ports, outside)?,
            }
        }
        Ok(())
    }

    pub fn read_bit(&mut self, variable: usize, bit: usize, line: Line) -> Bit {
        let written = self.store.get(Slot { bit, is_blocking: true });
        if written.when == Literal::TRUE {
            return written.bit;
        }
        let variable = &self.draft.variables[variable];
        let old = match self.draft.initial[bit] {
            Some(level) if self.is_initial || variable.nature == Nature::Constant => Bit::of(level),
            None if variable.nature == Nature::Constant
                && (self.is_initial || self.filled.contains(&variable.first_bit)) =>
            {
                Bit::X
            }
            _ => self.old_value(bit, line),
        };
        written.over(&mut self.draft.graph, old)
    }

    /// The placeholder for a bit as it was when the running process began.
    pub fn old_value(&mut self, bit: usize, line: Line) -> Bit {
        let draft = &mut self.draft;
        self.readings
            .entry(bit)
            .or_insert_with(|| Reading { placeholder: draft.placeholder(Meaning::Net(bit)), line })
            .placeholder
    }

    /// Sorts a process's changes by bit, less those of functions' own variables.
    pub fn by_bit(&self, changes: &Changes) -> Vec<Assigned> {
        let kept = changes.iter().filter(|(slot, written)| {
            written.when != Literal::FALSE && self.draft.variable_of(slot.bit).nature != Nature::Local
        });
        let mut all: Vec<Assigned> = Vec::new();
        for &(slot, written) in kept {
            let mut own = all.pop_if(|last| last.bit == slot.bit).unwrap_or(Assigned {
                bit: slot.bit,
                blocking: Written::NEVER,
                nonblocking: Written::NEVER,
            });
            *(if slot.is_blocking { &mut own.blocking } else { &mut own.nonblocking }) = written;
            all.push(own);
        }
        all
    }

    pub fn add_driver(&mut self, bit: usize, driver: Driver) -> Result<()> {
        let variable = self.draft.variable_of(bit);
        if variable.nature == Nature::Constant {
            refuse!(
                driver.line,
                "{} cannot be assigned to here; declare it as a variable, and assign to it by its name",
                variable.name
            );
        }
        self.draft.drivers.entry(bit).or_default().push(driver);
        Ok(())
    }

    fn run_initial(&mut self, body: &'a Statement<'a>) -> Result<()> {
        self.is_initial = true;
        let changes = self.changes(body)?;
        self.is_initial = false;
        // In the order of the slots, a bit's <= comes before its =, but takes effect after it.
        for (slot, Written { bit, when }) in changes.into_iter().rev() {
            match (when.value(), bit.level()) {
                (Some(false), _) => {}
                (Some(true), Some(level)) => {
                    let variable = self.draft.variable_of(slot.bit);
                    self.filled.extend(variable.shape.is_memory().then_some(variable.first_bit));
                    self.draft.initial[slot.bit] = Some(level);
                }
                _ => {
                    let name = &self.draft.variable_of(slot.bit).name;
                    refuse!(
                        body.line,
                        "this initial block gives {name} a value that depends on a signal; use constants, or always @*"
                    );
                }
            }
        }
        Ok(())
    }

    fn run_assign(&mut self, places: &[Place], shape: &Type, value: &'a Expr<'a>) -> Result<()> {
        self.note_named_values(places, value);
        let is_implicit =
            places.iter().any(|place| self.draft.variables[place.variable].nature == Nature::Implicit);
        let word = if is_implicit {
            let width = self.size(value)?.width.max(shape.width);
            self.evaluate_as(value, &Type::of(Size::unsigned(width), false))?
        } else {
            self.evaluate_as(value, shape)?
        };
        self.drive(places, &word, value.line)
    }

    /// Notes which names a variable is given, from which the names of a machine's states are found.
    pub fn note_named_values(&mut self, places: &[Place], value: &'a Expr<'a>) {
        let source = match &*value.term {
            Term::Number(_) => return,
            Term::Conditional(_, yes, no) => {
                return [yes, no].into_iter().for_each(|side| self.note_named_values(places, side));
            }
            Term::Name(_) | Term::Packaged(..) => match self.entity(value) {
                Ok(Some(Entity::Variable(variable))) if places.len() == 1 => Some(variable),
                _ => None,
            },
            _ => None,
        };
        places
            .iter()
            .for_each(|place| _ = self.draft.given.entry(place.variable).or_default().insert(source));
    }

    /// Drives some places continuously. A word that is too wide is cut.
    fn drive(&mut self, places: &[Place], word: &[Bit], line: Line) -> Result<()> {
        let width = places.iter().map(|place| place.shape.width).sum();
        let mut variables = places.iter().map(|place| &self.draft.variables[place.variable]);
        if let Some(implicit) = variables.find(|variable| variable.nature == Nature::Implicit)
            && word.iter().skip(width).any(|bit| bit.level().is_none())
        {
            self.draft.flaws.insert(Flaw::Undeclared(self.draft.site(&implicit.name, line)));
        }
        self.write(places, word, true);
        let changes = self.store.rewind(0);
        for Assigned { bit, blocking, .. } in self.by_bit(&changes) {
            if blocking.when != Literal::TRUE {
                refuse!(
                    line,
                    "the target of an assign or of an output must have constant indices; put this in always @*"
                );
            }
            self.add_driver(
                bit,
                Driver { bit: blocking.bit, line, is_continuous: true, blocking_process: None },
            )?;
        }
        self.bind_readings(&Sensitivity::Star, &FxHashSet::default());
        Ok(())
    }

    fn run_connection(&mut self, ports: &[usize], outside: Outside<'a>) -> Result<()> {
        let port = &self.draft.variables[ports[0]];
        let (shape, direction) = (port.shape.clone(), port.direction);
        let is_input = direction == Some(Direction::Input);
        let (line, width) = match outside {
            Outside::Expr(expr) if ports.len() > 1 => (expr.line, self.size(expr)?.width),
            Outside::Expr(expr) => (expr.line, shape.width),
            Outside::Variable(variable) => (port.line, self.draft.variables[variable].shape.width),
        };
        let inside = ports.iter().map(|&port| self.whole(port, line)).collect_vec();
        let is_shared = is_input && width == shape.width;
        if !is_shared && width != shape.width * ports.len() {
            refuse!(
                line,
                "{width} bits do not fit the port {}; make the widths agree",
                self.draft.variables[ports[0]].name
            );
        }
        if is_input {
            let word = match outside {
                Outside::Expr(expr) if ports.len() > 1 => self.evaluate_alone(expr)?.0,
                Outside::Expr(expr) => self.evaluate_as(expr, &shape)?,
                Outside::Variable(variable) => self.read_place(&self.whole(variable, line)),
            };
            return self.drive(&inside, &word.repeat(if is_shared { ports.len() } else { 1 }), line);
        }
        let word: Word = inside.iter().flat_map(|place| self.read_place(place)).collect();
        let places = match outside {
            Outside::Expr(expr) => self.targets(expr)?.0,
            Outside::Variable(variable) => vec![self.whole(variable, line)],
        };
        if direction == Some(Direction::Inout) {
            return self.join_nets(&places, &word, line);
        }
        let width = word.len().max(places.iter().map(|place| place.shape.width).sum());
        self.drive(&places, &value::resized(word, width, shape.is_signed), line)
    }

    /// Makes one net of each bit of an inout port, which has been read as `inside`, and its bit of the `places` outside.
    fn join_nets(&mut self, places: &[Place], inside: &[Bit], line: Line) -> Result<()> {
        if places.iter().map(|place| place.shape.width).sum::<usize>() != inside.len() {
            refuse!(
                line,
                "an inout port of {} bits is joined to another number; make the widths agree",
                inside.len()
            );
        }
        self.write(places, inside, true);
        let changes = self.store.rewind(0);
        for Assigned { bit, blocking, .. } in self.by_bit(&changes) {
            match self.draft.meanings.get(&blocking.bit.value.node()) {
                Some(&(Meaning::Net(inner), _)) if blocking.when == Literal::TRUE => {
                    self.draft.aliases.insert(inner, bit)
                }
                _ => refuse!(line, "what an inout port is joined to must have constant indices"),
            };
        }
        Ok(())
    }

    fn run_clockless(&mut self, trigger: &'a Trigger<'a>, body: &'a Statement<'a>) -> Result<()> {
        let sensitivity = match trigger {
            Trigger::Changes(signals) => {
                signals.iter().try_for_each(|signal| self.evaluate_alone(signal).map(drop))?;
                Sensitivity::Bits(self.readings.keys().copied().collect())
            }
            Trigger::Star => Sensitivity::Star,
            Trigger::Everything | Trigger::Edges(_) => Sensitivity::Everything,
        };
        let changes = self.changes(body)?;
        let mut own = FxHashSet::default();
        for Assigned { bit, blocking, nonblocking } in self.by_bit(&changes) {
            let is_certain = self.draft.graph.or(blocking.when, nonblocking.when) == Literal::TRUE;
            let kept = if is_certain {
                Bit::X
            } else {
                self.draft.unreliable(Flaw::Latch(self.draft.site_of(bit, body.line)))
            };
            let early = blocking.over(&mut self.draft.graph, kept);
            let value = nonblocking.over(&mut self.draft.graph, early);
            own.extend((blocking.when != Literal::FALSE).then_some(bit));
            self.add_driver(
                bit,
                Driver { bit: value, line: body.line, is_continuous: false, blocking_process: None },
            )?;
        }
        self.bind_readings(&sensitivity, &own);
        Ok(())
    }

    /// Marks as flaws the bits that a clockless process reads, but whose change would not run it again. `own` are the
    /// bits that it sets with `=`.
    fn bind_readings(&mut self, sensitivity: &Sensitivity, own: &FxHashSet<usize>) {
        let readings = std::mem::take(&mut self.readings).into_iter().sorted_by_key(|&(bit, _)| bit);
        for (bit, Reading { placeholder, line }) in readings {
            let flaw = match sensitivity {
                _ if matches!(self.draft.variable_of(bit).nature, Nature::Constant | Nature::Local) => {
                    continue;
                }
                _ if own.contains(&bit) => Flaw::ReadTooEarly,
                Sensitivity::Star if !self.listened.contains(&self.draft.owner(bit)) => Flaw::ReadInside,
                Sensitivity::Bits(listed) if !listed.contains(&bit) => Flaw::Insensitive,
                _ => continue,
            };
            let hazard = self.draft.hazard(flaw(self.draft.site_of(bit, line)));
            self.draft.bind(placeholder, hazard);
        }
    }
}
