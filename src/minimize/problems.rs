//! A specification as rows with their answers.

use super::Helpers;
use super::goal::Problem;
use crate::logic::{Graph, Vectors, bits, rows_of};
use crate::spec::{Answer, Answers, Interaction, Listing, Reference, Spec};

/// With more inputs than this, the rows are too many to list.
const MOST_LISTED_INPUTS: usize = 20;
const SAMPLED_CENTRES: usize = 1000;

impl Problem {
    /// The answers that a specification allows, if it can list them. `own` is a circuit that meets it.
    pub fn asked_by(spec: &Spec, own: &Graph) -> Option<Self> {
        let (inputs, outputs) = (own.sources().len(), own.sinks().len());
        if let Some(Listing { rows, answers, steering }) = spec.interaction().and_then(Interaction::listing) {
            return Some(Self { inputs, outputs, rows, answers, steering });
        }
        let all = every_input(own)?;
        let answers = match spec.relation() {
            Some(relation) => relation.allowed(&all),
            None => {
                let reference = spec.reference().filter(|_| !spec.interface.is_clocked())?;
                allowed_by(reference, &rows_of(&reference.graph.columns(), &all))
            }
        };
        Some(Self::listed(inputs, outputs, (0..).zip(answers.iter())))
    }

    /// The problem that only a circuit's own function solves. Its registers count as inputs and as outputs.
    pub fn computed_by(own: &Graph) -> Option<Self> {
        let all = every_input(own)?;
        let rows = rows_of(&own.columns(), &all);
        Some(Self::of_table(all.width(), own.sinks().len(), rows.iter().map(bits::to_u128)))
    }

    /// The problem that only one truth table solves. It has these `values` in its rows, in order.
    pub fn of_table(inputs: usize, outputs: usize, values: impl IntoIterator<Item = u128>) -> Self {
        let mut answers = Answers::default();
        values.into_iter().for_each(|value| answers.push([Answer::exactly(value, outputs)]));
        Self::listed(inputs, outputs, (0..).zip(answers.iter()))
    }

    /// Some rows of a clockless model that has too many to list: random ones, each with those that differ from it in one input.
    pub fn sampled(spec: &Spec) -> Option<Self> {
        let reference = spec.reference().filter(|_| !spec.interface.is_clocked())?;
        let (inputs, outputs) = (reference.graph.inputs().len(), reference.output_bits());
        (inputs <= u64::BITS as usize && outputs <= u128::BITS as usize).then_some(())?;
        let mut random = crate::base::Rng::with_seed(1);
        let centres = (0..SAMPLED_CENTRES).map(|_| random.u64(..) & bits::mask(inputs));
        let rows: Vec<u64> = centres
            .flat_map(|centre| (0..inputs).map(move |input| centre ^ 1 << input).chain([centre]))
            .collect();
        let answers = allowed_by(
            reference,
            &reference.graph.evaluate(&Vectors::from_numbers(inputs, rows.iter().copied())),
        );
        Some(Self::listed(inputs, outputs, rows.into_iter().zip(answers.iter())))
    }

    /// The same problem with more inputs and more outputs, for chips that work beside the network.
    pub fn beside(self, Helpers { given, needed }: &Helpers) -> Self {
        let vectors = Vectors::from_numbers(self.inputs, self.rows.iter().copied());
        let (more_inputs, more_outputs) = (given.evaluate(&vectors), needed.evaluate(&vectors));
        let rows =
            self.rows.iter().zip(more_inputs.words()).map(|(row, more)| row | more << self.inputs).collect();
        let mut answers = Answers::default();
        for (own, more) in self.answers.iter().zip(more_outputs.iter()) {
            let more = Answer::exactly(bits::to_u128(more), needed.outputs.len());
            let widened = |own: &Answer| Answer {
                ones: own.ones | more.ones << self.outputs,
                zeros: own.zeros | more.zeros << self.outputs,
            };
            answers.push(own.iter().map(widened));
        }
        let (inputs, outputs) = (self.inputs + given.outputs.len(), self.outputs + needed.outputs.len());
        Self { inputs, outputs, rows, answers, steering: self.steering }
    }

    /// The problem without the inputs that make no difference, each of which halves its rows; and the places of the others.
    pub fn narrowed(self) -> (Self, Vec<usize>) {
        let is_idle = |input: usize| {
            let mut raised =
                self.rows.iter().zip(self.answers.iter()).filter(|(row, _)| *row >> input & 1 == 1);
            raised.all(|(row, answers)| {
                self.rows
                    .binary_search(&(row ^ 1 << input))
                    .is_ok_and(|twin| self.answers.get(twin) == answers)
            })
        };
        let mut kept: Vec<usize> =
            (0..self.inputs).filter(|&input| self.steering.is_some() || !is_idle(input)).collect();
        // The problem is left whole if it needs every input, or none, since a search must have at least one.
        if kept.len() == self.inputs || kept.is_empty() {
            kept = (0..self.inputs).collect();
            return (self, kept);
        }
        let mask: u64 = kept.iter().map(|input| 1 << input).sum();
        let packed = |row: u64| kept.iter().rev().fold(0, |packed, input| packed << 1 | row >> input & 1);
        let rows = self.rows.iter().zip(self.answers.iter()).filter(|(row, _)| *row & !mask == 0);
        (Self::listed(kept.len(), self.outputs, rows.map(|(&row, answers)| (packed(row), answers))), kept)
    }

    /// The problem of some rows, less those on which any answer will do.
    pub fn listed<'a>(
        inputs: usize,
        outputs: usize,
        rows: impl Iterator<Item = (u64, &'a [Answer])>,
    ) -> Self {
        let mut problem =
            Self { inputs, outputs, rows: Vec::new(), answers: Answers::default(), steering: None };
        for (row, answers) in rows.filter(|(_, answers)| !answers.contains(&Answer::ANY)) {
            problem.rows.push(row);
            problem.answers.push(answers.iter().copied());
        }
        problem
    }
}

/// The answer that each vector of a model's `outputs` asks for.
fn allowed_by(reference: &Reference, outputs: &Vectors) -> Answers {
    let mut answers = Answers::default();
    for row in outputs.iter() {
        let pattern = reference.pattern(row);
        let [value, care] = [pattern.value, pattern.care].map(|words| bits::to_u128(&words));
        answers.push([Answer { ones: value, zeros: care & !value }]);
    }
    answers
}

/// `None` if a circuit has too many inputs or outputs for a problem.
fn every_input(circuit: &Graph) -> Option<Vectors> {
    let inputs = circuit.sources().len();
    let fits = inputs <= MOST_LISTED_INPUTS && circuit.sinks().len() <= u128::BITS as usize;
    fits.then(|| Vectors::from_numbers(inputs, 0..1 << inputs))
}
