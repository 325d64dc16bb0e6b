//! Espresso's PLA format.

use super::listing::{Listing, Term};
use super::sheet::cube;
use super::{Unlisted, numbered};
use crate::base::text::{excerpt, lines};
use crate::base::{Edition, Result, invalid, require};
use crate::logic::bits::wide_mask;
use crate::spec::{Answer, TruthTable};

/// The inputs or the outputs.
#[derive(Default)]
struct Side {
    count: Option<usize>,
    names: Option<Vec<String>>,
}

/// What `.type` says that the terms list, beside where the outputs are on.
#[derive(Clone, Copy)]
struct Sets {
    /// A `-` among the outputs is a don't-care.
    dont_care: bool,
    /// A `0` among the outputs is off.
    off: bool,
}

#[derive(Default)]
struct Reader {
    inputs: Side,
    outputs: Side,
    sets: Option<Sets>,
    /// What `.p` says.
    promised_terms: Option<usize>,
    /// The symbols of a term that has not ended yet.
    symbols: Vec<u8>,
    /// The line on which that term starts.
    first_line: usize,
    terms: Vec<Term>,
    /// The don't-cares, as terms that are on.
    dont_cares: Vec<Term>,
}

fn is_term(line: &str) -> bool {
    line.bytes().all(|symbol| b"01-24~xX| \t".contains(&symbol))
}

pub fn recognise(text: &str) -> bool {
    let mut first_words = lines(text, '#').take(20).filter_map(|(_, line)| line.split_whitespace().next());
    first_words.any(|word| [".i", ".o", ".mv"].iter().any(|keyword| keyword.eq_ignore_ascii_case(word)))
}

pub fn read(text: &str, edition: Edition, warnings: &mut Vec<String>) -> Result<Listing> {
    let mut reader = Reader::default();
    let mut lines = lines(text, '#');
    let mut has_end = false;
    for (number, line) in lines.by_ref() {
        let read = match line.strip_prefix('.') {
            Some(end) if end.eq_ignore_ascii_case("e") || end.eq_ignore_ascii_case("end") => {
                has_end = true;
                break;
            }
            Some(directive) => reader.directive(directive),
            None if reader.is_title(line) => Ok(()),
            None => reader.term(number, line),
        };
        read.map_err(|error| error.on_line(number))?;
    }
    let stray = lines.find(|(_, line)| is_term(line) || line.starts_with('.'));
    edition.refuse(stray.map(|(number, _)| {
        format!("line {number} comes after .e, which ends the table; move it up, or remove it")
    }))?;
    let found = reader.terms.len();
    let missing = reader.promised_terms.filter(|&promised| promised > found && !has_end);
    edition.refuse(missing.map(|promised| {
format!(".p says {promised} terms, but there are {found} and no .e, so the file is cut short; save it again")
}))?;
    let mut listing = reader.finish(warnings)?;
    apply_phase(text, &mut listing)?;
    Ok(listing)
}

/// When Espresso has minimised the complement of some outputs, it says so in a comment: `#.phase 01` has a 0 for
/// each of those. The directive `.phase` only asks it to.
fn apply_phase(text: &str, listing: &mut Listing) -> Result<()> {
    let width = listing.named.outputs.len();
    let mut comments = (1usize..).zip(text.lines()).filter(|(_, line)| line.trim_start().starts_with("#."));
    let phase = comments.find_map(|(number, line)| {
        Some((number, line.trim().to_lowercase().strip_prefix("#.phase")?.to_owned()))
    });
    let Some((number, phase)) = phase else { return Ok(()) };
    let plain = u128::from_str_radix(phase.trim(), 2).ok().filter(|_| phase.trim().len() == width);
    let plain = plain
        .ok_or_else(|| invalid!("line {number}: #.phase needs a 0 or a 1 for each of the {width} outputs"))?;
    for row in &mut listing.named.table.rows {
        let flipped = row.care() & !plain;
        *row = Answer { ones: row.ones ^ flipped, zeros: row.zeros ^ flipped };
    }
    Ok(())
}

impl Side {
    /// The `count` names, the highest first. `keyword` is the directive that gives them, and `stem` begins the
    /// name of a signal that has none.
    fn names(
        self,
        count: usize,
        keyword: &str,
        stem: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        let Some(mut names) = self.names else { return Ok(numbered(stem, count)) };
        require!(names.len() <= count, "{keyword} names {} signals, but there are only {count}", names.len());
        if names.len() < count {
            warnings.push(format!(
                "{keyword} names only {} of {count} signals, so the last are numbered",
                names.len()
            ));
            names.extend(numbered(stem, count - names.len()));
        }
        Ok(names)
    }
}

impl Reader {
    /// Words may stand above `.i` and `.o`.
    fn is_title(&self, line: &str) -> bool {
        self.inputs.count.is_none() && self.outputs.count.is_none() && !is_term(line)
    }

    fn directive(&mut self, directive: &str) -> Result<()> {
        let (keyword, rest) = directive.split_once(char::is_whitespace).unwrap_or((directive, ""));
        let keyword = keyword.to_lowercase();
        let rest = rest.trim();
        let side = if keyword.starts_with('o') { &mut self.outputs } else { &mut self.inputs };
        match &*keyword {
            "i" | "o" => {
                let count =
                    rest.parse().map_err(|_| invalid!(".{keyword} needs a number, not {}", excerpt(rest)))?;
                require!(*side.count.get_or_insert(count) == count, ".{keyword} is given twice; keep one");
                TruthTable::check_size(self.inputs.count.unwrap_or(1), self.outputs.count.unwrap_or(1))?;
            }
            "ilb" | "ob" => {
                side.names.get_or_insert_default().extend(rest.split_whitespace().map(String::from))
            }
            "type" => {
                let kind = rest.to_lowercase();
                require!(
                    ["f", "fd", "fr", "fdr"].contains(&&*kind),
                    "the types that can be read are f, fd, fr and fdr, not {}",
                    excerpt(rest)
                );
                self.sets = Some(Sets { dont_care: kind.contains('d'), off: kind.contains('r') });
            }
            "p" => self.promised_terms = rest.parse().ok(),
            "phase" | "model" | "name" => {}
            "mv" | "kiss" | "symbolic" | "symbolic-output" | "label" | "pair" => {
                return Err(invalid!(
                    "multiple-valued files (.{keyword}) cannot be read; encode each variable in bits, with .i and .o"
                ));
            }
            _ => {
                return Err(invalid!(
                    "{} is no PLA keyword; remove the line",
                    excerpt(&format!(".{keyword}"))
                ));
            }
        }
        Ok(())
    }

    /// A term may run over several lines, but must end with one.
    fn term(&mut self, number: usize, line: &str) -> Result<()> {
        let (Some(inputs), Some(outputs)) = (self.inputs.count, self.outputs.count) else {
            return Err(invalid!("a term comes before .i and .o; put those first"));
        };
        if self.symbols.is_empty() {
            self.first_line = number;
        }
        self.symbols.extend(line.bytes().filter(|byte| !b" \t|".contains(byte)));
        let line = self.first_line;
        require!(
            self.symbols.len() <= inputs + outputs,
            "the term that starts on line {line} does not have {inputs} inputs and {outputs} outputs"
        );
        if self.symbols.len() < inputs + outputs {
            return Ok(());
        }
        let (given, results) = self.symbols.split_at(inputs);
        if let Some(&odd) = given.iter().find(|symbol| !b"01-2xX".contains(symbol)) {
            return Err(invalid!("an input is 0, 1 or -, not {:?}", char::from(odd)));
        }
        if let Some(&odd) = results.iter().find(|symbol| !b"01-24~3xX".contains(symbol)) {
            return Err(invalid!("an output is 0, 1, - or ~, not {:?}", char::from(odd)));
        }
        let inputs = cube(Answer { ones: places_of(given, b"1"), zeros: places_of(given, b"0") });
        let outputs = Answer { ones: places_of(results, b"14"), zeros: places_of(results, b"0") };
        self.terms.push(Term { line, inputs, outputs });
        let free = places_of(results, b"-2xX");
        self.dont_cares.extend((free != 0).then_some(Term {
            line,
            inputs,
            outputs: Answer { ones: free, zeros: 0 },
        }));
        self.symbols.clear();
        Ok(())
    }

    fn finish(mut self, warnings: &mut Vec<String>) -> Result<Listing> {
        let (Some(inputs), Some(outputs)) = (self.inputs.count, self.outputs.count) else {
            return Err(invalid!("a PLA file needs .i and .o, the numbers of inputs and outputs"));
        };
        require!(
            self.symbols.is_empty(),
            "line {}: the term is too short for {inputs} inputs and {outputs} outputs",
            self.first_line
        );
        let found = self.terms.len();
        if let Some(promised) = self.promised_terms.filter(|&promised| promised != found) {
            warnings.push(format!(".p says {promised} terms, but there are {found}; those are read"));
        }
        let input_names = self.inputs.names(inputs, ".ilb", "in", warnings)?;
        let mut listing = Listing::new(input_names, self.outputs.names(outputs, ".ob", "out", warnings)?)?;
        let sets = self.sets.unwrap_or(Sets { dont_care: true, off: false });
        if sets.off {
            listing.implied = Some(Unlisted::Any);
            listing.add(&self.terms)?;
        } else {
            self.terms.iter_mut().for_each(|term| term.outputs.zeros = 0);
            listing.add(&self.terms)?;
            listing.fill(Answer { ones: 0, zeros: wide_mask(outputs) });
        }
        if sets.dont_care {
            listing.release(&self.dont_cares)?;
        }
        Ok(listing)
    }
}

/// A bit for each symbol, the first highest, that says whether it is one of the `wanted`.
fn places_of(symbols: &[u8], wanted: &[u8]) -> u128 {
    symbols.iter().fold(0, |places, symbol| places << 1 | u128::from(wanted.contains(symbol)))
}
