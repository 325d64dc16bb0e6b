//! A board falls into islands: nets joined by resistors, diodes and switches. Current passes between islands
//! only through the rails, so each is solved alone, in every state of the outputs and switches that touch it.

mod find;

use itertools::Itertools;
use rayon::prelude::*;

use super::dc::{self, Branch, End, Law, Solution};
use super::ratings::{self, SUPPLY_VOLTS};
use crate::base::{Result, invalid, require};
use crate::electronics::{Kind, Net, Netlist, Part, Pin};

/// These bound the time that an island takes: each state is a dense system of equations, one for each net.
const MOST_STATES: usize = 1 << 15;
const MOST_NETS: usize = 160;

pub struct Island<'a> {
    pub nets: Vec<Net>,
    /// The resistors, capacitors, diodes and switches.
    pub parts: Vec<&'a Part>,
    pub sources: Vec<Source<'a>>,
    /// The chips' inputs, and the pins of output headers.
    pub listeners: Vec<(&'a Part, &'a Pin)>,
    /// One for each choice of a setting for every source. The last source's setting changes fastest.
    pub states: Vec<State<'a>>,
}

/// Something whose setting changes an island's voltages.
pub enum Source<'a> {
    /// Setting 0 is low, and 1 is high.
    Output(&'a Part, &'a Pin),
    /// The outputs of one decoder, or of several that act as one. In setting 0 all are high. In setting `k`, the `k`th
    /// alone is low.
    Decoder(Vec<(&'a Part, &'a Pin)>),
    /// The settings are its positions.
    Switch(&'a Part),
    /// A Hall sensor's output. The settings are no piece, an X and an O.
    Sensor(&'a Part, &'a Pin),
}

pub struct State<'a> {
    pub settings: Vec<usize>,
    /// The voltage of each of the island's nets.
    pub volts: Vec<f64>,
    /// How many volts each net moves for each ampere pushed into it.
    pub ohms: Vec<f64>,
    /// With which time constant each net follows, in seconds.
    pub seconds: Vec<f64>,
    pub flows: Vec<Flow<'a>>,
    pub supply_amps: f64,
}

/// The current through a part, or out of one of its outputs.
pub struct Flow<'a> {
    pub part: &'a Part,
    /// The output, and the current that it is rated for.
    pub output: Option<(&'a Pin, f64)>,
    pub amps: f64,
}

impl Source<'_> {
    pub fn settings(&self) -> usize {
        match self {
            Self::Output(..) => 2,
            Self::Sensor(..) => 3,
            Self::Decoder(outputs) => outputs.len() + 1,
            Self::Switch(part) => part.kind.positions().len(),
        }
    }

    fn describe(&self, setting: usize) -> Option<String> {
        match self {
            Self::Output(part, pin) => {
                Some(format!("{} {}", part.spot(pin), if setting == 1 { "high" } else { "low" }))
            }
            Self::Decoder(outputs) => {
                let (part, pin) = outputs[setting.checked_sub(1)?];
                Some(format!("{} low", part.spot(pin)))
            }
            Self::Sensor(part, _) => {
                Some(format!("{} on {}", ["nothing", "an X", "an O"][setting], part.reference))
            }
            Self::Switch(part) if part.kind == Kind::Button => {
                Some(format!("{} {}", part.reference, if setting == 1 { "pressed" } else { "released" }))
            }
            Self::Switch(part) => Some(format!("{} at {setting}", part.reference)),
        }
    }
}

impl State<'_> {
    /// Whether an LED is bright enough to see.
    pub fn is_lit(&self, led: &Part) -> bool {
        self.flows
            .iter()
            .any(|flow| flow.part.reference == led.reference && flow.amps >= ratings::LED_VISIBLE_AMPS)
    }
}

impl<'a> Island<'a> {
    /// Where a net is among the island's.
    pub fn node(&self, net: Option<Net>) -> Option<usize> {
        self.nets.binary_search(&net?).ok()
    }

    /// Whether a listener reads high.
    pub fn is_high(&self, state: &State, part: &Part, pin: &Pin) -> bool {
        self.node(pin.net).is_some_and(|node| state.volts[node] >= ratings::thresholds(part.kind).high)
    }

    /// ` with SW1 pressed`, or nothing if there is only one state.
    pub fn when(&self, state: &State) -> String {
        let settings = self
            .sources
            .iter()
            .zip(&state.settings)
            .filter_map(|(source, &setting)| source.describe(setting));
        let settings = settings.collect_vec();
        if settings.is_empty() { String::new() } else { format!(" with {}", settings.join(" and ")) }
    }

    pub fn most_supply_amps(&self) -> f64 {
        self.states.iter().map(|state| state.supply_amps).fold(0.0, f64::max)
    }

    fn end(&self, net: Option<Net>) -> Option<End> {
        match net? {
            Net::GND => Some(End::Held { volts: 0.0 }),
            Net::VCC => Some(End::Held { volts: SUPPLY_VOLTS }),
            net => self.node(Some(net)).map(End::Node),
        }
    }

    /// The branch between two pins of a part, unless one is open.
    fn across(&self, part: &Part, [from, to]: [usize; 2], law: Law) -> Option<Branch> {
        Some(Branch { from: self.end(part.net(from))?, to: self.end(part.net(to))?, law })
    }

    /// Each branch in one state, with a flow that says whose it is.
    fn branches(&self, settings: &[usize]) -> Vec<(Branch, Flow<'a>)> {
        let mut passive = Vec::new();
        let mut outputs = Vec::new();
        for &part in &self.parts {
            match part.kind {
                Kind::Resistor { ohms } => passive.push((part, [1, 2], Law::Resistor { ohms: ohms.into() })),
                Kind::Diode | Kind::Rectifier => {
                    passive.push((part, [2, 1], Law::Diode(ratings::SIGNAL_DIODE)))
                }
                Kind::Led => passive.push((part, [2, 1], Law::Diode(ratings::LED))),
                _ => {}
            }
        }
        for (source, &setting) in self.sources.iter().zip(settings) {
            match *source {
                // An open collector that is high drives nothing.
                Source::Output(part, _) if part.kind == Kind::Comparators && setting == 1 => {}
                Source::Output(part, pin) => {
                    outputs.push((part, pin, ratings::drive(part.kind, setting == 1)))
                }
                Source::Decoder(ref decoded) => outputs.extend(
                    (1..)
                        .zip(decoded)
                        .map(|(own, &(part, pin))| (part, pin, ratings::drive(part.kind, own != setting))),
                ),
                Source::Sensor(part, pin) => outputs.push((part, pin, ratings::sensor_drive(setting))),
                Source::Switch(part) => {
                    let contact = Law::Resistor { ohms: ratings::CONTACT_OHMS };
                    passive.extend(part.kind.positions()[setting].iter().map(|&pins| (part, pins, contact)));
                }
            }
        }
        let mut branches = Vec::new();
        for (part, pins, law) in passive {
            branches.extend(
                self.across(part, pins, law).map(|branch| (branch, Flow { part, output: None, amps: 0.0 })),
            );
        }
        for (part, pin, drive) in outputs {
            let from = End::Held { volts: drive.volts };
            let branch =
                self.end(pin.net).map(|to| Branch { from, to, law: Law::Resistor { ohms: drive.ohms } });
            branches.extend(
                branch
                    .map(|branch| (branch, Flow { part, output: Some((pin, drive.rated_amps)), amps: 0.0 })),
            );
        }
        for &(part, pin) in &self.listeners {
            if let Some((push, to)) = ratings::input_current(part.kind).zip(self.end(pin.net)) {
                let branch = Branch {
                    from: End::Held { volts: push.volts },
                    to,
                    law: Law::OneWay { ohms: push.ohms },
                };
                branches.push((branch, Flow { part, output: None, amps: 0.0 }));
            }
        }
        branches
    }

    fn solve(&self, settings: Vec<usize>) -> Option<State<'a>> {
        let (branches, mut flows): (Vec<Branch>, Vec<Flow>) = self.branches(&settings).into_iter().unzip();
        let solution = dc::solve(self.nets.len(), &branches)?;
        let mut supply_amps = 0.0;
        for (flow, branch, &amps) in itertools::izip!(&mut flows, &branches, &solution.amps) {
            flow.amps = amps;
            // Whatever is held above a volt is held there by the supply.
            for (end, sign) in [(branch.from, 1.0), (branch.to, -1.0)] {
                if matches!(end, End::Held { volts } if volts > 1.0) {
                    supply_amps += sign * amps;
                }
            }
        }
        let seconds = (0..self.nets.len()).map(|node| self.time_constant(&solution, node)).collect();
        let ohms = solution.ohms.diagonal().as_slice().to_vec();
        Some(State { settings, volts: solution.volts, ohms, seconds, flows, supply_amps })
    }

    /// The least time constant with which a node approaches the state `to`, when all nets start at `volts`. A diode that
    /// conducts at the start can hurry it, although it no longer conducts at the end.
    pub fn least_seconds(&self, volts: &[f64], to: &State, node: usize) -> f64 {
        const STIFF: Law = Law::Resistor { ohms: 1.0 };
        const CONDUCTING_AMPS: f64 = 1e-6;
        let mut branches = self.branches(&to.settings).into_iter().map(|(branch, _)| branch).collect_vec();
        let capacitors = self.parts.iter().filter(|part| matches!(part.kind, Kind::Capacitor { .. }));
        let charged = capacitors.flat_map(|part| &part.pins).filter_map(|pin| self.node(pin.net));
        let holds = charged.map(|end| Branch {
            from: End::Held { volts: volts[end] },
            to: End::Node(end),
            law: STIFF,
        });
        let Some(start) = dc::solve(self.nets.len(), &branches.iter().copied().chain(holds).collect_vec())
        else {
            return 0.0;
        };
        for (branch, &amps) in branches.iter_mut().zip(&start.amps) {
            if matches!(branch.law, Law::Diode(_)) && amps > CONDUCTING_AMPS {
                branch.law = STIFF;
            }
        }
        let hurried = dc::solve(self.nets.len(), &branches).map_or(0.0, |end| self.time_constant(&end, node));
        hurried.min(to.seconds[node])
    }

    /// The voltage of a node in a state, if the two pins of a part were joined. That is how an empty capacitor acts.
    pub fn volts_with_short(&self, state: &State, part: &Part, node: usize) -> Option<f64> {
        let short = self.across(part, [1, 2], Law::Resistor { ohms: ratings::CONTACT_OHMS })?;
        let branches = self.branches(&state.settings).into_iter().map(|(branch, _)| branch).chain([short]);
        Some(dc::solve(self.nets.len(), &branches.collect_vec())?.volts[node])
    }

    /// Elmore's estimate: each capacitor times the resistance that it shares with the node.
    fn time_constant(&self, solution: &Solution, node: usize) -> f64 {
        /// A node that follows less of a capacitor's swing than this has made its edge before the capacitor moves.
        const LEAST_SHARE: f64 = 0.1;
        let mut seconds = 0.0;
        for part in &self.parts {
            if let Kind::Capacitor { picofarads } = part.kind
                && part.pins.iter().filter_map(|pin| pin.net).dedup().count() == 2
            {
                let shared = part
                    .pins
                    .iter()
                    .filter_map(|pin| self.node(pin.net))
                    .filter(|&end| solution.ohms[(node, end)] >= LEAST_SHARE * solution.ohms[(end, end)])
                    .map(|end| solution.ohms[(node, end)]);
                seconds += picofarads as f64 / 1e12 * shared.sum::<f64>();
            }
        }
        seconds
    }
}

/// Finds the islands and solves each in all its states.
pub fn solve(netlist: &Netlist) -> Result<Vec<Island<'_>>> {
    let mut islands = find::find(netlist);
    for island in &mut islands {
        let name = island.nets.first().map_or("VCC", |&net| netlist.name(net));
        let count = island.sources.iter().map(Source::settings).fold(1, usize::saturating_mul);
        require!(
            count <= MOST_STATES && island.nets.len() <= MOST_NETS,
            "too many outputs, switches and nets are joined to {name} through resistors and diodes for all their \
             states to be checked; the limits are {MOST_STATES} states and {MOST_NETS} nets. Join fewer"
        );
        let choices =
            island.sources.iter().map(|source| 0..source.settings()).multi_cartesian_product().collect_vec();
        let states: Option<Vec<State>> =
            choices.into_par_iter().map(|settings| island.solve(settings)).collect();
        island.states = states
            .ok_or_else(|| invalid!("the voltages around {name} cannot be worked out; check its parts"))?;
    }
    Ok(islands)
}
