//! The outside world: files on the disk, other programs, the cache and the clock.

pub mod cache;
pub mod file;
pub mod folder;
mod native;
pub mod process;
mod process_tree;
mod program;
mod scratch;
mod verilator;

pub use native::Native;
use scratch::Scratch;
