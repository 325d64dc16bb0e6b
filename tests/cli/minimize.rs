//! The minimiser, with ABC and Yosys as the judges of what it writes.

use crate::lab::{Lab, printed};

/// Knuth's seven segments for the hexadecimal digits, with segment a as the highest bit.
const SEGMENTS: [u32; 16] =
    [0x7E, 0x30, 0x6D, 0x79, 0x33, 0x5B, 0x5F, 0x70, 0x7F, 0x7B, 0x77, 0x1F, 0x4E, 0x3D, 0x4F, 0x47];

/// A lab with a function in `f.truth`, and the same for ABC in `f.pla`.
fn lab_with(inputs: u32, outputs: u32, function: impl Fn(u32) -> u32) -> Lab {
    let lab = Lab::new();
    let line = |bit: u32| {
        (0..1 << inputs).rev().map(|row| (function(row) >> bit & 1).to_string()).collect::<String>() + "\n"
    };
    lab.write("f.truth", (0..outputs).map(line).collect::<String>());
    let bits =
        |value: u32, width: u32| (0..width).map(|bit| (value >> bit & 1).to_string()).collect::<String>();
    let rows =
        (0..1 << inputs).map(|row| format!("{} {}\n", bits(row, inputs), bits(function(row), outputs)));
    lab.write("f.pla", format!(".i {inputs}\n.o {outputs}\n{}.e\n", rows.collect::<String>()));
    lab
}

fn multiplier() -> Lab {
    lab_with(6, 6, |row| (row % 8) * (row / 8))
}

fn is_equivalent(lab: &Lab, file: &str) -> bool {
    lab.tool(&format!("yosys-abc -c 'cec -n f.pla {file}'")).contains("Networks are equivalent")
}

fn luts_in_yosys(lab: &Lab) -> u64 {
    let log = lab.tool("yosys -p synth_ice40 table.v");
    log.lines()
        .rfind(|line| line.contains("SB_LUT4"))
        .unwrap()
        .split_whitespace()
        .find_map(|word| word.parse().ok())
        .unwrap()
}

#[test]
fn the_seven_segment_decoder_is_small_and_equal_in_every_format() {
    let lab = lab_with(4, 7, |row| SEGMENTS[row as usize]);
    for (cost, most, widest) in [("and", 26, 2), ("gate", 21, 2), ("lut4", 7, 4), ("chips", 6, 4)] {
        let report = lab.json(0, &format!("table minimize f.truth --cost {cost} --effort 20 -o ."));
        assert_eq!(report["cost"], cost);
        assert!(report["size"].as_u64().unwrap() <= most, "{report}");
        let blif = lab.text("table.blif");
        let nodes =
            blif.lines().filter(|line| line.starts_with(".names")).map(|line| line.split(' ').count() - 2);
        assert!(nodes.clone().all(|fanins| fanins <= widest), "{blif}");
        assert!(cost == "chips" || report["size"] == nodes.count(), "{blif}");
        assert!(is_equivalent(&lab, "table.blif") && is_equivalent(&lab, "table.aig"), "{cost}");
        lab.says(0, "table verify --from .", "proved");
    }
    lab.edit("table.blif", "1 1\n", "0 1\n");
    assert!(!is_equivalent(&lab, "table.blif"));
    lab.says(4, "table verify --from .", "edited in table.blif");
}

#[test]
fn outputs_that_are_constants_inputs_or_copies_are_written_right() {
    let lab = lab_with(2, 7, |row| {
        0b10 | (row & 1) << 2 | (!row & 2) << 2 | if row == 3 { 0b011_0000 } else { 0b100_0000 }
    });
    for cost in ["and", "gate", "lut4", "chips"] {
        lab.ends(0, &format!("table minimize f.truth --cost {cost} -o ."));
        assert!(is_equivalent(&lab, "table.blif") && is_equivalent(&lab, "table.aig"), "{cost}");
    }
    lab.ends(0, "table verify f.truth --style gates");
}

#[test]
fn a_seed_gives_the_same_circuit_on_any_number_of_threads() {
    let lab = multiplier();
    let made = |threads: &str, seed: u32| {
        lab.command(&format!("table minimize f.truth --effort 2 --seed {seed} -o ."))
            .env("RAYON_NUM_THREADS", threads)
            .assert()
            .success();
        lab.text("table.blif")
    };
    assert_eq!(made("1", 1), made("5", 1));
    assert_ne!(made("1", 1), made("1", 2));
}

#[test]
fn yosys_keeps_the_luts_and_every_verb_gains() {
    let lab = multiplier();
    let size = lab.json(0, "table minimize f.truth --cost lut4 --effort 5 -o .")["size"].as_u64().unwrap();
    assert_eq!(luts_in_yosys(&lab), size);
    let [plain, small] = [0, 5].map(|effort| {
        lab.ends(0, &format!("table build f.truth --form logic --effort {effort} -o ."));
        let luts = luts_in_yosys(&lab);
        let placed = lab.json(0, &format!("table fpga f.truth --io pins --effort {effort} -o fpga"))["luts"]
            .as_u64()
            .unwrap();
        let chips =
            lab.json(0, &format!("table wiring f.truth --style gates --effort {effort} -o board"))["chips"]
                .as_u64()
                .unwrap();
        [luts, placed, chips]
    });
    assert!(plain.iter().zip(&small).all(|(plain, small)| small < plain), "{plain:?} {small:?}");
    for folder in [".", "fpga", "board"] {
        lab.says(0, &format!("table verify --from {folder}"), "PASSED");
    }
}

#[test]
fn multiplexer_parity_and_decoder_chips_are_used_where_they_save_any() {
    let selector: fn(u32) -> u32 = |row| if row >> 8 == 1 { row >> 4 } else { row };
    for (inputs, outputs, function, chip) in
        [(9, 4, selector, "157"), (9, 1, |row| row.count_ones(), "280"), (3, 8, |row| !(1 << row), "138")]
    {
        let lab = lab_with(inputs, outputs, function);
        lab.says(0, "table wiring f.truth --style gates -o .", &format!("1 chip: 1 x 74HCT{chip}."));
        lab.says(0, "table verify --from .", "PASSED");
    }
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let lab = multiplier();
    let program = env!("CARGO_BIN_EXE_ludogate");
    let line = format!(
        "timeout --foreground --preserve-status -s INT 5 '{program}' table minimize f.truth --effort 1000000 -o ."
    );
    assert!(printed(lab.other(&line), 0).contains("two-input gates"));
    assert!(is_equivalent(&lab, "table.blif"));
}

#[test]
fn other_designs_are_minimised_or_told_why_not() {
    let lab = Lab::new();
    for (design, options) in [
        ("tictactoe", "--cover reachable --cost lut4"),
        ("takeaway", "--max-x 7 --max-y 3"),
        ("verilog", "examples/display.v"),
    ] {
        lab.ends(0, &format!("{design} minimize {options} --effort 2 -o {design}"));
        lab.says(0, &format!("{design} verify --from {design}"), "PASSED");
    }
    lab.says(2, "tetris minimize", "which take --effort too");
    lab.ends(0, "tetris build --effort 2 -o clocked");
    lab.says(0, "tetris verify --from clocked", "proved");
}

#[test]
fn the_full_adder_is_proved_minimal_and_a_hard_function_gets_only_a_bound() {
    let lab = lab_with(3, 2, u32::count_ones);
    for (cost, size) in [("gate", 5), ("and", 7), ("lut4", 2)] {
        let report = lab.json(0, &format!("table minimize f.truth --cost {cost} --exact -o ."));
        assert!(
            report["size"] == size && report["lower_bound"] == size && report["optimal"] == true,
            "{report}"
        );
    }
    lab.says(0, "table minimize f.truth -o .", "It is proved that no circuit is smaller");
    let lab = multiplier();
    let [plain, exact] = ["", "--exact"]
        .map(|option| lab.json(0, &format!("table minimize f.truth --effort 5 {option} -o .")));
    let number = |report: &serde_json::Value, key: &str| report[key].as_u64().unwrap();
    assert!(
        number(&plain, "lower_bound") <= number(&exact, "lower_bound")
            && number(&exact, "lower_bound") < number(&exact, "size")
    );
    assert!(exact["optimal"] == false && number(&exact, "size") < number(&exact, "start"), "{exact}");
    let levels = lab.tool("yosys-abc -c 'read table.blif; print_stats'");
    assert!(levels.replace(' ', "").contains(&format!("lev={}", exact["depth"])), "{levels} {exact}");
}

#[test]
fn wide_sums_and_products_are_no_larger_than_the_textbook_s() {
    let lab = Lab::new();
    lab.write("add16.v", "module add16(input [15:0] a, b, output [16:0] s); assign s = a + b; endmodule");
    lab.write(
        "times.v",
        "module times(input [13:0] a, input [6:0] b, output [20:0] p); assign p = a * b; endmodule",
    );
    for (file, cost, most) in
        [("add16.v", "gate", 77), ("add16.v", "and", 108), ("times.v", "gate", 98 + 77 * 5 + 7 * 2)]
    {
        let report = lab.json(0, &format!("verilog minimize {file} --cost {cost} --effort 20 -o out"));
        assert!(report["size"].as_u64().unwrap() <= most, "{report}");
        lab.says(0, "verilog verify --from out", "PASSED");
    }
}

#[test]
fn a_search_goes_on_from_its_own_files_and_from_abc_s() {
    let lab = multiplier();
    for (cost, file) in
        [("and", "aig"), ("and", "blif"), ("gate", "blif"), ("lut4", "blif"), ("chips", "blif")]
    {
        let first = lab.json(0, &format!("table minimize f.truth --cost {cost} --effort 2 -o first"));
        let second =
            lab.json(0, &format!("table minimize first/table.{file} --cost {cost} --effort 1 -o second"));
        assert!(
            second["start"] == first["size"] && second["size"].as_u64() <= first["size"].as_u64(),
            "{first} {second}"
        );
        assert!(is_equivalent(&lab, "second/table.aig"));
        lab.says(0, "table verify --from second", "PASSED");
    }
    lab.tool("yosys-abc -c 'read f.pla; write_blif sums.blif; strash; write_aiger plain.aig; write_aiger -s named.aig; &get; &w data.aig'");
    lab.tool("yosys -p 'read_aiger plain.aig; write_aiger -ascii text.aag; write_blif -cname yosys.blif'");
    lab.ends(0, "table rom f.truth -o rom");
    let image = lab.bytes("rom/table.bin");
    for file in ["sums.blif", "plain.aig", "named.aig", "data.aig", "text.aag", "yosys.blif"] {
        lab.ends(0, &format!("table rom {file} -o rom"));
        assert!(lab.bytes("rom/table.bin") == image, "{file}");
    }
}

#[test]
fn a_circuit_may_be_wider_than_a_table() {
    let lab = Lab::new();
    lab.tool("yosys-abc -c 'gen -a -N 16 nested.blif; strash; write_aiger adder.aig'");
    assert_eq!(lab.json(0, "table minimize adder.aig --effort 20 -o out")["size"], 77);
    assert!(lab.tool("yosys-abc -c 'cec -n adder.aig out/table.aig'").contains("Networks are equivalent"));
    lab.says(0, "table verify --from out", "proved");
    lab.says(2, "table build adder.aig --form rom", "1 to 20 input bits, not 32");
    lab.ends(2, "table rom adder.aig");
    lab.says(0, "table wiring adder.aig --panel none", "74HCT283");
    lab.says(2, "table minimize nested.blif", "flat");
}

#[test]
fn a_change_to_any_byte_of_a_binary_source_is_noticed() {
    let lab = Lab::new();
    // The last gate reads the first input or else the third, by bytes that are both ends of lines.
    let file = |delta: u8| [&b"aig 8 7 0 1 1\n16\n\x01"[..], &[delta]].concat();
    lab.write("f.aig", file(b'\n'));
    lab.ends(0, "table rom f.aig -o out");
    lab.says(0, "table verify --from out", "PASSED");
    lab.write("f.aig", file(b'\r'));
    assert!(!lab.ends(4, "table verify --from out").contains("PASSED"));
}

#[test]
fn a_damaged_circuit_is_refused_by_its_cause() {
    let lab = Lab::new();
    let blif = |body: &str| format!(".model m\n.inputs a b\n.outputs y\n{body}");
    for (text, words) in [
        (blif(".names a b y\n11 1\n"), "cut short"),
        (blif(".names a c y\n11 1\n.end\n"), "nothing drives the signal \"c\""),
        (blif(".names a t y\n11 1\n.names y t\n1 1\n.end\n"), "depends on itself"),
        (blif(".names a y\n1 1\n.names b y\n1 1\n.end\n"), "two drivers"),
        (blif(".names a b y\n111 1\n.end\n"), "line 5: a row of \"y\" needs 2"),
        (blif(".names a b y\n11 1\n00 0\n.end\n"), "all end in 1 or all in 0"),
        (blif(".names a b y\n11 1\n.end\n00 1\n"), "line 7: more follows"),
        (blif(".latch a y 0\n.end\n"), "ludogate verilog"),
        ("aag 3 2 0 1 1\n2\n4\n6\n".into(), "damaged or cut short"),
        ("aag 4 2 0 1 1\n2\n4\n6\n6 2 8\n".into(), "nothing drives"),
        ("aag 3 2 0 1 1\n2\n4\n6\n6 2 7\n".into(), "depends on itself"),
        ("aag 2 1 1 1 0\n2\n4 2\n4\n".into(), "latches"),
        ("aig 3 2 0 1 1\n6\n\x02".into(), "damaged or cut short"),
        ("aig 2000000001 1 0 1 2000000000\n2\n".into(), "the limit is 250,000"),
    ] {
        lab.write("f", &text);
        lab.says(2, "table minimize f", words);
    }
}

#[test]
fn a_circuit_s_signals_keep_their_places_but_on_a_rom() {
    let lab = Lab::new();
    lab.write("f.blif", ".model m\n.inputs A1 A0\n.outputs y\n.names A1 A0 y\n10 1\n.end\n");
    lab.ends(0, "table minimize f.blif -o out");
    assert!(lab.tool("yosys-abc -c 'cec -n f.blif out/table.blif'").contains("Networks are equivalent"));
    lab.ends(0, "table rom f.blif -o rom");
    assert_eq!(lab.bytes("rom/table.bin")[..4].iter().map(|byte| byte & 1).collect::<Vec<_>>(), [0, 0, 1, 0]);
    lab.write("f.aig", b"aig 3 2 0 1 1\n6\n\x02\x02i0 T\xfcr\n");
    lab.ends(0, "table rom f.aig -o rom");
}

#[test]
fn a_search_can_go_on_in_its_own_folder() {
    let lab = lab_with(8, 8, |row| (row % 16) * (row / 16) + row % 5);
    let first = lab.json(0, "table minimize f.truth --cost chips --effort 2 -o out");
    let second = lab.json(0, "table minimize out/table.blif --cost chips --effort 2 -o out");
    assert!(
        second["start"] == first["size"] && second["size"].as_u64() <= first["size"].as_u64(),
        "{first} {second}"
    );
    lab.says(0, "table verify --from out", "PASSED");
}

#[test]
fn a_large_product_is_known_at_the_least_effort_and_tic_tac_toe_starts_from_its_best() {
    let lab = lab_with(18, 3, |row| ((row % 1024) * (row / 1024)) >> 8);
    let report = lab.json(0, "table minimize f.truth --effort 0 -o out");
    assert!(report["origin"] == "a product" && report["size"].as_u64().unwrap() < 400, "{report}");
    for (cover, luts) in [("all", 60), ("reachable", 46)] {
        assert_eq!(
            lab.json(0, &format!("tictactoe minimize --cost lut4 --effort 0 --cover {cover} -o game"))["size"],
            luts
        );
    }
}
