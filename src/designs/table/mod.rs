//! The user's own truth table.

pub mod circuit;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Design, Form, load, named_file};
use crate::base::text::{excerpt, readable};
use crate::base::{Edition, Report, Result, invalid};
use crate::formats::table::{self, Choices, NamedTable, Unlisted, rom_lines};
use crate::host::Host;
use crate::logic::{Graph, Interface, Lut, bits};
use crate::spec::{Behaviour, Hints, Spec, WrongAnswer};
use crate::targets::{Advice, Needs, Origin, Ports, Unit};

/// Sums of products with more gates than this are too long to read.
const MOST_READABLE_GATES: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// The truth table: CSV with a header row, or an Espresso PLA, Logisim or .truth file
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
            load(host, self.name(), path, |text, warnings| table::read(text, choices, warnings))?;
        let mut named = content.named;
        if edition == Edition::Present {
            require_distinct(&named).map_err(|error| error.at(path.display()))?;
            named = rom_lines::landed(named, needs.ports == Ports::Address);
        }
        let idle: Option<IndexMap<String, u8>> =
            content.idle.map(|idle| idle.into_iter().map(|(name, is_high)| (name, is_high.into())).collect());
        if let Some(idle) = &idle {
            let levels = idle.iter().map(|(name, level)| format!("{}={level}", readable(name))).join(" ");
            host.note(format!("the lines' idle levels are {levels}"));
        }
        let form = Form::choose(self.form, needs, host);
        // `table` is a Verilog keyword.
        let mut unit = unit(self.name(), "truth_table", named, form.on(needs.fabric))?;
        let filled =
            Self { form: Some(form), unlisted: content.unlisted_as, edition: Some(edition), ..self.clone() };
        let facts = Report::of_data(&Facts { unlisted: content.unlisted, idle });
        unit.origin = Origin { facts, has_users_names: true, ..Origin::new(&filled, sources) };
        unit.advice.if_too_large = Some("try the other --form, or split the table");
        Ok(unit)
    }
}

#[derive(Serialize)]
struct Facts {
    /// How many addresses the file says nothing of.
    unlisted: usize,
    /// Each output's level while it is inactive, if the table depends on those.
    #[serde(skip_serializing_if = "Option::is_none")]
    idle: Option<IndexMap<String, u8>>,
}

/// Two inputs or two outputs with one name could not be told apart at the bench.
fn require_distinct(named: &NamedTable) -> Result<()> {
    let twice =
        [&named.inputs, &named.outputs].into_iter().find_map(|names| names.iter().duplicates().next());
    twice.map_or(Ok(()), |name| Err(invalid!("two columns are named {}; rename one", excerpt(name))))
}

/// The design `name`, whose top module is `top`.
pub fn unit(name: &str, top: &str, table: NamedTable, form: Form) -> Result<Unit> {
    let circuit = circuit::circuit(top, &table, form)?;
    let interface = circuit.interface().clone();
    let spec = Spec::new(interface.clone(), Behaviour::Table(Arc::new(table.table)));
    let is_unreadable = form == Form::Logic
        && interface.input_bits() > Lut::MOST_INPUTS
        && Graph::of(&circuit).nodes().len() > MOST_READABLE_GATES;
    Ok(Unit {
        advice: Advice { is_unreadable, ..Advice::default() },
        ..Unit::new(name, circuit, spec.with_hints(ByName(interface)))
    })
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
