//! Boards of 74HCT logic and ROMs, listed pin by pin.

mod checks;
mod documents;
pub mod gates;
mod generic;
mod parts;
pub mod paths;
mod plan;
mod schematic;

use serde::{Deserialize, Serialize};

pub use checks::check;
pub use documents::documents;
pub use generic::plan;
#[cfg(test)]
pub use parts::Role;
pub use parts::{Kind, LOGIC};
pub use plan::{Control, Lamp, Panel, Plan, Terminal, bus};
pub use schematic::{GND, Part, Schematic, VCC, is_rail};

/// What a board is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// ROMs, with the 74HCT logic that they need
    #[default]
    Classic,
    /// As few chips as can be (tic-tac-toe only)
    Minimal,
    /// 74HCT gates and no ROM
    Gates,
}
