//! From a truth table to a short product in A5.
//!
//! A program *yields* an element if its product is that element where the function is 1, and the identity where it is 0.
//! Constants cost nothing, since they merge into their neighbours, so one program yields any element of the same order.
//! AND is a commutator, and costs twice both parts. Two programs that yield the same involution give their XOR when one
//! follows the other, and two that are never 1 together give their OR.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::MOST_STEPS;
use super::a5::Element;
use crate::base::text::grouped;
use crate::base::{Result, require};

/// With more inputs than this, a function is split only on its first, and not on each in turn.
const MOST_INPUTS_TRIED: usize = 6;
/// The search gives up on a function that has more parts.
const MOST_PLANS: usize = 1 << 19;

/// Which of two elements one input chooses.
#[derive(Clone, Copy)]
pub struct Factor {
    pub input: usize,
    pub elements: [Element; 2],
}

/// A function of just those `inputs` on which it depends. The first of them is the highest bit of a row's number.
#[derive(Clone)]
struct Part {
    inputs: Vec<usize>,
    table: Vec<bool>,
}

/// The order of the element that is yielded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Two,
    Three,
}

/// How a function is made of smaller ones. An input is given by its place among the function's own.
#[derive(Clone, Copy)]
enum Rule {
    /// A constant, an input or its complement.
    Plain,
    /// The half in which the input has the other `value`, XOR (the input has this one AND the halves differ).
    Davio { input: usize, value: bool },
    /// (NOT the input AND one half) OR (the input AND the other half).
    Shannon { input: usize },
    /// The function, or its complement, is the AND of a function of the inputs in `first` and one of the others.
    And { first: usize, is_inverted: bool },
}

/// For each [`Order`], the fewest steps and the rule that takes them.
type Plan = [(usize, Rule); 2];

#[derive(Default)]
struct Compiler {
    plans: FxHashMap<Vec<bool>, Plan>,
    factors: Vec<Factor>,
    /// The constant that comes before the next factor.
    pending: Option<Element>,
}

/// What a whole program yields.
pub fn result() -> Element {
    Element::generators()[0]
}

pub fn compile(table: &[bool]) -> Result<Vec<Factor>> {
    let whole = Part { inputs: (0..table.len().ilog2() as usize).collect(), table: table.into() }.reduced();
    let mut compiler = Compiler::default();
    require!(
        compiler.steps(&whole, Order::Two) <= MOST_STEPS,
        "the shortest program that was found has over {} steps, which is the limit; give a function of fewer inputs",
        grouped(MOST_STEPS)
    );
    compiler.emit(&whole, result());
    let last = compiler.pending.take().unwrap_or(Element::IDENTITY);
    match compiler.factors.last_mut() {
        Some(factor) => factor.elements = factor.elements.map(|element| element * last),
        None => compiler
            .factors
            .extend((last != Element::IDENTITY).then_some(Factor { input: 0, elements: [last; 2] })),
    }
    Ok(compiler.factors)
}

impl Order {
    const BOTH: [Self; 2] = [Self::Two, Self::Three];

    fn of(element: Element) -> Option<Self> {
        Self::BOTH.get(element.order().checked_sub(2)?).copied()
    }
}

impl Part {
    /// The bit of a row's number that is the input in this `place`.
    fn bit(&self, place: usize) -> usize {
        1 << (self.inputs.len() - 1 - place)
    }

    fn literal(&self, place: usize, value: bool) -> Self {
        Self { inputs: vec![self.inputs[place]], table: vec![!value, value] }
    }

    /// What `combine` makes of its values with one input at 0 and at 1.
    fn without(&self, place: usize, combine: impl Fn(bool, bool) -> bool) -> Self {
        let bit = self.bit(place);
        let rows = (0..self.table.len()).filter(|row| row & bit == 0);
        let mut inputs = self.inputs.clone();
        inputs.remove(place);
        Self { inputs, table: rows.map(|row| combine(self.table[row], self.table[row | bit])).collect() }
    }

    fn half(&self, place: usize, value: bool) -> Self {
        self.without(place, |low, high| if value { high } else { low }).reduced()
    }

    fn difference(&self, place: usize) -> Self {
        self.without(place, |low, high| low != high).reduced()
    }

    fn reduced(self) -> Self {
        (0..self.inputs.len()).rev().fold(self, |part, place| {
            let bit = part.bit(place);
            let matters = (0..part.table.len()).any(|row| part.table[row] != part.table[row | bit]);
            if matters { part } else { part.without(place, |low, _| low) }
        })
    }

    /// The two functions of [`Rule::And`], if there are such.
    fn factors(&self, first: usize, is_inverted: bool) -> Option<[Self; 2]> {
        let whole =
            Self { table: self.table.iter().map(|&value| value != is_inverted).collect(), ..self.clone() };
        let shadows = [first, !first].map(|kept| {
            let dropped = (0..self.inputs.len()).rev().filter(|&place| kept & self.bit(place) == 0);
            dropped.fold(whole.clone(), |part, place| part.without(place, |low, high| low || high))
        });
        let ones = |part: &Self| part.table.iter().filter(|&&value| value).count();
        (ones(&whole) == ones(&shadows[0]) * ones(&shadows[1])).then_some(shadows)
    }

    fn rules(&self) -> Vec<Rule> {
        let count = self.inputs.len();
        let is_small = count <= MOST_INPUTS_TRIED;
        let splits = if is_small {
            (1..1 << (count - 1)).collect_vec()
        } else {
            (1..count).map(|low| (1 << low) - 1).collect()
        };
        let ands = itertools::iproduct!(splits, [false, true])
            .filter(|&(first, is_inverted)| self.factors(first, is_inverted).is_some());
        let ands = ands.min_set_by_key(|(first, _)| (2 * first.count_ones() as usize).abs_diff(count));
        let ands = ands.into_iter().map(|(first, is_inverted)| Rule::And { first, is_inverted });
        let cuts = (0..if is_small { count } else { 1 }).flat_map(|input| {
            [Rule::Davio { input, value: true }, Rule::Davio { input, value: false }, Rule::Shannon { input }]
        });
        ands.chain(cuts).collect()
    }
}

impl Compiler {
    fn steps(&mut self, part: &Part, order: Order) -> usize {
        self.plan(part)[order as usize].0
    }

    fn plan(&mut self, part: &Part) -> Plan {
        if part.inputs.len() <= 1 {
            return [(part.inputs.len(), Rule::Plain); 2];
        }
        if let Some(&plan) = self.plans.get(&part.table) {
            return plan;
        }
        let mut plan = [(MOST_STEPS + 1, Rule::Plain); 2];
        if self.plans.len() < MOST_PLANS {
            for (rule, order) in itertools::iproduct!(part.rules(), Order::BOTH) {
                let steps = self.steps_by(part, rule, order);
                if steps < plan[order as usize].0 {
                    plan[order as usize] = (steps, rule);
                }
            }
            self.plans.insert(part.table.clone(), plan);
        }
        plan
    }

    fn steps_by(&mut self, part: &Part, rule: Rule, order: Order) -> usize {
        match rule {
            Rule::Davio { input, value } if order == Order::Two => {
                let switched = self.and_steps(&[part.literal(input, value), part.difference(input)], order);
                self.steps(&part.half(input, !value), order) + switched
            }
            Rule::Shannon { input } => [false, true]
                .iter()
                .map(|&value| self.and_steps(&[part.literal(input, value), part.half(input, value)], order))
                .sum(),
            Rule::And { first, is_inverted } => {
                part.factors(first, is_inverted).map_or(usize::MAX, |parts| self.and_steps(&parts, order))
            }
            Rule::Davio { .. } | Rule::Plain => usize::MAX,
        }
    }

    /// The steps of a program for the AND of two `parts`, of which the first is not constant.
    fn and_steps(&mut self, parts: &[Part; 2], order: Order) -> usize {
        match parts[1].table[..] {
            [false] => 0,
            [true] => self.steps(&parts[0], order),
            _ => 2 * self.cheapest_orders(parts, order).0,
        }
    }

    /// The cheapest orders of two elements whose commutator has this `order`, with their steps. In A5, the commutator
    /// of two involutions never has the order 2.
    fn cheapest_orders(&mut self, parts: &[Part; 2], order: Order) -> (usize, [Order; 2]) {
        let pairs = itertools::iproduct!(Order::BOTH, Order::BOTH).map(<[Order; 2]>::from);
        let pairs = pairs.filter(|&orders| order == Order::Three || orders != [Order::Two; 2]);
        let costs =
            pairs.map(|orders| (self.steps(&parts[0], orders[0]) + self.steps(&parts[1], orders[1]), orders));
        costs.min_by_key(|&(steps, _)| steps).expect("there are pairs")
    }

    fn push_constant(&mut self, element: Element) {
        self.pending = Some(self.pending.map_or(element, |before| before * element));
    }

    fn push(&mut self, input: usize, elements: [Element; 2]) {
        let before = self.pending.take().unwrap_or(Element::IDENTITY);
        let elements = elements.map(|element| before * element);
        match self.factors.last_mut().filter(|last| last.input == input) {
            Some(last) => last.elements = [0, 1].map(|value| last.elements[value] * elements[value]),
            None => self.factors.push(Factor { input, elements }),
        }
    }

    /// Adds the factors that yield `target`, whose order is 2 or 3.
    fn emit(&mut self, part: &Part, target: Element) {
        let yielded = |value: bool| if value { target } else { Element::IDENTITY };
        let order = Order::of(target).unwrap_or(Order::Two);
        match self.plan(part)[order as usize].1 {
            Rule::Plain if part.inputs.is_empty() => self.push_constant(yielded(part.table[0])),
            Rule::Plain => self.push(part.inputs[0], [part.table[0], part.table[1]].map(yielded)),
            Rule::Davio { input, value } => {
                self.emit(&part.half(input, !value), target);
                self.emit_and(&[part.literal(input, value), part.difference(input)], target);
            }
            Rule::Shannon { input } => {
                for value in [false, true] {
                    self.emit_and(&[part.literal(input, value), part.half(input, value)], target);
                }
            }
            Rule::And { first, is_inverted } => {
                self.push_constant(yielded(is_inverted));
                let inner = if is_inverted { target.inverse() } else { target };
                part.factors(first, is_inverted).iter().for_each(|parts| self.emit_and(parts, inner));
            }
        }
    }

    fn emit_and(&mut self, parts: &[Part; 2], target: Element) {
        match parts[1].table[..] {
            [false] => {}
            [true] => self.emit(&parts[0], target),
            _ => {
                let (_, orders) = self.cheapest_orders(parts, Order::of(target).unwrap_or(Order::Two));
                let [firsts, seconds] = orders
                    .map(|order| Element::all().filter(move |&element| Order::of(element) == Some(order)));
                let mut pairs = itertools::iproduct!(firsts, seconds);
                let (a, b) = pairs
                    .find(|&(a, b)| a * b * a.inverse() * b.inverse() == target)
                    .expect("these orders give any such commutator");
                for (part, element) in parts.iter().cycle().zip([a, b, a.inverse(), b.inverse()]) {
                    self.emit(part, element);
                }
            }
        }
    }
}
