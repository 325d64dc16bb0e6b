//! Rewiring, or transduction: adding wires that change no output, and then taking out others that have become needless.

use super::anneal::Best;
use crate::base::Rng;
use crate::minimize::editor::Editor;
use crate::minimize::gates::Proposer;
use crate::minimize::network::Network;

/// A round adds a wire to at most one cell in so many.
const CELLS_FOR_A_WIRE: usize = 3;
/// A round is undone if it leaves the network larger than the best by more than one cell in so many.
const CELLS_FOR_A_LOSS: usize = 50;

/// Roughly: each cell is opened, and held against each other.
pub fn steps_in_a_round(network: &Network) -> u64 {
    16 * network.cells.len().pow(2) as u64
}

/// Goes through rounds until the editor has taken so many `steps` in all.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "aarch64+neon"))]
pub fn rewire(editor: &mut Editor, steps: u64, best: &mut Best, random: &mut Rng) {
    let mut proposer = Proposer::default();
    while editor.steps < steps && !editor.order.is_empty() {
        let before = editor.network();
        for _ in 0..=random.usize(..=editor.order.len() / CELLS_FOR_A_WIRE) {
            let root = editor.open(random.usize(..editor.order.len()));
            proposer.prepare(editor);
            if let Some(cell) = proposer.with_another_wire(editor, root, random) {
                editor.replace(cell, f32::INFINITY);
            }
            editor.drop_drafts();
        }
        // From the inputs on, so that an old wire is looked at before the new one that follows it.
        let mut place = 0;
        while place < editor.order.len() {
            let cells = editor.order.len();
            let root = editor.open(place);
            proposer.prepare(editor);
            for new_gates in [1, 0] {
                let cell = proposer.propose(editor, root, new_gates, random);
                if cell.is_some_and(|cell| editor.replace(cell, 0.0)) {
                    break;
                }
                editor.drop_drafts();
            }
            place = (place + 1 + editor.order.len()).saturating_sub(cells);
        }
        best.keep_if_smaller(editor);
        if editor.tally.size().0 > best.size.0 + 1 + best.size.0 / CELLS_FOR_A_LOSS {
            editor.load(&before);
        }
    }
}
