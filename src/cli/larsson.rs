//! The verbs of Larsson's two games.

use std::fmt;

use derive_more::Display;
use itertools::Itertools;
use serde::Serialize;

use super::Verbs;
use super::dialogue::{Dialogue, Match, Starter};
use super::map::Map;
use crate::base::{Conclusion, Outcome, Progress, Report, Result, invalid};
use crate::designs::cellular::note_mirror;
use crate::designs::larsson::GameOptions;
use crate::host::Host;
use crate::solvers::cellular::{FARTHEST, Larsson as Parameters, Span};
use crate::solvers::larsson::{Game, Kind, LONGEST_GAME, Move, Path, Position, Trail, trace};
use crate::tools::Native;

const USUAL_POSITION: [i64; 3] = [10, 6, 1];

#[derive(clap::Subcommand)]
pub enum Larsson<const TRIANGLE: bool> {
    /// Say who wins a position, and by which moves
    Solve(Setup),
    /// Play against perfect play in the terminal
    Play {
        #[command(flatten)]
        setup: Setup,
        /// Who starts
        #[arg(long, default_value = "human")]
        first: Starter,
    },
    /// Draw the P positions beside the automaton
    Map(Map),
    /// Print an optimal path, or check a given one
    Path {
        #[command(flatten)]
        setup: Setup,
        /// The moves to check, such as '2,2 0,1'
        #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
        check: Option<String>,
    },
    /// Find a path that is optimal over the glider that --init names, and over no other
    Trace {
        #[command(flatten)]
        game: GameOptions,
    },
    /// Search a run for the first place where a path is optimal
    Locate {
        #[command(flatten)]
        game: GameOptions,
        /// The path's positions, from anywhere, such as '7,20,5 7,18,1' [default: the path that `trace` finds for --glider]
        #[arg(long, value_name = "POSITIONS", allow_hyphen_values = true)]
        path: Option<String>,
        /// The glider whose path is looked for
        #[arg(long, value_name = "NAME", default_value = "F", conflicts_with = "path")]
        glider: String,
        /// The last row on which the path may start
        #[arg(long, value_name = "N", default_value_t = 1000)]
        steps: u64,
    },
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Setup {
    /// The position: tokens, matches and the matches taken last; or a triangle's x, y and h [default: 10 6 1]
    #[arg(num_args = 3, value_names = ["A", "B", "C"], action = clap::ArgAction::Set, allow_negative_numbers = true)]
    numbers: Vec<i64>,
    #[command(flatten)]
    game: GameOptions,
}

impl<const TRIANGLE: bool> Verbs for Larsson<TRIANGLE> {
    fn run(self, host: &Native, dialogue: &mut Dialogue) -> Result<Report> {
        let _working = (!matches!(self, Self::Play { .. })).then(|| host.start("solving", None));
        let kind = if TRIANGLE { Kind::Triangle } else { Kind::Takeaway };
        match self {
            Self::Solve(setup) => solve(&open(host, &setup.game, kind)?, setup.position()),
            Self::Path { setup, check } => {
                path(&open(host, &setup.game, kind)?, setup.position(), check.as_deref())
            }
            Self::Trace { game } => recognise(host, &game.over_glider(), kind),
            Self::Locate { game, path, glider, steps } => {
                let options = game.over_glider();
                let game = open(host, &options, kind)?;
                let trail = match path {
                    Some(text) => game.variant.parse_trail(&text)?,
                    None => trace(game.variant, &glider)?.0,
                };
                locate(&game, options.init.as_deref().unwrap_or_default(), &trail, steps)
            }
            Self::Map(map) => map.draw(host, &open(host, &map.game, kind)?),
            Self::Play { setup, first } => {
                let game = open(host, &setup.game, kind)?;
                game.variant.admit(setup.position(), LONGEST_GAME)?;
                let mut contest = Contest {
                    game,
                    position: setup.position(),
                    humans_turn: first == Starter::Human,
                    moves: Vec::new(),
                };
                dialogue.play(&mut contest).map(|()| Report::of(&contest.result()))
            }
        }
    }
}

impl Setup {
    fn position(&self) -> Position {
        self.numbers.iter().copied().collect_array().unwrap_or(USUAL_POSITION).into()
    }
}

fn open(host: &dyn Host, options: &GameOptions, kind: Kind) -> Result<Game> {
    options.game(kind).inspect(|game| note_mirror(host, game.rule()))
}

fn numbers(moves: impl IntoIterator<Item = Move>) -> Vec<Vec<i64>> {
    moves.into_iter().map(Move::numbers).collect()
}

fn outcome(is_p: bool) -> &'static str {
    if is_p { "P" } else { "N" }
}

#[derive(Serialize, Display)]
#[display("{position} is {outcome}: the player to move {prospect}")]
struct Solved {
    outcome: &'static str,
    winning_moves: Vec<Vec<i64>>,
    #[serde(skip)]
    position: Position,
    #[serde(skip)]
    prospect: String,
}

fn solve(game: &Game, position: Position) -> Result<Report> {
    game.variant.admit(position, FARTHEST as i64)?;
    let moves = game.winning_moves(position)?;
    let prospect = match game.variant.kind {
        _ if moves.is_empty() => "loses.".into(),
        Kind::Takeaway => format!("wins, by taking (tokens,matches) {}", moves.iter().join(" ")),
        Kind::Triangle => format!("wins, by placing (x,y,h) {}", moves.iter().join(" ")),
    };
    Ok(Report::of(&Solved {
        outcome: outcome(moves.is_empty()),
        winning_moves: numbers(moves),
        position,
        prospect,
    }))
}

/// A path, and whether it is optimal.
#[derive(Serialize)]
struct JudgedPath {
    #[serde(flatten)]
    conclusion: Conclusion,
    failure: Option<String>,
    moves: Vec<Vec<i64>>,
    outcomes: Vec<&'static str>,
    #[serde(skip)]
    path: Path,
}

impl From<Path> for JudgedPath {
    fn from(path: Path) -> Self {
        Self {
            conclusion: Outcome::passed_if(path.flaw.is_none()).into(),
            failure: path.flaw.as_ref().map(|flaw| format!("move {} {flaw}", path.steps.len())),
            moves: numbers(path.steps.iter().filter_map(|step| step.chosen)),
            outcomes: path.steps.iter().map(|step| outcome(step.is_p)).collect(),
            path,
        }
    }
}

impl fmt::Display for JudgedPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for step in &self.path.steps {
            let taken = step.chosen.map(|chosen| format!(", then {chosen}")).unwrap_or_default();
            writeln!(out, "{} {}{taken}", step.position, outcome(step.is_p))?;
        }
        match &self.failure {
            Some(flaw) => writeln!(out, "The path is not optimal: {flaw}."),
            None => writeln!(out, "The path is optimal."),
        }
    }
}

/// An optimal path to the end of the game, or the verdict on a `given` path.
fn path(game: &Game, position: Position, given: Option<&str>) -> Result<Report> {
    let given = given.map(|text| game.variant.parse_moves(text)).transpose()?;
    let judged = JudgedPath::from(game.path(position, given.as_deref())?);
    Ok(Report::of(&judged).ending(judged.conclusion.verdict))
}

/// A path that a search has found, played through once more.
#[derive(Serialize, Display)]
#[display("{judged}To draw it with map: --larsson {} --init '{init}' --path '{path}'", String::from(*larsson))]
struct FoundPath {
    #[serde(flatten)]
    judged: JudgedPath,
    start: Vec<i64>,
    path: String,
    /// The game's colouring, as it is typed.
    init: String,
    #[serde(skip)]
    larsson: Parameters,
}

impl FoundPath {
    fn new(game: &Game, init: &str, trail: &Trail) -> Result<Self> {
        let judged = game.path(trail.0[0], Some(&trail.moves(game.variant)))?.into();
        Ok(Self {
            judged,
            start: trail.0[0].numbers().into(),
            path: trail.to_string(),
            init: init.into(),
            larsson: game.variant.larsson,
        })
    }
}

#[derive(Serialize, Display)]
#[display(
    "With --init {}, this path is optimal, and again in each period of the glider:\n{_0}\n\
     It is optimal nowhere in the ether, nor over any other lone glider.",
    _0.init
)]
struct Traced(FoundPath);

fn recognise(host: &dyn Host, options: &GameOptions, kind: Kind) -> Result<Report> {
    let glider = options.init.as_deref().unwrap_or_default();
    let (trail, init) = trace(open(host, options, kind)?.variant, glider)?;
    let game = GameOptions { init: Some(init.clone()), ..options.clone() }.game(kind)?;
    let traced = Traced(FoundPath::new(&game, &init, &trail)?);
    Ok(Report::of(&traced).ending(traced.0.judged.conclusion.verdict))
}

#[derive(Serialize, Display)]
#[display("The path is first optimal from {first}:\n{path}")]
struct Located {
    found: bool,
    step: i64,
    #[serde(skip)]
    first: Position,
    #[serde(flatten)]
    path: FoundPath,
}

#[derive(Serialize, Display)]
#[display("A place where the path is optimal: not within {steps} steps.")]
struct NotLocated {
    found: bool,
    steps: u64,
}

fn locate(game: &Game, init: &str, trail: &Trail, steps: u64) -> Result<Report> {
    let Some(found) = game.locate(trail, steps)? else {
        return Ok(Report::of(&NotLocated { found: false, steps }));
    };
    let first = found.0[0];
    let located = Located { found: true, step: first.y, first, path: FoundPath::new(game, init, &found)? };
    Ok(Report::of(&located).ending(located.path.judged.conclusion.verdict))
}

#[derive(Serialize, Display)]
#[display("{}", winner.map_or("The game is unfinished.".into(), |winner| format!("No move is left from {last}: the {winner} wins.")))]
struct Played {
    winner: Option<&'static str>,
    moves: Vec<Vec<i64>>,
    #[serde(skip)]
    last: Position,
}

/// One game against perfect play.
struct Contest {
    game: Game,
    position: Position,
    humans_turn: bool,
    moves: Vec<Move>,
}

impl Contest {
    fn make(&mut self, chosen: Move) -> Result<()> {
        self.position = self.game.play(self.position, chosen).map_err(|why| invalid!("Illegal: {why}."))?;
        self.moves.push(chosen);
        self.humans_turn = !self.humans_turn;
        Ok(())
    }

    fn describe(&self) -> String {
        /// How many tokens of the colouring are drawn.
        const SHOWN: i64 = 60;
        let Self { game, position, .. } = self;
        let Position { x, y, size } = *position;
        let ahead = game.variant.ahead();
        match game.variant.kind {
            Kind::Takeaway => format!(
                "{x} tokens, the top ones last: {} (# is black). {y} matches.\n\
                 With m matches take from {ahead}*(m-1) to {ahead}*m+{} tokens, or all if there are too few.",
                game.line.window(Span::new((x + 1 - SHOWN).max(1), x)).drawn(),
                size + game.variant.behind()
            ),
            Kind::Triangle => {
                let Span { first, last } = game.window(*position);
                let colours = game.line.window(Span::new(last + 1 - SHOWN, last)).drawn();
                format!(
                    "The triangle is {position}. Place (x,y,h) with x from {first} to {last} and y+h = {}.\nRow 0 up to x = {last}: {colours}",
                    y - 1
                )
            }
        }
    }

    fn result(&self) -> Played {
        let is_over = self.game.moves(self.position).next().is_none();
        let winner = is_over.then_some(if self.humans_turn { "machine" } else { "human" });
        Played { winner, moves: numbers(self.moves.iter().copied()), last: self.position }
    }
}

impl Match for Contest {
    fn advance(&mut self, dialogue: &mut Dialogue) -> Result<Option<&'static str>> {
        while let Some(best) = self.game.best_move(self.position)? {
            if self.humans_turn {
                dialogue.say(self.describe());
                return Ok(Some(if self.game.variant.kind == Kind::Takeaway {
                    "Your move, tokens,matches"
                } else {
                    "Your move, x,y,h"
                }));
            }
            dialogue.say(format!("The machine plays {best}."));
            self.make(best)?;
        }
        Ok(None)
    }

    fn answer(&mut self, line: &str) -> Result<()> {
        self.make(
            self.game
                .variant
                .parse_moves(line)?
                .into_iter()
                .exactly_one()
                .map_err(|_| invalid!("Give one move."))?,
        )
    }
}
