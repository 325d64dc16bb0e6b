//! A board with the choices that made it, and the files that tell how to build it.

use itertools::Itertools;

use super::{Record, WIRE_LIST, Wiring, check, derived_lists, guide, rom_chips, tell_of_checks};
use crate::base::settings::Choice;
use crate::base::{Remark, Report, Result, require};
use crate::electronics::Board;
use crate::electronics::checks::Analysis;
use crate::electronics::panels::Sensing;
use crate::electronics::pcb::Artwork;
use crate::electronics::schematic::Schematic;
use crate::formats::{Files, image, svg, wire_list};
use crate::host::Host;
use crate::targets::pinout::Pinout;
use crate::targets::{Folder, Target, Unit, rom};
use crate::verify::Fault;
use crate::verify::rom::read_images;

/// More chips than this are more than anyone would solder.
const SOLDERABLE: usize = 30;

pub struct Plan {
    pub board: Board,
    pub record: Record,
    pub origin: Option<Origin>,
}

/// What is carried over from the folder that a board was read from.
pub struct Origin {
    /// As the user saved it.
    wire_list: Vec<u8>,
    /// The wire list and the images that the user has edited, there or earlier.
    edited: Vec<String>,
}

impl Plan {
    /// The board in a folder, as its wire list and its images are now. The options that were `asked` for must be true of it.
    pub fn stored(
        host: &dyn Host,
        folder: &Folder,
        asked: &Wiring,
        unit: &Unit,
        report: &mut Report,
    ) -> Result<Self> {
        let record = Record::of(folder)?;
        require!(
            asked.agrees(host, &record)?,
            "{} was made with other options; leave those out, since --from reads the manifest",
            folder.path.display()
        );
        let netlist = record.read_wire_list(folder)?.with_plain_names();
        check(&netlist, &record.panel)?;
        if let Some(missing) = record.panel.references().find(|reference| netlist.part(reference).is_none()) {
            return Err(Fault::MissingPart(missing.clone()).into());
        }
        let images = read_images(&folder.files, &unit.name, &rom_chips(&netlist, &record.panel)?)?;
        let mut edited = folder.ever_edited();
        edited.retain(|file| file == WIRE_LIST || file.ends_with(".bin"));
        if !edited.is_empty() {
            report.remark([Remark::Note(
                "your edits pass the electrical checks; verify tells whether the logic is still right".into(),
            )]);
        }
        let origin = Origin { wire_list: folder.bytes(WIRE_LIST)?.to_vec(), edited };
        Ok(Self {
            board: Board::finished(netlist, record.panel.clone(), images),
            record,
            origin: Some(origin),
        })
    }

    pub fn edited(&self) -> Vec<String> {
        self.origin.iter().flat_map(|origin| origin.edited.clone()).collect()
    }

    pub fn schematic(&self) -> Schematic {
        Schematic::draw(&self.board.netlist.without_loose_ends(), &self.board.panel)
    }

    /// The name of the default folder.
    pub fn place(&self, verb: &str) -> String {
        let Record { style, sensing, chip, .. } = &self.record;
        let panel = (*sensing != Sensing::Header).then(|| sensing.word());
        [verb, style.word()]
            .into_iter()
            .chain(panel)
            .chain(chip.as_deref())
            .chain(self.origin.as_ref().map(|_| "edited"))
            .join("-")
    }

    /// Fails unless the board is electrically sound. With an `artwork`, the guide is for a printed board.
    pub fn files(
        &self,
        unit: &Unit,
        schematic: &Schematic,
        artwork: Option<&Artwork>,
        report: &mut Report,
    ) -> Result<Files> {
        let Self { board, record, origin } = self;
        let analysis = check(&board.netlist, &board.panel)?;
        describe(unit, board, &analysis, report)?;
        report.set("style", record.style).set("panel", record.sensing);
        let mut files = image::files(&unit.name, &board.images);
        let wires = origin
            .as_ref()
            .map_or_else(|| wire_list::write(&board.netlist), |origin| origin.wire_list.clone());
        files.insert(WIRE_LIST.into(), wires);
        files.insert("schematic.svg".into(), svg::schematic(unit.panel().title(), schematic)?.into());
        files.insert("guide.html".into(), guide::page(unit, board, &analysis, schematic, artwork)?.into());
        files.extend(derived_lists(&unit.name, &board.netlist));
        Ok(files)
    }
}

fn describe(unit: &Unit, board: &Board, analysis: &Analysis, report: &mut Report) -> Result<()> {
    let chips = board.netlist.chips().count();
    let kinds = board.netlist.chips().map(|chip| chip.kind.to_string()).sorted().dedup_with_count();
    report.say(format!(
        "{chips} chip{}: {}.",
        if chips == 1 { "" } else { "s" },
        kinds.map(|(count, name)| format!("{count} x {name}")).join(", ")
    ));
    report.set("chips", chips).set("roms", board.images.len());
    tell_of_checks(analysis, report);
    if let Some(comparison) = unit.panel().comparison(&board.panel) {
        report.say(comparison);
    }
    let pinout = Pinout::of_board(unit, board);
    report.append(Report::of(&pinout)).remark(pinout.remarks());
    if chips > SOLDERABLE {
        report
            .warn(format!("{chips} chips are more than anyone would solder; a ROM or an FPGA does the same"));
    }
    if let Some(chip) = rom_chips(&board.netlist, &board.panel)?.first() {
        rom::describe(&unit.name, chip, &board.images, report);
    }
    Ok(())
}
