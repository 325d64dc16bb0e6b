//! Space-time diagrams: running a world, and drawing it.

use std::path::Path;

use itertools::Itertools;

use super::future::{self, FARTHEST, Future, cone};
use super::rle;
use super::row::Row;
use super::rule::Rule;
use super::world::{Span, World};
use crate::error::{Result, bad, require};
use crate::tools::{Report, folder, grouped, progress, warn};

/// The most cells in a diagram. A row counts as at least 64.
const MOST_CELLS: u128 = 1 << 27;

/// Everything that the start can have touched.
pub fn light_cone(rule: Rule, world: &World, steps: u64) -> Span {
    let (first, last) = world.span();
    let steps = if matches!(world, World::Finite(..)) { 0 } else { steps.min(FARTHEST) as i64 };
    (first - rule.reach().1 as i64 * steps, last.max(first) + rule.reach().0 as i64 * steps)
}

/// The rows of steps 0 to `steps` within a span, or only the last of them.
pub fn rows(rule: Rule, mut world: World, steps: u64, span: Span, only_last: bool) -> Result<Vec<Row>> {
    require!(steps <= FARTHEST, "--steps can be at most {}", grouped(FARTHEST));
    let (width, height) = ((span.1 - span.0 + 1) as u128, if only_last { 1 } else { u128::from(steps) + 1 });
    let fewer = if only_last { "a narrower --window" } else { "--last, a narrower --window or fewer steps" };
    require!(
        width.max(64) * height <= MOST_CELLS,
        "the diagram would be {width} x {height} cells, and the limit is {}; use {fewer}",
        grouped(MOST_CELLS)
    );
    match &world {
        World::Infinite(line) if only_last => {
            return Ok(vec![Future::new(rule, line, steps, span).window(steps, span)?]);
        }
        World::Finite(row, _) => future::affordable(row.len().max(2048) as u128 * u128::from(steps))?,
        World::Infinite(_) => {}
    }
    let (mut rows, mut left, bar) = (Vec::new(), steps, progress("stepping", Some(steps)));
    while left > 0 {
        rows.extend((!only_last).then(|| world.window(span)));
        let leap = if only_last { left.min(4096) } else { 1 };
        left -= leap;
        match &mut world {
            World::Infinite(line) => line.advance(rule, leap, Some(cone(rule, span, left))),
            finite => finite.advance(rule, leap),
        }
        bar.inc(leap);
    }
    rows.push(world.window(span));
    Ok(rows)
}

/// A row for the terminal.
pub fn drawn(row: &Row) -> String {
    row.cells().map(|alive| if alive { '#' } else { '.' }).collect()
}

/// Writes rows to a file, in the format that its ending names.
pub fn save(path: &Path, rule: Rule, rows: &[Row]) -> Result<Report> {
    let bytes = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => png(rows).map_err(|cause| bad!("cannot draw {}: {cause}", path.display()))?,
        Some("rle") => {
            if rule.number().is_none_or(|number| number % 2 == 1) {
                warn(format_args!("Golly cannot run {rule}; it knows only the even elementary rules"));
            }
            rle::write(rule, rows).into()
        }
        _ => rows.iter().map(|row| format!("{row}\n")).join("").into(),
    };
    folder::write_file(path, &bytes)?;
    let mut report = Report::default();
    report
        .say(format!("Wrote {}: {} x {} cells.", path.display(), rows[0].len(), rows.len()))
        .set("file", path.to_string_lossy());
    Ok(report)
}

/// Live cells are black. A small diagram gets several pixels to a cell.
fn png(rows: &[Row]) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let scale = (800 / rows[0].len().max(rows.len())).clamp(1, 8);
    let mut pixels = Vec::new();
    for row in rows {
        let white: Row = row.cells().flat_map(|alive| std::iter::repeat_n(!alive, scale)).collect();
        let line = white
            .words()
            .iter()
            .flat_map(|word| word.reverse_bits().to_be_bytes())
            .take(white.len().div_ceil(8));
        pixels.extend(line.collect_vec().repeat(scale));
    }
    let mut file = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut file, (rows[0].len() * scale) as u32, (rows.len() * scale) as u32);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
