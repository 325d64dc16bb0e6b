//! The placement file, held against the pads: a machine must put each part on its own pads, the right way round.

use std::collections::HashSet;

use itertools::Itertools;

use super::defect::{Defect, Flaw};
use super::legs::{Leg, Seating};
use crate::electronics::drawing::{Point, Rect, millimetres};
use crate::electronics::pcb::Layer;
use crate::electronics::{Kind, Netlist, Part};
use crate::formats::jlcpcb::Placement;

const MOST_OFFSET: f64 = 150.0;
const MOST_DEGREES: f64 = 1.0;

/// The placement file's rows, and the references of the parts that it must place.
pub struct Assembly<'a> {
    pub placements: &'a [Placement],
    pub references: HashSet<&'a str>,
}

/// `corner` is where the Gerber files have the board's top left corner.
pub fn defects(
    assembly: &Assembly,
    corner: Point,
    legs: &[Leg],
    seating: &Seating,
    listed: &Netlist,
) -> Vec<Defect> {
    let misplaced = |what: String, at: Point| Flaw::Misplaced { what }.at(at);
    let strays = assembly.placements.iter().filter(|row| !assembly.references.contains(&*row.reference));
    let mut defects = strays
        .map(|row| {
            misplaced(format!("has {}, which is not for the maker to fit", row.reference), row.at - corner)
        })
        .collect_vec();
    let by_reference = assembly.placements.iter().into_group_map_by(|row| &*row.reference);
    for legs in legs.chunk_by(|a, b| a.part == b.part) {
        let part = &listed.parts[legs[0].part];
        if assembly.references.contains(&*part.reference) {
            let pads = legs.iter().map(|leg| leg.at + corner).collect_vec();
            let complaint = match by_reference.get(&*part.reference).map_or(&[][..], Vec::as_slice) {
                [row] => complaint(row, part, &pads, seating.seat(&part.reference).is_on_back),
                rows => Some(format!("has {} rows for {}", rows.len(), part.reference)),
            };
            defects.extend(complaint.map(|what| misplaced(what, legs[0].at)));
        }
    }
    defects
}

/// What is wrong with a part's row, with the cells that would be right.
fn complaint(row: &Placement, part: &Part, pads: &[Point], is_on_back: bool) -> Option<String> {
    let middle = Rect::around(pads.iter().copied()).centre();
    let [first, second] = [*pads.first()?, *pads.get(1)?];
    // At a rotation of 0, JLCPCB's parts have pin 2 to the right of pin 1. An electrolytic has it to the left, and our
    // numbers run across an array, not along it.
    let (zero, period) = match part.kind {
        Kind::Electrolytic { .. } => (180.0, 360.0),
        Kind::Network(_) => (90.0, 180.0),
        Kind::Resistor { .. } | Kind::Capacitor { .. } | Kind::Fuse { .. } => (0.0, 180.0),
        _ => (0.0, 360.0),
    };
    let rightwards = if is_on_back { first.x - second.x } else { second.x - first.x };
    let degrees =
        (f64::from(first.y - second.y).atan2(rightwards.into()).to_degrees() + zero).rem_euclid(360.0);
    let twist = (row.degrees - degrees + period / 2.0).rem_euclid(period) - period / 2.0;
    let what = if (row.side == Layer::Back) != is_on_back {
        "on the wrong side"
    } else if row.at.distance_to(middle) > MOST_OFFSET {
        "beside its pads"
    } else if twist.abs() > MOST_DEGREES {
        "the wrong way round"
    } else {
        return None;
    };
    let ([x, y], side) = ([middle.x, -middle.y].map(millimetres), if is_on_back { "Bottom" } else { "Top" });
    Some(format!("puts {0} {what}; its row should be {0},{x},{y},{side},{degrees:.0}", part.reference))
}
