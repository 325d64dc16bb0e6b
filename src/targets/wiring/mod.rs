//! `wiring`: boards of 74HCT logic, ROMs and GALs, listed pin by pin.

mod agreement;
mod assemble;
mod guide;
mod plan;
mod roms;
mod trials;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::gal::{self, Gal};
use super::minimize::EFFORT_HELP;
use super::rom::{same_chip, with_chip_file};
use super::{Fabric, Folder, Level, Made, Needs, Ports, Target, Unit};
use crate::base::{Report, Result, invalid, require};
use crate::electronics::catalogue::Mount;
use crate::electronics::checks::{self, Analysis, Speed};
use crate::electronics::decoders::Decoder;
use crate::electronics::gal::GalChip;
use crate::electronics::panels::clock::Clock;
use crate::electronics::panels::{Panel, Sensing};
use crate::electronics::purchases::Printed;
use crate::electronics::{Chip, Kind, Netlist, Placement};
use crate::formats::wire_list;
use crate::host::Host;
use crate::logic::chips::Stock;
use crate::verify::bench::{Assembly, Bench};
use crate::verify::rom::{differing_format, read_images};
use crate::verify::{Dut, Fault, Form, Task};
use assemble::Search;
pub use guide::Layout;
use plan::Plan;
pub use plan::Summary;

pub const WIRE_LIST: &str = "wiring.csv";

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
    /// 74HCT logic and no ROM: gates, and counters, adders and so on where those are fewer
    Gates,
    /// GALs, which you program, and no ROM
    Gal,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Wiring {
    /// What the board is made of [default: classic; for your own table or Verilog, classic or gates, whichever has fewer chips]
    #[cfg_attr(feature = "cli", arg(long))]
    pub style: Option<Style>,
    /// The ROM or the GAL, as printed on it, or a chip file; `ludogate chips` lists them [default: the smallest SST39SF flash that fits]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PART"))]
    pub chip: Option<String>,
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help = EFFORT_HELP))]
    pub effort: Option<u32>,
    /// How the inputs are set [default: header; for a board game's PCB, switches]
    #[cfg_attr(feature = "cli", arg(long))]
    pub panel: Option<Sensing>,
    /// Use only these types of logic chip, such as 00,04,74; `ludogate chips` lists them. It implies --style gates unless a ROM is named
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST"))]
    pub only: Option<Stock>,
    /// Where the clock comes from: a button, a header pin, or an oscillator at this rate in Hz [default: button; with --panel none, header]
    #[cfg_attr(feature = "cli", arg(long, value_name = "button|header|HZ"))]
    pub clock: Option<Clock>,
    /// What decodes a board game's answer [default: 138]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHIP"))]
    pub decoder: Option<Decoder>,
    /// Start from the wiring.csv and the images in this folder, which you may have edited
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub from: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    style: Style,
    /// Whether the style was chosen by the count of chips. The design was then asked for the shape that it has for a classic board.
    #[serde(default)]
    is_style_chosen: bool,
    /// `None` if there is no clock. Earlier folders have none either, and mean a button.
    #[serde(default)]
    clock: Option<Clock>,
    /// The types of chip that were allowed, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    only: Option<String>,
    /// `None` for a board with no ROM.
    chip: Option<String>,
    /// The GAL that was asked for, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gal: Option<String>,
    /// Whether the user chose the ROM, so that the default folder is named after it.
    is_chip_asked: bool,
    /// What the chip file said, if the chip came from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chip_file: Option<Chip>,
    pub sensing: Sensing,
    decoder: Decoder,
    pub panel: Panel,
    /// `None` for a board that is wired by hand, and for the printed boards of earlier releases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Printed>,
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

    pub fn mount(&self) -> Mount {
        self.printed.map(|printed| printed.mount).unwrap_or_default()
    }

    fn asked_gal(&self) -> Result<Option<&'static GalChip>> {
        self.gal.as_deref().map(GalChip::named).transpose()
    }

    fn placement(&self) -> Placement {
        Placement { chip: self.chip.clone(), chip_file: self.chip_file.clone(), ..Placement::default() }
    }
}

impl Style {
    pub(crate) fn needs(self) -> Needs {
        let fabric = if matches!(self, Self::Gates | Self::Gal) { Fabric::Gates } else { Fabric::Roms };
        Needs { fabric, ports: Ports::Panel { turn_logic: self == Self::Classic } }
    }
}

impl Target for Wiring {
    const VERB: &str = "wiring";
    const ABOUT: &str = "Write a schematic, a wire list, a parts list, a KiCad netlist and a building guide";
    const LEVELS: &[Level] = &[Level {
        name: "wiring",
        about: "wiring.csv and its ROM images or JEDEC files, with models of the chips",
    }];
    const VERIFY_TAKES: &[&str] = &["style", "chip", "panel", "decoder", "only", "clock"];
    const TAKES_PADS: bool = true;

    type Record = Record;
    type Summary = Summary;

    fn needs(&self, host: &dyn Host) -> Result<Needs> {
        match &self.from {
            Some(folder) => Ok(Self::needed(&Record::of(&Folder::open(host, folder)?)?)),
            None => Ok(self.asked_style().unwrap_or_default().needs()),
        }
    }

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let mut plan = self.plan(host, unit)?;
        plan.record.printed = None;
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
            && self.clock.is_none_or(|clock| clock == record.clock.unwrap_or(Clock::Button))
            && self.only.is_none_or(|stock| stock.to_string() == record.only.clone().unwrap_or_default())
            && match self.asked_gal()? {
                Some(asked) => record.asked_gal()? == Some(asked),
                None => same_chip(host, &Placement::on(self.chip.as_deref()), &record.placement())?,
            })
    }

    fn needed(record: &Record) -> Needs {
        if record.is_style_chosen { Style::Classic } else { record.style }.needs()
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
        file == WIRE_LIST
            || agreement::is_list(design, file)
            || Placement::judges(level, design, file)
            || Gal::judges(level, design, file)
    }
}

impl Wiring {
    pub fn in_style(style: Style, chip: Option<&str>) -> Self {
        Self { style: Some(style), chip: chip.map(String::from), ..Self::default() }
    }

    /// The style that is given, or that follows from the other options.
    fn asked_style(&self) -> Option<Style> {
        let of_chip = self
            .chip
            .as_ref()
            .map(|name| if GalChip::named(name).is_ok() { Style::Gal } else { Style::Classic });
        self.style.or(of_chip).or(self.only.map(|_| Style::Gates))
    }

    /// The chip, if one is given and the board is of GALs.
    fn asked_gal(&self) -> Result<Option<&'static GalChip>> {
        self.chip
            .as_deref()
            .filter(|_| self.asked_style() == Some(Style::Gal))
            .map(GalChip::named)
            .transpose()
    }

    /// A fresh board, or the one in the folder that it starts from.
    pub fn plan(&self, host: &dyn Host, unit: &Unit) -> Result<Plan> {
        if let Some(folder) = &self.from {
            return Plan::stored(host, &Folder::open(host, folder)?, self, unit);
        }
        let gal = self.asked_gal()?;
        let asked = with_chip_file(host, &Placement::on(self.chip.as_deref().filter(|_| gal.is_none())))?;
        asked.asked_chip()?;
        let sensing = self.panel.unwrap_or_default();
        let is_clocked = unit.spec.interface.is_clocked();
        require!(is_clocked || self.clock.is_none(), "this design has no clock; leave out --clock");
        let usual_clock = if sensing == Sensing::None { Clock::Header } else { Clock::Button };
        let mut record = Record {
            style: self.asked_style().unwrap_or_default(),
            is_style_chosen: self.asked_style().is_none() && unit.origin.has_users_names,
            clock: is_clocked.then(|| self.clock.unwrap_or(usual_clock)),
            only: self.only.map(|stock| stock.to_string()),
            is_chip_asked: asked.chip.is_some(),
            chip: asked.chip,
            gal: gal.map(|chip| chip.name.into()),
            chip_file: asked.chip_file,
            sensing,
            decoder: self.decoder.unwrap_or_default(),
            panel: Panel::default(),
            printed: None,
        };
        let search = Search { stock: self.only.unwrap_or_default(), effort: self.effort, rival: None };
        let (board, style) = match record.is_style_chosen {
            true => assemble::smallest_board(host, unit, &record, search)?,
            false => (assemble::board(host, unit, &record, search)?, record.style),
        };
        record.style = style;
        record.chip = rom_chips(&board.netlist, &board.panel)?
            .first()
            .copied()
            .or(record.placement().asked_chip()?)
            .map(|chip| chip.name.clone());
        record.panel = board.panel.clone();
        Ok(Plan { board, record, origin: None })
    }
}

/// The electrical checks, and that the oscillator runs as the record says, if there is one. The networks of the
/// netlist must have been opened.
fn check<'a>(netlist: &'a Netlist, record: &Record) -> Result<Analysis<'a>> {
    let analysis = checks::check(netlist)?;
    checks::check_promises(netlist, &analysis, &record.panel)?;
    if let (Some(Clock::Rate { hz }), Some(switch)) = (record.clock, &record.panel.run_switch) {
        check_rate(&analysis, hz, switch)?;
    }
    Ok(analysis)
}

fn check_rate(analysis: &Analysis, hz: f64, switch: &str) -> Result<()> {
    /// The error of the rate that the steps between standard resistor values can cause.
    const TOLERANCE: f64 = 0.15;
    /// An oscillator may run so many times faster than its parts say.
    const SPREAD: f64 = 2.0;
    let found = analysis.islands.iter().find_map(|island| island.switched_rate(switch));
    if found.is_none_or(|found| (found / hz - 1.0).abs() > TOLERANCE) {
        let found = found.map_or("it does not".into(), |found| format!("its parts give {found:.1} Hz"));
        return Err(Fault::WrongRate { hz, switch: switch.into(), found }.into());
    }
    let top_mhz = analysis.speed.map_or(f64::INFINITY, |speed| speed.top_mhz);
    require!(
        hz * SPREAD <= top_mhz * 1e6,
        "this board meets its set-up times up to {top_mhz} MHz, and an oscillator for {hz} Hz may run twice as fast; give a lower --clock, or --clock header"
    );
    Ok(())
}

/// The chip in each of a panel's ROM sockets.
fn rom_chips(netlist: &Netlist, panel: &Panel) -> Result<Vec<&'static Chip>> {
    let chips = panel.roms.iter().map(|reference| match netlist.part(reference).map(|part| part.kind) {
        Some(Kind::Rom(chip)) => Ok(chip),
        _ => Err(Fault::MissingPart(format!("The ROM {reference}")).into()),
    });
    chips.collect()
}

/// The chip in each of a panel's GAL sockets.
fn gal_chips(netlist: &Netlist, panel: &Panel) -> Result<Vec<&'static GalChip>> {
    let chips = panel.gals.iter().map(|reference| match netlist.part(reference).map(|part| part.kind) {
        Some(Kind::Gal(chip)) => Ok(chip),
        _ => Err(Fault::MissingPart(format!("The GAL {reference}")).into()),
    });
    chips.collect()
}

/// A netlist whose GALs have the fuses of the design's JEDEC files in a `folder`.
fn programmed(mut netlist: Netlist, panel: &Panel, folder: &Folder, design: &str) -> Result<Netlist> {
    let chips = gal_chips(&netlist, panel)?;
    for (reference, chip, file) in
        itertools::izip!(&panel.gals, chips, gal::jedec_files(design, panel.gals.len()))
    {
        let (circuitry, _) = gal::read_jedec(&folder.files, &folder.path, &file, chip)?;
        let is_wired = |&&pin: &&usize| netlist.part(reference).and_then(|part| part.net(pin)).is_some();
        if let Some(pin) = circuitry.undefined.iter().find(is_wired) {
            return Err(Fault::UndefinedPin(format!("pin {pin} of {file}")).into());
        }
        netlist.program(reference, circuitry);
    }
    match netlist.parts.iter().find(|part| matches!(part.kind, Kind::Gal(_)) && part.circuitry.is_none()) {
        Some(blank) => Err(invalid!(
            "{} is a GAL for which the folder has no JEDEC file; take it out of {WIRE_LIST}",
            blank.reference
        )),
        None => Ok(netlist),
    }
}

/// A netlist that has been read back, with the ROM images and the JEDEC files in `folder`, as a device under test. `verb` wrote the folder.
pub fn on_the_bench(
    netlist: &Netlist,
    record: &Record,
    folder: &Folder,
    unit: &Unit,
    verb: &str,
) -> Result<Dut> {
    let panel = &record.panel;
    let listed = programmed(netlist.clone(), panel, folder, &unit.name)?;
    let netlist = &listed.with_networks_opened();
    let analysis = check(netlist, record)?;
    let chips = rom_chips(netlist, panel)?;
    let images = read_images(&folder.files, &unit.name, &chips)?;
    let spec = unit.panel(record.sensing).spec(panel);
    let bench =
        Bench::new(&Assembly { netlist, analysis: &analysis, panel, images: &images }, &spec.interface)?;
    let mut dut = Dut::new(Form::Board(Box::new(bench)), Task::Meet(spec));
    dut.lesser_fault = differing_format(&folder.files, &unit.name, &chips, &images)
        .or(agreement::contradiction(&listed.with_plain_names(), record, folder, &unit.name, verb)?);
    dut.findings = Report::of(&Electrical::new(&analysis, unit));
    Ok(dut)
}

#[derive(Serialize)]
struct Electrical {
    settling_ns: u32,
    supply_ma: f64,
    #[serde(flatten)]
    speed: Option<Speed>,
}

impl Electrical {
    fn new(analysis: &Analysis, unit: &Unit) -> Self {
        // A game's wheel is a register too, but the machine has no clock.
        let speed = analysis.speed.filter(|_| unit.spec.interface.is_clocked());
        Self { settling_ns: analysis.settling_ns, supply_ma: analysis.supply_ma, speed }
    }
}

impl fmt::Display for Electrical {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { settling_ns, supply_ma, speed } = self;
        write!(
            out,
            "The electrical checks pass. By the data sheets it settles within {settling_ns} ns, and draws at most {supply_ma} mA."
        )?;
        speed.iter().try_for_each(|speed| write!(out, "\n{speed}"))
    }
}
