//! Building, caching and running Verilated models.
//!
//! A model is a process of its own, fed through `sim/shim.cpp`, so Verilog that aborts or never settles
//! cannot take us with it.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};

use itertools::Itertools;

use super::Device;
use crate::error::{Error, Result, bad, require};
use crate::logic::{Interface, Port, Vectors};
use crate::tools::cache::{self, Scratch};
use crate::tools::folder::Files;
use crate::tools::program::{CXX, MAKE, VERILATOR};
use crate::tools::{sha256, text, warn};

const SHIM: &str = include_str!("../../sim/shim.cpp");
const EXECUTABLE: &str = "model";

/// Verilog to simulate.
pub struct Model {
    /// What to call it in a complaint.
    pub origin: String,
    pub verilog: String,
    pub top: String,
    pub interface: Interface,
    /// Files that the Verilog includes, or reads when it starts.
    pub data: Files,
}

pub struct Simulator {
    child: Child,
    scratch: Scratch,
    outputs: Vec<Port>,
}

impl Model {
    /// A model that needs no other files. `origin` names it in complaints.
    pub fn new(origin: &Path, verilog: String, top: &str, interface: &Interface) -> Self {
        let origin = origin.display().to_string();
        Self { origin, verilog, top: top.into(), interface: interface.clone(), data: Files::new() }
    }

    /// The Verilog in a file, with each file that it names in quotes, as for `$readmemh` or an include. These
    /// are looked for beside it, then in the working folder.
    pub fn read(path: &Path, top: &str, interface: &Interface) -> Result<Self> {
        let mut model = Self::new(path, text::read_text(path)?, top, interface);
        let mut unread = vec![model.verilog.clone()];
        while let Some(verilog) = unread.pop() {
            for line in verilog.lines() {
                for name in line.split('"').skip(1).step_by(2) {
                    let found = [path.parent().unwrap_or(path).join(name), name.into()]
                        .into_iter()
                        .find(|file| file.is_file());
                    if let Some(file) = found.filter(|_| !model.data.contains_key(name)) {
                        let content = text::read_text(&file)?;
                        unread.extend(line.contains("`include").then(|| content.clone()));
                        model.data.insert(name.into(), content.into());
                    }
                }
            }
        }
        Ok(model)
    }

    pub fn start(&self) -> Result<Simulator> {
        self.launch(false)
    }

    /// The VCD of the last `shown` of the vectors.
    pub fn waveform(&self, inputs: &Vectors, shown: usize) -> Result<Vec<u8>> {
        let mut simulator = self.launch(true)?;
        simulator.exchange(inputs, inputs.len().saturating_sub(shown))?;
        simulator.scratch.read("trace.vcd")
    }

    fn launch(&self, traced: bool) -> Result<Simulator> {
        let scratch = Scratch::new()?;
        let inside = |name: &str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        self.data
            .iter()
            .filter(|(name, _)| inside(name))
            .try_for_each(|(name, bytes)| scratch.write(name, bytes))?;
        let executable = self.compile(&scratch, traced)?;
        let log = File::create(scratch.path().join("log")).map_err(Error::writing(scratch.path()))?;
        let mut command = Command::new(&executable);
        let child = command
            .current_dir(scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn();
        let child = child.map_err(|cause| {
            Error::Tool(format!("cannot run {}: {cause}; delete it and try again", executable.display()))
        })?;
        Ok(Simulator { child, scratch, outputs: self.interface.outputs.clone() })
    }

    /// The executable, from the cache if this very Verilog has been built by this very Verilator.
    fn compile(&self, scratch: &Scratch, traced: bool) -> Result<PathBuf> {
        let verilator = VERILATOR.find()?;
        let version = verilator.version()?.unwrap_or_default();
        if ["Verilator 3.", "Verilator 4.", "Verilator 5.002", "Verilator 5.004"]
            .iter()
            .any(|old| version.starts_with(old))
        {
            return Err(Error::Tool(format!(
                "{version} is too old; install 5.006 or later, or set VERILATOR to it"
            )));
        }
        // Tables take minutes to build for a wide `case`, and 5.006 gets some trees of gates wrong.
        let mut options =
            "--cc --exe --prefix Vdut --Mdir obj -o model --no-timing --timescale-override 1ns/1ps \
            -Wno-fatal -Wno-lint -Wno-style -fno-table -fno-const-bit-op-tree"
                .split_whitespace()
                .collect_vec();
        options.extend(traced.then_some("--trace"));
        // Optimising pays only for a shell, which runs for millions of cycles.
        let speed = if self.interface == crate::targets::fpga::serial::interface() {
            "OPT_FAST=-O1"
        } else {
            "OPT_FAST=-O0"
        };
        let ports = serde_json::to_string(&self.interface).expect("ports can be written");
        let included = self
            .data
            .values()
            .filter(|_| self.verilog.contains("`include"))
            .map(|bytes| sha256(bytes))
            .join(" ");
        let entry = cache::entry(
            "models",
            &[&version, &options.join(" "), speed, SHIM, &self.top, &ports, &self.verilog, &included],
        );
        if entry.join(EXECUTABLE).is_file() {
            return Ok(entry.join(EXECUTABLE));
        }
        let (make, compiler) = (MAKE.find()?, CXX.find()?);
        let runtime = cache::entry(
            "runtime",
            &[&version, &options.join(" "), &compiler.version()?.unwrap_or_default()],
        );
        scratch.write("design.v", &self.verilog)?;
        scratch.write("shim.cpp", SHIM)?;
        options.extend(["--top-module", &self.top, "design.v", "shim.cpp"]);
        let (accepted, log) = verilator.attempt(scratch.path(), options)?;
        if !accepted {
            return Err(self.rejection(&log).unwrap_or_else(|| verilator.failure(&log)));
        }
        scratch.write("obj/ports.h", self.bind(&scratch.read_text("obj/Vdut.h")?)?)?;
        let objects = scratch.path().join("obj");
        for object in runtime_objects(&runtime) {
            // Without it, make simply builds it again.
            let copy = objects.join(object.file_name().unwrap_or_default());
            let _ = fs::copy(&object, &copy).inspect_err(|_| drop(fs::remove_file(&copy)));
        }
        let jobs = format!("-j{}", rayon::current_num_threads());
        let compiler = ["CXX", "LINK"].map(|role| format!("{role}=\"{}\"", compiler.path.display()));
        make.run(
            &objects,
            [
                "-f",
                "Vdut.mk",
                &jobs,
                speed,
                "OPT_GLOBAL=-O0",
                "OBJCACHE=",
                "AR=ar",
                &compiler[0],
                &compiler[1],
            ],
        )?;
        let built = objects.join(EXECUTABLE);
        let stored = cache::store(&runtime, &runtime_objects(&objects))
            .and_then(|()| cache::store(&entry, std::slice::from_ref(&built)));
        if let Err(cause) = stored {
            warn(format_args!(
                "cannot cache the model in {}: {cause}; set LUDOGATE_CACHE",
                cache::root().display()
            ));
        }
        Ok(built)
    }

    fn rejection(&self, log: &str) -> Option<Error> {
        if log.contains("was not found in design") {
            return Some(bad!(
                "{} has no module named {}; give its top module that name",
                self.origin,
                self.top
            ));
        }
        let errors =
            log.lines().skip_while(|line| !(line.starts_with("%Error") && line.contains("design.v")));
        let errors = errors.take(12).join("\n").replace("design.v", &self.origin);
        (!errors.is_empty()).then(|| bad!("Verilator does not accept {}:\n{errors}", self.origin))
    }

    /// Compares the ports in Verilator's header with those expected, and lists them for the shim.
    fn bind(&self, header: &str) -> Result<String> {
        let declared = header.lines().filter_map(|line| {
            let (kind, rest) = line.trim().strip_prefix("VL_")?.split_once("(&")?;
            let mut fields = rest.trim_end_matches([')', ';']).split(',');
            let (member, high, low) =
                (fields.next()?, fields.next()?.parse::<i64>().ok()?, fields.next()?.parse().ok()?);
            let way = kind.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'W');
            Some((
                describe(way, member.trim_start_matches("__SYM__"), high.abs_diff(low) as usize + 1),
                member,
            ))
        });
        let declared: std::collections::BTreeMap<String, &str> = declared.collect();
        let wanted = |way: &str, ports: &[Port]| {
            ports.iter().map(|port| describe(way, &port.name, port.width)).collect_vec()
        };
        let all = [wanted("IN", &self.interface.clock_and_inputs()), wanted("OUT", &self.interface.outputs)]
            .concat();
        require!(
            all.iter().sorted().eq(declared.keys()),
            "the module {} in {} has other ports than it should.\n  it needs: {}\n  it has:   {}",
            self.top,
            self.origin,
            all.join(", "),
            declared.keys().join(", ")
        );
        let list = |way: &str, ports: &[Port]| {
            wanted(way, ports).iter().map(|port| format!("X({})", declared[port])).join(" ")
        };
        let Interface { clocked, inputs, outputs } = &self.interface;
        let (inputs, outputs) = (list("IN", inputs), list("OUT", outputs));
        Ok(format!(
            "#define CLOCKED {}\n#define INPUTS(X) {inputs}\n#define OUTPUTS(X) {outputs}\n",
            u8::from(*clocked)
        ))
    }
}

fn describe(way: &str, name: &str, width: usize) -> String {
    let way = match way {
        "IN" => "input",
        "OUT" => "output",
        _ => "inout",
    };
    format!("{way} {}{name}", crate::targets::verilog::range(width))
}

/// The compiled parts of Verilator's own library, which are the same for every model.
fn runtime_objects(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = |name: &str| name.starts_with("verilated") && name.ends_with(".o");
    files.filter(|file| file.file_name().to_str().is_some_and(wanted)).map(|file| file.path()).collect()
}

impl Simulator {
    fn exchange(&mut self, inputs: &Vectors, first_traced: usize) -> Result<Vectors> {
        let mut outputs = Vectors::zeros(&self.outputs, inputs.len());
        let head = [inputs.len() as u64, first_traced as u64];
        let request = head.iter().chain(inputs.words()).flat_map(|word| word.to_le_bytes()).collect_vec();
        let mut reply = vec![0; 8 * outputs.words().len()];
        let pipes = self.child.stdin.as_mut().zip(self.child.stdout.as_mut());
        if pipes.is_none_or(|(to, from)| {
            to.write_all(&request).and_then(|()| from.read_exact(&mut reply)).is_err()
        }) {
            let log = text::decode(&self.scratch.read("log")?);
            return Err(match log.lines().find(|line| line.contains("%Error")) {
                Some(line) => Error::Fault(format!("The simulation stopped: {line}")),
                None => Error::Tool(format!(
                    "the simulator died; deleting {} may help. {log}",
                    cache::root().display()
                )),
            });
        }
        outputs
            .words_mut()
            .iter_mut()
            .zip(reply.as_chunks().0)
            .for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        Ok(outputs)
    }
}

impl Device for Simulator {
    fn run(&mut self, inputs: &Vectors) -> Result<Vectors> {
        self.exchange(inputs, inputs.len())
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
