//! A wire list turned into Verilog: chip models joined by pin number, worked through the panel.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use super::verilator::Model;
use super::{Exam, Judge};
use crate::error::{Error, Result, require};
use crate::logic::{Interface, Names, Port, Vectors, mask};
use crate::targets::rom::readmemh;
use crate::targets::verilog::header;
use crate::targets::wiring::paths::{Flow, Path, paths};
use crate::targets::wiring::{Control, GND, Kind, Lamp, Panel, Part, Schematic, Terminal, VCC, is_rail};

const MODELS: &str = concat!(include_str!("../../sim/logic.v"), include_str!("../../sim/roms.v"));

/// An extra output of the bench: whether the output header shows what the LEDs do.
const AGREED: &str = "header_agrees_o";
/// In a timed run the clock counts nanoseconds, and this extra input presses the button.
const PRESS: &str = "button_pressed_i";

/// A board on the bench, as read back from its files.
pub struct Bench<'a> {
    pub schematic: &'a Schematic,
    pub panel: &'a Panel,
    pub images: &'a [Vec<u8>],
    /// The circuit that it claims to be.
    pub interface: &'a Interface,
}

/// The pins of a chip's model, each with whether it is an output.
fn model_pins(part: &Part) -> Vec<(usize, bool)> {
    let start =
        MODELS.find(&format!("module chip_{} ", part.kind.name().to_lowercase())).unwrap_or(MODELS.len());
    let declaration = MODELS[start..].split(");").next().unwrap_or("");
    let (inputs, outputs) = declaration.split_once("output").unwrap_or_default();
    let numbers = |text: &str| {
        text.split([' ', ',', '\n']).filter_map(|word| word.strip_prefix('p')?.parse().ok()).collect_vec()
    };
    numbers(inputs)
        .into_iter()
        .map(|pin| (pin, false))
        .chain(numbers(outputs).into_iter().map(|pin| (pin, true)))
        .collect()
}

impl Bench<'_> {
    /// Lets the circuit's judge see the LEDs.
    pub fn judge(&self, judge: Judge) -> Judge {
        let interface = self.interface.clone();
        Rc::new(move |exam| {
            exam.through(&interface, exam.budget, &judge, |exam, inputs| {
                let seen = exam.ask(inputs)?;
                if let Some(at) = seen.iter().position(|vector| vector.ends_with(&[0])) {
                    let given = Exam::describe(&interface.inputs, inputs.get(at));
                    return Err(Error::Fault(format!(
                        "With {given}, the output header disagrees with the LEDs."
                    )));
                }
                Ok(Vectors::of(&interface.outputs, seen.iter().map(|vector| &vector[..vector.len() - 1])))
            })
        })
    }

    /// The VCD of some vectors rippling through, each held until the board has settled.
    pub fn waveform(&self, inputs: &Vectors, shown: usize, settling_ns: u32) -> Result<Vec<u8>> {
        let model = self.model(true)?;
        let hold = (settling_ns as usize + 50).next_multiple_of(100);
        let presses: &[u64] = if self.interface.clocked { &[0, 1] } else { &[0] };
        let first = if self.interface.clocked { 0 } else { inputs.len().saturating_sub(shown + 1) };
        let phases = itertools::iproduct!(inputs.iter().skip(first), presses)
            .map(|(vector, &press)| [vector, &[press]].concat());
        let ticks =
            Vectors::of(&model.interface.inputs, phases.flat_map(|vector| std::iter::repeat_n(vector, hold)));
        // The first vector only brings the chips out of their power-up state.
        model.waveform(&ticks, (shown * presses.len()).min(ticks.len() / hold - 1).max(1) * hold)
    }

    pub fn model(&self, timed: bool) -> Result<Model> {
        let mut interface = self.interface.clone();
        let mut controlled = interface.clock_and_inputs();
        interface.outputs.push(Port::new(AGREED, 1));
        if timed {
            interface.inputs.push(Port::new(PRESS, 1));
            if std::mem::replace(&mut interface.clocked, true) {
                controlled[0].name = PRESS.into();
            }
        }
        let Panel { controls, lamps, roms } = self.panel;
        require!(
            controls.len() == controlled.len() && lamps.len() == self.interface.output_bits(),
            "the manifest's panel is not this design's"
        );
        let mut names = Names::reserving(
            controlled
                .iter()
                .chain(&interface.outputs)
                .map(|port| &*port.name)
                .chain([Interface::CLOCK, PRESS]),
        );
        let nets = self.schematic.nets();
        let mut wires = Wires {
            names: nets.keys().map(|&net| (net, names.fresh(net))).collect(),
            driven: HashSet::new(),
            switches: BTreeMap::new(),
        };

        let mut text =
            format!("{}{MODELS}{}", if timed { "`define TIMED\n" } else { "" }, header("bench", &interface));
        text.extend(wires.names.values().map(|name| format!("  wire {name};\n")));
        text.extend([(VCC, "1'b1"), (GND, "1'b0")].map(|(rail, level)| wires.drive(rail, level)));
        for (port, control) in controlled.iter().zip(controls) {
            match control {
                Control::Switch(reference) => drop(wires.switches.insert(reference, port)),
                Control::Pins(pins) => {
                    for (at, terminal) in pins.iter().enumerate().take(port.width) {
                        text += &wires.drive(self.net(terminal)?, &port.bit_name(at));
                    }
                }
            }
        }
        for chip in self.schematic.chips() {
            let connected =
                model_pins(chip).into_iter().filter(|&(pin, _)| !chip.net(pin).is_empty()).collect_vec();
            wires.driven.extend(connected.iter().filter(|pin| pin.1).map(|&(pin, _)| chip.net(pin)));
            let pins = connected
                .iter()
                .map(|&(pin, _)| format!(", .p{pin}({})", wires.name(chip.net(pin))))
                .join("");
            let image = roms
                .iter()
                .position(|rom| *rom == chip.reference)
                .map(|at| format!(" #(\"{at}.mem\")"))
                .unwrap_or_default();
            let (part, tick) =
                (chip.kind.name().to_lowercase(), if timed { Interface::CLOCK } else { "1'b0" });
            text +=
                &format!("  chip_{part}{image} {} (.tick({tick}){pins});\n", names.fresh(&chip.reference));
        }
        let ways = |net, flow| paths(&nets, net, flow, &|net| is_rail(net) || wires.driven.contains(net));
        for &net in nets.keys().filter(|net| !wires.driven.contains(*net)) {
            // The way with the least resistance decides.
            let choices = ways(net, Flow::Level)
                .iter()
                .map(|path| format!("{} ? {} : ", wires.closed(path), wires.name(path.end)))
                .join("");
            text += &format!("  assign {} = {choices}1'b0;\n", wires.name(net));
        }
        let mut agreements = vec!["1'b1".to_owned()];
        for ((port, at), Lamp { led, pin }) in Port::bits(&self.interface.outputs).zip(lamps) {
            let led =
                self.schematic.part(led).filter(|part| part.kind == Kind::Led).ok_or_else(|| missing(led))?;
            let conducts = |pin: usize, flow: Flow, sign: &str| {
                ways(led.net(pin), flow)
                    .iter()
                    .map(|path| format!(" | {} & {sign}{}", wires.closed(path), wires.name(path.end)))
                    .join("")
            };
            text += &format!(
                "  assign {} = (1'b0{}) & (1'b0{});\n",
                port.bit_name(at),
                conducts(2, Flow::In, ""),
                conducts(1, Flow::Out, "~")
            );
            if let Some(pin) = pin {
                agreements.push(format!("({} == {})", port.bit_name(at), wires.name(self.net(pin)?)));
            }
        }
        text += &format!("  assign {AGREED} = {};\nendmodule\n", agreements.join(" & "));
        let data = self
            .images
            .iter()
            .enumerate()
            .map(|(at, image)| (format!("{at}.mem"), readmemh(image)))
            .collect();
        Ok(Model { origin: "wiring.csv".into(), verilog: text, top: "bench".into(), interface, data })
    }

    fn net(&self, (reference, pin): &Terminal) -> Result<&str> {
        Ok(self.schematic.part(reference).ok_or_else(|| missing(reference))?.net(*pin))
    }
}

fn missing(reference: &str) -> Error {
    Error::Fault(format!("{reference} is missing from wiring.csv."))
}

struct Wires<'a> {
    /// The Verilog name of each net.
    names: BTreeMap<&'a str, String>,
    driven: HashSet<&'a str>,
    /// The port whose value is each switch's position.
    switches: BTreeMap<&'a str, &'a Port>,
}

impl<'a> Wires<'a> {
    fn name(&self, net: &str) -> &str {
        self.names.get(net).map_or("1'b0", String::as_str)
    }

    fn drive(&mut self, net: &'a str, value: &str) -> String {
        self.driven.insert(net);
        self.names.get(net).map(|name| format!("  assign {name} = {value};\n")).unwrap_or_default()
    }

    /// Whether every switch on a path is in the position that closes it.
    fn closed(&self, path: &Path) -> String {
        let contact = |&(switch, position): &(&Part, usize)| match self.switches.get(&*switch.reference) {
            Some(port) if position as u64 <= mask(port.width) => format!("({} == {position})", port.name),
            _ => "1'b0".into(),
        };
        format!("({})", path.contacts.iter().map(contact).chain(["1'b1".into()]).join(" & "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::targets::rom::CHIPS;
    use crate::targets::wiring::{LOGIC, Role};

    #[test]
    fn every_chip_has_a_model_that_agrees_on_its_outputs_and_open_pins() {
        for kind in LOGIC.iter().map(Kind::Logic).chain(CHIPS.iter().map(Kind::Rom)) {
            let listed = (1..)
                .zip(kind.pins())
                .filter(|(_, pin)| pin.1 != Role::Open)
                .map(|(at, pin)| (at, pin.1 == Role::Output));
            let modelled = model_pins(&Part { reference: "U1".into(), kind, pins: Vec::new() });
            assert_eq!(modelled.into_iter().sorted().collect_vec(), listed.collect_vec(), "{}", kind.name());
        }
    }
}
