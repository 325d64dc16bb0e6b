//! A case for a printed board, cut by laser from sheet of one thickness.
//!
//! It is a stack on four screws, which pass through the board's own holes: a base, spacers, the board in a rim, more
//! spacers and a lid. A game with magnets has a tray on its lid, whose recesses centre the pieces over the sensors.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::area::Area;
use super::drawing::{Mark, Point, Rect, Text, arc, point, round_up};
use super::panels::Panel;
use super::pcb::footprint::Opening;
use super::pcb::{Artwork, CORNER, Layer, MOUNTING_DRILL, Placed, strokes};
use super::{Kind, Netlist};

pub const SHEET_THICKNESS: i32 = 3000;
const BOARD_THICKNESS: i32 = 1600;
/// On each screw, so many washers of 0.5 mm make the board as thick as the rim around it.
pub const WASHERS: usize = 3;
const RIM_PLAY: i32 = 300;
/// The case reaches so far beyond the board on every side.
const WALL: i32 = 5000;
/// What a clipped joint takes, and the air that is left above the tallest part.
const JOINT_HEIGHT: i32 = 2000;
const HEADROOM: i32 = 500;
/// The body of a USB-C plug is at most 12.35 x 6.5 mm.
const PLUG_WIDTH: i32 = 13_500;
const PLUG_HEIGHT: i32 = 7000;
/// The axis of a plug lies so far from the board.
const PLUG_AXIS: i32 = 1650;
const PIECE_DIAMETER: i32 = 18_000;
/// A piece can lie half the difference off centre.
const RECESS_DIAMETER: i32 = 18_600;
const MAGNET_HOLE: i32 = 10_100;

pub struct Case {
    /// The layers of the case from the top down, and then the loose parts.
    pub cutouts: Vec<Cutout>,
    pub screw_mm: u32,
    /// How many spacers lie above the board, and how many below.
    pub spacers: [usize; 2],
    /// How many rings make a foot that is taller than what stands out of a screw.
    pub foot_rings: usize,
    pub fit: Fit,
}

/// What a case has been cut to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fit {
    size: Point,
    screws: [Point; 4],
    /// The references of the parts that have an opening, a recess or a notch.
    parts: Vec<String>,
}

impl Fit {
    /// Why the case does not fit a board of this `size` with these `screws` and `moved` parts; `None` if it fits.
    pub fn objection(&self, size: Point, screws: &[Point], moved: &[String]) -> Option<String> {
        const PLAY: i32 = 100;
        let displaced = moved.iter().filter(|reference| self.parts.contains(reference)).join(", ");
        if size.steps_to(self.size) > PLAY {
            Some("it has another outline than the case is cut for".into())
        } else if !self.screws.iter().all(|own| screws.iter().any(|screw| screw.steps_to(*own) <= PLAY)) {
            Some("a screw hole is no longer where the case has it".into())
        } else {
            (!displaced.is_empty()).then(|| format!("the case is cut for {displaced} in another place"))
        }
    }
}

/// One thing that is cut. Those of the stack have the board's own coordinates, as seen from the front.
#[derive(Clone, Default)]
pub struct Cutout {
    pub name: String,
    pub outlines: Vec<Vec<Point>>,
    /// Round cuts, each as its centre and its diameter.
    pub circles: Vec<(Point, i32)>,
    pub engraved: Vec<Vec<Point>>,
}

impl Cutout {
    pub fn bounds(&self) -> Rect {
        let circles =
            self.circles.iter().map(|&(centre, diameter)| Rect::around([centre]).grown(diameter / 2));
        Rect::union(self.outlines.iter().map(|outline| Rect::around(outline.iter().copied())).chain(circles))
    }

    fn disc(name: String, diameter: i32) -> Self {
        Self { name, circles: vec![(Point::default(), diameter)], ..Self::default() }
    }
}

impl Case {
    pub fn around(artwork: &Artwork, netlist: &Netlist, panel: &Panel) -> Self {
        let of_kind =
            |kind: Kind| artwork.parts.iter().filter(move |placed| netlist.parts[placed.part].kind == kind);
        let sensors = of_kind(Kind::Sensor).map(|sensor| sensor.pose.at).collect_vec();
        // Magnets must come close. Without them, the lid lies level with the tops of the lamps and the switches.
        let spacers = [
            spacer_count(artwork, Layer::Front).max(if sensors.is_empty() { 2 } else { 1 }),
            spacer_count(artwork, Layer::Back),
        ];
        let plugs = of_kind(Kind::Usb).collect_vec();

        let mut cutouts = vec![plate("lid", artwork, Layer::Front)];
        if !sensors.is_empty() {
            cutouts.insert(0, plate("tray", artwork, Layer::Front));
            cutouts[0].circles.extend(sensors.iter().map(|&at| (at, RECESS_DIAMETER)));
        }
        cutouts[0].engraved =
            artwork.legends.iter().flat_map(|legend| strokes(legend.clone(), Layer::Front)).collect();
        cutouts.extend((0..spacers[0]).rev().map(|level| spacer(artwork, &plugs, Layer::Front, level)));
        cutouts.push(rim(artwork, &plugs));
        cutouts.extend((0..spacers[1]).map(|level| spacer(artwork, &plugs, Layer::Back, level)));
        cutouts.push(plate("base", artwork, Layer::Back));

        const NUT: i32 = 3000;
        let stack = cutouts.len() as i32 * SHEET_THICKNESS;
        let screw = round_up(stack + NUT, 5000);
        let foot_rings = ((screw - stack) / SHEET_THICKNESS + 1) as usize;
        cutouts.extend((1..=artwork.mounting_holes().len() * foot_rings).map(foot_ring));
        cutouts.extend(of_kind(Kind::Rotary).map(|_| knob()));
        let marks = if panel.magnets[1] == 0 { ["", ""] } else { ["X", "O"] };
        let marks =
            marks.into_iter().zip(panel.magnets).flat_map(|(mark, count)| std::iter::repeat_n(mark, count));
        cutouts.extend((1..).zip(marks).flat_map(|(number, mark)| piece(number, mark)));
        let with_openings = artwork.parts.iter().filter(|placed| placed.footprint.opening.is_some());
        let parts = with_openings
            .chain(of_kind(Kind::Sensor))
            .chain(plugs)
            .map(|placed| netlist.parts[placed.part].reference.clone());
        let fit = Fit { size: artwork.size, screws: artwork.mounting_holes(), parts: parts.collect() };
        Self { cutouts, screw_mm: screw as u32 / 1000, spacers, foot_rings, fit }
    }
}

fn on_side(artwork: &Artwork, side: Layer) -> impl Iterator<Item = &Placed> {
    artwork.parts.iter().filter(move |placed| placed.side() == side)
}

/// Enough for every part on a side but those that stand up through the lid.
fn spacer_count(artwork: &Artwork, side: Layer) -> usize {
    let covered =
        on_side(artwork, side).filter(|placed| side == Layer::Back || placed.footprint.opening.is_none());
    let tallest = covered.map(|placed| placed.footprint.height).fold(JOINT_HEIGHT, i32::max);
    ((tallest + HEADROOM) as usize).div_ceil(SHEET_THICKNESS as usize)
}

fn screw_holes(artwork: &Artwork) -> Vec<(Point, i32)> {
    artwork.mounting_holes().map(|at| (at, MOUNTING_DRILL)).into()
}

/// The cover of one side, with an opening for each part there that needs one.
fn plate(name: &str, artwork: &Artwork, side: Layer) -> Cutout {
    let outline = artwork.outline().grown(WALL).outline();
    let mut plate = Cutout {
        name: name.into(),
        outlines: vec![outline],
        circles: screw_holes(artwork),
        engraved: Vec::new(),
    };
    for Placed { footprint, pose, .. } in on_side(artwork, side) {
        match footprint.opening {
            Some(Opening::Round { diameter }) => {
                plate.circles.push((pose.apply(footprint.courtyard.centre()), diameter))
            }
            Some(Opening::Slot(slot)) => plate.outlines.push(pose.apply_to_rect(slot).outline()),
            None => {}
        }
    }
    plate
}

/// A frame around the board, whose corners reach in to the screws. `level` counts from the board.
fn spacer(artwork: &Artwork, plugs: &[&Placed], side: Layer, level: usize) -> Cutout {
    let board = artwork.outline();
    let corners = Area::of(artwork.mounting_holes().map(|at| Rect::around([at]).grown(CORNER / 2).outline()));
    let frame = Area::of_rect(board.grown(WALL)).minus(&Area::of_rect(board)).plus(&corners);
    let depth = level as i32 * SHEET_THICKNESS;
    let in_the_way = plugs.iter().filter(|plug| {
        let axis = if plug.side() == side { PLUG_AXIS } else { -PLUG_AXIS - BOARD_THICKNESS };
        depth < axis + PLUG_HEIGHT / 2
    });

    Cutout {
        name: format!("spacer-{}-{}", if side == Layer::Front { "above" } else { "below" }, level + 1),
        outlines: frame.minus(&plug_room(in_the_way)).contours(),
        circles: screw_holes(artwork),
        engraved: Vec::new(),
    }
}

/// A frame in which the board lies, which closes the case at the board's own level.
fn rim(artwork: &Artwork, plugs: &[&Placed]) -> Cutout {
    let board = artwork.outline();
    let frame = Area::of_rect(board.grown(WALL)).minus(&Area::of_rect(board.grown(RIM_PLAY)));
    Cutout {
        name: "rim".into(),
        outlines: frame.minus(&plug_room(plugs.iter())).contours(),
        ..Cutout::default()
    }
}

fn plug_room<'a>(sockets: impl Iterator<Item = &'a &'a Placed>) -> Area {
    Area::of(sockets.map(|socket| {
        let mouth = socket.pose.apply(point(socket.footprint.centre().x, 0));
        Rect::centred(mouth, point(PLUG_WIDTH / 2, 2 * WALL)).outline()
    }))
}

/// It goes round a nut, which is 6.4 mm across its corners.
fn foot_ring(number: usize) -> Cutout {
    let mut ring = Cutout::disc(format!("foot-{number}"), 15_000);
    ring.circles.push((Point::default(), 7000));
    ring
}

/// A disc with no pointer for the wheel's shaft, which is 6.35 mm thick and 5.5 mm across its flat.
fn knob() -> Cutout {
    Cutout { outlines: vec![arc(Point::default(), 3175, 43, 317)], ..Cutout::disc("knob".into(), 30_000) }
}

/// A ring that holds the magnet, and the cap that is glued on it.
fn piece(number: usize, mark: &str) -> [Cutout; 2] {
    let mut ring = Cutout::disc(format!("piece-{number}"), PIECE_DIAMETER);
    ring.circles.push((Point::default(), MAGNET_HOLE));
    let mark = if mark == "O" {
        Mark::circle(Point::default(), 5000)
    } else {
        Mark::Text(Text::new(mark, Point::default(), 9000))
    };
    let engraved = strokes(mark, Layer::Front);
    [ring, Cutout { engraved, ..Cutout::disc(format!("cap-{number}"), PIECE_DIAMETER) }]
}
