//! Triomino Tetris as an automaton.

mod shell;
mod video;

use serde::{Deserialize, Serialize};

use super::Design;
use super::automaton::{Shape, Timing};
use crate::base::Result;
use crate::host::Host;
use crate::shells::Shell;
use crate::solvers::semigroup::Budget;
use crate::solvers::tetris::{Piece, StateSpace, Tetris, Variant};
use crate::targets::{Needs, Origin, Ports, Sources, Unit};

/// Which game it is.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct GameOptions {
    /// Columns and rows [default: 3x3; for compute, 3x4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH"))]
    size: Option<String>,
    /// What a loss leads to [default: standard; for compute, periodic]
    #[cfg_attr(feature = "cli", arg(long))]
    variant: Option<Variant>,
    /// The pieces, in the order of their events [default: V,SW,SE,NW,NE]
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", value_delimiter = ','))]
    pieces: Option<Vec<Piece>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    game: GameOptions,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    shape: Shape,
}

impl GameOptions {
    /// With the smallest game that holds S5 as the default.
    pub fn or_universal(self) -> Self {
        Self {
            size: self.size.or_else(|| Some("3x4".into())),
            variant: self.variant.or(Some(Variant::Periodic)),
            ..self
        }
    }

    fn choose(&self) -> (&str, Variant, &[Piece]) {
        (
            self.size.as_deref().unwrap_or("3x3"),
            self.variant.unwrap_or_default(),
            self.pieces.as_deref().unwrap_or(&Piece::DEFAULT),
        )
    }

    pub fn explore(&self, budget: &Budget) -> Result<StateSpace> {
        let (size, variant, pieces) = self.choose();
        Tetris::new(size, variant, pieces)?.explore(budget)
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
        let (size, variant, pieces) = self.game.choose();
        let game =
            GameOptions { size: Some(size.into()), variant: Some(variant), pieces: Some(pieces.into()) };
        let origin = Origin::new(&Self { game, shape: self.shape.filled() }, Sources::default());
        Ok(Unit { shell: own_shell.unwrap_or(unit.shell), origin, ..unit })
    }
}
