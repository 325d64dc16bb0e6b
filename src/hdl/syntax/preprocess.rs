//! Macros, includes and conditional text.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::token::{Kind, Token, tokens};
use super::{Line, Result, refuse};

/// Includes and macros may lie within each other so deep.
const DEEPEST: usize = 64;
const MOST_TOKENS: usize = 1 << 25;
/// Directives that change nothing in a circuit, each with whether it takes the rest of its line.
const HARMLESS: [(&str, bool); 9] = [
    ("timescale", true),
    ("default_nettype", true),
    ("line", true),
    ("pragma", true),
    ("begin_keywords", true),
    ("end_keywords", false),
    ("resetall", false),
    ("celldefine", false),
    ("endcelldefine", false),
];

/// Whose view of the text is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The macros that the tool defines to tell itself apart.
    macros: &'static [&'static str],
    /// A synthesizer leaves out what follows `translate_off`.
    pub is_synthesis: bool,
}

impl Dialect {
    /// The first is the one that is built.
    pub const ALL: [Self; 5] = [
        Self { macros: &["SYNTHESIS"], is_synthesis: true },
        Self { macros: &["SYNTHESIS", "YOSYS"], is_synthesis: true },
        Self { macros: &[], is_synthesis: false },
        Self { macros: &["VERILATOR", "verilator"], is_synthesis: false },
        Self { macros: &["__ICARUS__"], is_synthesis: false },
    ];
}

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

/// An `` `ifdef `` that is still open.
struct Choice {
    line: Line,
    is_taken: bool,
    was_any_taken: bool,
}

pub struct Preprocessor<'a> {
    /// Each is a name and a text.
    files: &'a [(&'a str, &'a str)],
    dialect: Dialect,
    macros: FxHashMap<&'a str, Rc<Macro<'a>>>,
    choices: Vec<Choice>,
    is_translated: bool,
    pub tokens: Vec<Token<'a>>,
    /// The first line at which the dialects part.
    pub parting: Option<Line>,
}

type Input<'a> = VecDeque<Token<'a>>;

impl<'a> Preprocessor<'a> {
    /// Reads the first of the `files`, which may include the others.
    pub fn run(files: &'a [(&'a str, &'a str)], dialect: Dialect) -> Result<Self> {
        let mut this = Self {
            files,
            dialect,
            macros: FxHashMap::default(),
            choices: Vec::new(),
            is_translated: true,
            tokens: Vec::new(),
            parting: None,
        };
        for name in dialect.macros {
            this.macros.insert(name, Rc::new(Macro { parameters: None, body: Vec::new() }));
        }
        this.expand(tokens(files[0].1, 0).collect(), 0)?;
        if let Some(open) = this.choices.first() {
            refuse!(open.line, "this `ifdef has no `endif");
        }
        Ok(this)
    }

    fn is_active(&self) -> bool {
        self.is_translated && self.choices.iter().all(|choice| choice.is_taken)
    }

    fn expand(&mut self, mut input: Input<'a>, depth: usize) -> Result<()> {
        while let Some(token) = input.pop_front() {
            if depth > DEEPEST || self.tokens.len() > MOST_TOKENS {
                refuse!(token.line, "includes or macros go on without end; one may use itself");
            }
            match token.kind {
                Kind::Comment => self.note_pragma(token),
                Kind::Directive => self.obey(token, &mut input, depth)?,
                Kind::Continuation => {}
                _ if self.is_active() => self.tokens.push(token),
                _ => {}
            }
        }
        Ok(())
    }

    fn note_pragma(&mut self, comment: Token) {
        let mut words = comment.text.trim_matches(['/', '*']).split_whitespace();
        if let (Some("synopsys" | "synthesis" | "pragma"), Some(word @ ("translate_off" | "translate_on"))) =
            (words.next(), words.next())
        {
            self.parting.get_or_insert(comment.line);
            self.is_translated = word == "translate_on" || !self.dialect.is_synthesis;
        }
    }

    fn obey(&mut self, directive: Token<'a>, input: &mut Input<'a>, depth: usize) -> Result<()> {
        let line = directive.line;
        match &directive.text[1..] {
            word @ ("ifdef" | "ifndef") => {
                let is_taken = self.is_defined(line, input)? == (word == "ifdef");
                self.choices.push(Choice { line, is_taken, was_any_taken: is_taken });
            }
            word @ ("elsif" | "else" | "endif") => {
                let Some(mut choice) = self.choices.pop() else {
                    refuse!(line, "this `{word} has no `ifdef")
                };
                choice.is_taken = (word != "elsif" || self.is_defined(line, input)?) && !choice.was_any_taken;
                choice.was_any_taken |= choice.is_taken;
                self.choices.extend((word != "endif").then_some(choice));
            }
            _ if !self.is_active() => {}
            "define" => self.define(line, rest_of_line(line, input))?,
            "undef" => drop(self.macros.remove(name(line, input)?.text)),
            "include" => {
                let wanted = input.pop_front().map_or("", |token| token.text.trim_matches('"'));
                let Some(file) = self.files.iter().position(|(name, _)| *name == wanted) else {
                    refuse!(
                        line,
                        "the file {wanted:?} that it includes was not found; put it beside the Verilog"
                    );
                };
                self.expand(tokens(self.files[file].1, file as u32).collect(), depth + 1)?;
            }
            word => match (self.macros.get(word).cloned(), HARMLESS.iter().find(|(known, _)| *known == word))
            {
                (Some(used), _) => self.expand(substituted(&used, directive, input)?, depth + 1)?,
                (None, Some((_, true))) => drop(rest_of_line(line, input)),
                (None, Some((_, false))) => {}
                // An undefined macro is passed on. The parser reports it, if it is in a module that is used.
                (None, None) => self.tokens.push(directive),
            },
        }
        Ok(())
    }

    fn is_defined(&mut self, line: Line, input: &mut Input<'a>) -> Result<bool> {
        let name = name(line, input)?.text;
        if Dialect::ALL.iter().any(|dialect| dialect.macros.contains(&name)) {
            self.parting.get_or_insert(line);
        }
        Ok(self.macros.contains_key(name))
    }

    fn define(&mut self, line: Line, mut text: Input<'a>) -> Result<()> {
        let name = name(line, &mut text)?;
        let end = name.offset + name.text.len() as u32;
        let has_parameters = text.front().is_some_and(|next| next.is("(") && next.offset == end);
        let parameters = has_parameters.then(|| arguments(name, &mut text)).transpose()?;
        let parameters =
            parameters.map(|list| list.iter().filter_map(|tokens| Some(tokens.first()?.text)).collect());
        self.macros.insert(name.text, Rc::new(Macro { parameters, body: text.into() }));
        Ok(())
    }
}

fn name<'a>(line: Line, input: &mut Input<'a>) -> Result<Token<'a>> {
    let Some(name) = input.pop_front().filter(|token| token.kind == Kind::Word) else {
        refuse!(line, "the name of a macro must follow this directive");
    };
    Ok(name)
}

fn rest_of_line<'a>(mut line: Line, input: &mut Input<'a>) -> Input<'a> {
    let mut rest = Input::new();
    while let Some(token) = input.front().copied().filter(|token| token.line == line) {
        input.pop_front();
        line.number += u32::from(token.kind == Kind::Continuation);
        rest.extend(Some(token).filter(|token| token.kind != Kind::Comment));
    }
    rest
}

/// The lists of tokens between the commas of the brackets that follow a macro's name.
fn arguments<'a>(name: Token, input: &mut Input<'a>) -> Result<Vec<Vec<Token<'a>>>> {
    let mut lists = vec![Vec::new()];
    let mut depth = 0;
    if input.pop_front().is_some_and(|token| token.is("(")) {
        while let Some(token) = input.pop_front() {
            match token.text {
                ")" if depth == 0 => return Ok(lists),
                "," if depth == 0 => {
                    lists.push(Vec::new());
                    continue;
                }
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            lists.last_mut().into_iter().for_each(|list| list.push(token));
        }
    }
    refuse!(name.line, "the macro {} needs its arguments in brackets", name.text)
}

/// A macro's text, as if it stood where it is used.
fn substituted<'a>(used: &Macro<'a>, place: Token<'a>, input: &mut Input<'a>) -> Result<Input<'a>> {
    let parameters = used.parameters.as_deref().unwrap_or_default();
    let given = if used.parameters.is_some() { arguments(place, input)? } else { Vec::new() };
    if given.len() != parameters.len() && !parameters.is_empty() {
        refuse!(
            place.line,
            "the macro {} takes {} arguments, not {}",
            place.text,
            parameters.len(),
            given.len()
        );
    }
    let pieces = used.body.iter().flat_map(|token| match parameters.iter().position(|name| token.is(name)) {
        Some(index) => &given[index][..],
        None => std::slice::from_ref(token),
    });
    Ok(pieces.map(|token| Token { line: place.line, offset: place.offset, ..*token }).collect())
}
