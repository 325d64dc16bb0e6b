//! A solved game, with the ports that its moves need.

use itertools::Itertools;
use rayon::prelude::*;

use super::{NAME, circuit, shell, tables, video};
use crate::base::{Result, Shortage, require};
use crate::designs::Form;
use crate::logic::bits::mask;
use crate::solvers::game::Solution;
use crate::spec::Strategy;
use crate::spec::coding::{Coding, Face, Switch, Wheel};
use crate::spec::game::{Game, Move, Position};
use crate::spec::strategy::Cover;
use crate::targets::{Fabric, Needs, Ports, Unit};

/// Two sensors for each cell and the switch must fit in a word.
const MOST_CELLS: usize = 31;
/// `verify` holds the solver's claim about each of these against the rules.
const MOST_POSITIONS: usize = 1 << 25;
/// Each of these is a row of a table.
const MOST_ANSWERED: usize = 1 << 20;

/// A solution with the way in which it is built.
pub struct Machine {
    pub solution: Solution,
    pub form: Form,
    pub cover: Cover,
    /// With the face of the whole machine.
    pub coding: Coding,
}

/// What some moves do.
#[derive(Clone, Copy, Default)]
struct Habits {
    lifts: bool,
    /// Whether any does other than add one piece to the board.
    hides_the_turn: bool,
}

impl Habits {
    /// Fails if lamps cannot show the moves of a position.
    fn of(game: &Game, position: Position) -> Result<Self> {
        let successors = game.successors(position);
        let moves: Vec<Move> =
            successors.iter().filter_map(|&next| position.move_to(next)).sorted().dedup().collect();
        let board = || game.spell(position.board);
        require!(
            successors
                .iter()
                .all(|next| next.board.x & next.board.o == 0 && next.board.occupied() <= mask(game.size())),
            "a move on {} puts two pieces on a square, or one off the board; mend the rules",
            board()
        );
        require!(
            moves.len() == successors.len(),
            "lamps cannot tell the moves on {} apart; each must bring one piece to a square, and no two from the same square to the same",
            board()
        );
        let pieces = |position: &Position| position.board.occupied().count_ones();
        let lifts = moves.iter().any(|chosen| chosen.from.is_some());
        Ok(Self {
            lifts,
            hides_the_turn: lifts || successors.iter().any(|next| pieces(next) != pieces(&position) + 1),
        })
    }

    fn and(self, other: Self) -> Self {
        Self { lifts: self.lifts || other.lifts, hides_the_turn: self.hides_the_turn || other.hides_the_turn }
    }
}

fn require_at_most(needed: usize, resource: &'static str, limit: usize) -> Result<()> {
    if needed > limit { Err(Shortage::Limit { needed, resource, limit }.into()) } else { Ok(()) }
}

impl Machine {
    pub fn new(solution: Solution, form: Form, cover: Cover) -> Result<Self> {
        let Solution { game, values, .. } = &solution;
        require_at_most(game.size(), "squares in a circuit", MOST_CELLS)
            .and_then(|()| require_at_most(values.count(), "positions in a circuit", MOST_POSITIONS))
            .map_err(|error| error.hint("solve, move and play take larger games"))?;
        if cover == Cover::All {
            require_at_most(values.count(), "answers", MOST_ANSWERED)
                .map_err(|error| error.hint(smaller(cover)))?;
        }
        let habits = values.positions().into_par_iter().map(|position| Habits::of(game, position));
        let habits = habits.try_reduce(Habits::default, |a, b| Ok(a.and(b)))?;
        let coding = Coding {
            cells: game.size(),
            shows_from: habits.lifts,
            to_port: "to_o",
            face: Face::Lamps(Wheel::Switch { positions: solution.openings().len() }),
            switch: if habits.hides_the_turn { Switch::Turn } else { Switch::Starter },
            pieces_can_overlap: true,
        };
        Ok(Self { solution, form, cover, coding })
    }

    pub fn strategy(&self, face: Face) -> Strategy {
        let Solution { game, values, policy } = self.solution.clone();
        Strategy { game, values, policy, cover: self.cover, coding: Coding { face, ..self.coding } }
    }

    /// Whether the whole machine has more ports than so many pins.
    pub fn exceeds(&self, pins: usize) -> bool {
        let whole = self.coding.interface();
        pins < whole.input_bits() + whole.output_bits()
    }

    /// The positions that the circuit is made to answer. Logic may pick any best move, so it must know where each leads.
    pub fn answered(&self) -> Result<Vec<Position>> {
        let positions = match (self.cover, self.form) {
            (Cover::All, _) => self.solution.values.positions().into_iter().sorted_unstable().collect(),
            (Cover::Reachable, Form::Rom) => self.solution.own_play(),
            (Cover::Reachable, Form::Logic) => self.solution.any_best_play(),
        };
        require_at_most(positions.len(), "answers", MOST_ANSWERED)
            .map_err(|error| error.hint(smaller(self.cover)))?;
        Ok(positions)
    }

    pub(super) fn unit(&self, needs: Needs) -> Result<Unit> {
        let (face, circuit) = match needs.ports {
            _ if needs.fabric == Fabric::Roms => (Face::Code, tables::rom(self)?),
            Ports::Address | Ports::Panel { .. } => (Face::Code, circuit::coded(self)?),
            Ports::Pins { free } if self.exceeds(free) => (Face::Code, circuit::coded(self)?),
            Ports::Core => (Face::Move { opens: true }, circuit::strategy(self, &self.answered()?)?),
            Ports::Free | Ports::Pins { .. } | Ports::Terminal | Ports::Video { .. } => {
                (self.coding.face, circuit::whole(self)?)
            }
        };
        let mut strategy = self.strategy(face);
        strategy.coding.shows_from |= needs.ports == Ports::Core;
        self.with_shells(
            Unit { smaller: smaller(self.cover), ..Unit::new(NAME, circuit, strategy.into_spec()) },
            needs.ports,
        )
    }

    /// A unit of this machine, with the shell that its `ports` need.
    pub fn with_shells(&self, unit: Unit, ports: Ports) -> Result<Unit> {
        Ok(Unit {
            shell: (ports == Ports::Terminal).then(|| shell::shell(self, &unit.circuit)).transpose()?,
            screen: ports.dots().map(|dots| video::screen(self, &unit.circuit, dots)).transpose()?,
            ..unit
        })
    }
}

fn smaller(cover: Cover) -> &'static str {
    match cover {
        Cover::All => "--cover reachable is far smaller",
        Cover::Reachable => "try --ties free, or a smaller board",
    }
}
