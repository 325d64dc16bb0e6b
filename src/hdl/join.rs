//! Joining a draft's placeholders to their drivers, from the outputs backwards.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Meaning, Nature, Rail};
use super::flaw::Flaw;
use super::syntax::{Level, Line};
use super::value::{self, Bit};
use crate::logic::{Graph, Literal, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Started,
    Joined(Literal),
}

/// The flip-flop rails that become registers. A rail for x or z is stored only if it can ever be 1.
pub type StoredRails = FxHashSet<(usize, Rail)>;

/// Two continuous drivers of one bit, which might be on together. The first is all the drivers before the second,
/// combined.
#[derive(Clone, Copy)]
pub struct Rivals {
    pub bit: usize,
    pub lines: [Line; 2],
    pub drivers: [Bit; 2],
}

pub struct Joiner<'d, 'a> {
    pub draft: &'d mut Draft<'a>,
    flags: &'d StoredRails,
    /// Its inputs are the module's, and then one for each use of a hazard.
    pub graph: Graph,
    /// The flaw behind each of those.
    pub hazards: Vec<usize>,
    /// The flip-flop and the rail that each of the graph's registers holds.
    pub stored: Vec<(usize, Rail)>,
    /// The pairs of drivers on the bits that have been joined so far.
    pub rivals: Vec<Rivals>,
    /// By node of the draft.
    progress: Vec<Progress>,
    /// What the drivers of each bit give together, in the draft.
    nets: FxHashMap<usize, Bit>,
    /// Whether each variable that has been asked about gets a value in any of its bits.
    driven_variables: FxHashMap<usize, bool>,
}

impl<'d, 'a> Joiner<'d, 'a> {
    pub fn new(draft: &'d mut Draft<'a>, input_bits: usize, flags: &'d StoredRails) -> Self {
        let mut graph = Graph::default();
        graph.add_inputs(input_bits);
        Self {
            draft,
            flags,
            graph,
            hazards: Vec::new(),
            stored: Vec::new(),
            rivals: Vec::new(),
            progress: vec![Progress::Joined(Literal::FALSE)],
            nets: FxHashMap::default(),
            driven_variables: FxHashMap::default(),
        }
    }

    /// Each bit of a variable whose value has been needed, with that value.
    pub fn joined_bits(&self) -> impl Iterator<Item = (usize, Literal)> {
        self.nets.iter().filter_map(|(&bit, net)| Some((bit, self.joined(net.value)?)))
    }

    fn joined(&self, literal: Literal) -> Option<Literal> {
        match self.progress.get(literal.node()) {
            Some(Progress::Joined(joined)) => Some(joined.inverted_if(literal.is_inverted())),
            _ => None,
        }
    }

    /// What a literal of the draft is in the graph.
    pub fn join(&mut self, root: Literal) -> Literal {
        let mut path = vec![root.node()];
        while let Some(&node) = path.last() {
            self.progress.resize(self.draft.graph.nodes().len(), Progress::Waiting);
            if matches!(self.progress[node], Progress::Joined(_)) {
                path.pop();
                continue;
            }
            self.progress[node] = Progress::Started;
            self.progress[node] = match self.try_node(node) {
                Ok(literal) => Progress::Joined(literal),
                Err(operand) if self.progress.get(operand) == Some(&Progress::Started) => {
                    // The loop is cut here: the signal that closes it becomes a hazard.
                    self.progress[operand] = Progress::Joined(self.loop_hazard(&path));
                    continue;
                }
                Err(operand) => {
                    path.push(operand);
                    Progress::Started
                }
            };
        }
        self.joined(root).expect("the root is joined last")
    }

    /// A node's literal in the graph, or else the node that must be joined first.
    fn try_node(&mut self, node: usize) -> Result<Literal, usize> {
        let operand = |this: &Self, literal: Literal| this.joined(literal).ok_or(literal.node());
        match self.draft.graph.nodes()[node] {
            Node::And([a, b]) if [a, b].iter().any(|&side| self.joined(side) == Some(Literal::FALSE)) => {
                Ok(Literal::FALSE)
            }
            Node::And([a, b]) => Ok(self.graph.and(operand(self, a)?, operand(self, b)?)),
            Node::Xor([a, b]) => Ok(self.graph.xor(operand(self, a)?, operand(self, b)?)),
            Node::Data { lookup, bit } => {
                let lookup = self.draft.graph.lookups()[lookup as usize].clone();
                let address: Vec<Literal> =
                    lookup.address.iter().map(|&line| operand(self, line)).collect::<Result<_, _>>()?;
                let data = self.graph.look_up_narrowed(&address, &lookup.table);
                for (progress, &literal) in self.progress[node - usize::from(bit)..].iter_mut().zip(&data) {
                    *progress = Progress::Joined(literal);
                }
                Ok(data[usize::from(bit)])
            }
            Node::Source => {
                let (meaning, rail) = self.draft.meanings[&node];
                match (self.without_race(meaning), rail) {
                    // A flip-flop that is given a floating net stores an unknown level, and goes on driving its output.
                    (Meaning::Sampled { .. }, Rail::Floating) => Ok(Literal::FALSE),
                    (Meaning::Net(bit) | Meaning::Sampled { bit, .. }, _) => {
                        let pad = self.draft.pads.get(&bit).copied();
                        let net = rail.of(pad.unwrap_or_else(|| self.net(bit)));
                        operand(self, net)
                    }
                    (Meaning::Input(place), Rail::Value) => Ok(self.graph.inputs()[place]),
                    (Meaning::Hazard(flaw), Rail::Value) => Ok(self.add_hazard(flaw)),
                    (Meaning::Stored(flip_flop), _)
                        if rail == Rail::Value || self.flags.contains(&(flip_flop, rail)) =>
                    {
                        let initial =
                            self.draft.flip_flops[flip_flop].bit.and_then(|bit| self.draft.initial[bit]);
                        self.stored.push((flip_flop, rail));
                        Ok(self.graph.add_register(rail == Rail::Value && initial == Some(Level::One)))
                    }
                    _ => Ok(Literal::FALSE),
                }
            }
            Node::False | Node::Lut(_) => {
                unreachable!("a draft has no LUTs, and its constant is joined from the start")
            }
        }
    }

    fn add_hazard(&mut self, flaw: usize) -> Literal {
        self.hazards.push(flaw);
        self.graph.add_inputs(1)[0]
    }

    fn loop_hazard(&mut self, path: &[usize]) -> Literal {
        let bit = path.iter().rev().find_map(|node| match self.draft.meanings.get(node)?.0 {
            Meaning::Net(bit) | Meaning::Sampled { bit, .. } => Some(bit),
            _ => None,
        });
        let bit = bit.expect("a loop passes through a net");
        let flaw = Flaw::Loop(self.draft.site_of(bit, self.draft.drivers[&bit][0].line));
        let flaw = self.draft.hazards.insert_full(flaw).0;
        self.add_hazard(flaw)
    }

    fn without_race(&mut self, meaning: Meaning) -> Meaning {
        let Meaning::Sampled { bit, process } = meaning else { return meaning };
        let mut drivers = self.draft.drivers.get(&bit).into_iter().flatten();
        match drivers.find(|driver| driver.blocking_process.is_some_and(|other| other != process)) {
            Some(driver) => self.draft.hazard(Flaw::Race(self.draft.site_of(bit, driver.line))),
            None => meaning,
        }
    }

    /// The condition that two drivers fight, as a literal of the graph. Two that only ever pull to the same level, as
    /// open drains do, never fight.
    pub fn meet(&mut self, rivals: Rivals) -> Literal {
        let [first, second] =
            rivals.drivers.map(|driver| [driver.value, driver.floating].map(|rail| self.join(rail)));
        let are_both_on = self.graph.and(!first[1], !second[1]);
        let is_wired_logic =
            first[0] == second[0] && first[0].value().is_some() && are_both_on != Literal::TRUE;
        if is_wired_logic { Literal::FALSE } else { are_both_on }
    }

    /// What a bit's drivers give together, in the draft. Where two are on, the first counts.
    pub fn net(&mut self, bit: usize) -> Bit {
        if let Some(&known) = self.nets.get(&bit) {
            return known;
        }
        let drivers = self.draft.drivers.get(&bit).cloned().unwrap_or_default();
        let mut net = match drivers.first() {
            Some(first) => first.bit,
            None => self.undriven(bit),
        };
        for (earlier, driver) in drivers.iter().zip(drivers.iter().skip(1)) {
            net = if earlier.is_continuous && driver.is_continuous {
                self.rivals.push(Rivals {
                    bit,
                    lines: [earlier.line, driver.line],
                    drivers: [net, driver.bit],
                });
                value::mux(&mut self.draft.graph, net.floating, driver.bit, net)
            } else {
                self.draft.unreliable(Flaw::TwoDrivers(self.draft.site_of(bit, driver.line)))
            };
        }
        self.nets.insert(bit, net);
        net
    }

    fn undriven(&mut self, bit: usize) -> Bit {
        let draft = &mut *self.draft;
        if draft.pads.contains_key(&bit) {
            return Bit::Z;
        }
        if let Some(level) = draft.initial[bit] {
            return Bit::of(level);
        }
        let variable = draft.variable_of(bit);
        let is_partly_driven = *self.driven_variables.entry(variable.first_bit).or_insert_with(|| {
            variable.bits().any(|bit| draft.initial[bit].is_some() || draft.drivers.contains_key(&bit))
        });
        if is_partly_driven && variable.shape.is_memory() {
            return Bit::X;
        }
        let name = if is_partly_driven { draft.bit_name(bit) } else { variable.name.clone() };
        let flaw = if variable.nature == Nature::Local { Flaw::Latch } else { Flaw::Undriven };
        draft.unreliable(flaw(draft.site(&name, variable.line)))
    }
}
