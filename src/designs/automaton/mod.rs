//! The user's own finite automaton, flat or as a cascade.

mod flat;
mod levels;
mod listing;
mod spec;
mod survey;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use levels::Timing;

use super::{Design, load, named_file};
use crate::base::{Result, Silent, require};
use crate::formats::generators;
use crate::host::Host;
use crate::shells::Shell;
use crate::solvers::semigroup::{Automaton, Cascade, Limits, Skeleton};
use crate::targets::{Advice, Fabric, Needs, Origin, Ports, Sources, Unit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// One table and one register
    #[default]
    Flat,
    /// A module and a register for each level of the decomposition
    Cascade,
}

const NAME: &str = "automaton";

/// How any automaton is built.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Shape {
    /// The shape of the circuit [default: flat]
    #[cfg_attr(feature = "cli", arg(long))]
    pub form: Option<Form>,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub limits: Limits,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// The generators: a JSON array such as `[[1,2,0],[0,0,2]]`, or GAP's Transformation terms
    #[cfg_attr(feature = "cli", arg(value_name = "FILE", num_args = 1, action = clap::ArgAction::Set))]
    #[serde(skip)]
    files: Vec<PathBuf>,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    shape: Shape,
}

impl Shape {
    pub fn filled(self) -> Self {
        Self { form: Some(self.form.unwrap_or_default()), limits: self.limits.budget(&Silent).limits }
    }

    /// Refuses a form that the fabric cannot hold, before any work is done.
    pub fn admit(self, needs: Needs) -> Result<()> {
        require!(
            self.form != Some(Form::Cascade) || needs.fabric != Fabric::Roms,
            "a cascade is many small tables, not one ROM; use --form flat, or build, fpga or --style gates"
        );
        Ok(())
    }

    /// The automaton's unit. `fewer` tells the user how to get fewer states or events, if it is too large.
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
        let unit = match (needs.ports, self.form.unwrap_or_default()) {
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
        let if_too_large =
            Some(if self.form == Some(Form::Cascade) { "--form flat is smaller" } else { fewer });
        Ok(Unit {
            shell: Shell::Stepped("valid_i".into()),
            advice: Advice { if_too_large, ..Advice::default() },
            ..unit
        })
    }
}

pub fn read_generators(host: &dyn Host, path: &Path, limits: Limits) -> Result<(Automaton, Sources)> {
    load(host, NAME, path, |text, warnings| generators::read(text, &limits.budget(host), warnings))
}

impl Design for Options {
    fn name(&self) -> &str {
        NAME
    }

    fn files(&mut self) -> Option<&mut Vec<PathBuf>> {
        Some(&mut self.files)
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        self.shape.admit(needs)?;
        let (automaton, sources) =
            read_generators(host, named_file(&self.files, "generators")?, self.shape.limits)?;
        let unit = self.shape.unit(host, self.name(), &automaton, needs, "use fewer states or events")?;

        Ok(Unit {
            origin: Origin { has_users_names: true, ..Origin::new(&self.shape.filled(), sources) },
            ..unit
        })
    }
}
