//! Simulating the files that users will burn or flash, and judging them by the rules.

pub mod audit;
mod exam;
pub mod fpga;
pub mod rom;
pub mod terminal;
pub mod verilator;
pub mod wiring;

pub use exam::{Device, Exam, Judge, Recorder, Subject, THOROUGH, examine, rehearse};
