//! Adders, subtracters and those that do either.
//!
//! A bit of a sum changes whenever one of its two operands does, and what is left of it without those is the carry. So each such
//! signal is listed by that rest, and a chain is followed by working out the next carry and looking it up.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use crate::electronics::mapped::WiredChip;
use crate::logic::Literal;
use crate::logic::chips::{ChipType, Stock};
use crate::mapper::cover::Proposal;
use crate::mapper::draft::Draft;
use crate::mapper::pool::Pool;
use crate::mapper::rows::Rows;

const WIDTH: usize = 4;
/// In a pool of more gates, only inputs are tried as operands.
const MOST_GATES_AS_OPERANDS: usize = 4000;
/// So many inputs are tried as operands of a signal, and as many of the gates nearest to it.
const MOST_OPERANDS: usize = 5;
const MOST_COLUMNS: usize = 4000;
/// Sums often share their lowest bit, as `a + b` and `a - b` do. So many chains are kept of those that start alike.
const MOST_CHAINS_FROM_A_SIGNAL: usize = 6;

/// A signal that may be one bit of the sum of two others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Column {
    sum: Literal,
    a: Literal,
    b: Literal,
}

/// `a + (b ^ subtracts) + carry_in`, with every signal in the sense that this takes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Chain {
    columns: Vec<Column>,
    subtracts: Literal,
    carry_in: Literal,
}

struct Index<'a> {
    pool: &'a Pool,
    columns: Vec<(Column, Rows)>,
    /// The columns by their rest, and all signals by their rows; both normalised.
    by_rest: HashMap<Rows, Vec<Column>>,
    by_rows: HashMap<Rows, Literal>,
    signals: Vec<Literal>,
}

pub fn find(pool: &mut Pool, _draft: &Draft, stock: Stock) -> Vec<Proposal> {
    let Some(chip_type) = stock.get("283") else { return Vec::new() };
    let mut proposals = Vec::new();
    // A table's logic is full of signals that look like sums, so the sinks also get a search of their own.
    let leaders = leaders(pool);
    let of_sinks = leaders
        .iter()
        .filter(|(sum, _)| pool.graph().outputs.iter().any(|sink| sink.node() == sum.node()))
        .cloned()
        .collect_vec();
    let chains = [of_sinks, leaders]
        .iter()
        .flat_map(|leaders| Index::new(pool, leaders).chains())
        .unique()
        .collect_vec();
    let shared = chains.iter().flat_map(|chain| with_one_adder(pool, chain)).collect_vec();
    for chain in chains.into_iter().chain(shared.into_iter().unique()) {
        // The complement of a sum is the sum of the complements.
        let columns =
            chain.columns.iter().map(|&Column { sum, a, b }| Column { sum: !sum, a: !a, b: !b }).collect();
        let dual = Chain { columns, carry_in: !chain.carry_in, ..chain };
        for chain in [chain, dual] {
            let chips = cascade(pool, chip_type, &chain);
            if chain.columns.len() % WIDTH == 1 {
                proposals.push(chips[..chips.len() - 1].to_vec());
            }
            proposals.push(chips);
        }
    }
    proposals
}

/// Where words are chosen from among sums that all have one operand of a `chain`, the same words as one sum each, with the choice
/// made before it. The other operand is what such a word becomes when nothing is added.
fn with_one_adder(pool: &mut Pool, chain: &Chain) -> Vec<Chain> {
    let Some(carries) = chain.carry_in.value().filter(|_| chain.subtracts == Literal::FALSE) else {
        return Vec::new();
    };
    let (a, b): (Vec<Literal>, Vec<Literal>) =
        chain.columns.iter().map(|column| (column.a, column.b)).unzip();
    let mut chains = Vec::new();
    for shared in [a, b] {
        if shared.iter().any(|&bit| pool.is_gate(bit) || bit.value().is_some()) {
            continue;
        }
        let adds_nothing = shared.iter().map(|bit| bit.inverted_if(!carries)).collect_vec();
        let sums = shared.iter().map(|&bit| last_followers(pool, bit)).collect_vec();
        for word in 0..sums.iter().map(Vec::len).min().unwrap_or(0) {
            let columns = shared.iter().zip(&sums).map(|(&b, sums)| {
                let a = pool.cofactor(sums[word], &adds_nothing);
                let is_inverted = pool.natural(a) != a;
                Column { sum: sums[word].inverted_if(is_inverted), a: a.inverted_if(is_inverted), b }
            });
            let columns = columns.collect_vec();
            if columns.iter().all(|column| pool.is_gate(column.a)) {
                chains.push(Chain { columns, ..*chain });
            }
        }
    }
    chains
}

/// The gates that change whenever an input does, and that no other such gate is made of.
fn last_followers(pool: &Pool, input: Literal) -> Vec<Literal> {
    let followers = pool.followers(input);
    let operands =
        followers.iter().flat_map(|follower| pool.graph().operands(follower.node())).copied().collect_vec();
    let inside = pool.graph().cone(&operands);
    followers.into_iter().filter(|follower| !inside[follower.node()]).collect()
}

fn majority(a: Rows, b: Rows, c: Rows) -> Rows {
    a & b | c & (a ^ b)
}

fn used_inputs(pool: &Pool) -> impl Iterator<Item = Literal> {
    pool.graph().inputs().iter().copied().filter(|&input| pool.readers(input) > 0)
}

/// The gates that may be bits of a sum, the earliest first. Each comes with its candidate operands: the signals whose
/// every change flips it.
fn leaders(pool: &Pool) -> Vec<(Literal, Vec<Literal>)> {
    let gates = pool.gates().collect_vec();
    let operands =
        used_inputs(pool).chain(gates.iter().copied().filter(|_| gates.len() <= MOST_GATES_AS_OPERANDS));
    let operands = operands.filter(|operand| gates.last().is_some_and(|last| operand.node() < last.node()));
    let pairs =
        operands.flat_map(|operand| pool.followers(operand).into_iter().map(move |sum| (sum, operand)));
    pairs.into_group_map().into_iter().sorted().collect()
}

impl<'a> Index<'a> {
    fn new(pool: &'a Pool, leaders: &[(Literal, Vec<Literal>)]) -> Self {
        let columns = leaders.iter().flat_map(|&(sum, ref leaders)| {
            let (gates, inputs): (Vec<Literal>, Vec<Literal>) =
                leaders.iter().partition(|&&leader| pool.is_gate(leader));
            let operands = itertools::chain!(
                inputs.into_iter().tail(MOST_OPERANDS),
                gates.into_iter().tail(MOST_OPERANDS),
                [Literal::FALSE]
            );
            let pairs =
                operands.map(|operand| pool.natural(operand)).collect_vec().into_iter().array_combinations();
            pairs
                .map(move |[a, b]| Column { sum, a, b })
                .sorted_by_key(|column| pool.weight(column.a) + pool.weight(column.b))
        });
        let rest = |column: &Column| {
            (pool.rows(column.sum) ^ pool.rows(column.a) ^ pool.rows(column.b)).normalised()
        };
        let columns = columns.take(MOST_COLUMNS).map(|column| (column, rest(&column))).collect_vec();
        let signals = itertools::chain!([Literal::FALSE], used_inputs(pool), pool.gates()).collect_vec();
        Self {
            pool,
            by_rest: columns.iter().map(|&(column, rest)| (rest, column)).into_group_map(),
            by_rows: signals
                .iter()
                .rev()
                .map(|&signal| (pool.rows(signal).normalised(), pool.natural(signal)))
                .collect(),
            columns,
            signals,
        }
    }

    fn signal_with(&self, rows: Rows) -> Option<Literal> {
        self.by_rows.get(&rows.normalised()).map(|signal| signal.inverted_if(rows.has(0)))
    }

    /// The longest carry chains from each sum bit. A bit in the third or a later column of an earlier chain starts
    /// none; one in the second does, since the first column may be a false match.
    fn chains(&self) -> Vec<Chain> {
        let mut chains: Vec<Chain> = Vec::new();
        for starts in self.columns.chunk_by(|a, b| a.0.sum == b.0.sum) {
            let sum = starts[0].0.sum.node();
            if chains.iter().flat_map(|chain| &chain.columns[2..]).any(|column| column.sum.node() == sum) {
                continue;
            }
            let tries = starts.iter().flat_map(|&(column, rest)| {
                let controls = std::iter::once(Literal::FALSE).chain(self.controls(column, rest));
                itertools::iproduct!(controls, [rest, !rest]).filter_map(move |(subtracts, rest)| {
                    let carry_in = self.signal_with(rest ^ self.pool.rows(subtracts))?;
                    Some(self.follow(column, subtracts, carry_in))
                })
            });
            let weight = |chain: &Chain| {
                chain
                    .columns
                    .iter()
                    .flat_map(|column| [column.a, column.b])
                    .chain([chain.carry_in])
                    .map(|signal| self.pool.weight(signal))
                    .sum::<u32>()
            };
            let ranked = tries
                .filter(|chain| chain.columns.len() > 1)
                .sorted_by_cached_key(|chain| (Reverse(chain.columns.len()), weight(chain)));
            let different = ranked.unique_by(|chain| {
                let Column { sum, a, b } = chain.columns[1];
                (sum.node(), a.node().min(b.node()), a.node().max(b.node()))
            });
            chains.extend(different.take(MOST_CHAINS_FROM_A_SIGNAL).map(in_order));
        }
        chains
    }

    /// The signals that would choose between adding and subtracting, if a chain started at `first`.
    ///
    /// The rest of the next column is then the majority of `a ^ control`, of `b` and of this one's `rest`.
    fn controls(&self, first: Column, rest: Rows) -> Vec<Literal> {
        if self.signal_with(rest).is_none() || first.b == Literal::FALSE {
            return Vec::new();
        }
        let mut controls = Vec::new();
        for ([a, b], rest) in itertools::iproduct!([[first.a, first.b], [first.b, first.a]], [rest, !rest]) {
            let (a, b) = (self.pool.rows(a), self.pool.rows(b));
            let agree = !(b ^ rest);
            for (_, next) in self.columns.iter().filter(|(column, next)| column.sum > first.sum && next.any())
            {
                let control = next.follows(&b, &agree).and_then(|is_inverted| {
                    self.pool.first_like(&self.signals, &(next.inverted_if(is_inverted) ^ a), &!agree)
                });
                controls.extend(control.filter(|control| {
                    control.value().is_none()
                        && ![first.a, first.b].iter().any(|own| own.node() == control.node())
                }));
            }
        }
        controls.into_iter().unique().collect()
    }

    fn follow(&self, first: Column, subtracts: Literal, carry_in: Literal) -> Chain {
        let (pool, control) = (self.pool, self.pool.rows(subtracts));
        let mut chain = Chain { columns: Vec::new(), subtracts, carry_in };
        let (mut choices, mut carry) = (std::slice::from_ref(&first), pool.rows(carry_in));
        let following = |carry: Rows| {
            self.by_rest.get(&(carry ^ control).normalised()).filter(|_| carry.normalised().any())
        };
        loop {
            let fresh = choices
                .iter()
                .filter(|choice| chain.columns.iter().all(|column| column.sum.node() != choice.sum.node()));
            let orders = fresh.flat_map(|&column| [column, Column { a: column.b, b: column.a, ..column }]);
            let senses = itertools::iproduct!(orders, [false, true], [false, true]).map(
                |(column, a_is_inverted, b_is_inverted)| {
                    let (a, b) = (column.a.inverted_if(a_is_inverted), column.b.inverted_if(b_is_inverted));
                    let (a_rows, b_rows) = (pool.rows(a), pool.rows(b) ^ control);
                    let sum = column.sum.inverted_if(pool.rows(column.sum) != a_rows ^ b_rows ^ carry);
                    (Column { sum, a, b }, majority(a_rows, b_rows, carry))
                },
            );
            // Prefer the polarities whose carry feeds a next column, and then those whose carry is an existing gate.
            let rank = |(_, carry): &(Column, Rows)| {
                (
                    following(*carry).is_none(),
                    self.signal_with(*carry).is_none_or(|signal| !pool.is_gate(signal)),
                )
            };
            let Some((column, carry_out)) = senses.min_by_key(rank) else { return chain };
            chain.columns.push(column);
            let Some(next) = following(carry_out) else { return chain };
            (choices, carry) = (next, carry_out);
        }
    }
}

/// The three operands of a first column can change places. This puts those on A and B that lie next to the second column's.
fn in_order(mut chain: Chain) -> Chain {
    if chain.subtracts == Literal::FALSE && chain.carry_in.value().is_none() {
        let [first, second] = [chain.columns[0], chain.columns[1]];
        let distance = |order: &Vec<Literal>| {
            order[0].node().abs_diff(second.a.node()) + order[1].node().abs_diff(second.b.node())
        };
        if let Some([a, b, carry_in]) =
            [first.a, first.b, chain.carry_in].into_iter().permutations(3).min_by_key(distance).as_deref()
        {
            (chain.columns[0], chain.carry_in) = (Column { a: *a, b: *b, ..first }, *carry_in);
        }
    }
    chain
}

fn cascade(pool: &mut Pool, chip_type: &'static ChipType, chain: &Chain) -> Proposal {
    let mut carry = chain.carry_in;
    let chips = chain.columns.chunks(WIDTH).map(|columns| {
        let (a, sums): (Vec<Literal>, Vec<Literal>) =
            columns.iter().map(|column| (column.a, column.sum)).unzip();
        let b = columns
            .iter()
            .map(|column| pool.build(|graph| graph.xor(column.b, chain.subtracts)))
            .collect_vec();
        let mut chip = WiredChip::new(chip_type)
            .reading("CIN", carry)
            .reading_bus("A", &a)
            .reading_bus("B", &b)
            .driving_bus("S", &sums);
        let (_, carry_out) = pool.build(|graph| graph.add_with_carry(&a, &b, carry));
        carry = pool.existing(carry_out);
        // With the inputs above the last column low, its carry shows as the next bit of the sum.
        let pin = if columns.len() == WIDTH { "COUT".into() } else { format!("S{}", columns.len()) };
        chip.outputs.extend(
            (pool.is_gate(carry) && sums.iter().all(|sum| sum.node() != carry.node()))
                .then_some((pin, carry)),
        );
        chip
    });
    chips.collect()
}
