//! The automaton as an array of one cell module.

use itertools::Itertools;

use super::Array;
use super::rule::Rule;
use super::world::Edge;
use crate::error::Result;
use crate::logic::{Builder, Circuit, Cube, Expr, cover};

/// The distances to a cell's neighbours and itself, from the left.
fn offsets(rule: Rule) -> impl Iterator<Item = i64> {
    -(rule.reach().0 as i64)..=rule.reach().1 as i64
}

pub fn cell(name: &str, rule: Rule) -> Result<Circuit> {
    let about = match rule {
        Rule::Elementary(number) => format!(
            "One cell of {rule}.\n  left, self, right   {}\n  next                 {}",
            (0..8).rev().map(|row| format!("{row:03b}")).join(" "),
            (0..8).rev().map(|row| number >> row & 1).join("   ")
        ),
        Rule::Larsson(_) => format!(
            "One cell of {rule}.\nIt is 0 after itself and its left neighbour were 0, or after all that it sees were 1."
        ),
    };
    let mut builder = Builder::new(name, &about);
    let port = |offset: i64| {
        let distance = if offset.abs() > 1 { offset.abs().to_string() } else { String::new() };
        format!("{}{distance}_i", ["left", "self", "right"][(offset.signum() + 1) as usize])
    };
    let seen = offsets(rule).map(|offset| builder.input(&port(offset), 1)).collect_vec();
    let next = match rule {
        Rule::Elementary(number) => {
            let literal = |cube: &Cube, at: usize| {
                if cube.value >> (2 - at) & 1 == 1 { seen[at].clone() } else { !&seen[at] }
            };
            let term = |cube: &Cube| {
                Expr::all_of((0..3).filter(|at| cube.care >> (2 - at) & 1 == 1).map(|at| literal(cube, at)))
            };
            Expr::any_of(cover(3, &[number.into()], &[(!number).into()], 8).iter().flatten().map(term))
        }
        Rule::Larsson(_) => (&seen[rule.reach().0 - 1] | &seen[rule.reach().0]) & !Expr::all_of(seen),
    };
    builder.output("next_o", next);
    builder.finish()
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
    let width = row.width();
    // The row moved so that each cell finds its neighbour at its own place.
    let moved = |offset: i64| {
        let by =
            if edge == Edge::Wrap { offset.rem_euclid(width as i64) } else { offset.abs().min(width as i64) }
                as usize;
        Expr::concat(match edge {
            _ if by == 0 => vec![row.clone()],
            Edge::Wrap => vec![row.slice(0, by), row.slice(by, width - by)],
            Edge::Zero if by == width => vec![row.like(0)],
            Edge::Zero if offset > 0 => vec![Expr::constant(by, 0), row.slice(by, width - by)],
            Edge::Zero => vec![row.slice(0, width - by), Expr::constant(by, 0)],
        })
    };
    let [next] =
        builder.array(&format!("{name}_cells"), cell, width, offsets(rule).map(moved).collect(), [name]);
    next
}

pub fn step(array: Array) -> Result<Circuit> {
    let Array { rule, width, edge, depth } = array;
    let ends = if edge == Edge::Wrap { "the ends are joined" } else { "beyond the ends lie zeros" };
    let span = if depth == 1 { "One generation".into() } else { format!("{depth} generations at once") };
    let about = format!("{span} of {rule}, with no clock.\nBit 0 is the leftmost cell; {ends}.");
    let (mut builder, cell) = (Builder::new("ca_step", &about), cell("ca_cell", rule)?);
    let first = builder.input("row_i", width);
    let last = (1..=depth)
        .fold(first, |row, at| generation(&mut builder, &cell, rule, edge, &row, &format!("row{at}")));
    builder.output("row_o", last);
    builder.finish()
}

pub fn registered(array: Array) -> Result<Circuit> {
    let about = "A row of cells. At a rising edge it clears if rst_ni is low, else takes row_i if load_i is high,\n\
                 else moves on if step_i is high.";
    let mut builder = Builder::new("ca", about);
    let (load, advance, given) =
        (builder.input("load_i", 1), builder.input("step_i", 1), builder.input("row_i", array.width));
    let row = builder.register("row_q", array.width);
    let [next] = builder.instance("step", &step(array)?, &[&row], ["row_d"]);
    builder.update("row_q", row.like(0), &load | advance, load.select(&given, &next));
    builder.output("row_o", row);
    builder.finish()
}
