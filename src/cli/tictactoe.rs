//! The verbs of tic-tac-toe.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::shared::Shared;
use crate::designs::tictactoe::{self, Board, Cover, Player};
use crate::designs::{Options, Purpose};
use crate::error::Result;
use crate::targets::rom::Placement;
use crate::tools::folder::Manifest;
use crate::tools::{Dialogue, Report, grouped, progress};
use crate::verbs::Output;

#[derive(clap::Subcommand)]
pub enum TicTacToe {
    #[command(flatten)]
    Shared(Shared<tictactoe::Options>),
    /// Show the machine's move, with each square's value and chance of winning
    Move {
        /// Nine of X (the human), O (the machine) and . in reading order
        board: String,
    },
    /// Play against the machine in the terminal
    Play {
        /// Who starts
        #[arg(long, default_value = "human", ignore_case = true)]
        first: Player,
        /// The square on which the wheel stops [default: at random]
        #[arg(long, value_name = "SQUARE", value_parser = clap::value_parser!(u64).range(1..=9))]
        wheel: Option<u64>,
        /// Play against the Verilog, simulated in Verilator
        #[arg(long)]
        simulate: bool,
        #[command(flatten)]
        options: tictactoe::Options,
    },
    /// Write every line of play as HTML and CSV
    Charts {
        /// The folder to write [default: build/tictactoe/charts]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Judge the dump of a burned chip, and name the fault that explains any damage
    Audit {
        /// The dump: binary, Intel HEX, S-record, Logisim or $readmemh
        file: PathBuf,
        /// The boards that must be answered
        #[arg(long, default_value = "all", ignore_case = true)]
        cover: Cover,
        #[command(flatten)]
        placement: Placement,
    },
    /// Search for the gates of the logic form, and print them as they are stored in the source
    #[command(hide = true)]
    Derive { cover: Cover, seed: u64, steps: u32 },
}

impl TicTacToe {
    pub fn run(self, dialogue: &mut Dialogue) -> Result<Report> {
        let mut report = Report::default();
        match self {
            Self::Shared(verb) => verb.run(),
            Self::Move { board } => tictactoe::play::advise(board.parse::<Board>()?),
            Self::Play { first, wheel, simulate, options } => {
                let design = options.open(Purpose::Verilog)?;
                tictactoe::play::play(
                    dialogue,
                    first,
                    wheel.unwrap_or_else(|| fastrand::u64(1..=9)),
                    simulate.then_some(&*design),
                )
            }
            Self::Charts { output } => {
                let (files, rows) = tictactoe::charts::charts()?;
                report.say(format!("{} positions.", grouped(rows))).set("rows", rows);
                let manifest = Manifest::new(tictactoe::Options::NAME, "charts", json!({}), Value::Null);
                let mut charts = Output { manifest, files, report, place: "charts".into() };
                charts.save(output.as_deref()).map(|_| charts.report)
            }
            Self::Audit { file, cover, placement } => tictactoe::audit::audit(&file, cover, placement),
            Self::Derive { cover, seed, steps } => {
                let bar = progress("annealing", Some(steps.into()));
                report.say(
                    tictactoe::derive::derive(cover, seed, steps.into(), || bar.inc(1))
                        .to_string()
                        .trim_end(),
                );
                Ok(report)
            }
        }
    }
}
