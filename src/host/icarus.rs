//! Verilog as Icarus Verilog runs it, with x and z.

use std::time::Duration;

use itertools::Itertools;

use super::programs::{IVERILOG, Job, ToolError, VVP};
use super::source::MAIN_FILE;
use super::{Host, Model, WRAPPER, Workspace};
use crate::base::Result;
use crate::logic::{Response, Vectors, bits};

const USUAL_LIMIT: Duration = Duration::from_secs(60);
/// Starts each line of answers, to tell it from what the Verilog itself prints.
const MARK: &str = "ludogate-answer ";

/// What a model answers to some inputs from power-up: the values, and then whether each is x or z. `None` if Icarus is
/// not installed, or does not accept the Verilog.
pub fn run(host: &dyn Host, model: &Model, inputs: &Vectors) -> Result<Option<Response>> {
    let (Some(compiler), Some(runner)) = (host.find_if_installed(IVERILOG)?, host.find_if_installed(VVP)?)
    else {
        return Ok(None);
    };
    let mut work = Workspace { host, files: model.wrapped().files() };
    work.write("bench.v", testbench(model, inputs));
    work.write(
        "vectors.hex",
        inputs.iter().map(|vector| bits::hex(vector, inputs.width().max(1)) + "\n").join(""),
    );
    let mut compile = |standard: &str| {
        let options = [standard, "-s", "ludogate_bench", "-o", "bench.vvp", MAIN_FILE, "bench.v"];
        work.attempt(&compiler.job(options)).map(|run| run.succeeded)
    };
    if !compile("-g2012")? && !compile("-g2005")? {
        return Ok(None);
    }
    work.attempt(&Job {
        stdout: Some("answers.txt"),
        usual_limit: USUAL_LIMIT,
        ..runner.job(["-n", "bench.vvp"])
    })?;
    let printed = work.read_text("answers.txt")?;
    let width = model.interface.output_bits();
    let answers = printed.lines().filter_map(|line| line.split_once(MARK)).map(|(_, digits)| {
        let rail = |levels: &'static [u8]| digits.bytes().rev().map(move |digit| levels.contains(&digit));
        bits::pack(rail(b"1").chain(rail(b"xz")))
    });
    let answers = answers.collect_vec();
    let moments = 1 + usize::from(model.interface.is_clocked());
    match answers.len() {
        // The Verilog has stopped the simulation itself, as a failed assertion may.
        count if count < moments * inputs.len() => Ok(None),
        count if count > moments * inputs.len() => {
            Err(ToolError::BadOutput { tool: VVP, cause: "it has too many answers".into() }.into())
        }
        _ => {
            let moment = |first: usize| Vectors::of(2 * width, answers.iter().skip(first).step_by(moments));
            Ok(Some(Response {
                outputs: moment(moments - 1),
                before_edge: (moments == 2).then(|| moment(0)),
            }))
        }
    }
}

/// Each step waits long enough for any delays that the Verilog has.
fn testbench(model: &Model, inputs: &Vectors) -> String {
    let [top_input, top_output] =
        [inputs.width().max(1), model.interface.output_bits()].map(|width| width - 1);
    let show = format!("#1000 $display(\"{MARK}%b\", got);");
    let edge = if model.interface.is_clocked() {
        format!("clock = 1; {show} clock = 0; #1000;")
    } else {
        String::new()
    };
    format!(
        "module ludogate_bench;
  reg clock = 0;
  reg [{top_input}:0] given, vectors [0:{}];
  wire [{top_output}:0] got;
  integer index;
  {WRAPPER} wrapper (clock, given, got);
  initial begin
    $readmemh(\"vectors.hex\", vectors);
    #1000 for (index = 0; index < {}; index = index + 1) begin
      given = vectors[index]; {show} {edge}
    end
    $finish;
  end
endmodule
",
        inputs.len() - 1,
        inputs.len()
    )
}
