use proptest::prelude::*;

use super::*;
use crate::logic::{Graph, Vectors, bits};

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn the_array_and_its_specification_step_as_the_software_does(
        birth in 0..512u16, survival in 0..512u16, width in 1..7usize, height in 1..7usize, wraps: bool, seed: u64,
    ) {
        let (rule, size) = (Rule { birth, survival }, Size { width, height });
        let universe = Universe { rule, size, edge: if wraps { Edge::Wrap } else { Edge::Dead } };
        let fields: Vec<Field> = (0..16).map(|number| Field::noise(size, seed ^ number)).collect();
        let inputs = Vectors::of(size.cells(), fields.iter().map(|field| bits::pack(field.cells())));
        let expected = Vectors::of(size.cells(), fields.iter().map(|field| bits::pack(universe.after(field, 1).cells())));
        let (array, spec) = (Graph::of(&circuit::step(universe).unwrap()), spec::step(universe));
        prop_assert_eq!(&array.evaluate(&inputs), &expected);
        let specified = spec.reference().unwrap().graph.evaluate(&inputs);
        prop_assert_eq!(&specified.field(0, size.cells()), &expected);
    }
}
