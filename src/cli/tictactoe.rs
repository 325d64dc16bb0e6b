//! The verbs of tic-tac-toe.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::Verbs;
use super::dialogue::Dialogue;
use super::game::{advise, write_charts};
use super::options::Parsed;
use super::play::{Play, play};
use crate::base::{Report, Result};
use crate::designs::game::spec::Cover;
use crate::designs::game::tictactoe;
use crate::minimize::{Cost, Request};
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
        options: Parsed<tictactoe::Options>,
    },
    /// Write every line of play as HTML and CSV
    Charts {
        /// The folder to write [default: build/tictactoe/charts]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Search for the gates of the logic form, and print them as they are stored in the source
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
    fn run(self, host: &Native, dialogue: &mut Dialogue, report: &mut Report) -> Result<()> {
        match self {
            Self::Move { board } => {
                let moves = advise(&tictactoe::solution()?, &board, report)?;
                let best =
                    moves.iter().filter(|advice| advice.is_best).map(|advice| advice.chosen).collect_vec();
                let squares = moves.iter().map(|advice| {
                    let worth = advice.worth;
                    json!({"square": advice.chosen, "value": worth.outcome.name(), "chance": worth.chance.to_string()})
                });
                report.set("square", best[0]).set("best", best).set("squares", squares.collect_vec());
                Ok(())
            }
            Self::Play { how, options } => {
                play(host, tictactoe::solution()?, || options.0.machine(), how, dialogue, report)
            }
            Self::Charts { output } => write_charts(
                &tictactoe::Options::default().machine()?,
                &tictactoe::rulebook()?,
                output.as_deref(),
                report,
            ),
            Self::Derive { cover, seed, steps, chips } => {
                let cost = if chips { Cost::Chips } else { Cost::Lut4 };
                let request = Request { cost, steps: u64::from(steps) * 10_000, seed, keeps_best: true };
                report.say(tictactoe::gates::derive(host, cover, request)?.trim_end());
                Ok(())
            }
        }
    }
}
