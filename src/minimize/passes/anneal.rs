//! Simulated annealing. Each move gives one cell another function that is right on its care set, so the network is always right.

use crate::base::Rng;
use crate::minimize::cost::{Cost, Size};
use crate::minimize::editor::Editor;
use crate::minimize::network::Network;
use crate::minimize::{gates, luts};

struct Habits {
    /// Finding a care set takes longer than a proposal, so it serves for several.
    proposals: usize,
    /// The chance that a proposal drafts a new cell.
    growth_chance: f32,
}

const FOR_GATES: Habits = Habits { proposals: 3, growth_chance: 0.75 };
const FOR_LUTS: Habits = Habits { proposals: 8, growth_chance: 1.0 };
/// The chance that a proposal which drafts one gate drafts another.
const SECOND_GROWTH_CHANCE: f32 = 0.25;

/// The smallest network so far.
#[derive(Clone)]
pub struct Best {
    pub size: Size,
    pub network: Network,
}

impl Best {
    pub fn new(network: Network, cost: Cost) -> Self {
        Self { size: cost.of(&network), network }
    }

    #[inline(always)]
    pub fn keep_if_smaller(&mut self, editor: &Editor) {
        let size = editor.tally.size();
        if size < self.size {
            *self = Self { size, network: editor.network() };
        }
    }
}

/// The temperature, in cells, after a `share` of a run that starts at `heat` times the usual. A small network can be
/// melted and will set again, but a large one would not in the time that there is.
pub fn temperature(cost: Cost, cells: usize, heat: f32, share: f32) -> f32 {
    const SMALL: f32 = 36.0;
    let [hot_if_small, hot_if_large, cold] = match cost {
        Cost::And => [3.0, 0.6, 0.2],
        Cost::Gate => [1.5, 0.55, 0.2],
        Cost::Lut4 => [0.3, 0.2, 0.1],
        Cost::Chips(_) => [0.6, 0.4, 0.14],
    };

    let smallness = (SMALL / cells as f32).powi(2).min(1.0);
    let hot = heat * (hot_if_large + (hot_if_small - hot_if_large) * smallness);
    cold + (hot - cold) * (1.0 - share) * (1.0 - share * smallness)
}

/// Makes moves at a `temperature`, in cells, until the editor has taken so many `steps` in all.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "aarch64+neon"))]
pub fn anneal(editor: &mut Editor, temperature: f32, steps: u64, best: &mut Best, random: &mut Rng) {
    let mut gates = gates::Proposer::default();
    let mut luts = luts::Proposer::default();
    let Habits { proposals, growth_chance } = if editor.cost == Cost::Lut4 { FOR_LUTS } else { FOR_GATES };
    while editor.steps < steps && !editor.order.is_empty() {
        let root = editor.open(random.usize(..editor.order.len()));
        if editor.cost != Cost::Lut4 {
            gates.prepare(editor);
        }
        // Libraries round an f32's logarithm differently, often enough to make a search differ between machines.
        let allowance = -temperature * f64::from(random.f32()).ln() as f32;
        for _ in 0..proposals {
            // A new cell is worth drafting only if it can be afforded, or may free another.
            let cell = &editor.cells[root as usize];
            let may_free = cell.fanins().iter().any(|&fanin| editor.readers[fanin as usize] == 1);
            let grows = (may_free || allowance > 1.0) && random.f32() < growth_chance;
            let cell = if editor.cost == Cost::Lut4 {
                luts.propose(editor, root, grows, random)
            } else {
                let new_gates =
                    usize::from(grows) + usize::from(grows && random.f32() < SECOND_GROWTH_CHANCE);
                gates.propose(editor, root, new_gates, random)
            };
            if cell.is_some_and(|cell| editor.replace(cell, allowance)) {
                break;
            }
            editor.drop_drafts();
        }
        best.keep_if_smaller(editor);
    }
}
