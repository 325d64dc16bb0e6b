//! Private folders for outside programs to work in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::process::{Leftover, Tracked};
use crate::base::{Error, Result};
use crate::formats::Files;
use crate::host::programs::ToolError;

/// It is removed when dropped, and when the program is interrupted.
pub struct Scratch {
    folder: TempDir,
    _tracked: Tracked,
}

impl Scratch {
    /// Its path has no space in it, which Verilator's makefiles could not bear.
    pub fn new() -> Result<Self> {
        let usual = std::env::temp_dir().canonicalize().ok();
        let usual = usual.filter(|path| !path.to_string_lossy().contains(char::is_whitespace));
        Self::within(&usual.unwrap_or_else(|| PathBuf::from("/tmp")))
    }

    pub fn with_files(files: &Files) -> Result<Self> {
        let scratch = Self::new()?;
        files.iter().try_for_each(|(name, bytes)| scratch.write(name, bytes))?;
        Ok(scratch)
    }

    pub fn within(parent: &Path) -> Result<Self> {
        let made = Tracked::new(|| {
            let folder = TempDir::with_prefix_in("ludogate-", parent)?;
            Ok((Leftover::Path(folder.path().into()), folder))
        });
        let (tracked, folder) = made.map_err(Error::writing(parent))?;
        Ok(Self { folder, _tracked: tracked })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        let folder = path.parent().unwrap_or(self.path());
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, content)).map_err(Error::writing(&path))
    }

    pub fn create(&self, name: &str) -> Result<File> {
        let path = self.path().join(name);
        File::create(&path).map_err(Error::writing(&path))
    }

    /// A file that a tool should have left here.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path().join(name)).map_err(|_| ToolError::NoOutput(name.into()).into())
    }

    /// Its files, without those in the folders below it.
    pub fn files(&self) -> Result<Files> {
        let entries = fs::read_dir(self.path()).map_err(Error::reading(self.path()))?.flatten();
        let names =
            entries.filter(|entry| entry.path().is_file()).flat_map(|entry| entry.file_name().into_string());
        names.map(|name| self.read(&name).map(|bytes| (name, bytes))).collect()
    }
}
