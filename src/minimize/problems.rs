//! A specification as rows with their answers.

use super::goal::Problem;
use crate::logic::{Graph, Vectors, bits, rows_of};
use crate::spec::{Answer, Answers, Behaviour, Interaction, Listing, Spec};

/// With more inputs than this, the rows are too many to list.
const MOST_LISTED_INPUTS: usize = 20;

impl Problem {
    /// `own` meets the specification. Where that cannot list its answers, or has a clock, they are those of `own`.
    pub fn of(spec: &Spec, own: &Graph) -> Option<Self> {
        let (inputs, outputs) = (own.sources().len(), own.sinks().len());
        if let Some(Listing { rows, answers, steering }) = spec.interaction().and_then(Interaction::listing) {
            return Some(Self { inputs, outputs, rows, answers, steering });
        }
        if inputs > MOST_LISTED_INPUTS || outputs > u128::BITS as usize {
            return None;
        }
        let all = Vectors::from_numbers(inputs, 0..1 << inputs);
        let mut answers = Answers::default();
        match (&spec.behaviour, spec.relation()) {
            (_, Some(relation)) => answers = relation.allowed(&all),
            (Behaviour::Reference(reference), _) if !spec.interface.is_clocked() => {
                for row in rows_of(&reference.graph.columns(), &all).iter() {
                    let pattern = reference.pattern(row);
                    let [value, care] = [pattern.value, pattern.care].map(|words| bits::to_u128(&words));
                    answers.push([Answer { ones: value, zeros: care & !value }]);
                }
            }
            _ => rows_of(&own.columns(), &all)
                .iter()
                .for_each(|row| answers.push([Answer::exactly(bits::to_u128(row), outputs)])),
        }
        Some(Self::listed(inputs, outputs, (0..).zip(answers.iter())))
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
