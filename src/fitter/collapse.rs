//! A first set of cells: each gate starts as one, and is collapsed into those that read it while they still fit.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::logic::{Logic, Role};
use super::sum::{Cell, Sums};
use crate::base::{Result, invalid};
use crate::electronics::gal::Architecture;

/// In each round, a collapse may add so many products and signals in all.
const GROWTHS: [isize; 6] = [-1, 1, 4, 10, 24, isize::MAX];

/// The most that one sum may have.
#[derive(Clone, Copy)]
pub struct Limits {
    pub terms: usize,
    pub reads: usize,
}

impl Limits {
    pub fn of(architecture: Architecture) -> Self {
        let reads = match architecture {
            Architecture::V8 => 16,
            Architecture::V10 => 21,
        };
        Self { terms: architecture.most_terms(), reads }
    }

    /// Large cells are few, but small ones share a chip more easily.
    pub fn for_starts(architecture: Architecture) -> Vec<Self> {
        let limits: &[(usize, usize)] = match architecture {
            Architecture::V8 => &[(7, 14), (7, 8)],
            Architecture::V10 => &[(16, 18), (12, 13), (10, 9)],
        };
        limits.iter().map(|&(terms, reads)| Self { terms, reads }).collect()
    }
}

struct Network<'a> {
    logic: &'a Logic,
    architecture: Architecture,
    sums: Sums<'a>,
    cells: BTreeMap<Role, Cell>,
    /// For each gate, the cells that have it as a leaf.
    readers: BTreeMap<usize, BTreeSet<Role>>,
}

/// Cells for all of the logic. Those that are not flat keep within the `limits`.
pub fn cells(logic: &Logic, architecture: Architecture, limits: Limits) -> Result<Vec<Cell>> {
    let sums = Sums::new(logic, architecture);
    let mut network = Network { logic, architecture, sums, cells: BTreeMap::new(), readers: BTreeMap::new() };
    for root in &logic.roots {
        let flat = network.sums.flat_cell(root).filter(|cell| cell.value.reads.len() <= limits.reads);
        let cell = flat.or_else(|| network.sums.cell(root, |_| true)).expect("one signal is one product");
        network.add_with_its_gates(cell)?;
    }
    network.sums = Sums::new(logic, architecture);
    network.sums.limits = limits;
    for most_growth in GROWTHS {
        while network
            .readers
            .keys()
            .copied()
            .collect_vec()
            .into_iter()
            .filter(|&gate| network.collapse(gate, most_growth))
            .count()
            > 0
        {}
    }
    Ok(without_unread(network.cells.into_values().collect()))
}

fn without_unread(mut cells: Vec<Cell>) -> Vec<Cell> {
    loop {
        let read: BTreeSet<usize> = cells.iter().flat_map(Cell::reads).collect();
        if cells
            .extract_if(.., |cell| matches!(cell.role, Role::Inner(gate) if !read.contains(&gate)))
            .count()
            == 0
        {
            return cells;
        }
    }
}

impl Network<'_> {
    fn add_with_its_gates(&mut self, cell: Cell) -> Result<()> {
        let mut pending = vec![cell];
        while let Some(cell) = pending.pop() {
            for gate in self
                .gates_under(&cell)
                .into_iter()
                .filter(|gate| !self.readers.contains_key(gate))
                .collect_vec()
            {
                pending.push(self.sums.inner_cell(gate, |_| true).ok_or_else(|| {
                    invalid!(
                        "an asynchronous reset needs more than the {} product terms of one pin to be free of glitches; take it from an input or from a register of its own",
                        self.sums.limits.terms
                    )
                })?);
            }
            self.insert(cell);
        }
        Ok(())
    }

    /// The leaves of a cell that are gates.
    fn gates_under(&self, cell: &Cell) -> Vec<usize> {
        cell.sums()
            .flat_map(|sum| &sum.leaves)
            .copied()
            .filter(|&leaf| self.logic.is_gate(leaf))
            .unique()
            .collect()
    }

    fn insert(&mut self, cell: Cell) {
        for gate in self.gates_under(&cell) {
            self.readers.entry(gate).or_default().insert(cell.role);
        }
        self.cells.insert(cell.role, cell);
    }

    fn remove(&mut self, role: Role) {
        let cell = self.cells.remove(&role).expect("the cell is in the network");
        for gate in self.gates_under(&cell) {
            self.readers.entry(gate).or_default().remove(&role);
        }
    }

    fn size(&self, cell: &Cell) -> isize {
        (cell.reads().count() + cell.terms(self.logic, self.architecture).unwrap_or_default()) as isize
    }

    /// Collapses a gate's cell into all that read it, unless they would not fit or would grow by more than `most_growth`.
    fn collapse(&mut self, gate: usize, most_growth: isize) -> bool {
        let inner = &self.cells[&Role::Inner(gate)];
        let readers = self.readers[&gate].iter().map(|role| &self.cells[role]);
        let collapsed: Option<Vec<Cell>> =
            readers.clone().map(|reader| self.sums.collapsed(reader, inner)).collect();
        let Some(collapsed) = collapsed else { return false };
        let before: isize = readers.chain([inner]).map(|cell| self.size(cell)).sum();
        let after: isize = collapsed.iter().map(|cell| self.size(cell)).sum();
        if after - before > most_growth {
            return false;
        }
        self.remove(Role::Inner(gate));
        for cell in collapsed {
            self.remove(cell.role);
            self.insert(cell);
        }
        self.readers.remove(&gate);
        true
    }
}
