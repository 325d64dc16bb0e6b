//! Finite automata as transformation semigroups, and their Krohn-Rhodes decomposition by holonomy.

mod automaton;
mod cascade;
mod dense;
pub mod elements;
pub mod group;
mod holonomy;
mod interner;
mod limits;
mod skeleton;
mod structure;
mod subsets;
#[cfg(test)]
mod tests;

pub use automaton::{Automaton, State};
pub use cascade::{Action, Cascade, Coordinates};
pub use holonomy::{Holonomy, holonomy_groups};
pub use interner::Id;
pub use limits::{Budget, Limits};
pub use skeleton::{Class, Images, Skeleton, TOP};
