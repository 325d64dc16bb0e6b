//! The rules of tic-tac-toe. X is the human and O the machine, whoever starts.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::error::{Error, Result, bad, require};

/// The squares of each row, column and diagonal, by index.
pub const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// A square, numbered 1 to 9 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Square(u8);

impl Square {
    pub fn new(number: u64) -> Option<Self> {
        (1..=9).contains(&number).then_some(Self(number as u8))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=9).map(Self)
    }

    /// The square whose bit is the only one set.
    pub fn from_mask(mask: u64) -> Option<Self> {
        Self::all().find(|square| u64::from(square.mask()) == mask)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    pub fn mask(self) -> u16 {
        1 << self.index()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Player {
    Human,
    Machine,
}

impl Player {
    pub const BOTH: [Self; 2] = [Self::Human, Self::Machine];

    pub fn other(self) -> Self {
        Self::BOTH[usize::from(self == Self::Human)]
    }

    pub fn name(self) -> &'static str {
        ["human", "machine"][self as usize]
    }
}

/// How a game ends for the machine, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }

    /// As it is told to the human.
    pub fn news(self) -> &'static str {
        ["You win.", "A draw.", "The machine wins."][self as usize]
    }
}

/// What a pattern means once the starter is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Impossible,
    Over(Outcome),
    ToMove(Player),
}

/// What the 18 sensors say, be it a board of some game or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub x: u16,
    pub o: u16,
}

impl Board {
    pub const EMPTY: Self = Self { x: 0, o: 0 };
    pub const PATTERNS: u64 = 1 << 18;

    /// The pattern on a ROM's address lines: X on A0-A8, O on A9-A17.
    pub fn at(address: u64) -> Self {
        Self { x: address as u16 & 511, o: (address >> 9) as u16 & 511 }
    }

    pub fn address(self) -> u64 {
        u64::from(self.x) | u64::from(self.o) << 9
    }

    /// Every board that arises with one starter or the other, by address.
    pub fn legal() -> impl Iterator<Item = Self> {
        let possible =
            |board: &Self| Player::BOTH.iter().any(|&starter| board.status(starter) != Status::Impossible);
        (0..Self::PATTERNS).map(Self::at).filter(possible)
    }

    pub fn free(self) -> impl Iterator<Item = Square> {
        Square::all().filter(move |square| (self.x | self.o) & square.mask() == 0)
    }

    pub fn with(self, player: Player, square: Square) -> Self {
        match player {
            Player::Human => Self { x: self.x | square.mask(), ..self },
            Player::Machine => Self { o: self.o | square.mask(), ..self },
        }
    }

    pub fn has_line(self, player: Player) -> bool {
        let pieces = if player == Player::Human { self.x } else { self.o };
        LINES.iter().any(|line| line.iter().all(|at| pieces >> at & 1 == 1))
    }

    /// How the game has ended, if it has.
    pub fn outcome(self) -> Option<Outcome> {
        match (self.has_line(Player::Machine), self.has_line(Player::Human)) {
            (true, _) => Some(Outcome::Win),
            (_, true) => Some(Outcome::Loss),
            _ => (self.x | self.o == 511).then_some(Outcome::Draw),
        }
    }

    pub fn status(self, starter: Player) -> Status {
        if self.x & self.o != 0 {
            return Status::Impossible;
        }
        let (first, second) = if starter == Player::Human { (self.x, self.o) } else { (self.o, self.x) };
        let next = match first.count_ones().checked_sub(second.count_ones()) {
            Some(0) => starter,
            Some(1) => starter.other(),
            _ => return Status::Impossible,
        };
        // A line ends the game, so whoever has one moved last.
        if self.has_line(next) {
            Status::Impossible
        } else {
            self.outcome().map_or(Status::ToMove(next), Status::Over)
        }
    }

    /// Whether it is the machine's turn with one starter or the other.
    pub fn awaits_machine(self) -> bool {
        Player::BOTH.iter().any(|&starter| self.status(starter) == Status::ToMove(Player::Machine))
    }

    /// `X`, `O` or `.`; `#` where both sensors answer.
    pub fn piece(self, square: Square) -> char {
        ['.', 'X', 'O', '#']
            [usize::from(self.x & square.mask() != 0) + 2 * usize::from(self.o & square.mask() != 0)]
    }

    /// Three indented lines.
    pub fn drawing(self) -> String {
        Square::all()
            .chunks(3)
            .into_iter()
            .map(|row| format!("    {}", row.map(|s| self.piece(s)).join(" ")))
            .join("\n")
    }

    /// The board turned and mirrored in all eight ways.
    pub fn symmetries(self) -> impl Iterator<Item = Self> {
        (0..8).map(move |way| {
            let moved = |mask: u16| {
                (0..9).filter(|at| mask >> at & 1 == 1).fold(0, |image, at| {
                    let row = if way & 1 == 0 { at / 3 } else { 2 - at / 3 };
                    let column = if way & 2 == 0 { at % 3 } else { 2 - at % 3 };
                    image | 1 << if way & 4 == 0 { 3 * row + column } else { 3 * column + row }
                })
            };
            Self { x: moved(self.x), o: moved(self.o) }
        })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Square::all().map(|square| self.piece(square)).collect::<String>())
    }
}

impl FromStr for Board {
    type Err = Error;

    /// Nine of `X`, `O` and `.` in either case; spaces and `/` may part the rows.
    fn from_str(text: &str) -> Result<Self> {
        let marks = text.chars().filter(|&c| !c.is_whitespace() && c != '/').collect_vec();
        require!(
            marks.len() == 9,
            "a board is nine of X, O and ., such as X...O...X; this has {}",
            marks.len()
        );
        let board = Square::all().zip(marks).try_fold(Self::EMPTY, |board, (square, mark)| match mark {
            'X' | 'x' => Ok(board.with(Player::Human, square)),
            'O' | 'o' => Ok(board.with(Player::Machine, square)),
            '.' => Ok(board),
            _ => Err(bad!(
                "square {square} holds {mark:?}; use X for the human, O for the machine and . for none"
            )),
        })?;
        let (xs, os) = (board.x.count_ones(), board.o.count_ones());
        require!(xs.abs_diff(os) <= 1, "impossible board: players take turns, but it has {xs} X and {os} O");
        require!(
            Player::BOTH.iter().any(|&starter| board.status(starter) != Status::Impossible),
            "impossible board: play went on after a line was made"
        );
        Ok(board)
    }
}
