//! A printed circuit board for a netlist, with two layers and ground poured on both.

mod behind;
mod clearance;
mod field;
mod font;
pub mod footprint;
mod front_panel;
mod groups;
pub mod limits;
mod panel;
mod place;
pub mod pour;
mod route;
mod tracks;

use itertools::Itertools;

pub use field::{Field, Square};
pub use tracks::SIGNAL_WIDTH;

use super::catalogue::Mount;
use super::drawing::{Mark, Point, Pose, Rect, point};
use super::panels::Panel;
use super::{Kind, Net, Netlist};
use crate::base::{Progress, Result, Shortage, invalid};
use clearance::{Copper, CopperMap};
use footprint::{Eye, Footprint, Pad};
use front_panel::FrontPanel;
use groups::{Group, Stock};
use place::Floorplan;
use route::Router;
use tracks::Routed;

/// The routing grid, half the distance between a chip's pins.
const CELL: i32 = 1270;
/// The height of a letter on the silkscreen, and the width of its strokes.
const LETTER: i32 = 1000;
pub const SILK_WIDTH: i32 = 150;
pub const VIA: Eye = Eye { copper: 800, drill: 400 };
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
/// A game has the room behind its field for tracks, so its parts are first tried with none between them.
const TIGHT_TRIES: usize = 6;
/// The most resistors or diodes side by side: on the front, and in the narrow margins around a game's field.
const LONGEST_BANKS: [usize; 2] = [10, 5];

/// What is printed on a board beside its parts.
pub struct Legends {
    pub title: String,
    /// The squares that the panel's first lamps lie in, if it has any.
    pub field: Option<Field>,
    /// The legend of each of the other lamps.
    pub lamps: Vec<String>,
}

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
    /// What is on the front's silkscreen beside the footprints.
    pub legends: Vec<Mark>,
    pub tracks: Vec<Track>,
    pub vias: Vec<(Point, Net)>,
    /// The polygons of ground on the front and on the back.
    pub pours: [Vec<Vec<Point>>; 2],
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

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Where something on this layer comes to lie in a pose.
    pub fn posed(self, pose: Pose) -> Self {
        if pose.is_flipped { self.other() } else { self }
    }
}

impl Placed {
    /// The side that it stands on.
    pub fn side(&self) -> Layer {
        Layer::Front.posed(self.pose)
    }

    /// Its pads where they lie on the board, each with its net.
    pub fn pads<'a>(&'a self, netlist: &'a Netlist) -> impl Iterator<Item = (Pad, Option<Net>)> + 'a {
        self.footprint
            .pads
            .iter()
            .map(|&pad| (pad.posed(self.pose), pad.pin.and_then(|pin| netlist.parts[self.part].net(pin))))
    }
}

impl Artwork {
    /// Places and routes a netlist in which no net has just one pin. The result depends on nothing else.
    pub fn lay_out(
        netlist: &Netlist,
        panel: &Panel,
        mount: Mount,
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
        let progress = progress.start("Placing and routing", None);
        let mut plans = floorplans(Stock::new(netlist, panel, mount), legends);
        let mut next_plan = None;
        for attempt in 1.. {
            let Some(plan) = next_plan.or_else(|| plans.next()) else { break };
            progress.status(format!("try {attempt}"));
            let place_ahead = || if chips >= CHIPS_TO_PLACE_AHEAD { plans.next() } else { None };
            match rayon::join(|| Self::route(netlist, plan), place_ahead) {
                (Some(mut artwork), _) => {
                    progress.status("pouring the ground".into());
                    pour::pour(&mut artwork, netlist);
                    return Ok(artwork);
                }
                (None, placed) => next_plan = placed,
            }
        }
        Err(invalid!(
            "this circuit cannot be routed on two layers; build it from ROMs, or lay out its KiCad netlist by hand"
        ))
    }

    fn route(netlist: &Netlist, Floorplan { size, placed }: Floorplan) -> Option<Self> {
        let parts = placed.parts.into_iter().sorted_by_key(|own| own.part).collect();
        let mut artwork = Self {
            size,
            parts,
            legends: placed.legends,
            tracks: Vec::new(),
            vias: Vec::new(),
            pours: Default::default(),
        };
        let pads = artwork.pads(netlist).filter_map(|(pad, net)| Some((pad, net?))).collect_vec();
        let leads =
            pads.iter().filter(|(pad, _)| pad.at != pad.anchor).map(|&(pad, net)| Copper::of_lead(pad, net));
        let fixed = CopperMap::new(
            artwork.pads(netlist).map(|(pad, net)| Copper::of_pad(pad, net)).chain(leads).collect(),
        );
        let screws = artwork.mounting_holes().map(|hole| Rect::around([hole]).grown(CORNER / 2));
        let pairs =
            placed.decoupled.iter().flat_map(|&parts| artwork.supply_pairs(netlist, parts)).collect_vec();
        let routes = Router::new(size, &fixed.all, &screws).route(&pads, &pairs)?;

        let pads = pads.into_iter().map(|(pad, net)| (net, pad)).into_group_map();
        let fused = netlist
            .pins()
            .filter(|(part, _)| matches!(part.kind, Kind::Fuse { .. }))
            .filter_map(|(_, pin)| pin.net)
            .collect_vec();
        for (net, routes) in routes {
            let routed = Routed {
                net,
                is_supply: net.is_rail() || fused.contains(&net),
                routes: &routes,
                pads: &pads[&net],
            };
            artwork.tracks.extend(routed.tracks(&fixed));
            artwork.vias.extend(routed.vias().into_iter().map(|at| (at, net)));
        }
        Some(artwork)
    }

    /// For each rail, the places of a chip's supply pin and of its capacitor's pad.
    fn supply_pairs(&self, netlist: &Netlist, [chip, capacitor]: [usize; 2]) -> Vec<[Point; 2]> {
        let pairs = self.parts[capacitor].pads(netlist).filter_map(|(own, net)| {
            let pin = netlist.parts[chip]
                .pins
                .iter()
                .rfind(|pin| pin.net == net && pin.name == netlist.name_on(pin))?;
            Some([own.at, self.parts[chip].pads(netlist).nth(pin.number - 1)?.0.at])
        });
        pairs.collect()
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

    /// The whole silkscreen of one side, as lines.
    pub fn silkscreen(&self, layer: Layer) -> Vec<Vec<Point>> {
        let of_parts = self.parts.iter().filter(|placed| placed.side() == layer).flat_map(
            |Placed { footprint, pose, .. }| {
                let texts = footprint.texts().map(|text| Mark::Text(text.clone()));
                footprint.silk.iter().cloned().chain(texts).map(|mark| mark.posed(*pose))
            },
        );
        let legends = self.legends.iter().filter(|_| layer == Layer::Front).cloned();
        of_parts.chain(legends).flat_map(|mark| strokes(mark, layer)).collect()
    }
}

/// The lines that draw a mark on one side of a board.
pub fn strokes(mark: Mark, layer: Layer) -> Vec<Vec<Point>> {
    match mark {
        Mark::Line(points) | Mark::Body(points) => vec![points],
        Mark::Text(text) => font::strokes(&text, layer),
    }
}

/// The floorplans that are worth trying, each with more room for tracks than the last.
fn floorplans<'a>(
    mut stock: Stock<'a>,
    legends: &Legends,
) -> Box<dyn Iterator<Item = Floorplan> + Send + 'a> {
    let netlist = stock.netlist;
    // The more chips there are, the more tracks pass each, so the smallest gaps are not worth a try.
    let least_gap = (netlist.chips().count() as i32 / 13).min(8);
    let gaps = move |tight_tries: usize| {
        std::iter::repeat_n(0, tight_tries)
            .chain(GAPS)
            .filter(move |&gap| gap >= least_gap)
            .map(|gap| gap * CELL)
    };
    if let Some(field) = &legends.field {
        let front = FrontPanel::new(&mut stock, &legends.title, field, &legends.lamps);
        let plans = behind::Plans {
            netlist,
            front,
            inlets: stock.inlets(),
            groups: stock.into_groups(LONGEST_BANKS[1]),
        };
        return Box::new(plans.with_gaps(gaps(TIGHT_TRIES)));
    }
    let mut groups = panel::groups(&mut stock, &legends.lamps);
    groups.extend(stock.into_groups(LONGEST_BANKS[0]));
    groups.push(Group::title(&legends.title, &groups));
    Box::new((1..).zip(gaps(0)).map(move |(seed, gap)| place::place(netlist, &groups, gap, seed)))
}
