//! Trials of any circuit: levels on the input header, and for a clocked one a press of the button after each.

use indexmap::IndexMap;
use itertools::Itertools;

use super::panel::Step;
use crate::electronics::Board;
use crate::electronics::panels::Control;
use crate::logic::{Graph, Port, Vectors, bits};
use crate::spec::{Behaviour, Pattern, Reference, Spec};

/// How many inputs are tried in each state.
const CHOICES: usize = 256;
/// How many transitions are searched for each new trial.
const MOST_TRANSITIONS: usize = 1 << 17;
const MOST_STEPS: usize = 200;
const MOST_STEPS_HOME: usize = 32;

/// One input with what follows from it.
#[derive(Clone)]
struct Transition {
    input: Vec<u64>,
    next: Vec<u64>,
    /// Which LEDs light.
    shown: Pattern,
}

struct Search<'a> {
    /// The reference model, which says of each output whether it is known.
    model: &'a Reference,
    choices: Vectors,
    /// The place of each reset, and the level at which it acts.
    resets: Vec<(usize, bool)>,
    may_reset: bool,
    /// The outputs whose LEDs light at 0.
    active_low: Vec<u64>,
    /// The inputs that have been raised while an LED was lit, and the LEDs that have been lit.
    raised: Vec<u64>,
    lit: Vec<u64>,
}

pub fn steps(spec: &Spec, graph: &Graph, board: &Board) -> Vec<Step> {
    let own = Reference::exact(graph.clone());
    let model = match &spec.behaviour {
        Behaviour::Reference(reference) if spec.interface.is_clocked() => reference,
        _ => &own,
    };
    let width = spec.interface.input_bits();
    let count = if spec.interface.is_clocked() { CHOICES } else { MOST_TRANSITIONS / 2 };
    let choices = if width <= count.ilog2() as usize {
        Vectors::from_numbers(width, 0..1 << width)
    } else {
        Vectors::random(width, count, &mut crate::base::Rng::with_seed(110))
    };
    let mut search = Search {
        model,
        resets: spec.interface.resets().map(|(place, reset)| (place, reset.active)).collect(),
        may_reset: false,
        active_low: bits::pack(
            board.panel.lamps.iter().take(model.output_bits()).map(|lamp| lamp.is_active_low),
        ),
        raised: vec![0; choices.stride()],
        lit: vec![0; model.output_bits().div_ceil(64)],
        choices,
    };
    let start = bits::pack(model.graph.registers.iter().map(|register| register.initial));
    let mut run = Vec::new();
    // A reset would cut a machine's round short, so it is tried last, from a state in which it shows.
    search.explore(&start, &mut run);
    if !search.resets.is_empty() {
        if run.last().is_some_and(|last| last.next == start) {
            run.extend(search.path(&start, |next| next.next != start).into_iter().flatten());
        }
        search.may_reset = true;
        search.explore(&start, &mut run);
    }
    run.iter().map(|transition| step(spec, board, transition)).collect()
}

impl Search<'_> {
    /// Lengthens a run until it has used all the inputs and LEDs that it can, and then follows a machine that goes round
    /// until it is back at its start.
    fn explore(&mut self, start: &[u64], run: &mut Vec<Transition>) {
        let state = |run: &[Transition]| run.last().map_or(start, |last| &last.next).to_vec();
        while let Some(path) = self
            .path(&state(run), |next| self.gain(next) > 0)
            .filter(|path| run.len() + path.len() <= MOST_STEPS)
        {
            path.iter().for_each(|transition| self.note(transition));
            run.extend(path);
        }
        if state(run) != start && !self.may_reset {
            let home = self.path(&state(run), |next| next.next == start);
            run.extend(home.filter(|path| path.len() <= MOST_STEPS_HOME).into_iter().flatten());
        }
    }

    fn transitions(&self, state: &[u64]) -> Vec<Transition> {
        let graph = &self.model.graph;
        let [input_bits, state_bits] = [graph.inputs().len(), graph.registers.len()];
        let sources = |input: &[u64], state: &[u64]| bits::join([(input, input_bits), (state, state_bits)]);
        let before = graph.evaluate(&Vectors::of(
            input_bits + state_bits,
            self.choices.iter().map(|input| sources(input, state)),
        ));
        let next =
            before.iter().map(|sinks| bits::slice(sinks, graph.outputs.len(), state_bits)).collect_vec();
        let after = graph.evaluate(&Vectors::of(
            input_bits + state_bits,
            self.choices.iter().zip(&next).map(|(input, next)| sources(input, next)),
        ));
        let all = itertools::izip!(self.choices.iter(), next, after.iter());
        all.map(|(input, next, sinks)| Transition { input: input.into(), next, shown: self.lamps(sinks) })
            .collect()
    }

    fn lamps(&self, sinks: &[u64]) -> Pattern {
        let mut shown = self.model.pattern(sinks);
        for (value, care, active_low) in itertools::izip!(&mut shown.value, &shown.care, &self.active_low) {
            *value ^= care & active_low;
        }
        shown
    }

    fn is_reset(&self, input: &[u64]) -> bool {
        self.resets.iter().any(|&(place, level)| bits::bit(input, place) == level)
    }

    /// The inputs that are high and can have an effect. While a reset acts, only resets can.
    fn heeded(&self, input: &[u64]) -> Vec<u64> {
        let is_reset = self.is_reset(input);
        let is_heeded = |place: usize| !is_reset || self.resets.iter().any(|reset| reset.0 == place);
        bits::pack((0..self.choices.width()).map(|place| bits::bit(input, place) && is_heeded(place)))
    }

    /// How many inputs and LEDs a transition would be the first to use. One that lights nothing shows nothing.
    fn gain(&self, Transition { input, shown, .. }: &Transition) -> u32 {
        let fresh = |now: &[u64], before: &[u64]| {
            now.iter().zip(before).map(|(now, before)| (now & !before).count_ones()).sum::<u32>()
        };
        if shown.value.iter().all(|&word| word == 0) {
            0
        } else {
            fresh(&self.heeded(input), &self.raised) + fresh(&shown.value, &self.lit)
        }
    }

    fn note(&mut self, transition: &Transition) {
        if self.gain(transition) > 0 {
            let heeded = self.heeded(&transition.input);
            self.raised.iter_mut().zip(&heeded).for_each(|(all, word)| *all |= word);
            self.lit.iter_mut().zip(&transition.shown.value).for_each(|(all, word)| *all |= word);
        }
    }

    /// The shortest run from a state to a transition that `is_goal`. It raises as few inputs as it can.
    fn path(&self, start: &[u64], is_goal: impl Fn(&Transition) -> bool) -> Option<Vec<Transition>> {
        let mut paths: IndexMap<Vec<u64>, Vec<Transition>> = IndexMap::from([(start.to_vec(), Vec::new())]);
        for index in 0..MOST_TRANSITIONS / self.choices.len().max(CHOICES) {
            let (state, path) = paths.get_index(index)?;
            let path = path.clone();
            let mut transitions = self.transitions(state);
            transitions.retain(|next| self.may_reset || !self.is_reset(&next.input));
            transitions.sort_by_cached_key(|next| {
                (next.input.iter().map(|word| word.count_ones()).sum::<u32>(), u32::MAX - self.gain(next))
            });
            for transition in transitions {
                if is_goal(&transition) {
                    return Some([path, vec![transition]].concat());
                }
                paths.entry(transition.next.clone()).or_insert_with(|| [&path[..], &[transition]].concat());
            }
        }
        None
    }
}

fn step(spec: &Spec, board: &Board, Transition { input, shown, .. }: &Transition) -> Step {
    let inputs = Port::labels(&spec.interface.inputs).into_iter().enumerate();
    let high = inputs.filter(|&(place, _)| bits::bit(input, place)).map(|(_, label)| label).collect_vec();
    let mut set =
        if high.is_empty() { "All low".into() } else { format!("{} high, the rest low", high.join(", ")) };
    if spec.interface.has_pads() {
        set += ",\neach bus pin through 1k";
    }
    if board.panel.lamps.iter().any(|lamp| lamp.is_active_low) {
        set += ",\nan open-drain pin open or on GND";
    }
    match board.panel.controls.first().filter(|_| spec.interface.is_clocked()) {
        Some(Control::Switch(button)) => set += &format!(",\nthen step with {button}"),
        Some(_) => set += ",\nthen one clock pulse",
        None => {}
    }
    let outputs = Port::labels(&spec.interface.outputs);
    let name = |lamp: usize| {
        board
            .panel
            .lamps
            .get(lamp)
            .map_or(outputs[lamp].clone(), |own| format!("{} ({})", own.led, outputs[lamp]))
    };
    let names = |lamps: &[usize]| lamps.iter().copied().map(name).join(", ");
    let lamps = (0..outputs.len()).filter(|&lamp| bits::bit(&shown.value, lamp)).collect_vec();
    let unknown = (0..outputs.len()).filter(|&lamp| !bits::bit(&shown.care, lamp)).collect_vec();
    let mut lit = if lamps.is_empty() { "none".into() } else { names(&lamps) };
    if !unknown.is_empty() {
        lit += &format!("; either way: {}", names(&unknown));
    }
    Step { set, lit, raised: high.iter().filter_map(|label| board.net_of_signal(label)).collect(), lamps }
}
