//! The user's own finite automaton, flat or as a cascade.

mod flat;
mod levels;
mod listing;
mod spec;
mod survey;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use levels::Timing;

use super::{Design, load, named_file};
use crate::base::settings::{Setting, Settings};
use crate::base::{Result, require};
use crate::formats::generators;
use crate::host::Host;
use crate::shells::Shell;
use crate::solvers::semigroup::{Automaton, Cascade, Limits, Skeleton};
use crate::targets::{Advice, Fabric, Needs, Origin, Ports, Sources, Unit};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    /// One table and one register
    #[default]
    Flat,
    /// A module and a register for each level of the decomposition
    Cascade,
}

/// How any automaton is built.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shape {
    #[serde(default)]
    pub form: Form,
    #[serde(flatten)]
    pub limits: Limits,
}

/// The user's file of generators.
#[derive(Clone, Default, Deserialize)]
pub struct Generators {
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Options {
    #[serde(flatten)]
    generators: Generators,
    #[serde(flatten)]
    shape: Shape,
}

impl Settings for Shape {
    fn settings() -> Vec<Setting> {
        [
            vec![Setting::choice::<Form>("form", "FORM", "The shape of the circuit [default: flat]")],
            Limits::settings(),
        ]
        .concat()
    }
}

impl Shape {
    /// Refuses a form that the fabric cannot hold, before any work is done.
    pub fn admit(self, needs: Needs) -> Result<()> {
        require!(
            self.form == Form::Flat || needs.fabric != Fabric::Roms,
            "a cascade is many small tables, not one ROM; use --form flat, or build, fpga or --style gates"
        );
        Ok(())
    }

    /// `fewer` is the way to an automaton with fewer states or events.
    pub fn unit(
        self,
        host: &dyn Host,
        name: &str,
        automaton: &Automaton,
        needs: Needs,
        fewer: &'static str,
    ) -> Result<Unit> {
        self.timed_unit(host, name, automaton, needs, Timing::OneCycle, fewer)
    }

    /// The same, with the `timing` of a cascade.
    pub fn timed_unit(
        self,
        host: &dyn Host,
        name: &str,
        automaton: &Automaton,
        needs: Needs,
        timing: Timing,
        fewer: &'static str,
    ) -> Result<Unit> {
        let budget = self.limits.budget(host);
        budget.rows(automaton.states() * automaton.events())?;
        let unit = match (needs.ports, self.form) {
            (Ports::Address, _) => Unit::new(name, flat::table(name, automaton)?, spec::table(automaton)),
            (_, Form::Flat) => Unit::new(name, flat::machine(name, automaton)?, spec::machine(automaton)),
            (_, Form::Cascade) => {
                let cascade = Cascade::new(Skeleton::of(automaton, &budget)?);
                let circuit = levels::cascade(name, &cascade, timing, &budget)?;
                let spec = match timing {
                    Timing::OneCycle => spec::machine(automaton),
                    Timing::Pipelined => spec::slow_machine(automaton, circuit.delay),
                };
                Unit::new(name, circuit.value, spec)
            }
        };
        let smaller = Some(if self.form == Form::Cascade { "--form flat is smaller" } else { fewer });
        Ok(Unit {
            shell: Shell::Stepped("valid_i".into()),
            advice: Advice { smaller, ..Advice::default() },
            ..unit
        })
    }
}

impl Settings for Generators {
    const FILE: Option<&str> =
        Some("The generators: a JSON array such as `[[1,2,0],[0,0,2]]`, or GAP's Transformation terms");

    fn settings() -> Vec<Setting> {
        Vec::new()
    }

    fn take_file(&mut self, path: PathBuf) {
        self.file = Some(path);
    }
}

impl Generators {
    pub fn load(&self, host: &dyn Host, limits: Limits) -> Result<(Automaton, Sources)> {
        let path = named_file(self.file.as_deref(), "generators")?;
        load(host, "automaton", path, |text, warnings| generators::read(text, &limits.budget(host), warnings))
    }
}

impl Settings for Options {
    const FILE: Option<&str> = Generators::FILE;

    fn settings() -> Vec<Setting> {
        Shape::settings()
    }

    fn take_file(&mut self, path: PathBuf) {
        self.generators.take_file(path);
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        "automaton"
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        self.shape.admit(needs)?;
        let (automaton, sources) = self.generators.load(host, self.shape.limits)?;
        let unit = self.shape.unit(host, self.name(), &automaton, needs, "use fewer states or events")?;

        Ok(Unit { origin: Origin { has_users_names: true, ..Origin::new(&self.shape, sources) }, ..unit })
    }
}
