//! The parts that a person looks at and touches, laid out with their legends.

use super::groups::{Group, Site, Stock};
use super::{CELL, LETTER};
use crate::electronics::Kind;
use crate::electronics::drawing::{DOWN, LEFT, Mark, Point, RIGHT, Rect, Text, point};
use crate::electronics::panels::{Control, Panel};

/// The distance between lamps in a column.
const LAMP_PITCH: i32 = 5 * CELL;
const LAMPS_IN_A_COLUMN: usize = 8;

/// What is printed beside a panel's parts.
pub struct Legends {
    /// The squares that its first lamps lie in, if it has any.
    pub field: Option<Field>,
    /// The legend of each of the other lamps.
    pub lamps: Vec<String>,
}

pub struct Field {
    /// The column and the row of each square.
    pub points: Vec<(u32, u32)>,
    /// The caption of the one input beside the squares: where that is a switch, and where it is a sensor.
    pub captions: [&'static str; 2],
}

pub fn groups(stock: &mut Stock, panel: &Panel, legends: &Legends) -> Vec<Group> {
    let on_cells = panel.lamps.len().saturating_sub(legends.lamps.len());
    let captions = legends.field.as_ref().map_or([""; 2], |field| field.captions);
    let lamps = panel.lamps.iter().skip(on_cells).map(|lamp| lamp.led.as_str());
    let mut face = lamp_columns(stock, &lamps.zip(&legends.lamps).collect::<Vec<_>>());
    let mut controls = Vec::new();
    for control in &panel.controls {
        if let Control::Switch(reference) = control {
            controls.extend(self::control(stock, reference, captions));
        }
    }
    if let Some(field) = &legends.field {
        let mut board = playing_field(stock, panel, &field.points, legends.lamps.len());
        for control in controls.drain(..) {
            let (column, own) = (face.bounds(), control.bounds());
            face.add(&control, point(column.min.x, column.max.y) - own.min);
        }
        let (grid, column) = (board.bounds(), face.bounds());
        board.add(&face, point(grid.max.x, grid.min.y) - column.min);
        face = board;
    }
    controls.into_iter().chain([face]).map(|group| Group { site: Site::Facing, ..group }).collect()
}

/// Lamps from the top down, each with its legend on its right.
fn lamp_columns(stock: &mut Stock, lamps: &[(&str, &String)]) -> Group {
    let mut group = Group::default();
    for column in lamps.chunks(LAMPS_IN_A_COLUMN) {
        let x = group.bounds().max.x + 5 * CELL;
        for (row, (led, legend)) in (0..).zip(column) {
            let centre = point(x, row * LAMP_PITCH);
            group.add(&stock.take(led), centre);
            group.write(legend, centre + RIGHT * 3 * CELL, RIGHT);
        }
    }
    group
}

/// The step button, or what says who starts or whose turn it is. A rotary switch is wired to a header instead.
fn control(stock: &mut Stock, reference: &str, [of_switch, of_sensor]: [&str; 2]) -> Option<Group> {
    let (mut group, caption) = match stock.netlist.part(reference)?.kind {
        Kind::Button => (stock.take(reference), "STEP"),
        Kind::Switch => (toggle(stock, reference, ["YOU", "ME"]), of_switch),
        Kind::Sensor => {
            let mut place = stock.take_decoupled(reference);
            place.legends.push(Mark::Line(Rect::default().grown(9 * CELL).outline()));
            (place, of_sensor)
        }
        _ => return None,
    };
    let bounds = group.bounds();
    group.legends.push(Mark::Text(Text::new(
        caption,
        point(bounds.centre().x, bounds.max.y + LETTER / 2),
        LETTER,
    )));
    Some(group)
}

/// A switch with what its first and its last contact mean. A toggle's lever points away from the contact that it closes.
fn toggle(stock: &mut Stock, reference: &str, [first, last]: [&str; 2]) -> Group {
    let mut group = stock.take(reference);
    group.write(first, RIGHT * 4700, RIGHT);
    group.write(last, LEFT * 4700, LEFT);
    group
}

/// The squares, each with its number, its lamp and what senses its piece.
fn playing_field(stock: &mut Stock, panel: &Panel, points: &[(u32, u32)], other_lamps: usize) -> Group {
    let senses = if let Some(Control::Cells(parts)) = panel.controls.first() { &parts[..] } else { &[] };
    let kind = senses.first().and_then(|reference| stock.netlist.part(reference)).map(|part| part.kind);
    let [from, to, _] = panel.lamps_on_squares(points.len(), other_lamps);
    // In cells: the side of a square, and where its lamps are from its centre. Magnets must be well apart.
    let (side, to_at, from_at) = match (kind, from.is_empty()) {
        (None, true) => (8, Point::default(), Point::default()),
        (None, false) => (14, point(3, -1), point(-3, -1)),
        (Some(Kind::Sensor), _) => (22, point(7, -7), point(-5, -7)),
        (Some(_), true) => (14, point(0, -3), Point::default()),
        (Some(_), false) => (18, point(4, -5), point(-3, -5)),
    };
    let switch_at = DOWN * (side / 2 - 4) * CELL;
    let mut group = Group::default();
    for ((cell, &(column, row)), lamp) in points.iter().enumerate().zip(to) {
        let centre = point(column as i32, row as i32) * side * CELL;
        let square = Rect { min: centre, max: centre }.grown(side * CELL / 2);
        group.legends.push(Mark::Line(square.outline()));
        group.write(&(cell + 1).to_string(), square.min + point(400, 1100), RIGHT);
        group.add(&stock.take(&lamp.led), centre + to_at * CELL);
        if let Some(lift) = from.get(cell) {
            group.add(&stock.take(&lift.led), centre + from_at * CELL);
            for (caption, at) in [("LIFT", from_at), ("PUT", to_at)] {
                group.legends.push(Mark::Text(Text::new(caption, centre + (at + DOWN * 3) * CELL, LETTER)));
            }
        }
        match (senses.get(cell), kind) {
            (Some(sensor), Some(Kind::Sensor)) => group.add(&stock.take_decoupled(sensor), centre),
            (Some(switch), _) => group.add(&toggle(stock, switch, ["X", "O"]), centre + switch_at),
            (None, _) => {}
        }
    }
    group
}
