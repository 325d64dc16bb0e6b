//! The verbs of any board game.

use std::path::{Path, PathBuf};

use derive_more::Display;
use serde::Serialize;
use serde_json::{Value, json};

use super::Verbs;
use super::dialogue::Dialogue;
use super::make::{Saved, save};
use super::play::{Play, play};
use crate::base::text::grouped;
use crate::base::{Edition, Report, Result};
use crate::designs::game::advice::Advice;
use crate::designs::game::charts::charts;
use crate::designs::game::{self, Machine, Rulebook, Ties};
use crate::formats::manifest::Manifest;
use crate::solvers::game::rules::Outcome;
use crate::targets::Folder;
use crate::tools::Native;
use crate::verbs::Output;

const RULES: &str = "The rules: a TOML file, or the name of a built-in game such as hexapawn";

#[derive(clap::Subcommand)]
pub enum Game {
    /// Count the positions, and tell who wins with perfect play
    Solve {
        #[arg(help = RULES)]
        file: PathBuf,
    },
    /// Show the machine's best moves on a board, and what each move is worth
    Move {
        #[arg(help = RULES)]
        file: PathBuf,
        /// One of X (the human), O (the machine) and . for each square, with the machine to move
        board: String,
        /// Which of equally good moves is played
        #[arg(long, default_value = "chance")]
        ties: Ties,
    },
    /// Play against the machine in the terminal
    Play {
        #[command(flatten)]
        options: game::Options,
        #[command(flatten)]
        how: Play,
    },
    /// Write every line of play as HTML and CSV
    Charts {
        #[command(flatten)]
        options: game::Options,
        /// The folder to write [default: build/game/charts]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

impl Verbs for Game {
    fn run(self, host: &Native, dialogue: &mut Dialogue) -> Result<Report> {
        match self {
            Self::Solve { file } => {
                Ok(Report::of(&Rulebook::find(host, &file, Edition::Present)?.value(host)?))
            }
            Self::Move { file, board, ties } => {
                let rulebook = Rulebook::find(host, &file, Edition::Present)?;
                rulebook.game.parse_board(&board)?;
                let advice = Advice::new(&rulebook.solution(ties.policy(), host)?, &board)?;
                let best = advice.best().map(|option| rulebook.game.spell(option.board)).collect();
                Ok(Report::of(&BestBoards { value: advice.value, best, advice }))
            }
            Self::Play { options, how } => {
                let rulebook = options.rulebook(host)?;
                let solution = rulebook.solution(options.policy(), host)?;
                play(host, solution, || options.machine(host, &rulebook), how, dialogue)
            }
            Self::Charts { options, output } => {
                let rulebook = options.rulebook(host)?;
                write_charts(&options.machine(host, &rulebook)?, &rulebook, output.as_deref())
            }
        }
    }
}

#[derive(Serialize, Display)]
#[display("{advice}")]
struct BestBoards {
    value: Outcome,
    best: Vec<String>,
    #[serde(skip)]
    advice: Advice,
}

#[derive(Serialize, Display)]
#[display("{} positions.\n{saved}", grouped(*rows))]
struct Charted {
    rows: usize,
    #[serde(flatten)]
    saved: Saved,
}

pub fn write_charts(machine: &Machine, rulebook: &Rulebook, folder: Option<&Path>) -> Result<Report> {
    let (files, rows) = charts(machine, &rulebook.symmetries)?;
    let manifest = Manifest::new(machine.preset.name, "charts", json!({}), Value::Null);
    let output =
        Output { folder: Folder::fresh(manifest, files), origins: Vec::new(), place: "charts".into() };
    Ok(Report::of(&Charted { rows, saved: save(&output, folder)? }))
}
