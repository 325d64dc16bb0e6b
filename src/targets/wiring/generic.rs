//! A board for any circuit: inputs on a header, outputs on LEDs and a header, and a button for a clock.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Control, GND, Kind, Lamp, Plan, Style, VCC, bus, gates};
use crate::error::{Result, bad};
use crate::logic::{Circuit, Netlist, Port};
use crate::targets::rom::{Layout, Placement};

pub fn plan(circuit: &Circuit, style: Style, chip: Option<&str>) -> Result<Plan> {
    let interface = circuit.interface();
    let mut plan = Plan::new();
    let labels = |ports: &[Port]| Port::bits(ports).map(|(port, at)| port.label(at)).collect_vec();
    let (given, shown) = (labels(&interface.inputs), labels(&interface.outputs));
    let inputs = given.iter().map(|label| plan.net(label)).collect_vec();
    let apart = |label: &String| if given.contains(label) { format!("{label} out") } else { label.clone() };
    let outputs = shown.iter().map(|label| plan.net(&apart(label))).collect_vec();
    let clock = if interface.clocked { step_button(&mut plan)? } else { GND.into() };
    let mut terminals = plan.header(Kind::InputHeader, &inputs).into_iter();
    let controls =
        interface.inputs.iter().map(|port| Control::Pins(terminals.by_ref().take(port.width).collect()));
    plan.panel.controls.extend(controls);
    let sources = match style {
        Style::Classic => roms(&mut plan, circuit, chip, &inputs, &outputs, &clock)?,
        Style::Gates => gates::place(&mut plan, circuit, &inputs, &outputs, &clock)?,
        Style::Minimal => {
            return Err(bad!("only tic-tac-toe has a minimal style; use --style classic or gates"));
        }
    };
    // An output whose own net is not driven yet comes from a ROM, a rail, an input or another output.
    let weak = sources.iter().zip(&outputs).filter(|(source, output)| source != output);
    for group in weak.collect_vec().chunks(8) {
        let (from, to): (Vec<String>, Vec<String>) =
            group.iter().map(|&(from, to)| (from.clone(), to.clone())).unzip();
        plan.chip("74HCT541", bus("A", &from).chain(bus("Y", &to)))?;
    }
    for (net, pin) in outputs.iter().zip(plan.header(Kind::OutputHeader, &outputs)) {
        let led = plan.lamp(net);
        plan.panel.lamps.push(Lamp { led, pin: Some(pin) });
    }
    plan.notes.push(
        "Every signal pin of the input header must be driven: high is 1. For a switch, connect it from the pin to \
         VCC, with a 10k resistor from the pin to GND. Each output lights an LED when it is 1, and is also on \
         the output header."
            .into(),
    );
    Ok(plan)
}

/// Pressing empties the capacitor in 0.1 ms. It takes over 10 ms to fill again, which outlasts the bounces.
fn step_button(plan: &mut Plan) -> Result<String> {
    let [contact, slow, clock] = ["STEP_BUTTON", "STEP_RC", "CLOCK"].map(|name| plan.net(name));
    let button = plan.place(Kind::Button, [("1", &*contact), ("2", GND)]);
    plan.place(Kind::Resistor(100), [("1", &contact), ("2", &slow)]);
    plan.place(Kind::Resistor(47_000), [("1", VCC), ("2", &slow)]);
    plan.place(Kind::Capacitor(1000), [("1", &*slow), ("2", GND)]);
    plan.chip("74HCT14", [("1A", &slow), ("1Y", &clock)])?;
    plan.notes.push(format!(
        "Each press of {button} is one clock edge. The registers hold anything at power-up, so start by \
         pressing it with RST_NI low, then set RST_NI high."
    ));
    plan.panel.controls.push(Control::Switch(button));
    Ok(clock)
}

/// ROMs that map the inputs and the state to the outputs and the next state. Gives each output's net.
fn roms(
    plan: &mut Plan,
    circuit: &Circuit,
    chip: Option<&str>,
    inputs: &[String],
    outputs: &[String],
    clock: &str,
) -> Result<Vec<String>> {
    let netlist = Netlist::new(circuit);
    let registers = netlist.register_bits();
    let placement = Placement::on(chip);
    let layout = Layout::new(&placement, inputs.len() + registers)?;
    let mut columns = netlist.columns();
    let next_columns = columns.split_off(outputs.len());
    let mut state = (0..registers).map(|at| plan.net(&format!("Q{at}"))).collect_vec();
    let next = (0..registers).map(|at| plan.net(&format!("NEXT{at}"))).collect_vec();
    let (mut sources, mut stored, mut shown) = (Vec::new(), Vec::new(), HashSet::new());
    for (at, (output, column)) in outputs.iter().zip(columns).enumerate() {
        if let Some(register) = netlist.register_behind(at).filter(|&register| shown.insert(register)) {
            state[register].clone_from(output);
            sources.push(output.clone());
        } else {
            sources.push(plan.net(&format!("{output} ROM")));
            stored.push((sources[at].clone(), column));
        }
    }
    let (data, columns): (Vec<String>, Vec<_>) =
        stored.into_iter().chain(next.iter().cloned().zip(next_columns)).unzip();
    let address = [inputs, &state].concat();
    for (data, image) in data.chunks(8).zip(layout.images(&columns)) {
        plan.rom(layout.chip, &address, data, image);
    }
    gates::registers(plan, &next, &state, clock)?;
    Ok(sources)
}
