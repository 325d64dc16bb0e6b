//! Breaking a graph's larger nodes into gates.

use std::sync::Arc;

use itertools::Itertools;

use super::{Graph, Literal, Node, Table, bits};

impl Graph {
    /// The same graph with ANDs and XORs in place of its LUTs and lookups.
    pub fn to_gates(&self) -> Self {
        self.expanded(Self::xor)
    }

    /// The same graph with ANDs alone.
    pub fn to_ands(&self) -> Self {
        self.to_gates().expanded(|graph, a, b| {
            let both = graph.and(a, b);
            let neither = graph.and(!a, !b);
            graph.and(!both, !neither)
        })
    }

    fn expanded(&self, xor: fn(&mut Self, Literal, Literal) -> Literal) -> Self {
        self.rebuilt(|graph, node, operands| self.add_as_gates(graph, node, operands, xor))
    }

    /// A graph with the same sources and sinks. `add` puts each other node into it, given the operands there.
    pub fn rebuilt(&self, mut add: impl FnMut(&mut Self, usize, &[Literal]) -> Literal) -> Self {
        let mut graph = Self::default();
        let mut sources = graph.add_inputs(self.inputs().len());
        sources.extend(self.registers.iter().map(|register| graph.add_register(register.initial)));
        let mut names = vec![Literal::FALSE; self.nodes().len()];
        for (own, source) in self.sources().into_iter().zip(sources) {
            names[own.node()] = source;
        }
        for node in self.cone(&self.sinks()).ones() {
            if !matches!(self.nodes()[node], Node::False | Node::Source) {
                let operands: Vec<Literal> =
                    self.operands(node).iter().map(|operand| operand.renamed(&names)).collect();
                names[node] = add(&mut graph, node, &operands);
            }
        }
        graph.outputs = self.sinks().into_iter().map(|sink| sink.renamed(&names)).collect();
        let next = graph.outputs.split_off(self.outputs.len());
        graph.set_next(0, &next);
        graph
    }

    /// Adds one of its nodes to another `graph`, in which it reads the `operands`.
    pub(super) fn add_as_gates(
        &self,
        graph: &mut Self,
        node: usize,
        operands: &[Literal],
        xor: fn(&mut Self, Literal, Literal) -> Literal,
    ) -> Literal {
        match self.nodes()[node] {
            Node::False | Node::Source => unreachable!("a source is no gate"),
            Node::And(_) => graph.and(operands[0], operands[1]),
            Node::Xor(_) => xor(graph, operands[0], operands[1]),
            Node::Lut(lut) => graph.function(operands, lut.truth.into()),
            Node::Data { lookup, bit } => {
                let table = &self.lookups()[lookup as usize].table;
                graph.decide(operands, table.rows(), table.rest(), bit)
            }
        }
    }

    /// Bit `bit` of a table, as a tree of multiplexers on the `address` lines. The `rows` agree on all higher
    /// lines, and `rest` is the value where there is none.
    fn decide(&mut self, address: &[Literal], rows: &[(u64, u128)], rest: u128, bit: u8) -> Literal {
        match address.split_last() {
            Some((&line, lower)) if !rows.is_empty() => {
                let (low, high) = rows.split_at(rows.partition_point(|row| row.0 >> lower.len() & 1 == 0));
                let [low, high] = [low, high].map(|rows| self.decide(lower, rows, rest, bit));
                self.mux(line, high, low)
            }
            _ => Literal::constant(rows.first().map_or(rest, |row| row.1) >> bit & 1 == 1),
        }
    }
}

impl Graph {
    /// A lookup, less the address lines that are constants.
    pub fn look_up_narrowed(&mut self, address: &[Literal], table: &Arc<Table>) -> Vec<Literal> {
        let moving = address.iter().positions(|line| line.value().is_none()).collect_vec();
        if moving.len() == address.len() {
            return self.look_up(address, table);
        }
        let [fixed, levels] = [Option::is_some, |level: &Option<bool>| *level == Some(true)]
            .map(|is_set| bits::pack(address.iter().map(|line| is_set(&line.value())))[0]);
        if moving.is_empty() {
            return Literal::number(table.get(levels), table.width());
        }
        let rows = table.rows().iter().filter(|(row, _)| row & fixed == levels);
        let rows = rows.map(|&(row, value)| {
            (moving.iter().rev().fold(0, |sum, line| sum << 1 | row >> line & 1), value)
        });
        let narrowed = Arc::new(Table::new(table.width(), table.rest(), rows));
        self.look_up(&moving.iter().map(|&line| address[line]).collect_vec(), &narrowed)
    }
}
