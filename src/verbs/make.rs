//! Making a target's files, and writing them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::base::settings::{Given, to_json};
use crate::base::{Report, Result};
use crate::designs::Design;
use crate::formats::Files;
use crate::targets::{Made, Sources, Target, Unit};
use crate::tools::folder;
use crate::tools::manifest::{MANIFEST, Manifest};

/// A longer list of files is only counted.
const MOST_LISTED: usize = 12;

/// Files that have been made, but not yet written.
pub struct Output<'a> {
    manifest: Manifest,
    files: Files,
    sources: &'a Sources,
    /// The name of the default folder under `build/<design>/`.
    pub place: String,
}

impl<'a> Output<'a> {
    /// Files that come from no target.
    pub fn of_files(manifest: Manifest, files: Files, place: &str) -> Self {
        const NONE: &Sources = &Sources { copies: Files::new(), paths: Vec::new() };
        Self { manifest, files, sources: NONE, place: place.into() }
    }

    pub fn make<T: Target>(target: &T, unit: &'a Unit, report: &mut Report) -> Result<Self> {
        let made = target.make(unit, report);
        let Made { files, record, place, edited } =
            made.map_err(|error| if error.is_too_large() { error.hint(unit.smaller) } else { error })?;
        report.set("options", &unit.options);
        let mut record = to_json(&record);
        record["kind"] = T::VERB.into();
        let mut manifest = Manifest::new(&unit.name, T::VERB, unit.options.clone(), record);
        manifest.edited = edited;
        Ok(Self { manifest, files, sources: &unit.sources, place })
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        folder::write(
            folder,
            self.manifest.clone(),
            &self.files.iter().chain(&self.sources.copies).collect_vec(),
            &self.sources.paths,
        )
    }

    /// Writes the folder, and gives its path.
    pub fn save(&self, folder: Option<&Path>, report: &mut Report) -> Result<PathBuf> {
        let folder = folder
            .map_or_else(|| Path::new("build").join(&self.manifest.design).join(&self.place), Path::to_owned);
        self.write(&folder)?;
        let names = self
            .files
            .keys()
            .merge(self.sources.copies.keys())
            .map(String::as_str)
            .chain([MANIFEST])
            .collect_vec();
        let listed =
            if names.len() > MOST_LISTED { format!("{} files", names.len()) } else { names.join(", ") };
        report.say(format!("Wrote {}: {listed}", folder.display()));
        report.set("folder", folder.to_string_lossy()).set("files", names);
        Ok(folder)
    }
}

/// Makes a design's files and writes them. Gives the unit and the folder.
pub fn write<T: Target>(
    target: &T,
    design: &dyn Design,
    folder: Option<&Path>,
    report: &mut Report,
) -> Result<(Unit, PathBuf)> {
    let unit = design.unit(target.needs()?)?;
    unit.introduce(report);
    // Nothing is said of files until they are there.
    let mut news = Report::default();
    let folder = Output::make(target, &unit, &mut news)?.save(folder, &mut news)?;
    report.append(news);
    Ok((unit, folder))
}

/// The whole of a target's verb on the command line.
pub fn write_and_deliver<T: Target>(
    given: &Given,
    design: &dyn Design,
    folder: Option<&Path>,
    report: &mut Report,
) -> Result<()> {
    let target: T = given.read()?;
    let (unit, folder) = write(&target, design, folder, report)?;
    let path = folder.to_string_lossy();
    let typed = shlex::try_quote(&path).unwrap_or_default();
    report.say(format!("Check these very files with: ludogate {} verify --from {typed}", unit.name));
    target.deliver(&unit, &folder, report)
}
