//! The verbs of Tetris and of users' own automata.

use std::path::PathBuf;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::Verbs;
use super::analysis::Analysis;
use super::compute::Compute;
use super::dialogue::{Dialogue, Match};
use crate::base::{Report, Result, invalid};
use crate::designs::automaton::read_generators;
use crate::designs::tetris::GameOptions;
use crate::solvers::semigroup::group::first_moved;
use crate::solvers::semigroup::{Action, Budget, Cascade, Coordinates, Limits, Skeleton, State};
use crate::solvers::tetris::StateSpace;
use crate::tools::Native;

#[derive(clap::Subcommand)]
pub enum Automaton {
    /// Decompose it: image sets, classes, height and holonomy groups
    Analyze {
        /// The generators: a JSON array such as `[[1,2,0],[0,0,2]]`, or GAP's Transformation terms
        file: PathBuf,
        #[command(flatten)]
        analysis: Analysis,
    },
    /// Turn a Boolean function into a program of its events, if one of its groups holds A5
    Compute {
        /// The generators, as for `analyze`
        file: PathBuf,
        #[command(flatten)]
        compute: Compute,
    },
}

#[derive(clap::Subcommand)]
pub enum Tetris {
    /// Decompose it: image sets, classes, height and holonomy groups
    Analyze {
        #[command(flatten)]
        game: GameOptions,
        #[command(flatten)]
        analysis: Analysis,
    },
    /// Turn a Boolean function into drops, by Barrington's construction
    Compute {
        #[command(flatten)]
        game: GameOptions,
        #[command(flatten)]
        compute: Compute,
    },
    /// Play in the terminal, with the cascade's coordinates in view
    Play {
        #[command(flatten)]
        game: GameOptions,
        #[command(flatten)]
        limits: Limits,
    },
}

impl Verbs for Automaton {
    fn run(self, host: &Native, _dialogue: &mut Dialogue) -> Result<Report> {
        match self {
            Self::Analyze { file, analysis } => {
                let (automaton, _) = read_generators(host, &file, analysis.limits)?;
                analysis.run(host, &automaton, None)
            }
            Self::Compute { file, compute } => {
                let (automaton, _) = read_generators(host, &file, compute.limits)?;
                compute.run(host, &automaton, None)
            }
        }
    }
}

impl Verbs for Tetris {
    fn run(self, host: &Native, dialogue: &mut Dialogue) -> Result<Report> {
        match self {
            Self::Analyze { game, analysis } => {
                let space = game.explore(&analysis.limits.budget(host))?;
                analysis.run(host, &space.automaton, Some(&space))
            }
            Self::Compute { game, compute } => {
                let space = game.or_universal().explore(&compute.limits.budget(host))?;
                compute.run(host, &space.automaton, Some(&space))
            }
            Self::Play { game, limits } => {
                play(&game.explore(&limits.budget(host))?, &limits.budget(host), dialogue)
            }
        }
    }
}

fn play(space: &StateSpace, budget: &Budget, dialogue: &mut Dialogue) -> Result<Report> {
    let cascade = Cascade::new(Skeleton::of(&space.automaton, budget)?);
    let events =
        space.tetris.events.iter().enumerate().map(|(number, event)| format!("{number}={event}")).join(" ");
    dialogue.say(format!("Name a piece and its leftmost column, or give the event's number: {events}"));
    dialogue.say("The coordinates run from the top level down. Under one that changed, r is a reset and p a permutation.");
    let mut well =
        Well { space, coordinates: cascade.lift(0), cascade, marks: String::new(), played: Vec::new() };
    dialogue.play(&mut well)?;
    Ok(Report::of(&Played {
        state: well.state(),
        over: well.is_over(),
        events: well.played,
        coordinates: well.coordinates,
    }))
}

#[derive(Serialize, Display)]
#[display("{} after {} drop(s).", if *over { "Game over" } else { "Stopped" }, events.len())]
struct Played {
    events: Vec<usize>,
    state: State,
    coordinates: Coordinates,
    over: bool,
}

/// A game of Tetris that is played on its cascade.
struct Well<'a> {
    space: &'a StateSpace,
    cascade: Cascade<'a>,
    coordinates: Coordinates,
    /// What the last drop did to each coordinate.
    marks: String,
    played: Vec<usize>,
}

impl Well<'_> {
    fn state(&self) -> State {
        self.cascade.project(&self.coordinates)
    }

    fn is_over(&self) -> bool {
        self.space.positions[usize::from(self.state())].is_none()
    }
}

impl Match for Well<'_> {
    fn advance(&mut self, dialogue: &mut Dialogue) -> Result<Option<&'static str>> {
        let state = self.state();
        dialogue.say(self.space.picture(state).iter().map(|row| format!("  |{row}|")).join("\n"));
        let coordinates = self.coordinates.iter().map(|tile| format!("{tile:2}")).join(" ");
        dialogue.say(format!("state {state:<5} {coordinates}\n            {}", self.marks).trim_end());
        Ok((!self.is_over()).then_some("Drop"))
    }

    fn answer(&mut self, line: &str) -> Result<()> {
        let names = &self.space.automaton.event_names;
        let typed = line.replace([' ', ','], "");
        let event = (0..names.len())
            .find(|&event| names[event].eq_ignore_ascii_case(&typed) || event.to_string() == line);
        let event = event.ok_or_else(|| invalid!("Choose from {}.", names.join(" ")))?;
        let (next, actions) = self.cascade.step(&self.coordinates, event);
        let marks =
            itertools::izip!(&self.coordinates, &next, actions).map(|(old, new, action)| match action {
                Action::Permute(permutation) if first_moved(&permutation).is_some() => " p",
                _ if old == new => "  ",
                _ => " r",
            });
        self.marks = { marks }.join(" ");
        self.coordinates = next;
        self.played.push(event);
        Ok(())
    }
}
