//! Any small board game as a clockless machine that plays it perfectly.

pub mod advice;
pub mod charts;
pub mod circuit;
mod half_made;
mod keeper;
mod logic;
mod machine;
mod panel;
mod patterns;
#[cfg(test)]
mod script_tests;
mod sensing;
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
use crate::formats::rules::{self, BUILT_IN, Given, RulesFile};
use crate::host::Host;
use crate::solvers::game::listed::{self, Listed};
use crate::solvers::game::rules::{Rules, Side};
use crate::solvers::game::script::Script;
use crate::solvers::game::{Game, Limits, Policy, Solution, Solved, Symmetry, solve};
use crate::targets::{Fabric, Needs, Origin, Ports, Sources, Unit};
use machine::{Preset, RomLayout};
use sensing::Sensing;

const NAME: &str = "game";
#[cfg(feature = "cli")]
pub const RULES_HELP: &str = "The rules: a TOML file, or one of chomp, connect4, dodgem, dots-and-boxes, hex, hexapawn, kalah, misere, \
                              mu-torere, nim, notakto, pong-hau-ki, tapatan and tictactoe";
const PRESET: Preset = Preset { name: NAME, to_port: "to_o", rom: RomLayout::Code, core_is_bare: false };

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    #[cfg_attr(feature = "cli", arg(help = RULES_HELP, value_name = "FILE", num_args = 1, action = clap::ArgAction::Set))]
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
    /// Add two levels that a child can beat, and the input level_i: 0 perfect, 1 middle, 2 easy
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub levels: bool,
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
    /// A script's game gets its moves when it is solved.
    pub game: Game,
    /// With the name of its file, for a complaint.
    script: Option<Arc<(Script, String)>>,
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
        Self::of_file(file, &name, sources).map_err(|error| error.at(&name))
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let (_, text) =
            BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                Error::unknown("game", name, BUILT_IN.map(|(known, _)| known))
                    .hint("or give the path of a rules file")
            })?;
        let sources = Sources { copies: [(source_file(NAME), (*text).into())].into(), checksums: Vec::new() };
        Self::of_file(rules::read(text, Edition::Present, &mut Vec::new())?, name, sources)
    }

    fn of_file(
        RulesFile { title, instructions, edges, rules }: RulesFile,
        name: &str,
        sources: Sources,
    ) -> Result<Self> {
        let mut rulebook = match rules {
            Given::Keys(game) => {
                let tictactoe = rules::read(rules::TICTACTOE, Edition::Present, &mut Vec::new())?.rules;
                let is_tictactoe = matches!(tictactoe, Given::Keys(known) if known == game);
                Self {
                    symmetries: game.symmetries(),
                    is_tictactoe,
                    ..Self::of_rules(&title, Arc::new(*game))?
                }
            }
            Given::Script { script, points, start } => {
                let game = Game::unlisted(&title, points, script.squares, start);
                Self { script: Some(Arc::new((*script, name.into()))), ..Self::of_game(game) }
            }
        };
        (rulebook.game.instructions, rulebook.game.edges) = (instructions, edges);
        Ok(Self { sources, ..rulebook })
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
        Ok(Self::of_game(game))
    }

    fn of_game(game: Game) -> Self {
        Self { game, script: None, symmetries: Vec::new(), is_tictactoe: false, sources: Sources::default() }
    }

    pub fn solve(&self, starters: &[Side], progress: &dyn Progress) -> Result<Solved> {
        let mut game = self.game.clone();
        if let Some((script, file)) = self.script.as_deref() {
            let starts: Vec<_> = starters.iter().map(|&starter| game.opening(starter)).collect();
            let listed = Listed::of(script, &starts, listed::MOST_POSITIONS, progress);
            game = game.with_moves(listed.map_err(|error| error.at(file))?);
        }
        solve(game, self.symmetries.clone(), starters, Limits::USUAL, progress)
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
    pub fn machine(&self, rulebook: &Rulebook, solution: Solution, has_levels: bool) -> Result<Machine> {
        let (form, cover) = (self.form.unwrap_or(Form::Rom), self.cover.unwrap_or_default());
        Machine::new(PRESET, rulebook, solution, form, cover)?.with_levels(has_levels)
    }

    fn unit_of(&self, host: &dyn Host, rulebook: &Rulebook, needs: Needs) -> Result<Unit> {
        if needs == (Needs { fabric: Fabric::Roms, ports: Ports::Panel { turn_logic: false } }) {
            host.note(
                "this is the classic board, which for a game is already the smallest: ROMs and decoders",
            );
        }
        let form = Form::choose(self.form, needs, host);
        let machine = self.machine(rulebook, rulebook.solution(self.policy(), host)?, self.levels)?;
        let machine = Machine { form: form.on(needs.fabric), ..machine };
        let filled = Self {
            files: Vec::new(),
            form: Some(form),
            cover: Some(machine.cover),
            ties: Some(self.ties.unwrap_or_default()),
            levels: self.levels,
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
        let mut rulebook = self.rulebook(host)?;
        if let Ports::Video { .. } = needs.ports {
            // A stored picture of the first edition has no lines.
            if self.edition == Some(Edition::First) {
                rulebook.game.edges.clear();
            }
            video::misleading_lines(&rulebook.game).for_each(|warning| host.warn(warning));
        }
        self.unit_of(host, &rulebook, needs)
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
