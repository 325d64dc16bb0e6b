//! What a check can find wrong.

use itertools::Itertools;

use crate::base::Error;
use crate::hdl::{Flaw, Site};
use crate::logic::{Interface, Port, Response, Simulator, Vectors, bits};
use crate::spec::{Spec, WrongAnswer};

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{words}")]
    WrongAnswer { words: String },
    #[error("It is not plain logic and registers:\n  {}.", .0.iter().join(".\n  "))]
    Flaws(Vec<Flaw>),
    #[error("Yosys cannot synthesize it: {0}")]
    Unsynthesizable(String),
    #[error("{0}\nA proof found this input, and Verilator gives the same wrong answer.")]
    Refuted(Error),
    #[error(
        "{cause}\n{site} has no value at power-up, and here it came up as {value}. The reset must set it, and every register that follows from it."
    )]
    BecauseUnset { cause: Error, site: Site, value: String },
    #[error(
        "{0}\nThe reset must act at once and last, even between two edges, but here no register has an asynchronous one."
    )]
    BecauseSynchronous(Error),
    #[error("{cause}\n{site} has an asynchronous reset, which does not wait for the clock's edge.")]
    BecauseAsynchronous { cause: Error, site: Site },
    #[error("{cause}\n{words}. Among the inputs, such a port stands for the level that it has from outside.")]
    OnPad { cause: Error, words: String },
    #[error("The byte at {address:#X} differs from its mirrored copy.")]
    Mirror { address: usize },
    #[error(
        "{file} is not a binary of the {chip}'s {size} bytes, but has {length}; a programmer would burn it as it is."
    )]
    NotAnImage { file: String, chip: String, size: usize, length: usize },
    #[error("{stem}.bin and {stem}.{ending} differ at address {address:#X}.")]
    FormatsDiffer { stem: String, ending: &'static str, address: usize },
    #[error("{0} is missing from wiring.csv.")]
    MissingPart(String),
    #[error(
        "{0} is in wiring.csv, but has no place on the printed board. Lay the board out again with pcb --from."
    )]
    NotOnBoard(String),
    #[error("With {given}, {what}.")]
    Mishap { given: String, what: String },
    #[error(
        "The clock also reaches {0}, which is no clock input, so the board answers otherwise while the clock is high."
    )]
    ClockAsData(String),
    #[error("{0} is a register, but the machine should have no clock and no memory.")]
    RegisterOnBoard(String),
    #[error("{0} does not get one rising edge for each press of the button or pulse of the clock.")]
    Unclocked(String),
    #[error("The board drives {0} with the level that it reads there, so that can hold state or oscillate.")]
    HoldsItself(String),
    #[error(
        "The oscillator should run at about {hz} Hz while {switch} is open, and stop while that is closed, but {found}."
    )]
    WrongRate { hz: f64, switch: String, found: String },
    #[error("The fuses make an output of {0}, which would fight whatever drives that input.")]
    DrivesAnInput(String),
    #[error("The fuse AC1 of {0} is 0, which in the complex mode leaves it unknown what that pin does.")]
    UndefinedPin(String),
    #[error("Both {0} and {1} can drive their wire.")]
    TwoDrivers(String, String),
    #[error("The fuses read {0}, which has no signal or is not always driven.")]
    ReadsAnOpenPin(String),
    #[error("The level on {0} depends on itself, so it can hold state or oscillate.")]
    LoopOfSums(String),
    #[error("{file} has the fuses of a {found}, but the chip is a {expected}.")]
    WrongGal { file: String, found: String, expected: String },
    #[error("The circuit should be clockless, but synthesis made a {0}.")]
    NotClockless(String),
    #[error(
        "{bitstream} is not as it was made from {netlist}, so a right netlist says nothing of it. Make it again."
    )]
    Unvouched { bitstream: String, netlist: String },
    #[error("{file} disagrees with {other}: {what}. {way_out}.")]
    Contradiction { file: String, other: String, what: String, way_out: String },
    #[error("The bitstream is damaged: {0}")]
    DamagedBitstream(String),
    #[error("The bitstream is for an iCE40 {found}, but the {board} has a {expected}.")]
    WrongDie { found: String, board: String, expected: String },
    #[error("The bitstream does not set up its pins as it should: {0}")]
    BadPins(String),
    #[error("Expected {expected}, but the terminal shows:\n{screen}")]
    WrongScreen { expected: String, screen: String },
    #[error("On the inputs {inputs}, the program gives {}, but the table does not.", u8::from(*.accepts))]
    WrongProgram { inputs: String, accepts: bool },
    #[error("A monitor cannot follow this timing: {0}.")]
    VideoTiming(String),
    #[error("A monitor cannot read this DVI signal: {0}.")]
    BadLink(String),
    #[error("Frame {number} should show {what}, but {difference}.")]
    WrongFrame { number: usize, what: String, difference: String },
    #[error("After the keys {keys:?} the shell never stops printing.")]
    EndlessPrinting { keys: String },
    #[error("The shell's output is not {baud} baud, 8N1, after {screen:?}.")]
    BadFrame { baud: u64, screen: String },
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::fault(fault)
    }
}

/// The name of an output bit that should have had a value, but was x or z.
fn unknown_bit(spec: &Spec, wrong: &WrongAnswer) -> Option<String> {
    let unknown = Port::bits(&spec.interface.outputs)
        .enumerate()
        .filter(|&(place, _)| bits::bit(&wrong.unknown, place));
    let mut needed = unknown
        .filter(|&(place, _)| wrong.allowed.first().is_none_or(|answer| bits::bit(&answer.care, place)));
    needed.next().map(|(_, (port, index))| port.bit_name(index))
}

/// A wrong answer in the design's own words if it has any, or else by the names of the ports.
pub fn explain(spec: &Spec, wrong: &WrongAnswer) -> String {
    let interface = &spec.interface;
    let given = if interface.inputs.is_empty() {
        "no inputs".into()
    } else {
        Port::describe(&interface.inputs, &wrong.input)
    };
    if let Some(bit) = unknown_bit(spec, wrong) {
        return format!("With {given}, the output {bit} is x or z, where it must have a value.");
    }
    let got = Port::describe(&interface.outputs, &wrong.output);
    if wrong.allowed.is_empty() {
        return format!("With {given}, the answer {got} is not accepted.");
    }
    spec.hints.explain(wrong).filter(|_| !wrong.before_edge).unwrap_or_else(|| {
        let moment = match &wrong.state {
            _ if wrong.before_edge => ", before the clock's edge".into(),
            Some(state) => format!(", at the edge after {}", Port::describe(&interface.outputs, state)),
            None => String::new(),
        };
        // Where an answer leaves a bit free, it is shown as it came.
        let mut expected = wrong.allowed.iter().map(|answer| {
            let nearest =
                wrong.output.iter().zip(answer.violations(&wrong.output)).map(|(got, wrong)| got ^ wrong);
            Port::describe(&interface.outputs, &nearest.collect_vec())
        });
        format!("With {given}{moment}:\n  expected: {}\n  got:      {got}", expected.join(", or "))
    })
}

/// What is wrong with the first bit of a pad that has a wrong level, if one has. The `model` of the specification is at the
/// start of a `run` that ends with the wrong answer.
pub fn on_pad(
    interface: &Interface,
    mut model: Simulator,
    run: &Vectors,
    wrong: &WrongAnswer,
) -> Option<String> {
    let violations = wrong.allowed.first()?.violations(&wrong.output);
    let pad = interface.pads().into_iter().find(|pad| bits::bit(&violations, pad.output))?;
    let (outside, got) = (bits::bit(&wrong.input, pad.input), bits::bit(&wrong.output, pad.output));

    // A pad that should float would follow the other level from outside too.
    let mut other_run = run.clone();
    other_run.iter_mut().last()?[pad.input / 64] ^= 1 << (pad.input % 64);
    let Response { outputs, before_edge } = model.run(&other_run);
    let levels = before_edge.filter(|_| wrong.before_edge).unwrap_or(outputs);
    let should_float = got != outside && bits::bit(levels.get(run.len() - 1), pad.output) != outside;

    let (port, index) = Port::bits(&interface.outputs).nth(pad.output)?;
    let (name, [right, got_digit]) = (port.bit_name(index), [!got, got].map(u8::from));
    Some(match (should_float, got == outside) {
        (true, _) => format!("{name} should be z, but is driven to {got_digit}"),
        (false, true) => format!("{name} should be driven to {right}, but is z or {got_digit}"),
        (false, false) => format!("{name} should be driven to {right}, but is driven to {got_digit}"),
    })
}
