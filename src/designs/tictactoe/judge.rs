//! What a machine may answer. The codes are spelt out again here, so that a wrong one in the circuit shows.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;

use super::games::{self, Question, Record};
use super::rules::{Board, Outcome, Player, Square, Status};
use super::{Cover, solver};
use crate::error::Result;
use crate::logic::{Interface, Port, Vectors};
use crate::verify::{Exam, Judge};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Wheel,
    Play(Square),
    Over(Outcome),
    Wait,
    Fault,
}

impl Answer {
    fn from_code(code: u64) -> Option<Self> {
        match code {
            0 => Some(Self::Wheel),
            10 => Some(Self::Over(Outcome::Win)),
            11 => Some(Self::Over(Outcome::Draw)),
            12 => Some(Self::Over(Outcome::Loss)),
            13 => Some(Self::Wait),
            15 => Some(Self::Fault),
            _ => Square::new(code).map(Self::Play),
        }
    }

    /// With the wheel's choice made.
    fn spun(self, wheel: u64) -> Self {
        if self == Self::Wheel { Square::new(wheel).map_or(Self::Wait, Self::Play) } else { self }
    }

    fn square(self) -> Option<Square> {
        if let Self::Play(square) = self { Some(square) } else { None }
    }

    fn words(self) -> String {
        match self {
            Self::Wheel => "the wheel's choice".into(),
            Self::Play(square) => format!("square {square}"),
            Self::Over(outcome) => ["lost", "draw", "won"][outcome as usize].into(),
            Self::Wait => "no move".into(),
            Self::Fault => "fault".into(),
        }
    }
}

/// Every answer that is right.
fn answers(board: Board, starter: Player) -> impl Iterator<Item = Answer> {
    let only = match board.status(starter) {
        Status::Impossible => Some(Answer::Fault),
        Status::Over(outcome) => Some(Answer::Over(outcome)),
        Status::ToMove(Player::Human) => Some(Answer::Wait),
        Status::ToMove(Player::Machine) => (board == Board::EMPTY).then_some(Answer::Wheel),
    };
    only.into_iter()
        .chain(only.is_none().then(|| solver::best(board).map(Answer::Play)).into_iter().flatten())
}

/// What the lamps show, or the 4-bit code of a machine that has none.
fn read(output: &[u64]) -> Option<Answer> {
    match *output {
        [code] => Answer::from_code(code),
        [0, 0, 0, 0, 0] => Some(Answer::Wait),
        [mask, 0, 0, 0, 0] => Square::from_mask(mask).map(Answer::Play),
        [0, 1, 0, 0, 0] => Some(Answer::Over(Outcome::Win)),
        [0, 0, 1, 0, 0] => Some(Answer::Over(Outcome::Loss)),
        [0, 0, 0, 1, 0] => Some(Answer::Over(Outcome::Draw)),
        [0, 0, 0, 0, 1] => Some(Answer::Fault),
        _ => None,
    }
}

pub fn square(output: &[u64], wheel: u64) -> Option<Square> {
    read(output)?.spun(wheel).square()
}

fn complaint(ports: &[Port], input: &[u64], output: &[u64]) -> Option<String> {
    let (board, starter) = (Board::at(input[0] | input[1] << 9), Player::BOTH[input[2] as usize]);
    let right =
        || answers(board, starter).map(|answer| input.get(3).map_or(answer, |&wheel| answer.spun(wheel)));
    let came = read(output);
    (!right().any(|answer| Some(answer) == came)).then(|| {
        let wheel = input.get(3).map(|wheel| format!(" and the wheel at {wheel}")).unwrap_or_default();
        format!(
            "On the board {board}, with the {} first{wheel}:\n{}\n  expected: {}\n  got:      {} ({})",
            starter.name(),
            board.drawing(),
            right().map(Answer::words).join(" or "),
            came.map_or("no single answer".into(), Answer::words),
            Exam::describe(ports, output)
        )
    })
}

/// Questions as vectors. A machine without a wheel is not told of it.
pub fn pose(interface: &Interface, questions: impl IntoIterator<Item = Question>) -> Vectors {
    let number = |q: Question| q.board.address() | (q.starter as u64) << 18 | q.wheel << 19;
    Vectors::from_numbers(&interface.inputs, questions.into_iter().map(number))
}

pub fn machine(cover: Cover) -> Judge {
    Rc::new(move |exam| {
        let interface = exam.interface;
        let complaint = |input: &[u64], output: &[u64]| complaint(&interface.outputs, input, output);
        let mut rounds = Vec::new();
        let record = games::play(|questions| {
            let inputs = pose(interface, questions.iter().copied());
            let outputs = exam.ask(&inputs)?;
            let squares = outputs
                .iter()
                .zip(questions)
                .map(|(output, question)| square(output, question.wheel))
                .collect();
            rounds.push((questions.to_vec(), inputs, outputs));
            Ok(squares)
        })?;
        exam.report.append(record.report());
        rounds.iter().try_for_each(|(_, inputs, outputs)| exam.review(inputs, outputs, complaint))?;

        exam.exhaustive = exam.budget as u64 >= 2 * Board::PATTERNS;
        let with_starters = |board: Board| Player::BOTH.map(|starter| Question { starter, board, wheel: 0 });
        let mut spun = with_starters(Board::EMPTY).to_vec();
        if cover == Cover::All {
            let mut rng = exam.rng.fork();
            let count = Board::PATTERNS.min(exam.budget as u64 / 2);
            let patterns =
                (0..count).map(|at| if count == Board::PATTERNS { at } else { rng.u64(..Board::PATTERNS) });
            let questions = patterns.map(Board::at).flat_map(with_starters).collect_vec();
            exam.check(
                &pose(interface, questions.into_iter().map(|q| Question { wheel: rng.u64(..16), ..q })),
                complaint,
            )?;
        }
        // The wheel must open the game, and must spoil nothing later.
        if exam.exhaustive && cover == Cover::All {
            spun = Board::legal().flat_map(with_starters).collect();
        } else if exam.exhaustive {
            spun = rounds.iter().flat_map(|round| round.0.iter().copied()).collect();
        }
        if interface.inputs.len() > 3 {
            exam.check(
                &pose(interface, itertools::iproduct!(spun, 0..16).map(|(q, wheel)| Question { wheel, ..q })),
                complaint,
            )?;
        }
        exam.check(&pose(interface, sample_game(&rounds)), complaint)
    })
}

/// One game of those played, for a waveform to show: the human starts and always takes the last free square.
fn sample_game(rounds: &[(Vec<Question>, Vectors, Vectors)]) -> Vec<Question> {
    let mut question = Question { starter: Player::Human, board: Board::EMPTY, wheel: 1 };
    let mut game = Vec::new();
    for (questions, _, outputs) in rounds {
        let Ok(at) = questions.binary_search(&question) else { break };
        game.push(question);
        let reply = square(outputs.get(at), question.wheel).map(|square| (Player::Machine, square));
        let Some((player, square)) = reply.or_else(|| Some((Player::Human, question.board.free().last()?)))
        else {
            break;
        };
        question.board = question.board.with(player, square);
    }
    game
}

/// How a ROM's bytes are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rom {
    /// One table for both starters.
    Classic,
    /// The starter's switch is on A18, and D7-D4 are erased.
    Minimal,
}

impl Rom {
    pub fn address_bits(self) -> usize {
        18 + self as usize
    }

    fn address(self, question: Question) -> usize {
        question.board.address() as usize | (self as usize & question.starter as usize) << 18
    }

    /// The upper half of the byte, and the starter for whom the lower half answers.
    fn frame(self, address: usize) -> (u8, Player) {
        let board = Board::at(address as u64);
        if self == Self::Minimal {
            return (0xF0, Player::BOTH[address >> 18]);
        }
        let upper = |flags: u8| if board.outcome().is_none() { flags | 0x40 } else { flags };
        match Player::BOTH.map(|starter| board.status(starter) != Status::Impossible) {
            [false, false] => (0xF0, Player::Human),
            [true, false] => (upper(0x20), Player::Human),
            [false, true] => (upper(0x10), Player::Machine),
            [true, true] => (upper(0x00), Player::Machine),
        }
    }

    /// With `Cover::Reachable` any byte may be erased; [`play`](Self::play) tells which must not be.
    pub fn allows(self, cover: Cover, address: usize, byte: u8) -> bool {
        let (upper, starter) = self.frame(address);
        let right = |came: Answer| answers(Board::at(address as u64), starter).contains(&came);
        byte & 0xF0 == upper && Answer::from_code(u64::from(byte & 15)).is_some_and(right)
            || byte == 0xFF && cover == Cover::Reachable
    }

    pub fn explain(self, address: usize, byte: u8) -> String {
        let (board, (upper, starter)) = (Board::at(address as u64), self.frame(address));
        let came = Answer::from_code(u64::from(byte & 15)).map_or("an unused code".into(), Answer::words);
        let right = answers(board, starter).map(Answer::words).join(" or ");
        format!(
            "on {board} it says {came} with D7-D4 {:X}; right is {right} with D7-D4 {:X}",
            byte >> 4,
            upper >> 4
        )
    }

    /// All games against a ROM on its board, and the addresses that they read.
    pub fn play(self, content: &[u8]) -> Result<(Record, HashSet<usize>)> {
        let mut read = HashSet::new();
        let record = games::play(|questions| {
            read.extend(questions.iter().map(|&question| self.address(question)));
            let square = |&question: &Question| {
                let byte = content[self.address(question)];
                let blocked = self == Self::Classic && byte & 0x10 << question.starter as u8 != 0;
                Answer::from_code(u64::from(byte & 15)).filter(|_| !blocked)?.spun(question.wheel).square()
            };
            Ok(questions.iter().map(square).collect())
        })?;
        Ok((record, read))
    }
}

pub fn rom(cover: Cover) -> Judge {
    Rc::new(move |exam| {
        let inputs = Vectors::from_numbers(&exam.interface.inputs, 0..Board::PATTERNS);
        let outputs = exam.ask(&inputs)?;
        let (record, read) =
            Rom::Classic.play(&outputs.words().iter().map(|&byte| byte as u8).collect_vec())?;
        exam.exhaustive = true;
        exam.report.append(record.report());
        exam.review(&inputs, &outputs, |input, output| {
            let (address, byte) = ((input[0] | input[1] << 9) as usize, output[0] as u8);
            let right =
                Rom::Classic.allows(cover, address, byte) && !(byte == 0xFF && read.contains(&address));
            (!right).then(|| format!("At {address:#07X}, {}.", Rom::Classic.explain(address, byte)))
        })
    })
}
