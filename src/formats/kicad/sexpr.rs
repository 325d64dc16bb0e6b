//! KiCad's S-expressions. `lexpr` writes them, but only `symbolic_expressions` reads all the bare words that KiCad saves.

use itertools::Itertools;
use lexpr::Value;

pub use symbolic_expressions::Sexp;

/// No file of KiCad's is nested more deeply, and the parser recurses once for each level.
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

/// The list of the `items`, after the word `head`.
pub fn list(head: &str, items: impl IntoIterator<Item = Value>) -> Value {
    Value::list(std::iter::once(Value::symbol(head)).chain(items))
}

/// A `list` with more `items` at its end.
pub fn extended(list: Value, items: impl IntoIterator<Item = Value>) -> Value {
    Value::list(list.to_vec().into_iter().flatten().chain(items))
}

/// The text of a file. A long list has a line for each list within it, since KiCad limits the length of a line.
pub fn print(value: &Value) -> String {
    indented(value, 1) + "\n"
}

fn indented(value: &Value, depth: usize) -> String {
    const LONGEST_LINE: usize = 200;
    let line = value.to_string();
    let Some(items) = value.list_iter().filter(|_| line.len() > LONGEST_LINE) else { return line };
    let items = items.map(|item| {
        if item.is_list() {
            format!("\n{}{}", "  ".repeat(depth), indented(item, depth + 1))
        } else {
            format!(" {item}")
        }
    });
    format!("({})", { items }.join("").trim_start())
}
