//! The panel of any circuit: inputs on a header, outputs on LEDs and a header, and a button for a clock.

use itertools::Itertools;

use super::{Control, Lamp, Socket};
use crate::base::Result;
use crate::electronics::{Board, Kind, Net, bus};
use crate::logic::{Interface, Port};

const BUFFER_BITS: usize = 8;

/// Adds all that feeds the circuit.
pub fn add_inputs(board: &mut Board, interface: &Interface) -> Result<Socket> {
    board.begin("Inputs");
    let given = Port::labels(&interface.inputs);
    let inputs = given.iter().map(|label| board.signal_net(label)).collect_vec();
    let shown = Port::labels(&interface.outputs).into_iter();
    let outputs = shown
        .map(|label| board.signal_net(&if given.contains(&label) { format!("{label} out") } else { label }))
        .collect();
    let [clock, is_powered] =
        if interface.is_clocked() { clock_and_power_on(board)? } else { [Net::GND, Net::VCC] };
    let mut terminals = board.header(Kind::InputHeader, &inputs).into_iter();
    for (((port, _), label), &net) in Port::bits(&interface.inputs).zip(&given).zip(&inputs) {
        if port.reset.is_some_and(|reset| !reset.active) {
            board.pull_up(net);
            board.panel.notes.push(format!("{label} is a reset, active low. It is held at 1 while its pin is open; join the pin to GND to reset."));
        } else {
            board.pull_down(net);
        }
    }
    board.panel.has_pull_downs = true;
    for port in &interface.inputs {
        board.panel.controls.push(Control::Pins(terminals.by_ref().take(port.width).collect()));
    }
    Ok(Socket { inputs, outputs, clock, is_powered })
}

/// Adds all that shows the outputs. `sources` has the net that really carries each. Where that is not the
/// output's own, it comes from a ROM, a rail, an input or another output, and gets a buffer.
pub fn add_outputs(board: &mut Board, socket: &Socket, sources: &[Net]) -> Result<()> {
    board.begin("Outputs");
    let buffered = sources
        .iter()
        .copied()
        .zip(socket.outputs.iter().copied())
        .filter(|(source, output)| source != output);
    for group in buffered.collect_vec().chunks(BUFFER_BITS) {
        let (from, to): (Vec<Net>, Vec<Net>) = group.iter().copied().unzip();
        board.chip("541", bus("A", &from).chain(bus("Y", &to)))?;
    }
    for (&net, pin) in socket.outputs.iter().zip(board.header(Kind::OutputHeader, &socket.outputs)) {
        let led = board.lamp(net);
        board.panel.lamps.push(Lamp { led, pin: Some(pin) });
    }
    board.panel.notes.push(
        "The inputs come in on the input header, where high is 1. Any pin but a reset that is active low is held at 0 while it is open, so a switch \
         or a jumper wire from the pin to the header's VCC sets it. Each output lights an LED when it is 1, and is also on \
         the output header."
            .into(),
    );
    Ok(())
}

/// The step button and the power-on reset, which share a chip. Gives the clock, and the net that is high once the power is on.
fn clock_and_power_on(board: &mut Board) -> Result<[Net; 2]> {
    const MICROFARAD: Kind = Kind::Capacitor { nanofarads: 1000 };
    let [contact, slow, clock] = ["STEP_BUTTON", "STEP_RC", "CLOCK"].map(|name| board.net(name));
    // Pressing empties the capacitor in 0.1 ms. It takes over 10 ms to fill again, which outlasts the bounces.
    let button = board.in_order(Kind::Button, &[contact, Net::GND]);
    board.resistor(100, contact, slow);
    board.resistor(47_000, Net::VCC, slow);
    board.in_order(MICROFARAD, &[slow, Net::GND]);
    // This one takes twice as long, so the reset outlasts whatever the clock does at power-up. The diode empties it
    // when the power goes.
    let [filling, is_starting, is_powered] = ["POWER_RC", "STARTING", "POWERED"].map(|name| board.net(name));
    board.resistor(100_000, Net::VCC, filling);
    board.in_order(MICROFARAD, &[filling, Net::GND]);
    board.diode(filling, Net::VCC);
    let inverters = [
        ("1A", slow),
        ("1Y", clock),
        ("2A", filling),
        ("2Y", is_starting),
        ("3A", is_starting),
        ("3Y", is_powered),
    ];
    board.chip("14", inverters)?;
    board.panel.notes.push(format!("Each press of {button} is one clock edge. The board is in its start state as soon as the power is on."));
    board.panel.controls.push(Control::Switch(button));
    board.panel.has_power_on_reset = true;
    Ok([clock, is_powered])
}
