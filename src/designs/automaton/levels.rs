//! The cascade form: one module and one register for each level.
//!
//! A level lists only what the levels above can ask. Between two levels, sets are numbered afresh, which keeps the
//! buses narrow; below the last level each set is one state, and has that state's number.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cascade::{Action, Cascade};
use super::circuit::frame;
use super::group::Permutation;
use super::interner::Id;
use super::limits::Limits;
use super::skeleton::TOP;
use crate::error::{Result, require};
use crate::logic::{Builder, Circuit, Expr, Table, width_for};
use crate::tools::progress;

/// What a level is ever asked.
#[derive(Default)]
struct Level {
    /// By the set handed down and the register: the set handed on.
    down: FxHashMap<(Id, u32), Id>,
    /// By the event and the sets before and after it, where the level is in use afterwards.
    actions: FxHashMap<(usize, Id, Id), Action>,
}

/// Goes down the levels, noting all that each can be asked whatever the registers above it hold.
fn explore(cascade: &Cascade, limits: &Limits) -> Result<Vec<Level>> {
    let (skeleton, mut rows) = (&cascade.skeleton, 0);
    let mut asked: FxHashSet<_> =
        (0..skeleton.images.automaton.events()).map(|event| (event, TOP, TOP)).collect();
    let bar = progress("laying out the cascade", Some(cascade.levels().count() as u64));
    let level = |number: usize| {
        let mut level = Level::default();
        for (event, old, new) in std::mem::take(&mut asked) {
            let action = cascade.action(number, old, new, event);
            let degree = if skeleton.height(old) == number { cascade.tiles(old).len() } else { 1 };
            let mut below =
                |set, tile| *level.down.entry((set, tile)).or_insert_with(|| cascade.down(set, number, tile));
            asked.extend(
                (0..degree as u32).map(|tile| (event, below(old, tile), below(new, action.apply(tile)))),
            );
            level.actions.extend((skeleton.height(new) == number).then_some(((event, old, new), action)));
            limits.rows(rows + level.down.len() + level.actions.len())?;
            limits.memory(32 * asked.len())?;
        }
        rows += level.down.len() + level.actions.len();
        bar.inc(1);
        Ok(level)
    };
    cascade.levels().map(level).collect()
}

/// The numbers of the sets on a bus.
struct Numbering(BTreeMap<Id, u64>);

impl Numbering {
    fn width(&self) -> usize {
        width_for(self.0.values().max().map_or(0, |&most| most as usize))
    }
}

pub fn cascade(name: &str, cascade: &Cascade, limits: &Limits) -> Result<Circuit> {
    let (images, levels, start) = (&cascade.skeleton.images, explore(cascade, limits)?, cascade.lift(0));
    require!(!levels.is_empty(), "an automaton with one state has no levels; use --form flat");
    let about = format!(
        "An automaton of {} states as a holonomy cascade of {} levels. Each level narrows down the set of\n\
         states that the levels above allow: `old` before the event, `new` after it.",
        images.automaton.states(),
        levels.len()
    );
    let (mut builder, event, take) = frame(name, &about, images.automaton);
    let (mut old, mut new, mut above) =
        (Expr::constant(1, 0), Expr::constant(1, 0), Numbering([(TOP, 0)].into()));
    for (number, level, reset) in itertools::izip!(cascade.levels(), &levels, start) {
        let sets: BTreeSet<Id> = level.down.values().copied().collect();
        let numbers =
            (0..).zip(sets).map(|(at, set)| (set, if number == 1 { images.sets[set][0].into() } else { at }));
        let below = Numbering(numbers.collect());
        let module = module(&format!("{name}_level{number}"), level, reset, event.width(), [&above, &below])?;
        let outputs = ["old", "new"].map(|side| format!("{side}{}", number - 1));
        [old, new] = builder.instance(
            &format!("level{number}"),
            &module,
            &[&take, &event, &old, &new],
            [&outputs[0], &outputs[1]],
        );
        above = below;
    }
    builder.output("state_o", old.resize(width_for(images.automaton.states() - 1)));
    builder.finish()
}

fn module(
    name: &str,
    level: &Level,
    reset: u32,
    event_bits: usize,
    [above, below]: [&Numbering; 2],
) -> Result<Circuit> {
    let about = "One level. What it does to its register, a reset or a permutation, is chosen by the event and\n\
                 the levels above alone.";
    let mut builder = Builder::new(name, about);
    let (take, event) = (builder.input("take_i", 1), builder.input("event_i", event_bits));
    let (old, new, set_bits) =
        (builder.input("old_i", above.width()), builder.input("new_i", above.width()), above.width());
    let bits = width_for(level.down.keys().map(|&(_, tile)| tile as usize).max().unwrap_or(0));
    let tile = builder.register("tile_q", bits);

    let permutation = |action: &Action| {
        if let Action::Permute(permutation) = action { Some(permutation.clone()) } else { None }
    };
    let permutations: Vec<Permutation> =
        level.actions.values().filter_map(permutation).sorted().dedup().collect();
    let choice_bits = width_for(permutations.len());
    let code = |action: &Action| match action {
        Action::Reset(value) => u128::from(*value),
        Action::Permute(permutation) => {
            (permutations.partition_point(|other| other < permutation) as u128 + 1) << bits
        }
    };
    let address = |&(event, old, new): &(usize, Id, Id)| {
        (above.0[&new] << set_bits | above.0[&old]) << event_bits | event as u64
    };
    let note = |_, code: u128| {
        if code >> bits == 0 { format!("reset to {code}") } else { format!("permutation {}", code >> bits) }
    };
    let actions = Table::new(
        choice_bits + bits,
        0,
        level.actions.iter().map(|(key, action)| (address(key), code(action))),
    )
    .annotate(note);
    let action = builder.lookup("action", Expr::concat([new.clone(), old.clone(), event]), actions);
    let mut next = action.slice(0, bits);
    if !permutations.is_empty() {
        let choice = builder.wire("permutation", action.slice(bits, choice_bits));
        let rows = (1..).zip(&permutations).flat_map(|(at, images): (u64, _)| {
            (0..).zip(images).map(move |(from, &to)| (at << bits | from, to.into()))
        });
        let permuted = builder.lookup(
            "permuted",
            Expr::concat([choice.clone(), tile.clone()]),
            Table::new(bits, 0, rows),
        );
        next = choice.any().select(&permuted, &next);
    }
    let next = builder.wire("tile_d", next);
    builder.update("tile_q", tile.like(reset.into()), take, next.clone());

    let mut tiles = Builder::new(
        &format!("{name}_tiles"),
        "A tile of a set. A set that is lower than this level passes through.",
    );
    let address = Expr::concat([tiles.input("set_i", set_bits), tiles.input("tile_i", bits)]);
    let rows = level
        .down
        .iter()
        .map(|(&(set, tile), next)| (above.0[&set] << bits | u64::from(tile), below.0[next].into()));
    let found = tiles.lookup("subset", address, Table::new(below.width(), 0, rows));
    tiles.output("set_o", found);
    let tiles = tiles.finish()?;
    let [old] = builder.instance("old_tile", &tiles, &[&old, &tile], ["old_below"]);
    let [new] = builder.instance("new_tile", &tiles, &[&new, &next], ["new_below"]);
    builder.output("old_o", old);
    builder.output("new_o", new);
    builder.finish()
}
