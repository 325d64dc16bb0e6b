//! Perfect play as a specification.
//!
//! A solver supplies only the worth of each position. That is a claim, which the checker holds against the
//! rules. Which moves are best is worked out here from those worths, apart from the solver's own choice.

mod certificate;
pub mod coding;
mod explore;
mod half_made;
mod levels;
mod listing;
pub mod playout;

use std::sync::{Arc, OnceLock};

use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::Report;
use crate::logic::{Port, Vectors, bits};
use crate::solvers::game::rules::{Board, Outcome, Position, Side, Status};
use crate::solvers::game::{Chance, Game, LostGames, Policy, Skill, Values, Worth};
use crate::spec::{Answer, Answers, Behaviour, Hints, Relation, Spec, Stimulus, WrongAnswer};
use coding::{Coding, Encoding, IMPOSSIBLE_FLAGS, PLAYING_FLAG, Question, Signal, Switch};
pub use half_made::MOST_POSITIONS_GUIDED;
use half_made::Rests;

/// The boards on which the machine is promised to be right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Cover {
    /// Every pattern of the sensors
    #[default]
    All,
    /// Only boards that the machine's own play leads to, as in Holden's table
    Reachable,
}

#[derive(Clone)]
pub struct Strategy {
    pub game: Game,
    pub values: Arc<dyn Values>,
    pub policy: Policy,
    /// Whether, in a lost position, a move that blocks a threat is right beside those that the policy picks.
    pub accepts_blocks: bool,
    pub cover: Cover,
    pub coding: Coding,
    /// The level whose moves it tells. Where it is asked about inputs, their own level counts.
    pub skill: Skill,
    /// By skill, the games in which the solver lets itself be beaten. They are no part of what is right.
    pub lost_games: Vec<Arc<LostGames>>,
    /// Whether it allows only the solver's moves in those games. A search for smaller logic must, or it might leave none to be won.
    pub keeps_to_lost_games: bool,
    /// By skill, once they are needed.
    pub rests: Arc<[OnceLock<Rests>; 3]>,
}

impl Strategy {
    /// The same strategy on other ports.
    pub fn with_encoding(&self, encoding: Encoding) -> Self {
        Self { coding: Coding { encoding, ..self.coding }, ..self.clone() }
    }

    pub fn at(&self, skill: Skill) -> Self {
        Self { skill, ..self.clone() }
    }

    /// The strategy of each level that it has, the perfect one first.
    pub fn at_each_skill(&self) -> Vec<Self> {
        self.coding.skills().iter().map(|&skill| self.at(skill)).collect()
    }

    pub fn into_spec(self) -> Spec {
        let hints = self.clone();
        Spec::new(self.coding.interface(), Behaviour::Interaction(Arc::new(self))).with_hints(hints)
    }

    /// A position that the solver left out is worth nothing; the checker names it.
    pub fn worth(&self, position: Position) -> Worth {
        let nothing = Worth { outcome: Outcome::Loss, plies: 0, chance: Chance::ZERO };
        self.values.worth(position).unwrap_or(nothing)
    }

    /// What a human who plays well can hope for against the perfect machine, as a sentence.
    pub fn prospects(&self) -> String {
        let [first, second] =
            Side::BOTH.map(|starter| match self.worth(self.game.opening(starter)).outcome {
                Outcome::Win => "you lose however well you play",
                Outcome::Draw => "the best that you can do is a draw",
                Outcome::Loss => "you can win",
            });
        if first == second {
            format!("Against its perfect play {first}, whoever starts.")
        } else {
            format!("Against its perfect play, if you start, {first}. If the machine starts, {second}.")
        }
    }

    /// Whether play can reach a position.
    pub fn knows(&self, position: Position) -> bool {
        self.values.worth(position).is_some()
    }

    /// The positions that the best moves lead to, with the machine to move.
    pub fn best(&self, position: Position) -> Vec<Position> {
        if self.skill != Skill::Perfect {
            return self.weak_moves(position);
        }
        let sound = self.sound(position);
        if !self.policy.uses_chance() {
            return sound;
        }
        let is_lost = self.worth(position).outcome == Outcome::Loss;
        let blocks = || {
            let threats = self.game.threats(position.board);
            sound.iter().copied().filter(move |next| threats == 0 || next.board.o & threats != 0)
        };
        if is_lost && self.policy == Policy::ChanceOrBlock {
            return blocks().collect();
        }
        let likeliest = sound.iter().copied().max_set_by_key(|&next| self.worth(next).chance);
        if is_lost && self.accepts_blocks {
            likeliest.into_iter().chain(blocks()).unique().collect()
        } else {
            likeliest
        }
    }

    /// The moves that win at once if there are any, or else those that keep the value.
    fn sound(&self, position: Position) -> Vec<Position> {
        let moves = self.game.successors(position);
        let wins =
            moves.iter().copied().filter(|&next| self.game.outcome(next) == Some(Outcome::Win)).collect_vec();
        if !wins.is_empty() {
            return wins;
        }
        let mut moves = moves.into_iter().max_set_by_key(|&next| self.worth(next).outcome);
        let here = self.worth(position);
        if self.policy == Policy::Nearer && here.outcome == Outcome::Win {
            moves.retain(|&next| self.worth(next).plies < here.plies);
        }
        moves
    }

    /// The positions among which the wheel chooses when the machine starts.
    pub fn openings(&self) -> Vec<Position> {
        self.sound(self.game.opening(Side::Machine))
    }

    /// Whether the wheel decides in this position.
    pub fn is_opening(&self, position: Position) -> bool {
        self.skill == Skill::Perfect && position == self.game.opening(Side::Machine)
    }

    /// Where the moves lead that are right for the machine: the wheel's or the best ones.
    pub fn choices(&self, position: Position) -> Vec<Position> {
        if self.is_opening(position) { self.openings() } else { self.best(position) }
    }

    /// Whether the outputs matter when play reaches a position. Those of the bare strategy are ignored on the human's turn.
    pub fn is_asked_in(&self, position: Position) -> bool {
        position.to_move == Side::Machine || !matches!(self.coding.encoding, Encoding::Move { .. })
    }

    /// Where the switch stands in a position.
    pub fn switch(&self, position: Position) -> bool {
        let placed = (position.board.bits() ^ self.game.start.bits()).count_ones();
        let turn_differs = self.coding.switch == Switch::Starter && placed % 2 == 1;
        (position.to_move == Side::Machine) != turn_differs
    }

    pub fn question(&self, position: Position, wheel: u64) -> Question {
        Question { board: position.board, switch: self.switch(position), skill: self.skill, wheel }
    }

    /// The position that a board and the switch stand for, if play can reach it.
    pub fn locate(&self, board: Board, switch: bool) -> Option<Position> {
        if self.coding.squares.has_two_pieces(board) {
            return None;
        }
        let mut candidates = Side::BOTH.into_iter().map(|to_move| Position { board, to_move });
        candidates.find(|&position| self.switch(position) == switch).filter(|&found| self.knows(found))
    }

    /// The position that a question stands for. An encoding with no switch input answers for the machine's turn
    /// wherever that can be.
    pub fn asked(&self, question: Question) -> Option<Position> {
        match self.coding.encoding {
            Encoding::Lamps(_) | Encoding::Code => self.locate(question.board, question.switch),
            Encoding::Byte | Encoding::Move { .. } => {
                let possible =
                    [false, true].into_iter().filter_map(|switch| self.locate(question.board, switch));
                possible.max_by_key(|position| position.to_move)
            }
        }
    }

    /// Every signal that is right in a position, with the wheel at `wheel`.
    pub fn signals(&self, position: Position, wheel: u64) -> Vec<Signal> {
        let moves = match self.game.status(position) {
            Status::Over(outcome) => return vec![Signal::Over(outcome)],
            Status::Open(_) if position.to_move == Side::Human => return vec![Signal::Wait],
            Status::Open(_) if !self.is_opening(position) => self.best(position),
            Status::Open(_) => match self.coding.encoding {
                Encoding::Move { opens: true } => self.best(position),
                Encoding::Lamps(dial) => match dial.position(wheel) {
                    Some(place) => self.openings().into_iter().cycle().skip(place).take(1).collect(),
                    None => return vec![Signal::Wait],
                },
                _ => return vec![Signal::Wheel],
            },
        };
        self.game.moves_to(position, &moves).into_iter().map(Signal::Move).collect()
    }

    /// The outputs that are right for a question, if the machine is promised to answer it. `None` stands for
    /// any outputs.
    pub fn right(&self, question: Question) -> Option<Vec<u128>> {
        let Some(position) = self.asked(question) else {
            return self.when_impossible().map(|output| vec![output]);
        };
        let signals = self.signals(position, question.wheel);
        if matches!(self.coding.encoding, Encoding::Move { .. })
            && !matches!(signals.first(), Some(Signal::Move(_)))
        {
            return None;
        }
        let flags = if self.coding.encoding == Encoding::Byte { self.flags(position) } else { 0 };
        Some(signals.into_iter().map(|signal| self.coding.show(signal) | flags).collect())
    }

    fn when_impossible(&self) -> Option<u128> {
        match self.coding.encoding {
            Encoding::Move { .. } => None,
            Encoding::Byte => Some(ERASED),
            Encoding::Lamps(_) | Encoding::Code => Some(self.coding.show(Signal::Fault)),
        }
    }

    fn flags(&self, position: Position) -> u128 {
        let impossible =
            [false, true].into_iter().filter(|&switch| self.locate(position.board, switch).is_none());
        let playing = if self.game.outcome(position).is_none() { PLAYING_FLAG } else { 0 };
        impossible.fold(playing, |flags, switch| flags | IMPOSSIBLE_FLAGS[usize::from(switch)])
    }

    /// The inputs that stand for a position, with the wheel at every value if `spin`, else at 1.
    pub fn inputs(&self, positions: impl IntoIterator<Item = Position>, spin: bool) -> Vectors {
        let interface = self.coding.interface();
        let wheels = match (self.coding.encoding, interface.inputs.last()) {
            (Encoding::Lamps(_), Some(wheel)) if spin => 0..1 << wheel.width,
            _ => 1..2,
        };
        let questions =
            itertools::iproduct!(positions, wheels).map(|(position, wheel)| self.question(position, wheel));
        Vectors::of(interface.input_bits(), questions.map(|question| self.coding.input(question)))
    }

    /// What may be answered to inputs that the machine's own play is known to lead to.
    pub fn promised(&self, inputs: &Vectors) -> Answers {
        Self { cover: Cover::All, ..self.clone() }.allowed(inputs)
    }
}

/// The byte of a ROM that has not been programmed.
const ERASED: u128 = 0xFF;

/// What every input is held to. With [`Cover::Reachable`] a byte may also be erased, since play need not reach it.
impl Relation for Strategy {
    fn allowed(&self, inputs: &Vectors) -> Answers {
        let width = self.coding.output_bits();
        let impossible = self.when_impossible().map_or(Answer::ANY, |output| Answer::exactly(output, width));
        let may_be_erased = self.cover == Cover::Reachable;
        let by_skill = self.at_each_skill();
        let mut answers = Answers::default();
        for input in inputs.iter() {
            let question = self.coding.question(input);
            let strategy = &by_skill[question.skill as usize];
            if self.coding.squares.has_two_pieces(question.board) {
                answers.push([if self.coding.pieces_can_overlap { impossible } else { Answer::ANY }]);
            } else if self.asked(question).is_none() {
                let rests = strategy
                    .rests_on(question)
                    .iter()
                    .map(|&rest| Answer::exactly(self.coding.show(rest), width));
                answers.push([impossible].into_iter().chain(rests));
            } else if let Some(outputs) = strategy.right(question) {
                let outputs = outputs.into_iter().chain(may_be_erased.then_some(ERASED));
                answers.push(outputs.map(|output| Answer::exactly(output, width)));
            } else {
                answers.push([Answer::ANY]);
            }
        }
        answers
    }
}

#[derive(Serialize, Display)]
#[display("{} that play can reach, each also with one sensor wrong.", if *every_position { "Every position" } else { "Some positions" })]
struct Tried {
    every_position: bool,
}

impl Hints for Strategy {
    /// The positions, each also with one sensor wrong, and a few patterns that are noise.
    fn stimulus(&self, budget: usize, rng: &mut crate::base::Rng) -> Option<Stimulus> {
        let mut positions = self.values.positions();
        let most = budget / 2 / self.coding.skills().len();
        let complete = positions.len() <= most;
        rng.shuffle(&mut positions);
        positions.truncate(most);
        let width = self.coding.interface().input_bits();
        let questions = itertools::iproduct!(positions, self.coding.skills())
            .map(|(position, &skill)| Question { skill, ..self.question(position, rng.u64(..)) });
        let legal = Vectors::of(width, questions.map(|question| self.coding.input(question)));
        let mut spoilt = legal.clone();
        for input in spoilt.iter_mut() {
            input[0] ^= 1 << rng.usize(..self.coding.squares.line_count());
        }
        let batches = vec![legal, spoilt, Vectors::random(width, budget / 8, rng)];
        Some(Stimulus { batches, reach: Some(Report::of(&Tried { every_position: complete })) })
    }

    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        let question = self.coding.question(&wrong.input);
        let switch = self.asked(question).map_or(question.switch, |position| self.switch(position));

        let setting = match self.coding.encoding {
            Encoding::Byte | Encoding::Move { .. } => String::new(),
            Encoding::Code | Encoding::Lamps(_) => format!(", with {}", self.coding.switch.meaning(switch)),
        };
        let has_wheel = matches!(self.coding.encoding, Encoding::Lamps(_));
        let wheel = if has_wheel { format!(" and the wheel at {}", question.wheel) } else { String::new() };
        let level =
            if self.coding.has_levels { format!(", at the {} level", question.skill) } else { String::new() };
        let mut expected =
            wrong.allowed.iter().map(|answer| self.words(bits::to_u128(&answer.value), switch)).unique();
        Some(format!(
            "On the board {}{setting}{wheel}{level}:\n{}\n  expected: {}\n  got:      {} ({})",
            self.game.spell(question.board),
            self.game.draw(question.board),
            expected.join(" or "),
            self.words(bits::to_u128(&wrong.output), switch),
            Port::describe(&self.coding.interface().outputs, &wrong.output)
        ))
    }
}

impl Strategy {
    fn words(&self, output: u128, switch: bool) -> String {
        let meaning =
            self.coding.read(output, switch).map_or("no single answer".into(), |signal| signal.to_string());
        if self.coding.encoding == Encoding::Byte { format!("{meaning} as {output:02X}") } else { meaning }
    }
}
