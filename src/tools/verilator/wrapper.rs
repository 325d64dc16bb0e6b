//! The module around a model, which gives every simulator the same three ports. So no user's name reaches C++.

use itertools::Itertools;

use super::Model;
use crate::logic::Port;
use crate::tools::source::Source;

pub const WRAPPER: &str = "ludogate_wrapper";

impl Model {
    /// Its source, with the module [`WRAPPER`] at the end.
    pub fn wrapped(&self) -> Source {
        let interface = &self.interface;
        let edges = if self.rest.is_some() {
            format!("clock & ~given[{}]", interface.input_bits())
        } else {
            "clock".into()
        };
        let clock = interface.clock.iter().map(|name| format!(".\\{name} ({edges})"));
        let buses = [("given", &interface.inputs), ("got", &interface.outputs)].into_iter().flat_map(
            |(bus, ports)| {
                Port::places(ports).map(move |(port, low)| {
                    format!(".\\{} ({bus}[{}:{low}])", port.name, low + port.width - 1)
                })
            },
        );
        let [top_input, top_output] =
            [self.input_bits(), interface.output_bits()].map(|width| width.max(1) - 1);
        let text = format!(
            "{}\nmodule {WRAPPER} (input wire clock, input wire [{top_input}:0] given, output wire [{top_output}:0] got);\n  \
             \\{} dut ({});\nendmodule\n",
            self.source.text,
            self.top,
            clock.chain(buses).join(", ")
        );
        Source { text, ..self.source.clone() }
    }

    /// What the shim must know of the wrapper.
    pub(super) fn ports_header(&self) -> String {
        let clock = if self.interface.is_clocked() { "#define CLOCKED\n" } else { "" };
        format!(
            "{clock}#define INPUT_BITS {}\n#define OUTPUT_BITS {}\n",
            self.input_bits().max(1),
            self.interface.output_bits()
        )
    }
}
