//! Whether a board's Gerber and drill files were plotted from its KiCad drawing.

use itertools::Itertools;
use rstar::{AABB, RTree};

use super::bounds;
use crate::electronics::drawing::{Point, Rect};
use crate::formats::fabrication::{Fabrication, Figure, Hole};
use crate::formats::kicad::drawing::Drawing;

/// Two coordinates or lengths are the same if they differ by no more than this, in micrometres.
const ROUNDING: i32 = 10;

/// How a board's outline, holes, tracks or pads differ from those of a drawing, if they do.
pub fn difference(board: &Fabrication, drawing: &Drawing) -> Option<String> {
    let bounds = bounds(board);
    if bounds.size().steps_to(drawing.size) > ROUNDING {
        return Some("their outlines differ in size".into());
    }
    let holes = board.holes.iter().map(|&hole| Hole { at: hole.at - bounds.min, ..hole });
    let (plated, unplated): (Vec<Hole>, Vec<Hole>) = holes.partition(|hole| hole.is_plated);
    if let Some(at) = lone_hole(&drawing.screw_holes, &unplated) {
        return Some(format!("the unplated hole at {at} is not drilled as it is drawn"));
    }
    let lone_track = board.strokes.iter().zip(&drawing.tracks).find_map(|(plotted, drawn)| {
        let plotted = plotted.iter().map(|ends| ends.map(|end| end - bounds.min)).collect_vec();
        lone_track(drawn, &plotted).or_else(|| lone_track(&plotted, drawn).filter(|_| !drawing.has_graphics))
    });
    if let Some(start) = lone_track {
        return Some(format!("only one of them has the track at {start}"));
    }
    if let Some(at) = lone_hole(&drawing.plated_holes, &plated) {
        return Some(format!("the hole at {at} is not drilled as it is drawn"));
    }
    if let Some(at) = lone_hole(&plated, &drawing.plated_holes) {
        return Some(format!("the hole at {at} is drilled, but not drawn"));
    }
    let lone_land = itertools::izip!(&drawing.lands, &board.copper, &board.flashes).find_map(
        |(drawn, figures, flashes)| {
            let plotted = figures.iter().map(Figure::bounds).chain(flashes.iter().copied());
            lone_land(drawn, plotted.map(|land| land.moved(bounds.min * -1)))
        },
    );
    Some(format!("the pad, via or track at {} is not plotted in the size that is drawn", lone_land?))
}

/// The place of one of the `own` holes that is not among the `others`.
fn lone_hole(own: &[Hole], others: &[Hole]) -> Option<Point> {
    let key = |hole: &Hole| [hole.at.x, hole.at.y, hole.diameter];
    let is_among_others = matcher(others.iter().map(key));
    own.iter().find(|hole| !is_among_others(key(hole))).map(|hole| hole.at)
}

/// The start of one of the `own` tracks that is not among the `others`, in either direction.
fn lone_track(own: &[[Point; 2]], others: &[[Point; 2]]) -> Option<Point> {
    let key = |[a, b]: [Point; 2]| [a.x, a.y, b.x, b.y];
    let is_among_others = matcher(others.iter().flat_map(|&[a, b]| [key([a, b]), key([b, a])]));
    let mut with_length = own.iter().filter(|[start, end]| start.steps_to(*end) > ROUNDING);
    with_length.find(|&&ends| !is_among_others(key(ends))).map(|ends| ends[0])
}

/// The centre of one of the `own` lands whose bounds are not among the `others`.
fn lone_land(own: &[Rect], others: impl Iterator<Item = Rect>) -> Option<Point> {
    let key = |Rect { min, max }: Rect| [min.x, min.y, max.x, max.y];
    let is_among_others = matcher(others.map(key));
    own.iter().find(|&&land| !is_among_others(key(land))).map(|land| land.centre())
}

/// Tells whether some lengths are the same as any of the `known` ones.
fn matcher<const N: usize>(known: impl Iterator<Item = [i32; N]>) -> impl Fn([i32; N]) -> bool {
    // The tree multiplies the sides of its boxes, which would overflow an integer.
    let tree = RTree::bulk_load(known.map(|lengths| lengths.map(f64::from)).collect());
    move |lengths| {
        let [min, max] = [-ROUNDING, ROUNDING].map(|margin| lengths.map(|length| f64::from(length + margin)));
        tree.locate_in_envelope(AABB::from_corners(min, max)).next().is_some()
    }
}
