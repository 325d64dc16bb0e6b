//! How long a board takes to settle, and whether its clocks are clean.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Reversed, Walker};

use super::islands::{Island, Source, State};
use super::problem::Problem;
use super::ratings::{self, Thresholds};
use crate::electronics::{Kind, Net, Netlist, Part, Pin, Role};
use crate::logic::chips::{Function, Gate, Operator};

/// A small push button has stopped bouncing after this long.
const BOUNCE_SECONDS: f64 = 5e-3;
/// A clock that takes longer than this to follow its button misses ordinary presses.
const PRESS_SECONDS: f64 = 0.25;

/// How changes travel through a board.
pub struct Signals<'a> {
    netlist: &'a Netlist,
    islands: &'a [Island<'a>],
    /// An edge from each net to those that follow it at once, with the delay in ns.
    graph: DiGraphMap<Net, u32>,
    /// The nets in the order of the signals' flow: each comes after the nets that drive it.
    order: Vec<Net>,
    drivers: HashMap<Net, (&'a Part, &'a Pin)>,
}

/// The paths by which a net reaches a pin.
#[derive(Clone, Copy)]
struct Ways {
    count: usize,
    straight: bool,
    inverted: bool,
}

impl Ways {
    fn and(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_add(other.count),
            straight: self.straight || other.straight,
            inverted: self.inverted || other.inverted,
        }
    }

    /// The paths from an input of the chip that drives the net. `None` for a register, which lets nothing through.
    fn through(self, driver: Option<Function>) -> Option<Self> {
        match driver {
            Some(Function::Register | Function::ShiftRegister | Function::Counter) => None,
            Some(Function::Gates(Gate { operator: Operator::Xor, .. })) => {
                Some(Self { straight: true, inverted: true, ..self })
            }
            Some(Function::Schmitt | Function::Gates(Gate { inverts: true, .. })) => {
                Some(Self { straight: self.inverted, inverted: self.straight, ..self })
            }
            _ => Some(self),
        }
    }
}

impl<'a> Signals<'a> {
    /// Fails if gates lie in a loop.
    pub fn new(netlist: &'a Netlist, islands: &'a [Island<'a>]) -> Result<Self, Problem> {
        let mut graph = DiGraphMap::new();
        let mut drivers = HashMap::new();
        let pads: HashSet<Net> = netlist
            .drivers()
            .filter(|(part, ..)| part.kind == Kind::BusHeader)
            .map(|(.., net)| net)
            .collect();
        // What lies before a comparator's output is analogue, and has been solved with its feedback.
        let outputs = netlist.drivers().filter(|(part, ..)| part.kind != Kind::Comparators);
        for (part, pin, output) in outputs.sorted_by_key(|(.., net)| pads.contains(net)) {
            drivers.insert(output, (part, pin));
            graph.add_node(output);
            for input in part.feeding(pin).filter_map(|input| input.net).filter(|net| !net.is_rail()) {
                // Buses may drive each other by turns. Whether one can hold itself is for the proof to say.
                if !pads.contains(&output)
                    || !petgraph::algo::has_path_connecting(&graph, output, input, None)
                {
                    let delay =
                        graph.edge_weight(input, output).copied().unwrap_or(0).max(part.kind.delay_ns());
                    graph.add_edge(input, output, delay);
                }
            }
        }
        for island in islands {
            let timing = island.oscillator().and_then(|oscillator| oscillator.input.net);
            let heard = island
                .listeners
                .iter()
                .filter_map(|(_, pin)| pin.net)
                .filter(|net| !drivers.contains_key(net) && Some(*net) != timing);
            let driven = island.nets.iter().filter(|net| drivers.contains_key(net));
            graph.extend(
                heard
                    .cartesian_product(driven)
                    .map(|(heard, &driven)| (driven, heard, lag_ns(island, heard))),
            );
        }
        let order = petgraph::algo::toposort(&graph, None)
            .map_err(|cycle| Problem::Loop { net: netlist.name(cycle.node_id()).into() })?;
        Ok(Self { netlist, islands, graph, order, drivers })
    }

    pub fn problems(&self) -> Vec<Problem> {
        let clocks = self
            .netlist
            .pins()
            .filter(|(part, pin)| pin.net.is_some_and(|net| !net.is_rail()) && part.is_triggered_by(pin));
        clocks
            .filter_map(|(part, pin)| self.unclean_clock(part, pin).or_else(|| self.hazard(part, pin)))
            .collect()
    }

    /// A net that reaches a pin both inverted and not makes it glitch, since the two ways differ in length.
    fn hazard(&self, part: &Part, pin: &Pin) -> Option<Problem> {
        let mut ways = HashMap::from([(pin.net?, Ways { count: 1, straight: true, inverted: false })]);
        for &net in self.order.iter().rev() {
            let Some(&own) = ways.get(&net) else { continue };
            if own.count > 1 && own.straight && own.inverted {
                return Some(Problem::Hazard { pin: part.spot(pin), net: self.netlist.name(net).into() });
            }
            let Some(earlier) =
                own.through(self.drivers.get(&net).and_then(|(part, _)| part.kind.function()))
            else {
                continue;
            };
            for input in self.graph.neighbors_directed(net, petgraph::Incoming) {
                ways.entry(input).and_modify(|known| *known = known.and(earlier)).or_insert(earlier);
            }
        }
        None
    }

    /// The longest chain of data-sheet delays.
    pub fn settling_ns(&self) -> u32 {
        let starts = self.order.iter().filter(|&&net| self.is_origin(net)).map(|&net| (net, 0));
        self.arrivals(starts.collect(), |delay| delay, u32::max).into_values().max().unwrap_or(0)
    }

    /// When a change reaches each net that it can, given the `times` at which some nets change. Each data-sheet delay is
    /// `scaled`, and of two ways `pick` takes one.
    pub fn arrivals(
        &self,
        mut times: HashMap<Net, u32>,
        scaled: fn(u32) -> u32,
        pick: fn(u32, u32) -> u32,
    ) -> HashMap<Net, u32> {
        for &net in &self.order {
            let ways = self.graph.edges_directed(net, petgraph::Incoming);
            if let Some(time) = ways
                .filter_map(|(from, _, &delay)| Some(times.get(&from)?.saturating_add(scaled(delay))))
                .reduce(pick)
            {
                times.entry(net).or_insert(time);
            }
        }
        times
    }

    fn is_origin(&self, net: Net) -> bool {
        self.graph.neighbors_directed(net, petgraph::Incoming).next().is_none()
    }

    /// The nets that follow no other, and that this one follows or is.
    pub fn origins(&self, net: Net) -> impl Iterator<Item = Net> {
        self.upstream(net).into_iter().filter(|&net| self.is_origin(net))
    }

    /// A net, and all that it follows.
    fn upstream(&self, net: Net) -> Vec<Net> {
        if !self.graph.contains_node(net) {
            return vec![net];
        }
        Dfs::new(Reversed(&self.graph), net).iter(Reversed(&self.graph)).collect()
    }

    fn unclean_clock(&self, part: &Part, pin: &Pin) -> Option<Problem> {
        let upstream = self.upstream(pin.net?);
        for (driver, output) in upstream.iter().filter_map(|net| self.drivers.get(net)) {
            let what = match (driver.kind, driver.kind.function()) {
                (Kind::Rom(_), _) => "a ROM output".into(),
                (_, Some(Function::Counter)) if !output.name.starts_with('Q') => "a counter's carry".into(),
                (
                    _,
                    Some(
                        function @ (Function::Decoder
                        | Function::Parity
                        | Function::Multiplexer
                        | Function::Adder
                        | Function::Comparator),
                    ),
                ) => format!("the {function}'s output"),
                _ => continue,
            };
            return Some(Problem::GlitchingClock { pin: part.spot(pin), driver: driver.spot(output), what });
        }
        // A reset that bounces only resets again.
        if pin.role != Role::Clock {
            return None;
        }
        let mut listeners =
            self.islands.iter().flat_map(|island| island.listeners.iter().map(move |heard| (island, heard)));
        listeners.find_map(|(island, &(listener, input))| {
            let feeds_clock = input.listens()
                && !island.oscillates_at(input)
                && input.net.is_some_and(|net| upstream.contains(&net));
            feeds_clock.then(|| bounces(island, listener, input, part.spot(pin))).flatten()
        })
    }
}

/// How long the capacitors of an island keep one of its nets from following.
fn lag_ns(island: &Island, net: Net) -> u32 {
    const TIME_CONSTANTS_TO_SETTLE: f64 = 3.0;
    // A pulse starts at once.
    let seconds = island
        .node(Some(net))
        .filter(|_| island.pulse().is_none())
        .into_iter()
        .flat_map(|node| island.states.iter().map(move |state| state.seconds[node]));
    (seconds.fold(0.0, f64::max) * TIME_CONSTANTS_TO_SETTLE * 1e9) as u32
}

/// Whether a switch on the island makes `input`, and so the `clock` that follows it, bounce, lag or stand still.
fn bounces(island: &Island, listener: &Part, input: &Pin, clock: String) -> Option<Problem> {
    let node = island.node(input.net)?;
    let volts = island.states.iter().map(|state| state.volts[node]);
    let lowest = volts.clone().fold(f64::INFINITY, f64::min);
    let highest = volts.fold(0.0, f64::max);
    let is_switched =
        island.sources.iter().any(|source| matches!(source, Source::Switch(_))) && highest - lowest > 0.1;
    if is_switched && island.states.iter().map(|state| island.is_high(state, listener, input)).all_equal() {
        let Thresholds { low, high } = ratings::thresholds(listener.kind);
        return Some(Problem::NeverTrips { pin: listener.spot(input), clock, lowest, highest, low, high });
    }
    for [a, b] in island.states.iter().array_combinations() {
        let changed = (0..island.sources.len()).filter(|&source| a.settings[source] != b.settings[source]);
        let Ok(Source::Switch(switch)) = changed.exactly_one().map(|source| &island.sources[source]) else {
            continue;
        };
        let [low, high] = if a.volts[node] < b.volts[node] { [a, b] } else { [b, a] };
        if island.is_high(low, listener, input) == island.is_high(high, listener, input) {
            continue;
        }
        // One slow direction is enough to debounce: the fast direction trips at the first touch, and the slow one
        // keeps it from tripping back.
        let earliest = ratings::earliest_trips(listener.kind);
        let soonest = |from: &State, to: &State, volts: f64| {
            island.least_seconds(&from.volts, to, node) * time_constants(from, to, node, volts)
        };
        let held = soonest(low, high, earliest.low).max(soonest(high, low, earliest.high));
        let latest = ratings::thresholds(listener.kind);
        let seconds = crossing(low, high, node, latest.high).max(crossing(high, low, node, latest.low));
        let switch = switch.reference.clone();
        if held < BOUNCE_SECONDS {
            return Some(Problem::BouncingClock {
                pin: clock,
                switch,
                held_ms: held * 1e3,
                bounce_ms: BOUNCE_SECONDS * 1e3,
            });
        } else if seconds > PRESS_SECONDS {
            return Some(Problem::SluggishClock { pin: clock, switch, seconds });
        }
    }
    None
}

/// How many seconds a node takes to pass `volts`, on its way from one state to another.
pub fn crossing(from: &State, to: &State, node: usize, volts: f64) -> f64 {
    to.seconds[node] * time_constants(from, to, node, volts)
}

/// As [`crossing`], but counted in time constants.
fn time_constants(from: &State, to: &State, node: usize, volts: f64) -> f64 {
    let end = to.volts[node];
    ((end - from.volts[node]) / (end - volts)).ln().max(0.0)
}
