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
