//! The playing side of a game's board. The field is in the middle, with the title and the status lamps above it and the
//! controls below. Nothing else stands on this side.

use itertools::Itertools;

use super::field::{Field, SENSOR_SQUARE};
use super::groups::{Group, Stock};
use super::{CELL, CORNER, LETTER};
use crate::electronics::Kind;
use crate::electronics::drawing::{Mark, Rect, Text, point};
use crate::electronics::panels::Control;

/// The room at the top edge for the USB socket, which is on the back.
const INLET_ROOM: i32 = 7 * CELL;

pub struct FrontPanel {
    pub group: Group,
    /// The field comes first, and then each thing above or below it.
    pub areas: Vec<Rect>,
    /// The smallest board that has it all, with the field in its middle.
    pub least: Rect,
}

impl FrontPanel {
    /// There is one of the `status_legends` for each of the panel's last lamps.
    pub fn new(stock: &mut Stock, title: &str, field: &Field, status_legends: &[String]) -> Self {
        let panel = stock.panel;
        let group = field.group(stock, status_legends.len());
        let centred = Rect::union(group.legends.iter().map(Mark::bounds)).on_grid(CELL);
        let mut front = Self { group, areas: vec![centred], least: centred };

        let status = panel.lamps.iter().tail(status_legends.len()).zip(status_legends);
        let lamps = status.map(|(lamp, legend)| {
            let mut lamp = stock.take(&lamp.led).captioned(legend);
            // An invisible legend gives every lamp the same width, so that they are spaced evenly.
            lamp.legends.push(Mark::Text(Text::new(" ".repeat(8), point(0, 4 * CELL), LETTER)));
            lamp
        });
        // The rows above the field are listed from the lowest.
        let mut above = vec![lamps.collect_vec()];
        above.extend(Group::headings(title, 2 * LETTER).into_iter().rev().map(|line| vec![line]));
        above.extend(stock.headers().into_iter().map(|header| vec![header]));
        let start = field.has_start().then(|| vec![Group::heading("Rings show the start", LETTER)]);
        let below = start.into_iter().chain([controls(stock, field.captions)]);

        let top = above.iter().fold(centred.min.y, |y, row| y - front.add_row(row, |height| y - height));
        let bottom = below.fold(centred.max.y, |y, row| y + front.add_row(&row, |_| y));
        // The wheel's pins lie well within its body, so that may reach the edge.
        let foot = if panel.wheel_positions.is_some() { 0 } else { 2 * CELL };
        let reach = (centred.min.y - top + INLET_ROOM).max(bottom + foot - centred.max.y);
        let all = Rect::union(front.areas.iter().copied());
        let aside = (centred.min.x - all.min.x).max(all.max.x - centred.max.x) + CORNER;
        front.least = Rect { min: centred.min - point(aside, reach), max: centred.max + point(aside, reach) };
        front
    }

    /// Adds groups side by side, centred on the field, and gives the height of the row. `top` tells where a row of a height starts.
    fn add_row(&mut self, row: &[Group], top: impl Fn(i32) -> i32) -> i32 {
        let sizes = row.iter().map(|group| group.bounds().size()).collect_vec();
        let height = sizes.iter().map(|size| size.y).max().unwrap_or(0);
        let mut left = self.areas[0].centre().x - sizes.iter().map(|size| size.x).sum::<i32>() / 2;
        for (group, size) in row.iter().zip(sizes) {
            let corner = point(left, top(height) + (height - size.y) / 2).snapped(CELL);
            self.group.add(group, corner - group.bounds().min);
            self.areas.push(Rect { min: corner, max: corner + size });
            left += size.x;
        }
        height
    }
}

/// From left to right, with the wheel or the place of the spare piece in the middle.
fn controls(stock: &mut Stock, captions: [&str; 2]) -> Vec<Group> {
    let netlist = stock.netlist;
    let parts = stock.panel.controls.iter().filter_map(|control| {
        if let Control::Switch(reference) = control { netlist.part(reference) } else { None }
    });
    let (large, small): (Vec<_>, Vec<_>) = parts.partition(|part| !part.kind.is_toggle());
    let [of_switch, of_sensor] = captions;
    let mut row = Vec::new();
    for part in small.into_iter().chain(large) {
        let reference = &part.reference;
        row.push(match part.kind {
            Kind::Switch => stock.toggle(reference, ["YOU", "ME"]).captioned(of_switch),
            // The blanks keep this legend apart from the YOU of the switch to its left.
            Kind::CentreOff => stock.toggle(reference, ["MID", "  EASY"]).captioned("CENTRE: PERFECT"),
            Kind::Sensor => {
                let mut place = stock.take_decoupled(reference);
                // Its magnet must keep as far from the squares as theirs do from each other.
                place.legends.push(Mark::Line(Rect::default().grown(SENSOR_SQUARE / 2 * CELL).outline()));
                place.captioned(of_sensor)
            }
            _ => stock.take(reference),
        });
    }
    row.extend(stock.power_switches());
    row
}
