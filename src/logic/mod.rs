//! Circuits, their evaluation and their minimisation. Nothing here does I/O or knows a design.

pub mod anneal;
mod circuit;
mod cover;
mod expr;
mod formula;
mod names;
mod netlist;
pub mod network;
mod table;
mod vectors;

pub use circuit::{Builder, Circuit, Instance, Item};
pub use cover::{Cube, cover};
pub use expr::{Binary, Expr, Op, Reduce};
pub use names::{Names, is_identifier};
pub use netlist::Netlist;
pub use table::Table;
pub use vectors::{Interface, Port, Vectors};

/// The width of the narrowest bus that holds every value up to `largest`; at least 1.
pub fn width_for(largest: usize) -> usize {
    (largest.max(1).ilog2() + 1) as usize
}

/// A word with its lowest `width` bits set.
pub fn mask(width: usize) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

/// Bit `index` of a little-endian string of words.
pub fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

/// Packs bits into words, the first bit lowest.
pub fn pack(bits: impl IntoIterator<Item = bool>) -> Vec<u64> {
    let mut words = Vec::new();
    for (index, set) in bits.into_iter().enumerate() {
        words.resize(index / 64 + 1, 0);
        words[index / 64] |= u64::from(set) << (index % 64);
    }
    words
}

/// The hexadecimal digits of a `width`-bit value, highest first.
pub fn hex(words: &[u64], width: usize) -> String {
    let digit = |at: usize| b"0123456789abcdef"[(words[at / 16] >> (at % 16 * 4) & 15) as usize] as char;
    (0..width.div_ceil(4)).rev().map(digit).collect()
}
