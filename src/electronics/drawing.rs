//! Plane geometry for schematics and boards. Lengths are in micrometres, and y runs down the page.

use std::ops::{Add, Mul, Sub};

use derive_more::Display;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[display("({:.2}, {:.2}) mm", millimetres(*x), millimetres(*y))]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

/// A turn about the origin, then perhaps a flip from left to right, and then a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    pub at: Point,
    /// Quarter turns anticlockwise, from 0 to 3.
    pub turns: u8,
    pub is_flipped: bool,
}

/// Something that is drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Line(Vec<Point>),
    /// A closed outline, tinted inside.
    Body(Vec<Point>),
    Text(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub words: String,
    pub centre: Point,
    /// The height of a capital, which is also the room that each letter takes.
    pub height: i32,
    /// Whether it reads from the bottom up.
    pub is_upright: bool,
}

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

pub fn millimetres(length: i32) -> f64 {
    f64::from(length) / 1000.0
}

/// The least multiple of `step` that is no less than `length`.
pub fn round_up(length: i32, step: i32) -> i32 {
    (length + step - 1).div_euclid(step) * step
}

/// Points on a circle, from one angle to another, in degrees anticlockwise from the right.
pub fn arc(centre: Point, radius: i32, from: i32, to: i32) -> Vec<Point> {
    const DEGREES_A_STEP: i32 = 15;
    let steps = round_up((to - from).abs(), DEGREES_A_STEP) / DEGREES_A_STEP;
    let points = (0..=steps).map(|step| {
        let angle = (f64::from(from) + f64::from((to - from) * step) / f64::from(steps)).to_radians();
        let [x, y] = [angle.cos(), -angle.sin()].map(|part| (part * f64::from(radius)).round() as i32);
        centre + point(x, y)
    });
    points.collect()
}

impl Point {
    /// The length of a way to `other` along the axes.
    pub fn steps_to(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn distance_to(self, other: Self) -> f64 {
        f64::from(self.x - other.x).hypot(f64::from(self.y - other.y))
    }

    /// The nearest point of a grid.
    pub fn snapped(self, grid: i32) -> Self {
        let [x, y] = [self.x, self.y].map(|length| (length + grid / 2).div_euclid(grid) * grid);
        point(x, y)
    }

    pub fn transposed(self) -> Self {
        point(self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Self {
        point(x, y)
    }
}

impl From<Point> for [i32; 2] {
    fn from(Point { x, y }: Point) -> Self {
        [x, y]
    }
}

impl Rect {
    /// The smallest that holds all the points.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        Self::union(points.into_iter().map(|at| Self { min: at, max: at }))
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            min: point(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: point(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn union(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().reduce(Self::joined).unwrap_or_default()
    }

    /// The one that reaches `half` to either side of `centre`.
    pub fn centred(centre: Point, half: Point) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        point(self.min.x.midpoint(self.max.x), self.min.y.midpoint(self.max.y))
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - point(margin, margin), max: self.max + point(margin, margin) }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn area(self) -> i64 {
        i64::from(self.size().x) * i64::from(self.size().y)
    }

    /// The area that it has in common with another.
    pub fn overlap(self, other: Self) -> i64 {
        let width = self.max.x.min(other.max.x) - self.min.x.max(other.min.x);
        let height = self.max.y.min(other.max.y) - self.min.y.max(other.min.y);
        i64::from(width.max(0)) * i64::from(height.max(0))
    }

    /// The smallest around it whose corners are on a grid.
    pub fn on_grid(self, grid: i32) -> Self {
        let up = |at: Point| point(round_up(at.x, grid), round_up(at.y, grid));
        Self { min: up(self.min * -1) * -1, max: up(self.max) }
    }

    pub fn contains(self, at: Point) -> bool {
        (self.min.x..=self.max.x).contains(&at.x) && (self.min.y..=self.max.y).contains(&at.y)
    }

    /// The points of a grid that lie in it.
    pub fn grid_points(self, grid: i32) -> impl Iterator<Item = Point> {
        let along = move |from: i32, to: i32| (round_up(from, grid)..=to).step_by(grid as usize);
        itertools::iproduct!(along(self.min.x, self.max.x), along(self.min.y, self.max.y))
            .map(|(x, y)| point(x, y))
    }

    /// Its corners, with the first again at the end.
    pub fn outline(self) -> Vec<Point> {
        let Self { min, max } = self;
        vec![min, point(max.x, min.y), max, point(min.x, max.y), min]
    }
}

impl Pose {
    pub const FLIP: Self = Self { at: point(0, 0), turns: 0, is_flipped: true };

    pub fn new(at: Point, turns: u8) -> Self {
        Self { at, turns, is_flipped: false }
    }

    pub fn at(at: Point) -> Self {
        Self::new(at, 0)
    }

    pub fn turned(turns: u8) -> Self {
        Self::new(Point::default(), turns)
    }

    pub fn apply(self, local: Point) -> Point {
        let turned = (0..self.turns).fold(local, |Point { x, y }, _| point(y, -x));
        self.at + if self.is_flipped { point(-turned.x, turned.y) } else { turned }
    }

    pub fn apply_to_rect(self, rect: Rect) -> Rect {
        Rect::around([self.apply(rect.min), self.apply(rect.max)])
    }

    /// This pose, within something that has the pose `outer`.
    pub fn within(self, outer: Self) -> Self {
        // Seen from the other side, a turn goes the other way.
        let more_turns = if self.is_flipped { 4 - outer.turns } else { outer.turns };
        Self {
            at: outer.apply(self.at),
            turns: (self.turns + more_turns) % 4,
            is_flipped: self.is_flipped != outer.is_flipped,
        }
    }

    pub fn is_sideways(self) -> bool {
        self.turns % 2 == 1
    }

    pub fn degrees(self) -> u32 {
        90 * u32::from(self.turns)
    }
}

impl Text {
    pub fn new(words: impl Into<String>, centre: Point, height: i32) -> Self {
        Self { words: words.into(), centre, height, is_upright: false }
    }

    /// Text that starts at `edge` and lies from there in `direction`, which is one step along an axis.
    pub fn beyond(words: impl Into<String>, edge: Point, direction: Point, height: i32) -> Self {
        let text = Self::new(words, edge, height);
        Self { centre: edge + direction * (text.width() / 2), is_upright: direction.y != 0, ..text }
    }

    pub fn width(&self) -> i32 {
        self.words.chars().count() as i32 * self.height
    }

    pub fn bounds(&self) -> Rect {
        // Strokes and the tails of letters reach a little beyond a capital.
        let half = point(self.width() / 2, self.height * 2 / 3);
        Rect::centred(self.centre, if self.is_upright { half.transposed() } else { half })
    }

    /// It is never turned upside down.
    pub fn posed(&self, pose: Pose) -> Self {
        Self {
            centre: pose.apply(self.centre),
            is_upright: self.is_upright != pose.is_sideways(),
            ..self.clone()
        }
    }
}

impl Mark {
    pub fn line<const N: usize>(points: [[i32; 2]; N]) -> Self {
        Self::Line(points.map(Point::from).into())
    }

    pub fn circle(centre: Point, radius: i32) -> Self {
        Self::Line(arc(centre, radius, 0, 360))
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Line(points) | Self::Body(points) => Rect::around(points.iter().copied()),
            Self::Text(text) => text.bounds(),
        }
    }

    pub fn posed(&self, pose: Pose) -> Self {
        let moved = |points: &[Point]| points.iter().map(|&at| pose.apply(at)).collect();
        match self {
            Self::Line(points) => Self::Line(moved(points)),
            Self::Body(points) => Self::Body(moved(points)),
            Self::Text(text) => Self::Text(text.posed(pose)),
        }
    }
}

pub const LEFT: Point = point(-1, 0);
pub const RIGHT: Point = point(1, 0);
pub const UP: Point = point(0, -1);
pub const DOWN: Point = point(0, 1);
