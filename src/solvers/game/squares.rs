//! What each square of a board can hold, how that is written, and on which sensor lines it shows.

use itertools::Itertools;

use super::rules::{Board, Cell};
use crate::base::text::excerpt;
use crate::base::{Result, invalid, require};
use crate::logic::Port;
use crate::logic::bits::{mask, width_for};

pub const MOST_SQUARES: usize = 64;
pub const MOST_STATES: usize = 64;
/// The states of a square that is empty or holds a counter, and of one that is empty or holds either side's piece.
pub const COUNTER_STATES: usize = 2;
pub const PIECE_STATES: usize = 3;

/// A square's value is a number below its count of states. Each bit of that number has a sensor line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Squares {
    pub content: Content,
    size: usize,
    states: [u8; MOST_SQUARES],
    /// Where each value starts among a board's bits, unless there are only pieces.
    lows: [u8; MOST_SQUARES],
    line_count: usize,
    /// The line for an X, of each square that is written as marks and holds pieces.
    x_lines: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Every square holds pieces. A board is a mask of Xs and one of Os, and the lines are in that order.
    Pieces,
    /// Some hold counters, or nothing. A board's 128 bits have one value after another, and so have the lines.
    Marks,
    /// Some hold more, so all are written as numbers. The bits lie as for marks.
    Counts,
}

/// One bit of a square's value.
#[derive(Clone, Copy)]
pub struct Line {
    pub cell: Cell,
    pub bit: usize,
}

impl Squares {
    pub fn of_pieces(size: usize) -> Self {
        let (states, lows) = ([PIECE_STATES as u8; MOST_SQUARES], [0; MOST_SQUARES]);
        Self { content: Content::Pieces, size, states, lows, line_count: 2 * size, x_lines: mask(size) }
    }

    /// There must be at most [`MOST_SQUARES`], each with 1 to [`MOST_STATES`] `states`.
    pub fn new(states: &[usize]) -> Result<Self> {
        let pieces = Self::of_pieces(states.len());
        if states.iter().all(|&own| own == PIECE_STATES) {
            return Ok(pieces);
        }
        let content =
            if states.iter().any(|&own| own > PIECE_STATES) { Content::Counts } else { Content::Marks };
        let mut squares = Self { content, line_count: 0, x_lines: 0, ..pieces };
        for (index, &own) in states.iter().enumerate() {
            (squares.states[index], squares.lows[index]) = (own as u8, squares.line_count as u8);
            if content == Content::Marks && own == PIECE_STATES {
                squares.x_lines |= 1u64.unbounded_shl(squares.line_count as u32);
            }
            squares.line_count += squares.width(Cell::at(index));
        }
        require!(
            (1..=u128::BITS as usize).contains(&squares.line_count),
            "a board takes {} bits, and must take 1 to {}; give a list, with just the states that each square needs",
            squares.line_count,
            u128::BITS
        );
        Ok(squares)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        (0..self.size).map(Cell::at)
    }

    pub fn has_only_pieces(&self) -> bool {
        self.content == Content::Pieces
    }

    pub fn states(&self, cell: Cell) -> usize {
        self.states[cell.index()].into()
    }

    /// The bits of a square's value.
    pub fn width(&self, cell: Cell) -> usize {
        if self.states(cell) > 1 { width_for(self.states(cell) - 1) } else { 0 }
    }

    pub fn value(&self, board: Board, cell: Cell) -> usize {
        let value = match self.content {
            Content::Pieces => (board.x >> cell.index() & 1) | (board.o >> cell.index() & 1) << 1,
            _ => board.bits().unbounded_shr(self.lows[cell.index()].into()) as u64 & mask(self.width(cell)),
        };
        value as usize
    }

    /// The board with a value for each square. Each must fit its [`width`](Self::width).
    pub fn board(&self, values: impl IntoIterator<Item = usize>) -> Board {
        let bits = values.into_iter().enumerate().map(|(index, value)| match self.content {
            Content::Pieces => (value as u128 & 1 | (value as u128 >> 1) << u64::BITS) << index,
            _ => (value as u128).unbounded_shl(self.lows[index].into()),
        });
        Board::of_bits(bits.sum())
    }

    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// In the order of the [`ports`](Self::ports).
    pub fn lines(&self) -> Vec<Line> {
        match self.content {
            Content::Pieces => {
                itertools::iproduct!(0..2, self.cells()).map(|(bit, cell)| Line { cell, bit }).collect()
            }
            _ => self
                .cells()
                .flat_map(|cell| (0..self.width(cell)).map(move |bit| Line { cell, bit }))
                .collect(),
        }
    }

    /// Groups by square the items of `by_line`, which has one item for each of the [`lines`](Self::lines).
    pub fn by_square<T: Clone>(&self, by_line: &[T]) -> Vec<Vec<T>> {
        let mut squares = vec![Vec::new(); self.size];
        self.lines().iter().zip(by_line).for_each(|(line, own)| squares[line.cell.index()].push(own.clone()));
        squares
    }

    /// The levels that a board puts on the lines, which must be at most 64.
    #[inline]
    pub fn sensed(&self, board: Board) -> u64 {
        if self.has_only_pieces() { board.x | board.o << self.size } else { board.x }
    }

    /// The reverse of [`sensed`](Self::sensed). Any higher bits are passed over.
    #[inline]
    pub fn board_on(&self, levels: u64) -> Board {
        match self.content {
            Content::Pieces => Board { x: levels & self.x_lines, o: levels >> self.size & self.x_lines },
            _ => Board { x: levels & mask(self.line_count), o: 0 },
        }
    }

    /// Whether the sensors show an X and an O on one square.
    #[inline]
    pub fn has_two_pieces(&self, board: Board) -> bool {
        board.x & self.x_lines & if self.has_only_pieces() { board.o } else { board.x >> 1 } != 0
    }

    /// The inputs of a circuit that carry the lines.
    pub fn ports(&self) -> Vec<Port> {
        let labels =
            self.lines().into_iter().map(|Line { cell, bit }| match (self.content, self.states(cell)) {
                (_, COUNTER_STATES) => format!("S{cell}"),
                (Content::Counts, _) => format!("S{cell}_{bit}"),
                _ => format!("{}{cell}", ['X', 'O'][bit]),
            });
        let labels = labels.collect_vec();
        let names: &[&str] = if self.has_only_pieces() { &["x_i", "o_i"] } else { &["board_i"] };
        let ports = names.iter().zip(labels.chunks(labels.len() / names.len()));
        ports.map(|(name, labels)| Port { labels: labels.into(), ..Port::new(name, labels.len()) }).collect()
    }

    /// A number, or else `.`, `X`, `O`, and `#` for a counter or where both sensors answer.
    pub fn label(&self, board: Board, cell: Cell) -> String {
        match (self.value(board, cell), self.states(cell)) {
            (value, _) if self.content == Content::Counts => value.to_string(),
            (1, COUNTER_STATES) => "#".into(),
            (value, _) => [".", "X", "O", "#"][value].into(),
        }
    }

    /// A board as one word.
    pub fn spell(&self, board: Board) -> String {
        let between = if self.content == Content::Counts { "," } else { "" };
        self.cells().map(|cell| self.label(board, cell)).join(between)
    }

    /// Reads marks in either case, or numbers with commas between. Spaces and `/` may part the rows.
    pub fn parse(&self, text: &str) -> Result<Board> {
        let is_gap = |mark: char| mark.is_whitespace() || mark == '/';
        if self.content == Content::Counts || text.contains(',') {
            let words =
                text.split(|mark| is_gap(mark) || ",;[]".contains(mark)).filter(|word| !word.is_empty());
            let number = |word: &str| {
                word.parse().map_err(|_| {
                    invalid!("{} is no count; give a number for each square, as in 2,0,1", excerpt(word))
                })
            };
            return self.of_numbers(&words.map(number).collect::<Result<Vec<i64>>>()?);
        }
        let marks = text.chars().filter(|&mark| !is_gap(mark)).collect_vec();
        require!(
            marks.len() == self.size,
            "a board is {} of {} and ., one for each square; this has {}",
            self.size,
            [(COUNTER_STATES, "#"), (PIECE_STATES, "X, O")]
                .into_iter()
                .filter(|&(states, _)| self.cells().any(|cell| self.states(cell) == states))
                .map(|(_, marks)| marks)
                .join(", "),
            marks.len()
        );
        let values = self.cells().zip(marks).map(|(cell, mark)| {
            match (mark.to_ascii_uppercase(), self.states(cell)) {
                ('.', _) => Ok(0),
                ('#', COUNTER_STATES) | ('X', PIECE_STATES) => Ok(1),
                ('O', PIECE_STATES) => Ok(2),
                ('#', PIECE_STATES) => Err(invalid!("square {cell} holds '#', but is for pieces; use X, O and ., or give states = 2 for counters")),
            (_, PIECE_STATES) => Err(invalid!(
                    "square {cell} holds {mark:?}; use X for the human, O for the machine and . for none"
                )),
                (_, COUNTER_STATES) => {
                    Err(invalid!("square {cell} holds {mark:?}; use # for a counter and . for none"))
                }
                _ => Err(invalid!("square {cell} holds {mark:?}, but has only one state; use .")),
            }
        });
        Ok(self.board(values.collect::<Result<Vec<usize>>>()?))
    }

    /// The board with these values, if they fit.
    pub fn of_numbers(&self, numbers: &[i64]) -> Result<Board> {
        require!(
            numbers.len() == self.size,
            "a board has {} numbers, one for each square; this has {}",
            self.size,
            numbers.len()
        );
        for (cell, &number) in self.cells().zip(numbers) {
            let most = self.states(cell) as i64 - 1;
            require!(
                (0..=most).contains(&number),
                "square {cell} (index {}) holds {number}, which is out of its range of 0 to {most}; correct that, or give it more states",
                cell.index()
            );
        }
        Ok(self.board(numbers.iter().map(|&number| number as usize)))
    }
}
