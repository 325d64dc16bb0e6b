//! The dividers of the PLL that makes a digital picture's clock.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use serde::Serialize;

use crate::shells::Family;

/// VESA allows a pixel clock to be off by this share.
const TOLERANCE: f64 = 0.005;

/// The phase detector gets the board's clock over `input_divider`. The VCO runs at that times `multiplier` and
/// `feedback_divider`, and the output at the VCO's rate over `output_divider`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Pll {
    pub input_divider: u64,
    pub multiplier: u64,
    /// The divider of the output through which the loop runs; 1 where it runs straight from the VCO.
    pub feedback_divider: u64,
    pub output_divider: u64,
}

/// In MHz, as icepll, ecppll and gowin_pll have them.
struct Limits {
    detector: RangeInclusive<f64>,
    vco: RangeInclusive<f64>,
}

impl Limits {
    fn of(family: Family) -> Self {
        match family {
            Family::Ice40 => Self { detector: 10.0..=133.0, vco: 533.0..=1066.0 },
            Family::Ecp5 => Self { detector: 3.125..=400.0, vco: 400.0..=800.0 },
            Family::Gowin => Self { detector: 3.0..=400.0, vco: 400.0..=1200.0 },
        }
    }
}

impl Pll {
    /// Of the settings that come near enough to `wanted_hz`, one with the fastest phase detector, which jitters least.
    pub fn find(family: Family, board_hz: u64, wanted_hz: f64) -> Option<Self> {
        let limits = Limits::of(family);
        let error = |pll: &Self| (pll.output_hz(board_hz) as f64 / wanted_hz - 1.0).abs();
        let usable = Self::settings(family).into_iter().filter(|pll| {
            let detector = pll.detector_mhz(board_hz);
            let vco = detector * (pll.multiplier * pll.feedback_divider) as f64;
            limits.detector.contains(&detector) && limits.vco.contains(&vco) && error(pll) <= TOLERANCE
        });
        usable.min_by(|a, b| a.input_divider.cmp(&b.input_divider).then(error(a).total_cmp(&error(b))))
    }

    /// Those that a family's cell can take, and that may be of use for a picture.
    fn settings(family: Family) -> Vec<Self> {
        let dividers: Vec<(u64, u64)> = match family {
            Family::Ice40 => (1..=6).map(|shift| (1, 1 << shift)).collect(),
            Family::Ecp5 => iproduct!(2..=25, 2..=8).collect(),
            Family::Gowin => [2, 4, 8].map(|divider| (divider, divider)).into(),
        };
        let most_multiplier = if family == Family::Ice40 { 128 } else { 64 };
        let settings = iproduct!(1..=16, 1..=most_multiplier, dividers);
        settings
            .map(|(input_divider, multiplier, (feedback_divider, output_divider))| Self {
                input_divider,
                multiplier,
                feedback_divider,
                output_divider,
            })
            .collect_vec()
    }

    fn detector_mhz(self, board_hz: u64) -> f64 {
        board_hz as f64 / 1e6 / self.input_divider as f64
    }

    pub fn output_hz(self, board_hz: u64) -> u64 {
        board_hz * self.multiplier * self.feedback_divider / (self.input_divider * self.output_divider)
    }

    /// An iCE40's `FILTER_RANGE`, which counts the bounds that its phase detector has reached.
    pub fn filter_range(self, board_hz: u64) -> usize {
        const BOUNDS_MHZ: [f64; 6] = [0.0, 17.0, 26.0, 44.0, 66.0, 101.0];
        BOUNDS_MHZ.iter().filter(|&&bound| bound <= self.detector_mhz(board_hz)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dividers(family: Family, board_hz: u64, wanted_hz: f64) -> Option<[u64; 4]> {
        let pll = Pll::find(family, board_hz, wanted_hz)?;
        Some([pll.input_divider, pll.multiplier, pll.feedback_divider, pll.output_divider])
    }

    #[test]
    fn the_makers_settings_are_found() {
        // The iCEBreaker's DVI example has DIVR 0, DIVF 66 and DIVQ 5; icepll gives DIVR 3 for 48 MHz.
        assert_eq!(dividers(Family::Ice40, 12_000_000, 25.175e6), Some([1, 67, 1, 32]));
        assert_eq!(dividers(Family::Ice40, 48_000_000, 25.175e6), Some([4, 67, 1, 32]));
        // Sipeed's HDMI example divides by 3, multiplies by 14 and has an output divider of 4.
        assert_eq!(dividers(Family::Gowin, 27_000_000, 125.875e6), Some([3, 14, 4, 4]));
        assert_eq!(
            Pll::find(Family::Ecp5, 25_000_000, 125.875e6).unwrap().output_hz(25_000_000),
            126_388_888
        );
        assert_eq!(dividers(Family::Ice40, 16_000_000, 25.175e6), None);
    }
}
