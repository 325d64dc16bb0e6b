//! Running Verilog on symbols.
//!
//! The hierarchy is laid out as one list of variables and one of processes. Each process is then run once, on the
//! literals of a graph in place of values, and down both sides of any condition. Whatever it reads of other processes
//! is a placeholder. The result is a [`Draft`], in which the placeholders are still to be joined to their drivers.

mod call;
mod case;
mod clocked;
mod expression;
mod hierarchy;
mod memory_file;
mod place;
mod process;
mod real;
mod scope;
mod size;
mod statement;
mod store;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Input;
use super::draft::Draft;
use super::syntax::tree::Exit;
use super::syntax::{Library, Line, Result, refuse};
use hierarchy::Process;
use process::Reading;
use scope::Scope;
use store::Store;

/// These bound the time and the memory that a file can take.
const MOST_NODES: usize = 1 << 25;
const MOST_STEPS: usize = 1 << 25;
/// Loops, blocks and calls may lie within each other so deep.
const MOST_EXITS: usize = 4096;

struct Runner<'a> {
    library: &'a Library<'a>,
    input: Input<'a>,
    draft: Draft<'a>,
    scopes: Vec<Scope<'a>>,
    /// The one in which names are looked up.
    scope: usize,
    /// The scopes of packages, blocks and calls, by the address of their syntax and the scope or the depth they are in.
    made_scopes: FxHashMap<(usize, usize, usize), usize>,
    processes: Vec<(usize, Process<'a>)>,
    store: Store,
    /// What the running process has read of the world outside it, by bit.
    readings: FxHashMap<usize, Reading>,
    /// The variables that the running process has read outside any function or task, which are those that `@*` waits
    /// for.
    listened: FxHashSet<usize>,
    is_initial: bool,
    /// The first bits of the memories that an `initial` block has given some words. Their other words are x.
    filled: FxHashSet<usize>,
    /// What the running statement can leave, the outermost first. Each has a bit of the first variable, which is 1 once it is left.
    exits: Vec<Exit<'a>>,
    calls: Vec<call::Frame>,
    steps: usize,
}

/// Runs the module `top`.
pub fn run<'a>(library: &'a Library<'a>, input: Input<'a>, top: &'a str) -> Result<Draft<'a>> {
    let mut runner = Runner {
        library,
        input,
        draft: Draft::new(input.files),
        scopes: vec![Scope::default()],
        scope: 0,
        made_scopes: FxHashMap::default(),
        processes: Vec::new(),
        store: Store::default(),
        readings: FxHashMap::default(),
        listened: FxHashSet::default(),
        is_initial: false,
        filled: FxHashSet::default(),
        exits: Vec::new(),
        calls: Vec::new(),
        steps: 0,
    };
    runner.reserve_exit_bits()?;
    runner.lay_out(top)?;
    runner.run_processes()?;
    Ok(runner.draft)
}

impl Runner<'_> {
    /// Counts one step of work.
    fn spend(&mut self, line: Line) -> Result<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            refuse!(
                line,
                "this is still running after {MOST_STEPS} steps, so a loop may never end; check its condition"
            );
        }
        if self.draft.graph.nodes().len() > MOST_NODES {
            refuse!(line, "this takes over {MOST_NODES} gates, which is the limit; use fewer bits");
        }
        Ok(())
    }

    fn within<T>(&mut self, scope: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }
}
