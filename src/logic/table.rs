//! Lookup tables.

use std::collections::BTreeMap;

/// A function given by listing it, as a ROM or a `case` statement holds it. It has a value at every address;
/// which of them matter is for a specification to say.
#[derive(Debug, PartialEq, Eq)]
pub struct Table {
    width: usize,
    /// The value at the addresses that have no row.
    rest: u128,
    /// Addresses in ascending order, with their values.
    rows: Vec<(u64, u128)>,
    notes: BTreeMap<u64, String>,
}

impl Table {
    /// A table of `width`-bit values, at most 128. Of two rows for one address, the first counts.
    pub fn new(width: usize, rest: u128, rows: impl IntoIterator<Item = (u64, u128)>) -> Self {
        let mut rows: Vec<(u64, u128)> = rows.into_iter().collect();
        rows.sort_by_key(|&(address, _)| address);
        rows.dedup_by_key(|&mut (address, _)| address);
        rows.retain(|&(_, value)| value != rest);
        Self { width, rest, rows, notes: BTreeMap::new() }
    }

    /// Gives each row a comment, which `note` makes from its address and its value.
    pub fn annotate(mut self, note: impl Fn(u64, u128) -> String) -> Self {
        self.notes = self.rows.iter().map(|&(address, value)| (address, note(address, value))).collect();
        self
    }

    pub fn get(&self, address: u64) -> u128 {
        // The row of an address has an index from `address - missing` to `address`. In a full table that leaves one
        // row to look at.
        let count = self.rows.len() as u64;
        let missing = self.rows.last().map_or(0, |&(last, _)| last - (count - 1));
        let first = address.saturating_sub(missing).min(count);
        let near = &self.rows[first as usize..address.saturating_add(1).min(count) as usize];
        near.binary_search_by_key(&address, |row| row.0).map_or(self.rest, |index| near[index].1)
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
