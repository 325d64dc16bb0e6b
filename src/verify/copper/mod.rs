//! The circuit that a board's Gerber and drill files make, found from their geometry alone. Nothing here knows how a board
//! is placed or routed.

mod conductors;
mod defect;
mod difference;
mod geometry;
mod legs;
mod placement;
mod pours;
mod printing;
mod rules;

use indexmap::IndexMap;
use itertools::Itertools;

pub use difference::difference;
pub use legs::{Seat, Seating};
pub use placement::Assembly;

use crate::base::{Error, Result};
use crate::electronics::drawing::{Point, Rect};
use crate::electronics::{Net, Netlist};
use crate::formats::fabrication::Fabrication;
use crate::formats::kicad::drawing::Drawing;
use conductors::Conductors;
use defect::{Defect, Defects, Flaw};
use legs::Leg;

/// The diameter of an M3 screw, in micrometres.
const SCREW_DIAMETER: i32 = 3000;
/// There is one in each corner.
const SCREW_HOLES: usize = 4;

/// What a board is held against.
pub struct Expected<'a> {
    /// The parts, and how they should be joined.
    pub listed: &'a Netlist,
    pub seating: &'a Seating,
    /// The drawing that it was plotted from, if the user has edited that. It then says where the parts are.
    pub drawing: Option<&'a Drawing>,
    pub assembly: Option<Assembly<'a>>,
}

/// What a sound board has been found to be.
pub struct Found {
    /// The parts, joined as the copper joins them.
    pub netlist: Netlist,
    /// The longest way from a chip through its capacitor and back.
    pub longest_loop: i32,
    /// The parts that are no longer where they were laid out.
    pub moved: Vec<String>,
}

/// Fails with every defect if the copper does not join the parts as is expected, or if the board cannot be made.
pub fn circuit(
    mut board: Fabrication,
    Expected { listed, seating: laid_out, drawing, assembly }: Expected,
) -> Result<Found> {
    let corner = bounds(&board).min;
    board.shift(corner * -1);
    let conductors = Conductors::new(&board);
    let (seating, mut defects) =
        drawing.map_or_else(|| (laid_out.clone(), Vec::new()), |drawing| laid_out.moved_to(&drawing.parts));
    let legs = legs::fit(&board, &conductors, &seating, listed, &mut defects)?;
    defects.extend(shorts(&conductors, &legs, listed));
    defects.extend(opens(&conductors, &legs, listed));
    defects.extend(rules::defects(&board, &conductors, &legs));
    defects.extend(printing::stencil(&board, &legs, &seating, listed, assembly.is_some()));
    let found = board.holes.iter().filter(|hole| !hole.is_plated && hole.diameter >= SCREW_DIAMETER).count();
    let needed = drawing.map_or(SCREW_HOLES, |drawing| drawing.screw_holes.len());
    defects.extend((found < needed).then(|| Flaw::ScrewHoles { found, needed }.at(Point::default())));
    require_none(defects)?;

    // These faults would only be echoes of the ones above.
    let (mut defects, loops) = rayon::join(
        || pours::necks(&board, &conductors, &legs, listed),
        || pours::loops(&conductors, &legs, listed),
    );
    defects.extend(pours::islands(&conductors, &legs));
    defects.extend(
        assembly.iter().flat_map(|assembly| placement::defects(assembly, corner, &legs, &seating, listed)),
    );
    // Earlier releases promised nothing of the loops or of the silkscreen.
    if !laid_out.seats.is_empty() {
        defects.extend(loops.iter().filter_map(pours::Loop::defect));
        defects.extend(printing::inked(&board, &legs));
        defects.extend(printing::unmarked(&board, &seating));
    }
    require_none(defects)?;

    let has_moved = |(reference, sites): &(&String, &Vec<Point>)| {
        sites
            .iter()
            .zip(&laid_out.sites[*reference])
            .take(2)
            .any(|(a, b)| a.steps_to(*b) > conductors::PIN_PLAY)
    };
    Ok(Found {
        netlist: as_joined(&conductors, &legs, listed),
        longest_loop: loops.iter().map(|own| own.length).max().unwrap_or(0),
        moved: seating.sites.iter().filter(has_moved).map(|(reference, _)| reference.clone()).collect(),
    })
}

fn require_none(defects: Vec<Defect>) -> Result<()> {
    if defects.is_empty() {
        Ok(())
    } else {
        Err(Error::fault(Defects(defects.into_iter().unique_by(ToString::to_string).collect())))
    }
}

/// The parts of `listed`, with their pins joined as the copper joins them. Each island of copper takes the net name
/// of its first leg.
fn as_joined(conductors: &Conductors, legs: &[Leg], listed: &Netlist) -> Netlist {
    let mut made = listed.clone();
    made.parts.iter_mut().flat_map(|part| &mut part.pins).for_each(|pin| pin.net = None);
    for joined in by_island(conductors, legs.iter()).values() {
        for leg in joined {
            if let Some(pin) = made.parts[leg.part].pins.get_mut(leg.pin) {
                pin.net = joined[0].net;
            }
        }
    }
    made
}

fn bounds(board: &Fabrication) -> Rect {
    Rect::around(board.outline.iter().flat_map(|figure| figure.points.iter().copied()))
}

fn by_island<'a>(
    conductors: &Conductors,
    legs: impl Iterator<Item = &'a Leg>,
) -> IndexMap<usize, Vec<&'a Leg>> {
    let mut islands: IndexMap<usize, Vec<&Leg>> = IndexMap::new();
    legs.for_each(|leg| islands.entry(conductors.islands[leg.piece]).or_default().push(leg));
    islands
}

fn shorts(conductors: &Conductors, legs: &[Leg], listed: &Netlist) -> Vec<Defect> {
    let mut defects = Vec::new();
    for joined in by_island(conductors, legs.iter()).into_values() {
        let name = |leg: &Leg| leg.net.map_or(leg.name.clone(), |net| listed.name(net).into());
        let mut nets =
            joined.into_iter().map(|leg| (name(leg), leg.piece)).into_group_map().into_iter().sorted();
        if let Some([(first, mut own), (second, mut other)]) = nets.next_array() {
            if first == listed.name(Net::GND) {
                std::mem::swap(&mut own, &mut other);
            }
            defects.push(Flaw::Short(first, second).at(conductors.bridge_between([&own, &other])));
        }
    }
    defects
}

fn opens(conductors: &Conductors, legs: &[Leg], listed: &Netlist) -> Vec<Defect> {
    let nets = legs.iter().filter_map(|leg| Some((leg.net?, leg))).into_group_map();
    let broken = nets.into_iter().sorted_by_key(|&(net, _)| net).filter_map(|(net, legs)| {
        let [first, second] =
            by_island(conductors, legs.into_iter()).values().map(|joined| joined[0]).next_array()?;
        let flaw =
            Flaw::Open { net: listed.name(net).into(), pin: first.name.clone(), other: second.name.clone() };
        Some(flaw.at(conductors.break_between([first.piece, second.piece])))
    });
    broken.collect()
}
