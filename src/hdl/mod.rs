//! Reading Verilog and SystemVerilog as the language defines them, with x and z.
//!
//! A synthesizer is free to make anything of an x, and makes x of much that a simulator gives a value. So the text is
//! read here, with a simulator's rules, straight into a graph. What has no such reading is refused with its line.

mod assemble;
mod buses;
mod draft;
mod flaw;
mod join;
mod module;
mod run;
mod states;
mod syntax;
mod types;
mod value;

use std::sync::Arc;

use itertools::Itertools;

pub use flaw::{Flaw, Site};
pub use module::{Module, Storage};
pub use states::States;
pub use syntax::Span;

use crate::base::{Error, Result, invalid, require};
use crate::logic::{Edges, Graph, Table};
use crate::prover::{self, Decision};
use syntax::{Dialect, Library, Line, Refusal};

/// The reader recurses for each level of nesting. Only the part that is used takes memory.
const STACK_BYTES: usize = 1 << 30;

/// Which input is the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock<'a> {
    /// The one of this name, or none.
    Expected(Option<&'a str>),
    /// The one that the registers have.
    Found,
}

/// All that is read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Each is a name and a text. The first is the Verilog, and the others are those that it includes or reads.
    pub files: &'a [(&'a str, &'a str)],
    /// Each has a name. `$lookup(name, address)` gives its word at an address, which spares a large ROM its text.
    pub tables: &'a [(String, Arc<Table>)],
    pub depth: Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Full,
    /// An x is not followed through the registers. That is quicker, and still shows the ports and the flaws.
    Outline,
}

/// The module `top`, or else the one that no other uses.
pub fn read(input: Input, top: Option<&str>, clock: Clock) -> Result<Module> {
    // A browser has no threads. The page's one stack is made large when it is linked.
    if cfg!(target_family = "wasm") {
        return read_in_all_dialects(input, top, clock);
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let reader = thread.spawn_scoped(scope, || read_in_all_dialects(input, top, clock));
        let reader =
            reader.map_err(|cause| invalid!("there is too little memory to read Verilog: {cause}"))?;
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Text that only a simulator sees often cannot be built. If it can, it must make no difference.
fn read_in_all_dialects(input: Input, top: Option<&str>, clock: Clock) -> Result<Module> {
    let [built, others @ ..] = Dialect::ALL;
    let (mut module, parting) = read_as(built, input, top, clock)?;
    let differs = |dialect: Dialect| match read_as(dialect, input, Some(&module.name), clock) {
        Ok((other, _)) => !behave_alike(&module, &other),
        Err(_) => dialect.is_synthesis,
    };
    if let Some(line) = parting
        && others.into_iter().any(differs)
    {
        let site = Site { signal: "the directive".into(), line: draft::describe(input.files, line) };
        module.flaws.insert(0, Flaw::TwoReadings(site));
    }
    Ok(module)
}

fn read_as(
    dialect: Dialect,
    input: Input,
    top: Option<&str>,
    clock: Clock,
) -> Result<(Module, Option<Line>)> {
    let refused =
        |refusal: Box<Refusal>| Error::invalid(refusal.cause).at(draft::describe(input.files, refusal.line));
    let library = Library::new(input.files, dialect).map_err(refused)?;
    let top = choose_top(&library, top)?;
    let draft = run::run(&library, input, top).map_err(refused)?;
    Ok((
        Module { unused: library.unused(), ..assemble::assemble(draft, top, clock, input.depth) },
        library.parting,
    ))
}

fn choose_top<'a>(library: &Library<'a>, asked: Option<&str>) -> Result<&'a str> {
    let modules = library.modules();
    require!(!modules.is_empty(), "there is no module in it");
    match (asked, &library.tops()[..]) {
        (Some(asked), _) => modules.iter().copied().find(|name| *name == asked.trim_start_matches('\\').trim()).ok_or_else(|| {
            invalid!("it has no module named {asked}, but has {}; give its top module that name, or name it with --top", modules.join(", "))
        }),
        (None, [top]) => Ok(top),
        (None, []) => Ok(modules[0]),
        (None, tops) => Err(invalid!("any of {} could be the top module; choose one with --top", tops.iter().join(", "))),
    }
}

fn behave_alike(first: &Module, second: &Module) -> bool {
    const PROOF_STEPS: u64 = 1 << 20;
    let Some(second) = second.ordered_as(&first.interface).filter(|second| second.flaws == first.flaws)
    else {
        return false;
    };
    let mut miter = Graph::default();
    let inputs = miter.add_inputs(first.interface.input_bits() + 1);
    let [a, b] =
        [first, &second].map(|module| miter.instantiate(&module.gates().sampled(Edges::UnlessIdle), &inputs));
    miter.outputs = vec![!miter.equal(&a, &b)];
    matches!(prover::decide(&miter, &prover::after_steps(PROOF_STEPS)), Decision::Holds)
}
