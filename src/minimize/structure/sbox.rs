//! S-boxes that invert a byte in its finite field between two affine maps, as those of AES, Camellia and SM4 do.
//!
//! All fields of 256 elements are one field in different bases. In a tower of quadratic extensions, as Canright uses, inverting
//! takes only 36 ANDs. The two maps are found by guessing two images and following them, after Biryukov and others.

use itertools::Itertools;

use super::function::Function;
use super::truth::Truth;
use crate::base::Rng;
use crate::logic::{Graph, Literal, bits};

const WIDTH: usize = 8;
const BYTES: usize = 1 << WIDTH;
/// So many towers and maps are tried for the one with the fewest gates.
const TRIES: usize = 200;

type Bytes = [u8; BYTES];

/// The S-box, if the `functions` are one.
pub fn build(functions: &[Function], random: &mut Rng) -> Option<Graph> {
    (functions.len() == WIDTH && functions[0].wires.len() == WIDTH).then_some(())?;
    let table = bytes_of(&functions.iter().map(|function| function.on.clone()).collect_vec());
    table.iter().all_unique().then_some(())?;
    let tower = Tower::random(random);
    // The centre is the input byte that the first affine map sends to 0.
    let centre = (0..=u8::MAX).find(|&centre| tower.maps(&table, centre, 1).is_some())?;
    let graphs = (0..TRIES).filter_map(|_| {
        let tower = Tower::random(random);
        let [before, after] = tower.maps(&table, centre, random.u8(1..))?;
        let mut graph = Graph::default();
        let inputs = graph.add_inputs(WIDTH);
        let centred = graph.bitwise(Graph::xor, &inputs, &Literal::number(centre.into(), WIDTH));
        let element = before.apply(&mut graph, &centred);
        let inverse = tower.invert(&mut graph, &element);
        let mapped = after.apply(&mut graph, &inverse);
        graph.outputs =
            graph.bitwise(Graph::xor, &mapped, &Literal::number(table[usize::from(centre)].into(), WIDTH));
        Some(graph)
    });
    graphs.min_by_key(|graph| graph.cone(&graph.outputs).count_ones(..))
}

fn bytes_of(tables: &[Truth]) -> Bytes {
    std::array::from_fn(|row| tables.iter().rev().fold(0, |byte, table| byte << 1 | u8::from(table.get(row))))
}

/// A one-to-one linear map of bytes, as far as it is known.
struct LinearMap {
    images: [Option<u8>; BYTES],
    is_image: [bool; BYTES],
    /// The bytes that have images, in the order in which they got them.
    domain: Vec<u8>,
}

impl LinearMap {
    fn new() -> Self {
        Self {
            images: std::array::from_fn(|byte| (byte == 0).then_some(0)),
            is_image: std::array::from_fn(|byte| byte == 0),
            domain: vec![0],
        }
    }

    /// Takes one more pair, and all that follows from it. Fails if that contradicts what is known.
    fn learn(&mut self, byte: u8, image: u8) -> Option<()> {
        if let Some(known) = self.images[usize::from(byte)] {
            return (known == image).then_some(());
        }
        (!self.is_image[usize::from(image)]).then_some(())?;
        for other in self.domain.clone() {
            let sum = image ^ self.images[usize::from(other)]?;
            self.images[usize::from(byte ^ other)] = Some(sum);
            self.is_image[usize::from(sum)] = true;
            self.domain.push(byte ^ other);
        }
        Some(())
    }

    /// The map as exclusive ors. The pair of signals that most outputs need is added first, as Paar does.
    fn apply(&self, graph: &mut Graph, inputs: &[Literal]) -> Vec<Literal> {
        // Each signal, with the mask of the outputs that still need it.
        let image = |place: usize| self.images[1 << place].expect("the map is known on every byte");
        let mut terms = inputs.iter().enumerate().map(|(place, &input)| (input, image(place))).collect_vec();
        let shared = |terms: &[(Literal, u8)], [a, b]: [usize; 2]| terms[a].1 & terms[b].1;
        while let Some([a, b]) = (0..terms.len())
            .array_combinations()
            .filter(|&pair| shared(&terms, pair) != 0)
            .max_by_key(|&pair| shared(&terms, pair).count_ones())
        {
            let outputs = shared(&terms, [a, b]);
            terms.push((graph.xor(terms[a].0, terms[b].0), outputs));
            terms[a].1 ^= outputs;
            terms[b].1 ^= outputs;
        }
        let mut outputs = Literal::number(0, WIDTH);
        for (signal, needed_by) in terms {
            bits::ones(needed_by.into()).for_each(|place| outputs[place] = signal);
        }
        outputs
    }
}

/// The field as three extensions, each by a root of `y² + y + norm`, and each in its normal basis.
struct Tower {
    /// For the fields of 2, 4 and 8 bits, the norm as a number of half that width.
    norms: [u8; 3],
    inverses: Bytes,
}

impl Tower {
    /// Norms that make no field are known by an inversion that is not one-to-one.
    fn random(random: &mut Rng) -> Self {
        loop {
            let mut tower = Self { norms: [1, random.u8(1..3), random.u8(1..15)], inverses: [0; BYTES] };
            let mut graph = Graph::default();
            let inputs = graph.add_inputs(WIDTH);
            graph.outputs = tower.invert(&mut graph, &inputs);
            tower.inverses = bytes_of(&Truth::of_graph(&graph));
            if tower.inverses.iter().all_unique() {
                return tower;
            }
        }
    }

    fn times_norm(&self, graph: &mut Graph, half: &[Literal]) -> Vec<Literal> {
        let norm = Literal::number(self.norms[half.len().ilog2() as usize].into(), half.len());
        self.multiply(graph, half, &norm)
    }

    /// Karatsuba's way, by three products of half the width.
    fn multiply(&self, graph: &mut Graph, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
        if let (&[a], &[b]) = (a, b) {
            return vec![graph.and(a, b)];
        }
        let ((a_low, a_high), (b_low, b_high)) = (a.split_at(a.len() / 2), b.split_at(a.len() / 2));
        let sums = [graph.bitwise(Graph::xor, a_low, a_high), graph.bitwise(Graph::xor, b_low, b_high)];
        let middle = self.multiply(graph, &sums[0], &sums[1]);
        let middle = self.times_norm(graph, &middle);
        let halves = [(a_low, b_low), (a_high, b_high)].map(|(a, b)| {
            let product = self.multiply(graph, a, b);
            graph.bitwise(Graph::xor, &product, &middle)
        });
        halves.concat()
    }

    /// The conjugate, which has the halves exchanged, over the product with the conjugate. 0 stays 0.
    fn invert(&self, graph: &mut Graph, element: &[Literal]) -> Vec<Literal> {
        let (low, high) = element.split_at(element.len() / 2);
        if low.len() == 1 {
            return [high, low].concat();
        }
        let sum = graph.bitwise(Graph::xor, low, high);
        let square = self.multiply(graph, &sum, &sum);
        let terms = [self.times_norm(graph, &square), self.multiply(graph, low, high)];
        let divisor = graph.bitwise(Graph::xor, &terms[0], &terms[1]);
        let factor = self.invert(graph, &divisor);
        [self.multiply(graph, &factor, high), self.multiply(graph, &factor, low)].concat()
    }

    /// The linear maps before and after the inversion that give a `table` about its `centre`. Since (ax)⁻¹ is a⁻¹x⁻¹, the
    /// first map may take 1 to any `first_image`.
    fn maps(&self, table: &Bytes, centre: u8, first_image: u8) -> Option<[LinearMap; 2]> {
        let forward: Bytes =
            std::array::from_fn(|byte| table[byte ^ usize::from(centre)] ^ table[usize::from(centre)]);
        let mut backward = [0; BYTES];
        (0..=u8::MAX).for_each(|byte| backward[usize::from(forward[usize::from(byte)])] = byte);
        // Some pairs of inputs lie in a subfield and lead no further, so there is a second choice of the other.
        itertools::iproduct!([2, 4, 6], 1..=u8::MAX).find_map(|(second, second_image)| {
            let (mut before, mut after) = (LinearMap::new(), LinearMap::new());
            before.learn(1, first_image)?;
            before.learn(second, second_image)?;
            for index in 0..BYTES {
                let input = usize::from(*before.domain.get(index)?);
                after.learn(self.inverses[usize::from(before.images[input]?)], forward[input])?;
                let inverse = usize::from(*after.domain.get(index)?);
                before.learn(backward[usize::from(after.images[inverse]?)], self.inverses[inverse])?;
            }
            Some([before, after])
        })
    }
}
