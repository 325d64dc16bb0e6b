//! Where a board's clock comes from, and its power-on reset. The two share one chip of Schmitt inverters.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::Control;
use crate::base::{Error, Result, invalid, require};
use crate::electronics::checks::OSCILLATOR_PERIOD_IN_TIME_CONSTANTS;
use crate::electronics::{Board, Kind, Net};

/// A slower oscillator would need an electrolytic capacitor, and a faster one would go by the chip's delay and the wiring.
const RATES_HZ: RangeInclusive<f64> = 0.5..=2e6;
const MICROFARAD: Kind = Kind::nanofarads(1000);

#[derive(Clone, Copy, Debug, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub enum Clock {
    Button,
    Header,
    /// An oscillator, with a switch to single steps.
    Rate {
        hz: f64,
    },
}

/// What brings a board into its start state when the power comes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PowerOn {
    /// Nothing does.
    AnyState,
    /// A reset from a capacitor that is still empty.
    ByCapacitor,
    /// The circuit's own chips.
    ByCore,
}

/// An inverter's input and its output.
type Inverter = [Net; 2];

impl FromStr for Clock {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let rate = text.trim_end_matches("hz");
        let (number, factor) = [('k', 1e3), ('m', 1e6)]
            .into_iter()
            .find_map(|(prefix, factor)| Some((rate.strip_suffix(prefix)?, factor)))
            .unwrap_or((rate, 1.0));
        match (&*text, number.trim().parse::<f64>()) {
            ("button", _) => Ok(Self::Button),
            ("header", _) => Ok(Self::Header),
            (_, Ok(number)) if RATES_HZ.contains(&(number * factor)) => {
                Ok(Self::Rate { hz: number * factor })
            }
            (_, Ok(_)) => Err(invalid!(
                "the oscillator runs at 0.5 Hz to 2 MHz; for another rate, bring your own clock with --clock header"
            )),
            _ => Err(invalid!("give button, header, or a rate such as 10 or 1kHz")),
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Button => out.write_str("button"),
            Self::Header => out.write_str("header"),
            Self::Rate { hz } => write!(out, "{hz}"),
        }
    }
}

/// Adds what drives the net `clock`, unless a header does, and a power-on reset if that is wanted. Gives the net that is high
/// once the power is on.
pub fn add(board: &mut Board, source: Clock, clock: Net, power_on: PowerOn) -> Result<Net> {
    board.begin("Clock and reset");
    board.panel.has_power_on_reset = power_on != PowerOn::AnyState;
    if board.panel.has_power_on_reset {
        board.panel.notes.push("The board is in its start state as soon as the power is on.".into());
    }
    let mut inverters = match source {
        Clock::Header => Vec::new(),
        Clock::Button if board.stock.has("14") => vec![step_button(board, clock)],
        Clock::Button => return step_switch(board, clock).map(|()| Net::VCC),
        Clock::Rate { hz } => oscillator(board, hz, clock),
    };
    let mut is_powered = Net::VCC;
    if power_on == PowerOn::ByCapacitor {
        inverters.extend(power_on_reset(board));
        is_powered = inverters[inverters.len() - 1][1];
    }
    if !inverters.is_empty() {
        let pins =
            itertools::iproduct!(1..=inverters.len(), ['A', 'Y']).map(|(gate, pin)| format!("{gate}{pin}"));
        board.chip("14", pins.zip(inverters.into_iter().flatten()))?;
    }
    Ok(is_powered)
}

/// `pressed` is high while the button is.
fn step_button(board: &mut Board, pressed: Net) -> Inverter {
    let [contact, slow] = ["STEP_BUTTON", "STEP_RC"].map(|name| board.net(name));
    // Pressing empties the capacitor in 0.1 ms. It takes over 10 ms to fill again, which outlasts the bounces.
    let button = board.in_order(Kind::Button, &[contact, Net::GND]);
    board.resistor(100, contact, slow);
    board.resistor(47_000, Net::VCC, slow);
    board.in_order(MICROFARAD, &[slow, Net::GND]);
    board.panel.notes.push(format!("Each press of {button} is one clock edge."));
    board.panel.controls.push(Control::Switch(button));
    [slow, pressed]
}

/// Without hysteresis, a changeover switch sets and clears a flip-flop, which ignores all but the first touch.
fn step_switch(board: &mut Board, clock: Net) -> Result<()> {
    require!(
        board.stock.has("74"),
        "a step button needs a 74HCT14 or a 74HCT74; add one to --only, or use --clock header"
    );
    let [rest, step] = ["REST_N", "STEP_N"].map(|name| board.net(name));
    let switch = board.in_order(Kind::Switch, &[rest, Net::GND, step]);
    board.pull_up(rest);
    board.pull_up(step);
    board.chip("74", [("/1RD", rest), ("/1SD", step), ("1Q", clock), ("/2SD", Net::VCC)])?;
    board.panel.notes.push(format!("Each throw of the switch {switch} from 0 to 1 is one clock edge."));
    board.panel.controls.push(Control::Switch(switch));
    Ok(())
}

/// Diodes join its pulses to those of a step button.
fn oscillator(board: &mut Board, hz: f64, clock: Net) -> Vec<Inverter> {
    let [timing, stop, pulses, step, either, clock_n] =
        ["OSC_RC", "OSC_STOP", "OSC", "STEP", "OSC_OR_STEP", "CLOCK_N"].map(|name| board.net(name));
    let button = step_button(board, step);
    let (ohms, picofarads) = timing_parts(hz);
    board.resistor(ohms, timing, pulses);
    board.in_order(Kind::Capacitor { picofarads }, &[timing, Net::GND]);
    // The switch stops it by keeping the capacitor full. That goes through a resistor, so its bounces make no short pulses.
    let switch = board.in_order(Kind::Switch, &[stop, timing]);
    board.resistor(nearest_e24(f64::from(ohms) / 2.0), Net::VCC, stop);
    board.diode(pulses, either);
    board.diode(step, either);
    board.resistor(2200, either, Net::GND);
    board.panel.notes.push(format!(
        "While the switch {switch} is open, an oscillator clocks the board at about {hz} Hz; the rate may be off by up to a factor of two. Closing the switch stops it, \
         for single steps. An input that changes just at an edge may be seen by some registers and missed by others."
    ));
    board.panel.run_switch = Some(switch);
    vec![button, [timing, pulses], [either, clock_n], [clock_n, clock]]
}

/// The oscillator's resistor in ohms and capacitor in picofarads. The capacitor is the smallest power of ten that
/// needs at most 100k.
fn timing_parts(hz: f64) -> (u32, u64) {
    const MOST_OHMS: f64 = 100e3;
    const LARGEST_PICOFARADS: u64 = 10_000_000;
    let ohms = |picofarads: u64| 1e12 / (OSCILLATOR_PERIOD_IN_TIME_CONSTANTS * hz * picofarads as f64);
    let mut sizes = (2..7).map(|digits| 10u64.pow(digits));
    let picofarads = sizes.find(|&picofarads| ohms(picofarads) <= MOST_OHMS).unwrap_or(LARGEST_PICOFARADS);
    (nearest_e24(ohms(picofarads)), picofarads)
}

/// The nearest value in which 5 % resistors are made.
pub fn nearest_e24(ohms: f64) -> u32 {
    const E24: [u32; 24] =
        [10, 11, 12, 13, 15, 16, 18, 20, 22, 24, 27, 30, 33, 36, 39, 43, 47, 51, 56, 62, 68, 75, 82, 91];
    let values = (0..6).cartesian_product(E24).map(|(zeros, digits)| digits * 10u32.pow(zeros));
    values.min_by_key(|&value| (f64::from(value) - ohms).abs() as u32).unwrap_or_default()
}

/// The capacitor fills twice as slowly as the button's, so the reset outlasts whatever the clock does at power-up. The diode
/// empties it when the power goes.
fn power_on_reset(board: &mut Board) -> [Inverter; 2] {
    let [filling, is_starting, is_powered] = ["POWER_RC", "STARTING", "POWERED"].map(|name| board.net(name));
    board.resistor(100_000, Net::VCC, filling);
    board.in_order(MICROFARAD, &[filling, Net::GND]);
    board.diode(filling, Net::VCC);
    [[filling, is_starting], [is_starting, is_powered]]
}
