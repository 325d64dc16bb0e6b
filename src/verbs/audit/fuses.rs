//! `audit` of a JEDEC file: one that was read back from a GAL, or that another tool has made.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::chosen_index;
use crate::base::text::readable;
use crate::base::{Outcome, Report, Result, invalid, require};
use crate::designs::Design;
use crate::electronics::gal::{Architecture, CLOCK_PIN, Circuitry, OUTPUT_ENABLE_PIN, PinNames, Signal};
use crate::fitter::choices_by_signal;
use crate::formats::jedec::{Jedec, note_word};
use crate::host::Host;
use crate::targets::gal::{self, Gal, Landing};
use crate::targets::{Target, Unit};
use crate::verbs::verify::Request;
use crate::verify::fuses::Socketed;
use crate::verify::{Judgement, Verdict};

#[derive(Serialize)]
pub struct FuseAudit {
    #[serde(flatten)]
    facts: Report,
    /// The number of the chip that the file was taken for, among the `gals`.
    index: usize,
    gals: usize,
    pins: Vec<Landing>,
    /// The pins of that chip that carry no port, but may drive.
    stray_outputs: Vec<usize>,
    /// The pins of that chip in words.
    #[serde(skip)]
    pinout: String,
    /// Whether nothing named the pins, so that they were taken to be as `gal` chooses them.
    #[serde(skip)]
    is_pinout_assumed: bool,
    #[serde(flatten)]
    pub judgement: Judgement,
}

/// The chips of a design, of which one is the file's.
struct Circuit {
    signals: Vec<BTreeMap<usize, Signal>>,
    /// The fuses of each chip as we make them; empty if the file is the only chip.
    own_fuses: Vec<Vec<bool>>,
    index: usize,
}

impl fmt::Display for FuseAudit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.gals > 1 {
            writeln!(
                out,
                "Judged as chip {} of 0 to {}, beside our own others; --index chooses another.",
                self.index,
                self.gals - 1
            )?;
        }
        writeln!(out, "Its pins are taken to be: {}.", self.pinout)?;
        if !self.stray_outputs.is_empty() {
            writeln!(
                out,
                "It may also drive these pins, which must have no wire: {}.",
                self.stray_outputs.iter().join(", ")
            )?;
        }
        self.judgement.fmt(out)?;
        if self.is_pinout_assumed && self.judgement.verdict.outcome() == Outcome::Failed {
            writeln!(
                out,
                "Those are the pins that gal chooses. If the file has others, name every port's with --pin."
            )?;
        }
        Ok(())
    }
}

/// Judges a JEDEC file, given the `options` that `gal` had or would have for it.
pub fn audit(
    host: &dyn Host,
    design: &dyn Design,
    path: &Path,
    index: Option<usize>,
    options: &Gal,
) -> Result<FuseAudit> {
    let jedec = Jedec::read(&host.read(path)?).map_err(|error| error.at(path.display()))?;
    let architecture =
        Circuitry::architecture_with(jedec.fuses.len()).map_err(|error| error.at(path.display()))?;
    if let Some(chip) = options.asked_chip()? {
        require!(
            chip.architecture == architecture,
            "{} has the fuse count of a {architecture}, not of a {}; leave out --chip",
            path.display(),
            chip.architecture
        );
    }
    let unit = design.unit(host, Gal::NEEDS)?;
    let names = PinNames::of(&unit.spec.interface);
    let circuit = match named_pins(&jedec, options, &names, architecture)? {
        Some(signals) => {
            // Even with every port named, one of our own files may need a second pin or another chip.
            let own = (!can_stand_alone(&jedec, &signals))
                .then(|| fitted(host, &unit, options, &jedec, path, index));
            match own.and_then(Result::ok).filter(|own| own.own_fuses[own.index].starts_with(&jedec.fuses)) {
                Some(own) => own,
                None => {
                    chosen_index(index, path, &unit.name, 1)?;
                    Circuit { signals: vec![signals], own_fuses: Vec::new(), index: 0 }
                }
            }
        }
        None => fitted(host, &unit, options, &jedec, path, index)?,
    };

    let chips = circuit.signals.iter().enumerate().map(|(chip, signals)| {
        let (title, fuses) = match chip == circuit.index {
            true => (path.display().to_string(), &jedec.fuses),
            false => (format!("chip {chip}"), &circuit.own_fuses[chip]),
        };
        Ok(Socketed { title, circuitry: Circuitry::of(fuses)?, signals: signals.clone() })
    });
    let judgement = match chips.collect::<Result<Vec<Socketed>>>() {
        Ok(chips) => Request::default().judge(host, gal::device(&chips, &unit))?,
        Err(error) => Verdict::of(error)?.into(),
    };
    let pinout = circuit.signals[circuit.index]
        .iter()
        .map(|(pin, signal)| format!("{}={pin}", readable(names.name(signal))));
    Ok(FuseAudit {
        facts: unit.origin.facts.clone(),
        index: circuit.index,
        gals: circuit.signals.len(),
        pins: gal::landings(circuit.signals.iter(), &names),
        stray_outputs: stray_outputs(&jedec, &circuit.signals[circuit.index]),
        pinout: pinout.collect_vec().join(" "),
        is_pinout_assumed: !circuit.own_fuses.is_empty(),
        judgement,
    })
}

/// Whether a file drives or else is given each pin that it reads, and drives each output among these `signals`.
fn can_stand_alone(jedec: &Jedec, signals: &BTreeMap<usize, Signal>) -> bool {
    let Ok(circuitry) = Circuitry::of(&jedec.fuses) else { return true };
    let is_served = |pin: usize| match signals.get(&pin) {
        Some(Signal::Output(_)) => circuitry.can_drive(pin),
        Some(_) => true,
        None => {
            circuitry.can_drive(pin)
                || !circuitry.reads(pin)
                || pin == OUTPUT_ENABLE_PIN
                    && circuitry.architecture == Architecture::V8
                    && circuitry.has_registers()
        }
    };
    (1..=circuitry.architecture.pins()).all(is_served)
}

/// The pins of a file that have none of the `signals`, and that may drive all the same.
fn stray_outputs(jedec: &Jedec, signals: &BTreeMap<usize, Signal>) -> Vec<usize> {
    let Ok(circuitry) = Circuitry::of(&jedec.fuses) else { return Vec::new() };
    let may_drive = |pin: &usize| circuitry.can_drive(*pin) || circuitry.undefined.contains(pin);
    (1..=circuitry.architecture.pins()).filter(|pin| may_drive(pin) && !signals.contains_key(pin)).collect()
}

/// The signal on each pin, if `--pin` and the file's notes together name a pin for every port.
fn named_pins(
    jedec: &Jedec,
    options: &Gal,
    names: &PinNames,
    architecture: Architecture,
) -> Result<Option<BTreeMap<usize, Signal>>> {
    let mut named = choices_by_signal(&options.pin, names);
    for (signal, name) in names.ports() {
        let noted =
            jedec.pins.iter().filter(|(word, _)| *word == note_word(name)).map(|&(_, pin)| pin).collect_vec();
        let chosen = named.iter().filter(|(own, _)| own == signal).map(|&(_, pin)| pin).collect_vec();
        // A signal may have two pins, of which --pin names one.
        if chosen.iter().all(|pin| noted.contains(pin)) {
            named.extend(noted.into_iter().map(|pin| (signal.clone(), pin)));
        }
        if !named.iter().any(|(own, _)| own == signal) {
            let Signal::Clock = signal else { return Ok(None) };
            named.push((Signal::Clock, CLOCK_PIN));
        }
    }
    let mut signals = BTreeMap::new();
    for (signal, pin) in named {
        let name = readable(names.name(&signal));
        require!(
            (1..=architecture.pins()).contains(&pin) && architecture.rail_on(pin).is_none(),
            "{name} is given pin {pin}, which carries no signal on a {architecture}; give its pin with --pin"
        );
        if let Some(other) = signals.insert(pin, signal.clone()).filter(|other| *other != signal) {
            return Err(invalid!(
                "both {} and {name} are given pin {pin}; give each its own with --pin",
                readable(names.name(&other))
            ));
        }
    }
    Ok(Some(signals))
}

/// The chips that `gal` makes. The file is number `index` of those, or else the one that it is most like.
fn fitted(
    host: &dyn Host,
    unit: &Unit,
    options: &Gal,
    jedec: &Jedec,
    path: &Path,
    index: Option<usize>,
) -> Result<Circuit> {
    let architecture = Circuitry::architecture_with(jedec.fuses.len())?;
    let mut gals = options.fit(host, unit)?.gals;
    if gals.iter().all(|gal| gal.chip.architecture != architecture) {
        gals = Gal { chip: Some(architecture.to_string()), ..options.clone() }.fit(host, unit)?.gals;
    }
    let own_fuses = gals.iter().map(|gal| gal.program.fuses()).collect_vec();
    let unlikeness = |&chip: &usize| {
        let differences = own_fuses[chip].iter().zip(&jedec.fuses).filter(|(own, read)| own != read).count();
        (gals[chip].chip.architecture != architecture, differences)
    };
    let index = chosen_index(index, path, &unit.name, gals.len())?
        .or_else(|| (0..gals.len()).min_by_key(unlikeness))
        .unwrap_or(0);
    require!(
        gals[index].chip.architecture == architecture,
        "{} has the fuse count of a {architecture}, but chip {index} is a {}; give the --index and the --chip that it was made with",
        path.display(),
        gals[index].chip.architecture
    );
    Ok(Circuit { signals: gals.into_iter().map(|gal| gal.signals).collect(), own_fuses, index })
}
