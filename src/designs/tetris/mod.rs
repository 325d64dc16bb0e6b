//! Triomino Tetris as an automaton.

mod shell;
mod video;

use serde::{Deserialize, Serialize};

use super::Design;
use super::automaton::{Shape, Timing};
use crate::base::Result;
use crate::base::settings::{Setting, Settings};
use crate::host::Host;
use crate::shells::Shell;
use crate::solvers::semigroup::Budget;
use crate::solvers::tetris::{Piece, StateSpace, Tetris, Variant};
use crate::targets::{Needs, Origin, Ports, Sources, Unit};

/// Which game it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct GameOptions {
    size: String,
    variant: Variant,
    pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
pub struct Options {
    #[serde(flatten)]
    game: GameOptions,
    #[serde(flatten)]
    shape: Shape,
}

impl Default for GameOptions {
    fn default() -> Self {
        Self { size: "3x3".into(), variant: Variant::default(), pieces: Piece::DEFAULT.into() }
    }
}

impl Settings for GameOptions {
    fn settings() -> Vec<Setting> {
        vec![
            Setting::of::<String>("size", "WxK", "Columns and rows [default: 3x3]"),
            Setting::choice::<Variant>("variant", "VARIANT", "What a loss leads to [default: standard]"),
            Setting::choice::<Piece>(
                "pieces",
                "LIST",
                "The pieces, in the order of their events [default: V,SW,SE,NW,NE]",
            )
            .list(),
        ]
    }
}

/// The same options, with the smallest game that holds S5 as their default.
#[derive(Clone, Deserialize)]
pub struct UniversalGame {
    size: Option<String>,
    variant: Option<Variant>,
    pieces: Option<Vec<Piece>>,
}

impl Settings for UniversalGame {
    fn settings() -> Vec<Setting> {
        let mut settings = GameOptions::settings();
        settings[0].help = "Columns and rows [default: 3x4]";
        settings[1].help = "What a loss leads to [default: periodic]";
        settings
    }
}

impl From<UniversalGame> for GameOptions {
    fn from(UniversalGame { size, variant, pieces }: UniversalGame) -> Self {
        Self {
            size: size.unwrap_or_else(|| "3x4".into()),
            variant: variant.unwrap_or(Variant::Periodic),
            pieces: pieces.unwrap_or_else(|| Piece::DEFAULT.into()),
        }
    }
}

impl GameOptions {
    pub fn explore(&self, budget: &Budget) -> Result<StateSpace> {
        Tetris::new(&self.size, self.variant, &self.pieces)?.explore(budget)
    }
}

impl Settings for Options {
    fn settings() -> Vec<Setting> {
        [GameOptions::settings(), Shape::settings()].concat()
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        "tetris"
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        self.shape.admit(needs)?;
        let space = self.game.explore(&self.shape.limits.budget(host))?;
        let own_shell = match needs.ports {
            Ports::Terminal => Some(Shell::Serial(shell::shell(&space)?)),
            Ports::Video { dots } => Some(Shell::Video(video::screen(&space, dots)?)),
            _ => None,
        };
        // Its own shells look at the state only long after a drop.
        let timing = if own_shell.is_some() { Timing::Pipelined } else { Timing::OneCycle };
        let unit = self.shape.timed_unit(
            host,
            self.name(),
            &space.automaton,
            needs,
            timing,
            "choose a smaller --size or fewer --pieces",
        )?;
        Ok(Unit {
            shell: own_shell.unwrap_or(unit.shell),
            origin: Origin::new(self, Sources::default()),
            ..unit
        })
    }
}
