//! Putting what a verb has made on the disk.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::Result;
use crate::formats::manifest::MANIFEST;
use crate::targets::Folder;
use crate::tools::folder;
use crate::verbs::Output;

/// A longer list of files is only counted.
const MOST_LISTED: usize = 12;

#[derive(Serialize)]
pub struct Saved {
    #[serde(serialize_with = "lossily")]
    pub folder: PathBuf,
    files: Vec<String>,
}

/// Writes the files into the folder that was `asked` for, or else into their own under `build/`.
pub fn save(output: &Output, asked: Option<&Path>) -> Result<Saved> {
    let Folder { manifest, files, .. } = &output.folder;
    let folder =
        asked.map_or_else(|| Path::new("build").join(&manifest.design).join(&output.place), Path::to_owned);
    folder::write(&folder, manifest.clone(), files, &output.origins)?;
    Ok(Saved { folder, files: files.keys().cloned().chain([MANIFEST.into()]).collect() })
}

/// JSON cannot hold a path that is not Unicode.
fn lossily<S: serde::Serializer>(path: &Path, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl fmt::Display for Saved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let listed = if self.files.len() > MOST_LISTED {
            format!("{} files", self.files.len())
        } else {
            self.files.join(", ")
        };
        writeln!(out, "Wrote {}: {listed}", self.folder.display())
    }
}
