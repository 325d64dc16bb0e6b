//! The command line: parse, call, print.

mod automaton;
mod cellular;
mod examples;
mod shared;
mod system;
mod table;
mod tictactoe;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::designs::automaton::{File, Game};
use crate::designs::{Design, Purpose};
use crate::error::{Error, Result, bad};
use crate::tools::{Dialogue, Report};
use automaton::{Finite, Tetris};
use cellular::{Ca, Larsson};
use table::Table;
use tictactoe::TicTacToe;

/// Turns small games and automata into proven hardware: Verilog, EPROM images, 74HCT wiring and FPGA bitstreams.
///
/// Exit codes: 0 done, 1 a check failed, 2 bad input, 3 an outside tool is missing or failed.
#[derive(clap::Parser)]
#[command(name = "ludogate", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// The clockless, unbeatable tic-tac-toe machine
    #[command(subcommand)]
    Tictactoe(TicTacToe),
    /// One-dimensional cellular automata
    #[command(subcommand)]
    Ca(Ca),
    /// Larsson's take-away game of tokens and matches
    #[command(subcommand)]
    Takeaway(Larsson<false>),
    /// Larsson's game of placing triangles
    #[command(subcommand)]
    Triangle(Larsson<true>),
    /// Triomino Tetris as an automaton and a cascade
    #[command(subcommand)]
    Tetris(Tetris),
    /// Your own finite automaton
    #[command(subcommand)]
    Automaton(Finite<File>),
    /// Your own truth table, from CSV or PLA
    #[command(subcommand)]
    Table(Table),
    /// Show each outside tool's path and version, and how to install it
    Doctor,
    /// List the FPGA boards
    Boards,
    /// List the ROMs and the logic chips
    Chips,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// What a command learned, and the error that stopped it short, if any.
struct Ending(Report, Option<Error>);

impl From<Report> for Ending {
    fn from(report: Report) -> Self {
        Self(report, None)
    }
}

fn command() -> clap::Command {
    examples::attach(Cli::command())
}

impl Command {
    fn run(self, dialogue: &mut Dialogue) -> Result<Ending> {
        Ok(match self {
            Self::Tictactoe(verb) => verb.run(dialogue)?.into(),
            Self::Ca(verb) => verb.run()?.into(),
            Self::Takeaway(verb) => verb.run(dialogue)?.into(),
            Self::Triangle(verb) => verb.run(dialogue)?.into(),
            Self::Tetris(verb) => verb.run(dialogue)?,
            Self::Automaton(verb) => verb.run()?,
            Self::Table(verb) => verb.run()?.into(),
            Self::Doctor => system::doctor().into(),
            Self::Boards => system::boards()?.into(),
            Self::Chips => system::chips().into(),
            Self::Completions { shell } => system::completions(shell, command()).into(),
        })
    }
}

/// One of the command line's designs, from its name and options.
pub fn design(words: &[String], purpose: Purpose) -> Result<Box<dyn Design>> {
    let (name, options) = words.split_first().ok_or_else(|| bad!("name a design, such as tictactoe"))?;
    let words = ["ludogate", name, "build"].into_iter().chain(options.iter().map(String::as_str));
    match <Cli as clap::Parser>::try_parse_from(words).map_err(|cause| bad!("{cause}"))?.command {
        Command::Tictactoe(TicTacToe::Shared(verb)) => verb.design(purpose),
        Command::Ca(Ca::Shared(verb)) => verb.design(purpose),
        Command::Takeaway(Larsson::Shared(verb)) => verb.design(purpose),
        Command::Triangle(Larsson::Shared(verb)) => verb.design(purpose),
        Command::Tetris(Tetris::Finite(Finite::<Game>::Shared(verb))) => verb.design(purpose),
        Command::Automaton(Finite::Shared(verb)) => verb.design(purpose),
        Command::Table(Table::Shared(verb)) => verb.design(purpose),
        _ => Err(bad!("{name} is not a design")),
    }
}

/// The `ludogate` program. This is for its own `main` alone.
#[doc(hidden)]
#[must_use]
pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let json = words.iter().any(|word| word == "--json");
    let Ending(mut report, error) =
        match command().try_get_matches_from(words).and_then(|matches| Cli::from_arg_matches(&matches)) {
            Ok(cli) => cli
                .command
                .run(&mut Dialogue::new(cli.json))
                .unwrap_or_else(|error| Ending(Report::default(), Some(error))),
            Err(usage) if json && usage.use_stderr() => {
                Ending(Report::default(), Some(bad!("{}", usage.to_string().trim_start_matches("error: "))))
            }
            Err(usage) => usage.exit(),
        };
    let mut code = u8::from(!report.passed());
    if let Some(error) = &error {
        report.set("error", error.to_string());
        code = error.exit_code();
    }
    let printed = if json {
        writeln!(std::io::stdout(), "{}", report.json())
    } else {
        write!(std::io::stdout(), "{report}")
    };
    // A reader such as `head` may leave early, but a full disk must be heard of.
    let unprinted = printed.err().filter(|cause| cause.kind() != std::io::ErrorKind::BrokenPipe);
    if let Some(error) = error.or(unprinted.map(|cause| bad!("cannot write to standard output: {cause}"))) {
        let _ = writeln!(std::io::stderr(), "error: {error}");
        code = error.exit_code();
    }
    code.into()
}
