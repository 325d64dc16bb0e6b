//! Putting vectors to a device, and holding its answers against a specification.

use derive_more::Display;
use serde::Serialize;

use super::trace::Trace;
use super::{Fault, fault};
use crate::base::text::grouped;
use crate::base::{Report, Result, Rng};
use crate::logic::{Device, Edges, Graph, Response, Simulator, Vectors, bits};
use crate::prover::states::StateGraph;
use crate::spec::{
    Answers, Behaviour, Interaction, Pattern, Reference, Spec, Subject, Trial, WrongAnswer, accepts,
};

/// The budget of a full verification, in vectors.
pub const THOROUGH: usize = 1 << 21;
/// The budget of a look at a circuit before it is built.
pub const QUICK: usize = 256;
/// A sweep goes this many vectors at a time, which bounds its memory.
const BATCH: u64 = 1 << 17;
/// Most inputs of an interaction are never reached and are quickly judged, so its sweep may be this many times the budget.
const INTERACTION_ALLOWANCE: usize = 4;
/// A testbench has the nearest inputs that an interaction reaches, up to this many.
const MOST_REACHED_TRIALS: usize = 4096;
/// A model with more transitions is not explored to plan a stimulus.
const MOST_TRANSITIONS: usize = 1 << 22;
/// A clocked model follows one vector at a time, so a large one gets only about this many nodes times vectors.
const MOST_MODEL_WORK: usize = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every input that matters was tried, in every state of the specification.
    Exhaustive,
    Sampled,
}

pub struct Checker<'a> {
    spec: &'a Spec,
    device: &'a mut dyn Device,
    /// Roughly how many vectors the device can answer in reasonable time.
    budget: usize,
    /// Seeded, so that every run asks the same.
    rng: Rng,
    /// A reference, which keeps step with the device.
    model: Option<Simulator<'a>>,
    pub vectors: u64,
    pub findings: Report,
    /// The last batch, which ends with the wrong answer if there was one.
    pub trail: Vectors,
    /// How a clocked device came to its wrong answer, within that batch.
    pub trace: Option<Trace>,
    /// All that has been asked, if that is to be kept.
    trials: Option<Vec<Trial>>,
}

/// Fails unless a graph meets a specification, as far as `budget` vectors show. Its pads are open.
pub fn require_right(spec: &Spec, graph: &Graph, budget: usize) -> Result<()> {
    let graph = graph.closed(&spec.interface).sampled(Edges::InEveryVector);
    Checker::new(spec, &mut Simulator::new(&graph, spec.interface.is_clocked()), budget).run().map(drop)
}

/// The same for a graph that is about to be soldered: on every input if it can be swept, else on thousands.
pub fn require_right_to_build(spec: &Spec, graph: &Graph) -> Result<()> {
    require_right(spec, graph, if Checker::sweeps(spec, THOROUGH) { THOROUGH } else { 64 * QUICK })
}

/// Takes a quick look at a graph, and gives what was asked as the trials of a testbench.
pub fn trials(spec: &Spec, graph: &Graph) -> Result<Vec<Trial>> {
    let graph = graph.closed(&spec.interface).sampled(Edges::InEveryVector);
    let mut simulator = Simulator::new(&graph, spec.interface.is_clocked());
    let mut checker = Checker { trials: Some(Vec::new()), ..Checker::new(spec, &mut simulator, QUICK) };
    checker.run()?;
    Ok(checker.trials.unwrap_or_default())
}

/// Runs that are worth trying on a clocked circuit: its design's own, or else a tour of its states.
pub fn runs_for(spec: &Spec, budget: usize, rng: &mut Rng) -> Option<Vec<Vectors>> {
    let Behaviour::Reference(reference) = &spec.behaviour else { return None };
    let own = spec.hints.stimulus(budget, rng).map(|stimulus| stimulus.batches);
    own.or_else(|| {
        Some(StateGraph::of(&reference.graph, reference.reset.as_ref(), MOST_TRANSITIONS)?.tour(budget).0)
    })
}

impl<'a> Checker<'a> {
    pub fn new(spec: &'a Spec, device: &'a mut dyn Device, budget: usize) -> Self {
        let model = match &spec.behaviour {
            Behaviour::Reference(reference) => {
                Some(Simulator::new(&reference.graph, spec.interface.is_clocked()))
            }
            _ => None,
        };
        Self {
            spec,
            device,
            budget,
            rng: Rng::with_seed(110),
            model,
            vectors: 0,
            findings: Report::default(),
            trail: Vectors::new(spec.interface.input_bits()),
            trace: None,
            trials: None,
        }
    }

    /// Whether a check with this budget tries every input of a clockless specification.
    pub fn sweeps(spec: &Spec, budget: usize) -> bool {
        let allowance =
            spec.interaction().map_or(1, |interaction| INTERACTION_ALLOWANCE << interaction.setting_bits());
        !spec.interface.is_clocked() && spec.interface.input_bits() <= (allowance * budget).ilog2() as usize
    }

    /// The whole check. It ends with a fault at the first wrong answer.
    pub fn run(&mut self) -> Result<Coverage> {
        let spec = self.spec;
        match &spec.behaviour {
            Behaviour::Interaction(interaction) => self.check_interaction(&**interaction),
            Behaviour::Reference(reference) if spec.interface.is_clocked() => self.check_clocked(reference),
            _ => self.sweep_or_sample(),
        }
    }

    fn sweep_or_sample(&mut self) -> Result<Coverage> {
        let width = self.spec.interface.input_bits();
        if Self::sweeps(self.spec, self.budget) {
            for first in (0..1 << width).step_by(BATCH as usize) {
                self.check(&Vectors::from_numbers(width, first..(first + BATCH).min(1 << width)))?;
            }
            return Ok(Coverage::Exhaustive);
        }
        if !self.check_hinted()? {
            for done in (0..self.budget).step_by(BATCH as usize) {
                let inputs = Vectors::random(width, (self.budget - done).min(BATCH as usize), &mut self.rng);
                self.check(&inputs)?;
            }
        }
        Ok(Coverage::Sampled)
    }

    /// Tries the design's own stimulus, and says whether it has one.
    fn check_hinted(&mut self) -> Result<bool> {
        let Some(stimulus) = self.spec.hints.stimulus(self.budget, &mut self.rng) else { return Ok(false) };
        self.findings.append(stimulus.reach.unwrap_or_default());
        stimulus.batches.iter().try_for_each(|batch| self.check(batch))?;
        Ok(true)
    }

    fn check_interaction(&mut self, interaction: &dyn Interaction) -> Result<Coverage> {
        let is_thorough = self.budget >= THOROUGH;
        let exploration = interaction.explore(self, is_thorough)?;
        if let Some(trials) = &mut self.trials {
            let reached = exploration.parents.len();
            trials.iter_mut().zip(exploration.parents).for_each(|(trial, parent)| trial.only_after = parent);
            trials.drain(MOST_REACHED_TRIALS.min(reached)..reached);
        }
        let coverage = match self.spec.at_every_input() {
            Some(_) => self.sweep_or_sample()?,
            None if is_thorough => Coverage::Exhaustive,
            None => Coverage::Sampled,
        };
        self.trail = exploration.example;
        Ok(coverage)
    }

    fn check_clocked(&mut self, reference: &Reference) -> Result<Coverage> {
        let hinted = self.check_hinted()?;
        let limit = if hinted { self.budget / 4 } else { MOST_TRANSITIONS };
        let budget = self.budget.min(MOST_MODEL_WORK / reference.graph.nodes().len());
        let Some(states) = StateGraph::of(&reference.graph, reference.reset.as_ref(), limit) else {
            if !hinted {
                self.check_random_runs(reference, budget)?;
            }
            return Ok(Coverage::Sampled);
        };
        let (tour, complete) = states.tour(budget);
        self.findings.append(Report::of(&Toured { states: states.len(), every_transition: complete }));
        let walks = if hinted { Vec::new() } else { states.walks(budget / 8, &mut self.rng) };
        for run in tour.iter().chain(&walks) {
            self.check_from_start(reference, run)?;
        }
        Ok(if complete { Coverage::Exhaustive } else { Coverage::Sampled })
    }

    /// In each run, every input bit keeps mostly to a level of its own, so that a reset need not spoil it.
    fn check_random_runs(&mut self, reference: &Reference, budget: usize) -> Result<()> {
        const RUNS: usize = 64;
        let width = self.spec.interface.input_bits();
        let length = budget / (2 * RUNS * width.div_ceil(64).max(1));
        for _ in 0..RUNS {
            let biases: Vec<u8> = (0..width).map(|_| [2, 128, 128, 254][self.rng.usize(..4)]).collect();
            let vectors =
                (0..length.max(2)).map(|_| bits::pack(biases.iter().map(|&bias| self.rng.u8(..) < bias)));
            let run = Vectors::of(width, reference.reset.clone().into_iter().chain(vectors));
            self.check_from_start(reference, &run)?;
        }
        Ok(())
    }

    /// Checks a run that starts with the reference's reset, or from power-up if it has none. A testbench has only
    /// one power-up, so for trials it goes on from where it is.
    fn check_from_start(&mut self, reference: &Reference, run: &Vectors) -> Result<()> {
        if reference.reset.is_none() && self.trials.is_none() {
            self.restart()?;
        }
        self.check(run)
    }

    pub fn restart(&mut self) -> Result<()> {
        self.model.iter_mut().for_each(Simulator::restart);
        self.device.restart()
    }

    fn ask(&mut self, inputs: &Vectors) -> Result<Response> {
        self.vectors += inputs.len() as u64;
        self.trail.clone_from(inputs);
        let response = self.device.run(inputs)?;
        // A missing answer would otherwise never be compared, and so would pass.
        assert_eq!(response.outputs.len(), inputs.len(), "a device answers every vector");
        Ok(response)
    }

    /// Applies the `inputs`, and fails at the first answer that the specification does not allow.
    pub fn check(&mut self, inputs: &Vectors) -> Result<()> {
        let spec = self.spec;
        if let Some(relation) = spec.at_every_input() {
            // The device is mostly another process, so the allowed answers are worked out meanwhile.
            let mut allowed = Answers::default();
            let response = rayon::in_place_scope(|scope| {
                scope.spawn(|_| allowed = relation.allowed(inputs));
                self.ask(inputs)
            })?;
            return self.review_listed(inputs, &response, &allowed);
        }
        let response = self.ask(inputs)?;
        match &spec.behaviour {
            Behaviour::Reference(reference) => self.review_by_model(reference, inputs, &response),
            _ => self.review_by_predicate(inputs, &response),
        }
    }

    fn review_listed(&mut self, inputs: &Vectors, response: &Response, allowed: &Answers) -> Result<()> {
        let width = self.spec.interface.output_bits();
        let [values, unknowns] = halves(&response.outputs, width);
        for (index, answers) in allowed.iter().enumerate() {
            let value = bits::to_u128(values.get(index));
            let unknown = if unknowns.is_empty() { 0 } else { bits::to_u128(unknowns.get(index)) };
            let given =
                answers.iter().position(|answer| answer.admits(value) && answer.care() & unknown == 0);
            if given.is_some() && self.trials.is_none() {
                continue;
            }
            let mut allowed: Vec<Pattern> =
                answers.iter().map(|&answer| Pattern::of(answer, width)).collect();
            match given {
                Some(given) => allowed.swap(0, given),
                None => {
                    return Err(self.fault_at(
                        inputs,
                        index,
                        self.wrong(inputs, index, &response.outputs, allowed),
                    ));
                }
            }
            self.note_trial(inputs.get(index), None, allowed);
        }
        Ok(())
    }

    fn review_by_model(
        &mut self,
        reference: &Reference,
        inputs: &Vectors,
        response: &Response,
    ) -> Result<()> {
        let model = self.model.as_mut().expect("a reference has its simulator");
        let start = self.spec.interface.has_pads().then(|| model.clone());
        let asked = model.run(inputs);
        let before = asked.before_edge.as_ref().zip(response.before_edge.as_ref());
        let moments: Vec<_> = before
            .map(|pair| (true, pair))
            .into_iter()
            .chain([(false, (&asked.outputs, &response.outputs))])
            .collect();
        for index in 0..inputs.len() {
            let state = asked.before_edge.as_ref().map(|before| before.get(index));
            for &(before_edge, (right, got)) in &moments {
                if !reference.admits(right.get(index), got.get(index), got.width()) {
                    let wrong = self.wrong(inputs, index, got, vec![reference.pattern(right.get(index))]);
                    let state = state.map(|state| reference.pattern(state).value);
                    let wrong = WrongAnswer { state, before_edge, ..wrong };
                    let on_pad = start.and_then(|start| {
                        fault::on_pad(&self.spec.interface, start, &inputs.range(0..index + 1), &wrong)
                    });
                    let cause = self.fault_at(inputs, index, wrong);
                    let fault = on_pad.map_or(cause.clone(), |words| Fault::OnPad { cause, words }.into());
                    let interface = &self.spec.interface;
                    self.trace = interface.is_clocked().then(|| {
                        Trace::new(interface, reference, &self.trail, [&asked, response], before_edge)
                    });
                    return Err(fault);
                }
            }
            if self.trials.is_some() {
                let before_edge = state.map(|state| reference.pattern(state));
                self.note_trial(
                    inputs.get(index),
                    before_edge,
                    vec![reference.pattern(asked.outputs.get(index))],
                );
            }
        }
        Ok(())
    }

    fn review_by_predicate(&mut self, inputs: &Vectors, response: &Response) -> Result<()> {
        let Spec { interface, behaviour: Behaviour::Predicate(predicate), .. } = self.spec else {
            return Ok(());
        };
        let width = interface.output_bits();
        let [values, unknowns] = halves(&response.outputs, width);
        for (index, (input, value)) in inputs.iter().zip(values.iter()).enumerate() {
            let is_known = unknowns.is_empty() || unknowns.get(index).iter().all(|&word| word == 0);
            if !is_known || !accepts(&**predicate, interface, input, value) {
                return Err(self.fault_at(
                    inputs,
                    index,
                    self.wrong(inputs, index, &response.outputs, Vec::new()),
                ));
            }
            if self.trials.is_some() {
                self.note_trial(input, None, vec![Pattern::exactly(value, width)]);
            }
        }
        Ok(())
    }

    fn note_trial(&mut self, input: &[u64], before_edge: Option<Pattern>, allowed: Vec<Pattern>) {
        if let Some(trials) = &mut self.trials {
            trials.push(Trial { input: input.to_vec(), before_edge, allowed, only_after: None });
        }
    }

    fn wrong(&self, inputs: &Vectors, index: usize, outputs: &Vectors, allowed: Vec<Pattern>) -> WrongAnswer {
        let width = self.spec.interface.output_bits();
        let [values, unknowns] = halves(&outputs.range(index..index + 1), width);
        let unknown = if unknowns.is_empty() { Vectors::zeros(width, 1) } else { unknowns };
        WrongAnswer {
            input: inputs.get(index).to_vec(),
            output: values.words().to_vec(),
            unknown: unknown.words().to_vec(),
            allowed,
            state: None,
            before_edge: false,
        }
    }

    /// The fault of a wrong answer to vector `index` of `inputs`.
    fn fault_at(&mut self, inputs: &Vectors, index: usize, wrong: WrongAnswer) -> crate::base::Error {
        let first = if self.spec.interface.is_clocked() { 0 } else { index.saturating_sub(1) };
        self.trail = inputs.range(first..index + 1);
        Fault::WrongAnswer { words: fault::explain(self.spec, &wrong) }.into()
    }
}

impl Subject for Checker<'_> {
    fn answer(&mut self, inputs: &Vectors) -> Result<Vectors> {
        Ok(self.ask(inputs)?.outputs)
    }

    fn require(&mut self, inputs: &Vectors, allowed: &Answers) -> Result<()> {
        let response = self.ask(inputs)?;
        self.review_listed(inputs, &response, allowed)
    }

    fn record(&mut self, finding: Report) {
        self.findings.append(finding);
    }
}

#[derive(Serialize, Display)]
#[display(
    "{} in {} that can be reached.",
    if *every_transition { "Every input" } else { "A sample of the inputs" },
    if *states == 1 { "the one state".into() } else { format!("each of the {} states", grouped(*states)) }
)]
struct Toured {
    #[serde(skip)]
    states: usize,
    every_transition: bool,
}

/// The values of `width` outputs, and which are unknown. There are no vectors of the second kind unless the
/// device tells of x and z.
fn halves(outputs: &Vectors, width: usize) -> [Vectors; 2] {
    if outputs.width() == width {
        [outputs.clone(), Vectors::new(width)]
    } else {
        [0, width].map(|low| outputs.field(low, width))
    }
}
