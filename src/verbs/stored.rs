//! The design of an output folder that was written earlier.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid, require};
use crate::designs::{Design, source_file};
use crate::formats::manifest::MANIFEST;
use crate::host::Host;
use crate::targets::Folder;

/// Opens a folder of the design `name`, and warns at once of the files that have changed.
pub fn open(host: &dyn Host, path: &Path, name: &str) -> Result<Folder> {
    let folder = Folder::open(host, path)?;
    let design = &folder.manifest.design;
    require!(design == name, "{} holds {design}, not {name}; verify it as that", path.display());
    for file in &folder.changed {
        host.warn(format!(
            "{file} is {}",
            if folder.has(file) { "not as ludogate wrote it" } else { "missing" }
        ));
    }
    Ok(folder)
}

/// The complaint about a folder that no target wrote.
pub fn no_circuit(folder: &Folder) -> Error {
    let (path, verb) = (folder.path.display(), excerpt(&folder.manifest.verb));
    invalid!("{path} was written by {verb}, which makes no circuit to verify; name another folder")
}

/// Refuses to write another folder from this one if that would vouch for an edited manifest, or for an edited copy
/// of the user's file. `is_source_given` says whether that copy goes unused.
pub fn require_unedited_source(folder: &Folder, is_source_given: bool) -> Result<()> {
    let copy = source_file(&folder.manifest.design);
    let edited =
        folder.edited().find(|file| *file == MANIFEST || !is_source_given && file.starts_with(&copy));
    edited.map_or(Ok(()), |file| {
        Err(invalid!(
            "{} has been edited, so it no longer says what the board was made from; undo that, or write a new folder from your own file",
            folder.path.join(file).display()
        ))
    })
}

/// The design that the folder was made from. The options that are `given` must agree with it, but a file that
/// is given takes the place of the copy in the folder.
pub fn design<D: Design + Serialize + DeserializeOwned>(folder: &Folder, mut given: D) -> Result<D> {
    let options = &folder.manifest.options;
    for (key, value) in json!(given).as_object().into_iter().flatten() {
        require!(
            value.is_null() || options[key] == *value,
            "{} was not made with that --{}; leave it out, since --from reads the manifest",
            folder.path.display(),
            key.replace('_', "-")
        );
    }
    let mut design = D::deserialize(options).map_err(|cause| folder.damaged(cause))?;
    let copy = source_file(&folder.manifest.design);
    if design.is_file_optional() && !folder.manifest.files.contains_key(&copy) {
        require!(
            given.files().is_none_or(|named| named.is_empty()),
            "{} was not made from a file; leave that out, since --from reads the manifest",
            folder.path.display()
        );
    } else if let Some((files, named)) = design.files().zip(given.files()) {
        let path = folder.path.join(&copy);
        require!(
            !named.is_empty() || folder.has(&copy),
            "{} is missing, so there is nothing to check against; name your FILE in the command, as when the folder was made",
            path.display()
        );
        *files = if named.is_empty() { vec![path] } else { named.clone() };
    }
    Ok(design)
}
