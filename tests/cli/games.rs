//! Board games, from their rules files to their machines.

use serde_json::json;

use crate::lab::Lab;

fn in_a_row(grid: &str, line: usize, place: &str) -> String {
    format!("grid = '{grid}'\nline = {line}\nmoves.place = '{place}'\nend.line = 'win'")
}

#[test]
fn the_counts_values_and_chances_are_the_published_ones() {
    let lab = Lab::new();
    lab.write("4x5.toml", in_a_row("4x5", 4, "drop"));
    lab.write("three.toml", in_a_row("4x4", 3, "anywhere"));
    for (game, positions, value, chance) in [
        ("tictactoe", 5478, "draw", json!("866/945")),
        ("misere", 5478, "draw", json!("944/945")),
        ("hexapawn", 135, "loss", json!("1")),
        ("Hex", 5514, "win", json!("44/45")),
        ("tapatan", 5390, "win", json!(null)),
        ("pong-hau-ki", 56, "draw", json!(null)),
        ("connect4", 161_029, "draw", json!("160313/165888")),
        ("4x5.toml", 1_706_255, "draw", json!(null)),
        ("three.toml", 6_036_001, "win", json!(null)),
    ] {
        let solved = lab.json(0, &format!("game solve {game}"));
        assert_eq!(
            [&solved["positions"], &solved["value"], &solved["chance"]],
            [&json!(positions), &json!(value), &chance]
        );
    }
    assert_eq!(lab.json(0, "game solve tapatan")["plies"], 9);
}

#[test]
fn moves_and_games() {
    let lab = Lab::new();
    let advice = lab.json(0, "game move hexapawn OOO/X../.XX");
    assert_eq!([&advice["value"], &advice["best"]], [&json!("win"), &json!(["O.OO...XX"])]);
    assert_eq!(lab.json(0, "game move tictactoe X........ --ties free")["best"], json!(["X...O...."]));
    lab.says(2, "game move hexapawn XXX...OOO", "impossible board");
    lab.says(2, "game solve hexapwan", "did you mean hexapawn?");
    lab.says(2, "game play tapatan --wheel 2", "--wheel must be from 1 to 1");
    for machine in ["", "--simulate --form logic"] {
        let game = lab.typing(0, &format!("game play hexapawn {machine}"), "7 1\n7 to 4\n9-6\n");
        assert_eq!(
            [&game["outcome"], &game["moves"]],
            [&json!("win"), &json!([[7, 4], [2, 4], [9, 6], [4, 7]])]
        );
    }
}

#[test]
fn the_verilog_passes_in_both_forms_and_the_verdict_says_who_can_win() {
    let lab = Lab::new();
    for (game, second, first) in [
        ("hexapawn", "win", "loss"),
        ("tapatan --form logic", "loss", "win"),
        ("connect4 --cover reachable", "draw", "draw"),
    ] {
        lab.ends(0, &format!("game build {game} -o ."));
        let verdict = lab.json(0, "game verify --from .");
        assert_eq!([&verdict["result_human_first"], &verdict["result_machine_first"]], [second, first]);
        assert_eq!(verdict["proved"], true, "{verdict}");
        lab.tool("verilator --lint-only -Wall -Wno-DECLFILENAME --top-module game game.v");
        lab.tool("iverilog -o bench game.v game_tb.v");
        assert!(lab.tool("vvp bench").starts_with("PASS"));
    }
    lab.says(
        0,
        "game verify tapatan --level rom",
        "always wins when it starts, and can be beaten when the human does",
    );
}

#[test]
fn a_wrong_row_of_the_strategy_is_caught() {
    let lab = Lab::new();
    lab.ends(0, "game build hexapawn -o .");
    lab.edit("game.v", "8'h24;  // OOOX...XX", "8'h25;  // OOOX...XX");
    lab.says(1, "game verify --from .", "expected: square 2 to 4");
}

#[test]
fn connect_four_is_spread_over_roms_and_a_wrong_byte_in_any_is_caught() {
    let lab = Lab::new();
    let roms = lab.json(0, "game rom connect4 --cover reachable -o .")["roms"].as_u64().unwrap();
    assert!((2..=8).contains(&roms));
    lab.ends(0, "game verify --from .");
    lab.write("dump.bin", lab.bytes("game-1.bin"));
    assert_eq!(lab.json(0, "game audit connect4 dump.bin --cover reachable")["index"], 1);
    for name in ["game-0.bin".into(), format!("game-{}.bin", roms - 1)] {
        let right = lab.bytes(&name);
        lab.write(&name, right.iter().map(|byte| byte | 1).collect::<Vec<_>>());
        lab.says(1, "game verify --from .", "On the board");
        lab.says(
            1,
            &format!("game audit connect4 {name} --cover reachable"),
            "data line D0 (pin 13) is stuck high",
        );
        lab.write(&name, right);
    }
}

#[test]
fn a_sample_does_not_pass_an_edited_image() {
    let lab = Lab::new();
    lab.write("mine.toml", in_a_row("4x3", 3, "drop"));
    let edit = |folder: &str| {
        let mut image = lab.bytes(&format!("{folder}/game-0.bin"));
        // The answer when all six squares that this ROM reads hold both pieces, in each of its mirrored copies.
        image.chunks_mut(1 << 12).for_each(|copy| copy[0xFFF] ^= 1);
        lab.write(&format!("{folder}/game-0.bin"), image);
        lab.tool(&format!("find {folder} -name 'game-0.*' ! -name '*.bin' -delete"));
    };
    for verb in ["rom", "wiring"] {
        lab.ends(0, &format!("game {verb} mine.toml --chip 27C512 -o {verb}"));
        lab.says(0, &format!("game verify --from {verb}"), "were tested, and not proved");
        edit(verb);
        lab.says(4, &format!("game verify --from {verb}"), "may miss what was changed in game-0.bin");
    }
    lab.ends(0, "game pcb --from wiring -o pcb");
    lab.says(4, "game verify --from pcb", "may miss what was changed in game-0.bin");
}

#[test]
fn connect_four_has_a_board_for_every_position() {
    let lab = Lab::new();
    assert!(lab.json(0, "game wiring connect4 --panel switches -o .")["roms"].as_u64().unwrap() <= 8);
    assert_eq!(lab.json(0, "game verify --from .")["every_position"], true);
}

#[test]
fn hexapawn_has_one_rom_and_a_printed_board_with_lamps_for_the_piece_to_lift() {
    let lab = Lab::new();
    assert_eq!(lab.json(0, "game pcb hexapawn -o .")["roms"], 1);
    assert_eq!(lab.json(0, "game verify --from .")["proved"], true);
    assert!(lab.text("guide.html").contains("Read the lamps before you touch a piece"));
    lab.says(0, "game audit hexapawn game.bin", "PASSED");
    lab.swap_wires("U1", ["D4", "D5"]);
    lab.says(1, "game verify --from . --level wiring", "On the board");
}

#[test]
fn other_shapes_of_board_pass_with_sensors_and_in_gates() {
    let lab = Lab::new();
    for options in ["pong-hau-ki --panel hall", "pong-hau-ki --style gates --cover reachable --decoder 138"] {
        lab.ends(0, &format!("game verify {options} --level wiring"));
    }
}

#[test]
#[ignore = "slow"]
fn a_wheel_that_joins_the_lamps_of_three_decoders_is_checked() {
    let lab = Lab::new();
    lab.write(
        "race.toml",
        "grid = '20x1'\nstart = 'X..................O'\nmoves.step = [[1, 0], [2, 0]]\nend.stuck = 'win'",
    );
    lab.says(0, "game wiring race.toml -o board", "Wrote board");
}

#[test]
fn the_serial_shell_plays_games_in_which_pieces_move() {
    let lab = Lab::new();
    lab.ends(0, "game fpga hexapawn --board icestick -o .");
    lab.says(0, "game verify --from .", "Played 10 whole games");
    lab.edit("game.v", "x_q <= x_q & ~to_q;", "");
    lab.says(1, "game verify --from . --level rtl", "but the terminal shows");
}

#[test]
#[ignore = "slow"]
fn connect_four_fits_an_icebreaker_and_passes_with_every_position() {
    let lab = Lab::new();
    lab.ends(0, "game fpga connect4 --cover reachable -o .");
    lab.ends(0, "game verify --from .");
    assert_eq!(lab.json(0, "game verify connect4")["every_position"], true);
}

#[test]
fn a_minimised_strategy_has_the_ports_of_game_move_and_passes() {
    let lab = Lab::new();
    let made = lab.json(0, "game minimize hexapawn --cost lut4 --cover reachable --effort 5 -o .");
    assert!(made["top"] == "game_move" && made["size"].as_u64().unwrap() <= 20, "{made}");
    assert!(lab.text("game.blif").contains("from_o[8] to_o[0]"));
    lab.ends(0, "game verify --from .");
}

#[test]
fn a_title_stays_text() {
    let lab = Lab::new();
    lab.write("mine.toml", format!("title = \"<b>*/ `x\\nendmodule \\\"é\"\n{}", in_a_row("2x2", 2, "drop")));
    lab.ends(0, "game verify mine.toml");
    lab.ends(0, "game charts mine.toml -o charts");
    lab.ends(0, "game pcb mine.toml -o board");
    lab.tool("rsvg-convert board/schematic.svg -o schematic.png");
    for page in ["charts/charts.html", "board/guide.html"] {
        assert!(lab.text(page).contains("&lt;b&gt;*"));
    }
}
