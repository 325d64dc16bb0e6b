//! From text to a syntax tree. Only the modules that are used are parsed.

mod declaration;
mod expression;
mod item;
mod library;
mod number;
mod parser;
mod preprocess;
mod statement;
mod token;
pub mod tree;

pub use library::{Library, Span};
pub use number::Level;
pub use preprocess::Dialect;

/// A line of one of the files that are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line {
    /// The file's place among them.
    pub file: u32,
    pub number: u32,
}

/// Why the text cannot be read.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub line: Line,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, Box<Refusal>>;

/// Returns a [`Refusal`] with a formatted cause.
macro_rules! refuse {
    ($line:expr, $($cause:tt)*) => {
        return Err(Box::new($crate::hdl::syntax::Refusal { line: $line, cause: format!($($cause)*) }))
    };
}

pub(super) use refuse;
