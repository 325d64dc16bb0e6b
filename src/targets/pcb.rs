//! `pcb`: all that `wiring` writes, and a printed board for it.

use std::path::Path;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::wiring::{self, Wiring};
use super::{Folder, Level, Made, Needs, Target, Unit};
use crate::base::text::excerpt;
use crate::base::{Result, require};
use crate::electronics::case::{Case, Fit};
use crate::electronics::catalogue::{self, Mount};
use crate::electronics::drawing::{Point, millimetres};
use crate::electronics::panels::Sensing;
use crate::electronics::pcb::{Artwork, Layer};
use crate::electronics::purchases::{self, Estimate, Printed, Purchase};
use crate::electronics::{Kind, Netlist, Part, networks};
use crate::formats::kicad::drawing::Drawing;
use crate::formats::kicad::{self, Project};
use crate::formats::{fabrication, jlcpcb, svg};
use crate::host::Host;
use crate::verify::copper::{self, Assembly, Expected, Seat, Seating};
use crate::verify::{Dut, Fault};

const PLACEMENTS: &str = "jlc-cpl.csv";
const CASE: &str = "case.svg";
const PCB: Level = Level {
    name: "pcb",
    about: "the copper in the Gerber files, with the ROM images and models of the chips",
};

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Pcb {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub wiring: Wiring,
    /// How the parts are fixed to the board [default: through]
    #[cfg_attr(feature = "cli", arg(long))]
    pub mount: Option<Mount>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    wiring: wiring::Record,
    #[serde(flatten)]
    seating: Seating,
    /// Earlier releases made no case.
    case: Option<Fit>,
}

#[derive(Serialize, Display)]
#[display(
    "{wiring}The board is {width_mm:.1} x {height_mm:.1} mm, with two layers and {vias} vias. Order it with {zip}; guide.html tells how.\n{cost}"
)]
pub struct Summary {
    #[serde(flatten)]
    wiring: wiring::Summary,
    width_mm: f64,
    height_mm: f64,
    vias: usize,
    mount: Mount,
    longest_loop_mm: f64,
    cost_usd: f64,
    cost: Estimate,
    cost_basis: &'static str,
    #[serde(skip)]
    zip: String,
}

impl Target for Pcb {
    const VERB: &str = "pcb";
    const ABOUT: &str =
        "Write a routed circuit board to order, with its case, its KiCad project and all that wiring writes";
    const LEVELS: &[Level] = &[PCB, Wiring::LEVELS[0]];
    const VERIFY_TAKES: &[&str] = Wiring::VERIFY_TAKES;
    const TAKES_PADS: bool = true;

    type Record = Record;
    type Summary = Summary;

    fn needs(&self, host: &dyn Host) -> Result<Needs> {
        self.wiring.needs(host)
    }

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let printed = self.wiring.from.is_none().then(|| unit.panel(Sensing::Header).printed_sensing());
        let mut plan =
            Wiring { panel: self.wiring.panel.or(printed), ..self.wiring.clone() }.plan(host, unit)?;
        let mount = self.mount.or(plan.record.printed.map(|printed| printed.mount)).unwrap_or_default();
        // A wire list of the user's is laid out as it is.
        if plan.origin.is_none() {
            networks::pack(&mut plan.board, |network| {
                catalogue::find(&Kind::Network(network).to_string(), mount).is_some()
            });
            plan.record.panel = plan.board.panel.clone();
        }
        let netlist = plan.board.netlist.without_loose_ends();
        require_numbered(&netlist)?;
        let legends = unit.panel(plan.record.sensing).legends(&plan.board.panel);
        let artwork = Artwork::lay_out(&netlist, &plan.board.panel, mount, &legends, host)?;
        let case = Case::around(&artwork, &netlist, &plan.board.panel);
        plan.record.printed = Some(Printed { mount, screw_mm: case.screw_mm });
        let purchases = purchases::list(&netlist, &plan.board.panel, plan.record.printed);
        let cost = Estimate::new(&purchases, &netlist, artwork.size);

        let zip = fabrication::zip(&unit.name, &netlist, &artwork);
        let placements = (mount == Mount::Smd).then(|| jlcpcb::placements(&netlist, &artwork, &purchases));
        let rows = placements
            .as_deref()
            .map(|file| jlcpcb::read_placements(&String::from_utf8_lossy(file)))
            .transpose()?;
        let seating = seating(&netlist, &artwork);
        let expected = Expected {
            listed: &netlist,
            seating: &seating,
            drawing: None,
            assembly: assembly(&rows, &purchases),
        };
        let found = copper::circuit(fabrication::read(&zip)?, expected)?;

        let (title, schematic) = (&legends.title, plan.schematic());
        let (mut files, wiring) =
            plan.files(unit, &schematic, Some(wiring::Layout { artwork: &artwork, case: &case, cost }))?;
        files.extend(
            Project { name: &unit.name, title, netlist: &netlist, schematic: &schematic, artwork: &artwork }
                .files(),
        );
        files.insert("board.svg".into(), svg::board(title, &netlist, &artwork, Layer::Front)?.into());
        files.insert("board-back.svg".into(), svg::board(title, &netlist, &artwork, Layer::Back)?.into());
        files.insert(CASE.into(), svg::case(title, &case)?.into());
        files.insert(zip_name(&unit.name), zip);
        files.extend(placements.map(|file| (PLACEMENTS.into(), file)));
        let (place, edited, remarks) = (plan.place(Self::VERB), plan.edited(), wiring.remarks());
        let summary = Summary {
            wiring,
            width_mm: millimetres(artwork.size.x),
            height_mm: millimetres(artwork.size.y),
            vias: artwork.vias.len(),
            mount,
            longest_loop_mm: millimetres(found.longest_loop).ceil(),
            cost_usd: cost.total_usd(),
            cost,
            cost_basis: Estimate::BASIS,
            zip: zip_name(&unit.name),
        };
        Ok(Made {
            files,
            record: Record { wiring: plan.record, seating, case: Some(case.fit) },
            summary,
            place,
            remarks,
            edited,
        })
    }

    fn starts_from(&self) -> Option<&Path> {
        self.wiring.starts_from()
    }

    fn agrees(&self, host: &dyn Host, record: &Record) -> Result<bool> {
        Ok(self.wiring.agrees(host, &record.wiring)?
            && self.mount.is_none_or(|mount| mount == record.wiring.mount()))
    }

    fn needed(record: &Record) -> Needs {
        Wiring::needed(&record.wiring)
    }

    fn read_back(
        _host: &dyn Host,
        record: &Record,
        folder: &Folder,
        unit: &Unit,
        level: Level,
    ) -> Result<Dut> {
        let listed = record.wiring.read_wire_list(folder)?;
        if level != PCB {
            return wiring::on_the_bench(&listed, &record.wiring, folder, unit, Self::VERB);
        }
        let (zip, board_file) = (zip_name(&unit.name), board_file(&unit.name));
        let board = fabrication::read(folder.bytes(&zip)?)
            .map_err(|error| error.at(folder.path.join(&zip).display()))?;
        let (drawing, stale) = plotted_from(&board, folder, &board_file, &zip)?;
        let purchases = purchases::list(&listed, &record.wiring.panel, record.wiring.printed);
        let rows = (record.wiring.mount() == Mount::Smd)
            .then(|| folder.parse(PLACEMENTS, jlcpcb::read_placements))
            .transpose()?;
        let expected = Expected {
            listed: &listed,
            seating: &record.seating,
            drawing: drawing.as_ref(),
            assembly: assembly(&rows, &purchases),
        };
        let found = copper::circuit(board, expected)?;
        let mut dut = wiring::on_the_bench(&found.netlist, &record.wiring, folder, unit, Self::VERB)?;
        let contradiction = |other: &str, what: String, way_out: &str| {
            Fault::Contradiction {
                file: board_file.clone(),
                other: other.into(),
                what,
                way_out: way_out.into(),
            }
            .into()
        };
        let stale = stale.map(|what| {
            contradiction(&zip, what, "Plot the Gerber and drill files again, and put those in the zip")
        });
        let mislabelled = drawing.as_ref().and_then(|drawing| mislabelled(drawing, &listed));
        let mislabelled = mislabelled.map(|what| {
            contradiction(wiring::WIRE_LIST, what, "Correct that value, and plot the board again")
        });
        let misfit = drawing.as_ref().zip(record.case.as_ref()).filter(|_| folder.has(CASE)).and_then(
            |(drawing, fit)| {
                let screws: Vec<Point> = drawing.screw_holes.iter().map(|hole| hole.at).collect();
                let what = fit.objection(drawing.size, &screws, &found.moved)?;
                Some(contradiction(
                    CASE,
                    what,
                    "Undo that, or move case.svg out of the folder and correct it by hand",
                ))
            },
        );
        dut.lesser_fault = dut.lesser_fault.or(stale).or(mislabelled).or(misfit);
        dut.findings
            .say("The copper joins the pins as wiring.csv does, and keeps within the makers' limits.");
        dut.findings.say(format!(
            "The longest loop from a chip through its capacitor is {:.0} mm.",
            millimetres(found.longest_loop).ceil()
        ));
        if !found.moved.is_empty() {
            let moved = found.moved.join(", ");
            dut.findings.say(format!("These parts have been moved: {moved}."));
        }
        if drawing.is_some() {
            dut.findings.say("The pictures show the board before your edit.");
        }
        Ok(dut)
    }

    /// KiCad writes its project file whenever that is opened, and nothing is made from it.
    fn judges(level: Level, design: &str, file: &str) -> bool {
        let own = [zip_name(design), board_file(design), format!("{design}.kicad_pro"), PLACEMENTS.into()];
        level == PCB && own.iter().any(|own| own == file) || Wiring::judges(level, design, file)
    }
}

fn zip_name(design: &str) -> String {
    format!("{design}-gerbers.zip")
}

fn board_file(design: &str) -> String {
    format!("{design}.kicad_pcb")
}

/// KiCad takes a reference with no number for one that is still to be given.
fn require_numbered(netlist: &Netlist) -> Result<()> {
    for part in &netlist.parts {
        let reference = &part.reference;
        require!(
            reference.ends_with(|last: char| last.is_ascii_digit()),
            "the reference {reference} must end in a number, as U1 does"
        );
    }
    Ok(())
}

fn seating(netlist: &Netlist, artwork: &Artwork) -> Seating {
    let parts = netlist.parts.iter().zip(&artwork.parts).map(|(part, placed)| {
        let sites = placed.pads(netlist).map(|(pad, _)| pad.at).collect();
        let surface_legs = placed.footprint.pads.iter().take_while(|pad| pad.drill().is_none()).count();
        (
            (part.reference.clone(), sites),
            (part.reference.clone(), Seat { is_on_back: placed.side() == Layer::Back, surface_legs }),
        )
    });
    let (sites, seats) = parts.unzip();
    Seating { sites, seats }
}

fn assembly<'a>(rows: &'a Option<Vec<jlcpcb::Placement>>, purchases: &'a [Purchase]) -> Option<Assembly<'a>> {
    rows.as_deref().map(|placements| Assembly { placements, references: purchases::assembled(purchases) })
}

/// KiCad's drawing of the board, if the user has plotted the zip from that; and how the two disagree, if they do.
fn plotted_from(
    board: &fabrication::Fabrication,
    folder: &Folder,
    board_file: &str,
    zip: &str,
) -> Result<(Option<Drawing>, Option<String>)> {
    if !folder.has(board_file) || !folder.has_changed(board_file) && !folder.has_changed(zip) {
        return Ok((None, None));
    }
    let Some(drawing) = kicad::drawing::read(&folder.text(board_file)?) else {
        return Ok((None, Some("it cannot be read as a board".into())));
    };
    let stale = if folder.has_changed(zip) {
        copper::difference(board, &drawing)
    } else {
        Some("it has been changed, and the zip is older".into())
    };
    Ok((Some(drawing).filter(|_| stale.is_none() && folder.has_changed(board_file)), stale))
}

/// The first part whose value in a drawing is not that of the wire list. A builder fits what is printed.
fn mislabelled(drawing: &Drawing, listed: &Netlist) -> Option<String> {
    listed.parts.iter().find_map(|Part { reference, kind, .. }| {
        let drawn =
            drawing.values.get(reference).filter(|drawn| !drawn.eq_ignore_ascii_case(&kind.value()))?;
        Some(format!("it gives {reference}, a {kind}, the value {}", excerpt(drawn)))
    })
}
