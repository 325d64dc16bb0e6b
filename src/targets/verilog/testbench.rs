//! A self-checking testbench for any simulator.

use itertools::Itertools;

use super::expression::literal;
use super::range;
use crate::logic::{Circuit, Interface, Names, Port, Vectors};

/// Applies each of `inputs`, compares with `outputs`, and ends by printing PASS or FAIL.
pub fn testbench(circuit: &Circuit, inputs: &Vectors, outputs: &Vectors) -> String {
    let (top, interface) = (circuit.name(), circuit.interface());
    let driven = interface.clock_and_inputs();
    let ports = driven.iter().chain(&interface.outputs).collect_vec();
    let mut names = Names::reserving(ports.iter().map(|port| &*port.name));
    let [check, errors, dut] = ["check", "errors", "dut"].map(|name| names.fresh(name));
    let mut argument = |prefix: &str, port: &Port| names.fresh(&format!("{prefix} {}", port.name));
    let given = interface.inputs.iter().map(|port| (port, argument("given", port))).collect_vec();
    let wanted = interface.outputs.iter().map(|port| (port, argument("wanted", port))).collect_vec();

    let mut text =
        format!("// Checks {top} against {} answers that the solver has approved.\n", inputs.len());
    text += &format!("// With Icarus Verilog: iverilog -o tb *.v && vvp tb\n\nmodule {top}_tb;\n");
    text.extend(driven.iter().map(|port| format!("  reg {}{} = 0;\n", range(port.width), port.name)));
    text.extend(interface.outputs.iter().map(|port| format!("  wire {}{};\n", range(port.width), port.name)));
    let connections = ports.iter().map(|port| format!(".{0}({0})", port.name)).join(", ");
    let arguments = given
        .iter()
        .chain(&wanted)
        .map(|(port, name)| format!("input {}{name}", range(port.width)))
        .join(", ");
    text += &format!(
        "  integer {errors} = 0;\n\n  {top} {dut} ({connections});\n\n  task {check}({arguments});\n    begin\n"
    );
    text.extend(given.iter().map(|(port, name)| format!("      {} = {name};\n", port.name)));
    if interface.clocked {
        text += &format!("      #1 {0} = 1;\n      #1 {0} = 0;\n", Interface::CLOCK);
    }
    text += "      #1;\n";
    let pattern = given.iter().map(|(port, _)| format!("{}=%h", port.name)).join(" ");
    let values = given.iter().map(|(port, _)| &port.name).join(", ");
    for (Port { name, .. }, wanted) in &wanted {
        text += &format!("      if ({name} !== {wanted}) begin\n        {errors} = {errors} + 1;\n");
        text += &format!(
            "        $display(\"{pattern}: {name} is %h, not %h\", {values}, {name}, {wanted});\n      end\n"
        );
    }
    text += "    end\n  endtask\n\n  initial begin\n";
    for (input, output) in inputs.iter().zip(outputs.iter()) {
        let values = Port::split(&interface.inputs, input).chain(Port::split(&interface.outputs, output));
        text +=
            &format!("    {check}({});\n", values.map(|(port, words)| literal(words, port.width)).join(", "));
    }
    text += &format!(
        "    if ({errors} == 0) $display(\"PASS\");\n    else $fatal(1, \"FAIL: %0d wrong\", {errors});\n"
    );
    text + "    $finish;\n  end\nendmodule\n"
}
