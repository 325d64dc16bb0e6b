//! Clockless circuits as blocks for rust-hdl.

use rust_hdl_core::prelude::{Bits, In, Logic, Out, Signal, Verilog, Wrapper};
use rust_hdl_core::{block, probe};

use crate::base::{Result, require};
use crate::formats::verilog;
use crate::logic::{Circuit, Graph, Port, Vectors, bits};

/// A clockless [`Circuit`] inside a rust-hdl design. rust-hdl's simulator runs it, and its Verilog output
/// includes the circuit's modules.
///
/// rust-hdl fixes widths when it is compiled, so all input ports share one signal of `I` bits and all output
/// ports one of `O` bits, the first port lowest.
pub struct Block<const I: usize, const O: usize> {
    /// The input ports side by side.
    pub inputs: Signal<In, Bits<I>>,
    /// The output ports side by side.
    pub outputs: Signal<Out, Bits<O>>,
    circuit: Circuit,
    graph: Graph,
    verilog: String,
}

impl<const I: usize, const O: usize> Block<I, O> {
    /// The block for a circuit.
    ///
    /// # Errors
    /// If the circuit has a clock, or if `I` and `O` are not its numbers of input and output bits.
    pub fn new(circuit: &Circuit) -> Result<Self> {
        Self::check(circuit)?;
        Ok(Self {
            inputs: Signal::default(),
            outputs: Signal::default(),
            circuit: circuit.clone(),
            graph: Graph::of(circuit),
            verilog: verilog::file([circuit])?,
        })
    }

    fn check(circuit: &Circuit) -> Result<()> {
        let name = circuit.name();
        let interface = circuit.interface();
        let inputs = interface.input_bits();
        let outputs = interface.output_bits();
        require!(!interface.is_clocked(), "{name} has a clock, and only clockless circuits can be blocks");
        require!(
            inputs == I && outputs == O,
            "{name} needs a Block<{inputs}, {outputs}>, not a Block<{I}, {O}>"
        );
        Ok(())
    }
}

impl<const I: usize, const O: usize> Logic for Block<I, O> {
    fn update(&mut self) {
        let given = self.inputs.val();
        let input = bits::pack((0..I).map(|place| given.get_bit(place)));
        let answer = self.graph.evaluate(&Vectors::of(I, [input]));
        self.outputs.next = (0..O)
            .fold(Bits::default(), |all, place| all.replace_bit(place, bits::bit(answer.get(0), place)));
    }

    fn connect(&mut self) {
        self.outputs.connect();
    }

    fn hdl(&self) -> Verilog {
        let interface = self.circuit.interface();
        let mut connections = Vec::new();
        for (signal, whole, ports) in [("inputs", I, &interface.inputs), ("outputs", O, &interface.outputs)] {
            for (Port { name, width, .. }, low) in Port::places(ports) {
                connections.push(format!(".{name}({})", verilog::slice(signal, whole, low, *width)));
            }
        }
        let code = format!("{} circuit ({});", self.circuit.name(), connections.join(", "));
        Verilog::Wrapper(Wrapper { code, cores: self.verilog.clone() })
    }
}

impl<const I: usize, const O: usize> block::Block for Block<I, O> {
    fn connect_all(&mut self) {
        self.connect();
        self.inputs.connect_all();
        self.outputs.connect_all();
    }

    fn update_all(&mut self) {
        self.update();
        self.inputs.update_all();
        self.outputs.update_all();
    }

    fn has_changed(&self) -> bool {
        self.inputs.has_changed() || self.outputs.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn probe::Probe) {
        probe.visit_start_scope(name, self);
        self.inputs.accept("inputs", probe);
        self.outputs.accept("outputs", probe);
        probe.visit_end_scope(name, self);
    }
}

impl<const I: usize, const O: usize> std::fmt::Debug for Block<I, O> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Block").field(&self.circuit.name()).finish()
    }
}
