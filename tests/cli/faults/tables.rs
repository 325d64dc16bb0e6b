use super::{burned, faults_lab};

#[test]
fn unlisted_steps_of_microcode_are_inactive() {
    let lab = faults_lab();
    assert_eq!(burned(&lab, "table", "unlisted-steps.csv", 8, 3), [3, 1, 2, 1, 1, 1, 1, 5]);
    assert_eq!(burned(&lab, "table", "unlisted-steps.csv --unlisted any", 8, 3), [3, 7, 2, 7, 7, 7, 7, 5]);
    lab.write("levels.csv", "a,b,,y\n0,0,,1\n1,1,,0\n");
    lab.says(2, "table rom levels.csv", "--unlisted");
    assert_eq!(burned(&lab, "table", "levels.csv --unlisted 0", 4, 1), [1, 0, 0, 0]);
}

#[test]
fn columns_named_as_a_roms_lines_land_on_those_lines() {
    let lab = faults_lab();
    let text = lab.text("a0-first.csv");
    for [address, data] in [["A", "D"], ["addr", "data"], ["a_", "Q"]] {
        lab.write("named.csv", text.replace('A', address).replace('D', data));
        assert_eq!(burned(&lab, "table", "named.csv", 8, 2), [0, 1, 2, 0, 0, 0, 0, 0], "{address}");
    }
    lab.write("named.csv", text.replace('A', "in").replace('D', "out"));
    assert_eq!(burned(&lab, "table", "named.csv", 8, 2), [0, 0, 1, 0, 2, 0, 0, 0]);
}

#[test]
fn clear_marks_are_active_low_and_a_doubtful_one_is_refused() {
    let lab = faults_lab();
    let right = [0b01_1110, 0b10_1110, 0b11_0110, 0b11_1111];
    assert_eq!(burned(&lab, "table", "active-low.csv", 4, 6), right);
    lab.says(0, "table rom active-low.csv", "nOE=1 WE_L=1 CSn=1 RD_B=1 MI_N=1 HLT=0");
    lab.edit("active-low.csv", "RD_B", "¬RD");
    assert_eq!(burned(&lab, "table", "active-low.csv", 4, 6), right);
    lab.edit("active-low.csv", "¬RD", "OUT_B");
    lab.says(2, "table rom active-low.csv", "title it /OUT if it is low, or +OUT_B if it is high");
}

#[test]
fn what_could_mean_two_things_is_refused_with_the_way_out() {
    let lab = faults_lab();
    for (command, words) in [
        ("table rom binary-or-decimal.csv", "10 might be two or ten"),
        ("table rom hash-oe.csv", "a title that starts with # is for notes"),
        ("table rom hash-first.csv", "line 1 starts with #"),
        ("table rom cut-short.pla", ".p says 4 terms, but there are 2 and no .e"),
        ("table rom no-width.csv", "bank[3:0]"),
        ("game rom rows-and-grid.toml", "the rows as drawn have 3, 3, 3, 3 squares"),
        ("game rom useless-offset.toml", "[-0.5, 0.87] leads from no square to another"),
    ] {
        lab.says(2, &format!("{command} -o out"), words);
        assert!(!lab.path("out").exists());
    }
    lab.edit("rows-and-grid.toml", "4x3", "3x4");
    lab.ends(0, "game solve rows-and-grid.toml");
    lab.edit("rows-and-grid.toml", "stuck = \"win\"", "");
    lab.says(2, "game solve rows-and-grid.toml", "stuck");
}

#[test]
fn a_row_of_microcode_is_never_taken_for_the_header() {
    let lab = faults_lab();
    let header = "My CPU,second try\nop[1:0],step,,HLT,/MI,/RO";
    lab.write("m.csv", format!("{header}\nx,x,,MI|RO\n"));
    assert_eq!(burned(&lab, "table", "m.csv", 2, 3), [0, 0]);
    for (rows, words) in
        [("F,x,,HLT|MI\n1,0,,MI", "holds \"F\""), ("LDA,T0,,MI\n1,0,,RO", "could be the header")]
    {
        lab.write("m.csv", format!("{header}\n{rows}\n"));
        lab.says(2, "table rom m.csv", words);
    }
    lab.write("m.csv", "#name,op,step,,HLT,CE\nfetch,x,0,,0,1\n,x,1,,1,0\n");
    lab.says(2, "table rom m.csv", "move a column of notes to the right");
}

#[test]
fn whole_rows_of_dont_cares_leave_a_constant_line_alone() {
    let lab = faults_lab();
    lab.write("digits.csv", "n[1:0],,ascii[7:0]\n0,,0x30\n1,,0x31\nx,,x\n");
    assert_eq!(burned(&lab, "table", "digits.csv", 3, 8), [0x30, 0x31, 0xFF]);
}

#[test]
fn names_in_utf8_are_shown_as_typed_and_stay_apart() {
    let lab = faults_lab();
    let said = lab.ends(0, "table rom umlauts.csv");
    assert!(said.contains("Grüße  table.bin, A0") && said.contains("Größe  table.bin, A1"), "{said}");
    for options in ["--form logic", "--level wiring", "--style gates"] {
        lab.says(0, &format!("table verify umlauts.csv {options}"), "PASSED");
    }
}
