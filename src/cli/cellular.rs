//! The verbs of the cellular automata and of their games.

use std::path::PathBuf;

use itertools::Itertools;

use super::shared::Shared;
use crate::designs::cellular::find::{Quest, find};
use crate::designs::cellular::{self, FARTHEST, Span, Start, diagram, games, patterns};
use crate::designs::tictactoe::Player;
use crate::error::{Result, bad, require};
use crate::tools::{Dialogue, Report};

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
