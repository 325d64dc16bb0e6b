//! A module after its processes have been run, and before they have been joined up.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::flaw::{Flaw, Site};
use super::syntax::tree::Direction;
use super::syntax::{Level, Line};
use super::types::{Form, Type};
use super::value::Bit;
use crate::logic::{BitName, Graph, Literal};

/// A net, a variable or a parameter. The bits of all are numbered in one run.
pub struct Variable {
    /// The name, after those of the instances that it lies in.
    pub name: String,
    pub line: Line,
    pub shape: Rc<Type>,
    pub first_bit: usize,
    pub direction: Option<Direction>,
    pub nature: Nature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Ordinary,
    /// A parameter, or a variable that only `initial` blocks assign to.
    Constant,
    /// A net that was never declared.
    Implicit,
    /// It belongs to a function or a task, and is forgotten when that ends.
    Local,
}

/// What a placeholder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The bit of this number, as its drivers have it.
    Net(usize),
    /// A bit as a clocked `process` reads it. That is a race if another process sets the bit with `=` at the same
    /// edge.
    Sampled { bit: usize, process: usize },
    /// The input bit of this number.
    Input(usize),
    /// What the flip-flop of this number holds.
    Stored(usize),
    /// A value that cannot be relied on, because of the flaw of this number. That counts only if an output depends on it.
    Hazard(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rail {
    Value,
    Unknown,
    Floating,
}

#[derive(Clone, Copy)]
pub struct Driver {
    pub bit: Bit,
    pub line: Line,
    /// Continuous drivers may take turns, by giving z.
    pub is_continuous: bool,
    /// The number of the clocked process that sets it with `=`, if one does.
    pub blocking_process: Option<usize>,
}

pub struct FlipFlop {
    /// The bit that it holds. `None` for one that only remembers the order in which a set and a clear came.
    pub bit: Option<usize>,
    pub line: Line,
    /// It takes `next` when this rises.
    pub clock: Literal,
    /// The bit that the clock was read from.
    pub clock_bit: usize,
    pub next: Bit,
    pub clear: Literal,
    pub set: Literal,
}

pub struct Draft<'a> {
    /// Each is a name and a text.
    pub files: &'a [(&'a str, &'a str)],
    /// Its sources are the rails of placeholders.
    pub graph: Graph,
    pub variables: Vec<Variable>,
    /// The variables that are the top module's ports, in their order.
    pub ports: Vec<usize>,
    /// By bit.
    pub initial: Vec<Option<Level>>,
    pub drivers: FxHashMap<usize, Vec<Driver>>,
    /// For each bit of an inner module's inout port, the bit outside that is the same net.
    pub aliases: BTreeMap<usize, usize>,
    /// For each bit of the top module's inout ports, the level that is read on it.
    pub pads: FxHashMap<usize, Bit>,
    /// For each variable, the variables and constants that are assigned to it by name. `None` stands for anything computed.
    pub given: FxHashMap<usize, BTreeSet<Option<usize>>>,
    pub flip_flops: Vec<FlipFlop>,
    /// By node.
    pub meanings: FxHashMap<usize, (Meaning, Rail)>,
    pub hazards: indexmap::IndexSet<Flaw>,
    /// The flaws that count whatever depends on them.
    pub flaws: indexmap::IndexSet<Flaw>,
    /// The first line that has a z.
    pub floating: Option<Line>,
}

impl Variable {
    pub fn bits(&self) -> std::ops::Range<usize> {
        self.first_bit..self.first_bit + self.shape.width
    }
}

impl Rail {
    pub const ALL: [Self; 3] = [Self::Value, Self::Unknown, Self::Floating];

    pub fn of(self, bit: Bit) -> Literal {
        [bit.value, bit.unknown, bit.floating][self as usize]
    }
}

/// A line for a message: `line 4`, or `line 4 of rom.vh` in any but the first of the `files`.
pub fn describe(files: &[(&str, &str)], Line { file, number }: Line) -> String {
    if file == 0 { format!("line {number}") } else { format!("line {number} of {}", files[file as usize].0) }
}

impl<'a> Draft<'a> {
    pub fn new(files: &'a [(&'a str, &'a str)]) -> Self {
        Self {
            files,
            graph: Graph::default(),
            variables: Vec::new(),
            ports: Vec::new(),
            initial: Vec::new(),
            drivers: FxHashMap::default(),
            aliases: BTreeMap::new(),
            pads: FxHashMap::default(),
            given: FxHashMap::default(),
            flip_flops: Vec::new(),
            meanings: FxHashMap::default(),
            hazards: indexmap::IndexSet::new(),
            flaws: indexmap::IndexSet::new(),
            floating: None,
        }
    }

    /// The number of the variable that has a bit.
    pub fn owner(&self, bit: usize) -> usize {
        self.variables.partition_point(|variable| variable.first_bit <= bit) - 1
    }

    pub fn variable_of(&self, bit: usize) -> &Variable {
        &self.variables[self.owner(bit)]
    }

    pub fn site(&self, signal: &str, line: Line) -> Site {
        Site { signal: signal.into(), line: describe(self.files, line) }
    }

    /// The variable that has a bit, on some line.
    pub fn site_of(&self, bit: usize, line: Line) -> Site {
        self.site(&self.variable_of(bit).name, line)
    }

    /// A bit as Verilog would select it.
    pub fn bit_name(&self, bit: usize) -> String {
        let variable = self.variable_of(bit);
        format!("{}{}", variable.name, variable.shape.path_to(bit - variable.first_bit))
    }

    /// What a bit is called at the bench.
    pub fn name_of(&self, bit: usize) -> BitName {
        let variable = self.variable_of(bit);
        let place = bit - variable.first_bit;
        match &variable.shape.form {
            Form::Array { bounds, element, is_packed: false } => {
                let word = format!("{}[{}]", variable.name, bounds.index(place / element.width));
                BitName::new(&word, element.width, place % element.width)
            }
            _ => BitName::new(&variable.name, variable.shape.width, place),
        }
    }

    /// Adds a placeholder as the first continuous driver of a bit.
    pub fn drive_with(&mut self, bit: usize, meaning: Meaning) {
        let line = self.variable_of(bit).line;
        let driver =
            Driver { bit: self.placeholder(meaning), line, is_continuous: true, blocking_process: None };
        self.drivers.entry(bit).or_default().insert(0, driver);
    }

    /// Moves the drivers of each inout port to the outermost name of its net, and has the port follow that.
    pub fn resolve_aliases(&mut self) {
        let aliases = std::mem::take(&mut self.aliases);
        for &inner in aliases.keys() {
            // A port may be joined to itself by a path through the hierarchy.
            let names =
                std::iter::successors(Some(inner), |bit| aliases.get(bit).copied()).take(aliases.len() + 1);
            let outermost = names.last().unwrap_or(inner);
            let drivers = self.drivers.remove(&inner).unwrap_or_default();
            drivers.into_iter().for_each(|driver| self.drivers.entry(outermost).or_default().push(driver));
            self.drive_with(inner, Meaning::Net(outermost));
        }
    }

    pub fn placeholder(&mut self, meaning: Meaning) -> Bit {
        let rails = self.graph.add_inputs(Rail::ALL.len());
        let placeholder = Bit { value: rails[0], unknown: rails[1], floating: rails[2] };
        self.bind(placeholder, meaning);
        placeholder
    }

    pub fn bind(&mut self, placeholder: Bit, meaning: Meaning) {
        self.meanings.extend(Rail::ALL.map(|rail| (rail.of(placeholder).node(), (meaning, rail))));
    }

    pub fn hazard(&mut self, flaw: Flaw) -> Meaning {
        Meaning::Hazard(self.hazards.insert_full(flaw).0)
    }

    pub fn unreliable(&mut self, flaw: Flaw) -> Bit {
        let meaning = self.hazard(flaw);
        self.placeholder(meaning)
    }
}
