//! The rules of a board game for two. X is the human and O the machine, whoever starts.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use crate::base::{Result, invalid, require, within};
use crate::logic::bits::mask;

/// The rules of a game on a board of up to 64 cells, in which each side has one kind of piece.
///
/// All that matters must be on the board. For a machine to show a move, one of the mover's pieces must arrive on a cell and at
/// most one leave another, and no other move may have the same two cells. A move may also take pieces of the other side.
pub trait Rules: Send + Sync {
    /// Where each cell is drawn: its column from the left and its row from the top.
    fn points(&self) -> Vec<(u32, u32)>;

    /// The board on which the game begins, whoever starts.
    fn start(&self) -> Board;

    /// Adds to `boards` what each move of `mover` leaves. A side that has no move has drawn, unless
    /// [`ending`](Self::ending) has said otherwise.
    fn moves(&self, board: Board, mover: Side, boards: &mut Vec<Board>);

    /// How the game has ended for `mover`, who has just left `board`; `None` if it goes on.
    fn ending(&self, board: Board, mover: Side) -> Option<Outcome>;
}

/// The pieces on a board. Bit `k` stands for cell `k + 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    /// The human's pieces.
    pub x: u64,
    /// The machine's pieces.
    pub o: u64,
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The person, who plays X.
    Human,
    /// The circuit, which plays O.
    Machine,
}

/// How a game ends for one side, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// That side has lost.
    Loss,
    /// Neither side has won.
    Draw,
    /// That side has won.
    Win,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub board: Board,
    pub to_move: Side,
}

/// A cell, which people count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "usize")]
pub struct Cell(u8);

/// A move as lamps show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The piece to lift, unless a new one is placed.
    pub from: Option<Cell>,
    pub to: Cell,
}

/// What the rules say of a position.
pub enum Status {
    /// With the outcome for the machine.
    Over(Outcome),
    /// With the positions that the moves lead to, in the order of the moves.
    Open(Vec<Position>),
}

/// Rules, with what is asked of them again and again.
#[derive(Clone)]
pub struct Game {
    pub title: String,
    pub rules: Arc<dyn Rules>,
    pub points: Vec<(u32, u32)>,
    pub start: Board,
}

impl Board {
    /// The pieces of one side.
    pub fn of(self, side: Side) -> u64 {
        if side == Side::Human { self.x } else { self.o }
    }

    /// The board with `pieces` in place of those of `side`.
    pub fn with(self, side: Side, pieces: u64) -> Self {
        if side == Side::Human { Self { x: pieces, ..self } } else { Self { o: pieces, ..self } }
    }

    /// The cells that hold a piece.
    pub fn occupied(self) -> u64 {
        self.x | self.o
    }

    /// `X`, `O` or `.`; `#` where both sensors answer.
    pub(crate) fn mark(self, cell: Cell) -> char {
        match (self.x & cell.mask() != 0, self.o & cell.mask() != 0) {
            (false, false) => '.',
            (true, false) => 'X',
            (false, true) => 'O',
            (true, true) => '#',
        }
    }
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Human, Self::Machine];

    /// The opponent.
    pub fn other(self) -> Self {
        if self == Self::Human { Self::Machine } else { Self::Human }
    }

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Human { "human" } else { "machine" }
    }

    pub(crate) fn mark(self) -> char {
        if self == Self::Human { 'X' } else { 'O' }
    }
}

impl Outcome {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }

    /// The same ending, as the other side sees it.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }

    /// Turns an outcome for `side` into one for the machine, or the reverse.
    pub(crate) fn seen_by(self, side: Side) -> Self {
        if side == Side::Machine { self } else { self.reversed() }
    }

    /// An outcome for the machine, as it is told to the human.
    pub(crate) fn news(self) -> &'static str {
        match self {
            Self::Loss => "You win.",
            Self::Draw => "A draw.",
            Self::Win => "The machine wins.",
        }
    }
}

impl Cell {
    /// The cell of bit `index`.
    pub fn at(index: usize) -> Self {
        Self(index as u8)
    }

    /// The cell whose bit is the only one set.
    pub fn of_mask(mask: u64) -> Option<Self> {
        mask.is_power_of_two().then(|| Self::at(mask.ilog2() as usize))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn number(self) -> usize {
        self.index() + 1
    }

    pub fn mask(self) -> u64 {
        1 << self.0
    }
}

impl From<Cell> for usize {
    fn from(cell: Cell) -> Self {
        cell.number()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(out)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.from {
            Some(from) => write!(out, "{from}-{}", self.to),
            None => self.to.fmt(out),
        }
    }
}

/// A placing is its cell's number, and any other move the numbers of its two cells.
impl Serialize for Move {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self.from {
            Some(from) => [from, self.to].serialize(serializer),
            None => self.to.serialize(serializer),
        }
    }
}

impl Position {
    /// Sorts moves by the cell that is left, then by the cell that is taken.
    fn order_of(self, next: Self) -> [u64; 3] {
        let before = self.board.of(self.to_move);
        let after = next.board.of(self.to_move);
        [before & !after, after & !before, next.board.of(next.to_move)]
    }

    /// The boards that may stand while a person makes the move to `next` and before they pass the turn: with the
    /// piece lifted, with a captured one taken off, with both, and with the move made.
    pub fn on_the_way_to(self, next: Self) -> Vec<Self> {
        let mover = self.to_move;
        let lifted = self.board.with(mover, self.board.of(mover) & next.board.of(mover));
        let cleared =
            |board: Board| board.with(next.to_move, board.of(next.to_move) & next.board.of(next.to_move));
        let boards = [lifted, cleared(self.board), cleared(lifted), next.board].into_iter().unique();
        boards.filter(|&board| board != self.board).map(|board| Self { board, ..self }).collect()
    }

    /// The move that leads to `next`; `None` unless one piece arrives and at most one leaves.
    pub fn move_to(self, next: Self) -> Option<Move> {
        let before = self.board.of(self.to_move);
        let after = next.board.of(self.to_move);
        let lifted = before & !after;
        let from = if lifted == 0 { None } else { Some(Cell::of_mask(lifted)?) };
        Some(Move { from, to: Cell::of_mask(after & !before)? })
    }
}

impl Game {
    pub fn new(title: &str, rules: Arc<dyn Rules>) -> Result<Self> {
        const MOST_CELLS: usize = u64::BITS as usize;
        let (points, start) = (rules.points(), rules.start());
        let size = within("the number of squares", points.len(), 1..=MOST_CELLS)?;
        require!(
            points.iter().all_unique()
                && points.iter().all(|&(column, row)| (column.max(row) as usize) < MOST_CELLS),
            "each square needs a point of its own, with a column and a row below {MOST_CELLS}"
        );
        require!(
            start.x & start.o == 0 && start.occupied() <= mask(size),
            "the start has two pieces on a square, or one off the board"
        );
        Ok(Self { title: title.into(), points, start, rules })
    }

    pub fn size(&self) -> usize {
        self.points.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        (0..self.size()).map(Cell::at)
    }

    pub fn opening(&self, starter: Side) -> Position {
        Position { board: self.start, to_move: starter }
    }

    pub fn status(&self, position: Position) -> Status {
        match self.boards(position) {
            ControlFlow::Break(outcome) => Status::Over(outcome),
            ControlFlow::Continue(boards) => {
                let mut next = boards
                    .into_iter()
                    .map(|board| Position { board, to_move: position.to_move.other() })
                    .collect_vec();
                next.sort_unstable_by_key(|&next| position.order_of(next));
                next.dedup();
                Status::Open(next)
            }
        }
    }

    /// How the game has ended for the machine, if it has.
    pub fn outcome(&self, position: Position) -> Option<Outcome> {
        self.boards(position).break_value()
    }

    /// The boards that the moves leave, or else the outcome for the machine.
    fn boards(&self, Position { board, to_move }: Position) -> ControlFlow<Outcome, Vec<Board>> {
        if let Some(outcome) = self.rules.ending(board, to_move.other()) {
            return ControlFlow::Break(outcome.seen_by(to_move.other()));
        }
        let mut boards = Vec::with_capacity(self.size());
        self.rules.moves(board, to_move, &mut boards);
        if boards.is_empty() { ControlFlow::Break(Outcome::Draw) } else { ControlFlow::Continue(boards) }
    }

    /// The positions that the moves lead to; none if the game is over.
    pub fn successors(&self, position: Position) -> Vec<Position> {
        match self.status(position) {
            Status::Over(_) => Vec::new(),
            Status::Open(next) => next,
        }
    }

    /// The position after a move, if that is legal.
    pub fn play(&self, position: Position, chosen: Move) -> Option<Position> {
        self.successors(position).into_iter().find(|&next| position.move_to(next) == Some(chosen))
    }

    /// The cells on which the human would win at once, if it were their turn.
    pub fn threats(&self, board: Board) -> u64 {
        let position = Position { board, to_move: Side::Human };
        let wins =
            self.successors(position).into_iter().filter(|&next| self.outcome(next) == Some(Outcome::Loss));
        wins.fold(0, |cells, next| cells | next.board.x & !board.x)
    }

    /// A board as one word of `X`, `O` and `.`.
    pub fn spell(&self, board: Board) -> String {
        self.cells().map(|cell| board.mark(cell)).collect()
    }

    /// Reads what [`spell`](Self::spell) writes, in either case. Spaces and `/` may part the rows.
    pub fn parse_board(&self, text: &str) -> Result<Board> {
        parse_board(text, self.size())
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
        self.lay_out(|cell| board.mark(cell).into())
    }

    /// The numbers of columns and of rows.
    pub fn extent(&self) -> (usize, usize) {
        self.points.iter().fold((0, 0), |(columns, rows), &(column, row)| {
            (columns.max(column as usize + 1), rows.max(row as usize + 1))
        })
    }
}

/// A board of `size` cells from its marks.
pub fn parse_board(text: &str, size: usize) -> Result<Board> {
    let marks = text.chars().filter(|&mark| !mark.is_whitespace() && mark != '/').collect_vec();
    require!(
        marks.len() == size,
        "a board is {size} of X, O and ., one for each square; this has {}",
        marks.len()
    );
    let mut board = Board::default();
    for (cell, mark) in (0..).map(Cell::at).zip(marks) {
        match mark {
            'X' | 'x' => board.x |= cell.mask(),
            'O' | 'o' => board.o |= cell.mask(),
            '.' => {}
            _ => {
                return Err(invalid!(
                    "square {cell} holds {mark:?}; use X for the human, O for the machine and . for none"
                ));
            }
        }
    }
    Ok(board)
}
