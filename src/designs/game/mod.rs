//! Any small board game as a clockless machine that plays it perfectly.

pub mod charts;
pub mod circuit;
mod logic;
mod machine;
mod patterns;
mod shell;
mod tables;
#[cfg(test)]
pub mod tests;
mod video;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use machine::Machine;

use super::{Design, Form, Loaded, load, parse_source};
use crate::base::settings::{Setting, Settings, to_json};
use crate::base::{Edition, Error, Remark, Result, invalid, require};
use crate::formats::rules::{self, BUILT_IN, RulesFile};
use crate::solvers::game::{Limits, Solution, Solved, Symmetry, solve};
use crate::spec::game::{Game, Rules, Side};
use crate::spec::strategy::{Cover, Policy};
use crate::targets::{Needs, Sources, Unit};
use circuit::Sensing;

const NAME: &str = "game";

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
    sources: Sources,
    pub warnings: Vec<Remark>,
}

impl Ties {
    pub fn policy(self) -> Policy {
        if self == Self::Chance { Policy::Chance } else { Policy::Any }
    }
}

impl Rulebook {
    /// From a file, or else from the built-in rules of that name.
    pub fn find(path: &Path, edition: Edition) -> Result<Self> {
        let name = path.to_string_lossy();
        if path.is_file() || name.contains(['/', '.']) {
            return Self::of_file(load(NAME, path, |text, warnings| rules::read(text, edition, warnings))?)
                .map_err(|error| error.at(&name));
        }
        Self::built_in(&name)
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let (_, text) =
            BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                Error::unknown("game", name, BUILT_IN.map(|(known, _)| known))
                    .hint("or give the path of a rules file")
            })?;
        Self::of_file(parse_source(NAME, name.as_ref(), (*text).into(), |text, warnings| {
            rules::read(text, Edition::Present, warnings)
        })?)
    }

    fn of_file(Loaded { content, sources, warnings }: Loaded<RulesFile>) -> Result<Self> {
        let symmetries = content.game.symmetries();
        Ok(Self { symmetries, sources, warnings, ..Self::of_rules(&content.title, Arc::new(content.game))? })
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
        Ok(Self { game, symmetries: Vec::new(), sources: Sources::default(), warnings: Vec::new() })
    }

    pub fn solve(&self, starters: &[Side]) -> Result<Solved> {
        solve(self.game.clone(), self.symmetries.clone(), starters, Limits::USUAL)
    }

    pub fn solution(&self, policy: Policy) -> Result<Solution> {
        self.solve(&Side::BOTH)?.into_solution(policy)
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
    pub fn rulebook(&self) -> Result<Rulebook> {
        let path = self.file.as_deref();
        Rulebook::find(
            path.ok_or_else(|| invalid!("name a FILE of rules after the verb, or a game such as hexapawn"))?,
            self.edition,
        )
    }

    fn unit_of(&self, rulebook: &Rulebook, needs: Needs) -> Result<Unit> {
        let mut remarks = rulebook.warnings.clone();
        let form = Form::choose(self.form, needs, &mut remarks);
        let solution = rulebook.solution(self.ties.policy())?;
        Ok(Unit {
            options: to_json(&Self { form: Some(form), ..self.clone() }),
            sources: rulebook.sources.clone(),
            remarks,
            ..Machine::new(solution, form.on(needs.fabric), self.cover)?.unit(needs)?
        })
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        NAME
    }

    fn unit(&self, needs: Needs) -> Result<Unit> {
        self.unit_of(&self.rulebook()?, needs)
    }
}

/// With the default options.
impl Design for Rulebook {
    fn name(&self) -> &str {
        NAME
    }

    fn unit(&self, needs: Needs) -> Result<Unit> {
        Options::default().unit_of(self, needs)
    }
}
