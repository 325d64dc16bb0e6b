//! Finding and running outside programs. No shell is ever involved.

use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::process::Process;
use crate::base::{Progress, Result};
use crate::host::programs::{Finished, Program, Tool, ToolError};

/// A program that is ready to run in folders on the disk.
pub struct Runner<'a> {
    pub program: Program,
    /// How long one run may take.
    pub limit: Duration,
    pub progress: &'a dyn Progress,
}

/// The program that the tool's variable names, or else the first of the `names` that is on the PATH.
pub fn locate(tool: &'static Tool, names: [Option<&str>; 2]) -> Result<Option<Program>> {
    let path = match std::env::var_os(tool.variable).filter(|value| !value.is_empty()) {
        Some(value) => Some(which::which(&value).map_err(|_| ToolError::BadOverride { tool, value })?),
        None => names.into_iter().flatten().find_map(|name| which::which(name).ok()),
    };
    Ok(path.map(|path| Program { tool, path: std::path::absolute(&path).unwrap_or(path) }))
}

impl Runner<'_> {
    /// The first line that it prints about its version; `None` if it has no way to say.
    pub fn version(&self) -> Result<Option<String>> {
        let Some(option) = self.program.tool.version else { return Ok(None) };
        let log = self.run(Path::new("."), [option])?;
        Ok(log
            .lines()
            .find(|line| line.contains(|c: char| c.is_ascii_digit()))
            .map(|line| line.trim().into()))
    }

    /// Runs it in `folder` and gives what it printed. It must succeed.
    pub fn run(
        &self,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String> {
        self.attempt(folder, arguments, None)?.log_of(&self.program)
    }

    /// Runs it in `folder`, with standard output going to the file `stdout` if there is one.
    pub fn attempt(
        &self,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
        stdout: Option<File>,
    ) -> Result<Finished> {
        let Program { tool, path } = &self.program;
        let _running = self.progress.start(tool.name, None);
        let mut command = Command::new(path);
        // When we are run from a Makefile, its options and job server are not meant for our own make.
        command.args(arguments).current_dir(folder).stdin(Stdio::null()).env_remove("MAKEFLAGS");
        if folder.is_absolute() {
            // What a killed tool leaves behind then goes with its folder.
            command.env("TMPDIR", folder);
        }
        let cannot_run = |cause| ToolError::CannotRun { path: path.clone(), cause };
        let mut process = Process::start(command, stdout.map(Stdio::from)).map_err(cannot_run)?;
        let ended = process
            .wait(self.limit)
            .map_err(|_| ToolError::TimedOut { path: path.clone(), limit: self.limit })?;
        Ok(Finished { succeeded: ended.map_err(cannot_run)?.success(), log: process.log() })
    }
}
