//! Searching a run: for a string, for a period, or for the step at which two runs meet.

use std::collections::HashMap;

use num_integer::Integer;
use sha2::{Digest, Sha256};

use super::future;
use super::row::Row;
use super::rule::Rule;
use super::world::{Edge, Line, World};
use crate::error::{Result, require};
use crate::tools::{Report, grouped, progress};

const MOST_STEPS: u64 = 1_000_000;

pub enum Quest {
    Bits(Row),
    Period,
    Convergence(World),
}

pub fn find(rule: Rule, mut world: World, mut quest: Quest, steps: u64) -> Result<Report> {
    require!(steps <= MOST_STEPS, "a search takes at most {} steps", grouped(MOST_STEPS));
    // Every row is looked at, which is far slower than stepping alone.
    future::affordable(100 * (world.span().1 + world.fringe()) as u128 * u128::from(steps))?;
    if let Quest::Convergence(other) = &quest {
        let kind = |world: &World| if let World::Finite(row, _) = world { Some(row.len()) } else { None };
        require!(
            kind(&world) == kind(other),
            "the two starts must both be lines L|C|R, or rows of one length"
        );
    }
    let (mut report, mut seen, bar) = (Report::default(), HashMap::new(), progress("searching", Some(steps)));
    for step in 0..=steps {
        let found = match &quest {
            Quest::Bits(pattern) => occurrence(&world, pattern).map(|x| {
                let last = x + pattern.len() as i64 - 1;
                report
                    .say(format!("Found {pattern} at step {step}, x = {x}..{last}."))
                    .set("step", step)
                    .set("x", [x, last]);
            }),
            Quest::Convergence(other) => same(&world, other).then(|| {
                _ = report.say(format!("The two runs agree from step {step} on.")).set("step", step)
            }),
            Quest::Period => {
                let Shape { key, anchor, modulus } = shape(&world);
                seen.insert(key, (step, anchor)).map(|(since, earlier)| {
                    describe_period(&mut report, since, step - since, anchor - earlier, modulus)
                })
            }
        };
        if found.is_some() {
            report.set("found", true);
            return Ok(report);
        }
        world.advance(rule, 1);
        if let Quest::Convergence(other) = &mut quest {
            other.advance(rule, 1);
        }
        bar.inc(1);
    }
    let what = match quest {
        Quest::Bits(pattern) => format!("The string {pattern}"),
        Quest::Period => "A period".into(),
        Quest::Convergence(_) => "Convergence".into(),
    };
    report.say(format!("{what}: not within {steps} steps.")).set("found", false).set("steps", steps);
    Ok(report)
}

fn describe_period(report: &mut Report, since: u64, period: u64, shift: i64, modulus: Option<i64>) {
    let shift =
        modulus.map_or(shift, |modulus| (shift + (modulus - 1) / 2).rem_euclid(modulus) - (modulus - 1) / 2);
    report.say(format!("From step {since} on, the row repeats with period {period} and shift {shift:+} (rightwards is positive)."));
    report.set("step", since).set("period", period).set("shift", shift);
    if let Some(modulus) = modulus.filter(|_| shift != 0) {
        let in_place = period * (modulus / modulus.gcd(&shift)) as u64;
        report.say(format!("It repeats in place after {in_place} steps.")).set("period_in_place", in_place);
    }
}

fn occurrence(world: &World, pattern: &Row) -> Option<i64> {
    let ((first, last), more) = (world.span(), pattern.len() as i64 - 1);
    let near = match world {
        World::Finite(_, Edge::Zero) => (first, last),
        World::Finite(_, Edge::Wrap) => (first, last + more),
        World::Infinite(_) => (first - more, last + more),
    };
    let far = (world.fringe() > 0).then(|| (near.0 - world.fringe(), near.1 + world.fringe()));
    [Some(near), far]
        .into_iter()
        .flatten()
        .find_map(|span| Some(span.0 + world.window(span).find(pattern)? as i64))
}

fn same(a: &World, b: &World) -> bool {
    // Two periodic strings that agree for as long as both periods together agree for ever.
    let fringe = a.fringe() + b.fringe();
    let span = (a.span().0.min(b.span().0) - fringe, a.span().1.max(b.span().1) + fringe);
    a.window(span) == b.window(span)
}

/// A row up to a shift.
struct Shape {
    key: [u8; 32],
    /// A place that moves with the row.
    anchor: i64,
    /// If the row is periodic in space, its least period.
    modulus: Option<i64>,
}

fn shape(world: &World) -> Shape {
    let key = |row: &Row, number: i64| {
        let bytes: Vec<u8> = row
            .words()
            .iter()
            .chain(&[row.len() as u64, number as u64])
            .flat_map(|word| word.to_le_bytes())
            .collect();
        Sha256::digest(bytes).into()
    };
    let ring = match world {
        World::Finite(row, Edge::Zero) => return Shape { key: key(row, 0), anchor: 0, modulus: None },
        World::Finite(row, Edge::Wrap) => row,
        World::Infinite(line) => match disturbance(line, world.fringe()) {
            Some((first, last)) => {
                let shown = line.window((first.min(last) - world.fringe(), first.max(last) + world.fringe()));
                return Shape { key: key(&shown, last - first), anchor: first, modulus: None };
            }
            None => &line.left,
        },
    };
    let (anchor, modulus) = least_rotation(ring);
    Shape {
        key: key(&Row::gather(anchor, ring.len(), |at| ring.cyclic_word_at(at)), i64::MIN),
        anchor,
        modulus: Some(modulus),
    }
}

/// The first cell that departs from the left background and the last that departs from the right one.
fn disturbance(line: &Line, fringe: i64) -> Option<(i64, i64)> {
    let words = (0..=(line.span().1 - line.span().0 + 2 * fringe) / 64 + 1)
        .map(|at| line.span().0 - fringe + 64 * at);
    let departure =
        |side: &Row, x: i64| Some((x, line.word_at(x) ^ side.cyclic_word_at(x))).filter(|found| found.1 != 0);
    let (first, last) = (
        words.clone().find_map(|x| departure(&line.left, x))?,
        words.rev().find_map(|x| departure(&line.right, x))?,
    );
    Some((first.0 + i64::from(first.1.trailing_zeros()), last.0 + i64::from(last.1.ilog2())))
}

/// Where a ring's least rotation starts, and the ring's least period, by two candidates that race.
fn least_rotation(ring: &Row) -> (i64, i64) {
    let len = ring.len() as i64;
    let (mut best, mut rival, mut matched) = (0, 1, 0);
    while rival < len && matched < len {
        let (ours, theirs) = (ring.cyclic_word_at(best + matched), ring.cyclic_word_at(rival + matched));
        let agreed = (ours ^ theirs).trailing_zeros();
        matched += i64::from(agreed);
        if agreed < 64 {
            // No rotation that starts within the loser's matched part can be the least.
            (best, rival) = if ours >> agreed & 1 == 0 {
                (best, rival + matched + 1)
            } else {
                (rival, (best + matched + 1).max(rival + 1))
            };
            matched = 0;
        }
    }
    (best, if matched >= len { rival - best } else { len })
}
