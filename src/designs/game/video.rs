//! A game on a monitor, and a player who tries it out.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::Machine;
use super::shell::{Keeper, illegal_moves};
use crate::base::{Result, require};
use crate::designs::game::spec::Strategy;
use crate::logic::Circuit;
use crate::shells::scene::{Grid, Scene, Spot, digits};
use crate::shells::video::{Control, Screen};
use crate::solvers::game::rules::{Board, Cell, Move, Outcome, Position, Side};
use crate::verify::Fault;
use crate::verify::monitor::{Colour, Frame, Monitor, Viewer};

const CURSOR: Colour = 0b11_11_11;
const CROSS: Colour = 0b11_10_00;
const RING: Colour = 0b00_11_11;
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
const BANNERS: [&str; 5] = ["YOUR MOVE", "I WIN", "YOU WIN", "DRAW", "FAULT"];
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
    let shapes = Shapes::new(grid.size);
    let Keeper { mut values, legality } = Keeper::new(machine, whole)?;
    values["points"] = json!(game.points);
    values["radius"] = shapes.radius.into();
    values["stroke"] = shapes.stroke.into();
    values["frame"] = shapes.frame.into();
    values["ring"] = json!((0..=shapes.radius).map(|dy| shapes.ring(dy)).collect_vec());
    let colours = [
        ("cursor", CURSOR),
        ("cross", CROSS),
        ("ring", RING),
        ("square", SQUARE),
        ("marked", MARKED),
        ("lifted", LIFTED),
    ];
    values["colours"] = colours.into_iter().map(|(name, colour)| (name, digits(colour))).collect();
    let scene = Scene { dots, grid, banners: BANNERS.into() };
    Ok(Screen {
        body: include_str!("../../../rtl/video/game.v.jinja"),
        values,
        scene: scene.clone(),
        controls: CONTROLS,
        helpers: vec![legality],
        viewer: Arc::new(Player { strategy: machine.strategy(machine.coding.encoding), scene, shapes }),
    })
}

/// What a frame should show. Sets of cells are masks.
#[derive(Clone, Copy)]
struct View {
    position: Position,
    cursor: Cell,
    marked: u64,
    lifted: Option<Cell>,
}

/// Plays a game with each starter, always with the move that takes the fewest presses.
struct Player {
    strategy: Strategy,
    scene: Scene,
    shapes: Shapes,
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
    /// The mark on the square that it goes to.
    lands_on: char,
}

impl Player {
    fn paint(&self, view: View) -> Frame {
        let game = &self.strategy.game;
        let outcome = game.outcome(view.position);
        let banner = match outcome {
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
            match (half - 1 - dx.max(dy), view.position.board.mark(cell)) {
                (0, _) => 0,
                (from_edge, _) if from_edge <= frame && cell == view.cursor && outcome.is_none() => CURSOR,
                (_, 'X') if dx.max(dy) < radius && dx.abs_diff(dy) < stroke => CROSS,
                (_, 'O') if (inner..outer).contains(&dx) => RING,
                _ if view.lifted == Some(cell) => LIFTED,
                _ if view.marked & cell.mask() != 0 => MARKED,
                _ => SQUARE,
            }
        })
    }
}

impl Viewer for Player {
    fn watch(&self, monitor: &mut Monitor) -> Result<()> {
        let game = &self.strategy.game;
        let view = View { position: game.opening(Side::Human), cursor: Cell::at(0), marked: 0, lifted: None };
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
        let game = &self.player.strategy.game;
        for _ in 0..MOST_TURNS {
            let position = self.view.position;
            let moves = game.successors(position).into_iter().filter_map(|next| position.move_to(next));
            let moves = moves.collect_vec();
            self.make_new_mistakes(moves.iter().any(|legal| legal.from.is_some()))?;
            let Some(chosen) = moves.into_iter().min_by_key(|&chosen| self.presses(chosen)) else { break };
            self.enter(chosen)?;
            // Picking the same square again is no move.
            self.press(Some(SELECT))?;
            self.put_back()?;
        }
        Ok(())
    }

    /// Tries an illegal move of each kind that this position allows and that has not been tried yet.
    fn make_new_mistakes(&mut self, pieces_move: bool) -> Result<()> {
        let position = self.view.position;
        let kind = |illegal: Move| Mistake {
            pieces_move,
            lifts: illegal.from.is_some(),
            stays: illegal.from == Some(illegal.to),
            lands_on: position.board.mark(illegal.to),
        };
        let all = illegal_moves(&self.player.strategy, position);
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
        let wanted = self.player.strategy.openings().len().min(2);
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
        let size = self.player.strategy.game.size();
        let stops = itertools::chain!([self.view.cursor], chosen.from, [chosen.to]);
        stops.tuple_windows().map(|(from, to)| (to.index() + size - from.index()) % size).sum()
    }

    /// Judges a frame, and works a control while it is drawn.
    fn press(&mut self, control: Option<usize>) -> Result<()> {
        let Player { strategy, .. } = self.player;
        let frame = self.monitor.frame(control)?;
        let position = self.view.position;
        let replies = match position.to_move {
            Side::Human => Vec::new(),
            Side::Machine if strategy.is_opening(position) => strategy.openings(),
            Side::Machine => strategy.best(position),
        };
        let views = replies.iter().map(|&next| View {
            position: next,
            marked: position.board.o ^ next.board.o,
            ..self.view
        });
        let shown =
            views.find_or_first(|&view| self.player.paint(view).dots == frame.dots).unwrap_or(self.view);
        let moves = replies.iter().filter_map(|&next| position.move_to(next)).join(" or ");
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
        let game = &self.player.strategy.game;
        let view @ View { position, cursor, lifted, .. } = self.view;
        self.view = match control {
            NEXT => View { cursor: Cell::at((cursor.index() + 1) % game.size()), ..view },
            RESTART => {
                self.starter = self.starter.other();
                View { position: game.opening(self.starter), marked: 0, lifted: None, cursor }
            }
            _ if game.outcome(position).is_some() => view,
            _ => match game.play(position, Move { from: lifted, to: cursor }) {
                Some(position) => View { position, marked: 0, lifted: None, cursor },
                None => {
                    let lifts =
                        self.player.strategy.coding.shows_from && position.board.x & cursor.mask() != 0;
                    View { lifted: Some(cursor).filter(|_| lifts && lifted != Some(cursor)), ..view }
                }
            },
        };
    }
}
