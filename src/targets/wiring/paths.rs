//! How current finds its way through resistors, diodes and switches.

use super::parts::Kind;
use super::schematic::{Nets, Part};

/// No sane board has more passive parts in a row, or more ways from one net; these bound the search.
const LONGEST: usize = 6;
const MOST: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// From the net to something low.
    Out,
    /// From something high to the net.
    In,
    /// No current, only a logic level, which diodes do not pass.
    Level,
}

/// A way from a net to one that is driven.
#[derive(Clone, Debug, Default)]
pub struct Path<'a> {
    pub end: &'a str,
    pub ohms: u32,
    /// The forward voltage of the diodes on the way.
    pub volts: f64,
    /// Each switch on the way, and the position that it must be in.
    pub contacts: Vec<(&'a Part, usize)>,
}

pub const LED_VOLTS: f64 = 2.0;

/// Every way from `start` to a net that is `driven`, the least resistance first.
pub fn paths<'a>(
    nets: &Nets<'a>,
    start: &'a str,
    flow: Flow,
    driven: &dyn Fn(&str) -> bool,
) -> Vec<Path<'a>> {
    let (mut found, mut budget) = (Vec::new(), MOST);
    let mut pending: Vec<(Path, Vec<&str>)> = vec![(Path { end: start, ..Path::default() }, Vec::new())];
    while let Some((path, passed)) = pending.pop() {
        if driven(path.end) {
            found.push(path);
            continue;
        }
        for &(part, pin) in
            nets.get(path.end).into_iter().flatten().filter(|(part, _)| !passed.contains(&&*part.reference))
        {
            for (exit, position) in crossings(part.kind, pin.number, flow) {
                if passed.len() == LONGEST || budget == 0 || part.net(exit).is_empty() {
                    continue;
                }
                budget -= 1;
                let mut longer = Path { end: part.net(exit), ..path.clone() };
                longer.contacts.extend(position.map(|position| (part, position)));
                match part.kind {
                    Kind::Resistor(ohms) => longer.ohms += ohms,
                    Kind::Diode => longer.volts += 0.7,
                    Kind::Led => longer.volts += LED_VOLTS,
                    _ => {}
                }
                pending.push((longer, [&passed[..], &[&part.reference]].concat()));
            }
        }
    }
    found.sort_by_key(|path| path.ohms);
    found
}

/// The pins that can be reached through a part from pin `entry`, with the position that a switch needs.
fn crossings(kind: Kind, entry: usize, flow: Flow) -> Vec<(usize, Option<usize>)> {
    match (kind, entry, flow) {
        (Kind::Resistor(_), ..)
        | (Kind::Led | Kind::Diode, 2, Flow::Out)
        | (Kind::Led | Kind::Diode, 1, Flow::In) => {
            vec![(3 - entry, None)]
        }
        (Kind::Button, ..) => vec![(3 - entry, Some(1))],
        (Kind::Switch, 2, _) => vec![(1, Some(0)), (3, Some(1))],
        (Kind::Switch, ..) => vec![(2, Some(entry / 2))],
        (Kind::Rotary, 13, _) => (1..=12).map(|position| (position, Some(position))).collect(),
        (Kind::Rotary, ..) => vec![(13, Some(entry))],
        _ => Vec::new(),
    }
}
