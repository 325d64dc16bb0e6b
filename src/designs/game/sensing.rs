//! Modules that read a game's board.

use super::Machine;
use crate::logic::{Builder, Circuit, Expr, Port};
use crate::solvers::game::rules::Board;
use crate::solvers::game::squares::Squares;

/// A module whose first inputs are the sensors.
pub struct Sensing {
    pub builder: Builder,
    pub squares: Squares,
    pub ports: Vec<Expr>,
}

impl Sensing {
    pub fn new(name: &str, about: &str, squares: Squares) -> Self {
        let mut builder = Builder::new(name, about);
        let add = |Port { name, width, labels, .. }: Port| {
            let bus = builder.input(&name, width);
            builder.label(&name, labels);
            bus
        };
        let ports = squares.ports().into_iter().map(add).collect();
        Self { builder, squares, ports }
    }

    /// The module of a machine that is called after its `job`.
    pub fn of(machine: &Machine, job: &str, about: &str) -> Self {
        Self::new(&format!("{}_{job}", machine.preset.name), about, machine.coding.squares)
    }

    /// A module for so many squares that hold only pieces, with its Xs and its Os.
    pub fn of_pieces(name: &str, about: &str, size: usize) -> (Builder, [Expr; 2]) {
        let Self { builder, ports, .. } = Self::new(name, about, Squares::of_pieces(size));
        (builder, [0, 1].map(|side| ports[side].clone()))
    }

    /// Adds the input that says who started, or whose turn it is.
    pub fn add_switch(&mut self, machine: &Machine) -> Expr {
        self.builder.input(machine.coding.switch.port(), 1)
    }

    /// Adds the input for the level, if the machine has levels.
    pub fn add_level(&mut self, machine: &Machine) -> Option<Expr> {
        machine.coding.has_levels.then(|| self.builder.input("level_i", 2))
    }

    /// The sensor lines, the lowest first.
    pub fn lines(&self) -> Vec<Expr> {
        self.ports.iter().flat_map(Expr::bits).collect()
    }

    /// The sensor lines as one word.
    pub fn word(&self) -> Expr {
        Expr::concat(self.ports.iter().rev().cloned())
    }

    /// Whether the sensors show a board.
    pub fn shows(&self, board: Board) -> Expr {
        Expr::all_of(self.ports.iter().zip([board.x, board.o]).map(|(port, levels)| port.is(levels)))
    }

    /// Adds a `circuit` that reads the sensors, and then some `more` signals.
    pub fn instance<const N: usize>(
        &mut self,
        name: &str,
        circuit: &Circuit,
        more: &[&Expr],
        outputs: [&str; N],
    ) -> [Expr; N] {
        let inputs: Vec<&Expr> = self.ports.iter().chain(more.iter().copied()).collect();
        self.builder.instance(name, circuit, &inputs, outputs)
    }

    /// Adds an output with a bit for each cell.
    pub fn lamps(&mut self, stem: &str, value: Expr) {
        let port = format!("{stem}_o");
        self.builder.output(&port, value);
        self.builder.label(&port, self.squares.cells().map(|cell| format!("{stem}{cell}")));
    }
}
