//! Verilated models.
//!
//! A model is a process of its own, fed through `sim/shim.cpp`, so Verilog that aborts or never settles
//! cannot take us with it.

mod build;

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use itertools::Itertools;

use super::process::{self, Process};
use super::{Native, Scratch};
use crate::base::{Error, Result};
use crate::host::Model;
use crate::host::programs::ToolError;
use crate::logic::{Device, Response, Vectors};

/// How long a model may take over one request.
const USUAL_LIMIT: Duration = Duration::from_secs(20);
/// The most words of input in one request: little enough for any sound model to answer well within the limit.
const REQUEST_WORDS: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("The simulation stopped: {0}")]
    Aborted(String),
    #[error(
        "The simulation gave no answer within the time limit of {} s, so the Verilog may loop for ever. \
         If it is only slow, give it longer with --timeout.",
        .0.as_secs_f64()
    )]
    Hung(Duration),
}

/// A running Verilated model.
pub struct Simulation {
    process: Process,
    scratch: Scratch,
    model: Model,
    /// Whether the next request starts from power-up.
    restarting: bool,
    /// Whether the model has had no vector since it started.
    is_fresh: bool,
    /// How long it may take over one request.
    limit: Duration,
}

impl Device for Simulation {
    fn run(&mut self, inputs: &Vectors) -> Result<Response> {
        self.answer(inputs, inputs.len())
    }

    fn restart(&mut self) -> Result<()> {
        self.restarting = true;
        self.is_fresh = true;
        Ok(())
    }
}

impl Simulation {
    /// If it is `traced`, it can give a waveform.
    pub fn start(host: &Native, model: &Model, traced: bool) -> Result<Self> {
        let scratch = Scratch::with_files(&model.wrapped().files())?;
        let path = build::executable(host, model, &scratch, traced)?;
        let mut command = Command::new(&path);
        command.current_dir(scratch.path()).stdin(Stdio::piped());
        let process = Process::start(command, Some(Stdio::piped()))
            .map_err(|cause| ToolError::CannotRun { path, cause })?;
        let limit = host.time_limit.unwrap_or(USUAL_LIMIT);
        Ok(Self { process, scratch, model: model.clone(), limit, restarting: false, is_fresh: true })
    }

    /// The VCD of the last `shown` of the vectors.
    pub fn waveform(mut self, inputs: &Vectors, shown: usize) -> Result<Vec<u8>> {
        let answered = self.answer(inputs, inputs.len().saturating_sub(shown));
        // What led up to a stop is worth seeing too.
        self.scratch.read("trace.vcd").or_else(|missing| answered.and(Err(missing)))
    }

    fn answer(&mut self, inputs: &Vectors, first_traced: usize) -> Result<Response> {
        if let (true, Some(rest)) = (std::mem::take(&mut self.is_fresh), &self.model.idle_vector) {
            self.answer(&Vectors::of(inputs.width(), [rest]), 1)?;
        }
        let interface = &self.model.interface;
        let mut outputs = Vectors::zeros(interface.output_bits(), inputs.len());
        let mut before_edge = interface.is_clocked().then(|| outputs.clone());
        let count = REQUEST_WORDS.div_ceil(inputs.stride().pow(2));
        for first in (0..inputs.len()).step_by(count) {
            let end = inputs.len().min(first + count);
            let head = [
                end - first,
                first_traced.saturating_sub(first),
                std::mem::take(&mut self.restarting).into(),
            ];
            let words = first * outputs.stride()..end * outputs.stride();
            let mut replies = vec![&mut outputs.words_mut()[words.clone()]];
            replies.extend(before_edge.as_mut().map(|before| &mut before.words_mut()[words]));
            self.exchange(
                head.map(|word| word as u64),
                &inputs.words()[first * inputs.stride()..end * inputs.stride()],
                replies,
            )?;
        }
        Ok(Response { outputs, before_edge })
    }

    /// One request, as `sim/shim.cpp` describes it.
    fn exchange(&mut self, head: [u64; 3], inputs: &[u64], mut replies: Vec<&mut [u64]>) -> Result<()> {
        let limit = self.limit;
        let exchanged = self.process.converse(limit, |to, from| {
            to.write_all(bytemuck::cast_slice(&head))?;
            to.write_all(bytemuck::cast_slice(inputs))?;
            replies.iter_mut().try_for_each(|reply| from.read_exact(bytemuck::cast_slice_mut(reply)))
        });
        match exchanged {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) => {
                let log = self.model.source.in_own_name(&self.process.log());
                let cause = log
                    .lines()
                    .filter(|line| line.contains("%Error") || line.contains("$finish"))
                    .take(1)
                    .join("");
                Err(Error::fault(Stopped::Aborted(if cause.is_empty() {
                    "the model crashed".into()
                } else {
                    cause
                })))
            }
            Err(process::TimedOut) => Err(Error::fault(Stopped::Hung(limit))),
        }
    }
}
