//! From a draft to a [`Module`]: its ports, its clock, its registers and its flaws.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Meaning, Rail};
use super::flaw::Flaw;
use super::join::{Joiner, Rivals, StoredRails};
use super::module::{Module, Storage};
use super::syntax::Level;
use super::syntax::tree::Direction;
use super::types::Form;
use super::{Clock, Depth, buses, states};
use crate::logic::{BitName, Edges, Graph, Interface, Literal, Pad, Port};
use crate::prover::{self, Decision};

/// The solver's steps for each question of whether something can happen.
const PROOF_STEPS: u64 = 1 << 22;
const MOST_FLAWS: usize = 5;
/// The most inner wires whose names are kept. A design with more is too large for a board, where the names would
/// show.
const MOST_WIRES: usize = 2048;

/// A joined draft. The graph's outputs are the values of the module's, then whether each is x or z, then whether
/// each is z, and then for each of the `rivals` whether they meet.
struct Joined {
    /// Its inputs are the module's, the clock among them, and then the hazards.
    graph: Graph,
    hazards: Vec<usize>,
    registers: Vec<Held>,
    rivals: Vec<Rivals>,
    /// Bits of the inner variables, each with its value.
    wires: Vec<(usize, Literal)>,
    /// The bit whose name suits each register best, by its node.
    names: FxHashMap<usize, usize>,
}

/// What one register of the graph holds.
struct Held {
    flip_flop: usize,
    rail: Rail,
    clock: Literal,
    /// Whether what it would take next is x.
    next_unknown: Literal,
}

fn can_hold(graph: &Graph, goal: Literal) -> bool {
    !matches!(prover::satisfy(graph, goal, &prover::after_steps(PROOF_STEPS)), Decision::Holds)
}

/// The bits of the ports that have this direction, or both.
fn port_bits(draft: &Draft, direction: Direction) -> Vec<usize> {
    let ports = draft.ports.iter().map(|&port| &draft.variables[port]);
    let facing = ports.filter(|port| [Some(direction), Some(Direction::Inout)].contains(&port.direction));
    facing.flat_map(|port| port.bits()).collect()
}

pub fn assemble(mut draft: Draft, name: &str, clock: Clock, depth: Depth) -> Module {
    draft.resolve_aliases();
    let inputs = port_bits(&draft, Direction::Input);
    for (place, &bit) in inputs.iter().enumerate() {
        if draft.variable_of(bit).direction == Some(Direction::Inout) {
            let level = draft.placeholder(Meaning::Input(place));
            draft.pads.insert(bit, level);
        } else {
            draft.drive_with(bit, Meaning::Input(place));
        }
    }
    let joined = match depth {
        Depth::Full => with_needed_flags(&mut draft, inputs.len()),
        Depth::Outline => join(&mut draft, inputs.len(), &StoredRails::default()).0,
    };
    let Joined { graph, registers, .. } = &joined;
    let live = graph.live_registers();
    let mut flaws = std::mem::take(&mut draft.flaws);
    flaws.extend(
        hazards_that_matter(&joined, &live, inputs.len()).into_iter().map(|flaw| draft.hazards[flaw].clone()),
    );
    let clock = find_clock(&draft, &joined, &live, &inputs, clock, &mut flaws);

    let outputs = port_bits(&draft, Direction::Output);
    let width = outputs.len();
    let mut whole = graph.clone();
    let meetings = whole.outputs.split_off(Rail::ALL.len() * width);
    whole.outputs.extend(live.iter().map(|&index| registers[index].next_unknown));
    let cone = graph.influence(&graph.outputs);
    let wires = joined.wires.iter().filter(|(_, value)| cone[value.node()]).take(MOST_WIRES).collect_vec();
    whole.outputs.extend(wires.iter().map(|(_, value)| value).chain(&meetings));
    let whole = whole.with_registers(&live);
    if let Some(place) =
        clock.filter(|&place| whole.cone(&whole.sinks_and_controls())[whole.inputs()[place].node()])
    {
        flaws.insert(Flaw::ClockAsData(draft.site_of(inputs[place], draft.variable_of(inputs[place]).line)));
    }
    let graph = whole.with_inputs(|new| {
        let is_data = |place: usize| place < inputs.len() && Some(place) != clock;
        (0..whole.inputs().len())
            .map(|place| if is_data(place) { new.add_inputs(1)[0] } else { Literal::FALSE })
            .collect()
    });
    let can_float = graph.outputs[2 * width..3 * width].iter().map(|&floats| can_hold(&graph, floats));
    let floating =
        outputs.iter().zip(can_float).filter_map(|(&bit, can_float)| can_float.then_some(bit)).collect_vec();
    let sites = outputs.iter().map(|&bit| {
        let driver = draft.drivers.get(&bit).map(|drivers| drivers[0].line);
        draft.site_of(bit, driver.unwrap_or(draft.variable_of(bit).line))
    });
    let output_sites = sites.unique_by(|site| site.signal.clone()).collect();
    let storage = live.iter().map(|&index| storage(&draft, &joined, index)).collect();
    let interface = interface(&draft, clock.map(|place| inputs[place]), &floating);
    // The level outside a three-state output is an input that nothing reads.
    let read = graph.inputs().len();
    let graph = graph.with_inputs(|new| new.add_inputs(interface.input_bits())[..read].to_vec());
    let pad = floating.first().copied().or(draft.pads.keys().min().copied());
    let floating = pad.map(|bit| draft.site_of(bit, draft.floating.unwrap_or(draft.variable_of(bit).line)));
    let stored = live.iter().filter_map(|&index| {
        let bit = draft.flip_flops[registers[index].flip_flop].bit?;
        Some((
            draft.owner(bit),
            draft.name_of(*joined.names.get(&joined.graph.registers[index].now.node())?).word,
        ))
    });
    let mut module = Module {
        name: name.into(),
        interface,
        graph,
        storage,
        output_sites,
        floating,
        wires: wires.iter().map(|&&(bit, _)| draft.name_of(bit)).collect(),
        states: stored
            .unique_by(|&(variable, _)| variable)
            .filter_map(|(variable, name)| states::of(&draft, variable, name))
            .collect(),
        flaws: Vec::new(),
        unused: Vec::new(),
    };
    let meetings = module.graph.outputs.split_off(module.graph.outputs.len() - meetings.len());
    module.mark_resets();
    flaws.extend(buses::contention(&draft, &module, &joined.rivals, &meetings));
    flaws.extend(buses::pad_loop(&module));
    module.flaws = flaws.into_iter().take(MOST_FLAWS).collect();
    module
}

/// A flip-flop that can be given an x or a z needs a flag to say so. Mostly none can, or only in states that are never
/// reached, as when a state machine's `default` gives x.
fn with_needed_flags(draft: &mut Draft, input_bits: usize) -> Joined {
    let mut flags = StoredRails::default();
    let (plain, mut wanted) = join(draft, input_bits, &flags);
    let mut flagged = None;
    while !wanted.is_subset(&flags) {
        flags.extend(wanted);
        let joined;
        (joined, wanted) = join(draft, input_bits, &flags);
        flagged = Some(joined);
    }
    let can_be_set = |joined: &Joined| {
        let mut graph = joined.graph.clone();
        let flags =
            graph.registers.iter().zip(&joined.registers).filter(|(_, held)| held.rail != Rail::Value);
        let flags = flags.map(|(register, _)| register.now).collect_vec();
        graph.outputs = vec![graph.any(&flags)];
        !matches!(
            prover::decide(&graph.sampled(Edges::UnlessIdle), &prover::after_steps(PROOF_STEPS >> 6)),
            Decision::Holds
        )
    };
    flagged.filter(can_be_set).unwrap_or(plain)
}

/// Gives, too, the flags that could be set if they were stored.
fn join(draft: &mut Draft, input_bits: usize, flags: &StoredRails) -> (Joined, StoredRails) {
    let outputs = port_bits(draft, Direction::Output);
    let mut joiner = Joiner::new(draft, input_bits, flags);
    for (rail, &bit) in itertools::iproduct!(Rail::ALL, &outputs) {
        let net = joiner.net(bit);
        let output = joiner.join(rail.of(net));
        joiner.graph.outputs.push(output);
    }
    let mut registers = Vec::new();
    let mut wanted = StoredRails::default();
    let mut meetings = 0;
    loop {
        while let Some(&rivals) = joiner.rivals.get(meetings) {
            let meet = joiner.meet(rivals);
            joiner.graph.outputs.push(meet);
            meetings += 1;
        }
        let Some(&(flip_flop, rail)) = joiner.stored.get(registers.len()) else { break };
        let own = &joiner.draft.flip_flops[flip_flop];
        let pins = [own.clock, own.clear, own.set, rail.of(own.next), own.next.unknown, own.next.floating];
        let [clock, clear, set, next, next_unknown, next_floating] = pins.map(|pin| joiner.join(pin));
        let either = joiner.graph.or(clear, set);
        let register = &mut joiner.graph.registers[registers.len()];
        (register.clear, register.set) =
            if rail == Rail::Value { (clear, set) } else { (either, Literal::FALSE) };
        register.next = next;
        let settable = [(Rail::Unknown, next_unknown), (Rail::Floating, next_floating)];
        wanted.extend(
            settable
                .into_iter()
                .filter(|&(_, next)| next != Literal::FALSE)
                .map(|(rail, _)| (flip_flop, rail)),
        );
        let next_unknown = if rail == Rail::Value { next_unknown } else { Literal::FALSE };
        registers.push(Held { flip_flop, rail, clock, next_unknown });
    }
    let names = best_names(&joiner);
    let wires = inner_wires(&joiner);
    let Joiner { graph, hazards, rivals, .. } = joiner;
    (Joined { graph, hazards, registers, rivals, wires, names }, wanted)
}

/// Of the names of a register, the best is high in the hierarchy and no port's. A ROM's state lines are in the order
/// of these names, so the rule is part of that layout.
fn best_names(joiner: &Joiner) -> FxHashMap<usize, usize> {
    let draft = &*joiner.draft;
    let is_stored =
        |literal: Literal| !literal.is_inverted() && joiner.graph.operands(literal.node()).is_empty();
    let aliases =
        joiner.joined_bits().filter(|&(_, literal)| is_stored(literal)).sorted_by_key(|&(bit, _)| {
            let name = &draft.variable_of(bit).name;
            (
                std::cmp::Reverse((name.matches('.').count(), draft.ports.contains(&draft.owner(bit)))),
                name,
                bit,
            )
        });
    aliases.map(|(bit, literal)| (literal.node(), bit)).collect()
}

/// The bits that gates drive and that are no port's, the highest in the hierarchy first.
fn inner_wires(joiner: &Joiner) -> Vec<(usize, Literal)> {
    let draft = &*joiner.draft;
    let is_inner = |&(bit, value): &(usize, Literal)| {
        !joiner.graph.operands(value.node()).is_empty() && !draft.ports.contains(&draft.owner(bit))
    };
    let wires = joiner.joined_bits().filter(is_inner);
    wires.sorted_by_cached_key(|&(bit, _)| (draft.variable_of(bit).name.matches('.').count(), bit)).collect()
}

fn storage(draft: &Draft, joined: &Joined, index: usize) -> Storage {
    let Held { flip_flop, rail, .. } = joined.registers[index];
    let own = &draft.flip_flops[flip_flop];
    let Some(bit) = own.bit else {
        let name = BitName { word: "overruled".into(), place: Some(flip_flop) };
        return Storage {
            site: draft.site(&name.word, own.line),
            place: 0,
            name,
            is_unset: false,
            is_between_edges: true,
        };
    };
    let mut name =
        draft.name_of(joined.names.get(&joined.graph.registers[index].now.node()).copied().unwrap_or(bit));
    let suffix = ["", " is x", " is z"][rail as usize];
    name.word += suffix;
    let assigned = draft.name_of(bit);
    let site = draft.site(&(assigned.word + suffix), own.line);
    let is_unset = rail == Rail::Value && !matches!(draft.initial[bit], Some(Level::Zero | Level::One));
    Storage { site, place: assigned.place.unwrap_or(0), name, is_unset, is_between_edges: false }
}

/// The flaws that matter: those whose unreliable values can reach an output or a `live` register.
fn hazards_that_matter(joined: &Joined, live: &[usize], input_bits: usize) -> Vec<usize> {
    let graph = &joined.graph;
    let pins = live.iter().flat_map(|&index| {
        let register = &graph.registers[index];
        [register.next, register.clear, register.set, joined.registers[index].clock]
    });
    let sinks = graph.outputs.iter().copied().chain(pins).collect_vec();
    let cone = graph.cone(&sinks);
    let hazards = &graph.inputs()[input_bits..];
    let used = joined.hazards.iter().zip(hazards).filter(|(_, hazard)| cone[hazard.node()]);
    let used = used.map(|(&flaw, _)| flaw).unique().collect_vec();
    let matter = |flaws: &[usize]| {
        let mut miter = Graph::default();
        let sources = miter.add_inputs(graph.sources().len());
        let [calm, stirred] = [&[], flaws].map(|free| {
            let mut sources = sources.clone();
            let tied = sources[input_bits..]
                .iter_mut()
                .zip(&joined.hazards)
                .filter(|(_, flaw)| !free.contains(flaw));
            tied.for_each(|(source, _)| *source = Literal::FALSE);
            miter.embed_cone(graph, &sources, &sinks)
        });
        let differs = !miter.equal(&calm, &stirred);
        can_hold(&miter, differs)
    };
    if used.is_empty() || !matter(&used) {
        return Vec::new();
    }
    let alone = used.iter().copied().filter(|&flaw| matter(&[flaw])).take(MOST_FLAWS).collect_vec();
    if alone.is_empty() { used } else { alone }
}

/// The place of the clock among the `inputs`. Notes the flaws of the registers that it does not clock.
fn find_clock(
    draft: &Draft,
    joined: &Joined,
    live: &[usize],
    inputs: &[usize],
    clock: Clock,
    flaws: &mut IndexSet<Flaw>,
) -> Option<usize> {
    let literals = joined.graph.inputs();
    let mut singles = (0..inputs.len()).filter(|&place| {
        draft.variable_of(inputs[place]).shape.width == 1 && !draft.pads.contains_key(&inputs[place])
    });
    let place = match clock {
        Clock::Expected(name) => singles.find(|&place| Some(&*draft.variable_of(inputs[place]).name) == name),
        Clock::Found => singles.find(|&place| {
            live.iter().any(|&index| joined.registers[index].clock.node() == literals[place].node())
        }),
    };
    for held in live.iter().map(|&index| &joined.registers[index]) {
        let own = &draft.flip_flops[held.flip_flop];
        let Some(site) = own.bit.map(|bit| draft.site_of(bit, own.line)) else { continue };
        let other = draft.bit_name(own.clock_bit);
        flaws.insert(match place.map(|place| (literals[place], draft.bit_name(inputs[place]))) {
            Some((literal, _)) if held.clock == literal => continue,
            Some((literal, clock)) if held.clock == !literal => Flaw::FallingEdge { site, clock },
            Some((_, clock)) => Flaw::OtherClock { site, other, clock },
            None if clock == Clock::Found => {
                Flaw::OtherClock { site, other, clock: "an input of one bit".into() }
            }
            None => Flaw::Register(site),
        });
    }
    place
}

/// `floating` are the output bits that can be z.
fn interface(draft: &Draft, clock_bit: Option<usize>, floating: &[usize]) -> Interface {
    let mut interface = Interface::default();
    let floating: FxHashSet<usize> = floating.iter().map(|&bit| draft.owner(bit)).collect();
    for &number in &draft.ports {
        let variable = &draft.variables[number];
        let mut port = Port::new(&variable.name, variable.shape.width);
        if let Form::Array { bounds, element, .. } = &variable.shape.form
            && element.width == 1
            && port.width > 1
            && (bounds.right != 0 || bounds.direction() < 0)
        {
            port.labels = (0..port.width)
                .map(|position| format!("{}{}", variable.name, bounds.index(position)))
                .collect();
        }
        match variable.direction {
            _ if Some(variable.first_bit) == clock_bit => interface.clock = Some(port.name),
            Some(Direction::Input) => interface.inputs.push(port),
            Some(Direction::Output) => interface
                .outputs
                .push(Port { pad: floating.contains(&number).then_some(Pad::ThreeState), ..port }),
            _ => {
                port.pad = Some(Pad::Inout);
                interface.inputs.push(port.clone());
                interface.outputs.push(port);
            }
        }
    }
    interface
        .inputs
        .extend(interface.outputs.iter().filter(|port| port.pad == Some(Pad::ThreeState)).cloned());
    interface
}
