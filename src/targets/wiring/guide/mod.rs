//! The building guide, a page to take to the bench.

use itertools::Itertools;
use serde_json::{Value, json};

use super::plan::Plan;
use super::{gal_chips, rom_chips, trials};
use crate::base::Result;
use crate::base::text::sha256;
use crate::electronics::case::{Case, WASHERS};
use crate::electronics::catalogue::Mount;
use crate::electronics::checks::Analysis;
use crate::electronics::drawing::{Point, millimetres, point};
use crate::electronics::panels::{Colour, ROTARY_POSITIONS};
use crate::electronics::pcb::{Artwork, Layer};
use crate::electronics::purchases::{self, Estimate, Purchase};
use crate::electronics::schematic::{GRID, PAGE, Schematic};
use crate::electronics::{Board, Chip, Kind, Netlist, Part, Pin};
use crate::formats::{render, svg, wire_list};
use crate::logic::Port;
use crate::logic::chips::Function;
use crate::targets::Unit;
use crate::targets::burning::Burning;
use crate::targets::gal::Programming;

const TEMPLATE: &str =
    concat!(include_str!("about.html"), include_str!("making.html"), include_str!("bench.html"));

/// What the guide of a printed board tells beside the circuit.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub artwork: &'a Artwork,
    pub case: &'a Case,
    pub cost: Estimate,
}

/// It is one file, with its pictures, its style and its script in it.
pub fn page(
    unit: &Unit,
    plan: &Plan,
    analysis: &Analysis,
    schematic: &Schematic,
    layout: Option<Layout>,
) -> Result<String> {
    let Plan { board, record, .. } = plan;
    let (netlist, panel, interface) = (&board.netlist, unit.panel(record.sensing), &unit.spec.interface);
    let is_drawn = |part: &&Part| {
        part.kind.is_chip()
            || part.kind.is_signal_header()
            || layout.is_none() && (part.pins.len() > 2 || part.kind == Kind::PowerHeader)
    };
    let nets = netlist.connections().into_iter().sorted_by_key(|(net, _)| !net.is_rail());
    let wires = nets.map(|(net, pins)| json!({"net": netlist.name(net), "ends": pins.iter().map(|(part, pin)| part.spot(pin)).collect_vec()}));
    let captions = board.panel.captions.iter().filter_map(|(reference, caption)| {
        let kind = netlist.part(reference)?.kind;
        Some([reference.clone(), kind.value(), kind.what().into(), caption.clone()])
    });
    let purchases = purchases::list(netlist, &board.panel, record.printed);
    let values = json!({
        "style": ([include_str!("guide.css"), svg::INK_STYLE].concat()),
        "script": include_str!("guide.js"),
        "design": unit.name,
        "title": panel.title(),
        "key": sha256(&wire_list::write(netlist)),
        "player": panel.picture(board),
        "inputs": ports(&interface.inputs),
        "outputs": ports(&interface.outputs).into_iter().map(|line| (line.clone(), Colour::named_in(&line))).collect_vec(),
        "clocked": interface.is_clocked(),
        "chips": netlist.chips().count(),
        "has": kinds_present(netlist),
        "has_lamps": !board.panel.lamps.is_empty(),
        "magnets": board.panel.magnets,
    "wheel_stop": board.panel.wheel_positions.filter(|&wired| wired < ROTARY_POSITIONS),
        "settling_ns": analysis.settling_ns,
        "supply_ma": analysis.supply_ma,
        "speed": analysis.speed.filter(|_| interface.is_clocked()).map(|speed| speed.to_string()),
        "flickers": flickers(netlist),
        "notes": board.panel.notes,
        "captions": captions.collect_vec(),
        "states": board.panel.states.iter().collect_vec(),
        "pages": pages(schematic)?,
        "printed": layout.map(|layout| printed(panel.title(), netlist, record.mount(), layout)).transpose()?,
        "parts": purchases.iter().map(purchase).collect_vec(),
        "burning": rom_chips(netlist, &board.panel)?.first().map(|chip| burning(unit, board, chip)),
        "gals": board.panel.gals.iter().zip(Programming::of_all(&unit.name, &gal_chips(netlist, &board.panel)?)).collect_vec(),
        "drawings": netlist.parts.iter().filter(is_drawn).sorted_by_key(|part| !part.kind.is_chip()).map(|part| drawing(netlist, part)).collect_vec(),
        "wires": wires.collect_vec(),
        "trials": trials::trials(unit, &*panel, board)?,
    });
    render("guide.html", TEMPLATE, &values)
}

/// Which of the parts are there that need a word of their own.
fn kinds_present(netlist: &Netlist) -> Value {
    let has = |is_it: fn(Kind) -> bool| netlist.parts.iter().any(|part| is_it(part.kind));
    json!({
        "button": has(|kind| kind == Kind::Button),
        "dial": has(|kind| kind == Kind::Thumbwheel),
        "network": has(|kind| matches!(kind, Kind::Network(_))),
        "rotary": has(|kind| kind == Kind::Rotary),
        "sensor": has(|kind| kind == Kind::Sensor),
        "toggle": has(Kind::is_toggle),
        "usb": has(|kind| kind == Kind::Usb),
    })
}

fn purchase(purchase: &Purchase) -> Value {
    json!({
        "quantity": purchase.quantity,
        "part": purchase.part,
        "references": purchase.references,
        "description": purchase.description,
        "product": purchase.product.as_ref().map(|product| format!("{} {}", product.manufacturer, product.mpn)),
        "is_assembled": purchase.is_assembled(),
    })
}

/// Each page of the schematic, with the windows on it that are printed one to a page.
fn pages(schematic: &Schematic) -> Result<Vec<Value>> {
    /// A page may be shrunk until its labels have 5 points.
    const LARGEST: Point = point(PAGE.x * 6 / 5, PAGE.y * 6 / 5);
    /// Neighbouring windows share so much, so that no label is only seen cut.
    const OVERLAP: i32 = 10 * GRID;
    let spans = |length: i32, largest: i32| {
        let count = ((length - OVERLAP).max(1) as u32).div_ceil((largest - OVERLAP) as u32) as i32;
        let step = (length - OVERLAP) / count;
        (0..count).map(move |index| (index * step, step + OVERLAP))
    };
    let pages = schematic.pages.iter().map(|page| {
        let windows = itertools::iproduct!(spans(page.size.y, LARGEST.y), spans(page.size.x, LARGEST.x));
        Ok(json!({
            "size": page.size,
            "inks": svg::inks(&page.elements, &schematic.symbols, Vec::new())?,
            "windows": windows.map(|((y, height), (x, width))| [x, y, width, height]).collect_vec(),
        }))
    });
    pages.collect()
}

/// Whether a ROM reaches a header, by itself or through a buffer.
fn flickers(netlist: &Netlist) -> bool {
    let pins = netlist.pins_by_net();
    let on_net = |pin: &Pin| pin.net.into_iter().flat_map(|net| &pins[net.index()]).map(|&(part, _)| part);
    let mut outputs = netlist.drivers().filter(|(part, ..)| matches!(part.kind, Kind::Rom(_)));
    outputs.any(|(_, pin, _)| {
        on_net(pin).any(|part| part.kind.is_driven_header() || part.kind.function() == Some(Function::Buffer))
    })
}

fn printed(
    title: &str,
    netlist: &Netlist,
    mount: Mount,
    Layout { artwork, case, cost }: Layout,
) -> Result<Value> {
    let sides: Vec<String> =
        Layer::BOTH.into_iter().map(|side| svg::board_to_tap(title, netlist, artwork, side)).try_collect()?;
    Ok(json!({
           "size": ([artwork.size.x, artwork.size.y].map(|length| format!("{:.1}", millimetres(length)))),
           "sides": sides,
           "is_smd": mount == Mount::Smd,
           "cost": cost.to_string(),
           "spacers": case.spacers,
           "screw_mm": case.screw_mm,
    "washers": WASHERS,
    "foot_rings": case.foot_rings,
    "sheet": svg::case_sheet_mm(case),
       }))
}

/// The signals of some ports, each port on a line.
fn ports(ports: &[Port]) -> Vec<String> {
    let lines = ports.iter().map(|port| match port.width {
        1 => port.label(0),
        width => format!("{} to {}", port.label(width - 1), port.label(0)),
    });
    lines.collect()
}

fn burning(unit: &Unit, board: &Board, chip: &'static Chip) -> Value {
    let burns =
        board.panel.roms.iter().zip(Burning::new(&unit.name, chip, &board.images).images).collect_vec();
    json!({"chip": chip.name, "burns": burns, "cautions": chip.cautions(), "read": chip.read_command("dump.bin")})
}

/// A part from above, row by row. A chip's pins run down the left side and up the right.
fn drawing(netlist: &Netlist, part: &Part) -> Value {
    let pins = part
        .pins
        .iter()
        .map(|pin| json!({"number": pin.number, "name": pin.name, "net": netlist.name_on(pin)}))
        .collect_vec();
    let (left, right) = pins.split_at(if part.kind.is_chip() { pins.len() / 2 } else { pins.len() });
    let rows = left.iter().zip(right.iter().rev().map(Some).chain(std::iter::repeat(None)));
    json!({"reference": part.reference, "part": part.kind.to_string(), "is_chip": part.kind.is_chip(), "rows": rows.collect_vec()})
}
