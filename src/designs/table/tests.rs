use proptest::prelude::*;

use super::*;
use crate::logic::Graph;
use crate::logic::bits::wide_mask;
use crate::spec::{Answer, TruthTable};
use crate::verify::{THOROUGH, require_right};

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn both_forms_pass_and_a_changed_row_fails(inputs in 1..9usize, outputs in 1..129usize, seed: u64) {
        let mut rng = crate::base::Rng::with_seed(seed);
        let mut rows = Vec::new();
        for _ in 0..1 << inputs {
            let value = rng.u128(..);
            let care = rng.u128(..) & wide_mask(outputs) | 1;
            rows.push(Answer { ones: value & care, zeros: !value & care });
        }
        let right = NamedTable { inputs: table::numbered("a", inputs), outputs: table::numbered("y", outputs), table: TruthTable { rows } };
        let mut changed = right.clone();
        let address = rng.usize(..1 << inputs);
        let row = &mut changed.table.rows[address];
        *row = Answer { ones: row.ones ^ 1, zeros: row.zeros ^ 1 };
        let other = unit("t", "t", changed, Form::Rom).unwrap();
        for form in [Form::Rom, Form::Logic] {
            let unit = unit("t", "t", right.clone(), form).unwrap();
            let graph = Graph::of(&unit.circuit);
            require_right(&unit.spec, &graph, THOROUGH).unwrap();
            let fault = require_right(&other.spec, &graph, THOROUGH).unwrap_err().to_string();
            prop_assert!(fault.starts_with(&format!("At address {address:#X},")), "{}", fault);
        }
    }
}
