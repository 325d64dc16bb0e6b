//! The verbs `verify` and `audit`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Args, Command};
use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::catalog::{DesignEntry, TargetEntry};
use super::make::{Saved, save};
use super::{TimeLimit, parse, parse_words};
use crate::base::{Report, Result, invalid, require};
use crate::designs::Design;
use crate::electronics::Placement;
use crate::fitter::PinChoice;
use crate::formats::picture;
use crate::targets::verilog::RTL;
use crate::targets::{self, Folder, Level, Needs, Target};
use crate::tools::{Native, file};
use crate::verbs::grade::Grader;
use crate::verbs::verify::{self, Changes, Request, Verification};
use crate::verbs::{Output, audit, stored};
use crate::verify::monitor::PIXELS;

const TOP: &str = "top";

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
pub struct Audit {
    /// A GAL's JEDEC file, or a ROM's dump: binary, Intel HEX, S-record, Logisim, $readmemh, or lines of an address and bytes, as from xxd
    dump: PathBuf,
    /// Which of several chips it is, from 0 [default: the one that it is most like]
    #[arg(long, value_name = "N")]
    index: Option<usize>,
    #[command(flatten)]
    placement: Placement,
    /// For a GAL, the pin of a signal, as in `'a[3]=5'` [default: as the file notes them, or else as gal chooses them]
    #[arg(long, value_name = "NAME=N", value_delimiter = ',')]
    pin: Vec<PinChoice>,
    /// For one of several GALs, the --effort that they were made with
    #[arg(long, value_name = "N")]
    effort: Option<u32>,
    #[command(flatten)]
    limit: TimeLimit,
}

/// One `verify`, as it was typed.
pub struct Check<'a> {
    host: &'a Native,
    options: Verify,
    request: Request,
    /// The options of a target that were given, each with its value.
    target_options: Vec<(String, OsString)>,
}

/// The files that a check has written beside its verdict.
#[skip_serializing_none]
#[derive(Serialize, Display)]
#[display(
    "{verification}{}{}{}",
    frame.iter().map(|path| format!("Wrote {path}.\n")).join(""),
    vcd.iter().map(|path| format!("Wrote {path}; it ends with the last vector checked.\n")).join(""),
    kept.iter().join("")
)]
struct Verified {
    #[serde(flatten)]
    verification: Verification,
    frame: Option<String>,
    vcd: Option<String>,
    #[serde(flatten)]
    kept: Option<Saved>,
}

fn levels() -> impl Iterator<Item = Level> {
    targets::all::<TargetEntry>().into_iter().flat_map(|target| target.levels.iter().rev().copied()).unique()
}

/// The options that tell `verify` which target is meant.
fn target_arguments() -> Vec<Arg> {
    let arguments = targets::all::<TargetEntry>().into_iter().flat_map(|target| {
        let command = (target.add_options)(Command::new(target.verb));
        let taken = command
            .get_arguments()
            .filter(|argument| target.verify_takes.contains(&argument.get_id().as_str()));
        taken.cloned().collect_vec()
    });
    arguments.unique_by(|argument| argument.get_id().clone()).collect()
}

pub fn verify_command(design: &DesignEntry) -> Command {
    let choices =
        PossibleValuesParser::new(levels().map(|level| PossibleValue::new(level.name).help(level.about)));
    let level = Arg::new("level").long("level").value_name("LEVEL").value_parser(choices);
    let level = level.help("What is simulated [default: rtl; with --from, what is nearest the hardware]");
    let of_targets = target_arguments().into_iter().map(|argument| argument.conflicts_with("rtl"));
    let mut command = (design.add_options)(Command::new("verify").args(of_targets)).arg(level);
    // A design that has the option itself shares it with the files of --rtl.
    if command.get_arguments().all(|argument| argument.get_id() != TOP) {
        let top = Arg::new(TOP).long(TOP).value_name("MODULE").requires("rtl");
        command = command.arg(top.help("The module to check in your own Verilog [default: as in ours]"));
    }
    Verify::augment_args(command)
        .about("Read the files back, simulate them and prove them against the specification")
}

pub fn audit_command(design: &DesignEntry) -> Command {
    let command = (design.add_options)(Command::new("audit"));
    let command = command
        .mut_args(|argument| if argument.is_positional() { argument.required(true) } else { argument });
    Audit::augment_args(command)
        .mut_arg("chip", |chip| chip.help("The ROM or the GAL, as it was given to rom or gal"))
        .about("Judge the dump of a burned ROM or GAL, and name the fault that explains any damage")
}

pub fn run_audit(host: &Native, design: &DesignEntry, matches: &ArgMatches) -> Result<Report> {
    let Audit { dump, index, placement, pin, effort, .. } = parse(matches)?;
    let design = (design.parse)(matches)?;
    audit::audit(host, &*design, &dump, audit::Options { index, placement, pin, effort })
}

pub fn run_verify(host: &Native, design: &DesignEntry, matches: &ArgMatches) -> Result<Report> {
    let options: Verify = parse(matches)?;
    file::check_all(&[("--vcd", options.vcd.as_deref()), ("--frame", options.frame.as_deref())])?;
    let level = matches
        .get_one::<String>("level")
        .and_then(|name| levels().find(|level| level.name.eq_ignore_ascii_case(name)));
    let request = Request {
        level,
        wants_waveform: options.vcd.is_some(),
        wants_frame: options.frame.is_some(),
        wants_files: options.output.is_some(),
        is_source_given: design.has_file(matches)?,
    };
    let names = target_arguments().into_iter().map(|argument| argument.get_id().to_string());
    let target_options = names.flat_map(|name| {
        matches.get_raw(&name).into_iter().flatten().map(move |value| (name.clone(), value.into()))
    });
    let check = Check { host, options, request, target_options: target_options.collect() };
    match &check.options.from {
        Some(path) => {
            let folder = stored::open(host, path, design.name)?;
            // A file that is missing or changed is the likeliest cause of an error, so those are listed beside it.
            let beside_changes = |error| Report::of(&Changes::of(&folder)).cut_short_by(Some(error));
            Ok(check.stored(design, matches, &folder).unwrap_or_else(beside_changes))
        }
        None if check.options.rtl.is_empty() => check.fresh(&*(design.parse)(matches)?),
        None => check.own_verilog(design, matches),
    }
}

impl Check<'_> {
    /// Whether a target has all of the options that were given.
    fn suits(&self, target: &TargetEntry) -> bool {
        self.target_options.iter().all(|(name, _)| target.verify_takes.contains(&name.as_str()))
    }

    fn fresh(&self, design: &dyn Design) -> Result<Report> {
        let targets = targets::all::<TargetEntry>();
        let level = self.request.level;
        let mut candidates =
            targets.iter().filter(|target| level.is_none_or(|level| target.levels.contains(&level)));
        let target = candidates.find(|target| self.suits(target)).ok_or_else(|| {
            let options = self.target_options.iter().map(|(name, _)| format!("--{name}")).unique().join(", ");
            let level = level.map_or("one level".into(), |level| format!("level {}", level.name));
            let owners = targets.iter().filter(|target| !target.verify_takes.is_empty());
            let mut owners =
                owners.map(|target| format!("{} takes --{}", target.verb, target.verify_takes.join(", --")));
            let clash = if self.target_options.len() == 1 { "does not go" } else { "do not all go" };
            invalid!("{options} {clash} with {level}: {}", owners.join("; "))
        })?;
        (target.verify)(self, design, None)
    }

    fn stored(&self, design: &DesignEntry, matches: &ArgMatches, folder: &Folder) -> Result<Report> {
        let target =
            targets::all::<TargetEntry>().into_iter().find(|target| target.verb == folder.manifest.verb);
        let target = target.ok_or_else(|| stored::no_circuit(folder))?;
        require!(self.suits(&target), "{}", verify::other_options(folder));
        let checked = (target.verify)(self, &*(design.reopen)(matches, folder)?, Some(folder));
        match (design.parse)(matches)?.files().and_then(|files| files.first()) {
            Some(file) => checked.map_err(|error| {
                error.hint(format!("if the folder was not made from {}, leave that out", file.display()))
            }),
            None => checked,
        }
    }

    /// Checks a target's files: those of a `stored` folder, or else fresh ones.
    pub fn target<T: Target>(&self, design: &dyn Design, stored: Option<&Folder>) -> Result<Report> {
        let words = self
            .target_options
            .iter()
            .map(|(name, value)| [format!("--{name}=").as_ref(), value.as_os_str()].join("".as_ref()));
        let target: T = parse(&parse_words(T::augment_args(Command::new(T::VERB)), words)?)?;
        let (verification, output) = match stored {
            Some(folder) => (verify::stored(self.host, &target, folder, design, self.request)?, None),
            None => verify::fresh(self.host, &target, design, self.request)?,
        };
        self.conclude(verification, output)
    }

    fn own_verilog(&self, entry: &DesignEntry, matches: &ArgMatches) -> Result<Report> {
        require!(
            self.request.level.is_none_or(|level| level == RTL),
            "--rtl checks Verilog as it is written; leave out --level"
        );
        let mut paths = &self.options.rtl[..];
        let mut source = None;
        // In `--rtl mine.v table.csv`, the last word is the design's FILE.
        let mut given = (entry.parse)(matches)?;
        let lacks_file = !given.is_file_optional() && given.files().is_some_and(|files| files.is_empty());
        if paths.len() > 1 && lacks_file {
            source = paths.split_off_last();
        }
        require!(
            paths.len() == 1 || !self.request.wants_waveform,
            "--vcd shows one file's answers; name one file after --rtl"
        );
        let unit_of = |matches: &ArgMatches| {
            let mut design = (entry.parse)(matches)?;
            design.files().into_iter().for_each(|files| files.extend(source.cloned()));
            design.unit(self.host, Needs::NONE)
        };
        // The teacher's own module need not be named as the students' are.
        let mut without_top = matches.clone();
        let top = without_top.remove_one::<String>(TOP);
        let unit = unit_of(matches)
            .or_else(|error| if top.is_some() { unit_of(&without_top) } else { Err(error) })?;
        let grader = Grader { host: self.host, unit: &unit, top: top.as_deref(), request: self.request };
        if let [path] = paths {
            return self.conclude(grader.one(path)?, None);
        }
        let grades = grader.several(paths)?;
        Ok(Report::of(&grades).ending(grades.conclusion.verdict))
    }

    /// Writes the files that were asked for, and reports.
    fn conclude(&self, verification: Verification, output: Option<Output>) -> Result<Report> {
        let judgement = &verification.judgement;
        let write = |path: Option<&Path>, bytes: Option<&[u8]>| {
            path.zip(bytes)
                .map(|(path, bytes)| file::write(path, bytes).map(|()| path.display().to_string()))
                .transpose()
        };
        let frame = judgement.frame.as_ref().filter(|_| self.request.wants_frame);
        let picture = frame.map(|frame| picture::colours(&frame.pixels(), PIXELS)).transpose()?;
        let frame = write(self.options.frame.as_deref(), picture.as_deref())?;
        let vcd = write(self.options.vcd.as_deref(), judgement.waveform.as_deref())?;
        let kept = output
            .zip(self.options.output.as_deref())
            .map(|(output, folder)| save(&output, Some(folder)))
            .transpose()?;
        let outcome = judgement.verdict.outcome();
        Ok(Report::of(&Verified { verification, frame, vcd, kept }).ending(outcome))
    }
}
