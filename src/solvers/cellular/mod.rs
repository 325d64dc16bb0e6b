//! One-dimensional cellular automata.

mod blocks;
pub mod diagram;
mod future;
mod kernel;
pub mod patterns;
mod row;
mod rule;
pub mod search;
#[cfg(test)]
mod tests;
mod world;

pub use future::{FARTHEST, Future, affordable};
pub use row::Row;
pub use rule::{Larsson, Rule};
pub use world::{Edge, Line, Span, World, advance};

/// The most cells in a row.
pub const WIDEST_ROW: usize = 1 << 27;
