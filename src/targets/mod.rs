//! Each target makes files from a [`Unit`], and reads them back to be judged. No target knows a design.

mod folder;
pub mod fpga;
pub mod minimize;
pub mod pcb;
pub mod pinout;
pub mod rom;
#[cfg(feature = "rust-hdl")]
pub mod rust_hdl;
pub mod spread;
mod unit;
pub mod verilog;
pub mod wiring;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use folder::Folder;
pub use unit::{Advice, Fabric, Needs, Origin, Ports, Sources, Throughput, Unit};

use crate::base::settings::Settings;
use crate::base::{Report, Result};
use crate::formats::Files;
use crate::host::Host;
use crate::verify::Dut;

/// A kind of output folder. The value is the request: the options that the user gave.
pub trait Target: Settings {
    /// The verb that makes it, which is also its kind in a manifest.
    const VERB: &str;
    const ABOUT: &str;
    /// The levels at which its files can be checked, the one nearest the hardware first.
    const LEVELS: &[Level];
    /// The names of the settings that `verify` takes too.
    const VERIFY_TAKES: &[&str] = &[];

    /// Whether it can be made of a circuit that has a clock.
    const TAKES_CLOCK: bool = true;

    /// The result, which a manifest keeps: all that was chosen along the way.
    type Record: Serialize + DeserializeOwned;

    /// What it asks of a design.
    fn needs(&self, host: &dyn Host) -> Result<Needs>;

    /// The files. The unit's circuit is held against its specification on the way.
    fn make(&self, host: &dyn Host, unit: &Unit, report: &mut Report) -> Result<Made<Self::Record>>;

    /// What is left to do once the files are in `folder`.
    fn deliver(&self, host: &dyn Host, _unit: &Unit, _folder: &Path, _report: &mut Report) -> Result<()> {
        Ok(())
    }

    /// Whether every option that was given is true of a record.
    fn agrees(&self, host: &dyn Host, record: &Self::Record) -> Result<bool>;

    /// What was asked of the design when a record was made.
    fn needed(record: &Self::Record) -> Needs;

    /// Those of [`LEVELS`](Self::LEVELS) that its files will have.
    fn levels(&self, host: &dyn Host) -> Result<&'static [Level]> {
        Ok(Self::LEVELS)
    }

    /// Those that a record's files have.
    fn recorded_levels(_record: &Self::Record) -> &'static [Level] {
        Self::LEVELS
    }

    /// The files of one level as a device under test. A fault in them that shows at once is a failure.
    fn read_back(
        host: &dyn Host,
        record: &Self::Record,
        folder: &Folder,
        unit: &Unit,
        level: Level,
    ) -> Result<Dut>;

    /// Whether a check at a level reads a file of the design's folder, and so accounts for any change to it.
    fn judges(level: Level, design: &str, file: &str) -> bool;
}

pub struct Made<R> {
    pub files: Files,
    pub record: R,
    /// The name of the default folder under `build/<design>/`.
    pub place: String,
    /// Those of the files that the user has edited, and that were only carried over.
    pub edited: Vec<String>,
}

impl<R> Made<R> {
    pub fn new(files: Files, record: R, place: String) -> Self {
        Self { files, record, place, edited: Vec::new() }
    }
}

/// Which of a folder's files is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    pub name: &'static str,
    pub about: &'static str,
}
