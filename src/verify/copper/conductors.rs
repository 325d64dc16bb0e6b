//! Which pieces of copper touch, and so which pins are joined.

use std::collections::HashSet;

use itertools::Itertools;
use pathfinding::prelude::{astar, bfs, build_path, dijkstra_all};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::geometry::{Approach, Index, approach, approach_within, depth, disc};
use crate::electronics::area::Area;
use crate::electronics::drawing::Point;
use crate::formats::fabrication::{Fabrication, Figure};

/// Round ends that overlap by less than this could be etched apart.
const LEAST_OVERLAP: i32 = 50;
/// A pin finds a hole that is so far from where it should be.
pub const PIN_PLAY: i32 = 100;
/// A polygon that is longer is a pour, and is cut into tiles of at most this size.
const LONGEST_TILE: i32 = 6000;

pub struct Piece {
    pub figure: Figure,
    /// 0 for the front and 1 for the back. The plating of a hole has none, since it reaches both.
    pub layer: Option<usize>,
    pub is_tile: bool,
}

pub struct Conductors {
    pub pieces: Vec<Piece>,
    pub index: Index,
    /// For each piece of copper: the pieces that it touches and where, and the number of the conductor that it is
    /// part of.
    touching: Vec<Vec<(usize, Point)>>,
    pub islands: Vec<usize>,
}

impl Conductors {
    pub fn new(board: &Fabrication) -> Self {
        let plating = board.holes.iter().filter(|hole| hole.is_plated).map(|hole| Piece {
            figure: disc(hole.at, hole.diameter),
            layer: None,
            is_tile: false,
        });
        let layers = board.copper.par_iter().enumerate();
        let etched: Vec<Piece> = layers
            .flat_map_iter(|(layer, figures)| figures.iter().flat_map(move |figure| pieces_of(figure, layer)))
            .collect();
        let pieces = plating.chain(etched).collect_vec();
        let index = Index::new(pieces.iter().map(|piece| &piece.figure));
        let conductors = Self { pieces, index, touching: Vec::new(), islands: Vec::new() };
        let radius = |piece: usize| conductors.pieces[piece].figure.radius;
        let touching = (0..conductors.pieces.len()).into_par_iter().map(|piece| {
            let touches = |&(other, near): &(usize, Approach)| {
                near.gap <= -LEAST_OVERLAP.min(radius(piece) + radius(other))
            };
            conductors.neighbours(piece, 0).filter(touches).map(|(other, near)| (other, near.at)).collect()
        });
        let touching: Vec<Vec<(usize, Point)>> = touching.collect();
        let mut joined = UnionFind::new(touching.len());
        for (piece, others) in touching.iter().enumerate() {
            others.iter().for_each(|&(other, _)| _ = joined.union(piece, other));
        }
        Self { touching, islands: joined.into_labeling(), ..conductors }
    }

    fn touched_by(&self, piece: usize) -> impl Iterator<Item = usize> + Clone {
        self.touching[piece].iter().map(|&(other, _)| other)
    }

    /// The other pieces on its layer that are at most `margin` from one.
    pub fn neighbours(&self, piece: usize, margin: i32) -> impl Iterator<Item = (usize, Approach)> {
        let own = &self.pieces[piece];
        let others = self.index.near(&own.figure, margin).into_iter().filter(move |&other| {
            other != piece && own.layer.zip(self.pieces[other].layer).is_none_or(|(a, b)| a == b)
        });
        others.filter_map(move |other| {
            Some((other, approach_within(margin, &own.figure, &self.pieces[other].figure)?))
        })
    }

    /// The pad on a layer that reaches at least `radius` all round a place.
    pub fn land_at(&self, at: Point, layer: usize, radius: i32) -> Option<usize> {
        let is_there = |piece: &Piece| {
            piece.layer == Some(layer)
                && !piece.is_tile
                && piece.figure.bounds().centre().steps_to(at) <= PIN_PLAY
                && depth(at, &piece.figure) >= radius
        };
        self.index.near(&disc(at, 0), 0).into_iter().find(|&piece| is_there(&self.pieces[piece]))
    }

    /// The length of the shortest way through the copper from a place on one piece to a place on another.
    pub fn way_between(&self, from: (usize, Point), (goal, end): (usize, Point)) -> Option<i32> {
        let length = |a: Point, b: Point| a.distance_to(b) as i32;
        let onward = |&(piece, at): &(usize, Point)| {
            let last = (piece == goal).then_some((goal, end));
            self.touching[piece].iter().copied().chain(last).map(move |next| (next, length(at, next.1)))
        };
        astar(&from, onward, |&(_, at)| length(at, end), |&reached| reached == (goal, end))
            .map(|(_, length)| length)
    }

    /// The plating of the hole at a place.
    pub fn hole_at(&self, at: Point) -> Option<usize> {
        let is_there =
            |piece: &Piece| piece.layer.is_none() && piece.figure.points[0].steps_to(at) <= PIN_PLAY;
        self.index.near(&disc(at, 0), PIN_PLAY).into_iter().find(|&piece| is_there(&self.pieces[piece]))
    }

    /// Where the islands of two pieces come nearest, on whichever layers. That is where a track is cut or a via is missing.
    pub fn break_between(&self, pieces: [usize; 2]) -> Point {
        // A track that has been partly cleared has a few tiles. A pour has too many to try each against each.
        const MOST_TILES: usize = 64;
        let [own, other] = pieces.map(|piece| {
            let joined = self.islands.iter().positions(|&island| island == self.islands[piece]);
            let (tiles, drawn): (Vec<usize>, Vec<usize>) = joined.partition(|&own| self.pieces[own].is_tile);
            if tiles.len() > MOST_TILES { drawn } else { [drawn, tiles].concat() }
        });
        let approaches = itertools::iproduct!(own, other).map(|(a, b)| {
            let near = approach(&self.pieces[a].figure, &self.pieces[b].figure);
            // Two loose ends are a likelier break than two tracks that merely cross on different layers.
            (!(self.is_loose(a) && self.is_loose(b)), near.gap, near.at)
        });
        approaches.min().map_or_else(Point::default, |(.., at)| at)
    }

    /// Whether it is a track with an end that meets nothing, or a land with no hole.
    fn is_loose(&self, piece: usize) -> bool {
        let Piece { figure, layer, .. } = &self.pieces[piece];
        let others = || self.touched_by(piece).map(|other| &self.pieces[other]);
        match figure.points[..] {
            [_] => layer.is_some() && others().all(|other| other.layer.is_some()),
            [a, b] => [a, b].iter().any(|&end| others().all(|other| depth(end, &other.figure) < 0)),
            _ => false,
        }
    }

    /// Where two nets on one island are bridged, given the holes of each: in the middle of the shortest way between the
    /// copper that the one needs and the copper that the other does. Any pour counts as the second net's.
    pub fn bridge_between(&self, nets: [&[usize]; 2]) -> Point {
        let [own, other] = nets.map(|holes| self.needed_to_join(holes));
        let starts = own.iter().copied().sorted().collect_vec();
        let onward = |piece: &Option<usize>| {
            piece
                .map_or_else(|| starts.clone(), |piece| self.touched_by(piece).collect())
                .into_iter()
                .map(Some)
        };
        let way = bfs(&None, onward, |piece| {
            piece.is_some_and(|piece| other.contains(&piece) || self.pieces[piece].is_tile)
        });
        let way = way.into_iter().flatten().flatten().collect_vec();
        let [before, after] =
            [way.len().saturating_sub(2) / 2, way.len() / 2].map(|step| way.get(step).unwrap_or(&nets[0][0]));
        approach(&self.pieces[*before].figure, &self.pieces[*after].figure).at
    }

    fn needed_to_join(&self, holes: &[usize]) -> HashSet<usize> {
        let parents = dijkstra_all(&holes[0], |&piece| self.touched_by(piece).map(|next| (next, 1)));
        holes.iter().flat_map(|hole| build_path(hole, &parents)).collect()
    }
}

fn pieces_of(figure: &Figure, layer: usize) -> Vec<Piece> {
    let size = figure.bounds().size();
    if figure.points.len() <= 2 || size.x.max(size.y) <= LONGEST_TILE {
        return vec![Piece { figure: figure.clone(), layer: Some(layer), is_tile: false }];
    }
    let tiles = Area::of([figure.polygon()]).tiles(LONGEST_TILE).into_iter();
    tiles
        .map(|points| Piece { figure: Figure { points, radius: 0 }, layer: Some(layer), is_tile: true })
        .collect()
}
