//! Verilog that a two-state simulator passes and a chip does not, and the reverse.

use super::{xor_lab, xor_module};
use crate::lab::{Lab, printed};

#[test]
fn hidden_state_and_unknown_values_fail_with_their_signal_and_line() {
    let lab = xor_lab();
    for (body, words) in [
        ("always @* if (in_i != 2'd2) y = ^in_i;", "is a latch"),
        (
            "wire held = in_i[0] ? ~in_i[1] : in_i[1] & held; always @* y = held;",
            "depends on itself through a loop",
        ),
        ("always @(in_i[0]) y = ^in_i;", "in_i (line 2) is read in an always block whose sensitivity list"),
        ("reg t; always @* begin y = t; t = ^in_i; end", "t (line 2) is read before its always block"),
        (
            "function f(input a); f = a ^ in_i[1]; endfunction wire low = in_i[0]; always @* y = f(low);",
            "inside a function",
        ),
        ("task t; y = ^in_i; endtask always @* t;", "in_i (line 2) is read inside a function or a task"),
        ("always @* case (in_i) 2'b1?: y = ~in_i[0]; default: y = in_i[0]; endcase", "use casez"),
        ("always @(posedge in_i[0]) y <= ~in_i[1];", "(line "),
        ("always @* y = ^in_i ? 1'b1 : 1'bx;", "the output out_o is x or z"),
        ("wire driven = ^in_i ? 1'b1 : 1'bz; always @* y = driven;", "the output out_o is x or z"),
        ("wire loose; always @* y = ^in_i | loose;", "loose (line 2)"),
        ("wire [2:0] row = 3'b110; always @* y = row[in_i];", "With in_i=3, the output out_o is x or z"),
        (
            "`ifdef SYNTHESIS\nalways @* y = 1'b0 & in_i[0];\n`else\nalways @* y = ^in_i;\n`endif",
            "gives simulators and synthesizers different circuits",
        ),
        ("always @*\n`ifdef YOSYS\ny = 0 & in_i[0];\n`else\ny = ^in_i;\n`endif", "different circuits"),
        ("always @*\n`ifndef __ICARUS__\ny = ^in_i;\n`else\ny = &in_i;\n`endif", "different circuits"),
        ("// synopsys translate_off\nalways @* y = ^in_i;\n// synopsys translate_on", "FAILED"),
    ] {
        lab.write("mine.v", xor_module(body));
        lab.says(1, "table verify xor.csv --rtl mine.v", words);
    }
}

#[test]
fn an_x_is_allowed_where_the_table_does_not_care() {
    let lab = xor_lab();
    lab.edit("xor.csv", "1,1,,0", "1,1,,-");
    lab.write("mine.v", xor_module("always @* y = &in_i ? 1'bx : |in_i;"));
    assert_eq!(lab.json(0, "table verify xor.csv --rtl mine.v")["proved"], true);
}

#[test]
fn the_wrong_edge_and_an_asynchronous_reset_fail() {
    let lab = Lab::new();
    lab.ends(0, "automaton build examples/five_states.json -o .");
    let right = lab.text("automaton.v");
    for (old, new, words) in [
        ("posedge clk_i", "negedge clk_i", "which is the wrong edge"),
        ("posedge clk_i", "posedge clk_i or negedge rst_ni", "has an asynchronous reset"),
        ("state_o = state_q", "state_o = rst_ni ? state_q : 3'd0", "before the clock's edge"),
        ("if (!rst_ni) state_q <= 3'd0;", "if (!rst_ni) state_q[1:0] <= 2'd0;", "FAILED"),
    ] {
        lab.write("automaton.v", &right);
        lab.edit("automaton.v", old, new);
        lab.says(1, "automaton verify --from .", words);
    }
}

#[test]
fn one_wrong_input_of_tic_tac_toes_eight_million_is_found() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe build --form logic -o .");
    lab.edit("tictactoe.v", "assign move_o = ", "assign move_o = {9{&x_i && o_i == 0 && wheel_i == 3}} ^ ");
    lab.says(1, "tictactoe verify --from .", "XXXXXXXXX, with the human first and the wheel at 3");
}

#[test]
fn one_wrong_row_of_an_array_is_found_by_proof_and_replayed() {
    let lab = Lab::new();
    for (width, old, new) in [
        (16, "if (!rst_ni)", "if (!rst_ni && row_q != 16'hbeef)"),
        (256, "row_i : row_d", "row_i : row_q == {8{32'h8badf00d}} ? row_q : row_d"),
    ] {
        lab.ends(0, &format!("ca build --width {width} -o {width}"));
        assert_eq!(lab.json(0, &format!("ca verify --from {width}"))["proved"], true);
        lab.edit(&format!("{width}/ca.v"), old, new);
        lab.says(1, &format!("ca verify --from {width}"), "FAILED");
    }
    let said = lab.ends(1, "ca verify --from 256");
    assert!(said.contains("10110000000011111011010111010001"), "{said}");
    assert!(said.contains("A proof found this input, and Verilator gives the same wrong answer."), "{said}");
}

#[test]
fn a_fault_that_needs_a_long_run_is_found_in_a_state_that_can_be_reached() {
    let lab = Lab::new();
    lab.ends(0, "automaton build examples/five_states.json -o .");
    let counter =
        "reg [5:0] run_q; always @(posedge clk_i) run_q <= rst_ni && event_i == 1 ? run_q + 6'd1 : 6'd0;";
    lab.edit(
        "automaton.v",
        "assign state_o = state_q",
        &format!("{counter} assign state_o = state_q ^ {{2'd0, &run_q}}"),
    );
    lab.says(1, "automaton verify --from .", "A proof found this input");
}

#[test]
fn players_beyond_a_sweep_are_proved_or_refuted() {
    let lab = Lab::new();
    for game in ["takeaway", "triangle"] {
        lab.ends(0, &format!("{game} build --larsson 1,0 --max-x 20 -o {game}"));
        let report = lab.json(0, &format!("{game} verify --from {game}"));
        assert_eq!((&report["proved"], &report["exhaustive"]), (&true.into(), &false.into()));
        lab.edit(
            &format!("{game}/{game}.v"),
            "assign wins_o = ",
            "assign wins_o = (colours_i == 20'h5a3c1) ^ ",
        );
        lab.says(1, &format!("{game} verify --from {game}"), "colours_i=0x5a3c1");
    }
}

#[test]
fn verilog_is_proved_without_yosys() {
    let lab = xor_lab();
    std::fs::create_dir(lab.path("bin")).unwrap();
    lab.tool("sh -c 'cp -s /usr/bin/* bin/ 2>/dev/null; rm -f bin/*yosys*'");
    for (body, code, words) in
        [("always @* y = ^in_i;", 0, "and proved"), ("always @* y = |in_i;", 1, "y should be 0")]
    {
        lab.write("mine.v", xor_module(body));
        let mut command = lab.command("table verify xor.csv --rtl mine.v");
        command.env("PATH", lab.path("bin")).env_remove("YOSYS");
        let said = printed(command, code);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn valid_verilog_of_either_standard_passes() {
    let lab = xor_lab();
    lab.write("xor.mem", "0\n1\n1\n0");
    for body in [
        "wire bit = in_i[0]; always @* y = bit ^ in_i[1];",
        "logic odd; always_comb odd = ^in_i; always_comb y = odd;",
        "always @(in_i) y = ^in_i;",
        "reg rom [0:3]; initial $readmemh(\"xor.mem\", rom); always @* y = rom[in_i];",
    ] {
        lab.write("mine.v", xor_module(body));
        assert_eq!(lab.json(0, "table verify xor.csv --rtl mine.v")["proved"], true, "{body}");
    }
    std::fs::remove_file(lab.path("xor.mem")).unwrap();
    let said = lab.command("table verify xor.csv --rtl mine.v").assert().failure().get_output().clone();
    assert!(String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).contains("xor.mem"));
}

#[test]
fn another_best_move_passes_both_verify_and_the_testbench() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe build -o .");
    lab.edit("tictactoe.v", "62;  // X...O...X", "68;  // X...O...X");
    lab.says(0, "tictactoe verify --from .", "PASSED");
    lab.tool("iverilog -o bench tictactoe.v tictactoe_tb.v");
    assert!(lab.tool("vvp bench").contains("PASS"));
    lab.edit("tictactoe.v", "68;  // X...O...X", "63;  // X...O...X");
    lab.tool("iverilog -o bench tictactoe.v tictactoe_tb.v");
    assert!(String::from_utf8(lab.other("vvp bench").output().unwrap().stdout).unwrap().contains("FAIL"));
}
