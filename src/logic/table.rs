//! Lookup tables.

use std::collections::BTreeMap;

/// A function given by listing it. Addresses that are not listed give `rest`, which is how a design
/// says that it does not care: all ones there leave a ROM erased.
#[derive(Debug)]
pub struct Table {
    width: usize,
    rest: u128,
    /// Sorted by address.
    rows: Vec<(u64, u128)>,
    notes: BTreeMap<u64, String>,
}

impl Table {
    /// A table of `width`-bit values, at most 128. Of two rows for one address, the first counts.
    pub fn new(width: usize, rest: u128, rows: impl IntoIterator<Item = (u64, u128)>) -> Self {
        let mut rows: Vec<(u64, u128)> = rows.into_iter().filter(|&(_, value)| value != rest).collect();
        rows.sort_by_key(|&(address, _)| address);
        rows.dedup_by_key(|&mut (address, _)| address);
        Self { width, rest, rows, notes: BTreeMap::new() }
    }

    /// The value of an erased ROM.
    pub fn erased(width: usize) -> u128 {
        u128::MAX >> (128 - width)
    }

    /// Gives each row a comment, from its address and value.
    pub fn annotate(mut self, note: impl Fn(u64, u128) -> String) -> Self {
        self.notes = self.rows.iter().map(|&(address, value)| (address, note(address, value))).collect();
        self
    }

    pub fn get(&self, address: u64) -> u128 {
        // A row lies no further from its address than there are rows missing, so a full table needs no search.
        let count = self.rows.len() as u64;
        let missing = self.rows.last().map_or(0, |row| row.0 + 1 - count);
        let near = &self.rows
            [address.saturating_sub(missing).min(count) as usize..(address + 1).min(count) as usize];
        near.binary_search_by_key(&address, |row| row.0).map_or(self.rest, |at| near[at].1)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn rest(&self) -> u128 {
        self.rest
    }

    pub fn rows(&self) -> &[(u64, u128)] {
        &self.rows
    }

    pub fn note(&self, address: u64) -> Option<&str> {
        self.notes.get(&address).map(String::as_str)
    }
}
