//! The user's own truth table.

pub mod circuit;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Design, Form, load_bytes, named_file};
use crate::base::text::{excerpt, readable, users_text};
use crate::base::{Edition, Report, Result, invalid};
use crate::formats::circuit::NamedCircuit;
use crate::formats::table::{self, Choices, NamedTable, Reading, Unlisted, rom_lines};
use crate::formats::{aiger, blif};
use crate::host::Host;
use crate::logic::{Circuit, Graph, Interface, Lut, Port, bits};
use crate::spec::{Behaviour, Hints, Reference, Spec, WrongAnswer};
use crate::targets::{Advice, Fabric, Needs, Origin, Ports, Unit};

/// Sums of products with more gates than this are too long to read.
const MOST_READABLE_GATES: usize = 32;
/// The top module, since `table` is a Verilog keyword.
const TOP: &str = "truth_table";

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// The truth table: CSV with a header row, an Espresso PLA, Logisim or .truth file, or a circuit in AIGER or BLIF
    #[cfg_attr(feature = "cli", arg(value_name = "FILE", num_args = 1, action = clap::ArgAction::Set))]
    #[serde(skip)]
    files: Vec<PathBuf>,
    /// In a CSV file, how many columns are inputs [default: those before an empty or | column]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    inputs: Option<usize>,
    /// How it is written [default: rom; for FPGAs and gates, logic]
    #[cfg_attr(feature = "cli", arg(long))]
    form: Option<Form>,
    /// The outputs at addresses that no row lists [default: off where cells name lines; else it must be said]
    #[cfg_attr(feature = "cli", arg(long, value_name = "WHAT"))]
    unlisted: Option<Unlisted>,
    /// Only a manifest gives this.
    #[cfg_attr(feature = "cli", arg(skip))]
    edition: Option<Edition>,
}

impl Design for Options {
    fn name(&self) -> &str {
        "table"
    }

    fn files(&mut self) -> Option<&mut Vec<PathBuf>> {
        Some(&mut self.files)
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        let path = named_file(&self.files, "the table")?;
        let edition = self.edition.unwrap_or_default();
        let choices = Choices { inputs: self.inputs, unlisted: self.unlisted, edition };
        let (content, sources) =
            load_bytes(host, self.name(), path, |bytes, warnings| Content::read(bytes, choices, warnings))?;
        let mut filled = Self { edition: Some(edition), ..self.clone() };
        let (mut unit, facts) = match content {
            Content::Table(reading) => filled.unit_of_table(reading, needs, host)?,
            Content::Circuit(circuit) => (filled.unit_of_circuit(circuit, needs)?, Facts::default()),
        };
        unit.origin =
            Origin { facts: Report::of_data(&facts), has_users_names: true, ..Origin::new(&filled, sources) };
        unit.advice.if_too_large = Some("try the other --form, or split the table");
        Ok(unit)
    }
}

/// Each of these fills in the options that it has settled.
impl Options {
    fn unit_of_table(&mut self, reading: Reading, needs: Needs, host: &dyn Host) -> Result<(Unit, Facts)> {
        let mut named = reading.named;
        if self.edition == Some(Edition::Present) {
            named = rom_lines::landed(named, needs.ports == Ports::Address);
        }
        let idle: Option<IndexMap<String, u8>> =
            reading.idle.map(|idle| idle.into_iter().map(|(name, is_high)| (name, is_high.into())).collect());
        if let Some(idle) = &idle {
            let levels = idle.iter().map(|(name, level)| format!("{}={level}", readable(name))).join(" ");
            host.note(format!("the lines' idle levels are {levels}"));
        }
        let form = Form::choose(self.form, needs, host);
        (self.form, self.unlisted) = (Some(form), reading.unlisted_as);
        let unit = match unit(self.name(), TOP, named.clone(), form.on(needs.fabric)) {
            // The minimiser makes starts of its own, so it can do without sums of products that would be too long.
            Err(error) if error.is_too_large() && needs.ports == Ports::Core => {
                unit(self.name(), TOP, named, Form::Rom)
            }
            other => other,
        };
        Ok((unit?, Facts { unlisted: reading.unlisted, idle }))
    }

    /// As logic, it keeps the file's own gates. It may then be wider than any table.
    fn unit_of_circuit(&mut self, circuit: NamedCircuit, needs: Needs) -> Result<Unit> {
        let table = circuit.table();
        let form = self.form.unwrap_or(if table.is_err() || needs.fabric == Fabric::Gates {
            Form::Logic
        } else {
            Form::Rom
        });
        self.form = Some(form);
        if form == Form::Rom || needs.fabric == Fabric::Roms && table.is_ok() {
            // Other tools match a circuit's signals by their places, so those move only for the lines of a real ROM.
            let named = if needs.fabric == Fabric::Roms {
                rom_lines::landed(table?, needs.ports == Ports::Address)
            } else {
                table?
            };
            return unit(self.name(), TOP, named, Form::Rom);
        }
        let NamedCircuit { inputs, outputs, graph } = circuit;
        let port = |name: &str, labels: Vec<String>| {
            vec![Port { labels: labels.clone(), ..Port::new(name, labels.len()) }]
        };
        let interface = Interface::clockless(port(circuit::INPUT, inputs), port(circuit::OUTPUT, outputs));
        let about = "The gates of a file. Its first input and its first output are the lowest bits.";
        let gates = graph.to_gates();
        let module = Circuit::from_graph(TOP, about, &interface, &gates)?;
        let spec = match table {
            Ok(named) => spec_of(&interface, named),
            Err(_) => Spec::new(interface, Behaviour::Reference(Arc::new(Reference::exact(gates)))),
        };
        Ok(Unit {
            advice: Advice { cells: Some(graph), ..Advice::default() },
            ..Unit::new(self.name(), module, spec)
        })
    }
}

enum Content {
    Table(Reading),
    Circuit(NamedCircuit),
}

impl Content {
    fn of_text(text: &str, choices: Choices, warnings: &mut Vec<String>) -> Result<Self> {
        Ok(if aiger::is_text(text) {
            Self::Circuit(aiger::read_text(text)?)
        } else if blif::recognise(text) {
            Self::Circuit(blif::read(text, warnings)?)
        } else {
            Self::Table(table::read(text, choices, warnings)?)
        })
    }

    /// The formats are told apart by their content.
    fn read(bytes: &[u8], choices: Choices, warnings: &mut Vec<String>) -> Result<Self> {
        let content = if aiger::is_binary(bytes) {
            Self::Circuit(aiger::read_binary(bytes)?)
        } else {
            Self::of_text(&users_text(bytes)?, choices, warnings)?
        };
        let (Self::Table(Reading { named: NamedTable { inputs, outputs, .. }, .. })
        | Self::Circuit(NamedCircuit { inputs, outputs, .. })) = &content;
        // Two inputs or two outputs with one name could not be told apart at the bench.
        let twice = [inputs, outputs].into_iter().find_map(|names| names.iter().duplicates().next());
        let what = if matches!(content, Self::Table(_)) { "columns" } else { "ports" };
        match twice.filter(|_| choices.edition == Edition::Present) {
            Some(name) => Err(invalid!("two {what} are named {}; rename one", excerpt(name))),
            None => Ok(content),
        }
    }
}

#[derive(Default, Serialize)]
struct Facts {
    /// How many addresses the file says nothing of.
    unlisted: usize,
    /// Each output's level while it is inactive. `None` if the table does not depend on those levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    idle: Option<IndexMap<String, u8>>,
}

fn spec_of(interface: &Interface, named: NamedTable) -> Spec {
    Spec::new(interface.clone(), Behaviour::Table(Arc::new(named.table)))
        .with_hints(ByName(interface.clone()))
}

/// The design `name`, whose top module is `top`.
pub fn unit(name: &str, top: &str, table: NamedTable, form: Form) -> Result<Unit> {
    let circuit = circuit::circuit(top, &table, form)?;
    let spec = spec_of(circuit.interface(), table);
    let is_unreadable = form == Form::Logic
        && spec.interface.input_bits() > Lut::MOST_INPUTS
        && Graph::of(&circuit).nodes().len() > MOST_READABLE_GATES;
    Ok(Unit { advice: Advice { is_unreadable, ..Advice::default() }, ..Unit::new(name, circuit, spec) })
}

/// Tells of a wrong answer by the names of the table's columns.
struct ByName(Interface);

impl Hints for ByName {
    fn explain(&self, wrong: &WrongAnswer) -> Option<String> {
        let inputs = self.0.inputs[0].labels.iter().enumerate().rev();
        let given = inputs
            .map(|(place, name)| {
                format!("{}={}", name.escape_debug(), u8::from(bits::bit(&wrong.input, place)))
            })
            .join(" ");
        let violations = wrong.allowed.first()?.violations(&wrong.output);
        let outputs = self.0.outputs[0]
            .labels
            .iter()
            .enumerate()
            .rev()
            .filter(|&(place, _)| bits::bit(&violations, place));
        let mut complaints = outputs.map(|(place, name)| {
            let got = u8::from(bits::bit(&wrong.output, place));
            format!("{} should be {}, not {got}", name.escape_debug(), 1 - got)
        });
        Some(format!("At address {:#X}, with {given}, {}.", wrong.input[0], complaints.join("; ")))
    }
}
