//! An asynchronous control that is decoded from several registers can glitch, since those never change quite together.

use itertools::Itertools;

use crate::base::{Result, invalid};
use crate::hdl::Module;
use crate::logic::{Edges, Graph, Literal};
use crate::prover::{self, Decision};

const PROOF_STEPS: u64 = 1 << 20;

/// Refuses a module unless each of its controls stays inactive between any two states in which it is inactive.
pub fn require_clean_controls(module: &Module) -> Result<()> {
    let graph = &module.graph;
    let controls = graph
        .registers
        .iter()
        .zip(&module.storage)
        .flat_map(|(register, storage)| register.controls().map(move |control| (control, &storage.site)));
    let glitching =
        controls.unique_by(|&(control, _)| control).find(|&(control, _)| may_glitch(graph, control));
    glitching.map_or(Ok(()), |(_, site)| {
        Err(invalid!(
            "the asynchronous reset of {site} is decoded from bits that change at the same edge, so it can glitch in \
             hardware; test for it at the clock's edge, or take it from a register of its own"
        ))
    })
}

fn may_glitch(graph: &Graph, control: Literal) -> bool {
    let cone = graph.cone(&[control]);
    if graph.registers.iter().filter(|register| cone[register.now.node()]).count() < 2 {
        return false;
    }
    let decoder = graph.opened(&[control]);
    let mut miter = graph.sampled(Edges::InEveryVector);
    let inputs = miter.inputs().to_vec();
    let (now, next): (Vec<Literal>, Vec<Literal>) =
        miter.registers.iter().map(|register| (register.now, register.next)).unzip();
    let has_changed = miter.add_inputs(now.len());
    let between = itertools::izip!(has_changed, &next, &now)
        .map(|(has_changed, &next, &now)| miter.mux(has_changed, next, now))
        .collect_vec();
    let [before, during, after] =
        [now, between, next].map(|state| miter.instantiate(&decoder, &[&inputs[..], &state].concat())[0]);
    miter.outputs = vec![!miter.any(&[before, !during, after])];
    !matches!(prover::decide(&miter, &prover::after_steps(PROOF_STEPS)), Decision::Holds)
}
