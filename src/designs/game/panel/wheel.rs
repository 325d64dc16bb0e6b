//! Making a wheel fair, although its positions are seldom a multiple of the openings.

use itertools::Itertools;

use crate::designs::game::spec::Strategy;
use crate::electronics::panels::ROTARY_POSITIONS;
use crate::solvers::game::Symmetry;
use crate::solvers::game::rules::Side;

/// How many of a wheel's `positions` to wire, so that each of the `openings` gets equally many.
pub fn fair_length(openings: usize, positions: usize) -> usize {
    if openings > positions { positions } else { positions - positions % openings.max(1) }
}

/// The opening at each position of a rotary switch, such that all come up and each class of those that are alike under
/// symmetry is equally likely. `None` if that cannot be, or if the openings can simply come in turn.
pub fn by_classes(strategy: &Strategy) -> Option<[u8; ROTARY_POSITIONS]> {
    if !strategy.game.squares.has_only_pieces() {
        return None;
    }
    let boards = strategy.openings().into_iter().map(|opening| opening.board).collect_vec();
    let start = strategy.game.opening(Side::Machine).board;
    let mut symmetries = Symmetry::of_points(&strategy.game.points);
    symmetries.retain(|symmetry| {
        symmetry.apply(start) == start && boards.iter().all(|&board| boards.contains(&symmetry.apply(board)))
    });
    let first_like = |opening: &usize| {
        (0..*opening)
            .find(|&other| {
                symmetries.iter().any(|symmetry| symmetry.apply(boards[other]) == boards[*opening])
            })
            .unwrap_or(*opening)
    };
    let classes = (0..boards.len()).into_group_map_by(first_like).into_values().sorted().collect_vec();
    let share = ROTARY_POSITIONS / classes.len().max(1);
    if ROTARY_POSITIONS.is_multiple_of(boards.len())
        || classes.iter().any(|class| !share.is_multiple_of(class.len()))
    {
        return None;
    }
    let turns = itertools::iproduct!(0..share, &classes);
    turns.map(|(turn, class)| class[turn % class.len()] as u8).collect_array()
}
