//! What a player may answer, by the game's rules alone. The circuit goes by the automaton instead.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Player, monitor};
use crate::base::Rng;
use crate::logic::{Graph, Interface, Literal, Port, Vectors, bits};
use crate::solvers::cellular::Row;
use crate::solvers::larsson::{Bounds, Move, Outcomes, Position};
use crate::spec::{Answer, Answers, Behaviour, Hints, Relation, Spec, Stimulus};

/// With more positions than this for a colouring, a sample is taken, so that there is time for many colourings.
const SAMPLED_POSITIONS: usize = 1 << 13;
/// Solved colourings are kept until they have about this many positions in all.
const MOST_KEPT: usize = 1 << 25;

pub fn spec(player: Player, interface: &Interface) -> Spec {
    let moves = Arc::new(WinningMoves { player, interface: interface.clone(), solved: Mutex::default() });
    Spec { interface: interface.clone(), behaviour: Behaviour::Relation(moves.clone()), hints: moves }
}

/// The inputs are the colouring unless that is fixed, then x, y and the size. The outputs are whether the
/// player wins, the numbers of the move, and the fault.
struct WinningMoves {
    player: Player,
    interface: Interface,
    /// By colouring.
    solved: Mutex<FxHashMap<u128, Arc<Outcomes>>>,
}

impl WinningMoves {
    fn colour_bits(&self) -> usize {
        if self.player.line.is_some() { 0 } else { self.player.most_x }
    }

    fn position_ports(&self) -> &[Port] {
        &self.interface.inputs[self.interface.inputs.len() - 3..]
    }

    fn position_bits(&self) -> usize {
        self.interface.input_bits() - self.colour_bits()
    }

    fn is_within(&self, position: Position) -> bool {
        let Player { variant, most_x, most_y, .. } = &self.player;
        position.x <= *most_x as i64
            && position.y <= *most_y as i64
            && (variant.kind.least_size()..=*most_y as i64).contains(&position.size)
    }

    /// The position that the inputs after the colouring spell.
    fn position(&self, number: u64) -> Position {
        let numbers = Port::places(self.position_ports())
            .map(|(port, low)| bits::field(&[number], low, port.width) as i64);
        numbers.collect_array().unwrap_or_default().into()
    }

    /// `colours` has those of x = 1 and up, unless the colouring is fixed.
    fn outcomes(&self, graph: &mut Graph, colours: &[Literal]) -> Outcomes {
        let Player { variant, line, most_x, most_y } = &self.player;
        let bounds = Bounds { most_x: *most_x as i64, most_y: *most_y as i64 };
        Outcomes::new(*variant, bounds, graph, &|x| match line {
            Some(line) => Literal::constant(line.cell(x)),
            None => usize::try_from(x - 1)
                .ok()
                .and_then(|index| colours.get(index).copied())
                .unwrap_or(Literal::FALSE),
        })
    }

    fn solve(&self, colouring: u128) -> Arc<Outcomes> {
        let mut solved = self.solved.lock().unwrap_or_else(PoisonError::into_inner);
        if solved.len() << self.position_bits() > MOST_KEPT {
            solved.clear();
        }
        let outcomes = solved.entry(colouring).or_insert_with(|| {
            Arc::new(self.outcomes(&mut Graph::default(), &Literal::number(colouring, self.colour_bits())))
        });
        Arc::clone(outcomes)
    }

    /// The outputs that claim a win by a move. A negative x is in two's complement.
    fn winning_output(&self, chosen: Move) -> u64 {
        let values = [1].into_iter().chain(chosen.numbers()).map(|number| number as u64).chain([0]);
        Port::join(&self.interface.outputs, &values.collect_vec())[0]
    }

    fn fault_output(&self) -> u64 {
        1 << (self.interface.output_bits() - 1)
    }
}

impl Relation for WinningMoves {
    fn allowed(&self, inputs: &Vectors) -> Answers {
        let width = self.interface.output_bits();
        let mut answers = Answers::default();
        let mut outputs = Vec::new();
        for input in inputs.iter() {
            let position = self.position(bits::field(input, self.colour_bits(), self.position_bits()));
            if self.is_within(position) {
                let outcomes = self.solve(bits::to_u128(input) & !(u128::MAX << self.colour_bits()));
                outputs.extend(outcomes.winning_moves(position).map(|chosen| self.winning_output(chosen)));
                outputs.extend(outputs.is_empty().then_some(0));
            } else {
                outputs.push(self.fault_output());
            }
            answers.push(outputs.drain(..).map(|output| Answer::exactly(output.into(), width)));
        }
        answers
    }

    fn monitor(&self) -> Option<Graph> {
        let mut graph = Graph::default();
        let colours = graph.add_inputs(self.colour_bits());
        let outcomes = self.outcomes(&mut graph, &colours);
        Some(monitor::finish(graph, &self.player, &outcomes, self.position_ports(), &self.interface.outputs))
    }
}

impl Hints for WinningMoves {
    /// Many positions for each of a few colourings, since each colouring must be solved.
    fn stimulus(&self, budget: usize, rng: &mut Rng) -> Option<Stimulus> {
        let positions = 1usize << self.position_bits();
        let asked = positions.min(SAMPLED_POSITIONS).min(budget / 4);
        let colourings = (budget / positions).clamp(8, 512).min(budget / asked);
        let batches = (0..colourings).map(|index| {
            // Long runs of black make the interesting P positions, so two colourings in three have more black.
            let colours: Row = (0..self.colour_bits()).map(|_| rng.u8(..2 << (index % 3)) != 0).collect();
            let numbers = (0..asked as u64)
                .map(|number| if asked == positions { number } else { rng.u64(..positions as u64) });
            let inputs = numbers.map(|number| {
                bits::join([(colours.words(), self.colour_bits()), (&[number], self.position_bits())])
            });
            Vectors::of(self.interface.input_bits(), inputs)
        });
        Some(Stimulus { batches: batches.collect(), reach: None })
    }
}
