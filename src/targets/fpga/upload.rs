//! Sending a bitstream to its board.

use std::path::Path;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::base::{Result, require};
use crate::formats::Files;
use crate::host::Host;
use crate::host::programs::{Job, OPENFPGALOADER};
use crate::shells::{Board, Family};

/// Where a bitstream is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Memory {
    /// It survives power-off
    Flash,
    /// It is gone at power-off
    Ram,
}

impl Memory {
    /// The one that is `asked` for, or else the one that the loader takes by itself.
    pub fn choose(asked: Option<Self>, board: &Board) -> Result<Self> {
        let is_ice40 = board.family == Family::Ice40;
        require!(
            !is_ice40 || asked != Some(Self::Ram),
            "the {} is wired to start from its flash, so its RAM cannot be loaded directly; use --to flash",
            board.title
        );
        Ok(asked.unwrap_or(if is_ice40 { Self::Flash } else { Self::Ram }))
    }
}

pub fn upload(
    host: &dyn Host,
    design: &str,
    folder: &Path,
    board: &Board,
    memory: Memory,
) -> Result<Uploaded> {
    let bitstream = board.family.bitstream(design);
    let to_flash = (memory == Memory::Flash && board.family != Family::Ice40).then_some("-f");
    let loader = host.find(OPENFPGALOADER)?;
    let job = loader.job(itertools::chain!(["-b", &board.loader], to_flash, [&*bitstream]));
    host.run(&Job { folder: Some(folder), ..job }, &mut Files::new())?.log_of(&loader)?;
    Ok(Uploaded { uploaded: true, to: memory, board: board.title.clone() })
}

#[derive(Serialize, Display)]
#[display("Sent to the {board}'s {}.", match to {
    Memory::Flash => "flash, so it survives power-off",
    Memory::Ram => "RAM, so it is gone at power-off; --to flash would keep it",
})]
pub struct Uploaded {
    uploaded: bool,
    to: Memory,
    #[serde(skip)]
    board: String,
}
