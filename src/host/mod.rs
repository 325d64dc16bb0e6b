//! All that the compiler asks of the world: users' files, outside programs, a clock, and someone to tell.
//!
//! The compiler is pure, and gets these from a [`Host`]. The files beside this one say what each outside program is
//! given and how its answer is read, as files in memory.

pub mod icarus;
mod memory;
mod model;
pub mod programs;
pub mod source;
mod workspace;
pub mod yosys;

use std::path::Path;
use std::time::Duration;

pub use memory::InMemory;
pub use model::{Model, WRAPPER};
pub use workspace::Workspace;

use crate::base::text::users_text;
use crate::base::{Progress, Remark, Result};
use crate::formats::Files;
use crate::logic::{Device, Vectors};
use programs::{Finished, Job, Program, Tool, ToolError};

pub trait Host: Progress {
    /// The bytes of a user's file.
    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    fn has_file(&self, path: &Path) -> bool;

    /// Tells the user something beside the result. A remark that is made twice is shown once.
    fn remark(&self, remark: Remark);

    /// Starts the time limit that the user has set, or else the `usual` one.
    fn deadline(&self, usual: Duration) -> Deadline;

    /// The program that the user has chosen for a tool, or else the first of these `names` that is installed.
    fn locate(&self, tool: &'static Tool, names: [Option<&str>; 2]) -> Result<Option<Program>>;

    /// Runs an outside program on `files`, and adds to them those that it writes.
    fn run(&self, job: &Job, files: &mut Files) -> Result<Finished>;

    /// Starts Verilator's simulation of a model.
    fn simulate(&self, model: &Model) -> Result<Box<dyn Device>>;

    /// Simulates a model on the `inputs`, and gives the VCD of the last `shown` of them.
    fn waveform(&self, model: &Model, inputs: &Vectors, shown: usize) -> Result<Vec<u8>>;
}

pub struct Deadline {
    pub limit: Duration,
    pub has_passed: Box<dyn Fn() -> bool + Sync>,
}

impl dyn Host + '_ {
    pub fn read_text(&self, path: &Path) -> Result<String> {
        self.parse(path, |text| Ok(text.into()))
    }

    /// Reads a text file and parses it, naming the file in any complaint.
    pub fn parse<T>(&self, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        users_text(&self.read(path)?).and_then(|text| parse(&text)).map_err(|error| error.at(path.display()))
    }

    pub fn note(&self, text: impl Into<String>) {
        self.remark(Remark::Note(text.into()));
    }

    pub fn warn(&self, text: impl Into<String>) {
        self.remark(Remark::Warning(text.into()));
    }

    pub fn find(&self, tool: &'static Tool) -> Result<Program> {
        Ok(self.find_if_installed(tool)?.ok_or(ToolError::Missing(tool))?)
    }

    pub fn find_if_installed(&self, tool: &'static Tool) -> Result<Option<Program>> {
        self.locate(tool, [Some(tool.name), tool.alias])
    }

    /// The build of a tool that goes with `partner`: YoWASP's tools are released together and need each other.
    pub fn find_beside(&self, tool: &'static Tool, partner: &Program) -> Result<Program> {
        let is_yowasp =
            partner.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"yowasp-"));
        let preferred = if is_yowasp { self.locate(tool, [tool.alias, None])? } else { None };
        preferred.map_or_else(|| self.find(tool), Ok)
    }
}
