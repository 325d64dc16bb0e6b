//! The bench's Verilog: its ports, its chips, and what it watches.

use std::collections::HashMap;

use itertools::Itertools;

use super::models::{self, MODELS};
use super::{Assembly, MISHAPS, image_name};
use crate::base::Result;
use crate::electronics::panels::{Control, Lamp, Terminal};
use crate::electronics::{Kind, Net, Part, Role};
use crate::formats::verilog::header;
use crate::host::Model;
use crate::host::source::Source as Verilog;
use crate::logic::chips::Function;
use crate::logic::{Interface, Names, Port};
use crate::verify::Fault;

/// The bench's extra output, with a bit for each of the [`MISHAPS`].
const ALL_WELL: &str = "ludogate__all_well";
/// The extra input that is 1 while the supply comes up, and the capacitors are still empty.
pub const POWERING_UP: &str = "ludogate__powering_up";
/// In a timed run the clock counts nanoseconds, and this extra input presses the button.
const PRESS: &str = "button_pressed_i";

pub struct Writer<'a> {
    pub assembly: &'a Assembly<'a>,
    /// The bench's own ports.
    interface: Interface,
    /// The ports that the panel's controls stand for, in their order.
    pub controlled: Vec<Port>,
    timed: bool,
    names: Names,
    /// By net, the wire with the level that its inputs read.
    levels: HashMap<Net, String>,
    models: String,
    pub text: String,
}

impl<'a> Writer<'a> {
    pub fn new(assembly: &'a Assembly<'a>, circuit: &Interface, timed: bool) -> Self {
        let mut interface = circuit.clone();
        let mut controlled = circuit.clock_and_inputs();
        interface.outputs.push(Port::new(ALL_WELL, MISHAPS.len()));
        interface.inputs.push(Port::new(POWERING_UP, 1));
        if timed {
            interface.inputs.push(Port::new(PRESS, 1));
            if interface.clock.replace(Interface::CLOCK.into()).is_some() {
                controlled[0].name = PRESS.into();
            }
        }
        let mut names =
            Names::reserving(interface.ports().iter().map(|port| port.name.as_str()).chain(["bench"]));
        let netlist = assembly.netlist;
        let levels = netlist.nets().map(|net| (net, names.fresh(netlist.name(net)))).collect();
        let from_file = netlist.parts.iter().find_map(|part| match part.kind {
            Kind::Rom(chip) if !chip.is_built_in() => Some(models::from_file(chip)),
            _ => None,
        });
        let models = MODELS.to_owned() + &from_file.unwrap_or_default();
        let text =
            format!("{}{models}{}", if timed { "`define TIMED\n" } else { "" }, header("bench", &interface));
        Self { assembly, interface, controlled, timed, names, levels, models, text }
    }

    pub fn model(mut self) -> Result<Model> {
        let Assembly { netlist, analysis, .. } = self.assembly;
        for net in netlist.nets() {
            let rail =
                if net.is_rail() { format!(" = 1'b{}", u8::from(net == Net::VCC)) } else { String::new() };
            self.text += &format!("  wire {}{rail};\n", self.levels[&net]);
        }
        for (part, pin) in netlist.pins().filter(|(_, pin)| pin.role == Role::Output) {
            self.text += &format!("  wire {};\n", output_wire(part, pin.number));
        }
        for part in netlist.parts.iter().filter(|part| is_watched(part)) {
            self.text += &format!("  wire {};\n", active_wire(part));
        }
        self.drive_headers()?;
        netlist.chips().filter(|chip| chip.kind != Kind::Comparators).for_each(|chip| self.add_chip(chip));
        for (number, island) in analysis.islands.iter().enumerate() {
            self.add_island(number, island);
        }
        let watched = [self.watch_lamps()?, self.join_buses(), self.watch_wheel()?, self.watch_sounder()?];
        self.text += &format!("  assign {ALL_WELL} = {{{}}};\n", watched.iter().rev().join(", "));
        Ok(Model::new(
            Verilog::new("wiring.csv".as_ref(), self.text + "endmodule\n"),
            "bench",
            &self.interface,
        ))
    }

    fn part(&self, reference: &str) -> Result<&'a Part> {
        Ok(self.assembly.netlist.part(reference).ok_or_else(|| Fault::MissingPart(reference.into()))?)
    }

    pub fn level(&self, net: Option<Net>) -> &str {
        net.map_or("1'b0", |net| &self.levels[&net])
    }

    fn drive_headers(&mut self) -> Result<()> {
        for (port, control) in self.controlled.clone().iter().zip(&self.assembly.panel.controls) {
            match control {
                Control::Switch(reference) | Control::Counter(reference) => drop(self.part(reference)?),
                Control::Cells(references) => {
                    references.iter().try_for_each(|reference| self.part(reference).map(drop))?
                }
                Control::Pins(terminals) => {
                    for (index, Terminal(reference, number)) in terminals.iter().enumerate().take(port.width)
                    {
                        let header = self.part(reference)?;
                        if header.pin(*number).is_none_or(|pin| pin.role != Role::Output) {
                            return Err(Fault::MissingPart(format!(
                                "Pin {number} of the input header {reference}"
                            ))
                            .into());
                        }
                        self.text += &format!(
                            "  assign {} = {};\n",
                            output_wire(header, *number),
                            port.bit_name(index)
                        );
                    }
                }
            }
        }
        Ok(())
    }

    fn add_chip(&mut self, chip: &Part) {
        let tick = if self.timed { Interface::CLOCK } else { "1'b0" };
        let mut connections = vec![format!(".tick({tick})")];
        // The loop of an oscillator is cut. Whether it runs has been worked out with its island.
        let oscillators = self.assembly.analysis.islands.iter().filter_map(|island| island.oscillator());
        let cut = oscillators
            .filter(|oscillator| std::ptr::eq(oscillator.part, chip))
            .map(|oscillator| oscillator.input.number)
            .collect_vec();
        for (number, is_output) in models::pins(&self.models, chip.kind) {
            let mut wire = if is_output {
                output_wire(chip, number)
            } else {
                self.level(chip.net(number).filter(|_| !cut.contains(&number))).into()
            };
            if is_output && !self.bus(chip.net(number)).is_empty() {
                wire += "_own";
                self.text += &format!("  wire {wire};\n");
            }
            connections.push(format!(".p{number}({wire})"));
        }
        if chip.kind.function() == Some(Function::Counter) {
            let wheel = self.controlled.last().map_or("0", |port| &port.name);
            self.text += &format!("  wire [3:0] {}__following;\n", chip.reference);
            connections.push(format!(".count({wheel}), .following({}__following)", chip.reference));
        }
        let image = self.assembly.panel.roms.iter().position(|rom| *rom == chip.reference);
        let image = image.map(|index| format!(" #(\"{}\")", image_name(index))).unwrap_or_default();
        let name = self.names.fresh(&chip.reference);
        self.text += &format!("  {}{image} {name} ({});\n", models::name(chip.kind), connections.join(", "));
    }

    /// Gives the condition that the output header shows what the LEDs do.
    fn watch_lamps(&mut self) -> Result<String> {
        let mut agreements = vec!["1'b1".to_owned()];
        let outputs = self.interface.outputs.clone();
        for ((port, index), Lamp { led, pin }) in Port::bits(&outputs).zip(&self.assembly.panel.lamps) {
            let led = self.part_of_kind(led, |kind| kind == Kind::Led)?;
            self.text += &format!("  assign {} = {};\n", port.bit_name(index), active_wire(led));
            if let Some(Terminal(reference, number)) = pin {
                agreements.push(format!(
                    "({} == {})",
                    active_wire(led),
                    self.level(self.part(reference)?.net(*number))
                ));
            }
        }
        Ok(agreements.join(" & "))
    }

    /// The ROMs that drive a net, if there are several, each with its pin.
    fn bus(&self, net: Option<Net>) -> Vec<(&'a Part, usize)> {
        let roms = self
            .assembly
            .netlist
            .parts
            .iter()
            .filter(|part| matches!(part.kind, Kind::Rom(_)) && net.is_some());
        let pins = roms.flat_map(|rom| {
            rom.pins
                .iter()
                .filter(|pin| pin.role == Role::Output && pin.net == net)
                .map(move |pin| (rom, pin.number))
        });
        Some(pins.collect_vec()).filter(|pins| pins.len() > 1).unwrap_or_default()
    }

    /// Gives each bus the value of the ROM that is enabled. Gives the condition that just one is.
    fn join_buses(&mut self) -> String {
        let mut conditions = vec!["1'b1".to_owned()];
        for net in self.assembly.netlist.nets() {
            let bus = self.bus(Some(net));
            let Some(&(first, pin)) = bus.first() else { continue };
            let enabled = bus
                .iter()
                .map(|(rom, _)| rom.enables().map(|pin| format!("!{}", self.level(pin.net))).join(" & "))
                .collect_vec();
            let value = bus
                .iter()
                .zip(&enabled)
                .map(|(&(rom, pin), on)| format!("{on} & {}_own", output_wire(rom, pin)))
                .join(" | ");
            self.text += &format!("  assign {} = {value};\n", output_wire(first, pin));
            conditions
                .push(format!("({} == 1)", enabled.iter().map(|on| format!("{{7'd0, {on}}}")).join(" + ")));
        }
        conditions.into_iter().unique().join(" & ")
    }

    /// The condition that a counter, if it is the wheel, spins through all its values, and just while the switch before it among the ports is off.
    fn watch_wheel(&self) -> Result<String> {
        let (Some(Control::Counter(reference)), [.., switch, wheel]) =
            (self.assembly.panel.controls.last(), &self.controlled[..])
        else {
            return Ok("1'b1".into());
        };
        let counter = self.part_of_kind(reference, |kind| kind.function() == Some(Function::Counter))?;
        let (count, restart) = (&wheel.name, self.assembly.panel.wheel_restart);
        let got = format!("({} ? {}__following : {count})", active_wire(counter), counter.reference);
        Ok(format!("{got} == ({} ? {count} : &{count} ? 4'd{restart} : {count} + 4'd1)", switch.name))
    }

    fn watch_sounder(&self) -> Result<String> {
        let Some(reference) = &self.assembly.panel.sounder else { return Ok("1'b1".into()) };
        Ok(format!("{} == won_o", active_wire(self.part_of_kind(reference, |kind| kind == Kind::Sounder)?)))
    }

    fn part_of_kind(&self, reference: &str, is_right: impl Fn(Kind) -> bool) -> Result<&'a Part> {
        Ok(self
            .part(reference)
            .ok()
            .filter(|part| is_right(part.kind))
            .ok_or_else(|| Fault::MissingPart(reference.into()))?)
    }
}

/// Names with two underscores cannot clash with those of nets.
pub fn output_wire(part: &Part, pin: usize) -> String {
    format!("{}__pin{pin}", part.reference)
}

/// Whether a part has an [`active_wire`].
pub fn is_watched(part: &Part) -> bool {
    [Kind::Led, Kind::Sounder].contains(&part.kind) || part.kind.function() == Some(Function::Counter)
}

/// It is 1 while an LED is lit, a sounder sounds, or a counter's clock runs.
pub fn active_wire(part: &Part) -> String {
    format!("{}__active", part.reference)
}
