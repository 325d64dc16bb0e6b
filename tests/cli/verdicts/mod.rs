//! Faults as a careless user would make them, each with its right verdict.

mod boards;
mod contradictions;
mod folders;
mod processes;
mod verilog;

use crate::lab::Lab;

/// A lab with the table `xor.csv`.
fn xor_lab() -> Lab {
    let lab = Lab::new();
    lab.write("xor.csv", "a,b,,y\n0,0,,0\n0,1,,1\n1,0,,1\n1,1,,0\n");
    lab
}

/// A module for that table, whose `body` starts on line 2 and sets the `reg` y.
fn xor_module(body: &str) -> String {
    format!(
        "module truth_table(input wire [1:0] in_i, output wire out_o); reg y; assign out_o = y;\n{body}\nendmodule\n"
    )
}
