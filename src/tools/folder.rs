//! Writing a folder whole or not at all, and never over a file that we did not write.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::Native;
use super::file::{checksum, not_ours};
use super::process::{Leftover, Tracked, uninterrupted};

use crate::base::{Error, Result};
use crate::formats::Files;
use crate::formats::manifest::{Checksums, MANIFEST, Manifest, Part};
use crate::host::Host;

/// New files wait here until all are written. After an interruption, its manifest says which are ours.
const STAGING: &str = ".ludogate-staging";

/// Writes the files and their manifest into `folder`. Removes what earlier commands left there, if it no longer goes with
/// them. The `origins` are the user's own files that they were made from.
pub fn write(
    folder: &Path,
    mut manifest: Manifest,
    files: &Files,
    origins: &[(PathBuf, String)],
) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    // Two runs take turns. A file system without locks is still written to.
    let _lock = File::open(folder).inspect(|handle| drop(handle.lock()));
    manifest.origins = origins.iter().flat_map(|(path, sum)| origins_of(folder, path, sum)).collect();
    // A file that is being replaced is no origin. That happens when `minimize` starts from its own earlier output.
    manifest.origins.retain(|origin, _| !files.contains_key(origin));
    let staging = folder.join(STAGING);
    let previous =
        folder.join(MANIFEST).symlink_metadata().is_ok().then(|| read_manifest(folder)).transpose()?;
    let known: Vec<Manifest> = previous.into_iter().chain(read_manifest(&staging)).collect();
    refuse_foreign_files(folder, &manifest, &known)?;
    let is_users =
        |name: &&String| checksum(&folder.join(name)).is_some_and(|sum| !is_ours(name, &sum, &known));
    manifest.users = manifest.edited.iter().filter(is_users).cloned().collect();
    let stale = sort_out_old_files(folder, &mut manifest, &known)?;
    let listing = manifest.to_text();
    let contents = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]));
    let contents: Vec<(&str, &[u8])> = contents.chain([(MANIFEST, listing.as_bytes())]).collect();
    let _ = fs::remove_dir_all(&staging);
    let written = stage_and_move(folder, &contents, &stale);
    let _ = fs::remove_dir_all(&staging);
    written.map_err(Error::writing(folder))
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    <dyn Host>::parse(&Native::default(), &folder.join(MANIFEST), Manifest::parse)
}

/// What a manifest in `folder` notes of the user's file at `path`: its path from there, with its checksum. A copy in
/// another of our folders stands for what that one was made from.
fn origins_of(folder: &Path, path: &Path, text_checksum: &str) -> Checksums {
    let (Ok(folder), Ok(path)) = (folder.canonicalize(), path.canonicalize()) else {
        return Checksums::new();
    };
    let home = path.parent().unwrap_or(&path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_copy = |other: &Manifest| {
        name.contains(".source")
            && other.files.get(&*name).is_some_and(|sum| checksum(&path).as_ref() == Some(sum))
    };
    let origins = match read_manifest(home).ok().filter(is_copy) {
        Some(other) => other.origins.into_iter().map(|(from, sum)| (home.join(from), sum)).collect(),
        None if path.is_file() => {
            vec![(path.clone(), text_checksum.into())]
        }
        None => Vec::new(),
    };
    let relative = origins.into_iter().filter_map(|(origin, sum)| {
        let from_folder = pathdiff::diff_paths(origin.canonicalize().ok()?, &folder)?;
        Some((from_folder.to_string_lossy().into(), sum))
    });
    relative.collect()
}

/// Whether a file with this checksum is as ludogate wrote it, by one of the `known` manifests.
fn is_ours(name: &String, sum: &String, known: &[Manifest]) -> bool {
    let mut manifests = known.iter().filter(|old| !old.users.contains(name));
    manifests.any(|old| {
        old.files.get(name) == Some(sum) || old.earlier.iter().any(|part| part.files.get(name) == Some(sum))
    })
}

/// Fails if a file that is to be written is there already, and is neither the same nor ours.
fn refuse_foreign_files(folder: &Path, manifest: &Manifest, known: &[Manifest]) -> Result<()> {
    let clash = manifest.files.par_iter().find_first(|(name, new)| {
        let path = folder.join(name);
        path.symlink_metadata().is_ok()
            && !checksum(&path).is_some_and(|sum| sum == **new || is_ours(name, &sum, known))
    });
    clash.map_or(Ok(()), |(name, _)| Err(not_ours(&folder.join(name))))
}

/// Gives the old files that must go: those of the same command, and those of any that a new file would contradict. The
/// others stay, and are noted in `manifest`. Fails if a file that must go holds the user's edits.
fn sort_out_old_files(folder: &Path, manifest: &mut Manifest, known: &[Manifest]) -> Result<Vec<String>> {
    let mut stale = Vec::new();
    for old in known {
        for Part { design, verb, files } in old.parts() {
            let is_same_design = design == manifest.design;
            let has_other_options =
                old.design == design && has_other_options(&old.options, &manifest.options);
            let is_overwritten =
                files.iter().any(|(name, sum)| manifest.files.get(name).is_some_and(|new| new != sum));
            let is_superseded =
                is_overwritten || is_same_design && (verb == manifest.verb || has_other_options);
            let mut kept = Checksums::new();
            for (name, sum) in files {
                if is_superseded && manifest.files.contains_key(&name) {
                    continue;
                }
                match checksum(&folder.join(&name)) {
                    None => {}

                    Some(now) if is_superseded && is_ours(&name, &now, known) => stale.push(name),
                    Some(_) if is_superseded => return Err(not_ours(&folder.join(name))),
                    Some(now) if now == sum && old.users.contains(&name) => {}
                    Some(_) => drop(kept.insert(name, sum)),
                }
            }
            if kept.keys().any(|name| !manifest.files.contains_key(name)) {
                manifest.earlier.push(Part { design, verb, files: kept });
            }
        }
    }
    Ok(stale)
}

/// Whether two sets of a design's options make different things. Its form only says how one thing is written.
fn has_other_options(old: &Value, new: &Value) -> bool {
    let mut options = new.as_object().into_iter().flatten();
    options.any(|(key, value)| {
        !["form", "edition"].contains(&key.as_str()) && old.get(key).is_some_and(|old| old != value)
    })
}

fn stage_and_move(folder: &Path, contents: &[(&str, &[u8])], stale: &[String]) -> io::Result<()> {
    let staging = folder.join(STAGING);
    let _tracked = Tracked::new(|| fs::create_dir(&staging).map(|()| (Leftover::Path(staging.clone()), ())))?;
    contents.par_iter().try_for_each(|&(name, bytes)| {
        // Made one by one, so that a folder that an interruption has removed does not come back.
        let below = Path::new(name).parent().filter(|below| !below.as_os_str().is_empty());
        let _ = below.map(|below| fs::create_dir(staging.join(below)));
        fs::write(staging.join(name), bytes)
    })?;
    uninterrupted(|| {
        for name in stale {
            let _ = fs::remove_file(folder.join(name));
            // Removes the subfolder if it is now empty. The call fails harmlessly otherwise.
            let _ = name.rsplit_once('/').map(|(below, _)| fs::remove_dir(folder.join(below)));
        }
        for (name, _) in contents {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::rename(staging.join(name), path)?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(folder: &Path, verb: &str, files: &[(&str, &str)]) -> Result<()> {
        let files: Files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        let mut manifest = Manifest::new("d", verb, Value::Null, Value::Null);
        manifest.list(&files);
        write(folder, manifest, &files, &[])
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
        assert_eq!(crate::targets::Folder::open(&Native::default(), folder).unwrap().changed, [""; 0]);
    }

    #[test]
    fn foreign_and_later_manifests_are_left_alone() {
        for (manifest, complaint) in [("{\"name\": \"app\"}", "not a manifest"), ("{\"format\": 3}", "later")]
        {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(MANIFEST), manifest).unwrap();
            assert!(put(folder.path(), "build", &[("a", "1")]).unwrap_err().to_string().contains(complaint));
            assert!(listing(folder.path()).is_empty());
        }
    }
}
