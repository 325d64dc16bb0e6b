//! Designs that a Rust program brings.

use std::rc::Rc;

use serde_json::{Value, json};

use super::table::{self, Entry, Truth};
use super::{Design, Form};
use crate::error::{Result, require};
use crate::logic::{Circuit, Table};
use crate::verify::{Exam, Subject};

/// A circuit with its judge, under its own name.
#[derive(Clone)]
pub struct Custom(pub Subject);

impl Custom {
    pub fn checked(circuit: Circuit, accepts: impl Fn(&[u64], &[u64]) -> bool + 'static) -> Self {
        Self(Subject::new(circuit, move |exam| {
            let (inputs, interface) = (exam.sweep(), exam.interface);
            exam.check(&inputs, |input, output| {
                (!accepts(input, output)).then(|| {
                    let (given, got) = (
                        Exam::describe(&interface.inputs, input),
                        Exam::describe(&interface.outputs, output),
                    );
                    format!("With {given}, the answer {got} is not accepted.")
                })
            })
        }))
    }
}

impl Design for Custom {
    fn name(&self) -> &str {
        self.0.circuit.name()
    }

    fn options(&self) -> Value {
        json!({})
    }

    fn machine(&self) -> Result<Subject> {
        Ok(self.0.clone())
    }
}

/// A function's truth table.
pub struct Function {
    name: String,
    truth: Rc<Truth>,
}

impl Function {
    pub fn tabulate(
        name: &str,
        inputs: usize,
        outputs: usize,
        function: impl Fn(u32) -> Option<u128>,
    ) -> Result<Self> {
        table::check_size(inputs, outputs)?;
        let all = Table::erased(outputs);
        let row = |input: u32| {
            let value = function(input);
            require!(
                value.is_none_or(|value| value <= all),
                "the value for input {input} does not fit in {outputs} bits"
            );
            Ok(value.map_or_else(Entry::default, |on| Entry { on, off: all & !on }))
        };
        let [input_names, output_names] = [("in", inputs), ("out", outputs)]
            .map(|(stem, count)| table::numbered(stem, count).into_iter().rev().collect());
        let truth = Truth {
            inputs: input_names,
            outputs: output_names,
            rows: (0..1 << inputs).map(row).collect::<Result<_>>()?,
        };
        Ok(Self { name: name.into(), truth: Rc::new(truth) })
    }

    pub fn open(&self, purpose: super::Purpose) -> Result<Box<dyn Design>> {
        Ok(Box::new(Custom(table::subject(&self.name, self.truth.clone(), Form::suiting(purpose))?)))
    }
}
