//! A folder passes only if every file in it that has changed is accounted for, and its source has not moved on.

use itertools::Itertools;

use super::Stored;
use crate::base::Report;
use crate::designs::source_file;
use crate::targets::{Level, Target};

/// The levels that a check at `first` must go on to, since they judge files that have changed.
pub fn further_levels<T: Target>(stored: &Stored, levels: &[Level], first: Level) -> Vec<Level> {
    let design = stored.design_name();
    let edited = stored.edited_files();
    let is_needed = |level: &Level| {
        edited.iter().any(|file| T::judges(*level, design, file) && !T::judges(first, design, file))
    };
    levels.iter().copied().filter(is_needed).collect()
}

/// What is still open once those `levels` have passed, and what would settle it. `is_source_given` says whether the
/// design came from elsewhere than the folder's copy.
pub fn doubt<T: Target>(
    stored: &Stored,
    levels: &[Level],
    is_source_given: bool,
    report: &mut Report,
) -> Option<String> {
    let design = stored.design_name();
    let is_accounted = |file: &str| {
        levels.iter().any(|&level| T::judges(level, design, file))
            || is_source_given && file.starts_with(&source_file(design))
    };
    let unjudged = stored.edited_files().into_iter().filter(|file| !is_accounted(file)).join(", ");
    if !unjudged.is_empty() {
        return Some(format!(
            "Nothing wrong was found, but no check reads what has been edited in {unjudged}. Undo the edit, move that away, or write the folder again."
        ));
    }
    if let Some(file) = stored.doubtful_leftover() {
        return Some(format!(
            "Nothing wrong was found, but {file} is left from an earlier command, and may not go with it. Move that away, or write to a new folder."
        ));
    }
    let drift = Some(stored.drift()).filter(|_| !is_source_given)?;
    if let Some(origin) = drift.missing.first() {
        report.say(format!(
            "{} is not where it was from this folder, which is judged by its own copy.",
            origin.display()
        ));
    }
    drift.changed.first().map(|origin| {
        format!(
            "The folder agrees with its own copy, but {} has changed since. Write the folder again, or name that FILE after the verb to check against it.",
            origin.display()
        )
    })
}
