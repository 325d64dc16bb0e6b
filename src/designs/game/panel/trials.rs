//! Trials of a board game: positions that any panel can set.

use std::collections::HashSet;

use itertools::Itertools;

use super::outside;
use crate::base::Result;
use crate::designs::game::spec::coding::{Question, STATUS_LAMPS, Signal};
use crate::designs::game::spec::playout::Playout;
use crate::designs::game::spec::{Cover, Strategy};
use crate::electronics::panels::Control;
use crate::electronics::{Board, Kind};
use crate::logic::{Graph, Port, Vectors, bits};
use crate::shells::panel::Step;
use crate::solvers::game::rules::{self, Move, Outcome, Position, Side};

/// A question with the answer of the very circuit that is on the board.
type Case = (Question, Signal);

pub fn steps(strategy: &Strategy, graph: &Graph, board: &Board) -> Result<Vec<Step>> {
    let outside = outside(strategy, &board.panel);
    let uses = |&(question, signal): &Case| {
        let inputs = outside.coding.input(question);
        let raised = (0..=2 * strategy.game.size()).filter(|&place| bits::bit(&inputs, place));
        let lit = (0..board.panel.lamps.len()).filter(|lamp| outside.coding.show(signal) >> lamp & 1 == 1);
        (raised.collect_vec(), lit.collect_vec())
    };
    let cases = cases(strategy, graph)?.into_iter().map(|case| (case, uses(&case))).collect_vec();
    let (mut raised, mut lit) = (HashSet::new(), HashSet::new());
    let mut steps = vec![opening(&outside, board)];
    loop {
        // A trial that lights nothing would pass on a board with no supply.
        let gains =
            cases.iter().filter(|(_, (_, lamps))| !lamps.is_empty()).map(|(case, (inputs, lamps))| {
                let fresh = inputs.iter().filter(|place| !raised.contains(*place)).count()
                    + lamps.iter().filter(|lamp| !lit.contains(*lamp)).count();
                (fresh, case, inputs, lamps)
            });
        // The fewest pieces come first, so that a failure has few suspects.
        let best = gains
            .filter(|(fresh, ..)| *fresh > 0)
            .min_by_key(|(fresh, _, inputs, _)| (inputs.len(), usize::MAX - fresh));
        let Some((_, &(question, signal), inputs, lamps)) = best else { return Ok(steps) };
        let labels = Port::labels(&outside.coding.interface().inputs);
        let leds = lamps.iter().map(|&lamp| &board.panel.lamps[lamp].led).join(" and ");
        let sound = if signal == Signal::Over(Outcome::Win) && board.panel.sounder.is_some() {
            ", and a tone"
        } else {
            ""
        };
        steps.push(Step {
            set: format!(
                "{}\n{}",
                setting(strategy, board, question.switch),
                strategy.game.draw(question.board)
            ),
            lit: format!("{leds} ({signal}){sound}"),
            raised: inputs.iter().filter_map(|&place| board.net_of_signal(&labels[place])).collect(),
            lamps: lamps.clone(),
        });
        raised.extend(inputs.iter().copied());
        lit.extend(lamps.iter().copied());
    }
}

/// The machine's own play, a game that it has lost, and a board that cannot arise.
fn cases(strategy: &Strategy, graph: &Graph) -> Result<Vec<Case>> {
    let playout = Playout::new(strategy, |inputs| Ok(graph.evaluate(inputs)))?;
    let mut positions = playout.positions().filter(|&position| !strategy.is_opening(position)).collect_vec();
    let mut cases = Vec::new();
    if strategy.cover == Cover::All {
        let lost = strategy
            .values
            .positions()
            .into_iter()
            .filter(|&position| strategy.game.outcome(position) == Some(Outcome::Loss));
        positions.extend(lost.min_by_key(|position| (position.board.occupied().count_ones(), *position)));
        let boards = (1..=bits::mask(strategy.game.size().min(6))).map(|x| rules::Board { x, o: 0 });
        let impossible = boards.into_iter().find(|&board| strategy.locate(board, false).is_none());
        cases.extend(impossible.map(|board| (Question { board, switch: false, wheel: 1 }, Signal::Fault)));
    }
    let answers: Vectors = graph.evaluate(&strategy.inputs(positions.iter().copied(), false));
    let shown = positions.iter().zip(answers.iter()).filter_map(|(&position, answer): (&Position, _)| {
        let signal = match *strategy.signals(position, 1).first()? {
            Signal::Move(_) => strategy.coding.read(bits::to_u128(answer), strategy.switch(position))?,
            other => other,
        };
        Some((strategy.question(position, 1), signal))
    });
    cases.extend(shown);
    Ok(cases)
}

/// How to set the switch, on this board's panel.
fn setting(strategy: &Strategy, board: &Board, switch: bool) -> String {
    let meaning = strategy.coding.switch.meaning(switch);
    let Some(Control::Switch(reference)) = board.panel.controls.get(2) else { return String::new() };
    match board.netlist.part(reference).map(|part| part.kind) {
        Some(Kind::Sensor) => {
            format!("With {meaning}: {} on {reference}", if switch { "the spare X" } else { "nothing" })
        }
        _ => format!("With {meaning}: {reference} at {}", u8::from(switch)),
    }
}

fn opening(outside: &Strategy, board: &Board) -> Step {
    let start = outside.game.opening(Side::Machine);
    let leds = outside.openings().into_iter().filter_map(|next| start.move_to(next));
    let [from, to, _] = board.panel.lamps_on_squares(outside.game.size(), STATUS_LAMPS.len());
    let lamps = |chosen: Move| {
        chosen.from.map(|cell| &from[cell.index()]).into_iter().chain([&to[chosen.to.index()]])
    };
    let leds = leds.take(board.panel.wheel_positions.unwrap_or(usize::MAX));
    let leds = leds.map(|chosen| lamps(chosen).map(|lamp| &lamp.led).join(" with ")).join(", ");
    let (spin, lit) = match board.panel.controls.last() {
        Some(Control::Switch(wheel)) => {
            (format!("Turn {wheel} right round."), format!("{leds} in turn, and round again"))
        }
        _ => (
            "Lift the spare piece and put it back, several times.".into(),
            format!("one of {leds}, and not always the same"),
        ),
    };
    let switch = outside.coding.switch.port().trim_end_matches("_i");
    Step {
        set: format!("{}\n{}\n{spin}", setting(outside, board, true), outside.game.draw(start.board)),
        lit,
        raised: board.net_of_signal(switch).into_iter().collect(),
        lamps: Vec::new(),
    }
}
