//! The chips that count the pieces in the machine without a ROM. In gates, that would take three times as many.
//!
//! The glue beside them reads the machine's inputs and then the count. It gives the machine's code, and then whether each
//! square is empty.

use std::collections::VecDeque;

use itertools::Itertools;

use super::SQUARES;
use crate::base::Result;
use crate::designs::game::spec::Cover;
use crate::electronics::mapped::{Mapped, WiredChip};
use crate::logic::chips::ChipType;
use crate::logic::{Graph, Literal, Lut};
use crate::mapper::flattened;
use crate::minimize::Helpers;

/// The sensors for X, those for O, and the switch that says that the machine starts.
pub const MACHINE_INPUTS: usize = 2 * SQUARES + 1;
const NOR: u16 = 0b0001;

fn count_bits(cover: Cover) -> usize {
    match cover {
        Cover::All => 4,
        Cover::Reachable => 1,
    }
}

/// The whole machine in chips: the `glue` gates, wired to the adder chips that count the pieces.
pub fn beside(glue: &Graph, cover: Cover) -> Mapped {
    let mut graph = Graph::default();
    let inputs = graph.add_inputs(MACHINE_INPUTS);
    // The line that says that the power is on.
    graph.add_inputs(1);
    let count = graph.add_inputs(count_bits(cover));
    graph.outputs = graph.embed(glue, &[&inputs[..], &count].concat());
    let empties = graph.outputs.split_off(graph.outputs.len() - SQUARES);
    let chips = match cover {
        Cover::All => adders(&mut graph, &inputs, &empties, &count),
        // Where play keeps to the rules, the parity tells whose turn it is.
        Cover::Reachable => vec![
            WiredChip::new(ChipType::numbered("280")).reading_bus("I", &empties).driving("ODD", count[0]),
        ],
    };
    Mapped { glue: graph, chips }
}

/// The counter as fixed chips for the minimiser: the signals that it gives the glue, and those that it needs from the
/// glue.
pub fn helpers(cover: Cover) -> Result<Helpers> {
    let mut glue = Graph::default();
    let inputs = glue.add_inputs(MACHINE_INPUTS);
    let empties = (0..SQUARES)
        .map(|square| glue.lut(Lut::new(&[inputs[square], inputs[SQUARES + square]], NOR)))
        .collect_vec();
    let mut needed = glue.clone();
    needed.outputs.clone_from(&empties);
    glue.outputs = [glue.add_inputs(count_bits(cover)), empties].concat();
    Ok(Helpers { given: flattened(&beside(&glue, cover), MACHINE_INPUTS)?, needed })
}

/// Five 74HCT283s that add 2 for each X, 1 for each empty square, 1 if the machine starts, and 3 more. That makes 12 after the
/// machine's move and 13 after the human's; any other `count` is a fault.
fn adders(graph: &mut Graph, inputs: &[Literal], empties: &[Literal], count: &[Literal]) -> Vec<WiredChip> {
    const SPLIT: Weights = Weights { columns: [0, 1, 1, 1], has_seam: true, results: [0, 1, 2, 1, 2] };
    const WHOLE: Weights = Weights { columns: [0, 1, 2, 3], has_seam: false, results: [0, 1, 2, 3, 4] };
    let ones = empties.iter().copied().chain([inputs[2 * SQUARES], Literal::TRUE]);
    let twos = inputs[..SQUARES].iter().copied().chain([Literal::TRUE]);
    let mut waiting: [VecDeque<Literal>; 4] = Default::default();
    (waiting[0], waiting[1]) = (ones.collect(), twos.collect());
    let plan = [SPLIT, SPLIT, WHOLE, WHOLE, WHOLE];
    let chips = plan.iter().enumerate().map(|(index, weights)| {
        let mut take = |weight: usize| waiting[weight].pop_front().unwrap_or(Literal::FALSE);
        let mut chip = WiredChip::new(ChipType::numbered("283")).reading("CIN", take(0));
        for (column, &weight) in weights.columns.iter().enumerate() {
            let a = take(weight);
            let b = if weights.has_seam && column == 2 { a } else { take(weight) };
            chip = chip.reading(&format!("A{column}"), a).reading(&format!("B{column}"), b);
        }
        if index + 1 == plan.len() {
            return chip.driving_bus("S", count);
        }
        // The count is taken modulo 16.
        for (pin, weight) in ["S0", "S1", "S2", "S3", "COUT"]
            .into_iter()
            .zip(weights.results)
            .filter(|&(_, weight)| weight < 4)
        {
            let result = graph.add_inputs(1)[0];
            waiting[weight].push_back(result);
            chip = chip.driving(pin, result);
        }
        chip
    });
    let chips = chips.collect();
    assert!(waiting.iter().all(VecDeque::is_empty), "every bit is counted");
    chips
}

/// How one adder chip is used. A weight is given as its power of two.
struct Weights {
    columns: [usize; 4],
    /// Whether its third column has one signal on both inputs. That column then shows the carry from below as its sum, and
    /// passes the signal on as its own carry, so the chip holds two adders.
    has_seam: bool,
    /// Those of the four sums and of the carry out.
    results: [usize; 5],
}
