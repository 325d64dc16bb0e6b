//! The parser's state, and the steps that all its parts take.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::token::{Kind, Token};
use super::tree::Expr;
use super::{Line, Result, refuse};

/// The keywords of Verilog-2005 that could be mistaken for names.
const VERILOG: &str = "always and assign automatic begin buf bufif0 bufif1 case casex casez deassign default defparam \
disable else end endcase endfunction endgenerate endmodule endspecify endtask event for force forever fork function \
generate genvar if initial inout input integer localparam module nand negedge nor not notif0 notif1 or output parameter \
posedge pulldown pullup real realtime reg release repeat signed specify supply0 supply1 task time tri tri0 tri1 \
triand trior trireg unsigned uwire wait wand while wire wor xnor xor";
/// The keywords that SystemVerilog adds to Verilog's.
const SYSTEM_VERILOG: &str = "always_comb always_ff always_latch assert assume bit break byte const continue cover do \
endpackage endproperty endsequence enum final foreach import inside int logic longint packed priority property return \
sequence shortint static string struct timeprecision timeunit typedef union unique unique0 var void";
/// Brackets, blocks and chains of operators may go so deep.
const DEEPEST: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Language {
    Verilog,
    SystemVerilog,
}

pub struct Parser<'a, 't> {
    /// The last is the end.
    tokens: &'t [Token<'a>],
    position: usize,
    language: Language,
    pub depth: usize,
    pub is_in_initial: bool,
    pub assigned: FxHashSet<&'a str>,
}

/// Parses tokens as SystemVerilog, or else as Verilog, in which more words are names. Of two complaints, the one that
/// came later is the more telling.
pub fn in_either_language<'a, T>(
    tokens: &[Token<'a>],
    rule: fn(&mut Parser<'a, '_>) -> Result<T>,
) -> Result<T> {
    let attempt = |language: Language| {
        let assigned = FxHashSet::default();
        let mut parser = Parser { tokens, position: 0, language, depth: 0, is_in_initial: false, assigned };
        rule(&mut parser).map_err(|refusal| (parser.position, refusal))
    };
    attempt(Language::SystemVerilog).or_else(|(reached, newer)| {
        attempt(Language::Verilog).map_err(|(further, older)| if further > reached { older } else { newer })
    })
}

impl<'a> Parser<'a, '_> {
    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens.get(self.position + distance).copied().unwrap_or_else(|| {
            let line = self.tokens.last().map(|last| last.line).unwrap_or_default();
            Token { kind: Kind::End, text: "", line, offset: 0 }
        })
    }

    pub fn line(&self) -> Line {
        self.ahead(0).line
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.ahead(0);
        self.position += 1;
        token
    }

    pub fn is_name(&self, token: Token) -> bool {
        static KEYWORDS: LazyLock<[FxHashSet<&str>; 2]> =
            LazyLock::new(|| [VERILOG, SYSTEM_VERILOG].map(|words| words.split(' ').collect()));
        let lists = &KEYWORDS[..if self.language == Language::Verilog { 1 } else { 2 }];
        token.kind == Kind::Escaped
            || token.kind == Kind::Word && !lists.iter().any(|list| list.contains(token.text))
    }

    /// The keyword or sign that comes next; empty if something else does.
    pub fn peek(&self) -> &'a str {
        let token = self.ahead(0);
        if token.kind == Kind::Sign || token.kind == Kind::Word && !self.is_name(token) {
            token.text
        } else {
            ""
        }
    }

    /// Moves past a keyword or a sign, if it comes next.
    pub fn accept(&mut self, text: &str) -> bool {
        let is_next = self.ahead(0).text == text && self.peek() == text;
        self.position += usize::from(is_next);
        is_next
    }

    pub fn accept_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.accept(text))
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { self.unexpected(&format!("\"{text}\"")) }
    }

    pub fn name(&mut self) -> Result<&'a str> {
        if self.is_name(self.ahead(0)) { Ok(self.advance().text) } else { self.unexpected("a name") }
    }

    /// The name after a colon, as in `begin : name`.
    pub fn label(&mut self) -> Result<Option<&'a str>> {
        self.accept(":").then(|| self.name()).transpose()
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let Token { kind, text, line, .. } = self.ahead(0);
        match (kind, text.chars().next()) {
            (Kind::Stray, Some('"')) => refuse!(line, "this string has no closing quote"),
            (Kind::Stray, Some('/' | '(')) => refuse!(line, "this comment never ends"),
            (Kind::Stray, Some(stray)) => refuse!(
                line,
                "the character {stray} (U+{:04X}) is no part of Verilog; if it was pasted from a document, type it again",
                u32::from(stray)
            ),
            (Kind::Directive, _) => {
                refuse!(line, "the macro {text} is not defined; `define it, or `include its file")
            }
            (Kind::End, _) => refuse!(line, "the text ends where {wanted} should follow"),
            _ => refuse!(line, "syntax error: {wanted} should stand where \"{text}\" does"),
        }
    }

    /// Refuses the construct that the next word starts.
    pub fn unsupported<T>(&self, way_out: &str) -> Result<T> {
        refuse!(self.line(), "{} cannot be built; {way_out}", self.ahead(0).text)
    }

    /// One or more of something, with commas between.
    pub fn separated<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut list = vec![rule(self)?];
        while self.accept(",") {
            list.push(rule(self)?);
        }
        Ok(list)
    }

    /// Any number of them, up to and past the sign that will `close` the list.
    pub fn list<T>(&mut self, close: &str, rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let list = if self.peek() == close { Vec::new() } else { self.separated(rule)? };
        self.expect(close)?;
        Ok(list)
    }

    /// Moves past the next `end` that is outside all brackets.
    pub fn skip_past(&mut self, end: &str) -> Result<()> {
        let mut depth = 0;
        while depth > 0 || !self.accept(end) {
            match self.ahead(0) {
                token if token.kind == Kind::End => return self.expect(end),
                token if token.is("(") => depth += 1,
                token if token.is(")") => depth -= 1,
                _ => {}
            }
            self.position += 1;
        }
        Ok(())
    }

    /// Applies a rule that may come back to itself.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.depth;
        self.deepen()?;
        let parsed = rule(self);
        self.depth = outer;
        parsed
    }

    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            refuse!(self.line(), "this is nested over {DEEPEST} deep; name some of its parts");
        }
        Ok(())
    }

    pub fn note_assigned(&mut self, target: &Expr<'a>) {
        if !self.is_in_initial {
            self.assigned.extend(target.roots());
        }
    }
}
