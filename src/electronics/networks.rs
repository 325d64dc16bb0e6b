//! Resistor networks: several resistors of one value in one package.

use std::collections::HashMap;

use itertools::Itertools;

use super::parts::ohms;
use super::{Board, Kind, Net, Netlist, Part};

/// The pins of the longest package.
const PIN_NAMES: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"];
/// How many resistors the packages hold that are bought.
const BUSSED_SIZES: [usize; 3] = [4, 8, 9];
const SEPARATE_SIZE: usize = 4;
/// Fewer resistors than this stay single.
const FEWEST_PACKED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Network {
    pub ohms: u32,
    pub count: usize,
    /// Whether all its resistors end at pin 1. If not, each has two neighbouring pins.
    pub is_bussed: bool,
}

impl Network {
    /// From a name in lower case, such as `network 8x10k` or `array 4x470k`.
    pub fn named(name: &str) -> Option<Self> {
        let (family, size) = name.split_once(' ')?;
        let (count, value) = size.split_once('x')?;
        let network = Self {
            ohms: ohms(value)?,
            count: count.trim().parse::<u8>().ok()?.into(),
            is_bussed: family == "network",
        };
        (network.family() == family && network.count > 1 && network.pin_count() <= PIN_NAMES.len())
            .then_some(network)
    }

    pub fn family(self) -> &'static str {
        if self.is_bussed { "network" } else { "array" }
    }

    fn pin_count(self) -> usize {
        if self.is_bussed { self.count + 1 } else { 2 * self.count }
    }

    pub fn pin_names(self) -> impl Iterator<Item = &'static str> {
        PIN_NAMES.into_iter().take(self.pin_count())
    }

    /// The two pins of each resistor.
    pub fn resistors(self) -> impl Iterator<Item = [usize; 2]> {
        (1..=self.count)
            .map(move |number| if self.is_bussed { [1, number + 1] } else { [2 * number - 1, 2 * number] })
    }
}

/// What one of a network's resistors is called: RN1A, RN1B and so on.
fn unit_reference(network: &Part, unit: usize) -> String {
    network.reference.chars().chain(('A'..).nth(unit)).collect()
}

impl Netlist {
    /// The same circuit, with single resistors in place of each network.
    pub fn with_networks_opened(&self) -> Self {
        let parts = self.parts.iter().flat_map(|part| {
            let Kind::Network(network) = part.kind else { return vec![part.clone()] };
            let singles = network.resistors().enumerate().map(|(unit, pins)| {
                let mut single = Part::new(unit_reference(part, unit), Kind::Resistor { ohms: network.ohms });
                single.pins.iter_mut().zip(pins).for_each(|(own, number)| own.net = part.net(number));
                single
            });
            singles.collect()
        });
        let mut opened = self.clone();
        opened.parts = parts.collect();
        opened
    }
}

/// Replaces resistors that do the same job by networks, where `is_sold` says that there are such. The others are
/// numbered anew.
pub fn pack(board: &mut Board, is_sold: impl Fn(Network) -> bool) {
    let mut renamed = HashMap::new();
    let mut networks = Vec::new();
    for (network, singles) in resistors_by_job(board).into_iter().flat_map(|alike| packages(&alike, &is_sold))
    {
        let mut part = Part::new(format!("RN{}", networks.len() + 1), Kind::Network(network));
        for (unit, (single, pins)) in singles.into_iter().zip(network.resistors()).enumerate() {
            // A rail comes first, which in a bussed network is the common pin.
            let nets = [single.net(1), single.net(2)]
                .into_iter()
                .sorted_by_key(|net| !net.is_some_and(Net::is_rail));
            pins.into_iter().zip(nets).for_each(|(number, net)| part.pins[number - 1].net = net);
            renamed.insert(single.reference.clone(), unit_reference(&part, unit));
        }
        networks.push(part);
    }
    let parts = &mut board.netlist.parts;
    parts.retain(|part| !renamed.contains_key(&part.reference));
    for (number, single) in
        (1..).zip(parts.iter_mut().filter(|part| matches!(part.kind, Kind::Resistor { .. })))
    {
        let reference = format!("R{number}");
        renamed.insert(std::mem::replace(&mut single.reference, reference.clone()), reference);
    }
    parts.extend(networks);
    for reference in board.panel.blocks.values_mut().flatten() {
        if let Some(new) = renamed.get(reference) {
            reference.clone_from(new);
        }
    }
}

fn rail_of(resistor: &Part) -> Option<Net> {
    resistor.pins.iter().filter_map(|pin| pin.net).find(|net| net.is_rail())
}

/// Groups the resistors that could share a network: those with the same value and the same rail, in blocks whose
/// titles differ at most in a number.
fn resistors_by_job(board: &Board) -> Vec<Vec<&Part>> {
    let titles = board.panel.blocks.iter().flat_map(|(title, parts)| {
        parts.iter().map(move |part| (part, title.trim_end_matches(char::is_numeric)))
    });
    let titles: HashMap<&String, &str> = titles.collect();
    let jobs = board.netlist.parts.iter().filter_map(|part| {
        let Kind::Resistor { ohms } = part.kind else { return None };
        Some(((titles.get(&part.reference), ohms, rail_of(part)), part))
    });
    jobs.into_group_map().into_iter().sorted_by_key(|&(job, _)| job).map(|(_, parts)| parts).collect()
}

/// The networks for some resistors that are `alike`, each with those that it holds.
fn packages<'a>(alike: &[&'a Part], is_sold: impl Fn(Network) -> bool) -> Vec<(Network, Vec<&'a Part>)> {
    let Kind::Resistor { ohms } = alike[0].kind else { return Vec::new() };
    let bussed = BUSSED_SIZES.map(|count| Network { ohms, count, is_bussed: true });
    let bussed =
        bussed.into_iter().filter(|&network| rail_of(alike[0]).is_some() && is_sold(network)).collect_vec();
    let separate =
        Some(Network { ohms, count: SEPARATE_SIZE, is_bussed: false }).filter(|&network| is_sold(network));
    let sizes = if bussed.is_empty() { separate.into_iter().collect() } else { bussed };
    let Some(largest) = sizes.last() else { return Vec::new() };
    let shares = alike.chunks(largest.count).filter(|share| share.len() >= FEWEST_PACKED);
    shares
        .map(|share| {
            (*sizes.iter().find(|size| size.count >= share.len()).unwrap_or(largest), share.to_vec())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_resistors_join_the_same_nets() {
        let mut board = Board::default();
        let nets = board.nets("N", 14);
        nets.iter().for_each(|&net| board.pull_down(net));
        nets[..2].iter().for_each(|&net| board.pull_up(net));
        nets[..8].windows(2).for_each(|pair| drop(board.resistor(470, pair[1], pair[0])));
        let branches = |netlist: &Netlist| {
            let opened = netlist.with_networks_opened();
            let branches = opened.parts.iter().filter_map(|part| {
                let [a, b] = [part.net(1)?, part.net(2)?];
                Some((part.kind.value(), a.min(b), a.max(b)))
            });
            branches.sorted().collect_vec()
        };
        let before = branches(&board.netlist);
        pack(&mut board, |_| true);
        assert_eq!(branches(&board.netlist), before);
        assert_eq!(
            board.netlist.parts.iter().map(|part| format!("{} {}", part.reference, part.kind)).join(", "),
            "R1 resistor 10k, R2 resistor 10k, RN1 array 4x470, RN2 array 4x470, RN3 network 9x10k, RN4 network 8x10k"
        );
    }
}
