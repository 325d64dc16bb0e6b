//! What the builder takes to the bench: the wire list, the parts list, the KiCad netlist and the guide.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Kind, Part, Plan, Schematic};
use crate::error::Result;
use crate::targets::rom;
use crate::tools::folder::Files;
use crate::tools::{csv, render, sha256};

const BOM_COLUMNS: [&str; 5] = ["quantity", "part", "refs", "description", "footprint"];

pub fn documents(design: &str, plan: &Plan, settling_ns: u32) -> Result<Files> {
    let mut files = rom::files(design, &plan.images);
    files.insert("wiring.csv".into(), plan.schematic.to_csv());
    files.insert("bom.csv".into(), csv(BOM_COLUMNS, parts_list(&plan.schematic)));
    files.insert(format!("{design}.net"), kicad(design, &plan.schematic).into());
    files.insert("guide.html".into(), guide(design, plan, settling_ns)?.into());
    Ok(files)
}

/// One row for each kind of part, chips first, then one for each size of socket.
fn parts_list(schematic: &Schematic) -> Vec<[String; 5]> {
    let row = |name: String, parts: &[&Part], what: &str| {
        let references = parts.iter().map(|part| &part.reference).join(" ");
        [parts.len().to_string(), name, references, what.into(), parts[0].kind.footprint(parts[0].pins.len())]
    };
    let kinds = schematic
        .parts
        .iter()
        .into_group_map_by(|part| (!part.kind.is_chip(), part.kind.name(), part.pins.len()));
    let kinds = kinds
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0))
        .map(|((_, name, _), parts)| row(name, &parts, parts[0].kind.what()));
    let sockets = schematic
        .chips()
        .into_group_map_by(|part| part.pins.len())
        .into_iter()
        .sorted_by_key(|&(pins, _)| pins);
    let width = |pins: usize| match pins {
        ..24 => "300 mil",
        24 => "600 mil; the chip is also made in 300 mil, so measure yours",
        _ => "600 mil",
    };
    kinds.chain(sockets.map(|(pins, parts)| row(format!("DIP-{pins} socket"), &parts, width(pins)))).collect()
}

/// KiCad's netlist, version E. Every name in it is a plain identifier, so none needs escaping.
fn kicad(design: &str, schematic: &Schematic) -> String {
    let mut text = format!(
        "(export (version \"E\")\n  (design (source \"{design}\") (tool \"ludogate\"))\n  (components"
    );
    for (at, Part { reference, kind, pins }) in schematic.parts.iter().enumerate() {
        let name = kind.name();
        let value = name.strip_prefix("resistor ").or(name.strip_prefix("capacitor ")).unwrap_or(&name);
        text += &format!(
            "\n    (comp (ref \"{reference}\") (value \"{value}\") (footprint \"{}\")",
            kind.footprint(pins.len())
        );
        text += &format!("\n      (tstamps \"00000000-0000-4000-8000-{:012x}\"))", at + 1);
    }
    text += ")\n  (nets";
    for (code, (net, pins)) in (1..).zip(schematic.nets()) {
        text += &format!("\n    (net (code \"{code}\") (name \"{net}\")");
        text.extend(pins.iter().map(|(part, pin)| {
            format!("\n      (node (ref \"{}\") (pin \"{}\"))", part.reference, pin.number)
        }));
        text += ")";
    }
    text + "))\n"
}

fn guide(design: &str, plan: &Plan, settling_ns: u32) -> Result<String> {
    let schematic = &plan.schematic;
    let drawn = schematic.parts.iter().filter(|part| part.pins.len() > 2 || part.kind == Kind::PowerHeader);
    let drawing = |part: &Part| {
        let (count, dual) = (part.pins.len(), part.kind.is_chip());
        let rows = if dual { count / 2 } else { count };
        // Pins run down the left side and up the right.
        let pins = part.pins.iter().map(|pin| {
            let left = pin.number <= rows;
            json!({"number": pin.number, "name": pin.name, "net": pin.net, "left": left, "row": if left { pin.number } else { count + 1 - pin.number }})
        });
        json!({"reference": part.reference, "part": part.kind.name(), "chip": dual, "rows": rows, "pins": pins.collect_vec()})
    };
    let wire = |(net, pins): (&str, Vec<(&Part, _)>)| json!({"net": net, "ends": pins.iter().map(|&(part, pin)| part.spot(pin)).collect_vec()});
    let burn = |(reference, stem, image): (&String, String, &Vec<u8>)| match schematic.part(reference)?.kind {
        Kind::Rom(chip) => Some(
            json!({"reference": reference, "command": chip.burn_command(&format!("{stem}.bin")), "sha256": sha256(image)}),
        ),
        _ => None,
    };
    let burns = itertools::izip!(&plan.panel.roms, rom::stems(design, plan.images.len()), &plan.images)
        .filter_map(burn);
    let (rails, signals): (Vec<_>, Vec<_>) =
        schematic.nets().into_iter().partition(|(net, _)| super::is_rail(net));
    let values: Value = json!({
        "design": design,
        "chips": schematic.chips().count(),
        "settling_ns": settling_ns,
        "notes": plan.notes,
        "parts": parts_list(schematic),
        "burns": burns.collect_vec(),
        "drawings": drawn.sorted_by_key(|part| !part.kind.is_chip()).map(drawing).collect_vec(),
        "wires": rails.into_iter().chain(signals).map(wire).collect_vec(),
        "trials": plan.trials,
    });
    render("guide.html", include_str!("guide.html"), &values)
}
