//! Which rules a user's file is read by.

use serde::{Deserialize, Serialize};

/// A stored folder must mean what it meant, so its manifest says by which rules its source was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edition {
    /// The rules of manifest format 1. Signals stay in the file's order, only the plainest marks make a line active low, and
    /// what is doubtful in a table or in rules is let pass. A Verilog module's state is in a ROM as it is, and on an
    /// FPGA's pins it takes a step at every clock edge.
    First,
    #[default]
    #[serde(rename = "second")]
    Present,
}

impl Edition {
    /// Refuses something doubtful in a file, unless its edition lets that pass.
    pub fn refuse(self, doubt: Option<impl Into<String>>) -> super::Result<()> {
        doubt.filter(|_| self == Self::Present).map_or(Ok(()), |doubt| Err(super::Error::invalid(doubt)))
    }
}
