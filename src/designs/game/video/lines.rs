//! The lines that join a game's squares, from middle to middle.
//!
//! The shell has no room to draw lines one by one. Within a square, all lines of one slope are bands of one weighted sum
//! of the beam's two coordinates. So it needs a sum for each slope, and a list of the squares in which each band shows.

use itertools::Itertools;
use num_integer::Integer;
use serde::Serialize;

use crate::logic::bits;
use crate::shells::video::scene::Spot;
use crate::solvers::game::Game;

/// The shell counts the dots within a square in six bits, so inverting those takes a count from this.
const ALL_ONES: i64 = 63;

/// A column and a row.
type Square = [i64; 2];

pub struct Lines {
    /// The two end squares of each line, in order.
    ends: Vec<[Square; 2]>,
    /// The side of a square and the width of a line, in dots.
    size: i64,
    width: i64,
}

/// The lines of one direction. The shell tests a dot by a weighted sum of its coordinates, which it makes of shifts
/// and additions.
#[derive(Serialize)]
pub struct Slope {
    /// Whether the horizontal coordinate is inverted in the sum. The vertical one always is.
    inverts_across: bool,
    across_shifts: Vec<usize>,
    down_shifts: Vec<usize>,
    bands: Vec<Band>,
}

#[derive(Serialize)]
struct Band {
    lowest: i64,
    highest: i64,
    pieces: Vec<Piece>,
}

/// A square in which a band shows.
#[derive(Serialize)]
struct Piece {
    square: Square,
    /// Where a line ends, the half of the square that has it: `left`, `right`, `upper` or `lower`.
    half: Option<&'static str>,
}

/// The smallest step, across and down, from the first of two ends towards the second.
fn direction([from, to]: [Square; 2]) -> [i64; 2] {
    let [across, down] = [to[0] - from[0], to[1] - from[1]];
    [across, down].map(|length| length / across.gcd(&down))
}

/// The axis along which a line goes furthest. It is cut off square to that.
fn long_axis(ends: [Square; 2]) -> usize {
    let [across, down] = direction(ends);
    usize::from(down.abs() > across.abs())
}

/// A warning for each line that runs straight through a third square, and so looks like two that the game does not have.
pub fn misleading_lines(game: &Game) -> impl Iterator<Item = String> {
    let is_joined = |a: usize, b: usize| game.edges.contains(&[a.min(b), a.max(b)]);
    let step = |from: usize, to: usize| direction([from, to].map(|cell| square_of(game, cell)));
    itertools::iproduct!(&game.edges, 0..game.size()).filter_map(move |(&[from, to], third)| {
        let is_crossed = third != from && third != to && step(from, third) == step(third, to);
        (is_crossed && !(is_joined(from, third) && is_joined(third, to))).then(|| {
            let [from, to, third] = [from, to, third].map(|cell| cell + 1);
            format!("in the picture, the line from square {from} to {to} runs through square {third}; move one of those points")
        })
    })
}

fn square_of(game: &Game, cell: usize) -> Square {
    [game.points[cell].0, game.points[cell].1].map(i64::from)
}

impl Lines {
    pub fn new(game: &Game, size: usize, width: usize) -> Self {
        let ends = game
            .edges
            .iter()
            .map(|cells| cells.map(|cell| square_of(game, cell)))
            .map(|[a, b]| [a.min(b), a.max(b)]);
        Self { ends: ends.collect(), size: size as i64, width: width as i64 }
    }

    /// Half the width of a line of this direction, in half dots, times the length of the direction. A dot is on the
    /// line if its cross product with the direction is no larger.
    fn reach(&self, [across, down]: [i64; 2]) -> i64 {
        (self.width.pow(2) * (across.pow(2) + down.pow(2))).isqrt()
    }

    /// Whether a dot lies on a line, by its distance from each. The shell's sums play no part in this.
    pub fn cover(&self, Spot { column, row, within }: Spot) -> bool {
        // In half dots from the board's top left corner.
        let dot = [(column, within[0]), (row, within[1])]
            .map(|(square, dots)| 2 * (square as i64 * self.size + dots as i64) + 1);
        self.ends.iter().any(|&ends| {
            let [from, to] = ends.map(|square| square.map(|place| (2 * place + 1) * self.size));
            let (step @ [across, down], axis) = (direction(ends), long_axis(ends));
            let is_between = (dot[axis] > from[axis]) != (dot[axis] > to[axis]);
            is_between && (down * (dot[0] - from[0]) - across * (dot[1] - from[1])).abs() <= self.reach(step)
        })
    }

    pub fn slopes(&self) -> Vec<Slope> {
        let by_direction = self.ends.iter().copied().into_group_map_by(|&ends| direction(ends));
        let slopes = by_direction.into_iter().sorted().map(|([across, down], lines)| {
            let by_band = lines.into_iter().flat_map(|ends| self.pieces(ends)).into_group_map();
            let bands = by_band.into_iter().sorted_by_key(|(sums, _)| *sums);
            Slope {
                inverts_across: down < 0,
                across_shifts: bits::ones(down.unsigned_abs()).collect(),
                down_shifts: bits::ones(across.unsigned_abs()).collect(),
                bands: bands.map(|([lowest, highest], pieces)| Band { lowest, highest, pieces }).collect(),
            }
        });
        slopes.collect()
    }

    /// The squares that a line crosses, each with the lowest and the highest sum on the line there.
    fn pieces(&self, ends @ [from, to]: [Square; 2]) -> Vec<([i64; 2], Piece)> {
        let (step @ [across, down], axis, size) = (direction(ends), long_axis(ends), self.size);
        let [first, last] = [from[axis].min(to[axis]), from[axis].max(to[axis])];
        // The sum is down * u - across * v for the dot (u, v), plus what the inversions add.
        let added = ALL_ONES * (across + (-down).max(0));
        let within_a_square = (size - 1) * (down.min(0) - across)..=(size - 1) * down.max(0);
        let squares = itertools::iproduct!(from[0]..=to[0], from[1].min(to[1])..=from[1].max(to[1]));
        let pieces = squares.filter_map(|(column, row)| {
            let square = [column, row];
            let [x, y] = [0, 1].map(|axis| 2 * size * (square[axis] - from[axis]) + 1 - size);
            let at_first_dot = down * x - across * y;
            let lowest =
                Integer::div_ceil(&(-self.reach(step) - at_first_dot), &2).max(*within_a_square.start());
            let highest =
                Integer::div_floor(&(self.reach(step) - at_first_dot), &2).min(*within_a_square.end());
            let halves = [(first, ["right", "lower"]), (last, ["left", "upper"])];
            let half = halves.iter().find(|(end, _)| *end == square[axis]).map(|(_, names)| names[axis]);
            (lowest <= highest).then_some(([lowest + added, highest + added], Piece { square, half }))
        });
        pieces.collect()
    }
}
