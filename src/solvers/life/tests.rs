use proptest::prelude::*;

use super::*;

/// One generation, cell by cell from the definition.
fn slowly(Universe { rule, size, edge }: Universe, field: &Field) -> Field {
    let (width, height) = (size.width as i64, size.height as i64);
    let is_alive = |x: i64, y: i64| {
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        (is_inside || edge == Edge::Wrap)
            && field.is_alive(x.rem_euclid(width) as usize, y.rem_euclid(height) as usize)
    };
    Field::of(size, |x, y| {
        let around = itertools::iproduct!(-1..=1, -1..=1).filter(|&offset| offset != (0, 0));
        let count = around.filter(|(dx, dy)| is_alive(x as i64 + dx, y as i64 + dy)).count();
        [rule.birth, rule.survival][usize::from(field.is_alive(x, y))] & 1 << count != 0
    })
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_kernel_follows_the_definition(
        rule in prop_oneof![Just(Rule::CONWAY), (0..512u16, 0..512u16).prop_map(|(birth, survival)| Rule { birth, survival })],
        width in prop_oneof![1..5usize, 62..67usize, 126..131usize],
        height in 1..7usize,
        wraps: bool,
        seed: u64,
    ) {
        let universe = Universe { rule, size: Size { width, height }, edge: if wraps { Edge::Wrap } else { Edge::Dead } };
        let field = Field::noise(universe.size, seed);
        let expected = (0..3).fold(field.clone(), |field, _| slowly(universe, &field));
        prop_assert_eq!(universe.after(&field, 3), expected);
        prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
}

#[test]
fn bands_on_several_threads_meet_without_a_seam() {
    for edge in [Edge::Wrap, Edge::Dead] {
        let universe = Universe { rule: Rule::CONWAY, size: Size { width: 9, height: 12_000 }, edge };
        let field = Field::noise(universe.size, 1);
        assert!(universe.after(&field, 2) == slowly(universe, &slowly(universe, &field)));
    }
}

#[test]
fn a_rule_is_read_however_it_is_spelt() {
    for text in ["B3/S23", "b3s23", "S23/B3", "s32b3", "23/3", " B3 / S23 ", "B3/23", "B3_S23", "Life"] {
        assert_eq!(text.parse::<Rule>().unwrap(), Rule::CONWAY, "{text}");
    }
    assert_eq!(["B2/S", "/2"].map(|text| text.parse::<Rule>().unwrap().to_string()), ["B2/S"; 2]);
}

#[test]
fn a_rule_of_another_kind_is_refused_by_name() {
    for (text, kind) in [
        ("B2-a/S12", "non-totalistic"),
        ("B3/S2-i34q", "non-totalistic"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("345/2/4", "Generations"),
        ("B2/S/C3", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA", "MAP"),
        ("W110", "one-dimensional"),
        ("B39/S23", "nine"),
        ("B3/S23:T8,8", "--size"),
        ("WireWorld", "no B/S rule"),
        ("110", "no B/S rule"),
        ("", "no B/S rule"),
    ] {
        let complaint = text.parse::<Rule>().unwrap_err().to_string();
        assert!(complaint.contains(kind), "{complaint}");
    }
}
