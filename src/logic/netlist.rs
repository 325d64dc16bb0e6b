//! A circuit flattened to single bits, and evaluated for 64 vectors at a time.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Binary, Circuit, Expr, Interface, Item, Op, Port, Reduce, Table, Vectors, bit, pack};

/// A node's index times two, plus one if it is inverted. Node 0 is constant 0.
type Literal = usize;
const LOW: Literal = 0;
const HIGH: Literal = 1;

enum Node {
    /// Set from outside, or by the lookup before it.
    Given,
    And(Literal, Literal),
    Xor(Literal, Literal),
    /// Sets the nodes after it to the table's value.
    Lookup(Vec<Literal>, Arc<Table>),
}

pub struct Netlist {
    interface: Interface,
    nodes: Vec<Node>,
    inputs: Vec<Literal>,
    outputs: Vec<Literal>,
    /// Each register bit: its value now and after the next edge.
    registers: Vec<(Literal, Literal)>,
    /// What the registers hold between calls of `run`.
    state: Vec<u64>,
}

type Scope<'a> = HashMap<&'a str, Vec<Literal>>;

impl Netlist {
    pub fn new(circuit: &Circuit) -> Self {
        let interface = circuit.interface().clone();
        let (inputs, outputs, registers, state) = Default::default();
        let mut netlist = Self { interface, nodes: vec![Node::Given], inputs, outputs, registers, state };
        let buses: Vec<_> = circuit.interface().inputs.iter().map(|port| netlist.given(port.width)).collect();
        netlist.inputs = buses.concat();
        netlist.outputs = netlist.flatten(circuit, buses).concat();
        netlist.state = vec![0; netlist.registers.len()];
        netlist
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    pub fn register_bits(&self) -> usize {
        self.registers.len()
    }

    /// The register bit that an output bit simply shows, if any.
    pub fn register_behind(&self, output: usize) -> Option<usize> {
        self.registers.iter().position(|&(now, _)| now == self.outputs[output])
    }

    /// Applies the vectors in turn, with a clock edge in each if there is a clock.
    pub fn run(&mut self, inputs: &Vectors) -> Vectors {
        let mut outputs = Vectors::zeros(&self.interface.outputs, inputs.len());
        let (from, to) = (Port::places(&self.interface.inputs), Port::places(&self.interface.outputs));
        let lanes = if self.interface.clocked { 1 } else { 64 };
        let mut values = vec![0; self.nodes.len()];
        for first in (0..inputs.len()).step_by(lanes) {
            let batch = first..inputs.len().min(first + lanes);
            let column = |&place: &usize| pack(batch.clone().map(|at| inputs.bit(at, place)))[0];
            let given: Vec<u64> = from.iter().map(column).collect();
            if self.interface.clocked {
                self.settle(&mut values, given.iter().chain(&self.state).copied());
                self.state = self.registers.iter().map(|&(_, next)| read(&values, next)).collect();
            }
            self.settle(&mut values, given.iter().chain(&self.state).copied());
            for (&output, &place) in self.outputs.iter().zip(&to) {
                let word = read(&values, output);
                batch.clone().for_each(|at| outputs.raise(at, place, word >> (at - first) & 1 == 1));
            }
        }
        outputs
    }

    /// The whole truth table, as a ROM would hold it. An address is the input bits, lowest first, then the
    /// register bits. There is one column for each output bit, then one for each register bit's next value.
    pub fn columns(&self) -> Vec<Vec<u64>> {
        let address_bits = self.inputs.len() + self.registers.len();
        let wanted = self.outputs.iter().copied().chain(self.registers.iter().map(|&(_, next)| next));
        let mut columns: Vec<(Literal, Vec<u64>)> = wanted.map(|literal| (literal, Vec::new())).collect();
        let low: Vec<u64> = (0..6).map(|line| pack((0..64).map(|lane| lane >> line & 1 == 1))[0]).collect();
        let mut values = vec![0; self.nodes.len()];
        for first in (0..1u64 << address_bits).step_by(64) {
            let line = |at: usize| low.get(at).copied().unwrap_or((first >> at & 1).wrapping_neg());
            self.settle(&mut values, (0..address_bits).map(line));
            columns.iter_mut().for_each(|(literal, column)| column.push(read(&values, *literal)));
        }
        columns.into_iter().map(|(_, column)| column).collect()
    }

    /// Evaluates every node from the input bits and then the register bits.
    fn settle(&self, values: &mut [u64], given: impl Iterator<Item = u64>) {
        let sources = self.inputs.iter().chain(self.registers.iter().map(|(now, _)| now));
        sources.zip(given).for_each(|(literal, word)| values[literal / 2] = word);
        for (at, node) in self.nodes.iter().enumerate() {
            match node {
                Node::Given => {}
                Node::And(a, b) => values[at] = read(values, *a) & read(values, *b),
                Node::Xor(a, b) => values[at] = read(values, *a) ^ read(values, *b),
                Node::Lookup(address, table) => {
                    let lines = std::array::from_fn(|line| address.get(line).map_or(0, |&a| read(values, a)));
                    let found = transposed(lines).map(|address| table.get(address));
                    for (half, lines) in values[at + 1..][..table.width()].chunks_mut(64).enumerate() {
                        let columns = transposed(found.map(|value| (value >> (64 * half)) as u64));
                        lines.copy_from_slice(&columns[..lines.len()]);
                    }
                }
            }
        }
    }

    fn flatten(&mut self, circuit: &Circuit, inputs: Vec<Vec<Literal>>) -> Vec<Vec<Literal>> {
        let mut scope: Scope =
            circuit.interface().inputs.iter().map(|port| &*port.name).zip(inputs).collect();
        let mut outputs = Vec::new();
        for item in circuit.items() {
            let reads: Vec<Vec<Literal>> = item.reads().into_iter().map(|e| self.lower(e, &scope)).collect();
            match item {
                Item::Comment(_) => {}
                Item::Wire(name, _) => drop(scope.insert(name, reads.concat())),
                Item::Output(..) => outputs.extend(reads),
                Item::Register(name, width) => drop(scope.insert(name, self.given(*width))),
                Item::Lookup(name, _, table) => {
                    self.push(Node::Lookup(reads.concat(), table.clone()));
                    scope.insert(name, self.given(table.width()));
                }
                Item::Update { name, .. } => {
                    let (now, running) = (&scope[&**name], scope[Interface::RESET][0]);
                    let enabled = self.select(reads[1][0], &reads[2], now);
                    let next = self.select(running, &enabled, &reads[0]);
                    self.registers.extend(now.iter().copied().zip(next));
                }
                Item::Instance(instance) => {
                    for copy in 0..instance.count {
                        let share = |bus: &Vec<Literal>| {
                            let width = bus.len() / instance.count;
                            bus[copy * width..][..width].to_vec()
                        };
                        let buses = self.flatten(&instance.circuit, reads.iter().map(share).collect());
                        for (name, bus) in instance.outputs.iter().zip(buses) {
                            scope.entry(name).or_default().extend(bus);
                        }
                    }
                }
            }
        }
        outputs
    }

    fn lower(&mut self, expr: &Expr, scope: &Scope) -> Vec<Literal> {
        let parts: Vec<Vec<Literal>> =
            expr.operands().into_iter().map(|part| self.lower(part, scope)).collect();
        match expr.op() {
            Op::Constant(words) => (0..expr.width()).map(|at| Literal::from(bit(words, at))).collect(),
            Op::Signal { name, low, .. } => scope[&**name][*low..][..expr.width()].to_vec(),
            Op::Not(_) => invert(&parts[0]),
            Op::Binary(how, ..) => self.binary(*how, &parts[0], &parts[1]),
            Op::Reduce(Reduce::All, _) => vec![self.all(&parts[0])],
            Op::Reduce(Reduce::Any, _) => vec![self.all(&invert(&parts[0])) ^ 1],
            Op::Reduce(Reduce::Parity, _) => vec![parts[0].iter().fold(LOW, |sum, &a| self.xor(sum, a))],
            Op::Concat(_) => parts.into_iter().rev().flatten().collect(),
            Op::Select(..) => self.select(parts[0][0], &parts[1], &parts[2]),
            Op::Mistake(_) => unreachable!("a finished circuit holds no mistake"),
        }
    }

    fn binary(&mut self, how: Binary, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
        let pairs = a.iter().zip(b);
        let shifted = |bus: &[Literal], by: usize| -> Vec<Literal> {
            (0..bus.len()).map(|at| at.checked_sub(by).map_or(LOW, |from| bus[from])).collect()
        };
        match how {
            Binary::And => pairs.map(|(&a, &b)| self.and(a, b)).collect(),
            Binary::Or => pairs.map(|(&a, &b)| self.or(a, b)).collect(),
            Binary::Xor => pairs.map(|(&a, &b)| self.xor(a, b)).collect(),
            Binary::Add => self.add(a, b, LOW).0,
            Binary::Subtract => self.add(a, &invert(b), HIGH).0,
            Binary::Less => vec![self.add(a, &invert(b), HIGH).1 ^ 1],
            Binary::Equal => vec![pairs.fold(HIGH, |same, (&a, &b)| {
                let differ = self.xor(a, b);
                self.and(same, differ ^ 1)
            })],
            Binary::Multiply => b.iter().enumerate().fold(vec![LOW; a.len()], |sum, (at, &digit)| {
                let more = self.add(&sum, &shifted(a, at), LOW).0;
                self.select(digit, &more, &sum)
            }),
            Binary::ShiftLeft => b.iter().enumerate().fold(a.to_vec(), |value, (at, &digit)| {
                self.select(digit, &shifted(&value, 1 << at.min(31)), &value)
            }),
        }
    }

    /// The sum and the carry out.
    fn add(&mut self, a: &[Literal], b: &[Literal], mut carry: Literal) -> (Vec<Literal>, Literal) {
        let mut sum = Vec::new();
        for (&a, &b) in a.iter().zip(b) {
            let differ = self.xor(a, b);
            sum.push(self.xor(differ, carry));
            carry = self.select(differ, &[carry], &[a])[0];
        }
        (sum, carry)
    }

    fn select(&mut self, condition: Literal, yes: &[Literal], no: &[Literal]) -> Vec<Literal> {
        let choose = |(&yes, &no): (&Literal, &Literal)| {
            let (yes, no) = (self.and(condition, yes), self.and(condition ^ 1, no));
            self.or(yes, no)
        };
        yes.iter().zip(no).map(choose).collect()
    }

    fn all(&mut self, bus: &[Literal]) -> Literal {
        bus.iter().fold(HIGH, |all, &a| self.and(all, a))
    }

    fn or(&mut self, a: Literal, b: Literal) -> Literal {
        self.and(a ^ 1, b ^ 1) ^ 1
    }

    fn and(&mut self, a: Literal, b: Literal) -> Literal {
        match (a.min(b), a.max(b)) {
            (LOW, _) => LOW,
            (HIGH, other) => other,
            _ => self.push(Node::And(a, b)),
        }
    }

    fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        if a.min(b) <= HIGH { a ^ b } else { self.push(Node::Xor(a, b)) }
    }

    fn given(&mut self, width: usize) -> Vec<Literal> {
        (0..width).map(|_| self.push(Node::Given)).collect()
    }

    fn push(&mut self, node: Node) -> Literal {
        self.nodes.push(node);
        2 * (self.nodes.len() - 1)
    }
}

fn read(values: &[u64], literal: Literal) -> u64 {
    values[literal / 2] ^ (literal as u64 & 1).wrapping_neg()
}

/// Swaps the rows and columns of 64 x 64 bits, by swapping ever smaller blocks.
fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
    for size in [32, 16, 8, 4, 2, 1] {
        let low = u64::MAX / ((1 << size) + 1);
        for block in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = block.split_at_mut(size);
            for (a, b) in upper.iter_mut().zip(lower) {
                let change = (*a >> size ^ *b) & low;
                (*a, *b) = (*a ^ change << size, *b ^ change);
            }
        }
    }
    rows
}

fn invert(bus: &[Literal]) -> Vec<Literal> {
    bus.iter().map(|literal| literal ^ 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Builder;

    #[test]
    fn operators_agree_with_machine_arithmetic() {
        let mut builder = Builder::new("m", "");
        let (a, b) = (builder.input("a", 4), builder.input("b", 4));
        let values = [&a + &b, &a - &b, &a * &b, a.less_than(&b), a.equals(&b), a.one_hot(10), !&a | &b];
        let more = [a.reduce(Reduce::Parity), a.reduce(Reduce::All), a.any(), a.bit(1).select(&a, &b)];
        for (at, value) in values.into_iter().chain(more).enumerate() {
            builder.output(&format!("y{at}"), value);
        }
        let circuit = builder.finish().unwrap();
        let inputs = Vectors::from_numbers(&circuit.interface().inputs, 0..256);
        for (given, got) in inputs.iter().zip(Netlist::new(&circuit).run(&inputs).iter()) {
            let (a, b) = (given[0], given[1]);
            let arithmetic = [(a + b) % 16, (16 + a - b) % 16, a * b % 16, (a < b).into(), (a == b).into()];
            let logic = [(1 << a) % 1024, (!a | b) % 16, (a.count_ones() % 2).into(), (a == 15).into()];
            assert_eq!(
                got,
                [&arithmetic[..], &logic, &[(a != 0).into(), if a & 2 != 0 { a } else { b }]].concat()
            );
        }
    }

    #[test]
    fn a_register_resets_holds_and_counts() {
        let mut builder = Builder::new("m", "");
        let enable = builder.input("enable", 1);
        let count = builder.register("count", 2);
        builder.update("count", count.like(2), enable, &count + count.like(1));
        builder.output("y", count);
        let circuit = builder.finish().unwrap();
        let inputs = Vectors::of(&circuit.interface().inputs, [[0, 1], [1, 0], [1, 1], [1, 1], [0, 0]]);
        assert_eq!(Netlist::new(&circuit).run(&inputs).words(), [2, 2, 3, 0, 2]);
    }
}
