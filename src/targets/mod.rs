//! Each target makes files from a [`Unit`], and reads them back to be judged. No target knows a design.

mod burning;
mod folder;
pub mod fpga;
pub mod gal;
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

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use folder::Folder;
pub use unit::{Advice, Fabric, Needs, Origin, Ports, Sources, Throughput, Unit};

use crate::base::{Remark, Report, Result};
use crate::formats::Files;
use crate::host::Host;
use crate::verify::Dut;

/// Every target, as entries of the caller's own kind. Where options leave it open which is meant, the first counts.
pub fn all<E: Entry>() -> Vec<E> {
    vec![
        E::of::<verilog::Verilog>(),
        E::of::<crate::electronics::Placement>(),
        E::of::<wiring::Wiring>(),
        E::of::<pcb::Pcb>(),
        E::of::<gal::Gal>(),
        E::of::<fpga::Fpga>(),
        E::of::<minimize::Minimize>(),
    ]
}

/// What a caller keeps of each target, such as its command.
pub trait Entry {
    fn of<T: Target>() -> Self;
}

#[cfg(not(feature = "cli"))]
pub use Sized as Arguments;
/// A struct whose fields are options on the command line, where there is one.
#[cfg(feature = "cli")]
pub use clap::Args as Arguments;

/// A kind of output folder. The value holds the options that the user gave.
pub trait Target: Arguments + Default {
    /// The verb that makes it.
    const VERB: &str;
    const ABOUT: &str;
    /// The levels at which its files can be checked, the one nearest the hardware first.
    const LEVELS: &[Level];
    /// What it asks of a design, unless that depends on its options.
    const NEEDS: Needs = Needs::NONE;
    /// The names of those of its options that `verify` takes too.
    const VERIFY_TAKES: &[&str] = &[];
    /// Whether it can be made of a circuit that has a clock.
    const TAKES_CLOCK: bool = true;
    /// Whether it can be made of one that has three-state outputs or inout ports.
    const TAKES_PADS: bool = false;

    /// What the manifest keeps: every choice that reading the files back depends on, with no default left open.
    type Record: Serialize + DeserializeOwned;
    /// What the user is told of the files.
    type Summary: Serialize + Display;

    /// The files. It must hold the unit's circuit against its specification on the way.
    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>>;

    /// The files of one level as a device under test. A fault in them that shows at once is an error.
    fn read_back(
        host: &dyn Host,
        record: &Self::Record,
        folder: &Folder,
        unit: &Unit,
        level: Level,
    ) -> Result<Dut>;

    /// Whether a check at a level reads a file of the design's folder, and so accounts for any change to it.
    fn judges(level: Level, design: &str, file: &str) -> bool;

    /// What it asks of a design.
    fn needs(&self, _host: &dyn Host) -> Result<Needs> {
        Ok(Self::NEEDS)
    }

    /// What was asked of the design when a record was made.
    fn needed(_record: &Self::Record) -> Needs {
        Self::NEEDS
    }

    /// The [`LEVELS`](Self::LEVELS) at which a folder with this record can be checked.
    fn levels(_record: &Self::Record) -> &'static [Level] {
        Self::LEVELS
    }

    /// The levels at which a folder made with these options can be checked.
    fn levels_to_come(&self, _host: &dyn Host) -> Result<&'static [Level]> {
        Ok(Self::LEVELS)
    }

    /// The options that make just what a check at one level reads, if that takes less than all the files do.
    fn only_for(&self, _level: Level) -> Option<Self> {
        None
    }

    /// Whether every option that was given is true of a record.
    fn agrees(&self, _host: &dyn Host, _record: &Self::Record) -> Result<bool> {
        Ok(true)
    }

    /// The earlier folder that it starts from, which then gives the design too.
    fn starts_from(&self) -> Option<&Path> {
        None
    }

    /// Does what is left to do once a design's files are in `folder`, and tells of that.
    fn deliver(&self, _host: &dyn Host, _design: &str, _folder: &Path) -> Result<Report> {
        Ok(Report::default())
    }
}

pub struct Made<T: Target> {
    pub files: Files,
    pub record: T::Record,
    pub summary: T::Summary,
    /// The name of the default folder under `build/<design>/`.
    pub place: String,
    /// What the user should know, once the files have been written.
    pub remarks: Vec<Remark>,
    /// Those of the files that the user has edited, and that were only carried over.
    pub edited: Vec<String>,
}

impl<T: Target> Made<T> {
    pub fn new(files: Files, record: T::Record, summary: T::Summary, place: impl Into<String>) -> Self {
        Self { files, record, summary, place: place.into(), remarks: Vec::new(), edited: Vec::new() }
    }
}

/// Which of a folder's files is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    pub name: &'static str,
    pub about: &'static str,
}
