//! A folder passes only if every file in it that has changed is accounted for, and its source has not moved on.

use std::path::Path;

use itertools::Itertools;

use crate::base::Result;
use crate::base::text::sha256;
use crate::designs::source_file;
use crate::formats::manifest::text_checksum;
use crate::host::Host;
use crate::targets::{Folder, Level, Target};

/// The levels that a check at `first` must go on to, since they judge files that have changed.
pub fn further_levels<T: Target>(folder: &Folder, levels: &[Level], first: Level) -> Vec<Level> {
    let design = &folder.manifest.design;
    let is_needed = |level: &Level| {
        folder.edited().any(|file| T::judges(*level, design, file) && !T::judges(first, design, file))
    };
    levels.iter().copied().filter(is_needed).collect()
}

/// What is still open once those `levels` have passed, and what would settle it. `is_source_given` says whether the
/// design came from elsewhere than the folder's copy.
pub fn doubt<T: Target>(
    host: &dyn Host,
    folder: &Folder,
    levels: &[Level],
    is_source_given: bool,
) -> Result<Option<String>> {
    let design = &folder.manifest.design;
    let is_accounted = |file: &str| {
        levels.iter().any(|&level| T::judges(level, design, file))
            || is_source_given && file.starts_with(&source_file(design))
    };
    let unjudged = folder.edited().filter(|file| !is_accounted(file)).join(", ");
    if !unjudged.is_empty() {
        return Ok(Some(format!(
            "Nothing wrong was found, but no check reads what has been edited in {unjudged}. Undo the edit, move that away, or write the folder again."
        )));
    }
    if let Some(file) = doubtful_leftover(host, folder)? {
        return Ok(Some(format!(
            "Nothing wrong was found, but {file} is left from an earlier command, and may not go with it. Move that away, or write to a new folder."
        )));
    }
    if is_source_given { Ok(None) } else { changed_origin(host, folder) }
}

/// A file of an earlier command that has been edited, or that belongs to a board of which too little is known.
fn doubtful_leftover<'a>(host: &dyn Host, folder: &'a Folder) -> Result<Option<&'a str>> {
    for part in &folder.manifest.earlier {
        for (name, sum) in &part.files {
            let path = folder.path.join(name);
            let is_left = !folder.manifest.files.contains_key(name) && host.has_file(&path);
            let is_unknown_board = part.design.is_empty() && name == "wiring.csv";
            if is_left && (is_unknown_board || sha256(&host.read(&path)?) != *sum) {
                return Ok(Some(name));
            }
        }
    }
    Ok(None)
}

/// The doubt about a user's file that has changed since the folder was made from it.
fn changed_origin(host: &dyn Host, folder: &Folder) -> Result<Option<String>> {
    for (origin, sum) in &folder.manifest.origins {
        let path = folder.path.join(origin);
        if !host.has_file(&path) {
            let name = Path::new(origin).file_name().unwrap_or_default().display();
            host.note(format!(
                "{name} is not where it was from this folder, which is judged by its own copy"
            ));
        } else if text_checksum(&host.read(&path)?) != *sum {
            return Ok(Some(format!(
                "The folder agrees with its own copy, but {} has changed since. Write the folder again, or name that FILE in the command, as when the folder was made, to check against it.",
                path.display()
            )));
        }
    }
    Ok(None)
}
