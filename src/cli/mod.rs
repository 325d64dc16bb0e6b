//! The command line: parse, call, print.

mod analysis;
mod automaton;
mod cellular;
mod compute;
mod dialogue;
mod examples;
mod game;
mod larsson;
mod map;
mod meter;
mod options;
mod play;
mod save;
mod shared;
mod start;
mod system;
mod tictactoe;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, Subcommand};

use crate::base::{Error, Report, Result, invalid};
use crate::designs::{DESIGNS, Kind};
use crate::tools::Native;
use crate::tools::process::clean_up_and_exit;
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

/// A design's own verbs, with their type put away.
struct OwnVerbs {
    design: &'static str,
    add: fn(Command) -> Command,
    run: fn(&ArgMatches, &Native, &mut Dialogue) -> Result<Report>,
}

const OWN_VERBS: &[OwnVerbs] = &[
    own::<tictactoe::TicTacToe>("tictactoe"),
    own::<game::Game>("game"),
    own::<cellular::Ca>("ca"),
    own::<larsson::Larsson<false>>("takeaway"),
    own::<larsson::Larsson<true>>("triangle"),
    own::<automaton::Tetris>("tetris"),
    own::<automaton::Automaton>("automaton"),
];

const fn own<V: Verbs>(design: &'static str) -> OwnVerbs {
    OwnVerbs { design, add: V::augment_subcommands, run: run_verb::<V> }
}

fn run_verb<V: Verbs>(matches: &ArgMatches, host: &Native, dialogue: &mut Dialogue) -> Result<Report> {
    V::from_arg_matches(matches).map_err(|cause| invalid!("{cause}"))?.run(host, dialogue)
}

fn own_verbs(design: &Kind) -> Option<&'static OwnVerbs> {
    OWN_VERBS.iter().find(|own| own.design == design.name)
}

fn command() -> Command {
    let designs = DESIGNS.iter().map(|design| {
        let command = Command::new(design.name).subcommands(shared::verbs(design));
        let command = if let Some(own) = own_verbs(design) { (own.add)(command) } else { command };
        command.about(design.about).subcommand_required(true).arg_required_else_help(true)
    });
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).global(true).help_heading("Output");
    let command = system::System::augment_subcommands(Command::new("ludogate").subcommands(designs))
        .about(ABOUT)
        .long_about(format!("{ABOUT}.\n\n{EXIT_CODES}"))
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(110)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(json.help("Print one JSON object on standard output"));
    examples::attach(command)
}

fn run(matches: &ArgMatches, host: &Native, dialogue: &mut Dialogue, report: &mut Report) -> Result<()> {
    let design = matches.subcommand().and_then(|(name, below)| Some((Kind::named(name).ok()?, below)));
    let Some((design, matches)) = design else {
        return run_verb::<system::System>(matches, host, dialogue).map(|own| *report = own);
    };
    match (shared::run(host, design, matches, report), own_verbs(design)) {
        (Some(result), _) => result,
        (None, Some(own)) => (own.run)(matches, host, dialogue).map(|own| *report = own),
        (None, None) => Err(invalid!("name a verb after {}", design.name)),
    }
}

/// The `ludogate` program. This is for its own `main` alone.
#[doc(hidden)]
#[must_use]
pub fn main() -> ExitCode {
    let bars = meter::Bars::default();
    let mut host = Native { progress: Box::new(bars.clone()), ..Native::default() };
    // Without the handler a signal still ends us, only less tidily.
    let _ = ctrlc::set_handler(move || {
        if !bars.ask_to_stop() {
            clean_up_and_exit(INTERRUPTED)
        }
    });
    let words: Vec<OsString> = std::env::args_os().collect();
    let json = words.iter().any(|word| word == "--json");
    let mut report = Report::default();
    let result = match command().try_get_matches_from(words) {
        Ok(matches) => {
            host.time_limit = shared::time_limit(&matches);
            run(&matches, &host, &mut Dialogue::new(json), &mut report)
        }
        Err(usage) if json && usage.use_stderr() => {
            Err(invalid!("{}", usage.to_string().trim_start_matches("error: ")))
        }
        Err(usage) => usage.exit(),
    };
    let error = result.err().or(report.error.take());
    let mut told = Report::default();
    told.remark(host.remarks.into_inner().unwrap_or_default()).append(report);
    finish(told, error, json).into()
}

/// Prints what was learned and the error that cut it short, if any. Gives the exit code.
fn finish(mut report: Report, error: Option<Error>, json: bool) -> u8 {
    if let Some(error) = &error {
        report.set("error", error.to_string());
    }
    for remark in report.remarks() {
        let _ = writeln!(io::stderr(), "{remark}");
    }
    let printed =
        if json { writeln!(io::stdout(), "{}", report.json()) } else { write!(io::stdout(), "{report}") };
    // A reader such as `head` may leave early, but a full disk must be heard of.
    let unprinted = printed.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe);
    let Some(error) = error.or(unprinted.map(|cause| invalid!("cannot write to standard output: {cause}")))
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
