//! FPGA boards that play by themselves: on a monitor, and on a breadboard.

use std::collections::BTreeSet;

use crate::lab::{Lab, printed};

const ARROWS_ON_AN_ICESTICK: &str = "extends = 'icestick'\narrows = [
    { name = 'up', pin = 44, active = 'low' }, { name = 'down', pin = 45, active = 'low' },
    { name = 'left', pin = 47, active = 'low' }, { name = 'right', pin = 48, active = 'low' },
]";

/// The colour of a pixel of a PNG file.
fn pixel(lab: &Lab, name: &str, [x, y]: [usize; 2]) -> [u8; 3] {
    let mut reader = png::Decoder::new(std::io::Cursor::new(lab.bytes(name))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!([info.width, info.height], [640, 480]);
    pixels[3 * (640 * y + x)..][..3].try_into().unwrap()
}

/// The frame of an automaton starts from noise, so its top row has both colours of cells and no other.
pub fn assert_shows_cells(lab: &Lab, name: &str) {
    let colours: BTreeSet<[u8; 3]> = (300..340).map(|x| pixel(lab, name, [x, 0])).collect();
    assert_eq!(colours, [[0, 0, 85], [255, 255, 170]].into());
}

/// Each edit of the Verilog must fail with the words beside it, and not for want of time.
pub fn assert_caught(lab: &Lab, design: &str, edits: &[[&str; 3]]) {
    let file = format!("{design}.v");
    let right = lab.text(&file);
    for [old, new, words] in edits {
        lab.edit(&file, old, new);
        let said = lab.ends(1, &format!("{design} verify --from . --level rtl"));
        assert!(said.contains(words) && !said.contains("time limit"), "{new}: {said}");

        lab.write(&file, &right);
    }
}

#[test]
fn rule_110_scrolls_on_an_icestick_and_faults_in_its_timing_and_its_cell_are_caught() {
    let lab = Lab::new();
    lab.ends(0, "ca fpga --board icestick --io video -o .");
    lab.lint("ca");
    assert_eq!(lab.json(0, "ca verify --from . --frame frame.png")["level"], "bitstream");
    assert_shows_cells(&lab, "frame.png");
    assert_caught(
        &lab,
        "ca",
        &[
            [".LINE_END(381)", ".LINE_END(385)", "a line takes 32.08 µs, not 31.78"],
            [".SYNC_END(46)", ".SYNC_END(40)", "the horizontal sync pulse takes 3.33 µs"],
            ["SyncLines = 10'd2", "SyncLines = 10'd3", "the vertical sync pulse is not 2"],
            ["visible ? colour_i : 6'd0", "visible ? colour_i : 6'd1", "is not black outside the picture"],
            ["assign next_o = ", "assign next_o = left_i & self_i | ", "should show the diagram of rule 110"],
            ["noise_is_next_q <= !noise_is_next_q", "noise_is_next_q <= 1'b0", "should show noise"],
        ],
    );
}

#[test]
fn tictactoe_is_played_with_the_buttons_of_an_icebreaker() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe fpga --io video -o .");
    lab.lint("tictactoe");
    // The Tiny VGA has its horizontal sync on pin 10, which on PMOD1A is the FPGA's 44.
    assert!(
        lab.text("tictactoe.pcf").contains("set_io hsync_no 44\n")
            && lab.text("pins.html").contains("BTN2 or the key x")
    );
    lab.says(0, "tictactoe verify --from .", "Played a game with each starter");
    assert_caught(
        &lab,
        "tictactoe",
        &[
            ["steady_q & ~held_q", "steady_q", "should show the board"],
            ["if (legal) begin", "if (1) begin", "should show the board"],
            ["led_o[1] = !stopped", "led_o[1] = stopped", "the two LEDs are alike"],
            ["if (answering) wheel_q", "if (0) wheel_q", "the wheel gives the same one every time"],
        ],
    );
    lab.edit("tictactoe.pcf", "hsync_no 44", "hsync_no 45");
    lab.says(1, "tictactoe verify --from .", "the iCEBreaker has it on pin 44");
}

#[test]
fn a_dead_key_or_button_is_caught_whichever_it_is() {
    for (design, keys) in [("ca", "rs "), ("tictactoe", "nx "), ("tetris", "nx ")] {
        let lab = Lab::new();
        lab.ends(0, &format!("{design} fpga --io video --verilog-only -o ."));
        for (control, key) in keys.chars().enumerate() {
            let [right, dead] = [keys, &keys.replace(key, "z")].map(|keys| format!("KEYS(\"{keys}\")"));
            let button = format!("button_i[{control}]");
            assert_caught(&lab, design, &[[&right, &dead, "should show"], [&button, "1'b0", "should show"]]);
        }
    }
}

#[test]
fn a_shell_that_lets_a_piece_jump_or_take_straight_ahead_is_caught() {
    let lab = Lab::new();
    lab.ends(0, "game fpga hexapawn --io video --verilog-only -o .");
    for taken in ["(cursor_q & (x_q | o_q)) == 0", "(cursor_q & o_q) != 0"] {
        let lenient = format!("if (legal || lifted_q != 0 && {taken}) begin");
        assert_caught(&lab, "game", &[["if (legal) begin", &lenient, "should show the board"]]);
    }
}

#[test]
fn a_game_shows_lines_of_any_slope_and_its_arrows_are_each_tried() {
    let lab = Lab::new();
    lab.write("arrows.toml", ARROWS_ON_AN_ICESTICK);
    lab.write(
        "kite.toml",
        "points = [[1, 0], [0, 1], [3, 2], [2, 3]]\nedges = [[1, 2], [1, 3], [1, 4], [2, 3], [2, 4]]\n\
         start = 'O . . X'\nmoves.step = 'edges'\nend.stuck = 'win'",
    );
    lab.says(0, "game fpga kite.toml --board arrows.toml --io video --verilog-only -o .", "an arrow button");
    lab.lint("game");
    lab.ends(0, "game verify --from . --frame frame.png");
    // The middle of the line from the second square to the third, and a place below that.
    assert_eq!([[320, 210], [290, 250]].map(|place| pixel(&lab, "frame.png", place)), [[170; 3], [0; 3]]);
    assert_caught(
        &lab,
        "game",
        &[
            ["on_slope0 || ", "", "should show the board"],
            ["if (go_up)", "if (go_up && go_down)", "should show the board"],
            ["KEYS(\"cdba", "KEYS(\"czba", "should show the board"],
        ],
    );
    lab.ends(0, "tetris verify --board arrows.toml --io video");
    lab.edit("kite.toml", "[0, 1], [3, 2], [2, 3]", "[0, 1], [1, 2], [1, 3]");
    lab.says(
        0,
        "game fpga kite.toml --io video --verilog-only -o other",
        "from square 1 to 4 runs through square 3",
    );
}

#[test]
fn a_wrong_rate_is_caught_at_the_usual_one() {
    let lab = Lab::new();
    lab.ends(0, "ca fpga --io pins -o .");
    assert_caught(&lab, "ca", &[[".PERIOD(3000000)", ".PERIOD(3000001)", "expected:"]]);
}

#[test]
fn other_designs_boards_and_pmods_pass() {
    let lab = Lab::new();
    lab.write("fast.toml", "extends = 'icestick'\nclock_hz = 27000000\nheld_high = [['enable', 1]]");
    for (design, options) in [
        ("tetris", "--pmod digilent"),
        ("game", "pong-hau-ki --board icestick --pmod digilent"),
        ("ca", "--board fast.toml --init F --larsson 1,0 --width 70"),
    ] {
        lab.ends(0, &format!("{design} fpga {options} --io video -o ."));
        lab.lint(design);
        lab.ends(0, &format!("{design} verify --from . --level rtl"));
    }
    assert_caught(&lab, "ca", &[["held_high_o = 1'b1", "held_high_o = 1'b0", "is not held high"]]);
    lab.says(2, "triangle fpga --io video", "use --io serial");
    lab.says(2, "ca fpga --io video --width 306", "give --width 305 or less");
    lab.says(2, "ca verify --frame frame.png", "give --io video");
}

#[test]
fn an_automaton_on_pins_has_pulls_synchronisers_a_button_and_a_rate() {
    let lab = Lab::new();
    let made = lab.json(0, "ca fpga --io pins --rate 100 -o .");
    lab.lint("ca");
    // As at the release, the reset is on the first header pin and the last output on the nineteenth.
    let pins = lab.text("ca.pcf");
    for line in
        ["set_io -pullup yes rst_ni 4\n", "set_io row_o[7] 21\n", "set_io -pullup yes step_button_i 10\n"]
    {
        assert!(pins.contains(line), "{made}");
    }
    assert!(lab.text("pins.html").contains("and 100 in a second"));
    assert_eq!(lab.json(0, "ca verify --from .")["proved"], true);
    assert_caught(
        &lab,
        "ca",
        &[
            [
                "ludogate_steady_q <= ludogate_caught_q",
                "ludogate_steady_q = ludogate_caught_q; ludogate_steady_q[3] = row_i[0]",
                "FAILED",
            ],
            [".PERIOD(120000)", ".PERIOD(119999)", "FAILED"],
            ["button_i && !held_q", "button_i", "FAILED"],
        ],
    );
}

#[test]
fn an_upload_says_whether_it_survives_power_off() {
    let lab = Lab::new();
    let mut command = lab.command("ca fpga --width 8 --upload");
    command.env("OPENFPGALOADER", "true");
    assert!(printed(command, 0).contains("flash, so it survives power-off"));
    lab.says(2, "ca fpga --upload --to ram", "use --to flash");
}

#[test]
#[ignore = "needs the ECP5 and Gowin tools; scripts/test --slow runs it"]
fn the_other_families_have_pictures_held_pins_uploads_and_named_bad_pins() {
    let lab = Lab::new();
    lab.write("loader", "#!/bin/sh\necho \"$@\" > ../called\n");
    lab.tool("chmod +x loader");
    for (board, file, constraint) in [
        ("ulx3s", "tictactoe.lpf", "\"held_high_o[1]\" SITE \"F1\""),
        ("tangnano9k", "tictactoe.cst", "\"button_i[0]\" IO_TYPE=LVCMOS18 PULL_MODE=UP"),
    ] {
        let mut command =
            lab.command(&format!("tictactoe fpga --board {board} --io video --upload --to flash -o {board}"));
        command.env("OPENFPGALOADER", lab.path("loader"));
        printed(command, 0);
        assert!(
            lab.text("called").contains(" -f ") && lab.text(&format!("{board}/{file}")).contains(constraint)
        );
        assert_eq!(lab.json(0, &format!("tictactoe verify --from {board}"))["level"], "gate");
        lab.write("bad.toml", format!("extends = '{board}'\nrx = 'Z99'"));
        lab.says(2, "ca fpga --width 8 --board bad.toml", "Z99");
    }
}
