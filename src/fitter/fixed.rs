//! The pins that the user has chosen.

use std::str::FromStr;

use itertools::Itertools;

use super::logic::{Logic, Role};
use crate::base::text::readable;
use crate::base::{Error, Result, invalid, require};
use crate::electronics::gal::{Architecture, CLOCK_PIN, Mode, PinNames, PinSet, Signal};

/// One `NAME=N`.
#[derive(Clone, Debug, PartialEq)]
pub struct PinChoice {
    pub name: String,
    pub pin: usize,
}

/// What takes a pin of a chip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PinUser {
    Clock,
    /// A signal that comes from outside the chip, by its node.
    Input(usize),
    Cell(Role),
}

/// The pins that the user has chosen with `--pin`. Each is kept free of other signals on every chip.
pub struct FixedPins {
    choices: Vec<(PinUser, PinChoice)>,
    pub taken: PinSet,
}

impl FromStr for PinChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let choice = text
            .rsplit_once('=')
            .and_then(|(name, pin)| Some(Self { name: name.trim().into(), pin: pin.trim().parse().ok()? }));
        choice.ok_or_else(|| invalid!("give a signal and the number of its pin, as in 'a[3]=5'"))
    }
}

impl PinChoice {
    /// Whether it names a signal, if letter case and brackets are left aside.
    pub fn may_name(&self, signal: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().replace(['[', ']'], "");
        plain(&self.name) == plain(signal)
    }
}

/// The one of the `known` things that a choice names. An exact spelling comes first.
fn find<'a, T>(choice: &PinChoice, known: &'a [(T, String)]) -> Result<&'a T> {
    let name = &choice.name;
    let exact = known.iter().find(|(_, own)| own == name);
    let loose = || known.iter().filter(|(_, own)| choice.may_name(own)).exactly_one().ok();
    let found = exact.or_else(loose).map(|(thing, _)| thing);
    found
        .ok_or_else(|| Error::unknown("signal", name, known.iter().map(|(_, own)| readable(own))).at("--pin"))
}

/// The port's signal that each of the `choices` names, with its pin. The choices that name no port are left out.
pub fn choices_by_signal(choices: &[PinChoice], names: &PinNames) -> Vec<(Signal, usize)> {
    let known = names.ports().map(|(signal, name)| (signal.clone(), name.into())).collect_vec();
    choices.iter().filter_map(|choice| Some((find(choice, &known).ok()?.clone(), choice.pin))).collect()
}

impl FixedPins {
    pub fn new(choices: &[PinChoice], names: &PinNames, logic: &Logic) -> Result<Self> {
        let ports = names.ports().map(|(signal, name)| (user_of(signal, logic), name.to_owned()));
        let registers =
            (0..logic.starts.len()).map(Role::Register).map(|role| (PinUser::Cell(role), logic.name(role)));
        let known = ports.chain(registers).unique_by(|(_, name)| name.clone()).collect_vec();

        let mut fixed = Self { choices: Vec::new(), taken: 0 };
        for choice in choices {
            let (user, PinChoice { name, pin }) = (*find(choice, &known)?, choice);
            let most = Architecture::V10.pins();
            require!(
                (1..=most).contains(pin),
                "--pin puts {name} on pin {pin}, but no GAL has a pin of that number; give 1 to {most}"
            );
            require!(
                user != PinUser::Clock || *pin == CLOCK_PIN,
                "--pin puts the clock {name} on pin {pin}, but a GAL takes its clock on pin {CLOCK_PIN}; leave that out"
            );
            require!(
                user == PinUser::Clock || *pin != CLOCK_PIN || logic.starts.is_empty(),
                "--pin puts {name} on pin {pin}, which takes the clock; give it another"
            );
            let rival = fixed.choices.iter().find(|(other, own)| (*other == user) != (own.pin == *pin));
            if let Some((_, rival)) = rival {
                return Err(invalid!(
                    "--pin has both {}={} and {name}={pin}; give each signal one pin of its own",
                    rival.name,
                    rival.pin
                ));
            }
            fixed.choices.push((user, choice.clone()));
            fixed.taken |= 1 << pin;
        }
        Ok(fixed)
    }

    pub fn choice_of(&self, user: PinUser) -> Option<&PinChoice> {
        self.choices.iter().find(|&&(own, _)| own == user).map(|(_, choice)| choice)
    }

    pub fn pin_of(&self, user: PinUser) -> Option<usize> {
        self.choice_of(user).map(|choice| choice.pin)
    }

    /// The pins that a signal may have.
    pub fn pins_for(&self, user: PinUser) -> PinSet {
        self.pin_of(user).map_or(!self.taken, |pin| 1 << pin)
    }

    /// The nodes of the inputs that have pins.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.choices
            .iter()
            .filter_map(|&(user, _)| if let PinUser::Input(node) = user { Some(node) } else { None })
    }

    /// Fails unless each pin can do its job on a chip.
    pub fn require_on(&self, architecture: Architecture) -> Result<()> {
        let outputs = Mode::all_of(architecture)[0].outputs();
        for (user, PinChoice { name, pin }) in &self.choices {
            let start = format!("--pin puts {name} on pin {pin}");
            require!(
                *pin <= architecture.pins(),
                "{start}, but a {architecture} has {} pins; give it another",
                architecture.pins()
            );
            if let Some(rail) = architecture.rail_on(*pin) {
                return Err(invalid!("{start}, which is {rail} on a {architecture}; give it another"));
            }
            require!(
                !matches!(user, PinUser::Cell(_)) || outputs.contains(pin),
                "{start}, which is only an input on a {architecture}; give it one of {} to {}",
                outputs.start(),
                outputs.end()
            );
        }
        Ok(())
    }
}

pub fn user_of(signal: &Signal, logic: &Logic) -> PinUser {
    match *signal {
        Signal::Input(place) => PinUser::Input(Logic::input_node(place)),
        Signal::Output(place) => {
            let role = Role::Output(place);
            let is_ever_driven = logic.roots.iter().any(|root| root.role == role);
            logic.signal(role).filter(|_| !is_ever_driven).map_or(PinUser::Cell(role), PinUser::Input)
        }
        Signal::Clock | Signal::Inner(_) => PinUser::Clock,
    }
}
