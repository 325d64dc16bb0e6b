use std::collections::BTreeSet;

use crate::lab::Lab;

#[test]
fn all_three_styles_pass() {
    let lab = Lab::new();
    for (options, most) in [
        ("--style classic", 7),
        ("--style minimal", 3),
        ("--style gates --decoder 154", 61),
        ("--style gates --cover reachable --decoder 154", 39),
        ("--cover reachable --chip 27C040 --decoder 154", 6),
    ] {
        let chips = lab.json(0, &format!("tictactoe wiring {options} -o ."))["chips"].as_u64().unwrap();
        let report = lab.json(0, "tictactoe verify --from .");
        assert!(
            chips <= most && report["exhaustive"] == true && report["level"] == "wiring",
            "{options}: {chips} {report}"
        );
    }
    lab.says(0, "tictactoe wiring --style gates --cover reachable", "more than anyone would solder");
}

#[test]
fn swapped_wires_a_flipped_bit_and_a_loose_wire_are_caught() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe wiring -o .");
    for (part, pins, words) in [
        ("SST39SF020A", ["A0", "A1"], "On the board"),
        ("74HCT280", ["EVEN", "ODD"], "On the board"),
        ("1N4148", ["A", "K"], "but is rated 4 mA"),
        ("rotary switch", ["3", "4"], "On the board"),
    ] {
        lab.swap_wires(part, pins);
        lab.says(1, "tictactoe verify --from .", words);
        lab.swap_wires(part, pins);
    }
    let mut image = lab.bytes("tictactoe.bin");
    image[0x101 | 0x10 << 9] ^= 1;
    lab.write("tictactoe.bin", image);
    lab.says(1, "tictactoe verify --from .", "X...O...X");
    let whole = lab.text("wiring.csv");
    for (reference, words) in [("U1", "The ROM U1 is missing"), ("D1", "D1 is missing")] {
        lab.write("wiring.csv", whole.replace(&format!(",{reference},"), &format!(",{reference}00,")));
        lab.says(1, "tictactoe verify --from .", words);
    }
    lab.write("wiring.csv", whole);
    lab.edit("wiring.csv", "X1,U1,", ",U1,");
    lab.says(1, "tictactoe verify --from .", "U1 pin 12 (A0) floats");
}

#[test]
fn the_waveform_shows_the_rom_glitching() {
    let lab = Lab::new();
    assert_eq!(
        lab.json(0, "tictactoe verify --level wiring --vcd ripple.vcd")["settling_ns"],
        45 + 32 + 32 + 19 + 32 + 40
    );
    let vcd = lab.text("ripple.vcd");
    let code = vcd.lines().find(|line| line.contains(" CODE1 ")).unwrap().split_whitespace().nth(3).unwrap();
    let changes = vcd.lines().filter(|line| line.get(1..) == Some(code)).count();
    assert!(changes > 2 * 10, "a game has at most ten boards, and CODE1 changed only {changes} times");
}

#[test]
fn other_designs_pass_in_both_styles_and_a_wrong_wire_does_not() {
    let lab = Lab::new();
    for options in [
        "tetris wiring",
        "automaton wiring examples/five_states.json --style gates",
        "takeaway wiring",
        "triangle wiring --style gates --max-x 3 --max-y 2",
        "table wiring examples/seven_segment.csv --style gates",
        "ca wiring --width 5 --rule 204 --style gates",
        "ca wiring",
    ] {
        lab.ends(0, &format!("{options} -o ."));
        lab.ends(0, &format!("{} verify --from .", options.split(' ').next().unwrap()));
    }
    lab.swap_wires("74HCT273", ["Q0", "Q1"]);
    lab.says(1, "ca verify --from .", "Cell 0 is wrong");
    lab.swap_wires("74HCT273", ["Q0", "Q1"]);
    lab.swap_wires("output header", ["ROW0_OUT", "ROW1_OUT"]);
    lab.says(1, "ca verify --from .", "header disagrees");
}

#[test]
fn another_parser_finds_the_same_nets_in_the_kicad_netlist() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe wiring -o .");
    let netlist = lexpr::from_str(&lab.text("tictactoe.net")).unwrap();
    let field = |item: &lexpr::Value, key: &str| item[key][0].as_str().unwrap().to_owned();
    let mut nodes = BTreeSet::new();
    for net in netlist["nets"].list_iter().unwrap() {
        nodes.extend(
            net.list_iter()
                .unwrap()
                .skip(3)
                .map(|node| [field(net, "name"), field(node, "ref"), field(node, "pin")]),
        );
    }
    let wired = lab.rows("wiring.csv").into_iter().skip(1).filter(|row| !row[0].is_empty());
    let pad = |row: &[String]| match (&*row[2], row[3].parse::<usize>().unwrap()) {
        ("USB-C", pin) => ["B12", "B9", "A5", "B5", "A9", "A12"].get(pin - 1).unwrap_or(&"S1").to_string(),
        (_, pin) => pin.to_string(),
    };
    assert_eq!(nodes, wired.map(|row| [row[0].clone(), row[1].clone(), pad(&row)]).collect());
    let footprints: Vec<String> =
        netlist["components"].list_iter().unwrap().map(|part| field(part, "footprint")).collect();
    assert!(footprints.contains(&"Package_DIP:DIP-32_W15.24mm_Socket".into()));
    insta::assert_snapshot!(lab.text("bom.csv"));
}

#[test]
fn users_names_stay_text() {
    let lab = Lab::new();
    lab.write("odd.csv", "<script>,\"=cmd,\"\"x\",vcc,,gnd)\n0,1,0,,1\nx,x,x,,0\n");
    lab.ends(0, "table wiring odd.csv -o .");
    assert!(
        lab.text("guide.html").matches("<script").count() == 1 && lab.text("wiring.csv").contains("\nCMD_X,")
    );
    lexpr::from_str(&lab.text("table.net")).unwrap();
    lab.ends(0, "table verify --from .");
}
