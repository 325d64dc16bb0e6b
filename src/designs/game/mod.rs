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
use crate::base::settings::{Setting, Settings};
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
#[serde(default)]
pub struct Options {
    #[serde(skip)]
    file: Option<PathBuf>,
    form: Option<Form>,
    cover: Cover,
    pub ties: Ties,
    #[serde(default)]
    edition: Edition,
}

/// How the machine chooses among moves that are equally good against perfect play.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
        let sources = Sources { copies: [(source_file(NAME), (*text).into())].into(), paths: Vec::new() };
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

impl Settings for Options {
    const FILE: Option<&str> = Some(
        "The rules: a TOML file, or one of connect4, hex, hexapawn, misere, pong-hau-ki, tapatan and tictactoe",
    );

    fn settings() -> Vec<Setting> {
        vec![
            Form::setting(),
            cover_setting(),
            Setting::choice::<Ties>(
                "ties",
                "TIES",
                "Which of equally good moves is played [default: chance]",
            ),
        ]
    }

    fn take_file(&mut self, path: PathBuf) {
        self.file = Some(path);
    }
}

pub fn cover_setting() -> Setting {
    Setting::choice::<Cover>("cover", "COVER", "The boards that are answered [default: all]")
}

impl Options {
    pub fn rulebook(&self, host: &dyn Host) -> Result<Rulebook> {
        let path = self.file.as_deref();
        Rulebook::find(
            host,
            path.ok_or_else(|| invalid!("name a FILE of rules after the verb, or a game such as hexapawn"))?,
            self.edition,
        )
    }

    /// In the form that was asked for, or else as a ROM.
    pub fn machine(&self, host: &dyn Host, rulebook: &Rulebook) -> Result<Machine> {
        let solution = rulebook.solution(self.ties.policy(), host)?;
        Machine::new(PRESET, rulebook, solution, self.form.unwrap_or(Form::Rom), self.cover)
    }

    fn unit_of(&self, host: &dyn Host, rulebook: &Rulebook, needs: Needs) -> Result<Unit> {
        if needs == (Needs { fabric: Fabric::Roms, ports: Ports::Panel { turn_logic: false } }) {
            host.note(
                "this is the classic board, which for a game is already the smallest: ROMs and decoders",
            );
        }
        let form = Form::choose(self.form, needs, host);
        let machine = Machine { form: form.on(needs.fabric), ..self.machine(host, rulebook)? };
        let origin = Origin::new(&Self { form: Some(form), ..self.clone() }, rulebook.sources.clone());
        Ok(Unit { origin, ..machine.unit(needs)? })
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        NAME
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
