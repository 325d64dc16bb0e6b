//! The three ways in which a job can end badly, each with its own exit code.

use std::fmt::Display;
use std::path::Path;

/// Why a job was not done. The message names the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A circuit gave a wrong answer. The command exits with 1.
    #[error("{0}")]
    Fault(String),
    /// An option, a file or a folder cannot be used. The command exits with 2.
    #[error("{0}")]
    Input(String),
    /// An outside program is missing or failed. The command exits with 3.
    #[error("{0}")]
    Tool(String),
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::Fault(_) => 1,
            Self::Input(_) => 2,
            Self::Tool(_) => 3,
        }
    }

    /// Says where bad input was met: `place: cause`.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            other => other,
        }
    }

    /// Adds the way out to a complaint about bad input.
    pub(crate) fn hint(self, way_out: impl Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{cause}; {way_out}")),
            other => other,
        }
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| {
            Self::Input(format!(
                "cannot write {}: {cause}; choose a place that you may write to and that has room",
                path.display()
            ))
        }
    }
}

/// An [`Error::Input`] with a formatted message.
macro_rules! bad {
    ($($message:tt)*) => { $crate::error::Error::Input(format!($($message)*)) };
}

/// Returns an [`Error::Input`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad!($($message)*));
        }
    };
}

pub(crate) use {bad, require};
