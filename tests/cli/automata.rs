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
fn a_cascade_that_takes_many_cycles_over_a_drop_is_proved() {
    Lab::new().says(0, "tetris verify --form cascade --io serial --level rtl", "The design is proved");
}

#[test]
#[ignore = "takes minutes; scripts/test --slow runs it"]
fn the_cascade_of_the_tetris_that_holds_s5_passes() {
    Lab::new().says(
        0,
        "tetris verify --size 3x4 --variant periodic --pieces V,SW,NW,NE --form cascade --timeout 600",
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

#[test]
fn tetris_computes_a_function_whose_inputs_count_from_the_first() {
    let lab = Lab::new();
    lab.write("table.csv", "p,q,,y\n0,0,,0\n0,1,,0\n1,0,,1\n1,1,,0\n");
    let made = lab.json(0, "tetris compute table.csv --values 10 --simulate");
    let steps = made["program"].as_array().unwrap();
    assert!(steps.len() == 4 && made["start"] == 0 && made["output"] == 1, "{made}");
    // The program is played here through `play`, drop by drop.
    for values in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        let words =
            steps.iter().map(|step| &step[["zero", "one"][values[step["input"].as_u64().unwrap() as usize]]]);
        let drops: String =
            words.flat_map(|word| word.as_array().unwrap()).map(|event| format!("{event}\n")).collect();
        let end = &lab.typing(0, "tetris play --size 3x4 --variant periodic", &drops)["state"];
        assert_eq!(made["accept"].as_array().unwrap().contains(end), values == [1, 0]);
    }
    lab.says(0, "automaton compute examples/five_states.json examples/majority.csv", "on all 32 inputs");
    lab.says(2, "tetris compute table.csv --size 3x3", "all solvable");
    lab.says(2, "tetris compute examples/seven_segment.csv", "has 7 outputs");
    lab.says(2, "tetris compute table.csv --values 1", "for each of p, q");
}

#[test]
fn the_skeleton_can_be_cut_down_to_its_groups() {
    let lab = Lab::new();
    lab.ends(0, "tetris analyze --size 3x4 --variant periodic --dot groups.dot --groups-only");
    let graph = lab.text("groups.dot");
    assert!(graph.matches("style=filled").count() == 6 && graph.matches("label=").count() < 40, "{graph}");
    lab.tool("dot -Tsvg groups.dot -o groups.svg");
}

#[test]
#[ignore = "takes minutes; scripts/test --slow runs it"]
fn both_cascades_of_3x3_tetris_are_small_and_play_on_an_icebreaker() {
    let lab = Lab::new();
    for (variant, most) in [("standard", 3574 / 2), ("periodic", 7045 / 2)] {
        lab.ends(0, &format!("tetris build --form cascade --variant {variant} -o ."));
        let log = lab.tool("yosys -p 'synth_ice40 -nobram -top tetris' tetris.v");
        let luts: usize =
            log.rsplit("SB_LUT4").next().unwrap().split_whitespace().next().unwrap().parse().unwrap();
        assert!(luts <= most, "{luts}");
        lab.ends(0, &format!("tetris verify --form cascade --variant {variant} --level bitstream"));
    }
}
