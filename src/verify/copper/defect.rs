//! What can be wrong with a printed board, and where.

use std::fmt;

use itertools::Itertools;

use crate::electronics::drawing::{Point, millimetres};
use crate::electronics::pcb::limits;

/// A longer list is cut.
const MOST_TOLD: usize = 8;

#[derive(Debug)]
pub struct Defect {
    pub what: Flaw,
    /// From the top left corner, as seen from the front.
    pub at: Point,
}

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("the net {net} is broken, so that {pin} is not joined to {other}")]
    Open { net: String, pin: String, other: String },
    #[error("{0} and {1} are shorted")]
    Short(String, String),
    #[error("{what} is {} mm, and must be at least {}", millimetres((*found).max(0)), millimetres(*least))]
    TooSmall { what: &'static str, found: i32, least: i32 },
    #[error("there is no plated hole for {0}")]
    NoHole(String),
    #[error("there is no pad for {0}")]
    NoPad(String),
    #[error("the stencil puts no solder on the pad of {0}, or too little")]
    NoPaste(String),
    #[error("the stencil puts solder beyond a pad, where it would bridge")]
    SpiltPaste,
    #[error("the silkscreen has nothing to show where {0} goes")]
    Unmarked(String),
    #[error(
        "the net {net} reaches {pin} only through copper that is narrower than {} mm",
        millimetres(limits::WIDTH)
    )]
    Neck { net: String, pin: String },
    #[error("there is an island of poured copper that is joined to no pin")]
    Island,
    #[error("the silkscreen prints on the pad of {0}")]
    SilkOnPad(String),
    #[error("the loop from {chip} through its nearest capacitor is {:.0} mm long, and may be at most {:.0}", millimetres(*found), millimetres(*most))]
    LongLoop { chip: String, found: i32, most: i32 },
    #[error("the placement file {what}")]
    Misplaced { what: String },
    #[error("the solder mask covers {0}")]
    Masked(String),
    #[error("the solder mask leaves copper bare beyond a pad, where solder would bridge")]
    Bare,
    #[error(
        "the drill files have {found} of the board's {needed} screw holes, which must be unplated and 3 mm or wider"
    )]
    ScrewHoles { found: usize, needed: usize },
    #[error("the holes of {0} do not lie as its pins do")]
    WrongPackage(String),
    #[error("there is copper outside the board")]
    Outside,
    #[error("the board's outline is not closed")]
    OpenOutline,
}

#[derive(Debug, thiserror::Error)]
pub struct Defects(pub Vec<Defect>);

impl Flaw {
    pub fn at(self, at: Point) -> Defect {
        Defect { what: self, at }
    }
}

impl fmt::Display for Defect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "At {}, {}.", self.at, self.what)
    }
}

impl fmt::Display for Defects {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let told = self.0.iter().take(MOST_TOLD).join("\n  ");
        write!(
            out,
            "The board is faulty. Places are from its top left corner, as board.svg shows it.\n  {told}"
        )?;
        match self.0.len().saturating_sub(MOST_TOLD) {
            0 => Ok(()),
            more => write!(out, "\n  There are {more} more."),
        }
    }
}
