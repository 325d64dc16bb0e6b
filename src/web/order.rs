//! Making a folder and checking it, or judging a dump, just as the command line does.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::host::PageHost;
use crate::base::{Edition, Outcome, Result, invalid};
use crate::designs::game::{Rulebook, tictactoe};
use crate::designs::{Design, game, table};
use crate::electronics::panels::Sensing;
use crate::electronics::{Kind, Placement};
use crate::formats::manifest::MANIFEST;
use crate::formats::table::Unlisted;
use crate::formats::{archive, jedec};
use crate::host::Host;
use crate::solvers::game::Game;
use crate::targets::gal::Gal;
use crate::targets::pcb::Pcb;
use crate::targets::wiring::{self, Style, Wiring};
use crate::targets::{Folder, Target, Unit, rom};
use crate::verbs::verify::{self, Request};
use crate::verbs::{audit, make};
use crate::verify::Dut;

/// A design with its options. A game's `file` may be the name of a built-in one.
#[derive(Deserialize)]
#[serde(tag = "design", rename_all = "snake_case")]
pub enum Order {
    Game { file: String, levels: bool },
    Table { file: String, unlisted: Option<Unlisted> },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Product {
    /// A game's printed board, with the default options.
    Toy,
    Rom,
    Gal,
    /// Printed boards with a switch for each input.
    RomBoard,
    ChipBoard,
}

/// A folder that has been made, with all that it takes to read it back.
pub struct Made {
    pub folder: Folder,
    pub unit: Unit,
    /// The game that it plays, if it plays one.
    pub game: Option<Game>,
    pub read_back: fn(&dyn Host, &Folder, &Unit) -> Result<Dut>,
}

/// How a check has ended, with its report and the command that repeats it.
#[derive(Serialize)]
pub struct Checked {
    verdict: Outcome,
    report: String,
    command: String,
}

#[derive(Serialize)]
pub struct Delivery {
    /// The name of the folder within the zip.
    pub folder: String,
    summary: String,
    /// The command that writes the same files.
    command: String,
    checked: Checked,
    /// The type of its ROMs, if it has any.
    rom: Option<String>,
}

fn options<D: Design + DeserializeOwned + 'static>(
    given: serde_json::Value,
    file: &str,
) -> Result<Box<dyn Design>> {
    let mut design: D = serde_json::from_value(given).map_err(|cause| invalid!("{cause}"))?;
    design.files().into_iter().for_each(|files| files.push(file.into()));
    Ok(Box::new(design))
}

/// The type of the ROMs of a folder, if it has any.
fn rom_of(folder: &Folder) -> Option<String> {
    let record: wiring::Record = match folder.manifest.verb.as_str() {
        Placement::VERB => return folder.record::<rom::Record>().ok()?.placement.chip,
        Pcb::VERB => folder.record().ok()?,
        _ => return None,
    };
    record.read_wire_list(folder).ok()?.parts.iter().find_map(|part| match part.kind {
        Kind::Rom(chip) => Some(chip.name.to_string()),
        _ => None,
    })
}

impl Order {
    /// Tic-tac-toe that has not been edited is the design of that name, with Holden's ROM.
    fn is_tictactoe(&self) -> bool {
        matches!(self, Self::Game { file, .. } if file == "tictactoe")
    }

    fn design(&self) -> Result<Box<dyn Design>> {
        match self {
            Self::Game { file, levels } if self.is_tictactoe() => {
                options::<tictactoe::Options>(json!({"levels": levels}), file)
            }
            Self::Game { file, levels } => options::<game::Options>(json!({"levels": levels}), file),
            Self::Table { file, unlisted } => options::<table::Options>(json!({"unlisted": unlisted}), file),
        }
    }

    /// The command of a `verb` for this design, with some `more` words after its own.
    fn name_command(&self, host: &PageHost, design: &str, verb: &str, more: &[&str]) -> String {
        let (Self::Game { file, .. } | Self::Table { file, .. }) = self;
        let file = Some(file.as_str()).filter(|_| !self.is_tictactoe());
        let option = match self {
            Self::Game { levels: true, .. } => Some("--levels".to_owned()),
            Self::Table { unlisted: Some(unlisted), .. } => {
                json!(unlisted).as_str().map(|word| format!("--unlisted {word}"))
            }
            _ => None,
        };
        let option = option.iter().flat_map(|words| words.split(' '));
        host.name_command(
            &itertools::chain!([design, verb], file, more.iter().copied(), option).collect::<Vec<_>>(),
        )
    }

    pub fn make(&self, host: &PageHost, product: Product) -> Result<(Made, Delivery)> {
        let with_switches = |style: Style| Pcb {
            wiring: Wiring { panel: Some(Sensing::Switches), ..Wiring::in_style(style, None) },
            mount: None,
        };
        match product {
            Product::Toy => self.make_with(host, &Pcb::default(), ""),
            Product::Rom => self.make_with(host, &Placement::default(), ""),
            Product::Gal => self.make_with(host, &Gal::default(), ""),
            Product::RomBoard => {
                self.make_with(host, &with_switches(Style::Classic), "--style classic --panel switches")
            }
            Product::ChipBoard => {
                self.make_with(host, &with_switches(Style::Gates), "--style gates --panel switches")
            }
        }
    }

    /// `typed` is the target's options as the command line has them.
    fn make_with<T: Target>(&self, host: &PageHost, target: &T, typed: &str) -> Result<(Made, Delivery)> {
        let design = self.design()?;
        let command =
            self.name_command(host, design.name(), T::VERB, &typed.split_whitespace().collect::<Vec<_>>());
        let mut unit = design.unit(host, target.needs(host)?)?;
        let (output, built) = make(host, target, &mut unit)?;
        built.remarks.iter().for_each(|remark| host.remark(remark.clone()));

        let verification = verify::stored(host, target, &output.folder, &*design, Request::default())?;
        let folder = format!("{}-{}", design.name(), output.place);
        let checked = Checked {
            verdict: verification.judgement.verdict.outcome(),
            report: verification.to_string(),
            command: format!("ludogate {} verify --from {folder}", design.name()),
        };
        let game = match self {
            Self::Game { file, .. } => Some(Rulebook::find(host, file.as_ref(), Edition::Present)?.game),
            Self::Table { .. } => None,
        };
        let read_back = |host: &dyn Host, folder: &Folder, unit: &Unit| {
            let record = folder.record()?;
            T::read_back(host, &record, folder, unit, T::levels(&record)[0])
        };
        let rom = rom_of(&output.folder);
        let delivery = Delivery { folder, summary: built.to_string(), command, checked, rom };
        Ok((Made { folder: output.folder, unit, game, read_back }, delivery))
    }

    /// `rom` is the chip that a ROM's dump must be of. Without it, the dump's size decides.
    pub fn audit(&self, host: &PageHost, dump: &str, rom: Option<&str>) -> Result<Checked> {
        let design = self.design()?;
        // The page names the ROM of what it has made, which says nothing of a GAL.
        let is_gal = jedec::is_jedec(&host.read(dump.as_ref())?);
        let rom = rom.filter(|_| !is_gal);
        let words: Vec<&str> =
            [dump].into_iter().chain(rom.into_iter().flat_map(|rom| ["--chip", rom])).collect();
        let command = self.name_command(host, design.name(), "audit", &words);
        let options = audit::Options { placement: Placement::on(rom), ..audit::Options::default() };
        let report = audit::audit(host, &*design, dump.as_ref(), options)?;
        Ok(Checked { verdict: report.outcome(), report: report.to_string(), command })
    }
}

impl Made {
    /// Its files and their manifest, in a folder of this `name`.
    pub fn zip(&self, name: &str) -> Vec<u8> {
        let manifest = self.folder.manifest.to_text();
        let files = self.folder.files.iter().map(|(file, bytes)| (file.as_str(), bytes.as_slice()));
        let files = files.chain([(MANIFEST, manifest.as_bytes())]);
        archive::zip(files.map(|(file, bytes)| (format!("{name}/{file}"), bytes)))
    }
}
