//! Making a target's files, and writing them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::base::settings::{Given, to_json};
use crate::base::{Report, Result};
use crate::designs::Design;
use crate::formats::manifest::{MANIFEST, Manifest};
use crate::host::Host;
use crate::targets::{Folder, Made, Target, Unit};
use crate::tools::folder;

/// A longer list of files is only counted.
const MOST_LISTED: usize = 12;

/// Files that have been made, but not yet written.
pub struct Output {
    pub folder: Folder,
    /// The user's own files that they were made from.
    pub origins: Vec<PathBuf>,
    /// The name of the default folder under `build/<design>/`.
    pub place: String,
}

impl Output {
    pub fn make<T: Target>(host: &dyn Host, target: &T, unit: &Unit, report: &mut Report) -> Result<Self> {
        let made = target.make(host, unit, report);
        let Made { mut files, record, place, edited } = made.map_err(|error| unit.explain_shortage(error))?;
        report.set("options", &unit.origin.options);
        let mut manifest =
            Manifest::new(&unit.name, T::VERB, unit.origin.options.clone().into(), to_json(&record));
        manifest.edited = edited;
        files.extend(unit.origin.sources.copies.clone());
        Ok(Self { folder: Folder::fresh(manifest, files), origins: unit.origin.sources.paths.clone(), place })
    }

    /// Writes the folder, and gives its path.
    pub fn save(&self, folder: Option<&Path>, report: &mut Report) -> Result<PathBuf> {
        let folder = folder.map_or_else(
            || Path::new("build").join(&self.folder.manifest.design).join(&self.place),
            Path::to_owned,
        );
        folder::write(&folder, self.folder.manifest.clone(), &self.folder.files, &self.origins)?;
        let names = self.folder.files.keys().map(String::as_str).chain([MANIFEST]).collect_vec();
        let listed =
            if names.len() > MOST_LISTED { format!("{} files", names.len()) } else { names.join(", ") };
        report.say(format!("Wrote {}: {listed}", folder.display()));
        report.set("folder", folder.to_string_lossy()).set("files", names);
        Ok(folder)
    }
}

/// Makes a design's files and writes them. Gives the unit and the folder.
pub fn write<T: Target>(
    host: &dyn Host,
    target: &T,
    design: &dyn Design,
    folder: Option<&Path>,
    report: &mut Report,
) -> Result<(Unit, PathBuf)> {
    let unit = design.unit(host, target.needs(host)?)?;
    report.append(unit.origin.facts.clone());
    // Nothing is said of files until they are there.
    let mut news = Report::default();
    let folder = Output::make(host, target, &unit, &mut news)?.save(folder, &mut news)?;
    report.append(news);
    Ok((unit, folder))
}

/// The whole of a target's verb on the command line.
pub fn write_and_deliver<T: Target>(
    host: &dyn Host,
    given: &Given,
    design: &dyn Design,
    folder: Option<&Path>,
    report: &mut Report,
) -> Result<()> {
    let target: T = given.read()?;
    let (unit, folder) = write(host, &target, design, folder, report)?;
    let path = folder.to_string_lossy();
    let typed = shlex::try_quote(&path).unwrap_or_default();
    report.say(format!("Check these very files with: ludogate {} verify --from {typed}", unit.name));
    target.deliver(host, &unit, &folder, report)
}
