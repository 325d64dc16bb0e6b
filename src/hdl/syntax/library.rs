//! The modules and packages of some files. Each is parsed when it is first used, so that a testbench beside a design
//! is never read.

use std::cell::OnceCell;
use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;

use super::parser::in_either_language;
use super::preprocess::{Dialect, Preprocessor};
use super::token::{Kind, Token};
use super::tree::{Block, Module};
use super::{Line, Result, refuse};

/// What may stand beside modules, and ends with `end` before the same word.
const UNITS: [&str; 7] = ["module", "package", "interface", "program", "class", "primitive", "config"];

/// Some bytes of one file.
#[derive(Clone, Debug)]
pub struct Span {
    pub file: usize,
    pub bytes: Range<usize>,
}

struct Unit<'a> {
    tokens: Range<usize>,
    parsed: OnceCell<Module<'a>>,
}

pub struct Library<'a> {
    tokens: Vec<Token<'a>>,
    units: IndexMap<&'a str, Unit<'a>>,
    /// What stands outside all modules and packages.
    pub loose: Block<'a>,
    /// The first line at which the dialects part.
    pub parting: Option<Line>,
}

impl<'a> Library<'a> {
    /// Of the `files`, each a name and a text, the first may include the others.
    pub fn new(files: &'a [(&'a str, &'a str)], dialect: Dialect) -> Result<Self> {
        let Preprocessor { tokens, parting, .. } = Preprocessor::run(files, dialect)?;
        let mut units = IndexMap::new();
        let mut loose = Vec::new();
        let mut start = 0;
        while let Some(&first) = tokens.get(start) {
            if !UNITS.iter().any(|keyword| first.is(keyword)) {
                loose.push(first);
                start += 1;
                continue;
            }
            let closing = format!("end{}", first.text);
            let length = tokens[start..].iter().position(|token| token.is(&closing));
            let end = length.map_or(tokens.len(), |length| start + length + 1);
            let mut words =
                tokens[start + 1..end].iter().filter(|token| !token.is("automatic") && !token.is("static"));
            let name = words.next().map_or("", |token| token.text);
            if units.insert(name, Unit { tokens: start..end, parsed: OnceCell::new() }).is_some() {
                refuse!(first.line, "there is a second {} named {name}; keep one", first.text);
            }
            start = end + if tokens.get(end).is_some_and(|token| token.is(":")) { 2 } else { 0 };
        }
        let loose = if units.is_empty() {
            Block::default()
        } else {
            in_either_language(&loose, |parser| parser.loose_items())?
        };
        Ok(Self { tokens, units, loose, parting })
    }

    /// The module or the package that is asked for on some `line`.
    pub fn parsed(&self, name: &str, line: Line) -> Result<&Module<'a>> {
        let Some(unit) = self.units.get(name) else {
            refuse!(
                line,
                "there is no module or package named {name}; name its file too, or check its spelling"
            );
        };
        let tokens = &self.tokens[unit.tokens.clone()];
        if !matches!(tokens[0].text, "module" | "package") {
            refuse!(line, "the {} {name} cannot be built; write it as a module", tokens[0].text);
        }
        match unit.parsed.get() {
            Some(module) => Ok(module),
            None => in_either_language(tokens, |parser| parser.module())
                .map(|module| unit.parsed.get_or_init(|| module)),
        }
    }

    fn module_tokens(&self) -> impl Iterator<Item = (&'a str, &[Token<'a>])> {
        let units = self.units.iter().map(|(name, unit)| (*name, &self.tokens[unit.tokens.clone()]));
        units.filter(|(_, tokens)| tokens[0].is("module"))
    }

    pub fn modules(&self) -> Vec<&'a str> {
        self.module_tokens().map(|(name, _)| name).collect()
    }

    /// The modules that have ports and that no other such module uses. A testbench has none.
    pub fn tops(&self) -> Vec<&'a str> {
        let has_ports = |tokens: &[Token]| {
            let header = tokens.iter().take_while(|token| !token.is(";")).collect_vec();
            matches!(header[..], [.., before, last] if last.is(")") && !before.is("("))
        };
        let designs = self.module_tokens().filter(|(_, tokens)| has_ports(tokens)).collect_vec();
        let mut tops = designs.iter().map(|(name, _)| *name).collect_vec();
        for (user, tokens) in designs {
            for (before, first, second) in tokens.iter().tuple_windows() {
                let is_instance =
                    second.is("#") || matches!(second.kind, Kind::Word | Kind::Escaped) && !second.is("or");
                if is_instance && first.text != user && !before.is(":") && self.units.contains_key(first.text)
                {
                    tops.retain(|top| *top != first.text);
                }
            }
        }
        tops
    }

    /// Where the modules lie that have not been asked for.
    pub fn unused(&self) -> Vec<Span> {
        let unused = self.units.values().filter(|unit| unit.parsed.get().is_none());
        let ends = unused.map(|unit| {
            let has_label = self.tokens.get(unit.tokens.end).is_some_and(|token| token.is(":"));
            let last = (unit.tokens.end + 2 * usize::from(has_label)).min(self.tokens.len()) - 1;
            (self.tokens[unit.tokens.start], self.tokens[last])
        });
        ends.filter(|(first, last)| first.is("module") && first.line.file == last.line.file)
            .map(|(first, last)| Span {
                file: first.line.file as usize,
                bytes: first.offset as usize..last.offset as usize + last.text.len(),
            })
            .collect()
    }
}
