//! The take-away game and the triangle game.

mod circuit;
mod judge;
mod rules;
#[cfg(test)]
mod tests;
mod theorem;
mod verbs;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use rules::{Game, Kind};

use super::patterns;
use super::rule::{Larsson, Rule};
use super::start::announce;
use super::world::Line;
use crate::designs::{Design, Purpose, to_json, within};
use crate::error::Result;
use crate::targets::fpga::Io;
use crate::tools::note;
use crate::verify::Subject;

/// Every token is black. With the parameters 0,0 this is the game of Pascal's triangle.
const ALL_BLACK: &str = "0||1";

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Setting {
    /// The game's parameters; 0,0 emulates rule 60, and 1,0 the mirror image of rule 110 [default: 0,0]
    #[arg(long, value_name = "γ,Γ")]
    larsson: Option<Larsson>,
    /// The colouring, in which 1 is black, or a glider's name [default: 0||1; in a circuit, an input]
    #[arg(long, value_name = "L|C|R")]
    init: Option<String>,
}

impl Setting {
    pub fn game(&self, kind: Kind) -> Result<Game> {
        let (larsson, text) =
            (announce(self.larsson.unwrap_or_default()), self.init.as_deref().unwrap_or(ALL_BLACK));
        let line = match patterns::line(text, Rule::Larsson(larsson))? {
            Some(line) => line,
            None => Line::on_zeros(patterns::bits(text, Rule::Larsson(larsson))?),
        };
        Ok(Game { kind, larsson, line })
    }
}

/// The options of the take-away player, or with `TRIANGLE` of the triangle player.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Options<const TRIANGLE: bool> {
    #[command(flatten)]
    #[serde(flatten)]
    setting: Setting,
    /// The most tokens, or the largest x; up to 127 [default: 10; on pins, 7]
    #[arg(long, value_name = "N")]
    max_x: Option<usize>,
    /// The most matches, or the largest y and h; up to 31 [default: 7]
    #[arg(long, value_name = "N")]
    max_y: Option<usize>,
}

impl<const TRIANGLE: bool> Options<TRIANGLE> {
    pub const KIND: Kind = if TRIANGLE { Kind::Triangle } else { Kind::Takeaway };
}

impl<const TRIANGLE: bool> crate::designs::Options for Options<TRIANGLE> {
    const NAME: &str = Self::KIND.name();

    fn open(mut self, purpose: Purpose) -> Result<Box<dyn Design>> {
        let on_pins = purpose == Purpose::Fpga(Io::Pins);
        if self.setting.init.is_none() && (purpose.burns() || on_pins) {
            note(format_args!(
                "using --init '{ALL_BLACK}', since a colouring that is an input needs many more pins"
            ));
            self.setting.init = Some(ALL_BLACK.into());
        }
        let cells = within("--max-x", *self.max_x.get_or_insert(if on_pins { 7 } else { 10 }), 1..=127)?;
        let rows = within("--max-y", *self.max_y.get_or_insert(7), 1..=31)?;
        let Game { kind, larsson, line } = self.setting.game(Self::KIND)?;
        self.setting.larsson = Some(larsson);
        Ok(Box::new(Player {
            kind,
            larsson,
            line: self.setting.init.as_ref().map(|_| line),
            cells,
            rows,
            options: to_json(&self),
        }))
    }
}

/// A game in hardware.
#[derive(Clone)]
struct Player {
    kind: Kind,
    larsson: Larsson,
    /// `None` if the colouring is an input.
    line: Option<Line>,
    cells: usize,
    rows: usize,
    options: Value,
}

impl Design for Player {
    fn name(&self) -> &str {
        self.kind.name()
    }

    fn options(&self) -> Value {
        self.options.clone()
    }

    fn machine(&self) -> Result<Subject> {
        Ok(Subject { circuit: circuit::player(self)?, judge: judge::judge(self.clone()) })
    }

    fn smaller(&self) -> &'static str {
        "choose a smaller --max-x or --max-y, or fix the colouring with --init"
    }
}
