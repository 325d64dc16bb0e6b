//! A game as all that uses it asks of it, whether its rules are in Rust or in a script.

use std::sync::Arc;

use itertools::Itertools;

use super::listed::Listed;
use super::rules::{Board, Cell, Move, Outcome, Position, Rules, Side, Status};
use super::squares::{Content, MOST_SQUARES, Squares};
use crate::base::{Result, require, within};
use crate::logic::bits::mask;

/// A move that has more ways to be half made is taken to start on the square of its lamp, and then to be made at once.
const MOST_WAYS_HALF_MADE: usize = 64;

#[derive(Clone)]
pub struct Game {
    pub title: String,
    /// How to play, in words.
    pub instructions: Option<String>,
    pub points: Vec<(u32, u32)>,
    /// The pairs of squares, by their indices, between which the board has a line.
    pub edges: Vec<[usize; 2]>,
    pub squares: Squares,
    pub start: Board,
    moves: Moves,
}

#[derive(Clone)]
enum Moves {
    /// They are worked out when they are asked for, and what their lamps show follows from the boards.
    Ruled(Arc<dyn Rules>),
    Listed(Arc<Listed>),
}

impl Game {
    pub fn new(title: &str, rules: Arc<dyn Rules>) -> Result<Self> {
        let (points, start) = (rules.points(), rules.start());
        let size = within("the number of squares", points.len(), 1..=MOST_SQUARES)?;
        require!(
            points.iter().all_unique()
                && points.iter().all(|&(column, row)| (column.max(row) as usize) < MOST_SQUARES),
            "each square needs a point of its own, with a column and a row below {MOST_SQUARES}"
        );
        require!(
            start.x & start.o == 0 && start.occupied() <= mask(size),
            "the start has two pieces on a square, or one off the board"
        );
        Ok(Self {
            moves: Moves::Ruled(rules),
            ..Self::unlisted(title, points, Squares::of_pieces(size), start)
        })
    }

    /// A script's game, which has no moves until it is given them by [`with_moves`](Self::with_moves).
    pub fn unlisted(title: &str, points: Vec<(u32, u32)>, squares: Squares, start: Board) -> Self {
        Self {
            title: title.into(),
            instructions: None,
            edges: Vec::new(),
            points,
            squares,
            start,
            moves: Moves::Listed(Arc::default()),
        }
    }

    pub fn with_moves(&self, listed: Listed) -> Self {
        Self { moves: Moves::Listed(Arc::new(listed)), ..self.clone() }
    }

    pub fn size(&self) -> usize {
        self.points.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        self.squares.cells()
    }

    pub fn opening(&self, starter: Side) -> Position {
        Position { board: self.start, to_move: starter }
    }

    /// Visits where each move leads, in any order and perhaps twice. If the game is over, it gives the outcome for the machine.
    /// `scratch` is empty, and is left so.
    #[inline]
    pub fn visit_successors(
        &self,
        position: Position,
        scratch: &mut Vec<Board>,
        mut visit: impl FnMut(Position),
    ) -> Option<Outcome> {
        let (Position { board, to_move }, other) = (position, position.to_move.other());
        match &self.moves {
            Moves::Ruled(rules) => {
                if let Some(outcome) = rules.ending(board, other) {
                    return Some(outcome.seen_by(other));
                }
                rules.moves(board, to_move, scratch);
                let outcome = scratch.is_empty().then_some(Outcome::Draw);
                scratch.drain(..).for_each(|board| visit(Position { board, to_move: other }));
                outcome
            }
            Moves::Listed(listed) => {
                listed.moves(position).for_each(|(_, next)| visit(next));
                listed.outcome(position)
            }
        }
    }

    pub fn status(&self, position: Position) -> Status {
        let mut successors = Vec::with_capacity(self.size());
        let mut scratch = Vec::with_capacity(self.size());
        if let Some(outcome) = self.visit_successors(position, &mut scratch, |next| successors.push(next)) {
            return Status::Over(outcome);
        }
        if let Moves::Listed(_) = self.moves {
            return Status::Open(successors.into_iter().unique().collect());
        }
        successors.sort_unstable_by_key(|&next| changes(position, next));
        successors.dedup();
        Status::Open(successors)
    }

    /// How the game has ended for the machine, if it has.
    pub fn outcome(&self, position: Position) -> Option<Outcome> {
        self.visit_successors(position, &mut Vec::with_capacity(self.size()), drop)
    }

    /// Whether the side to move has no move, for another reason than a full board.
    pub fn is_stuck(&self, position: Position) -> bool {
        match &self.moves {
            Moves::Ruled(rules) => {
                let mut boards = Vec::new();
                rules.moves(position.board, position.to_move, &mut boards);
                boards.is_empty() && position.board.occupied() != mask(self.size())
            }
            // A script's game ends only when there is no move, so every ending counts as stuck.
            Moves::Listed(listed) => listed.outcome(position).is_some(),
        }
    }

    /// The positions that the moves lead to; none if the game is over.
    pub fn successors(&self, position: Position) -> Vec<Position> {
        match self.status(position) {
            Status::Over(_) => Vec::new(),
            Status::Open(next) => next,
        }
    }

    /// The legal moves in order, each with where it leads. In a script's game, several may lead to one position.
    pub fn moves(&self, position: Position) -> Vec<(Move, Position)> {
        match &self.moves {
            Moves::Ruled(_) => self.moves_among(position, &self.successors(position)),
            Moves::Listed(listed) => listed.moves(position).collect(),
        }
    }

    /// The moves that lead to one of the `successors`, in the order of the successors.
    pub fn moves_among(&self, position: Position, successors: &[Position]) -> Vec<(Move, Position)> {
        match &self.moves {
            Moves::Ruled(_) => {
                successors.iter().filter_map(|&next| Some((inferred_move(position, next)?, next))).collect()
            }
            Moves::Listed(listed) => successors
                .iter()
                .flat_map(|&next| listed.moves(position).filter(move |&(_, own)| own == next))
                .collect(),
        }
    }

    /// The same without where they lead.
    pub fn moves_to(&self, position: Position, successors: &[Position]) -> Vec<Move> {
        self.moves_among(position, successors).into_iter().map(|(chosen, _)| chosen).collect()
    }

    /// The first move that leads to a successor; `None` if lamps cannot show it.
    pub fn move_to(&self, position: Position, next: Position) -> Option<Move> {
        match &self.moves {
            Moves::Ruled(_) => inferred_move(position, next),
            Moves::Listed(listed) => {
                listed.moves(position).find(|&(_, own)| own == next).map(|(chosen, _)| chosen)
            }
        }
    }

    /// The moves of a game that goes through some positions, each with the side that makes it.
    pub fn moves_along(&self, line: &[Position]) -> Vec<(Side, Move)> {
        line.iter()
            .tuple_windows()
            .filter_map(|(&from, &to)| Some((from.to_move, self.move_to(from, to)?)))
            .collect()
    }

    /// The position after a move, if that is legal.
    pub fn play(&self, position: Position, chosen: Move) -> Option<Position> {
        self.moves(position).into_iter().find(|&(own, _)| own == chosen).map(|(_, next)| next)
    }

    /// The boards that may stand while a person makes a move and before they pass the turn. They change one square after another,
    /// lift a piece before they put it down, and may clear a square before they fill it again.
    pub fn on_the_way(&self, position: Position, chosen: Move, next: Position) -> Vec<Position> {
        let squares = &self.squares;
        let [before, after] =
            [position, next].map(|own| self.cells().map(|cell| squares.value(own.board, cell)).collect_vec());
        let stages = before.iter().zip(&after).map(|(&old, &new)| {
            let cleared = (old != new && squares.content != Content::Counts).then_some(0);
            [old, new].into_iter().chain(cleared).unique().collect_vec()
        });
        let stages = stages.collect_vec();
        let has = |values: &[usize], cell: Cell, like: &[usize]| values[cell.index()] == like[cell.index()];
        let ways = stages.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let mut boards = if ways <= MOST_WAYS_HALF_MADE {
            stages.into_iter().multi_cartesian_product().collect_vec()
        } else {
            let (mut begun, first) = (before.clone(), chosen.from.unwrap_or(chosen.to).index());
            begun[first] = after[first];
            vec![begun, after.clone()]
        };
        if let Move { from: Some(from), to } = chosen {
            let is_put_down = |values: &[usize]| has(values, to, &after) && !has(values, to, &before);
            boards.retain(|values| !is_put_down(values) || has(values, from, &after));
        }
        let boards = boards.into_iter().filter(|values| *values != before);
        boards.map(|values| Position { board: squares.board(values), ..position }).collect()
    }

    /// The cells on which the human would win at once, if it were their turn.
    pub fn threats(&self, board: Board) -> u64 {
        let moves = self.moves(Position { board, to_move: Side::Human });
        let wins = moves.into_iter().filter(|&(_, next)| self.outcome(next) == Some(Outcome::Loss));
        wins.fold(0, |cells, (chosen, _)| cells | chosen.to.mask())
    }

    pub fn spell(&self, board: Board) -> String {
        self.squares.spell(board)
    }

    /// Indented lines that show `label` of each cell in its place.
    pub fn lay_out(&self, label: impl Fn(Cell) -> String) -> String {
        let labels = self.cells().map(label).collect_vec();
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
        let (columns, rows) = self.extent();
        let mut grid = vec![vec![""; columns]; rows];
        for (&(column, row), label) in self.points.iter().zip(&labels) {
            grid[row as usize][column as usize] = label;
        }
        let lines = grid.iter().map(|row| row.iter().map(|label| format!("{label:>width$}")).join(" "));
        lines.map(|line| format!("    {line}").trim_end_matches(' ').to_owned()).join("\n")
    }

    pub fn draw(&self, board: Board) -> String {
        self.lay_out(|cell| self.squares.label(board, cell))
    }

    /// The numbers of columns and of rows.
    pub fn extent(&self) -> (usize, usize) {
        self.points.iter().fold((0, 0), |(columns, rows), &(column, row)| {
            (columns.max(column as usize + 1), rows.max(row as usize + 1))
        })
    }
}

/// The cells that the mover leaves, those that it takes, and the other side's pieces afterwards.
fn changes(position: Position, next: Position) -> [u64; 3] {
    let [before, after] = [position, next].map(|own| own.board.of(position.to_move));
    [before & !after, after & !before, next.board.of(next.to_move)]
}

/// `None` unless one piece arrives and at most one leaves.
fn inferred_move(position: Position, next: Position) -> Option<Move> {
    let [left, taken, _] = changes(position, next);
    let from = if left == 0 { None } else { Some(Cell::of_mask(left)?) };
    Some(Move { from, to: Cell::of_mask(taken)? })
}
