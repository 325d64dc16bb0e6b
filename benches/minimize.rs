//! Measures the minimiser beside ABC, on functions of its own and on the contest's cases in a folder, if one is named. That folder
//! has a `.truth` file for each row of its `records.csv`. `scripts/bench` runs it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The best script that we know for ten seconds. It needs an ABC of 2025 or later.
const ABC_SCRIPT: &str =
    "collapse; sop; fx; strash; dc2; dc2; &get; &deepsyn -T 4; &put; rewire -I 100000000 -T 6";
/// The contest's cases that have a mean of their own, as the small set.
const SMALL_SET: &str = "ex00 ex01 ex02 ex03 ex05 ex08 ex10 ex12 ex16 ex19 ex28 ex29 ex33 ex37 ex41 ex43 ex46 ex51 ex53 ex55 ex57 ex68";

#[derive(Deserialize)]
struct Case {
    case: String,
    /// The fewest ANDs and the fewest gates that the contest has seen.
    aig: Option<f64>,
    xaig: Option<f64>,
}

/// A name, the number of inputs, the bits of the value that are kept, and the function.
type Generated = (&'static str, u32, &'static [u32], fn(u32) -> u32);

/// No constant of the search was tuned on these widths. Their inputs are shuffled and inverted.
const GENERATED: [Generated; 7] = [
    ("7 x 4 bits", 11, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10], |row| (row % 128) * (row / 128)),
    ("9 modulo 5 bits", 14, &[0, 2, 3], |row| (row % 512).checked_rem(row / 512).unwrap_or(0)),
    ("root of 13 bits", 13, &[0, 1, 3, 6], u32::isqrt),
    ("square of 9 bits", 9, &[3, 6, 9, 12], |row| row * row),
    ("11 bits modulo 7", 11, &[0, 1, 2], |row| row % 7),
    ("vote of 13, weighted", 13, &[0], |row| {
        ((0..13).map(|voter| (row >> voter & 1) * (3 + voter * voter / 4)).sum::<u32>() > 99).into()
    }),
    ("ALU of 4 bits", 11, &[0, 1, 2, 3], |row| {
        let (a, b) = (row % 16, row / 16 % 16);
        [a + b, 16 + a - b, a & b, a | b, a ^ b, a * b, a >> 1, !a][row as usize >> 8]
    }),
];

fn output(command: &mut Command) -> Result<String> {
    let run = command.output()?;
    if !run.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&run.stderr)).into());
    }
    Ok(String::from_utf8(run.stdout)?)
}

fn abc(folder: &Path, file: &str, commands: &str) -> Result<String> {
    // Yosys itself obeys a variable named ABC, which would change what the other benchmarks build.
    let program = std::env::var("PEER_ABC").unwrap_or("yosys-abc".into());
    output(
        Command::new(program).args(["-c", &format!("read_truth -xf {file}; {commands}")]).current_dir(folder),
    )
}

fn ludogate(folder: &Path, line: &str) -> Result<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ludogate"));
    Ok(serde_json::from_str(&output(
        command.args(line.split(' ')).args(["--json", "-o", "out"]).current_dir(folder),
    )?)?)
}

/// The size and the seconds. ABC must find the result equal to the function.
fn ours(folder: &Path, file: &str, cost: &str) -> Result<[f64; 2]> {
    let start = Instant::now();
    let report = ludogate(folder, &format!("table minimize {file} --cost {cost}"))?;
    let seconds = start.elapsed().as_secs_f64();
    // Two decision diagrams are compared at once, where a solver would take long on a product.
    if !abc(
        folder,
        file,
        "strash; write_aiger wanted.aig; miter -n wanted.aig out/table.aig; collapse; strash; sat",
    )?
    .contains("UNSATISFIABLE")
    {
        return Err(format!("ABC finds the circuit for {file} with --cost {cost} wrong").into());
    }
    Ok([report["size"].as_f64().ok_or("no size")?, seconds])
}

fn theirs(folder: &Path, file: &str) -> Result<f64> {
    let log = abc(folder, file, &format!("{ABC_SCRIPT}; print_stats"))?;
    let count = log.rsplit_once("and =").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    count.ok_or_else(|| "this ABC is too old; set PEER_ABC to the yosys-abc of a current Yosys".into())
}

fn truth_file(&(_, inputs, outputs, function): &Generated, random: &mut fastrand::Rng) -> String {
    let mut places: Vec<u32> = (0..inputs).collect();
    random.shuffle(&mut places);
    let inverted = random.u32(..1 << inputs);
    let word = |row: u32| places.iter().fold(0, |word, place| word << 1 | (row ^ inverted) >> place & 1);
    let line = |bit: &u32| {
        (0..1 << inputs).rev().map(|row| (function(word(row)) >> bit & 1).to_string()).collect::<String>()
            + "\n"
    };
    outputs.iter().map(line).collect()
}

/// Each case with the name of its file in the `folder`.
fn cases(folder: &Path, contest: Option<&Path>) -> Result<Vec<(Case, String)>> {
    let mut cases = Vec::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (index, generated) in GENERATED.iter().enumerate() {
        let file = format!("{index}.truth");
        std::fs::write(folder.join(&file), truth_file(generated, &mut random))?;
        cases.push((Case { case: generated.0.into(), aig: None, xaig: None }, file));
    }
    if let Some(contest) = contest {
        for case in csv::Reader::from_path(contest.join("records.csv"))?.deserialize() {
            let case: Case = case?;
            let file = format!("{}.truth", case.case);
            std::fs::copy(contest.join(&file), folder.join(&file))?;
            cases.push((case, file));
        }
    }
    Ok(cases)
}

fn print_tables(folder: &Path, contest: Option<&Path>) -> Result<()> {
    let cases = cases(folder, contest)?;
    // ABC takes one core, so one runs on each.
    let peers: Vec<f64> =
        cases.par_iter().with_max_len(1).map(|(_, file)| theirs(folder, file)).collect::<Result<_>>()?;
    println!(
        "| Case | Record ANDs | Ours | ABC in 10 s | Record gates | Ours | Most seconds |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let mut ratios = Vec::new();
    for ((Case { case, aig, xaig }, file), peer) in cases.into_iter().zip(peers) {
        let ([ands, and_seconds], [gates, gate_seconds]) =
            (ours(folder, &file, "and")?, ours(folder, &file, "gate")?);
        let [record_ands, record_gates] =
            [aig, xaig].map(|record| record.map_or(String::new(), |size| size.to_string()));
        println!(
            "| {case} | {record_ands} | {ands} | {peer} | {record_gates} | {gates} | {:.0} |",
            and_seconds.max(gate_seconds)
        );
        ratios.extend(
            aig.zip(xaig)
                .map(|(aig, xaig)| (SMALL_SET.contains(&case), [ands / aig, peer / aig, gates / xaig])),
        );
    }
    for (title, sets) in [("the small set", &[true][..]), ("the others", &[false]), ("all", &[true, false])] {
        let rows: Vec<[f64; 3]> =
            ratios.iter().filter(|(is_small, _)| sets.contains(is_small)).map(|&(_, row)| row).collect();
        let count = rows.len();
        let [ands, peer, gates] = [0, 1, 2]
            .map(|column| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / count as f64).exp());
        if count > 0 {
            println!("| Over the records: {title}, {count} | | {ands:.3} | {peer:.3} | | {gates:.3} | |");
        }
    }
    Ok(())
}

fn print_others(folder: &Path) -> Result<()> {
    std::fs::write(
        folder.join("add16.v"),
        "module add16(input [15:0] a, b, output [16:0] s); assign s = a + b; endmodule",
    )?;
    std::fs::write(folder.join("full_adder.truth"), "10010110\n11101000\n")?;
    println!("\n| Command | Size | Lower bound |\n|---|--:|--:|");
    for line in [
        "verilog minimize add16.v",
        "table minimize full_adder.truth --exact",
        "table minimize full_adder.truth --exact --cost and",
        "tictactoe minimize --cost lut4 --effort 0",
        "tictactoe minimize --cost lut4 --effort 0 --cover reachable",
        "tictactoe wiring --style gates --decoder 154",
        "tictactoe wiring --style gates --decoder 154 --cover reachable",
    ] {
        let report = ludogate(folder, line)?;
        let bound = report.get("lower_bound").map_or(String::new(), Value::to_string);
        println!("| `{line}` | {} | {bound} |", report.get("size").unwrap_or(&report["chips"]));
    }
    Ok(())
}

fn main() -> Result<()> {
    let contest = std::env::args().skip(1).find(|word| !word.starts_with("--")).map(PathBuf::from);
    let folder = tempfile::tempdir()?;
    print_tables(folder.path(), contest.as_deref())?;
    print_others(folder.path())
}
