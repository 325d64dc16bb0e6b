//! The cascade form: one module and one register for each level.
//!
//! A level lists only what the levels above can ask. Between two levels, sets are numbered afresh, which keeps the
//! buses narrow; below the last level each set is one state, and has that state's number.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::flat::{self, Frame};
use super::listing::{Delayed, Listing, Style};
use super::survey::{self, Level};
use crate::base::{Result, require};
use crate::logic::bits::width_for;
use crate::logic::{Builder, Circuit, Expr, Table};
use crate::solvers::semigroup::group::Permutation;
use crate::solvers::semigroup::{Action, Budget, Cascade, Id, TOP};

/// The numbers of the sets on a bus.
struct Numbering(BTreeMap<Id, u64>);

impl Numbering {
    fn width(&self) -> usize {
        width_for(self.0.values().max().map_or(0, |&most| most as usize))
    }
}

/// How a cascade is clocked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// An event is taken at one edge, so its sets must ripple through all levels in one cycle.
    OneCycle,
    /// There are registers between the levels and within their deep tables, so a step takes some cycles.
    Pipelined,
}

/// The cascade's circuit, and its latency: the clock edges from taking an event to showing the new state.
pub fn cascade(name: &str, cascade: &Cascade, timing: Timing, budget: &Budget) -> Result<Delayed<Circuit>> {
    /// Larger cascades fit no small FPGA anyway, and stay tables.
    const MOST_ROWS_MINIMISED: usize = 30_000;
    const STEPS_FOR_A_ROW: u64 = 350_000;
    /// A cycle must pass through the end of one table, a permutation and the start of the next table. The slowest
    /// of our FPGAs, the iCEBreaker's, has time for about 27 LUTs.
    const MOST_LUTS_IN_SERIES: usize = 8;
    let images = &cascade.skeleton.images;
    let reachable = survey::of_reachable(cascade);
    let is_exact = reachable.is_some();
    let levels = reachable.map_or_else(|| survey::of_all(cascade, budget), Ok)?;
    require!(!levels.is_empty(), "an automaton with one state has no levels; use --form flat");
    let rows = levels.iter().map(Level::rows).sum();
    budget.rows(rows)?;
    let event_bits = flat::event_bits(images.automaton);
    let style = Style {
        steps_for_a_row: (is_exact && rows <= MOST_ROWS_MINIMISED).then_some(STEPS_FOR_A_ROW),
        depth: (timing == Timing::Pipelined).then_some(MOST_LUTS_IN_SERIES),
    };
    let buses = buses(cascade, &levels);
    let specifications =
        itertools::izip!(cascade.levels(), &levels, cascade.lift(0), buses.windows(2)).collect_vec();
    let modules = specifications.into_par_iter().map(|(number, level, reset, buses)| {
        level.module(&format!("{name}_level{number}"), reset, event_bits, style, [&buses[0], &buses[1]])
    });
    let modules: Vec<Delayed<Circuit>> = modules.collect::<Result<_>>()?;
    let settling = modules.iter().map(|module| module.delay + 1).sum();
    let delay = if timing == Timing::Pipelined { Pace::latency(settling) } else { 0 };
    let mut about = format!(
        "An automaton of {} states as a holonomy cascade of {} levels. Each level narrows down the set of\n\
         states that the levels above allow: `old` before the event, `new` after it.",
        images.automaton.states(),
        levels.len()
    );
    if timing == Timing::Pipelined {
        about += &format!(
            "\nThe state changes {delay} edges after an event. Events that come sooner are passed over."
        );
    }
    let Frame { mut builder, mut event, mut take } = Frame::new(name, &about, images.automaton);
    let mut shows = None;
    if timing == Timing::Pipelined {
        let pace = Pace::add(&mut builder, settling, &event, &take);
        (event, take, shows) = (pace.event, pace.take, Some(pace.shows));
    }
    let mut old = Expr::constant(1, 0);
    let mut new = Expr::constant(1, 0);
    for (number, module) in cascade.levels().zip(modules) {
        let [old_below, new_below] = ["old", "new"].map(|side| format!("{side}{}", number - 1));
        [old, new] = builder.instance(
            &format!("level{number}"),
            &module.value,
            &[&take, &event, &old, &new],
            [&old_below, &new_below],
        );
        if timing == Timing::Pipelined && number > 1 {
            [old, new] = [(old_below, old), (new_below, new)]
                .map(|(name, set)| held(&mut builder, &name, Expr::constant(1, 1), set));
        }
    }
    let state = old.resize(flat::state_bits(images.automaton));
    let state = shows.map_or(state.clone(), |shows| held(&mut builder, "state", shows, state));
    builder.output("state_o", state);
    Ok(Delayed { value: builder.finish()?, delay })
}

/// The numbering of the sets above the top level, and of those below each level.
fn buses(cascade: &Cascade, levels: &[Level]) -> Vec<Numbering> {
    let below = cascade.levels().zip(levels).map(|(number, level)| {
        let sets: BTreeSet<Id> = level.down.values().copied().collect();
        let state = |set: Id| cascade.skeleton.images.sets[set][0].into();
        Numbering(
            (0..).zip(sets).map(|(index, set)| (set, if number == 1 { state(set) } else { index })).collect(),
        )
    });
    [Numbering([(TOP, 0)].into())].into_iter().chain(below).collect()
}

/// A register that takes `value` when `enable` is high, and 0 at a reset.
fn held(builder: &mut Builder, name: &str, enable: Expr, value: Expr) -> Expr {
    let name = format!("{name}_q");
    let register = builder.register(&name, value.width());
    builder.update(&name, value.like(0), enable, value);
    register
}

/// The control of a pipelined cascade.
struct Pace {
    event: Expr,
    /// When the levels take the event, and when the state is shown.
    take: Expr,
    shows: Expr,
}

impl Pace {
    /// The clock edges that one step takes. The sets pass down the levels twice, in `settling` edges each time.
    fn latency(settling: usize) -> usize {
        2 * settling + 2
    }

    fn add(builder: &mut Builder, settling: usize, event: &Expr, given: &Expr) -> Self {
        builder.comment("An event is held while its sets pass down the levels. Then it is taken, and the new state passes down.");
        let latency = Self::latency(settling);
        let left = builder.register("cycles_left_q", width_for(latency));
        let is_idle = builder.wire("idle", left.is(0));
        let later = is_idle.select(&left.like(latency as u64), &(&left - left.like(1)));
        builder.update("cycles_left_q", left.like(0), !&is_idle | given, later);
        let event = held(builder, "event", is_idle, event.clone());
        Self {
            event,
            take: builder.wire("taking", left.is(settling as u64 + 2)),
            shows: builder.wire("showing", left.is(1)),
        }
    }
}

impl Level {
    fn tile_bits(&self) -> usize {
        width_for(self.down.keys().map(|&(_, tile)| tile as usize).max().unwrap_or(0))
    }

    fn permutations(&self) -> Vec<&Permutation> {
        let permutations = self.actions.values().filter_map(|action| match action {
            Action::Permute(permutation) => Some(permutation),
            Action::Reset(_) => None,
        });
        permutations.sorted().dedup().collect()
    }

    /// By the new set, the old set and the event: a permutation's number from 1 up, above the tile of a reset.
    fn action_rows(&self, event_bits: usize, above: &Numbering) -> Vec<(u64, u128)> {
        let bits = self.tile_bits();
        let permutations = self.permutations();
        let set_bits = above.width();
        let rows = self.actions.iter().map(|(step, action)| {
            let address =
                (above.0[&step.new] << set_bits | above.0[&step.old]) << event_bits | step.event as u64;
            match action {
                Action::Reset(tile) => (address, u128::from(*tile)),
                Action::Permute(permutation) => (
                    address,
                    (permutations.partition_point(|&other| other < permutation) as u128 + 1) << bits,
                ),
            }
        });
        rows.sorted_unstable().collect()
    }

    /// The module of one level. `reset` is its tile at power-up.
    fn module(
        &self,
        name: &str,
        reset: u32,
        event_bits: usize,
        style: Style,
        [above, below]: [&Numbering; 2],
    ) -> Result<Delayed<Circuit>> {
        let about = "One level. What it does to its register, a reset or a permutation, is chosen by the event and\n\
                     the levels above alone.";
        let mut builder = Builder::new(name, about);
        let take = builder.input("take_i", 1);
        let event = builder.input("event_i", event_bits);
        let old = builder.input("old_i", above.width());
        let new = builder.input("new_i", above.width());
        let bits = self.tile_bits();
        let tile = builder.register("tile_q", bits);

        let permutations = self.permutations();
        let meaning = |code: u128| match code >> bits {
            0 => format!("reset to {code}"),
            number => format!("permutation {number}"),
        };
        let width = bits + if permutations.is_empty() { 0 } else { width_for(permutations.len()) };
        let listing = Listing { width, rows: self.action_rows(event_bits, above), meaning: &meaning };
        builder.comment(
            "The action: the number of a permutation, or 0 for a reset, above the tile of that reset.",
        );
        let address = Expr::concat([new.clone(), old.clone(), event]);
        let Delayed { value: action, delay } =
            listing.add(&mut builder, [&format!("{name}_action"), "action"], address, style)?;
        let mut next = action.slice(0, bits);
        if !permutations.is_empty() {
            let choice = action.slice(bits, action.width() - bits);
            let mut rows = Vec::new();
            for (number, images) in (1u64..).zip(permutations) {
                rows.extend((0..).zip(images).map(|(from, &to)| (number << bits | from, u128::from(to))));
            }
            let permuted = builder.lookup(
                "permuted",
                Expr::concat([choice.clone(), tile.clone()]),
                Table::new(bits, 0, rows),
            );
            next = choice.any().select(&permuted, &next);
        }
        let next = builder.name("tile_d", next);
        builder.update("tile_q", tile.like(reset.into()), take, next.clone());

        let tiles = self.tiles_module(&format!("{name}_tiles"), style, above, below)?;
        let [old] = builder.instance("old_tile", &tiles.value, &[&old, &tile], ["old_below"]);
        let [new] = builder.instance("new_tile", &tiles.value, &[&new, &next], ["new_below"]);
        builder.output("old_o", old);
        builder.output("new_o", new);
        Ok(Delayed { value: builder.finish()?, delay: delay + tiles.delay })
    }

    fn tiles_module(
        &self,
        name: &str,
        style: Style,
        above: &Numbering,
        below: &Numbering,
    ) -> Result<Delayed<Circuit>> {
        let bits = self.tile_bits();
        let mut builder =
            Builder::new(name, "A tile of a set. A set that is lower than this level passes through.");
        let address = Expr::concat([builder.input("set_i", above.width()), builder.input("tile_i", bits)]);
        let rows = self
            .down
            .iter()
            .map(|(&(set, tile), next)| (above.0[&set] << bits | u64::from(tile), below.0[next].into()));
        let listing = Listing {
            width: below.width(),
            rows: rows.sorted_unstable().collect(),
            meaning: &|set| format!("set {set}"),
        };
        let subset = listing.add(&mut builder, [&format!("{name}_search"), "subset"], address, style)?;
        builder.output("set_o", subset.value);
        Ok(Delayed { value: builder.finish()?, delay: subset.delay })
    }
}
