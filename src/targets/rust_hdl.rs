//! Clockless circuits as blocks for rust-hdl.

use rust_hdl_core::prelude::{Bits, In, Logic, Out, Signal, Verilog, Wrapper};
use rust_hdl_core::{block, probe};

use super::verilog;
use crate::error::{Result, require};
use crate::logic::{Circuit, Netlist, Port, Vectors, pack};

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
    netlist: Netlist,
}

impl<const I: usize, const O: usize> Block<I, O> {
    /// The block for a circuit.
    ///
    /// # Errors
    /// If the circuit has a clock, or if `I` and `O` are not its numbers of input and output bits.
    pub fn new(circuit: &Circuit) -> Result<Self> {
        let (name, interface) = (circuit.name(), circuit.interface());
        let (inputs, outputs) = (interface.input_bits(), interface.output_bits());
        require!(!interface.clocked, "{name} has a clock, and only clockless circuits can be blocks");
        require!(
            (inputs, outputs) == (I, O),
            "{name} needs a Block<{inputs}, {outputs}>, not a Block<{I}, {O}>"
        );
        let (inputs, outputs) = Default::default();
        Ok(Self { inputs, outputs, circuit: circuit.clone(), netlist: Netlist::new(circuit) })
    }
}

impl<const I: usize, const O: usize> Logic for Block<I, O> {
    fn update(&mut self) {
        let (interface, given) = (self.circuit.interface(), self.inputs.val());
        let mut bits = (0..I).map(|at| given.get_bit(at));
        let vector: Vec<u64> =
            interface.inputs.iter().flat_map(|port| pack(bits.by_ref().take(port.width))).collect();
        let answer = self.netlist.run(&Vectors::of(&interface.inputs, [vector]));
        let places = Port::places(&interface.outputs).into_iter().enumerate();
        self.outputs.next =
            places.fold(Bits::default(), |bits, (at, place)| bits.replace_bit(at, answer.bit(0, place)));
    }

    fn connect(&mut self) {
        self.outputs.connect();
    }

    fn hdl(&self) -> Verilog {
        let interface = self.circuit.interface();
        let mut connections = Vec::new();
        for (signal, whole, ports) in [("inputs", I, &interface.inputs), ("outputs", O, &interface.outputs)] {
            let mut low = 0;
            for Port { name, width, .. } in ports {
                connections.push(format!(".{name}({})", verilog::slice(signal, whole, low, *width)));
                low += width;
            }
        }
        let code = format!("{} circuit ({});", self.circuit.name(), connections.join(", "));
        Verilog::Wrapper(Wrapper { code, cores: verilog::emit(&self.circuit) })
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
