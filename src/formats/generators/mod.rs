//! An automaton's generators, as JSON or in GAP's language.

mod gap;
#[cfg(test)]
mod tests;
mod tokens;
mod transformation;

use itertools::Itertools;

use crate::base::{Result, invalid};
use crate::solvers::semigroup::{Automaton, Budget};

/// A JSON array of generators, or GAP's transformations and permutations.
pub fn read(text: &str, budget: &Budget, warnings: &mut Vec<String>) -> Result<Automaton> {
    // Line breaks are kept, so that errors name the right line.
    let uncommented =
        text.lines().map(|line| line.split('#').next().and_then(|code| code.split("//").next()));
    let code = uncommented.flatten().join("\n");
    if !code.contains('(') && !code.to_lowercase().contains("transformation") {
        return Automaton::new(&json_lists(&code)?, budget);
    }
    let generators = gap::read(&code, budget, warnings)?;
    let states = generators.iter().map(|generator| generator.degree().max(1)).max().unwrap_or(0);
    Automaton::new(&generators.iter().map(|generator| generator.images(states)).collect_vec(), budget)
}

pub fn write_gap(automaton: &Automaton) -> String {
    let mut terms = automaton.generators.iter().map(|images| {
        format!("  Transformation([{}])", images.iter().map(|&image| usize::from(image) + 1).join(","))
    });
    format!("# State k is point k+1.\ngens := [\n{}\n];;\n", terms.join(",\n"))
}

fn json_lists(code: &str) -> Result<Vec<Vec<usize>>> {
    serde_json::from_str(code).map_err(|cause| {
        invalid!("{cause}; write the generators as [[1,2,0],[0,0,2]], or as GAP's Transformation([2,3,1])")
    })
}
