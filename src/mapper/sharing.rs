//! One bus for registers that load at different times. A processor that is written instruction by instruction has a sum for each,
//! and only on such a bus can one adder be seen to give them all.

use indexmap::IndexMap;
use itertools::Itertools;

use super::draft::Draft;
use super::pool::Pool;
use super::rows::Rows;
use crate::electronics::mapped::WiredChip;
use crate::logic::Literal;

/// A chip that takes its `data` while `loads` is 1.
struct Loader {
    chip: usize,
    loads: Literal,
    data: Vec<Literal>,
}

impl Loader {
    fn of(place: usize, chip: &WiredChip) -> Option<Self> {
        let pin = ["/PE", "/E", "/E1"].into_iter().find(|pin| chip.chip_type.has_pin(pin))?;
        let data = (0..chip.holds.len()).map(|line| chip.input(&format!("D{line}"))).collect_vec();
        (!data.is_empty()).then(|| Self { chip: place, loads: !chip.input(pin), data })
    }

    /// The inputs whose every change shows in the lowest bit that is loaded, as an operand's does in a sum.
    fn operands(&self, pool: &Pool) -> Vec<Literal> {
        let (lowest, loads) = (self.data[0], pool.rows(self.loads));
        let is_operand = |&input: &Literal| {
            let [low, high] = [Rows::NONE, Rows::ALL].map(|rows| pool.experiment(&[(input, rows)])(lowest));
            loads.any() && loads.is_within(&(low ^ high))
        };
        pool.support(lowest).filter(is_operand).collect()
    }

    /// Whether a word equals its data whenever it loads.
    fn can_take(&self, pool: &mut Pool, word: &[Literal]) -> bool {
        word.iter().zip(&self.data).all(|(&new, &old)| !pool.can_differ(new, old, self.loads))
    }

    /// The register's data with its load condition taken out: inputs that only decide whether it loads are fixed so
    /// that it does.
    fn offered_data(&self, pool: &mut Pool) -> Vec<Literal> {
        let (mut fixed, mut offered) = (Vec::new(), self.data.clone());
        for level in pool.support(self.loads).flat_map(|input| [input, !input]).collect_vec() {
            let levels = [&fixed[..], &[level]].concat();
            let data = self.data.iter().map(|&bit| pool.cofactor(bit, &levels)).collect_vec();
            if !fixed.contains(&!level) && self.can_take(pool, &data) {
                (fixed, offered) = (levels, data);
            }
        }
        offered
    }
}

/// The draft with one bus for each set of registers that load the same operand at different times; `None` if there is no such set.
pub fn with_shared_buses(draft: &Draft) -> Option<Draft> {
    let mut pool = draft.pool();
    let loaders = draft
        .mapped
        .chips
        .iter()
        .enumerate()
        .filter_map(|(place, chip)| Loader::of(place, chip))
        .collect_vec();
    let mut by_operand: IndexMap<(Literal, usize), Vec<&Loader>> = IndexMap::new();
    for loader in &loaders {
        for operand in loader.operands(&pool) {
            by_operand.entry((operand, loader.data.len())).or_default().push(loader);
        }
    }

    let mut shared = draft.clone();
    let mut joined = Vec::new();
    for mut sharers in by_operand.into_values().sorted_by_key(|sharers| std::cmp::Reverse(sharers.len())) {
        sharers.retain(|loader| !joined.contains(&loader.chip));
        let can_clash = sharers
            .iter()
            .array_combinations()
            .any(|[a, b]| a.data != b.data && pool.can_hold(&[a.loads, b.loads]));
        if can_clash || sharers.iter().map(|loader| &loader.data).all_equal() {
            continue;
        }
        let bus = bus_for(&mut pool, &sharers);
        for loader in sharers {
            let chip = &mut shared.mapped.chips[loader.chip];
            for (line, &signal) in bus.iter().enumerate() {
                chip.inputs.retain(|(pin, _)| *pin != format!("D{line}"));
                chip.inputs.push((format!("D{line}"), signal));
            }
            joined.push(loader.chip);
        }
    }
    (!joined.is_empty()).then(|| shared.with_chips(pool.graph(), Vec::new()))
}

/// A word that has the data of whichever of the `sharers` loads.
fn bus_for(pool: &mut Pool, sharers: &[&Loader]) -> Vec<Literal> {
    if let Some(giver) =
        sharers.iter().find(|giver| sharers.iter().all(|loader| loader.can_take(pool, &giver.data)))
    {
        return giver.data.clone();
    }
    let divisors = pool.divisors(&sharers.iter().map(|loader| loader.loads).collect_vec());
    let (mut bus, mut is_needed) = (sharers[0].offered_data(pool), sharers[0].loads);
    for loader in &sharers[1..] {
        let must_stay = pool.all(&[is_needed, !loader.loads]);
        let (takes, data) = (pool.separator(loader.loads, must_stay, &divisors), loader.offered_data(pool));
        bus = pool.build(|graph| graph.select(takes, &data, &bus));
        is_needed = pool.any(&[is_needed, loader.loads]);
    }
    bus
}
