use serde_json::json;

use crate::lab::Lab;

#[test]
fn two_runs_at_once_prove_the_machine_unbeaten() {
    let lab = Lab::new();
    let runs = std::thread::scope(|scope| {
        [0; 2].map(|_| scope.spawn(|| lab.json(0, "tictactoe verify"))).map(|run| run.join().unwrap())
    });
    assert_eq!(runs[0], runs[1]);
    let keys = ["passed", "exhaustive", "losses", "wins_human_first", "wins_machine_first"];
    assert_eq!(
        keys.map(|key| runs[0][key].clone()),
        [json!(true), json!(true), json!(0), json!("866/945"), json!("107/108")]
    );
    assert!(runs[0]["vectors"].as_u64().unwrap() > 1 << 19);
}

#[test]
fn a_students_verilog_may_choose_any_best_move_but_no_other() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe build -o .");
    lab.edit("tictactoe.v", "62;  // X...O...X", "68;  // X...O...X");
    lab.says(0, "tictactoe verify --rtl tictactoe.v", "866/945");
    lab.edit("tictactoe.v", "68;  // X...O...X", "63;  // X...O...X");
    let failure = lab.ends(1, "tictactoe verify --rtl tictactoe.v");
    for words in [
        "X . .\n    . O .\n    . . X",
        "expected: square 2 or square 4",
        "got:      square 3",
        "that beats it",
    ] {
        assert!(failure.contains(words), "{failure}");
    }
}

#[test]
fn a_students_verilog_may_include_files_and_read_our_image() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom -o mine");
    lab.ends(0, "tictactoe build -o mine");
    let ours = lab.text("mine/tictactoe.v");
    let (start, end) = (ours.find("  reg [7:0] data;").unwrap(), ours.find("  assign data_o").unwrap());
    lab.write("mine/top.v", [&ours[..start], "`include \"rom.vh\"\n", &ours[end..]].concat());
    lab.write(
        "mine/rom.vh",
        "reg [7:0] m[0:262143]; initial $readmemh(\"tictactoe.mem\", m); wire [7:0] data = m[data_address];",
    );
    lab.ends(0, "tictactoe verify --rtl mine/top.v");
    lab.edit("mine/rom.vh", "= m[", "= ~m[");
    lab.ends(1, "tictactoe verify --rtl mine/top.v");
}

#[test]
fn verilog_that_is_wrong_in_other_ways_is_explained() {
    let lab = Lab::new();
    let ports = "input [8:0] x_i, o_i, input machine_first_i, input [3:0] wheel_i, output [8:0] move_o, output won_o, lost_o, draw_o, fault_o";
    for (code, verilog, words) in [
        (2, "module tictactoe(input a, output b); assign b = a; endmodule".into(), "other ports"),
        (2, "module mine(input a, output b); assign b = a; endmodule".into(), "no module named tictactoe"),
        (2, "module tictactoe(;".into(), "my design.v:1"),
        (
            1,
            include_str!("../../rtl/tictactoe.v")
                .replace("assign move_o = ", "always @* if (x_i == 4) $stop; assign move_o = "),
            "simulation stopped",
        ),
        (1, format!("\u{feff}module tictactoe({ports});\r\n always @* $display(x_i); endmodule"), "FAILED"),
    ] {
        lab.write("my design.v", verilog);
        lab.says(code, "tictactoe verify --rtl 'my design.v'", words);
    }
    lab.ends(1, "tictactoe verify --rtl 'my design.v' --vcd wave.vcd");
    assert!(lab.text("wave.vcd").contains("machine_first_i"));
}

#[test]
fn the_logic_form_is_small_and_right() {
    let lab = Lab::new();
    for (cover, most) in [("all", 75), ("reachable", 55)] {
        lab.ends(0, &format!("tictactoe build --form logic --cover {cover} -o ."));
        lab.says(0, "tictactoe verify --from .", "107/108");
        let log = lab.tool("yosys -p 'synth_ice40 -top tictactoe_move' tictactoe.v");
        let line = log.lines().rfind(|line| line.contains("SB_LUT4")).unwrap();
        let luts: usize = line.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
        assert!(luts <= most, "{cover}: {luts}");
    }
}

#[test]
fn srecord_reads_every_format_of_every_chip() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom");
    let image = lab.bytes("build/tictactoe/rom-27C020/tictactoe.bin");
    assert_eq!(
        (image[0], image[0x101 | 0x10 << 9], image.iter().filter(|&&byte| byte != 0xFF).count()),
        (0x40, 0x62, 8533)
    );
    for (chip, copies) in [("27C020", 1), ("sst39sf020a", 1), ("27C040", 2), ("SST39SF040", 2), ("27C801", 4)]
    {
        let report = lab.json(0, &format!("tictactoe rom --chip {chip} -o out"));
        assert!(lab.bytes("out/tictactoe.bin") == image.repeat(copies));
        assert!(
            lab.tool("sha256sum out/tictactoe.bin")
                .starts_with(report["images"][0]["sha256"].as_str().unwrap())
        );
        for (ending, format) in
            [("hex", "-intel"), ("srec", "-motorola"), ("mem", "-vmem"), ("logisim", "-logisim")]
        {
            lab.tool(&format!("srec_cat out/tictactoe.{ending} {format} -o back.bin -binary"));
            assert!(lab.bytes("back.bin") == image.repeat(copies), "{chip} {ending}");
        }
    }
}

#[test]
fn lines_can_be_reordered() {
    let lab = Lab::new();
    let orders = "--address-order 1,2,0,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17 --data-order 1,2,3,4,5,6,7,0";
    lab.ends(0, "tictactoe rom -o plain");
    lab.ends(0, &format!("tictactoe rom {orders} -o routed"));
    let (plain, routed) = (lab.bytes("plain/tictactoe.bin"), lab.bytes("routed/tictactoe.bin"));
    assert!(
        (0..1 << 18).all(|at| routed[at & !7 | (at & 3) << 1 | (at & 4) >> 2] == plain[at].rotate_left(1))
    );
    lab.ends(0, "tictactoe verify --from routed");
    lab.ends(0, &format!("tictactoe audit routed/tictactoe.srec {orders}"));
    lab.ends(1, "tictactoe audit routed/tictactoe.srec");
    lab.edit("routed/tictactoe.mem", "FF", "FE");
    lab.says(1, "tictactoe verify --from routed", "tictactoe.mem differ");
}

#[test]
fn moves_and_games() {
    let lab = Lab::new();
    let advice = lab.json(0, "tictactoe move x...o...x");
    assert_eq!((&advice["square"], &advice["best"]), (&json!(2), &json!([2, 4, 6, 8])));
    for machine in ["", "--simulate --form logic"] {
        let game = lab.typing(
            0,
            &format!("tictactoe play --first machine --wheel 5 {machine}"),
            "5\nten\n2\n1\n3\n4\n6\n7\n8\n9\n",
        );
        assert!(game["outcome"] == "win" && game["moves"][0] == 5 && game["moves"][1] == 2, "{game}");
    }
    assert!(lab.typing(0, "tictactoe play", "1\n")["outcome"].is_null());
}

#[test]
fn the_charts_agree_with_the_image_and_have_a_diagram_for_each_row() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom -o .");
    lab.ends(0, "tictactoe charts -o .");
    let (image, table, page) = (lab.bytes("tictactoe.bin"), lab.text("charts.csv"), lab.text("charts.html"));
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split(',').collect()).collect();
    for row in &rows {
        let [address, byte] = [row[4], row[5]].map(|number| usize::from_str_radix(&number[2..], 16).unwrap());
        assert!(usize::from(image[address]) == byte && row[3].parse().unwrap_or(11) == byte & 15, "{row:?}");
    }
    let games = lab.json(0, "tictactoe audit tictactoe.bin")["games"].clone();
    assert_eq!(games, rows.iter().filter(|row| !row[6].is_empty()).count());
    assert_eq!(rows.iter().filter(|row| row[1].len() == 2 && row[7] == "false").count(), 3);
    let quoted = |before: &str| {
        page.split(before)
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap())
            .collect::<std::collections::HashSet<_>>()
    };
    assert_eq!(quoted("<figure id=\"").len(), rows.len());
}

#[test]
fn the_game_is_as_small_as_its_preset() {
    let lab = Lab::new();
    for (verb, options, size) in
        [("wiring", "--style gates", "chips"), ("fpga", "--board icestick --io pins", "luts")]
    {
        let [preset, game] = [format!("tictactoe {verb}"), format!("game {verb} tictactoe")]
            .map(|line| lab.json(0, &format!("{line} {options}"))[size].as_u64().unwrap());
        assert!(game <= preset, "{size}: {game} against {preset}");
    }
}
