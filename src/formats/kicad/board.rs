//! The board, and the library of its footprints.

use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::Itertools;
use lexpr::{Value, sexp};

use super::sexpr::{extended, list, print};
use super::symbols::pin_name;
use super::{LIBRARY, Project, at, paper, plain, unit_uuid, uuid, xy};
use crate::electronics::Net;
use crate::electronics::drawing::{Mark, Point, Pose, Rect, Text, millimetres, point};
use crate::electronics::pcb::footprint::{Footprint, Pad, Reach};
use crate::electronics::pcb::pour::{NARROWEST_POUR, POUR_EDGE_GAP, POUR_GAP, POUR_SCREW_GAP, SPOKE_WIDTH};
use crate::electronics::pcb::{CORNER, Layer, MOUNTING_DRILL, Placed, SILK_WIDTH, VIA};
use crate::electronics::schematic::element::Element;
use crate::formats::fabrication::ORIGIN;

const HOLE: &str = "Mounting_hole";

/// How KiCad stores a footprint. Its origin is the middle of its pads. On the back it is mirrored from top to bottom, and
/// then turned as seen from the front.
#[derive(Clone, Copy)]
struct Stance {
    pose: Pose,
    centre: Point,
}

impl Stance {
    fn side(self) -> Layer {
        Layer::Front.posed(self.pose)
    }

    fn degrees(self) -> u32 {
        if self.pose.is_flipped { (540 - self.pose.degrees()) % 360 } else { self.pose.degrees() }
    }

    /// A point of the footprint, as the file has it.
    fn stored(self, at: Point) -> Point {
        let Point { x, y } = at - self.centre;
        point(x, if self.pose.is_flipped { -y } else { y })
    }
}

/// KiCad's name for a layer of one side, such as `B.SilkS`.
fn layer_name(side: Layer, kind: &str) -> String {
    format!("{}.{kind}", if side == Layer::Front { 'F' } else { 'B' })
}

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
        let stance = Stance { pose: pose.within(Pose::at(ORIGIN)), centre: footprint.centre() };
        let path = sexp! {(path ,(project.symbol_path(sheets[index], &unit_uuid(&part.reference, 0))))};
        let inside = contents(footprint, &part.kind.value(), stance, |pin| {
            let name =
                part.net(pin).map_or_else(|| open_net(project, *index, pin), |net| names[&net].clone());
            Some(sexp! {(net ,(number(&name)) ,name)})
        });
        body.push(extended(
            placed(&footprint.name, &part.reference, stance),
            itertools::chain!([path], inside),
        ));
    }
    for (index, place) in (1..).zip(artwork.mounting_holes()) {
        let reference = format!("H{index}");
        let stance = Stance { pose: Pose::at(ORIGIN + place), centre: Point::default() };
        body.push(extended(placed(HOLE, &reference, stance), hole_contents(&reference)));
    }
    for legend in &artwork.legends {
        match legend.posed(Pose::at(ORIGIN)) {
            Mark::Line(points) | Mark::Body(points) => {
                body.extend(lines("gr_line", &points, "F.SilkS", SILK_WIDTH))
            }
            Mark::Text(text) if text.words.trim().is_empty() => {}
            Mark::Text(text) => body.push(lettering(sexp!((gr_text)), &text, "F.SilkS")),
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
        let layer = layer_name(track.layer, "Cu");
        let (width, net) = (millimetres(track.width), number(&names[&track.net]));
        body.push(sexp! {(segment ,(xy("start", start)) ,(xy("end", end)) (width ,width) (layer ,layer) (net ,net))});
    }
    for (place, net) in &artwork.vias {
        let [size, drill] = [VIA.copper, VIA.drill].map(millimetres);
        body.push(sexp! {(via ,(xy("at", ORIGIN + *place)) (size ,size) (drill ,drill) (layers "F.Cu" "B.Cu") (net ,(number(&names[net]))))});
    }
    let ground = number(&names[&Net::GND]);
    body.extend(
        Layer::BOTH.map(|layer| zone(layer, ground, artwork.outline(), &artwork.pours[layer as usize])),
    );
    let head = sexp!((kicad_pcb (version 20211014) (generator ,(Value::symbol(LIBRARY))) (general (thickness 1.6))
        ,(paper(artwork.size + ORIGIN * 3)) ,(project.title_block())
        (layers (0 "F.Cu" signal) (31 "B.Cu" signal) (34 "B.Paste" user) (35 "F.Paste" user) (36 "B.SilkS" user) (37 "F.SilkS" user) (38 "B.Mask" user) (39 "F.Mask" user)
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
        (
            &*footprint.name,
            contents(
                &blank,
                &footprint.name,
                Stance { pose: Pose::default(), centre: footprint.centre() },
                |_| None,
            ),
        )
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

/// The ground of one side, with its fill, since `kicad-cli` does not fill zones. `net` is the number of its net.
fn zone(layer: Layer, net: u64, board: Rect, fills: &[Vec<Point>]) -> Value {
    let (name, id) = (layer_name(layer, "Cu"), uuid(format_args!("zone {layer:?}")));
    let points = |points: &[Point]| list("pts", points.iter().map(|&at| xy("xy", ORIGIN + at)));
    let [gap, narrowest, spoke] = [POUR_GAP, NARROWEST_POUR, SPOKE_WIDTH].map(millimetres);
    // A zone that the user adds has priority 0, and KiCad forbids two of one priority to overlap.
    let head = sexp! {(zone (net ,net) (net_name "GND") (layer ,(&*name)) (tstamp ,id) (hatch edge 0.5) (priority 1)
    (connect_pads (clearance ,gap)) (min_thickness ,narrowest) (filled_areas_thickness no)
    (fill yes (thermal_gap ,gap) (thermal_bridge_width ,spoke))
    (polygon ,(points(&board.grown(-POUR_EDGE_GAP).outline()[..4]))))};
    extended(head, fills.iter().map(|fill| sexp! {(filled_polygon (layer ,(&*name)) ,(points(fill)))}))
}

fn placed(footprint: &str, reference: &str, stance: Stance) -> Value {
    let (id, layer) = (uuid(format_args!("footprint {reference}")), layer_name(stance.side(), "Cu"));
    sexp! {(footprint ,(format!("{LIBRARY}:{footprint}")) (layer ,layer) (tstamp ,id) ,(at(stance.pose.apply(stance.centre), stance.degrees())))}
}

/// A footprint's texts, lines and pads. KiCad takes their places relative to the footprint, but their angles relative to the board.
/// `net_of` gives the `net` entry of a pin.
fn contents(
    footprint: &Footprint,
    value: &str,
    stance: Stance,
    mut net_of: impl FnMut(usize) -> Option<Value>,
) -> Vec<Value> {
    let [silk, fab, courtyard] = ["SilkS", "Fab", "CrtYd"].map(|kind| layer_name(stance.side(), kind));
    let stored = |text: &Text| Text { centre: stance.stored(text.centre), ..text.posed(stance.pose) };
    let is_surface = footprint.pads[0].drill().is_none();
    let mut items = vec![
        if is_surface { sexp!((attr smd)) } else { sexp!((attr through_hole)) },
        lettering(sexp!((fp_text reference)), &stored(&footprint.reference), &silk),
    ];
    // The value must be the schematic's. Where the board shows a shorter word, that is a text of its own.
    let shown = stored(&footprint.value);
    let is_shortened = shown.words != value;
    items.push(lettering(
        sexp!((fp_text value)),
        &Text { words: value.into(), ..shown.clone() },
        if is_shortened { &fab } else { &silk },
    ));
    items.extend(is_shortened.then(|| lettering(sexp!((fp_text user)), &shown, &silk)));
    let drawn = |points: &[Point], layer: &str, width: i32| {
        lines("fp_line", &points.iter().map(|&at| stance.stored(at)).collect_vec(), layer, width)
    };
    for mark in &footprint.silk {
        if let Mark::Line(points) = mark {
            items.extend(drawn(points, &silk, SILK_WIDTH));
        }
    }
    // Neighbours' courtyards may touch, which KiCad would count as an overlap.
    items.extend(drawn(&footprint.courtyard.grown(-30).outline(), &courtyard, 50));
    items.extend(footprint.pads.iter().map(|own| extended(pad(own, stance), own.pin.and_then(&mut net_of))));
    items
}

fn pad(&Pad { pin, at: place, size, is_round, reach, .. }: &Pad, stance: Stance) -> Value {
    let (kind, rest) = match reach {
        Reach::Through { drill } => {
            ("thru_hole", vec![sexp! {(drill ,(millimetres(drill)))}, sexp!((layers "*.Cu" "*.Mask"))])
        }
        Reach::Surface(_) => (
            "smd",
            vec![list("layers", ["Cu", "Paste", "Mask"].map(|kind| layer_name(stance.side(), kind).into()))],
        ),
    };
    let [kind, shape] = [kind, if is_round { "circle" } else { "rect" }].map(Value::symbol);
    extended(
        list(
            "pad",
            [
                pin.iter().join("").into(),
                kind,
                shape,
                at(stance.stored(place), stance.degrees()),
                xy("size", size),
            ],
        ),
        rest,
    )
}

fn hole_contents(reference: &str) -> Vec<Value> {
    let field =
        |head: Value, words: &str| lettering(head, &Text::new(words, Point::default(), 1000), "F.Fab");
    let [drill, radius, gap] = [MOUNTING_DRILL, CORNER / 2 - 300, POUR_SCREW_GAP].map(millimetres);
    vec![
        sexp!((attr board_only exclude_from_pos_files exclude_from_bom)),
        field(sexp!((fp_text reference)), reference),
        field(sexp!((fp_text value)), HOLE),
        sexp! {(fp_circle (center 0 0) (end ,radius 0) (layer "F.CrtYd") (width 0.05) (fill none))},
        sexp! {(pad "" np_thru_hole circle (at 0 0) (size ,drill ,drill) (drill ,drill) (layers "*.Cu" "*.Mask") (clearance ,gap))},
    ]
}

/// The list `head` with a text. KiCad's letters are narrowed, so that they keep within the room of ours.
fn lettering(head: Value, text: &Text, layer: &str) -> Value {
    let degrees = if text.is_upright { 90 } else { 0 };
    let size = xy("size", point(text.height, text.height * 85 / 100));
    let effects = sexp! {(effects (font ,size (thickness ,(millimetres(SILK_WIDTH)))))};
    let effects = extended(effects, layer.starts_with('B').then(|| sexp!((justify mirror))));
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
