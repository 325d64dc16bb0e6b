//! Making a target's files, with their manifest.

use std::path::PathBuf;

use derive_more::Display;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::base::{Remark, Report, Result, require};
use crate::formats::manifest::{MANIFEST, Manifest};
use crate::host::Host;
use crate::targets::{Folder, Made, Ports, Sources, Target, Unit};

/// Files that have been made, but not yet written.
pub struct Output {
    pub folder: Folder,
    /// The user's own files that they were made from, each with the checksum of its text.
    pub origins: Vec<(PathBuf, String)>,
    /// The name of the default folder under `build/<design>/`.
    pub place: String,
}

/// The report on the files, which is shown once they have been written.
#[derive(Serialize, Display)]
#[display("{summary}")]
pub struct Built<S> {
    options: Map<String, Value>,
    #[serde(flatten)]
    facts: Report,
    #[serde(flatten)]
    summary: S,
    #[serde(skip)]
    pub remarks: Vec<Remark>,
}

/// The unit's sources move into the output, since they may be large.
pub fn make<T: Target>(host: &dyn Host, target: &T, unit: &mut Unit) -> Result<(Output, Built<T::Summary>)> {
    require!(
        T::TAKES_PADS || !unit.circuit.interface().has_pads(),
        "{} has no three-state outputs or inout ports; for this design, use build, wiring, pcb, gal or fpga",
        T::VERB
    );
    let takes_clock = T::TAKES_CLOCK && T::NEEDS.ports != Ports::Address;
    require!(
        takes_clock || !unit.circuit.interface().is_clocked(),
        "{} is for clockless designs; for this one, use build, wiring, pcb, gal or fpga, which take --effort too",
        T::VERB
    );
    let Made { mut files, record, summary, place, remarks, edited } =
        target.make(host, unit).map_err(|error| unit.explain_shortage(error))?;
    let Sources { copies, checksums: origins } = std::mem::take(&mut unit.origin.sources);
    let origin = &unit.origin;

    let mut manifest = Manifest::new(&unit.name, T::VERB, origin.options.clone().into(), json!(record));
    manifest.edited = edited;
    assert!(!files.contains_key(MANIFEST), "the manifest is not a target's to write");
    files.extend(copies);
    let output = Output { folder: Folder::fresh(manifest, files), origins, place };
    Ok((output, Built { options: origin.options.clone(), facts: origin.facts.clone(), summary, remarks }))
}
