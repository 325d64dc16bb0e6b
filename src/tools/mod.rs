//! The outside world: other programs, the cache, users' files and output folders.

pub mod cache;
pub mod files;
pub mod folder;
pub mod icarus;
pub mod manifest;
pub mod process;
pub mod program;
mod scratch;
pub mod source;
pub mod verilator;
pub mod yosys;

pub use scratch::Scratch;
use sha2::{Digest, Sha256};

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
