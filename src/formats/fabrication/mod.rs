//! The zip that a board maker takes: Gerber layers and Excellon drill files. In them, y runs up.

mod apertures;
pub mod excellon;
pub mod gerber;
mod write;

use std::collections::HashMap;
use std::io::{Cursor, Read};

use crate::base::{Error, Result, invalid, require};
use crate::electronics::area::rounded;
use crate::electronics::drawing::{Point, Rect, point};
use gerber::Plot;

pub use write::zip;

/// Where the board's corner lies, in these files and on KiCad's page. What KiCad plots therefore lies where ours does.
pub const ORIGIN: Point = point(25_400, 25_400);
const MOST_UNPACKED: u64 = 256 << 20;
/// No coordinate or size may exceed two metres.
const LONGEST: f64 = 2e6;

/// Everything within `radius` of a point, of a line between two points, or of a polygon with more.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub points: Vec<Point>,
    pub radius: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hole {
    pub at: Point,
    pub diameter: i32,
    pub is_plated: bool,
}

/// What a maker would make of a zip. The front comes before the back.
pub struct Fabrication {
    pub copper: [Vec<Figure>; 2],
    /// The openings in the solder mask.
    pub bare: [Vec<Figure>; 2],
    pub silk: [Vec<Figure>; 2],
    /// The openings in the stencil, if the zip has that layer.
    pub paste: [Option<Vec<Figure>>; 2],
    /// The ends of the lines and arcs that are drawn in the copper.
    pub strokes: [Vec<[Point; 2]>; 2],
    /// The bounds of the pads and vias that are flashed in the copper.
    pub flashes: [Vec<Rect>; 2],
    pub outline: Vec<Figure>,
    pub holes: Vec<Hole>,
}

/// A zip that no maker could make our board from.
#[derive(Debug, thiserror::Error)]
#[error("The zip must hold one {what} ({ending}), but holds {count}.")]
struct WrongLayers {
    what: &'static str,
    ending: &'static str,
    count: usize,
}

impl Figure {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.points.iter().copied()).grown(self.radius)
    }

    /// It strays by at most a few micrometres from a round figure, and only outwards.
    pub fn polygon(&self) -> Vec<Point> {
        if self.radius == 0 {
            self.points.clone()
        } else {
            rounded(&self.points, self.radius, steps_around(self.radius.into()))
        }
    }
}

/// How many straight steps follow a whole circle to within about 2 micrometres.
fn steps_around(radius: f64) -> u32 {
    (1.6 * radius.sqrt()).clamp(8.0, 1024.0) as u32
}

impl Fabrication {
    pub fn shift(&mut self, by: Point) {
        let layers = itertools::chain!(
            &mut self.copper,
            &mut self.bare,
            &mut self.silk,
            self.paste.iter_mut().flatten(),
            [&mut self.outline]
        );
        let points = itertools::chain!(
            layers.flatten().flat_map(|figure| &mut figure.points),
            self.strokes.iter_mut().flatten().flatten(),
            self.flashes.iter_mut().flatten().flat_map(|Rect { min, max }| [min, max]),
            self.holes.iter_mut().map(|hole| &mut hole.at)
        );
        points.for_each(|at| *at = *at + by);
    }
}

/// A layer that is checked: what it is, the endings by which makers know it, and how it may describe itself.
struct Role(&'static str, &'static [&'static str], &'static str);

const ROLES: [Role; 9] = [
    Role("front copper layer", &[".gtl", "f_cu.gbr"], "Copper,L1,Top"),
    Role("back copper layer", &[".gbl", "b_cu.gbr"], "Copper,L2,Bot"),
    Role("front solder mask", &[".gts", "f_mask.gbr"], "Soldermask,Top"),
    Role("back solder mask", &[".gbs", "b_mask.gbr"], "Soldermask,Bot"),
    Role("outline", &[".gm1", ".gko", ".gml", "edge_cuts.gbr"], "Profile"),
    Role("front silkscreen", &[".gto"], "Legend,Top"),
    Role("back silkscreen", &[".gbo"], "Legend,Bot"),
    Role("front stencil", &[".gtp"], "Paste,Top"),
    Role("back stencil", &[".gbp"], "Paste,Bot"),
];
/// So many of the first roles must be in a zip. The rest are optional.
const NEEDED_ROLES: usize = 5;
/// How the layers describe themselves that change nothing on the board.
const HARMLESS_FUNCTIONS: [&str; 4] = ["Glue", "Other", "AssemblyDrawing", "Drillmap"];

/// Whatever a maker might take for a part of the board is read or refused, whatever its name.
pub fn read(bytes: &[u8]) -> Result<Fabrication> {
    let mut layers: [Vec<Plot>; ROLES.len()] = Default::default();
    let mut holes = Vec::new();
    for (name, text) in unzip(bytes)? {
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let function = text.split_once("TF.FileFunction,").map(|(_, rest)| rest);
        let calls_itself = |known: &str| function.is_some_and(|own| own.starts_with(known));
        let by_name = ROLES.iter().position(|role| ends_in(role.1));
        if let Some(role) = by_name.or_else(|| ROLES.iter().position(|role| calls_itself(role.2))) {
            layers[role].push(layer(&ROLES[role], function, &text).map_err(|error| error.at(&name))?);
        } else if ends_in(&[".drl"]) || text.lines().any(|line| line.trim() == "M48") {
            holes.extend(excellon::read(&name, &text).map_err(|error| error.at(&name))?);
        } else {
            require!(
                HARMLESS_FUNCTIONS.into_iter().any(calls_itself) || !text.contains("%FS"),
                "{name} is a layer that cannot be checked, but that a maker may use; take it out of the zip"
            );
        }
    }
    for (index, (Role(what, endings, _), found)) in ROLES.iter().zip(&layers).enumerate() {
        if found.len() > 1 || found.is_empty() && index < NEEDED_ROLES {
            return Err(Error::fault(WrongLayers { what, ending: endings[0], count: found.len() }));
        }
    }
    let mut layers = layers.map(|mut found| found.pop());
    let strokes = [0, 1]
        .map(|side| layers[side].as_mut().map(|plot| std::mem::take(&mut plot.strokes)).unwrap_or_default());
    let flashes = [0, 1]
        .map(|side| layers[side].as_mut().map(|plot| std::mem::take(&mut plot.flashes)).unwrap_or_default());
    // KiCad can put a dot on every layer where a hole will be, which the drill then takes away.
    let drilled: HashMap<Point, i32> = holes.iter().map(|hole| (hole.at, hole.diameter)).collect();
    let is_drill_mark = |figure: &Figure| matches!(figure.points[..], [at] if drilled.get(&at).is_some_and(|&diameter| 2 * figure.radius <= diameter));
    layers.iter_mut().flatten().for_each(|plot| plot.figures.retain(|figure| !is_drill_mark(figure)));
    let [others @ .., front_paste, back_paste] = layers.map(|plot| plot.map(|plot| plot.figures));
    let [front, back, front_mask, back_mask, outline, front_silk, back_silk] =
        others.map(Option::unwrap_or_default);
    require!(
        outline.iter().all(|figure| figure.points.len() == 2),
        "the outline has more than lines and arcs in it, which cannot be checked"
    );
    Ok(Fabrication {
        copper: [front, back],
        bare: [front_mask, back_mask],
        silk: [front_silk, back_silk],
        paste: [front_paste, back_paste],
        strokes,
        flashes,
        outline,
        holes,
    })
}

/// `function` is how the file describes itself, if it does.
fn layer(&Role(what, _, expected): &Role, function: Option<&str>, text: &str) -> Result<Plot> {
    let is_inverted = expected.starts_with("Copper") && text.contains("FilePolarity,Negative");
    require!(
        function.is_none_or(|own| own.starts_with(expected)) && !is_inverted,
        "its name makes it the {what}, but it describes itself otherwise; plot it again"
    );
    gerber::read(text)
}

/// The name and the text of each file.
fn unzip(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let damaged =
        |cause: &dyn std::fmt::Display| invalid!("it is no whole zip file ({cause}); write the folder again");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    let mut files = Vec::new();
    let mut room = MOST_UNPACKED;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        let mut bytes = Vec::new();
        file.take(room).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
        room -= bytes.len() as u64;
        require!(room > 0, "it unpacks to over the limit of 256 MiB");
        // A Mac adds a file of its own beside each.
        if !name.starts_with("__MACOSX") {
            files.push((name, crate::base::text::decode(&bytes).into_owned()));
        }
    }
    Ok(files)
}

/// A number in micrometres, where 1 in the file is `unit` of them.
fn length(number: &str, unit: f64) -> Result<i32> {
    let value = number.parse::<f64>().ok().map(|value| value * unit).filter(|value| value.abs() <= LONGEST);
    value
        .map(|value| value.round() as i32)
        .ok_or_else(|| invalid!("{} is no length on a board", crate::base::text::excerpt(number)))
}

/// A command such as `X10Y-20D01` as its letters, each with the number after it.
fn words(command: &str) -> impl Iterator<Item = (char, &str)> {
    let numbers = command.split(char::is_alphabetic).skip(1);
    command.chars().filter(|letter| letter.is_alphabetic()).zip(numbers)
}
