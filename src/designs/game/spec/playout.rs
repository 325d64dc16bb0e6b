//! Every possible game against a machine. Only the rules say what is legal and how a game has ended.

use std::fmt;

use derive_more::Display;
use indexmap::IndexSet;
use itertools::Itertools;
use num_traits::{CheckedAdd, CheckedDiv, ToPrimitive};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::explore::Misplay;
use crate::base::Result;
use crate::base::text::{counted, grouped};
use crate::designs::game::spec::Strategy;
use crate::designs::game::spec::coding::{Encoding, Signal};
use crate::logic::{Vectors, bits};
use crate::solvers::game::Chance;
use crate::solvers::game::rules::{Move, Outcome, Position, Side, Status};

/// The positions that a machine's own play leads to, nearest first, and the moves between them. The first two
/// are those with which the human and the machine start.
pub struct Playout<'a> {
    strategy: &'a Strategy,
    positions: IndexSet<Position, FxBuildHasher>,
    /// Each node has the outcome, if the game is over there.
    moves: DiGraph<Option<Outcome>, ()>,
    /// For each position, the index of the position from which play first reached it.
    parents: Vec<Option<usize>>,
    /// The positions in which the machine shows no legal move on its turn.
    stalls: Vec<usize>,
}

/// How all games from a position go.
#[derive(Clone, Copy, Default)]
struct Tally {
    games: u64,
    losses: u64,
    stalls: u64,
    /// The chance of winning, against a human who picks at random and with a fair wheel.
    wins: Chance,
}

/// A game from its start.
#[derive(Serialize)]
pub struct Line {
    starter: Side,
    moves: Vec<Move>,
    #[serde(skip)]
    notation: String,
    #[serde(skip)]
    drawing: String,
}

/// How a machine has done in all its games.
#[derive(Serialize)]
pub struct Record {
    #[serde(skip)]
    positions: usize,
    /// `None` if play can go round in circles.
    #[serde(flatten)]
    score: Option<Score>,
    /// The worst that a human can bring about.
    result_human_first: Outcome,
    result_machine_first: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortest_loss: Option<Line>,
    /// Set only if there is no loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    shortest_stall: Option<Line>,
}

#[derive(Serialize)]
struct Score {
    games: u64,
    losses: u64,
    stalls: u64,
    wins_human_first: Odds,
    wins_machine_first: Odds,
}

/// A chance that is written as a fraction, such as `866/945`.
#[derive(Clone, Copy, Display, Serialize)]
#[serde(into = "String")]
pub struct Odds(pub Chance);

impl<'a> Playout<'a> {
    /// Plays all games at once, move by move. `ask` gives the machine's outputs for some inputs.
    pub fn new(strategy: &'a Strategy, mut ask: impl FnMut(&Vectors) -> Result<Vectors>) -> Result<Self> {
        let mut playout = Self {
            strategy,
            positions: IndexSet::default(),
            moves: DiGraph::new(),
            parents: Vec::new(),
            stalls: Vec::new(),
        };
        for starter in Side::BOTH {
            playout.add(strategy.game.opening(starter), None);
        }
        let mut done = 0;
        while done < playout.positions.len() {
            let level = done..playout.positions.len();
            done = level.end;
            let asked = playout.positions[level.clone()]
                .iter()
                .copied()
                .filter(|position| position.to_move == Side::Machine);
            let outputs = ask(&strategy.inputs(asked, false))?;
            let mut outputs = outputs.iter();
            for index in level {
                let position = playout.positions[index];
                let output = if position.to_move == Side::Machine { outputs.next() } else { None };
                let chosen = match (strategy.game.status(position), output) {
                    (Status::Over(outcome), _) => {
                        playout.moves[NodeIndex::new(index)] = Some(outcome);
                        continue;
                    }
                    (Status::Open(legal), None) => legal.into_iter().map(Some).collect(),
                    (Status::Open(_), Some(_)) if strategy.is_opening(position) => {
                        playout.openings(position, &mut ask)?
                    }
                    (Status::Open(_), Some(output)) => vec![playout.shown(position, output)],
                };
                playout.stalls.extend(chosen.contains(&None).then_some(index));
                for next in chosen.into_iter().flatten().unique() {
                    playout.add(next, Some(index));
                }
            }
        }
        Ok(playout)
    }

    fn add(&mut self, position: Position, parent: Option<usize>) {
        let (index, is_new) = self.positions.insert_full(position);
        if is_new {
            self.moves.add_node(None);
            self.parents.push(parent);
        }
        self.moves.extend_with_edges(parent.map(|parent| (parent as u32, index as u32)));
    }

    fn signal(&self, position: Position, output: &[u64]) -> Option<Signal> {
        let coding = self.strategy.coding;
        coding.read(
            bits::to_u128(output) & bits::wide_mask(coding.output_bits()),
            self.strategy.switch(position),
        )
    }

    /// Where the machine's output leads, if it shows a legal move.
    fn shown(&self, position: Position, output: &[u64]) -> Option<Position> {
        let Signal::Move(chosen) = self.signal(position, output)? else { return None };
        self.strategy.game.play(position, chosen)
    }

    /// Where each position of the wheel leads.
    fn openings(
        &self,
        start: Position,
        ask: &mut impl FnMut(&Vectors) -> Result<Vectors>,
    ) -> Result<Vec<Option<Position>>> {
        let outputs = ask(&self.strategy.inputs([start], true))?;
        Ok(match self.strategy.coding.encoding {
            Encoding::Lamps(wheel) => {
                wheel.values().map(|value| self.shown(start, outputs.get(value as usize))).collect()
            }
            Encoding::Code | Encoding::Byte if self.signal(start, outputs.get(0)) != Some(Signal::Wheel) => {
                vec![self.shown(start, outputs.get(0))]
            }
            _ => self.strategy.openings().into_iter().map(Some).collect(),
        })
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> + Clone {
        self.positions.iter().copied()
    }

    /// Where the moves that are played in the position with this `index` lead.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = Position> {
        self.moves.neighbors(NodeIndex::new(index)).map(|next| self.positions[next.index()])
    }

    pub fn index_of(&self, position: Position) -> Option<usize> {
        self.positions.get_index_of(&position)
    }

    /// How many games there are, unless play can go round in circles.
    pub fn games(&self) -> Option<u64> {
        self.tallies().map(|[first, second]| first.games.saturating_add(second.games))
    }

    /// The positions of a shortest game that leads to the one with this `index`.
    pub fn path_to(&self, index: usize) -> Vec<Position> {
        let indices = std::iter::successors(Some(index), |&index| self.parents[index]).collect_vec();
        indices.into_iter().rev().map(|index| self.positions[index]).collect()
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents[index]
    }

    /// One game, for a waveform to show: the human starts and always makes the last of their moves.
    pub fn sample_game(&self) -> Vec<Position> {
        const LONGEST: usize = 30;
        let line = std::iter::successors(Some(NodeIndex::new(0)), |&node| self.moves.neighbors(node).next());
        line.take(LONGEST).map(|node| self.positions[node.index()]).collect()
    }

    /// For each position, the worst outcome that the human can bring about. Endless play is a draw, and a
    /// machine that does not move has lost.
    pub(super) fn results(&self) -> Vec<Outcome> {
        let mut results = vec![Outcome::Draw; self.positions.len()];
        let ends = |outcome| self.moves.node_indices().filter(move |&node| self.moves[node] == Some(outcome));
        let mut lost =
            ends(Outcome::Loss).chain(self.stalls.iter().copied().map(NodeIndex::new)).collect_vec();
        while let Some(node) = lost.pop() {
            if std::mem::replace(&mut results[node.index()], Outcome::Loss) != Outcome::Loss {
                lost.extend(self.moves.neighbors_directed(node, petgraph::Incoming));
            }
        }
        // A position is won once all its moves are known to be.
        let mut open_moves =
            self.moves.node_indices().map(|node| self.moves.neighbors(node).count()).collect_vec();
        let mut won = ends(Outcome::Win).collect_vec();
        while let Some(node) = won.pop() {
            results[node.index()] = Outcome::Win;
            for earlier in self.moves.neighbors_directed(node, petgraph::Incoming) {
                open_moves[earlier.index()] -= 1;
                won.extend(
                    (open_moves[earlier.index()] == 0 && results[earlier.index()] != Outcome::Loss)
                        .then_some(earlier),
                );
            }
        }
        results
    }

    /// By starter; `None` if play can go round in circles, or the fractions grow too large.
    fn tallies(&self) -> Option<[Tally; 2]> {
        let mut tallies = vec![Tally::default(); self.positions.len()];
        for &index in &self.stalls {
            tallies[index] = Tally { games: 1, stalls: 1, ..Tally::default() };
        }
        for node in petgraph::algo::toposort(&self.moves, None).ok()?.into_iter().rev() {
            let mut tally = tallies[node.index()];
            let mut choices = u128::from(tally.stalls);
            for next in self.moves.neighbors(node).map(|next| tallies[next.index()]) {
                tally.games = tally.games.saturating_add(next.games);
                tally.losses = tally.losses.saturating_add(next.losses);
                tally.stalls = tally.stalls.saturating_add(next.stalls);
                tally.wins = tally.wins.checked_add(&next.wins)?;
                choices += 1;
            }
            tallies[node.index()] = match self.moves[node] {
                Some(end) => Tally {
                    games: 1,
                    losses: (end == Outcome::Loss).into(),
                    stalls: 0,
                    wins: u128::from(end == Outcome::Win).into(),
                },
                None if choices == 1 => tally,
                None => Tally { wins: tally.wins.checked_div(&choices.into())?, ..tally },
            };
        }
        Some([tallies[0], tallies[1]])
    }

    /// Fails if the machine does worse from any position than the position is worth.
    pub fn check_results(&self) -> Result<()> {
        let strategy = self.strategy;
        let results = self.results();
        for (index, (position, &reached)) in self.positions().zip(&results).enumerate() {
            let value = strategy.worth(position).outcome;
            if reached < value {
                let board = strategy.game.spell(position.board);
                let mut later = Dfs::new(&self.moves, NodeIndex::new(index)).iter(&self.moves);
                let circles =
                    reached == Outcome::Draw && later.all(|node| self.moves[node] != Some(Outcome::Draw));
                return Err(if circles {
                    Misplay::Circles { board }
                } else {
                    Misplay::BelowValue { board, reached, value }
                }
                .into());
            }
        }
        let Some(tallies) = self.tallies().filter(|_| strategy.policy.uses_chance()) else {
            return Ok(());
        };
        // A wheel may have fewer positions than there are openings.
        let openings = self.successors(1).map(|opening| strategy.worth(opening).chance).collect_vec();
        let machine_first = openings.iter().sum::<Chance>() / openings.len().max(1) as u128;
        let best = [strategy.worth(self.positions[0]).chance, machine_first];
        for (starter, tally, best) in itertools::izip!(Side::BOTH, tallies, best) {
            if tally.wins < best {
                return Err(Misplay::WinRate { starter: starter.name(), reached: tally.wins, best }.into());
            }
        }
        Ok(())
    }

    pub fn record(&self) -> Record {
        let results = self.results();
        let first_loss = self.moves.node_weights().position(|&outcome| outcome == Some(Outcome::Loss));
        let score = self.tallies().map(|[human_first, machine_first]| Score {
            games: human_first.games.saturating_add(machine_first.games),
            losses: human_first.losses.saturating_add(machine_first.losses),
            stalls: human_first.stalls.saturating_add(machine_first.stalls),
            wins_human_first: Odds(human_first.wins),
            wins_machine_first: Odds(machine_first.wins),
        });
        Record {
            positions: self.positions.len(),
            score,
            result_human_first: results[0],
            result_machine_first: results[1],
            shortest_loss: first_loss.map(|index| self.line_to(index)),
            shortest_stall: self
                .stalls
                .first()
                .filter(|_| first_loss.is_none())
                .map(|&index| self.line_to(index)),
        }
    }

    fn line_to(&self, index: usize) -> Line {
        let path = self.path_to(index);
        let moves = self.strategy.game.moves_along(&path);
        Line {
            starter: path[0].to_move,
            notation: Line::notation(&moves),
            moves: moves.into_iter().map(|(_, chosen)| chosen).collect(),
            drawing: self.strategy.game.draw(self.positions[index].board),
        }
    }
}

impl Line {
    /// `X1 O5 X9`.
    pub fn notation(moves: &[(Side, Move)]) -> String {
        moves.iter().map(|(side, chosen)| format!("{}{chosen}", side.mark())).join(" ")
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.score {
            Some(score) => score.fmt(out)?,
            None => writeln!(out, "Every line of play, through {} positions.", grouped(self.positions))?,
        }
        let results = [self.result_machine_first, self.result_human_first];
        if results != [Outcome::Draw; 2] || self.score.is_none() {
            let [first, second] = results.map(|result| match result {
                Outcome::Win => "always wins",
                Outcome::Draw => "never loses",
                Outcome::Loss => "can be beaten",
            });
            writeln!(out, "The machine {first} when it starts, and {second} when the human does.")?;
        }
        for (what, line) in
            [("that beats it", &self.shortest_loss), ("in which it makes no move", &self.shortest_stall)]
        {
            if let Some(Line { starter, notation, drawing, .. }) = line {
                writeln!(out, "The shortest game {what}, {} first: {notation}\n{drawing}", starter.name())?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ending = match (self.losses, self.stalls) {
            (0, 0) => ", unbeaten".into(),
            (_, 0) => String::new(),
            (_, stalls) => format!(", {} with no move made", grouped(stalls)),
        };
        let games = counted(self.games, ["game", "games"]);
        writeln!(out, "Every possible game: {games}, {}{ending}.", counted(self.losses, ["loss", "losses"]))?;
        for (starter, wins) in Side::BOTH.into_iter().zip([self.wins_human_first, self.wins_machine_first]) {
            writeln!(
                out,
                "Wins against random play, {} first: {wins} ({}).",
                starter.name(),
                wins.percent()
            )?;
        }
        Ok(())
    }
}

impl Odds {
    pub fn percent(self) -> String {
        // Only a certainty is rounded to 100.
        let most = if self.0 < Chance::ONE { 99.99 } else { 100.0 };
        format!("{:.2} %", f64::min(most, 100.0 * self.0.to_f64().unwrap_or(0.0)))
    }
}

impl From<Odds> for String {
    fn from(odds: Odds) -> Self {
        odds.to_string()
    }
}
