//! A cache whose entries are named by all that went into them. It mends itself, and keeps within a size.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;

use super::Scratch;
use crate::base::text::sha256;

/// The folder of empty files that are named after the checksums of single files that we wrote.
pub const WRITTEN: &str = "written";
/// The file in each entry that has the checksums of the others.
const CHECKSUMS: &str = "checksums";
const USUAL_MEBIBYTES: u64 = 512;

#[derive(Clone, Copy)]
pub enum Shelf {
    /// Verilated models.
    Models,
    /// The compiled parts of Verilator's own library.
    Runtime,
}

impl Shelf {
    const ALL: [Self; 2] = [Self::Models, Self::Runtime];

    fn path(self) -> PathBuf {
        root().join(match self {
            Self::Models => "models",
            Self::Runtime => "runtime",
        })
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// `$LUDOGATE_CACHE`, else `ludogate` in the user's cache folder.
pub fn root() -> PathBuf {
    let users = variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let root = variable("LUDOGATE_CACHE")
        .unwrap_or_else(|| users.unwrap_or_else(|| "build".into()).join("ludogate"));
    std::path::absolute(&root).unwrap_or(root)
}

/// `$LUDOGATE_CACHE_MIB`, or the usual size.
pub fn limit_mebibytes() -> u64 {
    std::env::var("LUDOGATE_CACHE_MIB").ok().and_then(|text| text.parse().ok()).unwrap_or(USUAL_MEBIBYTES)
}

pub struct Entry(PathBuf);

impl Entry {
    /// The entry made from `ingredients`, whether it has been stored or not.
    pub fn new(shelf: Shelf, ingredients: &[&str]) -> Self {
        let digests: String = ingredients.iter().map(|part| sha256(part.as_bytes())).collect();
        Self(shelf.path().join(&sha256(digests.as_bytes())[..32]))
    }

    /// Its files, if it is there and whole. A damaged entry is removed.
    pub fn files(&self) -> Option<Vec<PathBuf>> {
        if !self.0.exists() {
            return None;
        }
        let files = contents(&self.0).into_iter().filter(|file| !file.ends_with(CHECKSUMS)).collect_vec();
        let recorded = fs::read_to_string(self.0.join(CHECKSUMS)).ok();
        if recorded.is_none() || recorded != checksums(&files).ok() {
            let _ = fs::remove_dir_all(&self.0);
            return None;
        }
        let _ = File::open(&self.0).and_then(|folder| folder.set_modified(SystemTime::now()));
        Some(files)
    }

    /// Copies files into it, so that it appears at once or not at all.
    pub fn store(&self, files: &[PathBuf]) -> io::Result<()> {
        let shelf = self.0.parent().unwrap_or(&self.0);
        fs::create_dir_all(shelf)?;
        let staging = Scratch::within(shelf).map_err(io::Error::other)?;
        for file in files {
            fs::copy(file, staging.path().join(file.file_name().unwrap_or_default()))?;
        }
        fs::write(staging.path().join(CHECKSUMS), checksums(&contents(staging.path()))?)?;
        // Another run may have stored the same entry in the meantime.
        fs::rename(staging.path(), &self.0)
            .or_else(|cause| if self.0.is_dir() { Ok(()) } else { Err(cause) })?;
        trim(limit_mebibytes().saturating_mul(1 << 20));
        Ok(())
    }
}

fn contents(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).sorted().collect()
}

/// A line for each file, with its permissions too, since a model must be able to run.
fn checksums(files: &[PathBuf]) -> io::Result<String> {
    let mut lines = String::new();
    for file in files {
        let permissions = file.metadata()?.permissions();
        lines += &format!(
            "{} {permissions:?} {}\n",
            sha256(&fs::read(file)?),
            file.file_name().unwrap_or_default().display()
        );
    }
    Ok(lines)
}

/// Removes the entries that have lain unused the longest, until the rest fit in `room` bytes.
fn trim(mut room: u64) {
    let entries = Shelf::ALL.into_iter().flat_map(|shelf| contents(&shelf.path()));
    let last_used = |entry: &PathBuf| entry.metadata().and_then(|metadata| metadata.modified()).ok();
    for entry in entries.sorted_by_cached_key(last_used).rev() {
        let size: u64 = contents(&entry).iter().flat_map(fs::metadata).map(|metadata| metadata.len()).sum();
        if size > room {
            let _ = fs::remove_dir_all(&entry);
        }
        room = room.saturating_sub(size);
    }
}
