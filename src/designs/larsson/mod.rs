//! Perfect, clockless players of Larsson's take-away game and triangle game.

mod circuit;
mod monitor;
mod spec;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::Design;
use super::cellular::note_mirror;
use crate::base::{Result, within};
use crate::host::Host;
use crate::solvers::cellular::{Larsson, Line, Rule, patterns};
use crate::solvers::larsson::{Game, Kind, Variant};
use crate::targets::{Fabric, Needs, Origin, Ports, Sources, Unit};

/// Every token is black. With the parameters 0,0 this is the game of Pascal's triangle.
const ALL_BLACK: &str = "0||1";

pub type Takeaway = Options<false>;
pub type Triangle = Options<true>;

/// Which game of the family it is.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct GameOptions {
    /// The game's parameters; 0,0 emulates rule 60, and 1,0 the mirror image of rule 110 [default: 0,0; for trace and locate, 1,0]
    #[cfg_attr(feature = "cli", arg(long, value_name = "γ,Γ"))]
    pub larsson: Option<Larsson>,
    /// The colouring, in which 1 is black, or a glider's name [default: 0||1; for trace and locate, F; in a circuit, an input]
    #[cfg_attr(feature = "cli", arg(long, value_name = "L|C|R"))]
    pub init: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options<const TRIANGLE: bool> {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    game: GameOptions,
    /// The most tokens, or the largest x; up to 127 [default: 10; on pins, 7]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    max_x: Option<usize>,
    /// The most matches, or the largest y and h; up to 31 [default: 7]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    max_y: Option<usize>,
}

/// A game in hardware.
#[derive(Clone)]
struct Player {
    variant: Variant,
    /// `None` if the colouring is an input.
    line: Option<Line>,
    most_x: usize,
    most_y: usize,
}

impl GameOptions {
    /// With the game of rule 110 and its F glider as the defaults.
    pub fn over_glider(self) -> Self {
        Self {
            larsson: self.larsson.or(Some(Larsson { ahead: 1, behind: 0 })),
            init: self.init.or_else(|| Some("F".into())),
        }
    }

    pub fn game(&self, kind: Kind) -> Result<Game> {
        let larsson = self.larsson.unwrap_or_default();
        let line = patterns::colouring(self.init.as_deref().unwrap_or(ALL_BLACK), Rule::Larsson(larsson))?;
        Ok(Game { variant: Variant { kind, larsson }, line })
    }
}

impl<const TRIANGLE: bool> Options<TRIANGLE> {
    const KIND: Kind = if TRIANGLE { Kind::Triangle } else { Kind::Takeaway };
}

impl<const TRIANGLE: bool> Design for Options<TRIANGLE> {
    fn name(&self) -> &str {
        Self::KIND.name()
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        let on_pins = matches!(needs.ports, Ports::Pins { .. });
        let most_x = within("--max-x", self.max_x.unwrap_or(if on_pins { 7 } else { 10 }), 1..=127)?;
        let most_y = within("--max-y", self.max_y.unwrap_or(7), 1..=31)?;
        let game = self.game.game(Self::KIND)?;
        note_mirror(host, game.rule());
        let mut init = self.game.init.clone();
        if init.is_none() && (needs.fabric == Fabric::Roms || on_pins) {
            host.note(format!(
                "using --init '{ALL_BLACK}', since a colouring that is an input needs many more pins"
            ));
            init = Some(ALL_BLACK.into());
        }
        let player =
            Player { variant: game.variant, line: init.is_some().then_some(game.line), most_x, most_y };
        let circuit = circuit::player(&player)?;
        let spec = spec::spec(player, circuit.interface());
        let game = GameOptions { larsson: Some(game.variant.larsson), init };
        let mut unit = Unit::new(self.name(), circuit, spec);
        unit.origin =
            Origin::new(&Self { game, max_x: Some(most_x), max_y: Some(most_y) }, Sources::default());
        unit.advice.if_too_large =
            Some("choose a smaller --max-x or --max-y, or fix the colouring with --init");
        Ok(unit)
    }
}
