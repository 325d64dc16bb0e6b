//! A truth table as a lookup, or as sums of products.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use crate::base::{Error, Result, Shortage};
use crate::designs::Form;
use crate::formats::table::NamedTable;
use crate::logic::bits::{pack, wide_mask};
use crate::logic::{Builder, Circuit, Expr, Interface, Names, Table};
use crate::minimize::{Cube, cover};
use crate::spec::TruthTable;

/// The most product terms of the logic form.
const MOST_TERMS: usize = 50_000;
pub const INPUT: &str = "in_i";
pub const OUTPUT: &str = "out_o";
/// The names that the module and its lookup use themselves.
const RESERVED: [&str; 8] =
    [INPUT, OUTPUT, Interface::CLOCK, Interface::RESET, "data", "data_address", "data_page", "data_pages"];

/// An output as a sum of products, or as the complement of one.
struct Sum {
    cubes: Vec<Cube>,
    inverted: bool,
}

/// A module whose wires have the names of the user's columns.
struct Module {
    builder: Builder,
    names: Names,
}

impl Module {
    /// Names each value after its title. Both lists have the lowest bit first, and the Verilog the highest.
    fn wires(&mut self, titles: &[String], values: Vec<Expr>) -> Vec<Expr> {
        let highest_first = titles.iter().zip(values).rev();
        let mut wires = highest_first
            .map(|(title, value)| self.builder.wire(&self.names.fresh(title), value))
            .collect_vec();
        wires.reverse();
        wires
    }
}

pub fn circuit(name: &str, named: &NamedTable, form: Form) -> Result<Circuit> {
    let builder =
        Builder::new(name, "A truth table. The first input and the first output are the highest bits.");
    let mut module = Module { builder, names: Names::reserving(RESERVED.into_iter().chain([name])) };
    let address = module.builder.input(INPUT, named.inputs.len());
    let inputs = module.wires(&named.inputs, address.bits());
    let width = named.outputs.len();
    let values = match form {
        Form::Rom => {
            module.builder.comment("Don't-cares are 1, as in an erased ROM.");
            let rows = (0..).zip(named.table.rows.iter().map(|row| wide_mask(width) & !row.zeros));
            let address = Expr::concat(inputs.into_iter().rev());
            module.builder.lookup("data", address, Table::new(width, wide_mask(width), rows)).bits()
        }
        Form::Logic => lower(&mut module, &sums(&named.table, inputs.len(), width)?, &inputs),
    };
    let outputs = module.wires(&named.outputs, values);
    let mut builder = module.builder;
    builder.output(OUTPUT, Expr::concat(outputs.into_iter().rev()));
    builder.label(INPUT, named.inputs.clone());
    builder.label(OUTPUT, named.outputs.clone());
    builder.finish()
}

/// Each output in whichever polarity has fewer literals.
fn sums(table: &TruthTable, inputs: usize, outputs: usize) -> Result<Vec<Sum>> {
    let sums = (0..outputs).into_par_iter().map(|place| {
        let ones = pack(table.rows.iter().map(|row| row.ones >> place & 1 == 1));
        let zeros = pack(table.rows.iter().map(|row| row.zeros >> place & 1 == 1));
        let plain = cover(inputs, &ones, &zeros, MOST_TERMS).map(|cubes| Sum { cubes, inverted: false });
        let inverted = cover(inputs, &zeros, &ones, MOST_TERMS).map(|cubes| Sum { cubes, inverted: true });
        plain
            .into_iter()
            .chain(inverted)
            .min_by_key(|sum| sum.cubes.iter().map(|cube| cube.care.count_ones()).sum::<u32>())
    });
    let sums: Option<Vec<Sum>> = sums.collect();
    sums.filter(|sums| sums.iter().map(|sum| sum.cubes.len()).sum::<usize>() <= MOST_TERMS)
        .ok_or_else(|| Error::from(Shortage::TooManyTerms(MOST_TERMS)).hint("use --form rom"))
}

/// The value of each sum. A product that several use gets a wire of its own.
fn lower(module: &mut Module, sums: &[Sum], inputs: &[Expr]) -> Vec<Expr> {
    let uses = sums.iter().flat_map(|sum| &sum.cubes).counts();
    let mut shared = HashMap::new();
    let mut values = Vec::new();
    for Sum { cubes, inverted } in sums {
        let products = cubes.iter().map(|cube| {
            if uses[cube] == 1 || cube.care.count_ones() <= 1 {
                return cube.product(inputs);
            }
            shared
                .entry(*cube)
                .or_insert_with(|| module.builder.wire(&module.names.fresh("term"), cube.product(inputs)))
                .clone()
        });
        let sum = Expr::any_of(products);
        values.push(if *inverted { !sum } else { sum });
    }
    values
}
