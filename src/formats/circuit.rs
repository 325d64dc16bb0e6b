//! Clockless circuits from other logic tools: what the readers of AIGER and of BLIF have in common.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

use itertools::Itertools;

use super::table::NamedTable;
use crate::base::text::{excerpt, grouped};
use crate::base::{Result, invalid, require};
use crate::logic::{Graph, Literal, Vectors, bits, rows_of};
use crate::spec::{Answer, TruthTable};

const MOST_GATES: usize = 250_000;
const MOST_PORTS: usize = 4096;
/// The way out for a circuit with a clock.
pub(super) const USE_VERILOG: &str =
    "a table has no clock, so write the circuit as Verilog and use `ludogate verilog`";

pub struct NamedCircuit {
    /// In the file's order, the first being the lowest bit.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub graph: Graph,
}

impl NamedCircuit {
    pub fn table(&self) -> Result<NamedTable> {
        let (inputs, outputs) = (self.inputs.len(), self.outputs.len());
        TruthTable::check_size(inputs, outputs)?;
        let values = rows_of(&self.graph.columns(), &Vectors::from_numbers(inputs, 0..1 << inputs));
        let rows = values.iter().map(|value| Answer::exactly(bits::to_u128(value), outputs)).collect();
        Ok(NamedTable {
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            table: TruthTable { rows },
        })
    }
}

pub(super) fn check_size(inputs: usize, outputs: usize, gates: usize) -> Result<()> {
    require!(inputs > 0 && outputs > 0, "the circuit needs an input and an output");
    for (count, what, most) in
        [(inputs, "inputs", MOST_PORTS), (outputs, "outputs", MOST_PORTS), (gates, "gates", MOST_GATES)]
    {
        require!(
            count <= most,
            "the circuit has {} {what}, and the limit is {}; split it",
            grouped(count),
            grouped(most)
        );
    }
    Ok(())
}

/// A gate of a file, which may stand before those that it reads.
pub(super) trait Gate {
    type Name: Clone + Display + Eq + Hash;

    fn output(&self) -> Self::Name;
    fn fanins(&self) -> Vec<Self::Name>;
    fn add_to(&self, graph: &mut Graph, fanins: &[Literal]) -> Literal;
}

/// Adds the `gates` that some `outputs` need to a graph that has the `sources`. Gives the outputs' signals.
pub(super) fn connect<G: Gate>(
    graph: &mut Graph,
    sources: Vec<(G::Name, Literal)>,
    gates: &[G],
    outputs: &[G::Name],
) -> Result<Vec<Literal>> {
    let quoted = |name: &G::Name| excerpt(&name.to_string());
    let defined = sources.iter().map(|(name, _)| name.clone()).chain(gates.iter().map(G::output));
    if let Some(name) = defined.duplicates().next() {
        return Err(invalid!("the signal {} has two drivers; remove one", quoted(&name)));
    }
    let mut signals: HashMap<G::Name, Literal> = sources.into_iter().collect();
    let drivers: HashMap<G::Name, usize> = gates.iter().map(G::output).zip(0..).collect();
    let mut is_begun = vec![false; gates.len()];
    // Each name is met twice: before its fanins, and after them.
    let mut waiting = outputs.iter().rev().map(|name| (name.clone(), false)).collect_vec();
    while let Some((name, has_fanins)) = waiting.pop() {
        if signals.contains_key(&name) {
            continue;
        }
        let &index = drivers.get(&name).ok_or_else(|| {
            invalid!("nothing drives the signal {}; is a part of the file missing?", quoted(&name))
        })?;
        let fanins = gates[index].fanins();
        if has_fanins {
            let literal =
                gates[index].add_to(graph, &fanins.iter().map(|fanin| signals[fanin]).collect_vec());
            signals.insert(name, literal);
        } else {
            require!(!is_begun[index], "the signal {} depends on itself; break the loop", quoted(&name));
            is_begun[index] = true;
            waiting.push((name, true));
            waiting.extend(fanins.into_iter().map(|fanin| (fanin, false)));
        }
    }
    Ok(outputs.iter().map(|name| signals[name]).collect())
}
