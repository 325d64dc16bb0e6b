//! The faults on the bench or in a programmer that can explain a bad dump.

use itertools::Itertools;

use crate::electronics::Chip;

/// A single fault on the bench or in the programmer.
#[derive(Clone, Copy)]
pub enum Damage {
    StuckData { line: usize, high: bool },
    StuckAddress { line: usize, high: bool },
    SwappedData([usize; 2]),
    SwappedAddresses([usize; 2]),
    Inverted,
    Reversed,
}

impl Damage {
    pub fn all(address_bits: usize) -> impl Iterator<Item = Self> {
        let stuck = [false, true].into_iter().flat_map(move |high| {
            let data = (0..8).map(move |line| Self::StuckData { line, high });
            data.chain((0..address_bits).map(move |line| Self::StuckAddress { line, high }))
        });
        let swaps = (0..8).array_combinations().map(Self::SwappedData);
        let swaps = swaps.chain((0..address_bits).array_combinations().map(Self::SwappedAddresses));
        stuck.chain(swaps).chain([Self::Inverted, Self::Reversed])
    }

    /// `lowest_data_line` is the chip's line for bit 0 of the byte.
    pub fn describe(self, chip: &Chip, lowest_data_line: usize) -> String {
        let pin = |bus: char, line: usize| {
            chip.pin(&format!("{bus}{}", if bus == 'D' { lowest_data_line + line } else { line }))
        };
        let level = |high: bool| if high { "high" } else { "low" };
        match self {
            Self::StuckData { line, high } => {
                format!("data line {} is stuck {}", pin('D', line), level(high))
            }
            Self::StuckAddress { line, high } => {
                format!("address line {} is stuck {}", pin('A', line), level(high))
            }
            Self::SwappedData([a, b]) => {
                format!("data lines {} and {} are swapped", pin('D', a), pin('D', b))
            }
            Self::SwappedAddresses([a, b]) => {
                format!("address lines {} and {} are swapped", pin('A', a), pin('A', b))
            }
            Self::Inverted => "every data bit is inverted".into(),
            Self::Reversed => "the data bits are reversed, with D7 in place of D0".into(),
        }
    }
}

/// `value` with its bits `a` and `b` exchanged.
pub fn swapped(value: usize, [a, b]: [usize; 2]) -> usize {
    let differ = (value >> a ^ value >> b) & 1;
    value ^ (differ << a | differ << b)
}
