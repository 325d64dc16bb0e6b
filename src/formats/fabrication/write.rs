//! Writing a board's Gerber and drill files.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::ORIGIN;
use crate::electronics::Netlist;
use crate::electronics::drawing::{Point, millimetres, point};
use crate::electronics::pcb::footprint::Pad;
use crate::electronics::pcb::{Artwork, Layer, MASK_MARGIN, MOUNTING_DRILL, SILK_WIDTH, VIA};

const OUTLINE_WIDTH: i32 = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aperture {
    Round(i32),
    Rectangle(Point),
}

#[derive(Default)]
struct Plot<'a> {
    /// What each aperture draws. A single point is flashed.
    lines: BTreeMap<Aperture, Vec<Vec<Point>>>,
    regions: &'a [Vec<Point>],
}

fn flash(pad: Pad, margin: i32) -> (Aperture, Vec<Point>) {
    let size = pad.size + point(2 * margin, 2 * margin);
    (if pad.is_round { Aperture::Round(size.x) } else { Aperture::Rectangle(size) }, vec![pad.at])
}

/// The copper, the solder mask, the silkscreen and the stencil of one side, each with its file's ending.
fn layers_of(layer: Layer, netlist: &Netlist, artwork: &Artwork) -> [(String, String); 4] {
    let pads = || artwork.pads(netlist).map(|(pad, _)| pad).filter(|pad| pad.is_on(layer));
    let tracks = artwork.tracks.iter().filter(|track| track.layer == layer);
    let copper = Plot { regions: &artwork.pours[layer as usize], ..Plot::default() }
        .with(pads().map(|pad| flash(pad, 0)))
        .with(artwork.vias.iter().map(|&(at, _)| (Aperture::Round(VIA.copper), vec![at])))
        .with(tracks.map(|track| (Aperture::Round(track.width), track.ends.into())));
    let screws =
        artwork.mounting_holes().map(|at| (Aperture::Round(MOUNTING_DRILL + 2 * MASK_MARGIN), vec![at]));
    let mask = Plot::default().with(pads().map(|pad| flash(pad, MASK_MARGIN))).with(screws);
    let silk = Plot::default()
        .with(artwork.silkscreen(layer).into_iter().map(|line| (Aperture::Round(SILK_WIDTH), line)));
    let paste = Plot::default().with(pads().filter(|pad| pad.drill().is_none()).map(|pad| flash(pad, 0)));
    let (letter, number, side) = if layer == Layer::Front { ('t', 1, "Top") } else { ('b', 2, "Bot") };
    [
        ('l', copper, &*format!("Copper,L{number}")),
        ('s', mask, "Soldermask"),
        ('o', silk, "Legend"),
        ('p', paste, "Paste"),
    ]
    .map(|(kind, plot, function)| (format!(".g{letter}{kind}"), plot.gerber(&format!("{function},{side}"))))
}

/// The same board gives the same bytes, since the files bear no date.
pub fn zip(name: &str, netlist: &Netlist, artwork: &Artwork) -> Vec<u8> {
    let outline = Plot::default().with([(Aperture::Round(OUTLINE_WIDTH), artwork.outline().outline())]);
    let pins = artwork.pads(netlist).filter_map(|(pad, _)| Some((pad.drill()?, pad.at)));
    let vias = artwork.vias.iter().map(|&(at, _)| (VIA.drill, at));
    let screws = artwork.mounting_holes().map(|at| (MOUNTING_DRILL, at));
    let files = Layer::BOTH.into_iter().flat_map(|layer| layers_of(layer, netlist, artwork)).chain([
        (".gm1".into(), outline.gerber("Profile,NP")),
        ("-PTH.drl".into(), excellon("Plated,1,2,PTH", pins.chain(vias))),
        ("-NPTH.drl".into(), excellon("NonPlated,1,2,NPTH", screws)),
    ]);
    crate::formats::archive::zip(
        files.map(|(ending, text): (String, String)| (format!("{name}{ending}"), text)),
    )
}

impl Plot<'_> {
    fn with(mut self, lines: impl IntoIterator<Item = (Aperture, Vec<Point>)>) -> Self {
        for (aperture, line) in lines {
            self.lines.entry(aperture).or_default().push(line);
        }
        self
    }

    /// `function` says which layer it is. Attributes stand in comments, which older readers pass over.
    fn gerber(&self, function: &str) -> String {
        /// Lower numbers are commands.
        const FIRST_APERTURE: usize = 10;
        let mut text = format!("G04 #@! TF.FileFunction,{function}*\n%FSLAX46Y46*%\n%MOMM*%\n%LPD*%\nG01*\n");
        for (code, aperture) in (FIRST_APERTURE..).zip(self.lines.keys()) {
            text += &match *aperture {
                Aperture::Round(size) => format!("%ADD{code}C,{:.6}*%\n", millimetres(size)),
                Aperture::Rectangle(size) => {
                    format!("%ADD{code}R,{:.6}X{:.6}*%\n", millimetres(size.x), millimetres(size.y))
                }
            };
        }
        for (code, lines) in (FIRST_APERTURE..).zip(self.lines.values()) {
            text += &format!("D{code}*\n");
            text.extend(lines.iter().map(|line| operations(line)));
        }
        text.extend(
            self.regions
                .iter()
                .map(|region| format!("G36*\n{}G37*\n", operations(&[region, &region[..1]].concat()))),
        );
        text + "M02*\n"
    }
}

/// A flash at one point, or a line through several.
fn operations(line: &[Point]) -> String {
    let operations = line.iter().enumerate().map(|(index, &at)| {
        let code = match (line.len(), index) {
            (1, _) => "D03",
            (_, 0) => "D02",
            _ => "D01",
        };
        // Our format counts in nanometres.
        let at = ORIGIN + at;
        format!("X{}Y{}{code}*\n", i64::from(at.x) * 1000, i64::from(-at.y) * 1000)
    });
    operations.collect()
}

/// A drill file. Each of the `holes` is a diameter and a place.
fn excellon(function: &str, holes: impl IntoIterator<Item = (i32, Point)>) -> String {
    let tools = holes.into_iter().into_group_map().into_iter().sorted().collect_vec();
    let mut text = format!("M48\n; #@! TF.FileFunction,{function}\nFMAT,2\nMETRIC\n");
    for (tool, (diameter, _)) in (1..).zip(&tools) {
        text += &format!("T{tool}C{:.3}\n", millimetres(*diameter));
    }
    text += "%\nG90\nG05\n";
    for (tool, (_, places)) in (1..).zip(&tools) {
        text += &format!("T{tool}\n");
        text.extend(
            places
                .iter()
                .map(|&at| ORIGIN + at)
                .map(|at| format!("X{:.3}Y{:.3}\n", millimetres(at.x), millimetres(-at.y))),
        );
    }
    text + "M30\n"
}
