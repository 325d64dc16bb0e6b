//! Reading an Excellon drill file of round holes, with decimal points in its coordinates.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Hole, length, words};
use crate::base::text::excerpt;
use crate::base::{Result, invalid, require};
use crate::electronics::drawing::point;

/// Makers go by a file's `name` to tell whether its holes are plated, or else by what it says of itself.
pub fn read(name: &str, text: &str) -> Result<Vec<Hole>> {
    let is_plated = !name.to_uppercase().contains("NPTH") && !text.contains("FileFunction,NonPlated");
    let mut drill = Drill { is_plated, ..Drill::default() };
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    for (number, line) in lines.by_ref() {
        if let Some(remark) = line.strip_prefix(';') {
            // In a file that has both kinds of hole, a remark before each tool says which it makes.
            if remark.contains("AperFunction") || remark.contains("TYPE=") {
                drill.is_plated =
                    is_plated && !remark.contains("NonPlated") && !remark.contains("NON_PLATED");
            }
            continue;
        }
        if line == "M30" {
            require!(
                lines.next().is_none(),
                "it goes on after its end, M30; makers differ on what that means"
            );
            return Ok(drill.holes);
        }
        drill.obey(line).map_err(|error| error.on_line(number))?;
    }
    Err(invalid!("it does not end with M30, so it has been cut short; write the folder again"))
}

#[derive(Default)]
struct Drill {
    /// Whether the tools that are defined next make plated holes.
    is_plated: bool,
    /// Micrometres to the file's unit.
    unit: Option<f64>,
    /// The hole that each tool makes, and that of the one in use.
    tools: HashMap<u32, Hole>,
    hole: Option<Hole>,
    holes: Vec<Hole>,
}

impl Drill {
    fn obey(&mut self, line: &str) -> Result<()> {
        let unsupported = || {
            invalid!(
                "{} cannot be checked; only round holes can, with decimal points in their places",
                excerpt(line)
            )
        };
        let unit = self.unit.ok_or_else(|| invalid!("neither METRIC nor INCH has been given yet"));
        let tool = |number: &str| number.parse::<u32>().map_err(|_| unsupported());
        match (line.split(',').next().unwrap_or(line), &words(line).collect_vec()[..]) {
            ("M48" | "FMAT" | "%" | "M95" | "G90" | "G05", _) => {}
            ("METRIC", _) => self.unit = Some(1000.0),
            ("INCH", _) => self.unit = Some(25_400.0),
            (_, &[('T', number), ('C', diameter)]) => {
                let hole =
                    Hole { at: point(0, 0), diameter: length(diameter, unit?)?, is_plated: self.is_plated };
                self.tools.insert(tool(number)?, hole);
            }
            (_, &[('T', number)]) => self.hole = self.tools.get(&tool(number)?).copied(),
            (_, &[('X', x), ('Y', y)]) if x.contains('.') && y.contains('.') && line.starts_with('X') => {
                let unit = unit?;
                let hole = self.hole.ok_or_else(|| invalid!("no tool has been chosen for this hole"))?;
                self.holes.push(Hole { at: point(length(x, unit)?, -length(y, unit)?), ..hole });
            }
            _ => return Err(unsupported()),
        }
        Ok(())
    }
}
