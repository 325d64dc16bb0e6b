//! A truth table as a lookup, or as sums of products.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::truth::{Entry, Outputs, Truth};
use crate::designs::Form;
use crate::error::{Result, bad};
use crate::logic::{Builder, Circuit, Cube, Expr, Names, Table, cover, pack};

/// The most product terms of the logic form.
const MOST_TERMS: usize = 50_000;

pub fn circuit(name: &str, truth: &Truth, form: Form) -> Result<Circuit> {
    let mut builder =
        Builder::new(name, "A truth table. The first input and the first output are the highest bits.");
    let mut names = Names::reserving([
        name,
        "in_i",
        "out_o",
        "clk_i",
        "rst_ni",
        "data",
        "data_address",
        "data_page",
        "data_pages",
    ]);
    let address = builder.input("in_i", truth.inputs.len());
    let mut named = |builder: &mut Builder, titles: &[String], values: Vec<Expr>| {
        titles
            .iter()
            .zip(values)
            .rev()
            .map(|(title, value)| builder.wire(&names.fresh(title), value))
            .collect_vec()
    };
    // From here on, signals are listed the highest first.
    let inputs = named(&mut builder, &truth.inputs, (0..address.width()).map(|at| address.bit(at)).collect());
    let values = match form {
        Form::Rom => {
            let width = truth.outputs.len();
            builder.comment("Don't-cares are 1, as in an erased ROM.");
            let rows = (0..).zip(truth.rows.iter().map(|row| Table::erased(width) & !row.off));
            let data =
                builder.lookup("data", Expr::concat(inputs), Table::new(width, Table::erased(width), rows));
            (0..width).map(|at| data.bit(at)).collect()
        }
        Form::Logic => {
            sums(truth, &inputs, |product| named(&mut builder, &["term".into()], vec![product]).remove(0))?
        }
    };
    let outputs = named(&mut builder, &truth.outputs, values);
    builder.output("out_o", Expr::concat(outputs));
    builder.label("in_i", truth.inputs.clone());
    builder.label("out_o", truth.outputs.clone());
    builder.finish()
}

/// Each output, the lowest first, as a sum of products or as the complement of one, whichever is shorter.
/// A product that several outputs use is handed to `share`, once.
fn sums(truth: &Truth, inputs: &[Expr], mut share: impl FnMut(Expr) -> Expr) -> Result<Vec<Expr>> {
    let minimise = |at: usize| {
        let column =
            |side: fn(&Entry) -> Outputs| pack(truth.rows.iter().map(|row| side(row) >> at & 1 == 1));
        let (on, off) = (column(|row| row.on), column(|row| row.off));
        let covers = [(false, &on, &off), (true, &off, &on)]
            .map(|(inverted, on, off)| Some((inverted, cover(inputs.len(), on, off, MOST_TERMS)?)));
        covers
            .into_iter()
            .flatten()
            .min_by_key(|(_, cubes)| cubes.iter().map(|cube| cube.care.count_ones()).sum::<u32>())
    };
    let covers = (0..truth.outputs.len()).into_par_iter().map(minimise).collect::<Option<Vec<_>>>();
    let covers =
        covers.filter(|covers| covers.iter().map(|(_, cubes)| cubes.len()).sum::<usize>() <= MOST_TERMS);
    let covers = covers.ok_or_else(|| {
        bad!("as logic the table needs over {MOST_TERMS} product terms, which is the limit; use --form rom")
    })?;
    let (uses, mut shared) = (covers.iter().flat_map(|(_, cubes)| cubes).counts(), HashMap::new());
    let mut product = |cube: &Cube| {
        let literal = |(at, input): (usize, &Expr)| {
            (cube.care >> at & 1 == 1).then(|| if cube.value >> at & 1 == 1 { input.clone() } else { !input })
        };
        let product = Expr::all_of(inputs.iter().rev().enumerate().rev().filter_map(literal));
        if uses[cube] > 1 && cube.care.count_ones() > 1 {
            shared.entry(*cube).or_insert_with(|| share(product)).clone()
        } else {
            product
        }
    };
    let sum = |(inverted, cubes): &(bool, Vec<Cube>)| {
        let sum = Expr::any_of(cubes.iter().map(&mut product));
        if *inverted { !sum } else { sum }
    };
    Ok(covers.iter().map(sum).collect())
}
