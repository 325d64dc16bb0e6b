use crate::lab::Lab;

#[test]
fn dont_cares_stay_erased_and_the_first_column_is_highest() {
    let lab = Lab::new();
    lab.write("t.pla", ".i 2\n.o 9\n.type fr\n10 1-0000001\n01 000000000\n");
    lab.ends(0, "table rom t.pla -o .");
    assert_eq!(
        [&lab.bytes("table-0.bin")[..4], &lab.bytes("table-1.bin")[..4]],
        [[0xFF, 0, 0x81, 0xFF], [0xFF, 0xFE, 0xFF, 0xFF]]
    );
}

#[test]
fn a_folder_is_checked_by_its_own_copy_or_by_the_file_given() {
    let lab = Lab::new();
    lab.ends(0, "table build examples/seven_segment.csv -o out");
    lab.edit("examples/seven_segment.csv", "7,,1,1,1,0,0,0,0", "7,,1,1,1,0,0,1,0");
    lab.says(4, "table verify --from out", "seven_segment.csv has changed since");
    lab.says(1, "table verify examples/seven_segment.csv --from out", "f should be 1, not 0");
    lab.says(2, "table verify --from out --form logic", "not made with that --form");
    lab.says(2, "table verify --from out --level gate", "use --level rtl");
    lab.says(2, "ca verify --from out", "holds table");
}

#[test]
fn the_widest_outputs_pass_in_verilator_and_on_sixteen_chips() {
    let lab = Lab::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let rows = (0..32).map(|n| format!("{n};;{:#x}\n", rng.u128(..)));
    lab.write("wide.csv", format!("n[4:0];;y[127:0]\n{}", rows.collect::<String>()));
    for options in ["--form rom", "--form logic", "--level wiring"] {
        assert_eq!(lab.json(0, &format!("table verify wide.csv {options}"))["vectors"], 32);
    }
    assert_eq!(lab.json(0, "table rom wide.csv")["images"][15]["file"], "table-15.bin");
}
