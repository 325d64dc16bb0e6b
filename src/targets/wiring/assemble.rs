//! A unit as a board: a panel around a core of ROMs, logic chips or GALs.

use super::{Record, Style, roms};
use crate::base::{Error, Result};
use crate::electronics::gal::{self, GalChip};
use crate::electronics::mapped::Naming;
use crate::electronics::panels::{Core, Socket};
use crate::electronics::{Board, inlet};
use crate::fitter;
use crate::host::Host;
use crate::logic::chips::{ChipType, Stock};
use crate::mapper::{self, Job};
use crate::shells::panel::{Choices, Drive};
use crate::targets::Unit;
use crate::verify::require_right_to_build;

/// A table of more bits is not broken into gates just to see whether those would be fewer than its ROMs.
const MOST_TABLE_BITS_COMPARED: usize = 1 << 21;

/// What the options ask of the core.
#[derive(Clone, Copy)]
pub struct Search {
    pub stock: Stock,
    pub effort: Option<u32>,
    /// The chip count of another board. This one is of use only if it has no more.
    pub rival: Option<usize>,
}

/// The board that a record's choices make of a unit.
pub fn board(host: &dyn Host, unit: &Unit, record: &Record, search: Search) -> Result<Board> {
    let Record { style, sensing, decoder, clock, .. } = *record;

    let panel = unit.panel(sensing);
    let add_core = |board: &mut Board, socket: &Socket, drive: Drive| {
        let has_power_on_reset = board.panel.has_power_on_reset;
        let job = Job {
            logic: &unit.logic(),
            spec: &if has_power_on_reset { unit.spec.started() } else { unit.spec.clone() },
            pads: &unit.spec.interface.pads(),
            has_power_on_reset,
            stock: search.stock,
            effort: search.effort,
            known: unit.advice.in_chips.as_ref(),
            most_chips: search.rival.map(|rival| rival.saturating_sub(board.netlist.chips().count())),
        };
        match style {
            Style::Gates => add_chips(host, board, socket, &job, panel.title()),
            Style::Gal => add_gals(host, board, socket, &job, record.asked_gal()?, panel.title()),
            Style::Classic | Style::Minimal => {
                roms::add(host, board, socket, unit, &job, record.placement().asked_chip()?, drive)
            }
        }
    };
    let mut board = Board::of_stock(search.stock);
    panel.build(
        &mut board,
        Choices {
            sensing,
            decoder,
            is_minimal: style == Style::Minimal,
            core_resets_itself: style == Style::Gal,
            clock,
        },
        &add_core,
    )?;
    inlet::add(&mut board, sensing);
    Ok(board)
}

/// The board with the fewest chips, and its style. On a tie that is the one with no ROM to burn.
pub fn smallest_board(
    host: &dyn Host,
    unit: &Unit,
    record: &Record,
    search: Search,
) -> Result<(Board, Style)> {
    let count = |board: &Board| board.netlist.chips().count();
    let in_style = |style: Style, rival: Option<usize>| {
        board(host, unit, &Record { style, ..record.clone() }, Search { rival, ..search })
            .map(|board| (board, style))
    };
    let classic = match in_style(Style::Classic, None) {
        Ok(classic) => classic,
        Err(Error::Input(_)) => return in_style(Style::Gates, None),
        Err(other) => return Err(other),
    };
    let table_bits: usize = unit
        .logic()
        .graph
        .lookups()
        .iter()
        .map(|lookup| lookup.table.rows().len() * lookup.table.width())
        .sum();
    if table_bits > MOST_TABLE_BITS_COMPARED {
        return Ok(classic);
    }
    match in_style(Style::Gates, Some(count(&classic.0))) {
        Ok(gates) if count(&gates.0) <= count(&classic.0) => Ok(gates),
        Err(fault @ Error::Fault(_)) => Err(fault),
        _ => Ok(classic),
    }
}

fn add_chips(host: &dyn Host, board: &mut Board, socket: &Socket, job: &Job, title: &str) -> Result<Core> {
    let mapping = mapper::map(host, job)?;
    let up_down_counters =
        mapping.mapped.chips.iter().filter(|chip| chip.chip_type == ChipType::numbered("191"));
    if up_down_counters
        .flat_map(|chip| ["/CE", "DOWN"].map(|pin| chip.input(pin)))
        .any(|signal| signal.value().is_none())
    {
        board.panel.notes.push("The 74HCT191's data sheet asks that its enable is released, and its direction changed, only while the clock is high. \
                                That is so of whatever comes from a register here, but for the inputs it is up to you.".into());
    }
    mapping.mapped.place(
        board,
        socket,
        &Naming { title, registers: &job.logic.registers, wires: mapping.names },
    )
}

fn add_gals(
    host: &dyn Host,
    board: &mut Board,
    socket: &Socket,
    job: &Job,
    chip: Option<&'static GalChip>,
    title: &str,
) -> Result<Core> {
    let Job { logic, spec, effort, known, has_power_on_reset: comes_up_started, .. } = *job;
    require_right_to_build(spec, &logic.graph)?;
    let fit =
        fitter::fit(host, &fitter::Job { logic, spec, comes_up_started, chip, pins: &[], effort, known })?;
    gal::add(board, socket, fit.gals, title, &logic.registers)
}
