//! Contents that come from outside the Verilog: `$readmemh`, `$readmemb` and `$lookup`.

use std::sync::Arc;

use super::Runner;
use super::store::Slot;
use crate::base::text::excerpt;
use crate::hdl::syntax::tree::Expr;
use crate::hdl::syntax::{Level, Line, Result, refuse};
use crate::hdl::types::Form;
use crate::hdl::value::{self, Bit};
use crate::logic::{Literal, Table};

/// The words of a memory file that are no comment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let Some(end) =
                [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| rest.starts_with(start))
            else {
                break;
            };
            rest = rest.split_once(end.1).map_or("", |(_, after)| after);
        }
        let length = rest.char_indices().skip(1).find(|&(_, next)| next.is_whitespace() || next == '/');
        let word;
        (word, rest) = rest.split_at(length.map_or(rest.len(), |(length, _)| length));
        Some(word).filter(|word| !word.is_empty())
    })
}

impl<'a> Runner<'a> {
    pub fn read_memory_file(&mut self, line: Line, task: &str, arguments: &'a [Expr<'a>]) -> Result<()> {
        let ([file, memory, range @ ..], "$readmemh" | "$readmemb", true) =
            (arguments, task, self.is_initial)
        else {
            refuse!(line, "{task} must stand in an initial block, with a file and a memory");
        };
        let name = self.string(file)?;
        let Some((_, text)) = self.draft.files.iter().find(|(own, _)| *own == name) else {
            refuse!(line, "the file {name}, which {task} names, was not found; put it beside the Verilog");
        };
        let place = self.place(memory)?;
        let variable = &self.draft.variables[place.variable];
        let (first_bit, is_whole) = (variable.first_bit, variable.shape.width == place.shape.width);
        let (Form::Array { bounds, element, is_packed: false }, true) = (&place.shape.form, is_whole) else {
            refuse!(line, "{task} needs a whole memory, such as reg [7:0] cells [0:255]");
        };
        if element.is_memory() {
            refuse!(line, "{task} can fill only a memory that has one index");
        }
        let mut ends = [bounds.left.min(bounds.right), bounds.left.max(bounds.right)];
        for (end, given) in ends.iter_mut().zip(range) {
            *end = self.constant(given)?;
        }
        let radix = if task == "$readmemh" { 16 } else { 2 };
        let mut address = ends[0];
        for word in words(text) {
            if let Some(jump) = word.strip_prefix('@').and_then(|digits| i64::from_str_radix(digits, 16).ok())
            {
                address = jump.into();
                continue;
            }
            let Some(mut levels) = Level::of_digits(word, radix) else {
                refuse!(
                    line,
                    "{name} has {}, which is no number that {task} reads; write only digits",
                    excerpt(word)
                );
            };
            let position =
                usize::try_from(bounds.position(address)).ok().filter(|&position| position < bounds.count());
            let is_wanted = (ends[0].min(ends[1])..=ends[0].max(ends[1])).contains(&address);
            if levels.iter().skip(element.width).any(|&level| level == Level::One) {
                refuse!(
                    line,
                    "{name} has {}, which does not fit in a word of {} bits; widen the memory",
                    excerpt(word),
                    element.width
                );
            }
            levels.resize(element.width, Level::Zero);
            if let Some(position) = position.filter(|_| is_wanted) {
                for (bit, level) in (first_bit + position * element.width..).zip(levels) {
                    self.store.write(
                        &mut self.draft.graph,
                        Slot { bit, is_blocking: true },
                        Bit::of(level),
                        Literal::TRUE,
                    );
                }
            }
            address += if ends[0] <= ends[1] { 1 } else { -1 };
        }
        Ok(())
    }

    /// The table that the first argument of a `$lookup` names.
    pub fn table(&mut self, line: Line, arguments: &'a [Expr<'a>]) -> Result<Arc<Table>> {
        let name = arguments.first().map(|name| self.string(name)).transpose()?;
        match self.input.tables.iter().find(|(own, _)| Some(own) == name.as_ref()) {
            Some((_, table)) => Ok(table.clone()),
            None => refuse!(line, "$lookup has no table of this name; use $readmemh"),
        }
    }

    /// The characters that a constant's bytes spell.
    fn string(&mut self, expr: &'a Expr<'a>) -> Result<String> {
        let (word, _) = self.evaluate_alone(expr)?;
        let bytes =
            word.chunks(8).rev().filter_map(|byte| value::integer(byte, false)).map(|byte| byte as u8);
        Ok(String::from_utf8_lossy(&bytes.filter(|&byte| byte != 0).collect::<Vec<u8>>()).into())
    }
}
