//! The designs. Each turns a solver's result, or a user's file, into a [`Unit`]. No design knows a target.

mod array;
pub mod automaton;
pub mod cellular;
pub mod custom;
pub mod game;
pub mod larsson;
pub mod life;
pub mod table;
pub mod tetris;
pub mod verilog;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::text::users_text;
use crate::base::{Result, invalid};
use crate::formats::manifest::text_checksum;
use crate::host::Host;
use crate::targets::{Fabric, Needs, Sources, Unit};

/// Something to build. A design of the command line is a struct of its options, each `None` unless it was given.
pub trait Design: Send + Sync {
    /// The stem of the files that are written.
    fn name(&self) -> &str;

    /// Its circuit and specification, in the shape that a target needs.
    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit>;

    /// The paths of the user's own files, if it reads any.
    fn files(&mut self) -> Option<&mut Vec<PathBuf>> {
        None
    }

    /// Whether it can do without a file, although it may read one.
    fn is_file_optional(&self) -> bool {
        false
    }

    /// Whether its board in the minimal style has another ROM than `rom` writes, which `audit` must know too.
    fn has_minimal_rom(&self) -> bool {
        false
    }
}

/// How a function is written in Verilog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// A lookup table
    Rom,
    /// Minimised gates
    Logic,
}

impl Form {
    /// The form that is `given`, or else the one that suits the fabric.
    fn choose(given: Option<Self>, needs: Needs, host: &dyn Host) -> Self {
        match (given, needs.fabric) {
            (None, Fabric::Gates) => {
                host.note("using --form logic, which fits in far fewer gates than --form rom");
                Self::Logic
            }
            (Some(Self::Logic), Fabric::Roms) => {
                host.note("a ROM holds the same table with either --form");
                Self::Logic
            }
            _ => given.unwrap_or(Self::Rom),
        }
    }

    /// The form that is built on a fabric. ROMs hold a table, whichever form was asked for.
    fn on(self, fabric: Fabric) -> Self {
        if fabric == Fabric::Roms { Self::Rom } else { self }
    }
}

/// The name of the copy of the user's own file in an output folder.
pub fn source_file(design: &str) -> String {
    format!("{design}.source")
}

/// The path of the user's own file. `what` it holds is for the complaint that none was named.
fn named_file<'a>(files: &'a [PathBuf], what: &str) -> Result<&'a Path> {
    Ok(files.first().ok_or_else(|| invalid!("name the FILE of {what} after the verb"))?)
}

/// Reads the user's own file for a design. `parse` may add warnings.
fn load<T>(
    host: &dyn Host,
    design: &str,
    path: &Path,
    parse: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<(T, Sources)> {
    load_bytes(host, design, path, |bytes, warnings| parse(&users_text(bytes)?, warnings))
}

/// The same for a file that may not be text.
fn load_bytes<T>(
    host: &dyn Host,
    design: &str,
    path: &Path,
    parse: impl FnOnce(&[u8], &mut Vec<String>) -> Result<T>,
) -> Result<(T, Sources)> {
    let bytes = host.read(path)?;
    let mut warnings = Vec::new();
    let mut checksum = String::new();
    let content = rayon::in_place_scope(|scope| {
        scope.spawn(|_| checksum = text_checksum(&bytes));
        parse(&bytes, &mut warnings).map_err(|error| error.at(path.display()))
    })?;

    for warning in warnings {
        host.warn(format!("{}: {warning}", path.display()));
    }
    let checksums = vec![(path.into(), checksum)];
    Ok((content, Sources { copies: [(source_file(design), bytes)].into(), checksums }))
}
