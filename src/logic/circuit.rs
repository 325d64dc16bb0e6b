//! The circuit in which every design meets every target.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Expr, Interface, Op, Port, Table, is_identifier};
use crate::error::{Result, require};

/// A digital circuit with named ports: one Verilog module and those below it. Made by a [`Builder`].
#[derive(Clone, Debug)]
pub struct Circuit(Arc<Module>);

#[derive(Debug)]
struct Module {
    name: String,
    about: String,
    interface: Interface,
    items: Vec<Item>,
}

/// One statement of a circuit. Each uses only signals from before it, so there can be no loop but
/// through a register.
#[derive(Debug)]
pub enum Item {
    Comment(String),
    Wire(String, Expr),
    /// The signal takes the table's value at the address.
    Lookup(String, Expr, Arc<Table>),
    /// Declares a register of some width.
    Register(String, usize),
    /// At a rising edge, a register takes `reset` if `rst_ni` is low, else `next` if `enable` is high.
    Update {
        name: String,
        reset: Expr,
        enable: Expr,
        next: Expr,
    },
    Instance(Instance),
    Output(String, Expr),
}

/// `count` copies of a circuit side by side. Copy `k` has the `k`th slice of every bus.
#[derive(Debug)]
pub struct Instance {
    pub name: String,
    pub circuit: Circuit,
    pub count: usize,
    /// One for each input of the circuit, the reset included.
    pub inputs: Vec<Expr>,
    /// The signal that each output drives.
    pub outputs: Vec<String>,
}

impl Item {
    /// The expressions that this statement reads.
    pub fn reads(&self) -> Vec<&Expr> {
        match self {
            Self::Comment(_) | Self::Register(..) => Vec::new(),
            Self::Wire(_, value) | Self::Lookup(_, value, _) | Self::Output(_, value) => vec![value],
            Self::Update { reset, enable, next, .. } => vec![reset, enable, next],
            Self::Instance(instance) => instance.inputs.iter().collect(),
        }
    }
}

impl Circuit {
    /// The name of the Verilog module.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn about(&self) -> &str {
        &self.0.about
    }

    pub(crate) fn interface(&self) -> &Interface {
        &self.0.interface
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.0.items
    }
}

/// Puts a [`Circuit`] together, signal by signal.
///
/// ```
/// let mut builder = ludogate::Builder::new("half_adder", "Adds two bits.");
/// let (a, b) = (builder.input("a_i", 1), builder.input("b_i", 1));
/// builder.output("sum_o", &a ^ &b);
/// builder.output("carry_o", a & b);
/// assert_eq!(builder.finish()?.name(), "half_adder");
/// # Ok::<(), ludogate::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    module: Module,
    widths: HashMap<String, usize>,
    mistakes: Vec<String>,
}

impl Builder {
    /// Starts the module `name`. `about` becomes the comment above it.
    pub fn new(name: &str, about: &str) -> Self {
        let module = Module {
            name: name.into(),
            about: about.into(),
            interface: Interface::default(),
            items: Vec::new(),
        };
        Self { module, widths: HashMap::new(), mistakes: Vec::new() }
    }

    /// Adds an input port.
    pub fn input(&mut self, name: &str, width: usize) -> Expr {
        self.module.interface.inputs.push(Port::new(name, width));
        self.declare(name, width)
    }

    /// Names a value, which then appears under that name in the Verilog and in waveforms.
    pub fn wire(&mut self, name: &str, value: Expr) -> Expr {
        let width = value.width();
        self.add(Item::Wire(name.into(), value));
        self.declare(name, width)
    }

    /// Adds an output port.
    pub fn output(&mut self, name: &str, value: Expr) {
        let width = value.width();
        self.module.interface.outputs.push(Port::new(name, width));
        self.add(Item::Output(name.into(), value));
        self.declare(name, width);
        // Outputs cannot be read back, and no expression for this one was handed out.
        self.widths.insert(name.into(), 0);
    }

    /// The circuit.
    ///
    /// # Errors
    /// The first mistake made in building it: a name that is used twice or is no Verilog identifier, widths
    /// that disagree, a signal of another circuit, or no input or output at all.
    pub fn finish(self) -> Result<Circuit> {
        let Module { name, interface, .. } = &self.module;
        require!(is_identifier(name), "{name:?} cannot name a Verilog module; use letters, digits and _");
        require!(self.mistakes.is_empty(), "in the circuit {name}: {}", self.mistakes[0]);
        require!(
            !interface.inputs.is_empty() && !interface.outputs.is_empty(),
            "the circuit {name} needs at least one input and one output"
        );
        Ok(Circuit(Arc::new(self.module)))
    }

    pub(crate) fn comment(&mut self, text: impl Into<String>) {
        self.add(Item::Comment(text.into()));
    }

    /// Says what people call the bits of a port, lowest first.
    pub(crate) fn label(&mut self, port: &str, labels: impl IntoIterator<Item = String>) {
        let Interface { inputs, outputs, .. } = &mut self.module.interface;
        match inputs.iter_mut().chain(outputs).find(|candidate| candidate.name == port) {
            Some(port) => port.labels = labels.into_iter().collect(),
            None => self.mistakes.push(format!("there is no port {port} to label")),
        }
    }

    pub(crate) fn lookup(&mut self, name: &str, address: Expr, table: Table) -> Expr {
        let address = match address.op() {
            Op::Signal { .. } => address,
            _ => self.wire(&format!("{name}_address"), address),
        };
        let width = table.width();
        self.add(Item::Lookup(name.into(), address, Arc::new(table)));
        self.declare(name, width)
    }

    /// Declares a register, to be given its behaviour by [`update`](Self::update).
    pub(crate) fn register(&mut self, name: &str, width: usize) -> Expr {
        self.reset();
        self.add(Item::Register(name.into(), width));
        self.declare(name, width)
    }

    pub(crate) fn update(&mut self, name: &str, reset: Expr, enable: Expr, next: Expr) {
        let width = self.widths.get(name).copied();
        if width != Some(reset.width()) || width != Some(next.width()) || enable.width() != 1 {
            self.mistakes.push(format!("the update of {name} has the wrong width"));
        }
        self.add(Item::Update { name: name.into(), reset, enable, next });
    }

    /// One copy of `circuit`. Clock and reset are connected without being listed.
    pub(crate) fn instance<const N: usize>(
        &mut self,
        name: &str,
        circuit: &Circuit,
        inputs: &[&Expr],
        outputs: [&str; N],
    ) -> [Expr; N] {
        self.array(name, circuit, 1, inputs.iter().copied().cloned().collect(), outputs)
    }

    /// `count` copies of `circuit`, which must be clockless if there are several.
    pub(crate) fn array<const N: usize>(
        &mut self,
        name: &str,
        circuit: &Circuit,
        count: usize,
        mut inputs: Vec<Expr>,
        outputs: [&str; N],
    ) -> [Expr; N] {
        let ports = circuit.interface();
        if ports.clocked {
            inputs.insert(0, self.reset());
        }
        let fits = inputs.iter().map(Expr::width).eq(ports.inputs.iter().map(|port| port.width * count));
        let names = outputs.map(String::from).into();
        self.add(Item::Instance(Instance {
            name: name.into(),
            circuit: circuit.clone(),
            count,
            inputs,
            outputs: names,
        }));
        if !fits || ports.outputs.len() != N {
            self.mistakes.push(format!("{name} does not match the ports of {}", circuit.name()));
        }
        let width = |at: usize| ports.outputs.get(at).map_or(1, |port| port.width) * count;
        std::array::from_fn(|at| self.declare(outputs[at], width(at)))
    }

    /// Makes the circuit a clocked one, and gives its reset.
    fn reset(&mut self) -> Expr {
        if !std::mem::replace(&mut self.module.interface.clocked, true) {
            self.module.interface.inputs.insert(0, Port::new(Interface::RESET, 1));
            self.declare(Interface::RESET, 1);
        }
        Expr::signal(Interface::RESET, 1)
    }

    fn declare(&mut self, name: &str, width: usize) -> Expr {
        if !is_identifier(name) || name == self.module.name || name == Interface::CLOCK {
            self.mistakes
                .push(format!("{name:?} cannot name a signal; use letters, digits and _, and no keyword"));
        } else if self.widths.insert(name.into(), width).is_some() {
            self.mistakes.push(format!("the name {name} is used twice"));
        } else if width == 0 {
            self.mistakes.push(format!("{name} has no bits"));
        }
        Expr::signal(name, width)
    }

    fn add(&mut self, item: Item) {
        let mut pending = item.reads();
        while let Some(expr) = pending.pop() {
            match expr.op() {
                Op::Mistake(mistake) => self.mistakes.push(mistake.clone()),
                Op::Signal { name, whole, .. } if self.widths.get(name) != Some(whole) => {
                    self.mistakes.push(format!("{name} is a signal of another circuit"));
                }
                _ => pending.extend(expr.operands()),
            }
        }
        self.module.items.push(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(build: impl Fn(&mut Builder, Expr)) -> String {
        let mut builder = Builder::new("m", "");
        let a = builder.input("a", 4);
        build(&mut builder, a);
        builder.finish().unwrap_err().to_string()
    }

    #[test]
    fn mistakes_are_errors() {
        assert!(complaint(|_, _| ()).contains("one output"));
        assert!(complaint(|b, a| b.output("a", a)).contains("used twice"));
        assert!(complaint(|b, a| b.output("wire", a)).contains("cannot name"));
        assert!(complaint(|b, a| b.output("y", &a & a.bit(0))).contains("4 bits with 1"));
        assert!(complaint(|b, a| b.output("y", a.bit(4))).contains("outside"));
        assert!(complaint(|b, a| b.output("y", (!a).bit(0))).contains("named"));
        assert!(complaint(|b, a| b.output("y", a.is(16))).contains("does not fit"));
        assert!(complaint(|b, _| b.output("y", Builder::new("n", "").input("z", 1))).contains("another"));
    }
}
