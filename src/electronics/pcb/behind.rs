//! Placement on the back of a game's board, behind its playing side.
//!
//! Simulated annealing moves the groups about freely. They may overlap at a price, which rises until they no longer do.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::front_panel::FrontPanel;
use super::groups::Group;
use super::place::{CHEAP_SIDE, Floorplan, Variant, net_spans};
use super::{CELL, CORNER};
use crate::electronics::Netlist;
use crate::electronics::drawing::{Point, Pose, Rect, point};

/// The share of the free room that the groups are given to fill.
const DENSITY: f64 = 0.84;
/// After so many tries that end with an overlap, the board's area grows by this factor with each further one.
const TRIES_BEFORE_GROWING: u64 = 4;
const GROWTH: f64 = 1.04;
const MOVES_FOR_A_GROUP: usize = 14_000;
/// The first and the last temperature, as lengths of wire.
const HEAT: [f64; 2] = [200.0 * CELL as f64, CELL as f64];
/// The first and the last price of a square cell of overlap, as cells of wire.
const OVERLAP_PRICE: [f64; 2] = [4.0, 400.0];
/// Groups keep a cell free around them for tracks where they can. Losing a strip of this width costs as much as a wire of its length.
const CROWDING_PER_WIRE: i64 = 800;

/// The floorplans that are worth trying, each with more room than the last.
pub struct Plans<'a> {
    pub netlist: &'a Netlist,
    pub front: FrontPanel,
    /// They go along the top edge.
    pub inlets: Vec<Group>,
    pub groups: Vec<Group>,
}

/// Where a group lies: the number of its variant, and its top left corner.
type Spot = (usize, Point);

#[derive(Default)]
struct NetPads {
    /// The bounding box of the net's pads on parts that do not move.
    fixed: Option<Rect>,
    /// Each group that has pads of this net, with the net's index in the lists of that group's variants.
    members: Vec<(usize, usize)>,
}

struct Annealer {
    /// For each group, the ways in which it may lie.
    variants: Vec<Vec<Variant>>,
    room: Rect,
    /// The areas that a group must avoid: first for a surface-mount group, then for one with holes.
    obstacles: [Vec<Rect>; 2],
    has_holes: Vec<bool>,
    /// By the index of the net.
    nets: FxHashMap<usize, NetPads>,
    spots: Vec<Spot>,
    rects: Vec<Rect>,
}

impl Plans<'_> {
    /// A floorplan for each of the `gaps`. A gap is the room that is left around each group for tracks.
    pub fn with_gaps(self, gaps: impl Iterator<Item = i32>) -> impl Iterator<Item = Floorplan> {
        let (mut failures, mut seed) = (0, 0);
        gaps.map(move |gap| {
            loop {
                seed += 1;
                let slack = GROWTH.powi(u64::saturating_sub(failures, TRIES_BEFORE_GROWING) as i32);
                match self.place(gap, slack, seed) {
                    Some(plan) => return plan,
                    None => failures += 1,
                }
            }
        })
    }

    /// The board has `slack` times the area that it should need.
    fn place(&self, gap: i32, slack: f64, seed: u64) -> Option<Floorplan> {
        // Parts on the surface need room for their vias.
        let ways = |group: &Group| {
            (0..2)
                .map(|turns| {
                    Variant::new(
                        self.netlist,
                        group,
                        Pose::turned(turns).within(Pose::FLIP),
                        if group.has_holes() { gap } else { gap + CELL },
                    )
                })
                .collect_vec()
        };
        let variants = self.groups.iter().map(ways).collect_vec();
        let tight = self.board_for(&variants, self.needed_area(&variants));
        let board = self.board_for(&variants, slack * tight.grown(-CELL).area() as f64);
        let mut placed = self.front.group.clone();
        let mut areas = self.front.areas.clone();
        let mut left = (board.centre().x - 4 * CELL) / CELL * CELL;
        for inlet in &self.inlets {
            let Variant { group, size, .. } =
                Variant::new(self.netlist, inlet, Pose::turned(2).within(Pose::FLIP), 0);
            placed.add(&group, point(left, board.min.y));
            areas.push(Rect { min: Point::default(), max: size }.moved(point(left, board.min.y)));
            left += size.x + 4 * CELL;
        }
        let mut annealer = Annealer::new(self.netlist, variants, board, &placed, areas);
        let spots = annealer.anneal(seed)?;
        for (ways, (way, corner)) in annealer.variants.iter().zip(spots) {
            placed.add(&ways[way].group, corner);
        }
        Some(Floorplan { size: board.size(), placed: placed.posed(Pose::at(board.min * -1)) })
    }

    fn needed_area(&self, variants: &[Vec<Variant>]) -> f64 {
        let area_of = |has_holes: bool| {
            let own = variants.iter().filter(|ways| ways[0].group.has_holes() == has_holes);
            own.map(|ways| f64::from(ways[0].size.x) * f64::from(ways[0].size.y)).sum::<f64>() / DENSITY
        };
        let front = self.front.areas.iter().map(|area| area.area() as f64).sum::<f64>();
        // Parts on the surface can use about half of the room behind the front panel.
        front + area_of(true) + (area_of(false) - front / 2.0).max(0.0) + 5.0 * f64::from(CORNER).powi(2)
    }

    /// The smallest board around the front panel that has so much area within its margin. It grows towards a square.
    fn board_for(&self, variants: &[Vec<Variant>], needed: f64) -> Rect {
        let widest = variants.iter().map(|ways| ways[0].size.x.min(ways[0].size.y)).max().unwrap_or(0);
        let mut board = self.front.least;
        loop {
            let size = board.size();
            let is_too_narrow =
                self.front.areas[0].min.x - board.min.x <= widest || size.x < size.y.min(CHEAP_SIDE) - CELL;
            if !is_too_narrow && board.grown(-CELL).area() as f64 >= needed {
                return board;
            }
            let growth = if is_too_narrow || size.x <= size.y { point(CELL, 0) } else { point(0, CELL) };
            board = Rect { min: board.min - growth, max: board.max + growth };
        }
    }
}

impl Annealer {
    /// The parts that are `placed` do not move, and no hole may come through the `areas`.
    fn new(
        netlist: &Netlist,
        variants: Vec<Vec<Variant>>,
        board: Rect,
        placed: &Group,
        areas: Vec<Rect>,
    ) -> Self {
        let corners = board
            .grown(-CORNER / 2)
            .outline()
            .into_iter()
            .take(4)
            .map(|screw| Rect::around([screw]).grown(CORNER / 2));
        let behind = placed.parts.iter().map(|own| match own.pose.is_flipped {
            true => own.pose.apply_to_rect(own.footprint.bounds()).on_grid(CELL),
            false => {
                Rect::union(own.pads(netlist).map(|(pad, _)| pad.bounds())).grown(CELL / 2).on_grid(CELL)
            }
        });
        let obstacles = [behind.chain(corners.clone()).collect(), areas.into_iter().chain(corners).collect()];
        let fixed = net_spans(netlist, placed)
            .into_iter()
            .map(|(net, span)| (net, NetPads { fixed: Some(span), members: Vec::new() }));
        let mut nets: FxHashMap<usize, NetPads> = fixed.collect();
        for (group, ways) in variants.iter().enumerate() {
            for (place, &(net, _)) in ways[0].pads.iter().enumerate() {
                nets.entry(net).or_default().members.push((group, place));
            }
        }
        let room = board.grown(-CELL);
        Self {
            room,
            obstacles,
            has_holes: variants.iter().map(|ways| ways[0].group.has_holes()).collect(),
            nets,
            spots: vec![(0, room.min); variants.len()],
            rects: variants.iter().map(|ways| Rect { min: room.min, max: room.min + ways[0].size }).collect(),
            variants,
        }
    }

    /// The half perimeters of a group's nets with a price for crowding, and the area in which it overlaps anything.
    fn cost_of(&self, group: usize) -> [i64; 2] {
        let wire = self.variants[group][0].pads.iter().map(|(net, _)| {
            let NetPads { fixed, members } = &self.nets[net];
            let spans = members.iter().map(|&(member, place)| {
                let (way, corner) = self.spots[member];
                self.variants[member][way].pads[place].1.moved(corner)
            });
            let span = Rect::union(spans.chain(*fixed));
            i64::from(span.min.steps_to(span.max))
        });
        let own = self.rects[group];
        let others = self.rects.iter().chain(&self.obstacles[usize::from(self.has_holes[group])]);
        let halo = own.grown(CELL);
        let crowding = (self.rects.iter().map(|other| halo.overlap(other.grown(CELL))).sum::<i64>()
            - halo.area())
            / CROWDING_PER_WIRE;
        let outside = own.area() - own.overlap(self.room);
        [
            wire.sum::<i64>() + crowding,
            others.map(|other| own.overlap(*other)).sum::<i64>() - own.area() + outside,
        ]
    }

    fn put(&mut self, group: usize, (way, corner): Spot) {
        self.spots[group] = (way, corner);
        self.rects[group] = Rect { min: corner, max: corner + self.variants[group][way].size };
    }

    /// The spot of a group that lies this way round, as near to a centre as the room allows.
    fn spot_at(&self, group: usize, way: usize, centre: Point) -> Spot {
        let size = self.variants[group][way].size;
        let (corner, last) = ((centre - point(size.x / 2, size.y / 2)).snapped(CELL), self.room.max - size);
        (way, point(corner.x.min(last.x).max(self.room.min.x), corner.y.min(last.y).max(self.room.min.y)))
    }

    /// One group moved, perhaps far and perhaps turned, or two that change places.
    fn proposal(&self, random: &mut crate::base::Rng) -> Vec<(usize, Spot)> {
        let [group, other] = [(); 2].map(|()| random.usize(..self.spots.len()));
        let [centre, others_centre] = [group, other].map(|own| self.rects[own].centre());
        let choice = random.u8(..8);
        let mut way_of = |own: usize, may_turn: bool| {
            if may_turn && random.bool() { 1 - self.spots[own].0 } else { self.spots[own].0 }
        };
        let [way, others_way] = [group, other].map(|own| way_of(own, choice < 3));
        if choice < 2 && group != other {
            return vec![
                (group, self.spot_at(group, way, others_centre)),
                (other, self.spot_at(other, others_way, centre)),
            ];
        }
        let cells = match choice {
            ..4 => self.room.size().x / CELL,
            4 => 8,
            _ => 1,
        };
        let target = centre + point(random.i32(-cells..=cells), random.i32(-cells..=cells)) * CELL;
        vec![(group, self.spot_at(group, way, target))]
    }

    /// The spots with the shortest wires among those found in which nothing overlaps.
    fn anneal(&mut self, seed: u64) -> Option<Vec<Spot>> {
        let mut random = crate::base::Rng::with_seed(seed);
        let count = self.spots.len();
        // Each overlap of two groups counts for both of them.
        let shared: i64 = self.rects.iter().array_combinations().map(|[a, b]| a.overlap(*b)).sum();
        let mut overlap = (0..count).map(|group| self.cost_of(group)[1]).sum::<i64>() - shared;
        let (mut wire, mut best) = (0, None);
        let moves = MOVES_FOR_A_GROUP * count;
        for step in 0..moves {
            let [heat, price] = [HEAT, OVERLAP_PRICE]
                .map(|[first, last]| first * (last / first).powf(step as f64 / moves as f64));
            let (mut undo, mut longer, mut more_overlap) = (Vec::new(), 0, 0);
            for (group, spot) in self.proposal(&mut random) {
                undo.push((group, self.spots[group]));
                let before = self.cost_of(group);
                self.put(group, spot);
                let after = self.cost_of(group);
                (longer, more_overlap) = (longer + after[0] - before[0], more_overlap + after[1] - before[1]);
            }
            if longer as f64 + price * more_overlap as f64 / f64::from(CELL) >= -heat * random.f64().ln() {
                undo.into_iter().for_each(|(group, spot)| self.put(group, spot));
                continue;
            }
            (wire, overlap) = (wire + longer, overlap + more_overlap);
            if overlap == 0 && best.as_ref().is_none_or(|&(shortest, _)| wire < shortest) {
                best = Some((wire, self.spots.clone()));
            }
        }
        best.map(|(_, spots)| spots).or((count == 0).then(Vec::new))
    }
}
