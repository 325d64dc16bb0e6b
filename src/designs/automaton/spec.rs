//! What either form must do, from the automaton's generators.

use std::sync::Arc;

use itertools::Itertools;

use crate::logic::bits::{self, width_for};
use crate::logic::{Graph, Interface, Literal, Port, Table};
use crate::solvers::semigroup::Automaton;
use crate::spec::{Answer, Behaviour, Hints, Reference, Spec, TruthTable, WrongAnswer};

fn event_port(automaton: &Automaton) -> Port {
    Port::new("event_i", width_for(automaton.events() - 1))
}

fn state_port(name: &str, automaton: &Automaton) -> Port {
    Port::new(name, width_for(automaton.states() - 1))
}

/// The transitions alone. What a number that is no state leads to does not matter.
pub fn table(automaton: &Automaton) -> Spec {
    let event = event_port(automaton);
    let state = state_port("state_i", automaton);
    let rows =
        itertools::iproduct!(0..1usize << state.width, 0..1usize << event.width).map(|(from, event)| {
            let to = automaton
                .generators
                .get(event)
                .map_or(Some(from), |images| images.get(from).copied().map(usize::from));
            to.filter(|_| from < automaton.states())
                .map_or(Answer::ANY, |to| Answer::exactly(to as u128, state.width))
        });
    let behaviour = Behaviour::Table(Arc::new(TruthTable { rows: rows.collect() }));
    let hints = Transitions { event_bits: event.width };
    Spec::new(Interface::clockless(vec![event, state], vec![state_port("state_o", automaton)]), behaviour)
        .with_hints(hints)
}

/// The automaton on a clock.
pub fn machine(automaton: &Automaton) -> Spec {
    let interface = Interface::with_reset(
        vec![Port::new("valid_i", 1), event_port(automaton)],
        vec![state_port("state_o", automaton)],
    );
    let width = interface.output_bits();
    let mut rows = Vec::new();
    for (event, images) in (0u64..).zip(&automaton.generators) {
        rows.extend((0..).zip(images).map(|(from, &to)| (event << width | from, u128::from(to))));
    }
    let mut graph = Graph::default();
    let inputs = graph.add_inputs(interface.input_bits());
    let [running, valid] = [inputs[0], inputs[1]];
    let event = &inputs[2..];
    let state = (0..width).map(|_| graph.add_register(false)).collect_vec();
    let image = graph.look_up(&[&state, event].concat(), &Arc::new(Table::new(width, 0, rows)));
    let is_no_event = graph.less(&Literal::number(automaton.events() as u128 - 1, event.len()), event);
    let moves = graph.and(valid, !is_no_event);
    let moved = graph.select(moves, &image, &state);
    let next = graph.select(running, &moved, &Literal::number(0, width));
    graph.set_next(0, &next);
    graph.outputs = state;
    let hints = Steps(interface.inputs.clone());
    Spec::new(interface, Behaviour::Reference(Arc::new(Reference::after_reset(graph)))).with_hints(hints)
}

/// The same, but the state changes `latency` edges after an event, and until then other events are passed over.
pub fn slow_machine(automaton: &Automaton, latency: usize) -> Spec {
    let quick = machine(automaton);
    let Behaviour::Reference(reference) = &quick.behaviour else { return quick };
    let mut graph = Graph::default();
    let inputs = graph.add_inputs(quick.interface.input_bits());
    let (&[running, valid], event) = inputs.split_first_chunk().expect("there are a reset and valid_i");
    // One for each edge that an event waits, and then the event itself.
    let waiting = (0..latency).map(|_| graph.add_register(false)).collect_vec();
    let kept = event.iter().map(|_| graph.add_register(false)).collect_vec();
    let is_busy = graph.any(&waiting);
    let is_event = !graph.less(&Literal::number(automaton.events() as u128 - 1, event.len()), event);
    let starts = graph.all(&[valid, is_event, !is_busy]);
    let next_kept = graph.select(is_busy, &kept, event);
    let moved_on = [&[starts], &waiting[..latency - 1], &next_kept].concat();
    let next = moved_on.into_iter().map(|bit| graph.and(running, bit)).collect_vec();
    graph.set_next(0, &next);

    graph.outputs =
        graph.instantiate(&reference.graph, &[&[running, waiting[latency - 1]], &kept[..]].concat());
    let slow = Reference { reset: reference.reset.clone(), ..Reference::new(graph) };
    Spec { behaviour: Behaviour::Reference(Arc::new(slow)), ..quick.clone() }
}

struct Transitions {
    event_bits: usize,
}

impl Hints for Transitions {
    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        let event = wrong.input[0] & bits::mask(self.event_bits);
        let state = wrong.input[0] >> self.event_bits;
        Some(format!(
            "Event {event} in state {state} should give {}, not {}.",
            wrong.allowed.first()?.value[0],
            wrong.output[0]
        ))
    }
}

/// With the input ports.
struct Steps(Vec<Port>);

impl Hints for Steps {
    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        Some(format!(
            "In state {} with {}:\n  expected: state {}\n  got:      state {}",
            wrong.state.as_ref()?[0],
            Port::describe(&self.0, &wrong.input),
            wrong.allowed.first()?.value[0],
            wrong.output[0]
        ))
    }
}
