//! A unit as a board: a panel around a core of ROMs or of gates.

use super::{Record, Style, roms};
use crate::base::{Result, Shortage};
use crate::electronics::panels::Socket;
use crate::electronics::{Board, gates};
use crate::host::Host;
use crate::host::yosys::mapping::{self, CHIP_AREA};
use crate::logic::{Circuit, Graph, Interface, Port};
use crate::minimize::{Cost, Request};
use crate::shells::panel::{Choices, Drive};
use crate::targets::minimize::minimized;
use crate::targets::{Unit, spread};
use crate::verify::require_right_to_build;

/// Past this, a board is refused rather than listed.
const MOST_CHIPS: usize = 2000;

/// The board that a record's choices make of a unit.
pub fn board(host: &dyn Host, unit: &Unit, record: &Record, effort: Option<u32>) -> Result<Board> {
    let Record { style, sensing, decoder, .. } = *record;
    let asked_chip = record.placement().asked_chip()?;
    let add_core = |board: &mut Board, socket: &Socket, drive: Drive| {
        if style == Style::Gates {
            let graph = in_chips(host, unit, effort)?;
            board.begin("Gates");
            return gates::place(board, &graph, socket);
        }
        let graph = cleared_at_start(unit);
        let chip = spread::choose_chip(asked_chip, &graph)?;
        require_right_to_build(&unit.spec.started(), &graph)?;
        roms::add(board, &graph, socket, chip, drive)
    };
    let mut board = Board::default();
    unit.panel().build(
        &mut board,
        Choices { sensing, decoder, is_minimal: style == Style::Minimal },
        &add_core,
    )?;
    Ok(board)
}

/// A unit's logic, with the bits that are 1 in its start state stored inverted. A power-on reset can then clear them all.
fn cleared_at_start(unit: &Unit) -> Graph {
    let mut graph = Graph::of(&unit.circuit);
    if let Some(reset) = unit.spec.reference().and_then(|reference| reference.reset.as_ref()) {
        graph.start_after(reset);
    }
    if graph.registers.iter().all(|register| !register.initial) {
        return graph;
    }
    graph.with_inverted_storage(|index| graph.registers[index].initial)
}

/// A unit's logic as 74HCT gates: as the design has it or Yosys maps it, unless the minimiser finds fewer chips.
fn in_chips(host: &dyn Host, unit: &Unit, effort: Option<u32>) -> Result<Graph> {
    let known = unit.advice.in_chips.clone().map_or_else(|| mapped(host, unit), Ok)?;
    require_right_to_build(&unit.spec.started(), &known)?;
    // A short search adds nothing to a long one.
    let request = Request::on_the_way(Cost::Chips, effort)
        .filter(|_| effort.is_some() || unit.advice.in_chips.is_none());
    match request.map_or(Ok(None), |request| minimized(host, unit, &known, request))? {
        Some(found) if gates::count_chips(&found)? < gates::count_chips(&known)? => Ok(found),
        _ => Ok(known),
    }
}

fn mapped(host: &dyn Host, unit: &Unit) -> Result<Graph> {
    let own = cleared_at_start(unit);
    refuse_hopeless(host, &own.to_gates())?;
    let (graph, area) = if unit.circuit.interface().is_clocked() {
        // Yosys is shown only the logic, so that the registers stay as they are.
        let interface = Interface::clockless(
            vec![Port::new("sources", own.sources().len())],
            vec![Port::new("sinks", own.sinks().len())],
        );
        let (logic, area) = mapping::to_gates(
            host,
            &Circuit::from_graph("between_registers", "", &interface, &own.opened(&own.sinks()))?,
        )?;
        (own.with_logic(&logic), area)
    } else {
        mapping::to_gates(host, &unit.circuit)?
    };
    let needed = area.div_ceil(CHIP_AREA);
    if needed > MOST_CHIPS {
        return Err(Shortage::Limit { needed, resource: "chips", limit: MOST_CHIPS }.into());
    }
    Ok(graph)
}

/// Refuses at once a graph that a careful mapping would not bring within the limit either.
fn refuse_hopeless(host: &dyn Host, gates: &Graph) -> Result<()> {
    /// A careful mapping of a large circuit saves less than this share of the estimate.
    const MOST_SAVED: f64 = 0.3;
    /// No chip holds fewer two-input gates than this.
    const GATES_IN_A_CHIP: usize = 4;
    if gates.nodes().len() > GATES_IN_A_CHIP * MOST_CHIPS {
        let needed = mapping::estimate_chips(host, gates)?;
        if needed as f64 * (1.0 - MOST_SAVED) > MOST_CHIPS as f64 {
            return Err(Shortage::Limit {
                needed,
                resource: "chips, by a quick estimate",
                limit: MOST_CHIPS,
            }
            .into());
        }
    }
    Ok(())
}
