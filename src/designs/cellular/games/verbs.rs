//! Solving, mapping and playing the games.

use std::path::Path;

use itertools::Itertools;

use super::rules::{Game, Kind, Move, Position};
use crate::designs::cellular::diagram::{self, drawn};
use crate::designs::cellular::row::Row;
use crate::designs::cellular::rule::Rule;
use crate::designs::cellular::world::{Span, World};
use crate::designs::cellular::{FARTHEST, WIDEST_ROW};
use crate::error::{Result, bad, require};
use crate::tools::text::excerpt;
use crate::tools::{Dialogue, Report, grouped, progress};

/// The largest mp or h. There can be as many winning moves.
const WIDEST_WINDOW: i64 = 1_000_000;
/// The most matches or rows of a game that is played out.
const LONGEST_GAME: i64 = 5_000;

impl Game {
    fn admit(&self, position: Position, most_rows: i64) -> Result<()> {
        let far = FARTHEST as i64;
        let ranges = match self.kind {
            Kind::Takeaway => [
                ("the tokens", 0, far * 64),
                ("the matches", 0, most_rows),
                ("the matches taken last", 1, WIDEST_WINDOW),
            ],
            Kind::Triangle => [("x", -far * 64, far * 64), ("y", 0, most_rows), ("h", 0, WIDEST_WINDOW)],
        };
        for (value, (name, least, most)) in position.into_iter().zip(ranges) {
            require!(
                (least..=most).contains(&value),
                "{name} must be from {least} to {}, not {value}",
                grouped(most)
            );
        }
        Ok(())
    }

    fn numbers(&self, moves: &[Move]) -> Vec<Vec<i64>> {
        moves.iter().map(|chosen| chosen[..self.kind.move_fields()].into()).collect()
    }

    pub fn solve(&self, position: Position) -> Result<Report> {
        self.admit(position, FARTHEST as i64)?;
        let (moves, mut report) = (self.winning_moves(position)?, Report::default());
        let listed = moves.iter().map(|&chosen| self.show(chosen)).join(" ");
        report.say(match self.kind {
            _ if moves.is_empty() => format!("{} is P: the player to move loses.", place(position)),
            Kind::Takeaway => format!(
                "{} is N: the player to move wins, by taking (tokens,matches) {listed}",
                place(position)
            ),
            Kind::Triangle => {
                format!("{} is N: the player to move wins, by placing (x,y,h) {listed}", place(position))
            }
        });
        report.set("outcome", outcome(&moves)).set("winning_moves", self.numbers(&moves));
        Ok(report)
    }

    /// A winning move if there is one, else the move that draws the game out most.
    fn best(&self, position: Position, winning: &[Move]) -> Option<Move> {
        winning.first().copied().or_else(|| self.moves(position).next().map(|(chosen, _)| chosen))
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        let words =
            text.split(|c: char| c.is_whitespace() || "(),;[]".contains(c)).filter(|word| !word.is_empty());
        let number = |word: &str| word.parse::<i64>().ok().filter(|number| number.unsigned_abs() < 1 << 60);
        let (numbers, fields) = (words.map(number).collect::<Option<Vec<_>>>(), self.kind.move_fields());
        let example = ["tokens,matches such as 2,1", "x,y,h such as 5,2,0"][self.kind as usize];
        let numbers = numbers
            .filter(|numbers| numbers.len() % fields == 0)
            .ok_or_else(|| bad!("cannot read {}: a move is {example}", excerpt(text)))?;
        Ok(numbers
            .chunks(fields)
            .map(|chosen| std::array::from_fn(|at| chosen.get(at).copied().unwrap_or(0)))
            .collect())
    }

    /// An optimal path to the end of the game, or the verdict on a given path.
    pub fn path(&self, mut position: Position, given: Option<&str>) -> Result<Report> {
        self.admit(position, if given.is_some() { FARTHEST as i64 } else { LONGEST_GAME })?;
        let given = given.map(|text| self.parse_moves(text)).transpose()?;
        let (mut report, mut moves, mut outcomes, bar) =
            (Report::default(), Vec::new(), Vec::new(), progress("solving", None));
        let flaw = loop {
            self.admit(position, FARTHEST as i64)?;
            let winning = self.winning_moves(position)?;
            let chosen = given
                .as_ref()
                .map_or_else(|| self.best(position, &winning), |given| given.get(moves.len()).copied());
            let taken = chosen.map(|chosen| format!(", then {}", self.show(chosen))).unwrap_or_default();
            report.say(format!("{} {}{taken}", place(position), outcome(&winning)));
            outcomes.push(outcome(&winning));
            let Some(chosen) = chosen else { break None };
            moves.push(chosen);
            position = match self.play(position, chosen) {
                Err(why) => break Some(format!("move {} is illegal: {why}", moves.len())),
                Ok(_) if !winning.is_empty() && !winning.contains(&chosen) => {
                    break Some(format!(
                        "move {} throws the win away; {} keeps it",
                        moves.len(),
                        self.show(winning[0])
                    ));
                }
                Ok(next) => next,
            };
            bar.tick();
        };
        report.say(
            flaw.as_ref()
                .map_or("The path is optimal.".into(), |flaw| format!("The path is not optimal: {flaw}.")),
        );
        report
            .set("passed", flaw.is_none())
            .set("failure", flaw)
            .set("moves", self.numbers(&moves))
            .set("outcomes", outcomes);
        Ok(report)
    }

    /// The automaton's rows, and beside each the positions of that row that are P. `last` is mp or h.
    pub fn map(&self, span: Span, steps: u64, last: i64, file: Option<&Path>) -> Result<Report> {
        self.admit([0, 0, last], 0)?;
        require!(span.1 - span.0 < WIDEST_ROW as i64 / 4, "the window is too wide to draw");
        let (rule, (ahead, _)) = (Rule::Larsson(self.larsson), self.parameters());
        let (before, after) = self.window([0, 0, last]);
        let wide = diagram::rows(
            rule,
            World::Infinite(self.start()),
            steps,
            (span.0 + before, span.1 + after),
            false,
        )?;
        let width = (span.1 - span.0 + 1) as usize;
        let rows = wide.iter().map(|row| Row::gather(-before, width, |at| row.word_at(at))).collect_vec();
        let lost = |y: usize| -> Row {
            let exists =
                |at: usize| self.kind == Kind::Triangle || span.0 + at as i64 + ahead * y as i64 >= 0;
            let Some(above) = y.checked_sub(1).map(|y| &wide[y]) else {
                return (0..width).map(exists).collect();
            };
            let ones = above.cells().scan(0, |run, alive| {
                *run = if alive { *run + 1 } else { 0 };
                Some(*run)
            });
            ones.skip((after - before) as usize)
                .enumerate()
                .map(|(at, run)| run > after - before && exists(at))
                .collect()
        };
        let lost = (0..rows.len()).map(lost).collect_vec();
        let mut report = Report::default();
        let position = if self.kind == Kind::Takeaway {
            format!("(x{}, y, {last})", if ahead == 0 { String::new() } else { format!("+{ahead}y") })
        } else {
            format!("(x, y, {last})")
        };
        report.say(format!(
            "Left: {rule}, x = {}..{}, y = 0..{steps}. Right: where {position} is P.",
            span.0, span.1
        ));
        if let Some(path) = file {
            let beside =
                |(row, lost): (&Row, &Row)| row.cells().chain([false; 4]).chain(lost.cells()).collect();
            report.append(diagram::save(path, rule, &rows.iter().zip(&lost).map(beside).collect_vec())?);
        } else {
            rows.iter().zip(&lost).for_each(|(row, lost)| {
                _ = report.say(format!("{}   {}", drawn(row), drawn(lost).replace('#', "P")))
            });
        }
        report.set("rows", rows).set("p_positions", lost);
        Ok(report)
    }

    fn describe(&self, position: Position) -> String {
        let [x, y, last] = position;
        let (ahead, behind) = self.parameters();
        match self.kind {
            Kind::Takeaway => format!(
                "{x} tokens, the top ones last: {} (# is black). {y} matches.\nWith m matches take from {ahead}*(m-1) to {ahead}*m+{} tokens, or all if there are too few.",
                drawn(&self.line.window(((x - 59).max(1), x))),
                last + behind
            ),
            Kind::Triangle => format!(
                "The triangle is {}. Place (x,y,h) with x from {} to {} and y+h = {}.\nRow 0 up to x = {2}: {}",
                place(position),
                self.window(position).0,
                x + ahead,
                y - 1,
                drawn(&self.line.window((x + ahead - 39, x + ahead)))
            ),
        }
    }

    /// One game against perfect play.
    pub fn contest(
        &self,
        dialogue: &mut Dialogue,
        mut position: Position,
        mut human: bool,
    ) -> Result<Report> {
        self.admit(position, LONGEST_GAME)?;
        let mut moves = Vec::new();
        let winner = loop {
            let Some(best) = self.best(position, &self.winning_moves(position)?) else {
                break Some(if human { "machine" } else { "human" });
            };
            let read = |line: &str| {
                let chosen =
                    self.parse_moves(line)?.into_iter().exactly_one().map_err(|_| bad!("Give one move."))?;
                self.play(position, chosen).map(|_| chosen).map_err(|why| bad!("Illegal: {why}."))
            };
            let chosen = if human {
                dialogue.say(self.describe(position));
                dialogue.ask(["Your move, tokens,matches", "Your move, x,y,h"][self.kind as usize], read)
            } else {
                dialogue.say(format!("The machine plays {}.", self.show(best)));
                Some(best)
            };
            let Some((chosen, Ok(next))) = chosen.map(|chosen| (chosen, self.play(position, chosen))) else {
                break None;
            };
            moves.push(chosen);
            (position, human) = (next, !human);
        };
        let mut report = Report::default();
        report.say(winner.map_or("The game is unfinished.".into(), |winner| {
            format!("No move is left from {}: the {winner} wins.", place(position))
        }));
        report.set("winner", winner).set("moves", self.numbers(&moves));
        Ok(report)
    }
}

fn place(position: Position) -> String {
    format!("({})", position.iter().join(","))
}

fn outcome(winning: &[Move]) -> &'static str {
    if winning.is_empty() { "P" } else { "N" }
}
