//! `wiring`: boards of 74HCT logic and ROMs, listed pin by pin.

mod agreement;
mod assemble;
mod guide;
mod plan;
mod roms;
mod trials;

use std::path::{Path, PathBuf};

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::minimize::EFFORT_HELP;
use super::rom::{same_chip, with_chip_file};
use super::{Fabric, Folder, Level, Made, Needs, Ports, Target, Unit};
use crate::base::{Report, Result, invalid};
use crate::electronics::checks::{self, Analysis};
use crate::electronics::decoders::Decoder;
use crate::electronics::panels::{Panel, Sensing};
use crate::electronics::{Chip, Kind, Netlist, Placement};
use crate::formats::{Files, kicad, parts_list, wire_list};
use crate::host::Host;
use crate::verify::bench::{Assembly, Bench};
use crate::verify::rom::{differing_format, read_images};
use crate::verify::{Dut, Fault, Form, Task};
use agreement::{PARTS_LIST, netlist_file};
use plan::Plan;
pub use plan::Summary;

const WIRE_LIST: &str = "wiring.csv";

/// What a board is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// ROMs, with the 74HCT logic that they need
    #[default]
    Classic,
    /// Tic-tac-toe without Holden's turn logic; for any other board game, classic is as small
    Minimal,
    /// 74HCT gates and no ROM
    Gates,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Wiring {
    /// What the board is made of [default: classic]
    #[cfg_attr(feature = "cli", arg(long))]
    pub style: Option<Style>,
    /// The ROM, as printed on it, or a chip file; `ludogate chips` lists them [default: the smallest EPROM that fits]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PART"))]
    pub chip: Option<String>,
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help = EFFORT_HELP))]
    pub effort: Option<u32>,
    /// How a board game's pieces come in [default: header; for a PCB, switches]
    #[cfg_attr(feature = "cli", arg(long))]
    pub panel: Option<Sensing>,
    /// What decodes a board game's answer [default: 154]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHIP"))]
    pub decoder: Option<Decoder>,
    /// Start from the wiring.csv and the images in this folder, which you may have edited
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub from: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    style: Style,
    /// `None` for a board with no ROM.
    chip: Option<String>,
    /// Whether the user chose that, so that the default folder is named after it.
    is_chip_asked: bool,
    /// What the chip file said, if the chip came from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chip_file: Option<Chip>,
    sensing: Sensing,
    decoder: Decoder,
    pub panel: Panel,
}

impl Record {
    /// The record of a folder that holds a wire list.
    fn of(folder: &Folder) -> Result<Self> {
        let place = folder.path.display();
        folder
            .record()
            .map_err(|_| invalid!("{place} holds no board; name a folder that wiring or pcb wrote"))
    }

    pub fn read_wire_list(&self, folder: &Folder) -> Result<Netlist> {
        let own_chip = self.chip_file.is_some().then(|| self.placement().asked_chip()).transpose()?.flatten();
        folder.parse(WIRE_LIST, |text| wire_list::read(text, own_chip))
    }

    fn placement(&self) -> Placement {
        Placement { chip: self.chip.clone(), chip_file: self.chip_file.clone(), ..Placement::default() }
    }
}

impl Style {
    pub(crate) fn needs(self) -> Needs {
        let fabric = if self == Self::Gates { Fabric::Gates } else { Fabric::Roms };
        Needs { fabric, ports: Ports::Panel { turn_logic: self == Self::Classic } }
    }
}

impl Target for Wiring {
    const VERB: &str = "wiring";
    const ABOUT: &str = "Write a schematic, a wire list, a parts list, a KiCad netlist and a building guide";
    const LEVELS: &[Level] =
        &[Level { name: "wiring", about: "wiring.csv and its ROM images, with models of the chips" }];
    const VERIFY_TAKES: &[&str] = &["style", "chip", "panel", "decoder"];

    type Record = Record;
    type Summary = Summary;

    fn needs(&self, host: &dyn Host) -> Result<Needs> {
        match &self.from {
            Some(folder) => Ok(Self::needed(&Record::of(&Folder::open(host, folder)?)?)),
            None => Ok(self.style.unwrap_or_default().needs()),
        }
    }

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let plan = self.plan(host, unit)?;
        let (files, summary) = plan.files(unit, &plan.schematic(), None)?;
        let (place, edited, remarks) = (plan.place(Self::VERB), plan.edited(), summary.remarks());
        Ok(Made { files, record: plan.record, summary, place, remarks, edited })
    }

    fn starts_from(&self) -> Option<&Path> {
        self.from.as_deref()
    }

    fn agrees(&self, host: &dyn Host, record: &Record) -> Result<bool> {
        Ok(self.style.is_none_or(|style| style == record.style)
            && self.panel.is_none_or(|panel| panel == record.sensing)
            && self.decoder.is_none_or(|decoder| decoder == record.decoder)
            && same_chip(host, &Placement::on(self.chip.as_deref()), &record.placement())?)
    }

    fn needed(record: &Record) -> Needs {
        record.style.needs()
    }

    fn read_back(
        _host: &dyn Host,
        record: &Record,
        folder: &Folder,
        unit: &Unit,
        _level: Level,
    ) -> Result<Dut> {
        let netlist = record.read_wire_list(folder)?;
        on_the_bench(&netlist, record, folder, unit, Self::VERB)
    }

    fn judges(level: Level, design: &str, file: &str) -> bool {
        [WIRE_LIST, PARTS_LIST, &netlist_file(design)].contains(&file)
            || Placement::judges(level, design, file)
    }
}

impl Wiring {
    pub fn in_style(style: Style, chip: Option<&str>) -> Self {
        Self { style: Some(style), chip: chip.map(String::from), ..Self::default() }
    }

    /// A fresh board, or the one in the folder that it starts from.
    pub fn plan(&self, host: &dyn Host, unit: &Unit) -> Result<Plan> {
        if let Some(folder) = &self.from {
            return Plan::stored(host, &Folder::open(host, folder)?, self, unit);
        }
        let asked = with_chip_file(host, &Placement::on(self.chip.as_deref()))?;
        let mut record = Record {
            style: self.style.unwrap_or_default(),
            is_chip_asked: asked.chip.is_some(),
            chip: asked.chip,
            chip_file: asked.chip_file,
            sensing: self.panel.unwrap_or_default(),
            decoder: self.decoder.unwrap_or_default(),
            panel: Panel::default(),
        };
        let board = assemble::board(host, unit, &record, self.effort)?;
        record.chip = rom_chips(&board.netlist, &board.panel)?
            .first()
            .copied()
            .or(record.placement().asked_chip()?)
            .map(|chip| chip.name.clone());
        record.panel = board.panel.clone();
        Ok(Plan { board, record, origin: None })
    }
}

fn check<'a>(netlist: &'a Netlist, panel: &Panel) -> Result<Analysis<'a>> {
    let analysis = checks::check(netlist)?;
    if panel.has_pull_downs {
        checks::check_unplugged(netlist)?;
    }
    Ok(analysis)
}

/// The lists that follow from the wire list alone.
fn derived_lists(design: &str, netlist: &Netlist) -> Files {
    [
        (PARTS_LIST.into(), parts_list::write(netlist)),
        (netlist_file(design), kicad::netlist::write(design, netlist).into()),
    ]
    .into()
}

/// The chip in each of a panel's ROM sockets.
fn rom_chips(netlist: &Netlist, panel: &Panel) -> Result<Vec<&'static Chip>> {
    let chips = panel.roms.iter().map(|reference| match netlist.part(reference).map(|part| part.kind) {
        Some(Kind::Rom(chip)) => Ok(chip),
        _ => Err(Fault::MissingPart(format!("The ROM {reference}")).into()),
    });
    chips.collect()
}

/// A netlist that has been read back, with the ROM images in `folder`, as a device under test. `verb` wrote the folder.
pub fn on_the_bench(
    netlist: &Netlist,
    record: &Record,
    folder: &Folder,
    unit: &Unit,
    verb: &str,
) -> Result<Dut> {
    let panel = &record.panel;
    let analysis = check(netlist, panel)?;
    let chips = rom_chips(netlist, panel)?;
    let images = read_images(&folder.files, &unit.name, &chips)?;
    let spec = unit.panel().spec(panel);
    let bench =
        Bench::new(&Assembly { netlist, analysis: &analysis, panel, images: &images }, &spec.interface)?;
    let mut dut = Dut::new(Form::Board(Box::new(bench)), Task::Meet(spec));
    dut.lesser_fault = differing_format(&folder.files, &unit.name, &chips, &images)
        .or(agreement::contradiction(&netlist.clone().with_plain_names(), folder, &unit.name, verb)?);
    dut.findings = Report::of(&Electrical::from(&analysis));
    Ok(dut)
}

#[derive(Serialize, Display)]
#[display(
    "The electrical checks pass. By the data sheets it settles within {settling_ns} ns, and draws at most {supply_ma} mA."
)]
struct Electrical {
    settling_ns: u32,
    supply_ma: f64,
}

impl From<&Analysis<'_>> for Electrical {
    fn from(analysis: &Analysis) -> Self {
        Self { settling_ns: analysis.settling_ns, supply_ma: analysis.supply_ma }
    }
}
