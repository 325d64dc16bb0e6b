//! Life and its kin: an array with a cell for each square, or on a monitor one cell that sweeps a field in block RAM.

mod circuit;
mod shell;
mod spec;
#[cfg(test)]
mod tests;
mod video;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::array::CellRegister;
use super::{Design, load};
use crate::base::text::grouped;
use crate::base::{Result, require};
use crate::formats::rle::life::{self as rle, Pattern};
use crate::host::Host;
use crate::shells::Shell;
use crate::solvers::life::{Edge, Field, Rule, Size, Universe};
use crate::targets::{Fabric, Needs, Origin, Ports, Sources, Throughput, Unit};

const NAME: &str = "life";
/// The most cells in an array.
const MOST_CELLS: usize = 16_384;
/// The usual array.
const ROOMY: Size = Size { width: 16, height: 16 };
/// The usual table, which fills two ROMs of 64 KiB.
const IN_A_ROM: Size = Size { width: 4, height: 4 };
/// The usual array of chips or on pins. With its controls and a row to load, it takes the 19 address lines of the largest flash ROM.
const ON_A_BOARD: Size = Size { width: 4, height: 3 };

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// The counts of live neighbours at which a cell is born, and at which it survives [default: the pattern's, or B3/S23]
    #[cfg_attr(feature = "cli", arg(long, value_name = "B3/S23"))]
    rule: Option<Rule>,
    /// The grid [default: the pattern's; or 64x64 to run, 16x16 as an array, 4x3 in chips or on pins, and most of a monitor]
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH"))]
    size: Option<Size>,
    /// Beyond the edges of the grid [default: the pattern's, or wrap]
    #[cfg_attr(feature = "cli", arg(long))]
    edge: Option<Edge>,
    /// Start from a Golly RLE file, in the middle of the grid [default: noise; a bare array starts empty]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", action = clap::ArgAction::Set))]
    #[serde(skip)]
    pattern: Vec<PathBuf>,
}

/// The options, with all that they leave open settled.
pub struct Setting {
    pub universe: Universe,
    /// The whole grid with the pattern on it, if one was given.
    pub start: Option<Field>,
    sources: Sources,
}

impl Options {
    /// Unless the options or the pattern give a size, it is the `usual` one, or as much larger as leaves a `margin` of
    /// dead cells round the pattern.
    pub fn setting(&self, host: &dyn Host, usual: Size, margin: usize) -> Result<Setting> {
        let Some(path) = self.pattern.first() else {
            let universe = Universe {
                rule: self.rule.unwrap_or(Rule::CONWAY),
                size: self.size.unwrap_or(usual),
                edge: self.edge.unwrap_or_default(),
            };
            return Ok(Setting { universe, start: None, sources: Sources::default() });
        };
        let ((universe, start), sources) = load(host, NAME, path, |text, _| {
            let pattern = rle::read(text)?;
            let universe = self.universe_of(&pattern, usual, margin)?;
            Ok((universe, pattern.on(universe.size)?))
        })?;
        Ok(Setting { universe, start: Some(start), sources })
    }

    /// What the options give takes the place of what the pattern's file does.
    fn universe_of(&self, pattern: &Pattern, usual: Size, margin: usize) -> Result<Universe> {
        let rule = match self.rule {
            Some(rule) => rule,
            None => pattern.rule()?.unwrap_or(Rule::CONWAY),
        };
        let grid = if self.size.is_some() && self.edge.is_some() { None } else { pattern.grid()? };
        let (own_size, own_edge) = grid.unzip();
        let size = match self.size.or(own_size) {
            Some(size) => size,
            None => {
                let Size { width, height } = pattern.cells.size();
                let side = |usual: usize, taken: usize| usual.max(taken + 2 * margin) as u64;
                Size::checked(side(usual.width, width), side(usual.height, height))?
            }
        };
        Ok(Universe { rule, size, edge: self.edge.or(own_edge).unwrap_or_default() })
    }
}

impl Setting {
    fn register(&self) -> CellRegister {
        let size = self.universe.size;
        let start = match &self.start {
            Some(field) => field.cells().collect(),
            None => std::iter::repeat_n(false, size.cells()).collect(),
        };
        CellRegister { stem: "cells", width: size.width, start }
    }

    /// The array, or for a ROM one step of it.
    fn array(&self, ports: Ports) -> Result<Unit> {
        let cells = self.universe.size.cells();
        require!(
            cells <= MOST_CELLS,
            "an array has at most {} cells, and {} has {}; choose a smaller --size, or use fpga --io video",
            grouped(MOST_CELLS),
            self.universe.size,
            grouped(cells)
        );
        let mut unit = match ports {
            Ports::Address => Unit::new(NAME, circuit::step(self.universe)?, spec::step(self.universe)),
            _ => Unit::new(NAME, circuit::registered(self)?, spec::registered(self)),
        };
        unit.shell = match ports {
            Ports::Terminal => Shell::Serial(shell::console(self)),
            _ => Shell::Stepped("step_i".into()),
        };
        unit.advice.throughput = Some(Throughput { cells, updates: cells, widest: None });
        Ok(unit)
    }

    fn one_cell(&self) -> Result<Unit> {
        let rule = self.universe.rule;
        Ok(Unit::new(NAME, circuit::cell(rule)?, spec::cell(rule)))
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        NAME
    }

    fn files(&mut self) -> Option<&mut Vec<PathBuf>> {
        Some(&mut self.pattern)
    }

    fn is_file_optional(&self) -> bool {
        true
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        let (usual, margin) = match needs {
            Needs { ports: Ports::Address, .. } => (IN_A_ROM, 0),
            Needs { ports: Ports::Video { dots }, .. } => (video::usual_size(dots), 0),
            Needs { ports: Ports::Terminal | Ports::Core, .. } | Needs { fabric: Fabric::Text, .. } => {
                (ROOMY, 2)
            }
            _ => (ON_A_BOARD, 0),
        };
        let setting = self.setting(host, usual, margin)?;
        let Universe { rule, size, edge } = setting.universe;
        let mut unit = match needs.ports {
            Ports::Core => {
                host.note("this is one cell, of which an array has a copy for each square");
                setting.one_cell()?
            }
            Ports::Video { dots } => {
                Unit { shell: Shell::Video(video::screen(&setting, dots)?), ..setting.one_cell()? }
            }
            ports => setting.array(ports)?,
        };
        if self.size.is_none() && needs.ports != Ports::Core {
            host.note(format!("using --size {size}"));
        }
        let filled = Self { rule: Some(rule), size: Some(size), edge: Some(edge), pattern: Vec::new() };
        unit.origin = Origin::new(&filled, setting.sources);
        unit.advice.if_too_large = Some("choose a smaller --size, and a pattern that fits it");
        Ok(unit)
    }
}
