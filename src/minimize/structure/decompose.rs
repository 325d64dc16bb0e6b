//! Building a function by taking it apart.
//!
//! In this order, it looks for inputs that act only through one signal (a disjoint decomposition), for three inputs that only
//! count (a symmetry), and for a top gate whose sides each lack some inputs (a bi-decomposition, after Mishchenko, Steinbach
//! and Perkowski). Failing those, it splits on one input.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::adders::full_adder;
use super::function::{Function, widened};
use super::truth::Truth;
use crate::base::Rng;
use crate::logic::{Graph, Literal, bits};
use crate::minimize::budget::Budget;

/// So many sets of inputs, the smallest first, are tried as the bound set of a disjoint decomposition.
const MOST_BOUND_SETS: usize = 1 << 16;
/// So many pairs of rows must allow a bound set before it is tried on all.
const PROBES: usize = 12;
/// So many pairs of inputs start a search for the sides of a bi-decomposition.
const SEEDS: usize = 3;

pub struct Decomposer<'a> {
    pub graph: &'a mut Graph,
    pub budget: &'a mut Budget,
    pub random: &'a mut Rng,
    /// It gives up when the graph has more.
    most_nodes: usize,
    /// The functions that have been built, by the signals that they read.
    made: FxHashMap<Vec<Literal>, Vec<Made>>,
}

/// A signal, with the values that its don't-cares have come to have.
#[derive(Clone)]
struct Made {
    literal: Literal,
    table: Truth,
}

#[derive(Clone, Copy, PartialEq)]
enum TopGate {
    Or,
    And,
    Xor,
}

/// A bi-decomposition. Each mask has the inputs that only one side reads.
struct Sides {
    gate: TopGate,
    masks: [usize; 2],
}

impl Made {
    fn inverted_if(&self, condition: bool) -> Self {
        Self { literal: self.literal.inverted_if(condition), table: self.table.inverted_if(condition) }
    }
}

impl<'a> Decomposer<'a> {
    pub fn new(graph: &'a mut Graph, most_nodes: usize, budget: &'a mut Budget, random: &'a mut Rng) -> Self {
        Self { graph, budget, random, most_nodes, made: FxHashMap::default() }
    }

    /// `None` if the steps or the nodes run out.
    pub fn build(&mut self, function: &Function) -> Option<Literal> {
        self.make(function).map(|made| made.literal)
    }

    fn make(&mut self, function: &Function) -> Option<Made> {
        let inputs = function.wires.len();
        self.budget.spend(function.on.steps() * (200 + 10 * inputs as u64))?;
        (self.graph.nodes().len() <= self.most_nodes).then_some(())?;
        let (narrow, support) = function.on_its_support();
        let made = self.known(&narrow).or_else(|| {
            let made = self.take_apart(&narrow)?;
            self.made.entry(narrow.wires.clone()).or_default().push(made.clone());
            Some(made)
        })?;
        assert_eq!(narrow.polarity_of(&made.table), Some(false));
        Some(Made { literal: made.literal, table: widened(&made.table, &support, inputs) })
    }

    fn known(&self, function: &Function) -> Option<Made> {
        let trivial = match function.wires[..] {
            [] => Some(Made { literal: Literal::FALSE, table: Truth::constant(0, false) }),
            [wire] => Some(Made { literal: wire, table: Truth::input(1, 0) }),
            _ => None,
        };
        let mut candidates = trivial.iter().chain(self.made.get(&function.wires).into_iter().flatten());
        candidates.find_map(|made| Some(made.inverted_if(function.polarity_of(&made.table)?)))
    }

    /// The function must need each of its two or more inputs.
    fn take_apart(&mut self, function: &Function) -> Option<Made> {
        let inputs = function.wires.len();
        self.budget.spend(function.on.steps() * 12 * inputs.pow(2) as u64)?;
        let derivatives = (0..inputs).map(|input| function.on.derivative(input)).collect_vec();
        if let Some((bound, row)) = self.bound_set(&function.on, &derivatives) {
            return self.disjointly(function, bound, row);
        }
        if let Some(trio) = symmetric_trio(&function.on, &derivatives) {
            return self.through_adder(function, trio);
        }
        let gates = [TopGate::Or, TopGate::And, TopGate::Xor];
        let sides = gates.into_iter().flat_map(|gate| self.sides(function, &derivatives, gate));
        let balance = |sides: &Sides| sides.masks.iter().map(|mask| mask.count_ones() + 1).product::<u32>();
        match sides.max_by_key(balance) {
            Some(sides) => self.by_top_gate(function, &sides),
            None => self.split(function, &derivatives),
        }
    }

    /// The fewest inputs that act only through one signal, and a row on which the lowest of them decides the value.
    fn bound_set(&mut self, table: &Truth, derivatives: &[Truth]) -> Option<(usize, usize)> {
        let inputs = table.inputs();
        let deciding_rows = derivatives.iter().map(|derivative| {
            (0..=PROBES).filter_map(|_| derivative.one_from(self.random.usize(..1 << inputs))).collect_vec()
        });
        let deciding_rows = deciding_rows.collect_vec();
        let masks = (2..inputs).flat_map(|count| masks_of(count, inputs));
        for bound in masks.take(MOST_BOUND_SETS) {
            let lowest = bound.trailing_zeros() as usize;
            // An input of a bound set decides the value if it decides the signal, and the other inputs let the signal through.
            let crossed = |(a, b): (&usize, &usize)| derivatives[lowest].get(a & bound | b & !bound);
            self.budget.spend(4)?;
            if !deciding_rows[lowest].iter().tuple_windows().all(crossed) {
                continue;
            }
            self.budget.spend(table.steps() * 10 * inputs as u64)?;
            let row = deciding_rows[lowest][0];
            let is_as_in_row =
                table.cofactor(bits::mask(inputs) as usize & !bound, row).inverted_if(!table.get(row));
            if is_as_in_row.select(&table.cofactor(bound, row), &table.cofactor(bound, row ^ 1 << lowest))
                == *table
            {
                return Some((bound, row));
            }
        }
        None
    }

    fn disjointly(&mut self, function: &Function, bound: usize, row: usize) -> Option<Made> {
        let (inner, others): (Vec<usize>, Vec<usize>) =
            (0..function.wires.len()).partition(|input| bound >> input & 1 == 1);
        // The bound set's signal is taken to be 0 on `row`. It is then 1 where the lowest bound input alone is
        // flipped.
        let toggles = inner.iter().map(|&input| 1 << input).collect_vec();
        let table = function.on.reindexed(row & !bound, &toggles).inverted_if(function.on.get(row));
        let wires = inner.iter().map(|&input| function.wires[input]).collect();
        let signal = self.build(&Function::exactly(wires, table))?;
        self.with_new_inputs(function, &others, row & bound, &[(signal, toggles[0])])
    }

    /// Each of the `trio` is an input, with whether it counts when it is 0.
    fn through_adder(&mut self, function: &Function, trio: [(usize, bool); 3]) -> Option<Made> {
        let terms = trio.map(|(input, is_inverted)| function.wires[input].inverted_if(is_inverted));
        let [sum, carry] = full_adder(self.graph, terms);
        let others = (0..function.wires.len()).filter(|&other| trio.iter().all(|&(input, _)| input != other));
        let origin = trio.iter().map(|&(input, is_inverted)| usize::from(is_inverted) << input).sum();
        let [a, b, c] = trio.map(|(input, _)| 1 << input);
        self.with_new_inputs(function, &others.collect_vec(), origin, &[(sum, a), (carry, b | c)])
    }

    /// Builds a function from the inputs that are `kept` and some `new` signals, each of which inverts a mask of inputs in
    /// the row `origin`. Its don't-cares are 0.
    fn with_new_inputs(
        &mut self,
        function: &Function,
        kept: &[usize],
        origin: usize,
        new: &[(Literal, usize)],
    ) -> Option<Made> {
        let kept = kept.iter().map(|&input| (function.wires[input], 1 << input));
        let (wires, toggles): (Vec<Literal>, Vec<usize>) = kept.chain(new.iter().copied()).unzip();
        let literal = self.build(&Function::exactly(wires, function.on.reindexed(origin, &toggles)))?;
        Some(Made { literal, table: function.on.clone() })
    }

    /// Some ways to put a `gate` on top. Each grows from a pair of inputs that need not meet below it.
    fn sides(&mut self, function: &Function, derivatives: &[Truth], gate: TopGate) -> Vec<Sides> {
        let Function { on, off, .. } = function.inverted_if(gate == TopGate::And);
        let is_possible = |masks: [usize; 2]| match gate {
            TopGate::Xor => itertools::iproduct!(bits::ones(masks[0] as u64), bits::ones(masks[1] as u64))
                .all(|(a, b)| !derivatives[a].derivative(b).any()),
            TopGate::Or | TopGate::And => !(&on & &off.exists(masks[0])).meets(&off.exists(masks[1])),
        };
        let mut inputs = (0..function.wires.len()).map(|input| 1usize << input).collect_vec();
        self.random.shuffle(&mut inputs);
        let seeds = inputs.iter().copied().array_combinations().filter(|&pair| is_possible(pair));
        let grown = seeds.take(SEEDS).map(|mut masks| {
            for &input in &inputs {
                masks.sort_by_key(|mask| mask.count_ones());
                let [fewer, more] = masks;
                if (fewer | more) & input == 0 {
                    let wider = [[fewer | input, more], [fewer, more | input]];
                    masks = wider.into_iter().find(|&masks| is_possible(masks)).unwrap_or(masks);
                }
            }
            Sides { gate, masks }
        });
        grown.collect()
    }

    fn by_top_gate(
        &mut self,
        function: &Function,
        &Sides { gate, masks: [left, right] }: &Sides,
    ) -> Option<Made> {
        if gate == TopGate::Xor {
            let first = function.on.cofactor(right, 0);
            let second = &function.on ^ &first;
            let [first, second] =
                [first, second].map(|table| Function::exactly(function.wires.clone(), table));
            let (first, second) = (self.build(&first)?, self.build(&second)?);
            return Some(Made { literal: self.graph.xor(first, second), table: function.on.clone() });
        }
        let Function { on, off, .. } = function.inverted_if(gate == TopGate::And);
        let closed_to_second = off.exists(left);
        let first = self.make(&function.with((&on & &closed_to_second).exists(right), off.exists(right)))?;
        let second = self.make(&function.with((&on & &!&first.table).exists(left), closed_to_second))?;
        let either = Made {
            literal: self.graph.or(first.literal, second.literal),
            table: &first.table | &second.table,
        };
        Some(either.inverted_if(gate == TopGate::And))
    }

    /// Shannon's expansion, on an input that often decides the value. If the input can only raise it, one gate is saved.
    fn split(&mut self, function: &Function, derivatives: &[Truth]) -> Option<Made> {
        let weights =
            derivatives.iter().map(|derivative| u64::from(derivative.count()) * self.random.u64(16..20));
        let input = weights.position_max()?;
        let select =
            Made { literal: function.wires[input], table: Truth::input(function.wires.len(), input) };
        let [low, high] = [0, 1 << input].map(|row| function.cofactor(1 << input, row));
        for (lower, higher, is_inverted) in [(&low, &high, false), (&high, &low, true)] {
            if !lower.on.meets(&higher.off) {
                let always = self.make(&function.with(lower.on.clone(), &lower.off | &higher.off))?;
                let extra = self.make(&function.with(&higher.on & &!&always.table, higher.off.clone()))?;
                let select = select.inverted_if(is_inverted);
                let raised = self.graph.and(select.literal, extra.literal);
                let table = &always.table | &(&select.table & &extra.table);
                return Some(Made { literal: self.graph.or(always.literal, raised), table });
            }
        }
        let (low, high) = (self.make(&low)?, self.make(&high)?);
        let literal = self.graph.mux(select.literal, high.literal, low.literal);
        Some(Made { literal, table: select.table.select(&high.table, &low.table) })
    }
}

/// Every mask of `count` bits among `width`, by Gosper's rule.
fn masks_of(count: usize, width: usize) -> impl Iterator<Item = usize> {
    let next = |&mask: &usize| {
        let carried = mask + (1 << mask.trailing_zeros());
        Some(carried | (mask ^ carried) >> (2 + mask.trailing_zeros()))
    };
    std::iter::successors(Some((1 << count) - 1), next).take_while(move |mask| mask >> width == 0)
}

/// Three inputs of which only the count matters, each with whether it counts when it is 0.
fn symmetric_trio(table: &Truth, derivatives: &[Truth]) -> Option<[(usize, bool); 3]> {
    let inputs = table.inputs();
    let influences = derivatives.iter().map(Truth::count).collect_vec();
    (0..inputs).find_map(|first| {
        let equals = (first + 1..inputs).filter(|&other| influences[other] == influences[first]);
        let partners = equals.filter_map(|other| {
            let changes = table ^ &table.flipped(first).flipped(other);
            let differ = &Truth::input(inputs, first) ^ &Truth::input(inputs, other);
            let is_inverted = [false, true]
                .into_iter()
                .find(|&is_inverted| !changes.meets(&differ.inverted_if(is_inverted)))?;
            Some((other, is_inverted))
        });
        std::iter::once((first, false)).chain(partners).next_array()
    })
}
