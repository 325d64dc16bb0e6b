//! A truth table with don't-cares, and how it is put together from terms.

use crate::error::{Result, bad, require};
use crate::logic::Cube;

pub const MOST_INPUTS: usize = 20;
pub const MOST_OUTPUTS: usize = 128;
/// The most rows that all terms together may cover: a few seconds' work.
const MOST_COVERED: u64 = 1 << 31;

/// One bit for each output, the file's last output lowest.
pub type Outputs = u128;

/// An output that is neither on nor off is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub on: Outputs,
    pub off: Outputs,
}

impl Entry {
    /// The outputs that are wrong in `value`.
    pub fn violated(self, value: Outputs) -> Outputs {
        self.on & !value | self.off & value
    }
}

/// One line of a file.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub line: usize,
    pub inputs: Cube,
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Truth {
    /// The user's names, the lowest bit first.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// By address.
    pub rows: Vec<Entry>,
}

pub fn check_size(inputs: usize, outputs: usize) -> Result<()> {
    require!(
        (1..=MOST_INPUTS).contains(&inputs),
        "a table has 1 to {MOST_INPUTS} input bits, not {inputs}; split a larger one"
    );
    require!(
        (1..=MOST_OUTPUTS).contains(&outputs),
        "a table has 1 to {MOST_OUTPUTS} output bits, not {outputs}; split a larger one"
    );
    Ok(())
}

impl Truth {
    /// The names come in the file's order, the highest bit first. What no term covers is free.
    pub fn new(mut inputs: Vec<String>, mut outputs: Vec<String>, terms: &[Term]) -> Result<Self> {
        inputs.reverse();
        outputs.reverse();
        let all = (1u32 << inputs.len()) - 1;
        let covered: u64 = terms.iter().map(|term| 1 << (all & !term.inputs.care).count_ones()).sum();
        require!(
            covered <= MOST_COVERED,
            "the terms cover {covered} rows between them, and the limit is {MOST_COVERED}; remove those that overlap"
        );
        let mut rows = vec![Entry::default(); 1 << inputs.len()];
        for term @ Term { inputs: Cube { care, value }, entry, .. } in terms {
            let free = all & !care;
            for address in std::iter::successors(Some(free), |&part| Some(part.checked_sub(1)? & free))
                .map(|part| part | value)
            {
                let row = &mut rows[address as usize];
                let clash = row.on & entry.off | row.off & entry.on;
                if clash != 0 {
                    let bit = clash.ilog2();
                    let opposes = |other: &&Term| {
                        address & other.inputs.care == other.inputs.value
                            && other.entry.violated(entry.on) >> bit & 1 == 1
                    };
                    let (earlier, name, width) = (
                        terms.iter().find(opposes).unwrap_or(term).line,
                        &outputs[bit as usize],
                        inputs.len(),
                    );
                    return Err(bad!(
                        "line {earlier} and line {} disagree on {name:?} for the inputs {address:0width$b}; correct one of them",
                        term.line
                    ));
                }
                *row = Entry { on: row.on | entry.on, off: row.off | entry.off };
            }
        }
        Ok(Self { inputs, outputs, rows })
    }

    /// What is wrong with the outputs in `wrong` at an address, in the user's names.
    pub fn complaint(&self, address: usize, wrong: Outputs) -> String {
        let given = self
            .inputs
            .iter()
            .enumerate()
            .rev()
            .map(|(at, name)| format!("{}={}", name.escape_debug(), address >> at & 1));
        let right =
            self.outputs.iter().enumerate().rev().filter(|(at, _)| wrong >> at & 1 == 1).map(|(at, name)| {
                let right = self.rows[address].on >> at & 1;
                format!("{} should be {right}, not {}", name.escape_debug(), 1 - right)
            });
        format!("with {}, {}", given.collect::<Vec<_>>().join(" "), right.collect::<Vec<_>>().join("; "))
    }
}

/// Names for signals that have none, the highest first.
pub fn numbered(stem: &str, count: usize) -> Vec<String> {
    (0..count).rev().map(|at| format!("{stem}{at}")).collect()
}
