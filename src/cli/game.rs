//! The verbs of any board game.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};

use super::Verbs;
use super::dialogue::Dialogue;
use super::options::Parsed;
use super::play::{Play, play};
use crate::base::text::grouped;
use crate::base::{Edition, Report, Result, invalid, require};
use crate::designs::game::charts::charts;
use crate::designs::game::spec::playout::Odds;
use crate::designs::game::{self, Machine, Rulebook, Ties};
use crate::formats::manifest::Manifest;
use crate::solvers::game::rules::{Board, Move, Outcome, Position, Side};
use crate::solvers::game::{Solution, Worth};
use crate::targets::Folder;
use crate::tools::Native;
use crate::verbs::Output;

const RULES: &str = "The rules: a TOML file, or the name of a built-in game such as hexapawn";

#[derive(clap::Subcommand)]
pub enum Game {
    /// Count the positions, and tell who wins with perfect play
    Solve {
        #[arg(help = RULES)]
        file: PathBuf,
    },
    /// Show the machine's best moves on a board, and what each move is worth
    Move {
        #[arg(help = RULES)]
        file: PathBuf,
        /// One of X (the human), O (the machine) and . for each square, with the machine to move
        board: String,
        /// Which of equally good moves is played
        #[arg(long, default_value = "chance", ignore_case = true)]
        ties: Ties,
    },
    /// Play against the machine in the terminal
    Play {
        #[command(flatten)]
        options: Parsed<game::Options>,
        #[command(flatten)]
        how: Play,
    },
    /// Write every line of play as HTML and CSV
    Charts {
        #[command(flatten)]
        options: Parsed<game::Options>,
        /// The folder to write [default: build/game/charts]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

/// One of the machine's legal moves.
pub struct Advice {
    pub chosen: Move,
    board: Board,
    pub worth: Worth,
    pub is_best: bool,
}

impl Verbs for Game {
    fn run(self, host: &Native, dialogue: &mut Dialogue, report: &mut Report) -> Result<()> {
        match self {
            Self::Solve { file } => {
                report.append(Report::of(&Rulebook::find(host, &file, Edition::Present)?.value(host)?));
                Ok(())
            }
            Self::Move { file, board, ties } => {
                let rulebook = Rulebook::find(host, &file, Edition::Present)?;
                let game = &rulebook.game;
                game.parse_board(&board)?;
                let moves = advise(&rulebook.solution(ties.policy(), host)?, &board, report)?;
                let best = moves.iter().filter(|advice| advice.is_best).collect_vec();
                report.set("value", best[0].worth.outcome.name());
                report.set("best", best.iter().map(|advice| game.spell(advice.board)).collect_vec());
                Ok(())
            }
            Self::Play { options: Parsed(options), how } => {
                let rulebook = options.rulebook(host)?;
                let solution = rulebook.solution(options.ties.policy(), host)?;
                play(host, solution, || options.machine(host, &rulebook), how, dialogue, report)
            }
            Self::Charts { options: Parsed(options), output } => {
                let rulebook = options.rulebook(host)?;
                write_charts(&options.machine(host, &rulebook)?, &rulebook, output.as_deref(), report)
            }
        }
    }
}

pub fn write_charts(
    machine: &Machine,
    rulebook: &Rulebook,
    folder: Option<&Path>,
    report: &mut Report,
) -> Result<()> {
    let (files, rows) = charts(machine, &rulebook.symmetries)?;
    report.say(format!("{} positions.", grouped(rows))).set("rows", rows);
    let manifest = Manifest::new(machine.preset.name, "charts", json!({}), Value::Null);
    Output { folder: Folder::fresh(manifest, files), origins: Vec::new(), place: "charts".into() }
        .save(folder, report)
        .map(drop)
}

/// The position on a board, if the machine can be asked for a move there.
fn asked(solution: &Solution, text: &str) -> Result<Position> {
    let game = &solution.game;
    let board = game.parse_board(text)?;
    let spelt = game.spell(board);
    let mut turns = [Side::Machine, Side::Human].into_iter().map(|to_move| Position { board, to_move });
    let position = turns.find(|&position| solution.knows(position)).ok_or_else(|| {
        invalid!(
            "impossible board: no game leads to {spelt}; players take turns, and play stops after a line or another ending"
        )
    })?;
    if let Some(outcome) = game.outcome(position) {
        return Err(invalid!(
            "the game on {spelt} is over, a {} for the machine; give an unfinished board",
            outcome.name()
        ));
    }
    require!(
        position.to_move == Side::Machine,
        "on {spelt} it can only be the human's turn; make a move for X"
    );
    Ok(position)
}

/// Tells what each move on a board is worth, and which the machine plays.
pub fn advise(solution: &Solution, text: &str, report: &mut Report) -> Result<Vec<Advice>> {
    let game = &solution.game;
    let position = asked(solution, text)?;
    let best = solution.best_moves(position);
    let moves = game.successors(position).into_iter().filter_map(|next| {
        let (chosen, worth) = position.move_to(next).zip(solution.values.worth(next))?;
        Some(Advice { chosen, board: next.board, worth, is_best: best.contains(&next) })
    });
    let moves = moves.collect_vec();
    let uses_chance = solution.policy.uses_chance();
    let last_column = if uses_chance { "chance of winning against random play" } else { "plies to the end" };
    report.say(game.draw(position.board)).say(format!("square  value  {last_column}"));
    let width = moves.iter().map(|advice| advice.worth.chance.to_string().len()).fold(7, usize::max);
    for Advice { chosen, worth, is_best, .. } in &moves {
        let prospect = match worth.outcome {
            _ if uses_chance => {
                format!("{:width$} {:>8}", worth.chance.to_string(), Odds(worth.chance).percent())
            }
            Outcome::Draw => "     ".into(),
            _ => format!("{:<5}", worth.plies + 1),
        };
        let mark = if *is_best { "best" } else { "" };
        report.say(
            format!("{:>6}  {:5}  {prospect}  {mark}", chosen.to_string(), worth.outcome.name()).trim_end(),
        );
    }
    match solution.reply(position).and_then(|next| position.move_to(next)) {
        Some(reply) if position.board != game.start => report.say(format!("The machine plays {reply}.")),
        _ => report.say("On the first board the wheel decides."),
    };
    Ok(moves)
}
