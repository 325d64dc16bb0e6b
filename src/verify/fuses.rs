//! GALs that are joined pin to pin, as gates and registers. All comes from their fuses and from the names on their pins.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::{Fault, Netlist};
use crate::base::Result;
use crate::electronics::gal::{
    Architecture, CLOCK_PIN, Circuitry, Macrocell, OUTPUT_ENABLE_PIN, PinNames, Product, Signal, Source,
};
use crate::hdl::{Site, Storage};
use crate::logic::{BitName, Graph, Interface, Literal};
use crate::prover;

/// A chip as it lies in a circuit. A 16V8 with registers has its pin 11 on GND, unless that has a signal.
pub struct Socketed {
    /// What a message calls it, such as the name of its file.
    pub title: String,
    pub circuitry: Circuitry,
    pub signals: BTreeMap<usize, Signal>,
}

/// A pin, by the number of its chip and its own.
type Place = (usize, usize);

struct Rebuilder<'a> {
    chips: &'a [Socketed],
    interface: &'a Interface,
    names: &'a PinNames,
    graph: Graph,
    /// The pin that can drive each signal.
    drivers: HashMap<&'a Signal, Place>,
    /// What each macrocell would drive its pin with, and whether it does. It is `None` while that is being worked out.
    drives: HashMap<Place, Option<[Literal; 2]>>,
    /// One for each of the graph's registers.
    flip_flops: Vec<Place>,
}

/// The circuit that some chips make between the ports of an `interface`, as it is when the power has come on.
pub fn netlist(chips: &[Socketed], interface: &Interface) -> Result<Netlist> {
    let names = PinNames::of(interface);
    let mut graph = Graph::default();
    graph.add_inputs(interface.input_bits());
    let mut rebuilder = Rebuilder {
        chips,
        interface,
        names: &names,
        graph,
        drivers: HashMap::new(),
        drives: HashMap::new(),
        flip_flops: Vec::new(),
    };
    rebuilder.find_drivers()?;

    let pads = interface.pads();
    let (mut values, mut unknowns, mut enables) = (Vec::new(), Vec::new(), Vec::new());
    for place in 0..interface.output_bits() {
        let driver = rebuilder.drivers.get(&Signal::Output(place)).copied();
        let [value, is_driven] = driver.map_or(Ok([Literal::FALSE; 2]), |driver| rebuilder.drive(driver))?;
        let is_pad = pads.iter().any(|pad| pad.output == place);
        values.push(value);
        unknowns.push(if is_pad { Literal::FALSE } else { !is_driven });
        enables.extend(is_pad.then_some(is_driven));
    }
    rebuilder.connect_flip_flops()?;

    let storage = rebuilder.flip_flops.iter().map(|&place| rebuilder.storage(place)).collect();
    let mut graph = rebuilder.graph;
    graph.outputs = [values, unknowns].concat();
    if let Some(port) = prover::looping_pad(&graph, interface, &enables) {
        return Err(Fault::HoldsItself(port.name.clone()).into());
    }
    Ok(Netlist { graph: graph.closed_at(&pads, &enables), storage, mishaps: Vec::new() })
}

impl<'a> Rebuilder<'a> {
    /// A pin for a message: `pin 19 (ram_n) of decoder.jed`.
    fn spot(&self, (chip, pin): Place) -> String {
        let Socketed { title, signals, .. } = &self.chips[chip];
        let name =
            signals.get(&pin).map(|signal| format!(" ({})", self.names.name(signal))).unwrap_or_default();
        format!("pin {pin}{name} of {title}")
    }

    fn macrocell(&self, (chip, pin): Place) -> Option<&'a Macrocell> {
        self.chips[chip].circuitry.macrocell(pin)
    }

    fn can_drive(&self, (chip, pin): Place) -> bool {
        self.chips[chip].circuitry.can_drive(pin)
    }

    fn find_drivers(&mut self) -> Result<()> {
        for (chip, Socketed { circuitry, signals, .. }) in self.chips.iter().enumerate() {
            for (&pin, signal) in signals {
                if circuitry.undefined.contains(&pin) {
                    return Err(Fault::UndefinedPin(self.spot((chip, pin))).into());
                }
                if !self.can_drive((chip, pin)) {
                    continue;
                }
                if matches!(signal, Signal::Clock | Signal::Input(_)) {
                    return Err(Fault::DrivesAnInput(self.spot((chip, pin))).into());
                }
                if let Some(other) = self.drivers.insert(signal, (chip, pin)) {
                    return Err(Fault::TwoDrivers(self.spot(other), self.spot((chip, pin))).into());
                }
            }
        }
        Ok(())
    }

    /// The level that the array reads on a pin.
    fn level(&mut self, place @ (chip, pin): Place) -> Result<Literal> {
        let Socketed { circuitry, signals, .. } = &self.chips[chip];
        let pads = self.interface.pads();
        let driver = match signals.get(&pin) {
            Some(Signal::Clock) => {
                return Err(
                    Fault::ClockAsData(format!("a product term that reads {}", self.spot(place))).into()
                );
            }
            Some(&Signal::Input(input)) => return Ok(self.graph.inputs()[input]),
            Some(signal) => match pads.iter().find(|pad| *signal == Signal::Output(pad.output)) {
                Some(pad) => return Ok(self.graph.inputs()[pad.input]),
                None => self.drivers.get(signal).copied(),
            },
            None if (circuitry.architecture, pin) == (Architecture::V8, OUTPUT_ENABLE_PIN)
                && circuitry.macrocells.iter().any(|macrocell| macrocell.is_registered) =>
            {
                return Ok(Literal::FALSE);
            }
            None => Some(place).filter(|&own| self.can_drive(own)),
        };
        match driver.map(|driver| self.drive(driver)).transpose()? {
            Some([level, Literal::TRUE]) => Ok(level),
            _ => Err(Fault::ReadsAnOpenPin(self.spot(place)).into()),
        }
    }

    fn drive(&mut self, place @ (chip, _): Place) -> Result<[Literal; 2]> {
        if let Some(&known) = self.drives.get(&place) {
            return known.ok_or_else(|| Fault::LoopOfSums(self.spot(place)).into());
        }
        self.drives.insert(place, None);
        let macrocell = self.macrocell(place).expect("a driver has a macrocell");
        let value = match macrocell.is_registered {
            true => self.flip_flop(place).inverted_if(macrocell.inverts_q),
            false => self.sum(chip, macrocell)?,
        };
        let is_driven =
            macrocell.enable.as_ref().map_or(Ok(Literal::FALSE), |enable| self.product(chip, enable))?;
        self.drives.insert(place, Some([value, is_driven]));
        Ok([value, is_driven])
    }

    fn sum(&mut self, chip: usize, macrocell: &Macrocell) -> Result<Literal> {
        let products: Vec<Literal> =
            macrocell.products.iter().map(|product| self.product(chip, product)).try_collect()?;
        Ok(self.graph.any(&products).inverted_if(macrocell.inverts_sum))
    }

    fn product(&mut self, chip: usize, product: &Product) -> Result<Literal> {
        let mut factors = Vec::new();
        for &(source, level) in product {
            let literal = match source {
                Source::Pin(pin) => self.level((chip, pin))?,
                Source::FlipFlop(pin) => self.flip_flop((chip, pin)),
            };
            factors.push(literal.inverted_if(!level));
        }
        Ok(self.graph.all(&factors))
    }

    /// The Q of a flip-flop, which is added if it is new.
    fn flip_flop(&mut self, place: Place) -> Literal {
        if let Some(index) = self.flip_flops.iter().position(|&own| own == place) {
            return self.graph.registers[index].now;
        }
        self.flip_flops.push(place);
        self.graph.add_register(false)
    }

    /// Gives each flip-flop its next value and its reset, which may add more.
    fn connect_flip_flops(&mut self) -> Result<()> {
        let mut index = 0;
        while let Some(&place @ (chip, _)) = self.flip_flops.get(index) {
            let Socketed { circuitry, signals, .. } = &self.chips[chip];
            if !self.interface.is_clocked() {
                return Err(Fault::RegisterOnBoard(format!("The macrocell on {}", self.spot(place))).into());
            }
            if signals.get(&CLOCK_PIN) != Some(&Signal::Clock) {
                return Err(Fault::Unclocked(format!("The register on {}", self.spot(place))).into());
            }
            let next = self.sum(chip, self.macrocell(place).expect("a flip-flop has a macrocell"))?;
            let clear =
                circuitry.reset.as_ref().map_or(Ok(Literal::FALSE), |reset| self.product(chip, reset))?;
            let register = &mut self.graph.registers[index];
            (register.next, register.clear) = (next, clear);
            index += 1;
        }
        Ok(())
    }

    fn storage(&self, place: Place) -> Storage {
        let site = Site { signal: "The register".into(), line: self.spot(place) };
        Storage {
            name: BitName::new(&site.line, 1, 0),
            site,
            place: 0,
            is_unset: false,
            is_between_edges: false,
        }
    }
}
