use crate::lab::{Lab, ROOT, printed};

#[test]
fn every_design_is_clean_in_verilator_icarus_and_yosys() {
    let lab = Lab::new();
    lab.write(
        "odd.csv",
        "wire,\"a \"\"b\"\" */\",data,,a b,A b,out_o,`x\n0,1,x,,1,0,1,1\n1,x,0,,0,1,0,x\nx,x,x,,x,x,x,0\n",
    );
    lab.write("one.json", "[[0]]");
    let rows = (0..1u32 << 15).map(|n| format!("{n},,{}\n", n * n / 5 % 8));
    lab.write("wide.csv", format!("n[14:0],,y[2:0]\n{}", rows.collect::<String>()));
    for options in [
        "tictactoe build",
        "tictactoe build --form logic",
        "ca build --depth 2 --edge zero",
        "ca build --rule 0 --width 1",
        "ca build --larsson 3,2 --width 2 --edge zero",
        "takeaway build",
        "takeaway build --larsson 2,1 --init '0|110|1' --max-x 7 --max-y 1",
        "triangle build --larsson 1,2",
        "tetris build",
        "automaton build examples/five_states.json --form cascade",
        "automaton build one.json",
        "table build odd.csv",
        "table build odd.csv --form logic",
        "table build wide.csv",
    ] {
        let (design, report) = (options.split(' ').next().unwrap(), lab.json(0, &format!("{options} -o .")));
        lab.tool(&format!("verilator --lint-only -Wall -Wno-DECLFILENAME {design}.v"));
        assert_eq!(
            lab.tool(&format!("iverilog -g2005 -Wall -o tb {design}.v {design}_tb.v")),
            "",
            "{options}"
        );
        assert!(lab.tool("vvp tb").starts_with("PASS"), "{options}");
        let script = format!(
            "hierarchy -check -top {}; proc; check -assert; select -assert-none t:$dlatch",
            report["top"].as_str().unwrap()
        );
        lab.tool(&format!("yosys -q -p '{script}' {design}.v"));
    }
}

#[test]
fn the_testbench_catches_a_planted_fault() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe build -o .");
    lab.edit("tictactoe.v", "62;  // X...O...X", "63;  // X...O...X");
    lab.tool("iverilog -o tb tictactoe.v tictactoe_tb.v");
    assert!(printed(lab.other("vvp tb"), 1).contains("FAIL"));
}

/// `UPDATE_RTL=1 cargo test committed` rewrites the files.
#[test]
fn the_committed_verilog_is_current() {
    let lab = Lab::new();
    for design in ["tictactoe", "ca", "takeaway", "triangle", "tetris"] {
        lab.ends(0, &format!("{design} build -o ."));
        let (path, fresh) = (format!("{ROOT}/rtl/{design}.v"), lab.text(&format!("{design}.v")));
        if std::env::var_os("UPDATE_RTL").is_some() {
            std::fs::write(&path, &fresh).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == fresh,
            "{path} is stale; run the tests with UPDATE_RTL=1"
        );
    }
}

#[test]
fn a_table_reads_as_if_written_by_hand() {
    let lab = Lab::new();
    lab.ends(0, "table build examples/seven_segment.csv --form logic -o .");
    insta::assert_snapshot!(lab.text("table.v"));
}
