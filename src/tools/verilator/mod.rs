//! Verilated models.
//!
//! A model is a process of its own, fed through `sim/shim.cpp`, so Verilog that aborts or never settles
//! cannot take us with it.

mod build;
mod wrapper;

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use itertools::Itertools;

use super::Scratch;
use super::process::{self, Process};
use super::program::ToolError;
use super::source::Source;
use crate::base::{Error, Remark, Result};
use crate::logic::{Interface, Port, Response, Vectors, bits};
pub use wrapper::WRAPPER;

/// How long a model may take over one request.
const USUAL_LIMIT: Duration = Duration::from_secs(20);
/// The most words of input in one request: little enough for any sound model to answer well within the limit.
const REQUEST_WORDS: usize = 1 << 16;

/// A clockless model with more inputs will be given millions of vectors.
const MOST_INPUTS_UNOPTIMISED: usize = 20;

/// Verilog to simulate.
#[derive(Clone)]
pub struct Model {
    pub source: Source,
    pub top: String,
    pub interface: Interface,
    /// Whether it will run for so long that it pays to optimise its C++.
    pub optimised: bool,
    /// If its vectors have one more bit, which keeps the clock low: such a vector in which no reset is active. It is
    /// applied first, since a simulator acts on a reset only when that becomes active.
    rest: Option<Vec<u64>>,
}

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

/// A model at work.
pub struct Simulation {
    process: Process,
    scratch: Scratch,
    model: Model,
    /// Whether the next request starts from power-up.
    restarting: bool,
    /// Whether the model has had no vector since it started.
    is_fresh: bool,
    pub remarks: Vec<Remark>,
}

impl Model {
    pub fn new(source: Source, top: &str, interface: &Interface) -> Self {
        let optimised = !interface.is_clocked() && interface.input_bits() > MOST_INPUTS_UNOPTIMISED;
        Self { source, top: top.into(), interface: interface.clone(), optimised, rest: None }
    }

    /// Has it take vectors with [an idle input](crate::logic::Edges::UnlessIdle). `own` are its ports, with their resets.
    pub fn allow_pulses(&mut self, own: &Interface) {
        let levels = Port::bits(&own.inputs).map(|(port, _)| port.reset.is_some_and(|reset| !reset.active));
        self.rest = Some(bits::pack(levels.chain([true])));
    }

    fn input_bits(&self) -> usize {
        self.interface.input_bits() + usize::from(self.rest.is_some())
    }

    pub fn start(&self) -> Result<Simulation> {
        self.launch(false)
    }

    /// The VCD of the last `shown` of the vectors.
    pub fn waveform(&self, inputs: &Vectors, shown: usize) -> Result<Vec<u8>> {
        let mut simulation = self.launch(true)?;
        let answered = simulation.answer(inputs, inputs.len().saturating_sub(shown));
        // What led up to a stop is worth seeing too.
        simulation.scratch.read("trace.vcd").or_else(|missing| answered.and(Err(missing)))
    }

    fn launch(&self, traced: bool) -> Result<Simulation> {
        let scratch = Scratch::new()?;
        self.wrapped().install(&scratch)?;
        let mut remarks = Vec::new();
        let path = build::executable(self, &scratch, traced, &mut remarks)?;
        let mut command = Command::new(&path);
        command.current_dir(scratch.path()).stdin(Stdio::piped());
        let process = Process::start(command, Some(Stdio::piped()))
            .map_err(|cause| ToolError::CannotRun { path, cause })?;
        Ok(Simulation { process, scratch, model: self.clone(), restarting: false, is_fresh: true, remarks })
    }
}

impl Simulation {
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn run(&mut self, inputs: &Vectors) -> Result<Response> {
        self.answer(inputs, inputs.len())
    }

    /// Has the next vectors meet the model as it is at power-up.
    pub fn restart(&mut self) {
        self.restarting = true;
        self.is_fresh = true;
    }

    fn answer(&mut self, inputs: &Vectors, first_traced: usize) -> Result<Response> {
        if let (true, Some(rest)) = (std::mem::take(&mut self.is_fresh), &self.model.rest) {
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
        let limit = process::time_limit(USUAL_LIMIT);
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
