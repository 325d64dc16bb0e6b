//! Signals that are named as a ROM's lines land on those lines.

use itertools::Itertools;

use super::NamedTable;

use crate::logic::bits;
use crate::spec::{Answer, TruthTable};

pub const ADDRESS_STEMS: &[&str] = &["A", "AD", "ADR", "ADDR", "ADDRESS"];
pub const DATA_STEMS: &[&str] = &["D", "DQ", "DATA", "Q", "O", "IO", "I/O"];

/// The line that each name asks for, if all are one of the `stems` with a number of their own.
pub fn asked_lines<'a>(names: impl IntoIterator<Item = &'a String>, stems: &[&str]) -> Option<Vec<usize>> {
    let parts = names.into_iter().map(|name| {
        let name = name.trim_end_matches(']');
        let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
        Some((
            stem.trim_end_matches(['_', '[', ' ']).to_uppercase(),
            name[stem.len()..].parse::<usize>().ok()?,
        ))
    });
    let (own_stems, lines): (Vec<String>, Vec<usize>) = parts.collect::<Option<_>>()?;
    let is_one_bus = own_stems.iter().all_equal_value().is_ok_and(|stem| stems.contains(&stem.as_str()));
    (is_one_bus && lines.iter().all_unique()).then_some(lines)
}

/// Where each of some signals goes. Unless lines `may_be_skipped`, or if there are not so many, only their order is kept.
fn places(names: &[String], stems: &[&str], may_be_skipped: bool, most: usize) -> Vec<usize> {
    match asked_lines(names, stems) {
        Some(lines) if may_be_skipped && lines.iter().all(|&line| line < most) => lines,
        Some(lines) => lines.iter().map(|line| lines.iter().filter(|&other| other < line).count()).collect(),
        None => (0..names.len()).collect(),
    }
}

fn placed(names: &[String], places: &[usize], letter: char) -> Vec<String> {
    let count = places.iter().max().map_or(0, |last| last + 1);
    let mut placed = (0..count).map(|line| format!("unused {letter}{line}")).collect_vec();
    places.iter().zip(names).for_each(|(&place, name)| placed[place].clone_from(name));
    placed
}

/// The same table with its signals on the lines that they are named after. If lines `may_be_skipped`, as on bare ROMs,
/// those that no signal is named after do not matter.
pub fn landed(named: NamedTable, may_be_skipped: bool) -> NamedTable {
    let address = places(&named.inputs, ADDRESS_STEMS, may_be_skipped, TruthTable::MOST_INPUTS);
    let data = places(&named.outputs, DATA_STEMS, may_be_skipped, TruthTable::MOST_OUTPUTS);
    if [&address, &data].iter().all(|places| places.iter().copied().eq(0..places.len())) {
        return named;
    }
    let inputs = placed(&named.inputs, &address, 'A');
    let moved = |bits: u128| data.iter().enumerate().map(|(old, new)| (bits >> old & 1) << new).sum();
    let rows = (0..1u64 << inputs.len()).map(|row| {
        let Answer { ones, zeros } =
            named.table.rows[bits::pack(address.iter().map(|line| row >> line & 1 == 1))[0] as usize];
        Answer { ones: moved(ones), zeros: moved(zeros) }
    });
    NamedTable {
        table: TruthTable { rows: rows.collect() },
        inputs,
        outputs: placed(&named.outputs, &data, 'D'),
    }
}
