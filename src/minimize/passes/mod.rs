//! The ways of making a network smaller. Each stalls by itself, so a chain takes them in turn.

mod anneal;
mod editing;
mod rewire;
mod windows;

pub use anneal::Best;

use super::convert::convert;
use super::cost::Cost;
use super::goal::Goal;
use super::starts::Start;
use crate::base::Rng;
use editing::Sample;

/// A callback that is told how many more steps have been taken, and says whether to go on.
pub type Watcher<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// What all chains of a search share.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub goal: &'a Goal,
    pub cost: Cost,
    /// The size at which there is no more to gain, if there is one.
    pub lower_bound: Option<usize>,
    pub watcher: Watcher<'a>,
}

impl Task<'_> {
    pub fn is_met_by(&self, best: &Best) -> bool {
        self.lower_bound.is_some_and(|bound| best.size.0 <= bound)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Annealing,
    Rewiring,
    Windows,
    Restructuring,
    Synthesis,
}

impl Pass {
    pub const ALL: [Self; 5] =
        [Self::Annealing, Self::Rewiring, Self::Windows, Self::Restructuring, Self::Synthesis];

    /// Its share of the steps, before anything is known of its gains.
    fn usual_share(self, cost: Cost) -> f64 {
        let shares = match cost {
            Cost::And | Cost::Gate => [0.87, 0.04, 0.04, 0.04, 0.01],
            Cost::Lut4 => [0.92, 0.0, 0.05, 0.02, 0.01],
            Cost::Chips(_) => [0.72, 0.02, 0.23, 0.03, 0.0],
        };
        shares[self as usize]
    }
}

/// How much of a pass's record is kept from one round to the next.
const MEMORY: f64 = 0.6;
/// A pass has between its usual share divided by this, and times this.
const MOST_FAVOUR: f64 = 4.0;

/// The cells that a pass has saved lately, and the steps that it took.
#[derive(Clone, Copy, Default)]
struct Record {
    gain: f64,
    steps: f64,
}

/// One line of search: a network, with what has been learnt of how to work on it.
#[derive(Clone)]
pub struct Chain {
    pub best: Best,
    /// The words for its start.
    pub origin: String,
    /// How far above the usual temperature its annealing starts.
    pub heat: f32,
    sample: Sample,
    records: [Record; Pass::ALL.len()],
}

impl Chain {
    pub fn new(task: &Task, start: &Start, random: &mut Rng) -> Self {
        let sample = editing::first_sample(task.goal, random);
        Self {
            best: Best::new(convert(&start.network, task.cost), task.cost),
            origin: start.origin.clone(),
            heat: 1.0,
            sample,
            records: Default::default(),
        }
    }

    /// Makes a chain hotter by a `factor`, and gives a copy that is as much cooler.
    pub fn cooler(&mut self, factor: f32) -> Self {
        let cooler = Self { heat: self.heat / factor, ..self.clone() };
        self.heat *= factor;
        cooler
    }

    /// One round of every pass, with more of the `steps` for those that have been gaining faster than the others.
    pub fn run(&mut self, task: &Task, steps: u64, random: &mut Rng) {
        let shares = self.shares(task.cost);
        for (index, pass) in Pass::ALL.into_iter().enumerate().filter(|&(index, _)| shares[index] > 0.0) {
            let (before, steps) = (self.best.size.0, steps as f64 * shares[index]);
            self.run_pass(task, pass, steps as u64, random);
            let Record { gain, steps: earlier } = self.records[index];
            self.records[index] = Record {
                gain: MEMORY * gain + (before - self.best.size.0) as f64,
                steps: MEMORY * earlier + steps,
            };
        }
    }

    fn shares(&self, cost: Cost) -> [f64; Pass::ALL.len()] {
        let gain: f64 = self.records.iter().map(|record| record.gain).sum();
        let steps: f64 = self.records.iter().map(|record| record.steps).sum();
        let weights = Pass::ALL.map(|pass| {
            let record = self.records[pass as usize];
            // The pass's gain divided by the gain expected for its steps. Adding 1 to both keeps one lucky result
            // from dominating.
            let favour = (1.0 + record.gain) / (1.0 + gain * record.steps / steps.max(1.0));
            pass.usual_share(cost) * favour.clamp(1.0 / MOST_FAVOUR, MOST_FAVOUR)
        });
        weights.map(|weight| weight / weights.iter().sum::<f64>())
    }

    pub fn run_pass(&mut self, task: &Task, pass: Pass, steps: u64, random: &mut Rng) {
        let Self { best, sample, heat, .. } = self;
        match pass {
            Pass::Annealing => editing::run(task, best, sample, steps, |editor, share, end, best| {
                anneal::anneal(
                    editor,
                    anneal::temperature(task.cost, best.network.cells.len(), *heat, share),
                    end,
                    best,
                    random,
                );
            }),
            // A round cannot be cut short.
            Pass::Rewiring if steps < rewire::steps_in_a_round(&best.network) => {}
            Pass::Rewiring => editing::run(task, best, sample, steps, |editor, _, end, best| {
                rewire::rewire(editor, end, best, random)
            }),
            Pass::Windows => windows::run(task, &windows::ANNEALING, best, steps, random),
            Pass::Restructuring => windows::run(task, &windows::RESTRUCTURING, best, steps, random),
            Pass::Synthesis => windows::run(task, &windows::SYNTHESIS, best, steps, random),
        }
    }
}
