//! The design of an output folder that was written earlier.

use std::path::Path;

use super::{Kind, TARGETS};
use crate::base::settings::Given;
use crate::base::{Report, Result, invalid, require};
use crate::designs::{self, Design};
use crate::formats::manifest::MANIFEST;
use crate::host::Host;
use crate::targets::Folder;

/// Opens a folder of the design `name`, and warns at once of the files that have changed.
pub fn open(host: &dyn Host, path: &Path, name: &str, report: &mut Report) -> Result<Folder> {
    let folder = Folder::open(host, path)?;
    target_of(&folder)?;
    let design = &folder.manifest.design;
    require!(design == name, "{} holds {design}, not {name}; verify it as that", path.display());
    for file in &folder.changed {
        host.warn(format!(
            "{file} is {}",
            if folder.has(file) { "not as ludogate wrote it" } else { "missing" }
        ));
    }
    report.set("changed", &folder.changed);
    Ok(folder)
}

pub(super) fn target_of(folder: &Folder) -> Result<&'static Kind> {
    let target = TARGETS.iter().find(|target| target.verb == folder.manifest.verb);
    target
        .ok_or_else(|| invalid!("{} holds no circuit to verify; name another folder", folder.path.display()))
}

/// The same as [`design`], for a folder that is to be written from this one. That would vouch for an edited copy.
pub fn design_to_carry_over(folder: &Folder, kind: &designs::Kind, given: &Given) -> Result<Box<dyn Design>> {
    let is_source = |file: &&str| {
        *file == MANIFEST || given.files.is_empty() && file.starts_with(&designs::source_file(kind.name))
    };
    match folder.edited().find(is_source) {
        Some(file) => Err(invalid!(
            "{} has been edited, so it no longer says what the board was made from; undo that, or write a new folder from your own file",
            folder.path.join(file).display()
        )),
        None => design(folder, kind, given),
    }
}

/// The design that the folder was made from. Options that are given must agree with it, but a file that
/// is given takes the place of the copy in the folder.
pub fn design(folder: &Folder, kind: &designs::Kind, given: &Given) -> Result<Box<dyn Design>> {
    let values =
        folder.manifest.options.as_object().cloned().ok_or_else(|| folder.damaged("it has no options"))?;
    for (key, value) in &given.values {
        require!(
            values.get(key) == Some(value),
            "{} was not made with that --{}; leave it out, since --from reads the manifest",
            folder.path.display(),
            key.replace('_', "-")
        );
    }
    let name = designs::source_file(kind.name);
    let copy = folder.path.join(&name);
    require!(
        kind.file.is_none() || !given.files.is_empty() || folder.has(&name),
        "{} is missing, so there is nothing to check against; name your FILE after the verb",
        copy.display()
    );
    let files = if given.files.is_empty() { vec![copy] } else { given.files.clone() };
    (kind.open)(&Given { values, files }).map_err(|cause| folder.damaged(cause))
}
