//! Specifications in which a circuit's answers decide what it is asked next.

use super::{Answers, Relation};
use crate::base::{Report, Result};
use crate::logic::Vectors;

/// A clockless circuit in a loop with its surroundings, as a player is with the board.
pub trait Interaction: Send + Sync {
    fn domain(&self) -> Domain<'_>;

    /// Follows the subject's answers wherever they lead, and requires the right answer at each input on the way. Fails
    /// if the answers are bad as a whole. Unless it `is_thorough`, it may leave out what takes long.
    fn explore(&self, subject: &mut dyn Subject, is_thorough: bool) -> Result<Exploration>;

    /// The inputs that can matter, for the minimiser; `None` if they cannot be listed, or are all there are.
    fn listing(&self) -> Option<Listing> {
        None
    }

    /// How many input bits only choose among ways of playing. They do not count against the limit of a sweep.
    fn setting_bits(&self) -> usize {
        0
    }

    /// Whether an answer that is not allowed is merely worse than the best, and no sign of damage.
    fn is_weaker(&self, _input: u64, _output: u128) -> bool {
        false
    }
}

/// The inputs on which a circuit must be right.
pub enum Domain<'a> {
    /// All of them, whether its answers lead there or not.
    Everywhere(&'a dyn Relation),
    /// The inputs that [`Interaction::explore`] reaches. Other inputs need only meet `elsewhere`, if that is given.
    Reached { elsewhere: Option<&'a dyn Relation> },
}

/// The circuit that is explored.
pub trait Subject {
    fn answer(&mut self, inputs: &Vectors) -> Result<Vectors>;

    /// Holds its answers to the `inputs` against those that are `allowed`.
    fn require(&mut self, inputs: &Vectors, allowed: &Answers) -> Result<()>;

    /// Takes something that has been learned of it, for the report.
    fn record(&mut self, finding: Report);
}

pub struct Exploration {
    /// For each input of the first call to [`Subject::require`], the index of the input whose answer leads to it, if
    /// any.
    pub parents: Vec<Option<usize>>,
    /// One run of the loop, for a waveform.
    pub example: Vectors,
}

/// Some inputs of up to 64 bits, with what may be answered to each.
#[derive(Default)]
pub struct Listing {
    pub rows: Vec<u64>,
    pub answers: Answers,
    /// Set if a row matters only where the circuit's own answers lead to it.
    pub steering: Option<Steering>,
}

/// How answers lead from row to row of a [`Listing`].
#[derive(Clone)]
pub struct Steering {
    pub first_rows: Vec<u32>,
    /// By row and by answer: the rows that may come next.
    pub next_rows: Vec<Vec<Vec<u32>>>,
}
