//! The designs and the targets of the command line, each with its type put away.

use clap::{ArgMatches, Args, Command, Subcommand};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::dialogue::Dialogue;
use super::verify::Check;
use super::{Verbs, make, parse};
use crate::base::{Error, Report, Result};
use crate::designs::{Design, automaton, cellular, game, larsson, life, table, tetris, verilog};
use crate::targets::{Entry, Folder, Level, Target};
use crate::tools::Native;
use crate::verbs::stored;

pub const DESIGNS: &[DesignEntry] = &[
    design::<game::tictactoe::Options>("tictactoe", "The clockless, unbeatable tic-tac-toe machine")
        .with::<super::tictactoe::TicTacToe>(),
    design::<game::Options>("game", "Any small board game, from its rules to a perfect clockless player")
        .with::<super::game::Game>(),
    design::<cellular::Options>("ca", "One-dimensional cellular automata")
        .with::<super::cellular::Ca>()
        .clocked(),
    design::<life::Options>("life", "Conway's Life, and any other rule of birth and survival")
        .with::<super::life::Life>(),
    design::<larsson::Takeaway>("takeaway", "Larsson's take-away game of tokens and matches")
        .with::<super::larsson::Larsson<false>>(),
    design::<larsson::Triangle>("triangle", "Larsson's game of placing triangles")
        .with::<super::larsson::Larsson<true>>(),
    design::<tetris::Options>("tetris", "Triomino Tetris as an automaton and a cascade")
        .with::<super::automaton::Tetris>()
        .clocked(),
    design::<automaton::Options>("automaton", "Your own finite automaton")
        .with::<super::automaton::Automaton>()
        .clocked(),
    design::<table::Options>("table", "Your own truth table, from CSV or PLA"),
    design::<verilog::Options>("verilog", "Your own Verilog module"),
];

pub struct DesignEntry {
    pub name: &'static str,
    pub about: &'static str,
    /// Whether it has a clock whatever its options are.
    pub is_clocked: bool,
    pub add_options: fn(Command) -> Command,
    pub parse: fn(&ArgMatches) -> Result<Box<dyn Design>>,
    /// The design that a folder was made from.
    pub reopen: fn(&ArgMatches, &Folder) -> Result<Box<dyn Design>>,
    pub own_verbs: Option<OwnVerbs>,
}

/// The verbs that only one design has.
pub struct OwnVerbs {
    pub add: fn(Command) -> Command,
    pub run: fn(&ArgMatches, &Native, &mut Dialogue) -> Result<Report>,
}

const fn design<D: Design + Args + Serialize + DeserializeOwned + 'static>(
    name: &'static str,
    about: &'static str,
) -> DesignEntry {
    DesignEntry {
        name,
        about,
        is_clocked: false,
        add_options: D::augment_args,
        parse: |matches| Ok(Box::new(parse::<D>(matches)?)),
        reopen: |matches, folder| Ok(Box::new(stored::design(folder, parse::<D>(matches)?)?)),
        own_verbs: None,
    }
}

impl DesignEntry {
    const fn clocked(self) -> Self {
        Self { is_clocked: true, ..self }
    }

    const fn with<V: Verbs>(self) -> Self {
        let own_verbs = OwnVerbs {
            add: <V as Subcommand>::augment_subcommands,
            run: |matches, host, dialogue| parse::<V>(matches)?.run(host, dialogue),
        };
        Self { own_verbs: Some(own_verbs), ..self }
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        let found = DESIGNS.iter().find(|design| design.name == name);
        found.ok_or_else(|| Error::unknown("design", name, DESIGNS.iter().map(|design| design.name)))
    }

    /// Whether the user has named a FILE for it.
    pub fn has_file(&self, matches: &ArgMatches) -> Result<bool> {
        Ok((self.parse)(matches)?.files().is_some_and(|files| !files.is_empty()))
    }
}

pub struct TargetEntry {
    pub verb: &'static str,
    pub about: &'static str,
    pub levels: &'static [Level],
    pub verify_takes: &'static [&'static str],
    pub takes_clock: bool,
    pub add_options: fn(Command) -> Command,
    pub make: fn(&Native, &DesignEntry, &ArgMatches) -> Result<Report>,
    pub verify: fn(&Check, &dyn Design, Option<&Folder>) -> Result<Report>,
}

impl Entry for TargetEntry {
    fn of<T: Target>() -> Self {
        Self {
            verb: T::VERB,
            about: T::ABOUT,
            levels: T::LEVELS,
            verify_takes: T::VERIFY_TAKES,
            takes_clock: T::TAKES_CLOCK,
            add_options: T::augment_args,
            make: make::run::<T>,
            verify: |check, design, folder| check.target::<T>(design, folder),
        }
    }
}
