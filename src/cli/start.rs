//! The options that say which rule runs, and on what.

use std::path::PathBuf;

use crate::base::{Result, require, within};
use crate::designs::cellular::{RuleOptions, note_mirror};
use crate::formats::rle;
use crate::host::Host;
use crate::logic::bits;
use crate::solvers::cellular::{Edge, Line, Row, Rule, WIDEST_ROW, World, patterns};

/// The length of a finite row that is neither typed nor given a --width.
const USUAL_WIDTH: usize = 64;

#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    rule: RuleOptions,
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
    #[arg(long)]
    edge: Option<Edge>,
}

impl Start {
    pub fn open(&self, host: &dyn Host) -> Result<(Rule, World)> {
        let width = within("--width", self.width.unwrap_or(USUAL_WIDTH), 1..=WIDEST_ROW)?;
        let mut warnings = Vec::new();
        let pattern = self
            .pattern
            .as_deref()
            .map(|path| host.parse(path, |text| rle::line::read(text, &mut warnings)))
            .transpose()?;
        warnings.into_iter().for_each(|warning| host.warn(warning));
        let rule = self.rule.choose(pattern.as_ref().and_then(|pattern| pattern.rule))?;
        note_mirror(host, rule);
        let world = match (&self.init, pattern, self.random) {
            (Some(init), ..) => self.typed(init, rule)?,
            (_, Some(pattern), _) if self.is_finite() => self.finite(&pattern.last_row)?,
            (_, Some(pattern), _) => World::Infinite(Line::on_zeros(pattern.last_row)),
            (.., Some(seed)) => self.finite(&Row::from_words(
                bits::random(&mut crate::base::Rng::with_seed(seed), width),
                width,
            ))?,
            _ if self.is_finite() => self.finite(&(0..width).map(|cell| cell == width / 2).collect())?,
            _ => World::Infinite(Line::on_zeros(Row::from_iter([true]))),
        };
        Ok((rule, world))
    }

    fn is_finite(&self) -> bool {
        self.width.is_some() || self.edge.is_some()
    }

    /// The world that `--init text` would give.
    pub fn typed(&self, text: &str, rule: Rule) -> Result<World> {
        require!(
            !(self.is_finite() && text.contains('|')),
            "L|C|R is the infinite line, which has no --edge or --width; leave them out"
        );
        match patterns::line(text, rule)? {
            Some(line) if !self.is_finite() => Ok(World::Infinite(line)),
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
