//! Running an editor in stages, between which the search looks up from its work.
//!
//! A problem with many rows is edited on a sample of them. Every so often the network is tried on all; if it has gone wrong,
//! the search steps back and adds some of the rows on which it did.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Task;
use super::anneal::Best;
use crate::base::Rng;
use crate::minimize::column::{self, Block};
use crate::minimize::editor::Editor;
use crate::minimize::goal::Goal;

/// A problem with no more rows than this is edited on all of them.
const MOST_ROWS_UNSAMPLED: usize = 1 << 13;
const FIRST_SAMPLE: usize = 12 * Block::ROWS;
/// This bounds the memory. A sample that is still not good enough then only keeps the search from getting on.
const LARGEST_SAMPLE: usize = 1 << 15;
/// So many wrong rows are added to the sample at a time.
const ROWS_ADDED: usize = 32;
const FEWEST_STAGES: u64 = 40;
const MOST_STEPS_IN_A_STAGE: u64 = 200_000_000;

/// The numbers of the problem's rows on which a network is edited, if not on all.
pub type Sample = Option<Vec<u32>>;

/// Rows at random, with each answer about as often as any other, since the rare answers take the most logic.
pub fn first_sample(goal: &Goal, random: &mut Rng) -> Sample {
    let problem = &goal.problem;
    (problem.rows.len() > MOST_ROWS_UNSAMPLED && !goal.is_steered()).then_some(())?;
    let mut rows = (0..problem.rows.len() as u32).collect_vec();
    random.shuffle(&mut rows);
    let mut counts: FxHashMap<_, u32> = FxHashMap::default();
    let ranked = rows.into_iter().enumerate().map(|(place, row)| {
        let count = counts.entry(problem.answers.get(row as usize).first().copied()).or_default();
        *count += 1;
        (*count, place, row)
    });
    Some(ranked.k_smallest(FIRST_SAMPLE).map(|(.., row)| row).collect())
}

/// Edits the `best` network for so many `steps`. `edit` is given the share of them that has gone, and the editor's count of
/// steps at which it is to return.
pub fn run(
    task: &Task,
    best: &mut Best,
    sample: &mut Sample,
    steps: u64,
    mut edit: impl FnMut(&mut Editor, f32, u64, &mut Best),
) {
    let goal = sample.clone().map_or_else(|| task.goal.clone(), |rows| Goal::of(&task.goal.problem, rows));
    let mut editor = Editor::new(&best.network, goal, task.cost);
    // Where a network ends up is kept even if it is no smaller, so that a chain wanders.
    let mut found = Best { size: (best.size.0, usize::MAX), network: best.network.clone() };
    let stages = FEWEST_STAGES.max(steps / MOST_STEPS_IN_A_STAGE);
    for stage in 0..stages {
        if task.is_met_by(&found) || !(task.watcher)(steps / stages) {
            break;
        }
        let (share, end) = (stage as f32 / (stages - 1) as f32, steps / stages * (stage + 1));
        if sample.is_some() {
            on_sample(task.goal, &mut editor, end, &mut found, |editor, end, found| {
                edit(editor, share, end, found)
            });
        } else {
            edit(&mut editor, share, end, &mut found);
        }
    }
    let last = Best::new(editor.network(), task.cost);
    *best = if last.size <= found.size { last } else { Best::new(found.network, task.cost) };
    *sample = sample.as_ref().map(|_| editor.goal.rows.clone());
}

fn on_sample(
    whole: &Goal,
    editor: &mut Editor,
    steps: u64,
    best: &mut Best,
    mut edit: impl FnMut(&mut Editor, u64, &mut Best),
) {
    let mut right = editor.network();
    let trial_steps = (whole.blocks() * (2 * right.cells.len() + 4 * right.outputs.len())) as u64;
    // The number of steps between checks on all rows. It grows while the sample proves good enough, and shrinks when
    // it does not.
    let mut stretch = trial_steps;
    while editor.steps < steps && !editor.order.is_empty() {
        let mut found = best.clone();
        edit(editor, steps.min(editor.steps + stretch), &mut found);
        editor.steps += trial_steps;
        let network = if found.size < best.size { found.network.clone() } else { editor.network() };
        let wrong = whole.wrong_rows(&network.simulate(&whole.inputs, whole.blocks()));
        if column::any(&wrong) {
            // The rows are in a random order, so the first few are a fair choice.
            for place in column::rows(&wrong).take(ROWS_ADDED.min(LARGEST_SAMPLE - editor.goal.rows.len())) {
                let row = whole.rows[place];
                let given = right.answers(&[whole.problem.rows[row as usize]])[0];
                let answers = whole.problem.answers.get(row as usize);
                editor.goal.push(
                    row,
                    answers.iter().find(|answer| answer.admits(given)).map_or(answers, std::slice::from_ref),
                );
            }
            stretch = (stretch / 2).max(trial_steps / 2);
        } else {
            (right, *best) = (network, found);
            stretch = (stretch + stretch / 4).min(32 * trial_steps);
        }
        editor.load(&right);
    }
}
