//! The space-time diagram on a monitor, and a viewer who checks it.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::Array;
use crate::base::{Result, require};
use crate::designs::array::{ALIVE, CONTROLS, DEAD, PAUSE, RESEED, SINGLE_STEP};
use crate::logic::bits::{hex, width_for};
use crate::shells::video::Screen;
use crate::shells::video::scene::{Grid, Scene, digits};
use crate::solvers::cellular::{Line, Row, Rule, Span, patterns};
use crate::verify::Fault;
use crate::verify::monitor::{DOT_ROWS, Frame, Monitor, Viewer};

/// The first row, as `--init` gives it.
pub enum FirstRow {
    OneCell,
    /// It is padded with zeros on the right.
    Bits(Row),
    /// Its centre lies in the middle.
    Line(Line),
}

impl FirstRow {
    pub fn parse(text: Option<&str>, rule: Rule) -> Result<Self> {
        let Some(text) = text else { return Ok(Self::OneCell) };
        let parsed = patterns::line(text, rule)?
            .map_or_else(|| patterns::bits(text, rule).map(Self::Bits), |line| Ok(Self::Line(line)));
        parsed.map_err(|error| error.at("--init"))
    }

    /// The default width of the ring: the widest of at most `dots` cells on which the background pattern joins up, if
    /// there is one.
    pub fn usual_width(&self, dots: usize) -> usize {
        const SEAM: i64 = 32;
        let Self::Line(line) = self else { return dots };
        let closes = |&width: &usize| {
            let Span { first, last } = middle(line, width);
            (0..SEAM).all(|cell| line.cell(first + cell) == line.cell(last + 1 + cell))
        };
        (dots * 3 / 4..=dots).rev().find(closes).unwrap_or(dots)
    }

    fn row(&self, width: usize) -> Result<Row> {
        let (needed, row) = match self {
            Self::OneCell => (1, (0..width).map(|cell| cell == width / 2).collect()),
            Self::Bits(row) => (row.len(), Row::from_words(row.words().into(), width)),
            Self::Line(line) => (line.span().width(), line.window(middle(line, width))),
        };
        require!(needed <= width, "--init has {needed} cells, but the row has only {width}; give fewer");
        Ok(row)
    }
}

fn middle(line: &Line, width: usize) -> Span {
    let first = line.span().first - (width as i64 - line.span().width() as i64) / 2;
    Span::new(first, first + width as i64 - 1)
}

pub fn screen(array: Array, first: &FirstRow, dots: usize) -> Result<Screen> {
    let width = array.width;
    require!(
        width <= dots,
        "a line of this board's picture has {dots} dots, one for each cell; give --width {dots} or less"
    );
    let first = first.row(width)?;
    let size = (dots / width).min(DOT_ROWS / 8);
    let grid = Grid::centred([width, DOT_ROWS / size], size, [dots, DOT_ROWS]);
    let scene = Scene { dots, grid, banners: Vec::new() };
    Ok(Screen {
        body: include_str!("../../../rtl/video/ca.v.jinja"),
        values: json!({
            "first_row": hex(first.words(), width),
            "column_bits": width_for(width - 1),
            "alive": digits(ALIVE),
            "dead": digits(DEAD),
        }),
        scene: scene.clone(),
        controls: CONTROLS,
        arrows: None,
        has_memory: false,
        helpers: Vec::new(),
        viewer: Arc::new(Watcher { array, scene, first }),
    })
}

struct Watcher {
    array: Array,
    scene: Scene,
    first: Row,
}

impl Watcher {
    fn diagram(&self, top: &Row, is_paused: bool) -> Frame {
        let rows = std::iter::successors(Some(top.clone()), |row| Some(self.array.after(row, 1)));
        let rows = rows.take(self.scene.grid.rows).collect_vec();
        self.scene.frame(0, is_paused, |spot| if rows[spot.row].get(spot.column) { ALIVE } else { DEAD })
    }

    /// The random row at the top of a frame, which must have plenty of each colour unless it is short.
    fn noise(&self, frame: &Frame, number: usize) -> Result<Row> {
        let Grid { left, top, size, columns, .. } = self.scene.grid;
        let row: Row = (0..columns).map(|cell| frame.dots[top][left + cell * size] == ALIVE).collect();
        let alive = row.cells().filter(|&alive| alive).count();
        if columns >= 64 && (alive.min(columns - alive) < columns / 5 || row == self.first) {
            let difference = format!("{alive} of the first row's {columns} cells are alive");
            return Err(Fault::WrongFrame { number, what: "noise".into(), difference }.into());
        }
        Ok(row)
    }
}

impl Viewer for Watcher {
    fn watch(&self, monitor: &mut Monitor) -> Result<()> {
        let script = [
            None,
            Some(PAUSE),
            None,
            Some(SINGLE_STEP),
            Some(RESEED),
            Some(PAUSE),
            None,
            Some(SINGLE_STEP),
            None,
            Some(RESEED),
            Some(RESEED),
            None,
        ];
        // The monitor skips the first frame, which showed the first row, so the next frame starts a step later.
        let mut top = Some(self.array.after(&self.first, 1));
        let mut is_paused = false;
        let mut noise_is_next = true;
        for press in script {
            let frame = monitor.frame(press)?;
            let shown = top.map_or_else(|| self.noise(&frame, monitor.frames), Ok)?;
            monitor.expect(
                &frame,
                &self.diagram(&shown, is_paused),
                &format!("the diagram of {}", self.array.rule),
            )?;
            monitor.chosen = Some(frame);
            is_paused = press == Some(SINGLE_STEP) || is_paused != (press == Some(PAUSE));
            top = match press {
                Some(RESEED) => (!noise_is_next).then(|| self.first.clone()),
                _ if is_paused && press != Some(SINGLE_STEP) => Some(shown),
                _ => Some(self.array.after(&shown, 1)),
            };
            noise_is_next ^= press == Some(RESEED);
        }
        monitor.findings.say("Watched it scroll, pause, step and start again; every cell follows the rule.");
        Ok(())
    }
}
