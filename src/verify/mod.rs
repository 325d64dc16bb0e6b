//! Holding the files that users will burn, solder or flash against a specification.

pub mod audit;
pub mod bench;
pub mod bitstream;
mod certificate;
mod checker;
pub mod copper;

mod fault;
mod judge;
mod miter;
pub mod monitor;
mod netlist;
pub mod playout;
mod proof;
pub mod replay;
pub mod rom;

mod simulate;
pub mod terminal;
mod trace;
mod trials;
mod verdict;

pub use checker::{Checker, Coverage, QUICK, THOROUGH, require_right, require_right_to_build, runs_for};

pub use fault::Fault;
pub use judge::{Dut, Form, judge};
pub use netlist::Netlist;
pub use simulate::Task;
pub use trials::trials;
pub use verdict::{Judgement, Unproved, Verdict};
