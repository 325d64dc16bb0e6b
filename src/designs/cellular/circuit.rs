//! The automaton as an array of one cell module.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Array;
use crate::base::Result;
use crate::designs::array::moved;
use crate::logic::{Builder, Circuit, Expr};
use crate::minimize::cover;
use crate::solvers::cellular::{Edge, Rule};

pub fn cell(name: &str, rule: Rule) -> Result<Circuit> {
    let about = match rule {
        Rule::Elementary(number) => format!(
            "One cell of {rule}.\n  left, self, right   {}\n  next                 {}",
            (0..8).rev().map(|row| format!("{row:03b}")).join(" "),
            (0..8).rev().map(|row| number >> row & 1).join("   ")
        ),
        Rule::Larsson(_) => {
            format!(
                "One cell of {rule}.\nIt is 0 after itself and its left neighbour were 0, or after all that it sees were 1."
            )
        }
    };
    let mut builder = Builder::new(name, &about);
    let mut seen = rule.offsets().map(|offset| builder.input(&port_name(offset), 1)).collect_vec();
    let next = match rule {
        Rule::Elementary(number) => {
            seen.reverse();
            let cubes = cover(seen.len(), &[number.into()], &[(!number).into()], usize::MAX);
            Expr::any_of(cubes.iter().flatten().map(|cube| cube.product(&seen)))
        }
        Rule::Larsson(_) => (&seen[rule.left() - 1] | &seen[rule.left()]) & !Expr::all_of(seen),
    };
    builder.output("next_o", next);
    builder.finish()
}

fn port_name(offset: i64) -> String {
    let side = match offset.cmp(&0) {
        Ordering::Less => "left",
        Ordering::Equal => "self",
        Ordering::Greater => "right",
    };
    if offset.abs() > 1 { format!("{side}{}_i", offset.abs()) } else { format!("{side}_i") }
}

/// One cell for each bit of `row`; their outputs are the wire `name`.
pub fn generation(
    builder: &mut Builder,
    cell: &Circuit,
    rule: Rule,
    edge: Edge,
    row: &Expr,
    name: &str,
) -> Expr {
    let neighbours = rule.offsets().map(|offset| moved(row, offset, edge == Edge::Wrap)).collect();
    let [next] = builder.array(&format!("{name}_cells"), cell, row.width(), neighbours, [name]);
    next
}

pub fn step(array: Array) -> Result<Circuit> {
    let Array { rule, width, edge, depth } = array;
    let ends = if edge == Edge::Wrap { "the ends are joined" } else { "beyond the ends lie zeros" };
    let span = if depth == 1 { "One generation".into() } else { format!("{depth} generations at once") };
    let about = format!("{span} of {rule}, with no clock.\nBit 0 is the leftmost cell; {ends}.");
    let cell = cell("ca_cell", rule)?;
    let mut builder = Builder::new("ca_step", &about);
    let mut row = builder.input("row_i", width);
    for number in 1..=depth {
        row = generation(&mut builder, &cell, rule, edge, &row, &format!("row{number}"));
    }
    builder.output("row_o", row);
    builder.finish()
}

pub fn registered(array: Array) -> Result<Circuit> {
    let about = "A row of cells. At a rising edge it clears if rst_ni is low, else takes row_i if load_i is high,\n\
                 else moves on if step_i is high.";
    array.register().circuit("ca", about, &step(array)?)
}
