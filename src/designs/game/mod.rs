//! Any small board game as a clockless machine that plays it perfectly.

pub mod advice;
pub mod charts;
pub mod circuit;
mod logic;
mod machine;
mod panel;
mod patterns;
mod shell;
mod solve;
pub mod spec;
mod tables;
#[cfg(test)]
pub mod tests;
pub mod tictactoe;
mod video;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use machine::Machine;

use super::{Design, Form, load, source_file};
use crate::base::{Edition, Error, Progress, Result, invalid, require};
use crate::designs::game::spec::Cover;
use crate::formats::rules::{self, BUILT_IN, RulesFile};
use crate::host::Host;
use crate::solvers::game::rules::{Game, Rules, Side};
use crate::solvers::game::{Limits, Policy, Solution, Solved, Symmetry, solve};
use crate::targets::{Fabric, Needs, Origin, Ports, Sources, Unit};
use circuit::Sensing;
use machine::{Preset, RomLayout};

const NAME: &str = "game";
const PRESET: Preset = Preset { name: NAME, to_port: "to_o", rom: RomLayout::Code, core_is_bare: false };

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// The rules: a TOML file, or one of connect4, hex, hexapawn, misere, pong-hau-ki, tapatan and tictactoe
    #[cfg_attr(feature = "cli", arg(value_name = "FILE", num_args = 1, action = clap::ArgAction::Set))]
    #[serde(skip)]
    files: Vec<PathBuf>,
    /// How it is written [default: rom; for FPGAs and gates, logic]
    #[cfg_attr(feature = "cli", arg(long))]
    form: Option<Form>,
    /// The boards that are answered [default: all]
    #[cfg_attr(feature = "cli", arg(long))]
    cover: Option<Cover>,
    /// Which of equally good moves is played [default: chance]
    #[cfg_attr(feature = "cli", arg(long))]
    ties: Option<Ties>,
    /// Only a manifest gives this.
    #[cfg_attr(feature = "cli", arg(skip))]
    edition: Option<Edition>,
}

/// How the machine chooses among moves that are equally good against perfect play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Ties {
    /// The best chance of winning against random play
    #[default]
    Chance,
    /// Any of them, for smaller logic and larger games
    Free,
}

/// A game's rules, wherever they came from.
#[derive(Clone)]
pub struct Rulebook {
    pub game: Game,
    pub symmetries: Vec<Symmetry>,
    /// Whether these are the rules of tic-tac-toe, under whatever title.
    is_tictactoe: bool,
    sources: Sources,
}

impl Ties {
    pub fn policy(self) -> Policy {
        if self == Self::Chance { Policy::Chance } else { Policy::Any }
    }
}

impl Rulebook {
    /// From a file, or else from the built-in rules of that name.
    pub fn find(host: &dyn Host, path: &Path, edition: Edition) -> Result<Self> {
        let name = path.to_string_lossy();
        if !host.has_file(path) && !name.contains(['/', '.']) {
            return Self::built_in(&name);
        }
        let (file, sources) = load(host, NAME, path, |text, warnings| rules::read(text, edition, warnings))?;
        Self::of_file(file, sources).map_err(|error| error.at(&name))
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let (_, text) =
            BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                Error::unknown("game", name, BUILT_IN.map(|(known, _)| known))
                    .hint("or give the path of a rules file")
            })?;
        let sources = Sources { copies: [(source_file(NAME), (*text).into())].into(), checksums: Vec::new() };
        Self::of_file(rules::read(text, Edition::Present, &mut Vec::new())?, sources)
    }

    fn of_file(RulesFile { title, game }: RulesFile, sources: Sources) -> Result<Self> {
        let is_tictactoe = game == rules::read(rules::TICTACTOE, Edition::Present, &mut Vec::new())?.game;
        Ok(Self {
            symmetries: game.symmetries(),
            is_tictactoe,
            sources,
            ..Self::of_rules(&title, Arc::new(game))?
        })
    }

    pub fn of_rules(title: &str, rules: Arc<dyn Rules>) -> Result<Self> {
        let game = Game::new(&rules::checked_title(title)?, rules)?;
        for starter in Side::BOTH {
            require!(
                game.outcome(game.opening(starter)).is_none(),
                "start: the game is over before the {} can make a first move; change the start or the moves",
                starter.name()
            );
        }
        Ok(Self { game, symmetries: Vec::new(), is_tictactoe: false, sources: Sources::default() })
    }

    pub fn solve(&self, starters: &[Side], progress: &dyn Progress) -> Result<Solved> {
        solve(self.game.clone(), self.symmetries.clone(), starters, Limits::USUAL, progress)
    }

    pub fn solution(&self, policy: Policy, progress: &dyn Progress) -> Result<Solution> {
        self.solve(&Side::BOTH, progress)?.into_solution(policy)
    }
}

impl Options {
    pub fn rulebook(&self, host: &dyn Host) -> Result<Rulebook> {
        let path = self
            .files
            .first()
            .ok_or_else(|| invalid!("name a FILE of rules after the verb, or a game such as hexapawn"))?;
        Rulebook::find(host, path, self.edition.unwrap_or_default())
    }

    pub fn policy(&self) -> Policy {
        self.ties.unwrap_or_default().policy()
    }

    /// In the form that was asked for, or else as a ROM.
    pub fn machine(&self, host: &dyn Host, rulebook: &Rulebook) -> Result<Machine> {
        let solution = rulebook.solution(self.policy(), host)?;
        Machine::new(
            PRESET,
            rulebook,
            solution,
            self.form.unwrap_or(Form::Rom),
            self.cover.unwrap_or_default(),
        )
    }

    fn unit_of(&self, host: &dyn Host, rulebook: &Rulebook, needs: Needs) -> Result<Unit> {
        if needs == (Needs { fabric: Fabric::Roms, ports: Ports::Panel { turn_logic: false } }) {
            host.note(
                "this is the classic board, which for a game is already the smallest: ROMs and decoders",
            );
        }
        let form = Form::choose(self.form, needs, host);
        let machine = Machine { form: form.on(needs.fabric), ..self.machine(host, rulebook)? };
        let filled = Self {
            files: Vec::new(),
            form: Some(form),
            cover: Some(machine.cover),
            ties: Some(self.ties.unwrap_or_default()),
            edition: Some(self.edition.unwrap_or_default()),
        };
        let origin = Origin::new(&filled, rulebook.sources.clone());
        Ok(Unit { origin, ..machine.unit(needs)? })
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        NAME
    }

    fn files(&mut self) -> Option<&mut Vec<PathBuf>> {
        Some(&mut self.files)
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        self.unit_of(host, &self.rulebook(host)?, needs)
    }
}

/// With the default options.
impl Design for Rulebook {
    fn name(&self) -> &str {
        NAME
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        Options::default().unit_of(host, self, needs)
    }
}
