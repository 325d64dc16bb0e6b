use super::*;

/// The generators, or the complaint; then any warnings.
fn shown(text: &str) -> String {
    let mut warnings = Vec::new();
    let automaton = read(text, &Budget::default(), &mut warnings);
    let lists =
        automaton.map(|automaton| automaton.generators.iter().map(|images| images.iter().join("")).join(" "));
    [lists.unwrap_or_else(|error| error.to_string())].into_iter().chain(warnings).join("; ")
}

#[test]
fn terms_mean_what_they_do_in_gap() {
    for (text, generators) in [
        ("[ (1,2,3), Transformation( [ 1, 1 ] ) ]", "120 002"),
        ("[ (1,2,3,4), (1,2)(3,4), () ]", "1230 1032 0123"),
        ("Semigroup(TransformationListList([1,2],[2,2]), Transformation([2,3,1]));", "112 120"),
        ("Semigroup(Transformation([2,3,1]) * Transformation([1,1,3]));", "020"),
        ("t := (1,2,3);; Semigroup(t^-1, (t*t)^2, Transformation([1,1])^t);", "201 120 011"),
        ("Semigroup(Transformation([5,4..1]), Transformation([1,1]));", "43210 00234"),
        ("Semigroup(Transformation([2,3,\\\n1]), Transfor\\\nmation([1,1,3]));", "120 002"),
        ("Monoid( [ Transformation( [ 2, 2 ] ), Transformation( [ 1, 3, 3 ] ) ] )", "112 022 012"),
        ("Monoid(Transformation([2,1]))", "10"),
        (
            "gap> t := Transformation([2,3,1]);\nTransformation( [ 2, 3, 1 ] )\ngap> u := Transformation([1,\n> 1,3]);\nTransformation( [ 1, 1 ] )",
            "120 002",
        ),
        ("a := Transformation([2,1]); b := Transformation([1,1]); S := Semigroup(b, a);", "10 00"),
        ("a := Transformation([2,1]); b := Transformation([1,1]); S := Semigroup(b);", "00"),
        ("TRANSFORMATION([2,1])\nIdentityTransformation # note", "10 01"),
    ] {
        assert_eq!(shown(text), generators, "{text}");
    }
}

#[test]
fn nothing_is_skipped_in_silence() {
    for (text, words) in [
        (
            "\n[Transformation([2,1]), ConstantTransformation(2,1)]",
            "line 2: \"ConstantTransformation(2,1)]\" is no function",
        ),
        ("Semigroup(Transformation([2,1]), u);", "line 1: \"u);\" is not like"),
        ("Transformation([0,1])", "with points from 1"),
        ("Transformation([2,1]) + Transformation([1,1])", "line 1: \"+Transformation"),
        ("Transformation([1..999999999])", "a range spans 999999999 points, and the limit is"),
        ("[(1,2,1)]", "line 1: \"(1,2,1)]\""),
        ("g := [(1,2)]; Add(g, (2,3));", "\"Add(g,(2,3));\" is no function"),
        ("LoadPackage(\"semigroups\");\nS := Group((1,2));\nSize(S);", "10; line 1: \"LoadPackage"),
        ("Group((1,2));\nGroup((1,2,3));", "120; there are several semigroups"),
        (&"[(".repeat(5000), "nested too deeply"),
    ] {
        assert!(shown(text).contains(words), "{text}: {}", shown(text));
    }
}
