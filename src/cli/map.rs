//! `map`: the P positions of one of Larsson's games beside its automaton, perhaps with a path drawn over that.

use std::path::{Path, PathBuf};

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::cellular::{save_diagram, span};
use crate::base::{Report, Result, require};
use crate::designs::larsson::GameOptions;
use crate::formats::picture::{self, Stroke};
use crate::host::Host;
use crate::solvers::cellular::{Row, Span};
use crate::solvers::larsson::{Game, Kind, Trail};
use crate::tools::file;

/// The blank columns between the two halves of a picture.
const GAP: usize = 4;
const RED: [u8; 3] = [230, 30, 30];
const BLUE: [u8; 3] = [30, 120, 255];

#[derive(clap::Args)]
pub struct Map {
    #[command(flatten)]
    pub game: GameOptions,
    /// The last row: the most matches, or the largest y
    #[arg(long, value_name = "N", default_value_t = 32)]
    steps: u64,
    /// The columns, both ends included
    #[arg(long, value_name = "A..B", value_parser = span, allow_hyphen_values = true, default_value = "1..36")]
    window: Span,
    /// The matches taken last, or h [default: the least]
    #[arg(long, value_name = "N")]
    previous: Option<i64>,
    /// Draw a path over the automaton: its positions, as `trace` and `locate` print them
    #[arg(long, value_name = "POSITIONS", allow_hyphen_values = true)]
    path: Option<String>,
    /// Write a .png, or else text
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// A position of a path, as the cells of its base within the window.
struct Base {
    row: usize,
    columns: std::ops::RangeInclusive<usize>,
    is_p: bool,
}

impl Map {
    pub fn draw(&self, host: &dyn Host, game: &Game) -> Result<Report> {
        let size = self.previous.unwrap_or(game.variant.kind.least_size());
        let trail = self.path.as_deref().map(|text| game.variant.parse_trail(text)).transpose()?;
        let bases = trail.as_ref().map_or(Ok(Vec::new()), |trail| self.bases(game, trail))?;
        if let Some(trail) = trail
            && game.path(trail.0[0], Some(&trail.moves(game.variant)))?.flaw.is_some()
        {
            host.warn("this path is not optimal here; `locate` finds where it is");
        }
        let map = game.map(self.window, self.steps, size)?;
        let x = match (game.variant.kind, game.variant.ahead()) {
            (Kind::Takeaway, ahead @ 1..) => format!("x+{ahead}y"),
            _ => "x".into(),
        };
        let Span { first, last } = self.window;
        let heading = format!(
            "Left: {}, x = {first}..{last}, y = 0..{}. Right: where ({x}, y, {size}) is P.",
            game.rule(),
            self.steps
        );
        let pairs = map.automaton.iter().zip(&map.p_positions);
        let body = match &self.output {
            Some(path) => {
                let rows =
                    pairs.map(|(row, lost)| row.cells().chain([false; GAP]).chain(lost.cells()).collect());
                save(host, path, game, &rows.collect_vec(), &bases)?
            }
            None => {
                let mut lines = pairs
                    .map(|(row, lost)| format!("{}   {}", row.drawn(), lost.drawn().replace('#', "P")))
                    .collect_vec();
                for Base { row, columns, is_p } in bases {
                    lines[row].replace_range(
                        columns.clone(),
                        &if is_p { "P" } else { "N" }.repeat(columns.count()),
                    );
                }
                lines.join("\n")
            }
        };
        let file = self.output.as_ref().map(|path| path.to_string_lossy().into());
        Ok(Report::of(&Drawing {
            rows: map.automaton,
            p_positions: map.p_positions,
            file,
            caption: format!("{heading}\n{body}"),
        }))
    }

    fn bases(&self, game: &Game, trail: &Trail) -> Result<Vec<Base>> {
        let bases = trail.0.iter().map(|&position| {
            game.variant
                .admit(position, self.steps.min(i64::MAX as u64) as i64)
                .map_err(|error| error.at("--path").hint("give more --steps"))?;
            let last = game.column(position);
            let first = last - position.size + game.variant.kind.least_size();
            require!(
                self.window.first <= first && last <= self.window.last,
                "{position} lies on the columns {first}..{last}; widen --window"
            );
            let [first, last] = [first, last].map(|column| (column - self.window.first) as usize);
            Ok(Base {
                row: position.y as usize,
                columns: first..=last,
                is_p: game.winning_moves(position)?.is_empty(),
            })
        });
        bases.collect()
    }
}

#[skip_serializing_none]
#[derive(Serialize, Display)]
#[display("{caption}")]
struct Drawing {
    rows: Vec<Row>,
    p_positions: Vec<Row>,
    file: Option<String>,
    /// With the map itself, unless that is in the file.
    #[serde(skip)]
    caption: String,
}

/// Writes the map, with the `bases` of a path over it, and says so.
fn save(host: &dyn Host, path: &Path, game: &Game, rows: &[Row], bases: &[Base]) -> Result<String> {
    if bases.is_empty() {
        return Ok(save_diagram(host, path, game.rule(), rows)?.to_string());
    }
    let is_picture = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    require!(is_picture, "only a picture can show a path; name a .png, or leave out -o");
    file::write(path, &picture::diagram_with(rows, &strokes(bases))?)?;
    Ok(format!("Wrote {}. The path's P positions are red, and its N positions blue.", path.display()))
}

/// A bar for each position, and a line from its right end to that of the next.
fn strokes(bases: &[Base]) -> Vec<Stroke> {
    let colour = |base: &Base| if base.is_p { RED } else { BLUE };
    let end = |base: &Base| [*base.columns.end(), base.row];
    let moves = bases.iter().tuple_windows().map(|(from, to)| Stroke {
        ends: [end(from), end(to)],
        colour: colour(from),
        is_thick: false,
    });
    let bars = bases.iter().map(|base| Stroke {
        ends: [[*base.columns.start(), base.row], end(base)],
        colour: colour(base),
        is_thick: true,
    });
    moves.chain(bars).collect()
}
