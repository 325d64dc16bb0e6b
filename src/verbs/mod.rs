//! The verbs that every design has, written once over [`Design`].

mod check;
mod make;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use check::{Level, check_folder, check_fresh, check_rtl};
pub use make::make;

use crate::designs::{Design, Options, Purpose};
use crate::error::{Result, bad, require};
use crate::targets::fpga::{Board, Io};
use crate::targets::rom::Placement;
use crate::targets::wiring::{Panel, Style};
use crate::tools::Report;
use crate::tools::folder::{self, Files, Manifest};

/// What to make of a design. A manifest keeps it, with all that was chosen along the way.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Job {
    Build,
    Rom(Placement),
    Wiring { style: Style, chip: Option<String>, panel: Panel },
    Fpga { name: String, board: Box<Board>, io: Io },
}

impl Job {
    pub fn wiring(style: Style, chip: Option<String>) -> Self {
        Self::Wiring { style, chip, panel: Panel::default() }
    }

    /// `board` is a name or a path.
    pub fn fpga(board: &str, io: Io) -> Result<Self> {
        let name = Path::new(board).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(Self::Fpga { name, board: Box::new(Board::find(board)?), io })
    }

    pub fn purpose(&self) -> Purpose {
        match self {
            Self::Build => Purpose::Verilog,
            Self::Rom(_) => Purpose::Rom,
            Self::Wiring { style, .. } => Purpose::Wiring(*style),
            Self::Fpga { io, .. } => Purpose::Fpga(*io),
        }
    }

    fn verb(&self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Rom(_) => "rom",
            Self::Wiring { .. } => "wiring",
            Self::Fpga { .. } => "fpga",
        }
    }
}

/// The word by which users choose a value.
pub fn word(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// Files that have been made, but not yet written.
pub struct Output {
    pub manifest: Manifest,
    pub files: Files,
    pub report: Report,
    /// The name of the default folder under `build/<design>/`.
    pub place: String,
}

impl Output {
    /// Writes the folder, and gives its path.
    pub fn save(&mut self, folder: Option<&Path>) -> Result<PathBuf> {
        let default = || Path::new("build").join(&self.manifest.design).join(&self.place);
        let folder = folder.map_or_else(default, Path::to_owned);
        folder::write(&folder, self.manifest.clone(), &self.files)?;
        let names: Vec<&str> = self.files.keys().map(String::as_str).chain([folder::MANIFEST]).collect();
        let listed = if names.len() > 12 { format!("{} files", names.len()) } else { names.join(", ") };
        self.report.say(format!("Wrote {}: {listed}", folder.display()));
        self.report.set("folder", folder.to_string_lossy()).set("files", names);
        Ok(folder)
    }
}

/// An output folder that was written earlier.
pub struct Stored<'a> {
    pub folder: &'a Path,
    pub manifest: Manifest,
    pub job: Job,
}

impl<'a> Stored<'a> {
    pub fn read(folder: &'a Path) -> Result<Self> {
        let (manifest, place) = (Manifest::read(folder)?, folder.display());
        let job = serde_json::from_value(manifest.target.clone());
        let mut job =
            job.map_err(|cause| bad!("{place} holds no circuit to verify ({cause}); name another folder"))?;
        if let Job::Fpga { board, .. } = &mut job {
            **board = board.clone().checked()?;
        }
        Ok(Self { folder, manifest, job })
    }

    fn expect(&self, design: &str) -> Result<()> {
        let own = &self.manifest.design;
        require!(own == design, "{} holds {own}, not {design}; verify it as that", self.folder.display());
        Ok(())
    }

    /// The design that the folder was made from. Options that are given must agree with it, but a file that
    /// is given takes the place of the copy in the folder.
    pub fn design<O: Options>(&self, mut given: O) -> Result<Box<dyn Design>> {
        self.expect(O::NAME)?;
        let (kept, place) = (&self.manifest.options, self.folder.display());
        if let Ok(Value::Object(options)) = serde_json::to_value(&given) {
            for (key, value) in options.iter().filter(|(_, value)| !value.is_null()) {
                require!(
                    kept[key] == *value,
                    "{place} was not made with that --{key}; leave it out, since --from reads the manifest"
                );
            }
        }
        let options = serde_json::from_value::<O>(kept.clone());
        let mut options = options
            .map_err(|cause| bad!("the manifest in {place} is damaged ({cause}); write the folder again"))?;
        if let Some((file, given)) = options.file().zip(given.file()) {
            *file = given.take().or_else(|| Some(self.folder.join(source_file(O::NAME))));
        }
        options.open(self.job.purpose())
    }
}

/// The copy of the user's own file in an output folder.
fn source_file(design: &str) -> String {
    format!("{design}.source")
}
