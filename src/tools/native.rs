//! The computer that the program runs on, as the compiler's host.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Scratch;
use super::program::{Runner, locate};
use super::verilator::Simulation;
use crate::base::{Error, Meter, Progress, Remark, Report, Result, Silent, require};
use crate::formats::Files;
use crate::host::programs::{Finished, Job, Program, Tool, USUAL_LIMIT};
use crate::host::{Deadline, Host, Model};
use crate::logic::{Device, Vectors};

/// No file that we read has a reason to be larger.
const LARGEST_FILE: u64 = 512 << 20;

pub struct Native {
    /// The limit that the user has set, for every proof and every outside program.
    pub time_limit: Option<Duration>,
    pub progress: Box<dyn Progress>,
    pub remarks: Mutex<Vec<Remark>>,
}

/// With the usual time limits, and showing no progress.
impl Default for Native {
    fn default() -> Self {
        Self { time_limit: None, progress: Box::new(Silent), remarks: Mutex::default() }
    }
}

impl Native {
    /// Adds to a report all that has been remarked.
    pub fn with_remarks(self, mut report: Report) -> Report {
        report.remark(self.remarks.into_inner().expect("adding a remark does not panic"));
        report
    }

    pub fn runner(&self, tool: &'static Tool) -> Result<Runner<'_>> {
        let program = <dyn Host>::find(self, tool)?;
        Ok(Runner { program, limit: self.time_limit.unwrap_or(USUAL_LIMIT), progress: self })
    }
}

impl Progress for Native {
    fn start(&self, what: &str, steps: Option<u64>) -> Box<dyn Meter> {
        self.progress.start(what, steps)
    }
}

impl Host for Native {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let file = File::open(path).map_err(Error::reading(path))?;
        let size = file.metadata().map_err(Error::reading(path))?.len();
        let mut bytes = Vec::new();
        if size <= LARGEST_FILE {
            bytes.reserve_exact(size as usize);
            // A pipe has no size until it has been read.
            file.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
        }
        require!(
            size.max(bytes.len() as u64) <= LARGEST_FILE,
            "{} is over the limit of 512 MiB",
            path.display()
        );
        Ok(bytes)
    }

    fn has_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn remark(&self, remark: Remark) {
        self.remarks.lock().expect("adding a remark does not panic").push(remark);
    }

    fn deadline(&self, usual: Duration) -> Deadline {
        let limit = self.time_limit.unwrap_or(usual);
        let end = Instant::now() + limit;
        Deadline { limit, has_passed: Box::new(move || Instant::now() >= end) }
    }

    fn locate(&self, tool: &'static Tool, names: [Option<&str>; 2]) -> Result<Option<Program>> {
        locate(tool, names)
    }

    fn run(&self, job: &Job, files: &mut Files) -> Result<Finished> {
        let limit = self.time_limit.unwrap_or(job.usual_limit);
        let runner = Runner { program: job.program.clone(), limit, progress: self };
        if let Some(folder) = job.folder {
            return runner.attempt(folder, &job.arguments, None);
        }
        let scratch = Scratch::with_files(files)?;
        let stdout = job.stdout.map(|name| scratch.create(name)).transpose()?;
        let finished = runner.attempt(scratch.path(), &job.arguments, stdout)?;
        files.extend(scratch.files()?);
        Ok(finished)
    }

    fn simulate(&self, model: &Model) -> Result<Box<dyn Device>> {
        Ok(Box::new(Simulation::start(self, model, false)?))
    }

    fn waveform(&self, model: &Model, inputs: &Vectors, shown: usize) -> Result<Vec<u8>> {
        Simulation::start(self, model, true)?.waveform(inputs, shown)
    }
}
