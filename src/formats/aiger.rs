//! AIGER, the format of and-inverter graphs. It is written in binary, and read in binary or as text.

use flussab_aiger::ParseError;
use flussab_aiger::aig::{Aig, AndGate, SymbolTarget};
use flussab_aiger::ascii::{Header, Parser};
use itertools::Itertools;

use super::circuit::{self, Gate, NamedCircuit, USE_VERILOG};
use crate::base::text::printable;
use crate::base::{Error, Result, invalid, require};
use crate::logic::{Graph, Literal, Node};

fn has_header(bytes: &[u8], word: &[u8]) -> bool {
    bytes.strip_prefix(word).and_then(<[u8]>::first).is_some_and(u8::is_ascii_digit)
}

pub fn is_binary(bytes: &[u8]) -> bool {
    has_header(bytes, b"aig ") || has_header(bytes, b"aig2 ")
}

pub fn is_text(text: &str) -> bool {
    has_header(text.trim_start().as_bytes(), b"aag ")
}

fn damaged(cause: ParseError) -> Error {
    invalid!("this AIGER file is damaged or cut short, at {}; write it again", printable(&cause.to_string()))
}

/// The binary form leaves out the inputs, and has each gate as the distances down to its fanins.
pub fn read_binary(bytes: &[u8]) -> Result<NamedCircuit> {
    let cut_short = || invalid!("this AIGER file is damaged or cut short; write it again");
    let mut rest = bytes;
    let mut line = || {
        let line = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n').ok_or_else(cut_short)?);
        line.map(String::from_utf8_lossy).ok_or_else(cut_short)
    };
    let mut text = line()?.replacen("aig", "aag", 1);
    require!(text.starts_with("aag "), "this is ABC's compact form of AIGER; write it without -c");
    let Header { input_count, output_count, and_gate_count, .. } = parser_of(&text)?.header().clone();
    text.extend((1..=input_count).map(|variable| format!("{}\n", 2 * variable)));
    for _ in 0..output_count {
        text += &line()?;
    }
    for variable in input_count + 1..=input_count + and_gate_count {
        let mut fanin = |above: usize| {
            take_number(&mut rest).and_then(|distance| above.checked_sub(distance)).ok_or_else(cut_short)
        };
        let first = fanin(2 * variable)?;
        text += &format!("{} {first} {}\n", 2 * variable, fanin(first)?);
    }
    // The comment starts with a c. It should be text, but ABC keeps binary data there.
    let symbols = rest.split_inclusive(|&byte| byte == b'\n').take_while(|line| line[0] != b'c');
    text.extend(symbols.map(String::from_utf8_lossy));
    read_text(&text)
}

pub fn read_text(text: &str) -> Result<NamedCircuit> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take_while(|&line| line != "c");
    let tidy: String = lines.map(|line| line.split_whitespace().join(" ") + "\n").collect();
    named(parser_of(&tidy)?.parse().map_err(damaged)?)
}

/// Refuses a header that announces what cannot be read, since the parser would make room for all of it.
fn parser_of(text: &str) -> Result<Parser<'_, u32>> {
    let parser = Parser::from_read(text.as_bytes(), Default::default()).map_err(damaged)?;
    let header = parser.header();
    require!(header.latch_count == 0, "this AIGER file has latches; {USE_VERILOG}");
    let properties = [
        header.bad_state_property_count,
        header.invariant_constraint_count,
        header.justice_property_count,
        header.fairness_constraint_count,
    ];
    require!(
        properties == [0; 4],
        "this AIGER file has properties for a model checker; write it with plain outputs"
    );
    circuit::check_size(header.input_count, header.output_count, header.and_gate_count)?;
    Ok(parser)
}

/// AIGER names a signal by an even number, and its complement by the next odd one.
impl Gate for AndGate<u32> {
    type Name = u32;

    fn output(&self) -> u32 {
        self.output
    }

    fn fanins(&self) -> Vec<u32> {
        self.inputs.map(|code| code & !1).into()
    }

    fn add_to(&self, graph: &mut Graph, fanins: &[Literal]) -> Literal {
        let [a, b] = [0, 1].map(|place| fanins[place].inverted_if(self.inputs[place] & 1 == 1));
        graph.and(a, b)
    }
}

fn named(aig: Aig<u32>) -> Result<NamedCircuit> {
    let mut graph = Graph::default();
    let sources = aig
        .inputs
        .iter()
        .copied()
        .zip(graph.add_inputs(aig.inputs.len()))
        .chain([(0, Literal::FALSE)])
        .collect();
    let sinks = aig.outputs.iter().map(|code| code & !1).collect_vec();
    let signals = circuit::connect(&mut graph, sources, &aig.and_gates, &sinks)?;
    graph.outputs = signals
        .into_iter()
        .zip(&aig.outputs)
        .map(|(signal, code)| signal.inverted_if(code & 1 == 1))
        .collect();
    let mut inputs = (0..aig.inputs.len()).map(|place| format!("in{place}")).collect_vec();
    let mut outputs = (0..aig.outputs.len()).map(|place| format!("out{place}")).collect_vec();
    for symbol in aig.symbols {
        match symbol.target {
            SymbolTarget::Input(place) => inputs[place] = symbol.name.into(),
            SymbolTarget::Output(place) => outputs[place] = symbol.name.into(),
            _ => {}
        }
    }
    Ok(NamedCircuit { inputs, outputs, graph })
}

/// Any graph, with its other kinds of node broken into ANDs. `names` are those of the inputs and then the
/// outputs, or else empty.
pub fn write(graph: &Graph, names: &[String]) -> Vec<u8> {
    let graph = graph.to_ands();
    let sources = graph.sources();
    let gates: Vec<usize> =
        graph.cone(&graph.sinks()).into_ones().filter(|&node| !graph.operands(node).is_empty()).collect();
    // Variables count from 1: inputs, registers, then gates. A register that starts at 1 is stored inverted.
    let mut numbers = vec![Literal::FALSE; graph.nodes().len()];
    for (variable, node) in (1..).zip(sources.iter().map(|source| source.node()).chain(gates.iter().copied()))
    {
        numbers[node] = Literal::of(variable);
    }
    for register in &graph.registers {
        numbers[register.now.node()] = numbers[register.now.node()].inverted_if(register.initial);
    }
    let counts = [graph.inputs().len(), graph.registers.len(), graph.outputs.len(), gates.len()];
    let mut file =
        format!("aig {} {}\n", sources.len() + gates.len(), counts.map(|count| count.to_string()).join(" "))
            .into_bytes();
    let next = graph.registers.iter().map(|register| register.next.inverted_if(register.initial));
    for sink in next.chain(graph.outputs.iter().copied()) {
        file.extend(format!("{}\n", code(sink.renamed(&numbers))).bytes());
    }
    for node in gates {
        if let Node::And(pair) = graph.nodes()[node] {
            let [a, b] = pair.map(|operand| code(operand.renamed(&numbers)));
            push_number(&mut file, code(numbers[node]) - a.max(b));
            push_number(&mut file, a.abs_diff(b));
        }
    }
    let slots = (0..counts[0]).map(|index| ('i', index)).chain((0..counts[2]).map(|index| ('o', index)));
    for ((side, index), name) in slots.zip(names) {
        file.extend(format!("{side}{index} {name}\n").bytes());
    }
    file
}

fn code(literal: Literal) -> usize {
    2 * literal.node() + usize::from(literal.is_inverted())
}

/// Seven bits to a byte, the lowest first. The top bit says that more follow.
fn push_number(file: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        file.push(number as u8 | 0x80);
        number >>= 7;
    }
    file.push(number as u8);
}

/// Reads a number that [`push_number`] wrote. `None` if the bytes end first, or if the number has over 28 bits.
fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let last = bytes.iter().take(4).position(|&byte| byte < 0x80)?;
    Some(
        bytes.split_off(..=last)?.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 0x7F)),
    )
}
