//! A SAT solver that is asked about the literals of a graph of ANDs and XORs.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::Stop;
use crate::logic::{Graph, Literal, Node};

/// A call with this many conflicts ends only by its [`Stop`].
pub const UNLIMITED: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

struct Limits<'a> {
    conflicts_left: u64,
    stop: Stop<'a>,
}

impl Callbacks for Limits<'_> {
    fn on_new_clause(&mut self, _clause: &[Lit], kind: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || (self.stop)()
    }
}

/// It serves one graph, which may grow between calls. A gate is encoded when a question first needs it.
pub struct Sat<'a> {
    solver: Solver<Limits<'a>>,
    /// By node.
    variables: Vec<Option<Lit>>,
}

impl<'a> Sat<'a> {
    pub fn new(stop: Stop<'a>) -> Self {
        let solver = Solver::new(SolverOpts::default(), Limits { conflicts_left: UNLIMITED, stop });
        Self { solver, variables: Vec::new() }
    }

    /// Whether all `literals` can be 1 together.
    pub fn can_all_hold(&mut self, graph: &Graph, literals: &[Literal], conflicts: u64) -> Answer {
        let assumptions: Vec<Lit> = literals.iter().map(|&literal| self.encode(graph, literal)).collect();
        self.solve(&assumptions, conflicts)
    }

    pub fn solve(&mut self, assumptions: &[Lit], conflicts: u64) -> Answer {
        self.solver.cb_mut().conflicts_left = conflicts;
        match self.solver.solve_limited(assumptions) {
            answer if answer == lbool::TRUE => Answer::Satisfiable,
            answer if answer == lbool::FALSE => Answer::Unsatisfiable,
            _ => Answer::Unknown,
        }
    }

    /// A literal's value in the last solution; `None` if no question has needed it.
    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.known(literal).map(|lit| self.holds(lit))
    }

    /// Whether one of the solver's own literals is 1 in the last solution.
    pub fn holds(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }

    /// The values of `literals` in the last solution, with 0 for those that do not matter.
    pub fn vector(&self, literals: &[Literal]) -> Vec<u64> {
        crate::logic::bits::pack(literals.iter().map(|&literal| self.value(literal) == Some(true)))
    }

    /// Whether the last refutation needed this assumption.
    pub fn was_needed(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn add_clause(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut clause.into_iter().collect());
    }

    pub fn encode(&mut self, graph: &Graph, root: Literal) -> Lit {
        self.variables.resize(graph.nodes().len().max(self.variables.len()), None);
        let mut pending = vec![root.node()];
        while let Some(&node) = pending.last() {
            match graph.operands(node).iter().find(|operand| self.variables[operand.node()].is_none()) {
                _ if self.variables[node].is_some() => drop(pending.pop()),
                Some(operand) => pending.push(operand.node()),
                None => self.variables[node] = Some(self.encode_gate(graph.nodes()[node])),
            }
        }
        self.encoded(root)
    }

    fn encode_gate(&mut self, node: Node) -> Lit {
        let output = self.fresh();
        match node {
            Node::False => self.add_clause([!output]),
            Node::Source => {}
            Node::And(pair) => {
                let [a, b] = pair.map(|operand| self.encoded(operand));
                self.add_clause([!output, a]);
                self.add_clause([!output, b]);
                self.add_clause([output, !a, !b]);
            }
            Node::Xor(pair) => {
                let [a, b] = pair.map(|operand| self.encoded(operand));
                for clause in [[!output, a, b], [!output, !a, !b], [output, !a, b], [output, a, !b]] {
                    self.add_clause(clause);
                }
            }
            Node::Lut(_) | Node::Data { .. } => unreachable!("tables are broken into gates first"),
        }
        output
    }

    fn known(&self, literal: Literal) -> Option<Lit> {
        let plain = self.variables.get(literal.node()).copied().flatten()?;
        Some(if literal.is_inverted() { !plain } else { plain })
    }

    fn encoded(&self, literal: Literal) -> Lit {
        self.known(literal).expect("operands are encoded before their gate")
    }
}
