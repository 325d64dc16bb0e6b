//! `verify`: reading files back, and judging them by the design's specification.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::stored::target_of;
use super::{Output, TARGETS, account};
use crate::base::settings::Given;
use crate::base::text::printable;
use crate::base::{Error, Outcome, Report, Result, invalid, require};
use crate::designs::Design;
use crate::formats::picture;
use crate::host::Host;
use crate::host::source::{Source, check_module_name};
use crate::targets::verilog::{RTL, module_under_test};
use crate::targets::{Folder, Level, Needs, Target};
use crate::tools::folder;
use crate::verify::monitor::PIXELS;
use crate::verify::{Dut, Judgement, Task, Verdict, judge};

/// What is asked of a check, beside the design.
#[derive(Default)]
pub struct Request {
    pub level: Option<Level>,
    /// The options that say which target is meant.
    pub target: Given,
    pub vcd: Option<PathBuf>,
    pub frame: Option<PathBuf>,
    /// The folder in which fresh files are kept.
    pub keep: Option<PathBuf>,
    /// Whether a stored folder is held against a source that was named, and not against its own copy.
    pub is_source_given: bool,
}

impl Request {
    /// Refuses, before any work is done, a file that could not be written afterwards.
    fn check_outputs(&self) -> Result<()> {
        folder::check_files(&[("--vcd", self.vcd.as_deref()), ("--frame", self.frame.as_deref())])
    }

    /// The level that was asked for, if it is among the `levels` that some files have; or else `usual`.
    fn level_among(&self, levels: &[Level], usual: Level) -> Result<Level> {
        let level = self.level.unwrap_or(usual);
        let choices = levels.iter().map(|level| level.name).join(" or ");
        require!(
            levels.contains(&level),
            "these files cannot be checked at level {} ({}); use --level {choices}",
            level.name,
            level.about
        );
        Ok(level)
    }
}

/// Makes the files in a private folder and checks them. The options tell which target is meant.
pub fn fresh(host: &dyn Host, design: &dyn Design, request: &Request, report: &mut Report) -> Result<()> {
    request.check_outputs()?;
    let mut candidates =
        TARGETS.iter().filter(|target| request.level.is_none_or(|level| target.levels.contains(&level)));
    let target = candidates.find(|target| target.takes(&request.target)).ok_or_else(|| {
        let options = request.target.values.keys().map(|key| format!("--{key}")).join(", ");
        let level = request.level.map_or("one level".into(), |level| format!("level {}", level.name));
        let owners = TARGETS.iter().filter(|target| !target.verify_takes.is_empty());
        let mut owners =
            owners.map(|target| format!("{} takes --{}", target.verb, target.verify_takes.join(", --")));
        invalid!("not all of {options} go with {level}: {}", owners.join("; "))
    })?;
    (target.check_fresh)(host, &request.target, design, request, report)
}

pub(super) fn check_fresh<T: Target>(
    host: &dyn Host,
    given: &Given,
    design: &dyn Design,
    request: &Request,
    report: &mut Report,
) -> Result<()> {
    let target: T = given.read()?;
    let levels = target.levels(host)?;
    let level = request.level_among(levels, levels[levels.len() - 1])?;
    report.set("changed", [""; 0]);
    let unit = match design.unit(host, target.needs(host)?) {
        Ok(unit) => unit,
        Err(error) => return tell(Verdict::of(error)?.into(), request, report),
    };
    report.append(unit.origin.facts.clone());
    let output = match Output::make(host, &target, &unit, &mut Report::default()) {
        Ok(output) => output,
        Err(error) => return tell(Verdict::of(error)?.into(), request, report),
    };
    let folder = &output.folder;
    let record = folder.record()?;
    report.set("level", level.name);
    tell(judgement(host, T::read_back(host, &record, folder, &unit, level), request)?, request, report)?;
    request.keep.as_deref().map_or(Ok(()), |folder| output.save(Some(folder), report).map(drop))
}

/// Checks a folder that was written earlier.
pub fn stored(
    host: &dyn Host,
    folder: &Folder,
    design: &dyn Design,
    request: &Request,
    report: &mut Report,
) -> Result<()> {
    request.check_outputs()?;
    (target_of(folder)?.check_stored)(host, folder, design, request, report)
}

pub(super) fn check_stored<T: Target>(
    host: &dyn Host,
    folder: &Folder,
    design: &dyn Design,
    request: &Request,
    report: &mut Report,
) -> Result<()> {
    let record = folder.record()?;
    require!(
        target_of(folder)?.takes(&request.target) && request.target.read::<T>()?.agrees(host, &record)?,
        "{} was made for another {}; leave those out, since --from reads the manifest",
        folder.path.display(),
        request.target.values.keys().join(" or ")
    );
    let levels = T::recorded_levels(&record);
    let level = request.level_among(levels, levels[0])?;
    let unit = match design.unit(host, T::needed(&record)) {
        Ok(unit) => unit,
        Err(error) => return tell(Verdict::of(error)?.into(), request, report),
    };
    report.append(unit.origin.facts.clone());
    report.set("level", level.name);
    let check = |level: Level, request: &Request| {
        let dut = T::read_back(host, &record, folder, &unit, level);
        judgement(host, dut.map(|dut| Dut { edited: folder.ever_edited(), ..dut }), request)
    };
    let mut judged = check(level, request)?;
    let further = account::further_levels::<T>(folder, levels, level);
    for &other in &further {
        if judged.verdict.outcome() != Outcome::Failed {
            let also = check(other, &Request::default())?;
            if also.verdict.outcome() > judged.verdict.outcome() {
                judged
                    .findings
                    .say(format!("Files of level {} have changed, so that was checked too.", other.name));
                judged = Judgement { verdict: also.verdict, trace: also.trace, ..judged };
            }
        }
    }
    if judged.verdict.outcome() == Outcome::Passed
        && let Some(doubt) =
            account::doubt::<T>(host, folder, &[&further[..], &[level]].concat(), request.is_source_given)?
    {
        judged.verdict = Verdict::Undecided(doubt);
    }
    tell(judged, request, report)?;
    if !folder.changed.is_empty() {
        report
            .say(format!("Missing, or changed since the folder was written: {}.", folder.changed.join(", ")));
    }
    Ok(())
}

/// The judgement on a device, or on the fault that kept it from being read.
fn judgement(host: &dyn Host, dut: Result<Dut>, request: &Request) -> Result<Judgement> {
    let judged = dut.and_then(|dut| {
        let has_picture = matches!(dut.task, Task::Show { .. });
        require!(
            has_picture || request.frame.is_none(),
            "only a picture has frames; give --io video, or leave out --frame"
        );
        require!(
            !has_picture || request.vcd.is_none(),
            "a picture has too long a waveform; use --frame in place of --vcd"
        );
        judge(host, dut, request.vcd.is_some())
    });
    judged.or_else(|error| Verdict::of(error).map(Judgement::from))
}

fn tell(mut judgement: Judgement, request: &Request, report: &mut Report) -> Result<()> {
    let waveform = judgement.waveform.take();
    let frame = judgement.frame.take();
    report.append(judgement.into_report());
    if let Some((path, frame)) = request.frame.as_deref().zip(frame) {
        folder::write_file(path, &picture::colours(&frame.pixels(), PIXELS)?)?;
        report.say(format!("Wrote {}.", path.display())).set("frame", path.to_string_lossy());
    }
    if let Some((path, waveform)) = request.vcd.as_deref().zip(waveform) {
        folder::write_file(path, &waveform)?;
        report
            .say(format!("Wrote {}; it ends with the last vector checked.", path.display()))
            .set("vcd", path.to_string_lossy());
    }
    Ok(())
}

/// Checks users' own Verilog, each file by itself. `top` is the module's name, if that is not the design's.
pub fn own_verilog(
    host: &dyn Host,
    design: &dyn Design,
    paths: &[PathBuf],
    top: Option<&str>,
    request: &Request,
    report: &mut Report,
) -> Result<()> {
    require!(
        request.level.is_none_or(|level| level == RTL),
        "--rtl checks Verilog as it is written; leave out --level"
    );
    require!(
        paths.len() == 1 || request.vcd.is_none(),
        "--vcd shows one file's answers; name one file after --rtl"
    );
    request.check_outputs()?;
    let unit = design.unit(host, Needs::NONE)?;
    report.append(unit.origin.facts.clone());
    report.set("level", RTL.name).set("changed", [""; 0]);
    let top = top.unwrap_or(unit.circuit.name());
    check_module_name(top)?;
    if let [path] = paths {
        return tell(
            judgement(
                host,
                Source::read(host, std::slice::from_ref(path))
                    .map(|source| module_under_test(source, top, &unit)),
                request,
            )?,
            request,
            report,
        );
    }
    let mut grades = Vec::new();
    for path in paths {
        grades.push(grade(
            path,
            judgement(
                host,
                Source::read(host, std::slice::from_ref(path))
                    .map(|source| module_under_test(source, top, &unit)),
                request,
            ),
            report,
        )?);
    }
    let passes = grades.iter().filter(|(outcome, _)| *outcome == Outcome::Passed).count();
    let (outcomes, grades): (Vec<Outcome>, Vec<Value>) = grades.into_iter().unzip();
    report
        .say(format!("{passes} of {} files passed.", paths.len()))
        .conclude(outcomes.into_iter().max().unwrap_or_default());
    for key in ["proved", "exhaustive"] {
        report.set(key, grades.iter().all(|grade| grade[key] == true));
    }
    report.set("results", grades);
    Ok(())
}

/// Says in one line how one of several files has done, and gives the same for the JSON. Only a tool that is
/// missing or broken stops the rest.
fn grade(path: &Path, judgement: Result<Judgement>, report: &mut Report) -> Result<(Outcome, Value)> {
    let judgement = match judgement {
        Ok(judgement) => judgement,
        Err(error @ Error::Tool(_)) => return Err(error),
        Err(unreadable) => Verdict::Failed(unreadable.to_string()).into(),
    };
    let name = path.to_string_lossy();
    report.say(format!("{}: {}", printable(&name), judgement.summary().split_whitespace().join(" ")));
    Ok((judgement.verdict.outcome(), judgement.into_report().set("file", name).facts()))
}
