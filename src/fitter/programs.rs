//! From a partition that fits to each chip's pins and equations.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use super::fixed::user_of;
use super::load::{Load, Slot};
use super::logic::{Logic, Role};
use super::partition::{Partition, Rules, passes};
use super::sum::{Cell, Sum};
use crate::electronics::gal::{
    Architecture, CLOCK_PIN, Equation, Gal, GalChip, Mode, OUTPUT_ENABLE_PIN, PinNames, Program, ShownBit,
    Signal, Term,
};
use crate::minimize::Cube;

/// In the simple mode these pins of a 16V8 drive, whether they are used or not.
const ALWAYS_DRIVEN: [usize; 2] = [15, 16];

pub struct Fit {
    pub gals: Vec<Gal>,
    /// The places of the outputs that are not known to be free of glitches when one signal changes.
    pub may_glitch: Vec<usize>,
    /// The most sums that a change passes through, on its way to an output or to a register.
    pub passes: usize,
    /// The same for registers alone, if there are any.
    pub passes_to_registers: Option<usize>,
    /// Whether some output takes a second macrocell beside its register's, only because it must be low at power-up.
    pub repeats_low_starts: bool,
}

/// One way to write a slot's sum.
#[derive(Clone)]
struct Form {
    cubes: Vec<Cube>,
    /// Whether it is the sum of the value's complement.
    is_inverted: bool,
    is_hazard_free: bool,
}

/// A chip on which everything has its pin.
struct Seated<'a> {
    load: Load<'a>,
    /// One for each slot, and then one for each input.
    pins: Vec<usize>,
    /// One for each slot.
    forms: Vec<Form>,
}

/// What carries a signal from pin to pin.
#[derive(Clone)]
struct Wire {
    signal: Signal,
    /// Whether it is low while the signal is 1.
    is_inverted: bool,
}

/// The chips of a partition. Unless a `chip` was asked for, each of several is a 16V8 if that does as well.
pub fn of(rules: Rules, partition: &Partition, chip: Option<&'static GalChip>, names: &PinNames) -> Fit {
    let may_shrink =
        chip.is_none() && partition.chips.len() > 1 && rules.fixed.require_on(Architecture::V8).is_ok();
    let first_role = |&index: &usize| partition.chips[index].iter().map(|cell| cell.role).min();
    let chips = (0..partition.chips.len()).sorted_by_key(first_role).map(|index| {
        let smaller = may_shrink
            .then(|| Seated::new(Rules { architecture: Architecture::V8, ..rules }, partition, index));
        let as_good =
            smaller.flatten().filter(|small| small.load.slots.len() <= partition.usages[index].macrocells);
        as_good.or_else(|| Seated::new(rules, partition, index)).expect("the partition fits")
    });
    let chips = chips.collect_vec();
    let wires = Wires::of(rules.logic, &chips, names);
    let mut gals = chips.iter().map(|seated| seated.gal(rules.logic, chip, &wires)).collect_vec();
    add_unread_inputs(&mut gals, rules, names);

    let slots = || chips.iter().flat_map(|seated| seated.load.slots.iter().zip(&seated.forms));
    let may_glitch = slots().filter_map(|(slot, form)| {
        let Role::Output(place) = slot.outer().role else { return None };
        let is_flat = |cell: &Cell| {
            let is_late = |signal: usize| {
                rules.logic.is_gate(signal) || rules.logic.is_pad(signal) && cell.value.reads != [signal]
            };
            !cell.reads().any(is_late)
        };
        let is_clean = slot.cell.is_registered() || form.is_hazard_free && is_flat(slot.cell);
        (!is_clean || !slot.enabled_as().is_none_or(is_flat)).then_some(place)
    });
    let computing = slots().flat_map(|(slot, _)| slot.enabled_as().into_iter().chain([slot.cell]));
    let passes = passes(computing).collect_vec();
    let to_registers = passes.iter().filter(|(role, _)| matches!(role, Role::Register(_)));
    Fit {
        gals,
        may_glitch: may_glitch.sorted().collect(),
        passes: passes.iter().map(|&(_, passes)| passes).max().unwrap_or(1),
        passes_to_registers: to_registers.map(|&(_, passes)| passes).max(),
        repeats_low_starts: chips.iter().any(|seated| seated.repeats_low_starts(rules.logic)),
    }
}

/// Gives a free pin to each port that has none, so that the user finds a place for every wire.
fn add_unread_inputs(gals: &mut [Gal], rules: Rules, names: &PinNames) {
    for (signal, _) in names.ports() {
        if gals.iter().any(|gal| gal.signals.values().contains(signal)) {
            continue;
        }
        let allowed = rules.fixed.pins_for(user_of(signal, rules.logic));
        let free = gals.iter_mut().find_map(|gal| {
            let pins = gal.program.mode.columns().iter().copied().sorted();
            let pin =
                pins.into_iter().find(|pin| allowed >> pin & 1 == 1 && !gal.signals.contains_key(pin))?;
            Some((gal, pin))
        });
        free.into_iter().for_each(|(gal, pin)| drop(gal.signals.insert(pin, signal.clone())));
    }
}

impl<'a> Seated<'a> {
    /// Assigns the pins of one chip of a partition; `None` if it does not fit. The simple mode is chosen last if it
    /// would drive an unused pin.
    fn new(rules: Rules, partition: &'a Partition, chip: usize) -> Option<Self> {
        let loads = partition.with_neighbours(chip, |cells, neighbours| {
            Load::in_each_way(rules, cells, neighbours).collect_vec()
        });
        let seated = loads.into_iter().filter(|load| load.excess() == 0).map(|load| Self::of(rules, load));
        seated.min_by_key(|seated| {
            seated.load.mode == Mode::Simple && !ALWAYS_DRIVEN.iter().all(|pin| seated.pins.contains(pin))
        })
    }

    /// Gives each sum a pin with room for its best form, if it can. Beside that, signals keep their order along the chip.
    fn of(rules: Rules, load: Load<'a>) -> Self {
        const IMPOSSIBLE: i64 = 1 << 40;
        const WORSE_FORM: i64 = 1 << 20;
        const IDLE_DRIVER: i64 = 1 << 10;
        let mode = load.mode;
        let forms = load.slots.iter().map(|&slot| forms_of(slot, rules)).collect_vec();
        let best_form = |place: usize, pin: usize| {
            let room = mode.terms(pin, load.slots[place].cell.is_registered());
            forms[place]
                .iter()
                .position(|form| form.cubes.len() <= room)
                .expect("the pin has room for some form")
        };
        let roles = load.slots.iter().map(|slot| slot.outer().role).sorted().collect_vec();
        let cost = |(place, pin): (usize, usize)| match load.slots.get(place) {
            _ if load.choices[place] >> pin & 1 == 0 => IMPOSSIBLE,
            Some(slot) => {
                let rank = roles.partition_point(|&role| role < slot.outer().role);
                let is_welcome = mode == Mode::Simple && ALWAYS_DRIVEN.contains(&pin);
                let distance = (mode.outputs().end() - pin).abs_diff(rank).pow(2) as i64;
                WORSE_FORM * best_form(place, pin) as i64 - IDLE_DRIVER * i64::from(is_welcome) + distance
            }
            None => pin.abs_diff(place - load.slots.len()).pow(2) as i64,
        };
        let (_, pins) =
            kuhn_munkres_min(&Matrix::from_fn(load.choices.len(), mode.architecture().pins(), cost));
        let forms =
            (0..load.slots.len()).map(|place| forms[place][best_form(place, pins[place])].clone()).collect();
        Self { load, pins, forms }
    }

    fn repeats_low_starts(&self, logic: &Logic) -> bool {
        let outputs = self.load.slots.iter().filter(|slot| matches!(slot.cell.role, Role::Output(_)));
        let starts_low = |(signal, is_inverted): (usize, bool)| {
            signal.checked_sub(logic.register_node(0)).and_then(|index| *logic.starts.get(index)?)
                == Some(is_inverted)
        };
        self.load.mode == Mode::Registered
            && outputs.filter_map(|slot| slot.cell.value.copied()).any(starts_low)
    }

    fn gal(&self, logic: &Logic, chip: Option<&'static GalChip>, wires: &Wires) -> Gal {
        let Load { mode, slots, inputs, shared_enable, .. } = &self.load;
        let carried =
            slots.iter().map(|slot| logic.signal(slot.cell.role)).chain(inputs.iter().copied().map(Some));
        let pin_of: HashMap<usize, usize> =
            carried.zip(&self.pins).filter_map(|(signal, &pin)| Some((signal?, pin))).collect();
        let term = |factors: &mut dyn Iterator<Item = (usize, bool)>| -> Term {
            factors
                .map(|(signal, level)| (pin_of[&signal], level != wires.of_signal(signal).is_inverted))
                .collect()
        };

        let mut program = Program { mode: *mode, equations: BTreeMap::new(), reset: None };
        let mut signals: BTreeMap<usize, Signal> = BTreeMap::new();
        let mut state = Vec::new();
        for (&slot, form, &pin) in itertools::izip!(slots, &self.forms, &self.pins) {
            let (cell, wire) = (slot.cell, &wires.by_role[&slot.cell.role]);
            let enable = slot.enabled_as().filter(|_| mode.has_enable_row(cell.is_registered()));
            let equation = Equation {
                is_registered: cell.is_registered(),
                is_active_low: form.is_inverted != wire.is_inverted,
                terms: form.cubes.iter().map(|&cube| term(&mut cell.value.factors(cube))).collect(),
                enable: term(
                    &mut enable
                        .iter()
                        .flat_map(|output| &output.control)
                        .flat_map(|enable| enable.only_product()),
                ),
            };
            program.equations.insert(pin, equation);
            signals.insert(pin, wire.signal.clone());
            if let Role::Register(register) = cell.role {
                signals.insert(CLOCK_PIN, Signal::Clock);
                program.reset = cell.control.as_ref().map(|reset| term(&mut reset.only_product()));
                let is_shown = shared_enable.is_none() && slot.enabled_as().is_none();
                state.extend(is_shown.then_some(ShownBit { register, pin, is_inverted: wire.is_inverted }));
            }
        }
        let from_outside = inputs
            .iter()
            .zip(&self.pins[slots.len()..])
            .chain(shared_enable.iter().zip([&OUTPUT_ENABLE_PIN]));
        signals.extend(from_outside.map(|(&input, &pin)| (pin, wires.of_signal(input).signal)));
        Gal { chip: chip.unwrap_or(mode.architecture().usual_chip()), program, signals, state }
    }
}

/// The ways to write a slot's sum, the best first. The last is the shortest.
fn forms_of(slot: Slot, Rules { logic, architecture, .. }: Rules) -> Vec<Form> {
    let Cell { value, .. } = slot.cell;
    let forced = slot.cell.forced_polarity(logic, architecture);
    let polarities =
        [false, true].into_iter().filter(|&is_inverted| forced.is_none_or(|forced| forced == is_inverted));
    let plain = polarities.clone().filter_map(|is_inverted| {
        Some(Form {
            cubes: value.covers[usize::from(is_inverted)].clone()?,
            is_inverted,
            is_hazard_free: false,
        })
    });
    let shortest = plain.clone().min_by_key(|form| form.cubes.len());
    let best = if slot.cell.is_registered() {
        // Assemblers agree on what the feedback of a 22V10's register means only if its pin is active high.
        let shown = slot
            .shown_as
            .and_then(|output| output.value.copied())
            .filter(|_| architecture == Architecture::V10);
        plain.clone().find(|form| shown.is_some_and(|(_, is_inverted)| is_inverted == form.is_inverted))
    } else {
        polarities
            .filter_map(|is_inverted| hazard_free(value, is_inverted, logic, architecture))
            .min_by_key(|form| form.cubes.len())
    };
    best.into_iter().chain(shortest).collect()
}

fn hazard_free(sum: &Sum, is_inverted: bool, logic: &Logic, architecture: Architecture) -> Option<Form> {
    let read = sum.leaves.iter().positions(|leaf| sum.reads.contains(leaf)).map(|place| 1 << place).sum();
    let cubes = sum.care_sets(logic).inverted_if(is_inverted).hazard_free(read, architecture.most_terms())?;
    Some(Form { cubes, is_inverted, is_hazard_free: true })
}

/// The wires of all chips.
struct Wires<'a> {
    logic: &'a Logic,
    /// Each wire, under the role of the cell that drives it.
    by_role: HashMap<Role, Wire>,
}

impl<'a> Wires<'a> {
    fn of(logic: &'a Logic, chips: &[Seated], names: &PinNames) -> Self {
        let mut taken: HashSet<String> = names.ports().map(|(_, name)| name.into()).collect();
        let mut inner = |mut name: String| {
            while !taken.insert(name.clone()) {
                name += "_inner";
            }
            Signal::Inner(name)
        };
        let mut by_role = HashMap::new();
        let mut unnamed = 0;
        let slots = chips.iter().flat_map(|seated| {
            seated.load.slots.iter().zip(&seated.forms).map(|own| (seated.load.mode, own))
        });
        for (mode, (slot, form)) in slots.sorted_by_key(|(_, (slot, _))| slot.cell.role) {
            let wire = match slot.outer().role {
                Role::Output(place) => {
                    let copied = slot.shown_as.and_then(|output| output.value.copied());
                    Wire {
                        signal: Signal::Output(place),
                        is_inverted: copied.is_some_and(|(_, is_inverted)| is_inverted),
                    }
                }
                Role::Register(index) => {
                    // A 16V8's pin comes up high. A 22V10's is made active high.
                    let is_inverted = if mode == Mode::Registered {
                        logic.starts[index] == Some(false)
                    } else {
                        form.is_inverted
                    };
                    let name =
                        format!("{}{}", if is_inverted { "/" } else { "" }, logic.register_names[index]);
                    Wire { signal: inner(name), is_inverted }
                }
                Role::Inner(gate) => match logic.wires.get(&gate) {
                    Some((name, is_inverted)) => {
                        Wire { signal: inner(name.to_string()), is_inverted: *is_inverted }
                    }
                    None => {
                        unnamed += 1;
                        Wire { signal: inner(format!("node{unnamed}")), is_inverted: form.is_inverted }
                    }
                },
            };
            by_role.insert(slot.cell.role, wire);
        }
        Self { logic, by_role }
    }

    fn of_signal(&self, node: usize) -> Wire {
        let logic = self.logic;
        if let Some(place) = logic.input_place(node) {
            let pad = logic.pads.iter().find(|pad| pad.input == place);
            return Wire {
                signal: pad.map_or(Signal::Input(place), |pad| Signal::Output(pad.output)),
                is_inverted: false,
            };
        }
        let role = if logic.is_gate(node) {
            Role::Inner(node)
        } else {
            Role::Register(node - logic.register_node(0))
        };
        self.by_role[&role].clone()
    }
}
