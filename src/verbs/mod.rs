//! The verbs that every design has, written once for all designs and all targets.

mod account;
pub mod audit;
pub mod grade;
mod make;
pub mod stored;
pub mod verify;

pub use make::{Built, Output, make};
