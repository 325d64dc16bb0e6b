//! What a board file shows, as KiCad or ludogate has saved it.

use indexmap::IndexMap;
use itertools::Itertools;
use nalgebra::{Rotation2, Vector2};

use super::sexpr::{Sexp, children, parse, word};
use crate::electronics::drawing::{Point, Rect, point};
use crate::electronics::pcb::Layer;
use crate::formats::fabrication::Hole;

const COPPER: [&str; 2] = ["F.Cu", "B.Cu"];
const UNPLATED: &str = "np_thru_hole";
const GRAPHICS: [&str; 7] = ["gr_line", "gr_rect", "gr_arc", "gr_circle", "gr_poly", "gr_text", "gr_curve"];

/// What is held against the Gerber files. Places are from the board's top left corner.
pub struct Drawing {
    /// The ends of the tracks, straight or curved, on the front and on the back.
    pub tracks: [Vec<[Point; 2]>; 2],
    /// The bounds of the vias, the straight tracks and the plain pads, on the front and on the back.
    pub lands: [Vec<Rect>; 2],
    /// Whether texts or shapes are drawn in the copper too.
    pub has_graphics: bool,
    pub size: Point,
    pub screw_holes: Vec<Hole>,
    /// Those of the vias and of the pads.
    pub plated_holes: Vec<Hole>,
    /// By reference: what a part is said to be.
    pub values: IndexMap<String, String>,
    /// By reference: the side that a part stands on, and its pads by their numbers, with those that have none last.
    pub parts: IndexMap<String, (Layer, Vec<Point>)>,
}

/// `None` if the text is no board.
pub fn read(text: &str) -> Option<Drawing> {
    let board = parse(text)?;
    let on_layer = |kinds: &'static [&'static str], layer: &'static str| {
        kinds.iter().flat_map(|kind| children(&board, kind)).filter(move |item| is_on(item, layer))
    };
    let edges: Vec<Vec<Point>> = on_layer(&GRAPHICS, "Edge.Cuts").map(extremes).collect::<Option<_>>()?;
    let Rect { min: corner, max } = Rect::around(Some(edges.concat()).filter(|points| !points.is_empty())?);
    let [front, back] = COPPER.map(|layer| {
        let ends = |track: &Sexp| Some([place(track, "start")? - corner, place(track, "end")? - corner]);
        on_layer(&["segment", "arc"], layer).map(ends).collect::<Option<Vec<_>>>()
    });
    let footprints = || children(&board, "footprint");
    let pad_holes = |kind: &'static str| {
        footprints().flat_map(move |footprint| {
            let pads = children(footprint, "pad").filter(move |pad| word(pad, 2) == kind && !is_slot(pad));
            pads.map(move |pad| hole(pad, pad_place(footprint, pad)? - corner))
        })
    };
    let via_holes = children(&board, "via").map(|via| hole(via, place(via, "at")? - corner));
    let value =
        |footprint: &Sexp| (field(footprint, "reference").to_uppercase(), field(footprint, "value").into());
    Some(Drawing {
        tracks: [front?, back?],
        lands: COPPER.map(|layer| lands(&board, layer).map(|land| land.moved(corner * -1)).collect()),
        has_graphics: COPPER.into_iter().any(|layer| on_layer(&GRAPHICS, layer).next().is_some()),
        size: max - corner,
        screw_holes: pad_holes(UNPLATED).collect::<Option<_>>()?,
        plated_holes: pad_holes("thru_hole").chain(via_holes).collect::<Option<_>>()?,
        values: footprints().map(value).collect(),
        parts: footprints().map(|footprint| part(footprint, corner)).collect::<Option<_>>()?,
    })
}

fn is_slot(pad: &Sexp) -> bool {
    children(pad, "drill").any(|drill| word(drill, 1) == "oval")
}

/// The round hole of a pad or a via that lies `at` a place.
fn hole(item: &Sexp, at: Point) -> Option<Hole> {
    Some(Hole { at, diameter: length(item, "drill")?, is_plated: word(item, 2) != UNPLATED })
}

fn lands<'a>(board: &'a Sexp, layer: &'a str) -> impl Iterator<Item = Rect> {
    let vias = children(board, "via")
        .filter_map(|via| Some(Rect::around([place(via, "at")?]).grown(length(via, "size")? / 2)));
    let tracks = children(board, "segment").filter(|track| is_on(track, layer)).filter_map(|track| {
        Some(Rect::around([place(track, "start")?, place(track, "end")?]).grown(length(track, "width")? / 2))
    });
    let pads = children(board, "footprint").flat_map(move |footprint| {
        children(footprint, "pad").filter_map(move |pad| pad_bounds(footprint, pad, layer))
    });
    vias.chain(tracks).chain(pads)
}

/// `None` if a pad has no copper on a `layer`, or if its size does not give its bounds.
fn pad_bounds(footprint: &Sexp, pad: &Sexp, layer: &str) -> Option<Rect> {
    let layers = children(pad, "layers").next()?.list().ok()?;
    let has_copper = word(pad, 2) != UNPLATED
        && layers.iter().flat_map(Sexp::string).any(|own| own == layer || own == "*.Cu");
    let is_plain = ["circle", "rect", "oval", "roundrect"].contains(&word(pad, 3))
        && children(pad, "drill").all(|drill| children(drill, "offset").next().is_none());
    // A pad's angle includes that of its footprint.
    let degrees: f64 = word(children(pad, "at").next()?, 3).parse().unwrap_or(0.0);
    let half = rounded(vector(children(pad, "size").next()?)? / 2.0);
    let half = if degrees % 180.0 == 0.0 { half } else { half.transposed() };
    let centre = pad_place(footprint, pad)?;
    (has_copper && is_plain && degrees % 90.0 == 0.0).then(|| Rect::centred(centre, half))
}

/// The one number of an item's list of this `name`, in micrometres.
fn length(item: &Sexp, name: &str) -> Option<i32> {
    Some(micrometres(word(children(item, name).next()?, 1))?.round() as i32)
}

fn is_on(item: &Sexp, layer: &str) -> bool {
    children(item, "layer").any(|own| word(own, 1) == layer)
}

fn field<'a>(footprint: &'a Sexp, name: &str) -> &'a str {
    let mut fields = children(footprint, "fp_text").chain(children(footprint, "property"));
    fields.find(|field| word(field, 1).eq_ignore_ascii_case(name)).map_or("", |field| word(field, 2))
}

fn pad_place(footprint: &Sexp, pad: &Sexp) -> Option<Point> {
    let own = children(footprint, "at").next()?;
    // With y running down, KiCad's anticlockwise turn is a negative one.
    let turn = Rotation2::new(-word(own, 3).parse::<f64>().unwrap_or(0.0).to_radians());
    Some(rounded(vector(own)? + turn * vector(children(pad, "at").next()?)?))
}

fn part(footprint: &Sexp, corner: Point) -> Option<(String, (Layer, Vec<Point>))> {
    let pads = children(footprint, "pad").sorted_by_key(|pad| word(pad, 1).parse().unwrap_or(usize::MAX));
    let pads = pads.map(|pad| Some(pad_place(footprint, pad)? - corner));
    let side = if is_on(footprint, "B.Cu") { Layer::Back } else { Layer::Front };
    Some((field(footprint, "reference").to_uppercase(), (side, pads.collect::<Option<_>>()?)))
}

/// Points that reach as far as a piece of the outline does, if its arcs are rounded corners.
fn extremes(shape: &Sexp) -> Option<Vec<Point>> {
    if let Some(centre) = place(shape, "center") {
        return Some(
            Rect::around([centre]).grown(centre.distance_to(place(shape, "end")?).round() as i32).outline(),
        );
    }
    let corners = children(shape, "pts").flat_map(|points| children(points, "xy"));
    let ends = ["start", "mid", "end"].into_iter().flat_map(|name| children(shape, name));
    corners.chain(ends).map(|at| vector(at).map(rounded)).collect()
}

fn place(item: &Sexp, name: &str) -> Option<Point> {
    vector(children(item, name).next()?).map(rounded)
}

/// The two numbers that follow a list's name, in micrometres.
fn vector(list: &Sexp) -> Option<Vector2<f64>> {
    Some(Vector2::new(micrometres(word(list, 1))?, micrometres(word(list, 2))?))
}

fn micrometres(millimetres: &str) -> Option<f64> {
    /// Two metres, in millimetres.
    const LONGEST: f64 = 2000.0;
    millimetres.parse().ok().filter(|length: &f64| length.abs() <= LONGEST).map(|length| length * 1000.0)
}

fn rounded(at: Vector2<f64>) -> Point {
    point(at.x.round() as i32, at.y.round() as i32)
}
