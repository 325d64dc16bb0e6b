//! What a command has to say, for people and for scripts.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// The result of a job. It displays as the text that the command line prints.
#[derive(Clone, Debug, Default)]
pub struct Report {
    text: String,
    /// Kept as JSON text, which holds integers of any size exactly.
    facts: BTreeMap<String, Box<RawValue>>,
}

impl Report {
    /// False if this is the report of a check that failed.
    pub fn passed(&self) -> bool {
        self.facts.get("passed").is_none_or(|passed| passed.get() != "false")
    }

    /// The object that `--json` prints.
    pub fn json(&self) -> String {
        serde_json::to_string(&self.facts).expect("JSON values can be written")
    }

    pub(crate) fn say(&mut self, line: impl AsRef<str>) -> &mut Self {
        self.text.extend([line.as_ref(), "\n"]);
        self
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.facts.insert(key.into(), to_raw_value(&value).unwrap_or_default());
        self
    }

    pub(crate) fn append(&mut self, other: Self) -> &mut Self {
        self.text += &other.text;
        self.facts.extend(other.facts);
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// A count with commas between its thousands.
pub fn grouped(count: impl TryInto<u64>) -> String {
    indicatif::HumanCount(count.try_into().unwrap_or(u64::MAX)).to_string()
}

pub fn warn(message: impl fmt::Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "warning: {message}");
}

pub fn note(message: impl fmt::Display) {
    let _ = writeln!(std::io::stderr(), "note: {message}");
}

/// Shows on standard error, if that is a terminal, that work goes on. It vanishes when dropped.
pub fn progress(what: &str, total: Option<u64>) -> ProgressBar {
    let layout = if total.is_some() {
        "{prefix} {wide_bar} {percent}% {elapsed}"
    } else {
        "{spinner} {prefix} {msg} {elapsed}"
    };
    let bar = total.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
    let style = ProgressStyle::with_template(layout).expect("the layout is valid");
    let bar = bar.with_style(style).with_prefix(what.to_owned()).with_finish(ProgressFinish::AndClear);
    if total.is_none() && !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(120));
    }
    bar
}
