//! The command line: parse, call, print.

mod analysis;
mod automaton;
mod catalog;
mod cellular;
mod compute;
mod dialogue;
mod examples;
mod game;
mod larsson;
mod library;
mod life;
mod make;
mod map;
mod meter;
mod play;
mod start;
mod system;
mod tictactoe;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand};

use crate::base::{Error, Report, Result, invalid};
use crate::targets;
use crate::tools::Native;
use crate::tools::process::clean_up_and_exit;
use catalog::{DESIGNS, DesignEntry, TargetEntry};
use dialogue::Dialogue;

const ABOUT: &str = "Turns small games and automata into proven hardware: Verilog, EPROM images, 74HCT wiring and FPGA bitstreams";
const EXIT_CODES: &str = "Exit codes: 0 done, 1 a check failed, 2 bad input, 3 an outside tool is missing or failed, 4 a check was undecided.";
const UNDECIDED: u8 = 4;
/// The shell's code for a command that a signal ended: 128 and the number of SIGINT.
const INTERRUPTED: i32 = 130;

/// Verbs that are not shared by all designs.
trait Verbs: Subcommand {
    fn run(self, host: &Native, dialogue: &mut Dialogue) -> Result<Report>;
}

#[derive(Args)]
struct TimeLimit {
    /// Stop an outside program after so long [default: 60 for a proof or a simulation step, more for building]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration> {
    /// A week, which no clock overflows.
    const MOST: f64 = 604_800.0;
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MOST);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| invalid!("give a number of seconds above 0 and up to {MOST}"))
}

/// The `--timeout` of the verb that was typed, if it takes one.
fn time_limit(matches: &ArgMatches) -> Option<Duration> {
    match matches.subcommand() {
        Some((_, below)) => time_limit(below),
        None => matches.try_get_one("timeout").ok().flatten().copied(),
    }
}

fn parse<T: FromArgMatches>(matches: &ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(misuse)
}

/// Reads some `words` as the options of a command.
fn parse_words(
    command: Command,
    words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> Result<ArgMatches> {
    ignoring_case(command).no_binary_name(true).try_get_matches_from(words).map_err(misuse)
}

fn misuse(usage: clap::Error) -> Error {
    Error::invalid(usage.to_string().trim_start_matches("error: "))
}

/// Lets every choice, in this command and those below it, be typed in any letter case.
fn ignoring_case(command: Command) -> Command {
    let command = command.mut_args(|argument| {
        if argument.get_action().takes_values() { argument.ignore_case(true) } else { argument }
    });
    command.mut_subcommands(ignoring_case)
}

fn design_command(design: &DesignEntry) -> Command {
    let makers = targets::all::<TargetEntry>().into_iter().map(|target| {
        let command = (design.add_options)((target.add_options)(Command::new(target.verb)));
        // A verb that cannot work is not offered, but still says why.
        make::Make::augment_args(command).about(target.about).hide(design.is_clocked && !target.takes_clock)
    });
    let mut verbs: Vec<Command> = makers.chain([verify::audit_command(design)]).collect();
    verbs.insert(1, verify::verify_command(design));
    let command = design
        .own_verbs
        .iter()
        .fold(Command::new(design.name).subcommands(verbs), |command, own| (own.add)(command));
    command.about(design.about).subcommand_required(true).arg_required_else_help(true)
}

fn command() -> Command {
    let designs = DESIGNS.iter().map(design_command);
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).global(true).help_heading("Output");
    let command = system::System::augment_subcommands(Command::new("ludogate").subcommands(designs))
        .about(ABOUT)
        .long_about(format!("{ABOUT}.\n\n{EXIT_CODES}"))
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(110)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(json.help("Print one JSON object on standard output"));
    examples::attach(ignoring_case(command))
}

fn run(matches: &ArgMatches, host: &Native, dialogue: &mut Dialogue) -> Result<Report> {
    let design = matches.subcommand().and_then(|(name, below)| Some((DesignEntry::named(name).ok()?, below)));
    let Some((design, matches)) = design else {
        return parse::<system::System>(matches)?.run(host, dialogue);
    };
    let (verb, options) = matches.subcommand().expect("a design requires a verb");
    let target = targets::all::<TargetEntry>().into_iter().find(|target| target.verb == verb);
    match (verb, target) {
        ("verify", _) => verify::run_verify(host, design, options),
        ("audit", _) => verify::run_audit(host, design, options),
        (_, Some(target)) => (target.make)(host, design, options),
        (_, None) => (design.own_verbs.as_ref().expect("any other verb is the design's own").run)(
            matches, host, dialogue,
        ),
    }
}

/// The `ludogate` program. This is for its own `main` alone.
#[doc(hidden)]
#[must_use]
pub fn main() -> ExitCode {
    let bars = meter::Bars::default();
    let mut host = Native { progress: Box::new(bars.clone()), ..Native::default() };
    // Without the handler a signal still ends us, only less tidily.
    let interrupted = bars.clone();
    let _ = ctrlc::set_handler(move || {
        if !interrupted.ask_to_stop() {
            clean_up_and_exit(INTERRUPTED)
        }
    });
    let words: Vec<OsString> = std::env::args_os().collect();
    let json = words.iter().any(|word| word == "--json");
    let result = match command().try_get_matches_from(words) {
        Ok(matches) => {
            host.time_limit = time_limit(&matches);
            run(&matches, &host, &mut Dialogue::new(json, bars.spinner()))
        }
        Err(usage) if json && usage.use_stderr() => Err(misuse(usage)),
        Err(usage) => usage.exit(),
    };
    print(&host.with_remarks(result.unwrap_or_else(Report::from)), json).into()
}

/// Prints what was learned and the error that cut it short, if any. Gives the exit code.
fn print(report: &Report, json: bool) -> u8 {
    for remark in report.remarks() {
        let _ = writeln!(io::stderr(), "{remark}");
    }
    let printed =
        if json { writeln!(io::stdout(), "{}", report.json()) } else { write!(io::stdout(), "{report}") };
    // A reader such as `head` may leave early, but a full disk must be heard of.
    let unprinted = printed.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe);
    let Some(error) =
        report.error.clone().or(unprinted.map(|cause| invalid!("cannot write to standard output: {cause}")))
    else {
        return if report.is_undecided() { UNDECIDED } else { u8::from(!report.passed()) };
    };
    let _ = writeln!(io::stderr(), "error: {error}");
    match error {
        Error::Fault(_) => 1,
        Error::Input(_) => 2,
        Error::Tool(_) => 3,
    }
}
