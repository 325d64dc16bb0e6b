//! An output folder that was written earlier.

use std::path::Path;

use itertools::Itertools;

use super::{Kind, TARGETS};
use crate::base::settings::Given;
use crate::base::{Report, Result, invalid, require};
use crate::designs::{self, Design};
use crate::targets::{Folder, Target};
use crate::tools::manifest::{Drift, MANIFEST, Manifest, checksum};

pub struct Stored<'a> {
    path: &'a Path,
    manifest: Manifest,
    pub target: &'static Kind,
    /// The files that are missing, or not as they were written.
    changed: Vec<String>,
}

impl<'a> Stored<'a> {
    /// The folder of the design `name`. The report is told at once of the files that have changed.
    pub fn read(path: &'a Path, name: &str, report: &mut Report) -> Result<Self> {
        let manifest = Manifest::read(path)?;
        let place = path.display();
        let target = TARGETS.iter().find(|target| manifest.target["kind"] == target.verb);
        let target =
            target.ok_or_else(|| invalid!("{place} holds no circuit to verify; name another folder"))?;
        require!(manifest.design == name, "{place} holds {}, not {name}; verify it as that", manifest.design);
        let changed = manifest.changed(path);
        for file in &changed {
            let state = if path.join(file).exists() { "not as ludogate wrote it" } else { "missing" };
            report.warn(format!("{file} is {state}"));
        }
        report.set("changed", &changed);
        Ok(Self { path, manifest, target, changed })
    }

    pub fn folder(&self) -> Folder<'_> {
        Folder { path: self.path, changed: &self.changed }
    }

    pub fn design_name(&self) -> &str {
        &self.manifest.design
    }

    /// The files that are there, but not as they were written.
    pub fn edited_files(&self) -> Vec<&str> {
        self.changed.iter().filter(|file| self.path.join(file).exists()).map(String::as_str).collect()
    }

    /// The same with those that had been edited before the folder was written.
    pub fn users_files(&self) -> Vec<String> {
        let carried = self.manifest.edited.iter().map(String::as_str);
        self.edited_files().into_iter().chain(carried).unique().map(String::from).collect()
    }

    /// A file of an earlier command that has been edited, or that belongs to a board of which too little is known.
    pub fn doubtful_leftover(&self) -> Option<&str> {
        let files =
            self.manifest.earlier.iter().flat_map(|part| part.files.iter().map(move |file| (part, file)));
        let mut doubtful = files.filter(|(part, (name, sum))| {
            let is_unknown_board = part.design.is_empty() && *name == "wiring.csv";
            !self.manifest.files.contains_key(*name)
                && checksum(&self.path.join(name)).is_some_and(|now| is_unknown_board || now != **sum)
        });
        doubtful.next().map(|(_, (name, _))| name.as_str())
    }

    pub fn drift(&self) -> Drift {
        self.manifest.drift(self.path)
    }

    pub fn record<T: Target>(&self) -> Result<T::Record> {
        serde_json::from_value(self.manifest.target.clone()).map_err(|cause| self.damaged(cause))
    }

    /// The same as [`Self::design`], for a folder that is to be written from this one. That would vouch for an edited copy.
    pub fn design_to_carry_over(&self, kind: &designs::Kind, given: &Given) -> Result<Box<dyn Design>> {
        let is_source = |file: &&str| {
            *file == MANIFEST || given.files.is_empty() && file.starts_with(&designs::source_file(kind.name))
        };
        match self.edited_files().into_iter().find(is_source) {
            Some(file) => Err(invalid!(
                "{} has been edited, so it no longer says what the board was made from; undo that, or write a new folder from your own file",
                self.path.join(file).display()
            )),
            None => self.design(kind, given),
        }
    }

    /// The design that the folder was made from. Options that are given must agree with it, but a file that
    /// is given takes the place of the copy in the folder.
    pub fn design(&self, kind: &designs::Kind, given: &Given) -> Result<Box<dyn Design>> {
        let values =
            self.manifest.options.as_object().cloned().ok_or_else(|| self.damaged("it has no options"))?;
        for (key, value) in &given.values {
            require!(
                values.get(key) == Some(value),
                "{} was not made with that --{}; leave it out, since --from reads the manifest",
                self.path.display(),
                key.replace('_', "-")
            );
        }
        let copy = self.path.join(designs::source_file(kind.name));
        require!(
            kind.file.is_none() || !given.files.is_empty() || copy.exists(),
            "{} is missing, so there is nothing to check against; name your FILE after the verb",
            copy.display()
        );
        let files = if given.files.is_empty() { vec![copy] } else { given.files.clone() };
        (kind.open)(&Given { values, files }).map_err(|cause| self.damaged(cause))
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> crate::base::Error {
        invalid!("the manifest in {} is damaged ({cause}); write the folder again", self.path.display())
    }
}
