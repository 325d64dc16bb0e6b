//! The electrical checks: what is wrong with a board before any logic is looked at.

mod clocking;
mod comparators;
mod connections;
mod dc;
mod debouncers;
mod exclusive;
pub mod islands;
mod loads;
mod oscillators;
mod power_on;
mod problem;
mod pulses;
mod ratings;
mod supply;
#[cfg(test)]
mod tests;
mod timing;

use itertools::Itertools;

pub use clocking::Speed;
pub use oscillators::OSCILLATOR_PERIOD_IN_TIME_CONSTANTS;

use super::panels::Panel;
use super::{Kind, Netlist};
use crate::base::{Error, Result};
use islands::Island;
use problem::{Problem, Unsound};

/// An input draws next to no current but has up to 10 pF. More than this many on one output take its
/// edges too far from those at which delays are specified.
pub const FAN_OUT: usize = 20;

/// What the checks have learned of a sound board.
pub struct Analysis<'a> {
    /// The longest chain of data-sheet delays.
    pub settling_ns: u32,
    /// The most that the board draws while nothing switches.
    pub supply_ma: f64,
    /// `None` if it has no registers.
    pub speed: Option<Speed>,
    pub islands: Vec<Island<'a>>,
}

/// Fails, listing every problem, unless the board is sound. Its networks must have been opened.
pub fn check(netlist: &Netlist) -> Result<Analysis<'_>> {
    let mut problems = connections::problems(netlist);
    let mut islands = Vec::new();
    // Voltages mean nothing while a supply is missing or two outputs fight.
    if problems.is_empty() {
        islands = islands::solve(netlist)?;
        problems.extend(comparators::settle(&mut islands));
        problems.extend(loads::problems(&islands));
    }
    let (mut speed, mut settling_ns) = (None, 0);
    match timing::Signals::new(netlist, &islands) {
        Ok(signals) => {
            let missed_holds;
            (speed, missed_holds) = clocking::analyse(netlist, &signals);
            problems.extend(signals.problems().into_iter().chain(missed_holds));
            settling_ns = signals.settling_ns();
        }
        Err(gates_in_a_loop) => problems.push(gates_in_a_loop),
    }
    let own_ma: f64 = netlist.parts.iter().map(|part| own_milliamps(part.kind)).sum();
    let supply_ma = own_ma + 1e3 * islands.iter().map(Island::most_supply_amps).sum::<f64>();
    let supply_ma = (supply_ma * 10.0).ceil() / 10.0;
    // A short would overload the fuse too, so the fuse is judged only on a board with no other problem.
    if problems.is_empty() {
        problems.extend(supply::weak_fuses(netlist, supply_ma));
    }
    require_none(problems)?;
    Ok(Analysis { settling_ns, speed, supply_ma, islands })
}

/// What a part draws for itself while nothing switches.
pub fn own_milliamps(kind: Kind) -> f64 {
    if kind.needs_decoupling() { 1e3 * ratings::supply_amps(kind) } else { 0.0 }
}

fn require_none(problems: Vec<Problem>) -> Result<()> {
    let problems = problems.into_iter().unique_by(Problem::key).collect_vec();
    if problems.is_empty() { Ok(()) } else { Err(Error::fault(Unsound(problems))) }
}

/// Fails unless a sound board also keeps what its `panel` promises of it.
pub fn check_promises(netlist: &Netlist, analysis: &Analysis, panel: &Panel) -> Result<()> {
    let mut problems = Vec::new();
    if panel.has_pull_downs {
        problems.extend(floating_when_unplugged(netlist)?);
    }
    if panel.has_protected_supply {
        problems.extend(supply::missing_protection(netlist));
    }
    if panel.has_short_tone && !analysis.islands.iter().any(|island| island.pulse().is_some()) {
        problems.extend(panel.sounder.clone().map(|part| Problem::EndlessTone { part }));
    }
    require_none(problems)
}

/// The inputs that float with nothing plugged into the input headers.
fn floating_when_unplugged(netlist: &Netlist) -> Result<Vec<Problem>> {
    let mut unplugged = netlist.clone();
    unplugged.parts.retain(|part| ![Kind::InputHeader, Kind::BusHeader].contains(&part.kind));
    let floating =
        loads::problems(&islands::solve(&unplugged)?).into_iter().filter_map(|problem| match problem {
            Problem::Floats { pin, .. } => {
                Some(Problem::Floats { pin, when: " while the input header is unplugged".into() })
            }
            _ => None,
        });
    Ok(floating.collect())
}
