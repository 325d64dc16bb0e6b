//! Holding our reading of a module against a simulator's.

use itertools::Itertools;

use crate::base::{Error, Result, Rng, invalid};
use crate::hdl::Module;
use crate::host::source::Source;
use crate::host::{Host, Model, icarus};
use crate::logic::{Edges, Port, Response, Simulator, Vectors, bits};

/// The second reading tries about this many vectors times gates, which takes a second or so.
const WORK: usize = 1 << 24;
const MOST_VECTORS: usize = 1 << 14;
/// A module with unset registers starts with its resets active for so many cycles. What it shows meanwhile is not
/// compared, since a simulator sends an x down the `else` of every `if`.
const RESET_CYCLES: usize = 2;

/// Fails unless Icarus Verilog, or Verilator for what Icarus does not accept, answers as the module does.
pub fn confirm_reading(module: &Module, source: &Source, host: &dyn Host) -> Result<()> {
    let model = Model::new(source.without(&module.unused), &module.name, &module.interface);
    let inputs = stimulus(module);
    let Some((simulator, theirs)) = simulated(host, &model, &inputs)? else {
        host.note(format!("no simulator here accepts {}, so it has had no second reading", source.origin));
        return Ok(());
    };
    let Some(Difference { index, place, ours, theirs }) = first_difference(module, &inputs, &theirs) else {
        return Ok(());
    };
    let (port, bit) = Port::bits(&module.interface.outputs).nth(place).expect("the place is an output's");
    let site = module.output_sites.iter().find(|site| site.signal == port.name).map_or("", |site| &site.line);
    Err(invalid!(
        "{site}: with {}{}, {simulator} makes {} {}, but the language makes it {}. What leads to it depends on the tool, as a race, \
         an x in a condition, an index outside its array, a number with no size, a negative exponent or a shift by a \
         negative amount can; write it another way",
        Port::describe(&module.interface.inputs, inputs.get(index)),
        if module.interface.is_clocked() { format!(" in cycle {index}") } else { String::new() },
        port.bit_name(bit),
        u8::from(theirs),
        ours.map_or("x".into(), |value| u8::from(value).to_string())
    ))
}

/// The name of a simulator that accepts a model, and what it answers. Verilator loses a z on its way through a wire to an output.
fn simulated(host: &dyn Host, model: &Model, inputs: &Vectors) -> Result<Option<(&'static str, Response)>> {
    if let Some(response) = icarus::run(host, model, inputs)? {
        return Ok(Some(("Icarus Verilog", response)));
    }
    if model.interface.has_pads() {
        return Ok(None);
    }
    match host.simulate(model).and_then(|mut simulation| simulation.run(inputs)) {
        Ok(response) => Ok(Some(("Verilator", response))),
        Err(missing @ Error::Tool(_)) => Err(missing),
        Err(_) => Ok(None),
    }
}

fn reset_cycles(module: &Module) -> usize {
    if module.unset().contains(&true) { RESET_CYCLES } else { 0 }
}

/// Every input if there are few. Otherwise random ones, with each reset seldom active.
fn stimulus(module: &Module) -> Vectors {
    let width = module.interface.input_bits();
    let count = (WORK / module.graph.nodes().len()).clamp(1 << 8, MOST_VECTORS);
    if !module.interface.is_clocked() && width <= count.ilog2() as usize {
        return Vectors::from_numbers(width, 0..1 << width);
    }
    let mut rng = Rng::with_seed(110);
    let resets = Port::bits(&module.interface.inputs).map(|(port, _)| port.reset).collect_vec();
    let vectors = (0..count / 2).map(|cycle| {
        bits::pack(resets.iter().map(|reset| match reset {
            Some(reset) => reset.active == (cycle < reset_cycles(module) || rng.u8(..) < 8),
            None => rng.bool(),
        }))
    });
    Vectors::of(width, vectors)
}

/// An output bit to which a simulator gives another value than the reading does.
struct Difference {
    /// The number of the vector on which they differ.
    index: usize,
    place: usize,
    /// `None` for an x.
    ours: Option<bool>,
    theirs: bool,
}

/// The first bit on which a simulator and our reading differ. Bits that depend on power-up are skipped, as is our x if the simulator has none.
fn first_difference(module: &Module, inputs: &Vectors, theirs: &Response) -> Option<Difference> {
    let width = module.interface.output_bits();
    let is_clocked = module.interface.is_clocked();
    let graph = module.with_unknowns().sampled(Edges::InEveryVector).tainted(&module.unset());
    let ours = Simulator::new(&graph, is_clocked).run(inputs);
    let moments = ours
        .before_edge
        .iter()
        .zip(&theirs.before_edge)
        .chain([(&ours.outputs, &theirs.outputs)])
        .collect_vec();
    let first = reset_cycles(module);
    itertools::iproduct!(first..inputs.len(), moments, 0..width).find_map(|(index, (ours, theirs), place)| {
        let rail = |vectors: &Vectors, rail: usize| bits::bit(vectors.get(index), rail * width + place);
        let [value, is_unknown, is_value_tainted, is_unknown_tainted] =
            [0, 1, 2, 3].map(|number| rail(ours, number));
        let may_be_x = if theirs.width() > width { rail(theirs, 1) } else { is_unknown };
        let (ours, theirs) = ((!is_unknown).then_some(value), rail(theirs, 0));
        let is_compared = !may_be_x && !is_value_tainted && !is_unknown_tainted;
        (is_compared && ours != Some(theirs)).then_some(Difference { index, place, ours, theirs })
    })
}
