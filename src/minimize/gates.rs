//! Other ways to make an open cell from gates: of signals that are there, and perhaps of one or two new gates.

use super::column::{Block, CareSet, SparseRows, meets};
use super::cost::{Cost, MULTIPLEXER};
use super::editor::Editor;
use super::network::{CONSTANTS, Cell, Function, MOST_FANINS, Signal, Wire};
use crate::base::Rng;

/// The chances that a divisor is taken from close by, and that an outer gate is an inverter or an exclusive or.
const NEARBY_CHANCE: f32 = 0.5;
const INVERTER_CHANCE: f32 = 0.15;
const XOR_CHANCE: f32 = 0.3;
/// The chance that a gate for a chip is first looked for among decoders or multiplexers.
const SHARED_PACKAGE_CHANCE: f32 = 0.2;
/// A product is looked for from so many first factors.
const MOST_FIRST_FACTORS: usize = 8;

/// Room to work in, for each depth of new gates.
#[derive(Default)]
struct Level {
    care_sets: Vec<CareSet>,
    /// The wires that may feed an AND that is to meet the care sets, and those for a NAND.
    factors: [Vec<Wire>; 2],
    /// The wires that meet the care sets by themselves, with no new gate.
    equals: Vec<Wire>,
    /// The rows that must be 1, and those that must be 0.
    sides: [SparseRows; 2],
}

/// Whether a signal is 1 on all of some `rows`, and whether it is 0 on all.
#[inline(always)]
fn constant_on(rows: &SparseRows, value: &[Block], steps: &mut u64) -> [bool; 2] {
    let [mut zeros, mut ones] = [Block::NONE; 2];
    for &(block, rows) in rows {
        (zeros, ones) = (zeros | rows & !value[block], ones | rows & value[block]);
        *steps += 1;
        if zeros.any() & ones.any() {
            return [false; 2];
        }
    }
    [!zeros.any(), !ones.any()]
}

impl Level {
    /// Sorts the divisors by what they can do for the care sets.
    #[inline(always)]
    fn scan(&mut self, editor: &mut Editor) {
        let Self { care_sets, factors, equals, sides } = self;
        factors.iter_mut().for_each(Vec::clear);
        equals.clear();
        sides.iter_mut().for_each(Vec::clear);
        for (block, care_set) in care_sets.iter().enumerate() {
            for (side, rows) in sides.iter_mut().zip([care_set.on, care_set.off]) {
                if rows.any() {
                    side.push((block, rows));
                }
            }
        }
        let mut steps = (10 + 2 * care_sets.len() + 2 * editor.divisors.len()) as u64;
        for &signal in &editor.divisors {
            let value = editor.value(signal);
            let (on, off) =
                (constant_on(&sides[0], value, &mut steps), constant_on(&sides[1], value, &mut steps));
            if on == [false; 2] && off == [false; 2] {
                continue;
            }
            for is_inverted in [false, true] {
                let wire = Wire { signal, is_inverted };
                let [covers_on, covers_off] = [on[usize::from(is_inverted)], off[usize::from(is_inverted)]];
                if covers_on && off[usize::from(!is_inverted)] {
                    equals.push(wire);
                } else if signal as usize >= CONSTANTS {
                    if covers_on {
                        factors[0].push(wire);
                    }
                    if covers_off {
                        factors[1].push(wire);
                    }
                }
            }
        }
        editor.steps += steps;
    }
}

#[derive(Default)]
pub struct Proposer {
    levels: [Level; 3],
}

fn pick<T: Copy>(choices: &[T], random: &mut Rng) -> Option<T> {
    (!choices.is_empty()).then(|| choices[random.usize(..choices.len())])
}

impl Proposer {
    /// Looks at the cell that has just been opened.
    #[inline(always)]
    pub fn prepare(&mut self, editor: &mut Editor) {
        self.levels[0].care_sets.clone_from(&editor.care_sets);
        self.levels[0].scan(editor);
    }

    /// A cell that meets the care sets, with at most `new_gates` drafted to feed it.
    #[inline(always)]
    pub fn propose(
        &mut self,
        editor: &mut Editor,
        root: Signal,
        new_gates: usize,
        random: &mut Rng,
    ) -> Option<Cell> {
        let free = editor.cost.inverts_freely();
        let equals = &self.levels[0].equals;
        if let Some(wire) = pick(equals, random).filter(|wire| free || !wire.is_inverted || random.bool()) {
            return Some(Cell::copy_of(wire));
        }
        if editor.cost == Cost::And && new_gates == 2 && random.bool() {
            return parity_of_ands(editor, &self.levels[0], random);
        }
        // Gates are drafted from the top down. Each but the last has one open fanin, which the next gate fills.
        let mut unfinished = [None; 2];
        let mut depth = 0;
        let mut cell = loop {
            let (own, deeper) = self.levels.split_at_mut(depth + 1);
            if depth == new_gates {
                break whole_gate(editor, &own[depth], root, random)?;
            }
            let cell = part_of_gate(editor, &own[depth], &mut deeper[0].care_sets, root, random)?;
            deeper[0].scan(editor);
            if let Some(wire) = pick(&deeper[0].equals, random) {
                let signal =
                    if wire.is_inverted && !free { editor.draft(Cell::copy_of(wire)) } else { wire.signal };
                break finished(cell, Wire { signal, is_inverted: wire.is_inverted && free });
            }
            unfinished[depth] = Some(cell);
            depth += 1;
        };
        for outer in unfinished.into_iter().rev().flatten() {
            editor.cost.admits(&cell).then_some(())?;
            cell = finished(outer, Wire::plain(editor.draft(cell)));
        }
        editor.cost.admits(&cell).then_some(cell)
    }

    /// Adds a redundant wire: the open cell, ANDed with a signal that does not change it on any row that matters.
    #[inline(always)]
    pub fn with_another_wire(&self, editor: &mut Editor, root: Signal, random: &mut Rng) -> Option<Cell> {
        let own = editor.cells[root as usize];
        let inverts = random.bool();
        let wire = pick(&self.levels[0].factors[usize::from(inverts)], random)?;
        (!own.fanins().contains(&wire.signal)).then_some(())?;
        let cell = Cell::and(&[Wire::plain(editor.draft(own)).inverted_if(inverts), wire], inverts);
        editor.cost.admits(&cell).then_some(cell)
    }
}

#[inline(always)]
fn finished(mut cell: Cell, wire: Wire) -> Cell {
    cell.reconnect(usize::from(cell.count) - 1, wire);
    cell
}

/// A divisor, which is often one that the open cell already depends on closely.
#[inline(always)]
pub fn some_divisor(editor: &Editor, root: Signal, random: &mut Rng) -> Signal {
    if random.f32() > NEARBY_CHANCE {
        return editor.divisors[random.usize(CONSTANTS..editor.divisors.len())];
    }
    let mut signal = root;
    loop {
        signal = pick(editor.cells[signal as usize].fanins(), random).unwrap_or(0);
        if (signal as usize) < editor.first_cell || random.bool() {
            return signal;
        }
    }
}

/// A gate whose last fanin is still missing. `rest` is set to what that must be.
#[inline(always)]
fn part_of_gate(
    editor: &mut Editor,
    level: &Level,
    rest: &mut Vec<CareSet>,
    root: Signal,
    random: &mut Rng,
) -> Option<Cell> {
    rest.clear();
    editor.steps += 10 + editor.blocks as u64;
    let missing = Wire::default();
    let is_chips = editor.cost.is_chips();
    if is_chips && random.f32() < INVERTER_CHANCE {
        rest.extend(level.care_sets.iter().map(|care_set| care_set.inverted_if(true)));
        return Some(Cell::copy_of(!missing));
    }
    let [plain, inverting] = &level.factors;
    let count = plain.len() + inverting.len();
    if editor.cost != Cost::And && (count == 0 || random.f32() < XOR_CHANCE) {
        let other = some_divisor(editor, root, random);
        rest.extend(
            level.care_sets.iter().zip(editor.value(other)).map(|(care_set, &value)| care_set.xor(value)),
        );
        return Some(Cell::xor(Wire::plain(other), missing));
    }
    let inverts = random.usize(..count.max(1)) >= plain.len();
    let factors = &level.factors[usize::from(inverts)];
    let mut wires = [pick(factors, random)?; MOST_FANINS];
    let mut used = 1;
    while is_chips && used < MOST_FANINS - 1 && random.u8(..3) == 0 {
        wires[used] = pick(factors, random)
            .filter(|wire| wire.is_inverted == wires[0].is_inverted && !wires[..used].contains(wire))?;
        used += 1;
    }
    // In a chip, all inputs of a gate have the same sense.
    wires[used] = missing.inverted_if(is_chips && wires[0].is_inverted);
    rest.extend(level.care_sets.iter().map(|care_set| care_set.inverted_if(inverts)));
    for wire in &wires[..used] {
        for (care_set, &value) in rest.iter_mut().zip(editor.value(wire.signal)) {
            care_set.off = care_set.off & (value ^ Block::splat(wire.is_inverted));
        }
    }
    rest.iter_mut().for_each(|care_set| *care_set = care_set.inverted_if(wires[used].is_inverted));
    Some(Cell::and(&wires[..=used], inverts))
}

/// One gate of signals that are there.
#[inline(always)]
fn whole_gate(editor: &mut Editor, level: &Level, root: Signal, random: &mut Rng) -> Option<Cell> {
    if editor.cost.is_chips() && random.f32() < SHARED_PACKAGE_CHANCE {
        let cell = if random.bool() {
            decoded(editor, level, random)
        } else {
            multiplexer(editor, level, root, random)
        };
        if cell.is_some() {
            return cell;
        }
    }
    let first = random.bool();
    for inverts in [first, !first] {
        if let Some(cell) = product(editor, level, inverts, random) {
            return Some(cell);
        }
    }
    if editor.cost == Cost::And { None } else { parity(editor, level, random) }
}

/// An AND or a NAND. It starts from a random factor, and looks for one more that leaves none of the rows on which the result
/// must be low. For a chip it may take others at random first.
#[inline(always)]
fn product(editor: &mut Editor, level: &Level, inverts: bool, random: &mut Rng) -> Option<Cell> {
    let factors = &level.factors[usize::from(inverts)];
    let is_chips = editor.cost.is_chips();
    let tries = if is_chips { 2 * factors.len() } else { factors.len() }.min(MOST_FIRST_FACTORS);
    let offset = random.usize(..factors.len().max(1));
    for attempt in 0..tries {
        let mut wires = [factors[(offset + attempt) % factors.len()]; MOST_FANINS];
        let mut used = 1;
        while is_chips && used < MOST_FANINS - 1 && random.bool() {
            let wire = factors[random.usize(..factors.len())];
            if !wires[..used].contains(&wire) {
                wires[used] = wire;
                used += 1;
            }
        }
        let mut left = std::mem::take(&mut editor.sparse_rows);
        left.clear();
        for &(block, mut rows) in &level.sides[usize::from(!inverts)] {
            for wire in &wires[..used] {
                rows = rows & (editor.value(wire.signal)[block] ^ Block::splat(wire.is_inverted));
            }
            if rows.any() {
                left.push((block, rows));
            }
        }
        let start = random.usize(..factors.len());
        let mut steps = 5 + level.care_sets.len() as u64;
        let mut found = None;
        'lasts: for index in start..start + factors.len() {
            let last = factors[if index < factors.len() { index } else { index - factors.len() }];
            let (value, flip) = (editor.value(last.signal), Block::splat(last.is_inverted));
            for &(block, rows) in &left {
                steps += 1;
                if (rows & (value[block] ^ flip)).any() {
                    continue 'lasts;
                }
            }
            wires[used] = last;
            let cell = Cell::and(&wires[..=used], inverts);
            if editor.cost.admits(&cell) {
                found = Some(cell);
                break;
            }
        }
        editor.sparse_rows = left;
        editor.steps += steps;
        if found.is_some() {
            return found;
        }
    }
    None
}

/// An exclusive or of two divisors. Two that will do have hashes, on the rows that matter, that differ by the hash of the care sets.
#[inline(always)]
fn parity(editor: &mut Editor, level: &Level, random: &mut Rng) -> Option<Cell> {
    const SLOTS: usize = 1024;
    let (block, care_set) = level
        .care_sets
        .iter()
        .enumerate()
        .take(4)
        .max_by_key(|(_, care_set)| (care_set.on | care_set.off).count())?;
    let care = care_set.on | care_set.off;
    let anchor = care.lowest();
    // Complements hash alike, since each value is first made 0 on one row.
    let hash = |value: Block| ((value ^ Block::splat((value & anchor).any())) & care).hash() as usize % SLOTS;
    let mut slots = [0u16; SLOTS];
    let (early, late) =
        editor.divisors[CONSTANTS..].split_at(random.usize(..editor.divisors.len() - CONSTANTS));
    editor.steps += 30 + 6 * editor.divisors.len() as u64;
    for &signal in late.iter().chain(early) {
        let value = editor.value(signal);
        let other = Signal::from(slots[hash(value[block] ^ care_set.on)]);
        if other != 0 {
            let (mut plain, mut inverted) = (true, true);
            for ((&a, &b), care_set) in value.iter().zip(editor.value(other)).zip(&level.care_sets) {
                plain &= !(a ^ b).select(care_set.off, care_set.on).any();
                inverted &= !(a ^ b).select(care_set.on, care_set.off).any();
                if !plain && !inverted {
                    break;
                }
            }
            if plain || inverted {
                return Some(Cell::xor(Wire::plain(signal), Wire { signal: other, is_inverted: !plain }));
            }
        }
        slots[hash(value[block])] = signal as u16;
    }
    None
}

/// The same as three ANDs, which single moves would seldom come to.
#[inline(always)]
fn parity_of_ands(editor: &mut Editor, level: &Level, random: &mut Rng) -> Option<Cell> {
    let xor = parity(editor, level, random)?;
    let is_mixed = random.bool();
    let [a, b] = [Wire::plain(xor.fanins[0]), Wire { signal: xor.fanins[1], is_inverted: is_mixed }];
    let both = editor.draft(Cell::and(&[a, b], false));
    let neither = editor.draft(Cell::and(&[!a, !b], false));
    let inverts = xor.function == Function::Xor { inverts: !is_mixed };
    Some(Cell::and(&[!Wire::plain(both), !Wire::plain(neither)], inverts))
}

/// An output of a decoder: on the lines of some other cell that has three, or else on three factors from early in the order.
fn decoded(editor: &mut Editor, level: &Level, random: &mut Rng) -> Option<Cell> {
    let other = editor.cells[pick(&editor.order, random)? as usize];
    let factors = &level.factors[1];
    let first = random.usize(..factors.len().checked_sub(2).filter(|&places| places > 0)?.min(3));
    let [a, b, c] = [0, 1, 2].map(|place| match other.count {
        3 => factors.iter().copied().find(|wire| wire.signal == other.fanins[place]),
        _ => Some(factors[first + place]),
    });
    let wires = [a?, b?, c?];
    editor.steps += 20 + 3 * editor.blocks as u64;
    let is_left = |(block, care_set): (usize, &CareSet)| {
        wires
            .iter()
            .fold(care_set.on, |left, wire| {
                left & (editor.value(wire.signal)[block] ^ Block::splat(wire.is_inverted))
            })
            .any()
    };
    (!level.care_sets.iter().enumerate().any(is_left)).then(|| Cell::and(&wires, true))
}

fn multiplexer(editor: &mut Editor, level: &Level, root: Signal, random: &mut Rng) -> Option<Cell> {
    // A select line that is already in use may have room left in its package.
    let other = editor.cells[pick(&editor.order, random)? as usize];
    let is_shared =
        other.function == Function::Table(MULTIPLEXER) && editor.divisors.contains(&other.fanins[2]);
    let select = if is_shared { other.fanins[2] } else { some_divisor(editor, root, random) };
    // An inverted select line only swaps the two sides.
    let inverted = editor.cells[select as usize].copied().filter(|_| select as usize >= editor.first_cell);
    let select = inverted.map_or(select, |wire| wire.signal);
    editor.steps += 8 * editor.divisors.len() as u64;
    let side = |is_high: bool| {
        let rows = editor.value(select).iter().map(|&value| if is_high { value } else { !value });
        let care_sets: Vec<CareSet> =
            level.care_sets.iter().zip(rows).map(|(care_set, rows)| care_set.within(rows)).collect();
        editor.divisors.iter().copied().find(|&signal| meets(editor.value(signal), &care_sets) == Some(false))
    };
    Some(Cell::new([side(false)?, side(true)?, select], Function::Table(MULTIPLEXER)))
}
