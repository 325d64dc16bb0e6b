//! `life run`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::Verbs;
use super::dialogue::Dialogue;
use super::make::{Saved, save};
use crate::base::text::{counted, grouped};
use crate::base::{Report, Result, invalid};
use crate::designs::life::{Options, Setting};
use crate::formats::manifest::Manifest;
use crate::formats::{picture, rle};
use crate::host::Host;
use crate::solvers::life::{Edge, Field, Rule, Size, Universe};
use crate::targets::Folder;
use crate::tools::{Native, file};
use crate::verbs::Output;

const USUAL_SIZE: Size = Size { width: 64, height: 64 };
/// A larger pattern gets so many dead cells on each side.
const MARGIN: usize = 16;
/// A larger field is not printed.
const LARGEST_PRINTED: Size = Size { width: 200, height: 200 };

#[derive(clap::Subcommand)]
pub enum Life {
    /// Run it in software, and give the last generation
    Run(Run),
}

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    options: Options,
    /// Start from the noise of this seed [default: 1]
    #[arg(long, value_name = "SEED", conflicts_with = "pattern")]
    random: Option<u64>,
    /// Generations after the first
    #[arg(long, value_name = "N", default_value_t = 100)]
    steps: u64,
    /// Write a Golly .rle, a .png or a .txt; or else a folder with the first two
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, strum::EnumString)]
#[strum(ascii_case_insensitive)]
enum Format {
    Rle,
    Png,
    Txt,
}

/// Where `-o` puts the last generation.
enum Destination<'a> {
    File(&'a Path, Format),
    Folder(&'a Path),
}

#[derive(Serialize)]
struct LastGeneration {
    rule: Rule,
    size: Size,
    edge: Edge,
    steps: u64,
    population: u64,
    #[serde(flatten)]
    shown: Shown,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Shown {
    Printed { rows: Vec<String> },
    TooLarge {},
    File { file: String },
    Folder(Saved),
}

impl Verbs for Life {
    fn run(self, host: &Native, _dialogue: &mut Dialogue) -> Result<Report> {
        let Self::Run(run) = self;
        Ok(Report::of(&run.last_generation(host)?))
    }
}

impl Run {
    fn last_generation(&self, host: &dyn Host) -> Result<LastGeneration> {
        let destination = self.output.as_deref().map(Destination::of).transpose()?;
        let Setting { universe, start, .. } = self.options.setting(host, USUAL_SIZE, MARGIN)?;
        let Universe { rule, size, edge } = universe;
        let start = start.unwrap_or_else(|| Field::noise(size, self.random.unwrap_or(1)));
        let field = universe.run(&start, self.steps, host)?;
        if rule.next(false, 0) {
            host.note(
                "with B0, Golly shows some generations inverted; these are the cells as the rule has them",
            );
        }
        let shown = match destination {
            Some(destination) => destination.write(universe, &field)?,
            None if LARGEST_PRINTED.holds(size) => {
                Shown::Printed { rows: field.rows().iter().map(|row| row.drawn()).collect() }
            }
            None => Shown::TooLarge {},
        };
        Ok(LastGeneration { rule, size, edge, steps: self.steps, population: field.population(), shown })
    }
}

impl Format {
    fn bytes(self, universe: Universe, field: &Field) -> Result<Vec<u8>> {
        match self {
            Self::Rle => Ok(rle::life::write(universe, field).into()),
            Self::Png => picture::diagram(field.rows()),
            Self::Txt => Ok(field.to_string().into()),
        }
    }
}

impl<'a> Destination<'a> {
    /// Refuses, before any work is done, a file that could not be written.
    fn of(path: &'a Path) -> Result<Self> {
        let Some(ending) = path.extension().filter(|_| !path.is_dir()) else { return Ok(Self::Folder(path)) };
        let format = ending.to_string_lossy().parse().map_err(|_| {
            invalid!(
                "cannot write {}; name a .rle, a .png, a .txt, or a folder without a dot",
                path.display()
            )
        })?;
        file::check_all(&[("--output", Some(path))])?;
        Ok(Self::File(path, format))
    }

    fn write(self, universe: Universe, field: &Field) -> Result<Shown> {
        match self {
            Self::File(path, format) => {
                file::write(path, &format.bytes(universe, field)?)?;
                Ok(Shown::File { file: path.to_string_lossy().into() })
            }
            Self::Folder(path) => {
                let files = [("life.rle", Format::Rle), ("life.png", Format::Png)]
                    .map(|(name, format)| Ok((name.into(), format.bytes(universe, field)?)));
                let manifest = Manifest::new("life", "run", json!({}), Value::Null);
                let folder = Folder::fresh(manifest, files.into_iter().collect::<Result<_>>()?);
                save(&Output { folder, origins: Vec::new(), place: "run".into() }, Some(path))
                    .map(Shown::Folder)
            }
        }
    }
}

impl fmt::Display for LastGeneration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rule, size, edge, steps, population, .. } = *self;
        match &self.shown {
            Shown::Printed { rows } => rows.iter().try_for_each(|row| writeln!(out, "{row}"))?,
            Shown::TooLarge {} => writeln!(out, "The field is too large to print; write it with -o.")?,
            Shown::File { file } => writeln!(out, "Wrote {file}.")?,
            Shown::Folder(saved) => write!(out, "{saved}")?,
        }
        let alive = counted(population, ["live cell", "live cells"]);
        writeln!(out, "Generation {} of {} has {alive}.", grouped(steps), Universe { rule, size, edge })
    }
}
