use crate::lab::{Lab, printed};

#[test]
fn bitstreams_are_played_over_the_uart_and_their_shells_are_clean() {
    let lab = Lab::new();
    for (design, options) in [
        ("tictactoe", "--board icestick"),
        ("ca", "--board icebreaker"),
        ("tetris", "--board icestick --size 2x4 --variant periodic"),
        ("table", "examples/seven_segment.csv --board icestick"),
        ("automaton", "examples/five_states.json --board icestick"),
    ] {
        let report = lab.json(0, &format!("{design} fpga {options} -o ."));
        assert!(report["top_mhz"].as_f64().unwrap() > 12.0 && report["flip_flops"].as_u64().unwrap() > 0);
        lab.lint(design);
        assert_eq!(lab.json(0, &format!("{design} verify --from ."))["level"], "bitstream");
    }
}

#[test]
fn a_planted_fault_in_each_shell_is_caught() {
    for (design, options, old, new) in [
        ("tictactoe", "", "else if (legal)", "else if (chosen != 0)"),
        ("ca", "--width 16", "8'd255", "8'd254"),
        ("tetris", "--size 2x4", "letter - \"a\"", "letter - \"b\""),
        ("table", "examples/seven_segment.csv", "CYCLES(104)", "CYCLES(116)"),
    ] {
        let lab = Lab::new();
        lab.ends(0, &format!("{design} fpga --board icestick {options} -o ."));
        lab.edit(&format!("{design}.v"), old, new);
        lab.says(1, &format!("{design} verify --from . --level rtl"), "FAILED");
    }
}

#[test]
fn the_bare_machine_is_clockless_and_one_flipped_lut_bit_is_caught() {
    let lab = Lab::new();
    let report = lab.json(0, "tictactoe fpga --board icestick --io pins -o .");
    assert!(
        report["flip_flops"] == 0
            && report["delay_ns"].is_number()
            && report["pins"][22]["signal"] == "code_o[3]",
        "{report}"
    );
    for level in ["gate", "bitstream"] {
        assert_eq!(lab.json(0, &format!("tictactoe verify --from . --level {level}"))["exhaustive"], true);
    }
    let bitstream = lab.bytes("tictactoe.bin");
    lab.tool("sh flow.sh");
    assert!(lab.bytes("tictactoe.bin") == bitstream);

    // A logic tile has two rows for each LUT, with its bits in columns 36 to 43. Column 40 of the first row
    // is the output when all inputs are 0, which some LUTs never see.
    lab.tool("iceunpack tictactoe.bin good.asc");
    let text = lab.text("good.asc");
    let lines: Vec<&str> = text.lines().collect();
    let tiles = (0..lines.len()).filter(|&at| lines[at].starts_with(".logic_tile"));
    let used = tiles
        .flat_map(|at| (at + 1..at + 17).step_by(2))
        .filter(|&at| lines[at][36..44].matches('1').count() > 1);
    let caught = used.take(5).any(|at| {
        let mut lines: Vec<String> = lines.iter().map(|&line| line.into()).collect();
        let flipped = if &lines[at][40..41] == "0" { "1" } else { "0" };
        lines[at].replace_range(40..41, flipped);
        lab.write("bad.asc", lines.join("\n"));
        lab.tool("icepack bad.asc tictactoe.bin");
        String::from_utf8(lab.command("tictactoe verify --from .").output().unwrap().stdout)
            .unwrap()
            .contains("FAILED. On the board")
    });
    assert!(caught);
    lab.write("tictactoe.bin", &bitstream[..bitstream.len() / 2]);
    lab.says(1, "tictactoe verify --from .", "The bitstream is damaged");
}

#[test]
fn a_cell_takes_one_lut_and_one_flip_flop() {
    let lab = Lab::new();
    let [narrow, wide] =
        [128, 255].map(|width| lab.json(0, &format!("ca fpga --board icestick --width {width}")));
    let more = |key: &str| wide[key].as_i64().unwrap() - narrow[key].as_i64().unwrap();
    assert!(more("flip_flops") == 127 && more("luts") <= 140, "{} {}", more("flip_flops"), more("luts"));
}

#[test]
fn what_does_not_fit_gets_the_numbers_and_the_way_out() {
    let lab = Lab::new();
    let refusal = lab.ends(2, "ca fpga --board icestick --width 1300");
    assert!(refusal.contains("has 1280") && refusal.contains("smaller --width"), "{refusal}");
    lab.says(2, "ca fpga --io pins --width 16", "needs 35 pins, but the iCEBreaker has 24; use --io serial");
    lab.says(2, "ca verify --level bitstream --board ulx3s", "use --level gate");
    assert!(!lab.path("build").exists());
}

#[test]
fn a_circuit_too_slow_for_the_board_takes_its_clock_from_a_header() {
    let lab = Lab::new();
    lab.write("fast.toml", "extends = 'icestick'\nclock_hz = 200000000");
    let report = lab.json(0, "ca fpga --board fast.toml --io pins --rate 100000 --depth 4 -o .");
    assert_eq!(report["pins"][0]["header"], "J2 pin 4");
    lab.ends(0, "ca verify --from .");
    lab.says(2, "ca fpga --board fast.toml --width 8", "with --io pins");
}

#[test]
fn a_users_board_file_is_used_and_the_loader_is_called() {
    let lab = Lab::new();
    lab.write("my board.toml", "\u{feff}extends = 'icestick'\r\nloader = 'mine'\r\nrx = 1\r\n");
    lab.write("loader", "#!/bin/sh\ntest -f \"$3\" && echo \"$@\" > ../called\n");
    lab.tool("chmod +x loader");
    let mut command = lab.command("ca fpga --width 8 --board 'my board.toml' --upload -o out");
    command.env("OPENFPGALOADER", lab.path("loader"));
    assert!(printed(command, 0).contains("not 5 V tolerant"));
    assert!(lab.text("called") == "-b mine ca.bin\n" && lab.text("out/ca.pcf").contains("set_io rx_i 1\n"));
}

#[test]
#[ignore = "needs the ECP5 and Gowin tools; scripts/test --slow runs it"]
fn ecp5_and_gowin_bitstreams_build_and_pass_at_gate_level() {
    let lab = Lab::new();
    for (board, ending) in [("ulx3s", "bit"), ("tangnano9k", "fs")] {
        for (design, io) in [("tictactoe", "serial"), ("tictactoe", "pins"), ("ca", "serial")] {
            let report = lab.json(0, &format!("{design} fpga --board {board} --io {io} -o ."));
            assert!(
                (report["flip_flops"] == 0) == (io == "pins")
                    && lab.bytes(&format!("{design}.{ending}")).len() > 100_000
            );
            assert_eq!(lab.json(0, &format!("{design} verify --from ."))["level"], "gate");
        }
        lab.copy_in("tests/faults/verilog", "");
        for file in ["async-reset.v", "set-and-clear.v"] {
            assert_eq!(
                lab.json(0, &format!("verilog verify {file} --board {board} --io pins"))["proved"],
                true
            );
        }
    }
}
