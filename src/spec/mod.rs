//! What a circuit may answer.
//!
//! A specification is data, with its don't-cares and its free choices spelt out. So the checker, the prover,
//! the minimiser and the testbench all read the same one.

mod answer;
mod interaction;
mod predicate;
mod reference;
mod table;

use std::sync::Arc;

pub use answer::{Answer, Answers, Pattern, Trial, WrongAnswer};
pub use interaction::{Domain, Exploration, Interaction, Listing, Steering, Subject};
pub use predicate::{Predicate, accepts};
pub use reference::Reference;
pub use table::TruthTable;

use crate::base::Report;
use crate::logic::{Graph, Interface, Names, Port, Vectors};

#[derive(Clone)]
pub struct Spec {
    pub interface: Interface,
    pub behaviour: Behaviour,
    pub hints: Arc<dyn Hints>,
}

#[derive(Clone)]
pub enum Behaviour {
    /// One row for each input, with don't-cares.
    Table(Arc<TruthTable>),
    /// Which inputs matter depends on the circuit's own answers, as the boards of a game do.
    Interaction(Arc<dyn Interaction>),
    /// Allowed answers that are too many to list, and are worked out when asked for.
    Relation(Arc<dyn Relation>),
    /// A model to equal, with or without a clock.
    Reference(Arc<Reference>),
    /// A library user's closure. It can judge an answer, but cannot list those that it allows.
    Predicate(Arc<Predicate>),
}

/// The answers that a clockless circuit may give to each input.
pub trait Relation: Send + Sync {
    fn allowed(&self, inputs: &Vectors) -> Answers;

    /// The same as a circuit, for a prover: a graph that takes the inputs and then the outputs, and whose one
    /// output says whether they are allowed.
    fn monitor(&self) -> Option<Graph> {
        None
    }
}

/// What a design knows that makes a check quicker or clearer. Nothing here changes what is allowed.
pub trait Hints: Send + Sync {
    /// Inputs worth trying when there are too many to try all: about `budget` vectors.
    fn stimulus(&self, _budget: usize, _rng: &mut crate::base::Rng) -> Option<Stimulus> {
        None
    }

    /// A wrong answer in the design's own words.
    fn explain(&self, _wrong: &WrongAnswer) -> Option<String> {
        None
    }
}

struct NoHints;

impl Hints for NoHints {}

#[derive(Default)]
pub struct Stimulus {
    /// For a clocked circuit, each batch starts with a reset.
    pub batches: Vec<Vectors>,
    /// What they reach, if that is worth saying.
    pub reach: Option<Report>,
}

impl Spec {
    pub fn new(interface: Interface, behaviour: Behaviour) -> Self {
        Self { interface, behaviour, hints: Arc::new(NoHints) }
    }

    pub fn with_hints(self, hints: impl Hints + 'static) -> Self {
        Self { hints: Arc::new(hints), ..self }
    }

    /// A clocked specification with one more input, the last. In a vector in which that is 1, the clock does not rise.
    pub fn with_idle_input(&self) -> Self {
        let Behaviour::Reference(reference) = &self.behaviour else { return self.clone() };
        let mut interface = self.interface.clone();
        let ports = interface.ports();
        let name = Names::reserving(ports.iter().map(|port| port.name.as_str())).fresh("no_edge");
        interface.inputs.push(Port::new(&name, 1));
        let reset = reference.reset.as_ref().map(|_| vec![0; interface.input_bits().div_ceil(64)]);
        let idling = Reference {
            graph: reference.with_idle_input(),
            reset,
            pulsed: None,
            has_idle_input: true,
            ..**reference
        };
        Self::new(interface, Behaviour::Reference(Arc::new(idling)))
    }

    /// The same for hardware that is in its start state as soon as it has power.
    pub fn started(&self) -> Self {
        let Behaviour::Reference(reference) = &self.behaviour else { return self.clone() };
        Self { behaviour: Behaviour::Reference(Arc::new(reference.started())), ..self.clone() }
    }

    pub fn reference(&self) -> Option<&Reference> {
        if let Behaviour::Reference(reference) = &self.behaviour { Some(reference) } else { None }
    }

    /// The whole specification as lists of allowed answers, if it has that form.
    pub fn relation(&self) -> Option<&dyn Relation> {
        match &self.behaviour {
            Behaviour::Table(table) => Some(&**table),
            Behaviour::Relation(relation) => Some(&**relation),
            Behaviour::Interaction(interaction) => match interaction.domain() {
                Domain::Everywhere(relation) => Some(relation),
                Domain::Reached { .. } => None,
            },
            Behaviour::Reference(_) | Behaviour::Predicate(_) => None,
        }
    }

    /// The lists that every input is held to. An interaction may ask more of the inputs that it reaches.
    pub fn at_every_input(&self) -> Option<&dyn Relation> {
        match self.interaction().map(Interaction::domain) {
            Some(Domain::Reached { elsewhere }) => elsewhere,
            _ => self.relation(),
        }
    }

    pub fn interaction(&self) -> Option<&dyn Interaction> {
        if let Behaviour::Interaction(interaction) = &self.behaviour { Some(&**interaction) } else { None }
    }
}
