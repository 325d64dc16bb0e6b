//! A player who tries out a game on a monitor.

use std::collections::HashSet;

use itertools::Itertools;

use super::arrows::Stops;
use super::lines::Lines;
use super::{
    BANNERS, COUNTER, CROSS, CURSOR, LIFTED, LINE, MARKED, NEXT, RESTART, RING, SELECT, SQUARE, Seeds, Shapes,
};
use crate::base::Result;
use crate::designs::game::keeper::Entry;
use crate::designs::game::spec::Strategy;
use crate::shells::video::scene::{Scene, Spot};
use crate::solvers::game::rules::{Board, Cell, Move, Outcome, Position, Side};
use crate::solvers::game::squares::{COUNTER_STATES, PIECE_STATES};
use crate::solvers::game::{Game, Skill};
use crate::verify::Fault;
use crate::verify::monitor::{ARROWS, Frame, Monitor, Viewer};

/// What a frame should show. Sets of cells are masks.
#[derive(Clone, Copy)]
struct View {
    position: Position,
    skill: Skill,
    /// One past the last square, it is on the level.
    cursor: Cell,
    marked: u64,
    lifted: Option<Cell>,
}

/// Plays a game with each starter, always with the move that takes the fewest presses.
pub struct Player {
    /// The strategy of each level of play.
    pub strategies: Vec<Strategy>,
    pub entry: Entry,
    pub scene: Scene,
    pub(super) shapes: Shapes,
    pub(super) seeds: Option<Seeds>,
    pub lines: Lines,
    pub stops: Stops,
}

/// The state of one test session: the monitor, the view that is expected, and what has been tried.
struct TestSession<'a, 'b> {
    player: &'a Player,
    monitor: &'a mut Monitor<'b>,
    view: View,
    starter: Side,
    /// The boards after the machine's first moves.
    openings: HashSet<Board>,
    /// The kinds of illegal move that have been tried.
    mistakes: HashSet<Mistake>,
    /// In the frame that has been chosen for `--frame`.
    most_pieces_shown: u32,
}

/// A kind of illegal move.
#[derive(PartialEq, Eq, Hash)]
struct Mistake {
    /// Whether a piece may be moved at that point of the game.
    pieces_move: bool,
    lifts: bool,
    /// Whether the piece is put back where it stood.
    stays: bool,
    /// The value of the square that it goes to, or the highest for pieces.
    lands_on: usize,
}

impl Player {
    fn game(&self) -> &Game {
        &self.strategies[0].game
    }

    fn paint(&self, view: View) -> Frame {
        let game = self.game();
        let outcome = game.outcome(view.position);
        let banner = match outcome {
            _ if view.cursor.index() == game.size() => BANNERS.len() + view.skill as usize,
            None => 0,
            Some(Outcome::Win) => 1,
            Some(Outcome::Loss) => 2,
            Some(Outcome::Draw) => 3,
        };
        let Shapes { half, pad, radius, stroke, frame } = self.shapes;
        self.scene.frame(banner, outcome.is_some(), |spot @ Spot { column, row, within }| {
            let background = || if self.lines.cover(spot) { LINE } else { 0 };
            let Some(cell) =
                game.points.iter().position(|&point| point == (column as u32, row as u32)).map(Cell::at)
            else {
                return background();
            };
            let [dx, dy] = within.map(|dots| (2 * dots + 1).abs_diff(2 * half) / 2);
            let [inner, outer] = self.shapes.ring(dy);
            let value = game.squares.value(view.position.board, cell);
            let piece = match (self.seeds, value, game.squares.states(cell)) {
                (Some(seeds), ..) => seeds.at(within).filter(|&seed| seed < value).map(|_| COUNTER),
                (_, 0, _) => None,
                (.., COUNTER_STATES) => (dx < outer).then_some(COUNTER),
                (_, 1, _) => (dx.max(dy) < radius && dx.abs_diff(dy) < stroke).then_some(CROSS),
                _ => (inner..outer).contains(&dx).then_some(RING),
            };
            let on_frame = (half - 1 - frame..half - 1).contains(&dx.max(dy));
            match (dx.max(dy) < pad, piece) {
                _ if on_frame && cell == view.cursor && outcome.is_none() => CURSOR,
                (false, _) => background(),
                (_, Some(colour)) => colour,
                _ if view.lifted == Some(cell) => LIFTED,
                _ if view.marked & cell.mask() != 0 => MARKED,
                _ => SQUARE,
            }
        })
    }
}

impl Viewer for Player {
    fn watch(&self, monitor: &mut Monitor) -> Result<()> {
        let position = self.game().opening(Side::Human);
        let view = View { position, skill: Skill::Perfect, cursor: Cell::at(0), marked: 0, lifted: None };
        let mut session = TestSession {
            player: self,
            monitor,
            view,
            starter: Side::Human,
            openings: HashSet::new(),
            mistakes: HashSet::new(),
            most_pieces_shown: 0,
        };
        if session.monitor.has_arrows() {
            session.try_arrows()?;
        }
        for _ in Side::BOTH {
            session.play_game()?;
            session.restart()?;
        }
        session.expect_variety()?;
        for _ in 1..self.strategies.len() {
            session.change_level()?;
            session.play_game()?;
        }
        if self.strategies.len() > 1 {
            session.change_level()?;
        }
        monitor.findings.say(
            "Played a game with each starter, illegal moves included; every frame shows the board, the cursor and a best move.",
        );
        Ok(())
    }
}

impl TestSession<'_, '_> {
    /// Works each control of the cursor twice, which is once by its button and once by its key.
    fn try_arrows(&mut self) -> Result<()> {
        ARROWS
            .into_iter()
            .chain([NEXT])
            .flat_map(|control| [control; 2])
            .try_for_each(|control| self.press(Some(control)))
    }

    /// The fewest presses that take the cursor from one stop to another.
    fn route(&self, from: Cell, to: Cell) -> Vec<usize> {
        let controls: &[usize] = if self.monitor.has_arrows() { &ARROWS } else { &[NEXT] };
        self.player.stops.route(from.index(), to.index(), controls)
    }

    fn play_game(&mut self) -> Result<()> {
        /// A game that goes on for longer is given up.
        const MOST_TURNS: usize = 8;
        let game = self.player.game();
        for _ in 0..MOST_TURNS {
            self.await_turn()?;
            let moves = game.moves(self.view.position).into_iter().map(|(chosen, _)| chosen).collect_vec();
            self.make_new_mistakes(moves.iter().any(|legal| legal.from.is_some()))?;
            let Some(chosen) = moves.into_iter().min_by_key(|&chosen| self.presses(chosen)) else { break };
            self.enter(chosen)?;
            // Picking the same square again is no move.
            self.press(Some(SELECT))?;
            self.put_back()?;
        }
        Ok(())
    }

    /// Watches the machine's extra turns, of which it takes one in each frame.
    fn await_turn(&mut self) -> Result<()> {
        const MOST_FRAMES: usize = 64;
        for _ in 0..MOST_FRAMES {
            let position = self.view.position;
            if position.to_move == Side::Machine && self.player.game().outcome(position).is_none() {
                self.press(None)?;
            }
        }
        Ok(())
    }

    /// Goes on to the next level, which starts a new game.
    fn change_level(&mut self) -> Result<()> {
        self.enter(Move { from: None, to: Cell::at(self.player.game().size()) })?;
        self.press(None)
    }

    /// Tries an illegal move of each kind that this position allows and that has not been tried yet.
    fn make_new_mistakes(&mut self, pieces_move: bool) -> Result<()> {
        let position = self.view.position;
        let kind = |illegal: Move| Mistake {
            pieces_move,
            lifts: illegal.from.is_some(),
            stays: illegal.from == Some(illegal.to),
            lands_on: self.player.game().squares.value(position.board, illegal.to).min(PIECE_STATES - 1),
        };
        let all = self.player.entry.illegal_moves(position);
        loop {
            let new = all.iter().copied().filter(|&illegal| !self.mistakes.contains(&kind(illegal)));
            let Some(illegal) = new.min_by_key(|&illegal| self.presses(illegal)) else { return Ok(()) };
            self.mistakes.insert(kind(illegal));
            self.enter(illegal)?;
            self.put_back()?;
        }
    }

    /// Fails if the machine always opens alike. The wheel turns once a frame, so each try waits a frame longer.
    fn expect_variety(&mut self) -> Result<()> {
        const MOST_TRIES: usize = 3;
        let wanted = self.player.strategies[0].openings().len().min(2);
        for pause in 0..MOST_TRIES {
            if self.openings.len() < wanted {
                (0..pause).try_for_each(|_| self.press(None))?;
                Side::BOTH.iter().try_for_each(|_| self.restart())?;
            }
        }
        if self.openings.len() < wanted {
            let difference = "the wheel gives the same one every time".into();
            let number = self.monitor.frames;
            return Err(Fault::WrongFrame { number, what: "another opening".into(), difference }.into());
        }
        Ok(())
    }

    /// Starts a new game, and waits for the machine's opening.
    fn restart(&mut self) -> Result<()> {
        self.press(Some(RESTART))?;
        self.press(None)?;
        self.openings.extend((self.starter == Side::Machine).then_some(self.view.position.board));
        Ok(())
    }

    /// Picks the squares of a move.
    fn enter(&mut self, chosen: Move) -> Result<()> {
        for cell in chosen.from.into_iter().chain([chosen.to]) {
            for control in self.route(self.view.cursor, cell) {
                self.press(Some(control))?;
            }
            self.press(Some(SELECT))?;
        }
        Ok(())
    }

    /// Lets go of the piece under the cursor, if that has just been lifted.
    fn put_back(&mut self) -> Result<()> {
        if self.view.lifted.is_some() { self.press(Some(SELECT)) } else { Ok(()) }
    }

    /// How far the cursor must go for a move.
    fn presses(&self, chosen: Move) -> usize {
        let stops = itertools::chain!([self.view.cursor], chosen.from, [chosen.to]);
        stops.tuple_windows().map(|(from, to)| self.route(from, to).len()).sum()
    }

    /// Judges a frame, and works a control while it is drawn.
    fn press(&mut self, control: Option<usize>) -> Result<()> {
        let strategy = &self.player.strategies[self.view.skill as usize];
        let frame = self.monitor.frame(control)?;
        let position = self.view.position;
        let choices = if position.to_move == Side::Machine { strategy.choices(position) } else { Vec::new() };
        let replies = strategy.game.moves_among(position, &choices);
        let views = replies.iter().map(|&(chosen, next)| View {
            position: next,
            marked: chosen.cells(),
            ..self.view
        });
        let shown =
            views.find_or_first(|&view| self.player.paint(view).dots == frame.dots).unwrap_or(self.view);
        let moves = replies.iter().map(|(chosen, _)| chosen).join(" or ");
        let what = format!(
            "the board {}{}{moves}",
            strategy.game.spell(position.board),
            if replies.is_empty() { "" } else { " with the move " }
        );
        self.monitor.expect(&frame, &self.player.paint(shown), &what)?;
        let pieces = shown.position.board.occupied().count_ones();
        let is_mid_game = shown.marked != 0 && strategy.game.outcome(shown.position).is_none();
        if is_mid_game && pieces > self.most_pieces_shown {
            self.most_pieces_shown = pieces;
            self.monitor.chosen = Some(frame);
        }
        self.view = shown;
        control.into_iter().for_each(|control| self.follow(control));
        Ok(())
    }

    /// Changes the view as a control should.
    fn follow(&mut self, control: usize) {
        let game = self.player.game();
        let view @ View { position, skill, cursor, lifted, .. } = self.view;
        let changes_level = control == SELECT && cursor.index() == game.size();
        self.view = match control {
            _ if control == NEXT || ARROWS.contains(&control) => {
                View { cursor: Cell::at(self.player.stops.after(cursor.index(), control)), ..view }
            }
            _ if control == RESTART || changes_level => {
                self.starter = self.starter.other();
                let skill = Skill::ALL[(skill as usize + usize::from(changes_level)) % Skill::ALL.len()];
                View { position: game.opening(self.starter), skill, marked: 0, lifted: None, cursor }
            }
            _ if position.to_move == Side::Machine || game.outcome(position).is_some() => view,
            _ => match game.play(position, Move { from: lifted, to: cursor }) {
                Some(position) => View { position, marked: 0, lifted: None, ..view },
                None => {
                    let lifts = self.player.entry.lifts(position, cursor) && lifted != Some(cursor);
                    View { lifted: lifts.then_some(cursor), ..view }
                }
            },
        };
    }
}
