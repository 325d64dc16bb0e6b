//! The designs. Each turns a solver's result, or a user's file, into a [`Unit`]. No design knows a target.

pub mod automaton;
pub mod cellular;
pub mod custom;
pub mod game;
pub mod larsson;
pub mod table;
pub mod tetris;

pub mod verilog;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::settings::{Given, Setting, Settings};
use crate::base::text::decode;
use crate::base::{Error, Result, invalid};
use crate::host::Host;
use crate::targets::{Fabric, Needs, Sources, Unit};

/// Something to build, with the options that were given for it.
pub trait Design: Send + Sync {
    /// The stem of the files that are written.
    fn name(&self) -> &str;

    /// Its circuit and specification, in the shape that a target needs.
    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit>;

    /// Whether its board in the minimal style has another ROM than `rom` writes, which `audit` must know too.
    fn has_minimal_rom(&self) -> bool {
        false
    }
}

/// A design of the command line.
pub struct Kind {
    pub name: &'static str,
    pub about: &'static str,
    /// The help for the user's own FILE, if it takes one.
    pub file: Option<&'static str>,
    pub takes_several_files: bool,
    /// Whether it has a clock whatever its options are.
    pub is_clocked: bool,
    pub settings: fn() -> Vec<Setting>,
    pub open: fn(&Given) -> Result<Box<dyn Design>>,
}

pub const DESIGNS: &[Kind] = &[
    kind::<game::tictactoe::Options>("tictactoe", "The clockless, unbeatable tic-tac-toe machine"),
    kind::<game::Options>("game", "Any small board game, from its rules to a perfect clockless player"),
    kind::<cellular::Options>("ca", "One-dimensional cellular automata").clocked(),
    kind::<larsson::Takeaway>("takeaway", "Larsson's take-away game of tokens and matches"),
    kind::<larsson::Triangle>("triangle", "Larsson's game of placing triangles"),
    kind::<tetris::Options>("tetris", "Triomino Tetris as an automaton and a cascade").clocked(),
    kind::<automaton::Options>("automaton", "Your own finite automaton").clocked(),
    kind::<table::Options>("table", "Your own truth table, from CSV or PLA"),
    kind::<verilog::Options>("verilog", "Your own Verilog module"),
];

const fn kind<D: Design + Settings + 'static>(name: &'static str, about: &'static str) -> Kind {
    Kind {
        name,
        about,
        file: D::FILE,
        takes_several_files: D::TAKES_SEVERAL_FILES,
        is_clocked: false,
        settings: D::settings,
        open: |given| Ok(Box::new(given.read::<D>()?)),
    }
}

impl Kind {
    const fn clocked(self) -> Self {
        Self { is_clocked: true, ..self }
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        let found = DESIGNS.iter().find(|kind| kind.name == name);
        found.ok_or_else(|| Error::unknown("design", name, DESIGNS.iter().map(|kind| kind.name)))
    }
}

/// How a function is written in Verilog.
#[derive(
    Clone,
    Copy,
    Debug,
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
pub enum Form {
    /// A lookup table
    Rom,
    /// Minimised gates
    Logic,
}

impl Form {
    fn setting() -> Setting {
        Setting::choice::<Self>(
            "form",
            "FORM",
            "How it is written [default: rom; for FPGAs and gates, logic]",
        )
    }

    /// The form that is `given`, or else the one that suits the fabric.
    fn choose(given: Option<Self>, needs: Needs, host: &dyn Host) -> Self {
        match (given, needs.fabric) {
            (None, Fabric::Gates) => {
                host.note("using --form logic, which fits in far fewer gates than --form rom");
                Self::Logic
            }
            (Some(Self::Logic), Fabric::Roms) => {
                host.note("a ROM holds the same table with either --form");
                Self::Logic
            }
            _ => given.unwrap_or(Self::Rom),
        }
    }

    /// The form in which it is really built.
    fn on(self, fabric: Fabric) -> Self {
        if fabric == Fabric::Roms { Self::Rom } else { self }
    }
}

/// The name of the copy of the user's own file in an output folder.
pub fn source_file(design: &str) -> String {
    format!("{design}.source")
}

/// The path of the user's own file. `what` it holds is for the complaint that none was named.
fn named_file<'a>(path: Option<&'a Path>, what: &str) -> Result<&'a Path> {
    path.ok_or_else(|| invalid!("name the FILE of {what} after the verb"))
}

/// Reads the user's own file for a design. `parse` may add warnings.
fn load<T>(
    host: &dyn Host,
    design: &str,
    path: &Path,
    parse: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<(T, Sources)> {
    let bytes = host.read(path)?;
    let mut warnings = Vec::new();
    let content = parse(&decode(&bytes), &mut warnings).map_err(|error| error.at(path.display()))?;
    for warning in warnings {
        host.warn(format!("{}: {warning}", path.display()));
    }
    Ok((content, Sources { copies: [(source_file(design), bytes)].into(), paths: vec![path.into()] }))
}
