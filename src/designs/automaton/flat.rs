//! The flat form: one table and one register.

use crate::base::Result;
use crate::logic::bits::{wide_mask, width_for};
use crate::logic::{Builder, Circuit, Expr, Table};
use crate::solvers::semigroup::{Automaton, State};

/// The width of an event's number in either form.
pub fn event_bits(automaton: &Automaton) -> usize {
    width_for(automaton.events() - 1)
}

/// The width of a state's number in either form.
pub fn state_bits(automaton: &Automaton) -> usize {
    width_for(automaton.states() - 1)
}

/// A module with the inputs of either form.
pub struct Frame {
    pub builder: Builder,
    pub event: Expr,
    /// Whether the event is taken at the next edge.
    pub take: Expr,
}

impl Frame {
    pub fn new(name: &str, about: &str, automaton: &Automaton) -> Self {
        let about = format!(
            "{about}\nAt a rising edge it goes to state 0 if rst_ni is low, else takes event_i if valid_i is high."
        );
        let mut builder = Builder::new(name, &about);
        let mut take = builder.input("valid_i", 1);
        let event = builder.input("event_i", event_bits(automaton));
        if automaton.events() < 1 << event.width() {
            builder.comment("A number that is no event changes nothing.");
            take = builder.wire("take", take & event.less_than(&event.like(automaton.events() as u64)));
        }
        Self { builder, event, take }
    }
}

pub fn table(name: &str, automaton: &Automaton) -> Result<Circuit> {
    let about = "The next state for each state and event. A number that is no event keeps the state.";
    let mut builder = Builder::new(&format!("{name}_next"), about);
    let event = builder.input("event_i", event_bits(automaton));
    let state = builder.input("state_i", state_bits(automaton));
    let numbers = 1usize << event.width();
    let rows = itertools::iproduct!(0..automaton.states() as State, 0..numbers).map(|(state, event)| {
        let next = if event < automaton.events() { automaton.next(state, event) } else { state };
        ((usize::from(state) * numbers + event) as u64, next.into())
    });
    let table = Table::new(state.width(), wide_mask(state.width()), rows).annotate(|address, next| {
        let event = automaton.event_names.get(address as usize % numbers).map_or("none", String::as_str);
        format!("{} --{event}--> {next}", address as usize / numbers)
    });
    let next = builder.lookup("next", Expr::concat([state, event]), table);
    builder.output("state_o", next);
    builder.finish()
}

pub fn machine(name: &str, automaton: &Automaton) -> Result<Circuit> {
    let about = format!(
        "An automaton of {} states and {} events, as one table.",
        automaton.states(),
        automaton.events()
    );
    let Frame { mut builder, event, take } = Frame::new(name, &about, automaton);
    let state = builder.register("state_q", state_bits(automaton));
    let [next] = builder.instance("transitions", &table(name, automaton)?, &[&event, &state], ["state_d"]);
    builder.update("state_q", state.like(0), take, next);
    builder.output("state_o", state);
    builder.finish()
}
