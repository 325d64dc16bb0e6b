//! Symbols, for the project's library and for the copies that each sheet carries. In a symbol, y runs up.

use std::collections::BTreeMap;

use lexpr::{Value, sexp};

use super::sexpr::{extended, list, print};
use super::{LIBRARY, Project, at, xy};
use crate::electronics::drawing::{DOWN, LEFT, Mark, Point, RIGHT, UP, millimetres, point};
use crate::electronics::schematic::element::{Element, Supply};
use crate::electronics::schematic::symbol::{PinType, Symbol, SymbolPin};

pub fn library(project: &Project) -> String {
    let symbols = definitions(project, project.elements().map(|(_, element)| element), "");
    print(&extended(
        sexp! {(kicad_symbol_lib (version 20211014) (generator ,(Value::symbol(LIBRARY))))},
        symbols,
    ))
}

/// The symbols that some elements use, each with `prefix` before its name.
pub fn definitions<'a>(
    project: &Project,
    elements: impl Iterator<Item = &'a Element>,
    prefix: &str,
) -> Vec<Value> {
    let mut used = BTreeMap::new();
    for element in elements {
        match element {
            Element::Symbol(instance) => {
                let symbol = &project.schematic.symbols[instance.part];
                let letter = project.netlist.parts[instance.part].kind.letter();
                used.entry(&*symbol.name).or_insert_with(|| definition(symbol, letter, prefix));
            }
            Element::Supply(supply) => {
                used.entry(supply.name()).or_insert_with(|| supply_definition(*supply, prefix));
            }
            _ => {}
        }
    }
    used.into_values().collect()
}

/// A pin's name, with a bar over it if it is active low.
pub fn pin_name(pin: &SymbolPin) -> String {
    pin.name.strip_prefix('/').map_or(pin.name.clone(), |name| format!("~{{{name}}}"))
}

/// The usual lettering, with anything `more` that is said of it.
pub fn effects(more: Option<Value>) -> Value {
    extended(sexp!((effects (font (size 1.27 1.27)))), more)
}

pub fn property(number: u32, name: &str, text: &str, place: Value, more: Option<Value>) -> Value {
    sexp! {(property ,name ,text (id ,number) ,place ,(effects(more)))}
}

pub fn hidden_if(condition: bool) -> Option<Value> {
    condition.then(|| Value::symbol("hide"))
}

fn upwards(place: Point) -> Point {
    point(place.x, -place.y)
}

fn definition(symbol: &Symbol, letter: &str, prefix: &str) -> Value {
    let name = &symbol.name;
    let head = extended(
        sexp! {(symbol ,(format!("{prefix}{name}")))},
        (!symbol.shows_pin_numbers).then(|| sexp!((pin_numbers hide))),
    );
    let fields = [
        property(0, "Reference", letter, sexp!((at 0 6.35 0)), None),
        property(1, "Value", name, at(point(0, -6350), 0), None),
    ];
    let units = (1..).zip(&symbol.units).map(|(number, unit): (usize, _)| {
        let parts = unit.body.iter().filter_map(outline).chain(unit.pins.iter().map(pin));
        extended(sexp! {(symbol ,(format!("{name}_{number}_1")))}, parts)
    });
    let settings = [sexp!((pin_names (offset 0.508))), sexp!((in_bom yes)), sexp!((on_board yes))];
    extended(head, itertools::chain!(settings, fields, units))
}

fn supply_definition(supply: Supply, prefix: &str) -> Value {
    let name = supply.name();
    let pin = sexp! {(pin power_in line (at 0 0 90) (length 0) hide (name ,name ,(effects(None))) (number "1" ,(effects(None))))};
    sexp!((symbol ,(format!("{prefix}{name}")) (power) (pin_names (offset 0)) (in_bom yes) (on_board yes)
        ,(property(0, "Reference", "#PWR", sexp!((at 0 0 0)), hidden_if(true)))
        ,(property(1, "Value", name, sexp!((at 0 0 0)), None))
        ,(extended(sexp!((symbol ,(format!("{name}_1_1")))), outline(&supply.body()).into_iter().chain([pin])))))
}

fn outline(mark: &Mark) -> Option<Value> {
    let (points, fill) = match mark {
        Mark::Line(points) => (points, "none"),
        Mark::Body(points) => (points, "background"),
        Mark::Text(_) => return None,
    };
    let points = list("pts", points.iter().map(|&place| xy("xy", upwards(place))));
    Some(
        sexp! {(polyline ,points (stroke (width 0.2) (type default) (color 0 0 0 0)) (fill (type ,(Value::symbol(fill)))))},
    )
}

fn pin(pin: &SymbolPin) -> Value {
    // KiCad's angle is that of the way from a pin's end to the body.
    let degrees = 90 * [LEFT, DOWN, RIGHT, UP].iter().take_while(|&&way| way != pin.outwards).count() as u32;
    let name = if pin.name.is_empty() { "~".into() } else { pin_name(pin) };
    let head = sexp! {(pin ,(Value::symbol(<&str>::from(pin.pin_type))) line ,(at(upwards(pin.end), degrees)) (length ,(millimetres(pin.length))))};
    let labels = [
        sexp! {(name ,name ,(effects(None)))},
        sexp! {(number ,(pin.number.to_string()) (effects (font (size 1 1))))},
    ];
    extended(head, hidden_if(pin.pin_type == PinType::NoConnect).into_iter().chain(labels))
}
