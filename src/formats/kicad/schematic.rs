//! The sheets of a schematic.

use itertools::Itertools;
use lexpr::{Value, sexp};

use super::sexpr::{extended, list, print};
use super::symbols::{definitions, effects, hidden_if, property};
use super::{LIBRARY, Project, at, paper, plain, unit_uuid, uuid, xy};
use crate::electronics::drawing::{LEFT, Point, Pose, Text, millimetres, point};
use crate::electronics::schematic::GRID;
use crate::electronics::schematic::element::{Element, Label, frame_title};

/// A symbol as it stands on a sheet.
struct Placement {
    library_name: String,
    id: String,
    unit: usize,
    pose: Pose,
    /// Its reference, without the letter of its unit.
    reference: Text,
    value: Text,
    /// `None` for a power symbol.
    footprint: Option<String>,
}

pub fn files(project: &Project) -> Vec<(String, String)> {
    let mut files = Vec::new();
    let mut instances = Vec::new();
    let mut supplies = 0;
    for (sheet, elements) in project.schematic.sheets.iter().enumerate() {
        let mut body =
            vec![list("lib_symbols", definitions(project, elements.iter(), &format!("{LIBRARY}:")))];
        for (index, element) in elements.iter().enumerate() {
            let id = uuid(format_args!("element {sheet} {index}"));
            match placement(project, element, &id, &mut supplies) {
                Some(placement) => {
                    instances.push(placement.instance(&project.symbol_path(sheet, &placement.id)));
                    body.push(placement.symbol());
                }
                None => body.extend(graphic(element, &id)),
            }
        }
        files.push((format!("{}-{}.kicad_sch", project.name, sheet + 1), body));
    }
    let mut pages = vec![sexp!((path "/" (page "1")))];
    let mut root = Vec::new();
    for (sheet, (file, _)) in files.iter().enumerate() {
        if let Some(name) = project.sheet_name(sheet) {
            pages.push(sexp! {(path ,(format!("/{}", uuid(&name))) (page ,((sheet + 2).to_string())))});
            root.extend(sheet_box(project, sheet, &name, file));
        }
    }
    if files.len() == 1 {
        root = files.remove(0).1;
    }
    root.extend([list("sheet_instances", pages), list("symbol_instances", instances)]);
    files.push((format!("{}.kicad_sch", project.name), root));
    let whole = files.into_iter().map(|(name, body)| {
        let head = sexp!((kicad_sch (version 20211123) (generator ,(Value::symbol(LIBRARY))) (uuid ,(uuid(&name)))
            ,(paper(project.schematic.paper)) ,(project.title_block())));
        (name, print(&extended(head, body)))
    });
    whole.collect()
}

/// `supplies` counts the power symbols, since each needs a reference of its own.
fn placement(project: &Project, element: &Element, id: &str, supplies: &mut usize) -> Option<Placement> {
    match element {
        Element::Symbol(instance) => {
            let reference = &project.netlist.parts[instance.part].reference;
            Some(Placement {
                library_name: project.schematic.symbols[instance.part].name.clone(),
                id: unit_uuid(reference, instance.unit),
                unit: instance.unit + 1,
                pose: instance.pose,
                reference: Text { words: reference.clone(), ..instance.reference.clone() },
                value: instance.value.clone(),
                footprint: Some(format!("{LIBRARY}:{}", project.artwork.parts[instance.part].footprint.name)),
            })
        }
        Element::Supply(supply) => {
            *supplies += 1;
            Some(Placement {
                library_name: supply.name().into(),
                id: id.into(),
                unit: 1,
                pose: supply.pose(),
                reference: Text { words: format!("#PWR0{supplies}"), ..supply.text() },
                value: supply.text(),
                footprint: None,
            })
        }
        _ => None,
    }
}

impl Placement {
    fn symbol(&self) -> Value {
        let Self { library_name, id, unit, pose, reference, value, footprint } = self;
        // A field turns with its symbol, so that of a sideways one is turned back.
        let degrees = if pose.is_sideways() { 90 } else { 0 };
        sexp!((symbol (lib_id ,(format!("{LIBRARY}:{library_name}"))) ,(at(pose.at, pose.degrees())) (unit ,(*unit as u64))
            (in_bom yes) (on_board yes) (uuid ,(&**id))
            ,(property(0, "Reference", &plain(&reference.words), at(reference.centre, degrees), hidden_if(footprint.is_none())))
            ,(property(1, "Value", &plain(&value.words), at(value.centre, degrees), None))
            ,(property(2, "Footprint", footprint.as_deref().unwrap_or(""), at(value.centre, degrees), hidden_if(true)))))
    }

    fn instance(&self, path: &str) -> Value {
        let [reference, value, footprint] =
            [&self.reference.words, &self.value.words, self.footprint.as_deref().unwrap_or("")].map(plain);
        sexp! {(path ,path (reference ,reference) (unit ,(self.unit as u64)) (value ,value) (footprint ,footprint))}
    }
}

fn stroke() -> Value {
    sexp!((stroke (width 0) (type default) (color 0 0 0 0)))
}

fn line(kind: &str, ends: [Point; 2]) -> Value {
    list(kind, [list("pts", ends.map(|end| xy("xy", end))), stroke()])
}

fn identified(item: Value, id: &str) -> Value {
    extended(item, [sexp! {(uuid ,id)}])
}

/// Anything but a symbol.
fn graphic(element: &Element, id: &str) -> Vec<Value> {
    let item = match element {
        Element::Wire(ends) => line("wire", *ends),
        Element::Bus(ends) => line("bus", *ends),
        Element::BusEntry([from, to]) => {
            list("bus_entry", [xy("at", *from), xy("size", *to - *from), stroke()])
        }
        Element::Junction(place) => sexp! {(junction ,(xy("at", *place)) (diameter 0) (color 0 0 0 0))},
        Element::Open(place) => list("no_connect", [xy("at", *place)]),
        Element::Label(own) => label(own),
        Element::Note(text) => {
            return vec![note(&text.words, text.centre + LEFT * (text.width() / 2), text.height, id)];
        }
        Element::Frame(rect, title) => {
            let sides = rect.outline().into_iter().tuple_windows();
            let sides =
                sides.map(|(a, b)| identified(line("polyline", [a, b]), &uuid(format_args!("{id} {a:?}"))));
            let title = frame_title(*rect, title);
            return sides
                .chain([note(&title.words, title.centre + LEFT * (title.width() / 2), title.height, id)])
                .collect();
        }
        Element::Symbol(_) | Element::Supply(_) => return Vec::new(),
    };
    vec![identified(item, id)]
}

fn note(words: &str, start: Point, height: i32, id: &str) -> Value {
    let size = millimetres(height);
    sexp! {(text ,(plain(words)) ,(at(start, 0)) (effects (font (size ,size ,size)) (justify left)) (uuid ,id))}
}

/// A local label lies back over its wire, and a global one beyond it.
fn label(Label { name, at: place, outwards, is_global }: &Label) -> Value {
    let (degrees, side) = if (*outwards == LEFT) == *is_global { (180, "right") } else { (0, "left") };
    let (name, place, side) = (plain(name), at(*place, degrees), Value::symbol(side));
    if *is_global {
        sexp! {(global_label ,name (shape passive) ,place ,(effects(Some(sexp! {(justify ,side)}))))}
    } else {
        sexp! {(label ,name ,place ,(effects(Some(sexp! {(justify ,side bottom)}))))}
    }
}

/// On the root, the box that leads to a sheet, with the titles of its blocks.
fn sheet_box(project: &Project, sheet: usize, name: &str, file: &str) -> Vec<Value> {
    const IN_A_ROW: usize = 6;
    const MOST_TITLES: usize = 10;
    let size = point(30, 14) * GRID;
    let corner = point(8 + 34 * (sheet % IN_A_ROW) as i32, 10 + 20 * (sheet / IN_A_ROW) as i32) * GRID;
    let titles = project.schematic.sheets[sheet].iter().filter_map(|element| match element {
        Element::Frame(_, title) => Some(title),
        _ => None,
    });
    let notes = (1..).zip(titles.take(MOST_TITLES)).map(|(row, title)| {
        note(title, corner + point(GRID, row * 3000), 1500, &uuid(format_args!("{name} {row}")))
    });
    let frame = sexp!((sheet ,(xy("at", corner)) ,(xy("size", size)) ,(stroke()) (fill (color 0 0 0 0)) (uuid ,(uuid(name)))
        ,(property(0, "Sheet name", name, at(corner, 0), Some(sexp!((justify left bottom)))))
        ,(property(1, "Sheet file", &plain(file), at(corner + point(0, size.y + 500), 0), Some(sexp!((justify left top)))))));
    std::iter::once(frame).chain(notes).collect()
}
