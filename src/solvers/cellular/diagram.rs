//! Space-time diagrams: the rows of a run, one below the other.

use super::future::{self, FARTHEST, Future};
use super::{Row, Rule, Span, World};
use crate::base::text::grouped;
use crate::base::{Progress, Result, require};

/// The most cells in a diagram. A row counts as at least one word.
const MOST_CELLS: u128 = 1 << 27;
/// A shorter row takes as long to step as one of this many cells, for its margins.
const SHORTEST_IN_EFFECT: usize = 2048;
/// How many steps are taken at once when only the last row is wanted.
const LEAP: u64 = 4096;

/// Everything that the start can have touched.
pub fn light_cone(rule: Rule, world: &World, steps: u64) -> Span {
    let start = world.span();
    let steps = if matches!(world, World::Finite(..)) { 0 } else { steps.min(FARTHEST) };
    Span::new(start.first, start.last.max(start.first)).effects(rule, steps)
}

/// The rows of steps 0 to `steps` within a span, or only the last of them.
pub fn rows(
    rule: Rule,
    mut world: World,
    steps: u64,
    span: Span,
    only_last: bool,
    progress: &dyn Progress,
) -> Result<Vec<Row>> {
    require!(steps <= FARTHEST, "--steps can be at most {}", grouped(FARTHEST));
    let width = span.width() as u128;
    let height = if only_last { 1 } else { u128::from(steps) + 1 };
    let fewer = if only_last {
        "a narrower --window"
    } else {
        "a narrower --window or fewer steps, or --last with `ca run`"
    };
    require!(
        width.max(64) * height <= MOST_CELLS,
        "the diagram would be {width} x {height} cells, and the limit is {}; use {fewer}",
        grouped(MOST_CELLS)
    );
    match &world {
        World::Infinite(line) if only_last => {
            let _working = progress.start("jumping ahead", None);
            return Ok(vec![Future::new(rule, line, steps, span).window(steps, span)?]);
        }
        World::Finite(row, _) => {
            future::affordable(row.len().max(SHORTEST_IN_EFFECT) as u128 * u128::from(steps))?
        }
        World::Infinite(_) => {}
    }
    let progress = progress.start("stepping", Some(steps));
    let mut rows = Vec::new();
    let mut left = steps;
    while left > 0 {
        rows.extend((!only_last).then(|| world.window(span)));
        let leap = if only_last { left.min(LEAP) } else { 1 };
        left -= leap;
        match &mut world {
            World::Infinite(line) => line.advance(rule, leap, Some(span.causes(rule, left))),
            finite => finite.advance(rule, leap),
        }
        progress.advance(leap);
    }
    rows.push(world.window(span));
    Ok(rows)
}
