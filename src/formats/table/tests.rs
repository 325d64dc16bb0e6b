use itertools::Itertools;

use super::{Choices, Unlisted};
use crate::base::text::decode;
use crate::spec::Answer;

/// Each row's outputs as 0, 1 and -, or the complaint. It must be the same however the file was saved.
fn read(text: &str, inputs: Option<usize>) -> String {
    let show = |text: &str| {
        let truth = super::read(
            text,
            Choices { inputs, unlisted: Some(Unlisted::Any), ..Choices::default() },
            &mut Vec::new(),
        )?
        .named;
        let mark = |row: &Answer, at: usize| {
            ['-', '1', '0'][(row.ones >> at & 1 | (row.zeros >> at & 1) << 1) as usize]
        };
        Ok(truth
            .table
            .rows
            .iter()
            .map(|row| (0..truth.outputs.len()).rev().map(|at| mark(row, at)).collect::<String>())
            .join(" "))
    };
    let saved = format!("\u{feff}\r\n# note\r\n{}  \r\n", text.to_uppercase().replace('\n', " \r\n\r\n"));
    assert_eq!(show(text).ok(), show(&decode(saved.as_bytes())).ok());
    show(text).unwrap_or_else(|error: crate::base::Error| error.to_string())
}

#[test]
fn each_pla_type_means_what_espresso_says() {
    let typed =
        |kind: &str| read(&format!(".i 2\n.o 3\n.p 99\n{kind}\n0|0 1 0-\n02 ~~4\n10 000\n.e\njunk"), None);
    assert_eq!(typed(".type f"), "101 001 000 000");
    assert_eq!([typed(".type fd"), typed("")], ["10- 001 000 000"; 2]);
    assert_eq!(typed(".type fr"), "101 --1 000 ---");
    assert_eq!(typed(".type fdr"), "10- --1 000 ---");
}

#[test]
fn sheets_read_as_their_programs_save_them() {
    for text in [
        "a,b,,y\n0,0,,0\n0,1,,1\n1,x,,1",
        "My OR, second try;;\n;;;\na;b;|;y;\n0;0;|;0\n-;1;|;1\n1;0;|;1",
        "sep=\t\n\ta\tb\t\tx\n\t0\t0\t\tFALSE\n\t0\t1\t\tTRUE\n\t1\t-\t\t1",
        "\"a[1..0]\",,\"|\",\"y\"\n0,0,\"|\",0\n-,1,\"|\",1\n1,-,\"|\",1",
        "a,b,,y,# remarks\n0.0,0,,0,none\n0,1.0,,1\n1,x,,1,any",
        "op[1:0],,y\n0,,0\n0x1,,1\n0b1x,,1",
        "op[1:0],,y\n2'b00,,1'b0\n2'd1,,'h1\n2'b1?,,1",
        "op[1:0],,y\n1-3,,1\n0,,0",
        "op[1:0],,y\n1 | 0x2..0x3,,1\n0,,0",
        "a,b,,y\n0,0,,0\nx,x,,1",
        "in,in,,out\na,b,,y\n0,0,,0\nx,x,,1",
        "p q | r\n~~~~~~~\n0 0 | 0\n- 1 | 1\n1 0 | 1",
        "p[1..0] | r\n00 | 0\n-1 | 1\n10 | 1",
        "1110",
        "An OR\n.i 2\n.o 1\n#.phase 0\n00 1",
    ] {
        assert_eq!(read(text, None), "0 1 1 1", "{text}");
    }
    assert_eq!(read("a,y[3:0],z\n1,12,x", Some(1)), "----- 1100-");
    assert_eq!(
        super::read("\"a, b\",op[0:1],,y\nx,x,,0", Choices::default(), &mut Vec::new()).unwrap().named.inputs,
        ["op1", "op0", "a, b"]
    );
}

#[test]
fn mistakes_are_named_with_their_lines() {
    for (text, complaint) in [
        ("a,b,,y\n0,x,,1\n\n1,1,,0\n0,1,,0", "line 2 and line 5 disagree on \"y\""),
        ("a,b,,y\n0,2,,1", "line 2: column 2"),
        ("a,b,,y\n0,O,,1\n1,1,,1", "line 2: column 2"),
        ("a,b,,y\n0,0,,1\n#DIV/0!,1,,1", "line 3: column 1"),
        (&format!("a,,y\n{}2,,1", "0,,1\n".repeat(40_000)), "line 40002: column 1"),
        ("a,b,,y\n0,1,1", "line 2: column 3 has no name"),
        ("a[3:0],,y\n0010,,1", "0b0101"),
        ("a,b,y\n0,1,1", "--inputs"),
        ("a[20:0],,y\n0,,1", "1 to 20 input bits, not 21"),
        ("0,0,,1\n0,1,,1", "no header"),
        (".i 1\n.o 1\n.type fr\n- 1\n0 0", "line 4 and line 5"),
        (".i 2\n.o 1\n0 1\n01 1", "starts on line 3"),
        (".i 2\n.o 129", "line 2: a table has 1 to 128"),
        (".mv 3 1 4 2", "multiple-valued"),
        ("a,b,,y\nO,O,,O\n0,1,,1", "line 2: column 1"),
        ("a,b,,y\nL,L,,H\nO,1,,l\n0,1,,1", "line 2: column 1"),
        ("a,,y\nx,,1\n0,,0", "must come last"),
        ("op[1:0],,y\n3-1,,1", "2-4 or 2..4"),
        ("op[1:0],,y\n2-4,,1", "line 2: column 1"),
        ("op[1:0],,y\n4'h7,,1", "line 2: column 1"),
        ("op[3:0],,y\n2'h7,,1", "line 2: column 1"),
        ("a,,MI,CO\n0,,MI|CE", "unknown line \"CE\" (did you mean CO?)"),
        ("a,,MI,CO\n0,,/MI", "unknown line"),
        ("a,,MI,CO\n0,,MI,1", "line 2: column 3"),
        ("p q | r\n~~~\n0 | 1", "line 3"),
        ("0110\n011", "line 2"),
    ] {
        assert!(read(text, None).contains(complaint), "{text}: {}", read(text, None));
    }
}

#[test]
fn a_cell_may_list_the_lines_to_assert() {
    for text in [
        "op[1:0],,HLT,/MI,CO#\n0,,mi|co\n1,,HLT,,\n2,,,/MI | HLT\n3,,0,1,1",
        "op[1:0],,HLT|/MI|CO#\n0,,MI|CO\n1,,HLT\n2,,HLT|MI\nx,,",
    ] {
        assert_eq!(read(text, None), "000 111 101 011", "{text}");
    }
}

#[test]
fn a_range_covers_just_its_values() {
    for [first, last] in (0..16).array_combinations() {
        let expected = (0..16).map(|value| u8::from((first..=last).contains(&value))).join(" ");
        assert_eq!(read(&format!("n[3:0],,y\n{first}-{last},,1\nx,,0"), None), expected);
    }
}

#[test]
fn plain_rows_read_as_padded_ones_do() {
    let mut rng = crate::base::Rng::with_seed(1);
    let names =
        ["a", "b", "c"].map(String::from).into_iter().chain([String::new()]).chain(super::numbered("y", 128));
    let rows = (0..8).map(|row| {
        format!("{},{},{},,{}", row >> 2, row >> 1 & 1, row & 1, (0..128).map(|_| rng.digit(2)).join(","))
    });
    let plain = [names.collect_vec().join(",")].into_iter().chain(rows).join("\n");
    assert_eq!(read(&plain, None), read(&plain.replace(',', ", "), None));
    assert_eq!(read(&plain, None).len(), 8 * 129 - 1);
}
