//! A short cut for the usual row of a very large sheet, which has one 0 or 1 in each column and nothing else.

use super::cell::cube;
use super::columns::{Column, Columns};
use super::rows::{Header, is_gap};
use crate::minimize::Cube;
use crate::spec::Answer;

pub struct PlainRow {
    /// The bytes of a plain row in which every bit is 0.
    zeros: Vec<u8>,
    /// For each byte of a row, the mask of the bits that are the same in every plain row.
    fixed: Vec<u8>,
    /// Where the bits lie in it, the highest first.
    inputs: Vec<usize>,
    outputs: Vec<usize>,
}

impl PlainRow {
    /// `None` if the sheet has buses or notes.
    pub fn of(header: &Header, columns: &Columns) -> Option<Self> {
        if !columns.notes.is_empty() || columns.all().any(|column| column.names.len() > 1) {
            return None;
        }
        let mut zeros = Vec::new();
        let mut starts = Vec::new();
        for (place, title) in header.row.cells.iter().enumerate() {
            starts.push(zeros.len());
            let is_bit = !is_gap(title) || columns.all().any(|column| column.place == place);
            zeros.extend(if is_bit { "0" } else { title }.bytes().chain([header.delimiter]));
        }
        zeros.pop();
        let fixed = zeros.iter().map(|&byte| if byte == b'0' { !1 } else { u8::MAX }).collect();
        let [inputs, outputs] = [&columns.inputs, &columns.outputs]
            .map(|side| side.iter().map(|column: &Column| starts[column.place]).collect());
        Some(Self { zeros, fixed, inputs, outputs })
    }

    /// The inputs and the outputs of a line, if it is such a row.
    pub fn read(&self, line: &[u8]) -> Option<(Cube, Answer)> {
        let bytes = itertools::izip!(line, &self.zeros, &self.fixed);
        let differences = bytes.fold(0, |found, (byte, zero, fixed)| found | (byte ^ zero) & fixed);
        if line.len() != self.zeros.len() || differences != 0 {
            return None;
        }
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|places| {
            let value = places.iter().fold(0, |value, &place| value << 1 | u128::from(line[place] & 1));
            Answer::exactly(value, places.len())
        });
        Some((cube(inputs), outputs))
    }
}
