//! Judging a player by searching the game tree.

use std::rc::Rc;

use itertools::Itertools;

use super::Player;
use super::rules::{Game, Kind, Search};
use crate::designs::cellular::row::Row;
use crate::designs::cellular::world::Line;
use crate::logic::{Port, Vectors};
use crate::verify::{Exam, Judge};

/// With more positions than this for a colouring, a sample is taken, so that there is time for many colourings.
const POSITIONS: usize = 1 << 13;

pub fn judge(player: Player) -> Judge {
    Rc::new(move |exam| {
        let interface = exam.interface;
        let counts = &interface.inputs[interface.inputs.len() - 3..];
        let positions = 1usize << counts.iter().map(|port| port.width).sum::<usize>();
        exam.exhaustive = interface.input_bits() <= exam.budget.ilog2() as usize;
        let asked = match &player.line {
            _ if exam.exhaustive => positions,
            Some(_) => exam.budget,
            None => positions.min(POSITIONS).min(exam.budget / 4),
        };
        let colourings = match &player.line {
            Some(_) => 1,
            None if exam.exhaustive => 1 << player.cells,
            None => (exam.budget / positions).clamp(8, 512).min(exam.budget / asked),
        };
        for at in 0..colourings {
            let colours = if exam.exhaustive {
                Row::from_words(vec![at as u64], player.cells)
            } else {
                colouring(exam, player.cells, at)
            };
            let line = player.line.clone().unwrap_or_else(|| Line::on_zeros(colours.clone()));
            let mut search = Search::new(Game { kind: player.kind, larsson: player.larsson, line });
            let numbers = (0..asked as u64)
                .map(|number| if asked == positions { number } else { exam.rng.u64(..positions as u64) });
            let given = if player.line.is_some() { &[] } else { colours.words() };
            let inputs = Vectors::of(
                &interface.inputs,
                Vectors::from_numbers(counts, numbers).iter().map(|counts| [given, counts].concat()),
            );
            exam.check(&inputs, |input, output| {
                let expected =
                    complaint(&player, &mut search, &input[given.len()..], &interface.outputs, output)?;
                let (given, got) =
                    (Exam::describe(&interface.inputs, input), Exam::describe(&interface.outputs, output));
                Some(format!("With {given}:\n  expected: {expected}\n  got:      {got}"))
            })?;
        }
        Ok(())
    })
}

/// Random colours. Long runs of black make the interesting P positions, so two in three have more black.
fn colouring(exam: &mut Exam, cells: usize, at: usize) -> Row {
    (0..cells).map(|_| exam.rng.u8(..2 << (at % 3)) != 0).collect()
}

/// What the answer should have been, if it is wrong.
fn complaint(
    player: &Player,
    search: &mut Search,
    counts: &[u64],
    ports: &[Port],
    output: &[u64],
) -> Option<String> {
    let position = [0, 1, 2].map(|at| counts[at] as i64);
    let limits = [
        0..=player.cells as i64,
        0..=player.rows as i64,
        i64::from(player.kind == Kind::Takeaway)..=player.rows as i64,
    ];
    let [wins, chosen @ .., fault] = output else { return Some("an answer".into()) };
    let silent = *wins == 0 && chosen.iter().all(|&number| number == 0);
    if !limits.iter().zip(&position).all(|(limit, count)| limit.contains(count)) {
        return (!silent || *fault != 1).then(|| "only fault_o".into());
    }
    if search.is_p(position) {
        return (!silent || *fault != 0).then(|| "all zeros, since the position is P".into());
    }
    let mut chosen = [0, 1, 2].map(|at| chosen.get(at).map_or(0, |&number| number as i64));
    if player.kind == Kind::Triangle {
        chosen[0] = chosen[0] << (64 - ports[1].width) >> (64 - ports[1].width);
    }
    let right =
        (*wins, *fault) == (1, 0) && search.game.play(position, chosen).is_ok_and(|next| search.is_p(next));
    (!right).then(|| {
        format!(
            "wins_o with one of {}",
            search.winning_moves(position).into_iter().map(|winning| search.game.show(winning)).join(" ")
        )
    })
}
