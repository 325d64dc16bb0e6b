//! The bench's Verilog: its ports, its chips, and what it watches.

use std::collections::HashMap;

use itertools::Itertools;

use super::buses::{self, Buses, bus_wire, driving_wire};
use super::models::{self, MODELS};
use super::{Assembly, MISHAPS, image_name};
use crate::base::Result;
use crate::electronics::panels::{Control, Lamp, Panel, Terminal};
use crate::electronics::{Kind, Net, Netlist, Part, Pin, Role};
use crate::formats::verilog::header;
use crate::host::Model;
use crate::host::source::Source as Verilog;
use crate::logic::chips::{ChipType, Function};
use crate::logic::{Interface, Names, PadBit, Port};
use crate::verify::Fault;

/// The bench's extra output, with a bit for each of the [`MISHAPS`].
const ALL_WELL: &str = "ludogate__all_well";
/// The extra input that is 1 while the supply comes up, and the capacitors are still empty.
pub const POWERING_UP: &str = "ludogate__powering_up";
/// In a timed run the clock counts nanoseconds, and this extra input presses the button.
const PRESS: &str = "button_pressed_i";

/// The bench's extra output with a bit for each bit of the pads, which is 1 while the board drives that.
const DRIVEN: &str = "ludogate__driven";

/// The extra output of a probed bench.
const LEVELS: &str = "ludogate__levels";

/// How a board is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// One vector at a time, from its step button or its clock pin. Its pads are open.
    Stepped,
    /// The same, but with its oscillator as the clock.
    Running,
    /// With its delays, nanosecond by nanosecond.
    Timed,
    /// As if stepped, with one more output, the last, for the levels on the [`probed_pins`].
    Probed,
}

/// The inputs and the outputs of the logic chips, the ROMs and the GALs.
pub fn probed_pins(netlist: &Netlist) -> impl Iterator<Item = (&Part, &Pin)> {
    let pins = netlist.pins().filter(|(part, _)| part.kind.is_chip() && part.kind != Kind::Comparators);
    pins.filter(|(_, pin)| pin.is_output() || pin.listens())
}

pub struct Writer<'a> {
    pub assembly: &'a Assembly<'a>,
    /// The bench's own ports.
    interface: Interface,
    /// The ports that the panel's controls stand for, in their order.
    pub controlled: Vec<Port>,
    pub mode: Mode,
    /// The circuit's pads.
    pads: Vec<PadBit>,
    pub buses: Buses<'a>,
    names: Names,
    /// By net, the wire with the level that its inputs read.
    levels: HashMap<Net, String>,
    models: String,
    pub text: String,
}

impl<'a> Writer<'a> {
    pub fn new(assembly: &'a Assembly<'a>, circuit: &Interface, mode: Mode) -> Self {
        let timed = mode == Mode::Timed;
        let mut controlled = circuit.clock_and_inputs();
        let pads = circuit.pads();
        let mut interface = circuit.clone();
        interface.inputs.iter_mut().for_each(|port| port.pad = None);
        for port in interface.outputs.iter_mut().filter(|port| port.pad.is_some()) {
            *port = Port::new(&format!("ludogate__{}_o", port.name), port.width);
        }
        interface.outputs.extend((!pads.is_empty()).then(|| Port::new(DRIVEN, pads.len())));
        interface.outputs.push(Port::new(ALL_WELL, MISHAPS));
        if mode == Mode::Probed {
            interface.outputs.push(Port::new(LEVELS, 1 + probed_pins(assembly.netlist).count()));
        }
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
        let gals =
            netlist.parts.iter().filter_map(|part| Some(models::of_gal(part, part.circuitry.as_ref()?)));
        let models: String = itertools::chain!([MODELS.to_owned()], from_file, gals).collect();
        let text =
            format!("{}{models}{}", if timed { "`define TIMED\n" } else { "" }, header("bench", &interface));
        Self {
            assembly,
            interface,
            controlled,
            mode,
            pads,
            buses: buses::find(netlist),
            names,
            levels,
            models,
            text,
        }
    }

    pub fn model(mut self) -> Result<Model> {
        let Assembly { netlist, analysis, .. } = self.assembly;
        for net in netlist.nets() {
            let rail =
                if net.is_rail() { format!(" = 1'b{}", u8::from(net == Net::VCC)) } else { String::new() };
            self.text += &format!("  wire {}{rail};\n", self.levels[&net]);
        }
        let outputs = netlist
            .pins()
            .filter(|(_, pin)| pin.is_output())
            .map(|(part, pin)| output_wire(part, pin.number));
        let watched = netlist
            .parts
            .iter()
            .filter(|part| [Kind::Led, Kind::Sounder].contains(&part.kind) || self.is_wheel(part))
            .map(active_wire);
        let wires =
            itertools::chain!(outputs, watched, self.buses.keys().copied().map(bus_wire)).collect_vec();
        self.text.extend(wires.iter().map(|wire| format!("  wire {wire};\n")));
        self.drive_headers()?;
        netlist.chips().filter(|chip| chip.kind != Kind::Comparators).for_each(|chip| self.add_chip(chip));
        for (number, island) in analysis.islands.iter().enumerate() {
            self.add_island(number, island);
        }
        let pads = self.join_pads()?;
        let watched =
            [self.watch_outputs()?, self.join_buses(&pads), self.watch_wheel()?, self.watch_sounder()?];
        self.text += &format!("  assign {ALL_WELL} = {{{}}};\n", watched.iter().rev().join(", "));
        if self.mode == Mode::Probed {
            let levels = probed_pins(netlist).map(|(part, pin)| {
                if pin.is_output() { output_wire(part, pin.number) } else { self.level(pin.net).into() }
            });
            // A spare top bit keeps the output from being empty on a board with no chip.
            let levels = levels.chain(["1'b0".into()]).collect_vec();
            self.text += &format!("  assign {LEVELS} = {{{}}};\n", levels.iter().rev().join(", "));
        }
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

    pub fn is_wheel(&self, part: &Part) -> bool {
        self.assembly.panel.wheel() == Some(&part.reference)
    }

    /// The net on a pin of a header of this `kind`.
    fn header_net(&self, Terminal(reference, number): &Terminal, kind: Kind) -> Result<Net> {
        let pin = self
            .part_of_kind(reference, |own| own == kind)?
            .pin(*number)
            .filter(|pin| !matches!(pin.role, Role::Power | Role::Ground));
        Ok(pin
            .and_then(|pin| pin.net)
            .ok_or_else(|| Fault::MissingPart(format!("Pin {number} of the {kind} {reference}")))?)
    }

    /// Joins each bit of a pad to its pin of a bus header, and gives the nets of those.
    fn join_pads(&mut self) -> Result<Vec<Net>> {
        let controls =
            self.controlled.iter().zip(&self.assembly.panel.controls).filter(|(port, _)| port.pad.is_some());
        let mut pins = HashMap::new();
        for (port, control) in controls {
            let Control::Pins(terminals) = control else {
                return Err(Fault::MissingPart(format!("The header of {}", port.name)).into());
            };
            pins.extend(
                terminals.iter().enumerate().map(|(index, terminal)| (port.bit_name(index), terminal)),
            );
        }
        let bit_name = |ports: &[Port], place: usize| {
            Port::bits(ports).nth(place).map(|(port, index)| port.bit_name(index)).unwrap_or_default()
        };
        let mut nets = Vec::new();
        for (index, pad) in self.pads.iter().enumerate() {
            let (outside, output) =
                (bit_name(&self.interface.inputs, pad.input), bit_name(&self.interface.outputs, pad.output));
            let terminal =
                pins.get(&outside).ok_or_else(|| Fault::MissingPart(format!("The pin of {outside}")))?;
            let net = self.header_net(terminal, Kind::BusHeader)?;
            let [value, is_driven] = self.drive_of(net);
            let level =
                if self.mode == Mode::Timed { format!("{is_driven} ? {value} : {outside}") } else { outside };
            let flag = Port::new(DRIVEN, self.pads.len()).bit_name(index);
            self.text +=
                &format!("  assign {} = {level}, {output} = {value}, {flag} = {is_driven};\n", bus_wire(net));
            nets.push(net);
        }
        Ok(nets)
    }

    fn drive_headers(&mut self) -> Result<()> {
        for (port, control) in self.controlled.clone().iter().zip(&self.assembly.panel.controls) {
            match control {
                Control::Switch(reference) | Control::Counter(reference) => drop(self.part(reference)?),
                Control::Cells(references) => {
                    references.iter().try_for_each(|reference| self.part(reference).map(drop))?
                }
                Control::Pins(_) if port.pad.is_some() => {}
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
        let tick = if self.mode == Mode::Timed { Interface::CLOCK } else { "1'b0" };
        let mut connections = vec![format!(".tick({tick})")];
        let model = match chip.kind {
            _ if self.is_wheel(chip) => models::WHEEL.into(),
            Kind::Gal(_) => models::gal_name(chip),
            kind => models::name(kind),
        };
        let debounced = self.add_debouncers(chip);
        for (port, number, is_output) in models::pins(&self.models, &model) {
            let wire = match is_output {
                true if debounced.contains(&number) => String::new(),
                true => output_wire(chip, number),
                false => self.input_level(chip, number),
            };
            connections.push(format!(".{port}({wire})"));
        }
        if buses::has_driving_flags(chip) {
            self.text += &format!("  wire [{}:1] {};\n", chip.pins.len(), driving_wire(chip));
            connections.push(format!(".driving({})", driving_wire(chip)));
        }
        if self.is_wheel(chip) {
            let wheel = self.controlled.last().map_or("0", |port| &port.name);
            self.text += &format!("  wire [3:0] {}__following;\n", chip.reference);
            connections.push(format!(".count({wheel}), .following({}__following)", chip.reference));
        }
        let image = self.assembly.panel.roms.iter().position(|rom| *rom == chip.reference);
        let image = image.map(|index| format!(" #(\"{}\")", image_name(index))).unwrap_or_default();
        let name = self.names.fresh(&chip.reference);
        self.text += &format!("  {model}{image} {name} ({});\n", connections.join(", "));
    }

    /// The level at a chip's input. The loop of an oscillator is cut there: whether it runs has been worked out with its island.
    fn input_level(&self, chip: &Part, number: usize) -> String {
        let island = self
            .assembly
            .analysis
            .islands
            .iter()
            .filter(|_| chip.kind.function() == Some(Function::Schmitt))
            .find(|island| island.oscillates_at(&chip.pins[number - 1]));
        let Some(island) = island else { return self.level(chip.net(number)).into() };
        let is_clock = self
            .assembly
            .panel
            .run_switch
            .as_ref()
            .is_some_and(|switch| island.switched_rate(switch).is_some());
        match self.mode {
            Mode::Running if is_clock => format!("!{}", self.controlled[0].name),
            _ => format!("1'b{}", u8::from(is_clock)),
        }
    }

    /// Has each half of a chip that debounces a switch follow that. Gives the numbers of their outputs.
    fn add_debouncers(&mut self, chip: &Part) -> Vec<usize> {
        let mut numbers = Vec::new();
        let debouncers = self.assembly.analysis.islands.iter().filter_map(|island| island.debouncer());
        for debouncer in debouncers.filter(|debouncer| std::ptr::eq(debouncer.part, chip)) {
            for output in chip.pins.iter().filter(|pin| pin.is_output() && pin.gate() == debouncer.set.gate())
            {
                let sense = if output.name.starts_with('/') { "" } else { "!" };
                self.text += &format!(
                    "  assign {} = {sense}{};\n",
                    output_wire(chip, output.number),
                    self.level(debouncer.set.net)
                );
                numbers.push(output.number);
            }
        }
        numbers
    }

    /// Reads the outputs from the LEDs, or from the header if there are none. Gives the condition that the two agree.
    fn watch_outputs(&mut self) -> Result<String> {
        let Panel { lamps, outputs: pins, .. } = self.assembly.panel;
        let mut agreements = vec!["1'b1".to_owned()];
        let mut shown = Vec::new();
        let level = |Terminal(reference, number): &Terminal| {
            self.part(reference).map(|header| self.level(header.net(*number)).to_owned())
        };
        for Lamp { led, pin, is_active_low, .. } in lamps {
            let relation = if *is_active_low { "!=" } else { "==" };
            let is_lit = active_wire(self.part_of_kind(led, |kind| kind == Kind::Led)?);
            agreements.extend(
                pin.as_ref().map(level).transpose()?.map(|level| format!("({is_lit} {relation} {level})")),
            );
            shown.push(is_lit);
        }
        for terminal in pins {
            let kind = self.part_of_kind(&terminal.0, Kind::is_driven_header)?.kind;
            shown.push(self.level(Some(self.header_net(terminal, kind)?)).to_owned());
        }
        let outputs = Port::bits(&self.interface.outputs).zip(shown).enumerate();
        let plain = outputs.filter(|&(place, _)| self.pads.iter().all(|pad| pad.output != place));
        self.text
            .extend(plain.map(|(_, ((port, index), shown))| {
                format!("  assign {} = {shown};\n", port.bit_name(index))
            }));
        Ok(agreements.join(" & "))
    }

    /// The condition that a counter, if it is the wheel, spins through all its values, and just while the first switch among the ports is off.
    fn watch_wheel(&self) -> Result<String> {
        let controls = &self.assembly.panel.controls;
        let switch = controls.iter().position(|control| matches!(control, Control::Switch(_)));
        let (Some(Control::Counter(reference)), Some(switch), Some(wheel)) =
            (controls.last(), switch.and_then(|place| self.controlled.get(place)), self.controlled.last())
        else {
            return Ok("1'b1".into());
        };
        let counter =
            self.part_of_kind(reference, |kind| kind.chip_type() == Some(ChipType::numbered("163")))?;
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

/// It is 1 while an LED is lit, a sounder sounds, or a counter's clock runs.
pub fn active_wire(part: &Part) -> String {
    format!("{}__active", part.reference)
}
