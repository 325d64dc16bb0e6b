//! Holding the files that users will burn, solder or flash against a specification.

pub mod audit;
pub mod bench;
pub mod bitstream;
mod checker;
pub mod copper;
mod damage;
mod fault;
pub mod fuses;
mod judge;
mod miter;
pub mod monitor;
mod netlist;
mod proof;
pub mod replay;
pub mod rom;
mod second_reading;
mod simulate;
pub mod terminal;
mod trace;
pub mod vendor_cells;
mod verdict;

pub use checker::{
    Checker, Coverage, QUICK, THOROUGH, require_right, require_right_to_build, runs_for, trials,
};
pub use fault::Fault;
pub use judge::{Dut, Form, judge};
pub use netlist::Netlist;
pub use proof::is_quickly_proved;
pub use second_reading::confirm_reading;
pub use simulate::Task;
pub use verdict::{Judgement, Unproved, Verdict};
