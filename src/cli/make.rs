//! The verb of each target, which puts its files on the disk.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use derive_more::Display;
use serde::Serialize;

use super::catalog::DesignEntry;
use super::{TimeLimit, parse};
use crate::base::{Error, Report, Result};
use crate::designs::Design;
use crate::formats::manifest::MANIFEST;
use crate::host::Host;
use crate::targets::{Folder, Target};
use crate::tools::{Native, folder};
use crate::verbs::{Built, Output, make, stored};

/// A longer list of files is only counted.
const MOST_LISTED: usize = 12;

#[derive(Serialize)]
pub struct Saved {
    #[serde(serialize_with = "lossily")]
    folder: PathBuf,
    files: Vec<String>,
}

#[derive(Args)]
pub struct Make {
    /// The folder to write [default: one of its own under build/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limit: TimeLimit,
}

#[derive(Serialize, Display)]
#[display("{}{saved}", Report::of(built))]
struct Written<'a, S: Serialize + fmt::Display> {
    #[serde(flatten)]
    built: &'a Built<S>,
    #[serde(flatten)]
    saved: &'a Saved,
}

/// Makes a design's files and writes them. Gives the report, and the folder.
pub fn write<T: Target>(
    host: &dyn Host,
    target: &T,
    design: &dyn Design,
    asked: Option<&Path>,
) -> Result<(Report, PathBuf)> {
    let (output, built) = make(host, target, &mut design.unit(host, target.needs(host)?)?)?;
    let saved = save(&output, asked)?;
    built.remarks.iter().for_each(|remark| host.remark(remark.clone()));
    Ok((Report::of(&Written { built: &built, saved: &saved }), saved.folder))
}

pub fn run<T: Target>(host: &Native, entry: &DesignEntry, matches: &ArgMatches) -> Result<Report> {
    let target: T = parse(matches)?;
    let design = match target.starts_from() {
        Some(path) => {
            let folder = stored::open(host, path, entry.name)?;
            stored::require_unedited_source(&folder, entry.has_file(matches)?)?;
            (entry.reopen)(matches, &folder)?
        }
        None => (entry.parse)(matches)?,
    };
    let written = write(host, &target, &*design, parse::<Make>(matches)?.output.as_deref());
    let (mut report, folder) = written.map_err(|error| match error {
        Error::Fault(fault) => {
            Error::Fault(format!("the circuit is wrong, so nothing was written.\n{fault}"))
        }
        other => other,
    })?;
    let path = folder.to_string_lossy();
    let typed = shlex::try_quote(&path).unwrap_or_default();
    report.say(format!("Check these very files with: ludogate {} verify --from {typed}", entry.name));
    report.append(target.deliver(host, entry.name, &folder).unwrap_or_else(Report::from));
    Ok(report)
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
