//! A solved game, with the ports that its moves need.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::tictactoe::{gates, holden};
use super::{Rulebook, circuit, half_made, shell, tables, video};
use crate::base::{Result, Shortage, require};
use crate::designs::Form;
use crate::designs::game::spec::coding::{Coding, Encoding, Switch, Wheel};
use crate::designs::game::spec::{Cover, Strategy};
use crate::logic::bits::mask;
use crate::logic::{Circuit, Graph};
use crate::shells::Shell;
use crate::solvers::game::Game;
use crate::solvers::game::rules::{Cell, Move, Position};
use crate::solvers::game::{Skill, Solution};
use crate::targets::{Advice, Fabric, Needs, Ports, Unit};

/// A table's address must fit in a word, with a bit to spare.
const MOST_ADDRESS_BITS: usize = 63;
/// Two lamps for each, and those for the result, must fit in two words.
const MOST_CELLS: usize = 62;
/// The most positions of a game. `verify` holds the solver's claim about each against the rules.
const MOST_POSITIONS: usize = 1 << 25;
/// The most positions that a machine answers, since each is a row of a table.
const MOST_ANSWERED: usize = 1 << 20;

/// What sets one design's machines apart from those of another.
#[derive(Clone, Copy)]
pub struct Preset {
    /// The design's name, with which those of its modules begin.
    pub name: &'static str,
    /// The port that shows where a piece goes.
    pub to_port: &'static str,
    pub rom: RomLayout,
    /// Whether the strategy that `minimize` works on leaves out the opening, and the port for a piece to lift.
    pub core_is_bare: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RomLayout {
    /// The switch is an address line, and the data is a [`Encoding::Code`].
    Code,
    /// The data is a [`Encoding::Byte`], and a sequencer tells whose turn it is.
    Holden,
}

/// A solution with the way in which it is built.
#[derive(Clone)]
pub struct Machine {
    pub preset: Preset,
    pub solution: Solution,
    /// The solutions of the middle level and the easy one, if it has levels.
    pub weaker: Vec<Solution>,
    /// Whether each move brings one of the mover's pieces to a square, takes nothing but what stands there, and passes the turn.
    pub has_plain_moves: bool,
    pub form: Form,
    pub cover: Cover,
    /// With the encoding of the whole machine.
    pub coding: Coding,
    /// For the rules of tic-tac-toe, the strategy as a long search has found it.
    pub known_gates: Option<Graph>,
}

/// What a set of moves needs of the panel.
#[derive(Clone, Copy, Default)]
struct Habits {
    lifts: bool,
    /// Whether some move does more than add one piece, so that the count of pieces cannot tell whose turn it is.
    hides_the_turn: bool,
    /// Whether some move is not [plain](Machine::has_plain_moves).
    is_intricate: bool,
}

impl Habits {
    /// Fails if lamps cannot show the moves of a position.
    fn of(game: &Game, position: Position) -> Result<Self> {
        let successors = game.successors(position);
        let moves = game.moves_among(position, &successors);
        let board = || game.spell(position.board);
        let is_on_the_board =
            |next: &Position| next.board.x & next.board.o == 0 && next.board.occupied() <= mask(game.size());
        require!(
            !game.squares.has_only_pieces() || successors.iter().all(is_on_the_board),
            "a move on {} puts two pieces on a square, or one off the board; mend the rules",
            board()
        );
        require!(
            moves.iter().map(|(chosen, _)| chosen).dedup().count() >= successors.len(),
            "lamps cannot tell the moves on {} apart; each must bring one piece to a square, and no two from the same square to the same",
            board()
        );
        let raised = |position: &Position| position.board.bits().count_ones();
        let adds_one =
            |next: &Position| raised(next) == raised(&position) + 1 && next.to_move != position.to_move;
        let lifts = moves.iter().any(|(chosen, _)| chosen.from.is_some());
        Ok(Self {
            lifts,
            hides_the_turn: lifts || !successors.iter().all(adds_one),
            is_intricate: !game.squares.has_only_pieces()
                || moves.iter().any(|&(chosen, next)| after_plain_move(position, chosen) != Some(next)),
        })
    }

    fn and(self, other: Self) -> Self {
        Self {
            lifts: self.lifts || other.lifts,
            hides_the_turn: self.hides_the_turn || other.hides_the_turn,
            is_intricate: self.is_intricate || other.is_intricate,
        }
    }
}

/// The position after a move that only brings a piece to its square. `None` if the piece to lift is not the mover's,
/// or if the square holds one of the mover's own.
fn after_plain_move(Position { board, to_move }: Position, Move { from, to }: Move) -> Option<Position> {
    let (own, other, lifted) = (board.of(to_move), to_move.other(), from.map_or(0, Cell::mask));
    let board = board.with(to_move, own & !lifted | to.mask()).with(other, board.of(other) & !to.mask());
    (own & lifted == lifted && own & to.mask() == 0).then_some(Position { board, to_move: other })
}

fn require_at_most(needed: usize, resource: &'static str, limit: usize) -> Result<()> {
    if needed > limit { Err(Shortage::Limit { needed, resource, limit }.into()) } else { Ok(()) }
}

impl Machine {
    pub fn new(
        preset: Preset,
        rulebook: &Rulebook,
        solution: Solution,
        form: Form,
        cover: Cover,
    ) -> Result<Self> {
        let Solution { game, values, .. } = &solution;
        require_at_most(game.size(), "squares in a circuit", MOST_CELLS)
            .and_then(|()| {
                require_at_most(game.squares.line_count(), "sensor lines in a circuit", MOST_ADDRESS_BITS - 1)
            })
            .and_then(|()| require_at_most(values.count(), "positions in a circuit", MOST_POSITIONS))
            .map_err(|error| error.hint("solve, move and play take larger games"))?;
        if cover == Cover::All {
            require_at_most(values.count(), "answers", MOST_ANSWERED)
                .map_err(|error| error.hint(way_to_shrink(cover)))?;
        }
        let unknown = if rulebook.is_tictactoe { Vec::new() } else { values.positions() };
        let habits = unknown.into_par_iter().map(|position| Habits::of(game, position));
        let habits = habits.try_reduce(Habits::default, |a, b| Ok(a.and(b)))?;
        let coding = Coding {
            squares: game.squares,
            has_levels: false,
            shows_from: habits.lifts,
            to_port: preset.to_port,
            encoding: Encoding::Lamps(Wheel::Switch { positions: solution.openings().len() }),
            switch: if habits.hides_the_turn { Switch::Turn } else { Switch::Starter },
            pieces_can_overlap: true,
        };
        let known_gates = rulebook.is_tictactoe.then(|| gates::best_luts(cover)).transpose()?;
        let has_plain_moves = !habits.is_intricate;
        Ok(Self { preset, solution, weaker: Vec::new(), has_plain_moves, form, cover, coding, known_gates })
    }

    /// The same, with the weaker levels too if it `has_levels`.
    pub fn with_levels(self, has_levels: bool) -> Result<Self> {
        let weaker =
            Skill::ALL[1..].iter().filter(|_| has_levels).map(|&skill| self.solution.at(skill)).collect();
        let machine = Self { weaker, coding: Coding { has_levels, ..self.coding }, ..self };
        require_at_most(machine.address_bits(), "address lines", MOST_ADDRESS_BITS)
            .map_err(|error| error.hint("leave out --levels"))?;
        Ok(machine)
    }

    /// The machine that has only one of its levels.
    pub fn at(&self, skill: Skill) -> Self {
        let weak = self.weaker.iter().find(|solution| solution.skill == skill);
        Self {
            solution: weak.unwrap_or(&self.solution).clone(),
            weaker: Vec::new(),
            coding: Coding { has_levels: false, ..self.coding },
            known_gates: self.known_gates.clone().filter(|_| weak.is_none()),
            ..self.clone()
        }
    }

    pub fn at_each_skill(&self) -> Vec<Self> {
        self.coding.skills().iter().map(|&skill| self.at(skill)).collect()
    }

    /// Each number that the input for the level can have, with the machine that then plays.
    pub fn by_level(&self) -> Vec<(u64, Self)> {
        let skills = [Skill::Perfect, Skill::Middle, Skill::Easy, Skill::Perfect];
        (0..)
            .zip(skills)
            .take(if self.coding.has_levels { skills.len() } else { 1 })
            .map(|(level, skill)| (level, self.at(skill)))
            .collect()
    }

    /// Those of its whole table: the sensors, the switch and any level.
    pub fn address_bits(&self) -> usize {
        self.coding.squares.line_count() + 1 + self.coding.level_bits()
    }

    pub fn strategy(&self, encoding: Encoding) -> Strategy {
        let Solution { game, values, policy, skill, .. } = self.solution.clone();
        Strategy {
            game,
            values,
            policy,
            // The known gates block where the game is lost, as Holden's machine does.
            accepts_blocks: self.known_gates.is_some(),
            cover: self.cover,
            coding: Coding { encoding, ..self.coding },
            skill,
            lost_games: [&self.solution]
                .into_iter()
                .chain(&self.weaker)
                .map(|own| own.lost_games.clone())
                .collect(),
            keeps_to_lost_games: false,
            rests: Arc::default(),
        }
    }

    /// Whether the whole machine has more ports than so many pins.
    pub fn exceeds(&self, pins: usize) -> bool {
        let whole = self.coding.interface();
        pins < whole.input_bits() + whole.output_bits()
    }

    /// The positions that the circuit is made to answer. Logic may pick any best move, so it must know where each leads.
    pub fn answered(&self) -> Result<Vec<Position>> {
        let solutions = [&self.solution].into_iter().chain(&self.weaker);
        let positions: Vec<Position> = match (self.cover, self.form) {
            (Cover::All, _) => self.solution.values.positions().into_iter().sorted_unstable().collect(),
            (Cover::Reachable, Form::Rom) => solutions.flat_map(Solution::own_play).unique().collect(),
            (Cover::Reachable, Form::Logic) => solutions.flat_map(Solution::any_best_play).unique().collect(),
        };
        require_at_most(positions.len(), "answers", MOST_ANSWERED)
            .map_err(|error| error.hint(way_to_shrink(self.cover)))?;
        Ok(positions)
    }

    /// The machine's circuit in the shape that a target needs, and the strategy that the circuit must follow.
    pub fn circuit(&self, needs: Needs) -> Result<(Circuit, Strategy)> {
        let is_holdens = self.preset.rom == RomLayout::Holden;
        // In gates, each further row would cost chips.
        let is_tabled = self.form == Form::Rom && needs.fabric != Fabric::Gates;
        let half_made = if is_tabled { half_made::boards(self)? } else { Vec::new() };
        let (circuit, encoding) = match needs.ports {
            Ports::Address | Ports::Panel { turn_logic: true } if is_holdens => {
                (holden::rom(self)?, Encoding::Byte)
            }
            _ if needs.fabric == Fabric::Roms && !is_holdens => {
                (tables::rom(self, &half_made)?, Encoding::Code)
            }
            Ports::Address | Ports::Panel { .. } => (circuit::coded(self, &half_made)?, Encoding::Code),
            Ports::Pins { free } if self.exceeds(free) => (circuit::coded(self, &half_made)?, Encoding::Code),
            Ports::Core => return self.core(),
            Ports::Free | Ports::Pins { .. } | Ports::Terminal | Ports::Video { .. } => {
                (circuit::whole(self, &half_made)?, self.coding.encoding)
            }
        };
        let mut strategy = self.strategy(encoding);
        // A ROM is made from the solver's choices, and never from the known gates.
        strategy.accepts_blocks &= needs.fabric != Fabric::Roms;
        Ok((circuit, strategy))
    }

    /// The strategy alone.
    fn core(&self) -> Result<(Circuit, Strategy)> {
        let is_bare = self.preset.core_is_bare;
        require!(
            !is_bare || self.form == Form::Logic,
            "minimize starts from the logic form; leave out --form"
        );
        let mut strategy = self.strategy(Encoding::Move { opens: !is_bare });
        strategy.coding.shows_from |= !is_bare;
        let circuit = match self.logic_gates().filter(|_| is_bare) {
            Some(gates) => circuit::known_strategy(self, gates, strategy.coding, "move")?,
            None => circuit::strategy(self)?,
        };
        Ok((circuit, strategy))
    }

    /// The known gates, if it is built from them.
    pub fn logic_gates(&self) -> Option<&Graph> {
        self.known_gates.as_ref().filter(|_| self.form == Form::Logic)
    }

    pub fn unit(&self, needs: Needs) -> Result<Unit> {
        let (circuit, strategy) = self.circuit(needs)?;
        let shell = match needs.ports {
            Ports::Terminal => Shell::Serial(shell::shell(self, &circuit)?),
            Ports::Video { dots } => Shell::Video(video::screen(self, &circuit, dots)?),
            Ports::Panel { .. } => Shell::Panel(Arc::new(strategy.clone())),
            _ => Shell::Generic,
        };
        let is_coded = strategy.coding.encoding == Encoding::Code;
        let advice = Advice {
            if_too_large: Some(match (&self.known_gates, self.form) {
                (None, _) => way_to_shrink(self.cover),
                (Some(_), Form::Rom) => "--form logic is the smallest",
                (Some(_), Form::Logic) => "--cover reachable is the smallest",
            }),
            may_spread: is_coded,
            in_chips: self
                .logic_gates()
                .filter(|_| is_coded && !self.coding.has_levels)
                .map(|_| gates::best_chips(self.cover))
                .transpose()?,
            cells: self
                .logic_gates()
                .filter(|_| needs.ports == Ports::Core && self.preset.core_is_bare)
                .cloned(),
            ..Advice::default()
        };
        Ok(Unit { shell, advice, ..Unit::new(self.preset.name, circuit, strategy.into_spec()) })
    }
}

fn way_to_shrink(cover: Cover) -> &'static str {
    match cover {
        Cover::All => "--cover reachable is far smaller",
        Cover::Reachable => "try --ties free, or a smaller board",
    }
}
