//! What each level of a cascade is ever asked. Its tables need no other rows.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Result;
use crate::solvers::semigroup::{Action, Budget, Cascade, Id, TOP};

/// The values that the registers take together are listed only up to this many steps of a level.
const MOST_STEPS_WALKED: usize = 1 << 23;

/// An event as one level sees it: `old` and `new` are the sets that the levels above hand down before and after it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Step {
    pub event: usize,
    pub old: Id,
    pub new: Id,
}

/// The cases that can arise at one level of a cascade, which are the rows of its tables.
#[derive(Default)]
pub struct Level {
    /// By the set handed down and the register: the set handed on.
    pub down: FxHashMap<(Id, u32), Id>,
    /// What each step does to the register. A survey by reachability lists the steps reached; any other, those that leave the level in use.
    pub actions: FxHashMap<Step, Action>,
}

impl Level {
    /// Notes a step of level `number` with its register at `tile`, and gives the step that it hands on.
    fn pass(&mut self, cascade: &Cascade, number: usize, step: Step, tile: u32, action: &Action) -> Step {
        let [old, new] = [(step.old, tile), (step.new, action.apply(tile))].map(|(set, tile)| {
            *self.down.entry((set, tile)).or_insert_with(|| cascade.down(set, number, tile))
        });
        Step { event: step.event, old, new }
    }

    pub fn rows(&self) -> usize {
        self.down.len() + self.actions.len()
    }
}

/// Surveys the levels, from the top down, by following every event from the reset state. `None` if there are too many
/// states to walk.
pub fn of_reachable(cascade: &Cascade) -> Option<Vec<Level>> {
    let events = cascade.skeleton.images.automaton.events();
    let mut levels: Vec<Level> = cascade.levels().map(|_| Level::default()).collect();
    let mut waiting = vec![cascade.lift(0)];
    let mut seen = FxHashSet::from_iter(waiting.clone());
    while let Some(coordinates) = waiting.pop() {
        for event in 0..events {
            let mut step = Step { event, old: TOP, new: TOP };
            let mut next = Vec::new();
            for (number, level, &tile) in itertools::izip!(cascade.levels(), &mut levels, &coordinates) {
                let action = level
                    .actions
                    .entry(step)
                    .or_insert_with(|| cascade.action(number, step.old, step.new, event))
                    .clone();
                next.push(action.apply(tile));
                step = level.pass(cascade, number, step, tile, &action);
            }
            waiting.extend(seen.insert(next.clone()).then_some(next));
        }
        (seen.len() * events * levels.len() <= MOST_STEPS_WALKED).then_some(())?;
    }
    Some(levels)
}

/// Surveys the levels with every step that each could be given, whatever the registers above it hold.
pub fn of_all(cascade: &Cascade, budget: &Budget) -> Result<Vec<Level>> {
    let skeleton = &cascade.skeleton;
    let mut asked: FxHashSet<Step> =
        (0..skeleton.images.automaton.events()).map(|event| Step { event, old: TOP, new: TOP }).collect();
    let progress = budget.progress.start("laying out the cascade", Some(cascade.levels().count() as u64));
    let mut levels = Vec::new();
    let mut rows = 0;
    for number in cascade.levels() {
        let mut level = Level::default();
        for step @ Step { event, old, new } in std::mem::take(&mut asked) {
            let action = cascade.action(number, old, new, event);
            let degree = if skeleton.height(old) == number { cascade.tiles(old).len() } else { 1 };
            for tile in 0..degree as u32 {
                asked.insert(level.pass(cascade, number, step, tile, &action));
            }
            level.actions.extend((skeleton.height(new) == number).then_some((step, action)));
            budget.rows(rows + level.rows())?;
            // A hash set is at worst half full.
            budget.memory(2 * size_of::<Step>() * asked.len())?;
        }
        rows += level.rows();
        levels.push(level);
        progress.advance(1);
    }
    Ok(levels)
}
