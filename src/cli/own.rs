//! The verbs that only one design has.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};

use super::Ending;
use super::shared::Shared;
use crate::designs::automaton::{self, Game, Limits, Source, analysis};
use crate::designs::cellular::find::{Quest, find};
use crate::designs::cellular::{self, FARTHEST, Span, Start, diagram, games, patterns};
use crate::designs::tictactoe::{self, Board, Cover, Player};
use crate::designs::{Options, Purpose, table};
use crate::error::{Result, bad, require};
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

fn span(text: &str) -> Result<Span> {
    let end = |text: &str| {
        text.trim().trim_start_matches('=').parse::<i64>().ok().filter(|x| x.unsigned_abs() <= 64 * FARTHEST)
    };
    let span = text.split_once("..").and_then(|(first, last)| end(first).zip(end(last)));
    span.filter(|(first, last)| first <= last)
        .ok_or_else(|| bad!("a window is A..B with A <= B, such as -10..40, and within 2^46 of 0"))
}

#[derive(clap::Subcommand)]
pub enum Ca {
    #[command(flatten)]
    Shared(Shared<cellular::Options>),
    /// Draw a space-time diagram
    Run {
        #[command(flatten)]
        start: Start,
        /// Steps after row 0
        #[arg(long, value_name = "N", default_value_t = 32)]
        steps: u64,
        /// Give only the last row
        #[arg(long)]
        last: bool,
        /// The cells to show, both ends included; the start's first cell is 1 [default: all that can change]
        #[arg(long, value_name = "A..B", value_parser = span, allow_hyphen_values = true)]
        window: Option<Span>,
        /// Write a .png, a Golly .rle, or else text
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Search a run for a string, for a period (the default), or for the step at which two starts converge
    Find {
        /// The string to look for, or a name such as marker, Cook's halting marker
        #[arg(group = "quest")]
        bits: Option<String>,
        /// Look for a period and its shift
        #[arg(long, group = "quest")]
        period: bool,
        /// Look for the step from which this other start gives the same rows
        #[arg(long, value_name = "INIT", group = "quest")]
        converge: Option<String>,
        #[command(flatten)]
        start: Start,
        /// Give up after so many steps
        #[arg(long, value_name = "N", default_value_t = 1000)]
        steps: u64,
    },
}

impl Ca {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::Shared(verb) => verb.run(),
            Self::Run { start, steps, last, window, output } => {
                let (rule, world) = start.open()?;
                let window = window.unwrap_or_else(|| diagram::light_cone(rule, &world, steps));
                let rows = diagram::rows(rule, world, steps, window, last)?;
                let mut report = Report::default();
                match output {
                    Some(path) => report.append(diagram::save(&path, rule, &rows)?),
                    None => report.say(rows.iter().map(diagram::drawn).join("\n")),
                };
                report.set("rows", rows).set("window", window).set("steps", steps);
                Ok(report)
            }
            Self::Find { bits, converge, start, steps, .. } => {
                let (rule, world) = start.open()?;
                require!(
                    bits.as_ref().is_none_or(|bits| bits.contains(char::is_alphanumeric)),
                    "the string to look for is empty"
                );
                let quest = match (bits, converge) {
                    (Some(bits), _) => Quest::Bits(patterns::bits(&bits, rule)?),
                    (_, Some(other)) => Quest::Convergence(start.typed(&other, rule)?),
                    _ => Quest::Period,
                };
                find(rule, world, quest, steps)
            }
        }
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Position {
    /// The position: tokens, matches and the matches taken last; or a triangle's x, y and h [default: 10 6 1]
    #[arg(num_args = 3, value_names = ["A", "B", "C"], action = clap::ArgAction::Set, allow_negative_numbers = true)]
    numbers: Vec<i64>,
    #[command(flatten)]
    setting: games::Setting,
}

#[derive(clap::Subcommand)]
pub enum Larsson<const TRIANGLE: bool> {
    #[command(flatten)]
    Shared(Shared<games::Options<TRIANGLE>>),
    /// Say who wins a position, and by which moves
    Solve(Position),
    /// Play against perfect play in the terminal
    Play {
        #[command(flatten)]
        position: Position,
        /// Who starts
        #[arg(long, default_value = "human", ignore_case = true)]
        first: Player,
    },
    /// Draw the P positions beside the automaton
    Map {
        #[command(flatten)]
        setting: games::Setting,
        /// The last row: the most matches, or the largest y
        #[arg(long, value_name = "N", default_value_t = 32)]
        steps: u64,
        /// The columns, both ends included
        #[arg(long, value_name = "A..B", value_parser = span, allow_hyphen_values = true, default_value = "1..36")]
        window: Span,
        /// The matches taken last, or h [default: the least]
        #[arg(long, value_name = "N")]
        previous: Option<i64>,
        /// Write a .png, or else text
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print an optimal path, or check a given one
    Path {
        #[command(flatten)]
        position: Position,
        /// The moves to check, such as '2,2 0,1'
        #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
        check: Option<String>,
    },
}

impl<const TRIANGLE: bool> Larsson<TRIANGLE> {
    pub fn run(self, dialogue: &mut Dialogue) -> Result<Report> {
        let kind = games::Options::<TRIANGLE>::KIND;
        let open = |Position { numbers, setting }| {
            setting.game(kind).map(|game| (game, numbers.try_into().unwrap_or([10, 6, 1])))
        };
        match self {
            Self::Shared(verb) => verb.run(),
            Self::Solve(position) => open(position).and_then(|(game, position)| game.solve(position)),
            Self::Play { position, first } => open(position)
                .and_then(|(game, position)| game.contest(dialogue, position, first == Player::Human)),
            Self::Path { position, check } => {
                open(position).and_then(|(game, position)| game.path(position, check.as_deref()))
            }
            Self::Map { setting, steps, window, previous, output } => setting.game(kind)?.map(
                window,
                steps,
                previous.unwrap_or((!TRIANGLE).into()),
                output.as_deref(),
            ),
        }
    }
}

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

#[derive(clap::Subcommand)]
pub enum Table {
    #[command(flatten)]
    Shared(Shared<table::Options>),
    /// Judge the dump of a burned chip, and name the fault that explains any damage
    #[command(mut_arg("file", |file| file.required(true).index(1)))]
    Audit {
        #[command(flatten)]
        table: table::File,
        /// The dump: binary, Intel HEX, S-record, Logisim or $readmemh
        #[arg(index = 2)]
        dump: PathBuf,
        /// Which of several chips it is, from 0 [default: the one that it is most like]
        #[arg(long, value_name = "N")]
        index: Option<usize>,
        #[command(flatten)]
        placement: Placement,
    },
}

impl Table {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::Shared(verb) => verb.run(),
            Self::Audit { table, dump, index, placement } => table.audit(&dump, index, placement),
        }
    }
}
