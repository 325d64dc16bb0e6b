//! A game on a monitor, and a player who tries it out.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Machine;
use super::keeper::{Entry, Keeper};
use crate::base::{Result, require};
use crate::designs::game::spec::Strategy;
use crate::logic::Circuit;
use crate::shells::scene::{Grid, Scene, Spot, digits};
use crate::shells::video::{Control, Screen};
use crate::solvers::game::rules::{Board, Cell, Move, Outcome, Position, Side};
use crate::solvers::game::squares::{COUNTER_STATES, Content, PIECE_STATES, Squares};
use crate::solvers::game::{Game, Skill};
use crate::verify::Fault;
use crate::verify::monitor::{Colour, Frame, Monitor, Viewer};

const CURSOR: Colour = 0b11_11_11;
const CROSS: Colour = 0b11_10_00;
const RING: Colour = 0b00_11_11;
const COUNTER: Colour = 0b11_11_00;
const SQUARE: Colour = 0b00_00_01;
/// The squares of the machine's last move.
const MARKED: Colour = 0b01_00_10;
/// The square of the piece that the human has picked up.
const LIFTED: Colour = 0b00_01_00;

const NEXT: usize = 0;
const SELECT: usize = 1;
const RESTART: usize = 2;
const CONTROLS: [Control; 3] = [
    Control { wire: "next", key: ' ', purpose: "moves the cursor" },
    Control { wire: "select", key: 'x', purpose: "picks its square" },
    Control { wire: "restart", key: 'n', purpose: "starts a new game, in which the other side begins" },
];
const NEXT_WITH_LEVELS: Control = Control {
    purpose: "moves the cursor, over the squares and then to the level, which the next control changes",
    ..CONTROLS[NEXT]
};
const BANNERS: [&str; 5] = ["YOUR MOVE", "I WIN", "YOU WIN", "DRAW", "FAULT"];
/// They follow the others, and show while the cursor is past the last square.
const LEVEL_BANNERS: [&str; 3] = ["PERFECT", "MIDDLE", "EASY"];
/// The side of a square, in dots. The shapes are worked out in five bits.
const SQUARE_SIZES: std::ops::RangeInclusive<usize> = 12..=64;

/// The measures of the pieces, in dots from the middle of a square.
#[derive(Clone, Copy)]
struct Shapes {
    half: usize,
    radius: usize,
    stroke: usize,
    /// The thickness of the cursor.
    frame: usize,
}

/// How a count is drawn: as so many small squares, in rows. Lengths are in dots.
#[derive(Clone, Copy, Serialize)]
struct Seeds {
    /// There are as many rows.
    columns: usize,
    /// A power of two.
    pitch: usize,
    side: usize,
    margin: usize,
}

impl Seeds {
    /// `None` if a square has no room for the highest count.
    fn new(squares: &Squares, Shapes { half, frame, .. }: Shapes) -> Option<Self> {
        let most = squares.cells().map(|cell| squares.states(cell) - 1).max()?;
        let columns = (most.max(1) - 1).isqrt() + 1;
        let pitch: usize =
            1 << (2 * (half - frame - 2) / columns).checked_ilog2().filter(|&power| power > 0)?;
        Some(Self { columns, pitch, side: pitch - pitch.div_ceil(4), margin: half - columns * pitch / 2 })
    }

    /// The number of the seed that covers a dot of a square, if one does.
    fn at(self, within: [usize; 2]) -> Option<usize> {
        let [column, row] = within.map(|dots| {
            let inside = dots.checked_sub(self.margin).filter(|inside| inside % self.pitch < self.side);
            inside.map(|inside| inside / self.pitch).filter(|&place| place < self.columns)
        });
        Some(row? * self.columns + column?)
    }
}

impl Shapes {
    fn new(size: usize) -> Self {
        Self { half: size / 2, radius: size / 3, stroke: (size / 16).max(1), frame: (size / 24).max(1) }
    }

    /// How far from the middle the line `dy` enters a ring, and leaves it.
    fn ring(self, dy: usize) -> [usize; 2] {
        let reach = |radius: usize| {
            ((radius.pow(2) as f64 - (dy as f64 + 0.5).powi(2)).max(0.0).sqrt()).round() as usize
        };
        [reach(self.radius + 1 - self.stroke * 3 / 2 - 1), reach(self.radius + 1)]
    }
}

pub fn screen(machine: &Machine, whole: &Circuit, dots: usize) -> Result<Screen> {
    let game = &machine.solution.game;
    let grid = Grid::above_banner(game.extent().into(), *SQUARE_SIZES.end(), dots);
    require!(
        SQUARE_SIZES.contains(&grid.size),
        "this board has too many rows or columns for the picture; use --io serial"
    );
    let (shapes, has_counts) = (Shapes::new(grid.size), game.squares.content == Content::Counts);
    let seeds = Seeds::new(&game.squares, shapes).filter(|_| has_counts);
    require!(
        seeds.is_some() == has_counts,
        "this board's squares are too small in the picture for their counts; use --io serial"
    );
    let Keeper { mut values, helpers } = Keeper::new(machine, whole)?;
    values["seeds"] = json!(seeds);
    values["points"] = json!(game.points);
    values["radius"] = shapes.radius.into();
    values["stroke"] = shapes.stroke.into();
    values["frame"] = shapes.frame.into();
    values["ring"] = json!((0..=shapes.radius).map(|dy| shapes.ring(dy)).collect_vec());
    let colours = [
        ("cursor", CURSOR),
        ("cross", CROSS),
        ("ring", RING),
        ("counter", COUNTER),
        ("square", SQUARE),
        ("marked", MARKED),
        ("lifted", LIFTED),
    ];
    values["colours"] = colours.into_iter().map(|(name, colour)| (name, digits(colour))).collect();
    let has_levels = machine.coding.has_levels;
    let scene = Scene {
        dots,
        grid,
        banners: BANNERS.into_iter().chain(LEVEL_BANNERS.into_iter().filter(|_| has_levels)).collect(),
    };
    let strategies = machine.strategy(machine.coding.encoding).at_each_skill();
    Ok(Screen {
        body: include_str!("../../../rtl/video/game.v.jinja"),
        values,
        scene: scene.clone(),
        controls: if has_levels { [NEXT_WITH_LEVELS, CONTROLS[SELECT], CONTROLS[RESTART]] } else { CONTROLS },
        helpers,
        viewer: Arc::new(Player { strategies, entry: Entry::of(machine), scene, shapes, seeds }),
    })
}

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
struct Player {
    /// One for each level.
    strategies: Vec<Strategy>,
    entry: Entry,
    scene: Scene,
    shapes: Shapes,
    seeds: Option<Seeds>,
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

    /// How many places the cursor has.
    fn stops(&self) -> usize {
        self.game().size() + usize::from(self.strategies.len() > 1)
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
        let Shapes { half, radius, stroke, frame } = self.shapes;
        self.scene.frame(banner, outcome.is_some(), |Spot { column, row, within }| {
            let Some(cell) =
                game.points.iter().position(|&point| point == (column as u32, row as u32)).map(Cell::at)
            else {
                return 0;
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
            match (half - 1 - dx.max(dy), piece) {
                (0, _) => 0,
                (from_edge, _) if from_edge <= frame && cell == view.cursor && outcome.is_none() => CURSOR,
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
        };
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
            while self.view.cursor != cell {
                self.press(Some(NEXT))?;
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
        let size = self.player.stops();
        let stops = itertools::chain!([self.view.cursor], chosen.from, [chosen.to]);
        stops.tuple_windows().map(|(from, to)| (to.index() + size - from.index()) % size).sum()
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
        if shown.marked != 0 && strategy.game.outcome(shown.position).is_none() {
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
            NEXT => View { cursor: Cell::at((cursor.index() + 1) % self.player.stops()), ..view },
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
