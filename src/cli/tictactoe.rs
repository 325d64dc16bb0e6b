//! The verbs of tic-tac-toe.

use std::path::PathBuf;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::Verbs;
use super::dialogue::Dialogue;
use super::game::write_charts;
use super::play::{Play, play};
use crate::base::{Report, Result};
use crate::designs::game::advice::Advice;
use crate::designs::game::spec::Cover;
use crate::designs::game::spec::playout::Odds;
use crate::designs::game::tictactoe;
use crate::minimize::{Cost, Purpose, Request};
use crate::solvers::game::rules::{Move, Outcome};
use crate::tools::Native;

#[derive(clap::Subcommand)]
pub enum TicTacToe {
    /// Show the machine's move, with each square's value and chance of winning
    Move {
        /// Nine of X (the human), O (the machine) and . in reading order
        board: String,
    },
    /// Play against the machine in the terminal
    Play {
        #[command(flatten)]
        how: Play,
        #[command(flatten)]
        options: tictactoe::Options,
    },
    /// Write every line of play as HTML and CSV
    Charts {
        /// The folder to write [default: build/tictactoe/charts]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Search on from the gates of the logic form, and print them as they are stored in the source
    #[command(hide = true)]
    Derive {
        cover: Cover,
        seed: u64,
        /// In tens of thousands
        steps: u32,
        /// The whole machine in chips, in place of the strategy in LUTs
        #[arg(long)]
        chips: bool,
    },
}

impl Verbs for TicTacToe {
    fn run(self, host: &Native, dialogue: &mut Dialogue) -> Result<Report> {
        match self {
            Self::Move { board } => {
                let advice = Advice::new(&tictactoe::solution()?, &board)?;
                let best = advice.best().map(|rated| rated.chosen).collect_vec();
                let squares = advice.moves.iter().map(|rated| Square {
                    square: rated.chosen,
                    value: rated.worth.outcome,
                    chance: Odds(rated.worth.chance),
                });
                Ok(Report::of(&BestSquares { square: best[0], best, squares: squares.collect(), advice }))
            }
            Self::Play { how, options } => {
                let machine = |is_weak: bool| options.machine(is_weak || options.levels);
                play(host, &tictactoe::solution()?, machine, how, dialogue)
            }
            Self::Charts { output } => write_charts(
                &tictactoe::Options::default().machine(false)?,
                &tictactoe::rulebook()?,
                output.as_deref(),
            ),
            Self::Derive { cover, seed, steps, chips } => {
                let cost = if chips { Cost::chips() } else { Cost::Lut4 };
                let request =
                    Request { cost, steps: u64::from(steps) * 10_000, seed, purpose: Purpose::Smallest };
                Ok(Report::of(&Derived { network: tictactoe::gates::derive(cover, request, host)? }))
            }
        }
    }
}

#[derive(Serialize, Display)]
#[display("{advice}")]
struct BestSquares {
    square: Move,
    best: Vec<Move>,
    squares: Vec<Square>,
    #[serde(skip)]
    advice: Advice,
}

#[derive(Serialize)]
struct Square {
    square: Move,
    value: Outcome,
    chance: Odds,
}

#[derive(Serialize, Display)]
struct Derived {
    network: String,
}
