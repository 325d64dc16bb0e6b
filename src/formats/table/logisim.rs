//! The text tables that Logisim-evolution exports: names, a rule of tildes, then rows of binary digits, with a bar
//! between the inputs and the outputs.

use itertools::Itertools;

use super::Unlisted;
use super::listing::{Listing, Term};
use super::sheet::{bit_names, cube, digits};
use crate::base::text::{excerpt, lines};
use crate::base::{Result, invalid, require};
use crate::spec::Answer;

fn is_rule(line: &str) -> bool {
    line.bytes().all(|mark| mark == b'~')
}

pub fn recognise(text: &str) -> bool {
    let is_header = |line: &str| line.matches('|').count() == 1 && !line.contains([',', ';', '\t']);
    let mut top = lines(text, '#').map(|(_, line)| line);
    let first = top.next().unwrap_or("");
    let second = top.next().unwrap_or("");
    first.contains('|') && is_rule(second) || is_header(first) && is_header(second)
}

pub fn read(text: &str, unlisted: Option<Unlisted>, warnings: &mut Vec<String>) -> Result<Listing> {
    let mut rows = lines(text, '#').filter(|(_, line)| !is_rule(line));
    let (number, header) = rows.next().unwrap_or_default();
    let mut listing = read_header(header).map_err(|error| error.on_line(number))?;
    let widths = [listing.named.inputs.len(), listing.named.outputs.len()];
    let terms = rows.map(|(line, row)| {
        let [inputs, outputs] = read_row(row, widths).map_err(|error| error.on_line(line))?;
        Ok(Term { line, inputs: cube(inputs), outputs })
    });
    listing.add_rows(&terms.collect::<Result<Vec<Term>>>()?, unlisted, warnings)?;
    Ok(listing)
}

fn read_header(header: &str) -> Result<Listing> {
    let (inputs, outputs) = header.split_once('|').unwrap_or_default();
    let [inputs, outputs] = [inputs, outputs]
        .map(|side| side.split_whitespace().map(bit_names).flatten_ok().collect::<Result<Vec<_>>>());
    Listing::new(inputs?, outputs?)
}

/// The inputs and the outputs, which have these `widths`.
fn read_row(row: &str, widths: [usize; 2]) -> Result<[Answer; 2]> {
    let marks = row.split_whitespace().join("");
    let (inputs, outputs) = marks.split_once('|').or(marks.split_at_checked(widths[0])).unwrap_or_default();
    require!(
        [inputs.len(), outputs.len()] == widths,
        "{} does not have {} input bits and {} output bits",
        excerpt(row),
        widths[0],
        widths[1]
    );
    let [inputs, outputs] = [inputs, outputs].map(|side| {
        digits(side.as_bytes(), 2, side.len())
            .ok_or_else(|| invalid!("{} holds more than 0, 1, x and -", excerpt(side)))
    });
    Ok([inputs?, outputs?])
}
