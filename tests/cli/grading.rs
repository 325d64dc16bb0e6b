//! A teacher's solution as the specification of many students' files.

use crate::lab::Lab;

fn adder(name: &str, body: &str) -> String {
    format!("module {name}(input [1:0] a, b, output reg [2:0] sum);\n{body}\nendmodule\n")
}

#[test]
fn each_file_gets_a_line_and_none_stops_the_rest() {
    let lab = Lab::new();
    lab.write("solution.v", adder("model", "always @* sum = a == 3 && b == 3 ? 3'bx : a + b;"));
    lab.write("right.v", adder("adder", "always @* sum = &{a, b} ? 0 : b + a;"));
    lab.write("wrong.v", adder("adder", "always @* sum = a | b;"));
    lab.write("broken.v", adder("adder", "always @* sum = ;"));
    lab.write(
        "endless.v",
        adder(
            "adder",
            "reg [1:0] i; always @* for (i = 0; i <= a; i = i + 1) begin $display(i); sum = a + b; end",
        ),
    );
    let line = "verilog verify solution.v --top adder --timeout 8 --rtl broken.v endless.v missing.v wrong.v right.v";
    let said = lab.ends(1, line);
    let lines: Vec<&str> = said.lines().collect();
    for (line, file) in lines.iter().zip(["broken.v", "endless.v", "missing.v"]) {
        assert!(line.starts_with(&format!("{file}: FAILED")), "{said}");
    }
    assert_eq!(lines[3], "wrong.v: FAILED. With a=1 b=1: expected: sum=2; got: sum=1");
    assert_eq!(lines[4..6], ["right.v: PASSED: 16 vectors, exhaustive, and proved.", "1 of 5 files passed."]);
    lab.says(2, "verilog verify solution.v --rtl right.v --top 'a; shell'", "no name of a module");
}

#[test]
fn a_file_that_cannot_be_read_gets_a_short_and_plain_reason() {
    let lab = Lab::new();
    let right = adder("adder", "always @* sum = a + b + 1'b0;");
    lab.write("solution.v", &right);
    lab.write("pasted.v", right.replace('\'', "’"));
    lab.write("spaced.v", right.replace("a + b", "a\u{a0}+ b"));
    lab.write("named.v", right.replace("adder", "Adder"));
    lab.write("unended.v", right.replace("endmodule", ""));
    let said = lab.ends(1, "verilog verify solution.v --rtl pasted.v spaced.v named.v unended.v");
    for (line, words) in
        said.lines().zip(["(U+2019)", "(U+00A0)", "but has Adder", "endmodule should follow"])
    {
        assert!(line.contains("FAILED") && line.contains(words) && line.len() < 400, "{said}");
    }
}

#[test]
fn a_state_machine_may_be_coded_in_any_way() {
    let lab = Lab::new();
    let solution = lab.text("examples/traffic_light.v");
    lab.write(
        "gray.v",
        solution
            .replace("Crossing = 2, Starting = 3", "Crossing = 3, Starting = 2")
            .replace("state + 1", "{state[0], !state[1]}"),
    );
    lab.write("eager.v", solution.replace("state != Go || button", "1"));
    let report = lab.json(1, "verilog verify examples/traffic_light.v --rtl gray.v eager.v");
    assert_eq!([&report["results"][0]["proved"], &report["results"][1]["passed"]], [true, false]);
}

#[test]
fn a_machine_that_needs_a_reset_is_judged_from_the_first_one() {
    let lab = Lab::new();
    for events in ["posedge clk", "posedge clk or posedge rst"] {
        let ports = "module twice(input clk, rst, x, output hit);";
        let shifter = "reg [1:0] seen; assign hit = &seen;";
        lab.write("solution.v", format!("{ports} {shifter} always @({events}) if (rst) seen <= 0; else seen <= {{seen[0], x}}; endmodule"));
        // Without a reset, it would never leave the state 3.
        let counter = format!(
            "{ports} reg [1:0] run; assign hit = run == 2;
             always @({events}) if (rst) run <= 0; else if (run != 3) run <= !x ? 0 : run == 0 ? 1 : 2; endmodule"
        );
        lab.write("right.v", &counter);
        lab.write("late.v", counter.replace("run == 0 ? 1 : 2", "run == 2 ? 1 : run + 1"));
        lab.write(
            "unreset.v",
            counter
                .replace("if (rst) run <= 0", "if (rst) run <= run == 3 ? 3 : 0")
                .replace(" or posedge rst", ""),
        );
        let results = &lab.json(1, "verilog verify solution.v --rtl right.v late.v unreset.v")["results"];
        assert_eq!(
            [0, 1, 2].map(|file| results[file]["verdict"].as_str().unwrap()),
            ["passed", "failed", "failed"],
            "{results}"
        );
    }
}

#[test]
fn a_clear_of_some_registers_does_not_start_the_comparison() {
    let lab = Lab::new();
    for events in ["posedge clk", "posedge clk or posedge rst"] {
        let unit = |taken: &str, added: &str, clears: &str| {
            format!(
                "module unit(input clk, rst, clr, start, input [3:0] a, output reg [3:0] y);
                 reg [1:0] step; reg [3:0] operand;
                 always @(posedge clk) if (step == 0 && start) operand <= {taken};
                 always @({events}) if (rst) step <= 0; else if (step != 0 || start) step <= step + 1;
                 always @({events}) if (rst) y <= 0; else if ({clears}) y <= 0; else y <= y | {added} & {{4{{step == 2}}}};
                 endmodule"
            )
        };
        lab.write("solution.v", unit("a", "operand & 4'd7", "clr"));
        lab.write("right.v", unit("a & 4'd7", "operand", "clr"));
        lab.write("deaf.v", unit("a & 4'd7", "operand", "clr && step != 1"));
        let results = &lab.json(1, "verilog verify solution.v --rtl right.v deaf.v")["results"];
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["passed", "failed"], "{results}");
    }
}

#[test]
fn a_register_that_is_not_reset_is_named_and_not_a_wire_that_carries_it() {
    let lab = Lab::new();
    let ring = "module ring(input clk, rst, output y); reg [2:0] hot; wire [2:0] next = {hot[1:0], hot[2]}; assign y = hot[2];
                always @(posedge clk) if (rst) hot <= 1; else hot <= next; endmodule";
    lab.write("solution.v", ring);
    lab.write("partly.v", ring.replace("hot <= 1;", "hot <= {1'b0, hot == 3'b110, 1'b1};"));
    lab.says(
        1,
        "verilog verify solution.v --rtl partly.v",
        "hot (line 2) has no value at power-up, and here it came up as 3'b110",
    );
}

#[test]
fn a_fault_that_needs_a_bad_start_is_found_although_the_proof_runs_out_of_time() {
    let lab = Lab::new();
    let timer = |reset: &str, count: &str| {
        format!(
            "module timer(input clk, rst, output y); reg [39:0] count; reg stuck;
             always @(posedge clk) if (rst) begin count <= 0; {reset} end else count <= {count};
             assign y = count[39] | stuck; endmodule"
        )
    };
    lab.write("solution.v", timer("stuck <= 0;", "count + 1"));
    lab.write("stuck.v", timer("stuck <= stuck & count[0] & count[7];", "count + 1 + (&count[37:0])"));
    lab.says(1, "verilog verify solution.v --rtl stuck.v --timeout 3", "has no value at power-up");
}

#[test]
fn a_machine_of_large_tables_is_simulated_on_fewer_vectors_and_still_proved() {
    let lab = Lab::new();
    let machine = |code: fn(u32) -> u32| {
        let rows = (0..1 << 12).map(|row: u32| {
            let next = (row * row * 31 + row / 7) % 61;
            format!(
                "12'd{}: begin state <= {}; y <= {}; end\n",
                code(row >> 6) << 6 | row & 63,
                code(next),
                row % 13
            )
        });
        format!(
            "module machine(input clk, rst, input [5:0] a, output reg [3:0] y); reg [5:0] state;
             always @(posedge clk) if (rst) begin state <= {}; y <= 0; end else case ({{state, a}}) {} endcase endmodule",
            code(0),
            rows.collect::<String>()
        )
    };
    lab.write("solution.v", machine(|state| state));
    lab.write("recoded.v", machine(|state| (state * 37 + 5) % 64));
    let report = lab.json(0, "verilog verify solution.v --rtl recoded.v");
    assert!(report["proved"] == true && report["vectors"].as_u64().unwrap() < 1 << 18, "{report}");
}
