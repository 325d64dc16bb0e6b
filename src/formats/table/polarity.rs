//! Whether a column's name says that its line is active low.

use itertools::Itertools;

use crate::base::text::excerpt;
use crate::base::{Edition, Result, invalid};
use crate::logic::active_low;

/// Lines that data sheets have active low. With such a stem, `_L` or `_B` can mean nothing else.
const CONTROLS: [&str; 24] = [
    "OE", "WE", "CE", "CS", "RD", "WR", "EN", "LD", "RST", "RESET", "CLR", "IRQ", "NMI", "INT", "MREQ",
    "IORQ", "RAS", "CAS", "AS", "DS", "DTACK", "WAIT", "HALT", "SEL",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    High,
    Low,
    Doubtful,
}

/// An output's name, less any mark, and what the mark says.
#[derive(Clone, Debug)]
pub struct Marked {
    pub name: String,
    pub stem: String,
    pub polarity: Polarity,
}

/// The polarity of each output. All names are read together, since `D_L` beside `D_H` is no mark of active low.
pub fn marks(names: &[String], edition: Edition) -> Vec<Marked> {
    let marked = names.iter().map(|name| {
        let (stem, polarity) = match active_low(name) {
            Some(stem) => (stem, Polarity::Low),
            None if edition == Edition::First => (name.as_str(), Polarity::High),
            None => spelling(name, names),
        };
        Marked { name: name.clone(), stem: stem.into(), polarity }
    });
    marked.collect()
}

fn is_control(stem: &str) -> bool {
    let last = stem.rsplit('_').next().unwrap_or(stem).trim_end_matches(|last: char| last.is_ascii_digit());
    CONTROLS.iter().any(|control| control.eq_ignore_ascii_case(last))
}

fn strip_in_any_case<'a>(name: &'a str, prefix: &str, suffix: &str) -> Option<&'a str> {
    let (start, rest) = name.split_at_checked(prefix.len())?;
    let (stem, end) = rest.split_at_checked(rest.len().checked_sub(suffix.len())?)?;
    (start.eq_ignore_ascii_case(prefix) && end.eq_ignore_ascii_case(suffix) && !stem.is_empty())
        .then_some(stem)
}

/// The stem and the polarity of a name that [`active_low`] does not recognise, such as `nOE` or `not_ready`.
fn spelling<'a>(name: &'a str, all: &[String]) -> (&'a str, Polarity) {
    const CLEAR: [[&str; 2]; 8] = [
        ["n_", ""],
        ["not_", ""],
        ["not ", ""],
        ["\\", ""],
        ["", "\\"],
        ["", "/"],
        ["", "_bar"],
        ["", "_not"],
    ];
    const IN_WORDS: [&str; 5] = ["(active low)", "(active-low)", "(low)", " active low", "_active_low"];
    /// A combining overline or macron, and the capitals that come with a macron.
    const OVERLINED: [char; 7] = ['\u{305}', '\u{304}', 'Ā', 'Ē', 'Ī', 'Ō', 'Ū'];
    const UNCLEAR: [[&str; 2]; 5] = [["_", ""], ["-", ""], ["", " low"], ["", ".l"], ["", "-l"]];
    if let Some(stem) = name.strip_prefix('+') {
        return (stem, Polarity::High);
    }
    let is_capital = |letter: char| letter.is_ascii_uppercase() || letter.is_ascii_digit();
    let clear = CLEAR.iter().find_map(|[prefix, suffix]| strip_in_any_case(name, prefix, suffix));
    let leading =
        name.strip_prefix('n').filter(|stem| stem.starts_with(|first: char| first.is_ascii_uppercase()));
    let trailing =
        name.strip_suffix('n').filter(|stem| stem.len() > 1 && stem.chars().rev().take(2).all(is_capital));
    let overlined = name.contains(OVERLINED).then_some(name);
    let capital_stem = |stem: &&str| stem.chars().all(is_capital) && !stem.is_empty();
    let worded = name.strip_prefix("not").or(name.strip_suffix("bar")).filter(capital_stem);
    let spelt_out = IN_WORDS.iter().find_map(|words| strip_in_any_case(name, "", words)).map(str::trim_end);
    if let Some(stem) = clear.or(leading).or(trailing).or(overlined).or(worded).or(spelt_out) {
        return (stem, Polarity::Low);
    }
    if let Some(stem) = UNCLEAR.iter().find_map(|[prefix, suffix]| strip_in_any_case(name, prefix, suffix)) {
        return (stem, Polarity::Doubtful);
    }
    // `_L` and `_B` need not mean active low: they may name a low byte beside `_H`, or register B beside `_A`.
    for (suffix, others) in [("_l", ["_h", "_r"]), ("_b", ["_a", "_c"])] {
        if let Some(stem) = strip_in_any_case(name, "", suffix) {
            let has_sibling = all
                .iter()
                .cartesian_product(others)
                .any(|(other, end)| other.eq_ignore_ascii_case(&format!("{stem}{end}")));
            return match (has_sibling, is_control(stem)) {
                (true, false) => (name, Polarity::High),
                (false, true) => (stem, Polarity::Low),
                _ => (stem, Polarity::Doubtful),
            };
        }
    }
    let run_together = [["n", ""], ["", "n"], ["", "b"], ["", "bar"], ["", "_"], ["", "-"]];
    let mut stems =
        run_together.iter().filter_map(|[prefix, suffix]| strip_in_any_case(name, prefix, suffix));
    stems
        .find(|stem| is_control(stem) && !is_control(name))
        .map_or((name, Polarity::High), |stem| (stem, Polarity::Doubtful))
}

/// The outputs with every line inactive. The `lines` have the lowest bit first.
pub fn all_off<'a>(lines: impl IntoIterator<Item = &'a Marked>) -> Result<u128> {
    let bits = lines.into_iter().enumerate().map(|(place, Marked { name, stem, polarity })| match polarity {
        Polarity::High => Ok(0),
        Polarity::Low => Ok(1 << place),
        Polarity::Doubtful => Err(invalid!(
            "the line {} may be active low or active high; title it /{stem} if it is low, or +{name} if it is high",
            excerpt(name)
        )),
    });
    bits.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_read_as_people_write_them() {
        let low = "/OE ¬OE nOE n_we WE_L RAM_CS_L CSn CS1n RD_B MI_N OE_bar NOT_RD O\u{305}E\u{305} RD/ notRD RObar ŌĒ RD(low)";
        let high = "HLT EN In RUN next AND SUB LOAD_A LOAD_B PC_L PC_H note toolbar +OUT_B MIN NMI";
        let doubtful = "OUT_B MI_L OEN csn NOE CSB WE_ -RO _AI WE.L";
        for (names, polarity) in
            [(low, Polarity::Low), (high, Polarity::High), (doubtful, Polarity::Doubtful)]
        {
            let names = names.split(' ').map(String::from).collect_vec();
            for marked in marks(&names, Edition::Present) {
                assert_eq!(marked.polarity, polarity, "{}", marked.name);
            }
        }
    }
}
