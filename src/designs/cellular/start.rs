//! The options that say which rule runs, and on what.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::row::Row;
use super::rule::{Larsson, Rule};
use super::world::{Edge, Line, World};
use super::{WIDEST_ROW, patterns, rle};
use crate::designs::within;
use crate::error::{Result, require};
use crate::tools::note;
use crate::tools::text::parse_file;

#[derive(Clone, Copy, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct RuleChoice {
    /// Wolfram's elementary rule, 0 to 255 [default: 110]
    #[arg(long, value_name = "NUMBER", conflicts_with = "larsson")]
    rule: Option<u8>,
    /// Larsson's automaton; 0,0 is rule 60, and 1,0 is rule 124, the mirror image of rule 110
    #[arg(long, value_name = "γ,Γ")]
    larsson: Option<Larsson>,
}

impl RuleChoice {
    pub fn or(self, otherwise: Option<Rule>) -> Rule {
        let given = self.larsson.map(announce).map(Rule::Larsson).or(self.rule.map(Rule::Elementary));
        given.or(otherwise).unwrap_or(Rule::Elementary(110))
    }
}

impl From<Rule> for RuleChoice {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Elementary(number) => Self { rule: Some(number), larsson: None },
            Rule::Larsson(larsson) => Self { rule: None, larsson: Some(larsson) },
        }
    }
}

/// Warns of the one trap in Larsson's numbering.
pub fn announce(larsson: Larsson) -> Larsson {
    if Rule::Larsson(larsson).is_mirrored() {
        note(
            "Larsson's (1,0) is Wolfram's rule 124, the mirror image of rule 110; named patterns are reversed to suit",
        );
    }
    larsson
}

#[derive(Clone, Debug, clap::Args)]
pub struct Start {
    #[command(flatten)]
    rule: RuleChoice,
    /// Row 0: BITS (a finite row), L|C|R (the infinite line), or names such as F or A+e+e+C1 [default: one live cell]
    #[arg(long, value_name = "BITS", group = "source")]
    init: Option<String>,
    /// Row 0 is the last row of a Golly RLE file
    #[arg(long, value_name = "FILE", group = "source")]
    pattern: Option<PathBuf>,
    /// Row 0 is random, from this seed
    #[arg(long, value_name = "SEED", group = "source")]
    random: Option<u64>,
    /// The length of a finite row; a shorter start is padded with zeros on the right
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Beyond the ends of a finite row [default: wrap]
    #[arg(long, ignore_case = true)]
    edge: Option<Edge>,
}

impl Start {
    pub fn open(&self) -> Result<(Rule, World)> {
        let width = self.width.map(|width| within("--width", width, 1..=WIDEST_ROW)).transpose()?;
        let pattern = self.pattern.as_deref().map(|path| parse_file(path, rle::read)).transpose()?;
        let rule = self.rule.or(pattern.as_ref().and_then(|pattern| pattern.rule));
        let (finite, cells) = (width.is_some() || self.edge.is_some(), width.unwrap_or(64));
        let world = match (&self.init, pattern, self.random) {
            (Some(init), ..) => self.typed(init, rule)?,
            (_, Some(pattern), _) if finite => self.finite(&pattern.last_row)?,
            (_, Some(pattern), _) => World::Infinite(Line::on_zeros(pattern.last_row)),
            (.., Some(seed)) => {
                let mut rng = fastrand::Rng::with_seed(seed);
                self.finite(&Row::from_words((0..cells.div_ceil(64)).map(|_| rng.u64(..)).collect(), cells))?
            }
            _ if finite => self.finite(&(0..cells).map(|at| at == cells / 2).collect())?,
            _ => World::Infinite(Line::on_zeros(Row::from_iter([true]))),
        };
        Ok((rule, world))
    }

    /// The world that `--init text` would give.
    pub fn typed(&self, text: &str, rule: Rule) -> Result<World> {
        let finite = self.width.is_some() || self.edge.is_some();
        require!(
            !(finite && text.contains('|')),
            "L|C|R is the infinite line, which has no --edge or --width; leave them out"
        );
        match patterns::line(text, rule)? {
            Some(line) if !finite => Ok(World::Infinite(line)),
            _ => self.finite(&patterns::bits(text, rule)?),
        }
    }

    fn finite(&self, row: &Row) -> Result<World> {
        let width = self.width.unwrap_or(row.len());
        require!(width > 0, "the row has no cells; give some 0s and 1s");
        require!(row.len() <= width, "the row has {} cells, more than --width {width}", row.len());
        Ok(World::Finite(Row::from_words(row.words().into(), width), self.edge.unwrap_or_default()))
    }
}
