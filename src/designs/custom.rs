//! Designs that a Rust program brings.

use std::sync::Arc;

use super::{Design, Form, table};
use crate::base::{Result, require};
use crate::formats::table::{NamedTable, numbered};
use crate::host::Host;
use crate::logic::Circuit;
use crate::logic::bits::wide_mask;
use crate::spec::{Answer, Behaviour, Spec, TruthTable};
use crate::targets::{Needs, Unit};

/// A circuit with the closure that judges it.
pub struct Judged {
    circuit: Circuit,
    spec: Spec,
}

impl Judged {
    pub fn new(circuit: Circuit, accepts: impl Fn(&[u64], &[u64]) -> bool + Send + Sync + 'static) -> Self {
        let behaviour = Behaviour::Predicate(Arc::new(accepts));
        Self { spec: Spec::new(circuit.interface().clone(), behaviour), circuit }
    }
}

impl Design for Judged {
    fn name(&self) -> &str {
        self.circuit.name()
    }

    fn unit(&self, _host: &dyn Host, _needs: Needs) -> Result<Unit> {
        Ok(Unit::new(self.name(), self.circuit.clone(), self.spec.clone()))
    }
}

/// A function's truth table.
pub struct Function {
    name: String,
    table: NamedTable,
}

impl Function {
    pub fn tabulate(
        name: &str,
        inputs: usize,
        outputs: usize,
        function: impl Fn(u32) -> Option<u128>,
    ) -> Result<Self> {
        TruthTable::check_size(inputs, outputs)?;
        let mut rows = Vec::new();
        for input in 0..1 << inputs {
            let value = function(input);
            require!(
                value.is_none_or(|value| value <= wide_mask(outputs)),
                "the value for input {input} does not fit in {outputs} bits"
            );
            rows.push(value.map_or(Answer::ANY, |value| Answer::exactly(value, outputs)));
        }
        let [inputs, outputs] =
            [numbered("in", inputs), numbered("out", outputs)].map(|names| names.into_iter().rev().collect());
        Ok(Self { name: name.into(), table: NamedTable { inputs, outputs, table: TruthTable { rows } } })
    }
}

impl Design for Function {
    fn name(&self) -> &str {
        &self.name
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        table::unit(&self.name, &self.name, self.table.clone(), Form::choose(None, needs, host))
    }
}
