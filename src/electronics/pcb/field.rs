//! A game's playing field: its squares with their lamps and their switches or sensors, and the lines between them.

use itertools::Itertools;

use super::groups::{Group, Stock};
use super::{CELL, LETTER};
use crate::electronics::Kind;
use crate::electronics::drawing::{DOWN, Mark, Point, RIGHT, Rect, Text, point};

/// Magnets must be this many cells apart.
pub const SENSOR_SQUARE: i32 = 22;
/// The cells between two squares that a line joins.
const LINE_LENGTH: i32 = 4;

pub struct Field {
    pub squares: Vec<Square>,
    /// The pairs of squares, by their places, between which a line is drawn.
    pub edges: Vec<[usize; 2]>,
    /// The caption of the one input beside the squares: where that is a switch, and where it is a sensor.
    pub captions: [&'static str; 2],
}

pub struct Square {
    pub column: u32,
    pub row: u32,
    /// The switches or the sensor in it.
    pub senses: Vec<String>,
    /// What lies on it at the start, if anything does.
    pub start: Option<String>,
}

/// Where things lie in a square, in cells from its centre.
struct Plan {
    side: i32,
    lift_lamp: Point,
    lamp: Point,
    switch: Point,
}

impl Plan {
    fn new(senses: Option<Kind>, has_lift_lamps: bool) -> Self {
        let (side, lamp, switch) = match (senses, has_lift_lamps) {
            (None, false) => (8, [0, 0], 0),
            (None, true) => (14, [3, -2], 0),
            (Some(Kind::Sensor), _) => (SENSOR_SQUARE, [8, -8], 0),
            (Some(Kind::Thumbwheel), _) => (22, [4, -8], 3),
            (Some(_), false) => (11, [0, -3], 2),
            (Some(_), true) => (15, [3, -4], 3),
        };
        Self { side, lift_lamp: point(-lamp[0], lamp[1]), lamp: lamp.into(), switch: DOWN * switch }
    }
}

impl Field {
    /// The centre of the first column and the first row is on the origin. The panel has so many `other_lamps`.
    pub fn group(&self, stock: &mut Stock, other_lamps: usize) -> Group {
        let (netlist, panel) = (stock.netlist, stock.panel);
        let kind_of = |reference: &String| netlist.part(reference).map(|part| part.kind);
        let senses = self.squares.iter().flat_map(|square| &square.senses).filter_map(kind_of);
        let [lift_lamps, lamps, _] = panel.lamps_on_squares(self.squares.len(), other_lamps);
        let plan = Plan::new(senses.max_by_key(|&kind| kind == Kind::Thumbwheel), !lift_lamps.is_empty());
        let boxes = self
            .centres(plan.side)
            .into_iter()
            .map(|centre| Rect::around([centre]).grown(plan.side * CELL / 2))
            .collect_vec();
        let mut group = Group::default();
        for (index, (square, frame)) in self.squares.iter().zip(&boxes).enumerate() {
            let at = |cells: Point| frame.centre() + cells * CELL;
            group.legends.extend(square.marks(index + 1, *frame));
            group.add(&stock.take(&lamps[index].led), at(plan.lamp));
            if let Some(lift) = lift_lamps.get(index) {
                group.add(&stock.take(&lift.led), at(plan.lift_lamp));
                let captions = [("FROM", plan.lift_lamp), ("TO", plan.lamp)];
                group.legends.extend(
                    captions
                        .map(|(caption, lamp)| Mark::Text(Text::new(caption, at(lamp + DOWN * 3), LETTER))),
                );
            }
            for (digit, reference) in (0..).zip(&square.senses) {
                let sense = match kind_of(reference) {
                    Some(Kind::Sensor) => stock.take_decoupled(reference),
                    Some(Kind::Thumbwheel) if digit > 0 => stock.take(reference).captioned("X16"),
                    Some(Kind::Thumbwheel) => stock.take(reference),
                    Some(Kind::Switch) => stock.toggle(reference, ["0", "1"]),
                    _ => stock.toggle(reference, ["X", "O"]),
                };
                // Of two dials, the higher digit is on the left.
                let aside = RIGHT * 5 * (square.senses.len() as i32 - 1 - 2 * digit);
                group.add(&sense, at(plan.switch + aside));
            }
        }
        group.legends.extend(
            self.edges
                .iter()
                .flat_map(|&[a, b]| line_between([boxes[a].centre(), boxes[b].centre()], &boxes)),
        );
        group
    }

    pub fn has_start(&self) -> bool {
        self.squares.iter().any(|square| square.start.is_some())
    }

    fn centres(&self, side: i32) -> Vec<Point> {
        let pitch = if self.edges.is_empty() { side } else { side + LINE_LENGTH };
        let places =
            self.squares.iter().map(|square| point(square.column as i32, square.row as i32)).collect_vec();
        // Where each row uses only every other column, as a board of hexagons does, the columns may lie closer.
        let is_staggered =
            places.iter().array_combinations().all(|[a, b]| a.y != b.y || (a.x - b.x).abs() > 1);
        let extent = Rect::around(places.iter().copied()).size();
        let across = if is_staggered && extent.x > extent.y { (pitch + 1) / 2 } else { pitch };
        places.into_iter().map(|place| point(place.x * across, place.y * pitch) * CELL).collect()
    }
}

impl Square {
    /// A square's silkscreen: its outline, its number in one lower corner, and in the other a ring with its starting
    /// piece.
    fn marks(&self, number: usize, frame: Rect) -> Vec<Mark> {
        let number =
            Text::beyond(number.to_string(), point(frame.min.x + 250, frame.max.y - 900), RIGHT, LETTER);
        let start = self.start.iter().flat_map(|start| {
            let radius = 500 + 400 * start.len() as i32;
            let centre = frame.max - point(radius + 200, radius + 200);
            [Mark::circle(centre, radius), Mark::Text(Text::new(start, centre, LETTER))]
        });
        [Mark::Line(frame.outline()), Mark::Text(number)].into_iter().chain(start).collect()
    }
}

/// The parts of a line that lie outside all the squares.
fn line_between([from, to]: [Point; 2], squares: &[Rect]) -> Vec<Mark> {
    const STEP: f64 = 50.0;
    let steps = (from.distance_to(to) / STEP) as i64;
    let part = |length: i32, step: i64| (i64::from(length) * step / steps) as i32;
    let points = (0..steps)
        .map(|step| from + point(part(to.x - from.x, step), part(to.y - from.y, step)))
        .collect_vec();
    let is_outside = |at: &Point| !squares.iter().any(|square| square.contains(*at));
    let runs = points
        .chunk_by(|a, b| is_outside(a) == is_outside(b))
        .filter(|run| run.len() > 1 && is_outside(&run[0]));
    runs.map(|run| Mark::Line(vec![run[0], run[run.len() - 1]])).collect()
}
