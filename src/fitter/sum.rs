//! Signals as sums of products of other signals, and the cells that are made of those.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::collapse::Limits;
use super::logic::{Cone, Logic, Role, Root};
use crate::electronics::gal::Architecture;
use crate::logic::Literal;
use crate::minimize::{CareSets, Cube};

/// A signal as a function of the leaves of a cut.
pub struct Sum {
    pub root: Literal,
    /// Where any value will do. It is used only if it can be worked out from the `leaves`.
    pub dont_care: Literal,
    pub uses_dont_care: bool,
    pub gates: Vec<usize>,
    pub leaves: Vec<usize>,
    /// The leaves that the sum's products read.
    pub reads: Vec<usize>,
    /// The products of the signal and those of its complement, where they are few enough. Input `n` of a cube is leaf `n`.
    pub covers: [Option<Vec<Cube>>; 2],
}

/// What one macrocell computes.
#[derive(Clone)]
pub struct Cell {
    pub role: Role,
    pub value: Arc<Sum>,
    /// An output's enable, or a register's asynchronous reset. It is one product.
    pub control: Option<Arc<Sum>>,
}

/// Works out sums that fit a macrocell, each only once.
pub struct Sums<'a> {
    logic: &'a Logic,
    architecture: Architecture,
    pub limits: Limits,
    /// About the microseconds that have been spent.
    pub work: u64,
    /// The nodes of the circuit's outputs and next states. Their flat sums are worth a search for the fewest products.
    root_nodes: FxHashSet<usize>,
    /// By the root, the don't-care and the leaves.
    known: FxHashMap<(Literal, Literal, Vec<usize>), Option<Arc<Sum>>>,
}

impl Sum {
    /// The signal that it merely repeats, with whether it inverts that.
    pub fn copied(&self) -> Option<(usize, bool)> {
        let (&[signal], Some([cube])) = (&self.reads[..], self.covers[0].as_deref()) else { return None };
        Some((signal, cube.value == 0))
    }

    pub fn terms(&self, is_inverted: bool) -> Option<usize> {
        self.covers[usize::from(is_inverted)].as_ref().map(Vec::len)
    }

    pub fn care_sets(&self, logic: &Logic) -> CareSets {
        logic.care_sets(
            self.root,
            if self.uses_dont_care { self.dont_care } else { Literal::FALSE },
            &self.leaves,
        )
    }

    /// The signals that one of its cubes reads, each with its level.
    pub fn factors(&self, cube: Cube) -> impl Iterator<Item = (usize, bool)> {
        cube.literals().map(|(place, level)| (self.leaves[place], level))
    }

    /// The factors of a sum that is one product.
    pub fn only_product(&self) -> impl Iterator<Item = (usize, bool)> {
        self.covers[0].iter().flatten().flat_map(|&cube| self.factors(cube))
    }
}

impl Cell {
    pub fn sums(&self) -> impl Iterator<Item = &Arc<Sum>> {
        [&self.value].into_iter().chain(&self.control)
    }

    pub fn reads(&self) -> impl Iterator<Item = usize> {
        self.sums().flat_map(|sum| &sum.reads).copied()
    }

    pub fn is_registered(&self) -> bool {
        matches!(self.role, Role::Register(_))
    }

    /// The polarity that the sum must have, if it has no choice: `true` for the complement. A 22V10's flip-flop comes
    /// up as 0, so a register that starts at 1 stores its complement.
    pub fn forced_polarity(&self, logic: &Logic, architecture: Architecture) -> Option<bool> {
        match self.role {
            Role::Register(index) if architecture == Architecture::V10 => logic.starts[index],
            _ => None,
        }
    }

    /// The fewest products that it needs; `None` if they are too many.
    pub fn terms(&self, logic: &Logic, architecture: Architecture) -> Option<usize> {
        match self.forced_polarity(logic, architecture) {
            Some(is_inverted) => self.value.terms(is_inverted),
            None => [false, true].into_iter().filter_map(|is_inverted| self.value.terms(is_inverted)).min(),
        }
    }
}

impl<'a> Sums<'a> {
    pub fn new(logic: &'a Logic, architecture: Architecture) -> Self {
        let root_nodes = logic.roots.iter().map(|root| root.value.node()).collect();
        Self {
            logic,
            architecture,
            limits: Limits::of(architecture),
            work: 0,
            root_nodes,
            known: FxHashMap::default(),
        }
    }

    /// The cell of a root straight from the sources, if that fits. Its control is left to an inner node unless it is one product.
    pub fn flat_cell(&mut self, root: &Root) -> Option<Cell> {
        self.cell(root, |_| false)
    }

    /// The same with its value cut at the nodes for which `is_leaf` holds.
    pub fn cell(&mut self, root: &Root, is_leaf: impl Fn(usize) -> bool) -> Option<Cell> {
        let value = self.sum(root.value, root.dont_care, is_leaf)?;
        let control = root.control.map(|control| {
            let flat = self.sum(control, Literal::FALSE, |_| false).filter(|sum| sum.terms(false) == Some(1));
            flat.or_else(|| self.sum(control, Literal::FALSE, |_| true)).expect("one signal is one product")
        });
        self.fitting(Cell { role: root.role, value, control })
    }

    /// The cell of a gate, cut at the other nodes for which `is_leaf` holds. That of a reset is always flat.
    pub fn inner_cell(&mut self, gate: usize, is_leaf: impl Fn(usize) -> bool) -> Option<Cell> {
        let is_reset = self.logic.is_reset(gate);
        let value =
            self.sum(Literal::of(gate), Literal::FALSE, |node| node != gate && !is_reset && is_leaf(node))?;
        Some(Cell { role: Role::Inner(gate), value, control: None })
    }

    /// A cell that no longer reads the `inner` cell, since it has taken in the logic of that.
    pub fn collapsed(&mut self, cell: &Cell, inner: &Cell) -> Option<Cell> {
        let gate = inner.value.root.node();
        self.recut(
            cell,
            |sum| sum.leaves.contains(&gate),
            |sum, node| node != gate && (sum.leaves.contains(&node) || inner.value.leaves.contains(&node)),
        )
    }

    /// A cell that reads one of its gates from outside.
    pub fn split(&mut self, cell: &Cell, gate: usize) -> Option<Cell> {
        self.recut(
            cell,
            |sum| sum.gates.binary_search(&gate).is_ok(),
            |sum, node| node == gate || sum.leaves.contains(&node),
        )
    }

    /// A cell with other leaves for each sum that `is_affected`; `None` if it then does not fit, or would change a reset.
    fn recut(
        &mut self,
        cell: &Cell,
        is_affected: impl Fn(&Sum) -> bool,
        is_leaf: impl Fn(&Sum, usize) -> bool,
    ) -> Option<Cell> {
        let mut recut = cell.clone();
        if is_affected(&cell.value) {
            let own = &cell.value;
            recut.value = match cell.role {
                Role::Inner(gate) => self.inner_cell(gate, |node| is_leaf(own, node))?.value,
                _ => self.sum(own.root, own.dont_care, |node| is_leaf(own, node))?,
            };
        }
        if let Some(own) = cell.control.as_ref().filter(|own| is_affected(own)) {
            let control = self.sum(own.root, Literal::FALSE, |node| is_leaf(own, node));
            recut.control = Some(control.filter(|sum| sum.terms(false) == Some(1) && !cell.is_registered())?);
        }
        self.fitting(recut)
    }

    fn fitting(&self, cell: Cell) -> Option<Cell> {
        cell.terms(self.logic, self.architecture).map(|_| cell)
    }

    fn sum(
        &mut self,
        root: Literal,
        dont_care: Literal,
        is_leaf: impl Fn(usize) -> bool,
    ) -> Option<Arc<Sum>> {
        let logic = self.logic;
        let mut cone = logic.cone(&[root], is_leaf, self.limits.reads)?;
        self.work += 1 + cone.gates.len() as u64 / 16;
        let is_flat = cone.leaves.iter().all(|&leaf| !logic.is_gate(leaf));
        let wider = (is_flat && dont_care != Literal::FALSE)
            .then(|| logic.cone(&[root, dont_care], |_| false, self.limits.reads));
        let uses_dont_care = wider.flatten().map(|wider| cone.leaves = wider.leaves).is_some();

        let key = (root, dont_care, cone.leaves.clone());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let Cone { gates, leaves } = cone;
        self.work += 10 + ((gates.len() as u64 + 600) << leaves.len() >> 17) + 4 * leaves.len() as u64;
        let sum =
            Sum { root, dont_care, uses_dont_care, gates, leaves, reads: Vec::new(), covers: [None, None] };
        let sum = self.covered(sum, is_flat).map(Arc::new);
        self.known.insert(key, sum.clone());
        sum
    }

    /// A sum with its products; `None` if they are too many in both polarities.
    fn covered(&self, mut sum: Sum, is_flat: bool) -> Option<Sum> {
        let (function, node, limit) = (sum.care_sets(self.logic), sum.root.node(), self.limits.terms);
        let covers = [false, true].map(|is_inverted| {
            let function = function.clone().inverted_if(is_inverted);
            match is_flat {
                true if self.logic.is_gate(node) && self.logic.is_reset(node) => {
                    function.hazard_free(u32::MAX, limit)
                }
                true if self.root_nodes.contains(&node) => function.smallest(limit),
                _ => function.irredundant(limit),
            }
        });
        // With don't-cares the two may read different leaves. The shorter decides.
        let support = |cubes: &Vec<Cube>| cubes.iter().fold(0, |support, cube| support | cube.care);
        let read =
            support(covers.iter().flatten().min_by_key(|cubes| (cubes.len(), support(cubes).count_ones()))?);
        sum.covers = covers.map(|cubes| cubes.filter(|cubes| support(cubes) & !read == 0));
        sum.reads = sum.factors(Cube { care: read, value: 0 }).map(|(leaf, _)| leaf).collect_vec();
        Some(sum)
    }
}
