//! Proving a synthesized netlist against a specification.
//!
//! Where the inputs are few, trying them all is the proof. Otherwise both go into a miter, a graph whose one
//! output is 1 when the netlist is wrong, and a search of its states or ABC shows that it never is.

use std::time::Duration;

use super::{Checker, Coverage, Device, THOROUGH};
use crate::base::{Failure, Result};
use crate::logic::{Graph, Literal, Simulator, Vectors, rows_of};
use crate::prover::states::{self, Search};
use crate::spec::{Behaviour, Reference, Spec, WrongAnswer};
use crate::tools::abc;
use crate::tools::process::time_limit;
use crate::tools::program::{ToolError, YOSYS_ABC};

const USUAL_LIMIT: Duration = Duration::from_secs(60);
/// The states of a miter are searched one by one if it has no more inputs than this.
const MOST_SEARCHED_INPUTS: usize = 11;
const MOST_TRANSITIONS: usize = 1 << 25;
/// Without a proof, a clocked netlist gets this budget. It is simulated one vector at a time.
const CLOCKED_BUDGET: usize = 1 << 14;

pub enum Proof {
    Holds,
    Refuted(Box<Refutation>),
    /// With the reason. A sample has shown nothing wrong.
    Open(String),
}

pub struct Refutation {
    /// From power-up. The answer to the last is wrong.
    pub inputs: Vectors,
    pub fault: Failure,
    pub wrong: Option<WrongAnswer>,
}

/// `netlist` has the specification's ports, and tells of x and z as a [`Netlist`](crate::tools::yosys::Netlist) does.
pub fn prove(spec: &Spec, netlist: &Graph) -> Result<Proof> {
    let clocked = spec.interface.is_clocked();
    let sweeps = Checker::sweeps(spec, THOROUGH);
    let mut device: Box<dyn Device> = if sweeps {
        let columns = netlist.columns();
        Box::new(move |inputs: &Vectors| Ok(rows_of(&columns, inputs).into()))
    } else {
        Box::new(Simulator::new(netlist, clocked))
    };
    let mut checker = Checker::new(spec, &mut *device, if clocked { CLOCKED_BUDGET } else { THOROUGH });
    let miter = if sweeps { None } else { miter(spec, netlist) };
    let (checked, open) = match miter.map(|miter| decide(spec, &miter)).transpose()? {
        Some(Decision::Holds) => return Ok(Proof::Holds),
        Some(Decision::Refuted(inputs)) => {
            let unconfirmed =
                ToolError::BadOutput { tool: YOSYS_ABC, cause: "its counter-example is none".into() };
            (checker.check(&inputs).and(Err(unconfirmed.into())), String::new())
        }
        Some(Decision::Open(reason)) => (checker.run(), reason),
        None => (
            checker.run(),
            "this specification has too many inputs to sweep, and no form that a prover can read".into(),
        ),
    };
    match checked {
        Ok(Coverage::Exhaustive) if !clocked => Ok(Proof::Holds),
        Ok(_) => Ok(Proof::Open(open)),
        Err(fault @ Failure::Fault(_)) => Ok(Proof::Refuted(Box::new(Refutation {
            inputs: checker.trail,
            fault,
            wrong: checker.counterexample,
        }))),
        Err(other) => Err(other),
    }
}

enum Decision {
    Holds,
    Refuted(Vectors),
    Open(String),
}

fn miter(spec: &Spec, netlist: &Graph) -> Option<Graph> {
    let mut miter = Graph::default();
    let inputs = miter.add_inputs(spec.interface.input_bits());
    let outputs = miter.instantiate(netlist, &inputs);
    let (values, unknowns) = outputs.split_at(outputs.len() / 2);
    let wrong = if let Behaviour::Reference(reference) = &spec.behaviour {
        differences(&mut miter, reference, &inputs, values, unknowns)
    } else {
        let allowed = miter.instantiate(&spec.relation()?.monitor()?, &[&inputs, values].concat());
        [&[!allowed[0]], unknowns].concat()
    };
    miter.outputs = vec![miter.any(&wrong)];
    Some(miter)
}

/// For each output, whether it is other than the reference asks. What shows after an edge is what shows before
/// the next if the inputs stay, so one comparison serves for both.
fn differences(
    miter: &mut Graph,
    reference: &Reference,
    inputs: &[Literal],
    values: &[Literal],
    unknowns: &[Literal],
) -> Vec<Literal> {
    let outputs = miter.instantiate(&reference.graph, inputs);
    let (right, free) = outputs.split_at(values.len());
    let unequal = miter.bitwise(Graph::xor, values, right);
    let wrong = miter.bitwise(Graph::or, &unequal, unknowns);
    miter.bitwise(Graph::and, &wrong, &Literal::complement(free))
}

/// The miter as it is after a reset, if that is the same whatever the other inputs are. Starting there spares
/// the prover all that is unknown at power-up, when nothing is asked anyway.
fn after_reset(miter: &Graph) -> Option<Graph> {
    let mut frame = Graph::default();
    let mut sources = frame.add_inputs(miter.inputs().len());
    sources[0] = Literal::FALSE;
    sources.extend(miter.registers.iter().map(|register| Literal::constant(register.initial)));
    let mut started = miter.clone();
    for (register, next) in started.registers.iter_mut().zip(&frame.embed(miter, &sources)[1..]) {
        register.initial = next.value()?;
    }
    Some(started)
}

fn decide(spec: &Spec, miter: &Graph) -> Result<Decision> {
    let reset =
        if let Behaviour::Reference(reference) = &spec.behaviour { reference.reset.as_ref() } else { None };
    let Some((reset, started)) = reset.and_then(|reset| Some((reset, after_reset(miter)?))) else {
        return search(miter);
    };
    Ok(match search(&started)? {
        Decision::Refuted(inputs) => {
            Decision::Refuted(Vectors::of(inputs.width(), std::iter::once(&reset[..]).chain(inputs.iter())))
        }
        other => other,
    })
}

fn search(miter: &Graph) -> Result<Decision> {
    let width = miter.inputs().len();
    if width <= MOST_SEARCHED_INPUTS {
        match states::search(miter, states::initial_state(miter), MOST_TRANSITIONS, Some(&|| false)) {
            Search::Complete(_) => return Ok(Decision::Holds),
            Search::Alarm(inputs) => return Ok(Decision::Refuted(Vectors::from_numbers(width, inputs))),
            Search::TooMany => {}
        }
    }
    let Some(prover) = YOSYS_ABC.find_if_installed()? else {
        return Ok(Decision::Open(format!("{} was not found", YOSYS_ABC.name)));
    };
    let limit = time_limit(USUAL_LIMIT);
    Ok(match abc::prove(&prover, miter, limit)? {
        abc::Proof::Holds => Decision::Holds,
        abc::Proof::Refuted(inputs) => Decision::Refuted(inputs),
        abc::Proof::Undecided => Decision::Open(format!(
            "the proof ran out of time after {} s; give it longer with --timeout",
            limit.as_secs_f64()
        )),
    })
}
