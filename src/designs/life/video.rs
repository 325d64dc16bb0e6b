//! A field in block RAM on a monitor, and a viewer who holds each frame against the software.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Setting;
use crate::base::{Result, require};
use crate::designs::array::{ALIVE, CONTROLS, DEAD, PAUSE, RESEED, SINGLE_STEP};
use crate::logic::bits::{self, width_for};
use crate::shells::video::Screen;
use crate::shells::video::scene::{Grid, Scene, digits};
use crate::solvers::life::{Edge, Field, Size, Universe};
use crate::verify::Fault;
use crate::verify::monitor::{DOT_ROWS, Frame, Monitor, Viewer};

const WORD_CELLS: usize = 16;
/// The side of a cell, in dots.
const LARGEST_CELL: usize = 30;
/// The shell takes an address apart into a word and a cell of it, so even a small field has this many words.
const FEWEST_WORDS: usize = 4;

/// Cells of two dots if at least 160 x 120 of those fit. Else as many of one dot as the smallest board's RAM holds.
pub fn usual_size(dots: usize) -> Size {
    if dots >= 320 { Size { width: 160, height: 120 } } else { Size { width: dots.min(256), height: 192 } }
}

/// The stretch of a field that has live cells.
#[derive(Serialize)]
struct StoredPattern {
    first_word: usize,
    /// In hexadecimal.
    words: Vec<String>,
    index_bits: usize,
}

impl StoredPattern {
    fn of(field: &Field) -> Self {
        let cells = field.cells().chunks(WORD_CELLS);
        let all = cells.into_iter().map(|word| bits::pack(word)[0]).collect_vec();
        let (first_word, last_word) =
            all.iter().positions(|&word| word != 0).minmax().into_option().unwrap_or((0, 0));
        let index_bits = width_for(last_word - first_word);
        let words = all[first_word..=last_word].iter().copied().pad_using(2, |_| 0);
        Self { first_word, words: words.map(|word| format!("{word:04x}")).collect(), index_bits }
    }
}

pub fn screen(Setting { universe, start, .. }: &Setting, dots: usize) -> Result<Screen> {
    let size @ Size { width, height } = universe.size;
    let largest = Size { width: dots, height: DOT_ROWS };
    require!(
        largest.holds(size),
        "this board's picture has {largest} dots, and a field of {size} needs one for each cell; take a smaller --size or pattern"
    );
    let cell_dots = (dots / width).min(DOT_ROWS / height).min(LARGEST_CELL);
    let scene = Scene {
        dots,
        grid: Grid::centred([width, height], cell_dots, [dots, DOT_ROWS]),
        banners: Vec::new(),
    };
    let stored_cells = size.cells().max(FEWEST_WORDS * WORD_CELLS);
    Ok(Screen {
        body: include_str!("../../../rtl/video/life.v.jinja"),
        values: json!({
            "wraps": universe.edge == Edge::Wrap,
            "stored_cells": stored_cells,
            "address_bits": width_for(stored_cells - 1),
            "slot_bits": width_for(width + 1),
            "pattern": start.as_ref().map(StoredPattern::of),
            "alive": digits(ALIVE),
            "dead": digits(DEAD),
        }),
        scene: scene.clone(),
        controls: CONTROLS,
        arrows: None,
        has_memory: true,
        helpers: Vec::new(),
        viewer: Arc::new(Watcher { universe: *universe, scene, start: start.clone() }),
    })
}

struct Watcher {
    universe: Universe,
    scene: Scene,
    start: Option<Field>,
}

impl Watcher {
    /// The field that a frame shows, which must look like noise and differ from all noise before.
    fn noise(&self, frame: &Frame, number: usize, earlier: &mut Vec<Field>) -> Result<Field> {
        const FEWEST_CELLS_THAT_NEVER_RECUR: usize = 64;
        let Grid { left, top, size, .. } = self.scene.grid;
        let field = Field::of(self.universe.size, |column, row| {
            frame.dots[top + row * size][left + column * size] == ALIVE
        });
        let recurs = self.universe.size.cells() >= FEWEST_CELLS_THAT_NEVER_RECUR && earlier.contains(&field);
        if recurs || !field.may_be_noise() {
            let difference = format!("its {} live cells are not fresh and evenly spread", field.population());
            return Err(Fault::WrongFrame { number, what: "noise".into(), difference }.into());
        }
        earlier.push(field.clone());
        Ok(field)
    }
}

impl Viewer for Watcher {
    fn watch(&self, monitor: &mut Monitor) -> Result<()> {
        /// A glider gun has sent out its first glider by then.
        const GENERATIONS: usize = 32;
        // The noise runs for several generations, since it has live cells along every edge.
        let presses = [RESEED, PAUSE, SINGLE_STEP, RESEED, SINGLE_STEP, PAUSE, RESEED];
        let script = presses.into_iter().flat_map(|control| [Some(control), None]).chain([None, None]);
        let script = std::iter::repeat_n(None, GENERATIONS).chain(script);

        // `None` stands for noise. The monitor skips the first frame, during which the shell writes the first field.
        let mut expected = self.start.clone();
        let (mut is_paused, mut noise_is_next) = (false, true);
        let mut last_press = None;
        let mut noises = Vec::new();
        for press in script {
            let frame = monitor.frame(press)?;
            let field = expected.map_or_else(|| self.noise(&frame, monitor.frames, &mut noises), Ok)?;
            let painted = self
                .scene
                .frame(0, is_paused, |spot| if field.is_alive(spot.column, spot.row) { ALIVE } else { DEAD });
            monitor.expect(&frame, &painted, &format!("the next field of {}", self.universe))?;
            if monitor.frames <= GENERATIONS && field.population() > 0 {
                monitor.chosen = Some(frame);
            }
            // The shell writes the next field while it draws this one, so a press takes effect two frames later.
            expected = match last_press {
                Some(RESEED) => self.start.clone().filter(|_| !noise_is_next),
                _ if is_paused && last_press != Some(SINGLE_STEP) => Some(field),
                _ => Some(self.universe.after(&field, 1)),
            };
            noise_is_next ^= last_press == Some(RESEED);
            is_paused = press == Some(SINGLE_STEP) || is_paused != (press == Some(PAUSE));
            last_press = press;
        }
        monitor.findings.say("Watched it run, pause, step and start again; every dot of every frame is as the software has it.");
        Ok(())
    }
}
