//! The finders. Each proposes chips for what the signals of a pool are seen to do, and none looks at a name.

mod adders;
mod comparators;
mod counters;
mod decoders;
mod multiplexers;
mod registers;
mod shifters;

pub use decoders::{is_half_a_chip, join_halves};
pub use multiplexers::drivers_of_legs;

use super::cover::Finder;

/// The finders for register bits that have no chip yet.
pub const REGISTERS: &[Finder] = &[counters::find, shifters::find, registers::find];
/// The finders for the logic that is left once the registers have their chips.
pub const LOGIC: &[Finder] = &[
    adders::find,
    comparators::find_equalities,
    comparators::find_magnitudes,
    decoders::find,
    multiplexers::find,
];
