//! A host that has files in memory, and nothing else: no programs, no clock and no one to tell.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use super::programs::{Finished, Job, Program, Tool, ToolError, VERILATOR};
use super::{Deadline, Host, Model};
use crate::base::{Error, Meter, Progress, Remark, Result, Silent};
use crate::formats::Files;
use crate::logic::{Device, Vectors};
use crate::prover::after_steps;

/// With no clock, a time limit is counted in the prover's steps.
const STEPS_IN_A_SECOND: u64 = 1 << 14;

#[derive(Default)]
pub struct InMemory(pub Files);

impl Progress for InMemory {
    fn start(&self, _what: &str, _steps: Option<u64>) -> Box<dyn Meter> {
        Box::new(Silent)
    }
}

impl Host for InMemory {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.0.get(&*path.to_string_lossy()).cloned();
        bytes.ok_or_else(|| Error::reading(path)(ErrorKind::NotFound.into()))
    }

    fn has_file(&self, path: &Path) -> bool {
        self.0.contains_key(&*path.to_string_lossy())
    }

    fn remark(&self, _remark: Remark) {}

    fn deadline(&self, usual: Duration) -> Deadline {
        Deadline { limit: usual, has_passed: Box::new(after_steps(usual.as_secs() * STEPS_IN_A_SECOND)) }
    }

    fn locate(&self, _tool: &'static Tool, _names: [Option<&str>; 2]) -> Result<Option<Program>> {
        Ok(None)
    }

    fn run(&self, job: &Job, _files: &mut Files) -> Result<Finished> {
        Err(ToolError::Missing(job.program.tool).into())
    }

    fn simulate(&self, _model: &Model) -> Result<Box<dyn Device>> {
        Err(ToolError::Missing(VERILATOR).into())
    }

    fn waveform(&self, _model: &Model, _inputs: &Vectors, _shown: usize) -> Result<Vec<u8>> {
        Err(ToolError::Missing(VERILATOR).into())
    }
}
