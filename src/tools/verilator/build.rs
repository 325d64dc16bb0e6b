//! From Verilog to the executable of its model.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use itertools::Itertools;

use crate::base::text::sha256;
use crate::base::{Error, Remark, Result, invalid};
use crate::host::programs::{CXX, MAKE, ToolError, VERILATOR};
use crate::host::source::MAIN_FILE;
use crate::host::{Host, Model, WRAPPER};
use crate::tools::cache::{self, Entry, Shelf};
use crate::tools::program::Runner;
use crate::tools::{Native, Scratch};

const SHIM: &str = include_str!("../../../sim/shim.cpp");
const RULES: &str = include_str!("../../../sim/model.mk");
/// `-fno-table` saves minutes on a wide `case`. `-fno-const-bit-op-tree` turns off an optimisation that 5.006 gets
/// wrong.
const OPTIONS: &str = "--cc --prefix Vdut --Mdir obj --no-timing --timescale-override 1ns/1ps \
    -Wno-fatal -Wno-lint -Wno-style -Wno-BLKANDNBLK -fno-table -fno-const-bit-op-tree --output-split 2000";
/// Without this, 5.052 searches every inner `case` of a ROM for every vector. Older versions refuse the option.
const NO_CASE_DECODER: &str = "-fno-case-decoder";
const STOP_OPTIMISING: &str =
    "#pragma GCC push_options\n#pragma GCC optimize(\"O0\")\n#pragma clang optimize off\n";
const GO_ON_OPTIMISING: &str = "#pragma GCC pop_options\n#pragma clang optimize on\n";
const TOO_OLD: [&str; 4] = ["Verilator 3.", "Verilator 4.", "Verilator 5.002", "Verilator 5.004"];
/// A model with more C++ than this is compiled in several parts at once. Each part costs a second for its headers.
const PART_BYTES: u64 = 4 << 20;
/// A larger file is not optimised: that would take longer than it could save.
const LARGEST_OPTIMISED: u64 = 1 << 20;
/// Compiling our own C++ is no test of the user's Verilog, so a short `--timeout` does not apply to it.
const LEAST_COMPILE_LIMIT: Duration = Duration::from_secs(60);

struct Toolchain<'a> {
    host: &'a Native,
    verilator: Runner<'a>,
    version: String,
    options: Vec<&'static str>,
}

/// The executable, from the cache if this very Verilog has been built by this very Verilator.
pub fn executable(host: &Native, model: &Model, scratch: &Scratch, traced: bool) -> Result<PathBuf> {
    let tools = Toolchain::find(host, traced)?;
    let shape =
        serde_json::to_string(&(model.ports_header(), model.optimised)).expect("ports can be written");
    let source = model.wrapped();
    let included = source
        .data
        .values()
        .filter(|_| source.text.contains("`include"))
        .map(|bytes| sha256(bytes))
        .join(" ");
    let entry = Entry::new(
        Shelf::Models,
        &[&tools.version, &tools.options.join(" "), SHIM, RULES, &shape, &source.text, &included],
    );
    if let Some([cached]) = entry.files().as_deref() {
        return Ok(cached.clone());
    }
    let objects = scratch.path().join("obj");
    let (runtime, parts) = thread::scope(|scope| {
        let runtime = scope.spawn(|| tools.runtime());
        let parts = tools.compile(model, scratch);
        (runtime.join().expect("compiling does not panic"), parts)
    });
    let parts = parts?;
    scratch.write("obj/runtime.o", runtime?)?;
    make(host, &objects, &["model".into(), format!("PARTS={}", parts.join(" "))])?;
    let built = objects.join("model");
    if let Err(cause) = entry.store(std::slice::from_ref(&built)) {
        let root = cache::root();
        host.remark(Remark::Warning(format!(
            "cannot cache the model in {}: {cause}; set LUDOGATE_CACHE",
            root.display()
        )));
    }
    Ok(built)
}

impl<'a> Toolchain<'a> {
    fn find(host: &'a Native, traced: bool) -> Result<Self> {
        let verilator = host.runner(VERILATOR)?;
        let version = verilator.version()?.unwrap_or_default();
        if TOO_OLD.iter().any(|old| version.starts_with(old)) {
            return Err(ToolError::TooOld { tool: VERILATOR, version, least: "5.006" }.into());
        }
        let options = OPTIONS.split_whitespace().chain(traced.then_some("--trace")).collect();
        Ok(Self { host, verilator, version, options })
    }

    /// The object file of Verilator's own library, which is the same for every model.
    fn runtime(&self) -> Result<Vec<u8>> {
        let compiler = self.host.runner(CXX)?.version()?.unwrap_or_default();
        let entry = Entry::new(Shelf::Runtime, &[&self.version, &self.options.join(" "), &compiler, RULES]);
        if let Some(cached) = entry.files().and_then(|files| fs::read(files.first()?).ok()) {
            return Ok(cached);
        }
        // Any module will do, for the makefile that comes with it.
        let scratch = Scratch::new()?;
        scratch.write(MAIN_FILE, "module empty; endmodule\n")?;
        self.verilator.run(scratch.path(), self.options.iter().chain(&[MAIN_FILE]))?;
        make(self.host, &scratch.path().join("obj"), &["runtime".into()])?;
        // If the cache cannot be written, that is said once, when the model is stored.
        let _ = entry.store(&[scratch.path().join("obj/runtime.o")]);
        scratch.read("obj/runtime.o")
    }

    /// Translates the model and compiles it with the shim. Gives the names of the object files.
    fn compile(&self, model: &Model, scratch: &Scratch) -> Result<Vec<String>> {
        self.translate(model, scratch)?;
        let objects = scratch.path().join("obj");
        let mut parts = Vec::new();
        for (number, text) in parts_of(&objects).into_iter().enumerate() {
            scratch.write(&format!("obj/part{number}.cpp"), text)?;
            parts.push(format!("part{number}.o"));
        }
        scratch.write("obj/ports.h", model.ports_header())?;
        scratch.write("obj/shim.cpp", SHIM)?;
        let level = format!("OPT_FAST=-O{}", u8::from(model.optimised));
        make(self.host, &objects, &[&parts[..], &[level]].concat())?;
        Ok(parts)
    }

    fn translate(&self, model: &Model, scratch: &Scratch) -> Result<()> {
        let mut options = self.options.clone();
        if self.verilator.attempt(scratch.path(), [NO_CASE_DECODER, "--version"], None)?.succeeded {
            options.push(NO_CASE_DECODER);
        }
        let mut logs = Vec::new();
        // The keywords of SystemVerilog are names in Verilog-2005, so the older language is tried first.
        for standard in ["1364-2005", "1800-2017"] {
            let own = ["--default-language", standard, "--top-module", WRAPPER, MAIN_FILE];
            let run = self.verilator.attempt(scratch.path(), options.iter().chain(&own), None)?;
            if run.succeeded {
                return Ok(());
            }
            logs.push(run.log);
        }
        // The language in which it got further is more likely the one meant.
        let log = logs.iter().rev().max_by_key(|log| first_error_line(log)).map_or("", String::as_str);
        Err(rejection(model, log).unwrap_or_else(|| self.verilator.program.failure(log)))
    }
}

/// The line of the first syntax error; the greatest number if there is none.
fn first_error_line(log: &str) -> usize {
    let error = log.lines().find(|line| line.contains("syntax error"));
    error.and_then(|line| line.split(':').find_map(|field| field.parse().ok())).unwrap_or(usize::MAX)
}

fn rejection(model: &Model, log: &str) -> Option<Error> {
    let Model { source, top, .. } = model;
    if log.contains(&format!("Cannot find file containing module: '{top}'")) {
        return Some(invalid!("Verilator finds no module named {top} in {}", source.origin));
    }
    // Later errors mostly follow from the first. The lines that quote the source are indented, and have a bar.
    let mut lines = log.lines().skip_while(|line| !line.starts_with("%Error"));
    let first = lines.next();
    let quoted = lines.take_while(|line| line.starts_with(' ')).filter(|line| line.contains(" | "));
    let errors = first.into_iter().chain(quoted).join("\n");
    let is_about_source = std::iter::once(MAIN_FILE)
        .chain(source.data.keys().map(String::as_str))
        .any(|name| errors.contains(name));
    is_about_source
        .then(|| invalid!("Verilator does not accept {}:\n{}", source.origin, source.in_own_name(&errors)))
}

/// The text of a few C++ files that between them include the shim and all that Verilator wrote.
fn parts_of(objects: &Path) -> Vec<String> {
    let files = fs::read_dir(objects).into_iter().flatten().flatten();
    let files =
        files.filter_map(|file| Some((file.metadata().ok()?.len(), file.file_name().into_string().ok()?)));
    let files = files.filter(|(_, name)| name.ends_with(".cpp")).sorted().rev().collect_vec();
    let total: u64 = files.iter().map(|(bytes, _)| bytes).sum();
    let mut parts = vec![
        (0, String::from("#include \"Vdut.h\"\n#include \"Vdut__Syms.h\"\n"));
        total.div_ceil(PART_BYTES).max(1) as usize
    ];
    for (bytes, name) in files.into_iter().chain([(0, "shim.cpp".into())]) {
        if let Some((size, text)) = parts.iter_mut().min() {
            *size += bytes;
            let line = format!("#include \"{name}\"\n");
            *text += &if bytes > LARGEST_OPTIMISED {
                format!("{STOP_OPTIMISING}{line}{GO_ON_OPTIMISING}")
            } else {
                line
            };
        }
    }
    parts.into_iter().map(|(_, text)| text).collect()
}

/// Runs make on Verilator's rules and ours.
fn make(host: &Native, objects: &Path, arguments: &[String]) -> Result<()> {
    let compiler = host.runner(CXX)?.program;
    let mut make = host.runner(MAKE)?;
    // A make that hangs is found here, within the user's time limit, before the limit is raised.
    make.version()?;
    make.limit = make.limit.max(LEAST_COMPILE_LIMIT);
    fs::write(objects.join("model.mk"), RULES).map_err(Error::writing(objects))?;
    let jobs = format!("-j{}", rayon::current_num_threads());
    let [cxx, link] = ["CXX", "LINK"].map(|role| format!("{role}=\"{}\"", compiler.path.display()));
    let common = ["-f", "model.mk", "OBJCACHE=", &jobs, &cxx, &link];
    make.run(objects, common.into_iter().chain(arguments.iter().map(String::as_str))).map(drop)
}
