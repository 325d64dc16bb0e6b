//! How the lines of a file add up to a truth table.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::polarity::{self, Polarity};
use super::{Choices, NamedTable, Reading};
use crate::base::text::grouped;
use crate::base::{Edition, Error, Result, invalid, require};
use crate::logic::bits::wide_mask;
use crate::minimize::Cube;
use crate::spec::{Answer, TruthTable};

/// The most rows that all terms together may cover: a few seconds' work.
const MOST_COVERED: u64 = 1 << 31;

/// What the outputs are at an address that no row lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Unlisted {
    /// All 0; and rows that overlap are ORed, as in a list of prime implicants
    #[serde(rename = "0")]
    #[cfg_attr(feature = "cli", value(name = "0"))]
    Zeros,
    /// All 1
    #[serde(rename = "1")]
    #[cfg_attr(feature = "cli", value(name = "1"))]
    Ones,
    /// Every line inactive: 1 if its name says that it is active low, else 0
    Off,
    /// Don't-cares, which a ROM holds as all 1s
    Any,
    /// Refuse a table that leaves any address out
    Error,
}

/// One line of a file, or one part of a line that has a range.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub line: usize,
    pub inputs: Cube,
    pub outputs: Answer,
}

/// A truth table that is being filled from a file's terms.
pub struct Listing {
    pub named: NamedTable,
    /// By address, whether any term covers it.
    listed: FixedBitSet,
    /// What the file itself says of the addresses that it leaves out, if anything.
    pub implied: Option<Unlisted>,
}

/// An output that one term has at 1 and another at 0.
struct Clash {
    lines: [usize; 2],
    address: u32,
    output: u32,
}

impl Listing {
    /// With nothing listed yet. The names come in the file's order, the highest bit first.
    pub fn new(mut inputs: Vec<String>, mut outputs: Vec<String>) -> Result<Self> {
        TruthTable::check_size(inputs.len(), outputs.len())?;
        inputs.reverse();
        outputs.reverse();
        let rows = vec![Answer::ANY; 1 << inputs.len()];
        let listed = FixedBitSet::with_capacity(rows.len());
        Ok(Self { named: NamedTable { inputs, outputs, table: TruthTable { rows } }, listed, implied: None })
    }

    /// Adds terms, which must agree wherever they overlap.
    pub fn add(&mut self, terms: &[Term]) -> Result<()> {
        self.add_ored(terms)?.map_or(Ok(()), |clash| Err(self.complaint(&clash, "correct one of them")))
    }

    /// Adds the rows of a sheet. A last row whose inputs are all don't-cares gives what no other row does.
    pub fn add_rows(
        &mut self,
        terms: &[Term],
        unlisted: Option<Unlisted>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let catch_all = terms.last().filter(|last| last.inputs.care == 0);
        let rows = &terms[..terms.len() - usize::from(catch_all.is_some())];
        if let Some(clash) = self.add_ored(rows)? {
            if let Some(repeat) = repeated_row(rows) {
                return Err(self.complaint(&repeat, "correct one of them"));
            }
            if unlisted != Some(Unlisted::Zeros) {
                let way_out = "correct one of them. A catch-all row must come last, and --unlisted 0 ORs rows that overlap";
                return Err(self.complaint(&clash, way_out));
            }
            warnings.push(self.complaint(&clash, "with --unlisted 0, the 1 wins").to_string());
        }
        catch_all.into_iter().for_each(|term| self.fill(term.outputs));
        Ok(())
    }

    /// Gives every address the `outputs`, as far as no term has said otherwise.
    pub fn fill(&mut self, outputs: Answer) {
        for row in &mut self.named.table.rows {
            let free = !row.care();
            *row = Answer { ones: row.ones | outputs.ones & free, zeros: row.zeros | outputs.zeros & free };
        }
        self.listed.insert_range(..);
    }

    /// Makes the outputs that the terms have at 1 don't-cares, whatever was said of them.
    pub fn release(&mut self, terms: &[Term]) -> Result<()> {
        let all = self.check_work(terms)?;
        for term in terms {
            let kept = !term.outputs.ones;
            for address in addresses(term.inputs, all) {
                let row = &mut self.named.table.rows[address as usize];
                *row = Answer { ones: row.ones & kept, zeros: row.zeros & kept };
                self.listed.insert(address as usize);
            }
        }
        Ok(())
    }

    /// Settles the addresses that are not listed.
    pub fn finish(self, Choices { unlisted: choice, edition, .. }: Choices) -> Result<Reading> {
        let Self { mut named, listed, implied } = self;
        let unlisted = listed.count_zeroes(..);
        let lines = polarity::marks(&named.outputs, edition);
        let is_idle_used = implied == Some(Unlisted::Off) || choice == Some(Unlisted::Off) && unlisted > 0;
        let idle = lines.iter().rev().map(|line| (line.name.clone(), line.polarity == Polarity::Low));
        let idle = is_idle_used.then(|| idle.collect());
        let Some(first) = listed.zeroes().next() else {
            return Ok(Reading { named, unlisted, unlisted_as: choice, idle });
        };
        let levels = named.inputs.iter().enumerate().rev();
        let levels =
            levels.map(|(place, name)| format!("{}={}", name.escape_debug(), first >> place & 1)).join(" ");
        let news = format!(
            "{} of {} addresses are unlisted, the first being {first:#X} ({levels})",
            grouped(unlisted),
            grouped(listed.len())
        );
        let width = named.outputs.len();
        let usual = if edition == Edition::First { Some(Unlisted::Any) } else { implied };
        let outputs = match choice.or(usual) {
            Some(Unlisted::Error) | None => {
                return Err(invalid!(
                    "{news}; add their rows, end with a catch-all row, or say what they hold with --unlisted 0, 1, off or any"
                ));
            }
            Some(Unlisted::Zeros) => Answer::exactly(0, width),
            Some(Unlisted::Ones) => Answer::exactly(wide_mask(width), width),
            Some(Unlisted::Off) => Answer::exactly(polarity::all_off(&lines)?, width),
            Some(Unlisted::Any) => Answer::ANY,
        };
        listed.zeroes().for_each(|address| named.table.rows[address] = outputs);
        Ok(Reading { named, unlisted, unlisted_as: choice.or(usual), idle })
    }

    /// Adds terms, with a 1 wherever any of them has one. Gives the first place where two disagree.
    fn add_ored(&mut self, terms: &[Term]) -> Result<Option<Clash>> {
        let all = self.check_work(terms)?;
        let mut first_clash = None;
        for term in terms {
            for address in addresses(term.inputs, all) {
                let row = &mut self.named.table.rows[address as usize];
                if first_clash.is_none() && disagreement(*row, term.outputs) != 0 {
                    let mut covering =
                        terms.iter().filter(|other| address & other.inputs.care == other.inputs.value);
                    first_clash = covering.find_map(|earlier| clash(earlier, term, address));
                }
                row.ones |= term.outputs.ones;
                row.zeros = (row.zeros | term.outputs.zeros) & !row.ones;
                self.listed.insert(address as usize);
            }
        }
        Ok(first_clash)
    }

    /// Refuses terms that would take too long. Gives the highest address.
    fn check_work(&self, terms: &[Term]) -> Result<u32> {
        let all = self.listed.len() as u32 - 1;
        let covered: u64 = terms.iter().map(|term| 1 << (all & !term.inputs.care).count_ones()).sum();
        require!(
            covered <= MOST_COVERED,
            "the terms cover {covered} rows between them, and the limit is {MOST_COVERED}; remove those that overlap"
        );
        Ok(all)
    }

    fn complaint(&self, clash: &Clash, way_out: &str) -> Error {
        let Clash { lines: [earlier, later], address, output } = *clash;
        let name = &self.named.outputs[output as usize];
        let width = self.named.inputs.len();
        invalid!(
            "line {earlier} and line {later} disagree on {name:?} for the inputs {address:0width$b}; {way_out}"
        )
    }
}

/// The addresses up to `all` that a cube covers, the lowest first.
fn addresses(cube: Cube, all: u32) -> impl Iterator<Item = u32> {
    let free = all & !cube.care;
    let parts = std::iter::successors(Some(0u32), move |&part| {
        (part != free).then(|| part.wrapping_sub(free) & free)
    });
    parts.map(move |part| part | cube.value)
}

fn disagreement(a: Answer, b: Answer) -> u128 {
    a.ones & b.zeros | a.zeros & b.ones
}

fn clash(earlier: &Term, later: &Term, address: u32) -> Option<Clash> {
    let output = disagreement(earlier.outputs, later.outputs).checked_ilog2()?;
    Some(Clash { lines: [earlier.line, later.line], address, output })
}

/// Two rows with the very same inputs that disagree, which is a slip however the table is meant.
fn repeated_row(rows: &[Term]) -> Option<Clash> {
    let sorted = rows.iter().sorted_by_key(|row| (row.inputs.care, row.inputs.value));
    sorted
        .tuple_windows()
        .filter(|(a, b)| a.inputs == b.inputs)
        .find_map(|(a, b)| clash(a, b, a.inputs.value))
}
