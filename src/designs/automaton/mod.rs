//! Finite automata, Tetris among them, and their Krohn-Rhodes decomposition by holonomy.

pub mod analysis;
mod cascade;
mod circuit;
mod elements;
mod group;
mod holonomy;
mod interner;
mod judge;
mod levels;
mod limits;
pub mod play;
mod rules;
mod skeleton;
mod structure;
mod subsets;
#[cfg(test)]
mod tests;
mod tetris;

use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use limits::Limits;
pub use rules::Automaton;

use super::{Design, Purpose, generic_shell, to_json};
use crate::error::{Result, bad, require};
use crate::targets::fpga::serial::Shell;
use crate::tools::text::parse_file;
use crate::verify::Subject;
use crate::verify::terminal::Conversation;
use cascade::Cascade;
use skeleton::Skeleton;
use tetris::{Piece, Tetris, Variant};

/// Where an automaton comes from.
pub trait Source: clap::Args + Default + Serialize + serde::de::DeserializeOwned {
    const NAME: &str;

    /// The automaton, and the text of its file. Defaults are filled in.
    fn load(&mut self, limits: &Limits) -> Result<(Automaton, Option<String>)>;

    fn file(&mut self) -> Option<&mut Option<PathBuf>> {
        None
    }
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Game {
    /// Columns and rows [default: 3x3]
    #[arg(long, value_name = "WxK")]
    size: Option<String>,
    /// What a loss leads to [default: standard]
    #[arg(long, ignore_case = true)]
    variant: Option<Variant>,
    /// The pieces, in the order of their events [default: V,SW,SE,NW,NE]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pieces: Option<Vec<Piece>>,
}

impl Source for Game {
    const NAME: &str = "tetris";

    fn load(&mut self, limits: &Limits) -> Result<(Automaton, Option<String>)> {
        let (size, pieces) = (
            self.size.get_or_insert_with(|| "3x3".into()),
            self.pieces.get_or_insert_with(|| Piece::DEFAULT.into()),
        );
        Ok((Tetris::new(size, *self.variant.get_or_insert_default(), pieces)?.automaton(limits)?, None))
    }
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct File {
    /// The generators: a JSON array such as `[[1,2,0],[0,0,2]]`, or GAP's Transformation terms
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Source for File {
    const NAME: &str = "automaton";

    fn load(&mut self, limits: &Limits) -> Result<(Automaton, Option<String>)> {
        let path = self.file.as_deref().ok_or_else(|| bad!("name the FILE of generators after the verb"))?;
        parse_file(path, |text| Ok((Automaton::parse(text, limits)?, Some(text.into()))))
    }

    fn file(&mut self) -> Option<&mut Option<PathBuf>> {
        Some(&mut self.file)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    /// One table and one register
    #[default]
    Flat,
    /// A module and a register for each level of the decomposition
    Cascade,
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Options<S: Source> {
    #[command(flatten)]
    #[serde(flatten)]
    source: S,
    /// The shape of the circuit [default: flat]
    #[arg(long, ignore_case = true)]
    form: Option<Form>,
    #[command(flatten)]
    #[serde(flatten)]
    limits: Limits,
}

impl<S: Source> super::Options for Options<S> {
    const NAME: &str = S::NAME;

    fn open(mut self, purpose: Purpose) -> Result<Box<dyn Design>> {
        let form = *self.form.get_or_insert_default();
        require!(
            form == Form::Flat || !purpose.burns(),
            "a cascade is many small tables, not one ROM; use --form flat, or build, fpga or --style gates"
        );
        let (automaton, source) = self.source.load(&self.limits)?;
        self.limits.rows(automaton.states() * automaton.events())?;
        Ok(Box::new(Machine {
            name: S::NAME,
            automaton: Rc::new(automaton),
            form,
            limits: self.limits,
            options: to_json(&self),
            source,
        }))
    }

    fn file(&mut self) -> Option<&mut Option<PathBuf>> {
        self.source.file()
    }
}

struct Machine {
    name: &'static str,
    automaton: Rc<Automaton>,
    form: Form,
    limits: Limits,
    options: Value,
    source: Option<String>,
}

impl Design for Machine {
    fn name(&self) -> &str {
        self.name
    }

    fn options(&self) -> Value {
        self.options.clone()
    }

    fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    fn machine(&self) -> Result<Subject> {
        let circuit = match self.form {
            Form::Flat => circuit::flat(self.name, &self.automaton)?,
            Form::Cascade => levels::cascade(
                self.name,
                &Cascade::new(Skeleton::of(&self.automaton, &self.limits)?),
                &self.limits,
            )?,
        };
        Ok(Subject { circuit, judge: judge::machine(self.automaton.clone(), self.form == Form::Flat) })
    }

    fn rom(&self) -> Result<Subject> {
        Ok(Subject {
            circuit: circuit::table(self.name, &self.automaton)?,
            judge: judge::table(self.automaton.clone()),
        })
    }

    fn shell(&self) -> Result<(Shell, Conversation)> {
        let Some((tetris, positions)) = self.automaton.game.clone() else {
            return generic_shell(self.machine()?);
        };
        let shell = play::shell(&tetris, &positions, self.machine()?.circuit)?;
        Ok((shell, Rc::new(move |terminal, exam| play::converse(&tetris, terminal, exam))))
    }

    fn smaller(&self) -> &'static str {
        match (self.form, &self.automaton.game) {
            (Form::Cascade, _) => "--form flat is smaller",
            (Form::Flat, Some(_)) => "choose a smaller --size or fewer --pieces",
            (Form::Flat, None) => "use fewer states or events",
        }
    }
}
