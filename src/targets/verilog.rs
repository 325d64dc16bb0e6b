//! `build`: Verilog, with a testbench that needs nothing of ours.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::minimize::{EFFORT_HELP, in_luts, module_of};
use super::{Folder, Level, Made, Target, Unit};
use crate::base::Result;
use crate::base::text::grouped;
use crate::formats::verilog::{self, testbench};
use crate::host::source::Source;
use crate::host::{Host, Model};
use crate::logic::Graph;
use crate::verify::{Dut, Form, trials};

pub const RTL: Level = Level { name: "rtl", about: "The Verilog" };

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Verilog {
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help = EFFORT_HELP))]
    pub effort: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {}

#[derive(Serialize, Display)]
#[display("The module {top}, and a testbench of {} vectors.", grouped(*vectors))]
pub struct Summary {
    top: String,
    #[serde(skip)]
    vectors: usize,
}

impl Target for Verilog {
    const VERB: &str = "build";
    const ABOUT: &str = "Write Verilog and a self-checking testbench";
    const LEVELS: &[Level] = &[RTL];
    const TAKES_PADS: bool = true;

    type Record = Record;
    type Summary = Summary;

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let top = unit.circuit.name();
        let own = Graph::of(&unit.circuit);
        let found = if unit.advice.is_unreadable || self.effort.is_some() {
            in_luts(host, unit, &own, self.effort)?
        } else {
            None
        };
        let circuit =
            found.as_ref().map_or_else(|| Ok(unit.circuit.clone()), |graph| module_of(unit, graph))?;
        let trials = trials(&unit.spec, found.as_ref().unwrap_or(&own))?;
        let files = [
            (format!("{}.v", unit.name), verilog::file([&circuit])?.into()),
            (format!("{}_tb.v", unit.name), testbench::text(top, &unit.spec.interface, &trials)?.into()),
        ];
        Ok(Made::new(files.into(), Record {}, Summary { top: top.into(), vectors: trials.len() }, "verilog"))
    }

    fn read_back(
        host: &dyn Host,
        _record: &Record,
        folder: &Folder,
        unit: &Unit,
        _level: Level,
    ) -> Result<Dut> {
        read_module(host, folder, unit)
    }

    fn judges(_level: Level, design: &str, file: &str) -> bool {
        file == format!("{design}.v")
    }
}

/// The unit's own module, from its file in a folder.
pub fn read_module(host: &dyn Host, folder: &Folder, unit: &Unit) -> Result<Dut> {
    Ok(module_under_test(folder.verilog(host, &format!("{}.v", unit.name))?, unit.circuit.name(), unit))
}

/// The module `top` of anyone's Verilog, to be held to a unit's specification.
pub fn module_under_test(source: Source, top: &str, unit: &Unit) -> Dut {
    Dut::new(Form::Verilog(Box::new(Model::new(source, top, &unit.spec.interface))), unit.task())
}
