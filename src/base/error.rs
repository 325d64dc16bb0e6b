//! The ways in which a job can end badly.

use std::fmt::Display;
use std::io;
use std::ops::{Deref, RangeInclusive};
use std::path::Path;

use itertools::Itertools;

use super::text::{grouped, nearest};

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a job was not done. The message names the cause and, where there is one, the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A circuit gave a wrong answer. The command exits with 1.
    #[error("{0}")]
    Fault(String),
    /// An option, a file or a folder cannot be used. The command exits with 2.
    #[error("{0}")]
    Input(Refusal),
    /// An outside program is missing or failed. The command exits with 3.
    #[error("{0}")]
    Tool(String),
}

/// The message of an [`Error::Input`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    message: String,
    /// Whether the cause is a `Shortage`, to which a design can add how it is made smaller.
    is_shortage: bool,
}

impl Deref for Refusal {
    type Target = str;

    fn deref(&self) -> &str {
        &self.message
    }
}

/// A design needs more than a chip or a board has.
#[derive(Debug, thiserror::Error)]
pub enum Shortage {
    #[error("this needs {} {resource}, but {holder} has {available}", grouped(*.needed))]
    Room { needed: usize, resource: &'static str, holder: String, available: usize },
    #[error("this needs {} {resource}, and the limit is {}", grouped(*.needed), grouped(*.limit))]
    Limit { needed: usize, resource: &'static str, limit: usize },
    #[error("as logic the table needs over {0} product terms, which is the limit")]
    TooManyTerms(usize),
    #[error("this runs at up to {top_mhz} MHz, but the {board}'s clock is {clock_mhz} MHz")]
    Speed { top_mhz: f64, board: String, clock_mhz: f64 },
}

impl From<Shortage> for Error {
    fn from(shortage: Shortage) -> Self {
        Self::Input(Refusal { message: shortage.to_string(), is_shortage: true })
    }
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Input(Refusal { message: message.into(), is_shortage: false })
    }

    pub(crate) fn fault(fault: impl Display) -> Self {
        Self::Fault(fault.to_string())
    }

    /// Refuses a `name` that is none of the `known` names of its `kind`.
    pub(crate) fn unknown(kind: &str, name: &str, known: impl IntoIterator<Item = impl Display>) -> Self {
        let known = known.into_iter().map(|name| name.to_string()).collect_vec();
        let guess =
            nearest(name, &known).map(|nearest| format!(" (did you mean {nearest}?)")).unwrap_or_default();
        Self::invalid(format!("unknown {kind} {name:?}{guess}; choose from {}", known.join(", ")))
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::invalid(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        const WAY_OUT: &str = "choose a place that you may write to and that has room";
        move |cause| Self::invalid(format!("cannot write {}: {cause}; {WAY_OUT}", path.display()))
    }

    /// Says where bad input was met. Other errors stay as they are.
    pub(crate) fn at(self, place: impl Display) -> Self {
        self.reworded(|message| format!("{place}: {message}"))
    }

    /// Puts another complaint about the same input on a line before this one. Other errors stay as they are.
    pub(crate) fn after(self, complaint: impl Display) -> Self {
        self.reworded(|message| format!("{complaint}.\n{message}"))
    }

    pub(crate) fn on_line(self, number: usize) -> Self {
        self.at(format_args!("line {number}"))
    }

    /// Adds the way out to a complaint about bad input. Other errors stay as they are.
    pub(crate) fn hint(self, way_out: impl Display) -> Self {
        self.reworded(|message| format!("{message}; {way_out}"))
    }

    pub(crate) fn is_too_large(&self) -> bool {
        matches!(self, Self::Input(refusal) if refusal.is_shortage)
    }

    fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        if let Self::Input(refusal) = &mut self {
            refusal.message = reword(&refusal.message);
        }
        self
    }
}

/// `value`, if it lies in `range`. `what` names it in the complaint.
pub fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(format!("{what} must be from {} to {}, not {value}", range.start(), range.end())))
}

/// A [`Error::Input`] with a formatted message.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::base::Error::invalid(format!($($message)*)) };
}

/// Returns a [`Error::Input`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::base::invalid!($($message)*));
        }
    };
}

pub(crate) use {invalid, require};
