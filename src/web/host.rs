//! The host of one job in a browser: files in memory, and a page to tell.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use itertools::Itertools;

use crate::base::{Meter, Progress, Remark, Result};
use crate::formats::Files;
use crate::host::programs::{Finished, Job, Program, Tool};
use crate::host::{Deadline, Host, InMemory, Model};
use crate::logic::{Device, Vectors};

/// Tells the page some text of a kind, at once.
pub type Tell = fn(&str, &str);

pub struct PageHost {
    memory: InMemory,
    tell: Tell,
    remarks: Mutex<Vec<Remark>>,
}

struct PageMeter {
    what: String,
    steps: Option<u64>,
    done: AtomicU64,
    tell: Tell,
}

impl PageHost {
    pub fn new(files: Files, tell: Tell) -> Self {
        Self { memory: InMemory(files), tell, remarks: Mutex::default() }
    }

    pub fn files(&self) -> &Files {
        &self.memory.0
    }

    pub fn remarks(&self) -> Vec<String> {
        self.remarks
            .lock()
            .expect("noting a remark cannot panic")
            .iter()
            .map(Remark::to_string)
            .unique()
            .collect()
    }

    /// Tells the command that does the same job, and gives it. The page shows it if the browser cannot finish.
    pub fn name_command(&self, words: &[&str]) -> String {
        let command = format!("ludogate {}", shlex::try_join(words.iter().copied()).unwrap_or_default());
        (self.tell)("command", &command);
        command
    }
}

impl Progress for PageHost {
    fn start(&self, what: &str, steps: Option<u64>) -> Box<dyn Meter> {
        (self.tell)("progress", what);
        Box::new(PageMeter { what: what.into(), steps, done: AtomicU64::new(0), tell: self.tell })
    }
}

impl Meter for PageMeter {
    fn advance(&self, steps: u64) {
        let before = self.done.fetch_add(steps, Ordering::Relaxed);
        let percent =
            |done: u64| done.saturating_mul(100).checked_div(self.steps?).map(|percent| percent.min(100));
        if let Some(reached) = percent(before + steps).filter(|&reached| Some(reached) != percent(before)) {
            self.status(format!("{reached} %"));
        }
    }

    fn status(&self, text: String) {
        (self.tell)("progress", &format!("{}: {text}", self.what));
    }
}

impl Host for PageHost {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.memory.read(path)
    }

    fn has_file(&self, path: &Path) -> bool {
        self.memory.has_file(path)
    }

    fn remark(&self, remark: Remark) {
        self.remarks.lock().expect("noting a remark cannot panic").push(remark);
    }

    fn deadline(&self, usual: Duration) -> Deadline {
        self.memory.deadline(usual)
    }

    fn locate(&self, tool: &'static Tool, names: [Option<&str>; 2]) -> Result<Option<Program>> {
        self.memory.locate(tool, names)
    }

    fn run(&self, job: &Job, files: &mut Files) -> Result<Finished> {
        self.memory.run(job, files)
    }

    fn simulate(&self, model: &Model) -> Result<Box<dyn Device>> {
        self.memory.simulate(model)
    }

    fn waveform(&self, model: &Model, inputs: &Vectors, shown: usize) -> Result<Vec<u8>> {
        self.memory.waveform(model, inputs, shown)
    }
}
