//! The zip that a board maker takes: Gerber layers and Excellon drill files. In them, y runs up.

pub mod excellon;
pub mod gerber;
mod write;

use std::io::{Cursor, Read};

use crate::base::{Error, Result, invalid, require};
use crate::electronics::drawing::Point;

pub use write::zip;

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

impl Fabrication {
    pub fn shift(&mut self, by: Point) {
        let figures = self.copper.iter_mut().chain(&mut self.bare).chain([&mut self.outline]).flatten();
        let points = figures
            .flat_map(|figure| &mut figure.points)
            .chain(self.holes.iter_mut().map(|hole| &mut hole.at));
        points.for_each(|at| *at = *at + by);
    }
}

/// A layer that is checked: what it is, the endings by which makers know it, and how it may describe itself.
struct Role(&'static str, &'static [&'static str], &'static str);

const ROLES: [Role; 5] = [
    Role("front copper layer", &[".gtl"], "Copper,L1,Top"),
    Role("back copper layer", &[".gbl"], "Copper,L2,Bot"),
    Role("front solder mask", &[".gts"], "Soldermask,Top"),
    Role("back solder mask", &[".gbs"], "Soldermask,Bot"),
    Role("outline", &[".gm1", ".gko", ".gml"], "Profile"),
];
/// The layers that change no copper and no hole, by their endings and by how they describe themselves.
const HARMLESS_ENDINGS: [&str; 4] = [".gto", ".gbo", ".gtp", ".gbp"];
const HARMLESS_FUNCTIONS: [&str; 6] = ["Legend", "Paste", "Glue", "Other", "AssemblyDrawing", "Drillmap"];

/// Whatever a maker might take for copper, an outline or holes is read or refused, whatever its name.
pub fn read(bytes: &[u8]) -> Result<Fabrication> {
    let mut layers: [Vec<Vec<Figure>>; ROLES.len()] = Default::default();
    let mut holes = Vec::new();
    for (name, text) in unzip(bytes)? {
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let function = text.split_once("TF.FileFunction,").map(|(_, rest)| rest);
        let is_harmless = function.map_or(ends_in(&HARMLESS_ENDINGS), |own| {
            HARMLESS_FUNCTIONS.iter().any(|known| own.starts_with(known))
        });
        if let Some(role) = ROLES.iter().position(|role| ends_in(role.1)) {
            layers[role].push(layer(&ROLES[role], function, &text).map_err(|error| error.at(&name))?);
        } else if ends_in(&[".drl"]) || text.lines().any(|line| line.trim() == "M48") {
            holes.extend(excellon::read(&name, &text).map_err(|error| error.at(&name))?);
        } else {
            require!(
                is_harmless || !text.contains("%FS"),
                "{name} is a layer that cannot be checked, but that a maker may use; take it out of the zip"
            );
        }
    }
    if let Some((Role(what, endings, _), found)) =
        ROLES.iter().zip(&layers).find(|(_, found)| found.len() != 1)
    {
        return Err(Error::fault(WrongLayers { what, ending: endings[0], count: found.len() }));
    }
    let [front, back, front_mask, back_mask, outline] = layers.map(|mut found| found.swap_remove(0));
    require!(
        outline.iter().all(|figure| figure.points.len() == 2),
        "the outline has more than lines in it, which cannot be checked"
    );
    Ok(Fabrication { copper: [front, back], bare: [front_mask, back_mask], outline, holes })
}

/// `function` is how the file describes itself, if it does.
fn layer(&Role(what, _, expected): &Role, function: Option<&str>, text: &str) -> Result<Vec<Figure>> {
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
