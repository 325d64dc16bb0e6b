//! Writing outputs whole or not at all, and never over a file that we did not write.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{cache, sha256, text};
use crate::error::{Error, Result, bad, require};

/// File names and their contents.
pub type Files = BTreeMap<String, Vec<u8>>;

pub const MANIFEST: &str = "manifest.json";
const FORMAT: u64 = 1;
/// New files wait here until all are written. After an interruption, its manifest says which are ours.
const STAGING: &str = ".ludogate-staging";

/// What an output folder holds and how it was made.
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
    /// SHA-256 by file name.
    pub files: BTreeMap<String, String>,
    /// The same for files that other commands wrote into this folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    earlier: BTreeMap<String, String>,
}

impl Manifest {
    pub fn new(design: &str, verb: &str, options: Value, target: Value) -> Self {
        let generator = concat!("ludogate ", env!("CARGO_PKG_VERSION")).into();
        let (files, earlier) = Default::default();
        Self {
            format: FORMAT,
            generator,
            design: design.into(),
            verb: verb.into(),
            options,
            target,
            files,
            earlier,
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        require!(path.exists(), "{} has no {MANIFEST}; name a folder that ludogate wrote", folder.display());
        text::parse_file(&path, |text| {
            let foreign = |cause| bad!("not a manifest of ludogate's ({cause}); use another folder");
            let value: Value = serde_json::from_str(text).map_err(foreign)?;
            let format = value["format"].as_u64().unwrap_or(FORMAT);
            require!(
                format <= FORMAT,
                "format {format} is from a later ludogate; upgrade, or use another folder"
            );
            let manifest: Self = serde_json::from_value(value).map_err(foreign)?;
            for name in manifest.files.keys().chain(manifest.earlier.keys()) {
                require!(
                    Path::new(name).file_name() == Some(name.as_ref()),
                    "{name:?} is not a plain file name"
                );
            }
            Ok(manifest)
        })
    }

    /// The files that are no longer as they were written.
    pub fn changed<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a str> {
        let differs =
            move |(name, sum): &(&String, &String)| checksum(&folder.join(name)).as_ref() != Some(sum);
        self.files.iter().filter(differs).map(|(name, _)| name.as_str())
    }
}

/// `None` for anything but a readable, ordinary file.
fn checksum(path: &Path) -> Option<String> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    fs::read(path).ok().map(|bytes| sha256(&bytes))
}

fn not_ours(path: &Path) -> Error {
    bad!(
        "{} was not written by ludogate, or has been edited since; move it away or write elsewhere",
        path.display()
    )
}

/// Writes the files and their manifest into `folder`, and removes what the same command left there before.
pub fn write(folder: &Path, mut manifest: Manifest, files: &Files) -> Result<()> {
    manifest.files = files.par_iter().map(|(name, bytes)| (name.clone(), sha256(bytes))).collect();
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    // Two runs take turns. A file system without locks is still written to.
    let _lock = File::open(folder).inspect(|handle| drop(handle.lock()));
    let staging = folder.join(STAGING);
    let previous =
        folder.join(MANIFEST).symlink_metadata().is_ok().then(|| Manifest::read(folder)).transpose()?;
    let known: Vec<Manifest> = previous.into_iter().chain(Manifest::read(&staging)).collect();
    for (name, new) in manifest.files.iter().filter(|(name, _)| folder.join(name).symlink_metadata().is_ok())
    {
        let mut ours =
            known.iter().flat_map(|old| [old.files.get(name), old.earlier.get(name)]).flatten().chain([new]);
        if !checksum(&folder.join(name)).is_some_and(|present| ours.any(|sum| *sum == present)) {
            return Err(not_ours(&folder.join(name)));
        }
    }
    let mut stale = Vec::new();
    for old in &known {
        let superseded = (&old.design, &old.verb) == (&manifest.design, &manifest.verb);
        for (name, sum) in old.files.iter().chain(&old.earlier).filter(|(name, _)| !files.contains_key(*name))
        {
            match checksum(&folder.join(name)) {
                Some(present) if present == *sum && superseded && old.files.contains_key(name) => {
                    stale.push(name)
                }
                Some(present) if present == *sum => drop(manifest.earlier.insert(name.clone(), present)),
                _ => {}
            }
        }
    }
    let listing = serde_json::to_string_pretty(&manifest).expect("a manifest can be written") + "\n";
    let all =
        files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).chain([(MANIFEST, listing.as_bytes())]);
    let _ = fs::remove_dir_all(&staging);
    let written = (|| {
        fs::create_dir(&staging)?;
        all.clone().try_for_each(|(name, bytes)| fs::write(staging.join(name), bytes))?;
        stale.iter().for_each(|name| drop(fs::remove_file(folder.join(name))));
        all.clone().try_for_each(|(name, _)| fs::rename(staging.join(name), folder.join(name)))
    })();
    let _ = fs::remove_dir_all(&staging);
    written.map_err(Error::writing(folder))
}

/// Refuses a path that [`write_file`] would refuse. With no manifest beside a single file, the cache
/// remembers the checksums of those that we wrote.
pub fn check_file(path: &Path) -> Result<()> {
    let ours = || checksum(path).is_some_and(|sum| cache::root().join("written").join(sum).exists());
    let empty = |metadata: fs::Metadata| metadata.is_file() && metadata.len() == 0;
    if path.symlink_metadata().map_or(true, empty) || ours() { Ok(()) } else { Err(not_ours(path)) }
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let sum = sha256(bytes);
    if checksum(path).as_ref() != Some(&sum) {
        check_file(path)?;
    }
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let written = (|| {
        fs::create_dir_all(parent)?;
        let mut file =
            tempfile::Builder::new().prefix(STAGING).make_in(parent, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path).map_err(|failure| failure.error)
    })();
    written.map_err(Error::writing(path))?;
    // If this cannot be recorded, the file merely counts as the user's from now on.
    let record = cache::root().join("written");
    let _ = fs::create_dir_all(&record).and_then(|()| File::create(record.join(sum)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(folder: &Path, verb: &str, files: &[(&str, &str)]) -> Result<()> {
        let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        write(folder, Manifest::new("d", verb, Value::Null, Value::Null), &files)
    }

    fn listing(folder: &Path) -> Vec<String> {
        let names =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        itertools::sorted(names.filter(|name| name != MANIFEST)).collect()
    }

    #[test]
    fn stale_files_go_while_those_of_users_and_other_verbs_stay() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("notes"), "mine").unwrap();
        put(folder, "build", &[("a.v", "1")]).unwrap();
        put(folder, "rom", &[("a-0.bin", "1"), ("a-1.bin", "1")]).unwrap();
        put(folder, "rom", &[("a.bin", "2")]).unwrap();
        put(folder, "build", &[("a.v", "2")]).unwrap();
        assert_eq!(listing(folder), ["a.bin", "a.v", "notes"]);
    }

    #[test]
    fn an_edited_file_stops_the_whole_write() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        put(folder, "build", &[("a", "1"), ("b", "1")]).unwrap();
        fs::write(folder.join("b"), "edited").unwrap();
        assert!(put(folder, "build", &[("a", "2"), ("b", "2")]).unwrap_err().to_string().contains("edited"));
        assert_eq!(["a", "b"].map(|name| fs::read_to_string(folder.join(name)).unwrap()), ["1", "edited"]);
    }

    #[test]
    fn a_write_cut_off_between_renames_can_be_repeated() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        put(folder, "build", &[("a", "1"), ("b", "1")]).unwrap();
        put(&folder.join(STAGING), "build", &[("a", "2"), ("b", "2")]).unwrap();
        fs::rename(folder.join(STAGING).join("a"), folder.join("a")).unwrap();
        put(folder, "build", &[("a", "3"), ("b", "3")]).unwrap();
        assert_eq!(listing(folder), ["a", "b"]);
        assert_eq!(Manifest::read(folder).unwrap().changed(folder).count(), 0);
    }

    #[test]
    fn foreign_and_later_manifests_are_left_alone() {
        for (manifest, complaint) in [("{\"name\": \"app\"}", "not a manifest"), ("{\"format\": 2}", "later")]
        {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(MANIFEST), manifest).unwrap();
            assert!(put(folder.path(), "build", &[("a", "1")]).unwrap_err().to_string().contains(complaint));
            assert!(listing(folder.path()).is_empty());
        }
    }
}
