//! The positions that matter, as rows for the minimiser.

use indexmap::IndexSet;
use itertools::Itertools;

use super::Strategy;
use super::coding::{Encoding, Signal};
use crate::logic::Vectors;
use crate::solvers::game::rules::{Position, Side};
use crate::spec::{Answer, Listing, Steering};

/// Every position in which the strategy alone has a move to make.
pub fn of_all_moves(strategy: &Strategy) -> Listing {
    let asked = strategy.values.positions().into_iter().filter(|&position| strategy.is_asked_in(position));
    let inputs = strategy.inputs(asked, false);
    let inputs =
        Vectors::from_numbers(inputs.width(), inputs.words().iter().copied().sorted_unstable().dedup());
    let mut listing = Listing::default();
    for (&row, answers) in inputs.words().iter().zip(strategy.promised(&inputs).iter()) {
        if !answers.contains(&Answer::ANY) {
            listing.rows.push(row);
            listing.answers.push(answers.iter().copied());
        }
    }
    listing
}

/// The positions that any best play can lead to, and how each answer leads on.
pub fn of_own_play(strategy: &Strategy) -> Listing {
    let coding = strategy.coding;
    let mut listing = Listing::default();
    let mut positions = IndexSet::new();
    let first_rows =
        rows_for(strategy, Side::BOTH.map(|side| strategy.game.opening(side)).into(), &mut positions);
    let mut next_rows = Vec::new();
    while let Some(&position) = positions.get_index(next_rows.len()) {
        let signals = signals(strategy, position);
        let next = signals
            .iter()
            .map(|&signal| rows_for(strategy, after(strategy, position, signal), &mut positions));
        next_rows.push(next.collect_vec());
        listing.rows.push(coding.input(strategy.question(position, 1))[0]);
        listing
            .answers
            .push(signals.iter().map(|&signal| Answer::exactly(coding.show(signal), coding.output_bits())));
    }
    Listing { steering: Some(Steering { first_rows, next_rows }), ..listing }
}

/// What is right in a position, or on a board that only a half-made move leads to.
fn signals(strategy: &Strategy, position: Position) -> Vec<Signal> {
    if strategy.knows(position) { strategy.signals(position, 1) } else { vec![Signal::Fault, Signal::Wait] }
}

/// The positions that may follow when the machine has given a signal.
fn after(strategy: &Strategy, position: Position, signal: Signal) -> Vec<Position> {
    let played = match signal {
        _ if !strategy.knows(position) => return Vec::new(),
        _ if strategy.is_opening(position) => strategy.openings(),
        Signal::Move(chosen) => strategy.game.play(position, chosen).into_iter().collect(),
        _ => return strategy.game.successors(position),
    };
    let between = played.iter().flat_map(|&next| strategy.half_made(position, next));
    between.filter(|_| strategy.coding.encoding == Encoding::Code).chain(played.iter().copied()).collect()
}

/// The row numbers of some positions in `known`. A position in which the outputs are ignored is replaced by its successors.
fn rows_for(strategy: &Strategy, mut waiting: Vec<Position>, known: &mut IndexSet<Position>) -> Vec<u32> {
    let mut rows = Vec::new();
    while let Some(position) = waiting.pop() {
        match signals(strategy, position)[..] {
            [signal @ (Signal::Wait | Signal::Wheel | Signal::Over(_))]
                if strategy.coding.encoding != Encoding::Code =>
            {
                waiting.extend(after(strategy, position, signal));
            }
            _ => rows.push(known.insert_full(position).0 as u32),
        }
    }
    rows
}
