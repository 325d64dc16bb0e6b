//! Electrical checks and timing, in the language of the bench.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Reversed, Walker};

use super::parts::{Kind, Role};
use super::paths::{Flow, LED_VOLTS, Path, paths};
use super::schematic::{GND, Nets, Part, Pin, Schematic, VCC, is_rail};
use crate::error::{Error, Result};

const SUPPLY_VOLTS: f64 = 5.0;

/// An input draws next to no current but has up to 10 pF. More than this many on one output take its
/// edges too far from those at which delays are specified.
pub const FAN_OUT: usize = 20;

/// Fails, listing every problem, unless the board is sound. Gives its worst settling time in ns.
pub fn check(schematic: &Schematic) -> Result<u32> {
    let bench = Bench { schematic, nets: schematic.nets() };
    let settling = bench.settling();
    let problems =
        [bench.supplies(), bench.drivers(), bench.inputs(), bench.currents(), bench.clocks()].concat();
    let problems = problems.into_iter().chain(settling.clone().err()).collect_vec();
    match settling {
        Ok(settling) if problems.is_empty() => Ok(settling),
        _ => Err(Error::Fault(format!("The wiring is unsound:\n  {}", problems.join("\n  ")))),
    }
}

struct Bench<'a> {
    schematic: &'a Schematic,
    nets: Nets<'a>,
}

impl<'a> Bench<'a> {
    fn outputs(&self, net: &str) -> impl Iterator<Item = (&'a Part, &'a Pin)> {
        self.nets.get(net).into_iter().flatten().copied().filter(|(_, pin)| pin.role == Role::Output)
    }

    fn paths(&self, net: &'a str, flow: Flow) -> Vec<Path<'a>> {
        paths(&self.nets, net, flow, &|net| is_rail(net) || self.outputs(net).next().is_some())
    }

    fn supplies(&self) -> Vec<String> {
        let problem = |(part, pin): (&Part, &Pin)| match pin.role {
            Role::Power if pin.net != VCC => Some(format!("{} must go to VCC", part.spot(pin))),
            Role::Ground if pin.net != GND => Some(format!("{} must go to GND", part.spot(pin))),
            Role::Open if !pin.net.is_empty() => Some(format!("{} must be left open", part.spot(pin))),
            _ => None,
        };
        let shorts =
            self.paths_between_rails().map(|part| format!("{} can short VCC to GND", part.reference));
        self.schematic.pins().filter_map(problem).chain(shorts).collect()
    }

    /// Switches and diodes that join the rails with nothing to limit the current.
    fn paths_between_rails(&self) -> impl Iterator<Item = &'a Part> {
        self.schematic.parts.iter().filter(|part| {
            let joined = |a: usize, b: usize| {
                is_rail(part.net(a)) && is_rail(part.net(b)) && part.net(a) != part.net(b)
            };
            match part.kind {
                Kind::Button => joined(1, 2),
                Kind::Switch => joined(1, 2) || joined(2, 3),
                Kind::Diode => (part.net(1), part.net(2)) == (GND, VCC),
                _ => false,
            }
        })
    }

    fn drivers(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for (&net, pins) in &self.nets {
            let drivers = self.outputs(net).map(|(part, pin)| part.spot(pin)).collect_vec();
            let loads = pins.iter().filter(|(_, pin)| matches!(pin.role, Role::Input | Role::Clock)).count();
            match &drivers[..] {
                [first, ..] if is_rail(net) => {
                    problems.push(format!("{first} is an output, but is tied to {net}"))
                }
                [first, second, ..] => problems.push(format!("{first} and {second} both drive {net}")),
                [only] if loads > FAN_OUT => {
                    problems.push(format!("{only} drives {loads} inputs; {FAN_OUT} is the most"))
                }
                _ => {}
            }
        }
        problems
    }

    fn inputs(&self) -> Vec<String> {
        let held = |pin: &'a Pin| {
            let paths = self.paths(&pin.net, Flow::Level);
            let thrown = |position| {
                paths.iter().any(|path| matches!(path.contacts[..], [(Part { kind: Kind::Switch, .. }, at)] if at == position))
            };
            paths.iter().any(|path| path.contacts.is_empty()) || thrown(0) && thrown(1)
        };
        let inputs = self.schematic.pins().filter(|(_, pin)| matches!(pin.role, Role::Input | Role::Clock));
        inputs
            .filter(|(_, pin)| !held(pin))
            .map(|(part, pin)| format!("{} floats; tie it to a rail or drive it", part.spot(pin)))
            .collect()
    }

    fn currents(&self) -> Vec<String> {
        let mut problems = Vec::new();
        // By net and direction, then by the switch position that the current needs.
        let mut loads: BTreeMap<(&str, bool), HashMap<Option<usize>, f64>> = BTreeMap::new();
        for led in self.schematic.parts.iter().filter(|part| part.kind == Kind::Led) {
            let (sources, sinks) = (self.paths(led.net(2), Flow::In), self.paths(led.net(1), Flow::Out));
            for (source, sink) in
                itertools::iproduct!(&sources, &sinks).filter(|(a, b)| a.end != GND && b.end != VCC)
            {
                let volts = (SUPPLY_VOLTS - LED_VOLTS - source.volts - sink.volts).max(0.0);
                let milliamps = 1000.0 * volts / f64::from(source.ohms + sink.ohms);
                if milliamps > 20.0 {
                    problems.push(format!(
                        "{} would take over 20 mA; it needs a resistor of about 1k",
                        led.reference
                    ));
                }
                for (path, sinking) in [(source, false), (sink, true)] {
                    let position = path.contacts.first().map(|contact| contact.1);
                    *loads.entry((path.end, sinking)).or_default().entry(position).or_default() +=
                        milliamps.min(99.0);
                }
            }
        }
        for ((net, sinking), mut currents) in loads {
            let steady = currents.remove(&None).unwrap_or(0.0);
            let total = steady + currents.into_values().fold(0.0, f64::max);
            for (part, pin) in self.outputs(net).filter(|(part, _)| total > part.kind.rating_ma(sinking)) {
                let (verb, rating) = (if sinking { "sink" } else { "source" }, part.kind.rating_ma(sinking));
                problems.push(format!(
                    "{} would {verb} {total:.1} mA for LEDs, but is rated {rating} mA",
                    part.spot(pin)
                ));
            }
        }
        problems.into_iter().unique().collect()
    }

    /// An edge from each net to those that follow it at once, with the delay.
    fn signals(&self) -> DiGraphMap<&'a str, u32> {
        let outputs =
            self.schematic.pins().filter(|(_, pin)| pin.role == Role::Output && !pin.net.is_empty());
        let edges = outputs.flat_map(|(part, pin)| {
            part.feeding(pin).map(|input| (&*input.net, &*pin.net, part.kind.delay_ns()))
        });
        edges.filter(|(from, ..)| !from.is_empty() && !is_rail(from)).collect()
    }

    fn clocks(&self) -> Vec<String> {
        let graph = self.signals();
        let clocks =
            self.schematic.pins().filter(|(_, pin)| pin.role == Role::Clock && graph.contains_node(&pin.net));
        let from_rom = |(part, pin): (&Part, &'a Pin)| {
            let mut upstream = Dfs::new(Reversed(&graph), &*pin.net)
                .iter(Reversed(&graph))
                .flat_map(|net| self.outputs(net));
            let (rom, output) = upstream.find(|(part, _)| matches!(part.kind, Kind::Rom(_)))?;
            Some(format!(
                "{} is clocked from {}, a ROM output, which glitches",
                part.spot(pin),
                rom.spot(output)
            ))
        };
        clocks.filter_map(from_rom).collect()
    }

    /// The longest chain of data-sheet delays.
    fn settling(&self) -> std::result::Result<u32, String> {
        let graph = self.signals();
        let order = petgraph::algo::toposort(&graph, None)
            .map_err(|cycle| format!("{} lies in a loop of gates, which may oscillate", cycle.node_id()))?;
        let mut arrival: HashMap<&str, u32> = HashMap::new();
        for net in order {
            let earlier = graph
                .edges_directed(net, petgraph::Incoming)
                .map(|(from, _, delay)| arrival[from] + delay)
                .max();
            arrival.insert(net, earlier.unwrap_or(0));
        }
        Ok(arrival.into_values().max().unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::super::plan::Plan;
    use super::*;
    use crate::targets::rom::Chip;

    fn complaint(fault: impl Fn(&mut Plan)) -> String {
        let mut plan = Plan::new();
        plan.header(Kind::InputHeader, &["IN".into()]);
        plan.chip("74HCT04", [("1A", "IN"), ("1Y", "MID"), ("2A", "MID"), ("2Y", "OUT")]).unwrap();
        plan.lamp("OUT");
        assert_eq!(check(&plan.schematic).unwrap(), 38);
        fault(&mut plan);
        check(&plan.schematic).unwrap_err().to_string()
    }

    fn rewire(plan: &mut Plan, reference: &str, pin: usize, net: &str) {
        plan.schematic.parts.iter_mut().find(|part| part.reference == reference).unwrap().pins[pin - 1].net =
            net.into();
    }

    fn rom(plan: &mut Plan) {
        plan.rom(Chip::named("27C64").unwrap(), &["IN".into()], &["DATA".into()], vec![]);
    }

    #[test]
    fn each_planted_fault_is_named() {
        let says = |words: &str, fault: fn(&mut Plan)| {
            assert!(complaint(fault).contains(words), "{}", complaint(fault))
        };
        says("U1 pin 5 (3A) floats", |plan| rewire(plan, "U1", 5, ""));
        says("U1 pin 5 (3A) floats", |plan| rewire(plan, "U1", 5, "NOWHERE"));
        says("U1 pin 4 (2Y) and U1 pin 6 (3Y) both drive OUT", |plan| rewire(plan, "U1", 6, "OUT"));
        says("is an output, but is tied to GND", |plan| rewire(plan, "U1", 6, GND));
        says("U1 pin 14 (VCC) must go to VCC", |plan| rewire(plan, "U1", 14, ""));
        says("U1 pin 7 (GND) must go to GND", |plan| rewire(plan, "U1", 7, ""));
        says("U2 pin 26 (NC) must be left open", |plan| {
            rom(plan);
            rewire(plan, "U2", 26, GND);
        });
        says("would source 6.0 mA", |plan| drop(plan.lamp("OUT")));
        says("needs a resistor", |plan| drop(plan.place(Kind::Led, [("A", "MID"), ("K", GND)])));
        says("can short", |plan| drop(plan.place(Kind::Button, [("1", VCC), ("2", GND)])));
        says("loop", |plan| rewire(plan, "U1", 1, "OUT"));
        says("drives 21 inputs", |plan| (0..20).for_each(|_| drop(plan.chip("74HCT04", [("1A", "MID")]))));
        says("rated 0.4 mA", |plan| {
            rom(plan);
            plan.lamp("DATA");
        });
        says("clocked from U2 pin 11 (D0), a ROM output", |plan| {
            rom(plan);
            rewire(plan, "U1", 1, "DATA");
            plan.chip("74HCT574", [("CP", "OUT")]).unwrap();
        });
    }
}
