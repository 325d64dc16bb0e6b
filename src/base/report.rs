//! What a job has to say, for people and for scripts.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::value::RawValue;

use super::Error;

/// The result of a job, as text and as JSON. It displays as the text that the command line prints.
#[derive(Clone, Debug, Default)]
pub struct Report {
    text: String,
    /// Kept as JSON text, which holds integers of any size exactly.
    facts: BTreeMap<String, Box<RawValue>>,
    remarks: Vec<Remark>,
    outcome: Outcome,
    /// What has cut the job short, after it had something to say.
    pub(crate) error: Option<Error>,
}

/// A report as scripts read it.
#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    result: &'a Report,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// How a check has ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Passed,
    /// Nothing wrong was found, but not all was shown right.
    Undecided,
    Failed,
}

impl Outcome {
    pub fn passed_if(is_right: bool) -> Self {
        if is_right { Self::Passed } else { Self::Failed }
    }
}

/// An outcome as the fields of a result.
#[derive(Clone, Copy, Serialize)]
pub struct Conclusion {
    pub verdict: Outcome,
    passed: bool,
}

impl From<Outcome> for Conclusion {
    fn from(verdict: Outcome) -> Self {
        Self { verdict, passed: verdict == Outcome::Passed }
    }
}

/// Something said beside the result. The command line prints it on standard error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    /// A default that was chosen, or the like.
    Note(String),
    /// Something that may cost the user a weekend.
    Warning(String),
}

impl Report {
    /// The two views of a typed result: its text, and its fields as JSON.
    pub(crate) fn of(result: &(impl Serialize + fmt::Display)) -> Self {
        let mut report = Self::of_data(result);
        report.text = result.to_string();
        if !report.text.is_empty() && !report.text.ends_with('\n') {
            report.text.push('\n');
        }
        report
    }

    /// The same for a struct that has no text.
    pub(crate) fn of_data(data: &impl Serialize) -> Self {
        let json = serde_json::to_string(data).expect("a result is plain data");
        Self { facts: serde_json::from_str(&json).expect("a result is a struct"), ..Self::default() }
    }

    /// False if this is the report of a check that failed or stayed undecided.
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    /// Whether this is the report of a check that found nothing wrong, but could not show all to be right.
    pub fn is_undecided(&self) -> bool {
        self.outcome == Outcome::Undecided
    }

    /// The object that `--json` prints.
    pub fn json(&self) -> String {
        let warnings: Vec<&str> = self.remarks.iter().filter_map(Remark::warning).collect();
        let whole = Self::of_data(&Whole {
            result: self,
            warnings,
            error: self.error.as_ref().map(Error::to_string),
        });
        serde_json::to_string(&whole).expect("JSON values can be written")
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The report of a check that has ended so.
    pub(crate) fn ending(self, outcome: Outcome) -> Self {
        Self { outcome, ..self }
    }

    pub(crate) fn cut_short_by(self, error: Option<Error>) -> Self {
        Self { error, ..self }
    }

    /// Adds a line of prose, for a finding that has no figures.
    pub(crate) fn say(&mut self, line: impl AsRef<str>) -> &mut Self {
        self.text.extend([line.as_ref(), "\n"]);
        self
    }

    /// Adds the remarks that have not been made yet.
    pub(crate) fn remark(&mut self, remarks: impl IntoIterator<Item = Remark>) -> &mut Self {
        for remark in remarks {
            if !self.remarks.contains(&remark) {
                self.remarks.push(remark);
            }
        }
        self
    }

    pub(crate) fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    pub(crate) fn append(&mut self, other: Self) -> &mut Self {
        self.text += &other.text;
        self.facts.extend(other.facts);
        self.outcome = self.outcome.max(other.outcome);
        self.error = self.error.take().or(other.error);
        self.remark(other.remarks)
    }
}

impl From<Error> for Report {
    fn from(error: Error) -> Self {
        Self::default().cut_short_by(Some(error))
    }
}

/// A report is written as its fields, so that it can stand inside a larger result.
impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.facts.serialize(serializer)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Remark {
    fn warning(&self) -> Option<&str> {
        match self {
            Self::Warning(text) => Some(text),
            Self::Note(_) => None,
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Note(text) => write!(out, "note: {text}"),
            Self::Warning(text) => write!(out, "warning: {text}"),
        }
    }
}
