//! Two-level minimisation with don't-cares, by Minato and Morreale's irredundant sum of products.

use crate::logic::Expr;
use crate::logic::bits::mask;

/// A product term: it holds where `address & care == value`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cube {
    pub care: u32,
    pub value: u32,
}

impl Cube {
    /// The term as a product of `inputs`, which have the lowest address bit first.
    pub fn product(self, inputs: &[Expr]) -> Expr {
        let used = inputs.iter().enumerate().rev().filter(|(place, _)| self.care >> place & 1 == 1);
        Expr::all_of(
            used.map(|(place, input)| if self.value >> place & 1 == 1 { input.clone() } else { !input }),
        )
    }
}

/// Prime terms, none redundant, that cover `on` and avoid `off`; `None` if that takes more than `limit`.
/// Both sets have one bit for each of the `2^inputs` addresses, and they do not meet.
pub fn cover(inputs: usize, on: &[u64], off: &[u64], limit: usize) -> Option<Vec<Cube>> {
    let mut cubes = Vec::new();
    split(inputs, on, off, Cube::default(), &mut cubes, limit)?;
    Some(cubes)
}

/// Covers the part of the function that lies within `prefix`, and returns the addresses covered.
fn split(
    inputs: usize,
    on: &[u64],
    off: &[u64],
    prefix: Cube,
    cubes: &mut Vec<Cube>,
    limit: usize,
) -> Option<Vec<u64>> {
    let all = mask(1 << inputs.min(6));
    if on.iter().all(|word| word & all == 0) {
        return Some(vec![0; on.len()]);
    }
    if off.iter().all(|word| word & all == 0) {
        cubes.push(prefix);
        return (cubes.len() <= limit).then(|| vec![all; on.len()]);
    }
    let top = inputs - 1;
    let halves = |set: &[u64]| -> [Vec<u64>; 2] {
        match set {
            [word] => [vec![*word], vec![word >> (1 << top)]],
            _ => [set[..set.len() / 2].to_vec(), set[set.len() / 2..].to_vec()],
        }
    };
    let zip = |a: &[u64], b: &[u64], how: fn(u64, u64) -> u64| -> Vec<u64> {
        a.iter().zip(b).map(|(&a, &b)| how(a, b)).collect()
    };
    let (on, off) = (halves(on), halves(off));
    let mut covered = Vec::new();
    for side in 0..2 {
        // A term needs this input only for the on-set rows whose twin, with the input flipped, is in the off-set.
        let within = Cube { care: prefix.care | 1 << top, value: prefix.value | (side as u32) << top };
        covered.push(split(
            top,
            &zip(&on[side], &off[1 - side], |a, b| a & b),
            &off[side],
            within,
            cubes,
            limit,
        )?);
    }
    let left = [0, 1].map(|side| zip(&on[side], &covered[side], |a, b| a & !b));
    let either = |pair: &[Vec<u64>; 2]| zip(&pair[0], &pair[1], |a, b| a | b);
    let shared = split(top, &either(&left), &either(&off), prefix, cubes, limit)?;
    let [low, high] = [0, 1].map(|side| zip(&covered[side], &shared, |a, b| a | b));
    Some(if top < 6 { vec![low[0] | high[0] << (1 << top)] } else { [low, high].concat() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::bits::pack;

    #[test]
    fn covers_are_right_and_irredundant() {
        let mut rng = crate::base::Rng::with_seed(1);
        for inputs in (1..=9).cycle().take(90) {
            let kinds: Vec<u8> = (0..1 << inputs).map(|_| rng.u8(0..3)).collect();
            let set = |kind| pack(kinds.iter().map(|&k| k == kind));
            let cubes = cover(inputs, &set(1), &set(0), usize::MAX).unwrap();
            let hits = |address: usize| cubes.iter().filter(move |c| address as u32 & c.care == c.value);
            for (address, &kind) in kinds.iter().enumerate().filter(|(_, kind)| **kind < 2) {
                assert_eq!(hits(address).count() > 0, kind == 1);
            }
            for cube in &cubes {
                assert!((0..kinds.len()).any(|a| kinds[a] == 1 && hits(a).eq([cube])));
            }
        }
    }

    #[test]
    fn dont_cares_shrink_terms_and_the_limit_holds() {
        assert_eq!(
            cover(3, &[0x80], &[0x01], 9).unwrap().iter().map(|c| c.care.count_ones()).sum::<u32>(),
            1
        );
        assert_eq!(cover(3, &[0x96], &[0x69], 3), None);
    }
}
