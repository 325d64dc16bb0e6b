//! A game that is played against the solver.

use std::cell::OnceCell;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::base::{Edition, Result, invalid};
use crate::designs::game::advice::hint;
use crate::designs::game::{Rulebook, Ties};
use crate::host::Host;
use crate::solvers::game::rules::{Cell, Move, Outcome, Position, Side};
use crate::solvers::game::{Skill, Solution};

pub struct OpenGame {
    solution: Solution,
    /// The machine of each skill, once it has been asked for.
    machines: [OnceCell<Solution>; Skill::ALL.len()],
    value: String,
}

/// All that stays the same during play.
#[derive(Serialize)]
pub struct Outline<'a> {
    title: &'a str,
    instructions: Option<&'a str>,
    value: &'a str,
    points: &'a [(u32, u32)],
    edges: &'a [[usize; 2]],
}

/// A game so far. The machine's moves follow from the rest.
#[derive(Deserialize)]
pub struct Moves {
    skill: Skill,
    machine_first: bool,
    wheel: usize,
    /// Each of the human's, by its place among those that were legal.
    chosen: Vec<usize>,
}

/// A move by the indices of its squares.
#[derive(Serialize)]
struct Squares {
    from: Option<usize>,
    to: usize,
}

/// The board on the human's turn, or at the end.
#[derive(Serialize)]
pub struct Turn {
    labels: Vec<String>,
    legal: Vec<Squares>,
    /// The machine's moves since the human's last.
    replies: Vec<Squares>,
    /// How the game has ended, if it has.
    news: Option<&'static str>,
    hint: String,
}

impl From<Move> for Squares {
    fn from(Move { from, to }: Move) -> Self {
        Self { from: from.map(Cell::index), to: to.index() }
    }
}

impl OpenGame {
    pub fn new(host: &dyn Host, file: &str) -> Result<Self> {
        let rulebook = Rulebook::find(host, file.as_ref(), Edition::Present)?;
        Ok(Self {
            value: rulebook.value(host)?.to_string(),
            solution: rulebook.solution(Ties::default().policy(), host)?,
            machines: Default::default(),
        })
    }

    pub fn outline(&self) -> Outline<'_> {
        let game = &self.solution.game;
        Outline {
            title: &game.title,
            instructions: game.instructions.as_deref(),
            value: &self.value,
            points: &game.points,
            edges: &game.edges,
        }
    }

    pub fn play(&self, Moves { skill, machine_first, wheel, chosen }: &Moves) -> Result<Turn> {
        let machine = self.machines[*skill as usize].get_or_init(|| self.solution.at(*skill));
        let game = &machine.game;
        let human_moves = |position: Position| {
            if position.to_move == Side::Human && game.outcome(position).is_none() {
                game.moves(position)
            } else {
                Vec::new()
            }
        };
        let (mut position, mut replies) =
            answered(machine, game.opening(Side::BOTH[usize::from(*machine_first)]), *wheel);
        for &place in chosen {
            let (_, next) =
                *human_moves(position).get(place).ok_or_else(|| invalid!("that move is not legal here"))?;
            (position, replies) = answered(machine, next, *wheel);
        }
        let legal: Vec<Squares> = human_moves(position).into_iter().map(|(legal, _)| legal.into()).collect();
        Ok(Turn {
            labels: game.cells().map(|cell| game.squares.label(position.board, cell)).collect(),
            replies: replies.into_iter().map(Squares::from).collect(),
            news: legal.is_empty().then(|| game.outcome(position).unwrap_or(Outcome::Draw).news()),
            hint: if legal.is_empty() { String::new() } else { hint(machine, position) },
            legal,
        })
    }
}

/// The position once the machine has had its turns, and its moves. If it would take turns without end, it stops at a repeat.
fn answered(machine: &Solution, mut position: Position, wheel: usize) -> (Position, Vec<Move>) {
    let (mut met, mut moves) = (HashSet::new(), Vec::new());
    while position.to_move == Side::Machine
        && machine.game.outcome(position).is_none()
        && met.insert(position)
    {
        let chosen = machine
            .machine_move(position, wheel)
            .expect("a solved machine has a move while the game goes on");
        position = machine.game.play(position, chosen).expect("the solver's moves are legal");
        moves.push(chosen);
    }
    (position, moves)
}
