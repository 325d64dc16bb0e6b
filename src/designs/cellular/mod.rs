//! One-dimensional cellular automata as arrays of cells.

pub mod circuit;
mod shell;
mod spec;
#[cfg(test)]
mod tests;
mod video;

use serde::{Deserialize, Serialize};

use super::Design;
use super::array::CellRegister;
use crate::base::{Result, require, within};
use crate::host::Host;
use crate::shells::Shell;
use crate::solvers::cellular::{Edge, Larsson, Row, Rule, advance};
use crate::targets::{Needs, Origin, Ports, Sources, Throughput, Unit};
use video::FirstRow;

/// The widest array.
const WIDEST: usize = 16_384;
const DEEPEST: usize = 1024;
/// The most cell modules in an array.
const MOST_CELLS: usize = 65_536;

/// Which rule runs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct RuleOptions {
    /// Wolfram's elementary rule, 0 to 255 [default: 110]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NUMBER"))]
    rule: Option<u8>,
    /// Larsson's automaton; 0,0 is rule 60, and 1,0 is rule 124, the mirror image of rule 110
    #[cfg_attr(feature = "cli", arg(long, value_name = "γ,Γ"))]
    larsson: Option<Larsson>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    rule: RuleOptions,
    /// Cells in the row, up to 16,384 [default: 64; in a ROM, on a board or on pins, 8; on a monitor, as many as fit]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    width: Option<usize>,
    /// Beyond the ends of the row [default: wrap]
    #[cfg_attr(feature = "cli", arg(long))]
    edge: Option<Edge>,
    /// Generations in one step [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    depth: Option<usize>,
    /// The first row on a monitor: BITS, L|C|R, or names such as F [default: one live cell]
    #[cfg_attr(feature = "cli", arg(long, value_name = "BITS"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    init: Option<String>,
}

/// The automaton in hardware.
#[derive(Clone, Copy, Debug)]
pub struct Array {
    rule: Rule,
    width: usize,
    edge: Edge,
    /// Generations in one step.
    depth: usize,
}

impl RuleOptions {
    /// The rule that was given, or else `otherwise`, or else rule 110.
    pub fn choose(self, otherwise: Option<Rule>) -> Result<Rule> {
        require!(
            self.rule.is_none() || self.larsson.is_none(),
            "--rule cannot be used with --larsson; give one of them"
        );
        let given = self.larsson.map(Rule::Larsson).or(self.rule.map(Rule::Elementary));
        Ok(given.or(otherwise).unwrap_or(Rule::Elementary(110)))
    }
}

impl From<Rule> for RuleOptions {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Elementary(number) => Self { rule: Some(number), larsson: None },
            Rule::Larsson(larsson) => Self { rule: None, larsson: Some(larsson) },
        }
    }
}

/// Tells of the one trap in Larsson's numbering, if a rule falls into it.
pub fn note_mirror(host: &dyn Host, rule: Rule) {
    if matches!(rule, Rule::Larsson(_)) && rule.is_mirrored() {
        host.note("Larsson's (1,0) is Wolfram's rule 124, the mirror image of rule 110; named patterns are reversed to suit");
    }
}

impl Options {
    fn array(&self, usual_width: usize) -> Result<Array> {
        let width = within("--width", self.width.unwrap_or(usual_width), 1..=WIDEST)?;
        let depth = within("--depth", self.depth.unwrap_or(1), 1..=DEEPEST)?;
        require!(
            width * depth <= MOST_CELLS,
            "--width times --depth can be at most {MOST_CELLS}, not {}",
            width * depth
        );
        Ok(Array { rule: self.rule.choose(None)?, width, edge: self.edge.unwrap_or_default(), depth })
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        "ca"
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        let dots = if let Ports::Video { dots } = needs.ports { Some(dots) } else { None };
        require!(
            self.init.is_none() || dots.is_some(),
            "--init sets the first row of a picture; use it with fpga --io video or hdmi"
        );
        let first_row = FirstRow::parse(self.init.as_deref(), self.rule.choose(None)?)?;
        let is_roomy = matches!(needs.ports, Ports::Free | Ports::Terminal | Ports::Video { .. });
        let usual_width = dots.map_or(if is_roomy { 64 } else { 8 }, |dots| first_row.usual_width(dots));
        let array @ Array { rule, width, edge, depth } = self.array(usual_width)?;
        let mut unit = match needs.ports {
            Ports::Address => Unit::new(self.name(), circuit::step(array)?, spec::step(array)),
            _ => Unit::new(self.name(), circuit::registered(array)?, spec::registered(array)),
        };
        if !is_roomy && self.width.is_none() {
            host.note("using --width 8, since each cell needs an address line or pins of its own");
        }
        note_mirror(host, rule);
        unit.shell = match needs.ports {
            Ports::Terminal => Shell::Serial(shell::shell(array)),
            Ports::Video { dots } => Shell::Video(video::screen(array, &first_row, dots)?),
            _ => Shell::Stepped("step_i".into()),
        };
        let filled = Self {
            rule: rule.into(),
            width: Some(width),
            edge: Some(edge),
            depth: Some(depth),
            init: self.init.clone(),
        };
        unit.origin = Origin::new(&filled, Sources::default());
        unit.advice.if_too_large = Some("choose a smaller --width or --depth");
        let one_lut_a_cell = rule.number().is_some() && depth == 1;
        unit.advice.throughput = Some(Throughput {
            cells: width,
            updates: width * depth,
            widest: one_lut_a_cell.then_some(WIDEST),
        });
        Ok(unit)
    }
}

impl Array {
    fn register(self) -> CellRegister {
        CellRegister { stem: "row", width: self.width, start: Row::from_words(Vec::new(), self.width) }
    }

    /// A row after some of the array's steps, by the software automaton.
    fn after(self, row: &Row, steps: u64) -> Row {
        advance(self.rule, row, self.edge, steps * self.depth as u64)
    }
}
