//! Pictures on an HDMI cable: from a board's own socket, and from the DVI Pmod.

use serde_json::json;

use crate::lab::{Lab, printed};
use crate::video::{assert_caught, assert_shows_cells};

/// Runs a command where no tool of any FPGA can be found.
fn without_fpga_tools(lab: &Lab, line: &str) -> String {
    let mut command = lab.command(line);
    for variable in ["YOSYS", "NEXTPNR_ICE40", "NEXTPNR_ECP5", "NEXTPNR_HIMBAECHEL"] {
        command.env(variable, "no such program");
    }
    printed(command, 0)
}

#[test]
fn a_tang_nanos_lanes_are_decoded_and_faults_in_its_encoder_and_its_clocks_are_caught() {
    let lab = Lab::new();
    without_fpga_tools(&lab, "ca fpga --board tangnano9k --io hdmi --verilog-only -o .");
    assert!(
        lab.text("ca.cst")
            .contains("IO_LOC \"tmds_n_o[2]\" 74;\nIO_PORT \"tmds_n_o[2]\" PULL_MODE=NONE DRIVE=8;")
    );
    let said = without_fpga_tools(&lab, "ca verify --from . --frame frame.png");
    assert!(said.contains("not the vendor's: rPLL, CLKDIV, OSER10, ELVDS_OBUF."), "{said}");
    assert_shows_cells(&lab, "frame.png");
    assert_caught(
        &lab,
        "ca",
        &[
            ["disparity_q[3] == excess_q[3]", "disparity_q[3] != excess_q[3]", "DC balance"],
            ["10'b0101010100", "10'b0101010101", "neither a pixel nor"],
            ["{vsync_ni, hsync_ni} : 2'b00", "{hsync_ni, vsync_ni} : 2'b00", "cannot follow this timing"],
            // Bits 0 and 1 are equal in every symbol of our four levels, so they could change places unseen.
            [".D1(d[1]), .D2(d[2])", ".D1(d[2]), .D2(d[1])", "cannot read this DVI signal"],
            [".O(tmds_p_o[lane]), .OB(tmds_n_o[lane])", ".OB(tmds_p_o[lane]), .O(tmds_n_o[lane])", "FAILED"],
            ["serial[3] = pixel_clk_o", "serial[3] = bit_clk", "the clock lane"],
            [".FBDIV_SEL(13)", ".FBDIV_SEL(14)", "the PLL makes 135.000 MHz"],
            [".ODIV_SEL(4)", ".ODIV_SEL(2)", "out of its range"],
        ],
    );
}

#[test]
fn a_ulx3s_needs_its_gearbox_its_feedback_and_its_held_pins() {
    let lab = Lab::new();
    without_fpga_tools(&lab, "ca fpga --board ulx3s --io hdmi --verilog-only -o .");
    assert!(
        lab.text("ca.lpf")
            .contains("\"tmds_p_o[3]\" SITE \"A17\";\nIOBUF PORT \"tmds_p_o[3]\" IO_TYPE=LVCMOS33D")
    );
    assert_caught(
        &lab,
        "ca",
        &[
            [
                ".D0(bits_q[0]), .D1(bits_q[1])",
                ".D0(bits_q[1]), .D1(bits_q[0])",
                "cannot read this DVI signal",
            ],
            [".CLKFB(feedback)", ".CLKFB(1'b0)", "no run of control codes"],
            ["held_high_o = 2'b11", "held_high_o = 2'b01", "is not held high"],
        ],
    );
}

#[test]
fn the_dvi_pmod_passes_as_a_bitstream_and_its_clock_and_enable_are_checked() {
    let lab = Lab::new();
    let made = lab.json(0, "ca fpga --io video --pmod dvi --width 40 -o .");
    assert!(made["top_mhz"].as_f64().unwrap() > 12.57);
    for line in ["red_o[3] 4", "green_o[0] 44", "blue_o[0] 34", "de_o 32", "pixel_clk_o 38", "hsync_no 31"] {
        assert!(lab.text("ca.pcf").contains(&format!("set_io {line}\n")), "{line}");
    }
    let report = lab.json(0, "ca verify --from .");
    assert_eq!(json!([report["level"], report["modelled_cells"]]), json!(["bitstream", ["SB_PLL40_PAD"]]));
    assert_caught(
        &lab,
        "ca",
        &[
            [
                ".D_OUT_0(1'b0), .D_OUT_1(1'b1)",
                ".D_OUT_0(1'b1), .D_OUT_1(1'b0)",
                "just as the pixel clock rises",
            ],
            ["visible_o <= visible", "visible_o <= 1'b1", "data enable is wrong"],
            [".LINE_END(400)", ".LINE_END(401)", "a line takes 802 pixels"],
        ],
    );
}

#[test]
fn a_board_without_the_socket_says_what_to_use() {
    let lab = Lab::new();
    lab.says(2, "ca fpga --io hdmi", "--pmod dvi");
    lab.says(2, "ca fpga --board icestick --io video --pmod dvi", "two Pmod sockets");
    lab.says(2, "triangle fpga --board ulx3s --io hdmi", "use --io serial");
    lab.write("odd.toml", "extends = 'icebreaker'\nclock_hz = 16000000");
    lab.says(2, "ca fpga --board odd.toml --io video --pmod dvi", "cannot come within");
}

#[test]
#[ignore = "needs the ECP5 and Gowin tools; scripts/test --slow runs it"]
fn both_boards_meet_their_timing_and_pass_as_netlists() {
    let lab = Lab::new();
    // So much noise that the pattern takes a block RAM too.
    lab.ends(0, "life run --size 100x90 --steps 0 -o noise.rle");
    for board in ["tangnano9k", "ulx3s"] {
        for (design, options) in [("tictactoe", ""), ("life", "--pattern noise.rle")] {
            lab.ends(0, &format!("{design} fpga --board {board} --io hdmi {options}"));
            let check = format!("{design} verify --from build/{design}/fpga-{board}-hdmi --frame frame.png");
            assert_eq!(lab.json(0, &check)["level"], "gate");
        }
    }
}
