//! Tetris on a monitor, and a player who tries it out.

use std::sync::Arc;

use itertools::Itertools;

use super::shell::{picture, values};
use crate::base::{Result, require};
use crate::logic::bits::width_for;
use crate::logic::{Builder, Circuit, Table};
use crate::shells::video::scene::{Grid, Scene, Spot, digits};
use crate::shells::video::{Control, Screen};
use crate::solvers::tetris::{Event, Position, StateSpace, Tetris};
use crate::verify::monitor::{Colour, DOWN, Frame, LEFT, Monitor, RIGHT, UP, Viewer};

const HANGING: Colour = 0b11_10_00;
const FILLED: Colour = 0b00_11_11;
const EMPTY: Colour = 0b00_00_01;
const OVER: Colour = 0b10_00_00;
/// The rows above the well, where the next piece hangs.
const HANGING_ROWS: usize = 3;
const LARGEST_TILE: usize = 40;

const SHIFT: usize = 0;
const DROP: usize = 1;
const TURN: usize = 2;
const CONTROLS: [Control; 3] = [
    Control { wire: "shift", key: ' ', purpose: "moves the piece along" },
    Control { wire: "drop", key: 'x', purpose: "drops it, or starts again once the game is over" },
    Control { wire: "turn", key: 'n', purpose: "takes the next piece" },
];

pub fn screen(space: &StateSpace, dots: usize) -> Result<Screen> {
    let tetris = &space.tetris;
    let grid = Grid::above_banner([tetris.width, tetris.height + HANGING_ROWS], LARGEST_TILE, dots);
    require!(
        grid.size >= 4 && tetris.width * HANGING_ROWS <= 64,
        "this well is too large for the picture; use --io serial"
    );
    let mut values = values(space);
    values["width"] = tetris.width.into();
    let colours = [("hanging", HANGING), ("filled", FILLED), ("empty", EMPTY), ("over", OVER)];
    values["colours"] = colours.into_iter().map(|(name, colour)| (name, digits(colour))).collect();
    let scene = Scene { dots, grid, banners: vec!["TETRIS", "GAME OVER"] };
    Ok(Screen {
        body: include_str!("../../../rtl/video/tetris.v.jinja"),
        values,
        scene: scene.clone(),
        controls: CONTROLS,
        arrows: Some("moves the piece to a side, drops it (down) or takes the next (up)"),
        has_memory: false,
        helpers: vec![picture(space)?, drops(tetris)?],
        viewer: Arc::new(Player { tetris: tetris.clone(), scene }),
    })
}

fn drops(tetris: &Tetris) -> Result<Circuit> {
    let about = "For each event: the first one of the next piece, the same piece one column on and one back, and its cells, row by row from the bottom left.";
    let events = &tetris.events;
    let bits = width_for(events.len() - 1);
    let mut builder = Builder::new("tetris_drops", about);
    let event = builder.input("event_i", bits);
    let after = |number: usize| (1..=events.len()).map(move |later| (number + later) % events.len());
    let next_piece =
        |number: usize| after(number).find(|&next| events[next].column == 0).unwrap_or(0) as u128;
    let next_place = |number: usize| {
        after(number).find(|&next| events[next].piece == events[number].piece).unwrap_or(0) as u128
    };
    let last_place = |number: usize| {
        after(number)
            .filter(|&last| last != number)
            .rfind(|&last| events[last].piece == events[number].piece)
            .unwrap_or(number) as u128
    };
    let shape = |number: usize| {
        let Event { piece, column } = events[number];
        piece.rows().iter().rev().fold(0, |cells, &row| cells << tetris.width | u128::from(row) << column)
    };
    let tables: [(_, _, &dyn Fn(usize) -> u128); 4] = [
        ("next_piece", bits, &next_piece),
        ("next_place", bits, &next_place),
        ("last_place", bits, &last_place),
        ("shape", HANGING_ROWS * tetris.width, &shape),
    ];
    for (name, width, value) in tables {
        let table = Table::new(width, 0, (0..).zip((0..events.len()).map(value)));
        let value = builder.lookup(
            name,
            event.clone(),
            table.annotate(|number, _| events[number as usize].to_string()),
        );
        builder.output(&format!("{name}_o"), value);
    }
    builder.finish()
}

/// Presses the controls at random, and judges the well by dropping the pieces on boards.
struct Player {
    tetris: Tetris,
    scene: Scene,
}

impl Player {
    fn paint(&self, position: Position, hanging: Event) -> Frame {
        let well = self.tetris.picture(position);
        self.scene.frame(position.is_none().into(), position.is_none(), |Spot { column, row, within }| {
            if within.contains(&0) {
                return 0;
            }
            match row.checked_sub(HANGING_ROWS).map(|row| well[row].as_bytes()[column]) {
                Some(b'#') => FILLED,
                Some(b'X') => OVER,
                Some(_) => EMPTY,
                None => {
                    let cells = hanging
                        .piece
                        .rows()
                        .get(HANGING_ROWS - 1 - row)
                        .map_or(0, |cells| cells << hanging.column);
                    HANGING * u8::from(cells >> column & 1 == 1)
                }
            }
        })
    }
}

impl Viewer for Player {
    fn watch(&self, monitor: &mut Monitor) -> Result<()> {
        const FRAMES: usize = 30;
        let events = &self.tetris.events;
        let pieces = events.iter().map(|event| event.piece).dedup().collect_vec();
        let mut rng = crate::base::Rng::with_seed(110);
        let (mut position, mut hanging) = (Some(0), events[0]);
        // Each arrow is worked twice, which is once by its button and once by its key.
        let arrows = if monitor.has_arrows() { [RIGHT, LEFT, UP, DOWN].repeat(2) } else { Vec::new() };
        let at_random = std::iter::repeat_with(|| [SHIFT, TURN, DROP][rng.usize(..3)]).take(FRAMES);
        for control in arrows.into_iter().chain(at_random) {
            let frame = monitor.frame(Some(control))?;
            let what = format!("the well {} under {hanging}", self.tetris.picture(position).join("/"));
            monitor.expect(&frame, &self.paint(position, hanging), &what)?;
            if position.is_some_and(|cells| cells != 0) {
                monitor.chosen = Some(frame);
            }
            let places = events.iter().filter(|event| event.piece == hanging.piece).count();
            match control {
                SHIFT | RIGHT => hanging.column = (hanging.column + 1) % places,
                LEFT => hanging.column = (hanging.column + places - 1) % places,
                DROP | DOWN => position = position.map_or(Some(0), |_| self.tetris.drop(position, hanging)),
                _ => {
                    let later = pieces.iter().cycle().skip_while(|&&piece| piece != hanging.piece).nth(1);
                    hanging = Event { piece: later.copied().unwrap_or(hanging.piece), column: 0 };
                }
            }
        }
        monitor
            .findings
            .say("Moved and dropped pieces at random; every frame shows the well as the rules have it.");
        Ok(())
    }
}
