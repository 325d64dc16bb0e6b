//! What some cells ask of one chip in one mode, and whether it has the pins for that.

use std::sync::Arc;

use itertools::Itertools;

use super::fixed::{PinChoice, PinUser};
use super::logic::{Logic, Role};
use super::partition::Rules;
use super::sum::{Cell, Sum};
use crate::electronics::gal::{CLOCK_PIN, Mode, OUTPUT_ENABLE_PIN, PinSet};
use crate::logic::bits;

/// One macrocell.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub cell: &'a Cell,
    /// An output that only repeats that cell, and so is its pin.
    pub shown_as: Option<&'a Cell>,
}

/// What a chip is told of the others.
pub struct Neighbours<'a> {
    pub is_alone: bool,
    /// Whether any other chip reads the signal of a node.
    pub read: &'a dyn Fn(usize) -> bool,
}

pub struct Load<'a> {
    pub mode: Mode,
    pub slots: Vec<Slot<'a>>,
    /// The signals that come from outside the chip.
    pub inputs: Vec<usize>,
    /// On a 16V8, the input that makes all registers let go of their pins while it is 1.
    pub shared_enable: Option<usize>,
    /// The pins that would do for each of the slots, and then for each of the inputs.
    pub choices: Vec<PinSet>,
    /// How many registers have another asynchronous reset than the first has. A chip has one for all.
    pub odd_resets: usize,
}

impl<'a> Slot<'a> {
    /// The cell that its pin is named after.
    pub fn outer(self) -> &'a Cell {
        self.shown_as.unwrap_or(self.cell)
    }

    /// The cell whose control term enables this slot's pin; `None` if the pin is always driven.
    pub fn enabled_as(self) -> Option<&'a Cell> {
        Some(self.outer()).filter(|outer| !outer.is_registered() && outer.control.is_some())
    }
}

impl<'a> Load<'a> {
    /// The load in each way that could serve: the plainest mode first, and in each mode first with no port on two pins.
    pub fn in_each_way(
        rules: Rules,
        cells: &'a [Cell],
        neighbours: &Neighbours,
    ) -> impl Iterator<Item = Self> {
        let has_registers = cells.iter().any(Cell::is_registered);
        let suits =
            move |&&mode: &&Mode| mode == Mode::Versatile || (mode == Mode::Registered) == has_registers;
        Mode::all_of(rules.architecture).iter().filter(suits).flat_map(move |&mode| {
            let thrifty = Self::new(rules, mode, cells, neighbours, |_| true);
            let is_on_one_pin = |pad: usize| !thrifty.inputs.contains(&pad);
            let plain = (thrifty.second_pins(rules.logic) > 0)
                .then(|| Self::new(rules, mode, cells, neighbours, is_on_one_pin));
            plain.into_iter().chain([thrifty])
        })
    }

    /// `may_share` says of a pad's signal whether its pin may be that of the register which it shows.
    fn new(
        rules: Rules,
        mode: Mode,
        cells: &'a [Cell],
        neighbours: &Neighbours,
        may_share: impl Fn(usize) -> bool,
    ) -> Self {
        let Rules { logic, fixed, architecture } = rules;
        let shared_enable = shared_enable(rules, cells, neighbours).filter(|_| mode == Mode::Registered);
        let mut load = Self {
            mode,
            slots: Vec::new(),
            inputs: Vec::new(),
            shared_enable,
            choices: Vec::new(),
            odd_resets: 0,
        };
        load.add_slots(rules, cells, neighbours, may_share);

        let enables =
            load.slots.iter().filter_map(|slot| slot.shown_as).filter(|_| mode.has_enable_row(true));
        let mut reads = load.slots.iter().flat_map(|slot| slot.cell.reads()).collect_vec();
        reads.extend(enables.flat_map(|output| &output.control).flat_map(|enable| &enable.reads));
        // On a single chip, an input that nothing reads still has its wire.
        reads.extend(fixed.inputs().filter(|&input| neighbours.is_alone && Some(input) != shared_enable));
        reads.sort_unstable();
        reads.dedup();

        let has_registers = cells.iter().any(Cell::is_registered);
        let readable = mode.readable() & !(PinSet::from(has_registers) << CLOCK_PIN);
        for &slot in &load.slots {
            let terms = slot.cell.terms(logic, architecture).unwrap_or(usize::MAX);
            let owner =
                if fixed.pin_of(PinUser::Cell(slot.cell.role)).is_some() { slot.cell } else { slot.outer() };
            let mut pins = mode.with_room_for(terms, slot.cell.is_registered())
                & fixed.pins_for(PinUser::Cell(owner.role));
            let fed_back = logic.signal(slot.cell.role).and_then(|signal| reads.binary_search(&signal).ok());
            if let Some(place) = fed_back {
                reads.remove(place);
                pins &= readable;
            }
            // The data sheets let the simple mode feed an output back, but assemblers do not.
            let needs_more_than_simple = fed_back.is_some() || slot.enabled_as().is_some();
            let needs_a_22v10 = slot.cell.is_registered() && slot.cell.control.is_some();
            let is_possible = match mode {
                Mode::Simple => !needs_more_than_simple,
                Mode::Registered => !needs_a_22v10,
                Mode::Complex | Mode::Versatile => true,
            };
            load.choices.push(if is_possible { pins } else { 0 });
        }
        for &input in &reads {
            let pins = if Some(input) == shared_enable {
                !fixed.taken
            } else {
                fixed.pins_for(PinUser::Input(input))
            };
            load.choices.push(readable & pins);
        }
        load.inputs = reads;

        let mut resets = cells.iter().filter(|cell| cell.is_registered()).map(|register| &register.control);
        if let Some(first) = resets.next() {
            let factors = |reset: &'a Option<Arc<Sum>>| reset.iter().flat_map(|sum| sum.only_product());
            load.odd_resets = resets.filter(|other| !factors(first).eq(factors(other))).count();
        }
        load
    }

    /// Gives each cell a slot, but for the outputs that can be the pin of the cell that they repeat.
    fn add_slots(
        &mut self,
        rules: Rules,
        cells: &'a [Cell],
        neighbours: &Neighbours,
        may_share: impl Fn(usize) -> bool,
    ) {
        let is_output = |cell: &&Cell| matches!(cell.role, Role::Output(_));
        self.slots
            .extend(cells.iter().filter(|cell| !is_output(cell)).map(|cell| Slot { cell, shown_as: None }));
        let sources = self.slots.len();
        for output in cells.iter().filter(is_output) {
            let copied =
                output.value.copied().filter(|_| rules.logic.signal(output.role).is_none_or(&may_share));
            let shown = copied.and_then(|(signal, is_inverted)| {
                let place = self.slots[..sources]
                    .iter()
                    .position(|slot| rules.logic.signal(slot.cell.role) == Some(signal))?;
                let Slot { cell, shown_as } = self.slots[place];
                let has_two_pins =
                    [cell, output].iter().all(|own| rules.fixed.pin_of(PinUser::Cell(own.role)).is_some());
                let is_right = match cell.role {
                    Role::Register(index) if self.mode == Mode::Registered => {
                        // The pin of such a register is high at power-up.
                        rules.logic.starts[index].is_none_or(|start| start != is_inverted)
                            && output.control.as_ref().map(|enable| enable.copied())
                                == self.shared_enable.map(|input| Some((input, true)))
                    }
                    Role::Register(_) => output.control.is_none() || !(neighbours.read)(signal),
                    _ => output.control.is_none(),
                };
                (shown_as.is_none() && !has_two_pins && is_right).then_some(place)
            });
            match shown {
                Some(place) => self.slots[place].shown_as = Some(output),
                None => self.slots.push(Slot { cell: output, shown_as: None }),
            }
        }
    }

    /// The places among the `choices` of those that get no pin when as many as possible do.
    pub fn unassigned(&self) -> Vec<usize> {
        let mut holders = [None; PinSet::BITS as usize];
        (0..self.choices.len()).filter(|&place| !self.seat(place, &mut holders, &mut 0)).collect()
    }

    /// Finds a pin for one of the choices, moving the `holders` of others if need be, but not those of the pins that were `tried`.
    fn seat(&self, place: usize, holders: &mut [Option<usize>], tried: &mut PinSet) -> bool {
        let pins = bits::ones((self.choices[place] & !*tried).into());
        *tried |= self.choices[place];
        let pin = pins.clone().find(|&pin| holders[pin].is_none()).or_else(|| {
            pins.into_iter().find(|&pin| holders[pin].is_some_and(|holder| self.seat(holder, holders, tried)))
        });
        pin.map(|pin| holders[pin] = Some(place)).is_some()
    }

    /// How many pads need a second pin to be read, because the feedback of their own pin carries a register.
    pub fn second_pins(&self, logic: &Logic) -> usize {
        let pads = self.slots.iter().filter_map(|slot| logic.signal(slot.shown_as?.role));
        pads.filter(|pad| self.inputs.contains(pad)).count()
    }

    /// How far it is from fitting.
    pub fn excess(&self) -> usize {
        self.unassigned().len() + self.odd_resets
    }

    /// Says what does not fit, if anything.
    pub fn complaint(&self, Rules { logic, fixed, architecture }: Rules) -> Option<String> {
        let Some(&place) = self.unassigned().first() else {
            return (self.odd_resets > 0)
                .then(|| "registers with different asynchronous resets are left on one chip".into());
        };
        let Some(slot) = self.slots.get(place) else {
            if let Some(PinChoice { name, pin }) =
                fixed.choice_of(PinUser::Input(self.inputs[place - self.slots.len()]))
            {
                return Some(format!(
                    "a {architecture} in the {} mode cannot read {name} on pin {pin}",
                    self.mode
                ));
            }
            let neediest = self.slots.iter().max_by_key(|slot| slot.cell.reads().count())?;
            return Some(format!(
                "{} and the sums beside it need {} pins for what they read, and a {architecture} has {} left",
                logic.name(neediest.outer().role),
                self.inputs.len(),
                self.inputs.len() - self.unassigned().len()
            ));
        };
        let (name, terms) =
            (logic.name(slot.outer().role), slot.cell.terms(logic, architecture).unwrap_or_default());
        let room = fixed
            .pin_of(PinUser::Cell(slot.outer().role))
            .map(|pin| (pin, self.mode.terms(pin, slot.cell.is_registered())));
        Some(match room {
            Some((pin, room)) if room < terms => {
                format!("{name} needs {terms} product terms, and pin {pin} has {room}")
            }
            Some((pin, _)) => format!("{name} is read back, which a {architecture} cannot do on pin {pin}"),
            None => {
                format!("{name} needs a pin with {terms} product terms, and a {architecture} has none left")
            }
        })
    }
}

/// The input for a 16V8's common output enable, if one can be used. It must be the enable of a registered output, and
/// no other chip may read any of the registers.
fn shared_enable(
    Rules { logic, fixed, .. }: Rules,
    cells: &[Cell],
    neighbours: &Neighbours,
) -> Option<usize> {
    let registers =
        || cells.iter().filter(|cell| cell.is_registered()).filter_map(|cell| logic.signal(cell.role));
    let mut outputs = cells.iter().filter(|cell| !cell.is_registered());
    let input = outputs.find_map(|output| {
        let ((input, is_active_low), (shown, _)) =
            (output.control.as_ref()?.copied()?, output.value.copied()?);
        (is_active_low && logic.input_place(input).is_some() && registers().contains(&shown)).then_some(input)
    })?;
    let may_have_the_pin = fixed.pins_for(PinUser::Input(input)) >> OUTPUT_ENABLE_PIN & 1 == 1;
    (may_have_the_pin && !registers().any(neighbours.read)).then_some(input)
}
