//! Scratch folders, and a cache whose entries are named by all that went into them.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::sha256;
use crate::error::{Error, Result};

/// `$LUDOGATE_CACHE`, else `ludogate` in the user's cache folder.
pub fn root() -> PathBuf {
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user = || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let root = variable("LUDOGATE_CACHE")
        .unwrap_or_else(|| user().unwrap_or_else(|| "build".into()).join("ludogate"));
    std::path::absolute(&root).unwrap_or(root)
}

/// The folder for the entry made from `ingredients`. If it exists, it is complete.
pub fn entry(kind: &str, ingredients: &[&str]) -> PathBuf {
    let digests: String = ingredients.iter().map(|part| sha256(part.as_bytes())).collect();
    root().join(kind).join(&sha256(digests.as_bytes())[..32])
}

/// Copies files into a new entry, which appears at once or not at all.
pub fn store(entry: &Path, files: &[PathBuf]) -> std::io::Result<()> {
    let parent = entry.parent().unwrap_or(entry);
    fs::create_dir_all(parent)?;
    let staging = TempDir::new_in(parent)?;
    for file in files {
        fs::copy(file, staging.path().join(file.file_name().unwrap_or_default()))?;
    }
    // Another run may have stored the same entry in the meantime.
    fs::rename(staging.path(), entry).or_else(|cause| if entry.is_dir() { Ok(()) } else { Err(cause) })
}

/// A private folder for outside tools to work in, removed when dropped.
pub struct Scratch(TempDir);

impl Scratch {
    /// Its path has no space in it, which Verilator's makefiles could not bear.
    pub fn new() -> Result<Self> {
        let plain = |path: &PathBuf| !path.to_string_lossy().contains(char::is_whitespace);
        let parent = std::env::temp_dir().canonicalize().ok().filter(plain).unwrap_or_else(|| "/tmp".into());
        TempDir::with_prefix_in("ludogate-", &parent).map(Self).map_err(Error::writing(&parent))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        let folder = path.parent().unwrap_or(self.path());
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, content)).map_err(Error::writing(&path))
    }

    /// A file that a tool should have left here.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path().join(name))
            .map_err(|cause| Error::Tool(format!("a tool did not write {name}: {cause}")))
    }

    pub fn read_text(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(name)?).into())
    }
}
