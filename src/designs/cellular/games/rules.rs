//! The rules of both games, and their solution by searching the game tree. No automaton is used here.

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use crate::designs::cellular::rule::Larsson;
use crate::designs::cellular::world::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Takeaway,
    Triangle,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        ["takeaway", "triangle"][self as usize]
    }

    /// How many of a move's three numbers count.
    pub fn move_fields(self) -> usize {
        2 + self as usize
    }
}

/// Tokens, matches, and the matches taken last; or a triangle's x, y and h.
pub type Position = [i64; 3];
/// Tokens and matches to take, and 0; or the new triangle.
pub type Move = [i64; 3];

#[derive(Clone, Debug)]
pub struct Game {
    pub kind: Kind,
    pub larsson: Larsson,
    /// The colours of the tokens, or the bottom row.
    pub line: Line,
}

impl Game {
    /// γ and Γ.
    pub fn parameters(&self) -> (i64, i64) {
        (self.larsson.ahead.into(), self.larsson.behind.into())
    }

    /// The bounds on the first number of a move that goes `down` by so many matches or rows.
    fn choices(&self, [x, _, last]: Position, down: i64) -> std::ops::RangeInclusive<i64> {
        let (ahead, behind) = self.parameters();
        match self.kind {
            Kind::Takeaway => x.min(ahead * (down - 1))..=x.min(ahead * down + last + behind),
            Kind::Triangle => x - last - behind - 1..=x + ahead,
        }
    }

    /// Where a move leads, or why it is illegal.
    pub fn play(&self, from: Position, [first, second, third]: Move) -> Result<Position, &'static str> {
        let [x, y, _] = from;
        match self.kind {
            Kind::Takeaway if !(1..=y).contains(&second) => {
                Err("take at least one match, and no more than there are")
            }
            Kind::Takeaway if !self.choices(from, second).contains(&first) => {
                Err("that many tokens cannot go with that many matches")
            }
            Kind::Takeaway
                if second == y && !self.line.is_zero(((x - first - second + 1).max(1), x - first)) =>
            {
                Err(
                    "the last match may go only if no black token is left among as many top tokens as matches are taken",
                )
            }
            Kind::Takeaway => Ok([x - first, y - second, second]),
            Kind::Triangle
                if !(0..y).contains(&third)
                    || second != y - 1 - third
                    || !self.choices(from, 0).contains(&first) =>
            {
                Err("the new triangle's apex must lie on the sensor, and its base not below row 0")
            }
            Kind::Triangle if second == 0 && !self.line.is_zero((first - third, first)) => {
                Err("a base on row 0 must cover only zeros")
            }
            Kind::Triangle => Ok([first, second, third]),
        }
    }

    /// Every legal move with the position that it leads to, the shortest steps first.
    pub fn moves(&self, from: Position) -> impl Iterator<Item = (Move, Position)> {
        let candidates = (1..=from[1]).flat_map(move |down| {
            let choices = self.choices(from, down);
            match self.kind {
                Kind::Takeaway => Either::Left(choices.map(move |tokens| [tokens, down, 0])),
                Kind::Triangle => Either::Right(choices.map(move |x| [x, from[1] - down, down - 1])),
            }
        });
        candidates.filter_map(move |chosen| Some((chosen, self.play(from, chosen).ok()?)))
    }

    pub fn show(&self, chosen: Move) -> String {
        format!("({})", chosen[..self.kind.move_fields()].iter().join(","))
    }
}

/// The solver that knows only the rules.
pub struct Search {
    pub game: Game,
    lost: FxHashMap<Position, bool>,
}

impl Search {
    pub fn new(game: Game) -> Self {
        Self { game, lost: FxHashMap::default() }
    }

    /// Whether the player to move loses.
    pub fn is_p(&mut self, position: Position) -> bool {
        fn search(game: &Game, position: Position, lost: &mut FxHashMap<Position, bool>) -> bool {
            lost.get(&position).copied().unwrap_or_else(|| {
                let verdict = !game.moves(position).any(|(_, next)| search(game, next, lost));
                lost.insert(position, verdict);
                verdict
            })
        }
        search(&self.game, position, &mut self.lost)
    }

    pub fn winning_moves(&mut self, position: Position) -> Vec<Move> {
        let moves = self.game.moves(position).collect_vec();
        moves.into_iter().filter(|&(_, next)| self.is_p(next)).map(|(chosen, _)| chosen).sorted().collect()
    }
}
