//! The rules: Wolfram's 256 elementary ones, and Larsson's family.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, invalid};

/// Larsson's parameters. A cell becomes 0 if it and its left neighbour are both 0, or if all cells from
/// `behind + 1` to its left up to `ahead` to its right are 1. Otherwise it becomes 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Larsson {
    /// Larsson's γ.
    pub ahead: u8,
    /// Larsson's Γ.
    pub behind: u8,
}

impl Larsson {
    /// So that a neighbourhood reaches at most half a word each way.
    const LARGEST: u8 = 31;
}

impl FromStr for Larsson {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .trim()
            .trim_matches(['(', ')'])
            .split(',')
            .map(|part| part.trim().parse::<u8>())
            .collect_tuple()
        {
            Some((Ok(ahead), Ok(behind))) if ahead.max(behind) <= Self::LARGEST => Ok(Self { ahead, behind }),
            _ => {
                Err(invalid!("Larsson's parameters are two numbers from 0 to {}, such as 1,0", Self::LARGEST))
            }
        }
    }
}

impl TryFrom<String> for Larsson {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Larsson> for String {
    fn from(larsson: Larsson) -> Self {
        format!("{},{}", larsson.ahead, larsson.behind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Elementary(u8),
    Larsson(Larsson),
}

impl Rule {
    /// How many cells to its left a cell sees.
    pub fn left(self) -> usize {
        match self {
            Self::Elementary(_) => 1,
            Self::Larsson(larsson) => usize::from(larsson.behind) + 1,
        }
    }

    /// How many cells to its right a cell sees.
    pub fn right(self) -> usize {
        match self {
            Self::Elementary(_) => 1,
            Self::Larsson(larsson) => larsson.ahead.into(),
        }
    }

    /// The distances from a cell to all that it sees, from the left.
    pub fn offsets(self) -> std::ops::RangeInclusive<i64> {
        -(self.left() as i64)..=self.right() as i64
    }

    /// The most steps in which nothing travels further than `cells`.
    pub fn steps_within(self, cells: usize) -> u64 {
        (cells / self.left().max(self.right())) as u64
    }

    /// Wolfram's number for it, if it has one.
    pub fn number(self) -> Option<u8> {
        match self {
            Self::Elementary(number) => Some(number),
            Self::Larsson(Larsson { ahead: 0, behind: 0 }) => Some(60),
            Self::Larsson(Larsson { ahead: 1, behind: 0 }) => Some(124),
            Self::Larsson(_) => None,
        }
    }

    /// Whether it is the mirror image of rule 110.
    pub fn is_mirrored(self) -> bool {
        self.number() == Some(124)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Elementary(number) => write!(out, "rule {number}"),
            Self::Larsson(larsson) => write!(out, "Larsson's automaton ({})", String::from(larsson)),
        }
    }
}
