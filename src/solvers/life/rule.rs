//! Rules in the B/S notation, and the names of the kinds of rule that do not run.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid};
use crate::logic::bits;

/// Bit `n` of each mask says what becomes of a cell that has `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Rule {
    /// Whether a dead cell comes alive.
    pub birth: u16,
    /// Whether a live cell stays alive.
    pub survival: u16,
}

impl Rule {
    pub const CONWAY: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };
    pub const NEIGHBOURS: usize = 8;

    /// Whether a cell is alive in the next generation.
    pub const fn next(self, is_alive: bool, live_neighbours: usize) -> bool {
        let mask = if is_alive { self.survival } else { self.birth };
        mask >> live_neighbours & 1 == 1
    }

    /// From lower case with no spaces: `b3/s23`, `b3s23`, `s23/b3`, or the older `23/3`, which has survival first.
    fn of_counts(text: &str) -> Option<Self> {
        let (first, second) = text
            .split_once(['/', '_'])
            .or_else(|| text.rfind(['b', 's']).map(|place| text.split_at(place)))?;
        let (birth, survival) = match (first.strip_prefix('b'), second.strip_prefix('b')) {
            (Some(birth), None) => (birth, second),
            (None, Some(birth)) => (birth, first),
            (None, None) if first.starts_with('s') || second.starts_with('s') => return None,
            (None, None) => (second, first),
            (Some(_), Some(_)) => return None,
        };
        let survival = survival.strip_prefix('s').unwrap_or(survival);
        Some(Self { birth: mask_of(birth)?, survival: mask_of(survival)? })
    }
}

fn mask_of(counts: &str) -> Option<u16> {
    counts.chars().try_fold(0, |mask, count| Some(mask | 1 << count.to_digit(Rule::NEIGHBOURS as u32 + 1)?))
}

/// What kind of rule some text is, in lower case with no spaces, that is no B/S rule.
fn kind_of(text: &str) -> &'static str {
    /// The letters of Hensel's notation.
    const SHAPES: &str = "-cekainyqjrtwz";
    let starts_with_count = |letter: char| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_rule_without = |ending: char| text.strip_suffix(ending).and_then(Rule::of_counts).is_some();
    let counts = text.replace(|letter| SHAPES.contains(letter), "");
    match text {
        _ if starts_with_count('w') => "a one-dimensional rule, which `ludogate ca` runs",
        _ if starts_with_count('r') && text.contains(',') => "a rule of Larger than Life",
        _ if text.starts_with("map") => "a MAP rule",
        _ if is_rule_without('h') => "a rule for a hexagonal grid",
        _ if is_rule_without('v') => "a rule for the von Neumann neighbourhood",
        _ if text.matches('/').count() == 2 => "a Generations rule, of more than two states",
        _ if Rule::of_counts(&counts).is_some() => "a non-totalistic rule",
        _ if Rule::of_counts(&text.replace('9', "")).is_some() => "a rule for nine neighbours",
        _ if text.contains(':') => "a rule with a grid, for which there are --size and --edge",
        _ => "no B/S rule",
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact = text.split_whitespace().join("").to_lowercase();
        let named = ["life", "conway"].contains(&compact.as_str()).then_some(Self::CONWAY);
        named.or_else(|| Self::of_counts(&compact)).ok_or_else(|| {
            invalid!(
                "{} is {}; life runs two states and eight neighbours, so give --rule B3/S23 or the like",
                excerpt(text.trim()),
                kind_of(&compact)
            )
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [birth, survival] = [self.birth, self.survival].map(|mask| bits::ones(mask.into()).join(""));
        write!(out, "B{birth}/S{survival}")
    }
}
