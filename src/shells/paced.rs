//! What a clocked circuit must do behind the synchronisers and the pacer of a [`Breadboard`].

use std::sync::Arc;

use itertools::Itertools;

use super::breadboard::{Breadboard, Pacing};
use crate::base::Rng;
use crate::logic::bits::{self, width_for};
use crate::logic::{Edges, Graph, Interface, Literal, Simulator, Vectors};
use crate::spec::{Behaviour, Hints, Reference, Spec, Stimulus};
use crate::verify::{THOROUGH, runs_for};

/// The flip-flops that each input passes.
const STAGES: usize = 2;
/// The longest wait for a step that is simulated, in cycles. Longer ones are left to the proof. At the usual rate,
/// every built-in board waits less.
const LONGEST_WAIT: u64 = 1 << 23;
/// A wait is simulated this many cycles at a time, which bounds the memory for the answers.
const CYCLES_AT_A_TIME: usize = 1 << 18;

/// The specification of the pins, if that of the circuit is `inner`.
pub fn spec(inner: &Spec, breadboard: &Breadboard) -> Spec {
    let (Behaviour::Reference(reference), true) = (&inner.behaviour, breadboard.is_synchronised) else {
        return inner.clone();
    };
    let front = front_end(&inner.interface, breadboard);
    let behind = |edges: Edges, core: &Graph| {
        let mut graph = front.sampled(edges);
        let inputs = [&graph.outputs[..], &graph.inputs()[front.inputs().len()..]].concat();
        graph.outputs = graph.instantiate(core, &inputs);
        graph
    };
    let pulsed = reference.pulsed.as_ref().map(|core| {
        let mut graph = behind(Edges::UnlessIdle, core);
        settle_after_edge(&mut graph, &front.sampled(Edges::UnlessIdle), core);
        graph
    });
    let outer = Reference { pulsed, ..Reference::new(behind(Edges::InEveryVector, &reference.graph)) };
    let hints = Runs {
        inner: inner.clone(),
        width: breadboard.interface.input_bits(),
        pacing: breadboard.pacing,
        inverted: breadboard.inverted.clone(),
    };
    Spec::new(breadboard.interface.clone(), Behaviour::Reference(Arc::new(outer))).with_hints(hints)
}

/// The edge itself may release a reset, and the core sees that before the pins next change. `graph` has the registers
/// of `front` and then those of `core`, whose last input keeps its clock low.
fn settle_after_edge(graph: &mut Graph, front: &Graph, core: &Graph) {
    let next = graph.registers.iter().map(|register| register.next).collect_vec();
    let (front_next, core_next) = next.split_at(front.registers.len());
    let released = graph.embed_cone(front, &[graph.inputs(), front_next].concat(), &front.outputs);
    let sinks = graph.embed(core, &[&released[..], &[Literal::TRUE], core_next].concat());
    graph.set_next(front.registers.len(), &sinks[core.outputs.len()..]);
}

/// From the pins to the inputs of a circuit that has the ports `inner`.
fn front_end(inner: &Interface, breadboard: &Breadboard) -> Graph {
    let mut graph = Graph::default();
    let mut inputs = graph.add_inputs(breadboard.interface.input_bits());
    let button = breadboard.pacing.and_then(|pacing| pacing.button);
    if let Some((level, pin)) = button.zip(inputs.last_mut()) {
        *pin = pin.inverted_if(!level);
    }
    // A pad goes straight to its pin.
    let pads = inner.pads();
    for (place, input) in
        inputs.iter_mut().enumerate().filter(|&(place, _)| pads.iter().all(|pad| pad.input != place))
    {
        let pin = input.inverted_if(breadboard.inverted.contains(&place));
        *input = match inner.resets().find(|&(own, reset)| own == place && reset.is_asynchronous) {
            Some((_, reset)) => held(&mut graph, pin.inverted_if(!reset.active)).inverted_if(!reset.active),
            None => delayed(&mut graph, pin),
        };
    }
    let pressed = button.and_then(|_| inputs.pop()).unwrap_or(Literal::FALSE);
    if let Some(pacing) = breadboard.pacing {
        inputs[pacing.place] = step(&mut graph, pacing, inputs[pacing.place], pressed);
    }
    graph.outputs = inputs;
    graph
}

fn delayed(graph: &mut Graph, input: Literal) -> Literal {
    (0..STAGES).fold(input, |input, _| register(graph, 1, |_, _| vec![input])[0])
}

/// A reset synchroniser: its output is 1 as soon as `active` is, and until that has been 0 at an edge for each stage. It starts as if `active` had
/// just been 1, which is hidden for an edge longer than it lasts.
fn held(graph: &mut Graph, active: Literal) -> Literal {
    let output = delayed(graph, Literal::FALSE);
    graph
        .registers
        .iter_mut()
        .rev()
        .take(STAGES)
        .for_each(|stage| (stage.initial, stage.set) = (true, active));
    let has_started =
        (0..=STAGES).fold(Literal::TRUE, |earlier, _| register(graph, 1, |_, _| vec![earlier])[0]);
    graph.and(output, has_started)
}

/// A register that starts at 0, and takes what `next` makes of its value.
fn register(
    graph: &mut Graph,
    width: usize,
    next: impl FnOnce(&mut Graph, &[Literal]) -> Vec<Literal>,
) -> Vec<Literal> {
    let first = graph.registers.len();
    let value = (0..width).map(|_| graph.add_register(false)).collect_vec();
    let next = next(graph, &value);
    graph.set_next(first, &next);
    value
}

/// It counts from 0 to below `period` and round again while `counts` holds, and is 0 otherwise.
fn counter(graph: &mut Graph, period: u64, counts: Literal) -> Vec<Literal> {
    let width = width_for(period as usize);
    register(graph, width, |graph, count| {
        let is_last = graph.holds(count, period - 1);
        let goes_on = graph.and(counts, !is_last);
        let later = graph.add(count, &Literal::number(1, width));
        graph.select(goes_on, &later[..width], &Literal::number(0, width))
    })
}

fn step(graph: &mut Graph, pacing: Pacing, run: Literal, pressed: Literal) -> Literal {
    let running = counter(graph, pacing.period, run);
    let is_due = graph.holds(&running, 0);
    let runs = graph.and(run, is_due);
    if pacing.button.is_none() {
        return runs;
    }
    let looking = counter(graph, pacing.bounce, !Literal::FALSE);
    let looks = graph.holds(&looking, pacing.bounce - 1);
    let held = register(graph, 1, |graph, held| vec![graph.mux(looks, pressed, held[0])])[0];
    let is_new_press = graph.all(&[looks, pressed, !held]);
    graph.or(runs, is_new_press)
}

/// The circuit's own runs, with the step input low between steps so that each is taken.
struct Runs {
    inner: Spec,
    width: usize,
    pacing: Option<Pacing>,
    inverted: Vec<usize>,
}

impl Runs {
    /// The prefix of one of the `runs` whose last step, if it is repeated, changes the outputs most often. `place` is
    /// the bit of the step input.
    fn most_active_prefix(&self, runs: &[Vectors], place: usize) -> Option<Vectors> {
        const LONGEST_START: usize = 200;
        const REPEATS: usize = 4;
        let Behaviour::Reference(reference) = &self.inner.behaviour else { return None };
        let starts = runs.iter().take(REPEATS).flat_map(|run| {
            run.iter()
                .take(LONGEST_START)
                .positions(|given| bits::bit(given, place))
                .map(|last| run.range(0..last + 1))
        });
        starts.max_by_key(|start| {
            let mut simulator = Simulator::new(&reference.graph, true);
            simulator.run(&start.range(0..start.len() - 1));
            let repeated = Vectors::of(start.width(), [start.get(start.len() - 1); REPEATS + 1]);
            simulator.run(&repeated).before_edge.map(|outputs| outputs.iter().dedup().count())
        })
    }
}

impl Hints for Runs {
    fn stimulus(&self, budget: usize, rng: &mut Rng) -> Option<Stimulus> {
        let runs = runs_for(&self.inner, budget / 4, rng)?;
        let Some(Pacing { place, period, bounce, button }) = self.pacing else {
            return Some(Stimulus { batches: runs, reach: None });
        };
        let own = self.inner.interface.input_bits();
        let vector = |given: &[u64], steps: bool, is_pressed: bool| {
            let levels = (0..own)
                .map(|bit| bits::bit(given, bit) != self.inverted.contains(&bit) && (bit != place || steps));
            bits::pack(levels.chain(button.map(|level| level == is_pressed)))
        };
        let spaced = |run: &Vectors| {
            run.iter().flat_map(|given| [true, false].map(|steps| vector(given, steps, false))).collect_vec()
        };
        let mut batches = runs.iter().map(|run| Vectors::of(self.width, spaced(run))).collect_vec();
        // A run ends with a step that is held, first on its pin and then on the button.
        if let Some(run) = self.most_active_prefix(&runs, place).filter(|_| budget >= THOROUGH) {
            let last = run.len() - 1;
            let held = std::iter::repeat_n(
                vector(run.get(last), true, false),
                (period + 1).min(LONGEST_WAIT) as usize,
            );
            let pressed =
                std::iter::repeat_n(vector(run.get(last), false, true), 2 * bounce as usize + STAGES);
            let cycles =
                itertools::chain!(spaced(&run.range(0..last)), held, pressed).chunks(CYCLES_AT_A_TIME);
            batches.extend(cycles.into_iter().map(|batch| Vectors::of(self.width, batch)));
        }
        Some(Stimulus { batches, reach: None })
    }
}
