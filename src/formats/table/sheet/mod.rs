//! CSV truth tables, as spreadsheets, Logisim and Digital save them.

mod body;
mod cell;
mod columns;
mod plain;
mod rows;

use itertools::Itertools;
use rayon::prelude::*;

pub use cell::{cube, digits};
pub use columns::bit_names;

use super::listing::{Listing, Term};
use super::{Choices, Unlisted};
use crate::base::text::excerpt;
use crate::base::{Result, require};
use body::{Body, Looks};
use columns::{Column, Columns};
use plain::PlainRow;
use rows::Header;

/// A large sheet is read in pieces of about this many bytes, side by side.
const PIECE_BYTES: usize = 1 << 20;

pub fn read(text: &str, choices: Choices, warnings: &mut Vec<String>) -> Result<Listing> {
    let header = rows::find_header(text, choices.edition)?;
    let line = header.row.line;
    choices.edition.refuse(header.rival_line.map(|rival| {
format!("line {rival} or line {line} could be the header; correct line {line} if it is a row, or start line {rival} with #")
}))?;
    let columns = Columns::new(&header.row.cells, choices).map_err(|error| error.on_line(line))?;
    let mut listing = Listing::new(columns::names(&columns.inputs), columns::names(&columns.outputs))
        .map_err(|error| error.on_line(line))?;
    let bodies = read_bodies(text, &header, &columns)?;
    choices.edition.refuse(doubts(&header, &columns, &bodies).into_iter().next())?;
    if columns.outputs.iter().any(Column::is_list) || bodies.iter().any(|body| body.has_lists) {
        listing.implied = Some(Unlisted::Off);
    }
    let terms = bodies.into_iter().map(|body| body.terms).concat();
    require!(!terms.is_empty(), "there are no rows of 0s and 1s under the header on line {line}");
    listing.add_rows(&terms, choices.unlisted, warnings)?;
    Ok(listing)
}

fn read_bodies<'a>(text: &str, header: &Header, columns: &'a Columns) -> Result<Vec<Body<'a>>> {
    let (top, rest) = text.split_at(header.row.end);
    let lines_above = top.matches('\n').count();
    // A quoted cell may hold a delimiter or a line break, so such a sheet is read in one piece.
    if rest.contains('"') {
        let mut body = Body::new(columns);
        for row in rows::rows(rest, header.delimiter) {
            let line = lines_above + row.line;
            let cells = row.cells.iter().map(String::as_bytes).collect_vec();
            body.add_row(line, &cells).map_err(|error| error.on_line(line))?;
        }
        return Ok(vec![body]);
    }
    let pieces = pieces(rest);
    let lengths: Vec<usize> = pieces.par_iter().map(|piece| piece.matches('\n').count()).collect();
    let first_lines = lengths
        .into_iter()
        .scan(lines_above + 1, |next, length| Some(std::mem::replace(next, *next + length)));
    let plain = PlainRow::of(header, columns);
    let bodies = first_lines.zip(pieces).collect_vec().into_par_iter().map(|(first_line, piece)| {
        read_piece(Body::new(columns), (first_line..).zip(piece.lines()), header.delimiter, plain.as_ref())
    });
    // All results are collected first, so that the error reported is that of the earliest piece.
    bodies.collect::<Vec<_>>().into_iter().collect()
}

/// Whole lines, about [`PIECE_BYTES`] at a time.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let line_end = text.as_bytes().iter().skip(PIECE_BYTES).position(|&byte| byte == b'\n');
        let (piece, rest) = text.split_at(line_end.map_or(text.len(), |end| PIECE_BYTES + end + 1));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn read_piece<'a, 'b>(
    mut body: Body<'a>,
    lines: impl Iterator<Item = (usize, &'b str)>,
    delimiter: u8,
    plain: Option<&PlainRow>,
) -> Result<Body<'a>> {
    let mut cells = Vec::new();
    for (line, text) in lines {
        if let Some((inputs, outputs)) = plain.and_then(|plain| plain.read(text.as_bytes())) {
            body.terms.push(Term { line, inputs, outputs });
            continue;
        }
        cells.clear();
        cells.extend(text.as_bytes().split(|&byte| byte == delimiter));
        if rows::has_content(cells.iter().copied()) {
            body.add_row(line, &cells).map_err(|error| error.on_line(line))?;
        }
    }
    Ok(body)
}

/// The columns that could be meant in two ways.
fn doubts(header: &Header, columns: &Columns, bodies: &[Body]) -> Vec<String> {
    let looks =
        |place: usize| bodies.iter().map(|body| body.looks[place]).fold(Looks::default(), Looks::with);
    let mut doubts = Vec::new();
    for column in columns.all().filter(|column| looks(column.place).binary && !looks(column.place).decimal) {
        doubts.push(format!(
            "the bus {} holds only the digits 0 and 1, so 10 might be two or ten; write 0b10 for two, or 0xA for ten",
            excerpt(&column.title)
        ));
    }
    for &place in &columns.notes {
        let title = &header.row.cells[place];
        let Looks { bit, binary, decimal, words } = looks(place);
        if !words && (bit && !decimal || title.ends_with(']') && (binary || decimal)) {
            doubts.push(format!(
                "column {} ({}) holds bits, but a title that starts with # is for notes; for a line that is active low, \
                 start its title with /, and for notes, write words in it",
place + 1,
                excerpt(title)
            ));
        }
    }
    doubts
}
