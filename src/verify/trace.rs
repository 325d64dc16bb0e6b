//! The run that leads a clocked circuit to a wrong answer, as a table.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::logic::{Interface, Port, Response, Vectors, bits};
use crate::spec::Reference;

/// More cycles than this with the same inputs take one line.
const LONGEST_STRETCH: usize = 8;
/// A run of up to so many cycles is kept whole for scripts.
const MOST_KEPT: usize = 4096;
const MOST_LINES: usize = 40;

pub struct Trace {
    cycles: Vec<Cycle>,
    /// Whether the last cycle is shown before its edge, since it was wrong even then.
    ends_before_edge: bool,
    /// The name of the input that keeps the clock low, if there is one.
    idle_input: Option<String>,
}

/// The inputs of one clock cycle, and the outputs after its edge.
#[derive(Clone, Serialize)]
pub struct Cycle {
    /// From 0.
    cycle: usize,
    /// The last of the cycles that have the same inputs, if this stands for them all. The outputs are that one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<usize>,
    inputs: Levels,
    expected: Levels,
    got: Levels,
}

/// By port.
type Levels = IndexMap<String, Level>;

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
enum Level {
    Number(u64),
    /// In binary with an x for each bit that is unknown or free, or in hexadecimal if it is too wide for a number.
    Digits(String),
}

fn levels(ports: &[Port], values: &[u64], unknowns: &[u64]) -> Levels {
    let pairs = Port::split(ports, values).zip(Port::split(ports, unknowns));
    let levels = pairs.map(|((port, value), (_, unknown))| {
        let digit = |place: usize| {
            if bits::bit(&unknown, place) {
                'x'
            } else if bits::bit(&value, place) {
                '1'
            } else {
                '0'
            }
        };
        let level = match value[..] {
            _ if unknown.iter().any(|&word| word != 0) => {
                Level::Digits((0..port.width).rev().map(digit).collect())
            }
            [number] => Level::Number(number),
            _ => Level::Digits(port.show(&value)),
        };
        (port.name.clone(), level)
    });
    levels.collect()
}

impl Trace {
    /// `inputs` end with the wrong answer. `right` is what the reference has answered, and `got` what the circuit has.
    pub fn new(
        interface: &Interface,
        reference: &Reference,
        inputs: &Vectors,
        [right, got]: [&Response; 2],
        ends_before_edge: bool,
    ) -> Self {
        let width = reference.output_bits();
        let last = inputs.len() - 1;
        let shown = |response: &Response, cycle: usize| {
            let before = response.before_edge.as_ref().filter(|_| ends_before_edge && cycle == last);
            let vectors = before.unwrap_or(&response.outputs);
            let unknowns = if vectors.width() > width {
                bits::slice(vectors.get(cycle), width, width)
            } else {
                vec![0; width.div_ceil(64)]
            };
            levels(&interface.outputs, vectors.get(cycle), &unknowns)
        };
        let line = |first: usize, end: usize| Cycle {
            cycle: first,
            until: (end > first).then_some(end),
            inputs: levels(&interface.inputs, inputs.get(first), &vec![0; inputs.stride()]),
            expected: shown(right, end),
            got: shown(got, end),
        };
        let spans = if inputs.len() <= MOST_KEPT {
            (0..last).map(|cycle| [cycle; 2]).collect()
        } else {
            spans(last, |cycle| inputs.get(cycle) == inputs.get(cycle + 1))
        };
        Self {
            cycles: spans.into_iter().chain([[last; 2]]).map(|[first, end]| line(first, end)).collect(),
            ends_before_edge,
            idle_input: interface
                .inputs
                .last()
                .filter(|_| reference.has_idle_input)
                .map(|port| port.name.clone()),
        }
    }

    pub fn cycles(&self) -> &[Cycle] {
        &self.cycles
    }
}

/// The first and the last of the things on each line, out of `count`. `is_like_next` says whether one may join the next.
fn spans(count: usize, is_like_next: impl Fn(usize) -> bool) -> Vec<[usize; 2]> {
    let mut spans = Vec::new();
    let mut first = 0;
    for last in (0..count).filter(|&index| index + 1 == count || !is_like_next(index)) {
        if last - first >= LONGEST_STRETCH {
            spans.push([first, last]);
        } else {
            spans.extend((first..=last).map(|index| [index; 2]));
        }
        first = last + 1;
    }
    spans
}

fn in_words(levels: &Levels) -> String {
    let words = levels.iter().map(|(name, level)| match level {
        Level::Number(number) => {
            format!("{name}={}", Port::new(name, bits::width_for(*number as usize)).show(&[*number]))
        }
        Level::Digits(digits) => format!("{name}={digits}"),
    });
    words.collect_vec().join(" ")
}

impl fmt::Display for Trace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cycles = &self.cycles;
        let last = cycles.len() - 1;
        let mut spans = spans(last, |index| cycles[index].inputs == cycles[index + 1].inputs);
        spans.push([last; 2]);
        let hidden = spans.len().saturating_sub(MOST_LINES);
        let lines = spans[hidden..].iter().map(|&[first, end]| {
            let (from, own) = (cycles[first].cycle, &cycles[end]);
            let to = own.until.unwrap_or(own.cycle);
            let number = if to > from { format!("{from}-{to}") } else { from.to_string() };
            [number, in_words(&own.inputs), in_words(&own.expected), in_words(&own.got)]
        });
        let table = std::iter::once(["cycle", "inputs", "expected", "got"].map(String::from))
            .chain(lines)
            .collect_vec();
        let [numbers, inputs, expected] =
            [0, 1, 2].map(|column| table.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
        let moment = if self.ends_before_edge { ", but the last before it" } else { "" };
        write!(out, "From power-up, with the outputs after each edge{moment}")?;
        self.idle_input.iter().try_for_each(|name| write!(out, "; {name}=1 keeps the clock low"))?;
        write!(out, ":")?;
        if hidden > 0 {
            write!(out, "\n  (--json has the {hidden} lines before these)")?;
        }
        table
            .iter()
            .try_for_each(|[a, b, c, d]| write!(out, "\n  {a:>numbers$}  {b:inputs$}  {c:expected$}  {d}"))
    }
}
