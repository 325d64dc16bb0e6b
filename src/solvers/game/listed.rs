//! The positions of a scripted game with their moves. A script is slow, so it is asked only once about each.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::rules::{Move, Outcome, Position};
use super::script::{Ruling, Runner, STACK_BYTES, Script};
use crate::base::text::grouped;
use crate::base::{Progress, Result, invalid, require};

pub const MOST_POSITIONS: usize = 500_000;
const MOST_MOVES: usize = 1 << 25;
/// The limits are looked at after so many positions.
const BATCH: usize = 1 << 13;
/// Each share of a batch compiles the script anew, which fewer positions would not repay.
const LEAST_SHARE: usize = 128;
const SHARES_FOR_A_THREAD: usize = 4;

#[derive(Default)]
pub struct Listed {
    positions: IndexSet<Position, FxBuildHasher>,
    /// By position: the outcome for the machine if the game is over, and where its moves end in `moves`.
    rulings: Vec<(Option<Outcome>, u32)>,
    /// Each move, with the number of the position that it leads to.
    moves: Vec<(Move, u32)>,
}

/// Does some work on threads whose stacks are deep enough for any script. A browser has no threads to start.
fn with_large_stacks<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if cfg!(target_family = "wasm") {
        return work();
    }
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads())
        .stack_size(STACK_BYTES)
        .build();
    threads.map_err(|cause| invalid!("cannot start threads for the script: {cause}"))?.install(work)
}

impl Listed {
    /// All that play can reach from the `starts`, unless that is more than `most_positions`.
    pub fn of(
        script: &Script,
        starts: &[Position],
        most_positions: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        with_large_stacks(|| {
            let meter = progress.start("running the script", None);
            let runner = Runner::new(script)?;
            let mut listed = Self { positions: starts.iter().copied().collect(), ..Self::default() };
            for &start in starts {
                listed.add(runner.first_ruling(start)?);
            }
            while listed.rulings.len() < listed.positions.len() {
                let batch: Vec<Position> =
                    listed.positions[listed.rulings.len()..].iter().take(BATCH).copied().collect();
                rulings(script, &runner, &batch)?.into_iter().for_each(|ruling| listed.add(ruling));
                meter.status(format!("{} positions", grouped(listed.rulings.len())));
                for (count, limit, what) in [
                    (listed.positions.len(), most_positions, "positions"),
                    (listed.moves.len(), MOST_MOVES, "moves"),
                ] {
                    require!(
                        count <= limit,
                        "this game is too large: a script has a limit of {} {what}, and the search stopped past it; make the board smaller, or use fewer pieces",
                        grouped(limit)
                    );
                }
            }
            Ok(listed)
        })
    }

    /// Takes the ruling of the first position that has none.
    fn add(&mut self, ruling: Ruling) {
        let outcome = match ruling {
            Ruling::Over(outcome) => Some(outcome),
            Ruling::Open(moves) => {
                let numbered = moves
                    .into_iter()
                    .map(|(chosen, next)| (chosen, self.positions.insert_full(next).0 as u32));
                self.moves.extend(numbered);
                None
            }
        };
        self.rulings.push((outcome, self.moves.len() as u32));
    }

    /// How the game has ended for the machine, if it has. A position that no play reaches counts as a draw.
    pub fn outcome(&self, position: Position) -> Option<Outcome> {
        self.positions.get_index_of(&position).map_or(Some(Outcome::Draw), |index| self.rulings[index].0)
    }

    /// A position's moves in the script's order, each with the position that it leads to.
    pub fn moves(&self, position: Position) -> impl Iterator<Item = (Move, Position)> {
        let end_of = |index: usize| self.rulings[index].1 as usize;
        let range = self
            .positions
            .get_index_of(&position)
            .map(|index| index.checked_sub(1).map_or(0, end_of)..end_of(index));
        self.moves[range.unwrap_or_default()]
            .iter()
            .map(|&(chosen, next)| (chosen, self.positions[next as usize]))
    }
}

/// One for each position of a `batch`. Of several complaints, that of the earliest position is given.
fn rulings(script: &Script, runner: &Runner, batch: &[Position]) -> Result<Vec<Ruling>> {
    let ask = |runner: &Runner, share: &[Position]| -> Result<Vec<Ruling>> {
        share.iter().map(|&position| runner.ruling(position)).collect()
    };
    if batch.len() <= LEAST_SHARE {
        return ask(runner, batch);
    }
    let share = batch.len().div_ceil(SHARES_FOR_A_THREAD * rayon::current_num_threads()).max(LEAST_SHARE);
    let shares: Vec<Result<Vec<Ruling>>> =
        batch.par_chunks(share).map(|share| ask(&Runner::new(script)?, share)).collect();
    itertools::Itertools::flatten_ok(shares.into_iter()).collect()
}
