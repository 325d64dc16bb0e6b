//! `minimize`: the smallest circuit that a search finds, as Verilog, BLIF and AIGER.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::verilog::{RTL, Verilog, read_module};
use super::{Fabric, Folder, Level, Made, Needs, Ports, Target, Unit};
use crate::base::text::grouped;
use crate::base::{Result, invalid};
use crate::electronics::mapped::Mapped;
use crate::formats::{aiger, blif, verilog};
use crate::host::Host;
use crate::logic::chips::Stock;
use crate::logic::{Circuit, Graph, Port};
use crate::minimize::{
    Cost, MOST_GATES, Minimized, OWN_CIRCUIT, Purpose, Request, STEPS_IN_AN_EFFORT, in_cells, minimize,
};
use crate::verify::{Dut, require_right_to_build};

const USUAL_EFFORT: u32 = 200;

/// What is counted.
#[derive(Clone, Copy, Default, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Measure {
    /// Two-input ANDs, with inversion free
    And,
    /// Two-input gates of any kind, with inversion free
    #[default]
    Gate,
    /// An FPGA's four-input lookup tables
    Lut4,
    /// 74HCT packages
    Chips,
}

impl Measure {
    fn cost(self) -> Cost {
        match self {
            Self::And => Cost::And,
            Self::Gate => Cost::Gate,
            Self::Lut4 => Cost::Lut4,
            Self::Chips => Cost::chips(),
        }
    }

    /// The size of a graph that is made of the cells that it counts.
    fn of(self, graph: &Graph) -> Result<usize> {
        match self {
            Self::Chips => Mapped::of_gates(graph).count(Stock::ALL),
            _ => {
                Ok(graph.cone(&graph.outputs).ones().filter(|&node| !graph.operands(node).is_empty()).count())
            }
        }
    }
}

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Minimize {
    /// What is counted [default: gate]
    #[cfg_attr(feature = "cli", arg(long))]
    cost: Option<Measure>,
    /// How long to search, in about tenths of a second; Ctrl-C keeps the best so far [default: 200]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    effort: Option<u32>,
    /// Another seed makes another search [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    seed: Option<u64>,
    /// After the search, spend as much effort again on proving that no circuit is smaller
    #[cfg_attr(feature = "cli", arg(long))]
    exact: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    cost: Measure,
    effort: u32,
    seed: u64,
    #[serde(default)]
    exact: bool,
}

/// For the option of the other targets that minimise on their way.
pub const EFFORT_HELP: &str =
    "How long to search for smaller logic, in about tenths of a second; 0 for not at all [default: 20]";

/// A unit's circuit in fewer cells, and checked; `None` if it is too large to work on. `own` is its logic as it is.
fn minimized(host: &dyn Host, unit: &Unit, own: &Graph, request: Request) -> Result<Option<Minimized>> {
    let Some(mut found) = minimize(&unit.spec, own, request, host) else { return Ok(None) };
    if own.has_controls() {
        found.graph = own.with_logic(&found.graph);
    }
    require_right_to_build(&unit.spec, &found.graph)?;
    Ok(Some(found))
}

/// The same in LUTs, for Verilog or a bitstream. Unless an `effort` is given, a large circuit is left to Yosys, which then does better.
pub fn in_luts(host: &dyn Host, unit: &Unit, own: &Graph, effort: Option<u32>) -> Result<Option<Graph>> {
    const MOST_INPUTS: usize = 16;
    const MOST_NODES: usize = 4000;
    let is_wanted = effort.is_some() || own.sources().len() <= MOST_INPUTS && own.nodes().len() <= MOST_NODES;
    Request::on_the_way(Cost::Lut4, effort)
        .filter(|_| is_wanted && !unit.spec.interface.has_pads())
        .map_or(Ok(None), |request| Ok(minimized(host, unit, own, request)?.map(|found| found.graph)))
}

/// A graph as a module that can stand in for a unit's own.
pub fn module_of(unit: &Unit, graph: &Graph) -> Result<Circuit> {
    const CAVEAT: &str = "The gates were found by a search and have no meaning one by one.";
    let circuit = &unit.circuit;
    let about = circuit.about().lines().chain([CAVEAT]).unique().join("\n");
    Circuit::from_graph(circuit.name(), &about, circuit.interface(), graph)
}

#[derive(Serialize)]
pub struct Summary {
    top: String,
    cost: Measure,
    size: usize,
    /// The size of the design's own circuit.
    start: usize,
    /// What the search made the smallest circuit from, in words.
    origin: String,
    /// The most cells between an input and an output.
    depth: usize,
    lower_bound: usize,
    optimal: bool,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { top, origin, depth, .. } = self;
        let what = match self.cost {
            Measure::And => "two-input ANDs",
            Measure::Gate => "two-input gates",
            Measure::Lut4 => "LUT4s",
            Measure::Chips => "74HCT chips",
        };
        writeln!(out, "The size of the module {top}, in {what}: {}.", grouped(self.size))?;
        writeln!(
            out,
            "It was {} before. It was found from {origin}, and its depth is {depth}.",
            grouped(self.start)
        )?;
        if self.optimal {
            writeln!(out, "It is proved that no circuit is smaller.")
        } else {
            writeln!(
                out,
                "No circuit is smaller than {}; a smaller one than this may exist.",
                grouped(self.lower_bound)
            )
        }
    }
}

fn depth_of(graph: &Graph) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for node in 0..graph.nodes().len() {
        depths.push(graph.operands(node).iter().map(|operand| depths[operand.node()] + 1).max().unwrap_or(0));
    }
    graph.outputs.iter().map(|output| depths[output.node()]).max().unwrap_or(0)
}

impl Target for Minimize {
    const VERB: &str = "minimize";
    const ABOUT: &str = "Search for the smallest circuit, and write it as Verilog, BLIF and AIGER";
    const LEVELS: &[Level] = &[RTL];
    const NEEDS: Needs = Needs { fabric: Fabric::Gates, ports: Ports::Core };
    const TAKES_CLOCK: bool = false;

    type Record = Record;
    type Summary = Summary;

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let interface = unit.circuit.interface();
        let record = Record {
            cost: self.cost.unwrap_or_default(),
            effort: self.effort.unwrap_or(USUAL_EFFORT),
            seed: self.seed.unwrap_or(1),
            exact: self.exact,
        };
        let Record { cost, effort, seed, exact } = record;
        let steps = u64::from(effort) * STEPS_IN_AN_EFFORT;
        let purpose = if exact { Purpose::Proof { steps } } else { Purpose::Smallest };
        let own = unit.advice.cells.clone().unwrap_or_else(|| Graph::of(&unit.circuit));
        let found = minimized(host, unit, &own, Request { cost: cost.cost(), steps, seed, purpose })?;
        let Minimized { mut graph, mut origin, lower_bound } = found.ok_or_else(|| {
            invalid!(
                "this has over {} gates, which is the limit; {}",
                grouped(MOST_GATES),
                unit.if_too_large()
            )
        })?;
        let own = in_cells(&own, cost.cost());
        let (mut size, start) = (cost.of(&graph)?, cost.of(&own)?);
        // The search does not know of parity chips and buffers, which are added when gates are packed.
        if start < size {
            require_right_to_build(&unit.spec, &own)?;
            (graph, size, origin) = (own, start, OWN_CIRCUIT.into());
        }
        assert!(lower_bound <= size, "a lower bound of {lower_bound} cannot hold beside a circuit of {size}");
        let top = unit.circuit.name();
        let names = Port::bits(&interface.ports()).map(|(port, index)| port.bit_name(index)).collect_vec();
        let files = [
            ("v", verilog::file([&module_of(unit, &graph)?])?.into()),
            ("blif", blif::write(top, &graph, &names).into()),
            ("aig", aiger::write(&graph, &names)),
        ];
        let files = files.map(|(ending, bytes)| (format!("{}.{ending}", unit.name), bytes));
        Ok(Made::new(
            files.into(),
            record,
            Summary {
                top: top.into(),
                cost,
                size,
                start,
                origin,
                depth: depth_of(&graph),
                lower_bound,
                optimal: size == lower_bound,
            },
            format!("minimize-{cost}"),
        ))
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

    fn judges(level: Level, design: &str, file: &str) -> bool {
        Verilog::judges(level, design, file)
    }
}
