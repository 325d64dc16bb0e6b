//! Doing without one chip after another. The cells of the emptiest go to the others, and random changes then wear off the overload.

use std::sync::Arc;

use itertools::Itertools;

use super::logic::Role;
use super::partition::{Chips, Partition, Rules, cells_of};
use super::sum::{Cell, Sums};
use crate::base::Rng;

/// One unit of effort, in the units of [`Sums::work`]. A try at one chip fewer gets the whole effort.
const WORK_IN_AN_EFFORT: u64 = 100_000;
/// No such try is begun once so many times the effort has been spent.
const MOST_EFFORTS: u64 = 5;
/// A start that does not fit gets up to so many more chips.
const MOST_SPARE_CHIPS: usize = 3;
/// A try cools so many times from the first temperature to the second. They are in the units of a partition's cost.
const COOLINGS: u64 = 3;
const TEMPERATURES: [f64; 2] = [10.0, 4.0];

struct Annealer<'a> {
    rules: Rules<'a>,
    sums: Sums<'a>,
    rng: Rng,
}

/// Anneals from a `start`, and gives the partition with the fewest chips that fits. If none fits, it gives one that
/// does not.
pub fn fewest_chips(rules: Rules, start: Partition, effort: u32) -> Partition {
    let mut annealer =
        Annealer { rules, sums: Sums::new(rules.logic, rules.architecture), rng: Rng::with_seed(1) };
    let budget = u64::from(effort) * WORK_IN_AN_EFFORT;
    let mut best = annealer.made_to_fit(start, budget.max(WORK_IN_AN_EFFORT) / 4);
    if !best.fits() {
        return best;
    }
    let least = rules.least_chips();
    while best.chips.len() > least && annealer.sums.work < MOST_EFFORTS * budget {
        let crowded = annealer.without_a_chip(&best);
        match annealer.annealed_to_fit(crowded, budget) {
            smaller if smaller.fits() => best = smaller,
            _ => break,
        }
    }
    annealer.polished(best, budget / 4)
}

impl Annealer<'_> {
    /// Gives a start empty chips until it fits, with so much `work` for each.
    fn made_to_fit(&mut self, start: Partition, work: u64) -> Partition {
        let mut partition = self.annealed_to_fit(start, work);
        for _ in 0..MOST_SPARE_CHIPS {
            if !partition.fits() {
                partition.chips.push(Arc::default());
                partition = self.annealed_to_fit(Partition::new(self.rules, partition.chips), work);
            }
        }
        partition
    }

    fn without_a_chip(&mut self, partition: &Partition) -> Partition {
        let mut chips = partition.chips.clone();
        let emptiest =
            partition.usages.iter().position_min_by_key(|usage| usage.cost).expect("there is a chip");
        let unassigned = chips.remove(emptiest);
        let mut smaller = Partition::new(self.rules, chips);
        for cell in unassigned.iter() {
            let trials = (0..smaller.chips.len()).map(|chip| {
                let mut chips = smaller.chips.clone();
                Arc::make_mut(&mut chips[chip]).push(cell.clone());
                smaller.changed_to(self.rules, chips)
            });
            smaller = trials.min_by_key(Partition::cost).expect("there is another chip");
        }
        smaller
    }

    /// Anneals until the partition fits, or so much `work` has been done.
    fn annealed_to_fit(&mut self, mut partition: Partition, work: u64) -> Partition {
        let [hot, cold] = TEMPERATURES;
        let start = self.sums.work;
        while !partition.fits() && self.sums.work < start + work {
            let share = ((self.sums.work - start) * COOLINGS % work) as f64 / work as f64;
            let allowance = self.allowance(hot + (cold - hot) * share);
            if let Some(next) =
                self.neighbour(&partition).filter(|next| next.cost() <= partition.cost() + allowance)
            {
                partition = next;
            }
        }
        partition
    }

    /// Anneals among the partitions that fit, for short ways from pin to pin and few inner nodes.
    fn polished(&mut self, mut partition: Partition, work: u64) -> Partition {
        let mut cost = partition.cost_with_delay();
        let mut best = (cost, partition.clone());
        let end = self.sums.work + work;

        while self.sums.work < end {
            let allowance = self.allowance(TEMPERATURES[0] * (end - self.sums.work) as f64 / work as f64);
            let Some(next) = self.neighbour(&partition).filter(Partition::fits) else { continue };
            self.sums.work += next.macrocells() as u64 / 4;
            let next_cost = next.cost_with_delay();
            if next_cost <= cost + allowance {
                (partition, cost) = (next, next_cost);
            }
            if cost < best.0 {
                best = (cost, partition.clone());
            }
        }
        let (_, Partition { mut chips, .. }) = best;
        chips.retain(|cells| !cells.is_empty());
        Partition::new(self.rules, chips)
    }

    /// By how much the next change may add to the cost, by Metropolis's rule.
    fn allowance(&mut self, temperature: f64) -> usize {
        (-temperature * (1.0 - self.rng.f64()).ln()) as usize
    }

    /// The partition after one random change; `None` if that cannot be made.
    fn neighbour(&mut self, partition: &Partition) -> Option<Partition> {
        let count = partition.chips.len();
        self.sums.work += 1;
        let overloaded = partition.usages.iter().positions(|usage| usage.excess > 0).collect_vec();
        let chip = self
            .rng
            .choice(overloaded)
            .filter(|_| self.rng.u8(..3) == 0)
            .unwrap_or_else(|| self.rng.usize(..count));
        let cell = self.rng.choice(partition.chips[chip].iter())?;
        let chips = match self.rng.u8(..5) {
            0 => self.collapse(&partition.chips, cell)?,
            1 => self.split(&partition.chips, chip, cell)?,
            2 => {
                let chips = self.split(&partition.chips, chip, cell)?;
                let rewritten = chips[chip].iter().find(|own| own.role == cell.role)?;
                self.collapse(&chips, rewritten)?
            }
            _ if count > 1 => self.exchange(partition, chip, cell),
            _ => return None,
        };
        self.sums.work += 5 + count as u64 / 4;
        Some(partition.changed_to(self.rules, chips))
    }

    /// Moves a cell to another chip, perhaps in exchange for one from there.
    fn exchange(&mut self, partition: &Partition, from: usize, cell: &Cell) -> Chips {
        let mut chips = partition.chips.clone();
        let to = (from + self.rng.usize(1..chips.len())) % chips.len();
        let other = self.rng.choice(partition.chips[to].iter()).filter(|_| self.rng.bool());
        let going = self.take_with_its_twins(&mut chips[from], cell);
        let coming = other.map(|other| self.take_with_its_twins(&mut chips[to], other));
        Arc::make_mut(&mut chips[to]).extend(going);
        Arc::make_mut(&mut chips[from]).extend(coming.into_iter().flatten());
        chips
    }

    /// Takes out a cell, and mostly also those with which it may share a macrocell.
    fn take_with_its_twins(&mut self, cells: &mut Arc<Vec<Cell>>, cell: &Cell) -> Vec<Cell> {
        let shown = |cell: &Cell| match cell.role {
            Role::Output(_) => cell.value.copied().map(|(signal, _)| signal),
            role => self.rules.logic.signal(role),
        };
        let signal = shown(cell).filter(|_| self.rng.u8(..8) > 0);
        let goes = |own: &mut Cell| own.role == cell.role || signal.is_some() && shown(own) == signal;
        Arc::make_mut(cells).extract_if(.., goes).collect()
    }

    /// Collapses an inner node that a cell reads into that cell, or into all that read it.
    fn collapse(&mut self, chips: &Chips, cell: &Cell) -> Option<Chips> {
        let gates = cell.reads().filter(|&signal| self.rules.logic.is_gate(signal)).collect_vec();
        let gate = self.rng.choice(gates)?;
        let (inner, is_for_all) = (inner_cell(chips, gate)?, self.rng.bool());
        let is_affected = |own: &Cell| own.role == cell.role || is_for_all && own.reads().contains(&gate);
        self.rewritten(chips.clone(), is_affected, |sums, own| sums.collapsed(own, inner))
    }

    /// Makes an inner node of one of a cell's gates, for that cell or for all that have the gate.
    fn split(&mut self, chips: &Chips, chip: usize, cell: &Cell) -> Option<Chips> {
        let gates = &cell.value.gates;
        // A gate that has a cell already costs no macrocell.
        let gate = if self.rng.u8(..5) < 2 {
            let made = cells_of(chips).filter_map(|own| own.role.gate());
            self.rng.choice(made.filter(|gate| gates.binary_search(gate).is_ok()).collect_vec())?
        } else {
            *self.rng.choice(gates)?
        };
        let mut chips = chips.clone();
        if inner_cell(&chips, gate).is_none() {
            let inner = self.sums.inner_cell(gate, |node| cell.value.leaves.contains(&node))?;
            let home = if self.rng.bool() { chip } else { self.rng.usize(..chips.len()) };
            Arc::make_mut(&mut chips[home]).push(inner);
        }
        let is_for_all = self.rng.bool();
        let has_the_gate =
            |own: &Cell| own.role != Role::Inner(gate) && own.value.gates.binary_search(&gate).is_ok();
        let is_affected = |own: &Cell| has_the_gate(own) && (is_for_all || own.role == cell.role);
        self.rewritten(chips, is_affected, |sums, own| sums.split(own, gate))
    }

    /// The `chips` with each cell rewritten that `is_affected`, and without the inner nodes that are then unread. `None` if a cell
    /// cannot be, or would read a gate that has no cell.
    fn rewritten(
        &mut self,
        mut chips: Chips,
        is_affected: impl Fn(&Cell) -> bool,
        rewrite: impl Fn(&mut Sums, &Cell) -> Option<Cell>,
    ) -> Option<Chips> {
        for cells in chips.iter_mut().filter(|cells| cells.iter().any(&is_affected)) {
            for cell in Arc::make_mut(cells).iter_mut().filter(|cell| is_affected(cell)) {
                *cell = rewrite(&mut self.sums, cell)?;
            }
        }
        loop {
            let cells = || cells_of(&chips);
            let mut read = cells()
                .flat_map(Cell::reads)
                .filter(|&signal| self.rules.logic.is_gate(signal))
                .collect_vec();
            self.sums.work += 1 + read.len() as u64 / 24;
            read.sort_unstable();
            read.dedup();
            let is_unread =
                |cell: &Cell| matches!(cell.role, Role::Inner(gate) if read.binary_search(&gate).is_err());
            if !cells().any(is_unread) {
                let inner = cells().filter(|cell| matches!(cell.role, Role::Inner(_))).count();
                return (inner == read.len()).then_some(chips);
            }
            for cells in chips.iter_mut().filter(|cells| cells.iter().any(is_unread)) {
                Arc::make_mut(cells).retain(|cell| !is_unread(cell));
            }
        }
    }
}

fn inner_cell(chips: &Chips, gate: usize) -> Option<&Cell> {
    cells_of(chips).find(|cell| cell.role == Role::Inner(gate))
}
