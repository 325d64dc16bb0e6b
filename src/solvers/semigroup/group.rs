//! Permutation groups, by the stabiliser chain of Schreier and Sims.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Budget, Limits};
use crate::base::{Result, Silent};

/// The images of 0, 1, 2, ...
pub type Permutation = Vec<u32>;

/// First `a`, then `b`.
pub fn product(a: &[u32], b: &[u32]) -> Permutation {
    a.iter().map(|&point| b[point as usize]).collect()
}

pub fn inverse(a: &[u32]) -> Permutation {
    let mut inverse = vec![0; a.len()];
    (0..).zip(a).for_each(|(point, &image)| inverse[image as usize] = point);
    inverse
}

/// `a`, with its points renamed by `by`.
pub fn conjugate(a: &[u32], by: &[u32]) -> Permutation {
    product(&product(&inverse(by), a), by)
}

pub fn first_moved(a: &[u32]) -> Option<usize> {
    (0..).zip(a).position(|(point, &image)| point != image)
}

/// The orbits of more than one point. Under one permutation these are its cycles, each in its order.
pub fn orbits(generators: &[Permutation]) -> Vec<Vec<u32>> {
    let degree = generators.first().map_or(0, Vec::len);
    let mut seen = FixedBitSet::with_capacity(degree);
    let mut orbits = Vec::new();
    for start in 0..degree as u32 {
        let mut orbit = Vec::new();
        let mut pending = vec![start];
        while let Some(point) = pending.pop() {
            if !seen.put(point as usize) {
                orbit.push(point);
                pending.extend(generators.iter().map(|generator| generator[point as usize]));
            }
        }
        orbits.extend((orbit.len() > 1).then_some(orbit));
    }
    orbits
}

/// What `a` does to the points of one of its orbits, each by its place in `orbit`.
pub fn restricted(a: &[u32], orbit: &[u32]) -> Permutation {
    let images = orbit.iter().map(|&point| orbit.iter().position(|&other| other == a[point as usize]));
    images.map(|place| place.expect("an orbit is closed") as u32).collect()
}

/// The group that fixes the base points of all levels before it.
struct Level {
    base: usize,
    generators: Vec<Permutation>,
    /// For each point of the base's orbit, an element that takes it to the base.
    back: FxHashMap<u32, Permutation>,
}

pub struct Group {
    levels: Vec<Level>,
    limits: Limits,
    bytes: usize,
}

impl Group {
    pub fn generated(generators: impl IntoIterator<Item = Permutation>, budget: &Budget) -> Result<Self> {
        let mut group = Self { levels: Vec::new(), limits: budget.limits, bytes: 0 };
        generators.into_iter().try_for_each(|generator| group.add(generator).map(drop))?;
        Ok(group)
    }

    /// The generators that made the group grow when they were added.
    pub fn generators(&self) -> &[Permutation] {
        self.levels.first().map_or(&[], |level| &level.generators)
    }

    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.back.len())).product()
    }

    /// Adds a generator, and says whether the group grew.
    pub fn add(&mut self, generator: Permutation) -> Result<bool> {
        self.add_at(0, generator)
    }

    fn holds(&self, depth: usize, element: &[u32]) -> bool {
        let sifted =
            self.levels[depth..].iter().try_fold(element.to_vec(), |rest, level| match rest[level.base] {
                fixed if fixed as usize == level.base => Some(rest),
                point => Some(product(&rest, level.back.get(&point)?)),
            });
        sifted.is_some_and(|rest| first_moved(&rest).is_none())
    }

    fn add_at(&mut self, depth: usize, generator: Permutation) -> Result<bool> {
        let Some(base) = first_moved(&generator).filter(|_| !self.holds(depth, &generator)) else {
            return Ok(false);
        };
        if depth == self.levels.len() {
            let back = FxHashMap::from_iter([(base as u32, (0..generator.len() as u32).collect())]);
            self.levels.push(Level { base, generators: Vec::new(), back });
        }
        let level = &mut self.levels[depth];
        let mut pending: VecDeque<_> =
            level.back.keys().sorted().map(|&point| (point, level.generators.len())).collect();
        level.generators.push(generator);
        while let Some((point, at)) = pending.pop_front() {
            let level = &mut self.levels[depth];
            let element = product(&inverse(&level.back[&point]), &level.generators[at]);
            let image = element[level.base];
            if let Some(back) = level.back.get(&image) {
                let fixing = product(&element, back);
                self.add_at(depth + 1, fixing)?;
            } else {
                level.back.insert(image, inverse(&element));
                pending.extend((0..level.generators.len()).map(|at| (image, at)));
                self.bytes += size_of_val(&element[..]);
                self.limits.budget(&Silent).memory(self.bytes)?;
            }
        }
        Ok(true)
    }

    /// The subgroup of commutators.
    pub fn derived(&self) -> Result<Self> {
        let mut pending = self
            .generators()
            .iter()
            .array_combinations()
            .map(|[a, b]| product(&inverse(a), &conjugate(a, b)))
            .collect_vec();
        let mut derived = Self::generated([], &self.limits.budget(&Silent))?;
        while let Some(element) = pending.pop() {
            if derived.add(element.clone())? {
                pending.extend(self.generators().iter().map(|by| conjugate(&element, by)));
            }
        }
        Ok(derived)
    }

    /// The group of the images of its generators.
    pub fn map(&self, image: impl Fn(&Permutation) -> Permutation) -> Result<Self> {
        Self::generated(self.generators().iter().map(image), &self.limits.budget(&Silent))
    }
}
