//! The rules of both games as a circuit that watches a player, for a prover.

use itertools::Itertools;

use super::Player;
use crate::logic::{Graph, Literal, Port, bits};
use crate::solvers::larsson::{Kind, Outcomes, Position};

/// No sum or product here comes near 2^WIDTH.
const WIDTH: usize = 12;

type Bus = Vec<Literal>;

struct Monitor<'a> {
    graph: Graph,
    player: &'a Player,
    outcomes: &'a Outcomes,
}

/// Completes the graph in which the `outcomes` were worked out. It gains inputs for a position and an answer, and one
/// output that says whether the answer is right.
pub fn finish(
    mut graph: Graph,
    player: &Player,
    outcomes: &Outcomes,
    position: &[Port],
    answer: &[Port],
) -> Graph {
    let position = position.iter().map(|port| graph.add_inputs(port.width)).collect_vec();
    let answer = answer.iter().map(|port| graph.add_inputs(port.width)).collect_vec();
    let mut monitor = Monitor { graph, player, outcomes };
    let is_within = monitor.is_within(&position);
    let is_p = monitor.look_up(&position, false, |position| position.y == 0);
    let chosen = &answer[1..answer.len() - 1];
    let does_win = match player.variant.kind {
        Kind::Takeaway => monitor.taking_wins(&position, chosen),
        Kind::Triangle => monitor.placing_wins(&position, chosen),
    };
    let mut graph = monitor.graph;
    let [claims_win, fault] = [answer[0][0], answer[answer.len() - 1][0]];
    let is_silent = graph.holds(&answer[..answer.len() - 1].concat(), 0);
    let is_winning = graph.and(claims_win, does_win);
    let must_be_silent = graph.or(!is_within, is_p);
    let is_answered = graph.mux(must_be_silent, is_silent, is_winning);
    let fault_is_right = graph.xor(fault, is_within);
    graph.outputs = vec![graph.and(is_answered, fault_is_right)];
    graph
}

fn wide(bus: &[Literal]) -> Bus {
    bus.iter().copied().pad_using(WIDTH, |_| Literal::FALSE).collect()
}

fn number(value: i64) -> Bus {
    Literal::number(value as u128, WIDTH)
}

impl Monitor<'_> {
    /// Whether the sum of the buses in `a` is at most that of those in `b`.
    fn at_most(&mut self, a: &[&Bus], b: &[&Bus]) -> Literal {
        let [a, b] =
            [a, b].map(|terms| terms.iter().fold(number(0), |sum, term| self.graph.add(&sum, &wide(term))));
        !self.graph.less(&b, &a)
    }

    fn is_within(&mut self, position: &[Bus]) -> Literal {
        let Player { variant, most_x, most_y, .. } = *self.player;
        let mut bounds = vec![self.at_most(&[&number(variant.kind.least_size())], &[&position[2]])];
        for (bus, most) in position.iter().zip([most_x, most_y, most_y]) {
            bounds.push(self.at_most(&[bus], &[&number(most as i64)]));
        }
        self.graph.all(&bounds)
    }

    /// Whether the position on the three buses is `certain`, or else whether a move that arrives there wins. If
    /// `signed`, x is in two's complement.
    fn look_up(&mut self, position: &[Bus], signed: bool, certain: fn(Position) -> bool) -> Literal {
        let [x_bits, y_bits, size_bits] = [0, 1, 2].map(|bus| position[bus].len());
        let most = self.player.most_y as i64;
        let outcomes = self.outcomes;
        self.graph.pick(&[&position[2][..], &position[0], &position[1]].concat(), &|address| {
            let [size, x, y] = [(0, size_bits), (size_bits, x_bits), (size_bits + x_bits, y_bits)]
                .map(|(low, width)| bits::field(&[address], low, width) as i64);
            let x = if signed && x >> (x_bits - 1) == 1 { x - (1 << x_bits) } else { x };
            let position = Position { x, y, size };
            let is_known = y <= most
                && size <= most
                && (outcomes.columns(y).first..=outcomes.columns(y).last).contains(&x);
            if is_known && !certain(position) { outcomes.wins(position) } else { Literal::constant(is_known) }
        })
    }

    fn taking_wins(&mut self, position: &[Bus], chosen: &[Bus]) -> Literal {
        let [x, y, previous] = [&position[0], &position[1], &position[2]];
        let [tokens, matches] = [&chosen[0], &chosen[1]];
        let ahead = number(self.player.variant.ahead());
        let behind = number(self.player.variant.behind());
        let slope = self.graph.multiply(&wide(matches), &ahead);
        let takes_all = self.graph.equal(tokens, x);
        let takes_enough = self.at_most(&[&slope], &[tokens, &ahead]);
        let next = [self.graph.subtract(x, tokens), self.graph.subtract(y, matches), matches.clone()];
        let conditions = [
            self.graph.any(matches),
            self.at_most(&[matches], &[y]),
            self.at_most(&[tokens], &[x]),
            self.at_most(&[tokens], &[&slope, previous, &behind]),
            self.graph.or(takes_all, takes_enough),
            self.look_up(&next, false, |_| false),
        ];
        self.graph.all(&conditions)
    }

    fn placing_wins(&mut self, position: &[Bus], chosen: &[Bus]) -> Literal {
        let [x, y, h] = [&position[0], &position[1], &position[2]];
        let variant = self.player.variant;
        // With its sign bit inverted, the new x is counted from a place `bias` further left.
        let mut apex = chosen[0].clone();
        let sign = apex.len() - 1;
        apex[sign] = !apex[sign];
        let bias = number(1 << sign);
        let top = [&chosen[1], &chosen[2], &number(1)];
        let conditions = [
            self.at_most(&top, &[y]),
            self.at_most(&[y], &top),
            self.at_most(&[x, &bias], &[&apex, h, &number(variant.behind() + 1)]),
            self.at_most(&[&apex], &[x, &bias, &number(variant.ahead())]),
            self.look_up(chosen, true, |_| false),
        ];
        self.graph.all(&conditions)
    }
}
