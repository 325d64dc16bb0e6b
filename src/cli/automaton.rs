//! The verbs of Tetris and of users' own automata.

use super::Ending;
use super::shared::Shared;
use crate::designs::automaton::{self, Game, Limits, Source, analysis};
use crate::error::Result;
use crate::tools::Dialogue;

#[derive(clap::Subcommand)]
pub enum Finite<S: Source> {
    #[command(flatten)]
    Shared(Shared<automaton::Options<S>>),
    /// Decompose it: image sets, classes, height and holonomy groups
    Analyze {
        #[command(flatten)]
        source: S,
        #[command(flatten)]
        wishes: analysis::Wishes,
        #[command(flatten)]
        limits: Limits,
    },
}

impl<S: Source> Finite<S> {
    pub(super) fn run(self) -> Result<Ending> {
        match self {
            Self::Shared(verb) => verb.run().map(Ending::from),
            Self::Analyze { mut source, wishes, limits } => {
                let (report, stopped) = analysis::analyze(&source.load(&limits)?.0, &limits, &wishes);
                Ok(Ending(report, stopped))
            }
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Tetris {
    #[command(flatten)]
    Finite(Finite<Game>),
    /// Play in the terminal, with the cascade's coordinates in view
    Play {
        #[command(flatten)]
        game: Game,
        #[command(flatten)]
        limits: Limits,
    },
}

impl Tetris {
    pub(super) fn run(self, dialogue: &mut Dialogue) -> Result<Ending> {
        match self {
            Self::Finite(verb) => verb.run(),
            Self::Play { mut game, limits } => {
                automaton::play::play(dialogue, &game.load(&limits)?.0, &limits).map(Ending::from)
            }
        }
    }
}
