//! What a network costs, kept up to date as cells come and go.

use rustc_hash::FxHashMap;

use super::network::{Cell, Function, Network, Signal};
use crate::logic::chips::{ChipType, Stock};

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// Two-input ANDs, with inversion free.
    And,
    /// Two-input gates of any kind, with inversion free.
    Gate,
    Lut4,
    /// Packages of the types in a stock.
    Chips(Packages),
}

/// Which packages there are for each kind of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packages {
    /// For each of the [`GATES`], the one that is built for it: itself, or a wider one with inputs tied.
    hosts: [Option<u8>; GATES.len()],
    has_multiplexers: bool,
    has_decoders: bool,
}

/// A selector between two signals: its fanins are those for 0 and for 1, and then the select line.
pub const MULTIPLEXER: u16 = 0xCACA;

/// Cells that can share a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Package {
    /// By its place in [`GATES`].
    Gates(usize),
    /// A 74HCT157, by its select line.
    Multiplexers(Signal),
    /// A 74HCT138, by its address lines in order.
    Decoder([Signal; 3]),
}

/// Each kind of gate, the widest first: its chip, how many that holds, and the narrower kinds that a spare one can stand in for.
const GATES: [(&str, i32, &[usize]); 11] = [
    ("20", 2, &[NAND3, NAND2, NOT]),
    ("21", 2, &[AND3, AND2]),
    ("10", 3, &[NAND2, NOT]),
    ("11", 3, &[AND2]),
    ("27", 3, &[NOR2, NOT]),
    ("00", 4, &[NOT]),
    ("02", 4, &[NOT]),
    ("08", 4, &[]),
    ("32", 4, &[]),
    ("86", 4, &[NOT]),
    ("04", 6, &[]),
];
const NAND4: usize = 0;
const AND4: usize = 1;
const NAND3: usize = 2;
const AND3: usize = 3;
const NOR3: usize = 4;
const NAND2: usize = 5;
const NOR2: usize = 6;
const AND2: usize = 7;
const OR2: usize = 8;
const XOR: usize = 9;
const NOT: usize = 10;
/// The room in a package, which 2, 3, 4 or 6 gates share evenly.
const PACKAGE: i32 = 12;

/// What a wire into a LUT adds to the energy, in LUTs.
const WIRE_WEIGHT: f32 = 0.05;
/// How much of the energy of chips comes from whole packages, and not from the room that is used in them.
const PACKAGE_WEIGHT: f32 = 0.2;

#[derive(Clone)]
pub struct Tally {
    cost: Cost,
    cells: i32,
    fanins: i32,
    /// For chips: how many gates there are of each kind, and how many cells in each other package.
    gates: [i32; GATES.len()],
    shared: FxHashMap<Package, Sharers>,
    /// How many packages those others take, and how much of their room is used.
    shared_packages: i32,
    room: i32,
}

/// The cells that can go into one multiplexer or decoder package.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sharers {
    /// How many cells can go into no other package.
    own: i32,
    /// Three-input NANDs. Each is the last output of a decoder if there is one with its lines, and else a gate.
    nands: i32,
}

impl Sharers {
    fn inside(self) -> i32 {
        if self.own > 0 { self.own + self.nands } else { 0 }
    }

    fn outside(self) -> i32 {
        self.own + self.nands - self.inside()
    }
}

/// The size that is reported, and a finer one that breaks ties.
pub type Size = (usize, usize);

impl Cost {
    /// Packages of the types in a `stock`; `None` unless that can make any function.
    pub fn of_stock(stock: Stock) -> Option<Self> {
        let gates =
            GATES.map(|(number, ..)| ChipType::numbered(number).gate().expect("these chips hold gates"));
        let hosts = gates.map(|gate| {
            let host = stock.host_of(gate)?;
            gates.iter().position(|&own| own == host).map(|kind| kind as u8)
        });
        let is_complete =
            hosts[NOT].is_some() && [NAND2, NOR2, AND2, OR2].iter().any(|&kind| hosts[kind].is_some());
        is_complete.then(|| {
            Self::Chips(Packages {
                hosts,
                has_multiplexers: stock.has("157"),
                has_decoders: stock.has("138"),
            })
        })
    }

    /// Packages of any type.
    pub fn chips() -> Self {
        Self::of_stock(Stock::ALL).expect("the library has NAND gates")
    }

    #[inline(always)]
    pub fn is_chips(self) -> bool {
        matches!(self, Self::Chips(_))
    }

    pub fn inverts_freely(self) -> bool {
        matches!(self, Self::And | Self::Gate)
    }

    /// Whether a cell can be built.
    pub fn admits(self, cell: &Cell) -> bool {
        match (self, cell.function) {
            (Self::Lut4, _) => true,
            (Self::Chips(packages), _) => packages.of(cell).is_some(),
            (_, Function::And { .. }) => cell.count <= 2,
            (_, Function::Xor { .. }) => self == Self::Gate,
            (_, Function::Table(_)) => false,
        }
    }

    /// Cells that no output depends on are not counted.
    pub fn of(self, network: &Network) -> Size {
        let mut tally = Tally::new(self);
        let is_read = network.cone(network.outputs.iter().map(|wire| wire.signal));
        network
            .numbered()
            .filter(|&(signal, _)| is_read[signal as usize])
            .for_each(|(_, cell)| tally.count(cell, 1));
        tally.size()
    }
}

impl Packages {
    #[inline(always)]
    fn of(&self, cell: &Cell) -> Option<Package> {
        let gates = |kind: usize| self.hosts[kind].map(|host| Package::Gates(host.into()));
        // A three-input NAND may share a decoder, but must be able to do without one.
        let is_nand = matches!(cell.function, Function::And { negated: 0, .. });
        match package(cell)? {
            Package::Gates(kind) => gates(kind),
            Package::Decoder(_)
                if is_nand && !(self.has_decoders && self.hosts[NAND3] == Some(NAND3 as u8)) =>
            {
                gates(NAND3)
            }
            decoder @ Package::Decoder(_) => self.has_decoders.then_some(decoder),
            multiplexers => self.has_multiplexers.then_some(multiplexers),
        }
    }
}

#[inline(always)]
fn package(cell: &Cell) -> Option<Package> {
    let kind = match cell.function {
        Function::Table(truth) => {
            return (truth == MULTIPLEXER).then_some(Package::Multiplexers(cell.fanins[2]));
        }
        Function::Xor { inverts } => (!inverts).then_some(XOR)?,
        Function::And { negated, inverts } => match (cell.count, negated, inverts) {
            (1, 0, true) => NOT,
            (2, 0, _) => [AND2, NAND2][usize::from(inverts)],
            (2, 0b11, _) => [NOR2, OR2][usize::from(inverts)],
            (3, 0, false) => AND3,
            (3, 0b111, false) => NOR3,
            (4, 0, _) => [AND4, NAND4][usize::from(inverts)],
            (3, _, true) => {
                let mut lines = [cell.fanins[0], cell.fanins[1], cell.fanins[2]];
                lines.sort_unstable();
                let are_distinct = lines[0] != lines[1] && lines[1] != lines[2];
                return (are_distinct || negated == 0).then_some(Package::Decoder(lines));
            }
            _ => return None,
        },
    };
    Some(Package::Gates(kind))
}

impl Tally {
    pub fn new(cost: Cost) -> Self {
        Self {
            cost,
            cells: 0,
            fanins: 0,
            gates: [0; GATES.len()],
            shared: FxHashMap::default(),
            shared_packages: 0,
            room: 0,
        }
    }

    /// Counts a cell in, if `change` is 1, or out, if it is -1. A cell that only passes a wire on is free where it can be left out.
    #[inline(always)]
    pub fn count(&mut self, cell: &Cell, change: i32) {
        if cell.copied().is_some_and(|wire| !wire.is_inverted || self.cost.inverts_freely()) {
            return;
        }
        self.cells += change;
        self.fanins += change * i32::from(cell.count);
        let Cost::Chips(packages) = &self.cost else { return };
        match packages.of(cell) {
            Some(Package::Gates(kind)) => self.count_gates(kind, change),
            Some(shared) if matches!(cell.function, Function::And { negated: 0, .. }) => {
                self.count_shared(shared, Sharers { own: 0, nands: change });
            }
            Some(shared) => self.count_shared(shared, Sharers { own: change, nands: 0 }),
            None => {}
        }
    }

    #[inline(always)]
    fn count_gates(&mut self, kind: usize, change: i32) {
        self.gates[kind] += change;
        self.room += change * PACKAGE / GATES[kind].1;
    }

    fn count_shared(&mut self, package: Package, change: Sharers) {
        let holds = if matches!(package, Package::Decoder(_)) { 8 } else { 4 };
        let before = self.shared.remove(&package).unwrap_or_default();
        let after = Sharers { own: before.own + change.own, nands: before.nands + change.nands };
        self.shared.extend((after != Sharers::default()).then_some((package, after)));
        self.count_gates(NAND3, after.outside() - before.outside());
        let packages = |sharers: Sharers| (sharers.inside() + holds - 1) / holds;
        // The spare room of a decoder or a multiplexer package is seldom used, so its first cell is charged for most
        // of the package.
        let room = |sharers: Sharers| sharers.inside() + (PACKAGE - holds) * packages(sharers);
        self.room += room(after) - room(before);
        self.shared_packages += packages(after) - packages(before);
    }

    #[inline(always)]
    fn packages(&self) -> i32 {
        let mut waiting = self.gates;
        let mut packages = self.shared_packages;
        for (kind, &(_, holds, guests)) in GATES.iter().enumerate() {
            let own = (waiting[kind] + holds - 1) / holds;
            let mut spare = own * holds - waiting[kind];
            for &guest in guests {
                let taken = spare.min(waiting[guest]);
                waiting[guest] -= taken;
                spare -= taken;
            }
            packages += own;
        }
        packages
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        let (size, finer) =
            if self.cost.is_chips() { (self.packages(), self.room) } else { (self.cells, self.fanins) };
        (size as usize, finer as usize)
    }

    /// What the annealer lowers, in cells. It also rewards what tends to save one: fewer wires into LUTs, and less room in chips.
    #[inline(always)]
    pub fn energy(&self) -> f32 {
        match self.cost {
            Cost::And | Cost::Gate => self.cells as f32,
            Cost::Lut4 => self.cells as f32 + (self.fanins - 3 * self.cells) as f32 * WIRE_WEIGHT,
            Cost::Chips(_) => {
                (self.room as f32 * (1.0 - PACKAGE_WEIGHT)
                    + (PACKAGE * self.packages()) as f32 * PACKAGE_WEIGHT)
                    / (PACKAGE / 4) as f32
            }
        }
    }
}
