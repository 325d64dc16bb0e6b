//! Placement on the front of a board that is no game. Headers go along the top and bottom edges. The other groups are packed between them, in an order that is
//! annealed to keep the wires short and the board small. A packing cannot overlap, so every order is a legal placement.

use itertools::Itertools;

use super::groups::{Group, Site};
use super::{CELL, CORNER};
use crate::electronics::drawing::{Point, Pose, Rect, point, round_up};
use crate::electronics::skyline::Skyline;
use crate::electronics::{Kind, Net, Netlist};

/// The cheapest tier of most makers ends at 100 mm, and this is the last grid line before that.
pub const CHEAP_SIDE: i32 = 78 * CELL;
/// The share of a board that a good packing fills.
const DENSITY: f64 = 0.86;
/// With more groups than this, all chips stand the same way, as on any large board.
const MOST_TURNED: usize = 48;
const MOVES_FOR_A_GROUP: usize = 4000;
const MOST_MOVES: usize = 400_000;

/// Groups on a board.
pub struct Floorplan {
    pub size: Point,
    pub placed: Group,
}

/// One way round of a group, with the top left corner of its room on the origin.
pub struct Variant {
    pub group: Group,
    pub size: Point,
    pub pads: Vec<(usize, Rect)>,
}

struct Packer {
    /// For each group, the ways in which it may lie.
    variants: Vec<Vec<Variant>>,
    width: i32,
    top: Vec<Variant>,
    bottom: Vec<Variant>,
    nets: usize,
    /// The length of wire that is worth as much as the same length of board.
    height_cost: f64,
}

/// The groups in the order in which they are packed, each with the number of its variant.
type Order = Vec<(usize, usize)>;

/// `gap` is the room that is left around each group for tracks.
pub fn place(netlist: &Netlist, groups: &[Group], gap: i32, seed: u64) -> Floorplan {
    let packer = Packer::new(netlist, groups, gap);
    let mut placed = Group::default();
    let size = packer.pack(&packer.anneal(seed), |variant, corner| placed.add(&variant.group, corner));
    Floorplan { size, placed }
}

/// For each of a group's nets, in order: the net's index, and the box around its pads. The rails go everywhere, so of those
/// only the pads count that should be near to where the supply comes in.
pub fn net_spans(netlist: &Netlist, group: &Group) -> Vec<(usize, Rect)> {
    let pads = group.parts.iter().flat_map(|placed| {
        let kind = netlist.parts[placed.part].kind;
        let is_at_inlet = kind.is_inlet() || matches!(kind, Kind::Electrolytic { .. } | Kind::Rectifier);
        placed.pads(netlist).filter_map(move |(pad, net)| {
            Some((net.filter(|&net| !net.is_rail() || is_at_inlet && net == Net::VCC)?.index(), pad.at))
        })
    });
    let pads = pads.into_group_map();
    pads.into_iter().map(|(net, pads)| (net, Rect::around(pads))).sorted_by_key(|&(net, _)| net).collect()
}

impl Variant {
    pub fn new(netlist: &Netlist, group: &Group, pose: Pose, gap: i32) -> Self {
        let turned = group.posed(pose);
        let bounds = turned.bounds();
        let group = turned.posed(Pose::at(point(1, 1) * round_up(gap / 2, CELL) - bounds.min));
        Self { pads: net_spans(netlist, &group), group, size: bounds.size() + point(gap, gap) }
    }
}

impl Packer {
    fn new(netlist: &Netlist, groups: &[Group], gap: i32) -> Self {
        let at = |site: Site| groups.iter().filter(move |group| group.site == site);
        let upright = |group: &Group| Variant::new(netlist, group, Pose::default(), 0);
        let top = at(Site::TopEdge).map(upright).collect_vec();
        let bottom = at(Site::Flush).chain(at(Site::BottomEdge)).map(upright).collect_vec();
        let variants = at(Site::Facing).chain(at(Site::Free)).map(|group| {
            let ways = if group.site == Site::Free && groups.len() <= MOST_TURNED { 2 } else { 1 };
            (0..ways).map(|turns| Variant::new(netlist, group, Pose::turned(turns), gap)).collect_vec()
        });
        let variants = variants.collect_vec();
        let sizes = || variants.iter().map(|ways| ways[0].size);
        let area = sizes().map(|size| f64::from(size.x) * f64::from(size.y)).sum::<f64>() / DENSITY;
        let strips = f64::from(strip_height(&top) + strip_height(&bottom));
        // The side of a square that holds the area and the two strips.
        let square = (strips / 2.0 + (strips * strips / 4.0 + area).sqrt()) as i32 + 2 * CELL;
        let is_nearly_cheap = (CHEAP_SIDE * 9 / 10..CHEAP_SIDE * 21 / 20).contains(&square);
        let needs =
            [&top, &bottom].map(|strip| strip.iter().map(|own| own.size.x + CELL).sum::<i32>() + 2 * CORNER);
        let needs = sizes().map(|size| size.x + 2 * CELL).chain(needs);
        let width = needs.fold(if is_nearly_cheap { CHEAP_SIDE } else { round_up(square, CELL) }, i32::max);
        let nets = netlist.nets().count();
        Self { variants, width, top, bottom, nets, height_cost: nets as f64 / 3.0 }
    }

    /// Tells where each group goes, and gives the size of the board.
    fn pack(&self, order: &Order, mut put: impl FnMut(&Variant, Point)) -> Point {
        let origin = point(CELL, strip_height(&self.top));
        let mut skyline = Skyline::new(self.width - 2 * CELL);
        for &(group, way) in order {
            let variant = &self.variants[group][way];
            put(variant, origin + skyline.place(variant.size));
        }
        let height = origin.y + skyline.depth() + strip_height(&self.bottom);
        for (strip, is_bottom) in [(&self.top, false), (&self.bottom, true)] {
            let spare = self.width - 2 * CORNER - strip.iter().map(|own| own.size.x).sum::<i32>();
            let space = spare / (strip.len() as i32 + 1) / CELL * CELL;
            let mut x = CORNER + space;
            for variant in strip {
                let margin = if variant.group.site == Site::Flush { 0 } else { CELL };
                put(variant, point(x, if is_bottom { height - margin - variant.size.y } else { margin }));
                x += variant.size.x + space;
            }
        }
        point(self.width, height)
    }

    /// The half perimeters of all nets, and a price for the board's height.
    fn cost(&self, order: &Order, spans: &mut Vec<Option<Rect>>) -> f64 {
        spans.clear();
        spans.resize(self.nets, None);
        let size = self.pack(order, |variant, corner| {
            for &(net, pads) in &variant.pads {
                let moved = pads.moved(corner);
                spans[net] = Some(spans[net].map_or(moved, |span| span.joined(moved)));
            }
        });
        let wire: f64 = spans.iter().flatten().map(|span| f64::from(span.min.steps_to(span.max))).sum();
        let overshoot = if size.x <= CHEAP_SIDE { (size.y - CHEAP_SIDE).max(0) } else { 0 };
        wire + self.height_cost * f64::from(size.y + 3 * overshoot)
    }

    fn anneal(&self, seed: u64) -> Order {
        /// The first and the last temperature, in widths of the board.
        const HEAT: [f64; 2] = [3.0, 0.03];
        let mut random = crate::base::Rng::with_seed(seed);
        let mut spans = Vec::new();
        let mut order: Order = (0..self.variants.len()).map(|group| (group, 0)).collect();
        let mut cost = self.cost(&order, &mut spans);
        let mut best = (cost, order.clone());
        let moves = (MOVES_FOR_A_GROUP * order.len()).min(MOST_MOVES);
        for step in 0..moves {
            let temperature =
                f64::from(self.width) * HEAT[0] * (HEAT[1] / HEAT[0]).powf(step as f64 / moves as f64);
            let changed = self.changed(&order, &mut random);
            let new_cost = self.cost(&changed, &mut spans);
            if new_cost < cost - temperature * random.f64().ln() {
                (order, cost) = (changed, new_cost);
                if cost < best.0 {
                    best = (cost, order.clone());
                }
            }
        }
        best.1
    }

    /// The order with two groups swapped, or one moved or turned.
    fn changed(&self, order: &Order, random: &mut crate::base::Rng) -> Order {
        let mut order = order.clone();
        let [a, b] = [random.usize(..order.len()), random.usize(..order.len())];
        match random.u8(..4) {
            0 => {
                let moved = order.remove(a);
                order.insert(b, moved);
            }
            _ => order.swap(a, b),
        }
        if random.u8(..3) == 0 {
            order[b].1 = random.usize(..self.variants[order[b].0].len());
        }
        order
    }
}

/// The room along an edge, which also holds two mounting holes.
fn strip_height(strip: &[Variant]) -> i32 {
    strip.iter().map(|variant| variant.size.y + CELL).fold(CORNER, i32::max)
}
