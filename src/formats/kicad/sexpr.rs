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
    // `lexpr` drops and clones its own lists by a recursion as deep as they are long, and a board has thousands of tracks.
    Value::vector(std::iter::once(Value::symbol(head)).chain(items))
}

/// A `list` with more `items` at its end.
pub fn extended(list: Value, items: impl IntoIterator<Item = Value>) -> Value {
    Value::vector(items_of(&list).into_iter().flatten().cloned().chain(items))
}

/// `None` for a word, a string or a number.
fn items_of(value: &Value) -> Option<Vec<&Value>> {
    match value {
        Value::Vector(items) => Some(items.iter().collect()),
        _ => value.list_iter().map(Iterator::collect),
    }
}

/// The text of a file. A long list has a line for each list within it, since KiCad limits the length of a line.
pub fn print(value: &Value) -> String {
    indented(value, 1) + "\n"
}

fn on_one_line(value: &Value) -> String {
    match items_of(value) {
        Some(items) => format!("({})", items.into_iter().map(on_one_line).join(" ")),
        None => value.to_string(),
    }
}

fn indented(value: &Value, depth: usize) -> String {
    const LONGEST_LINE: usize = 200;
    let line = on_one_line(value);
    let Some(items) = items_of(value).filter(|_| line.len() > LONGEST_LINE) else { return line };
    let mut items = items.into_iter().map(|item| match items_of(item) {
        Some(_) => format!("\n{}{}", "  ".repeat(depth), indented(item, depth + 1)),
        None => format!(" {item}"),
    });
    format!("({})", items.join("").trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_needs_no_deep_stack() {
        let tracks = (0..200_000u32).map(|number| list("track", [number.into()]));
        let text = print(&extended(extended(lexpr::sexp!((board)), tracks), [list("end", [])]));
        assert!(text.starts_with("(board\n  (track 0)\n  (track 1)\n"));
        assert!(text.ends_with("(track 199999)\n  (end))\n"));
    }
}
