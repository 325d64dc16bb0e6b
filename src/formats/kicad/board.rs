//! The board, and the library of its footprints.

use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::Itertools;
use lexpr::{Value, sexp};

use super::sexpr::{extended, list, print};
use super::symbols::pin_name;
use super::{LIBRARY, Project, at, paper, plain, unit_uuid, uuid, xy};
use crate::electronics::drawing::{Mark, Point, Pose, Text, millimetres, point};
use crate::electronics::pcb::footprint::{Footprint, Pad};
use crate::electronics::pcb::{CORNER, Layer, MOUNTING_DRILL, Placed, SILK_WIDTH, VIA};
use crate::electronics::schematic::element::Element;

/// Where the board's corner lies on the page.
const ORIGIN: Point = point(25_400, 25_400);
const HOLE: &str = "Mounting_hole";
pub fn write(project: &Project) -> String {
    let artwork = project.artwork;
    let names = project.net_names();
    let mut nets: IndexSet<String> = IndexSet::from([String::new()]);
    let mut number = |name: &str| nets.insert_full(name.into()).0 as u64;
    let sheets = project.elements().filter_map(|(sheet, element)| match element {
        Element::Symbol(instance) if instance.unit == 0 => Some((instance.part, sheet)),
        _ => None,
    });
    let sheets: HashMap<usize, usize> = sheets.collect();
    let mut body = Vec::new();
    for Placed { part: index, footprint, pose } in &artwork.parts {
        let part = &project.netlist.parts[*index];
        let pose = pose.within(Pose::at(ORIGIN));
        let path = sexp! {(path ,(project.symbol_path(sheets[index], &unit_uuid(&part.reference, 0))))};
        let inside = contents(footprint, &part.kind.value(), pose, |pin| {
            let name =
                part.net(pin).map_or_else(|| open_net(project, *index, pin), |net| names[&net].clone());
            Some(sexp! {(net ,(number(&name)) ,name)})
        });
        body.push(extended(
            placed(&footprint.name, &part.reference, pose),
            itertools::chain!([path], inside),
        ));
    }
    for (index, place) in (1..).zip(artwork.mounting_holes()) {
        let reference = format!("H{index}");
        body.push(extended(placed(HOLE, &reference, Pose::at(ORIGIN + place)), hole_contents(&reference)));
    }
    for legend in &artwork.legends {
        match legend.posed(Pose::at(ORIGIN)) {
            Mark::Line(points) | Mark::Body(points) => {
                body.extend(lines("gr_line", &points, "F.SilkS", SILK_WIDTH))
            }
            Mark::Text(text) if text.words.is_empty() => {}
            Mark::Text(text) => body.push(lettering(sexp!((gr_text)), &text, Pose::default(), "F.SilkS")),
        }
    }
    body.extend(lines(
        "gr_line",
        &Pose::at(ORIGIN).apply_to_rect(artwork.outline()).outline(),
        "Edge.Cuts",
        100,
    ));
    for track in &artwork.tracks {
        let [start, end] = track.ends.map(|end| ORIGIN + end);
        let layer = if track.layer == Layer::Front { "F.Cu" } else { "B.Cu" };
        let (width, net) = (millimetres(track.width), number(&names[&track.net]));
        body.push(sexp!((
            segment,
            (xy("start", start)),
            (xy("end", end))(width, width)(layer, layer)(net, net)
        )));
    }
    for (place, net) in &artwork.vias {
        let [size, drill] = [VIA.copper, VIA.drill].map(millimetres);
        body.push(sexp! {(via ,(xy("at", ORIGIN + *place)) (size ,size) (drill ,drill) (layers "F.Cu" "B.Cu") (net ,(number(&names[net]))))});
    }
    let head = sexp!((kicad_pcb (version 20211014) (generator ,(Value::symbol(LIBRARY))) (general (thickness 1.6))
        ,(paper(artwork.size + ORIGIN * 3)) ,(project.title_block())
        (layers (0 "F.Cu" signal) (31 "B.Cu" signal) (36 "B.SilkS" user) (37 "F.SilkS" user) (38 "B.Mask" user) (39 "F.Mask" user)
            (44 "Edge.Cuts" user) (46 "B.CrtYd" user) (47 "F.CrtYd" user) (48 "B.Fab" user) (49 "F.Fab" user))
        (setup (pad_to_mask_clearance 0))));
    let nets = (0u64..).zip(nets).map(|(number, name)| sexp! {(net ,number ,name)});
    print(&extended(head, nets.chain(body)))
}

pub fn library(project: &Project) -> Vec<(String, String)> {
    let footprints =
        project.artwork.parts.iter().map(|placed| &placed.footprint).unique_by(|footprint| &footprint.name);
    let insides = footprints.map(|footprint| {
        let mut blank = footprint.clone();
        blank.reference.words = "REF**".into();
        (&*footprint.name, contents(&blank, &footprint.name, Pose::default(), |_| None))
    });
    let files = insides.chain([(HOLE, hole_contents("REF**"))]).map(|(name, inside)| {
        let head =
            sexp! {(footprint ,name (version 20211014) (generator ,(Value::symbol(LIBRARY))) (layer "F.Cu"))};
        (format!("{LIBRARY}.pretty/{name}.kicad_mod"), print(&extended(head, inside)))
    });
    files.collect()
}

/// The name that KiCad gives to the net of a pin that is left open.
fn open_net(project: &Project, part: usize, number: usize) -> String {
    let pins = project.schematic.symbols[part].units.iter().flat_map(|unit| &unit.pins);
    let named = pins.filter(|pin| pin.number == number && !pin.name.is_empty());
    let name: String = named.map(|pin| format!("-{}", pin_name(pin).replace('/', "{slash}"))).collect();
    format!("unconnected-({}{name}-Pad{number})", project.netlist.parts[part].reference)
}

fn placed(footprint: &str, reference: &str, pose: Pose) -> Value {
    let id = uuid(format_args!("footprint {reference}"));
    sexp! {(footprint ,(format!("{LIBRARY}:{footprint}")) (layer "F.Cu") (tstamp ,id) ,(at(pose.at, pose.degrees())))}
}

/// A footprint's texts, lines and pads. KiCad takes their places relative to the footprint, but their angles relative to the board.
/// `net_of` gives the `net` entry of a pin.
fn contents(
    footprint: &Footprint,
    value: &str,
    pose: Pose,
    mut net_of: impl FnMut(usize) -> Option<Value>,
) -> Vec<Value> {
    let value_layer = if footprint.value.is_some() { "F.SilkS" } else { "F.Fab" };
    let value =
        Text { words: value.into(), ..footprint.value.as_ref().unwrap_or(&footprint.reference).clone() };
    let mut items = vec![
        sexp!((attr through_hole)),
        lettering(sexp!((fp_text reference)), &footprint.reference, pose, "F.SilkS"),
        lettering(sexp!((fp_text value)), &value, pose, value_layer),
    ];
    for mark in &footprint.silk {
        if let Mark::Line(points) = mark {
            items.extend(lines("fp_line", points, "F.SilkS", SILK_WIDTH));
        }
    }
    // Neighbours' courtyards may touch, which KiCad would count as an overlap.
    items.extend(lines("fp_line", &footprint.courtyard.grown(-30).outline(), "F.CrtYd", 50));
    for &Pad { pin, at: place, size, is_square } in &footprint.pads {
        let shape = Value::symbol(if is_square { "rect" } else { "circle" });
        let [copper, drill] = [size.copper, size.drill].map(millimetres);
        let pad = sexp!((pad ,(pin.iter().join("")) thru_hole ,shape ,(at(place, pose.degrees())) (size ,copper ,copper) (drill ,drill)
            (layers "*.Cu" "*.Mask")));
        items.push(extended(pad, pin.and_then(&mut net_of)));
    }
    items
}

fn hole_contents(reference: &str) -> Vec<Value> {
    let field = |head: Value, words: &str| {
        lettering(head, &Text::new(words, Point::default(), 1000), Pose::default(), "F.Fab")
    };
    let (drill, radius) = (millimetres(MOUNTING_DRILL), millimetres(CORNER / 2 - 300));
    vec![
        sexp!((attr board_only exclude_from_pos_files exclude_from_bom)),
        field(sexp!((fp_text reference)), reference),
        field(sexp!((fp_text value)), HOLE),
        sexp! {(fp_circle (center 0 0) (end ,radius 0) (layer "F.CrtYd") (width 0.05) (fill none))},
        sexp! {(pad "" np_thru_hole circle (at 0 0) (size ,drill ,drill) (drill ,drill) (layers "*.Cu" "*.Mask"))},
    ]
}

/// The list `head` with a text. KiCad's letters are narrowed, so that they keep within the room of ours.
fn lettering(head: Value, text: &Text, pose: Pose, layer: &str) -> Value {
    let degrees = if text.posed(pose).is_upright { 90 } else { 0 };
    let size = xy("size", point(text.height, text.height * 85 / 100));
    let effects = sexp! {(effects (font ,size (thickness ,(millimetres(SILK_WIDTH)))))};
    extended(head, [plain(&text.words).into(), at(text.centre, degrees), sexp! {(layer ,layer)}, effects])
}

fn lines(kind: &str, points: &[Point], layer: &str, width: i32) -> Vec<Value> {
    let line = |(&a, &b): (&Point, &Point)| {
        list(
            kind,
            [xy("start", a), xy("end", b), sexp! {(layer ,layer)}, sexp! {(width ,(millimetres(width)))}],
        )
    };
    points.iter().tuple_windows().map(line).collect()
}
