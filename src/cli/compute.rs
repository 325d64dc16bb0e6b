//! `compute`: a Boolean function as a program of an automaton's events.

use std::fmt;
use std::path::PathBuf;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::base::text::{grouped, printable};
use crate::base::{Report, Result, require};
use crate::designs::automaton::Shape;
use crate::formats::table::{self, Choices, NamedTable, Unlisted};
use crate::formats::verilog;
use crate::host::source::Source;
use crate::host::{Host, Model};
use crate::solvers::barrington::{CopyOfA5, Program, Step};
use crate::solvers::semigroup::{Automaton, Limits, Skeleton, State, holonomy_groups};
use crate::solvers::tetris::StateSpace;
use crate::targets::Needs;
use crate::verify::replay;

/// A longer program is only in the JSON.
const MOST_STEPS_LISTED: usize = 40;
const BOARDS_IN_A_ROW: usize = 16;

#[derive(clap::Args)]
#[group(skip)]
pub struct Compute {
    /// A truth table with one output, in any format that `table` reads
    table: PathBuf,
    /// In a CSV file, how many columns are inputs [default: those before an empty or | column]
    #[arg(long, value_name = "N")]
    inputs: Option<usize>,
    /// The output at addresses that no row lists [default: off where cells name lines; else it must be said]
    #[arg(long, value_name = "WHAT")]
    unlisted: Option<Unlisted>,
    /// Show the run, event by event, for these values of the inputs, the first one first
    #[arg(long, value_name = "BITS")]
    values: Option<String>,
    /// Replay the program on the Verilog in Verilator too
    #[arg(long)]
    simulate: bool,
    #[command(flatten)]
    pub limits: Limits,
}

impl Compute {
    /// `space` has the boards, if the `automaton` is Tetris.
    pub fn run(&self, host: &dyn Host, automaton: &Automaton, space: Option<&StateSpace>) -> Result<Report> {
        let NamedTable { inputs, table, .. } = self.read_table(host)?;
        let names = inputs.iter().rev().map(|name| printable(name)).collect_vec();
        let row = self.values.as_deref().map(|values| row_of(values, &names)).transpose()?;
        let function =
            table.rows.iter().map(|row| (row.care() & 1 == 1).then_some(row.ones & 1 == 1)).collect_vec();
        let skeleton = Skeleton::of(automaton, &self.limits.budget(host))?;
        let copy = CopyOfA5::find(&skeleton, &holonomy_groups(&skeleton, &self.limits.budget(host))?)?;
        let program = Program::new(&function, &copy)?;

        match space {
            Some(StateSpace { tetris, positions, .. }) => {
                let drop = |board, event: usize| tetris.drop(board, tetris.events[event]);
                replay::by_rules(&program, &function, |state| positions[usize::from(state)], drop)?;
            }
            None => replay::by_rules(
                &program,
                &function,
                |state| state,
                |state, event| automaton.next(state, event),
            )?,
        }
        let mut cycles = None;
        if self.simulate {
            let name = if space.is_some() { "tetris" } else { "automaton" };
            let unit = Shape { limits: self.limits, ..Shape::default() }.unit(
                host,
                name,
                automaton,
                Needs::NONE,
                "",
            )?;
            let source = Source::new(format!("{name}.v").as_ref(), verilog::file([&unit.circuit])?);
            let mut circuit = host.simulate(&Model::new(source, name, &unit.spec.interface))?;
            cycles = Some(replay::on_circuit(&program, &function, automaton, &mut *circuit)?);
        }
        let run = row.map(|row| Run::new(&program, row, automaton, space, &names));
        let Program { steps, start, accept } = program;
        let (group, rows) = (copy.host.clone(), function.len());
        Ok(Report::of(&Computation {
            program: steps,
            start,
            accept,
            cycles,
            run,
            group,
            rows,
            names,
            automaton,
        }))
    }

    fn read_table(&self, host: &dyn Host) -> Result<NamedTable> {
        let mut warnings = Vec::new();
        let choices = Choices { inputs: self.inputs, unlisted: self.unlisted, ..Choices::default() };
        let named = host.parse(&self.table, |text| table::read(text, choices, &mut warnings))?.named;
        for warning in warnings {
            host.warn(format!("{}: {warning}", self.table.display()));
        }
        let outputs = named.outputs.len();
        require!(
            outputs == 1,
            "a program computes one bit, but {} has {outputs} outputs; keep one",
            self.table.display()
        );
        Ok(named)
    }
}

fn row_of(values: &str, names: &[String]) -> Result<usize> {
    let digits = values.replace([' ', ',', '_'], "");
    require!(
        digits.len() == names.len() && digits.chars().all(|digit| "01".contains(digit)),
        "--values needs a 0 or a 1 for each of {}",
        names.join(", ")
    );
    Ok(digits.chars().fold(0, |row, digit| 2 * row + usize::from(digit == '1')))
}

fn spell(word: &[usize], automaton: &Automaton) -> String {
    if word.is_empty() {
        "nothing".into()
    } else {
        word.iter().map(|&event| &automaton.event_names[event]).join(" ")
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Computation<'a> {
    program: Vec<Step>,
    start: State,
    accept: Vec<State>,
    /// The clock cycles for which the Verilog was simulated.
    cycles: Option<usize>,
    #[serde(flatten)]
    run: Option<Run>,
    /// The title of the group that holds the A5.
    #[serde(skip)]
    group: String,
    /// How many rows the function has, and what its inputs are called.
    #[serde(skip)]
    rows: usize,
    #[serde(skip)]
    names: Vec<String>,
    #[serde(skip)]
    automaton: &'a Automaton,
}

impl fmt::Display for Computation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { program, start, group, .. } = self;
        let longest: usize = program.iter().map(|step| step.zero.len().max(step.one.len())).sum();
        let [steps, events, rows] = [program.len(), longest, self.rows].map(grouped);
        writeln!(
            out,
            "A program of {steps} steps and at most {events} events, over the A5 in the group {group}."
        )?;
        writeln!(
            out,
            "From state {start} it ends in state {} exactly if the output is 1.",
            self.accept.iter().join(" or ")
        )?;
        if program.len() > MOST_STEPS_LISTED {
            writeln!(out, "--json lists its steps.")?;
        } else {
            for step in program {
                let [zero, one] = [&step.zero, &step.one].map(|word| spell(word, self.automaton));
                writeln!(out, "  if {}: {one}; else: {zero}", self.names[step.input])?;
            }
        }
        writeln!(out, "Replayed by the rules on all {rows} inputs: it is right on each.")?;
        self.cycles.iter().try_for_each(|&cycles| {
            writeln!(out, "So is the Verilog, in {} clock cycles.", grouped(cycles))
        })?;
        self.run.iter().try_for_each(|run| run.fmt(out))
    }
}

/// The program at work on one row of its function.
#[derive(Serialize, Display)]
#[display("{boards}It ends in state {end}, so the output is {output}.")]
struct Run {
    #[serde(skip)]
    boards: String,
    end: State,
    output: u8,
}

impl Run {
    fn new(
        program: &Program,
        row: usize,
        automaton: &Automaton,
        space: Option<&StateSpace>,
        names: &[String],
    ) -> Self {
        let mut boards = String::new();
        let mut state = program.start;
        for (number, step) in (1..).zip(&program.steps) {
            let word = step.word(row, names.len());
            let value = row >> (names.len() - 1 - step.input) & 1;
            boards +=
                &format!("Step {number}, {} = {value}: {}\n", names[step.input], spell(word, automaton));
            for events in word.chunks(BOARDS_IN_A_ROW) {
                let states = events.iter().map(|&event| {
                    state = automaton.next(state, event);
                    state
                });
                boards += &(draw(&states.collect_vec(), space) + "\n");
            }
        }
        Self { boards, end: state, output: program.accept.contains(&state).into() }
    }
}

/// Draws the `states` side by side.
fn draw(states: &[State], space: Option<&StateSpace>) -> String {
    let Some(space) = space else { return format!("  states {}", states.iter().join(" ")) };
    let pictures = states.iter().map(|&state| space.picture(state)).collect_vec();
    (0..space.tetris.height)
        .map(|row| format!("  |{}|", pictures.iter().map(|picture| &picture[row]).join("| |")))
        .join("\n")
}
