//! Whether a circuit with too many inputs to try is `WIDE`, by Yosys's own reader and SAT solver.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::lab::Lab;

/// One of its outputs is 1 for one input in 2^24, which no sample would meet.
pub const WIDE: &str = "module wide(input [23:0] a, output hit, over);
    assign hit = a == 24'hBFE001; assign over = a[23:12] > a[11:0]; endmodule";

/// `None` if Yosys cannot read the module `wide` of that file.
pub fn compare(lab: &Lab, file: &str) -> Option<String> {
    lab.write("gold.v", WIDE.replace("wide", "gold"));
    let script = format!(
        "read_verilog gold.v {file}; proc; miter -equiv -flatten -make_outputs gold wide miter; hierarchy -top miter;
         setundef -undriven -anyseq; sat -prove trigger 0 miter"
    );
    let run = lab.other("yosys -p").arg(script.replace('\n', " ")).ok().ok()?;
    Some(format!("proved: {}", String::from_utf8(run.stdout).unwrap().contains("SUCCESS!")))
}

/// The same for the gates of `out/wiring.csv`, by the names of their pins.
pub fn compare_board(lab: &Lab) -> Option<String> {
    let rows = lab.rows("out/wiring.csv");
    let mut gates: BTreeMap<(&str, &str, &str), (Vec<&str>, &str)> = BTreeMap::new();
    for row in rows.iter().filter(|row| row[2].starts_with("74HCT") && !row[0].is_empty()) {
        let (number, pin) = row[4].split_at(1);
        let (inputs, output) = gates.entry((&row[1], &row[2]["74HCT".len()..], number)).or_default();
        if pin == "Y" { *output = &row[0] } else { inputs.push(&row[0]) }
    }
    let used = gates.iter().filter(|(_, (_, output))| !output.is_empty());
    let mut instances = used.map(|(&(_, chip, _), (inputs, output))| {
        let primitive = match chip {
            "00" | "10" | "20" => "nand",
            "08" | "11" | "21" => "and",
            "02" | "27" => "nor",
            "04" => "not",
            "32" => "or",
            "86" => "xor",
            other => panic!("the 74HCT{other} is no gate"),
        };
        format!("{primitive} ({output}, {});", inputs.join(", "))
    });
    let inputs = (0..24).map(|line| format!("A{line} = a[{line}]")).join(", ");
    lab.write(
        "board.v",
        format!(
            "module wide(input [23:0] a, output hit, over); wire VCC = 1, GND = 0, {inputs};
             {} assign hit = HIT, over = OVER; endmodule",
            instances.join("\n")
        ),
    );
    compare(lab, "board.v")
}
