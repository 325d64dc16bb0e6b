//! Private folders for outside programs to work in.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::process::{Leftover, Tracked};
use super::program::ToolError;
use crate::base::{Error, Result};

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

    /// A file that a tool should have left here.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path().join(name))
            .map_err(|cause| ToolError::NoOutput { file: name.into(), cause }.into())
    }

    pub fn read_text(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(name)?).into())
    }
}
