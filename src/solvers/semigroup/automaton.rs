//! A finite automaton as its generators.

use super::Budget;
use crate::base::{Result, invalid, require};

pub type State = u16;

#[derive(Clone, Debug)]
pub struct Automaton {
    /// For each event, the images of the states 0, 1, 2, ... Maps act on the right.
    pub generators: Vec<Vec<State>>,
    pub event_names: Vec<String>,
}

impl Automaton {
    pub const MOST_EVENTS: usize = 4096;

    /// The automaton whose events are numbered, and have the images in `lists`.
    pub fn new(lists: &[Vec<usize>], budget: &Budget) -> Result<Self> {
        let states = lists.first().map_or(0, Vec::len);
        let events = lists.len();
        require!(states > 0, "there is no generator; write them as [[1,2,0],[0,0,2]]");
        require!(
            events <= Self::MOST_EVENTS,
            "there are {events} generators, and the limit is {}",
            Self::MOST_EVENTS
        );
        budget.states(states)?;
        for (event, list) in lists.iter().enumerate() {
            require!(
                list.len() == states,
                "generator {event} has {} images, but generator 0 has {states}; each needs one for every state",
                list.len()
            );
            if let Some(image) = list.iter().find(|&&image| image >= states) {
                return Err(invalid!(
                    "generator {event} has the image {image}, but the states are 0 to {}",
                    states - 1
                ));
            }
        }
        Ok(Self {
            generators: lists.iter().map(|list| list.iter().map(|&image| image as State).collect()).collect(),
            event_names: (0..events).map(|event| event.to_string()).collect(),
        })
    }

    pub fn states(&self) -> usize {
        self.generators[0].len()
    }

    pub fn events(&self) -> usize {
        self.generators.len()
    }

    pub fn next(&self, state: State, event: usize) -> State {
        self.generators[event][usize::from(state)]
    }
}
