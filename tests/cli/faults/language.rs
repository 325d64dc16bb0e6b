//! Constructs that the generator of modules does not write.

use super::burned;
use crate::lab::Lab;

/// A module with three inputs, whose `body` starts on line 2.
fn write_module(lab: &Lab, before: &str, body: &str) {
    lab.write(
        "m.sv",
        format!("{before} module m(input logic [2:0] a, output logic [7:0] y);\n{body}\nendmodule\n"),
    );
}

#[test]
fn systemverilog_is_read() {
    let lab = Lab::new();
    for (before, body, right) in [
        (
            "package isa; typedef enum logic [2:0] {NOP, LDA, JMP = 5, HLT} op_t; endpackage",
            "import isa::*; always_comb case (op_t'(a)) LDA: y = 1; JMP: y = 2; HLT: y = '1; default: y = '0; endcase",
            [0, 1, 0, 0, 0, 2, 255, 0],
        ),
        (
            "typedef struct packed { logic halt; logic [2:0] op; logic [3:0] rest; } word_t;",
            "word_t word; always_comb begin word = '0; word.op = a; word.halt = a == 7; end assign y = word;",
            [0, 16, 32, 48, 64, 80, 96, 240],
        ),
        ("", "assign y = a inside {1, [4:6]};", [0, 1, 0, 0, 1, 1, 1, 0]),
        ("", "always_comb begin y = 0; for (int i = 0; i < 3; i++) y += a[i]; end", [0, 1, 1, 2, 1, 2, 2, 3]),
        ("", "for (genvar i = 0; i < 8; i++) begin : line assign y[i] = a == i; end", [1, 2, 4, 8, 16, 32, 64, 128]),
        (
            "",
            "function automatic int top(logic [2:0] v); for (int i = 2; i >= 0; i--) if (v[i]) return i; return 9; endfunction
             assign y = 8'(top(a));",
            [9, 0, 1, 1, 2, 2, 2, 2],
        ),
        (
            "",
            "reg [7:0] wave [0:7]; integer k; initial for (k = 0; k < 8; k = k + 1) wave[k] = $rtoi(100.5 + 100 * $sin(k * 3.14159265 / 4));
             assign y = wave[a];",
            [100, 171, 200, 171, 100, 29, 0, 29],
        ),
        ("", "localparam [63:0] Text = \"ludogate\"; assign y = Text[63 - 8 * a -: 8];", *b"ludogate"),
        (
            "module add #(parameter N = 1) (input [2:0] a, output [7:0] y); assign y = a + N; endmodule",
            "add #(.N($clog2(1000))) it(.*);",
            [10, 11, 12, 13, 14, 15, 16, 17],
        ),
    ] {
        write_module(&lab, before, body);
        assert_eq!(burned(&lab, "verilog", "m.sv", 8, 8), right, "{body}");
    }
}

#[test]
fn what_has_no_one_reading_is_refused_with_its_line() {
    let lab = Lab::new();
    for (body, words) in [
        ("assign y = a; assign y = 0;", "has more than one driver"),
        ("always @(posedge a[0] or posedge a[1]) if (a[1]) y <= a[2]; else y <= y + 1;", "no constant"),
        ("reg t; always @(posedge a[0]) t = a[1]; always @(posedge a[0]) y <= t;", "write <="),
        ("assign y = a == 3'b1x0;", "no signal ever equals"),
        ("always @* begin y = 0; @(a) y = 1; end", "a block may wait only at its start"),
        ("defparam it.N = 1; assign y = a;", "give the value in the instance"),
        ("always @* begin y = 0; while (a != 0) y = y + 1; end", "loop"),
        ("assign y = missing(a);", "missing"),
        ("enum {A, B} e = A; assign y = e.next();", "in place of a method"),
    ] {
        write_module(&lab, "", body);
        let said = lab.ends(2, "verilog rom m.sv -o out");
        assert!(said.contains(words) && said.contains("line "), "{body}: {said}");
        assert!(!lab.path("out").exists());
    }
}
