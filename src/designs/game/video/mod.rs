//! A game on a monitor.

mod arrows;
mod lines;
mod player;

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Machine;
use super::keeper::{Entry, Keeper};
use crate::base::{Result, require};
use crate::logic::Circuit;
use crate::shells::video::scene::{Grid, Scene, digits};
use crate::shells::video::{Control, Screen};
use crate::solvers::game::squares::{Content, Squares};
use crate::verify::monitor::Colour;
use arrows::Stops;
use lines::Lines;
pub use lines::misleading_lines;
use player::Player;

const CURSOR: Colour = 0b11_11_11;
const CROSS: Colour = 0b11_10_00;
const RING: Colour = 0b00_11_11;
const COUNTER: Colour = 0b11_11_00;
const SQUARE: Colour = 0b00_00_01;
/// The squares of the machine's last move.
const MARKED: Colour = 0b01_00_10;
/// The square of the piece that the human has picked up.
const LIFTED: Colour = 0b00_01_00;

const LINE: Colour = 0b10_10_10;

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
    /// Half the side of the coloured part of a square.
    pad: usize,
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
    /// If it `leaves_room` for lines between the squares, those and the pieces are smaller.
    fn new(size: usize, leaves_room: bool) -> Self {
        let (half, stroke, frame) = (size / 2, (size / 16).max(1), (size / 24).max(1));
        let radius = if leaves_room { size / 4 } else { size / 3 };
        Self { half, pad: if leaves_room { radius + frame + 1 } else { half - 1 }, radius, stroke, frame }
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
    let has_counts = game.squares.content == Content::Counts;
    let shapes = Shapes::new(grid.size, !game.edges.is_empty() && !has_counts);
    let lines = Lines::new(game, grid.size, shapes.stroke);
    let has_levels = machine.coding.has_levels;
    let stops = Stops::new(&game.points, has_levels);
    let seeds = Seeds::new(&game.squares, shapes).filter(|_| has_counts);
    require!(
        seeds.is_some() == has_counts,
        "this board's squares are too small in the picture for their counts; use --io serial"
    );
    let Keeper { mut values, helpers } = Keeper::new(machine, whole)?;
    values["seeds"] = json!(seeds);
    values["points"] = json!(game.points);
    values["slopes"] = json!(lines.slopes());
    values["arrows"] = json!(stops.sources());
    values["pad"] = shapes.pad.into();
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
        ("line", LINE),
    ];
    values["colours"] = colours.into_iter().map(|(name, colour)| (name, digits(colour))).collect();
    let scene = Scene {
        dots,
        grid,
        banners: BANNERS.into_iter().chain(LEVEL_BANNERS.into_iter().filter(|_| has_levels)).collect(),
    };
    let strategies = machine.strategy(machine.coding.encoding).at_each_skill();
    Ok(Screen {
        body: include_str!("../../../../rtl/video/game.v.jinja"),
        values,
        scene: scene.clone(),
        controls: if has_levels { [NEXT_WITH_LEVELS, CONTROLS[SELECT], CONTROLS[RESTART]] } else { CONTROLS },
        arrows: Some("moves the cursor"),
        has_memory: false,
        helpers,
        viewer: Arc::new(Player {
            strategies,
            entry: Entry::of(machine),
            scene,
            shapes,
            seeds,
            lines,
            stops,
        }),
    })
}
