//! Turns small games and automata into proven hardware.

mod designs;
mod error;
mod logic;
mod targets;
mod tools;
mod verify;

pub use error::{Error, Result};
pub use logic::{Builder, Circuit, Expr};
/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(110), failure_persistence: None, ..Config::default() }
}
