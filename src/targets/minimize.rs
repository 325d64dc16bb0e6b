//! `minimize`: the smallest circuit that a search finds, as Verilog, BLIF and AIGER.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::verilog::{RTL, Verilog, module_under_test};
use super::{Fabric, Folder, Level, Made, Needs, Ports, Target, Unit};
use crate::base::settings::{Choice, Setting, Settings};
use crate::base::text::grouped;
use crate::base::{Report, Result, invalid, require};
use crate::electronics::gates;
use crate::formats::{aiger, blif, verilog};
use crate::host::Host;
use crate::logic::{Circuit, Graph, Port};
use crate::minimize::{Cost, MOST_GATES, Request, STEPS_IN_AN_EFFORT, minimize};
use crate::verify::{Dut, require_right_to_build};

const USUAL_EFFORT: u32 = 120;
const NEEDS: Needs = Needs { fabric: Fabric::Gates, ports: Ports::Core };

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Minimize {
    cost: Cost,
    effort: Option<u32>,
    seed: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    cost: Cost,
    effort: u32,
    seed: u64,
}

/// The option of the other targets that minimise on their way.
pub fn effort_setting() -> Setting {
    Setting::of::<u32>(
        "effort",
        "N",
        "How long to search for smaller logic, in about tenths of a second; 0 for not at all [default: 20]",
    )
}

/// A unit's circuit in fewer cells, and checked; `None` if it is too large to work on. `own` is its logic as it is.
pub fn minimized(host: &dyn Host, unit: &Unit, own: &Graph, request: Request) -> Result<Option<Graph>> {
    let mut found = minimize(&unit.spec, own, request, host);
    if own.has_controls() {
        found = found.map(|logic| own.with_logic(&logic));
    }
    found.iter().try_for_each(|graph| require_right_to_build(&unit.spec, graph))?;
    Ok(found)
}

/// The same in LUTs, for Verilog or a bitstream. Unless an `effort` is given, a large circuit is left to Yosys, which then does better.
pub fn in_luts(host: &dyn Host, unit: &Unit, own: &Graph, effort: Option<u32>) -> Result<Option<Graph>> {
    const MOST_INPUTS: usize = 16;
    const MOST_NODES: usize = 4000;
    let is_wanted = effort.is_some() || own.sources().len() <= MOST_INPUTS && own.nodes().len() <= MOST_NODES;
    Request::on_the_way(Cost::Lut4, effort)
        .filter(|_| is_wanted)
        .map_or(Ok(None), |request| minimized(host, unit, own, request))
}

/// A graph as a module that can stand in for a unit's own.
pub fn module_of(unit: &Unit, graph: &Graph) -> Result<Circuit> {
    const CAVEAT: &str = "The gates were found by a search and have no meaning one by one.";
    let circuit = &unit.circuit;
    let about = circuit.about().lines().chain([CAVEAT]).unique().join("\n");
    Circuit::from_graph(circuit.name(), &about, circuit.interface(), graph)
}

impl Settings for Minimize {
    fn settings() -> Vec<Setting> {
        vec![
            Setting::choice::<Cost>("cost", "COST", "What is counted [default: gate]"),
            Setting::of::<u32>(
                "effort",
                "N",
                "How long to search, in about tenths of a second; Ctrl-C keeps the best so far [default: 120]",
            ),
            Setting::of::<u64>("seed", "N", "Another seed makes another search [default: 1]"),
        ]
    }
}

impl Target for Minimize {
    const VERB: &str = "minimize";
    const ABOUT: &str = "Search for the smallest circuit, and write it as Verilog, BLIF and AIGER";
    const LEVELS: &[Level] = &[RTL];
    const TAKES_CLOCK: bool = false;

    type Record = Record;

    fn needs(&self, host: &dyn Host) -> Result<Needs> {
        Ok(NEEDS)
    }

    fn make(&self, host: &dyn Host, unit: &Unit, report: &mut Report) -> Result<Made<Record>> {
        let interface = unit.circuit.interface();
        require!(
            !interface.is_clocked(),
            "minimize is for clockless designs; for this one, give --effort to build, wiring, pcb or fpga"
        );
        let record = Record {
            cost: self.cost,
            effort: self.effort.unwrap_or(USUAL_EFFORT),
            seed: self.seed.unwrap_or(1),
        };
        let Record { cost, effort, seed } = record;
        let request = Request { cost, steps: u64::from(effort) * STEPS_IN_AN_EFFORT, seed, keeps_best: true };
        let graph = minimized(host, unit, &Graph::of(&unit.circuit), request)?.ok_or_else(|| {
            invalid!("this has over {} gates, which is the limit; {}", grouped(MOST_GATES), unit.smaller())
        })?;
        let size = match cost {
            Cost::Chips => gates::count_chips(&graph)?,
            _ => graph.cone(&graph.outputs).ones().filter(|&node| !graph.operands(node).is_empty()).count(),
        };
        let what = match cost {
            Cost::And => "two-input ANDs",
            Cost::Gate => "two-input gates",
            Cost::Lut4 => "LUT4s",
            Cost::Chips => "74HCT chips",
        };
        let top = unit.circuit.name();
        report
            .say(format!("The size of the module {top}, in {what}: {}.", grouped(size)))
            .set("top", top)
            .set("cost", cost)
            .set("size", size);
        let names = Port::bits(&interface.ports()).map(|(port, index)| port.bit_name(index)).collect_vec();
        let files = [
            ("v", verilog::file([&module_of(unit, &graph)?])?.into()),
            ("blif", blif::write(top, &graph, &names).into()),
            ("aig", aiger::write(&graph, &names)),
        ];
        let files = files.map(|(ending, bytes)| (format!("{}.{ending}", unit.name), bytes));
        Ok(Made::new(files.into(), record, format!("minimize-{}", cost.word())))
    }

    fn agrees(&self, host: &dyn Host, _record: &Record) -> Result<bool> {
        Ok(true)
    }

    fn needed(_record: &Record) -> Needs {
        NEEDS
    }

    fn read_back(
        host: &dyn Host,
        _record: &Record,
        folder: &Folder,
        unit: &Unit,
        _level: Level,
    ) -> Result<Dut> {
        Ok(module_under_test(folder.verilog(host, &format!("{}.v", unit.name))?, unit.circuit.name(), unit))
    }

    fn judges(level: Level, design: &str, file: &str) -> bool {
        Verilog::judges(level, design, file)
    }
}
