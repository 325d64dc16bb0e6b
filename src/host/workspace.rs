//! Files in memory on which outside programs work in turn.

use super::Host;
use super::programs::{Finished, Job, Program, ToolError};
use crate::base::Result;
use crate::formats::Files;

#[derive(Clone)]
pub struct Workspace<'a> {
    pub host: &'a dyn Host,
    pub files: Files,
}

impl<'a> Workspace<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, files: Files::new() }
    }

    pub fn write(&mut self, name: &str, content: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), content.into());
    }

    /// A file that a program should have written.
    pub fn read(&self, name: &str) -> Result<&[u8]> {
        Ok(self.files.get(name).ok_or_else(|| ToolError::NoOutput(name.into()))?)
    }

    pub fn read_text(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(self.read(name)?).into())
    }

    /// Runs a program that must succeed, and gives what it printed.
    pub fn run(
        &mut self,
        program: &Program,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<String> {
        self.attempt(&program.job(arguments))?.log_of(program)
    }

    /// Runs a program, and leaves it to the caller to explain a failure.
    pub fn attempt(&mut self, job: &Job) -> Result<Finished> {
        self.host.run(job, &mut self.files)
    }
}
