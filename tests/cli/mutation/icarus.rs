//! What Verilog does in Icarus Verilog, which has four states and shares no code with Verilator or Yosys.

use crate::lab::Lab;

pub struct Module {
    pub name: &'static str,
    /// With their widths. A reset comes first.
    pub inputs: &'static [(&'static str, usize)],
    pub output: (&'static str, usize),
    pub clocked: bool,
}

/// The path of the iCE40 cell models.
pub fn cell_models(lab: &Lab) -> String {
    lab.tool("sh -c 'echo \"$(dirname \"$(realpath \"$(command -v yosys)\")\")\"/../share/yosys/ice40/cells_sim.v'")
        .trim()
        .into()
}

/// The outputs before and after the edge, for so many random vectors that each state meets each input many times.
pub fn trace(lab: &Lab, module: &Module, sources: &str) -> Option<String> {
    let mut low = 0;
    let mut ports = Vec::new();
    for (name, width) in module.inputs {
        ports.push(format!(".{name}(given[{low} +: {width}])"));
        low += width;
    }
    ports.extend(module.clocked.then(|| ".clk_i(clock)".into()));
    let (output, width) = module.output;
    let bench = format!(
        "module bench; reg clock = 0; reg [31:0] given = 0; wire [{width} - 1:0] got; {} dut({}, .{output}(got));
         initial begin
           #1 clock = 1;
           repeat (60000) begin
             #1 clock = 0; #1 given = $random; #1 $write(\"%b \", got); clock = 1; #1 $display(\"%b\", got);
           end
           $finish;
         end endmodule",
        module.name,
        ports.join(", ")
    );
    lab.write("bench.v", bench);
    lab.other(&format!("iverilog -g2012 -s bench -o bench bench.v {sources}")).ok().ok()?;
    Some(String::from_utf8(lab.other("timeout 60 vvp -n bench").ok().ok()?.stdout).unwrap())
}

pub fn trace_bitstream(lab: &Lab, module: &Module) -> Option<String> {
    lab.tool("iceunpack out/ca.bin chip.asc");
    lab.write("pins.pcf", lab.text("out/ca.pcf").replace("-pullup yes ", ""));
    let chip =
        lab.other(&format!("icebox_vlog -n {} -c -s -p pins.pcf chip.asc", module.name)).ok().ok()?.stdout;
    lab.write("chip.v", chip);
    trace(lab, module, "chip.v")
}
