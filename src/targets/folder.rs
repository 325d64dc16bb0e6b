//! An output folder in memory, to be read back.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::base::text::{decode, sha256};
use crate::base::{Error, Result, invalid, require};
use crate::formats::Files;
use crate::formats::manifest::{MANIFEST, Manifest};
use crate::host::Host;
use crate::host::source::Source;

pub struct Folder {
    /// Empty for files that have just been made.
    pub path: PathBuf,
    pub manifest: Manifest,
    /// The manifest's files, as far as they exist.
    pub files: Files,
    /// The files that are missing, or not as they were written. The manifest may be one of them.
    pub changed: Vec<String>,
}

impl Folder {
    pub fn fresh(mut manifest: Manifest, files: Files) -> Self {
        manifest.list(&files);
        Self { path: PathBuf::new(), manifest, files, changed: Vec::new() }
    }

    pub fn open(host: &dyn Host, path: &Path) -> Result<Self> {
        require!(
            host.has_file(&path.join(MANIFEST)),
            "{} has no {MANIFEST}; name a folder that ludogate wrote",
            path.display()
        );
        let manifest = host.parse(&path.join(MANIFEST), Manifest::parse)?;
        let present = manifest.files.keys().filter(|name| host.has_file(&path.join(name)));
        let files: Files = present
            .map(|name| host.read(&path.join(name)).map(|bytes| (name.clone(), bytes)))
            .try_collect()?;
        let differs =
            |(name, sum): &(&String, &String)| files.get(*name).is_none_or(|bytes| sha256(bytes) != **sum);
        let mut changed: Vec<String> =
            manifest.files.par_iter().filter(differs).map(|(name, _)| name.clone()).collect();
        changed.extend(manifest.is_edited().then(|| MANIFEST.into()));
        Ok(Self { path: path.into(), manifest, files, changed })
    }

    pub fn has(&self, file: &str) -> bool {
        file == MANIFEST || self.files.contains_key(file)
    }

    pub fn has_changed(&self, file: &str) -> bool {
        self.changed.iter().any(|changed| changed == file)
    }

    /// The files that are there, but not as they were written.
    pub fn edited(&self) -> impl Iterator<Item = &str> {
        self.changed.iter().map(String::as_str).filter(|file| self.has(file))
    }

    /// The files that the user has edited, here or in the folder that this one was made from.
    pub fn ever_edited(&self) -> Vec<String> {
        self.edited().map(String::from).chain(self.manifest.edited.clone()).unique().collect()
    }

    pub fn bytes(&self, file: &str) -> Result<&[u8]> {
        let missing = || {
            invalid!("cannot read {}: it is missing; write the folder again", self.path.join(file).display())
        };
        self.files.get(file).map(Vec::as_slice).ok_or_else(missing)
    }

    pub fn text(&self, file: &str) -> Result<Cow<'_, str>> {
        self.bytes(file).map(decode)
    }

    /// Parses a text file, naming it in any complaint.
    pub fn parse<T>(&self, file: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text(file)?).map_err(|error| error.at(self.path.join(file).display()))
    }

    /// A file of Verilog, with any others that an edit has made it name.
    pub fn verilog(&self, host: &dyn Host, file: &str) -> Result<Source> {
        Source::with_named_files(host, &self.path.join(file), &self.text(file)?)
    }

    /// What the target that wrote the folder has recorded in its manifest.
    pub fn record<R: DeserializeOwned>(&self) -> Result<R> {
        R::deserialize(&self.manifest.target).map_err(|cause| self.damaged(cause))
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        invalid!("the manifest in {} is damaged ({cause}); write the folder again", self.path.display())
    }
}
