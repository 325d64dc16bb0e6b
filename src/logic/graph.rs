//! The flat gate graph. Simulation, proofs, Yosys's netlists and the minimiser all use it.

use std::ops::Not;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Table;

/// The output of a node, or its complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_inverted(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn inverted_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }

    /// Its value, if it is a constant.
    pub fn value(self) -> Option<bool> {
        (self.node() == 0).then(|| self.is_inverted())
    }

    /// What it is called in another graph, given that for the output of each node.
    pub fn renamed(self, names: &[Self]) -> Self {
        names[self.node()].inverted_if(self.is_inverted())
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

/// Any function of up to four literals: an FPGA's lookup table, or one gate of a chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lut {
    inputs: [Literal; Self::MOST_INPUTS],
    count: u8,
    /// Bit `k` is the output when the inputs spell `k`, the first input lowest.
    pub truth: u16,
}

impl Lut {
    pub const MOST_INPUTS: usize = 4;

    pub fn new(inputs: &[Literal], truth: u16) -> Self {
        let padded = std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(Literal::FALSE));
        let rows = super::bits::mask(1 << inputs.len()) as u16;
        Self { inputs: padded, count: inputs.len() as u8, truth: truth & rows }
    }

    pub fn inputs(&self) -> &[Literal] {
        &self.inputs[..self.count.into()]
    }
}

/// Each node reads only nodes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Node 0.
    False,
    /// An input, or the present value of a register.
    Source,
    And([Literal; 2]),
    Xor([Literal; 2]),
    Lut(Lut),
    /// Bit `bit` of the data of lookup number `lookup`. All bits of one lookup lie side by side.
    Data {
        lookup: u32,
        bit: u8,
    },
}

/// A table, with the address that is looked up in it, lowest line first.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub address: Vec<Literal>,
    pub table: Arc<Table>,
}

/// One bit of state. At each rising edge of the clock, `now` takes the value of `next`.
///
/// `clear` and `set` are its asynchronous controls. While one is 1, the bit is 0 or 1 at once, whatever the clock does,
/// and it keeps that value afterwards. They are never 1 together. Evaluating, embedding and rebuilding a graph
/// leave them out, so lower them first with [`Graph::sampled`], or carry them along with [`Graph::opened`].
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub now: Literal,
    pub next: Literal,
    /// The register's value at power-up.
    pub initial: bool,
    pub clear: Literal,
    pub set: Literal,
}

/// Gates are hashed: asking twice for the same gate gives one node, and constants are folded away.
#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Literal>,
    lookups: Vec<Lookup>,
    inputs: Vec<Literal>,
    pub registers: Vec<Register>,
    pub outputs: Vec<Literal>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: vec![Node::False],
            known: FxHashMap::default(),
            lookups: Vec::new(),
            inputs: Vec::new(),
            registers: Vec::new(),
            outputs: Vec::new(),
        }
    }
}

impl Graph {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn lookups(&self) -> &[Lookup] {
        &self.lookups
    }

    pub fn inputs(&self) -> &[Literal] {
        &self.inputs
    }

    /// The inputs, then the registers' present values.
    pub fn sources(&self) -> Vec<Literal> {
        self.inputs.iter().copied().chain(self.registers.iter().map(|register| register.now)).collect()
    }

    /// The outputs, then the registers' next values.
    pub fn sinks(&self) -> Vec<Literal> {
        self.outputs.iter().copied().chain(self.registers.iter().map(|register| register.next)).collect()
    }

    /// The literals that a node reads.
    pub fn operands(&self, node: usize) -> &[Literal] {
        match &self.nodes[node] {
            Node::False | Node::Source => &[],
            Node::And(pair) | Node::Xor(pair) => pair,
            Node::Lut(lut) => lut.inputs(),
            Node::Data { lookup, .. } => &self.lookups[*lookup as usize].address,
        }
    }

    /// For each node, whether any of `roots` depends on it within one clock cycle.
    pub fn cone(&self, roots: &[Literal]) -> fixedbitset::FixedBitSet {
        let mut within = fixedbitset::FixedBitSet::with_capacity(self.nodes.len());
        within.extend(roots.iter().map(|root| root.node()));
        for node in (0..self.nodes.len()).rev() {
            if within[node] {
                within.extend(self.operands(node).iter().map(|operand| operand.node()));
                // Evaluating bit 0 of a lookup fills in all its bits, so any other bit needs bit 0 too.
                if let Node::Data { bit, .. } = self.nodes[node] {
                    within.insert(node - usize::from(bit));
                }
            }
        }
        within
    }

    pub fn add_inputs(&mut self, count: usize) -> Vec<Literal> {
        let added: Vec<Literal> = (0..count).map(|_| self.push(Node::Source)).collect();
        self.inputs.extend(&added);
        added
    }

    /// Adds a register that keeps its value until its `next` is set. Gives its present value.
    pub fn add_register(&mut self, initial: bool) -> Literal {
        let now = self.push(Node::Source);
        self.registers.push(Register { now, next: now, initial, clear: Literal::FALSE, set: Literal::FALSE });
        now
    }

    /// Sets the `next` of the registers from number `first` on.
    pub fn set_next(&mut self, first: usize, values: &[Literal]) {
        assert!(first + values.len() <= self.registers.len(), "each value needs a register");
        for (register, &next) in self.registers[first..].iter_mut().zip(values) {
            register.next = next;
        }
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        match [a.min(b), a.max(b)] {
            [Literal::FALSE, _] => Literal::FALSE,
            [Literal::TRUE, other] => other,
            _ if a == b => a,
            _ if a == !b => Literal::FALSE,
            pair => self.hashed(Node::And(pair)),
        }
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        let plain = match [a.min(b), a.max(b)].map(|literal| Literal::of(literal.node())) {
            [Literal::FALSE, other] => other,
            [first, second] if first == second => Literal::FALSE,
            pair => self.hashed(Node::Xor(pair)),
        };
        plain.inverted_if(a.is_inverted() != b.is_inverted())
    }

    /// `yes` where `condition` holds, else `no`.
    pub fn mux(&mut self, condition: Literal, yes: Literal, no: Literal) -> Literal {
        match (yes, no) {
            _ if yes == no => yes,
            _ if yes == !no => self.xor(condition, no),
            (Literal::TRUE, _) => self.or(condition, no),
            (_, Literal::TRUE) => self.or(!condition, yes),
            _ => {
                let chosen = self.and(condition, yes);
                let otherwise = self.and(!condition, no);
                self.or(chosen, otherwise)
            }
        }
    }

    /// Adds a LUT just as it is given, so that a mapped netlist keeps its cells.
    pub fn lut(&mut self, lut: Lut) -> Literal {
        self.hashed(Node::Lut(lut))
    }

    /// The data that `table` holds at `address`, lowest bit first.
    pub fn look_up(&mut self, address: &[Literal], table: &Arc<Table>) -> Vec<Literal> {
        let lookup = self.lookups.len() as u32;
        self.lookups.push(Lookup { address: address.to_vec(), table: table.clone() });
        (0..table.width() as u8).map(|bit| self.push(Node::Data { lookup, bit })).collect()
    }

    /// Adds the gates of `other`, with `sources` in place of its own. Gives what its sinks have become.
    pub fn embed(&mut self, other: &Self, sources: &[Literal]) -> Vec<Literal> {
        self.embed_cone(other, sources, &other.sinks())
    }

    /// Copies into this graph the gates of `other` that its `sinks` need, with `sources` in place of its own. Gives
    /// the sinks' copies.
    pub fn embed_cone(&mut self, other: &Self, sources: &[Literal], sinks: &[Literal]) -> Vec<Literal> {
        assert_eq!(sources.len(), other.inputs.len() + other.registers.len(), "one for each source");
        let mut names = vec![Literal::FALSE; other.nodes.len()];
        for (own, &given) in other.sources().iter().zip(sources) {
            names[own.node()] = given;
        }
        for node in other.cone(sinks).ones() {
            match other.nodes[node] {
                Node::And([a, b]) => names[node] = self.and(a.renamed(&names), b.renamed(&names)),
                Node::Xor([a, b]) => names[node] = self.xor(a.renamed(&names), b.renamed(&names)),
                Node::Lut(lut) => names[node] = self.lut(Lut::new(&renamed(lut.inputs(), &names), lut.truth)),
                Node::Data { lookup, bit: 0 } => {
                    let Lookup { address, table } = &other.lookups[lookup as usize];
                    let data = self.look_up(&renamed(address, &names), table);
                    names[node..][..data.len()].copy_from_slice(&data);
                }
                Node::False | Node::Source | Node::Data { .. } => {}
            }
        }
        renamed(sinks, &names)
    }

    /// Adds all of `other`, its registers too, with `inputs` in place of its own. Gives its outputs.
    pub fn instantiate(&mut self, other: &Self, inputs: &[Literal]) -> Vec<Literal> {
        assert!(!other.has_controls(), "asynchronous controls must be lowered first");
        let first = self.registers.len();
        let mut sources = inputs.to_vec();
        sources.extend(other.registers.iter().map(|register| self.add_register(register.initial)));
        let mut outputs = self.embed(other, &sources);
        self.set_next(first, &outputs.split_off(other.outputs.len()));
        outputs
    }

    fn hashed(&mut self, node: Node) -> Literal {
        let fresh = Literal::of(self.nodes.len());
        let literal = *self.known.entry(node).or_insert(fresh);
        if literal == fresh {
            self.nodes.push(node);
        }
        literal
    }

    fn push(&mut self, node: Node) -> Literal {
        self.nodes.push(node);
        Literal::of(self.nodes.len() - 1)
    }
}

fn renamed(literals: &[Literal], names: &[Literal]) -> Vec<Literal> {
    literals.iter().map(|literal| literal.renamed(names)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_gates_share_a_node_and_constants_fold() {
        let mut graph = Graph::default();
        let [a, b] = graph.add_inputs(2)[..] else { panic!() };
        assert_eq!(graph.and(a, b), graph.and(b, a));
        assert_eq!(graph.xor(!a, b), !graph.xor(b, a));
        assert_eq!(graph.and(a, !a), Literal::FALSE);
        assert_eq!(graph.mux(Literal::TRUE, a, b), a);
        assert_eq!(graph.nodes().len(), 5);
    }
}
