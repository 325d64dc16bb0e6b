//! Cells shared out among chips.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fixed::FixedPins;
use super::load::{Load, Neighbours};
use super::logic::{Logic, Role};
use super::sum::{Cell, Sums};
use crate::electronics::gal::Architecture;

/// What counts against a chip: each pin that it needs, and more so each that it lacks or that has a macrocell at work.
const COST_OF_A_PIN: usize = 10;
const COST_OF_EXCESS: usize = 30;
const COST_OF_A_MACROCELL: usize = 3;
/// What counts against an output or a register, times the square of the sums that a change passes through on its way there.
const COST_OF_DELAY: usize = 8;

/// The cells of each chip. A copy shares those that have not changed.
pub type Chips = Vec<Arc<Vec<Cell>>>;

/// What a partition must keep to.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub logic: &'a Logic,
    pub fixed: &'a FixedPins,
    pub architecture: Architecture,
}

#[derive(Clone)]
pub struct Partition {
    pub chips: Chips,
    /// One for each chip.
    pub usages: Vec<Usage>,
}

/// How much of a chip is taken, in the mode that suits it best.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub excess: usize,
    pub macrocells: usize,
    /// What annealing makes small.
    pub cost: usize,
}

impl Rules<'_> {
    /// No partition has fewer.
    pub fn least_chips(self) -> usize {
        let Self { logic, architecture, .. } = self;
        let values = logic.roots.iter().map(|root| root.value).collect_vec();
        let read = logic.graph.cone(&values);
        let inputs =
            read.ones().filter(|&node| logic.input_place(node).is_some() && !logic.is_pad(node)).count();
        let macrocells = logic.least_macrocells();
        let by_pins = (inputs + macrocells).div_ceil(architecture.pins() - 2);
        by_pins.max(macrocells.div_ceil(architecture.macrocells())).max(1)
    }

    fn usage(self, cells: &[Cell], neighbours: &Neighbours) -> Usage {
        let usages = Load::in_each_way(self, cells, neighbours).map(|load| {
            let (excess, macrocells) = (load.excess(), load.slots.len());
            let pins = load.choices.len() + load.second_pins(self.logic);
            let cost = COST_OF_A_PIN * pins + COST_OF_EXCESS * excess + COST_OF_A_MACROCELL * macrocells;
            Usage { excess, macrocells, cost }
        });
        usages.min_by_key(|usage| usage.excess).expect("some mode could serve")
    }
}

impl Partition {
    pub fn new(rules: Rules, chips: Chips) -> Self {
        let mut partition = Self { usages: Vec::new(), chips };
        partition.usages = (0..partition.chips.len()).map(|chip| partition.usage_of(rules, chip)).collect();
        partition
    }

    /// All on one chip, with no inner node but those that an enable or a reset needs; `None` if some sum is too large for that.
    pub fn flat(rules: Rules) -> Option<Self> {
        let logic = rules.logic;
        if logic.least_macrocells() > rules.architecture.macrocells() {
            return None;
        }
        let mut sums = Sums::new(logic, rules.architecture);
        let mut cells: Vec<Cell> =
            logic.roots.iter().map(|root| sums.flat_cell(root)).collect::<Option<_>>()?;
        for gate in
            cells.iter().flat_map(Cell::reads).filter(|&signal| logic.is_gate(signal)).unique().collect_vec()
        {
            cells.push(sums.inner_cell(gate, |_| false)?);
        }
        Some(Self::new(rules, vec![Arc::new(cells)]))
    }

    /// Fills one chip after another: with the widest cell that is left, and then with whichever adds least.
    pub fn packed(rules: Rules, mut left: Vec<Cell>) -> Self {
        let neighbours = Neighbours { is_alone: false, read: &|_| false };
        left.sort_by_key(|cell| cell.reads().count());
        let mut chips = Vec::new();
        while let Some(first) = left.pop() {
            let mut cells = vec![first];
            loop {
                let trials = left.iter().enumerate().rev().filter_map(|(place, cell)| {
                    cells.push(cell.clone());
                    let usage = rules.usage(&cells, &neighbours);
                    cells.pop();
                    (usage.excess == 0).then_some((usage.cost, place))
                });
                let Some((_, place)) = trials.min_by_key(|&(cost, _)| cost) else { break };
                cells.push(left.remove(place));
            }
            chips.push(Arc::new(cells));
        }
        Self::new(rules, chips)
    }

    /// The same with other `chips`, of which there are as many.
    pub fn changed_to(&self, rules: Rules, chips: Chips) -> Self {
        // Whether a register can drive a bus depends on what the other chips read.
        let all_may_differ = !rules.logic.pads.is_empty() && !rules.logic.starts.is_empty();
        let mut changed = Self { chips, usages: self.usages.clone() };
        for chip in 0..self.chips.len() {
            if all_may_differ || !Arc::ptr_eq(&self.chips[chip], &changed.chips[chip]) {
                changed.usages[chip] = changed.usage_of(rules, chip);
            }
        }
        changed
    }

    /// Does some `work` on one chip's cells, with what it must know of the other chips.
    pub fn with_neighbours<'a, T>(
        &'a self,
        chip: usize,
        work: impl FnOnce(&'a [Cell], &Neighbours) -> T,
    ) -> T {
        let others = || {
            self.chips
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != chip)
                .flat_map(|(_, cells)| cells.iter())
        };
        let read = |signal: usize| others().flat_map(Cell::reads).contains(&signal);
        work(&self.chips[chip], &Neighbours { is_alone: self.chips.len() == 1, read: &read })
    }

    fn usage_of(&self, rules: Rules, chip: usize) -> Usage {
        self.with_neighbours(chip, |cells, neighbours| rules.usage(cells, neighbours))
    }

    pub fn fits(&self) -> bool {
        self.usages.iter().all(|usage| usage.excess == 0)
    }

    pub fn macrocells(&self) -> usize {
        self.usages.iter().map(|usage| usage.macrocells).sum()
    }

    pub fn cost(&self) -> usize {
        self.usages.iter().map(|usage| usage.cost).sum()
    }

    /// Once the count of chips is settled, speed matters too.
    pub fn cost_with_delay(&self) -> usize {
        let ends = passes(cells_of(&self.chips)).filter(|(role, _)| role.gate().is_none());
        self.cost() + COST_OF_DELAY * ends.map(|(_, passes)| passes * passes).sum::<usize>()
    }

    /// The less, the better.
    pub fn rank(&self) -> (usize, usize) {
        (self.chips.len(), self.cost())
    }

    /// Says what does not fit, if anything.
    pub fn complaint(&self, rules: Rules) -> Option<String> {
        let chip = self.usages.iter().position(|usage| usage.excess > 0)?;
        self.with_neighbours(chip, |cells, neighbours| {
            Load::in_each_way(rules, cells, neighbours).min_by_key(Load::excess)?.complaint(rules)
        })
    }
}

pub fn cells_of(chips: &Chips) -> impl Iterator<Item = &Cell> {
    chips.iter().flat_map(|cells| cells.iter())
}

/// For each of the `cells`, the most sums that a change passes through on its way there, its own included.
pub fn passes<'a>(cells: impl Iterator<Item = &'a Cell>) -> impl Iterator<Item = (Role, usize)> {
    let mut by_gate: FxHashMap<usize, usize> = FxHashMap::default();
    // A gate reads only those with lower numbers.
    cells.sorted_by_key(|cell| cell.role.gate().unwrap_or(usize::MAX)).map(move |cell| {
        let passes = 1 + cell.reads().filter_map(|signal| by_gate.get(&signal)).max().unwrap_or(&0);
        by_gate.extend(cell.role.gate().map(|gate| (gate, passes)));
        (cell.role, passes)
    })
}
