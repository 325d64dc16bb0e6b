//! `verify`: reading files back, and judging them by the design's specification.

use std::fmt;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::{Output, account, make, stored};
use crate::base::{Outcome, Report, Result, require};
use crate::designs::Design;
use crate::host::Host;
use crate::targets::{self, Entry, Folder, Level, Target, Unit};
use crate::verify::{Dut, Judgement, Task, Verdict, judge};

/// What is asked of a check, beside the design.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub level: Option<Level>,
    pub wants_waveform: bool,
    pub wants_frame: bool,
    /// Whether fresh files are to be kept, and so must all be made.
    pub wants_files: bool,
    /// Whether a stored folder is held against a source that was named, and not against its own copy.
    pub is_source_given: bool,
}

#[derive(Serialize, Display)]
#[display("{judgement}{changes}")]
pub struct Verification {
    /// `None` if the circuit was seen to be wrong before any files were made.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'static str>,
    #[serde(flatten)]
    changes: Changes,
    #[serde(flatten)]
    facts: Report,
    #[serde(flatten)]
    pub judgement: Judgement,
}

impl Verification {
    pub(super) fn new(unit: &Unit, level: Level, judgement: Judgement) -> Self {
        Self {
            level: Some(level.name),
            changes: Changes::default(),
            facts: unit.origin.facts.clone(),
            judgement,
        }
    }

    pub fn report(&self) -> Report {
        Report::of(self).ending(self.judgement.verdict.outcome())
    }
}

impl From<Verdict> for Verification {
    fn from(verdict: Verdict) -> Self {
        Self { level: None, changes: Changes::default(), facts: Report::default(), judgement: verdict.into() }
    }
}

/// The files of a folder that are missing, or not as they were written.
#[derive(Default, Serialize)]
pub struct Changes {
    changed: Vec<String>,
}

impl Changes {
    pub fn of(folder: &Folder) -> Self {
        Self { changed: folder.changed.clone() }
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.changed.is_empty() {
            writeln!(out, "Missing, or changed since the folder was written: {}.", self.changed.join(", "))?;
        }
        Ok(())
    }
}

impl Request {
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

    /// The judgement on a device, or on the fault that kept it from being read.
    pub(super) fn judge(&self, host: &dyn Host, dut: Result<Dut>) -> Result<Judgement> {
        let judged = dut.and_then(|dut| {
            let has_picture = matches!(dut.task, Task::Show { .. });
            require!(
                has_picture || !self.wants_frame,
                "only a picture has frames; give --io video or hdmi, or leave out --frame"
            );
            require!(
                !has_picture || !self.wants_waveform,
                "a picture has too long a waveform; use --frame in place of --vcd"
            );
            judge(host, dut, self.wants_waveform)
        });
        judged.or_else(|error| Verdict::of(error).map(Judgement::from))
    }
}

/// Makes a target's files and checks them. Gives those too, unless the circuit was too wrong to make any.
pub fn fresh<T: Target>(
    host: &dyn Host,
    target: &T,
    design: &dyn Design,
    request: Request,
) -> Result<(Verification, Option<Output>)> {
    let levels = target.levels_to_come(host)?;
    let level = request.level_among(levels, levels[levels.len() - 1])?;
    let narrowed = target.only_for(level).filter(|_| !request.wants_files);
    let target = narrowed.as_ref().unwrap_or(target);
    let made = design
        .unit(host, target.needs(host)?)
        .and_then(|mut unit| Ok((make(host, target, &mut unit)?.0, unit)));
    let (output, unit) = match made {
        Ok(made) => made,
        Err(error) => return Ok((Verdict::of(error)?.into(), None)),
    };
    let record = output.folder.record()?;

    let judgement = request.judge(host, T::read_back(host, &record, &output.folder, &unit, level))?;
    Ok((Verification::new(&unit, level, judgement), Some(output)))
}

/// Checks a folder that a target wrote earlier. The options that are `given` must be true of it.
pub fn stored<T: Target>(
    host: &dyn Host,
    given: &T,
    folder: &Folder,
    design: &dyn Design,
    request: Request,
) -> Result<Verification> {
    let record = folder.record()?;
    require!(given.agrees(host, &record)?, "{}", other_options(folder));
    let levels = T::levels(&record);
    let level = request.level_among(levels, levels[0])?;
    let unit = match design.unit(host, T::needed(&record)) {
        Ok(unit) => unit,
        Err(error) => return Ok(Verdict::of(error)?.into()),
    };
    let check = |level: Level, request: Request| {
        let dut = T::read_back(host, &record, folder, &unit, level);
        request.judge(host, dut.map(|dut| Dut { edited: folder.ever_edited(), ..dut }))
    };
    let mut judgement = check(level, request)?;
    let mut checked = vec![level];
    for other in account::further_levels::<T>(folder, levels, level) {
        if judgement.verdict.outcome() == Outcome::Failed {
            break;
        }
        let also = check(other, Request::default())?;
        if also.verdict.outcome() > judgement.verdict.outcome() {
            judgement
                .findings
                .say(format!("Files of level {} have changed, so that was checked too.", other.name));
            judgement = Judgement { verdict: also.verdict, trace: also.trace, ..judgement };
        }
        checked.push(other);
    }
    if judgement.verdict.outcome() == Outcome::Passed
        && let Some(doubt) = account::doubt::<T>(host, folder, &checked, request.is_source_given)?
    {
        judgement.verdict = Verdict::Undecided(doubt);
    }
    Ok(Verification { changes: Changes::of(folder), ..Verification::new(&unit, level, judgement) })
}

/// The complaint about options that are not true of a folder.
pub fn other_options(folder: &Folder) -> String {
    format!(
        "{} was made for another chip, board or style; leave those out, since --from reads the manifest",
        folder.path.display()
    )
}

/// Checks a folder of whichever target against a `design` that the caller has, at the level nearest the hardware.
pub fn against(host: &dyn Host, folder: &Folder, design: &dyn Design) -> Result<Verification> {
    struct Reader {
        verb: &'static str,
        check: fn(&dyn Host, &Folder, &dyn Design, Request) -> Result<Verification>,
    }

    impl Entry for Reader {
        fn of<T: Target>() -> Self {
            Self {
                verb: T::VERB,
                check: |host, folder, design, request| stored(host, &T::default(), folder, design, request),
            }
        }
    }

    let reader = targets::all::<Reader>().into_iter().find(|reader| reader.verb == folder.manifest.verb);
    let reader = reader.ok_or_else(|| stored::no_circuit(folder))?;
    (reader.check)(host, folder, design, Request { is_source_given: true, ..Request::default() })
}
