//! The user's own Verilog module. Its reading is both the circuit and the specification.

mod hazard;
mod machine;
mod next_state;
mod pads;
mod reading;

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Design, named_file, source_file};
use crate::base::text::counted;
use crate::base::{Edition, Report, Result};
use crate::formats::manifest::text_checksum;
use crate::hdl::Module;
use crate::host::Host;
use crate::host::source::Source;
use crate::logic::{Circuit, Interface, Literal};
use crate::shells::Shell;
use crate::shells::panel::MachineView;
use crate::shells::serial::Console;
use crate::targets::{Advice, Fabric, Needs, Origin, Ports, Sources, Unit};
use machine::Machine;
use next_state::Start;

/// The don't-cares are counted for a module with up to this many inputs and state bits.
const MOST_COUNTED_SOURCES: usize = 22;

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// The Verilog or SystemVerilog, in one file or several: a module that is clockless or on the rising edge of one clock
    #[cfg_attr(feature = "cli", arg(value_name = "FILE"))]
    #[serde(skip)]
    files: Vec<PathBuf>,
    /// The module [default: the one that no other uses]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MODULE"))]
    top: Option<String>,
    /// Only a manifest gives this.
    #[cfg_attr(feature = "cli", arg(skip))]
    edition: Option<Edition>,
}

#[derive(Serialize)]
struct Facts {
    /// How many bits of the module's table are x; `None` if it is too large to count them.
    dont_cares: Option<u64>,
    /// For a state machine in bare ROMs.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Start>,
}

impl Design for Options {
    fn name(&self) -> &str {
        "verilog"
    }

    fn files(&mut self) -> Option<&mut Vec<PathBuf>> {
        Some(&mut self.files)
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        named_file(&self.files, "Verilog")?;
        let source = Source::read(host, &self.files)?;
        let module = reading::read(&source, self.top.as_deref(), host)?;
        let is_in_chips = matches!(needs.ports, Ports::Panel { .. }) || needs == Needs::GATES;
        if (is_in_chips || matches!(needs.ports, Ports::Pins { .. })) && self.edition() == Edition::Present {
            hazard::require_clean_controls(&module).map_err(|error| error.at(&source.origin))?;
        }
        let top = module.name.clone();
        let Interface { clock, inputs, outputs, .. } = &module.interface;
        let ports =
            clock.iter().chain(inputs.iter().chain(outputs).map(|port| &port.name)).cloned().collect();
        let mut machine = Machine::new(module, host);
        match needs.ports {
            Ports::Address => {
                pads::leave_to_rom_enables(&mut machine, host).map_err(|error| error.at(&source.origin))?
            }
            Ports::Terminal => pads::close(&mut machine, host),
            _ => {}
        }
        let starts_by_itself =
            machine.module.storage.iter().any(|storage| !storage.is_unset && !storage.is_between_edges);
        let mut facts = Facts { dont_cares: count_dont_cares(&machine, host), start: None };
        let mut shell = self.fit(&mut machine, needs, &mut facts, host)?;
        let mut gates = machine.gates(needs.fabric);
        if matches!(needs.ports, Ports::Pins { .. }) {
            // An FPGA's flip-flop has one control, which in some families must give its initial value. Behind the
            // synchronisers, each lasts over an edge.
            gates = gates.with_only_initial_controls();
        }
        let about = format!("The module {top}, as gates. Its don't-cares have been given values.");
        let circuit = Circuit::from_graph(&machine.name, &about, &machine.module.interface, &gates)?;
        let checksums = source.paths.iter().map(|path| Ok((path.clone(), text_checksum(&host.read(path)?))));
        let checksums = checksums.collect::<Result<_>>()?;
        let sources = Sources { copies: source.copies(&source_file(self.name())), checksums };
        let filled = Self { files: Vec::new(), top: Some(top.clone()), edition: Some(self.edition()) };
        let origin =
            Origin { facts: Report::of_data(&facts), has_users_names: true, ..Origin::new(&filled, sources) };
        let mut advice = Advice { if_too_large: Some("use fewer inputs or registers"), ..Advice::default() };
        let spec = machine.spec();
        advice.labelled = is_in_chips.then(|| machine.module.labelled());
        if matches!(needs.ports, Ports::Panel { .. }) {
            let states = machine.module.states.clone();
            shell = Shell::Machine(MachineView {
                name: top,
                starts_by_itself,
                states,
                ports,
                releasing_inputs: pads::releasing_inputs(&machine.module),
                open_drains: pads::open_drains(&machine.module),
                spec_showing: Arc::new(move |labels| machine.spec_showing(labels)),
            });
        }
        Ok(Unit { shell, origin, advice, ..Unit::new(self.name(), circuit, spec) })
    }
}

impl Options {
    fn edition(&self) -> Edition {
        self.edition.unwrap_or_default()
    }

    /// Adapts a machine's ports to what the target joins them to, and gives the shell that goes around it.
    fn fit(&self, machine: &mut Machine, needs: Needs, facts: &mut Facts, host: &dyn Host) -> Result<Shell> {
        if needs.fabric == Fabric::Roms {
            machine.order_for_roms(self.edition());
        }
        match needs.ports {
            _ if !machine.module.interface.is_clocked() => {}
            Ports::Address => {
                facts.start = Some(next_state::open(machine, self.edition() == Edition::Present, host))
            }
            Ports::Panel { .. } => machine.make_restartable(false, host),
            Ports::Terminal => {
                machine.lower_controls();
                machine.make_restartable(true, host);
                let spec = machine.spec();
                let enable = machine.add_enable();
                return Console::generic(&machine.name, spec, Some(&enable)).map(Shell::Serial);
            }
            Ports::Pins { .. } if self.edition() == Edition::First => machine.lower_controls(),
            Ports::Pins { .. } => {
                machine.module.start_as_after_reset();
                return Ok(Shell::Stepped(machine.add_enable()));
            }
            Ports::Free | Ports::Core | Ports::Video { .. } => machine.module.start_as_after_reset(),
        }
        Ok(Shell::Generic)
    }
}

/// How many bits of the module's whole table are x, if that is not too large to work out. The user is told if there are any.
fn count_dont_cares(machine: &Machine, host: &dyn Host) -> Option<u64> {
    let module = Module { graph: machine.module.with_closed_pads(), ..machine.module.clone() };
    let (graph, width) = (&module.graph, module.interface.output_bits());
    let unknowns = graph.outputs[width..2 * width].iter().chain(module.next_unknowns());
    let unknowns: Vec<Literal> = unknowns.copied().filter(|&unknown| unknown != Literal::FALSE).collect();
    if unknowns.is_empty() {
        return Some(0);
    }
    let sources = graph.sources().len();
    if sources > MOST_COUNTED_SOURCES {
        host.note("where the Verilog gives x, any value may be built");
        return None;
    }
    let rows = crate::logic::bits::mask(1 << sources.min(6));
    let count = graph
        .opened(&unknowns)
        .columns()
        .iter()
        .flatten()
        .map(|word| u64::from((word & rows).count_ones()))
        .sum();
    if count > 0 {
        let bits = counted(count, ["bit", "bits"]);
        host.note(format!(
            "the Verilog gives x in {bits} of its table. Those are don't-cares; a ROM holds ones there"
        ));
    }
    Some(count)
}
