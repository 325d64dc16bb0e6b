//! Any network as one of cells that a cost admits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::Cost;
use super::network::{Cell, Function, Network, Signal, Wire};

struct Converter {
    cost: Cost,
    network: Network,
    /// Where inversion is not free: the inverter of each signal that has one.
    inverters: FxHashMap<Signal, Wire>,
    /// Where it is free: the ANDs that have been added, by their fanins in order.
    ands: FxHashMap<[Wire; 2], Wire>,
}

pub fn convert(network: &Network, cost: Cost) -> Network {
    let mut converter = Converter {
        cost,
        network: Network::new(network.inputs),
        inverters: FxHashMap::default(),
        ands: FxHashMap::default(),
    };
    let pair = |cell: &Cell| minmax(cell.fanins[0], cell.fanins[1]);
    // The pairs of signals of which an AND takes just one inverted.
    let mixed: FxHashSet<[Signal; 2]> = network
        .cells
        .iter()
        .filter(|cell| cell.count == 2 && matches!(cell.function, Function::And { negated: 0b01 | 0b10, .. }))
        .map(pair)
        .collect();
    let mut names: Vec<Wire> = (0..network.first_cell() as Signal).map(Wire::plain).collect();
    for cell in &network.cells {
        let fanins: Vec<Wire> = cell.fanins().iter().map(|&fanin| names[fanin as usize]).collect();
        names.push(match cell.function {
            // An exclusive or can be three ANDs in two ways. One of them may share an AND, as in a full adder.
            Function::Xor { inverts } if cost == Cost::And => {
                let is_mixed = mixed.contains(&pair(cell));
                converter
                    .xor_of_ands(fanins[0], fanins[1].inverted_if(is_mixed))
                    .inverted_if(inverts != is_mixed)
            }
            _ => converter.cell(cell, &fanins),
        });
    }
    for wire in &network.outputs {
        let wire = wire.renamed(&names);
        let wire = if cost.inverts_freely() { wire } else { converter.plain(wire) };
        converter.network.outputs.push(wire);
    }
    converter.network.pruned()
}

fn minmax<T: Ord + Copy>(a: T, b: T) -> [T; 2] {
    [a.min(b), a.max(b)]
}

impl Converter {
    /// The same value on a wire that is not inverted.
    fn plain(&mut self, wire: Wire) -> Wire {
        match wire {
            Wire { is_inverted: false, .. } => wire,
            Wire { signal: constant @ (0 | 1), .. } => Wire::plain(1 - constant),
            _ => *self.inverters.entry(wire.signal).or_insert_with(|| {
                // An inverted copy of a LUT costs no more than an inverter, and may leave the LUT itself unread.
                let lut = (wire.signal as usize)
                    .checked_sub(self.network.first_cell())
                    .filter(|_| self.cost == Cost::Lut4);
                let lut = lut.map(|index| self.network.cells[index]);
                self.network.add(lut.map_or(Cell::copy_of(wire), |lut| Cell {
                    function: Function::Table(!lut.truth()),
                    ..lut
                }))
            }),
        }
    }

    fn cell(&mut self, cell: &Cell, fanins: &[Wire]) -> Wire {
        if let Some(wire) = cell.copied() {
            return fanins[0].inverted_if(wire.is_inverted);
        }
        if let (Function::And { negated, inverts }, &[a, b], true) =
            (cell.function, fanins, self.cost.inverts_freely())
        {
            return self
                .and(a.inverted_if(negated & 1 != 0), b.inverted_if(negated & 2 != 0))
                .inverted_if(inverts);
        }
        let mut own = *cell;
        fanins.iter().enumerate().for_each(|(place, &wire)| own.reconnect(place, wire));
        if self.cost.is_chips() {
            // A network that is already of chips stays as it is.
            let mut same = *cell;
            for (place, &wire) in fanins.iter().enumerate() {
                same.reconnect(place, self.plain(wire));
            }
            own = if self.cost.admits(&same) { same } else { own };
        }
        if self.cost.admits(&own) { self.network.add(own) } else { self.table(cell.truth(), fanins) }
    }

    /// A function as gates, by splitting it on its last fanin.
    fn table(&mut self, truth: u16, fanins: &[Wire]) -> Wire {
        let Some((&last, rest)) = fanins.split_last() else { return Wire::plain((truth & 1).into()) };
        let all = (1u16 << (1 << rest.len())) - 1;
        let (low, high) = (truth & all, truth >> (1 << rest.len()) & all);
        if low == high {
            return self.table(low, rest);
        }
        if let Some((constant, other, when)) =
            [(low, high, last), (high, low, !last)].into_iter().find(|&(half, ..)| half == 0 || half == all)
        {
            let other = self.table(other ^ constant, rest);
            return self.and(when, other).inverted_if(constant == all);
        }
        let when_low = self.table(low, rest);
        let xor = Cell::new([last.signal, when_low.signal], Function::Xor { inverts: false });
        if low == !high & all && self.cost.admits(&xor) {
            return self.network.add(xor).inverted_if(last.is_inverted != when_low.is_inverted);
        }
        let when_high = if low == !high & all { !when_low } else { self.table(high, rest) };
        let halves = [self.and(!last, when_low), self.and(last, when_high)];
        !self.and(!halves[0], !halves[1])
    }

    fn xor_of_ands(&mut self, a: Wire, b: Wire) -> Wire {
        let (both, neither) = (self.and(a, b), self.and(!a, !b));
        self.and(!both, !neither)
    }

    fn and(&mut self, a: Wire, b: Wire) -> Wire {
        if b == Wire::plain(1) {
            return a;
        }
        if !self.cost.is_chips() {
            return *self
                .ands
                .entry(minmax(a, b))
                .or_insert_with(|| self.network.add(Cell::and(&[a, b], false)));
        }
        // A chip's gate inverts both of its inputs or neither. Prefer the form that needs no extra inverter.
        let senses = if a.is_inverted && b.is_inverted { [true, false] } else { [false, true] };
        let mut forms = itertools::iproduct!(senses, [false, true]);
        let gate = |wires: [Wire; 2], (sense, inverts): (bool, bool)| {
            Cell::and(&wires.map(|wire| Wire { is_inverted: sense, ..wire }), inverts)
        };
        let (sense, inverts) = forms
            .find(|&form| self.cost.admits(&gate([a, b], form)))
            .expect("a stock has a gate of two inputs");
        let wires = [a, b].map(|wire| self.plain(wire.inverted_if(sense)));
        self.network.add(gate(wires, (sense, inverts))).inverted_if(inverts)
    }
}
