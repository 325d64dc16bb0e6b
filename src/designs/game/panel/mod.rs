//! The panel of a board game, after Holden's: the pieces come in on sensor lines, and a decoder turns the
//! machine's code into lamps.

mod hall;
mod pieces;
mod trials;
mod wheel;

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::Result;
use crate::designs::game::spec::Strategy;
use crate::designs::game::spec::coding::{Encoding, STATUS_LAMPS, STATUS_LEGENDS, Signal, Switch, Wheel};
use crate::electronics::decoders::{Decoder, Enable, decode};
use crate::electronics::panels::{Colour, Control, Lamp, Panel, ROTARY_POSITIONS, Sensing, Socket};
use crate::electronics::pcb::{Field, Legends, Square};
use crate::electronics::{Board, Kind, Net, bus};
use crate::logic::{Graph, Port};
use crate::shells::panel::{AddCore, Choices, Drive, FrontPanel, Step};
use crate::solvers::game::rules::{Move, Outcome, Side};
use crate::solvers::game::{Game, Policy};
use crate::spec::Spec;

/// A game's front panel while its parts are being added to a board.
struct GamePanel<'a> {
    strategy: &'a Strategy,
    sensing: Sensing,
    decoder: Decoder,
}

impl FrontPanel for Strategy {
    fn title(&self) -> &str {
        &self.game.title
    }

    fn printed_sensing(&self) -> Sensing {
        Sensing::Switches
    }

    fn build(
        &self,
        board: &mut Board,
        Choices { sensing, decoder, .. }: Choices,
        add_core: &AddCore,
    ) -> Result<()> {
        let panel = GamePanel { strategy: self, sensing, decoder };
        let (socket, switch) = panel.add_inputs(board)?;
        let core = add_core(board, &socket, Drive::Direct)?;
        panel.add_outputs(board, &socket, switch, &core.outputs)
    }

    fn spec(&self, built: &Panel) -> Spec {
        outside(self, built).into_spec()
    }

    fn comparison(&self, built: &Panel) -> Option<&'static str> {
        let is_holdens = self.policy == Policy::ChanceOrBlock && built.sounder.is_some();
        is_holdens.then_some("Holden's own machine draws 75 to 90 mA.")
    }

    fn legends(&self, built: &Panel) -> Legends {
        let captions = match self.coding.switch {
            Switch::Turn => ["WHOSE TURN", "SPARE X - MY TURN"],
            Switch::Starter => ["WHO STARTS", "SPARE X - I START"],
        };
        let Game { points, squares, start, edges, title, .. } = &self.game;
        let senses = pieces::parts_on_squares(built, squares);
        let squares =
            itertools::izip!(squares.cells(), points, senses).map(|(cell, &(column, row), senses)| {
                let start = (squares.value(*start, cell) > 0).then(|| squares.label(*start, cell));
                Square { column, row, senses, start }
            });
        Legends {
            title: title.clone(),
            field: Some(Field { squares: squares.collect(), edges: edges.clone(), captions }),
            lamps: STATUS_LEGENDS.map(String::from).into(),
        }
    }

    fn trials(&self, graph: &Graph, board: &Board) -> Result<Vec<Step>> {
        trials::steps(self, graph, board)
    }

    /// The panel as the player sees it.
    fn picture(&self, board: &Board) -> Option<Value> {
        let squares = &self.game.squares;
        let (parts, pins) = (
            pieces::parts_on_squares(&board.panel, squares),
            squares.by_square(&Port::labels(&squares.ports())),
        );
        let [from, to, status] = board.panel.lamps_on_squares(self.game.size(), STATUS_LAMPS.len());
        let cells =
        self.game.cells().zip(&self.game.points).zip(to).map(|((cell, (column, row)), lamp)| {
            let sensor = match (&parts[cell.index()][..], &pins[cell.index()][..]) {
                ([], [first, _, .., last]) => format!("{first}..{}", last.rsplit('_').next().unwrap_or_default()),
                ([], pins) => pins.join(" "),
                (parts, _) => parts.join(" "),
            };
            let lift = from.get(cell.index()).map(|lamp| &lamp.led);
 json!({"number": cell, "column": column, "row": row, "led": lamp.led, "lift": lift, "sensor": sensor})
        });
        let status = STATUS_LAMPS.iter().zip(status);
        let (columns, rows) = self.game.extent();
        Some(json!({
                   "title": self.game.title,
                   "instructions": self.game.instructions.iter().flat_map(|words| words.lines()).collect_vec(),
                   "prospects": self.prospects(),
                   "has_switches": parts.iter().any(|own| !own.is_empty()),
                   "has_levels": self.coding.has_levels,
        "has_only_pieces": squares.has_only_pieces(),
                   "start": self.game.draw(self.game.start),
                   "lifts": !from.is_empty(),
                   "passes_turn": self.coding.switch == Switch::Turn,
                   "switch_purpose": self.coding.switch.purpose(),
                   "columns": columns,
                   "rows": rows,
                   "cells": cells.collect_vec(),
                   "status": status.map(|((signal, _), lamp)| [lamp.led.clone(), signal.to_string(), lamp.colour.to_string()]).collect_vec(),
               }))
    }
}

/// The specification of a whole board, from its sensors to its lamps: the circuit's `strategy` with the wheel of this
/// `panel`.
pub fn outside(strategy: &Strategy, panel: &Panel) -> Strategy {
    let wheel = match panel.controls.last() {
        Some(Control::Counter(_)) => Wheel::Counter { positions: hall::WHEEL_POSITIONS },
        _ => panel.wheel_openings.map_or(
            Wheel::Switch { positions: panel.wheel_positions.unwrap_or_else(|| strategy.openings().len()) },
            Wheel::Listed,
        ),
    };
    let mut outside = strategy.with_encoding(Encoding::Lamps(wheel));
    outside.coding.pieces_can_overlap = !matches!(panel.controls.first(), Some(Control::Cells(_)));
    outside
}

fn status_colour(signal: Signal) -> Colour {
    match signal {
        Signal::Over(Outcome::Loss) => Colour::Green,
        Signal::Over(Outcome::Draw) => Colour::Yellow,
        _ => Colour::Red,
    }
}

fn add_switch(board: &mut Board, switch: Net, kind: Switch) {
    let reference = board.in_order(Kind::Switch, &[Net::GND, switch, Net::VCC]);
    board.pull_down(switch);
    board
        .panel
        .notes
        .push(format!("The switch {reference} says {}: 0 is the human and 1 the machine.", kind.purpose()));
    board.panel.controls.push(Control::Switch(reference));
}

/// Gives the two lines of the level.
fn add_level_switch(board: &mut Board) -> [Net; 2] {
    board.begin("Level");
    let lines @ [middle, easy] = ["level0", "level1"].map(|label| board.signal_net(label));
    let reference = board.in_order(Kind::CentreOff, &[middle, Net::VCC, easy]);
    lines.into_iter().for_each(|net| board.pull_down(net));
    board.panel.notes.push(format!(
        "The switch {reference} sets the level, before a game begins. In its centre the machine plays perfectly. At EASY, which is its contact O, it \
         only takes a move that wins at once. At MIDDLE, its contact X, it also looks one reply ahead. At those two it opens without the wheel."
    ));
    board.panel.controls.push(Control::Switch(reference));
    lines
}

impl GamePanel<'_> {
    /// Adds all that feeds the circuit, and gives its nets and that of the switch.
    pub fn add_inputs(&self, board: &mut Board) -> Result<(Socket, Net)> {
        let strategy = self.strategy;
        let squares = &strategy.game.squares;
        let mut inputs =
            Port::labels(&squares.ports()).iter().map(|label| board.signal_net(label)).collect_vec();
        let switch = board.signal_net(strategy.coding.switch.port().trim_end_matches("_i"));
        board.begin("Pieces");
        match self.sensing {
            Sensing::Header | Sensing::None => pieces::add_header(board, squares, &inputs),
            Sensing::Switches => pieces::add_switches(board, squares, &inputs),
            Sensing::Hall => hall::add_sensors(board, squares, &inputs, switch, strategy.coding.switch)?,
        }
        if self.sensing != Sensing::Hall {
            add_switch(board, switch, strategy.coding.switch);
        } else {
            board.panel.magnets = hall::magnets(strategy);
        }
        let mut outputs = board.nets("CODE", strategy.coding.code_bits());
        outputs.extend(board.nets("LIFT", strategy.coding.lift_code_bits()));
        if strategy.coding.encoding == Encoding::Byte {
            outputs.extend(["NOT_HUMAN_FIRST", "NOT_MACHINE_FIRST", "PLAYING"].map(|name| board.net(name)));
        } else {
            inputs.push(switch);
        }
        if strategy.coding.has_levels {
            inputs.extend(add_level_switch(board));
        }
        Ok((Socket { inputs, outputs, clock: Net::GND, is_powered: Net::VCC }, switch))
    }

    /// Adds all that shows the machine's answer. `sources` has the net that really carries each of its outputs.
    pub fn add_outputs(
        &self,
        board: &mut Board,
        socket: &Socket,
        switch: Net,
        sources: &[Net],
    ) -> Result<()> {
        let coding = self.strategy.coding;
        let (code, rest) = sources.split_at(coding.code_bits());
        let enable = (coding.encoding == Encoding::Byte)
            .then(|| sequencer(board, &socket.inputs, switch, rest))
            .transpose()?;
        let lift_cathodes = if coding.shows_from { self.add_lift_lamps(board, rest)? } else { Vec::new() };
        board.begin("Decoder and lamps");
        let opening = board.net("OPENING_N");
        let mut decoded = vec![(Signal::Wheel, opening)];
        let cathodes = self.add_cell_lamps(board, &mut decoded);
        for (signal, port) in STATUS_LAMPS {
            let led = if let (Signal::Fault, Some(Enable { low: [fault, _], .. })) = (signal, enable) {
                board.lamp(fault)
            } else {
                let net = board.net(&format!("{}_N", port.trim_end_matches("_o")));
                decoded.push((signal, net));
                board.low_lamp(net)
            };
            board.panel.lamps.push(Lamp::alone(led, status_colour(signal)));
        }
        for (&cathode, &(_, play)) in cathodes.iter().zip(&decoded[1..]) {
            board.diode(cathode, play);
        }
        let outputs = decoded.iter().map(|&(signal, net)| (coding.code(signal), net)).collect_vec();
        decode(board, self.decoder, code, enable.unwrap_or(Enable::ALWAYS), &outputs)?;
        if self.sensing == Sensing::Hall {
            let won = decoded
                .iter()
                .find(|(signal, _)| *signal == Signal::Over(Outcome::Win))
                .map_or(Net::VCC, |&(_, net)| net);
            hall::add_wheel_and_sounder(
                board,
                self.decoder,
                [switch, opening, won],
                &self.openings([&lift_cathodes, &cathodes]),
            )
        } else {
            let lamps = self.openings([&lift_cathodes, &cathodes]);
            let listed = wheel::by_classes(self.strategy);
            let wired = listed.map_or_else(
                || {
                    (0..lamps.len())
                        .cycle()
                        .take(wheel::fair_length(lamps.len(), ROTARY_POSITIONS))
                        .collect_vec()
                },
                |listed| listed.map(usize::from).into(),
            );
            board.panel.wheel_openings = listed;
            add_rotary_wheel(
                board,
                opening,
                &wired.into_iter().map(|opening| lamps[opening].clone()).collect_vec(),
            )
        }
    }

    /// Adds a second LED for each cell, and the decoder that lights the one whose number is `lift`. Gives their cathodes.
    fn add_lift_lamps(&self, board: &mut Board, lift: &[Net]) -> Result<Vec<Net>> {
        board.begin("Lamps of the piece to lift");
        let mut cathodes = Vec::new();
        let mut decoded = Vec::new();
        for cell in self.strategy.game.cells() {
            let [cathode, chosen] =
                [format!("FROM{cell}"), format!("TAKE{cell}_N")].map(|name| board.net(&name));
            let led = board.low_lamp(cathode);
            board.panel.lamps.push(Lamp::alone(led, Colour::Yellow));
            board.diode(cathode, chosen);
            decoded.push((cell.number(), chosen));
            cathodes.push(cathode);
        }
        decode(board, self.decoder, lift, Enable::ALWAYS, &decoded)?;
        Ok(cathodes)
    }

    /// Adds an LED for each cell, and to `decoded` the net that is to light it. Gives their cathodes.
    fn add_cell_lamps(&self, board: &mut Board, decoded: &mut Vec<(Signal, Net)>) -> Vec<Net> {
        let mut cathodes = Vec::new();
        for cell in self.strategy.game.cells() {
            let cathode = board.net(&format!("MOVE{cell}"));
            let led = board.low_lamp(cathode);
            board.panel.lamps.push(Lamp::alone(led, Colour::Red));
            decoded.push((Signal::Move(Move { from: None, to: cell }), board.net(&format!("PLAY{cell}_N"))));
            cathodes.push(cathode);
        }
        cathodes
    }

    /// For each opening, the cathodes of its lamps.
    fn openings(&self, [from, to]: [&[Net]; 2]) -> Vec<Vec<Net>> {
        let start = self.strategy.game.opening(Side::Machine);
        let moves =
            self.strategy.openings().into_iter().filter_map(|next| self.strategy.game.move_to(start, next));
        let lamps = moves.map(|chosen| {
            chosen
                .from
                .map(|cell| from[cell.index()])
                .into_iter()
                .chain([to[chosen.to.index()]])
                .collect_vec()
        });
        lamps.collect()
    }
}

/// The diodes keep the switch from joining two of the decoders' outputs.
fn add_rotary_wheel(board: &mut Board, opening: Net, lamps: &[Vec<Net>]) -> Result<()> {
    board.begin("Wheel");
    let hub = board.net("WHEEL");
    board.diode(hub, opening);
    let cathodes = joined(board, lamps);
    let contacts = (1..).zip(&cathodes).map(|(position, &net): (usize, _)| (position.to_string(), net));
    let wheel = board.place(Kind::Rotary, contacts.chain([("COM".into(), hub)]))?;
    board.panel.notes.push(format!("The rotary switch {wheel} is the wheel. Spin it blind before the machine starts: each position is an opening."));
    if cathodes.len() < ROTARY_POSITIONS {
        let count = cathodes.len();
        board.panel.notes.push(format!("So that each opening is as likely as any other, only {count} positions are wired. Set the stop ring under the switch's nut to {count}."));
    }
    board.panel.wheel_positions = Some(cathodes.len());
    board.panel.controls.push(Control::Switch(wheel));
    Ok(())
}

/// For each set of `lamps`, one net that lights them all when it is pulled low. The further diode in the way of two lamps
/// also keeps their current within what one output may sink.
pub(super) fn joined(board: &mut Board, lamps: &[Vec<Net>]) -> Vec<Net> {
    let mut nets = HashMap::new();
    for (number, cathodes) in (1..).zip(lamps.iter().unique()) {
        let net = cathodes.iter().copied().exactly_one().unwrap_or_else(|cathodes| {
            let net = board.net(&format!("OPENING{number}"));
            cathodes.for_each(|cathode| _ = board.diode(cathode, net));
            net
        });
        nets.insert(cathodes, net);
    }
    lamps.iter().map(|cathodes| nets[cathodes]).collect()
}

/// Holden's turn logic. Gives the nets that switch the decoder off: on a fault, and while the machine waits.
fn sequencer(board: &mut Board, sensors: &[Net], machine_first: Net, flags: &[Net]) -> Result<Enable> {
    board.begin("Turn logic");
    let (x, o) = sensors.split_at(sensors.len() / 2);
    let [x_even, o_odd, even, human_turn] =
        ["X_EVEN", "O_ODD", "EVEN", "HUMAN_TURN"].map(|name| board.net(name));
    let [human_first, ok_human, ok_machine] =
        ["HUMAN_FIRST", "OK_HUMAN", "OK_MACHINE"].map(|name| board.net(name));
    let [fault, go, wait] = ["FAULT", "GO", "WAIT"].map(|name| board.net(name));
    let [not_human_first, not_machine_first, playing] = [0, 1, 2].map(|flag| flags[flag]);
    board.chip("280", bus("I", x).chain([("EVEN".into(), x_even)]))?;
    board.chip("280", bus("I", o).chain([("ODD".into(), o_odd)]))?;
    // Each gate is its two inputs and its output.
    let xors = [
        [x_even, o_odd, even],
        [even, machine_first, human_turn],
        [machine_first, Net::VCC, human_first],
        [go, Net::VCC, wait],
    ];
    let nands = [
        [not_human_first, human_first, ok_human],
        [not_machine_first, machine_first, ok_machine],
        [ok_human, ok_machine, fault],
        [playing, human_turn, go],
    ];
    for (number, gates) in [("86", xors), ("00", nands)] {
        let pins = itertools::iproduct!(1..=4, ['A', 'B', 'Y']).map(|(gate, pin)| format!("{gate}{pin}"));
        board.chip(number, pins.zip(gates.into_iter().flatten()))?;
    }
    board.panel.notes.push(
        "The ROM holds the answer for every board. The two parity chips tell whose turn it is, and the gates \
         switch the decoder off on the human's turn or when the board cannot arise."
            .into(),
    );
    Ok(Enable { low: [fault, wait], high: go })
}
