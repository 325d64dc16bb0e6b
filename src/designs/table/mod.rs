//! The user's own truth table.

mod circuit;
mod pla;
mod sheet;
#[cfg(test)]
mod tests;
mod truth;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use truth::{Entry, Truth, check_size, numbered};

use super::{Design, Form, Purpose, to_json};
use crate::error::{Result, bad, require};
use crate::targets::rom::{Layout, Placement, read};
use crate::tools::Report;
use crate::tools::text::read_text;
use crate::verify::Subject;
use crate::verify::audit::Audit;
use truth::Outputs;

/// A PLA or a CSV file, told apart by its content.
pub fn parse(text: &str, inputs: Option<usize>) -> Result<Truth> {
    if pla::recognise(text) { pla::read(text) } else { sheet::read(text, inputs) }
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct File {
    /// The truth table: an Espresso PLA file, or CSV with a header row
    #[serde(skip)]
    file: Option<PathBuf>,
    /// In a CSV file, how many columns are inputs [default: those before an empty or | column]
    #[arg(long, value_name = "N")]
    inputs: Option<usize>,
}

impl File {
    fn load(&self) -> Result<(Truth, String)> {
        let path = self.file.as_deref().ok_or_else(|| bad!("name the table's FILE after the verb"))?;
        let text = read_text(path)?;
        Ok((parse(&text, self.inputs).map_err(|error| error.at(path.display()))?, text))
    }

    /// Judges the dump of one chip: number `index`, or else the one that it is most like.
    pub fn audit(&self, dump: &Path, index: Option<usize>, mut placement: Placement) -> Result<Report> {
        let (truth, _) = self.load()?;
        let chips = truth.outputs.len().div_ceil(8);
        require!(
            index.is_none_or(|index| index < chips),
            "--index must be below {chips}, the number of chips that the table needs"
        );
        let image = read::image(dump, placement.chip.as_deref(), truth.inputs.len())?;
        placement.chip = Some(image.chip.name.into());
        let layout = Layout::new(&placement, truth.inputs.len())?;
        let wrong = |chip: usize, address: usize, byte: u8| {
            truth.rows[address].violated(Outputs::from(byte) << (8 * chip)) & 0xFF << (8 * chip)
        };
        // Per output, since a last chip may hold only one and be right half the time by chance.
        let unlikeness = |&chip: &usize| {
            let bytes = image
                .bytes
                .iter()
                .enumerate()
                .map(|(at, &byte)| wrong(chip, layout.address(at), layout.data(byte)));
            bytes.map(|wrong| wrong.count_ones() as usize).sum::<usize>() * 840
                / (truth.outputs.len() - 8 * chip).min(8)
        };
        let named = dump
            .file_stem()
            .and_then(|stem| stem.to_str()?.strip_prefix("table-")?.parse().ok())
            .filter(|&chip| chip < chips);
        let chip = index.or(named).or_else(|| (0..chips).min_by_key(unlikeness)).unwrap_or(0);
        let mut report = Report::default();
        if chips > 1 {
            report.say(format!("Judged as chip {chip} of 0 to {}; --index chooses another.", chips - 1));
        }
        let audit = Audit {
            image: &image,
            layout: &layout,
            allowed: &|address, byte| wrong(chip, address, byte) == 0,
        };
        report.set("index", chip).append(
            audit.report(|_| false, |address, byte| truth.complaint(address, wrong(chip, address, byte))),
        );
        Ok(report)
    }
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    file: File,
    /// How the table is written [default: rom; for FPGAs and gates, logic]
    #[arg(long, ignore_case = true)]
    form: Option<Form>,
}

impl super::Options for Options {
    const NAME: &str = "table";

    fn open(mut self, purpose: Purpose) -> Result<Box<dyn Design>> {
        let ((truth, source), form) = (self.file.load()?, Form::choose(self.form, purpose));
        self.form = Some(form);
        Ok(Box::new(Lookup { truth: Rc::new(truth), form, options: to_json(&self), source }))
    }

    fn file(&mut self) -> Option<&mut Option<PathBuf>> {
        Some(&mut self.file.file)
    }
}

/// The module `name`, and a judge that holds it to the table.
pub fn subject(name: &str, truth: Rc<Truth>, form: Form) -> Result<Subject> {
    Ok(Subject::new(circuit::circuit(name, &truth, form)?, move |exam| {
        let inputs = exam.sweep();
        exam.check(&inputs, |input, output| {
            let value =
                output.iter().rev().fold(0, |value: Outputs, &word| value << 64 | Outputs::from(word));
            let wrong = truth.rows[input[0] as usize].violated(value);
            (wrong != 0).then(|| {
                format!("At address {:#X}, {}.", input[0], truth.complaint(input[0] as usize, wrong))
            })
        })
    }))
}

struct Lookup {
    truth: Rc<Truth>,
    form: Form,
    options: Value,
    source: String,
}

impl Design for Lookup {
    fn name(&self) -> &str {
        "table"
    }

    fn options(&self) -> Value {
        self.options.clone()
    }

    fn source(&self) -> Option<&str> {
        Some(&self.source)
    }

    /// `table` is a Verilog keyword.
    fn machine(&self) -> Result<Subject> {
        subject("truth_table", self.truth.clone(), self.form)
    }

    fn smaller(&self) -> &'static str {
        "try the other --form, or split the table"
    }
}
