//! The clockless tic-tac-toe machine, after Hugo Holden's static computer: a preset of `game`.
//!
//! Any game with these rules gets the gates and the referee that are kept here. Only the preset has Holden's ROM.

mod counter;
pub mod gates;
pub(super) mod holden;
pub(super) mod referee;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::spec::Cover;
use super::{Machine, Preset, RomLayout, Rulebook};
use crate::base::{Result, Silent};
use crate::designs::{Design, Form};
use crate::host::Host;
use crate::solvers::game::{Policy, Solution};
use crate::targets::{Needs, Origin, Sources, Unit};

const SQUARES: usize = 9;
const PRESET: Preset =
    Preset { name: "tictactoe", to_port: "move_o", rom: RomLayout::Holden, core_is_bare: true };
/// Holden's ROM has no lines to spare, so a machine with levels has the layout of any game.
const WITH_LEVELS: Preset = Preset { rom: RomLayout::Code, core_is_bare: false, ..PRESET };

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// How it is written [default: rom; for FPGAs and gates, logic]
    #[cfg_attr(feature = "cli", arg(long))]
    form: Option<Form>,
    /// The boards that are answered [default: all]
    #[cfg_attr(feature = "cli", arg(long))]
    cover: Option<Cover>,
    /// Add two levels that a child can beat, and the input level_i: 0 perfect, 1 middle, 2 easy
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub levels: bool,
}

pub fn rulebook() -> Result<Rulebook> {
    Rulebook::built_in(PRESET.name)
}

pub fn solution() -> Result<Solution> {
    rulebook()?.solution(Policy::ChanceOrBlock, &Silent)
}

fn machine(form: Form, cover: Cover) -> Result<Machine> {
    Machine::new(PRESET, &rulebook()?, solution()?, form, cover)
}

impl Options {
    /// In the form that was asked for, or else as a ROM.
    pub fn machine(&self, has_levels: bool) -> Result<Machine> {
        let machine = machine(self.form.unwrap_or(Form::Rom), self.cover.unwrap_or_default())?;
        Machine { preset: if has_levels { WITH_LEVELS } else { PRESET }, ..machine }.with_levels(has_levels)
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        PRESET.name
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        let form = Form::choose(self.form, needs, host);
        let machine = Machine { form: form.on(needs.fabric), ..self.machine(self.levels)? };
        let filled = Self { form: Some(form), cover: Some(machine.cover), levels: self.levels };
        Ok(Unit { origin: Origin::new(&filled, Sources::default()), ..machine.unit(needs)? })
    }

    fn has_minimal_rom(&self) -> bool {
        !self.levels
    }
}
