//! The two files from which JLCPCB assembles a board: what the parts are, and where each goes.

use std::collections::BTreeSet;

use super::csv_columns;
use super::fabrication::ORIGIN;
use crate::base::text::excerpt;
use crate::base::{Result, invalid};
use crate::electronics::Netlist;
use crate::electronics::drawing::{Point, millimetres, point};
use crate::electronics::pcb::{Artwork, Layer};
use crate::electronics::purchases::{self, Purchase};

const PARTS_COLUMNS: [&str; 4] = ["Comment", "Designator", "Footprint", "LCSC Part #"];
const PLACEMENT_COLUMNS: [&str; 5] = ["Designator", "Mid X", "Mid Y", "Layer", "Rotation"];

/// Where a machine puts a part.
pub struct Placement {
    pub reference: String,
    /// In the Gerber files' frame, but with y running down.
    pub at: Point,
    pub side: Layer,
    /// Anticlockwise, as seen from its own side.
    pub degrees: f64,
}

pub fn parts(purchases: &[Purchase]) -> Vec<u8> {
    let rows = purchases.iter().filter(|purchase| purchase.is_assembled()).filter_map(|purchase| {
        let footprint = purchase.footprint.rsplit(':').next()?;
        Some([
            purchase.part.clone(),
            purchase.references.join(","),
            footprint.into(),
            purchase.product.as_ref()?.lcsc.clone(),
        ])
    });
    super::csv(PARTS_COLUMNS, rows)
}

/// A sentence for each reference in JLCPCB's parts list, for comparison with the wire list.
pub fn statements(text: &str) -> BTreeSet<String> {
    let rows = csv_columns(text, PARTS_COLUMNS).into_iter().flatten();
    let statements = rows.flat_map(|[part, references, footprint, number]| {
        let references = references.split([',', ' ']).filter(|reference| !reference.is_empty());
        references
            .map(|reference| format!("{reference} is {number}, a {part} in {footprint}"))
            .collect::<Vec<_>>()
    });
    statements.collect()
}

pub fn placements(netlist: &Netlist, artwork: &Artwork, purchases: &[Purchase]) -> Vec<u8> {
    let assembled = purchases::assembled(purchases);
    let parts =
        netlist.parts.iter().zip(&artwork.parts).filter(|(part, _)| assembled.contains(&*part.reference));
    let rows = parts.map(|(part, placed)| {
        let at = ORIGIN + placed.pose.apply(placed.footprint.centre());
        let [x, y] = [at.x, -at.y].map(|length| format!("{:.3}", millimetres(length)));
        let side = if placed.side() == Layer::Front { "Top" } else { "Bottom" };
        let turns = (placed.pose.turns + placed.footprint.jlc_turns) % 4;
        [part.reference.clone(), x, y, side.into(), (90 * u32::from(turns)).to_string()]
    });
    super::csv(PLACEMENT_COLUMNS, rows)
}

pub fn read_placements(text: &str) -> Result<Vec<Placement>> {
    let rows = csv_columns(text, PLACEMENT_COLUMNS)
        .ok_or_else(|| invalid!("a row at the top must name the columns {}", PLACEMENT_COLUMNS.join(",")))?;
    let placements = rows.into_iter().map(|[reference, x, y, side, degrees]| {
        let number = |cell: &str| {
            let number = cell
                .trim_end_matches("MM")
                .trim()
                .replace(',', ".")
                .parse::<f64>()
                .ok()
                .filter(|number| number.abs() <= 2000.0);
            number.ok_or_else(|| {
                invalid!(
                    "{} has {} where a number belongs, in millimetres or degrees",
                    excerpt(&reference),
                    excerpt(cell)
                )
            })
        };
        let side = match &*side {
            "TOP" | "T" => Layer::Front,
            "BOTTOM" | "B" => Layer::Back,
            other => {
                return Err(invalid!(
                    "the layer of {} is {}, and must be Top or Bottom",
                    excerpt(&reference),
                    excerpt(other)
                ));
            }
        };
        let at = point((number(&x)? * 1000.0).round() as i32, (-number(&y)? * 1000.0).round() as i32);
        Ok(Placement { at, side, degrees: number(&degrees)?, reference })
    });
    placements.collect()
}
