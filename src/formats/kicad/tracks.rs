//! The tracks of a board file, as KiCad or ludogate has saved it.

use super::sexpr::{Sexp, children, parse, word};
use crate::electronics::drawing::{Point, Rect, point};

/// What is held against the Gerber files.
pub struct Tracks {
    /// The ends of the straight tracks on the front and on the back, from the board's top left corner.
    pub ends: [Vec<[Point; 2]>; 2],
    pub size: Point,
    pub screw_holes: usize,
}

/// `None` if the text is no board.
pub fn read(text: &str) -> Option<Tracks> {
    let board = parse(text)?;
    let is_on = |item: &&Sexp, layer: &str| children(item, "layer").any(|own| word(own, 1) == layer);
    let edges = ["gr_line", "gr_rect"]
        .into_iter()
        .flat_map(|kind| children(&board, kind))
        .filter(|line| is_on(line, "Edge.Cuts"));
    let edges: Vec<[Point; 2]> = edges.map(ends).collect::<Option<_>>()?;
    let Rect { min: corner, max } = Rect::around(Some(edges.concat()).filter(|points| !points.is_empty())?);
    let [front, back] = ["F.Cu", "B.Cu"].map(|layer| {
        let segments = children(&board, "segment").filter(|segment| is_on(segment, layer));
        segments.map(|segment| Some(ends(segment)?.map(|end| end - corner))).collect::<Option<Vec<_>>>()
    });
    let pads = children(&board, "footprint").flat_map(|footprint| children(footprint, "pad"));
    Some(Tracks {
        ends: [front?, back?],
        size: max - corner,
        screw_holes: pads.filter(|pad| word(pad, 2) == "np_thru_hole").count(),
    })
}

fn ends(line: &Sexp) -> Option<[Point; 2]> {
    /// Two metres, in millimetres.
    const LONGEST: f64 = 2000.0;
    let [start, end] = ["start", "end"].map(|name| {
        let place = children(line, name).next()?;
        let [x, y] = [1, 2]
            .map(|index| word(place, index).parse().ok().filter(|length: &f64| length.abs() <= LONGEST));
        Some(point((x? * 1000.0).round() as i32, (y? * 1000.0).round() as i32))
    });
    Some([start?, end?])
}
