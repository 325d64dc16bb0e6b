//! Holding the files that users will burn, solder or flash against a specification.

pub mod audit;
pub mod bench;
pub mod bitstream;
mod certificate;
mod checker;
pub mod copper;
mod device;
mod fault;
mod judge;
pub mod monitor;
pub mod playout;
mod proof;
pub mod replay;
pub mod rom;

pub mod terminal;
mod trials;
mod verdict;

pub use checker::{Checker, Coverage, QUICK, THOROUGH, require_right, require_right_to_build, runs_for};
pub use device::Device;
pub use fault::Fault;
pub use judge::{Dut, Form, Task, judge};
pub use trials::trials;
pub use verdict::{Judgement, Verdict};
