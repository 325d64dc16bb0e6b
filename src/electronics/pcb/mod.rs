//! A printed circuit board for a netlist: two layers, with every part through-hole and on the front.

mod font;
pub mod footprint;
mod groups;
mod panel;
mod place;
mod route;
mod tracks;

use itertools::Itertools;

pub use panel::{Field, Legends};

use super::drawing::{Mark, Point, Pose, Rect, point};
use super::panels::Panel;
use super::{Net, Netlist};
use crate::base::{Progress, Result, Shortage, invalid};
use footprint::{Footprint, Pad, PadSize};
use groups::{Group, Stock};
use place::Floorplan;
use route::Router;

/// The routing grid, half the distance between a chip's pins.
const CELL: i32 = 1270;
/// The height of a letter on the silkscreen, and the width of its strokes.
const LETTER: i32 = 1000;
pub const SILK_WIDTH: i32 = 150;
pub const VIA: PadSize = PadSize { copper: 800, drill: 400 };
/// The diameter of a mounting hole, for an M3 screw.
pub const MOUNTING_DRILL: i32 = 3200;
/// The side of the square in each corner that is kept for a screw's head.
pub const CORNER: i32 = 6 * CELL;
/// The solder mask stands back so far from a pad.
pub const MASK_MARGIN: i32 = 50;
/// A board with so many chips is about 40 cm square, which is as large as the usual makers go.
const MOST_CHIPS: usize = 160;
/// With so many chips, routing often fails and takes longer than placing, so the next try is placed meanwhile.
const CHIPS_TO_PLACE_AHEAD: usize = 48;
/// The room around each group of parts, in cells, that is tried in turn until the board can be routed.
const GAPS: [i32; 8] = [1, 1, 2, 3, 4, 6, 8, 12];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    Front,
    Back,
}

/// A finished board. Its top left corner is the origin.
pub struct Artwork {
    pub size: Point,
    /// In the order of the netlist.
    pub parts: Vec<Placed>,
    /// What is on the silkscreen beside the footprints.
    pub legends: Vec<Mark>,
    pub tracks: Vec<Track>,
    pub vias: Vec<(Point, Net)>,
}

#[derive(Clone)]
pub struct Placed {
    /// Its place in the netlist.
    pub part: usize,
    pub footprint: Footprint,
    pub pose: Pose,
}

#[derive(Clone, Copy)]
pub struct Track {
    pub net: Net,
    pub layer: Layer,
    pub width: i32,
    pub ends: [Point; 2],
}

impl Layer {
    pub const BOTH: [Self; 2] = [Self::Front, Self::Back];
}

impl Placed {
    /// Its pads where they lie on the board, each with its net.
    pub fn pads<'a>(&'a self, netlist: &'a Netlist) -> impl Iterator<Item = (Pad, Option<Net>)> + 'a {
        self.footprint.pads.iter().map(|&pad| {
            (
                Pad { at: self.pose.apply(pad.at), ..pad },
                pad.pin.and_then(|pin| netlist.parts[self.part].net(pin)),
            )
        })
    }
}

impl Artwork {
    /// Places and routes a netlist in which no net has just one pin. The result depends on nothing else.
    pub fn lay_out(
        title: &str,
        netlist: &Netlist,
        panel: &Panel,
        legends: &Legends,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let chips = netlist.chips().count();
        if chips > MOST_CHIPS {
            return Err(Shortage::Limit {
                needed: chips,
                resource: "chips on a printed board",
                limit: MOST_CHIPS,
            }
            .into());
        }
        let mut stock = Stock::new(netlist);
        let mut groups = panel::groups(&mut stock, panel, legends);
        groups.extend(stock.into_groups(panel));
        groups.push(Group::title(title, &groups));
        // The more chips there are, the more tracks pass each, so the smallest gaps are not worth a try.
        let gaps = GAPS.into_iter().filter(|&gap| gap >= chips as i32 / 16 || gap >= 8);
        let progress = progress.start("Placing and routing", None);
        let mut plans = (1..).zip(gaps).map(|(seed, gap)| place::place(netlist, &groups, gap * CELL, seed));
        let mut next_plan = None;
        for attempt in 1.. {
            let Some(plan) = next_plan.or_else(|| plans.next()) else { break };
            progress.status(format!("try {attempt}"));
            let place_ahead = || if chips >= CHIPS_TO_PLACE_AHEAD { plans.next() } else { None };
            match rayon::join(|| Self::route(netlist, plan), place_ahead) {
                (Some(artwork), _) => return Ok(artwork),
                (None, placed) => next_plan = placed,
            }
        }
        Err(invalid!(
            "this circuit cannot be routed on two layers; build it from ROMs, or lay out its KiCad netlist by hand"
        ))
    }

    fn route(netlist: &Netlist, Floorplan { size, placed }: Floorplan) -> Option<Self> {
        let parts = placed.parts.into_iter().sorted_by_key(|own| own.part).collect();
        let mut artwork = Self { size, parts, legends: placed.legends, tracks: Vec::new(), vias: Vec::new() };
        let pads = artwork.pads(netlist).collect_vec();
        let screws = artwork.mounting_holes().map(|hole| Rect::around([hole]).grown(CORNER / 2));
        let routes = Router::new(size, &pads, &screws).route(&pads)?;
        let pads = pads.into_iter().map(|(pad, net)| (pad.at, (pad, net))).collect();
        for (net, routes) in routes {
            artwork.tracks.extend(tracks::tracks(net, &routes, &pads));
            artwork.vias.extend(tracks::vias(&routes, &pads).into_iter().map(|at| (at, net)));
        }
        Some(artwork)
    }

    pub fn outline(&self) -> Rect {
        Rect { min: Point::default(), max: self.size }
    }

    pub fn mounting_holes(&self) -> [Point; 4] {
        let Rect { min, max } = self.outline().grown(-CORNER / 2);
        [min, point(max.x, min.y), point(min.x, max.y), max]
    }

    pub fn pads<'a>(&'a self, netlist: &'a Netlist) -> impl Iterator<Item = (Pad, Option<Net>)> + 'a {
        self.parts.iter().flat_map(|placed| placed.pads(netlist))
    }

    /// The whole silkscreen as lines.
    pub fn silkscreen(&self) -> Vec<Vec<Point>> {
        let of_parts = self.parts.iter().flat_map(|Placed { footprint, pose, .. }| {
            let texts = footprint.texts().cloned().map(Mark::Text);
            footprint.silk.iter().cloned().chain(texts).map(|mark| mark.posed(*pose))
        });
        let lines = of_parts.chain(self.legends.iter().cloned()).flat_map(|mark| match mark {
            Mark::Line(points) | Mark::Body(points) => vec![points],
            Mark::Text(text) => font::strokes(&text),
        });
        lines.collect()
    }
}
