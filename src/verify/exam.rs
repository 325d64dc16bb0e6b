//! A judge's dealings with whatever it is judging.

use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;

use crate::error::{Error, Result};
use crate::logic::{Circuit, Interface, Netlist, Port, Vectors, hex, mask};
use crate::tools::{Report, grouped};

/// The budget of a full verification: any input space up to this size is swept.
pub const THOROUGH: usize = 1 << 21;

/// Anything that answers vectors: a Verilated model, a ROM image, a shell behind a UART.
pub trait Device {
    fn run(&mut self, inputs: &Vectors) -> Result<Vectors>;
}

impl Device for Netlist {
    fn run(&mut self, inputs: &Vectors) -> Result<Vectors> {
        Ok(Self::run(self, inputs))
    }
}

impl<F: FnMut(&Vectors) -> Result<Vectors>> Device for F {
    fn run(&mut self, inputs: &Vectors) -> Result<Vectors> {
        self(inputs)
    }
}

/// Questions a device, knowing only the rules. It ends with [`Error::Fault`] at the first wrong answer.
/// Its last batch is the one worth seeing as a waveform, and each batch for a clocked circuit starts
/// with a reset.
pub type Judge = Rc<dyn Fn(&mut Exam) -> Result<()>>;

/// A circuit, and the judge of anything that claims to be it.
#[derive(Clone)]
pub struct Subject {
    pub circuit: Circuit,
    pub judge: Judge,
}

impl Subject {
    pub fn new(circuit: Circuit, judge: impl Fn(&mut Exam) -> Result<()> + 'static) -> Self {
        Self { circuit, judge: Rc::new(judge) }
    }
}

pub struct Exam<'a> {
    device: &'a mut dyn Device,
    pub interface: &'a Interface,
    /// Roughly how many vectors the device can answer in reasonable time.
    pub budget: usize,
    /// Seeded, so that every run asks the same.
    pub rng: Rng,
    /// Set by the judge if it has tried every case.
    pub exhaustive: bool,
    pub vectors: u64,
    /// What else the judge found.
    pub report: Report,
}

impl<'a> Exam<'a> {
    pub fn new(device: &'a mut dyn Device, interface: &'a Interface, budget: usize) -> Self {
        Self {
            device,
            interface,
            budget,
            rng: Rng::with_seed(110),
            exhaustive: false,
            vectors: 0,
            report: Report::default(),
        }
    }

    pub fn ask(&mut self, inputs: &Vectors) -> Result<Vectors> {
        self.vectors += inputs.len() as u64;
        self.device.run(inputs)
    }

    /// Asks, and has `complaint` look at each vector with its answer in turn.
    pub fn check(
        &mut self,
        inputs: &Vectors,
        complaint: impl FnMut(&[u64], &[u64]) -> Option<String>,
    ) -> Result<()> {
        let outputs = self.ask(inputs)?;
        self.review(inputs, &outputs, complaint)
    }

    /// The second half of [`check`](Self::check).
    pub fn review(
        &mut self,
        inputs: &Vectors,
        outputs: &Vectors,
        mut complaint: impl FnMut(&[u64], &[u64]) -> Option<String>,
    ) -> Result<()> {
        let mut pairs = inputs.iter().zip(outputs.iter()).enumerate();
        let Some((at, words)) = pairs.find_map(|(at, (input, output))| Some((at, complaint(input, output)?)))
        else {
            return Ok(());
        };
        // Ask once more, so that a waveform ends with the wrong answer.
        let first = if self.interface.clocked { 0 } else { at.saturating_sub(1) };
        self.device.run(&Vectors::of(&self.interface.inputs, (first..=at).map(|at| inputs.get(at))))?;
        Err(Error::Fault(words))
    }

    /// Every input of a clockless circuit if the budget allows, else a sample.
    pub fn sweep(&mut self) -> Vectors {
        let (ports, bits) = (&self.interface.inputs, self.interface.input_bits());
        self.exhaustive = bits <= self.budget.ilog2() as usize;
        if self.exhaustive {
            return Vectors::from_numbers(ports, 0..1 << bits);
        }
        Vectors::of(
            ports,
            (0..self.budget).map(|_| ports.iter().flat_map(|port| self.random(port.width)).collect_vec()),
        )
    }

    pub fn random(&mut self, width: usize) -> Vec<u64> {
        (0..width).step_by(64).map(|low| self.rng.u64(..) & mask(width - low)).collect()
    }

    /// Has another judge examine this device through an adapter, and takes over its findings.
    pub fn through(
        &mut self,
        interface: &Interface,
        budget: usize,
        judge: &Judge,
        mut adapter: impl FnMut(&mut Self, &Vectors) -> Result<Vectors>,
    ) -> Result<()> {
        let mut device = |inputs: &Vectors| adapter(self, inputs);
        let mut inner = Exam::new(&mut device, interface, budget);
        let result = judge(&mut inner);
        (self.exhaustive, self.vectors, self.report) = (inner.exhaustive, inner.vectors, inner.report);
        result
    }

    /// A vector for a message: `a_i=3 b_i=0x1f`.
    pub fn describe(ports: &[Port], vector: &[u64]) -> String {
        let value = |(port, words): (&Port, &[u64])| match words {
            [small @ ..10] => format!("{}={small}", port.name),
            _ => format!("{}=0x{}", port.name, hex(words, port.width)),
        };
        Port::split(ports, vector).map(value).join(" ")
    }
}

/// Runs a judge. A wrong answer gives a report that has not passed; only trouble gives an error.
pub fn examine(
    device: &mut dyn Device,
    interface: &Interface,
    budget: usize,
    judge: &Judge,
) -> Result<Report> {
    let mut exam = Exam::new(device, interface, budget);
    let result = judge(&mut exam);
    let Exam { vectors, exhaustive, mut report, .. } = exam;
    let scope = if exhaustive { "exhaustive" } else { "not exhaustive" };
    match result {
        Ok(()) => report.say(format!("PASSED: {} vectors, {scope}.", grouped(vectors))).set("passed", true),
        Err(error) => report.append(Report::failed(error)?),
    };
    report.set("vectors", vectors).set("exhaustive", exhaustive);
    Ok(report)
}

impl Report {
    /// The report of a fault. Any other error stays an error.
    pub(crate) fn failed(error: Error) -> Result<Self> {
        let Error::Fault(words) = error else { return Err(error) };
        let mut report = Self::default();
        report.say(format!("FAILED. {words}")).set("failure", words);
        report.set("passed", false).set("vectors", 0).set("exhaustive", false);
        Ok(report)
    }
}

/// Passes vectors on to a device, and remembers each batch with its answers.
pub struct Recorder<'a> {
    device: &'a mut dyn Device,
    /// Whether to forget all but the last batch.
    forgetful: bool,
    pub batches: Vec<(Vectors, Vectors)>,
}

impl<'a> Recorder<'a> {
    pub fn new(device: &'a mut dyn Device, forgetful: bool) -> Self {
        Self { device, forgetful, batches: Vec::new() }
    }
}

impl Device for Recorder<'_> {
    fn run(&mut self, inputs: &Vectors) -> Result<Vectors> {
        let outputs = self.device.run(inputs)?;
        if self.forgetful {
            self.batches.clear();
        }
        self.batches.push((inputs.clone(), outputs.clone()));
        Ok(outputs)
    }
}

/// Has the judge examine a circuit in software, and gives all that was asked and answered.
pub fn rehearse(Subject { circuit, judge }: &Subject, budget: usize) -> Result<(Vectors, Vectors)> {
    let (interface, mut netlist) = (circuit.interface(), Netlist::new(circuit));
    let mut recorder = Recorder::new(&mut netlist, false);
    judge(&mut Exam::new(&mut recorder, interface, budget))?;
    let (inputs, outputs): (Vec<_>, Vec<_>) = recorder.batches.into_iter().unzip();
    let join =
        |ports: &[Port], batches: Vec<Vectors>| Vectors::of(ports, batches.iter().flat_map(Vectors::iter));
    Ok((join(&interface.inputs, inputs), join(&interface.outputs, outputs)))
}
