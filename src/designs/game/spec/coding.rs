//! How a game's questions and answers lie on a circuit's ports.
//!
//! The circuits spell these codes out again for themselves, so that a wrong one on either side shows.

use std::fmt;

use crate::electronics::panels::ROTARY_POSITIONS;
use crate::logic::bits::{self, mask, width_for};
use crate::logic::{Interface, Port};
use crate::solvers::game::Skill;
use crate::solvers::game::rules::{Board, Cell, Move, Outcome, Side};
use crate::solvers::game::squares::Squares;

#[derive(Clone, Copy, Debug)]
pub struct Coding {
    pub squares: Squares,
    /// Whether there is an input for the level of play.
    pub has_levels: bool,
    /// Whether there are outputs for the piece to lift.
    pub shows_from: bool,
    /// The name of the port that shows where a piece goes.
    pub to_port: &'static str,
    pub encoding: Encoding,
    pub switch: Switch,
    /// Whether the sensors can show an X and an O on one cell. If not, nothing is asked for such inputs.
    pub pieces_can_overlap: bool,
}

/// What the one input beside the sensors says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// It is 1 if the machine started. Every move adds a piece, so their number tells whose turn it is.
    Starter,
    /// It is 1 on the machine's turn, as on a chess clock.
    Turn,
}

impl Switch {
    pub fn port(self) -> &'static str {
        if self == Self::Starter { "machine_first_i" } else { "machine_turn_i" }
    }

    /// What the switch tells, worded to follow "the switch that says".
    pub fn purpose(self) -> &'static str {
        if self == Self::Starter { "who starts" } else { "whose turn it is" }
    }

    /// What one of its two values stands for.
    pub fn meaning(self, value: bool) -> String {
        let side = Side::BOTH[usize::from(value)].name();
        format!("the {side} {}", if self == Self::Starter { "first" } else { "to move" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// The whole machine: the sensors, the switch and the wheel in, and a line for each lamp out.
    Lamps(Wheel),
    /// The sensors and the switch in, and a number for a decoder out. With `n` cells, 0 hands the choice to
    /// the wheel and 1 to `n` are cells; won, draw, lost and waiting follow, and all ones is a fault. The cell
    /// of a piece to lift is a second number, which is 0 for none and all ones in a fault.
    Code,
    /// Holden's ROM: only the sensors in. Above the code are three flags, which say that the board cannot
    /// arise with the human first, that it cannot with the machine first, and that the game goes on.
    Byte,
    /// The strategy alone: the sensors in and the move out. It matters only on the machine's turn, and on the
    /// first board only if it `opens`.
    Move { opens: bool },
}

/// What picks the machine's opening. If it has more positions than there are openings, they come round again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wheel {
    /// The values from 1 are its positions, and any other value shows no move.
    Switch { positions: usize },
    /// Every value is a position, from 0.
    Counter { positions: usize },
    /// A rotary switch whose values from 1 give the openings with these numbers, from 0.
    Listed([u8; ROTARY_POSITIONS]),
}

impl Wheel {
    pub fn bits(self) -> usize {
        match self {
            Self::Switch { positions } => width_for(positions),
            Self::Counter { positions } => width_for(positions - 1),
            Self::Listed(openings) => width_for(openings.len()),
        }
    }

    /// The values that stand for its positions.
    pub fn values(self) -> impl Iterator<Item = u64> {
        (0..1 << self.bits()).filter(move |&value| self.position(value).is_some())
    }

    /// The opening that a value stands for, from 0. Past the last, they come round again.
    pub fn position(self, value: u64) -> Option<usize> {
        match self {
            Self::Switch { positions } => {
                (value as usize).checked_sub(1).filter(|&position| position < positions)
            }
            Self::Counter { positions } => Some(value as usize % positions),
            Self::Listed(openings) => {
                openings.get((value as usize).checked_sub(1)?).map(|&opening| opening.into())
            }
        }
    }
}

/// The machine's inputs, before they are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub board: Board,
    pub switch: bool,
    pub skill: Skill,
    pub wheel: u64,
}

/// The machine's answer, before it is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The wheel chooses the opening.
    Wheel,
    Move(Move),
    /// With the outcome for the machine.
    Over(Outcome),
    Wait,
    /// The board cannot arise.
    Fault,
}

/// The signals that follow the cells among the codes.
const CODED: [Signal; 4] =
    [Signal::Over(Outcome::Win), Signal::Over(Outcome::Draw), Signal::Over(Outcome::Loss), Signal::Wait];

/// The signals that have a lamp each, after those of the cells, with their ports.
pub const STATUS_LAMPS: [(Signal, &str); 4] = [
    (Signal::Over(Outcome::Win), "won_o"),
    (Signal::Over(Outcome::Loss), "lost_o"),
    (Signal::Over(Outcome::Draw), "draw_o"),
    (Signal::Fault, "fault_o"),
];

/// The legends printed beside the status lamps.
pub const STATUS_LEGENDS: [&str; 4] = ["I win", "You win", "Draw", "Fault"];

/// The flags of [`Encoding::Byte`]. The human-first flag is the lowest.
pub const IMPOSSIBLE_FLAGS: [u128; 2] = [0x10, 0x20];
pub const PLAYING_FLAG: u128 = 0x40;

impl Coding {
    pub fn cells(&self) -> usize {
        self.squares.size()
    }

    /// The name of the port that shows where a piece goes, less its ending.
    pub fn move_stem(&self) -> &'static str {
        self.to_port.trim_end_matches("_o")
    }

    /// The skills that the machine's inputs can ask for.
    pub fn skills(&self) -> &'static [Skill] {
        if self.has_levels { &Skill::ALL } else { &[Skill::Perfect] }
    }

    pub fn level_bits(&self) -> usize {
        if self.has_levels { width_for(Skill::ALL.len() - 1) } else { 0 }
    }

    pub fn interface(&self) -> Interface {
        let mut inputs = self.squares.ports();
        if matches!(self.encoding, Encoding::Lamps(_) | Encoding::Code) {
            inputs.push(Port::new(self.switch.port(), 1));
        }
        inputs.extend(self.has_levels.then(|| Port::new("level_i", self.level_bits())));
        if let Encoding::Lamps(wheel) = self.encoding {
            inputs.push(Port::new("wheel_i", wheel.bits()));
        }
        let mut outputs = Vec::new();
        match self.encoding {
            Encoding::Byte => outputs.push(Port::new("data_o", 8)),
            Encoding::Code => {
                outputs.push(Port::new("code_o", self.code_bits()));
                outputs.extend(self.shows_from.then(|| Port::new("lift_o", self.lift_code_bits())));
            }
            Encoding::Lamps(_) | Encoding::Move { .. } => {
                outputs.extend(self.shows_from.then(|| self.cell_port("from_o", "from")));
                outputs.push(self.cell_port(self.to_port, self.move_stem()));
            }
        }
        if let Encoding::Lamps(_) = self.encoding {
            outputs.extend(STATUS_LAMPS.map(|(_, name)| Port::new(name, 1)));
        }
        Interface::clockless(inputs, outputs)
    }

    fn cell_port(&self, name: &str, stem: &str) -> Port {
        Port {
            labels: (1..=self.cells()).map(|number| format!("{stem}{number}")).collect(),
            ..Port::new(name, self.cells())
        }
    }

    /// The width of a code: enough for the wheel's code, the cells, the four other signals and the fault.
    pub fn code_bits(&self) -> usize {
        width_for(self.cells() + CODED.len() + 1)
    }

    /// The width of the lifted cell's code: enough for no cell, the cells and the fault.
    pub fn lift_code_bits(&self) -> usize {
        if self.shows_from { width_for(self.cells() + 1) } else { 0 }
    }

    pub fn output_bits(&self) -> usize {
        match self.encoding {
            Encoding::Byte => 8,
            Encoding::Code => self.code_bits() + self.lift_code_bits(),
            Encoding::Move { .. } => self.lifted_bits() + self.cells(),
            Encoding::Lamps(_) => self.lifted_bits() + self.cells() + STATUS_LAMPS.len(),
        }
    }

    fn switch_bits(&self) -> usize {
        matches!(self.encoding, Encoding::Lamps(_) | Encoding::Code).into()
    }

    fn wheel_bits(&self) -> usize {
        if let Encoding::Lamps(wheel) = self.encoding { wheel.bits() } else { 0 }
    }

    /// The question as an input vector, less what this encoding is not told.
    pub fn input(&self, question: Question) -> Vec<u64> {
        bits::join([
            ([self.squares.sensed(question.board)], self.squares.line_count()),
            ([question.switch.into()], self.switch_bits()),
            ([question.skill as u64], self.level_bits()),
            ([question.wheel], self.wheel_bits()),
        ])
    }

    /// A level that is no skill's stands for perfect play.
    #[inline]
    pub fn question(&self, input: &[u64]) -> Question {
        let input = bits::to_u128(input);
        let settings = (input >> self.squares.line_count()) as u64;
        let above_switch = settings >> self.switch_bits();
        Question {
            board: self.squares.board_on(input as u64),
            switch: settings & mask(self.switch_bits()) == 1,
            skill: Skill::ALL
                .get((above_switch & mask(self.level_bits())) as usize)
                .copied()
                .unwrap_or_default(),
            wheel: above_switch >> self.level_bits(),
        }
    }

    /// The outputs that show a signal. The flags of a byte are left at 0.
    pub fn show(&self, signal: Signal) -> u128 {
        match (self.encoding, signal) {
            (Encoding::Code | Encoding::Byte, _) => {
                let lifted = match signal {
                    Signal::Move(Move { from: Some(from), .. }) => from.number(),
                    Signal::Fault => mask(self.lift_code_bits()) as usize,
                    _ => 0,
                };
                (lifted << self.code_bits() | self.code(signal)) as u128
            }
            (_, Signal::Move(Move { from, to })) => {
                u128::from(from.map_or(0, Cell::mask)) | u128::from(to.mask()) << self.lifted_bits()
            }
            _ => {
                let lamp = STATUS_LAMPS.iter().position(|&(shown, _)| shown == signal);
                lamp.map_or(0, |lamp| 1 << (self.lifted_bits() + self.cells() + lamp))
            }
        }
    }

    /// The number on `code_o`.
    pub fn code(&self, signal: Signal) -> usize {
        match signal {
            Signal::Wheel => 0,
            Signal::Move(chosen) => chosen.to.number(),
            Signal::Fault => mask(self.code_bits()) as usize,
            _ => self.cells() + 1 + CODED.iter().take_while(|&&other| other != signal).count(),
        }
    }

    fn lifted_bits(&self) -> usize {
        if self.shows_from { self.cells() } else { 0 }
    }

    /// The signal that the outputs show, if they show just one. `switch` picks the flag of a byte.
    pub fn read(&self, output: u128, switch: bool) -> Option<Signal> {
        let output = match self.encoding {
            Encoding::Byte if output & IMPOSSIBLE_FLAGS[usize::from(switch)] != 0 => {
                return Some(Signal::Fault);
            }
            Encoding::Byte => output & bits::wide_mask(self.code_bits()),
            _ => output,
        };
        let [from, to] = match self.encoding {
            Encoding::Code | Encoding::Byte => {
                let numbers = [output >> self.code_bits(), output & bits::wide_mask(self.code_bits())];
                numbers.map(|number| {
                    (1..=self.cells() as u128).contains(&number).then(|| Cell::at(number as usize - 1))
                })
            }
            Encoding::Lamps(_) | Encoding::Move { .. } => {
                let lamps = [output as u64 & mask(self.lifted_bits()), (output >> self.lifted_bits()) as u64];
                lamps.map(|lamps| Cell::of_mask(lamps & mask(self.cells())))
            }
        };
        let moved = to.map(|to| Signal::Move(Move { from, to }));
        let mut candidates = moved.into_iter().chain(CODED).chain([Signal::Fault, Signal::Wheel]);
        candidates.find(|&signal| self.show(signal) == output)
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Wheel => out.write_str("the wheel's choice"),
            Self::Move(Move { from: None, to }) => write!(out, "square {to}"),
            Self::Move(Move { from: Some(from), to }) => write!(out, "square {from} to {to}"),
            Self::Over(Outcome::Win) => out.write_str("won"),
            Self::Over(Outcome::Draw) => out.write_str("draw"),
            Self::Over(Outcome::Loss) => out.write_str("lost"),
            Self::Wait => out.write_str("no move"),
            Self::Fault => out.write_str("fault"),
        }
    }
}
