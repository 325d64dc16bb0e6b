//! `manifest.json`: what an output folder holds, and how it was made.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files::{parse_file, read_text};
use super::sha256;
use crate::base::{Edition, Result, invalid, require};

pub const MANIFEST: &str = "manifest.json";
const FORMAT: u64 = 2;

/// SHA-256 by file name.
pub type Checksums = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    generator: String,
    pub design: String,
    pub verb: String,
    /// The design's options.
    pub options: Value,
    /// The verb's own options, and what is needed to read its files back.
    pub target: Value,
    pub files: Checksums,
    /// Those of the files that the user has edited, and that were only carried over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    /// Those of them that the user edited in this very folder, so that there may be no other copy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<String>,
    /// The user's own files that it was made from, by their paths from the folder. The checksums are of their text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub origins: Checksums,
    /// What other commands wrote into this folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Part>,
    /// The SHA-256 of all the rest, which shows an edit to the manifest itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

/// The files that one command wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Empty if that is not known.
    pub design: String,
    pub verb: String,
    pub files: Checksums,
}

/// What has become of the user's files since a folder was written.
#[derive(Default)]
pub struct Drift {
    pub changed: Vec<PathBuf>,
    pub missing: Vec<PathBuf>,
}

/// `None` for anything but a readable, ordinary file.
pub fn checksum(path: &Path) -> Option<String> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    fs::read(path).ok().map(|bytes| sha256(&bytes))
}

/// It is the same however the file's lines end.
fn text_checksum(path: &Path) -> Option<String> {
    read_text(path.is_file().then_some(path)?).ok().map(|text| sha256(text.as_bytes()))
}

/// A manifest of format 1 as one of format 2 that means the same.
fn upgraded(mut old: Value) -> Value {
    let reads_a_file = ["table", "game", "verilog"].map(Some).contains(&old["design"].as_str());
    if let Some(options) = old.get_mut("options").and_then(Value::as_object_mut).filter(|_| reads_a_file) {
        options.insert("edition".into(), json!(Edition::First));
    }
    if let Some(earlier) = old.get_mut("earlier") {
        *earlier = json!([{"design": "", "verb": "", "files": earlier}]);
    }
    if let Some(edited) = old.pointer("/target/edited_images").cloned() {
        old["edited"] = edited;
    }
    old
}

impl Manifest {
    pub fn new(design: &str, verb: &str, options: Value, target: Value) -> Self {
        Self {
            format: FORMAT,
            generator: concat!("ludogate ", env!("CARGO_PKG_VERSION")).into(),
            design: design.into(),
            verb: verb.into(),
            options,
            target,
            files: Checksums::new(),
            edited: Vec::new(),
            users: Vec::new(),
            origins: Checksums::new(),
            earlier: Vec::new(),
            checksum: None,
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        require!(path.exists(), "{} has no {MANIFEST}; name a folder that ludogate wrote", folder.display());
        parse_file(&path, Self::parse)
    }

    fn parse(text: &str) -> Result<Self> {
        let foreign = |cause| invalid!("not a manifest of ludogate's ({cause}); use another folder");
        let value: Value = serde_json::from_str(text).map_err(foreign)?;
        let format = value["format"].as_u64().unwrap_or(FORMAT);
        require!(
            format <= FORMAT,
            "format {format} is from a later ludogate; upgrade, or use another folder"
        );
        let manifest: Self =
            serde_json::from_value(if format < FORMAT { upgraded(value) } else { value }).map_err(foreign)?;
        for name in manifest.parts().iter().flat_map(|part| part.files.keys()) {
            let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            require!(plain && !name.is_empty(), "{name:?} is not a file within the folder");
        }
        Ok(manifest)
    }

    fn own_checksum(&self) -> String {
        let mut rest = json!(Self { checksum: None, ..self.clone() });
        rest.sort_all_objects();
        sha256(rest.to_string().as_bytes())
    }

    pub fn to_text(&self) -> String {
        let sealed = Self { checksum: Some(self.own_checksum()), ..self.clone() };
        serde_json::to_string_pretty(&sealed).expect("a manifest can be written") + "\n"
    }

    /// Its own files, and then those of earlier commands.
    pub fn parts(&self) -> Vec<Part> {
        let own = Part { design: self.design.clone(), verb: self.verb.clone(), files: self.files.clone() };
        std::iter::once(own).chain(self.earlier.clone()).collect()
    }

    /// The files that are missing, or no longer as they were written. The manifest may be one of them.
    pub fn changed(&self, folder: &Path) -> Vec<String> {
        let changed =
            self.files.par_iter().filter(|(name, sum)| checksum(&folder.join(name)).as_ref() != Some(sum));
        let is_edited =
            (self.format == FORMAT || self.checksum.is_some()) && self.checksum != Some(self.own_checksum());
        changed.map(|(name, _)| name.clone()).chain(is_edited.then(|| MANIFEST.into())).collect()
    }

    /// Notes the files at `paths` as those that a folder is made from. A copy in another of our folders stands for what
    /// that one was made from.
    pub fn note_origins(&mut self, folder: &Path, paths: &[PathBuf]) {
        let Ok(folder) = folder.canonicalize() else { return };
        for path in paths.iter().filter_map(|path| path.canonicalize().ok()) {
            let home = path.parent().unwrap_or(&path);
            let is_copy = |other: &Self| {
                other
                    .files
                    .iter()
                    .any(|(name, sum)| home.join(name) == path && checksum(&path).as_ref() == Some(sum))
                    && path.to_string_lossy().contains(".source")
            };
            let origins = match Self::read(home).ok().filter(is_copy) {
                Some(other) => other
                    .origins
                    .into_iter()
                    .filter_map(|(from, sum)| Some((home.join(from).canonicalize().ok()?, sum)))
                    .collect(),
                None => Vec::from_iter(text_checksum(&path).map(|sum| (path.clone(), sum))),
            };
            let relative = origins
                .into_iter()
                .filter_map(|(path, sum)| Some((pathdiff::diff_paths(path, &folder)?, sum)));
            self.origins.extend(relative.map(|(path, sum)| (path.to_string_lossy().into(), sum)));
        }
    }

    pub fn drift(&self, folder: &Path) -> Drift {
        let mut drift = Drift::default();
        for (origin, sum) in &self.origins {
            let path = folder.join(origin);
            match text_checksum(&path) {
                None => drift.missing.push(Path::new(origin).file_name().unwrap_or_default().into()),
                Some(now) if now != *sum => drift.changed.push(path.canonicalize().unwrap_or(path)),
                Some(_) => {}
            }
        }
        drift
    }
}
