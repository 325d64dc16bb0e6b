//! The way from the inlet to the rails, and what protects the chips on it.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::problem::Problem;
use crate::electronics::{Kind, Net, Netlist, Part};

/// What USB Type-C allows from a sink's CC pin to ground: 5.1k, within 10 %.
const CC_OHMS: RangeInclusive<u32> = 4590..=5610;
const LEAST_RESERVOIR_MICROFARADS: u32 = 22;

pub fn problems(netlist: &Netlist) -> Vec<Problem> {
    let of_kind = |kind: Kind| netlist.parts.iter().filter(move |part| part.kind == kind);
    let mut problems = Vec::new();
    if of_kind(Kind::PowerHeader).chain(of_kind(Kind::Usb)).next().is_none() {
        problems.push(Problem::NoSupply);
    }
    for socket in of_kind(Kind::Usb) {
        problems
            .extend(["CC1", "CC2"].into_iter().filter_map(|pin| missing_cc_resistor(netlist, socket, pin)));
        problems.extend(
            (!is_fused_and_switched(netlist, socket))
                .then(|| Problem::Unfused { part: socket.reference.clone() }),
        );
    }
    let electrolytics = netlist.parts.iter().filter(|part| matches!(part.kind, Kind::Electrolytic { .. }));
    problems.extend(
        electrolytics
            .filter(|part| !is_across_rails(part))
            .map(|part| Problem::Polarity { part: part.reference.clone() }),
    );
    problems
}

/// What a board lacks against a reversed supply and against the ringing of a cable.
pub fn missing_protection(netlist: &Netlist) -> Vec<Problem> {
    let has =
        |is_it: fn(Kind) -> bool| netlist.parts.iter().any(|part| is_it(part.kind) && is_across_rails(part));
    let needs = [
        (has(|kind| kind == Kind::Rectifier), "a 1N5819 with its cathode on VCC and its anode on GND"),
        (
            has(|kind| matches!(kind, Kind::Electrolytic { microfarads: LEAST_RESERVOIR_MICROFARADS.. })),
            "an electrolytic capacitor of about 47 uF across the rails",
        ),
    ];
    needs
        .into_iter()
        .filter(|&(is_there, _)| !is_there)
        .map(|(_, what)| Problem::Unprotected { what })
        .collect()
}

/// The fuses that would trip on a board that draws so much.
pub fn weak_fuses(netlist: &Netlist, supply_ma: f64) -> impl Iterator<Item = Problem> {
    netlist.parts.iter().filter_map(move |part| match part.kind {
        Kind::Fuse { milliamps } if f64::from(milliamps) < supply_ma => {
            Some(Problem::WeakFuse { part: part.reference.clone(), milliamps, supply_ma })
        }
        _ => None,
    })
}

fn is_across_rails(part: &Part) -> bool {
    [part.net(1), part.net(2)] == [Some(Net::VCC), Some(Net::GND)]
}

/// The one other part on a net that `own` is on, unless the net is a rail.
fn only_other<'a>(netlist: &'a Netlist, own: &Part, net: Net) -> Option<&'a Part> {
    let others = netlist.pins().filter(|(part, pin)| pin.net == Some(net) && part.reference != own.reference);
    others.map(|(part, _)| part).exactly_one().ok().filter(|_| !net.is_rail())
}

/// The net on the pin of a part that is not on `near`.
fn far_end(part: &Part, near: Net) -> Option<Net> {
    part.pins.iter().filter_map(|pin| pin.net).filter(|&net| net != near).exactly_one().ok()
}

/// The problem of a CC pin that lacks its own 5.1k resistor to ground, without which a USB-C source gives no power.
fn missing_cc_resistor(netlist: &Netlist, socket: &Part, name: &str) -> Option<Problem> {
    let pin = socket.pin_named(name)?;
    let is_right = pin.net.is_some_and(|net| {
        let is_own = socket.pins.iter().filter(|other| other.net == pin.net).count() == 1;
        only_other(netlist, socket, net).is_some_and(|resistor| {
            is_own
                && matches!(resistor.kind, Kind::Resistor { ohms } if CC_OHMS.contains(&ohms))
                && far_end(resistor, net) == Some(Net::GND)
        })
    });
    (!is_right).then(|| Problem::NoPowerAsked { pin: socket.spot(pin) })
}

/// Whether both VBUS pins lead through a fuse and then through the power switch to VCC, and nowhere else.
fn is_fused_and_switched(netlist: &Netlist, socket: &Part) -> bool {
    let switched = || {
        let bus = socket
            .pins
            .iter()
            .filter(|pin| pin.name == "VBUS")
            .map(|pin| pin.net)
            .all_equal_value()
            .ok()??;
        let fuse = only_other(netlist, socket, bus).filter(|part| matches!(part.kind, Kind::Fuse { .. }))?;
        let fused = far_end(fuse, bus)?;
        let switch = only_other(netlist, fuse, fused)
            .filter(|part| part.kind == Kind::PowerSwitch && part.net(1).is_none())?;
        far_end(switch, fused)
    };
    switched() == Some(Net::VCC)
}
