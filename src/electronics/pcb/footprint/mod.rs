//! The footprint of each part, as seen from the side that it stands on.

mod controls;
mod surface;
mod through;

use super::{CELL, LETTER, Layer};
use crate::electronics::catalogue::Mount;
use crate::electronics::drawing::{LEFT, Mark, Point, Pose, RIGHT, Rect, Text, point};
use crate::electronics::{Kind, Part};

/// The distance between the pins of a chip or a header.
pub const PITCH: i32 = 2 * CELL;

#[derive(Clone)]
pub struct Footprint {
    pub name: String,
    /// The pads of the pins, from pin 1 on, and then the pads of any legs that only hold the part.
    pub pads: Vec<Pad>,
    /// The outline and the marks on the silkscreen.
    pub silk: Vec<Mark>,
    /// The room that the part's body takes.
    pub courtyard: Rect,
    pub reference: Text,
    /// Its value, or a shorter word where that is a long name.
    pub value: Text,
    /// How far its body stands above the board, without any lever or shaft.
    pub height: i32,
    /// The hole in the case through which it is seen, heard or worked.
    pub opening: Option<Opening>,
    /// The quarter turns at which JLCPCB's library has a part that lies as it is drawn here.
    pub jlc_turns: u8,
}

#[derive(Clone, Copy)]
pub enum Opening {
    /// In the middle of the courtyard.
    Round {
        diameter: i32,
    },
    Slot(Rect),
}

#[derive(Clone, Copy)]
pub struct Pad {
    /// `None` for a leg that only holds the part.
    pub pin: Option<usize>,
    pub at: Point,
    pub size: Point,
    pub is_round: bool,
    pub reach: Reach,
    /// The point of the routing grid that tracks come to. If that is not its centre, a short lead joins the two.
    pub anchor: Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Through { drill: i32 },
    Surface(Layer),
}

/// A round pad with its hole.
#[derive(Clone, Copy)]
pub struct Eye {
    pub copper: i32,
    pub drill: i32,
}

const THIN_LEAD: Eye = Eye { copper: 1600, drill: 800 };
/// These have the most copper that lets a track pass between two pins.
const THICK_LEAD: Eye = Eye { copper: 1700, drill: 1000 };
const BLADE: Eye = Eye { copper: 1700, drill: 1100 };

impl Pad {
    fn through(at: Point, Eye { copper, drill }: Eye) -> Self {
        Self {
            pin: None,
            at,
            size: point(copper, copper),
            is_round: true,
            reach: Reach::Through { drill },
            anchor: at.snapped(CELL),
        }
    }

    fn surface(at: Point, size: Point) -> Self {
        Self {
            pin: None,
            at,
            size,
            is_round: false,
            reach: Reach::Surface(Layer::Front),
            anchor: at.snapped(CELL),
        }
    }

    pub fn drill(self) -> Option<i32> {
        if let Reach::Through { drill } = self.reach { Some(drill) } else { None }
    }

    pub fn is_on(self, layer: Layer) -> bool {
        self.reach != Reach::Surface(layer.other())
    }

    pub fn bounds(self) -> Rect {
        Rect::centred(self.at, point(self.size.x / 2, self.size.y / 2))
    }

    pub fn posed(self, pose: Pose) -> Self {
        Self {
            at: pose.apply(self.at),
            anchor: pose.apply(self.anchor),
            size: if pose.is_sideways() { self.size.transposed() } else { self.size },
            reach: match self.reach {
                Reach::Surface(layer) => Reach::Surface(layer.posed(pose)),
                through => through,
            },
            ..self
        }
    }
}

impl Footprint {
    /// A part that has no surface-mount form keeps its legs.
    pub fn of(part: &Part, mount: Mount) -> Self {
        let surface = surface::of(part).filter(|_| mount == Mount::Smd);
        surface.unwrap_or_else(|| match part.kind {
            Kind::Logic(_) | Kind::Rom(_) | Kind::Gal(_) | Kind::Comparators => through::dip(part),
            Kind::Resistor { .. } => through::resistor(part),
            Kind::Network(_) => through::network(part),
            Kind::Diode | Kind::Rectifier => through::diode(part),
            Kind::Capacitor { .. } => through::capacitor(part),
            Kind::Electrolytic { .. } => through::electrolytic(part),
            Kind::Fuse { milliamps } => through::fuse(part, milliamps),
            Kind::Usb => surface::usb(part),
            Kind::Led => controls::led(part),
            Kind::Sensor => controls::sensor(part),
            Kind::Sounder => controls::sounder(part),
            Kind::Button => controls::button(part),
            Kind::Switch | Kind::CentreOff | Kind::PowerSwitch => controls::toggle(part),
            Kind::Rotary => controls::rotary(part),
            Kind::Thumbwheel => controls::dial(part),
            Kind::InputHeader | Kind::OutputHeader | Kind::BusHeader | Kind::PowerHeader => {
                controls::header(part)
            }
        })
    }

    /// The first of the `pads` are those of the part's pins. Both texts are on the origin.
    fn new(
        part: &Part,
        name: impl Into<String>,
        pads: impl IntoIterator<Item = Pad>,
        courtyard: Rect,
        height: i32,
    ) -> Self {
        let pads = (1..).zip(pads).map(|(pin, pad)| Pad { pin: part.pin(pin).map(|_| pin), ..pad });
        Self {
            name: name.into(),
            pads: pads.collect(),
            silk: Vec::new(),
            courtyard,
            reference: Text::new(&part.reference, Point::default(), LETTER),
            value: Text::new(part.kind.value(), Point::default(), LETTER),
            height,
            opening: None,
            jlc_turns: 0,
        }
    }

    fn drawn(self, silk: impl IntoIterator<Item = Mark>) -> Self {
        Self { silk: silk.into_iter().collect(), ..self }
    }

    fn opened(self, opening: Opening) -> Self {
        Self { opening: Some(opening), ..self }
    }

    fn with_square_first_pad(mut self) -> Self {
        self.pads[0].is_round = false;
        self
    }

    fn called(mut self, value: &str) -> Self {
        self.value.words = value.into();
        self
    }

    fn with_texts_at(mut self, reference: Point, value: Point) -> Self {
        (self.reference.centre, self.value.centre) = (reference, value);
        self
    }

    /// The two texts share a line above the courtyard.
    fn with_texts_above(self) -> Self {
        let middle = point(self.courtyard.centre().x, self.courtyard.min.y - LETTER * 3 / 5);
        let [reference, value] =
            [self.reference.width(), self.value.width()].map(|width| width / 2 + LETTER / 4);
        self.with_texts_at(middle + LEFT * value, middle + RIGHT * reference)
    }

    /// The two texts run along a chip, between its rows of pads.
    fn with_texts_along(mut self, apart: i32) -> Self {
        (self.reference.is_upright, self.value.is_upright) = (true, true);
        let centre = self.centre();
        self.with_texts_at(centre + LEFT * (apart / 2), centre + RIGHT * (apart / 2))
    }

    /// The middle of its pads, by which a machine places it.
    pub fn centre(&self) -> Point {
        Rect::around(self.pads.iter().map(|pad| pad.at)).centre()
    }

    pub fn has_holes(&self) -> bool {
        self.pads.iter().any(|pad| pad.drill().is_some())
    }

    pub fn texts(&self) -> [&Text; 2] {
        [&self.reference, &self.value]
    }

    /// The courtyard with the texts.
    pub fn bounds(&self) -> Rect {
        Rect::union(self.texts().map(Text::bounds).into_iter().chain([self.courtyard]))
    }
}

/// A rectangle around the origin.
fn around(half_x: i32, half_y: i32) -> Rect {
    Rect::centred(Point::default(), point(half_x, half_y))
}

fn outline(half_x: i32, half_y: i32) -> Mark {
    Mark::Line(around(half_x, half_y).outline())
}

/// Holes in a row, `pitch` apart and centred on the origin.
fn row(count: usize, pitch: i32, eye: Eye) -> impl Iterator<Item = Pad> {
    let count = count as i32;
    (0..count).map(move |index| Pad::through(point(index * pitch - (count - 1) * pitch / 2, 0), eye))
}

/// The places of a chip's pins, which run down the left side from the origin and up the right.
fn two_rows(count: usize, pitch: i32, width: i32) -> impl Iterator<Item = Point> {
    let count = count as i32;
    (0..count).map(move |index| {
        if index < count / 2 { point(0, index * pitch) } else { point(width, (count - 1 - index) * pitch) }
    })
}

fn plus_sign(centre: Point) -> [Mark; 2] {
    [point(400, 0), point(0, 400)].map(|arm| Mark::Line(vec![centre - arm, centre + arm]))
}
