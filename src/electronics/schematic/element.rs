//! The things on a sheet, and how each looks.

use super::symbol::{PinType, Symbol, SymbolPin};
use super::{GRID, TEXT};
use crate::electronics::drawing::{DOWN, LEFT, Mark, Point, Pose, RIGHT, Rect, Text, UP, point};

pub const TITLE: i32 = 2000;
pub const CAPTION: i32 = 1600;

#[derive(Clone, Debug)]
pub enum Element {
    Symbol(Instance),
    Supply(Supply),
    Wire([Point; 2]),
    Bus([Point; 2]),
    /// From the end of a wire to a bus.
    BusEntry([Point; 2]),
    Junction(Point),
    /// The cross on a pin that is left open.
    Open(Point),
    Label(Label),
    /// The border of a block, and its title.
    Frame(Rect, String),
    /// Words that join nothing.
    Note(Text),
}

/// One unit of a part's symbol.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Its place in the netlist.
    pub part: usize,
    pub unit: usize,
    pub pose: Pose,
    /// The part's reference, with the letter of this unit if it has one.
    pub reference: Text,
    pub value: Text,
}

/// A power symbol.
#[derive(Clone, Copy, Debug)]
pub struct Supply {
    pub is_ground: bool,
    pub at: Point,
    pub outwards: Point,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    /// The end of its wire.
    pub at: Point,
    /// The way in which the wire runs towards that end.
    pub outwards: Point,
    /// Whether it reaches other sheets. It then lies beyond the wire, in a frame, and not above it.
    pub is_global: bool,
}

/// What a mark is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Ink {
    Frame,
    Symbol,
    Field,
    Wire,
    Bus,
    Label,
}

impl Element {
    pub fn shift(&mut self, by: Point) {
        let points: Vec<&mut Point> = match self {
            Self::Symbol(Instance { pose, reference, value, .. }) => {
                vec![&mut pose.at, &mut reference.centre, &mut value.centre]
            }
            Self::Wire(ends) | Self::Bus(ends) | Self::BusEntry(ends) => ends.iter_mut().collect(),
            Self::Supply(Supply { at, .. })
            | Self::Label(Label { at, .. })
            | Self::Junction(at)
            | Self::Open(at) => vec![at],
            Self::Frame(rect, _) => vec![&mut rect.min, &mut rect.max],
            Self::Note(text) => vec![&mut text.centre],
        };
        points.into_iter().for_each(|at| *at = *at + by);
    }

    /// The room that it takes, in several pieces.
    pub fn extents(&self, symbols: &[Symbol]) -> Vec<Rect> {
        match self {
            Self::Symbol(Instance { part, unit, pose, reference, value }) => {
                vec![
                    pose.apply_to_rect(symbols[*part].units[*unit].bounds()),
                    reference.bounds(),
                    value.bounds(),
                ]
            }
            _ => self.marks(symbols).iter().map(|(_, mark)| mark.bounds()).collect(),
        }
    }

    pub fn marks(&self, symbols: &[Symbol]) -> Vec<(Ink, Mark)> {
        let all_in = |ink: Ink, marks: Vec<Mark>| marks.into_iter().map(|mark| (ink, mark)).collect();
        match self {
            Self::Symbol(instance) => instance.marks(&symbols[instance.part]),
            Self::Supply(supply) => {
                vec![
                    (Ink::Symbol, supply.body().posed(supply.pose())),
                    (Ink::Field, Mark::Text(supply.text())),
                ]
            }
            Self::Wire(ends) | Self::BusEntry(ends) => vec![(Ink::Wire, Mark::Line(ends.into()))],
            Self::Bus(ends) => vec![(Ink::Bus, Mark::Line(ends.into()))],
            Self::Junction(at) => {
                vec![(Ink::Wire, Mark::Body(crate::electronics::drawing::arc(*at, 400, 0, 360)))]
            }
            Self::Open(at) => {
                let strokes =
                    [point(600, 600), point(600, -600)].map(|arm| Mark::Line(vec![*at - arm, *at + arm]));
                all_in(Ink::Label, strokes.into())
            }
            Self::Label(label) => all_in(Ink::Label, label.marks()),
            Self::Note(text) => vec![(Ink::Frame, Mark::Text(text.clone()))],
            Self::Frame(rect, title) => {
                all_in(Ink::Frame, vec![Mark::Line(rect.outline()), Mark::Text(frame_title(*rect, title))])
            }
        }
    }
}

pub fn frame_title(frame: Rect, title: &str) -> Text {
    Text::beyond(title, frame.min + point(GRID / 2, GRID), RIGHT, TITLE)
}

impl Instance {
    fn marks(&self, symbol: &Symbol) -> Vec<(Ink, Mark)> {
        let unit = &symbol.units[self.unit];
        let pins = unit.pins.iter().filter(|pin| pin.pin_type != PinType::NoConnect);
        let own = unit.body.iter().cloned().chain(pins.flat_map(|pin| pin_marks(symbol, pin)));
        let fields = [&self.reference, &self.value].map(|text| (Ink::Field, Mark::Text(text.clone())));
        own.map(|mark| (Ink::Symbol, mark.posed(self.pose))).chain(fields).collect()
    }
}

fn pin_marks(symbol: &Symbol, pin: &SymbolPin) -> Vec<Mark> {
    const NUMBER: i32 = 1000;
    let root = pin.end - pin.outwards * pin.length;
    let mut marks = vec![Mark::Line(vec![pin.end, root])];
    if symbol.shows_pin_numbers {
        let is_upright = pin.outwards.y != 0;
        let centre =
            Rect::around([pin.end, root]).centre() + if is_upright { LEFT } else { UP } * (NUMBER * 9 / 10);
        marks.push(Mark::Text(Text { is_upright, ..Text::new(pin.number.to_string(), centre, NUMBER) }));
    }
    if symbol.shows_pin_names {
        let name = Text::beyond(
            pin.name.trim_start_matches('/'),
            root - pin.outwards * 500,
            pin.outwards * -1,
            TEXT,
        );
        let Rect { min, max } = name.bounds();
        marks.extend(
            pin.name.starts_with('/').then(|| Mark::line([[min.x, min.y - 150], [max.x, min.y - 150]])),
        );
        marks.push(Mark::Text(name));
    }
    marks
}

impl Supply {
    pub fn name(self) -> &'static str {
        if self.is_ground { "GND" } else { "VCC" }
    }

    /// Unturned, ground hangs down and the supply stands up.
    pub fn body(self) -> Mark {
        if self.is_ground {
            Mark::line([[0, 0], [0, 1200], [1000, 1200], [0, 2300], [-1000, 1200], [0, 1200]])
        } else {
            Mark::line([[0, 0], [0, -2300], [-700, -1200], [0, -2300], [700, -1200]])
        }
    }

    pub fn pose(self) -> Pose {
        let unturned = if self.is_ground { DOWN } else { UP };
        let turns = (0..4).find(|&turns| Pose::turned(turns).apply(unturned) == self.outwards);
        Pose::new(self.at, turns.unwrap_or(0))
    }

    pub fn text(self) -> Text {
        let distance = if self.outwards.y == 0 { GRID + 2 * TEXT } else { GRID + TEXT * 3 / 4 };
        Text::new(self.name(), self.at + self.outwards * distance, TEXT)
    }
}

impl Label {
    fn marks(&self) -> Vec<Mark> {
        if !self.is_global {
            return vec![Mark::Text(Text::beyond(
                &self.name,
                self.at + UP * (TEXT * 3 / 4),
                self.outwards * -1,
                TEXT,
            ))];
        }
        let text = Text::beyond(&self.name, self.at + self.outwards * 500, self.outwards, TEXT);
        let frame = Rect::centred(text.centre, point(text.width() / 2 + 500, 1100));
        vec![Mark::Line(frame.outline()), Mark::Text(text)]
    }
}
