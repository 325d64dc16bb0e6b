//! Finding things in KiCad's S-expressions.

pub use symbolic_expressions::Sexp;

/// No file of KiCad's is nested more deeply, and the parser comes back to itself for each level.
const DEEPEST: i64 = 1000;

pub fn parse(text: &str) -> Option<Sexp> {
    let mut depths = text.bytes().scan(0, |depth, byte| {
        *depth += i64::from(byte == b'(') - i64::from(byte == b')');
        Some(*depth)
    });
    depths
        .all(|depth| depth <= DEEPEST)
        .then(|| symbolic_expressions::parser::parse_str(text.trim()).ok())
        .flatten()
}

/// The lists within a list that start with `name`.
pub fn children<'a>(list: &'a Sexp, name: &'a str) -> impl Iterator<Item = &'a Sexp> {
    list.list().into_iter().flatten().filter(move |item| word(item, 0) == name)
}

/// The word at a place in a list; empty if there is none.
pub fn word(list: &Sexp, index: usize) -> &str {
    match list {
        Sexp::List(items) => items.get(index).and_then(|item| item.string().ok()).map_or("", String::as_str),
        _ => "",
    }
}
