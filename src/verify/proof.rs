//! Proving a netlist against a specification, or finding the shortest run on which it is wrong.
//!
//! Where the inputs are few, trying them all is the proof. Otherwise the prover is asked about a miter.

use std::time::Duration;

use itertools::Itertools;

use super::trace::Trace;
use super::{Checker, Coverage, Fault, Netlist, THOROUGH, miter};
use crate::base::{Error, Result};
use crate::hdl::Site;
use crate::host::{Deadline, Host};
use crate::logic::{Edges, Graph, Literal, Vectors, bits};
use crate::prover::{self, Decision, Stop};
use crate::spec::Spec;

const USUAL_LIMIT: Duration = Duration::from_secs(60);
/// How long a fault is usually held up by the search for a shorter run.
const SHORTENING_LIMIT: Duration = Duration::from_secs(10);
/// A longer run has come from a long simulation, and a solver would not get to its end.
const LONGEST_SHORTENED: usize = 1 << 12;

pub enum Proof {
    Holds,
    Refuted(Box<Refutation>),
    /// The time ran out.
    Open(Duration),
    /// The specification has too many inputs to try all, and no form that a prover can read.
    Impossible,
}

pub struct Refutation {
    /// From power-up. The answer to the last is wrong.
    pub inputs: Vectors,
    pub fault: Error,
    pub trace: Option<Trace>,
    /// Whether the fault depends on the values with which registers power up.
    pub needs_bad_start: bool,
}

/// A run, and the values with which the netlist's unset registers come up.
struct Run {
    inputs: Vectors,
    start: Vec<bool>,
}

/// Proves by a sweep if the inputs are few, and else by a miter. The netlist has no asynchronous controls, and has the specification's ports.
/// It gives up at the time limit, or once it `is_cancelled`.
pub fn prove(host: &dyn Host, spec: &Spec, netlist: &Netlist, is_cancelled: Stop) -> Result<Proof> {
    let sweeps = Checker::sweeps(spec, THOROUGH);
    if !sweeps {
        match by_miter(host, spec, netlist, is_cancelled)? {
            Proof::Impossible => {}
            proof => return Ok(proof),
        }
    }
    let mut device = netlist.start(&spec.interface, sweeps);
    let mut checker = Checker::new(spec, &mut device, THOROUGH);
    match checker.run() {
        Ok(Coverage::Exhaustive) => Ok(Proof::Holds),
        Ok(Coverage::Sampled) => Ok(Proof::Impossible),
        Err(fault @ Error::Fault(_)) => Ok(Proof::Refuted(Box::new(Refutation {
            inputs: checker.trail,
            fault,
            trace: None,
            needs_bad_start: false,
        }))),
        Err(other) => Err(other),
    }
}

pub fn by_miter(host: &dyn Host, spec: &Spec, netlist: &Netlist, is_cancelled: Stop) -> Result<Proof> {
    let Some(plain) = miter::plain(spec, &netlist.graph) else { return Ok(Proof::Impossible) };
    let Deadline { limit, has_passed } = host.deadline(USUAL_LIMIT);
    let stop = || has_passed() || is_cancelled();
    let unset = netlist.unset();
    let width = spec.interface.input_bits();
    let any_start = miter::from_any_start(&plain, &unset);
    let split = |run: Vectors| Run {
        start: (width..run.width()).map(|place| bits::bit(run.get(0), place)).collect(),
        inputs: run.field(0, width),
    };
    let usual = |inputs: Vectors| Run {
        inputs,
        start: unset.iter().map(|&index| netlist.graph.registers[index].initial).collect(),
    };
    let mut run = match prover::decide(&plain, &stop) {
        Decision::Open if unset.is_empty() || is_cancelled() => return Ok(Proof::Open(limit)),
        // A fault that needs another start may yet be easy to find.
        Decision::Open => match prover::random_runs(&any_start.to_gates()) {
            Decision::Refuted(run) => split(run),
            Decision::Holds | Decision::Open => return Ok(Proof::Open(limit)),
        },
        Decision::Refuted(inputs) => usual(inputs),
        Decision::Holds if unset.is_empty() || forgets_its_start(spec, netlist, &stop) => {
            return Ok(Proof::Holds);
        }
        Decision::Holds => match prover::decide(&any_start, &stop) {
            Decision::Holds => return Ok(Proof::Holds),
            Decision::Open => return Ok(Proof::Open(limit)),
            Decision::Refuted(run) => split(run),
        },
    };
    if spec.interface.is_clocked() && run.inputs.len() <= LONGEST_SHORTENED {
        let stop = host.deadline(SHORTENING_LIMIT).has_passed;
        let shortest = |miter: &Graph, most: usize| {
            prover::shortest(&miter::at_both_moments(miter), most, &stop).filter(|run| run.len() <= most)
        };
        // A run that needs no bad luck at power-up is easier to repeat, so it wins a tie.
        run = shortest(&plain, run.inputs.len()).map_or(run, usual);
        // A reset that is lost between two edges leaves a register as it came up, which would hide the real cause.
        let has_idle_input = spec.reference().is_some_and(|reference| reference.has_idle_input);
        let has_pulse =
            |run: &Vectors| has_idle_input && run.iter().any(|vector| bits::bit(vector, width - 1));
        if !unset.is_empty() {
            run = shortest(&any_start, run.inputs.len() - 1)
                .filter(|shorter| !has_pulse(shorter))
                .map_or(run, split);
        }
    }
    refutation(spec, netlist, &run).map(|refutation| Proof::Refuted(Box::new(refutation)))
}

/// Whether a clocked graph with open pads is shown to meet a specification within a second or so: from its initial values,
/// or else `from_any_start`.
pub fn is_quickly_proved(spec: &Spec, graph: &Graph, from_any_start: bool) -> bool {
    const STEPS: u64 = 1 << 17;
    let netlist = Netlist::of_graph(graph.closed(&spec.interface).pruned()).sampled(Edges::InEveryVector);
    let Some(mut miter) = miter::plain(spec, &netlist.graph) else { return false };
    if from_any_start {
        miter = miter::from_any_start(&miter, &(0..netlist.graph.registers.len()).collect_vec());
    }
    matches!(prover::decide(&miter, &prover::after_steps(STEPS)), Decision::Holds)
}

/// Whether it can be shown quickly that no output that matters depends on how the netlist came up.
fn forgets_its_start(spec: &Spec, netlist: &Netlist, stop: Stop) -> bool {
    let Some(reference) = spec.reference() else { return false };
    let holds = |miter: Graph| matches!(prover::decide(&miter, stop), Decision::Holds);
    let mut resets =
        spec.interface.resets().filter(|&(place, reset)| wipes(&netlist.graph, place, reset.active, stop));
    resets.any(|(place, reset)| holds(miter::of_missed_reset(reference, netlist, place, reset.active)))
        || holds(miter::of_unknowns(reference, netlist))
}

/// Whether the next state is the same from every state, while the input at `place` has this `level`.
fn wipes(graph: &Graph, place: usize, level: bool, stop: Stop) -> bool {
    let mut miter = Graph::default();
    let mut inputs = miter.add_inputs(graph.inputs().len());
    inputs[place] = Literal::constant(level);
    let next = graph.registers.iter().map(|register| register.next).collect_vec();
    let states = [miter.add_inputs(next.len()), Literal::number(0, next.len())];
    let [any, cleared] = states.map(|state| miter.embed_cone(graph, &[&inputs[..], &state].concat(), &next));
    let differs = !miter.equal(&any, &cleared);
    matches!(prover::satisfy(&miter, differs, stop), Decision::Holds)
}

/// Puts a run to the netlist, which is a check on the prover too. `None` if it gives no wrong answer.
fn replay(spec: &Spec, netlist: &Netlist, inputs: &Vectors, start: &[bool]) -> Result<Option<Refutation>> {
    let mut started = netlist.clone();
    for (index, &value) in netlist.unset().into_iter().zip(start) {
        started.graph.registers[index].initial = value;
    }
    let mut device = started.start(&spec.interface, false);
    let mut checker = Checker::new(spec, &mut device, 1);
    match checker.check(inputs) {
        Ok(()) => Ok(None),
        Err(fault @ Error::Fault(_)) => Ok(Some(Refutation {
            inputs: checker.trail,
            fault,
            trace: checker.trace,
            needs_bad_start: false,
        })),
        Err(other) => Err(other),
    }
}

fn refutation(spec: &Spec, netlist: &Netlist, run: &Run) -> Result<Refutation> {
    let mut found =
        replay(spec, netlist, &run.inputs, &run.start)?.expect("the prover's counter-example is one");
    if found.inputs.len() <= LONGEST_SHORTENED
        && let Some((site, value)) = culprit(spec, netlist, &found.inputs, &run.start)?
    {
        found.fault = Fault::BecauseUnset { cause: found.fault, site, value }.into();
        found.needs_bad_start = true;
    }
    found.needs_bad_start |= run.start.contains(&true);
    Ok(found)
}

/// The unset register that would have made a run right by coming up otherwise, with the value that it did come up with.
fn culprit(
    spec: &Spec,
    netlist: &Netlist,
    inputs: &Vectors,
    start: &[bool],
) -> Result<Option<(Site, String)>> {
    /// Each try simulates the whole run.
    const MOST_TRIES: usize = 256;
    let unset = netlist.unset();
    let signals = (0..unset.len()).into_group_map_by(|&place| &netlist.storage[unset[place]].site);
    let signals = signals.into_iter().sorted_by_key(|(_, places)| places[0]).collect_vec();
    let tries = signals.iter().flat_map(|signal| {
        let flips = signal
            .1
            .iter()
            .map(|&flipped| (0..start.len()).map(|place| start[place] != (place == flipped)).collect_vec());
        let fills = [false, true].map(|level| {
            (0..start.len())
                .map(|place| if signal.1.contains(&place) { level } else { start[place] })
                .collect_vec()
        });
        fills.into_iter().chain(flips).map(move |other| (signal, other))
    });
    for ((site, places), other) in tries.take(MOST_TRIES) {
        if replay(spec, netlist, inputs, &other)?.is_none() {
            let highest_first =
                places.iter().sorted_by_key(|&&place| netlist.storage[unset[place]].place).rev();
            let digits: String = highest_first.map(|&place| if start[place] { '1' } else { '0' }).collect();
            return Ok(Some(((*site).clone(), format!("{}'b{digits}", digits.len()))));
        }
    }
    Ok(None)
}
