//! A capacitor that is still empty when the supply has come up makes a power-on reset.

use std::ops::RangeInclusive;

use super::islands::Island;
use super::ratings;
use crate::electronics::{Kind, Net, Part, Pin};

/// The time constants that outlast the rise of a supply and the filling of a button's capacitor, and that keep nobody waiting.
const SECONDS: RangeInclusive<f64> = 0.06..=2.0;

impl Island<'_> {
    /// Whether an input with hysteresis reads low for a while after power-up, and high from then on.
    pub fn holds_low_at_power_up(&self, part: &Part, pin: &Pin) -> bool {
        let (Some(node), [state]) = (self.node(pin.net), &self.states[..]) else { return false };
        let mut capacitors = self.parts.iter().filter(|part| matches!(part.kind, Kind::Capacitor { .. }));
        capacitors.all(|capacitor| capacitor.pins.iter().any(|pin| pin.net == Some(Net::GND)))
            && SECONDS.contains(&state.seconds[node])
            && SECONDS.contains(&self.least_seconds(&vec![0.0; self.nets.len()], state, node))
            && ratings::has_hysteresis(part.kind)
            && self.is_high(state, part, pin)
    }
}
