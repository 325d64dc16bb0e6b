//! Life as an array of one cell module.

use itertools::Itertools;

use super::Setting;
use crate::base::Result;
use crate::designs::array::moved;
use crate::logic::{Builder, Circuit, Expr};
use crate::minimize::cover;
use crate::solvers::life::{Edge, Rule, Size, Universe};

/// A cell's inputs: itself and its neighbours, row by row from the top left.
pub const PORTS: [&str; 9] = ["nw_i", "n_i", "ne_i", "w_i", "self_i", "e_i", "sw_i", "s_i", "se_i"];

/// The sum and the carry of three bits, as wires with these `names`.
fn full_adder(builder: &mut Builder, names: [&str; 2], [a, b, c]: [&Expr; 3]) -> [Expr; 2] {
    [builder.wire(names[0], a ^ b ^ c), builder.wire(names[1], a & b | (a ^ b) & c)]
}

pub fn cell(rule: Rule) -> Result<Circuit> {
    let about = format!(
        "One cell of {rule}: it is born with the counts of live neighbours after the B, and survives with those after the S.\n\
         The three cells above and the three below are added first, since another cell of the array needs the same sums."
    );
    let mut builder = Builder::new("life_cell", &about);
    let [nw, n, ne, w, own, e, sw, s, se] = PORTS.map(|name| builder.input(name, 1));
    let [above_ones, above_twos] = full_adder(&mut builder, ["above_ones", "above_twos"], [&nw, &n, &ne]);
    let [below_ones, below_twos] = full_adder(&mut builder, ["below_ones", "below_twos"], [&sw, &s, &se]);
    let beside_ones = builder.wire("beside_ones", &w ^ &e);
    let beside_twos = builder.wire("beside_twos", &w & &e);
    let [ones, carried_twos] =
        full_adder(&mut builder, ["ones", "carried_twos"], [&above_ones, &below_ones, &beside_ones]);
    let [twos, fours] = full_adder(&mut builder, ["twos", "fours"], [&above_twos, &below_twos, &beside_twos]);

    builder.comment("The count of live neighbours is ones + 2 * carried_twos + 2 * twos + 4 * fours.");
    let variables = [ones, carried_twos, twos, fours, own];
    let is_alive_after = |row: u64| {
        let count: u64 =
            [1, 2, 2, 4].iter().zip(0..).map(|(weight, place)| weight * (row >> place & 1)).sum();
        rule.next(row >> 4 & 1 == 1, count.min(Rule::NEIGHBOURS as u64) as usize)
    };
    let alive: u64 = (0..1 << variables.len()).map(|row| u64::from(is_alive_after(row)) << row).sum();
    let cubes = cover(variables.len(), &[alive], &[u64::from(!(alive as u32))], usize::MAX);
    builder.output("next_o", Expr::any_of(cubes.iter().flatten().map(|cube| cube.product(&variables))));
    builder.finish()
}

pub fn step(universe: Universe) -> Result<Circuit> {
    let Universe { rule, size: size @ Size { width, height }, edge } = universe;
    let about = format!(
        "One generation of {universe}, with no clock.\nThe cells lie row by row from the top left, which is bit 0."
    );
    let mut builder = Builder::new("life_step", &about);
    let cells = builder.input("cells_i", size.cells());
    let wraps = edge == Edge::Wrap;
    let mut beside = |name: &str, offset: i64| {
        let rows = (0..height).rev().map(|row| moved(&cells.slice(row * width, width), offset, wraps));
        builder.wire(name, Expr::concat(rows))
    };
    let columns = [beside("west", -1), cells.clone(), beside("east", 1)];
    let mut shifted = |names: [&str; 3], offset: i64| {
        let columns = names.into_iter().zip(&columns);
        columns.map(|(name, column)| builder.wire(name, moved(column, offset, wraps))).collect_vec()
    };
    let above = shifted(["north_west", "north", "north_east"], -(width as i64));
    let below = shifted(["south_west", "south", "south_east"], width as i64);
    let neighbours = [above, columns.into(), below].concat();
    let [next] = builder.array("cells", &cell(rule)?, size.cells(), neighbours, ["next"]);
    builder.output("cells_o", next);
    builder.finish()
}

pub fn registered(setting: &Setting) -> Result<Circuit> {
    let reset = if setting.start.is_some() { "takes its first pattern" } else { "clears" };
    let about = format!(
        "A field of cells. At a rising edge it {reset} if rst_ni is low; else, if load_i is high, all rows move up\n\
         and row_i becomes the lowest; else it moves on a generation if step_i is high."
    );
    setting.register().circuit("life", &about, &step(setting.universe)?)
}
