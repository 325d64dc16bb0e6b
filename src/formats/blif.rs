//! BLIF, the Berkeley format for networks of small functions.

use itertools::Itertools;

use super::circuit::{self, Gate, NamedCircuit, USE_VERILOG};
use crate::base::text::{excerpt, lines};
use crate::base::{Result, invalid, require};
use crate::logic::{Graph, Literal, Lut, Node, bits};

/// Lines about timing, area and Yosys's own names, which say nothing of the logic.
const IGNORED: &str = ".area .attr .clock .cname .default_input_arrival .default_input_drive .default_max_input_load \
                       .default_output_load .default_output_required .delay .input_arrival .input_drive .max_input_load \
                       .output_load .output_required .param .wire .wire_load_slope";

/// A `.names` line with the rows below it.
struct Cover {
    fanins: Vec<String>,
    output: String,
    /// Each has a 0, a 1 or a dash for each fanin.
    cubes: Vec<String>,
    /// Whether the cubes list where the output is 0.
    is_inverted: bool,
}

impl Cover {
    fn add_row(&mut self, words: &[&str]) -> Result<()> {
        let (&value, cube) = words.split_last().expect("empty lines are skipped");
        let (cube, width) = (cube.concat(), self.fanins.len());
        require!(
            cube.len() == width
                && cube.bytes().all(|digit| b"01-".contains(&digit))
                && ["0", "1"].contains(&value),
            "a row of {} needs {width} of 0, 1 and -, and then the output as 0 or 1",
            excerpt(&self.output)
        );
        require!(
            self.cubes.is_empty() || self.is_inverted == (value == "0"),
            "the rows of {} must all end in 1 or all in 0",
            excerpt(&self.output)
        );
        self.is_inverted = value == "0";
        self.cubes.push(cube);
        Ok(())
    }

    /// Each cube as the places of the fanins that it reads, with the levels that it asks for.
    fn products(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, bool)>> {
        self.cubes.iter().map(|cube| {
            cube.bytes()
                .enumerate()
                .filter(|&(_, digit)| digit != b'-')
                .map(|(place, digit)| (place, digit == b'1'))
        })
    }
}

impl Gate for Cover {
    type Name = String;

    fn output(&self) -> String {
        self.output.clone()
    }

    fn fanins(&self) -> Vec<String> {
        self.fanins.clone()
    }

    /// A gate or a LUT stays one node, so that a search can go on from it.
    fn add_to(&self, graph: &mut Graph, fanins: &[Literal]) -> Literal {
        if (1..=Lut::MOST_INPUTS).contains(&fanins.len()) {
            let is_listed = |row: usize| {
                self.products()
                    .any(|mut product| product.all(|(place, level)| (row >> place & 1 == 1) == level))
            };
            let truth =
                (0..1 << fanins.len()).map(|row| u16::from(is_listed(row) != self.is_inverted) << row).sum();
            let is_buffer = fanins.len() == 1 && truth == 0b10;
            return if is_buffer { fanins[0] } else { graph.lut(Lut::new(fanins, truth)) };
        }
        let products = self.products().map(|product| {
            graph.all(&product.map(|(place, level)| fanins[place].inverted_if(!level)).collect_vec())
        });
        let products = products.collect_vec();
        graph.any(&products).inverted_if(self.is_inverted)
    }
}

#[derive(Default)]
struct Model {
    inputs: Vec<String>,
    outputs: Vec<String>,
    covers: Vec<Cover>,
    /// Whether a row would belong to the last cover.
    is_in_cover: bool,
}

impl Model {
    fn add_line(&mut self, words: &[&str]) -> Result<()> {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect_vec();
        let keyword = words[0].to_lowercase();
        match (keyword.as_str(), &words[1..]) {
            (".model", _) if self.inputs.is_empty() && self.covers.is_empty() => {}
            (".inputs", names) => self.inputs.extend(owned(names)),
            (".outputs", names) => self.outputs.extend(owned(names)),
            (".names", &[ref fanins @ .., output]) => self.covers.push(Cover {
                fanins: owned(fanins),
                output: output.into(),
                cubes: Vec::new(),
                is_inverted: false,
            }),
            (".conn", &[from, to]) => self.covers.push(Cover {
                fanins: vec![from.into()],
                output: to.into(),
                cubes: vec!["1".into()],
                is_inverted: false,
            }),
            (".latch" | ".mlatch", _) => return Err(invalid!("this is a latch; {USE_VERILOG}")),
            (".subckt" | ".gate" | ".search", _) => {
                return Err(invalid!(
                    "{keyword} brings in other cells; write the circuit flat, as Yosys does after `synth -flatten`"
                ));
            }
            (other, _) if IGNORED.split_whitespace().contains(other) => {}
            (other, _) => {
                let cover = self.covers.last_mut().filter(|_| self.is_in_cover && !other.starts_with('.'));
                return cover
                    .ok_or_else(|| {
                        invalid!(
                            "{} has no meaning here in BLIF; correct or remove it",
                            excerpt(&words.join(" "))
                        )
                    })?
                    .add_row(words);
            }
        }
        self.is_in_cover = keyword == ".names";
        Ok(())
    }
}

pub fn recognise(text: &str) -> bool {
    let keywords = lines(text, '#').filter_map(|(_, line)| line.split_whitespace().next());
    keywords.take(4).any(|word| {
        [".inputs", ".outputs", ".names"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
    })
}

/// A file of one model.
pub fn read(text: &str, warnings: &mut Vec<String>) -> Result<NamedCircuit> {
    let mut model = Model::default();
    let mut words: Vec<&str> = Vec::new();
    let mut lines = lines(text, '#');
    loop {
        // Without its end, a file may have lost rows of its last gate.
        let (number, line) = lines.next().ok_or_else(|| {
            invalid!("this BLIF file has no .end, so it may be cut short; if it is whole, add one")
        })?;
        words.extend(line.trim_end_matches('\\').split_whitespace());
        match words.first().map(|word| word.to_lowercase()).as_deref() {
            _ if line.ends_with('\\') => continue,
            Some(".exdc") => {
                warnings.push(format!("line {number}: the don't-cares under .exdc are not used"));
                lines.find(|(_, line)| line.eq_ignore_ascii_case(".end"));
                break;
            }
            Some(".end") => break,
            _ => model.add_line(&words).map_err(|error| error.on_line(number))?,
        }
        words.clear();
    }
    if let Some((number, _)) = lines.next() {
        let way_out = "keep one flat model, as Yosys writes after `synth -flatten -top NAME`";
        return Err(invalid!("more follows the .end; {way_out}").on_line(number));
    }
    let Model { inputs, outputs, covers, .. } = model;
    circuit::check_size(inputs.len(), outputs.len(), covers.len())?;
    let mut graph = Graph::default();
    let sources = inputs.iter().cloned().zip(graph.add_inputs(inputs.len())).collect();
    graph.outputs = circuit::connect(&mut graph, sources, &covers, &outputs)?;
    circuit::check_size(inputs.len(), outputs.len(), graph.nodes().len() - inputs.len() - 1)?;
    Ok(NamedCircuit { inputs, outputs, graph })
}

/// A clockless graph with no lookups. `names` are those of its inputs and then its outputs. Each gate or LUT is one node, and an
/// output gets a node of its own only if it is inverted, constant, an input or another output.
pub fn write(model: &str, graph: &Graph, names: &[String]) -> String {
    let (inputs, outputs) = names.split_at(graph.inputs().len());
    // By node: its name, and whether that stands for its complement.
    let mut signals: Vec<Option<(String, bool)>> = vec![None; graph.nodes().len()];
    for (literal, name) in graph
        .inputs()
        .iter()
        .chain(&graph.outputs)
        .zip(names)
        .filter(|(literal, _)| literal.value().is_none())
    {
        signals[literal.node()].get_or_insert((name.clone(), literal.is_inverted()));
    }
    let signal = |node: usize| signals[node].clone().unwrap_or_else(|| (format!("${node}"), false));
    let function = |operands: &[Literal], (name, is_inverted): (String, bool), truth: u16| {
        let used = operands
            .iter()
            .filter(|operand| operand.value().is_none())
            .map(|operand| operand.node())
            .unique()
            .collect_vec();
        let rows = (0..1u64 << used.len()).filter(|&row| {
            let level = |operand: &Literal| {
                let place = used.iter().position(|&node| node == operand.node());
                place.is_some_and(|place| bits::bit(&[row], place) != signal(operand.node()).1)
                    != operand.is_inverted()
            };
            let pattern =
                operands.iter().rev().fold(0, |pattern, operand| pattern << 1 | u16::from(level(operand)));
            (truth >> pattern & 1 == 1) != is_inverted
        });
        let lines = rows.map(|row| {
            (0..used.len()).map(|place| (row >> place & 1).to_string()).collect::<String>() + " 1\n"
        });
        format!(
            ".names {}\n{}",
            used.iter().map(|&node| signal(node).0).chain([name]).join(" "),
            lines.collect::<String>()
        )
    };
    let mut text = format!(".model {model}\n.inputs {}\n.outputs {}\n", inputs.join(" "), outputs.join(" "));
    for node in graph.cone(&graph.outputs).ones() {
        let truth = match graph.nodes()[node] {
            Node::And(_) => 0b1000,
            Node::Xor(_) => 0b0110,
            Node::Lut(lut) => lut.truth,
            Node::False | Node::Source | Node::Data { .. } => continue,
        };
        text += &function(graph.operands(node), signal(node), truth);
    }
    for (&literal, name) in
        graph.outputs.iter().zip(outputs).filter(|(literal, name)| signal(literal.node()).0 != **name)
    {
        text += &function(&[literal], (name.clone(), false), 0b10);
    }
    text + ".end\n"
}
