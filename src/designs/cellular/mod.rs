//! One-dimensional cellular automata, and the games of Urban Larsson that emulate them.

mod blocks;
mod circuit;
pub mod diagram;
pub mod find;
mod future;
pub mod games;
mod judge;
mod kernel;
pub mod patterns;
pub mod rle;
mod row;
mod rule;
mod shell;
mod start;
#[cfg(test)]
mod tests;
mod world;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use future::FARTHEST;
pub use start::Start;
pub use world::Span;

use super::{Design, Purpose, to_json, within};
use crate::error::{Result, require};
use crate::targets::fpga::serial::Shell;
use crate::targets::fpga::{Board, Fit, Io};
use crate::tools::{Report, note};
use crate::verify::Subject;
use crate::verify::terminal::Conversation;
use rule::Rule;
use start::RuleChoice;
use world::Edge;

/// The longest row in software.
const WIDEST_ROW: usize = 1 << 27;
/// The widest array.
const WIDEST: usize = 16_384;
/// The most cell modules in an array.
const MOST_CELLS: usize = 65_536;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    rule: RuleChoice,
    /// Cells in the row, up to 16,384 [default: 64; in a ROM, on a board or on pins, 8]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Beyond the ends of the row [default: wrap]
    #[arg(long, ignore_case = true)]
    edge: Option<Edge>,
    /// Generations in one step [default: 1]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
}

impl super::Options for Options {
    const NAME: &str = "ca";

    fn open(self, purpose: Purpose) -> Result<Box<dyn Design>> {
        let narrow = || {
            note("using --width 8, since each cell needs an address line or pins of its own");
            8
        };
        let roomy = matches!(purpose, Purpose::Verilog | Purpose::Fpga(Io::Serial));
        let width =
            within("--width", self.width.unwrap_or_else(|| if roomy { 64 } else { narrow() }), 1..=WIDEST)?;
        let depth = within("--depth", self.depth.unwrap_or(1), 1..=1024)?;
        require!(
            width * depth <= MOST_CELLS,
            "--width times --depth can be at most {MOST_CELLS}, not {}",
            width * depth
        );
        Ok(Box::new(Array { rule: self.rule.or(None), width, edge: self.edge.unwrap_or_default(), depth }))
    }
}

/// The automaton in hardware.
#[derive(Clone, Copy, Debug)]
struct Array {
    rule: Rule,
    width: usize,
    edge: Edge,
    depth: usize,
}

impl Design for Array {
    fn name(&self) -> &str {
        "ca"
    }

    fn options(&self) -> Value {
        to_json(&Options {
            rule: self.rule.into(),
            width: Some(self.width),
            edge: Some(self.edge),
            depth: Some(self.depth),
        })
    }

    fn machine(&self) -> Result<Subject> {
        Ok(Subject { circuit: circuit::registered(*self)?, judge: judge::registered(*self) })
    }

    fn rom(&self) -> Result<Subject> {
        Ok(Subject { circuit: circuit::step(*self)?, judge: judge::step(*self) })
    }

    fn shell(&self) -> Result<(Shell, Conversation)> {
        let array = *self;
        Ok((
            shell::shell(array, circuit::registered(array)?),
            std::rc::Rc::new(move |terminal, exam| shell::converse(array, terminal, exam)),
        ))
    }

    fn smaller(&self) -> &'static str {
        "choose a smaller --width or --depth"
    }

    fn figures(&self, fit: &Fit, board: &Board, io: Io) -> Report {
        let mut report = Report::default();
        let rate = (self.width * self.depth) as f64 * fit.top_mhz.unwrap_or(0.0) * 1e6;
        report.say(format!("{} cells: {rate:.3e} cell updates per second at the top frequency.", self.width));
        report.set("cells", self.width).set("cell_updates_per_second", rate.round() as u64);
        if self.rule.number().is_some() && self.depth == 1 && io == Io::Serial {
            // One LUT for each cell. The shell's flip-flops take room of their own, and placement needs slack.
            let shell = (fit.luts + fit.flip_flops / 2).saturating_sub(self.width * 3 / 2);
            let room = (board.luts * 95 / 100).saturating_sub(shell);
            let limit =
                if room > WIDEST { format!(", though --width stops at {WIDEST}") } else { String::new() };
            report
                .say(format!("The board has room for about {room} cells{limit}."))
                .set("cells_per_board", room);
        }
        report
    }
}
