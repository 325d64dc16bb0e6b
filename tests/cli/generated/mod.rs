//! Wherever Icarus Verilog gives a value for a generated module, what is built from it gives that value. A few are
//! refused, since Icarus 11 departs from the language, as in some negative exponents and shifts.

mod module;

use fastrand::Rng;
use itertools::Itertools;
use module::{INPUT_BITS, OUTPUT_BITS, Writer};

use crate::lab::Lab;

/// Prints `y` after each change. A clocked module has its reset and its set pulsed between edges too, one at a time.
fn testbench(seed: u64, is_clocked: bool) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut steps = Vec::new();
    for step in 0..1 << INPUT_BITS {
        steps.push(match rng.usize(..16) {
            _ if !is_clocked => format!("{{a, b, c}} = {step};"),
            0 => "rst_n = !rst_n;".into(),
            1 => "set = !set;".into(),
            2 | 3 => "rst_n = 1;".into(),
            4 | 5 => "set = 0;".into(),
            6..=10 => "clk = 1; #1 clk = 0;".into(),
            _ => format!("{{a, b, c}} = {};", rng.usize(..1 << INPUT_BITS)),
        });
    }
    let controls = if is_clocked { "clk, rst_n, set, " } else { "" };
    format!(
        "module bench; reg clk = 0, rst_n = 1, set = 0; reg [3:0] a; reg [2:0] b; reg [1:0] c; wire [15:0] y; m dut({controls}a, b, c, y);
         initial begin #1 {{a, b, c}} = 1; #1\n{}\nend endmodule",
        steps.iter().map(|step| format!("{step} #1 $display(\"y=%b\", y);")).join("\n")
    )
}

fn answers(lab: &Lab, file: &str) -> Vec<String> {
    lab.tool(&format!("iverilog -g2012 -s bench -o bench {file} bench.v"));
    let answers = lab
        .tool("vvp -n bench")
        .lines()
        .filter_map(|line| line.strip_prefix("y="))
        .map(String::from)
        .collect_vec();
    assert_eq!(answers.len(), 1 << INPUT_BITS);
    answers
}

fn first_difference(right: &[String], built: &[String]) -> Option<String> {
    let differs = |(right, built): &(&String, &String)| {
        right.chars().zip(built.chars()).any(|(right, built)| "01".contains(right) && right != built)
    };
    let (step, (right, built)) = right.iter().zip(built).find_position(differs)?;
    Some(format!("at step {step}, Icarus gives {right}, but {built} is built"))
}

/// What is wrong with the Verilog and the ROM that are built from the module of one seed.
fn disagreement(seed: u64) -> Option<String> {
    let is_clocked = seed.is_multiple_of(3);
    let lab = Lab::new();
    lab.write("m.v", Writer::module(seed, is_clocked));
    lab.write("bench.v", testbench(seed, is_clocked));
    let right = answers(&lab, "m.v");
    let run = lab.command("verilog build m.v -o out").output().unwrap();
    if !run.status.success() {
        return Some(String::from_utf8_lossy(&run.stderr).into());
    }
    first_difference(&right, &answers(&lab, "out/verilog.v")).or_else(|| {
        (!is_clocked).then_some(())?;
        lab.ends(0, "verilog rom m.v -o rom");
        let [low, high] = ["rom/verilog-0.bin", "rom/verilog-1.bin"].map(|image| lab.bytes(image));
        let words = low
            .iter()
            .zip(&high)
            .map(|(&low, &high)| format!("{:0OUTPUT_BITS$b}", u16::from_le_bytes([low, high])));
        first_difference(&right, &words.collect_vec())
    })
}

fn agree(seeds: impl IntoIterator<Item = u64>, most_refused: usize) {
    let complaints = seeds.into_iter().filter_map(|seed| {
        Some(format!(
            "seed {seed}: {}\n{}",
            disagreement(seed)?,
            Writer::module(seed, seed.is_multiple_of(3))
        ))
    });
    let (refused, wrong): (Vec<_>, Vec<_>) =
        complaints.partition(|complaint| complaint.contains("Icarus Verilog makes"));
    println!("{} are refused.", refused.len());
    assert!(wrong.is_empty(), "{} disagree:\n{}", wrong.len(), wrong.join("\n"));
    assert!(refused.len() <= most_refused, "{}", refused.join("\n"));
}

#[test]
fn a_few_dozen_modules_are_built_as_icarus_has_them() {
    agree(0..48, 0);
}

/// The first has a shift that Icarus 11 gets wrong only in the state at power-up, and the second a negative exponent.
#[test]
fn a_module_that_icarus_alone_reads_otherwise_is_not_built_otherwise() {
    agree([1044, 1846], 2);
}

#[test]
#[ignore = "it takes some minutes"]
fn two_thousand_modules_are_built_as_icarus_has_them() {
    agree(1000..3000, 30);
}

#[test]
fn a_wrong_bit_is_seen_and_an_x_is_not() {
    let right = ["0x1".to_owned()];
    assert_eq!(first_difference(&right, &["011".into()]), None);
    assert!(first_difference(&right, &["010".into()]).is_some());
}
