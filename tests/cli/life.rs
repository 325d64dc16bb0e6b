//! Life: in software beside Golly, as an array, and in block RAM on a monitor.

use crate::lab::Lab;
use crate::video::assert_caught;

#[test]
fn golly_goes_on_from_our_files_as_we_do_and_we_read_its_own() {
    let lab = Lab::new();
    let rules = ["B3/S23", "B36/S23", "B2/S", "B3678/S34678", "B1357/S1357"];
    let grids = ["--size 67x41", "--size 128x9 --edge dead"];
    for (rule, grid) in itertools::iproduct!(rules, grids) {
        lab.ends(0, &format!("life run --rule {rule} {grid} --steps 0 -o start.rle"));
        lab.tool("bgolly -q -q -m 12 -o golly.rle start.rle");
        // Golly saves only the box round the live cells.
        let box_of = |options: &str| {
            let report = lab.json(0, &format!("life run {options}"));
            let rows = report["rows"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
            let live = rows.enumerate().flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| [x, y]));
            let live: Vec<[usize; 2]> = live.collect();
            assert_eq!(report["population"], live.len());
            let corner = [0, 1].map(|axis| live.iter().map(|cell| cell[axis]).min().unwrap());
            live.iter().map(|[x, y]| [x - corner[0], y - corner[1]]).collect::<Vec<_>>()
        };
        assert_eq!(
            box_of("--pattern golly.rle --steps 0"),
            box_of("--pattern start.rle --steps 12"),
            "{rule} {grid}"
        );
    }
}

#[test]
fn a_gun_gains_a_glider_in_each_period_and_options_replace_what_a_file_says() {
    let lab = Lab::new();
    let population = |options: &str| lab.json(0, &format!("life run {options}"))["population"].clone();
    assert_eq!(population("--pattern examples/gun.rle --size 160x120 --steps 120 -o out"), 36 + 4 * 5);
    assert!(lab.bytes("out/life.png").starts_with(b"\x89PNG"));
    assert_eq!(population("--pattern out/life.rle --steps 30"), 36 + 5 * 5);
    lab.write("odd.rle", "x = 3, y = 1, rule = B2-a/S12:K8*,8\n3o!");
    lab.says(2, "life run --pattern odd.rle", "non-totalistic");
    lab.says(2, "life run --pattern odd.rle --rule B3/S23", "Klein bottle");
    assert_eq!(population("--pattern odd.rle --rule B3/S23 --size 5x5 --edge dead"), 3);
    lab.says(2, "life run --size 60000x60000", "too large");
    lab.says(2, "life run --size 4096x4096 --steps 100000000", "fewer steps");
    lab.says(2, "life run -o out.gif", "a .png");
}

#[test]
fn the_array_is_proved_and_a_wrong_neighbour_rule_or_start_is_caught() {
    let lab = Lab::new();
    lab.ends(0, "life build --size 7x5 --rule B36/S23 --pattern examples/glider.rle -o .");
    lab.lint("life");
    assert_eq!(lab.json(0, "life verify --from .")["proved"], true);
    assert_caught(
        &lab,
        "life",
        &[
            [".se_i(south_east)", ".se_i(south_west)", "is wrong after a step"],
            ["beside_twos = w_i & e_i", "beside_twos = w_i & e_i & self_i", "is wrong after a step"],
            [
                "if (!rst_ni) cells_q <= ",
                "if (!rst_ni) cells_q <= 35'd1 | ",
                "column 0 of row 0 is wrong after a reset",
            ],
        ],
    );
    lab.ends(0, "life build --size 2x2 -o plain");
    lab.says(2, "life verify --from plain --pattern examples/glider.rle", "not made from a file");
    lab.says(2, "life build --size 200x200", "fpga --io video");
}

#[test]
fn every_shared_verb_passes() {
    let lab = Lab::new();
    for verb in [
        "rom",
        "wiring --pattern examples/glider.rle",
        "pcb --size 3x2 --edge dead",
        "gal --size 3x2 --edge dead",
        "minimize --effort 1",
        "fpga --io pins --verilog-only",
    ] {
        let folder = verb.split(' ').next().unwrap();
        lab.ends(0, &format!("life {verb} -o {folder}"));
        assert_eq!(lab.json(0, &format!("life verify --from {folder}"))["proved"], true, "{verb}");
    }
    lab.ends(0, "life audit rom/life-0.bin --index 0");
}

#[test]
fn a_terminal_shows_each_generation() {
    let lab = Lab::new();
    lab.ends(0, "life verify --io serial --size 1x2");
    // Under this rule noise does not settle, so a jump of the wrong length shows.
    lab.ends(0, "life fpga --size 9x8 --rule B34/S34 --pattern examples/glider.rle --verilog-only -o .");
    lab.lint("life");
    lab.says(0, "life verify --from .", "Read 11 fields");
    lab.write("life.bin", "from flow.sh, or from anywhere");
    lab.says(4, "life verify --from .", "did not make life.bin");
    assert_caught(
        &lab,
        "life",
        &[["8'd255;", "8'd254;", "Expected the field"], ["noise = noise_q[0]", "noise = 1'b0", "noise"]],
    );
}

#[test]
fn fields_of_any_shape_are_swept_and_a_fault_at_any_edge_is_caught() {
    let lab = Lab::new();
    for options in ["--size 1x1 --rule B0/S8", "--size 305x240 --edge dead --rule B36/S23", "--size 2x131"] {
        lab.ends(0, &format!("life verify --io video {options}"));
    }
    lab.says(2, "life verify --io video --size 306x9", "305x240 dots");
    lab.ends(0, "life fpga --io video --size 50x30 --pattern examples/gun.rle --verilog-only -o .");
    lab.lint("life");
    assert_caught(
        &lab,
        "life",
        &[
            ["bottom_margin ? top_q : cell_q", "cell_q", "should show the next field"],
            ["left_margin ? 10'd49", "left_margin ? 10'd48", "should show the next field"],
            ["action_q <= Hold", "action_q <= Step", "should show the next field"],
            [": noise_q[0];", ": written_q[0];", "should show noise"],
        ],
    );
}
