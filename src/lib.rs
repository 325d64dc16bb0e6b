//! Turns small games and automata into proven hardware: readable Verilog, EPROM images, 74HCT wiring and
//! FPGA bitstreams, each read back and checked against software.
//!
//! Make a [`Design`] from a closure, from a [`Circuit`] or from a built-in design, write its files, and verify
//! them:
//!
//! ```
//! use ludogate::Design;
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let squares = Design::from_fn("squares", 4, 8, |n| Some((n * n).into()))?;
//! squares.rom(Some("28C256"), folder)?;
//! assert!(squares.verify(folder)?.passed());
//! # Ok::<(), ludogate::Error>(())
//! ```
//!
//! Without the default feature `cli` it touches no disk and runs no program, and offers [`Design::files`].
//! With the feature `rust-hdl`, `Block` puts any clockless circuit into a rust-hdl design.

// Without the command line, nothing calls the designs that only it names.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod base;
#[cfg(feature = "cli")]
mod cli;
mod designs;
mod electronics;
#[cfg(test)]
mod examples;

mod fitter;
mod formats;
#[cfg(test)]
mod fuzz;
mod hdl;
mod host;
mod logic;
mod mapper;
mod minimize;
mod prover;
mod shells;
mod solvers;
mod spec;
mod targets;
#[cfg(feature = "cli")]
mod tools;
mod verbs;
mod verify;
mod web;

pub use api::{Design, Product, solve};
pub use base::{Error, Refusal, Report, Result};
#[cfg(feature = "cli")]
pub use cli::main;
pub use logic::{Builder, Circuit, Expr};
pub use shells::Io;
pub use solvers::game::rules::{Board, Outcome, Rules, Side};
#[cfg(feature = "rust-hdl")]
pub use targets::rust_hdl::Block;
pub use targets::wiring::Style;
#[doc(hidden)]
pub use web::Session;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(110), failure_persistence: None, ..Config::default() }
}
