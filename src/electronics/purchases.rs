//! What must be bought for a board, who fits it, and what all that costs.

use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::catalogue::{self, Library, Mount, Product};
use super::drawing::{Point, millimetres};
use super::panels::{Colour, Panel};
use super::pcb::footprint::Footprint;
use super::{Kind, Netlist, Part, case};

/// What is known of a board that is printed, beside its circuit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Printed {
    pub mount: Mount,
    /// The length of the four screws that hold its case together.
    pub screw_mm: u32,
}

/// One row of a parts list.
pub struct Purchase {
    pub quantity: usize,
    pub part: String,
    pub references: Vec<String>,
    pub description: String,
    pub footprint: String,
    pub product: Option<Product>,
}

/// What one board costs to make, roughly, in US dollars.
#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    /// Makers sell no fewer than five.
    pub five_boards_usd: f64,
    pub parts_usd: f64,
    pub assembly_usd: f64,
    /// The rows of the parts list that have no price.
    pub unpriced_rows: usize,
}

impl Purchase {
    /// Whether the board's maker fits it.
    pub fn is_assembled(&self) -> bool {
        self.product.as_ref().is_some_and(|product| product.library.is_some())
    }

    fn sundry(quantity: usize, part: &str, description: &str) -> Self {
        let product = catalogue::find(part, Mount::Through);
        Self {
            quantity,
            part: part.into(),
            references: Vec::new(),
            description: description.into(),
            footprint: String::new(),
            product,
        }
    }
}

/// What the catalogue calls a part.
fn catalogue_name(part: &Part, panel: &Panel) -> String {
    match part.kind {
        Kind::Led => format!("LED {}", panel.colour(&part.reference)),
        kind if kind.is_signal_header() || kind == Kind::PowerHeader => "header".into(),
        kind => kind.to_string(),
    }
}

/// The surface-mount product that the maker fits for a part, if any. A part that LCSC is not known to sell keeps its legs.
pub fn surface_product(part: &Part, panel: &Panel, mount: Mount) -> Option<Product> {
    // A game's lamps must reach through its lid, and lamps of two sizes would look odd.
    let needs_legs = part.kind == Kind::Led
        && (panel.has_playing_side() || panel.lamps.iter().any(|lamp| lamp.colour != Colour::Red));
    catalogue::find(&catalogue_name(part, panel), Mount::Smd).filter(|_| mount == Mount::Smd && !needs_legs)
}

/// One row for each kind of part, chips first, then one for each size of socket, then the sundries.
pub fn list(netlist: &Netlist, panel: &Panel, printed: Option<Printed>) -> Vec<Purchase> {
    let mount = printed.map_or(Mount::Through, |printed| printed.mount);
    let kinds = netlist.parts.iter().into_group_map_by(|part| {
        (!part.kind.is_chip(), part.kind.to_string(), catalogue_name(part, panel), part.pins.len())
    });
    let kinds =
        kinds.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, parts)| of_parts(&parts, panel, mount));
    let socketed = netlist.chips().filter(|chip| surface_product(chip, panel, mount).is_none());
    let sizes = socketed.into_group_map_by(|chip| (chip.pins.len(), chip.kind.is_wide()));
    let sockets =
        sizes.into_iter().sorted_by_key(|&(size, _)| size).map(|(_, chips)| of_sockets(&chips, mount));
    itertools::chain!(kinds, sockets, sundries(netlist, panel, printed)).collect()
}

/// The `parts` are all alike.
fn of_parts(parts: &[&Part], panel: &Panel, mount: Mount) -> Purchase {
    let Part { kind, pins, reference, .. } = parts[0];
    let surface = surface_product(parts[0], panel, mount);
    let description = match (kind, surface.is_some()) {
        (Kind::Led, true) => format!("{}, {}", panel.colour(reference), kind.what()),
        (Kind::Led, false) => format!("{}, 5 mm, {}", panel.colour(reference), kind.what()),
        (Kind::Rectifier, true) => "Schottky diode; on the surface, an SS34 stands for it".into(),
        (Kind::Resistor { .. }, true) => "0.1 W, 1 %".into(),
        _ if kind.is_signal_header() || *kind == Kind::PowerHeader => {
            format!("{}; break {} off a strip", kind.what(), pins.len())
        }
        _ => kind.what().into(),
    };
    Purchase {
        quantity: parts.len(),
        part: kind.to_string(),
        references: parts.iter().map(|part| part.reference.clone()).collect(),
        description,
        footprint: if surface.is_some() {
            Footprint::of(parts[0], Mount::Smd).name
        } else {
            kind.footprint(pins.len())
        },
        product: surface.or_else(|| catalogue::find(&catalogue_name(parts[0], panel), Mount::Through)),
    }
}

/// The `chips` are all of one size.
fn of_sockets(chips: &[&Part], mount: Mount) -> Purchase {
    let (kind, pins) = (chips[0].kind, chips[0].pins.len());
    let description = match (pins, kind.is_wide()) {
        (_, false) => "300 mil",
        (24, true) => "600 mil; a 74HCT154 is also made in 300 mil, so measure yours",
        (_, true) => "600 mil",
    };
    let name = format!("DIP-{pins} {}socket", if kind.is_wide() { "wide " } else { "" });
    Purchase {
        quantity: chips.len(),
        part: format!("DIP-{pins} socket"),
        references: chips.iter().map(|chip| chip.reference.clone()).collect(),
        description: description.into(),
        footprint: kind.footprint(pins),
        product: catalogue::find(&name, mount).or_else(|| catalogue::find(&name, Mount::Through)),
    }
}

/// What is needed beside the parts of the circuit.
fn sundries(netlist: &Netlist, panel: &Panel, printed: Option<Printed>) -> Vec<Purchase> {
    let of_kind = |kind: Kind| netlist.parts.iter().filter(move |part| part.kind == kind);
    let magnets = panel.magnets.iter().sum::<usize>();
    // A folder from before the magnets were counted has one for each sensor.
    let magnets = if magnets > 0 { magnets } else { of_kind(Kind::Sensor).count() };
    let mut sundries = vec![Purchase::sundry(
        magnets,
        "magnet",
        "neodymium disc, 10 x 2 mm, N35 or stronger, with its poles on its faces",
    )];
    sundries.extend(match printed {
        Some(Printed { screw_mm, .. }) => vec![
            Purchase::sundry(4, &format!("screw M3x{screw_mm}"), "pan head, for the case"),
            Purchase::sundry(4, "nut M3", "for the case"),
            Purchase::sundry(4 * case::WASHERS, "washer M3", "7 mm across and 0.5 mm thick, for the case"),
        ],
        None => vec![
            Purchase::sundry(1, "board and wire", "perfboard or breadboards and solid wire"),
            Purchase::sundry(
                of_kind(Kind::InputHeader).map(|header| header.pins.len()).sum(),
                "jumper wire",
                "to set the input header by hand",
            ),
            Purchase::sundry(of_kind(Kind::Rotary).count(), "knob", "for the wheel, with no pointer"),
        ],
    });
    sundries.retain(|sundry| sundry.quantity > 0);
    sundries
}

/// The references of the parts that the maker fits.
pub fn assembled(purchases: &[Purchase]) -> HashSet<&str> {
    purchases
        .iter()
        .filter(|purchase| purchase.is_assembled())
        .flat_map(|purchase| &purchase.references)
        .map(String::as_str)
        .collect()
}

impl Estimate {
    pub const BASIS: &str = "The prices of boards up to 100 x 100 mm and of assembly are from one JLCPCB quote of October 2026. \
        Those of larger boards and of the parts are our own rough figures. Shipping, tax, the case and the tools are left out.";

    pub fn new(purchases: &[Purchase], netlist: &Netlist, size: Point) -> Self {
        const SMALL_BOARDS_USD: f64 = 2.0;
        const LARGE_BOARDS_USD: f64 = 4.0;
        const USD_A_SQUARE_MM: f64 = 0.0005;
        const SETUP_AND_STENCIL_USD: f64 = 8.18 + 1.53;
        const JOINT_USD: f64 = 0.0016;
        const EXTENDED_PART_USD: f64 = 3.07;
        let [width, height] = [size.x, size.y].map(millimetres);
        let five_boards_usd = if width.max(height) <= 100.0 {
            SMALL_BOARDS_USD
        } else {
            LARGE_BOARDS_USD + width * height * USD_A_SQUARE_MM
        };
        let products =
            || purchases.iter().filter_map(|purchase| Some((purchase.quantity, purchase.product.as_ref()?)));
        let joints: usize = assembled(purchases)
            .into_iter()
            .filter_map(|reference| netlist.part(reference))
            .map(|part| part.pins.len())
            .sum();
        let extended = products().filter(|(_, product)| product.library == Some(Library::Extended)).count();
        let assembly_usd = if joints == 0 {
            0.0
        } else {
            SETUP_AND_STENCIL_USD + joints as f64 * JOINT_USD + extended as f64 * EXTENDED_PART_USD
        };
        Self {
            five_boards_usd: five_boards_usd.ceil(),
            parts_usd: products()
                .map(|(quantity, product)| quantity as f64 * product.usd)
                .sum::<f64>()
                .ceil(),
            assembly_usd: assembly_usd.ceil(),
            unpriced_rows: purchases.len() - products().count(),
        }
    }

    pub fn total_usd(self) -> f64 {
        self.five_boards_usd + self.parts_usd + self.assembly_usd
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { five_boards_usd, parts_usd, assembly_usd, unpriced_rows } = *self;
        write!(out, "One costs about ${}: ${five_boards_usd} for five bare boards", self.total_usd())?;
        if assembly_usd > 0.0 {
            write!(out, ", ${assembly_usd} for assembly")?;
        }
        write!(out, " and ${parts_usd} for parts")?;
        if unpriced_rows > 0 {
            write!(out, ", without the {unpriced_rows} whose mpn is empty in bom.csv")?;
        }
        write!(out, ". {}", Self::BASIS)
    }
}
