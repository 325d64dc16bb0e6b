//! Writing a single file whole or not at all, and never over a file that we did not write.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::cache;
use super::process::uninterrupted;
use crate::base::text::sha256;
use crate::base::{Error, Result, invalid, require};

/// Refuses, before any work is done, single files that could not all be written afterwards. Each comes with its option.
pub fn check_all(outputs: &[(&str, Option<&Path>)]) -> Result<()> {
    let given = outputs.iter().filter_map(|&(option, path)| Some((option, path?))).collect_vec();
    for [(first, path), (second, other)] in given.iter().array_combinations() {
        require!(
            resolved(path) != resolved(other),
            "{first} and {second} both name {}; give each a file of its own",
            path.display()
        );
    }
    given.iter().try_for_each(|(_, path)| check(path))
}

/// A path with its links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    path.components().fold(std::env::current_dir().unwrap_or_default(), |mut whole, part| {
        match part {
            Component::ParentDir => drop(whole.pop()),
            _ => whole.push(part),
        }
        whole.canonicalize().unwrap_or(whole)
    })
}

/// With no manifest beside a single file, the cache remembers the checksums of those that we wrote.
fn check(path: &Path) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let is_empty = metadata.is_file() && metadata.len() == 0;
    let is_ours = checksum(path).is_some_and(|sum| cache::root().join(cache::WRITTEN).join(sum).exists());
    if is_empty || is_ours { Ok(()) } else { Err(not_ours(path)) }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let sum = sha256(bytes);
    if checksum(path).as_ref() != Some(&sum) {
        check(path)?;
    }
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let written = uninterrupted(|| {
        fs::create_dir_all(parent)?;
        let mut file =
            tempfile::Builder::new().prefix(".ludogate-").make_in(parent, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path).map_err(|failure| failure.error)
    });
    written.map_err(Error::writing(path))?;
    // If this cannot be recorded, the file merely counts as the user's from now on.
    let record = cache::root().join(cache::WRITTEN);
    let _ = fs::create_dir_all(&record).and_then(|()| File::create(record.join(sum)));
    Ok(())
}

/// `None` for anything but a readable, ordinary file.
pub(super) fn checksum(path: &Path) -> Option<String> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    fs::read(path).ok().map(|bytes| sha256(&bytes))
}

pub(super) fn not_ours(path: &Path) -> Error {
    invalid!(
        "{} was not written by ludogate, or has been edited since; move it away or write elsewhere",
        path.display()
    )
}
