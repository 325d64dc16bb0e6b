//! A maze router for two layers, with negotiated rip-up. Nets may share a cell at a price, which rises until none does.
//!
//! A node of the grid belongs to one net, which with our sizes of track and via keeps them apart. Pads may have any shape:
//! the steps and the vias that would come too near one are closed to other nets beforehand.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use itertools::Itertools;

use super::clearance::{Copper, NECK_WIDTH};
use super::footprint::Pad;
use super::limits::GAP;
use super::{CELL, Layer, VIA};
use crate::electronics::Net;
use crate::electronics::drawing::{DOWN, Point, RIGHT, Rect, point};

/// The front runs across and the back runs down.
const ALONG_COST: u32 = 10;
const ACROSS_COST: u32 = 25;
const VIA_COST: u32 = 100;
/// A step between a chip and its capacitor costs this many ordinary steps, so that other nets make the detours.
const LOOP_WEIGHT: u32 = 12;
/// Such a path is given up if it is so much longer than the straight way.
const LONGEST_DETOUR: i32 = 12 * CELL;
const FIRST_PRICE: u32 = 4;
/// At a higher price, nets would rather go a long way round than push each other aside.
const HIGHEST_PRICE: u32 = 300;
/// So many passes reroute every net; later ones only those in conflict.
const FULL_PASSES: usize = 3;
/// The router gives up after so many passes without a new low in conflicts. The last few conflicts get more, since
/// they wander until they find room, and a pass for them is quick.
const PATIENCE: usize = 20;
const PATIENCE_FOR_THE_LAST: usize = 300;

/// A cell on one layer: twice the cell's number, and 1 more for the back.
type Node = usize;
/// A track's nodes, from where it meets the rest of its net to its pad.
type Path = Vec<Node>;

/// The same, as places on the board.
pub type Route = Vec<(Point, Layer)>;

/// Which nets may use a step of the routing grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Open,
    Only(Net),
    Closed,
}

/// The nodes on which a pad is reached. On the surface the two are the same.
type Terminal = [Node; 2];

pub struct Router {
    columns: usize,
    /// By node: who may step to the right of it, and who below.
    steps: Vec<[Access; 2]>,
    /// By cell: which nets may have a via there, and its cost.
    changes: Vec<(Access, u32)>,
    /// By node: how many nets run through it, and what its past conflicts add to its cost.
    users: Vec<u32>,
    history: Vec<u32>,
    /// What sharing a node costs now.
    price: u32,
    /// By node: the search that last reached it, at what cost, and from where.
    reached: Vec<(u32, u32, Node)>,
    searches: u32,
    /// By node: whether it belongs to the net that is being routed.
    in_tree: Vec<bool>,
}

/// One net's pads and the paths that join them.
struct Tree {
    net: Net,
    /// For each pad but the first, where its track must go.
    links: Vec<Link>,
    paths: Vec<Path>,
}

#[derive(Clone, Copy)]
struct Link {
    pad: Terminal,
    /// The nearest of the pads before it.
    partner: Terminal,
    /// Whether it must go to that very pad, and not just to the tree.
    is_direct: bool,
}

impl Access {
    fn admits(self, net: Net) -> bool {
        self == Self::Open || self == Self::Only(net)
    }

    /// Allows only the net that owns some nearby copper. If that net is already barred, the step is closed to all.
    fn restrict(&mut self, owner: Option<Net>) {
        *self = owner.filter(|&net| self.admits(net)).map_or(Self::Closed, Self::Only);
    }
}

impl Router {
    /// `fixed` is the copper of the pads and their leads. No more goes into the rectangles `kept_clear`.
    pub fn new(size: Point, fixed: &[Copper], kept_clear: &[Rect]) -> Self {
        let [columns, rows] = [size.x, size.y].map(|length| (length / CELL) as usize + 1);
        let nodes = 2 * columns * rows;
        let mut router = Self {
            columns,
            steps: vec![[Access::Closed; 2]; nodes],
            changes: vec![(Access::Closed, VIA_COST); columns * rows],
            users: vec![0; nodes],
            history: vec![0; nodes],
            price: FIRST_PRICE,
            reached: vec![(0, 0, 0); nodes],
            searches: 0,
            in_tree: vec![false; nodes],
        };
        let inside = Rect { min: Point::default(), max: size }.grown(-CELL);
        let access = |at: Point| {
            if inside.contains(at) && !kept_clear.iter().any(|area| area.contains(at)) {
                Access::Open
            } else {
                Access::Closed
            }
        };
        for at in inside.grid_points(CELL).filter(|&at| access(at) == Access::Open) {
            let node = router.node(at);
            router.steps[node..node + 2].fill([RIGHT, DOWN].map(|way| access(at + way * CELL)));
            router.changes[node / 2].0 = Access::Open;
        }
        for copper in fixed {
            copper
                .bounds()
                .grown(2 * CELL)
                .grid_points(CELL)
                .filter(|&at| inside.contains(at))
                .for_each(|at| router.keep_away(copper, at));
        }
        router
    }

    /// Closes the steps from a point, and the via there, to all that would come too near some copper.
    fn keep_away(&mut self, copper: &Copper, at: Point) {
        let node = self.node(at);
        for (index, way) in [RIGHT, DOWN].into_iter().enumerate() {
            if copper.is_within(NECK_WIDTH / 2 + GAP, [at, at + way * CELL]) {
                let layers = Layer::BOTH.into_iter().filter(|&layer| copper.is_on(layer));
                layers.for_each(|layer| self.steps[node + layer as usize][index].restrict(copper.net));
            }
        }
        // A via in a pad would drink its solder, so not even its own net gets one there.
        if copper.is_within(VIA.copper / 2 + GAP, [at; 2]) {
            self.changes[node / 2].0.restrict(copper.net.filter(|_| !copper.is_pad));
        }
    }

    /// The paths of each net, or `None` if they cannot all be kept apart. The `pairs` are the places of pads that must be
    /// joined by a short way: a chip's supply pins and its capacitor's.
    pub fn route(mut self, pads: &[(Pad, Net)], pairs: &[[Point; 2]]) -> Option<BTreeMap<Net, Vec<Route>>> {
        for (pad, net) in pads.iter().filter(|(pad, _)| pad.drill().is_some()) {
            let cell = self.node(pad.anchor) / 2;
            self.changes[cell] = (Access::Only(*net), 0);
        }
        let pairs = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        let nets = pads.iter().map(|&(pad, net)| (net, pad)).into_group_map();
        // The supply goes first, and then the short nets.
        let nets = nets.into_iter().sorted_by_key(|(net, pads)| {
            let span = Rect::around(pads.iter().map(|pad| pad.at));
            (!net.is_rail(), span.min.steps_to(span.max), *net)
        });
        let mut trees = nets
            .map(|(net, pads)| Tree { net, links: self.spanning_links(&pads, &pairs), paths: Vec::new() })
            .collect_vec();
        let (mut fewest, mut last_gain) = (usize::MAX, 0);
        for pass in 0.. {
            for tree in &mut trees {
                if pass < FULL_PASSES || tree.paths.iter().flatten().any(|&node| self.users[node] > 1) {
                    self.reroute(tree)?;
                }
            }
            let conflicts = self.raise_prices();
            if conflicts == 0 {
                break;
            } else if conflicts < fewest {
                (fewest, last_gain) = (conflicts, pass);
            } else if pass > last_gain + PATIENCE + PATIENCE_FOR_THE_LAST / fewest {
                return None;
            }
        }
        let mut paths = trees.iter().flat_map(|tree| tree.links.iter().zip(&tree.paths));
        if paths.any(|(link, path)| link.is_direct && self.detour(link, path) > LONGEST_DETOUR) {
            return None;
        }
        let located =
            |path: &Path| path.iter().map(|&node| (self.place(node), Layer::BOTH[node % 2])).collect();
        Some(trees.iter().map(|tree| (tree.net, tree.paths.iter().map(located).collect())).collect())
    }

    fn node(&self, at: Point) -> Node {
        2 * ((at.y / CELL) as usize * self.columns + (at.x / CELL) as usize)
    }

    fn place(&self, node: Node) -> Point {
        point((node / 2 % self.columns) as i32, (node / 2 / self.columns) as i32) * CELL
    }

    fn terminal(&self, pad: &Pad) -> Terminal {
        Layer::BOTH.map(|layer| {
            self.node(pad.anchor) + if pad.is_on(layer) { layer } else { layer.other() } as usize
        })
    }

    fn detour(&self, link: &Link, path: &Path) -> i32 {
        let length: i32 =
            path.iter().map(|&node| self.place(node)).tuple_windows().map(|(a, b)| a.steps_to(b)).sum();
        length - self.place(link.pad[0]).steps_to(self.place(link.partner[0]))
    }

    /// Prim's tree over the pads, in which those of the `pairs` are neighbours.
    fn spanning_links(&self, pads: &[Pad], pairs: &HashSet<[Point; 2]>) -> Vec<Link> {
        // Each waiting pad has its nearest partner so far, and the distance to that, which is `None` within a pair.
        let distance = |a: &Pad, b: &Pad| (!pairs.contains(&[a.at, b.at])).then(|| a.at.steps_to(b.at));
        let mut waiting = pads[1..].iter().map(|pad| (pad, &pads[0], distance(pad, &pads[0]))).collect_vec();
        let mut links = Vec::new();
        while let Some(nearest) = waiting.iter().position_min_by_key(|own| own.2) {
            let (joined, partner, length) = waiting.swap_remove(nearest);
            for own in &mut waiting {
                *own = std::cmp::min_by_key(
                    *own,
                    (own.0, joined, distance(own.0, joined)),
                    |&(.., distance)| distance,
                );
            }
            links.push(Link {
                pad: self.terminal(joined),
                partner: self.terminal(partner),
                is_direct: length.is_none(),
            });
        }
        links
    }

    /// Counts the nodes that are shared, and makes them dearer.
    fn raise_prices(&mut self) -> usize {
        let shared = self.users.iter().positions(|&users| users > 1).collect_vec();
        shared.iter().for_each(|&node| self.history[node] += 8 + self.price / 4);
        self.price = (self.price + self.price / 8 + 2).min(HIGHEST_PRICE);
        shared.len()
    }

    fn reroute(&mut self, tree: &mut Tree) -> Option<()> {
        for node in tree.paths.drain(..).flatten().unique() {
            self.users[node] -= 1;
        }
        let mut members = tree.links.first().map_or(Vec::new(), |link| link.partner.into());
        members.iter().for_each(|&node| self.in_tree[node] = true);
        for &link in &tree.links {
            let path = self.search(tree.net, link)?;
            for node in path.iter().copied().chain(link.pad) {
                self.in_tree[node] = true;
                members.push(node);
            }
            tree.paths.push(path);
        }
        members.into_iter().for_each(|node| self.in_tree[node] = false);
        tree.paths.iter().flatten().unique().for_each(|&node| self.users[node] += 1);
        Some(())
    }

    /// A* from a pad towards its partner, until it meets the tree, or for a direct link that partner.
    fn search(&mut self, net: Net, Link { pad, partner, is_direct }: Link) -> Option<Path> {
        self.searches += 1;
        let goal = self.place(partner[0]);
        let weight = if is_direct { LOOP_WEIGHT } else { 1 };
        let mut queue = BinaryHeap::new();
        for start in pad {
            self.reached[start] = (self.searches, 0, start);
            queue.push((Reverse(0), 0, start));
        }
        while let Some((_, cost, node)) = queue.pop() {
            if partner.contains(&node) || self.in_tree[node] && !is_direct {
                let from = |&node: &Node| Some(self.reached[node].2).filter(|&before| before != node);
                return Some(std::iter::successors(Some(node), from).collect());
            }
            if cost > self.reached[node].1 {
                continue;
            }
            for (next, step) in self.steps_from(net, node).into_iter().flatten() {
                let cost = cost + weight * step + self.history[next] + self.price * self.users[next];
                let (search, known, _) = self.reached[next];
                if search != self.searches || cost < known {
                    self.reached[next] = (self.searches, cost, node);
                    let estimate = (self.place(next).steps_to(goal) / CELL) as u32 * weight * ALONG_COST;
                    queue.push((Reverse(cost + estimate), cost, next));
                }
            }
        }
        None
    }

    /// Where a track of a net can go from a node, and at what cost.
    fn steps_from(&self, net: Net, node: Node) -> [Option<(Node, u32)>; 5] {
        let (across, down) =
            if node.is_multiple_of(2) { (ALONG_COST, ACROSS_COST) } else { (ACROSS_COST, ALONG_COST) };
        let row = 2 * self.columns;
        let (change, change_cost) = self.changes[node / 2];
        let steps = [
            (node - 2, self.steps[node - 2][0], across),
            (node + 2, self.steps[node][0], across),
            (node - row, self.steps[node - row][1], down),
            (node + row, self.steps[node][1], down),
            (node ^ 1, change, change_cost),
        ];
        steps.map(|(next, access, cost)| access.admits(net).then_some((next, cost)))
    }
}
