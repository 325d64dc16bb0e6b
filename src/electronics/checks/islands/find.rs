//! Sorting a board's nets, parts and pins into islands.

use std::collections::HashSet;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::{Island, Source};
use crate::electronics::checks::exclusive::decoder_sets;
use crate::electronics::checks::ratings;
use crate::electronics::{Kind, Net, Netlist, Part, Pin, Role};

fn is_passive(part: &Part) -> bool {
    !part.kind.needs_decoupling() && !part.kind.is_signal_header() && !part.kind.is_inlet()
}

/// The nets of the pins that have one, but for the rails.
fn signal_nets<'a>(pins: impl IntoIterator<Item = &'a Pin>) -> impl Iterator<Item = Net> {
    pins.into_iter().filter_map(|pin| pin.net).filter(|net| !net.is_rail())
}

fn outputs(part: &Part) -> impl Iterator<Item = &Pin> {
    part.pins.iter().filter(|pin| pin.role == Role::Output && pin.net.is_some())
}

pub fn find(netlist: &Netlist) -> Vec<Island<'_>> {
    let nets = netlist.nets().count();
    let mut joined = UnionFind::new(nets);
    // A decoder's outputs are solved together, since only one of them is low at a time.
    let decoders = decoder_sets(netlist)
        .into_iter()
        .map(|set| set.into_iter().flat_map(|part| outputs(part).map(move |pin| (part, pin))).collect_vec());
    let decoders = decoders.filter(|outputs| !outputs.is_empty()).collect_vec();
    let of_decoders =
        decoders.iter().map(|outputs| signal_nets(outputs.iter().map(|&(_, pin)| pin)).collect_vec());
    let of_passives = netlist
        .parts
        .iter()
        .filter(|part| is_passive(part))
        .map(|part| signal_nets(&part.pins).collect_vec());
    for linked in of_decoders.chain(of_passives) {
        for (a, b) in linked.into_iter().tuple_windows() {
            joined.union(a.index(), b.index());
        }
    }
    join_comparators(netlist, &mut joined);
    // An island is stored at the index of its representative net. After those come slots for the parts that touch
    // only the rails.
    let mut islands: Vec<Island> = (0..nets + netlist.parts.len()).map(|_| Island::empty()).collect();
    for net in netlist.nets().filter(|net| !net.is_rail()) {
        islands[joined.find(net.index())].nets.push(net);
    }
    for outputs in decoders {
        if let Some(net) = signal_nets([outputs[0].1]).next() {
            islands[joined.find(net.index())].sources.push(Source::Decoder(outputs));
        }
    }
    for (index, part) in netlist.parts.iter().enumerate().filter(|(_, part)| !part.kind.is_inlet()) {
        if is_passive(part) {
            let island = &mut islands
                [signal_nets(&part.pins).next().map_or(nets + index, |net| joined.find(net.index()))];
            island.parts.push(part);
            island.sources.extend((!part.kind.positions().is_empty()).then_some(Source::Switch(part)));
            continue;
        }
        for pin in &part.pins {
            if let Some(net) = pin.net.filter(|net| !net.is_rail()) {
                islands[joined.find(net.index())].attach(part, pin);
            }
        }
    }
    islands.retain(|island| !island.parts.is_empty() || !island.listeners.is_empty());
    islands
}

/// Joins each comparator's output with those of its inputs that can change. A steady threshold may then serve many.
fn join_comparators(netlist: &Netlist, joined: &mut UnionFind<usize>) {
    let changing =
        netlist.pins().filter(|(part, pin)| pin.role == Role::Output || !part.kind.positions().is_empty());
    let changing: HashSet<usize> =
        signal_nets(changing.map(|(_, pin)| pin)).map(|net| joined.find(net.index())).collect();
    let mut links = Vec::new();
    for part in netlist.parts.iter().filter(|part| part.kind == Kind::Comparators) {
        for output in outputs(part) {
            let inputs =
                signal_nets(part.feeding(output)).filter(|net| changing.contains(&joined.find(net.index())));
            links.extend(inputs.cartesian_product(signal_nets([output]).collect_vec()));
        }
    }
    for (input, output) in links {
        joined.union(input.index(), output.index());
    }
}

impl<'a> Island<'a> {
    fn empty() -> Self {
        Self {
            nets: Vec::new(),
            parts: Vec::new(),
            sources: Vec::new(),
            listeners: Vec::new(),
            states: Vec::new(),
        }
    }

    /// Adds a pin of a chip or a header.
    fn attach(&mut self, part: &'a Part, pin: &'a Pin) {
        if pin.listens() || !pin.is_output() {
            self.listeners.push((part, pin));
        }
        // Only a pin that can drive is a source. A decoder's outputs have been added already, as one source.
        if !part.may_drive(pin) || part.kind.chip_type().is_some_and(|chip_type| chip_type.is_one_low()) {
            return;
        }
        // Outputs that share a net take turns, and the weakest stands for them all.
        let strength = |part: &Part| {
            let drive = ratings::drive(part.kind, true);
            (drive.volts, drive.rated_amps)
        };
        if let Some(Source::Output(rival, own)) = self
            .sources
            .iter_mut()
            .find(|source| matches!(source, Source::Output(_, other) if other.net == pin.net))
        {
            if strength(part) < strength(rival) {
                (*rival, *own) = (part, pin);
            }
            return;
        }
        self.sources.push(if part.kind == Kind::Sensor {
            Source::Sensor(part, pin)
        } else {
            Source::Output(part, pin)
        });
    }
}
