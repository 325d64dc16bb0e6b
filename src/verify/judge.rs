//! From what a target has read back to a verdict. A verdict starts as undecided, and only evidence moves it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::bench::Bench;
use super::proof::{self, Proof, Refutation};
use super::simulate::{Simulated, VECTORS_SHOWN, simulate};
use super::{
    Checker, Coverage, Fault, Judgement, Netlist, THOROUGH, Task, Unproved, Verdict, confirm_reading,
};
use crate::base::{Error, Outcome, Report, Result, invalid};
use crate::hdl::{Clock, Depth, Module};
use crate::host::{Host, Model};
use crate::logic::{Device, Edges, Graph, Interface, Vectors};
use crate::prover::after_steps;
use crate::spec::Spec;

/// A clocked board is proved, and simulated for only about so many gate evaluations.
const CLOCKED_WORK: usize = 1 << 27;
/// GALs are proved each time that they are made, so the simulation beside that is short.
const MOST_CYCLES_FROM_FUSES: usize = 1 << 16;
/// A longer counter-example is not put to Verilator as well.
const LONGEST_CONFIRMED: usize = 1 << 20;

/// Once simulation has found a fault, the prover gets so many more steps to find a shorter run.
const GRACE_STEPS: u64 = 1 << 15;

/// The device under test.
pub struct Dut {
    pub form: Form,
    pub task: Task,
    /// What reading it back has shown.
    pub findings: Report,
    /// A fault that is told only if all answers are right.
    pub lesser_fault: Option<Error>,
    /// The files behind it that are not as ludogate made them. A sample could miss what was changed, so it cannot pass them.
    pub edited: Vec<String>,
    /// What keeps it from passing even if it is right, with the way out.
    pub doubt: Option<String>,
    /// For a shell, the design within it, with its specification.
    pub core: Option<(Graph, Spec)>,
}

pub enum Form {
    /// It is simulated in Verilator, and proved as the language defines it.
    Verilog(Box<Model>),
    /// A shell with block RAM or several clocks. Verilator alone reads it, with every register and RAM at 0 as an FPGA loads them.
    SimulatedShell(Box<Model>),
    Board(Box<Bench>),
    /// Gates and registers that have been rebuilt from fuses.
    Gates(Box<Netlist>),
    /// Anything that has no state, such as ROM images.
    Device(Box<dyn Device>),
}

/// All that has been learned of a device.
struct Evidence {
    simulated: Simulated,
    /// `Err` says why it could not be read as gates.
    proof: std::result::Result<Proof, String>,
    waveform: Option<Vec<u8>>,
}

impl Dut {
    pub fn new(form: Form, task: Task) -> Self {
        Self {
            form,
            task,
            findings: Report::default(),
            lesser_fault: None,
            edited: Vec::new(),
            doubt: None,
            core: None,
        }
    }
}

/// Simulates and proves a device. A wrong answer is a verdict of FAILED; `Err` is only for bad input or a failed tool.
pub fn judge(host: &dyn Host, dut: Dut, with_waveform: bool) -> Result<Judgement> {
    let Dut { form, task, mut findings, lesser_fault, edited, doubt, core } = dut;
    let _working = host.start("checking", None);
    let Evidence { simulated, proof, waveform } = match (form, &task) {
        (Form::Verilog(model), _) => examine_verilog(host, *model, &task, with_waveform)?,
        (Form::SimulatedShell(model), _) => {
            let simulated = simulate(&mut *host.simulate(&model)?, &task, THOROUGH);
            Evidence { simulated, proof: Ok(Proof::Impossible), waveform: None }
        }
        (Form::Board(bench), Task::Meet(spec)) => examine_board(host, &bench, spec, with_waveform)?,
        (Form::Device(_) | Form::Gates(_), _) if with_waveform => {
            return Err(invalid!("this level has no waveform; use --level rtl or wiring with --vcd"));
        }
        (Form::Device(mut device), _) => {
            let simulated = simulate(&mut *device, &task, THOROUGH);
            Evidence { proof: Ok(by_exhaustion(&simulated)), simulated, waveform: None }
        }
        (Form::Gates(netlist), Task::Meet(spec)) => {
            let (simulated, proof) = examine_gates(host, &netlist, spec, MOST_CYCLES_FROM_FUSES)?;
            Evidence { simulated, proof: Ok(proof), waveform: None }
        }
        (Form::Board(_) | Form::Gates(_), _) => unreachable!("chips have no shell"),
    };
    let Simulated { coverage, vectors, findings: seen, frame, .. } = simulated;
    findings.append(seen);
    let is_exhaustive = matches!(coverage, Ok(Coverage::Exhaustive));
    let mut trace = None;
    let verdict = match (proof, coverage, lesser_fault) {
        (Ok(Proof::Refuted(refutation)), ..) => {
            trace = refutation.trace;
            Verdict::of(refutation.fault)?
        }
        (_, Err(error), _) | (.., Some(error)) => Verdict::of(error)?,
        (Err(unread), ..) => Verdict::Undecided(format!(
            "Simulation found nothing wrong, but latches, x and z cannot be ruled out, since {unread}."
        )),
        (Ok(proof), ..) => without_fault(host, proof, &task, &edited, core)?,
    };
    let verdict = doubt.filter(|_| verdict.outcome() == Outcome::Passed).map_or(verdict, Verdict::Undecided);
    Ok(Judgement { verdict, vectors, is_exhaustive, findings, trace, waveform, frame })
}

/// The verdict on a device in which nothing wrong has been found.
fn without_fault(
    host: &dyn Host,
    proof: Proof,
    task: &Task,
    edited: &[String],
    core: Option<(Graph, Spec)>,
) -> Result<Verdict> {
    let unproved = match (proof, task) {
        (Proof::Holds, _) => return Ok(Verdict::Proved),
        (Proof::Refuted(refutation), _) => return Verdict::of(refutation.fault),
        (Proof::Open(limit), _) => {
            let seconds = limit.as_secs_f64();
            return Ok(Verdict::Undecided(format!(
                "Nothing wrong was found, but the proof ran out of time after {seconds} s. Give it longer with --timeout, or check a design with narrower data or shorter counters."
            )));
        }
        (Proof::Impossible, Task::Meet(spec)) if spec.interaction().is_some() => Unproved::UnreachableInputs,
        (Proof::Impossible, Task::Meet(_)) => {
            return Ok(Verdict::Undecided(
                "A sample found nothing wrong, but there are too many inputs to try all, and a closure cannot be proved against. Check a narrower circuit.".into(),
            ));
        }
        (Proof::Impossible, _) => Unproved::Shell,
    };
    if !edited.is_empty() {
        let (part, way_out) = match unproved {
            Unproved::Shell => ("a shell", "Write the folder again, or use --io pins, which is proved"),
            Unproved::UnreachableInputs => {
                ("the inputs that cannot arise", "Write the folder again, or make it with --cover reachable")
            }
        };
        let files = edited.join(", ");
        return Ok(Verdict::Undecided(format!(
            "Nothing wrong was found, but {part} can only be tested, and a test may miss what was changed in {files}. {way_out}."
        )));
    }
    let Some((graph, spec)) = core else { return Ok(Verdict::Tested(unproved)) };
    let netlist = Netlist::of_graph(graph).sampled(Edges::InEveryVector);
    let proof = proof::prove(host, &spec, &netlist, &|| false)?;
    Ok(match without_fault(host, proof, &Task::Meet(spec), &[], None)? {
        Verdict::Proved | Verdict::Tested(_) => Verdict::Tested(unproved),
        other => other,
    })
}

/// What a simulation amounts to, of a device that is known to have no state.
fn by_exhaustion(simulated: &Simulated) -> Proof {
    if matches!(simulated.coverage, Ok(Coverage::Exhaustive)) { Proof::Holds } else { Proof::Impossible }
}

/// The specification and the netlist, both with pulses between the edges if either can tell those.
fn sampled(spec: &Spec, netlist: &Netlist) -> (Spec, Netlist) {
    if netlist.graph.has_controls() || spec.reference().is_some_and(|reference| reference.pulsed.is_some()) {
        (spec.with_idle_input(), netlist.sampled(Edges::UnlessIdle))
    } else {
        (spec.clone(), netlist.clone())
    }
}

/// Says so if only one of a specification and a netlist has an asynchronous reset.
fn explain_reset(proof: Proof, spec: &Spec, netlist: &Netlist) -> Proof {
    let Proof::Refuted(mut refutation) = proof else { return proof };
    let is_asked = spec.reference().is_some_and(|reference| reference.pulsed.is_some());
    let own = netlist.graph.registers.iter().position(|register| register.controls().next().is_some());
    let cause = refutation.fault;
    refutation.fault = match own.and_then(|index| netlist.storage.get(index)) {
        Some(storage) if !is_asked => Fault::BecauseAsynchronous { cause, site: storage.site.clone() }.into(),
        None if is_asked => Fault::BecauseSynchronous(cause).into(),
        _ => cause,
    };
    Proof::Refuted(refutation)
}

/// How many vectors a netlist gets in our own simulator.
fn own_budget(spec: &Spec, netlist: &Netlist) -> usize {
    if spec.interface.is_clocked() {
        (CLOCKED_WORK / netlist.graph.nodes().len()).clamp(1 << 12, THOROUGH)
    } else {
        THOROUGH
    }
}

/// If it has a clock, it is proved, and simulated for about `most_cycles` at most.
fn examine_gates(
    host: &dyn Host,
    own: &Netlist,
    asked: &Spec,
    most_cycles: usize,
) -> Result<(Simulated, Proof)> {
    let (spec, netlist) = sampled(asked, own);
    let is_clocked = spec.interface.is_clocked();
    let budget = own_budget(&spec, &netlist).min(if is_clocked { most_cycles } else { THOROUGH });
    let mut device = netlist.start(&spec.interface, Checker::sweeps(&spec, THOROUGH));
    let simulated = simulate(&mut device, &Task::Meet(spec.clone()), budget);
    let proof = match simulated.coverage {
        Ok(Coverage::Exhaustive) | Err(_) if !is_clocked => by_exhaustion(&simulated),
        _ => explain_reset(proof::by_miter(host, &spec, &netlist, &|| false)?, asked, own),
    };
    Ok((simulated, proof))
}

fn examine_board(host: &dyn Host, bench: &Bench, spec: &Spec, with_waveform: bool) -> Result<Evidence> {
    let (simulated, proof) = examine_gates(host, &bench.netlist, spec, THOROUGH)?;
    let trail = if let Proof::Refuted(refutation) = &proof { &refutation.inputs } else { &simulated.trail };
    let waveform = (with_waveform && !trail.is_empty())
        .then(|| bench.waveform(host, trail, VECTORS_SHOWN))
        .transpose()?;
    Ok(Evidence { simulated, proof: Ok(proof), waveform })
}

/// The module of a model with its ports in the order that is expected, or else why it cannot be read.
fn read(model: &Model, depth: Depth) -> Result<std::result::Result<Module, String>> {
    let Model { source, top, interface, .. } = model;
    let module = match source.module(Some(top), Clock::Expected(interface.clock.as_deref()), depth) {
        Ok(module) => module,
        Err(refusal) => return Ok(Err(refusal.to_string())),
    };
    let ordered = module.ordered_as(interface).ok_or_else(|| {
        let [needed, found] = [interface, &module.interface].map(Interface::declarations);
        invalid!("the module {top} in {} has other ports than it should.\n  it needs: {needed}\n  it has:   {found}", source.origin)
    });
    ordered.map(Ok)
}

fn examine_verilog(host: &dyn Host, mut model: Model, task: &Task, with_waveform: bool) -> Result<Evidence> {
    // A shell is never proved, so only its flaws are of use.
    let module = read(&model, if matches!(task, Task::Meet(_)) { Depth::Full } else { Depth::Outline })?;
    if let Ok(module) = &module {
        model.source = model.source.without(&module.unused);
    }
    let flaws = module.as_ref().map(|module| module.flaws.clone()).unwrap_or_default();
    if !flaws.is_empty() && !with_waveform {
        return Err(Fault::Flaws(flaws).into());
    }
    let (mut simulated, mut proof) = match (module, task) {
        (Ok(module), Task::Meet(spec)) if flaws.is_empty() => {
            let (simulated, proof) = simulate_and_prove(host, &mut model, module, spec)?;
            (simulated, Ok(proof))
        }
        (module, _) => {
            // If neither can read it, our own reason is the plainer one, so it comes first.
            let mut simulation = host.simulate(&model).map_err(|error| match &module {
                Err(unread) => error.after(unread),
                Ok(_) => error,
            })?;
            (simulate(&mut *simulation, task, THOROUGH), module.map(|_| Proof::Impossible))
        }
    };
    if !flaws.is_empty() {
        simulated.coverage = Err(Fault::Flaws(flaws).into());
    }
    if let Ok(Proof::Refuted(refutation)) = &mut proof {
        simulated.trail = std::mem::replace(&mut refutation.inputs, Vectors::new(1));
    }
    let is_drawn = with_waveform && !simulated.trail.is_empty();
    let waveform = is_drawn.then(|| host.waveform(&model, &simulated.trail, simulated.shown)).transpose()?;
    Ok(Evidence { simulated, proof, waveform })
}

/// Verilator and the prover, each on a thread of its own. Verilator cannot be trusted with a z, so a module with pads is simulated
/// as we read it, and Icarus Verilog confirms that reading.
fn simulate_and_prove(
    host: &dyn Host,
    model: &mut Model,
    mut module: Module,
    asked: &Spec,
) -> Result<(Simulated, Proof)> {
    let has_pads = asked.interface.has_pads();
    if has_pads {
        confirm_reading(&module, &model.source, host).map_err(|error| error.at(&model.source.origin))?;
    }
    if let Some(reference) = asked.reference().filter(|reference| reference.reset.is_none()) {
        // Registers are matched more easily if they start as the reference's do.
        module.start_as_after_reset();
        if reference.assumes_zeros {
            module.start_never_set_at_zero();
        }
    }
    let own = Netlist::of_module(&module);
    let (spec, netlist) = sampled(asked, &own);
    if spec.interface != asked.interface {
        model.allow_pulses(&module.interface);
    }
    let (has_failed, grace_is_over) = (AtomicBool::new(false), after_steps(GRACE_STEPS));
    let is_cancelled = || has_failed.load(Ordering::Relaxed) && grace_is_over();
    let (mut simulation, simulated, proof) = thread::scope(|scope| -> Result<_> {
        let prover = scope.spawn(|| proof::prove(host, &spec, &netlist, &is_cancelled));
        let mut simulation: Box<dyn Device> =
            if has_pads { Box::new(netlist.start(&spec.interface, false)) } else { host.simulate(model)? };
        let budget = if has_pads { own_budget(&spec, &netlist) } else { THOROUGH };
        let simulated = simulate(&mut *simulation, &Task::Meet(spec.clone()), budget);
        has_failed.store(simulated.coverage.is_err(), Ordering::Relaxed);
        let proof = prover.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((simulation, simulated, proof?))
    })?;
    let proof = match proof {
        Proof::Refuted(refutation) if simulated.coverage.is_ok() => {
            Proof::Refuted(Box::new(confirmed(*refutation, &spec, &mut *simulation)))
        }
        other => other,
    };
    Ok((simulated, explain_reset(proof, asked, &own)))
}

/// Puts to Verilator a counter-example that its own vectors have missed. It has no x, and starts all registers at 0.
fn confirmed(refutation: Refutation, spec: &Spec, simulation: &mut dyn Device) -> Refutation {
    if refutation.needs_bad_start || refutation.inputs.len() > LONGEST_CONFIRMED {
        return refutation;
    }
    let mut checker = Checker::new(spec, simulation, 1);
    let is_confirmed = checker.restart().and_then(|()| checker.check(&refutation.inputs)).is_err();
    let fault = if is_confirmed { Fault::Refuted(refutation.fault).into() } else { refutation.fault };
    Refutation { fault, ..refutation }
}
