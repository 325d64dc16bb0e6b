//! Holden's machine on a board. Every style ends in a 74HCT154 that lights the lamps.

use itertools::Itertools;

use super::image::{DRAW, LOST, NO_ANSWER, NOT_HUMAN_FIRST, NOT_MACHINE_FIRST, PLAYING, WHEEL, WON};
use super::rules::{Board, Outcome, Player, Square, Status};
use super::{Machine, circuit};
use crate::error::Result;
use crate::logic::{Circuit, Netlist, Vectors};
use crate::targets::rom::{Layout, Placement};
use crate::targets::wiring::{Control, GND, Kind, Lamp, Plan, Style, VCC, bus, gates};

const FEEDING: [&str; 3] = [
    "The board comes in on the input header: X1 to X9 are high where the human's pieces stand and O1 to O9 where \
     the machine's do, in reading order. Every pin must be driven. With switches, give each square a centre-off \
     changeover switch: its common to VCC, one side to its X pin and the other to its O pin, and a 10k resistor \
     from each of the 18 pins to GND.",
    "Holden put a magnet in each piece, X with one pole down and O with the other, and a ratiometric Hall sensor \
     such as an A1302 under each square. It rests at half the supply, rises for one pole and falls for the other. \
     Two comparators turn that into two bits: the X comparator has the sensor on + and about 2.7 V on -, the O \
     comparator about 2.3 V on + and the sensor on -. Set both thresholds with trimmers to suit your magnets. \
     Open-collector comparators, such as the LM339, need 10k from each output to VCC. These parts are not in the \
     list below and are not simulated.",
    "The rotary switch is the wheel: spin it blind before the machine starts. It is fed from the decoder's code-0 \
     output, and the diodes keep it from joining two outputs. Leave positions 10 to 12 open, or stop it at 9.",
];

pub fn plan(machine: Machine, style: Style, chip: Option<&str>) -> Result<Plan> {
    let mut plan = Plan::new();
    let mut inputs = itertools::iproduct!(['X', 'O'], 1..=9)
        .map(|(piece, square)| plan.net(&format!("{piece}{square}")))
        .collect_vec();
    let pins = plan.header(Kind::InputHeader, &inputs);
    inputs.push(plan.net("MACHINE_FIRST"));
    let starter = plan.place(Kind::Switch, [("0", GND), ("COM", &inputs[18]), ("1", VCC)]);
    plan.place(Kind::Resistor(10_000), [("1", &*inputs[18]), ("2", GND)]);
    plan.panel.controls.extend([
        Control::Pins(pins[..9].into()),
        Control::Pins(pins[9..].into()),
        Control::Switch(starter.clone()),
    ]);

    let code = (0..4).map(|at| plan.net(&format!("CODE{at}"))).collect_vec();
    let mut enables = Vec::new();
    let note = match style {
        Style::Classic => {
            let flags = (4..=PLAYING)
                .map(|line| plan.net(["NOT_HUMAN_FIRST", "NOT_MACHINE_FIRST", "PLAYING"][line - 4]));
            let data = code.iter().cloned().chain(flags).collect_vec();
            burn(&mut plan, &circuit::rom(machine.cover)?, chip, &inputs[..18], &data)?;
            enables = sequencer(&mut plan, &inputs, &data)?.into();
            "The ROM holds the answer for every board. The two parity chips tell whose turn it is, and the gates \
             switch the decoder off on the human's turn or when the board cannot arise."
        }
        Style::Minimal => {
            burn(&mut plan, &circuit::coded(machine)?, chip, &inputs, &code)?;
            "The starter's switch is on A18, so the ROM holds the whole machine and the decoder only lights lamps."
        }
        Style::Gates => {
            gates::place(&mut plan, &circuit::coded(machine)?, &inputs, &code, GND)?;
            "Gates work out a code from 0 to 15, and the decoder lights its lamp."
        }
    };
    lamps(&mut plan, &code, &enables)?;
    plan.notes
        .push(format!("{note} The switch {starter} says who starts: 0 is the human and 1 the machine."));
    plan.notes.extend(FEEDING.map(String::from));
    trials(&mut plan, machine)?;
    Ok(plan)
}

fn burn(
    plan: &mut Plan,
    circuit: &Circuit,
    chip: Option<&str>,
    address: &[String],
    data: &[String],
) -> Result<()> {
    let layout = Layout::new(&Placement::on(chip), address.len())?;
    plan.rom(layout.chip, address, data, layout.images(&Netlist::new(circuit).columns()).concat());
    Ok(())
}

/// Gives the nets that are high on a fault, and high while the machine waits.
fn sequencer(plan: &mut Plan, inputs: &[String], data: &[String]) -> Result<[String; 2]> {
    let names = [
        "X_EVEN",
        "O_ODD",
        "EVEN",
        "HUMAN_TURN",
        "HUMAN_FIRST",
        "OK_HUMAN",
        "OK_MACHINE",
        "FAULT",
        "GO",
        "WAIT",
    ];
    let [x_even, o_odd, even, human_turn, human_first, ok_human, ok_machine, fault, go, wait] =
        names.map(|name| plan.net(name));
    plan.chip("74HCT280", bus("I", &inputs[..9]).chain([("EVEN".into(), x_even.clone())]))?;
    plan.chip("74HCT280", bus("I", &inputs[9..18]).chain([("ODD".into(), o_odd.clone())]))?;
    let machine_first = &*inputs[18];
    let xors = [
        [&*x_even, &o_odd, &even],
        [&even, machine_first, &human_turn],
        [machine_first, VCC, &human_first],
        [&go, VCC, &wait],
    ];
    let nands = [
        [&*data[NOT_HUMAN_FIRST], &human_first, &ok_human],
        [&data[NOT_MACHINE_FIRST], machine_first, &ok_machine],
        [&ok_human, &ok_machine, &fault],
        [&data[PLAYING], &human_turn, &go],
    ];
    for (part, gates) in [("74HCT86", xors), ("74HCT00", nands)] {
        let pins = itertools::iproduct!(1..=4, ['A', 'B', 'Y']).map(|(gate, pin)| format!("{gate}{pin}"));
        plan.chip(part, pins.zip(gates.into_iter().flatten()))?;
    }
    Ok([fault, wait])
}

/// The decoder, the wheel and the LEDs. `enables` are empty, or the sequencer's two nets.
fn lamps(plan: &mut Plan, code: &[String], enables: &[String]) -> Result<()> {
    let mut outputs = Vec::new();
    let mut decoded = |plan: &mut Plan, code: u64, name: &str| {
        let net = plan.net(&format!("{name}_N"));
        outputs.push((format!("/Y{code}"), net.clone()));
        net
    };
    let (opening, hub) = (decoded(plan, WHEEL, "OPENING"), plan.net("WHEEL"));
    let (mut leds, mut diodes, mut contacts) =
        (Vec::new(), vec![(hub.clone(), opening)], vec![("COM".to_owned(), hub)]);
    for square in 1..=9 {
        let cathode = plan.net(&format!("MOVE{square}"));
        leds.push(plan.low_lamp(&cathode));
        diodes.push((cathode.clone(), decoded(plan, square, &format!("PLAY{square}"))));
        contacts.push((square.to_string(), cathode));
    }
    for (code, name) in [(WON, "WON"), (LOST, "LOST"), (DRAW, "DRAW")] {
        let net = decoded(plan, code, name);
        leds.push(plan.low_lamp(&net));
    }
    leds.push(match enables.first() {
        Some(fault) => plan.lamp(fault),
        None => {
            let net = decoded(plan, NO_ANSWER, "FAULT");
            plan.low_lamp(&net)
        }
    });
    diodes
        .into_iter()
        .for_each(|(anode, cathode)| drop(plan.place(Kind::Diode, [("A", anode), ("K", cathode)])));
    plan.chip("74HCT154", bus("A", code).chain(bus("/E", enables)).chain(outputs))?;
    let wheel = plan.place(Kind::Rotary, contacts);
    plan.panel.controls.push(Control::Switch(wheel));
    plan.notes.push(format!(
        "The LEDs {} to {} show the machine's move on squares 1 to 9. {} means won, {} lost, {} draw and {} fault.",
        leds[0], leds[8], leds[9], leds[10], leds[11], leds[12]
    ));
    plan.panel.lamps.extend(leds.into_iter().map(|led| Lamp { led, pin: None }));
    Ok(())
}

/// An opening, a fault, and a short game against the very circuit that is on the board.
fn trials(plan: &mut Plan, machine: Machine) -> Result<()> {
    let lamp = |plan: &Plan, at: usize, what: &str| format!("{} ({what})", plan.panel.lamps[at].led);
    let mut netlist = Netlist::new(&circuit::coded(machine)?);
    plan.trials.push(("Empty board, machine first, wheel at 5".into(), lamp(plan, 4, "square 5")));
    plan.trials.push(("Human first from here on; X and O both on square 1".into(), lamp(plan, 12, "fault")));
    let mut board = Board::EMPTY;
    while let Status::ToMove(player) = board.status(Player::Human) {
        let square = match player {
            Player::Human => board.free().next(),
            Player::Machine => {
                let asked = Vectors::from_numbers(&netlist.interface().inputs, [board.address()]);
                Square::new(netlist.run(&asked).words()[0])
            }
        };
        let Some(square) = square else { break };
        let lit = if player == Player::Human {
            "none".into()
        } else {
            lamp(plan, square.index(), &format!("square {square}"))
        };
        plan.trials.push((board.drawing(), lit));
        board = board.with(player, square);
    }
    let lit =
        if board.outcome() == Some(Outcome::Win) { lamp(plan, 9, "won") } else { lamp(plan, 11, "draw") };
    plan.trials.push((board.drawing(), lit));
    Ok(())
}
