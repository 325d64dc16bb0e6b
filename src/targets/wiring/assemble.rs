//! A unit as a board: a panel around a core of ROMs or of gates.

use super::roms::{self, Drive};
use super::{Record, Style};
use crate::base::{Result, Shortage, require};
use crate::electronics::panels::game::GamePanel;
use crate::electronics::panels::{Sensing, Socket, ports};
use crate::electronics::{Board, Chip, Net, gates};
use crate::host::Host;
use crate::host::yosys::mapping::{self, CHIP_AREA};
use crate::logic::{Circuit, Graph, Interface, Port};
use crate::minimize::{Cost, Request};
use crate::targets::minimize::minimized;
use crate::targets::{Unit, spread};
use crate::verify::require_right_to_build;

/// Past this, a board is refused rather than listed.
const MOST_CHIPS: usize = 2000;

/// What the circuit itself is made of.
#[derive(Clone, Copy)]
enum Core {
    /// With the chip that was asked for.
    Roms(Option<&'static Chip>),
    Gates {
        effort: Option<u32>,
    },
}

/// The board that a record's choices make of a unit.
pub fn board(host: &dyn Host, unit: &Unit, record: &Record, effort: Option<u32>) -> Result<Board> {
    let Record { style, sensing, decoder, .. } = *record;
    let chip = record.placement().asked_chip()?;
    let core = if style == Style::Gates { Core::Gates { effort } } else { Core::Roms(chip) };
    let mut board = Board::default();
    if let Some(strategy) = unit.spec.strategy() {
        let panel = GamePanel { strategy, sensing, decoder };
        let (socket, switch) = panel.add_inputs(&mut board)?;
        let sources = add_core(host, &mut board, unit, &socket, core, Drive::Direct)?;
        panel.add_outputs(&mut board, &socket, switch, &sources)?;
    } else {
        require!(
            style != Style::Minimal,
            "only tic-tac-toe and other board games have a minimal style; use --style classic or gates"
        );
        require!(
            sensing == Sensing::Header,
            "only tic-tac-toe and other board games have pieces to sense; use --panel header"
        );
        let socket = ports::add_inputs(&mut board, &unit.spec.interface)?;
        let sources = add_core(host, &mut board, unit, &socket, core, Drive::Buffered)?;
        ports::add_outputs(&mut board, &socket, &sources)?;
    }
    Ok(board)
}

/// Adds the circuit itself, and gives the net that carries each of its outputs.
fn add_core(
    host: &dyn Host,
    board: &mut Board,
    unit: &Unit,
    socket: &Socket,
    core: Core,
    drive: Drive,
) -> Result<Vec<Net>> {
    match core {
        Core::Gates { effort } => {
            let graph = in_chips(host, unit, effort)?;
            board.begin("Gates");
            gates::place(board, &graph, socket)
        }
        Core::Roms(chip) => {
            let graph = cleared_at_start(unit);
            let chip = spread::choose_chip(chip, &graph)?;
            require_right_to_build(&unit.spec.started(), &graph)?;
            roms::add(board, &graph, socket, chip, drive)
        }
    }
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
    let known = unit.best_chips.clone().map_or_else(|| mapped(host, unit), Ok)?;
    require_right_to_build(&unit.spec.started(), &known)?;
    // A short search adds nothing to a long one.
    let request =
        Request::on_the_way(Cost::Chips, effort).filter(|_| effort.is_some() || unit.best_chips.is_none());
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
