//! The search for a path that is optimal over one glider, and over nothing else.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Game, Kind, Position, Trail, Variant};
use crate::base::{Error, Result, Rng, Silent, invalid, require};
use crate::solvers::cellular::patterns::{self, GLIDERS};
use crate::solvers::cellular::search::{self, Period};
use crate::solvers::cellular::{Rule, Span, World};

/// The bounds of the search: the rows that one move goes down, the moves of a path, and how many paths are tried.
const LONGEST_MOVE: i64 = 8;
const MOST_MOVES: usize = 8;
const TRIES: u64 = 400;
/// How many continuations of a path are compared at each step.
const WAYS_COMPARED: usize = 100;
/// The longest period of a glider, which is that of H.
const LONGEST_PERIOD: i64 = 92;
/// The rows of the runs that are searched: a whole period, below which the tallest path fits.
const ROWS: i64 = LOWEST_START + LONGEST_PERIOD;
const LOWEST_START: i64 = LONGEST_MOVE * MOST_MOVES as i64 + 1;
/// How far from a glider's seed a path may start, and how far one is looked for while it is drawn.
const AT: i64 = 8;
const NEAR: i64 = 50;

/// Some rows of a game's automaton.
struct Run {
    game: Game,
    period: Period,
    /// By row and by column from `-REACH`: how many ones end there.
    ones: Vec<Vec<u8>>,
}

/// A false match that the path must rule out: a start in another run, and whether the path's odd or its even
/// positions would have to be P there.
#[derive(Clone, Copy)]
struct FalseMatch {
    run: usize,
    column: i64,
    y: i64,
    is_odd: bool,
}

impl Run {
    const REACH: i64 = 4 * ROWS;

    fn new(variant: Variant, name: &str) -> Result<Self> {
        let rule = Rule::Larsson(variant.larsson);
        let game = Game {
            variant: Variant { kind: Kind::Triangle, ..variant },
            line: patterns::colouring(name, rule)?,
        };
        let mut line = game.start();
        let ones = (0..ROWS).map(|_| {
            let row = line.window(Span::new(-Self::REACH, Self::REACH));
            line.advance(rule, 1, None);
            let runs = row.cells().scan(0u8, |run, alive| {
                *run = if alive { run.saturating_add(1) } else { 0 };
                Some(*run)
            });
            runs.collect()
        });
        let period = search::period(rule, World::Infinite(game.start()), LONGEST_PERIOD as u64, &Silent)?;
        Ok(Self {
            ones: ones.collect(),
            period: period.ok_or_else(|| invalid!("{name} has no period under {rule}"))?,
            game,
        })
    }

    fn is_p(&self, position: Position) -> bool {
        let window = self.game.window(position);
        usize::from(self.ones[position.y as usize - 1][(window.last + Self::REACH) as usize])
            >= window.width()
    }

    /// The rows and the columns of one period that are within `margin` of the glider, far enough from row 0 for any path.
    fn places(&self, margin: i64) -> impl Iterator<Item = (i64, i64)> + Clone + use<> {
        let Period { steps, shift, .. } = self.period;
        let (steps, seed) = (steps as i64, self.game.line.span());
        (LOWEST_START..LOWEST_START + steps).flat_map(move |y| {
            let Span { first, last } = seed.shifted(y * shift / steps).widened(margin);
            (first..=last).map(move |column| (y, column))
        })
    }

    /// A path that is optimal here, moved back by as many periods as keep it above row 0.
    fn earliest(&self, trail: &Trail) -> Trail {
        let Period { steps, shift, .. } = self.period;
        let start = trail.0[0];
        let periods = (start.y - trail.height() - 1) / steps as i64;
        trail.at(&self.game, start.x - periods * shift, start.y - periods * steps as i64)
    }

    /// The positions that the optimal moves lead to.
    fn optimal(&self, from: Position) -> Vec<Position> {
        let moves = self.game.variant.candidates(from).map(|chosen| chosen.from(from));
        let is_p = self.is_p(from);
        moves.take_while(|to| from.y - to.y <= LONGEST_MOVE).filter(|&to| is_p || self.is_p(to)).collect()
    }
}

/// The search for a path of the triangle game over one glider.
struct Tracer {
    own: Run,
    /// The ether and the other gliders.
    others: Vec<Run>,
}

impl Tracer {
    /// The false matches that the path has not ruled out yet. Only its positions from number `first` on are checked.
    fn surviving(
        &self,
        false_matches: &[FalseMatch],
        path: &[Position],
        first: usize,
    ) -> impl Iterator<Item = FalseMatch> {
        false_matches.iter().copied().filter(move |false_match| {
            let mut needed = path
                .iter()
                .enumerate()
                .skip(first)
                .filter(|(number, _)| (number % 2 == 1) == false_match.is_odd);
            needed.all(|(_, &position)| {
                self.others[false_match.run].is_p(self.own.game.variant.moved(
                    position,
                    false_match.column - path[0].x,
                    false_match.y - path[0].y,
                ))
            })
        })
    }

    /// One try: from a P position, it takes again and again the two moves that leave the fewest false matches.
    fn try_from(&self, start: Position, false_matches: &[FalseMatch], rng: &mut Rng) -> Option<Trail> {
        let mut path = vec![start];
        let mut false_matches = self.surviving(false_matches, &path, 0).collect_vec();
        while path.len() < MOST_MOVES {
            let last = path[path.len() - 1];
            let ways = self
                .own
                .optimal(last)
                .into_iter()
                .flat_map(|next| self.own.optimal(next).into_iter().map(move |then| [next, then]));
            let ways =
                rng.choose_multiple(ways, WAYS_COMPARED).into_iter().map(|way| [&path[..], &way].concat());
            let drawn = path.len();
            path = ways.min_by_key(|longer| {
                (self.surviving(&false_matches, longer, drawn).count(), -longer[drawn + 1].y)
            })?;
            if self.surviving(&false_matches, &path[..=drawn], drawn).next().is_none() {
                return Some(Trail(path[..=drawn].into()));
            }
            false_matches = self.surviving(&false_matches, &path, drawn).collect();
            if false_matches.is_empty() {
                return Some(Trail(path));
            }
        }
        None
    }
}

/// A short path that is optimal over the glider `name`, and nowhere in the ether or over another lone glider; and the colouring in
/// which it is so. For the take-away game, that has enough ether under the glider for the bottom of the heap not to matter.
pub fn trace(variant: Variant, name: &str) -> Result<(Trail, String)> {
    const ETHER_CELLS: i64 = 14;
    require!(
        Rule::Larsson(variant.larsson).is_mirrored(),
        "only the game 1,0 has the gliders of rule 110; give --larsson 1,0"
    );
    let known = GLIDERS.iter().map(|(name, _)| *name);
    let name = known
        .clone()
        .find(|known| known.eq_ignore_ascii_case(name.trim()))
        .ok_or_else(|| Error::unknown("glider", name, known))?;
    let trail = trace_triangles(variant, name)?;
    if variant.kind == Kind::Triangle {
        return Ok((trail, name.into()));
    }
    // A heap is supercritical if its column is at least y + mp. It then has the outcome of a triangle with h = mp - 1.
    let shortfall =
        trail.0.iter().map(|position| position.y + position.size + 1 - position.x).fold(0, i64::max);
    let ethers = (shortfall + ETHER_CELLS - 1) / ETHER_CELLS;
    let heaps = trail.0.iter().map(|&Position { x, y, size }| Position {
        x: x + ethers * ETHER_CELLS + y,
        y,
        size: size + 1,
    });
    Ok((Trail(heaps.collect()), "e+".repeat(ethers as usize) + name))
}

fn trace_triangles(variant: Variant, name: &str) -> Result<Trail> {
    let names = GLIDERS.iter().map(|(name, _)| *name).chain(["ether"]).filter(|&other| other != name);
    let tracer = Tracer {
        own: Run::new(variant, name)?,
        others: names.map(|name| Run::new(variant, name)).try_collect()?,
    };
    let places = tracer
        .others
        .iter()
        .enumerate()
        .flat_map(|(run, other)| other.places(NEAR).map(move |place| (run, place)));
    let false_matches = itertools::iproduct!(places, [false, true])
        .map(|((run, (y, column)), is_odd)| FalseMatch { run, column, y, is_odd });
    let false_matches = false_matches.collect_vec();
    let starts = itertools::iproduct!(tracer.own.places(AT), 0..LONGEST_MOVE)
        .map(|((y, x), size)| Position { x, y, size });
    let starts = starts.filter(|&start| tracer.own.is_p(start)).collect_vec();
    let tries = (0..TRIES).into_par_iter().filter_map(|seed| {
        let mut rng = Rng::with_seed(seed);
        tracer.try_from(*rng.choice(&starts)?, &false_matches, &mut rng)
    });
    let mut trails: Vec<Trail> = tries.collect();
    trails.sort_by_key(|trail| (trail.0.len(), trail.height()));
    // Each path is confirmed by a full search. The false matches leave out places far from a glider, and paths that
    // end on row 0, where any legal move wins.
    for trail in trails {
        let places: Vec<_> =
            tracer.others.iter().map(|other| other.game.locate(&trail, ROWS as u64)).try_collect()?;
        if places.iter().all(Option::is_none) {
            return Ok(tracer.own.earliest(&trail));
        }
    }
    Err(invalid!("no path of up to {MOST_MOVES} moves was found that tells {name} from the other gliders"))
}
