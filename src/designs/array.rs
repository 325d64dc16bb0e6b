//! What the arrays of `ca` and `life` share: a register of cells that can be reset, loaded, stepped and held, and its controls.

use std::sync::Arc;

use itertools::Itertools;

use crate::base::Result;
use crate::logic::{Builder, Circuit, Expr, Graph, Interface, Literal, Port, Vectors, bits};
use crate::shells::video::Control;
use crate::solvers::cellular::Row;
use crate::spec::{Behaviour, Reference, Spec};
use crate::verify::monitor::Colour;

/// The three inputs before the row: reset (active low), load and step, the first lowest.
const CONTROL_BITS: usize = 3;
const RESET: u64 = 0b110;
pub const LOAD: u64 = 0b011;
pub const STEP: u64 = 0b101;
pub const HOLD: u64 = 0b001;

/// On a monitor: the colours of the cells, and the controls.
pub const ALIVE: Colour = 0b11_11_10;
pub const DEAD: Colour = 0b00_00_01;
pub const PAUSE: usize = 0;
pub const SINGLE_STEP: usize = 1;
pub const RESEED: usize = 2;
pub const CONTROLS: [Control; 3] = [
    Control { wire: "pause", key: ' ', purpose: "pauses and goes on" },
    Control { wire: "step", key: 's', purpose: "takes one step" },
    Control {
        wire: "reseed",
        key: 'r',
        purpose: "starts again, from noise and from the first pattern in turn",
    },
];

/// The cells lie row by row, the first lowest. A load moves all rows up by one, and takes `row_i` as the last.
pub struct CellRegister {
    /// What its signals are called, as in `row_o`.
    pub stem: &'static str,
    /// The cells in a row.
    pub width: usize,
    /// All cells after a reset.
    pub start: Row,
}

impl CellRegister {
    /// The register around a clockless `step`.
    pub fn circuit(&self, name: &str, about: &str, step: &Circuit) -> Result<Circuit> {
        let Self { stem, width, start } = self;
        let mut builder = Builder::new(name, about);
        let load = builder.input("load_i", 1);
        let advance = builder.input("step_i", 1);
        let given = builder.input("row_i", *width);
        let register = format!("{stem}_q");
        let cells = builder.register(&register, start.len());
        let [next] = builder.instance("step", step, &[&cells], [&format!("{stem}_d")]);
        let loaded = match start.len() - width {
            0 => given,
            kept => Expr::concat([given, cells.slice(*width, kept)]),
        };
        builder.update(
            &register,
            Expr::from_bits(start.cells()),
            &load | advance,
            load.select(&loaded, &next),
        );
        builder.output(&format!("{stem}_o"), cells);
        builder.finish()
    }

    /// What it must do, if `step` gives the cells after a step as gates.
    pub fn spec(&self, step: impl FnOnce(&mut Graph, Vec<Literal>) -> Vec<Literal>) -> Spec {
        let Self { stem, width, start } = self;
        let mut graph = Graph::default();
        let inputs = graph.add_inputs(CONTROL_BITS + width);
        let [running, load, advance] = [inputs[0], inputs[1], inputs[2]];
        let cells = (0..start.len()).map(|_| graph.add_register(false)).collect_vec();
        let stepped = step(&mut graph, cells.clone());
        let kept = graph.select(advance, &stepped, &cells);
        let taken = graph.select(load, &[&cells[*width..], &inputs[CONTROL_BITS..]].concat(), &kept);
        let next = graph.select(running, &taken, &start.cells().map(Literal::constant).collect_vec());
        graph.set_next(0, &next);
        graph.outputs = cells;
        let ports = vec![Port::new("load_i", 1), Port::new("step_i", 1), Port::new("row_i", *width)];
        let interface = Interface::with_reset(ports, vec![Port::new(&format!("{stem}_o"), start.len())]);
        Spec::new(interface, Behaviour::Reference(Arc::new(Reference::after_reset(graph))))
    }
}

/// The vectors of some controls, each with a row of this `width`, after a reset.
pub fn script(width: usize, steps: impl IntoIterator<Item = (u64, Vec<u64>)>) -> Vectors {
    let steps = [(RESET, Vec::new())].into_iter().chain(steps);
    let vectors = steps.map(|(controls, row)| bits::join([(vec![controls], CONTROL_BITS), (row, width)]));
    Vectors::of(CONTROL_BITS + width, vectors)
}

/// What the controls of a vector ask for, in words.
pub fn action(vector: &[u64]) -> &'static str {
    match [0, 1, 2].map(|control| bits::bit(vector, control)) {
        [false, ..] => "a reset",
        [_, true, _] => "a load",
        [.., true] => "a step",
        _ => "a hold",
    }
}

/// Some cells, moved so that each finds the one at `offset` in its own place. Unless it `wraps`, zeros come in.
pub fn moved(cells: &Expr, offset: i64, wraps: bool) -> Expr {
    let width = cells.width();
    let by = if wraps { offset.rem_euclid(width as i64) } else { offset.abs().min(width as i64) } as usize;
    match wraps {
        _ if by == 0 => cells.clone(),
        true => Expr::concat([cells.slice(0, by), cells.slice(by, width - by)]),
        false if by == width => cells.like(0),
        false if offset > 0 => Expr::concat([Expr::constant(by, 0), cells.slice(by, width - by)]),
        false => Expr::concat([cells.slice(0, width - by), Expr::constant(by, 0)]),
    }
}
