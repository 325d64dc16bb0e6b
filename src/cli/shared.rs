//! The verbs of every design: one for each target, `verify` and `audit`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;

use super::options::{self, Parsed};
use crate::base::settings::Setting;
use crate::base::{Report, Result, invalid};
use crate::designs::Kind;
use crate::electronics::Placement;
use crate::host::Host;
use crate::targets::{Level, Needs};
use crate::verbs::audit::audit;
use crate::verbs::verify::{self, Request};
use crate::verbs::{TARGETS, stored};

const TOP: &str = "top";

#[derive(Args)]
struct Make {
    /// The folder to write [default: one of its own under build/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limit: TimeLimit,
}

#[derive(Args)]
struct TimeLimit {
    /// Stop an outside program after so long [default: 60 for a proof or a simulation step, more for building]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

#[derive(Args)]
struct Verify {
    /// Check an output folder, by its manifest's options, in place of fresh files
    #[arg(long, value_name = "DIR", conflicts_with_all = ["rtl", "output"])]
    from: Option<PathBuf>,
    /// Check your own Verilog in place of ours; of several files, each by itself
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "output")]
    rtl: Vec<PathBuf>,
    #[command(flatten)]
    limit: TimeLimit,
    /// Write a waveform that ends with the first wrong answer, or with the last right one
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    vcd: Option<PathBuf>,
    /// Write a frame of a video shell as a PNG: the first wrong one, if there is one
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    frame: Option<PathBuf>,
    /// Keep the fresh files in this folder
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
}

#[derive(Args)]
struct Audit {
    /// The dump: binary, Intel HEX, S-record, Logisim, $readmemh, or lines of an address, a colon and bytes
    dump: PathBuf,
    /// Which of several chips it is, from 0 [default: the one that it is most like]
    #[arg(long, value_name = "N")]
    index: Option<usize>,
    #[command(flatten)]
    placement: Parsed<Placement>,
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
pub fn time_limit(matches: &ArgMatches) -> Option<Duration> {
    match matches.subcommand() {
        Some((_, below)) => time_limit(below),
        None => matches.try_get_one("timeout").ok().flatten().copied(),
    }
}

fn levels() -> impl Iterator<Item = Level> {
    TARGETS.iter().flat_map(|target| target.levels.iter().rev().copied()).unique()
}

/// The options that tell `verify` which target is meant.
fn target_settings() -> Vec<Setting> {
    TARGETS.iter().flat_map(|target| target.verify_settings()).unique_by(|setting| setting.name).collect()
}

pub fn verbs(design: &Kind) -> Vec<Command> {
    let verb = |name: &'static str, settings: &[Setting]| {
        let command =
            options::add(Command::new(name), &[settings, &(design.settings)()].concat(), design.file);
        if design.takes_several_files {
            command.mut_arg(options::FILE, |file| file.num_args(1..))
        } else {
            command
        }
    };
    let makers = TARGETS.iter().map(|target| {
        // A verb that cannot work is not offered, but still says why.
        let is_hidden = design.is_clocked && !target.takes_clock;
        Make::augment_args(verb(target.verb, &(target.settings)())).about(target.about).hide(is_hidden)
    });
    let mut verbs = makers.collect_vec();

    let choices =
        PossibleValuesParser::new(levels().map(|level| PossibleValue::new(level.name).help(level.about)));
    let level = Arg::new("level").long("level").value_name("LEVEL").ignore_case(true).value_parser(choices);
    let verify = verb("verify", &target_settings())
        .arg(level.help("What is simulated [default: rtl; with --from, what is nearest the hardware]"));
    let verify = Verify::augment_args(verify)
        .mut_arg("rtl", |rtl| rtl.conflicts_with_all(target_settings().iter().map(|setting| setting.name)));
    // A design that has the option itself shares it with the files of --rtl.
    let top = Arg::new(TOP)
        .long(TOP)
        .value_name("MODULE")
        .requires("rtl")
        .help("The module to check in your own Verilog [default: as in ours]");
    let has_top = verify.get_arguments().any(|argument| argument.get_id() == TOP);
    let verify = if has_top { verify } else { verify.arg(top) };
    verbs.insert(
        1,
        verify.about("Read the files back, simulate them and prove them against the specification"),
    );

    let audit = verb("audit", &[])
        .mut_args(|argument| if argument.is_positional() { argument.required(true) } else { argument });
    verbs.push(
        Audit::augment_args(audit)
            .about("Judge the dump of a burned chip, and name the fault that explains any damage"),
    );
    verbs
}

/// Runs the verb that `matches` names, if it is a shared one.
pub fn run(host: &dyn Host, design: &Kind, matches: &ArgMatches, report: &mut Report) -> Option<Result<()>> {
    let (verb, matches) = matches.subcommand()?;
    match verb {
        "verify" => Some(run_verify(host, design, matches, report)),
        "audit" => Some(run_audit(host, design, matches, report)),
        _ => TARGETS
            .iter()
            .find(|target| target.verb == verb)
            .map(|target| run_make(host, design, target, matches, report)),
    }
}

fn parse<T: FromArgMatches>(matches: &ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(|cause| invalid!("{cause}"))
}

fn design_options(design: &Kind, matches: &ArgMatches) -> Result<crate::base::settings::Given> {
    options::given(matches, &(design.settings)(), design.file.is_some())
}

fn run_make(
    host: &dyn Host,
    design: &Kind,
    target: &crate::verbs::Kind,
    matches: &ArgMatches,
    report: &mut Report,
) -> Result<()> {
    let Make { output, .. } = parse(matches)?;
    let request = options::given(matches, &(target.settings)(), false)?;
    let given = design_options(design, matches)?;
    // A target that starts from an earlier folder takes the design from there too.
    let design = match request.values.get("from").and_then(|folder| folder.as_str()) {
        Some(folder) => stored::design_to_carry_over(
            &stored::open(host, folder.as_ref(), design.name, report)?,
            design,
            &given,
        )?,
        None => (design.open)(&given)?,
    };
    (target.write)(host, &request, &*design, output.as_deref(), report)
}

fn run_verify(host: &dyn Host, design: &Kind, matches: &ArgMatches, report: &mut Report) -> Result<()> {
    let Verify { from, mut rtl, vcd, frame, output, .. } = parse(matches)?;
    let level = matches
        .get_one::<String>("level")
        .and_then(|name| levels().find(|level| level.name.eq_ignore_ascii_case(name)));
    let request = Request {
        level,
        target: options::given(matches, &target_settings(), false)?,
        vcd,
        frame,
        keep: output,
        is_source_given: false,
    };
    let mut given = design_options(design, matches)?;
    // In `--rtl mine.v table.csv`, the last word is the design's FILE.
    if design.file.is_some() && given.files.is_empty() && rtl.len() > 1 {
        given.files.extend(rtl.pop());
    }
    if let Some(folder) = &from {
        let stored = stored::open(host, folder, design.name, report)?;
        let checked = verify::stored(
            host,
            &stored,
            &*stored::design(&stored, design, &given)?,
            &Request { is_source_given: !given.files.is_empty(), ..request },
            report,
        );
        return checked.map_err(|error| match given.files.first() {
            Some(file) => {
                error.hint(format!("if the folder was not made from {}, leave that out", file.display()))
            }
            None => error,
        });
    }
    // The teacher's own module need not be named as the students' are.
    if !rtl.is_empty()
        && given.values.contains_key(TOP)
        && (design.open)(&given)?.unit(host, Needs::NONE).is_err()
    {
        given.values.remove(TOP);
    }
    let design = (design.open)(&given)?;
    if rtl.is_empty() {
        verify::fresh(host, &*design, &request, report)
    } else {
        verify::own_verilog(host, &*design, &rtl, matches.get_one(TOP).map(String::as_str), &request, report)
    }
}

fn run_audit(host: &dyn Host, design: &Kind, matches: &ArgMatches, report: &mut Report) -> Result<()> {
    let Audit { dump, index, placement } = parse(matches)?;
    let audit = audit(host, &*(design.open)(&design_options(design, matches)?)?, &dump, index, &placement.0)?;
    report.append(Report::of(&audit).ending(audit.shown.conclusion.verdict));
    Ok(())
}
