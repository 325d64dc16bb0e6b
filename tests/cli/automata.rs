use serde_json::json;

use crate::lab::Lab;

#[test]
fn cascades_pass_and_a_planted_fault_fails() {
    let lab = Lab::new();
    lab.says(0, "automaton analyze examples/five_states.json", "(5, 120, S5)");
    for (design, options) in
        [("automaton", "examples/five_states.json"), ("tetris", "--variant periodic"), ("tetris", "")]
    {
        lab.ends(0, &format!("{design} build {options} --form cascade -o ."));
        assert_eq!(lab.json(0, &format!("{design} verify --from ."))["every_transition"], true);
    }
    let verilog = lab.text("tetris.v");
    assert_eq!(
        (verilog.matches("always @(posedge").count(), verilog.contains("module tetris_level13 ")),
        (13, true)
    );
    lab.edit(
        "tetris.v",
        "else if (take_i) tile_q <= tile_d;",
        "else if (take_i && event_i != 4'd7) tile_q <= tile_d;",
    );
    lab.says(1, "tetris verify --from .", "expected: state");
}

#[test]
#[ignore = "takes minutes; scripts/test --slow runs it"]
fn the_cascade_of_the_tetris_that_holds_s5_passes() {
    Lab::new().says(
        0,
        "tetris verify --size 3x4 --variant periodic --pieces V,SW,NW,NE --form cascade",
        "PASSED",
    );
}

#[test]
fn the_flat_form_passes_as_verilog_and_as_a_rom() {
    let lab = Lab::new();
    assert_eq!(lab.json(0, "tetris verify")["exhaustive"], true);
    lab.ends(0, "tetris rom -o .");
    let mut image = lab.bytes("tetris.bin");
    assert_eq!(
        image[16..27].iter().map(|byte| byte & 63).collect::<Vec<_>>(),
        [12, 13, 14, 12, 4, 12, 15, 12, 4, 12, 15]
    );
    image.iter_mut().skip(17).step_by(1024).for_each(|byte| *byte ^= 1);
    lab.write("tetris.bin", &image);
    lab.says(1, "tetris verify --from .", "Event 1 in state 1 should give 13");
    image[17] ^= 1;
    lab.write("tetris.bin", &image);
    lab.says(1, "tetris verify --from .", "mirrored copy");
}

#[test]
fn exports_are_read_back_and_drawn() {
    let lab = Lab::new();
    let game = lab.json(0, "tetris analyze --variant periodic --gap game.g --dot skeleton.dot");
    assert_eq!(lab.json(0, "automaton analyze game.g"), game);
    assert_eq!(
        lab.tool("dot -Tplain skeleton.dot").lines().filter(|line| line.starts_with("node ")).count(),
        124 + 1
    );
}

#[test]
fn past_a_limit_it_says_what_it_has_learned() {
    let lab = Lab::new();
    let report = lab.json(2, "tetris analyze --elements --max-elements 100");
    assert!(
        report["height"] == 13
            && report["complete"] == false
            && report["error"].as_str().unwrap().contains("--max-elements")
    );
    assert_eq!(lab.json(2, "tetris analyze --max-image-sets 100")["states"], 35);
    lab.says(2, "tetris analyze --size 4x4 --max-memory 1", "--max-memory");
    lab.says(2, "tetris analyze --size 7x9", "--max-states");
    lab.says(2, "tetris build --form cascade --max-rows 500", "--max-rows");
}

#[test]
fn a_game_is_played_through_the_cascade() {
    let game = Lab::new().typing(0, "tetris play", "v0\nzz\n1\nV 0\n");
    assert_eq!(
        [&game["events"], &game["state"], &game["over"]],
        [&json!([0, 1, 0]), &json!(12), &json!(true)]
    );
}
