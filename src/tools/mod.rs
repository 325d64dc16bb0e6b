//! The outside world: files on the disk, other programs, the cache and the clock.

pub mod cache;
pub mod folder;
mod native;
pub mod process;
mod program;
mod scratch;
mod verilator;

pub use native::Native;
use scratch::Scratch;
