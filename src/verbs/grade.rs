//! `verify --rtl`: judging users' own Verilog, each file by itself.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::verify::{Request, Verification};
use crate::base::text::printable;
use crate::base::{Conclusion, Error, Outcome, Report, Result};
use crate::host::Host;
use crate::host::source::{Source, check_module_name};
use crate::spec::{Behaviour, Spec};
use crate::targets::Unit;
use crate::targets::verilog::{RTL, module_under_test};
use crate::verify::{Dut, Judgement, Task, Verdict};

pub struct Grader<'a> {
    pub host: &'a dyn Host,
    pub unit: &'a Unit,
    /// The module's name, if that is not the design's.
    pub top: Option<&'a str>,
    pub request: Request,
}

/// How several files have done. It has passed, is proved or is exhaustive only if each of them is.
#[derive(Serialize)]
pub struct Grades {
    level: &'static str,
    #[serde(flatten)]
    facts: Report,
    #[serde(flatten)]
    pub conclusion: Conclusion,
    proved: bool,
    exhaustive: bool,
    results: Vec<Grade>,
}

#[derive(Serialize)]
struct Grade {
    file: String,
    #[serde(flatten)]
    judgement: Judgement,
}

impl Grader<'_> {
    pub fn one(&self, path: &Path) -> Result<Verification> {
        Ok(Verification::new(self.unit, RTL, self.judge(self.top()?, path)?))
    }

    /// A file that cannot be read has failed. Only a tool that is missing or broken stops the rest.
    pub fn several(&self, paths: &[PathBuf]) -> Result<Grades> {
        let top = self.top()?;
        let mut results = Vec::new();
        for path in paths {
            let judgement = match self.judge(top, path) {
                Err(Error::Input(unreadable)) => Verdict::Failed(unreadable.to_string()).into(),
                judged => judged?,
            };
            results.push(Grade { file: path.to_string_lossy().into(), judgement });
        }
        let judgements = || results.iter().map(|grade| &grade.judgement);
        let outcome = judgements().map(|judgement| judgement.verdict.outcome()).max().unwrap_or_default();
        Ok(Grades {
            level: RTL.name,
            facts: self.unit.origin.facts.clone(),
            conclusion: outcome.into(),
            proved: judgements().all(|judgement| matches!(judgement.verdict, Verdict::Proved)),
            exhaustive: outcome == Outcome::Passed && judgements().all(|judgement| judgement.is_exhaustive),
            results,
        })
    }

    fn top(&self) -> Result<&str> {
        let top = self.top.unwrap_or(self.unit.circuit.name());
        check_module_name(top).map(|()| top)
    }

    fn judge(&self, top: &str, path: &Path) -> Result<Judgement> {
        let source = Source::read(self.host, &[path.into()]);
        let dut = source.map(|source| self.judged_once_reset(module_under_test(source, top, self.unit)));
        self.request.judge(self.host, dut)
    }

    /// Compares outputs only from the first reset on, if the solution needs a reset. The solution may lose its
    /// power-up state without one, as a shift register does, but another coding of the same machine need not.
    fn judged_once_reset(&self, mut dut: Dut) -> Dut {
        let spec = &self.unit.spec;
        let resets = spec.interface.resets().map(|(place, reset)| (place, reset.active)).collect_vec();
        if let Some(reference) = spec.reference().and_then(|reference| reference.once_reset(&resets)) {
            dut.task =
                Task::Meet(Spec { behaviour: Behaviour::Reference(Arc::new(reference)), ..spec.clone() });
            dut.findings.say("Outputs are compared once a reset has met a clock edge.");
        }
        dut
    }
}

impl fmt::Display for Grades {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Grade { file, judgement } in &self.results {
            writeln!(out, "{}: {}", printable(file), on_one_line(&judgement.summary()))?;
        }
        let count = |outcome: Outcome| {
            self.results.iter().filter(|grade| grade.judgement.verdict.outcome() == outcome).count()
        };
        let (passes, undecided) = (count(Outcome::Passed), count(Outcome::Undecided));
        if undecided > 0 {
            writeln!(out, "Undecided, so look at them yourself: {undecided}.")?;
        }
        writeln!(out, "{passes} of {} files passed.", self.results.len())
    }
}

/// Lines that end with no mark of their own get a semicolon. Those that only point into the line above are left out.
fn on_one_line(text: &str) -> String {
    let lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
    let lines = lines.map(|line| line.split_whitespace().join(" "));
    let joined = lines.reduce(|joined, line| {
        let mark = if joined.ends_with(['.', ':', ';', ',']) { "" } else { ";" };
        format!("{joined}{mark} {line}")
    });
    joined.unwrap_or_default()
}
