//! Regions of the plane, which may have holes and several pieces.

use std::collections::HashMap;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::angle::Angle;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::i_shape::int::shape::{IntContour, IntShapes};
use i_overlay::mesh::int::arc::ArcOptions;
use i_overlay::mesh::int::outline::offset::IntOutlineOffset;
use i_overlay::mesh::int::style::{IntLineJoin, IntOutlineStyle};
use itertools::Itertools;

use super::drawing::{Point, Rect, point};

/// Each piece is its outer contour, and then those of its holes, which run the other way round.
#[derive(Clone, Default)]
pub struct Area(IntShapes<i32>);

/// Tells quickly in which piece of an area a point lies.
pub struct Locator {
    /// By band of y, the edges that reach into it.
    bands: HashMap<i32, Vec<Edge>>,
}

#[derive(Clone, Copy)]
struct Edge {
    ends: [Point; 2],
    piece: usize,
    contour: usize,
    index: usize,
}

/// The height of a locator's bands.
const BAND: i32 = 500;

fn points(contour: &IntContour<i32>) -> Vec<Point> {
    contour.iter().map(|at| point(at.x, at.y)).collect()
}

impl Area {
    /// All that lies in any of some polygons, whichever way round each runs.
    pub fn of(polygons: impl IntoIterator<Item = Vec<Point>>) -> Self {
        let contours = polygons.into_iter().map(|mut polygon| {
            let sides = polygon.iter().circular_tuple_windows();
            if sides
                .map(|(a, b)| i64::from(a.x) * i64::from(b.y) - i64::from(b.x) * i64::from(a.y))
                .sum::<i64>()
                < 0
            {
                polygon.reverse();
            }
            polygon.into_iter().map(|at| IntPoint::new(at.x, at.y)).collect()
        });
        Self(
            Overlay::from_subj(&contours.collect::<Vec<IntContour<i32>>>())
                .overlay(OverlayRule::Subject, FillRule::NonZero),
        )
    }

    pub fn of_rect(rect: Rect) -> Self {
        Self::of([rect.outline()])
    }

    fn combined(&self, other: &Self, rule: OverlayRule) -> Self {
        Self(Overlay::from_subj_and_clip(&self.0, &other.0).overlay(rule, FillRule::NonZero))
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combined(other, OverlayRule::Union)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combined(other, OverlayRule::Difference)
    }

    pub fn within(&self, other: &Self) -> Self {
        self.combined(other, OverlayRule::Intersect)
    }

    /// A negative margin shrinks it.
    pub fn grown(&self, margin: i32) -> Self {
        let sixteenth_turn = ArcOptions { max_step: Angle::from_bits(1 << 28), ..ArcOptions::default() };
        let style = IntOutlineStyle::new(margin).line_join(IntLineJoin::Round(sixteenth_turn));
        Self(self.0.outline(&style).expect("a board is far smaller than the range of the numbers"))
    }

    pub fn piece_count(&self) -> usize {
        self.0.len()
    }

    /// Only the pieces whose numbers are wanted.
    pub fn filtered(self, is_wanted: impl Fn(usize) -> bool) -> Self {
        Self(
            self.0
                .into_iter()
                .enumerate()
                .filter(|&(number, _)| is_wanted(number))
                .map(|(_, piece)| piece)
                .collect(),
        )
    }

    /// The outlines of its pieces and of their holes.
    pub fn contours(&self) -> Vec<Vec<Point>> {
        self.0.iter().flatten().map(points).collect()
    }

    /// One polygon for each piece. Each hole is joined to the outside by a cut of no width, as Gerber and KiCad want it.
    pub fn cut_open(&self) -> Vec<Vec<Point>> {
        let polygons = self.0.iter().map(|piece| {
            let contours = piece.iter().map(points).collect_vec();
            let locator = Locator::new([&contours]);
            let mut cuts = Cuts::new();
            for (hole, contour) in contours.iter().enumerate().skip(1) {
                let start = contour.iter().position_min().unwrap_or_default();
                let met = locator
                    .edge_left_of(contour[start], |edge| edge.contour != hole && edge.has_inside_on_right());
                let (edge, at) = met.expect("a hole lies within its piece");
                cuts.entry([edge.contour, edge.index]).or_default().push(Cut { at, hole, start });
            }
            let mut polygon = Vec::new();
            trace(&contours, &cuts, [0, 0], &mut polygon);
            polygon.dedup();
            polygon
        });
        polygons.collect()
    }

    /// Small polygons with no holes that together make it up. None is wider or higher than `longest`.
    pub fn tiles(&self, longest: i32) -> Vec<Vec<Point>> {
        const MOST_CORNERS: usize = 48;
        const SHORTEST: i32 = 200;
        let tiles = self.0.iter().flat_map(|piece| {
            let bounds = Rect::around(points(&piece[0]));
            let (size, centre, piece) = (bounds.size(), bounds.centre(), Self(vec![piece.clone()]));
            let is_simple = piece.0[0].len() == 1 && piece.0[0][0].len() <= MOST_CORNERS;
            if size.x.max(size.y) <= if is_simple { longest } else { SHORTEST } {
                return piece.cut_open();
            }
            let Rect { min, max } = bounds.grown(1);
            let [first_end, second_start] = if size.x > size.y {
                [point(centre.x, max.y), point(centre.x, min.y)]
            } else {
                [point(max.x, centre.y), point(min.x, centre.y)]
            };
            let halves = [Rect { min, max: first_end }, Rect { min: second_start, max }];
            halves.into_iter().flat_map(|half| piece.within(&Self::of_rect(half)).tiles(longest)).collect()
        });
        tiles.collect()
    }

    pub fn locator(&self) -> Locator {
        Locator::new(&self.0.iter().map(|piece| piece.iter().map(points).collect_vec()).collect_vec())
    }
}

/// A cut from a place on an edge to the corner `start` of a hole.
struct Cut {
    at: Point,
    hole: usize,
    start: usize,
}

/// The cuts that start on each edge, by the numbers of its contour and of its first corner.
type Cuts = HashMap<[usize; 2], Vec<Cut>>;

/// Goes once round a contour from one of its corners, and on the way round each hole that is cut to it.
fn trace(contours: &[Vec<Point>], cuts: &Cuts, [contour, start]: [usize; 2], polygon: &mut Vec<Point>) {
    let corners = &contours[contour];
    for index in (start..corners.len()).chain(0..start) {
        polygon.push(corners[index]);
        let own = cuts.get(&[contour, index]).into_iter().flatten();
        for cut in own.sorted_by_key(|cut| cut.at.steps_to(corners[index])) {
            polygon.push(cut.at);
            trace(contours, cuts, [cut.hole, cut.start], polygon);
            polygon.extend([contours[cut.hole][cut.start], cut.at]);
        }
    }
}

impl Edge {
    fn has_inside_on_right(&self) -> bool {
        self.ends[0].y > self.ends[1].y
    }

    /// Where it crosses a level, with its lower end left out so that each crossing counts once.
    fn x_at(&self, y: i32) -> Option<f64> {
        let [a, b] = self.ends;
        ((a.y > y) != (b.y > y))
            .then(|| f64::from(a.x) + f64::from(b.x - a.x) * f64::from(y - a.y) / f64::from(b.y - a.y))
    }
}

impl Locator {
    fn new<'a>(pieces: impl IntoIterator<Item = &'a Vec<Vec<Point>>>) -> Self {
        let mut bands: HashMap<i32, Vec<Edge>> = HashMap::new();
        for (piece, contours) in pieces.into_iter().enumerate() {
            for (contour, corners) in contours.iter().enumerate() {
                for (index, (&a, &b)) in corners.iter().circular_tuple_windows().enumerate() {
                    for band in a.y.min(b.y).div_euclid(BAND)..=a.y.max(b.y).div_euclid(BAND) {
                        bands.entry(band).or_default().push(Edge { ends: [a, b], piece, contour, index });
                    }
                }
            }
        }
        Self { bands }
    }

    /// Casts a ray to the left from a point. Gives the first edge that it hits among those for which `counts` holds,
    /// and the place of the hit.
    fn edge_left_of(&self, from: Point, counts: impl Fn(&Edge) -> bool) -> Option<(Edge, Point)> {
        let crossings = self
            .bands
            .get(&from.y.div_euclid(BAND))?
            .iter()
            .filter_map(|edge| Some((edge, edge.x_at(from.y)?)));
        let to_the_left = crossings.filter(|&(edge, x)| x <= f64::from(from.x) && counts(edge));
        // Where two edges meet at a corner on the ray, the one that leans further right just below it comes first.
        let lean = |edge: &Edge| {
            edge.x_at(from.y + 1)
                .unwrap_or_else(|| edge.ends.iter().max_by_key(|end| end.y).map_or(0.0, |end| end.x.into()))
        };
        let (edge, x) =
            to_the_left.max_by(|a, b| a.1.total_cmp(&b.1).then_with(|| lean(a.0).total_cmp(&lean(b.0))))?;
        Some((*edge, point(x.round() as i32, from.y)))
    }

    pub fn piece_at(&self, at: Point) -> Option<usize> {
        self.edge_left_of(at, |_| true)
            .filter(|(edge, _)| edge.has_inside_on_right())
            .map(|(edge, _)| edge.piece)
    }
}

/// A polygon around all that lies within `radius` of a point, of a line, or of a convex polygon whose corners run
/// clockwise on the page. It has about `steps` sides for a whole turn.
pub fn rounded(corners: &[Point], radius: i32, steps: u32) -> Vec<Point> {
    use std::f64::consts::TAU;
    let corners = corners.iter().copied().dedup().collect_vec();
    let step = TAU / f64::from(steps);
    let outwards = |from: Point, to: Point| f64::from(from.x - to.x).atan2(f64::from(to.y - from.y));
    let mut polygon = Vec::new();
    for index in 0..corners.len() {
        let [before, at, after] =
            [index + corners.len() - 1, index, index + 1].map(|index| corners[index % corners.len()]);
        let start = outwards(before, at);
        let turn = if corners.len() == 1 { TAU } else { (outwards(at, after) - start).rem_euclid(TAU) };
        let count = (turn / step - 1e-6).ceil().max(1.0);
        // Each side touches the circle in its middle.
        let reach = f64::from(radius) / (turn / count / 2.0).cos();
        polygon.extend((0..count as u32).map(|part| {
            let angle = start + turn * (f64::from(part) + 0.5) / count;
            at + point((reach * angle.cos()).round() as i32, (reach * angle.sin()).round() as i32)
        }));
    }
    polygon
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_and_tiles_cover_the_same_points_as_the_discs_leave() {
        let mut random = crate::base::Rng::with_seed(3);
        let mut anywhere =
            |step: i32| point(random.i32(0..40_000 / step), random.i32(0..40_000 / step)) * step;
        let centres = (0..150).map(|_| anywhere(1000)).collect_vec();
        let holes = Area::of(centres.iter().map(|&centre| rounded(&[centre], 900, 16)));
        let area = Area::of_rect(Rect::around([point(0, 0), point(40_000, 40_000)])).minus(&holes);
        let copies = [area.cut_open(), area.tiles(4000)].map(|polygons| Area::of(polygons).locator());
        for at in (0..3000).map(|_| anywhere(1)) {
            let distance = centres.iter().map(|centre| centre.distance_to(at)).fold(f64::MAX, f64::min);
            if !(895.0..925.0).contains(&distance) {
                assert!(
                    copies.iter().all(|copy| copy.piece_at(at).is_some() == (distance > 900.0)),
                    "{at:?}"
                );
            }
        }
    }

    #[test]
    fn a_rounded_line_or_box_reaches_its_radius_on_every_side() {
        let core = Rect::around([point(0, 0), point(3000, 1000)]);
        assert_eq!(Rect::around(rounded(&core.outline()[..4], 200, 16)), core.grown(200));
        let line = [point(0, 500), point(3000, 500)];
        assert_eq!(Rect::around(rounded(&line, 200, 16)), Rect::around(line).grown(200));
    }
}
