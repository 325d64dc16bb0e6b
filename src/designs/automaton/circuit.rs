//! The flat form: one table and one register.

use super::rules::{Automaton, State};
use crate::error::Result;
use crate::logic::{Builder, Circuit, Expr, Table, width_for};

/// The module `name` with the ports of either form. Gives the event, and whether to take it.
pub fn frame(name: &str, about: &str, automaton: &Automaton) -> (Builder, Expr, Expr) {
    let about = format!(
        "{about}\nAt a rising edge it goes to state 0 if rst_ni is low, else takes event_i if valid_i is high."
    );
    let mut builder = Builder::new(name, &about);
    let (valid, event) =
        (builder.input("valid_i", 1), builder.input("event_i", width_for(automaton.events() - 1)));
    if automaton.events() == 1 << event.width() {
        return (builder, event, valid);
    }
    builder.comment("A number that is no event changes nothing.");
    let take = builder.wire("take", valid & event.less_than(&event.like(automaton.events() as u64)));
    (builder, event, take)
}

pub fn table(name: &str, automaton: &Automaton) -> Result<Circuit> {
    let about = "The next state for each state and event. A number that is no event keeps the state.";
    let mut builder = Builder::new(&format!("{name}_next"), about);
    let (event, state) = (
        builder.input("event_i", width_for(automaton.events() - 1)),
        builder.input("state_i", width_for(automaton.states() - 1)),
    );
    let shift = event.width();
    let next = |state: State, event: usize| {
        if event < automaton.events() { automaton.next(state, event) } else { state }
    };
    let rows = itertools::iproduct!(0..automaton.states() as State, 0..1usize << shift);
    let rows =
        rows.map(|(state, event)| (u64::from(state) << shift | event as u64, next(state, event).into()));
    let note = |address: u64, next: u128| {
        let event = address as usize % (1 << shift);
        let event = if event < automaton.events() { automaton.event_name(event) } else { "none".into() };
        format!("{} --{event}--> {next}", address >> shift)
    };
    let table = Table::new(state.width(), Table::erased(state.width()), rows).annotate(note);
    let next = builder.lookup("next", Expr::concat([state, event]), table);
    builder.output("state_o", next);
    builder.finish()
}

pub fn flat(name: &str, automaton: &Automaton) -> Result<Circuit> {
    let about = format!(
        "An automaton of {} states and {} events, as one table.",
        automaton.states(),
        automaton.events()
    );
    let (mut builder, event, take) = frame(name, &about, automaton);
    let state = builder.register("state_q", width_for(automaton.states() - 1));
    let [next] = builder.instance("transitions", &table(name, automaton)?, &[&event, &state], ["state_d"]);
    builder.update("state_q", state.like(0), take, next);
    builder.output("state_o", state);
    builder.finish()
}
