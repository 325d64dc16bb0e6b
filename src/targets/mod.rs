//! A [`Circuit`](crate::Circuit) in, files out. No target knows a design.

pub mod fpga;
pub mod rom;
#[cfg(feature = "rust-hdl")]
pub mod rust_hdl;
pub mod verilog;
pub mod wiring;
