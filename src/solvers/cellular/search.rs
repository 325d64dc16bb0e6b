//! Searching a run: for a string, for a period, or for the step at which two runs meet.

use std::collections::HashMap;

use num_integer::Integer;
use sha2::{Digest, Sha256};

use super::{Edge, Line, Row, Rule, Span, World, future};
use crate::base::text::grouped;
use crate::base::{Progress, Result, require};

const MOST_STEPS: u64 = 1_000_000;
/// Looking at a cell takes about as long as this many updates of plain stepping.
const COST_OF_LOOKING: u128 = 100;

/// From step `since` on, the row comes back after every `steps` steps, moved right by `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub since: u64,
    pub steps: u64,
    pub shift: i64,
    /// If the row is periodic in space and moves, the steps after which it comes back unmoved.
    pub in_place: Option<u64>,
}

/// Shows `look` each of the steps 0 to `steps` with its row, until it finds something.
pub fn scan<T>(
    rule: Rule,
    mut world: World,
    steps: u64,
    progress: &dyn Progress,
    mut look: impl FnMut(u64, &World) -> Option<T>,
) -> Result<Option<T>> {
    require!(steps <= MOST_STEPS, "a search takes at most {} steps", grouped(MOST_STEPS));
    future::affordable(COST_OF_LOOKING * (world.span().last + world.fringe()) as u128 * u128::from(steps))?;
    let progress = progress.start("searching", Some(steps));
    for step in 0..=steps {
        if let Some(found) = look(step, &world) {
            return Ok(Some(found));
        }
        world.advance(rule, 1);
        progress.advance(1);
    }
    Ok(None)
}

/// The first step at which `pattern` shows, and where.
pub fn string(
    rule: Rule,
    world: World,
    pattern: &Row,
    steps: u64,
    progress: &dyn Progress,
) -> Result<Option<(u64, Span)>> {
    scan(rule, world, steps, progress, |step, world| {
        let first = occurrence(world, pattern)?;
        Some((step, Span::new(first, first + pattern.len() as i64 - 1)))
    })
}

/// The first step at which two starts give the same row.
pub fn convergence(
    rule: Rule,
    world: World,
    mut other: World,
    steps: u64,
    progress: &dyn Progress,
) -> Result<Option<u64>> {
    let alike = match (&world, &other) {
        (World::Finite(a, _), World::Finite(b, _)) => a.len() == b.len(),
        (World::Infinite(_), World::Infinite(_)) => true,
        _ => false,
    };
    require!(alike, "the two starts must both be lines L|C|R, or rows of one length");
    scan(rule, world, steps, progress, |step, world| {
        let agreed = same(world, &other);
        other.advance(rule, 1);
        agreed.then_some(step)
    })
}

/// The first time that the whole row repeats, with any shift.
pub fn period(rule: Rule, world: World, steps: u64, progress: &dyn Progress) -> Result<Option<Period>> {
    let mut seen = HashMap::new();
    scan(rule, world, steps, progress, |step, world| {
        let Shape { key, anchor, modulus } = shape(world);
        let (since, earlier_anchor) = seen.insert(key, (step, anchor))?;
        let mut period =
            Period { since, steps: step - since, shift: anchor - earlier_anchor, in_place: None };
        if let Some(modulus) = modulus {
            // Of the shifts that give the same row, the one nearest to 0.
            let half = (modulus - 1) / 2;
            period.shift = (period.shift + half).rem_euclid(modulus) - half;
            period.in_place =
                (period.shift != 0).then(|| period.steps * (modulus / modulus.gcd(&period.shift)) as u64);
        }
        Some(period)
    })
}

fn occurrence(world: &World, pattern: &Row) -> Option<i64> {
    let span = world.span();
    let overhang = pattern.len() as i64 - 1;
    let near = match world {
        World::Finite(_, Edge::Zero) => span,
        World::Finite(_, Edge::Wrap) => Span::new(span.first, span.last + overhang),
        World::Infinite(_) => span.widened(overhang),
    };
    let far = (world.fringe() > 0).then(|| near.widened(world.fringe()));
    std::iter::once(near)
        .chain(far)
        .find_map(|span| Some(span.first + world.window(span).find(pattern)? as i64))
}

fn same(a: &World, b: &World) -> bool {
    // Two periodic strings that agree for as long as both periods together agree for ever.
    let both = Span::new(a.span().first.min(b.span().first), a.span().last.max(b.span().last));
    let span = both.widened(a.fringe() + b.fringe());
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

/// A digest of a row, and of a number that tells rows with equal cells apart.
fn key(row: &Row, number: i64) -> [u8; 32] {
    let words = row.words().iter().copied().chain([row.len() as u64, number as u64]);
    Sha256::digest(words.flat_map(u64::to_le_bytes).collect::<Vec<u8>>()).into()
}

fn shape(world: &World) -> Shape {
    let ring = match world {
        World::Finite(row, Edge::Zero) => return Shape { key: key(row, 0), anchor: 0, modulus: None },
        World::Finite(row, Edge::Wrap) => row,
        World::Infinite(line) => match disturbance(line, world.fringe()) {
            Some(Span { first, last }) => {
                let shown = line.window(Span::new(first.min(last), first.max(last)).widened(world.fringe()));
                return Shape { key: key(&shown, last - first), anchor: first, modulus: None };
            }
            None => &line.left,
        },
    };
    let (anchor, modulus) = least_rotation(ring);
    let turned = Row::gather(anchor, ring.len(), |at| ring.cyclic_word_at(at));
    Shape { key: key(&turned, i64::MIN), anchor, modulus: Some(modulus) }
}

/// From the first cell that departs from the left background to the last that departs from the right one.
fn disturbance(line: &Line, fringe: i64) -> Option<Span> {
    let searched = line.span().widened(fringe);
    let starts = (0..=searched.width() as i64 / 64 + 1).map(|word| searched.first + 64 * word);
    let first = starts.clone().find_map(|x| {
        let departures = line.word_at(x) ^ line.left.cyclic_word_at(x);
        (departures != 0).then(|| x + i64::from(departures.trailing_zeros()))
    })?;
    let last = starts.rev().find_map(|x| {
        let departures = line.word_at(x) ^ line.right.cyclic_word_at(x);
        departures.checked_ilog2().map(|place| x + i64::from(place))
    })?;
    Some(Span::new(first, last))
}

/// Where a ring's least rotation starts, and the ring's least period, by two candidates that race.
fn least_rotation(ring: &Row) -> (i64, i64) {
    let len = ring.len() as i64;
    let mut best = 0;
    let mut rival = 1;
    let mut matched = 0;
    while rival < len && matched < len {
        let ours = ring.cyclic_word_at(best + matched);
        let agreed = (ours ^ ring.cyclic_word_at(rival + matched)).trailing_zeros();
        matched += i64::from(agreed);
        if agreed == 64 {
            continue;
        }
        // No rotation that starts within the loser's matched part can be the least.
        if ours >> agreed & 1 == 0 {
            rival += matched + 1;
        } else {
            let next_rival = (best + matched + 1).max(rival + 1);
            best = std::mem::replace(&mut rival, next_rival);
        }
        matched = 0;
    }
    (best, if matched >= len { rival - best } else { len })
}
