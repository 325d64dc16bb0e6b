//! The words and signs of Verilog.

use logos::{Lexer, Logos};

use super::Line;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f]+")]
pub enum Kind {
    #[regex(r"//[^\n]*", allow_greedy = true)]
    #[token("/*", |lexer| skip_past(lexer, "*/"))]
    #[token("(*", |lexer| skip_past(lexer, "*)"))]
    Comment,
    /// A keyword, or else a name.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$]*")]
    Word,
    /// A name that starts with a backslash, which is no part of it.
    #[regex(r"\\[!-~]+")]
    Escaped,
    #[regex(r"\$[a-zA-Z0-9_$]+")]
    System,
    #[regex(r"`[a-zA-Z_][a-zA-Z0-9_$]*")]
    Directive,
    #[regex(r"[0-9][0-9_]*")]
    Decimal,
    /// All of a number but its size: `'hFF`.
    #[regex(r"'[sS]?[bBoOdDhH][ \t]*[0-9a-fA-FxXzZ?_]+")]
    Based,
    #[regex(r"'[01xXzZ]")]
    Fill,
    #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Real,
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    Text,
    #[regex(
        r"[-+*/%&|^~!<>=?:;,.#@()\[\]{}'$]|\(\*[ \t]*\)|[-+*/%&|^!<>=]=|[-+]:|::|\+\+|--|\*\*|&&|\|\||->"
    )]
    #[regex(r"~[&|^]|\^~|<<<?=?|>>>?=?|[=!]=[=?]")]
    Sign,
    /// A backslash that carries a macro's text on to the next line.
    #[regex(r"\\[ \t]*\n")]
    Continuation,
    /// A character that Verilog has no use for.
    Stray,
    End,
}

fn skip_past(lexer: &mut Lexer<Kind>, end: &str) -> bool {
    lexer.remainder().find(end).map(|length| lexer.bump(length + end.len())).is_some()
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: Line,
    /// Where it starts in its file, in bytes.
    pub offset: u32,
}

impl Token<'_> {
    /// Whether it is this keyword or sign.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, Kind::Word | Kind::Sign)
    }
}

/// The tokens of the file that has the number `file`, comments included.
pub fn tokens(text: &str, file: u32) -> impl Iterator<Item = Token<'_>> {
    let mut line = Line { file, number: 1 };
    let mut counted = 0;
    Kind::lexer(text).spanned().map(move |(kind, span)| {
        line.number += text[counted..span.start].bytes().filter(|&byte| byte == b'\n').count() as u32;
        counted = span.start;
        let kind = kind.unwrap_or(Kind::Stray);
        let start = span.start + usize::from(kind == Kind::Escaped);
        Token { kind, text: &text[start..span.end], line, offset: span.start as u32 }
    })
}
