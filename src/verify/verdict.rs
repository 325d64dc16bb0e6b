//! How a check has ended.

use std::fmt;

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::monitor::Frame;
use super::trace::{Cycle, Trace};
use crate::base::text::grouped;
use crate::base::{Conclusion, Error, Outcome, Report, Result};

#[derive(Debug)]
pub enum Verdict {
    /// It is right for every input, and if it has a clock, in every state that can be reached.
    Proved,
    /// It is as ludogate made it, and all of it is proved but one part, which has passed its tests.
    Tested(Unproved),
    /// Nothing wrong was found, but it was not shown right. The text says what is open, and what would settle it.
    Undecided(String),
    /// With what was found wrong.
    Failed(String),
}

/// The only parts that may pass on tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproved {
    Shell,
    /// The inputs that an interaction cannot reach, where they are too many to try all.
    UnreachableInputs,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// How many vectors were simulated.
    pub vectors: u64,
    /// Whether those were all that matter, in every state of the specification.
    pub is_exhaustive: bool,
    /// What else was learned on the way.
    pub findings: Report,
    /// How a clocked circuit came to be wrong.
    pub trace: Option<Trace>,
    pub waveform: Option<Vec<u8>>,
    /// What a monitor would show.
    pub frame: Option<Frame>,
}

impl Verdict {
    /// The verdict on a fault. Any other error stays one.
    pub fn of(error: Error) -> Result<Self> {
        match error {
            Error::Fault(fault) => Ok(Self::Failed(fault)),
            other => Err(other),
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Proved | Self::Tested(_) => Outcome::Passed,
            Self::Undecided(_) => Outcome::Undecided,
            Self::Failed(_) => Outcome::Failed,
        }
    }
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        let findings = Report::default();
        Self { verdict, vectors: 0, is_exhaustive: false, findings, trace: None, waveform: None, frame: None }
    }
}

impl Judgement {
    /// The line that says how it has ended.
    pub fn summary(&self) -> String {
        let vectors = grouped(self.vectors);
        match &self.verdict {
            Verdict::Proved if self.is_exhaustive => {
                format!("PASSED: {vectors} vectors, exhaustive, and proved.")
            }
            Verdict::Proved => format!("PASSED: proved, and {vectors} vectors simulated."),
            Verdict::Tested(Unproved::Shell) => {
                format!(
                    "PASSED: {vectors} vectors. The design is proved; its hand-written shell was tested, and not proved."
                )
            }
            Verdict::Tested(Unproved::UnreachableInputs) => format!(
                "PASSED: {vectors} vectors. Every input that can arise was tried; those that cannot were tested, and not proved."
            ),
            Verdict::Undecided(open) => format!("UNDECIDED. {open}"),
            Verdict::Failed(fault) => format!("FAILED. {fault}"),
        }
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}{}", self.findings, self.summary())?;
        self.trace.iter().try_for_each(|trace| writeln!(out, "{trace}"))
    }
}

/// A judgement as scripts read it.
#[skip_serializing_none]
#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    findings: &'a Report,
    #[serde(flatten)]
    conclusion: Conclusion,
    vectors: u64,
    proved: bool,
    exhaustive: bool,
    /// What is still open.
    unchecked: Vec<&'a String>,
    failure: Option<&'a String>,
    trace: Option<&'a [Cycle]>,
}

impl Serialize for Judgement {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let fields = Fields {
            findings: &self.findings,
            conclusion: self.verdict.outcome().into(),
            vectors: self.vectors,
            proved: matches!(self.verdict, Verdict::Proved),
            exhaustive: self.is_exhaustive && self.verdict.outcome() == Outcome::Passed,
            unchecked: if let Verdict::Undecided(open) = &self.verdict { vec![open] } else { Vec::new() },
            failure: if let Verdict::Failed(fault) = &self.verdict { Some(fault) } else { None },
            trace: self.trace.as_ref().map(Trace::cycles),
        };
        fields.serialize(serializer)
    }
}
